"""The expected values come from SciPy, or from the closed form of a special case."""

import math
import random

import pytest
from pytest import approx

from purelr.fitting.results.distributions import (
    compute_f_p_value,
    compute_normal_p_value,
    compute_t_critical_value,
    compute_t_p_value,
)


@pytest.mark.parametrize(
    "t, degrees_of_freedom, expected",
    [
        (1e-9, 5, 0.9999999992),
        (0.3, 3, 0.783763292),
        (-2, 10, 0.07338803477),
        (1.7, 1_000_000, 0.08913123649),
        (8, 7, 9.114921171e-05),
        (30, 200, 5.724161209e-76),
        (37, 999_998, 1.8299748e-299),
        (1e5, 40, 1.378465181e-169),
        (1e20, 3, 2.205315582e-60),
    ],
)
def test_t_p_value_has_seven_correct_digits(t, degrees_of_freedom, expected):
    assert compute_t_p_value(t, degrees_of_freedom) == approx(expected, rel=1e-7, abs=0)


@pytest.mark.parametrize("t", [0.01, 1, 12, 1e9])
def test_t_p_value_with_one_degree_of_freedom_matches_cauchy(t):
    assert compute_t_p_value(t, 1) == approx(2 * math.atan(1 / t) / math.pi, rel=1e-13, abs=0)


@pytest.mark.parametrize(
    "t, degrees_of_freedom, expected", [(0, 4, 1), (1e200, 4, 0), (60, 10**6, 0)]
)
def test_t_p_value_at_extremes_is_exactly_zero_or_one(t, degrees_of_freedom, expected):
    assert compute_t_p_value(t, degrees_of_freedom) == expected


@pytest.mark.parametrize(
    "degrees_of_freedom, expected",
    [(1, 12.70620474), (2, 4.30265273), (5, 2.570581836), (196, 1.972141222), (10**6, 1.959966357)],
)
def test_t_critical_value_matches_table(degrees_of_freedom, expected):
    assert compute_t_critical_value(degrees_of_freedom) == approx(expected, rel=1e-7, abs=0)


@pytest.mark.parametrize(
    "f, numerator_df, denominator_df, expected",
    [
        (0.01, 4, 9, 0.9997602051),
        (1, 600, 399, 0.5024450397),
        (1.01, 1199, 990_000, 0.3984098239),
        (3, 2, 2, 0.25),
        (570.3, 3, 196, 1.568132213e-96),
        (40, 30, 100_000, 7.357063399e-232),
    ],
)
def test_f_p_value_has_seven_correct_digits(f, numerator_df, denominator_df, expected):
    assert compute_f_p_value(f, numerator_df, denominator_df) == approx(expected, rel=1e-7, abs=0)


@pytest.mark.parametrize(
    "z, expected", [(0.5, 0.6170750775), (-6, 1.97317529e-9), (37, 1.145114245e-299)]
)
def test_normal_p_value_has_seven_correct_digits(z, expected):
    assert compute_normal_p_value(z) == approx(expected, rel=1e-7, abs=0)


def test_p_values_at_random_points_match_scipy():
    stats, rng = pytest.importorskip("scipy.stats"), random.Random(0)
    for _ in range(300):
        df1, df2 = int(10 ** rng.uniform(0, 3)), int(10 ** rng.uniform(0, 6))
        f, t = 10 ** rng.gauss(0, 0.4), 10 ** rng.uniform(-3, 2)
        expected_f, expected_t = stats.f.sf(f, df1, df2), 2 * stats.t.sf(t, df2)
        assert compute_f_p_value(f, df1, df2) == approx(expected_f, rel=1e-7, abs=1e-250)
        assert compute_t_p_value(t, df2) == approx(expected_t, rel=1e-7, abs=1e-300)
