"""Build the figures for a fit: the model with its data, and the cost at each iteration."""

from itertools import pairwise

from ..data.features import Dataset
from ..data.parsing.fixed_point import convert_to_fixed_point
from ..fitting.results.model import Model, compute_probabilities, predict_classes
from ..fitting.results.result import FitResult
from .plotting.figure import FOREGROUND_STYLE, Cells, Figure, Layer, Line, Points, sample_interval

GRID_SIZE = 90  # cells on each side of a map of the decision regions


def build_fit_figures(fit: FitResult, dataset: Dataset) -> list[Figure]:
    """Return a figure of the model with its data and, for an iterative fit, a figure of the cost.

    The first figure shows the predictions if `dataset` has one feature column, or two for a
    classifier. Otherwise it shows the residuals.
    """
    model, column_count = fit.model, len(dataset.columns)
    if column_count == 1 and dataset.classes:
        figure = build_probability_figure(model, dataset)
    elif column_count == 1:
        figure = build_regression_figure(model, dataset)
    elif column_count == 2 and dataset.classes:
        figure = build_decision_region_figure(model, dataset)
    else:
        figure = build_residual_figure(model, dataset)
    return [figure, build_cost_figure(fit)] if len(fit.costs) > 1 else [figure]


def build_cost_figure(fit: FitResult) -> Figure:
    """Plot the cost of `fit` by iteration.

    The y axis is logarithmic if the costs are all positive and span a factor of over 1,000.
    """
    unit = "pass" if fit.method == "per-example" else "step"
    line = Line(range(len(fit.costs)), fit.costs, style=0)
    has_wide_range = 0 < min(fit.costs) < max(fit.costs) / 1000
    return Figure(f"Cost by {unit}", unit, "cost", [line], log_y=has_wide_range)


def compute_model_scores(model: Model, *columns: list[float]) -> list[list[float]]:
    """Return the model's scores for `columns` of floats, as one list for each weight vector."""
    return model.compute_scores(
        [convert_to_fixed_point(column) for column in columns], len(columns[0])
    )


def build_class_scatter_layers(dataset: Dataset, xs: list[float], ys: list[float]) -> list[Layer]:
    """Return one scatter layer for each class. `xs` and `ys` have a value for each dataset row."""
    layers: list[Layer] = []
    for k, class_name in enumerate(dataset.classes):
        row_indices = [i for i, label in enumerate(dataset.y.numerators) if label == k]
        layers.append(
            Points([xs[i] for i in row_indices], [ys[i] for i in row_indices], class_name, k)
        )
    return layers


def build_regression_figure(model: Model, dataset: Dataset) -> Figure:
    """Plot a one-column regression: the data, and the fitted curve."""
    [column_name], xs = dataset.get_column_names(), dataset.columns[0].to_floats()
    curve_xs = sample_interval(min(xs), max(xs), 201)
    [curve_ys] = compute_model_scores(model, curve_xs)
    layers: list[Layer] = [
        Points(xs, dataset.y.to_floats(), "data"),
        Line(curve_xs, curve_ys, "fit"),
    ]
    return Figure(f"{dataset.target} against {column_name}", column_name, dataset.target, layers)


def build_probability_figure(model: Model, dataset: Dataset) -> Figure:
    """Plot a one-column classifier: the data, the probabilities and the decision boundaries."""
    [column_name], xs = dataset.get_column_names(), dataset.columns[0].to_floats()
    curve_xs = sample_interval(min(xs), max(xs), 401)
    scores = compute_model_scores(model, curve_xs)
    probabilities_by_class = list(zip(*compute_probabilities(scores), strict=True))
    if len(dataset.classes) == 2:
        y_label = f"P({dataset.target} = {dataset.classes[1]})"
        layers = build_class_scatter_layers(dataset, xs, dataset.y.to_floats())
        layers.append(Line(curve_xs, probabilities_by_class[1], "fit"))
    else:  # the rows of each class form a rug plot above the curves
        y_label = "probability"
        layers = build_class_scatter_layers(
            dataset, xs, [1.05 + 0.05 * k for k in dataset.y.numerators]
        )
        layers += [Line(curve_xs, ys, style=k) for k, ys in enumerate(probabilities_by_class)]
    predictions = zip(curve_xs, predict_classes(scores), strict=True)
    boundary_xs = [(x0 + x1) / 2 for (x0, k0), (x1, k1) in pairwise(predictions) if k0 != k1]
    for index, x in enumerate(boundary_xs):
        layers.append(
            Line([x, x], [0, 1], "boundary" if index == 0 else "", FOREGROUND_STYLE, dashed=True)
        )
    return Figure(f"{dataset.target} by {column_name}", column_name, y_label, layers)


def build_decision_region_figure(model: Model, dataset: Dataset) -> Figure:
    """Plot a two-column classifier: the data, on a plane shaded by the predicted class."""
    xs, ys = (column.to_floats() for column in dataset.columns)
    x_range, y_range = compute_padded_range(xs), compute_padded_range(ys)
    # The centres of the cells, from left to right and from top to bottom.
    cell_xs = sample_interval(*x_range, 2 * GRID_SIZE + 1)[1::2]
    cell_ys = sample_interval(*y_range, 2 * GRID_SIZE + 1)[-2::-2]
    scores = compute_model_scores(model, cell_xs * GRID_SIZE, [y for y in cell_ys for _ in cell_xs])
    predictions = predict_classes(scores)
    rows = [predictions[i : i + GRID_SIZE] for i in range(0, GRID_SIZE**2, GRID_SIZE)]
    cells = Cells(rows, labels=[f"predicts {class_name}" for class_name in dataset.classes])
    layers = [cells, *build_class_scatter_layers(dataset, xs, ys)]
    is_polynomial = len(model.basis.terms[-1]) > 1
    if len(dataset.classes) == 2 and not is_polynomial:
        layers.append(build_linear_boundary(model, x_range, y_range))
    x_label, y_label = dataset.get_column_names()
    return Figure(f"Predicted {dataset.target}", x_label, y_label, layers, x_range, y_range)


def build_linear_boundary(
    model: Model, x_range: tuple[float, float], y_range: tuple[float, float]
) -> Line:
    """Return the decision boundary of the linear binary classifier `model`, clipped to the ranges.

    The line is empty if the boundary does not cross the rectangle of `x_range` and `y_range`.
    """
    (left, right), (bottom, top) = x_range, y_range
    corner_xs, corner_ys = [left, right, right, left, left], [bottom, bottom, top, top, bottom]
    [scores] = compute_model_scores(model, corner_xs, corner_ys)
    xs, ys = [], []
    for (x0, y0, u0), (x1, y1, u1) in pairwise(zip(corner_xs, corner_ys, scores, strict=True)):
        if (u0 > 0) != (u1 > 0):
            t = u0 / (u0 - u1)
            xs.append(x0 + t * (x1 - x0))
            ys.append(y0 + t * (y1 - y0))
    return Line(xs, ys, "boundary" if xs else "")


def compute_padded_range(values: list[float]) -> tuple[float, float]:
    """Return (min, max) of `values`, each extended by 5% of the range.

    If all `values` are equal, the margin is 5% of their magnitude, or 0.05 if they are 0.
    """
    margin = (max(values) - min(values) or abs(values[0]) or 1) / 20
    return min(values) - margin, max(values) + margin


def build_residual_figure(model: Model, dataset: Dataset) -> Figure:
    """Plot the residual of each row of `dataset` under `model`.

    The x axis is the prediction for a linear model, and the log odds for a binary classifier. For
    more than two classes, plot 1 − P(actual class) against the row number.
    """
    y = dataset.y
    scores = model.compute_scores(dataset.columns, len(y.numerators))
    if not dataset.classes:
        [predictions] = scores
        residuals = [actual - h for actual, h in zip(y.to_floats(), predictions, strict=True)]
        zero_line = Line([min(predictions), max(predictions)], [0, 0], dashed=True)
        layers: list[Layer] = [Points(predictions, residuals), zero_line]
        return Figure("Residuals", f"predicted {dataset.target}", "actual - predicted", layers)
    labelled_probabilities = zip(y.numerators, compute_probabilities(scores), strict=True)
    if len(dataset.classes) == 2:
        [log_odds] = scores
        residuals = [label - p[1] for label, p in labelled_probabilities]
        layers = build_class_scatter_layers(dataset, log_odds, residuals)
        layers.append(Line([0, 0], [-1, 1], "boundary", dashed=True))
        return Figure("Residuals", f"log odds of {dataset.classes[1]}", "y - h", layers)
    residuals = [1 - p[label] for label, p in labelled_probabilities]
    row_numbers = [index + 1.0 for index in range(len(residuals))]
    layers = build_class_scatter_layers(dataset, row_numbers, residuals)
    return Figure("Residuals", "row", "1 - P(own class)", layers)
