"""The descents follow the slides. The expected weights come from loops written in the tests."""

import math
import statistics

import pytest
from pytest import approx

from purelr import LinearRegression, LogisticRegression
from support import (
    LOGISTIC_X,
    LOGISTIC_Y,
    fit_json,
    format_csv_columns,
    get_error_message,
    solve_least_squares_exactly,
)

A, B, Y = [10, 25, 30, 45, 70], [0.2, 0.1, 0.5, 0.3, 0.9], [1, 3, 2, 5, 4]
LINEAR_CSV = format_csv_columns(a=A, b=B, y=Y)
LOGISTIC_CSV = format_csv_columns(x=LOGISTIC_X, y=LOGISTIC_Y)
SOFTMAX_CSV = format_csv_columns(x=A + A, y="pqrpqrpqrq")
SEPARABLE_CSV = format_csv_columns(x=[-2, -1, 1, 2], y=[0, 0, 1, 1])
DESCENT_METHODS = ["gradient-descent", "per-example"]


def standardise_column(column):
    return [(x - statistics.mean(column)) / statistics.pstdev(column) for x in column]


def to_original_units(w, columns):
    """Convert the intercept and weights `w` of the standardised `columns` to unscaled weights."""
    slopes = [w[j] / statistics.pstdev(column) for j, column in enumerate(columns, start=1)]
    offset = sum(slopes[j] * statistics.mean(column) for j, column in enumerate(columns))
    return [w[0] - offset, *slopes]


def get_weights(report):
    return list(report["coefficients"].values())


@pytest.mark.parametrize("step_count", [1, 2, 7])
def test_batch_descent_with_automatic_rate_uses_reported_rate(purelr, step_count):
    report = fit_json(purelr, LINEAR_CSV, "--method", "gradient-descent", "--max-iter", step_count)
    X = [[1, a, b] for a, b in zip(standardise_column(A), standardise_column(B), strict=True)]
    theta = [0, 0, 0]
    for _ in range(step_count):
        errors = [sum(theta[j] * X[n][j] for j in range(3)) - Y[n] for n in range(5)]
        gradient = [sum(errors[n] * X[n][j] for n in range(5)) / 5 for j in range(3)]
        theta = [theta[j] - report["learning_rate"] * gradient[j] for j in range(3)]
    assert get_weights(report) == approx(to_original_units(theta, [A, B]), rel=1e-12)
    assert (report["status"], report["iterations"]) == ("not-converged", step_count)


def test_automatic_rate_equals_reciprocal_of_largest_eigenvalue(purelr):
    # For two standardised columns with correlation r, the eigenvalues of XᵀX/N are 1 and 1 ± r.
    r = statistics.correlation(A, B)
    report = fit_json(purelr, LINEAR_CSV, "--method", "gradient-descent")
    assert report["learning_rate"] == math.floor(100 / (1 + r)) / 100
    assert fit_json(purelr, LINEAR_CSV)["learning_rate"] is None


@pytest.mark.parametrize("method", DESCENT_METHODS)
@pytest.mark.parametrize(
    "csv_text", [LINEAR_CSV, LOGISTIC_CSV, SOFTMAX_CSV], ids=["linear", "logistic", "softmax"]
)
def test_reported_rate_with_standardise_reproduces_fit(purelr, method, csv_text):
    options = ["--method", method, "--max-iter", 150]
    automatic = fit_json(purelr, csv_text, *options)
    rate = automatic["learning_rate"]
    explicit = fit_json(purelr, csv_text, *options, "--standardise", "--learning-rate", rate)
    for key in ("coefficients", "iterations", "status", "learning_rate"):
        assert explicit[key] == automatic[key]


def test_converging_descent_calls_no_other_solver(purelr, monkeypatch):
    monkeypatch.delattr("purelr.fitting.iterative.newton.minimize_objective")
    monkeypatch.delattr("purelr.fitting.least_squares.solvers.solve_from_factorization")
    for csv_text in (LINEAR_CSV, LOGISTIC_CSV):
        assert fit_json(purelr, csv_text, "--method", "gradient-descent")["status"] == "converged"


def test_batch_descent_stops_at_first_gradient_below_tolerance(purelr):
    # x and y have mean 0 and deviation 1, so the only nonzero partial is θ₁ − 1. It halves at each
    # step, and 2⁻³⁷ is the first power of two below the tolerance of 1e-11.
    csv_text = format_csv_columns(x=[-1, 1], y=[-1, 1])
    report = fit_json(purelr, csv_text, "--model", "linear", "--learning-rate", 0.5)
    assert (report["status"], report["iterations"]) == ("converged", 37)


def test_batch_descent_on_nearly_collinear_columns_does_not_converge(purelr):
    csv_text = format_csv_columns(a=A, b=[a + b / 100 for a, b in zip(A, B, strict=True)], y=Y)
    report = fit_json(purelr, csv_text, "--method", "gradient-descent", "--max-iter", 2000)
    assert (report["status"], report["std_errors"]) == ("not-converged", None)


@pytest.mark.parametrize("method", DESCENT_METHODS)
def test_descent_without_max_iter_stops_at_default_step_limit(purelr, monkeypatch, method):
    monkeypatch.setattr("purelr.fitting.iterative.descent.MAX_STEPS", 50)
    csv_text = format_csv_columns(x=[0, 0, 1, 1], y=[0, 1, 1, 1])  # has no minimum
    report = fit_json(purelr, csv_text, "--method", method)
    assert (report["status"], report["iterations"]) == ("not-converged", 50)


@pytest.mark.parametrize("rate", [0.1, 1])
def test_per_example_descent_settles_at_fixed_point_of_update_rule(purelr, rate):
    examples = list(zip(LOGISTIC_X, LOGISTIC_Y, strict=True))
    w0 = w1 = 0
    for x, y in examples * 1000:
        error = y - 1 / (1 + math.exp(-w0 - w1 * x))
        w0, w1 = w0 + rate * error, w1 + rate * error * x
    report = fit_json(purelr, LOGISTIC_CSV, "--learning-rate", rate)
    assert (report["status"], get_weights(report)) == ("settled", approx([w0, w1]))
    errors = [1 / (1 + math.exp(-w0 - w1 * x)) - y for x, y in examples]
    largest_partial = max(abs(sum(errors)), abs(sum(errors[4:]))) / 8
    assert f"is {largest_partial:.3g}, not 0" in report["notes"][0]


@pytest.mark.parametrize("method", DESCENT_METHODS)
def test_rate_too_small_to_change_weights_gives_not_converged(purelr, method):
    options = ["--method", method, "--learning-rate", 1e-30, "--start", "1,1,1"]
    assert fit_json(purelr, LINEAR_CSV, *options)["status"] == "not-converged"


@pytest.mark.parametrize("rate", [10, 1e150, 1e308])
@pytest.mark.parametrize("method", DESCENT_METHODS)
def test_overflowing_cost_gives_divergence_error(purelr, method, rate):
    result = purelr("fit", "-", "--method", method, "--learning-rate", rate, stdin=LINEAR_CSV)
    assert "the descent diverges" in get_error_message(result)


def test_start_far_along_separating_direction_gives_quasi_separable(purelr):
    csv_text = format_csv_columns(x=[0, 0, 1, 1], y=[0, 1, 1, 1])
    report = fit_json(purelr, csv_text, "--method", "gradient-descent", "--start", "0,50")
    assert report["status"] == "quasi-separable"
    assert report["std_errors"] == approx({"intercept": math.sqrt(2), "x": None})


def test_start_at_optimum_in_original_units_takes_no_steps(purelr):
    X = [[1, str(a), str(b)] for a, b in zip(A, B, strict=True)]
    optimum, _ = solve_least_squares_exactly(X, Y)
    report = fit_json(purelr, LINEAR_CSV, "--start=" + ",".join(map(repr, optimum)))
    assert (report["iterations"], get_weights(report)) == (0, approx(optimum))


def test_descent_on_separable_classes_continues_only_with_max_iter(purelr):
    assert fit_json(purelr, SEPARABLE_CSV, "--learning-rate", 1)["iterations"] == 1
    report = fit_json(purelr, SEPARABLE_CSV, "--learning-rate", 1, "--max-iter", 9)
    assert (report["status"], report["iterations"]) == ("separable", 9)


@pytest.mark.parametrize("method", DESCENT_METHODS)
def test_separating_start_with_zero_gradient_gives_separable(purelr, method):
    options = ["--method", method, "--start", "0,5000", "--max-iter", 9]
    assert fit_json(purelr, SEPARABLE_CSV, *options)["status"] == "separable"


@pytest.mark.parametrize("method", ["auto", "normal-equations", "gradient-descent"])
def test_standardise_applies_penalty_to_standardised_terms(purelr, method):
    columns = [A, [a * a for a in A]]
    X = [[1, *row] for row in zip(*map(standardise_column, columns), strict=True)]
    expected, _ = solve_least_squares_exactly(X, Y, l2=0.3)
    options = ["--degree", 2, "--l2", 0.3, "--standardise", "--method", method]
    report = fit_json(purelr, format_csv_columns(a=A, y=Y), *options)
    assert get_weights(report) == approx(to_original_units(expected, columns), rel=1e-8)


@pytest.mark.parametrize("method", ["auto", "gradient-descent"])
def test_standardise_without_intercept_scales_but_does_not_centre(purelr, method):
    deviation = statistics.pstdev(A)
    (w,), _ = solve_least_squares_exactly([[a / deviation] for a in A], Y, l2=0.3, intercept=False)
    options = ["--no-intercept", "--l2", 0.3, "--standardise", "--method", method]
    report = fit_json(purelr, format_csv_columns(a=A, y=Y), *options)
    assert get_weights(report) == approx([w / deviation])


@pytest.mark.parametrize("estimator, y", [(LinearRegression, Y), (LogisticRegression, "pqprq")])
def test_standardise_makes_predictions_independent_of_units(estimator, y):
    def predict_at_scale(scale):
        X = [[a * scale + 7, b, 3] for a, b in zip(A, B, strict=True)]
        model = estimator(l2=0.2, standardise=True).fit(X, list(y))
        return model.predict(X) if y is Y else [p for p, *_ in model.predict_proba(X)]

    assert predict_at_scale(1e-4) == approx(predict_at_scale(1e6), rel=1e-8)
