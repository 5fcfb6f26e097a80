"""The figures and tables of the lessons on linear regression."""

import math
from collections.abc import Callable

from ....common.document import Table, format_rounded_value
from ....data import bundled
from ....slides import descent, multivariate, quiz, univariate
from ...blocks import Animation, Frame, Slider, SliderFigure, SliderModel
from ...plotting.figure import Figure, Line, Points
from .layers import (
    Matrix,
    Vector,
    build_class_regions,
    build_contours,
    build_curve,
    build_decision_boundary,
    build_straight_line,
    get_column,
)

# Takes X, alpha and a step count, and returns the weights at the start and after each step.
DescentFunction = Callable[[Matrix, float, int], Matrix]

# The problem on which the lesson "trade-off" compares the two methods.
TRADE_OFF_EXAMPLE_COUNT = 10_000
TRADE_OFF_STEP_COUNT = 200

# quiz


def plot_half_space(a: Vector, b: float, segment: Matrix) -> Figure:
    """Plot the half-space that aᵀx = b bounds, and the points of `segment`."""
    axis_range = (-2, 5)
    regions = build_class_regions(
        lambda x1, x2: quiz.in_half_space(a, b, [x1, x2]),
        axis_range,
        axis_range,
        ["outside", "inside"],
    )
    boundary = build_decision_boundary([-b, *a], axis_range, axis_range, "aᵀx = b")
    points = Points(get_column(segment, 0), get_column(segment, 1), "the segment", 1)
    title = "The segment stays in the half-space"
    return Figure(title, "x₁", "x₂", [regions, boundary, points], axis_range, axis_range)


# regression


def build_dataset_table() -> Table:
    """Tabulate the inputs, the output and the size of two bundled datasets."""
    rows = []
    for name, inputs, output in [
        ("energy", ["outside", "people", "target"], "energy"),
        ("houses", ["size", "bedrooms", "floors", "age"], "price"),
    ]:
        _, y = bundled.load(name, inputs, output)
        rows.append([name, ", ".join(inputs), output, len(y), len(inputs)])
    return Table(["table", "inputs x", "output y", "N", "d"], rows)


def plot_house_prices(sizes: Vector, prices: Vector, theta0: float, theta1: float) -> Figure:
    """Plot every 15th house and the line θ₀ + θ₁x, in thousands of dollars."""
    houses = Points(sizes[::15], [price / 1000 for price in prices[::15]], "every 15th house")
    line = build_straight_line([theta0 / 1000, theta1 / 1000], (min(sizes), 4000), "the hypothesis")
    axis_labels = "size, in square feet", "price, in thousands of dollars"
    return Figure("Price against size", *axis_labels, [houses, line])


# line


def build_error_table(theta0: float, theta1: float, xs: Vector, ys: Vector) -> Table:
    """Tabulate each example's prediction θ₀ + θ₁x, its error and its squared error."""
    rows = []
    for x, y in zip(xs, ys, strict=True):
        h = univariate.hypothesis(theta0, theta1, x)
        rows.append([x, y, h, h - y, (h - y) ** 2])
    return Table(["x", "y", "h", "error", "error²"], rows)


def build_line_slider_figure(xs: Vector, ys: Vector) -> SliderFigure:
    """Return a plot of the examples and a line, with sliders for θ₀ and θ₁."""
    layers = build_straight_line([1, 1], (0, 5), "h"), Points(xs, ys, "examples")
    figure = Figure("Move the line to lower the cost", "x", "y", layers, (0, 5), (0, 8))
    sliders = [Slider("θ₀", -2, 1, 4), Slider("θ₁", -1, 1, 3)]
    caption = f"θ₀ = 1, θ₁ = 1, cost J = {format_rounded_value(univariate.cost(1, 1, xs, ys))}"
    return SliderFigure(SliderModel.LINE, figure, sliders, caption)


# gradient


def build_descent_animation(xs: Vector, ys: Vector, alpha: float = 0.02) -> Animation:
    """Animate 40 steps of gradient descent: the line, and the weights on the cost's contours."""

    def compute_cost(theta: Vector) -> float:
        return univariate.cost(theta[0], theta[1], xs, ys)

    minimizer = list(univariate.closed_form(xs, ys))
    contours = build_contours(compute_cost, minimizer, [0.1, 0.6, 2, 4.5, 8])
    path: Matrix = [[0, 0]]
    frames = []
    for step in range(41):
        theta = path[-1]
        line_layers = Points(xs, ys, "examples"), build_straight_line(theta, (0, 5), "h", 1)
        path_points = Points(get_column(path, 0), get_column(path, 1), f"steps of α = {alpha}", 1)
        figures = [
            Figure("The line", "x", "y", line_layers, (0, 5), (-0.5, 8)),
            Figure("The weights", "θ₀", "θ₁", [contours, path_points], (-1, 2), (-0.2, 2.2)),
        ]
        theta_text, cost_text = map(format_rounded_value, (theta, compute_cost(theta)))
        frames.append(Frame(f"Step {step}: θ = {theta_text}, cost J = {cost_text}", figures))
        path.append(list(univariate.update(theta[0], theta[1], xs, ys, alpha)))
    return Animation(frames, "Step")


# closed-form


def plot_least_squares_line(xs: Vector, ys: Vector) -> Figure:
    """Plot the least-squares line, the examples and their mean."""
    line = build_straight_line(univariate.closed_form(xs, ys), (0, 5), "h")
    mean = Points([sum(xs) / len(xs)], [sum(ys) / len(ys)], "their mean", 1)
    layers = line, Points(xs, ys, "examples"), mean
    return Figure("The best line passes through the mean", "x", "y", layers)


# step-size


def plot_costs_by_step_size(run_descent: DescentFunction, X: Matrix, y: Vector) -> Figure:
    """Plot the cost over 30 descent steps for three step sizes: small, suitable and divergent."""
    lines = []
    for alpha, style in [(0.002, 0), (0.1, 2), (0.25, 1)]:
        costs = [multivariate.cost(theta, X, y) for theta in run_descent(X, alpha, 30)]
        lines.append(Line(range(len(costs)), costs, f"α = {alpha}", style))
    return Figure("The cost, step by step", "step", "cost J", lines, log_y=True)


def compute_hessian_eigenvalues(X: Matrix) -> tuple[float, float]:
    """Return the (larger, smaller) eigenvalues of the Hessian XᵀX/N. `X` has two columns."""
    XtX, _ = multivariate.normal_sums(X, get_column(X, 0))
    (a, b), (_, c) = XtX
    mean, radius = (a + c) / 2, math.hypot((a - c) / 2, b)
    return (mean + radius) / len(X), (mean - radius) / len(X)


def build_convergence_table(
    run_descent: DescentFunction, X: Matrix, X_times_100: Matrix, X_scaled: Matrix, y: Vector
) -> Table:
    """Tabulate how descent converges on `X`, `X_times_100` and `X_scaled`.

    Each row has the upper limit on α, the condition number, and the number of steps to come within
    0.001 of the minimizer with α at half of that limit.
    """
    rows = []
    for name, inputs in [("x", X), ("100 x", X_times_100), ("scaled", X_scaled)]:
        largest, smallest = compute_hessian_eigenvalues(inputs)
        minimizer = multivariate.normal_equations(inputs, y)
        path = run_descent(inputs, 1 / largest, 2000)
        step_count = next(
            (step for step, theta in enumerate(path) if math.dist(theta, minimizer) < 0.001),
            "over 2000",
        )
        rows.append([name, 2 / largest, largest / smallest, step_count])
    return Table(["input", "limit on α", "λ_max / λ_min", "steps"], rows)


def plot_paths_with_and_without_scaling(X: Matrix, X_scaled: Matrix, y: Vector) -> list[Figure]:
    """Plot the path of gradient descent on `X` and on `X_scaled`."""
    return [
        plot_descent_path("As given: 20 steps are too few", X, y, [0.3, 1.8, 10]),
        plot_descent_path("Scaled: one step is enough", X_scaled, y, [1.1, 4.4, 10]),
    ]


def plot_descent_path(title: str, X: Matrix, y: Vector, excess_costs: Vector) -> Figure:
    """Plot 20 steps of gradient descent over the cost contours at `excess_costs`.

    α is half of the limit for convergence. The path starts at a fixed offset from the minimum, not
    at (0, 0), because for the lesson's data one step from there ends near the minimum.
    """
    alpha = round(1 / compute_hessian_eigenvalues(X)[0], 2)
    minimizer = multivariate.normal_equations(X, y)
    start = [minimizer[0] - 4, minimizer[1] - 2]
    path = [start]
    for _ in range(20):
        path.append(descent.step(path[-1], multivariate.gradient(path[-1], X, y), alpha))
    layers = (
        build_contours(lambda theta: multivariate.cost(theta, X, y), minimizer, excess_costs),
        Line(get_column(path, 0), get_column(path, 1), f"steps of α = {alpha}", 1),
        Points(get_column(path, 0), get_column(path, 1), "", 1),
        Points(start[:1], start[1:], "start", 0),
        Points(minimizer[:1], minimizer[1:], "minimum", 2),
    )
    x_range, y_range = ((weight - 5, weight + 5) for weight in minimizer)
    return Figure(title, "θ₀", "θ₁", layers, x_range, y_range, square=True)


# trade-off


def count_normal_equation_multiplications(d: float, N: int = TRADE_OFF_EXAMPLE_COUNT) -> float:
    """Count the multiplications to solve the normal equations for `d` inputs and `N` examples."""
    n = d + 1
    return N * n * n + N * n + (2 * n**3 + 3 * n * n - 5 * n) / 6


def count_descent_multiplications(
    d: float, N: int = TRADE_OFF_EXAMPLE_COUNT, step_count: int = TRADE_OFF_STEP_COUNT
) -> float:
    """Count the multiplications in `step_count` descent steps, for `d` inputs and `N` examples."""
    n = d + 1
    return step_count * (2 * N * n + n)


def build_multiplication_count_table(measure: Callable[[int, int], tuple[int, int]]) -> Table:
    """Tabulate the multiplication counts of the normal equations and of one descent step, by d.

    `measure(N, d)` returns those two counts for N examples and d inputs. N is 100 in every row.
    """
    rows = []
    for d in (1, 2, 5, 10, 20, 40):
        solver_count, descent_count = measure(100, d)
        rows.append([d, solver_count, descent_count, round(solver_count / descent_count, 1)])
    return Table(["d", "normal equations", "one step", "steps for the same work"], rows)


def find_crossover_dimension() -> int:
    """Return the smallest d at which the normal equations need more multiplications than descent.

    The counts are for TRADE_OFF_EXAMPLE_COUNT examples and TRADE_OFF_STEP_COUNT descent steps.
    """
    return next(
        d
        for d in range(1, 1000)
        if count_normal_equation_multiplications(d) > count_descent_multiplications(d)
    )


def plot_multiplication_counts() -> Figure:
    """Plot the multiplication counts of the normal equations and of descent, by input count d."""
    d_range, descent_label = (0, 800), f"{TRADE_OFF_STEP_COUNT} steps"
    layers = [
        build_curve(
            lambda d: count_normal_equation_multiplications(d) / 1e9, d_range, "normal equations", 0
        ),
        build_curve(
            lambda d: count_descent_multiplications(d) / 1e9, d_range, descent_label, 1, dashed=True
        ),
    ]
    title = f"The work for {TRADE_OFF_EXAMPLE_COUNT:,} examples"
    return Figure(title, "inputs d", "billions of multiplications", layers)
