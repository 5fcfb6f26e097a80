"""Data that commonly breaks regression code, fitted by the command and by the estimators."""

import math
import random
import warnings

import pytest
from pytest import approx

from purelr import LinearRegression, LogisticRegression
from purelr.slides import logistic
from support import (
    LOGISTIC_WEIGHTS,
    LOGISTIC_X,
    LOGISTIC_Y,
    fit_json,
    format_csv_columns,
    get_error_message,
    solve_least_squares_exactly,
)

TIMESTAMPS = [1700000000 + k for k in range(20)]
A, B, Y = [1, 2, 3, 4, 5], [2, 1, 5, 3, 9], [1, 3, 2, 5, 4]


@pytest.fixture(params=["command", "library"])
def fit_columns(request, purelr):
    """A function (kind, y, x1, x2, …, **options) that returns (weights, status, notes)."""

    def fit_with_command(kind, y, *xs, **options):
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
        csv_text = format_csv_columns(**{f"x{j + 1}": x for j, x in enumerate(xs)}, y=y)
        result = purelr("fit", "-", "--model", kind, *flags, stdin=csv_text)
        if result.status == 2:
            raise ValueError(get_error_message(result))
        report = fit_json(purelr, csv_text, "--model", kind, *flags)
        if report["status"] not in ("converged", "quasi-separable"):
            assert report["std_errors"] is None
        weights = [weight or 0 for weight in report["coefficients"].values()]
        return weights, report["status"], " ".join(report["notes"])

    def fit_with_estimator(kind, y, *xs, **options):
        with warnings.catch_warnings(record=True) as caught_warnings:
            warnings.simplefilter("always")
            estimator = LinearRegression if kind == "linear" else LogisticRegression
            model = estimator(**options).fit(list(zip(*xs, strict=True)), y)
        notes = " ".join(str(warning.message) for warning in caught_warnings)
        return model.weights_, model.status_, notes

    return fit_with_command if request.param == "command" else fit_with_estimator


@pytest.mark.parametrize("scale", [1, 10000, 1e-30, 1e30])
@pytest.mark.parametrize("method", ["auto", "gradient-descent"])
def test_logistic_fit_at_any_scale_matches_unpenalized_weights(fit_columns, scale, method):
    weights, *status_and_notes = fit_columns(
        "logistic", LOGISTIC_Y, [x * scale for x in LOGISTIC_X], method=method
    )
    assert weights == approx([LOGISTIC_WEIGHTS[0], LOGISTIC_WEIGHTS[1] / scale], rel=1e-9, abs=0)
    assert status_and_notes == ["converged", ""]


def test_diverging_descent_reports_stable_learning_rate(fit_columns):
    x = [1000, 2000, 3000, 4000]
    y = [2 * value + 5 for value in x]
    assert fit_columns("linear", y, x, method="gradient-descent")[0] == approx([5, 2])
    # The largest eigenvalue of XᵀX/N is about the mean of x², 7.5e6, and 2 / 7.5e6 = 2.667e-7.
    with pytest.raises(ValueError, match=r"diverges.* below 2\.66e-07 is stable"):
        fit_columns("linear", y, x, method="gradient-descent", learning_rate=0.01)
    assert fit_columns("linear", y, x, learning_rate=2e-7, max_iter=50)[0][1] == approx(2, rel=1e-3)


def test_descent_with_slow_intercept_gives_not_converged(fit_columns):
    x = range(2001, 2006)
    y = [3 * value - 6000 for value in x]
    assert fit_columns("linear", y, x, method="gradient-descent")[:2] == (
        approx([-6000, 3]),
        "converged",
    )
    for method in ("gradient-descent", "per-example"):
        _, status, notes = fit_columns(
            "linear", y, x, method=method, learning_rate=2e-7, max_iter=500
        )
        assert status == "not-converged" and "could need more than 1,000,000,000" in notes


@pytest.mark.parametrize(
    "method", ["auto", "closed-form", "normal-equations", "gradient-descent", "per-example"]
)
def test_timestamp_feature_fits_with_every_method(fit_columns, method):
    actual = fit_columns("linear", [1, 3, 5, 7], TIMESTAMPS[:4], method=method)
    assert actual == (approx([-3399999999, 2], rel=1e-10), "converged", "")


@pytest.mark.parametrize("degree", [2, 4])
def test_polynomial_of_timestamp_predicts_to_nine_digits(purelr, degree):
    y = [3 + k + 0.5 * k**degree for k in range(20)]
    csv_text = format_csv_columns(x=TIMESTAMPS, y=y)
    assert fit_json(purelr, csv_text, "--degree", degree, "--save", "m.json")["notes"] == []
    lines = purelr("predict", "m.json", "-", stdin=csv_text).out.split()[1:]
    assert [float(line.split(",")[-1]) for line in lines] == approx(y, rel=1e-9)
    X = [[t] for t in TIMESTAMPS]
    assert LinearRegression(degree=degree).fit(X, y).predict(X) == approx(y, rel=1e-9)


def test_extreme_scales_and_offsets_drop_no_terms(fit_columns):
    w, _ = solve_least_squares_exactly([[1, a, b] for a, b in zip(A, B, strict=True)], Y)
    actual = fit_columns("linear", Y, [a * 1e-12 for a in A], [b * 1e12 for b in B])
    assert actual == (approx([w[0], w[1] * 1e12, w[2] / 1e12], rel=1e-12, abs=0), "converged", "")
    weights, _, notes = fit_columns(
        "linear", Y, [a + 17 * 10**17 for a in A], [b + 10**12 for b in B]
    )
    assert (weights[1:], notes) == (approx(w[1:], rel=1e-14), "")


def test_missing_value_is_skipped_by_command_and_rejected_by_estimator(purelr):
    report = fit_json(purelr, format_csv_columns(x=[1, 2, "NA", 4], y=[2, 4, 5, 8]))
    assert report["coefficients"] == {"intercept": 0, "x": 2}
    assert (report["rows_used"], report["rows_dropped"], len(report["notes"])) == (3, 1, 1)
    with pytest.raises(ValueError, match="row 2, column 0 of X is NaN"):
        LinearRegression().fit([[1], [2], [math.nan], [4]], [2, 4, 5, 8])


@pytest.mark.parametrize("offset", [0, 10**8])
@pytest.mark.parametrize("digits", [1, 20])
def test_collinear_column_with_rounding_error_is_dropped(fit_columns, digits, offset):
    a = [value + offset for value in A]
    c = [round(0.1 * p + 0.3 * q, digits) for p, q in zip(a, B, strict=True)]
    weights, _, notes = fit_columns("linear", Y, a, B, c)
    assert weights == approx(
        [*solve_least_squares_exactly([[1, p, q] for p, q in zip(a, B, strict=True)], Y)[0], 0]
    )
    assert notes == "x3 is left out: it is made from x1, x2."


def test_column_constant_up_to_rounding_is_dropped(fit_columns):
    _, _, notes = fit_columns("linear", Y, A, [0.3, 0.1 + 0.2, 0.3, 0.3, 0.1 + 0.2])
    assert notes == "x2 is left out: it does not vary."


@pytest.mark.parametrize("kind", ["linear", "logistic"])
def test_indicator_collinear_with_intercept_is_dropped(fit_columns, kind):
    indicators = [[int(n % 3 == k) for n in range(9)] for k in range(3)]
    _, status, notes = fit_columns(kind, [0, 0, 0, 1, 1, 1, 0, 1, 1], *indicators)
    assert (status, notes) == (
        "converged",
        "x3 is left out: it is made from x1, x2, the intercept.",
    )


def test_underdetermined_fit_requires_penalty(fit_columns):
    xs = [[1, 2, 4], [0, 1, 0], [3, 1, 2], [5, 5, 6], [2, 7, 1]]
    with pytest.raises(ValueError, match=r"3 rows .* 6 terms \(5 .*penalty"):
        fit_columns("linear", [1, 2, 3], *xs)
    expected, _ = solve_least_squares_exactly(
        [[1, *row] for row in zip(*xs, strict=True)], [1, 2, 3], l2=0.5
    )
    assert fit_columns("linear", [1, 2, 3], *xs, l2=0.5)[0] == approx(expected, rel=1e-13)


@pytest.mark.parametrize("label_pair", [(-1, 1), ("no", "yes"), (False, True), (1, 2), (9, 10)])
def test_binary_label_encoding_does_not_change_weights(fit_columns, purelr, label_pair):
    y = [label_pair[label] for label in LOGISTIC_Y]
    assert fit_columns("logistic", y, LOGISTIC_X)[0] == approx(LOGISTIC_WEIGHTS)
    output = purelr(
        "fit", "-", "--model", "logistic", stdin=format_csv_columns(x=LOGISTIC_X, y=y)
    ).out
    assert f"Class 1 is {label_pair[1]}," in output


def test_single_class_or_constant_feature_raises_value_error(fit_columns):
    with pytest.raises(ValueError, match="only one class"):
        fit_columns("logistic", [1, 1, 1], [1, 2, 3])
    with pytest.raises(ValueError, match="x1 does not vary"):
        fit_columns("linear", [1, 2, 3], [5, 5, 5])


@pytest.mark.parametrize("method", ["auto", "gradient-descent", "per-example"])
def test_complete_separation_is_reported_with_zero_training_error(fit_columns, method):
    weights, status, notes = fit_columns("logistic", [0, 0, 1, 1], [1, 2, 3, 4], method=method)
    assert status == "separable" and "separable by x1" in notes
    assert [logistic.predict(weights, [1, x]) for x in (1, 2, 3, 4)] == [0, 0, 1, 1]


@pytest.mark.parametrize(
    "method, expected_status", [("auto", "quasi-separable"), ("gradient-descent", "not-converged")]
)
def test_quasi_separation_is_reported_with_column_name(fit_columns, method, expected_status):
    weights, status, notes = fit_columns(
        "logistic", [0, 1, 0, 1, 1, 1], [0, 0, 0, 0, 1, 1], method=method, max_iter=10_000
    )
    assert status == expected_status and "quasi-separable by x1:" in notes
    assert logistic.hypothesis(weights, [1, 0]) == approx(0.5, abs=1e-4)
    assert logistic.predict(weights, [1, 1]) == 1


@pytest.mark.parametrize("gap", [1, 1e-3, 1e-6])
def test_barely_overlapping_classes_converge(fit_columns, gap):
    x = [*range(1, 50), 50.5 - gap / 2, 50.5 + gap / 2, *range(52, 101)]
    y = [0] * 49 + [1, 0] + [1] * 49
    weights, status, _ = fit_columns("logistic", y, x)
    assert status == "converged" and -weights[0] / weights[1] == approx(50.5)  # by symmetry
    centred_rows = [[1, value - 50.5] for value in x]
    assert logistic.gradient([0, weights[1]], centred_rows, y) == approx([0, 0], abs=1e-9 * gap)


def test_newton_on_heavy_tailed_features_reaches_zero_gradient(fit_columns):
    for seed in range(12):
        rng = random.Random(seed)
        xs = [[rng.gauss(0, 1) / rng.random() ** 3 for _ in range(60)] for _ in range(3)]
        y = [
            int(rng.random() < logistic.sigmoid((a - b) / 10 + 1))
            for a, b, _ in zip(*xs, strict=True)
        ]
        weights, status, _ = fit_columns("logistic", y, *xs)
        assert status == "converged"
        gradient = logistic.gradient(weights, [[1, *row] for row in zip(*xs, strict=True)], y)
        assert gradient == approx([0] * 4, abs=1e-9)
