"""The exact Gram matrix, its factorization in floats or Decimals, and the terms that it drops."""

import random
from fractions import Fraction

import pytest
from pytest import approx

from purelr import LinearRegression
from purelr.fitting.least_squares import gram_matrix
from purelr.slides import polynomial, vectors
from support import fit_json, format_csv_columns, solve_least_squares_exactly


@pytest.mark.parametrize("seed", range(20))
def test_integer_products_at_bit_field_limits_equal_dot_products(seed):
    rng = random.Random(seed)
    row_count, columns = rng.choice([1, 3, 4, 63, 4095]), []
    for _ in range(5):
        limit = 2 ** rng.choice([0, 1, 30, 200]) - 1
        values = rng.choice([[limit], [-limit], [-limit - 1], [0, limit, -limit, limit // 3]])
        columns.append(rng.choices(values, k=row_count))
    expected = [vectors.matrix_vector(columns[: i + 1], column) for i, column in enumerate(columns)]
    assert gram_matrix.compute_integer_dot_products(columns) == expected


@pytest.mark.parametrize("tiny_value", ["1e-300", "1e-45", "5.551115123125783e-17"])
def test_polynomial_of_column_with_tiny_value_matches_exact_weights(purelr, tiny_value):
    xs = [tiny_value, "0.5", "-1.25", "2", "3.1", "-0.7", "1.3", "0.9"]
    ys = [3, 1, 4, 1, 5, 9, 2, 6]
    X = [polynomial.features([1, Fraction(x)], 4) for x in xs]
    expected, _ = solve_least_squares_exactly(X, ys)
    report = fit_json(purelr, format_csv_columns(x=xs, y=ys), "--degree", 4)
    assert list(report["coefficients"].values()) == approx(expected, rel=1e-14)


@pytest.mark.parametrize("shared_deviation", [0, 1e3, 1e9])
def test_float_factorization_or_its_fallback_matches_exact_weights(monkeypatch, shared_deviation):
    monkeypatch.setattr(gram_matrix, "FLOAT_FACTORIZATION_THRESHOLD", 2)
    rng = random.Random(0)
    X = []
    for _ in range(15):
        shared_component = rng.gauss(0, shared_deviation)
        X.append([(shared_component + rng.gauss(5, 1)) * scale for scale in (1, 1e-9, 1e9)])
    y = [rng.gauss(0, 1) for _ in X]
    weights, std_errors = solve_least_squares_exactly([[1, *x] for x in X], y)
    model = LinearRegression().fit(X, y)
    assert model.weights_ == approx(weights, rel=1e-15, abs=0)
    assert model.std_errors_ == approx(std_errors, rel=1e-12, abs=0)


def test_perfect_fit_of_121_features_is_exact_and_drops_duplicate_column():
    rng = random.Random(0)
    X = [[rng.randrange(-9, 10) for _ in range(121)] for _ in range(160)]
    w = [rng.randrange(-2, 3) for _ in range(121)]
    y = [7 + vectors.dot(w, x) for x in X]
    model = LinearRegression().fit(X, y)
    assert (model.weights_, set(model.std_errors_)) == ([7, *w], {0})
    with pytest.warns(UserWarning, match="x122 is left out: it is made from x1."):
        assert LinearRegression().fit([[*x, x[0]] for x in X], y).weights_ == [7, *w, 0]


def test_product_with_dropped_factor_is_dropped(purelr):
    xs = [-3, -1, 0, 2, 5, 6, 9]
    csv_text = format_csv_columns(a=xs, b=[2 * x for x in xs], y=[x * x for x in xs])
    report = fit_json(purelr, csv_text, "--degree", 2)
    dropped_terms = [term for term, weight in report["coefficients"].items() if weight is None]
    assert dropped_terms == ["b", "a*b", "b^2"]
    assert "a*b is left out: one of its factors is left out." in report["notes"]
