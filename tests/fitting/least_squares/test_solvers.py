"""The direct least-squares solvers, against exact arithmetic."""

import pytest
from pytest import approx

from support import fit_json, format_csv_columns, solve_least_squares_exactly

XS = ["0.1", "0.75", "1.3", "2.05", "7"]


@pytest.mark.parametrize("method", ["auto", "closed-form", "normal-equations"])
@pytest.mark.parametrize("l2", ["0", "0.3", "1e90"])
def test_direct_solver_matches_exact_weights(purelr, method, l2):
    ys = ["3.2", "1", "4.125", "1.5", "9"]
    expected, _ = solve_least_squares_exactly([[1, x] for x in XS], ys, l2)
    report = fit_json(purelr, format_csv_columns(x=XS, y=ys), "--method", method, "--l2", l2)
    assert list(report["coefficients"].values()) == approx(expected, rel=1e-15, abs=0)


@pytest.mark.parametrize("method", ["auto", "normal-equations"])
@pytest.mark.parametrize("exponent", ["", "e-30", "e30"])
def test_perfect_fit_gives_exactly_zero_weights_and_residuals(purelr, method, exponent):
    unrelated_column = [f"{value}{exponent}" for value in (3, 1, 7, 2, 11)]
    csv_text = format_csv_columns(a=unrelated_column, x=XS, y=XS)
    report = fit_json(purelr, csv_text, "--method", method)
    assert report["coefficients"] == {"intercept": 0, "a": 0, "x": 1}
    assert (report["cost"], report["metrics"]["residual_sd"]) == (0, 0)


def test_tiny_weight_and_residual_are_not_rounded_to_zero(purelr):
    ys = ["1", "2", "3.00000000000000000003"]
    report = fit_json(purelr, format_csv_columns(x=[1, 2, 3], y=ys))
    assert report["coefficients"]["intercept"] == approx(-2e-20, rel=1e-12, abs=0)
    assert report["metrics"]["residual_sum_of_squares"] == approx(1.5e-40, rel=1e-12, abs=0)
