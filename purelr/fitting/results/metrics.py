"""Goodness-of-fit metrics, on the training set or on a holdout set.

The TypedDicts define the `metrics` object of `purelr fit --json`. An undefined metric is None.
"""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from itertools import compress, repeat
from operator import not_
from typing import Any, NotRequired, TypedDict

from ...data.features import Dataset
from ...data.parsing.fixed_point import FixedPointColumn
from ..linalg import dot
from ..options import FitOptions
from .distributions import compute_f_p_value
from .model import Model, predict_classes
from .result import FitStatus, Solution

Metrics = dict[str, Any]  # any of the TypedDicts below, for code that serves every kind of model


class RegressionMetrics(TypedDict):
    """The metrics of a linear model's predictions on any dataset."""

    r_squared: float | None
    rmse: float


class LinearMetrics(RegressionMetrics):
    """The metrics of a linear model on its training set."""

    adjusted_r_squared: float | None
    residual_sd: float | None
    residual_sum_of_squares: float
    degrees_of_freedom: int | None
    f_statistic: float | None
    f_p_value: float | None
    vif: dict[str, float] | None  # term name → variance inflation factor


class ClassificationMetrics(TypedDict):
    """The metrics of a classifier's predictions on any dataset. The last three need two classes."""

    accuracy: float
    baseline: float  # the accuracy of always predicting the majority class
    confusion: list[list[int]]  # row counts, indexed by [actual class][predicted class]
    precision: NotRequired[float | None]
    recall: NotRequired[float | None]
    auc: NotRequired[float | None]


class LogisticMetrics(ClassificationMetrics):
    """The metrics of a logistic or softmax model on its training set."""

    deviance: float  # −2 × the log likelihood
    null_deviance: float  # the deviance of a model with no features
    aic: float | None


def compute_prediction_metrics(
    model: Model, dataset: Dataset
) -> RegressionMetrics | ClassificationMetrics:
    """Return the metrics of the predictions that `model` makes for `dataset`."""
    scores = model.compute_scores(dataset.columns, len(dataset.y.numerators))
    if dataset.classes:
        return compute_classification_metrics(scores, dataset.y.numerators)
    return compute_regression_metrics(scores[0], dataset.y)


def compute_regression_metrics(predictions: list[float], y: FixedPointColumn) -> RegressionMetrics:
    """Return R² and the root mean squared error of `predictions` against the targets `y`."""
    rss = Decimal(math.dist(predictions, y.to_floats())) ** 2
    tss = compute_total_sum_of_squares(y, centred=True)
    return compute_r_squared_and_rmse(rss, tss, len(predictions))


def compute_r_squared_and_rmse(rss: Decimal, tss: Decimal, row_count: int) -> RegressionMetrics:
    """Return R² and RMSE, from the residual and total sums of squares. R² is None if `tss` is 0."""
    return {
        "r_squared": float(1 - rss / tss) if tss else None,
        "rmse": float((rss / row_count).sqrt()),
    }


def compute_total_sum_of_squares(y: FixedPointColumn, centred: bool) -> Decimal:
    """Return Σ (y − ȳ)² if `centred`, and otherwise Σ y²."""
    N = len(y.numerators)
    correction = sum(y.numerators) ** 2 if centred else 0
    return Decimal(N * dot(y.numerators, y.numerators) - correction) / (N * y.denominator**2)


def compute_linear_metrics(
    solution: Solution, y: FixedPointColumn, term_count: int, options: FitOptions
) -> LinearMetrics:
    """Return the training metrics of a linear fit of `term_count` terms, with "vif" left as None.

    With no intercept, R² and F compare the fit with always predicting 0.
    """
    N, rss = len(y.numerators), solution.deviance
    tss = compute_total_sum_of_squares(y, centred=options.fit_intercept)
    predictor_count = term_count - options.fit_intercept
    # Each weight costs one degree of freedom. That count is not valid for a penalized fit.
    degrees_of_freedom = N - term_count if term_count < N and not options.l2 else None
    residual_sd = adjusted_r_squared = f_statistic = f_p_value = None
    if degrees_of_freedom:
        residual_variance = rss / degrees_of_freedom
        residual_sd = float(residual_variance.sqrt())
        if tss:
            total_variance = tss / (N - options.fit_intercept)
            adjusted_r_squared = float(1 - residual_variance / total_variance)
        if residual_variance and solution.status is FitStatus.CONVERGED:
            f_statistic = max(0.0, float((tss - rss) / predictor_count / residual_variance))
            f_p_value = compute_f_p_value(f_statistic, predictor_count, degrees_of_freedom)
    return {
        **compute_r_squared_and_rmse(rss, tss, N),
        "adjusted_r_squared": adjusted_r_squared,
        "residual_sd": residual_sd,
        "residual_sum_of_squares": float(rss),
        "degrees_of_freedom": degrees_of_freedom,
        "f_statistic": f_statistic,
        "f_p_value": f_p_value,
        "vif": None,
    }


def compute_classification_metrics(
    scores: Sequence[list[float]], y: list[int]
) -> ClassificationMetrics:
    """Return the metrics of the classes that `scores` predict, against the class indexes `y`."""
    classes = range(len(scores) + 1)
    pair_counts = Counter(zip(y, predict_classes(scores), strict=True))
    confusion = [[pair_counts[actual, predicted] for predicted in classes] for actual in classes]
    metrics: ClassificationMetrics = {
        "accuracy": sum(confusion[k][k] for k in classes) / len(y),
        "baseline": max(map(sum, confusion)) / len(y),
        "confusion": confusion,
    }
    if len(classes) == 2:
        (_, false_positives), (false_negatives, true_positives) = confusion
        predicted_positives = true_positives + false_positives
        actual_positives = true_positives + false_negatives
        metrics["precision"] = true_positives / predicted_positives if predicted_positives else None
        metrics["recall"] = true_positives / actual_positives if actual_positives else None
        metrics["auc"] = compute_auc(scores[0], y)
    return metrics


def compute_auc(scores: list[float], y: list[int]) -> float | None:
    """Return the area under the ROC curve, or None if `y` has only one class.

    It is the fraction of (positive, negative) pairs in which the positive row scores higher. A tie
    counts as a half.

    >>> compute_auc([0.1, 0.4, 0.4, 0.8], [0, 1, 0, 1])
    0.875
    """
    positives, negatives = sorted(compress(scores, y)), sorted(compress(scores, map(not_, y)))
    if not positives or not negatives:
        return None
    lower_count = sum(map(bisect_left, repeat(negatives), positives))
    lower_or_equal_count = sum(map(bisect_right, repeat(negatives), positives))
    return (lower_count + lower_or_equal_count) / (2 * len(positives) * len(negatives))


def compute_logistic_metrics(
    solution: Solution, y: list[int], term_count: int, options: FitOptions
) -> LogisticMetrics:
    """Return the training metrics of a logistic or softmax fit of `term_count` terms."""
    N, class_count, deviance = len(y), len(solution.scores) + 1, float(solution.deviance)
    if options.fit_intercept:
        null_deviance = -2 * sum(count * math.log(count / N) for count in Counter(y).values())
    else:
        null_deviance = 2 * N * math.log(class_count)
    # AIC is defined only at the maximum likelihood.
    is_maximum_likelihood = (
        solution.status in (FitStatus.CONVERGED, FitStatus.QUASI_SEPARABLE) and not options.l2
    )
    return {
        **compute_classification_metrics(solution.scores, y),
        "deviance": deviance,
        "null_deviance": null_deviance,
        "aic": deviance + 2 * term_count * (class_count - 1) if is_maximum_likelihood else None,
    }
