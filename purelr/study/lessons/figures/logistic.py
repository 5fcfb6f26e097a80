"""The figures and tables of the lessons on logistic regression."""

__lazy_modules__ = ["purelr.fitting.estimators"]

import math
from collections.abc import Callable
from functools import partial

from ....common.document import Table, format_rounded_value
from ....fitting.estimators import LogisticRegression
from ....slides import descent, logistic, univariate, vectors
from ...blocks import Animation, Frame, Slider, SliderFigure, SliderModel
from ...plotting.figure import FOREGROUND_STYLE, Figure, Layer, Line, Points
from .layers import (
    Matrix,
    Vector,
    build_class_points,
    build_class_regions,
    build_curve,
    build_decision_boundary,
    build_sigmoid_curve,
    build_straight_line,
    get_column,
)

EXAM_CLASS_NAMES = ["failed", "passed"]

# notation


def build_notation_table() -> Table:
    """Tabulate the differences in notation between the linear and the logistic slide decks."""
    rows = [
        ["weights", "θ", "w"],
        ["hypothesis", "h_θ(x)", "h(x; w)"],
        ["cost", "J(θ)", "g(w)"],
        ["counts the examples", "i", "n"],
        ["counts the inputs", "j", "i"],
        ["inputs are called", "features", "attributes"],
        ["error", "h − y", "y − h"],
        ["an update", "subtracts", "adds"],
    ]
    return Table(["", "linear deck", "logistic deck"], rows)


# classification


def fit_sigmoid(xs: Vector, ys: Vector) -> Vector:
    """Return the weights [w₀, w₁] of the logistic regression of `ys` on `xs`."""
    return list(LogisticRegression().fit([[x] for x in xs], ys).weights_)


def plot_outlier_effect(xs: Vector, ys: Vector) -> list[Figure]:
    """Plot a linear and a logistic fit of `ys` on `xs`, with and without an outlier at (30, 1)."""
    x_range, all_xs, all_ys = (0, 31), [*xs, 30], [*ys, 1]
    points = build_class_points(all_xs, all_ys, all_ys, EXAM_CLASS_NAMES)
    lines = [
        build_straight_line(univariate.closed_form(all_xs, all_ys), x_range, "nine students", 2),
        build_straight_line(univariate.closed_form(xs, ys), x_range, "eight students", dashed=True),
    ]
    curves = [
        build_sigmoid_curve(fit_sigmoid(all_xs, all_ys), x_range, "nine students", 2),
        build_sigmoid_curve(fit_sigmoid(xs, ys), x_range, "eight students", dashed=True),
    ]
    return [
        Figure(title, "hours", "h", [*fits, *points], x_range, (-0.2, 1.2))
        for title, fits in [("The line moves a lot", lines), ("The sigmoid does not move", curves)]
    ]


# sigmoid

EXAM_HOURS: Vector = [1, 2, 3, 4, 5, 6]
EXAM_LABELS: Vector = [0, 0, 1, 0, 1, 1]


def plot_step_and_sigmoid() -> Figure:
    """Plot the unit step function and the sigmoid on the same axes."""
    step = Line([-6, 0, 0, 6], [0, 0, 1, 1], "step", dashed=True)
    sigmoid = build_curve(logistic.sigmoid, (-6, 6), "sigmoid", 2)
    return Figure("A step, and the sigmoid", "u", "σ(u)", [step, sigmoid])


def compute_exam_cost(w: Vector) -> float:
    """Return the cross-entropy of `w` on `EXAM_HOURS` and `EXAM_LABELS`."""
    return logistic.cost(w, [[1, x] for x in EXAM_HOURS], EXAM_LABELS)


def compute_min_exam_cost() -> float:
    """Return the lowest cross-entropy that any weights have on the exam data."""
    return compute_exam_cost(fit_sigmoid(EXAM_HOURS, EXAM_LABELS))


def build_sigmoid_slider_figure() -> SliderFigure:
    """Return a plot of the exam data and a sigmoid, with sliders for w₀ and w₁."""
    w, x_range = [-1, 0.5], (0, 7)
    layers: list[Layer] = [
        build_sigmoid_curve(w, x_range, "h"),
        *build_class_points(EXAM_HOURS, EXAM_LABELS, EXAM_LABELS, EXAM_CLASS_NAMES),
    ]
    title = "Move the curve to lower the cost"
    figure = Figure(title, "hours x", "h(x; w)", layers, x_range, (-0.1, 1.1))
    sliders = [Slider("w₀", -10, w[0], 10), Slider("w₁", -4, w[1], 4)]
    caption = f"w₀ = {w[0]}, w₁ = {w[1]}, cost g = {format_rounded_value(compute_exam_cost(w))}"
    return SliderFigure(SliderModel.SIGMOID, figure, sliders, caption)


# boundary


def build_prediction_table_and_figure(w: Vector) -> list[Table | Figure]:
    """Return a table of the predictions of `w` for five points, and a plot of its boundary."""
    X: Matrix = [[1, -1, 0], [1, 0, 0], [1, 1, 0], [1, 1, 1], [1, 2, 2]]
    predictions = [logistic.predict(w, x) for x in X]
    rows = [
        [*x[1:], vectors.dot(w, x), logistic.hypothesis(w, x), prediction]
        for x, prediction in zip(X, predictions, strict=True)
    ]
    axis_range = (-2, 3)
    layers: list[Layer] = [
        build_class_regions(
            lambda x1, x2: logistic.predict(w, [1, x1, x2]), axis_range, axis_range
        ),
        build_decision_boundary(w, axis_range, axis_range),
        *build_class_points(get_column(X, 1), get_column(X, 2), predictions, ["", ""]),
    ]
    return [
        Table(["x₁", "x₂", "wᵀx", "h", "prediction"], rows),
        Figure("The boundary of w = (−1, 1, 1)", "x₁", "x₂", layers, axis_range, axis_range),
    ]


# cross-entropy


def plot_cost_by_prediction() -> Figure:
    """Plot the cross-entropy of one example against h, for y = 0 and for y = 1."""
    h_range = (0.01, 0.99)
    layers = [
        build_curve(partial(logistic.cost_of_prediction, y=0), h_range, "y = 0", 0, dashed=True),
        build_curve(partial(logistic.cost_of_prediction, y=1), h_range, "y = 1", 1),
    ]
    return Figure("What one example costs", "h", "Cost(h, y)", layers)


def build_example_cost_table(w: Vector, X: Matrix, y: list[int]) -> Table:
    """Tabulate h, the probability of the label, and the cross-entropy of each example."""
    rows = []
    for x, label in zip(X, y, strict=True):
        h, probability = logistic.hypothesis(w, x), logistic.probability(w, x, label)
        rows.append([x[1], label, h, probability, logistic.cost_of_prediction(h, label)])
    return Table(["x", "y", "h", "P(y)", "−log P(y)"], rows)


def plot_squared_error_and_cross_entropy(X: Matrix, y: Vector) -> list[Figure]:
    """Return plots of the squared error and of the cross-entropy against w₁, with w₀ = 0."""

    def plot_cost(
        title: str, cost: Callable[[Vector, Matrix, Vector], float], style: int
    ) -> Figure:
        curve = build_curve(lambda w1: cost([0, w1], X, y), (-1, 2), style=style)
        return Figure(title, "w₁", "cost", [curve])

    return [
        plot_cost("Squared error: not convex", logistic.squared_error, 1),
        plot_cost("Cross-entropy: convex", logistic.cost, 0),
    ]


# logistic-gradient


def plot_cost_tangent(w: Vector, X: Matrix, y: Vector) -> Figure:
    """Plot the cost against w₁, and its tangent at `w`, with the slope from `logistic.gradient`."""
    cost, slope = logistic.cost(w, X, y), logistic.gradient(w, X, y)[1]
    intercept = cost - slope * w[1]
    layers = (
        build_curve(lambda w1: logistic.cost([w[0], w1], X, y), (-0.5, 2), "g", 0),
        build_straight_line([intercept, slope], (0.4, 1.8), "slope from the formula", dashed=True),
        Points([w[1]], [cost], "", 1),
    )
    return Figure("The formula gives the slope of the cost", "w₁", "cost g", layers)


def build_gradient_table(w: Vector, X: Matrix, y: Vector) -> Table:
    """Tabulate the gradient of each example at `w`, and their mean."""
    rows = [[f"example {n + 1}", *logistic.example_gradient(w, X[n], y[n])] for n in range(len(X))]
    mean_row = ["their mean, ∇g", *logistic.gradient(w, X, y)]
    return Table(["", "along w₀", "along w₁"], [*rows, mean_row])


# learning

ANIMATION_X1: Vector = [2, -2, 0, 0, 2, 1, -1, -1, 3, 1]
ANIMATION_X2: Vector = [0, 1, 2, -1, 2, 1, 0.5, -2, -1, -2]
ANIMATION_X: Matrix = [[1, x1, x2] for x1, x2 in zip(ANIMATION_X1, ANIMATION_X2, strict=True)]
ANIMATION_LABELS: Vector = [1, 0, 1, 0, 1, 0, 1, 0, 1, 0]
ANIMATION_ALPHA = 0.3


def build_update_table(X: Matrix, y: Vector) -> Table:
    """Tabulate one pass of per-example descent with α = 1: each error, and the updated weights."""
    w, rows = [0.0, 0.0], []
    for x, label in zip(X, y, strict=True):
        h = logistic.hypothesis(w, x)
        w = logistic.update(w, x, label, alpha=1)
        rows.append([x[1], label, h, label - h, *w])
    return Table(["x", "y", "h", "y − h", "w₀", "w₁"], rows)


def compute_animation_weights() -> Matrix:
    """Return the initial weights and the weights after each per-example update on `ANIMATION_X`.

    The descent makes four passes, with step size `ANIMATION_ALPHA`.
    """
    path = [[0.0, 0.0, 0.0]]
    for x, label in list(zip(ANIMATION_X, ANIMATION_LABELS, strict=True)) * 4:
        path.append(logistic.update(path[-1], x, label, ANIMATION_ALPHA))
    return path


def build_highlight_box(x1: float, x2: float) -> Line:
    """Return a rectangle centred on (x1, x2). If they are NaN, only its legend entry is drawn."""
    xs = [x1 + 0.25 * sign for sign in (-1, 1, 1, -1, -1)]
    ys = [x2 + 0.35 * sign for sign in (-1, -1, 1, 1, -1)]
    return Line(xs, ys, "box around this example", 2)


def build_learning_animation() -> Animation:
    """Animate per-example descent: the boundary with the current example, and the cost."""
    x_range, y_range = (-3, 4), (-3, 3)
    path = compute_animation_weights()
    costs = [logistic.cost(w, ANIMATION_X, ANIMATION_LABELS) for w in path]
    points = build_class_points(ANIMATION_X1, ANIMATION_X2, ANIMATION_LABELS)
    cost_curve = Line(range(len(costs)), costs, "g", 0)
    frames = []
    for step, (w, cost) in enumerate(zip(path, costs, strict=True)):
        example = ANIMATION_X[(step - 1) % len(ANIMATION_X)][1:] if step else [math.nan, math.nan]
        boundary = build_decision_boundary(w, x_range, y_range)
        boundary_layers: list[Layer] = [*points, boundary, build_highlight_box(*example)]
        cost_layers = cost_curve, Points([step], [cost], "now", 3)
        figures = [
            Figure("The boundary", "x₁", "x₂", boundary_layers, x_range, y_range),
            Figure(f"The cost, with α = {ANIMATION_ALPHA}", "update", "cost g", cost_layers),
        ]
        w_text, cost_text = format_rounded_value(w), format_rounded_value(cost)
        frames.append(Frame(f"Update {step}: w = {w_text}, cost g = {cost_text}", figures))
    return Animation(frames, "Update")


def build_final_cost_table(minimizer: Vector, X: Matrix, y: Vector) -> Table:
    """Tabulate the final cost of per-example descent and its distance from `minimizer`, by α."""
    rows = []
    for alpha in (1, 0.3, 0.1):
        w = logistic.per_example_descent(X, y, alpha)
        rows.append([alpha, logistic.cost(w, X, y), math.dist(w, minimizer)])
    return Table(["α", "cost g", "distance from the best w"], rows)


def plot_batch_and_stochastic_costs(minimizer: Vector, X: Matrix, y: Vector) -> Figure:
    """Plot cost minus the cost at `minimizer`, by pass, for batch and stochastic descent."""
    alpha = 0.5
    batch_path, stochastic_path = [[0.0, 0.0]], [[0.0, 0.0]]
    for _ in range(100):
        gradient = logistic.gradient(batch_path[-1], X, y)
        batch_path.append(descent.step(batch_path[-1], gradient, alpha))
        stochastic_path.append(logistic.epoch(stochastic_path[-1], X, y, alpha))
    min_cost = logistic.cost(minimizer, X, y)

    def compute_excess_costs(path: Matrix) -> Vector:
        """Return the cost of each weight vector in `path`, minus the minimum cost."""
        return [logistic.cost(w, X, y) - min_cost for w in path]

    passes = range(len(batch_path))
    layers = [
        Line(passes, compute_excess_costs(batch_path), "batch", 0, dashed=True),
        Line(passes, compute_excess_costs(stochastic_path), "stochastic", 1),
    ]
    axis_labels = f"passes over the data, with α = {alpha}", "cost above the minimum"
    return Figure("Stochastic descent starts faster, then stalls", *axis_labels, layers, log_y=True)


# separable


def plot_steepening_sigmoids(xs: Vector, y: Vector) -> Figure:
    """Plot separable examples and the sigmoids of three increasing values of w₁."""
    curves = [
        build_sigmoid_curve([0, w1], (-3, 3), f"w₁ = {w1}", style, dashed=style == FOREGROUND_STYLE)
        for w1, style in [(1, FOREGROUND_STYLE), (2, 2), (8, 3)]
    ]
    layers: list[Layer] = [*curves, *build_class_points(xs, y, y)]
    return Figure("A steeper curve always costs less", "x", "h(x; w)", layers)


def build_weight_growth_table(X: Matrix, y: Vector) -> Table:
    """Tabulate w₁, cost and training error after 1, 10, …, 10,000 passes of per-example descent."""
    w, rows = [0.0, 0.0], []
    for pass_count in range(1, 10001):
        w = logistic.epoch(w, X, y, alpha=1)
        if pass_count in (1, 10, 100, 1000, 10000):
            cost, training_error = logistic.cost(w, X, y), logistic.training_error(w, X, y)
            rows.append([pass_count, w[1], cost, training_error])
    return Table(["passes", "w₁", "cost g", "training error"], rows)
