"""Build the layers that several figures use: curves, boundaries, classes and contours."""

import math
from collections.abc import Callable, Sequence

from ....slides import logistic, univariate
from ...plotting.figure import FOREGROUND_STYLE, Cells, Line, Points, Shading, sample_interval

Range = tuple[float, float]
Vector = list[float]
Matrix = list[list[float]]


def get_column(rows: Sequence[Sequence[float]], index: int) -> Vector:
    return [row[index] for row in rows]


def build_curve(
    function: Callable[[float], float],
    x_range: Range,
    label: str = "",
    style: int = FOREGROUND_STYLE,
    dashed: bool = False,
) -> Line:
    """Return the graph of `function` over `x_range`."""
    xs = sample_interval(*x_range, 161)
    return Line(xs, [function(x) for x in xs], label, style, dashed)


def build_straight_line(
    theta: Sequence[float],
    x_range: Range,
    label: str = "",
    style: int = FOREGROUND_STYLE,
    dashed: bool = False,
) -> Line:
    """Return the graph of θ₀ + θ₁x over `x_range`."""
    ys = [univariate.hypothesis(theta[0], theta[1], x) for x in x_range]
    return Line(x_range, ys, label, style, dashed)


def build_sigmoid_curve(
    w: Vector, x_range: Range, label: str = "", style: int = FOREGROUND_STYLE, dashed: bool = False
) -> Line:
    """Return the graph of σ(w₀ + w₁x) over `x_range`."""
    return build_curve(lambda x: logistic.hypothesis(w, [1, x]), x_range, label, style, dashed)


def build_decision_boundary(
    w: Vector, x_range: Range, y_range: Range, label: str = "boundary"
) -> Line:
    """Return the line w₀ + w₁x₁ + w₂x₂ = 0, which is empty if w₁ and w₂ are both 0."""
    if w[2] != 0:
        return Line(x_range, [logistic.decision_boundary(w, [x1]) for x1 in x_range], label)
    if w[1] != 0:
        x1 = logistic.decision_boundary(w[:2], [])
        return Line([x1, x1], y_range, label)
    return Line([], [], label)


def build_class_points(
    xs: Sequence[float],
    ys: Sequence[float],
    labels: Sequence[float],
    class_names: Sequence[str] = ("y = 0", "y = 1"),
) -> list[Points]:
    """Return a layer of points for each class. `labels` holds indexes into `class_names`."""
    layers = []
    for class_index, name in enumerate(class_names):
        rows = [row for row, label in enumerate(labels) if label == class_index]
        layers.append(
            Points([xs[row] for row in rows], [ys[row] for row in rows], name, class_index)
        )
    return layers


def build_class_regions(
    predict: Callable[[float, float], int],
    x_range: Range,
    y_range: Range,
    region_names: Sequence[str] = ("predicts 0", "predicts 1"),
) -> Cells:
    """Return a grid over `x_range` and `y_range`, with `predict(x, y)` at each cell's centre."""
    xs, ys = sample_interval(*x_range, 161)[1::2], sample_interval(*y_range, 121)[1::2]
    return Cells([[predict(x, y) for x in xs] for y in reversed(ys)], Shading.CLASS, region_names)


def build_contours(
    cost: Callable[[Vector], float], minimizer: Vector, excess_costs: Sequence[float]
) -> Line:
    """Return the contours of the quadratic `cost` around `minimizer`, as one dashed Line.

    Each item of `excess_costs` gives one contour, on which `cost` exceeds its minimum by that much.
    """
    xs, ys = [], []
    min_cost = cost(minimizer)
    for excess_cost in excess_costs:
        for angle in sample_interval(0, 2 * math.pi, 241):
            dx, dy = math.cos(angle), math.sin(angle)
            # In any direction, the excess cost is proportional to the square of the distance.
            unit_excess_cost = cost([minimizer[0] + dx, minimizer[1] + dy]) - min_cost
            distance = math.sqrt(excess_cost / unit_excess_cost)
            xs.append(minimizer[0] + distance * dx)
            ys.append(minimizer[1] + distance * dy)
        xs.append(math.nan)  # a NaN breaks the line between two contours
        ys.append(math.nan)
    return Line(xs, ys, "equal cost", dashed=True)
