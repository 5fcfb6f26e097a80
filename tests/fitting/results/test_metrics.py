"""Goodness-of-fit metrics, against hand calculations."""

import math
import random
from pathlib import Path

import pytest
from pytest import approx

from purelr.data.parsing.fixed_point import FixedPointColumn
from purelr.fitting.results.metrics import (
    compute_auc,
    compute_classification_metrics,
    compute_regression_metrics,
)
from support import LOGISTIC_X, LOGISTIC_Y, fit_json, format_csv_columns

LOGISTIC_CSV = format_csv_columns(x=LOGISTIC_X, y=LOGISTIC_Y)


def test_binary_classification_metrics_match_hand_calculation():
    metrics = compute_classification_metrics([[-3, -2, -1, 4, 1, -5, 2]], [0, 0, 0, 0, 0, 1, 1])
    assert metrics == {
        "confusion": [[3, 2], [1, 1]],
        "accuracy": 4 / 7,
        "baseline": 5 / 7,
        "precision": 1 / 3,
        "recall": 1 / 2,
        "auc": 4 / 10,
    }


@pytest.mark.parametrize(
    "scores, y, expected",
    [
        ([-1, -2], [0, 1], [None, 0, 0]),
        ([1, -2], [0, 0], [0, None, None]),
        ([1, -2], [1, 1], [1, 0.5, None]),
        ([1, 2], [1, 0], [0.5, 1, 0]),
        ([1, -2], [1, 0], [1, 1, 1]),
    ],
    ids=["none predicted", "no positives", "no negatives", "all predicted", "perfect"],
)
def test_binary_metric_is_none_only_for_zero_denominator(scores, y, expected):
    metrics = compute_classification_metrics([scores], y)
    assert [metrics[key] for key in ("precision", "recall", "auc")] == expected


def test_auc_equals_fraction_of_correctly_ordered_pairs():
    rng = random.Random(0)
    scores, y = [rng.randrange(6) for _ in range(40)], [rng.randrange(2) for _ in range(40)]
    pairs = [(scores[i], scores[j]) for i in range(40) for j in range(40) if y[i] > y[j]]
    ordered_count = sum(1 if a > b else 0.5 if a == b else 0 for a, b in pairs)
    assert compute_auc(scores, y) == approx(ordered_count / len(pairs))


def test_regression_metrics_match_hand_calculation():
    # y is 1, 2, 6 with mean 3, so the total sum of squares is 14. The residual one is 5.
    metrics = compute_regression_metrics([2, 2, 4], FixedPointColumn([10, 20, 60], 10))
    assert metrics == approx({"r_squared": 1 - 5 / 14, "rmse": math.sqrt(5 / 3)})


def test_r_squared_of_constant_target_is_none(purelr):
    metrics = compute_regression_metrics([1, 3], FixedPointColumn([2, 2]))
    assert metrics == approx({"r_squared": None, "rmse": 1})
    report = fit_json(purelr, format_csv_columns(x=[1, 2, 4], y=[5, 5, 5]), "--model", "linear")
    keys = ("r_squared", "adjusted_r_squared", "rmse")
    assert [report["metrics"][key] for key in keys] == [None, None, 0]


def test_logistic_holdout_metrics_use_model_from_training_set(purelr):
    Path("test.csv").write_text(format_csv_columns(x=[0, 0, 0, 1, 1], y=[0, 1, 1, 1, 1]))
    holdout = fit_json(purelr, LOGISTIC_CSV, "--test", "test.csv")["metrics"]["holdout"]
    assert (holdout["rows"], holdout["confusion"], holdout["auc"]) == (5, [[1, 0], [2, 2]], 0.75)


def test_linear_holdout_metrics_use_model_from_training_set(purelr):
    Path("test.csv").write_text(format_csv_columns(x=[2, 2, 4], y=[1, 2, 6]))
    report = fit_json(purelr, format_csv_columns(x=[1, 5, 7], y=[1, 5, 7]), "--test", "test.csv")
    expected = {"rows": 3, "r_squared": 9 / 14, "rmse": math.sqrt(5 / 3)}
    assert report["metrics"]["holdout"] == approx(expected)


@pytest.mark.parametrize(
    "method", ["auto", "closed-form", "normal-equations", "gradient-descent", "per-example"]
)
@pytest.mark.parametrize("scaling_options, variance", [([], 1), (["--standardise"], 2.5)])
def test_linear_cost_includes_penalty(purelr, method, scaling_options, variance):
    xs, ys = [0, 1, 3, 4], [1, 2, 2, 7]
    options = ["--l2", 0.5, "--method", method, *scaling_options]
    report = fit_json(purelr, format_csv_columns(x=xs, y=ys), *options)
    b, w = report["coefficients"].values()
    rss = sum((b + w * x - y) ** 2 for x, y in zip(xs, ys, strict=True))
    assert report["cost"] == approx(rss / 8 + 0.5 / 2 * variance * w * w)
    assert report["metrics"]["residual_sum_of_squares"] == approx(rss)


@pytest.mark.parametrize("method", ["auto", "gradient-descent", "per-example"])
def test_logistic_cost_includes_penalty(purelr, method):
    report = fit_json(purelr, LOGISTIC_CSV, "--l2", 0.1, "--method", method)
    b, w = report["coefficients"].values()
    total_loss = sum(
        math.log(1 + math.exp((1 - 2 * y) * (b + w * x)))
        for x, y in zip(LOGISTIC_X, LOGISTIC_Y, strict=True)
    )
    assert report["cost"] == approx(total_loss / 8 + 0.1 / 2 * w * w)
    assert report["metrics"]["deviance"] == approx(2 * total_loss)
