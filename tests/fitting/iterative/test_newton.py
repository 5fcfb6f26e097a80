"""On long tables, the sparse products and the warm start do not change Newton's result."""

import math
import random
from collections import Counter
from operator import eq, ne

import pytest
from pytest import approx

from purelr import LogisticRegression
from support import fit_json, format_csv_columns


@pytest.mark.parametrize("classes", ["pq", "pqr"])
def test_long_table_gives_log_odds_ratio_of_counts(purelr, classes):
    rng = random.Random(1)
    levels = rng.choices("ABC", [12, 7, 1], k=6000)
    y = [rng.choice(classes + classes[0] * "ABC".index(level)) for level in levels]
    report = fit_json(purelr, format_csv_columns(level=levels, y=y))
    weights, std_errors = (
        report[key].get("q", report[key]) for key in ("coefficients", "std_errors")
    )
    counts = Counter(zip(levels, y, strict=True))
    a, b, c, d = counts["A", "p"], counts["A", "q"], counts["C", "p"], counts["C", "q"]
    assert weights["level[C]"] == approx(math.log(a * d / (b * c)), rel=1e-11)
    assert std_errors["level[C]"] == approx(math.sqrt(1 / a + 1 / b + 1 / c + 1 / d), rel=1e-8)


def test_unrepresentative_warm_start_sample_does_not_change_weights():
    # y = x in three rows of four, but in only one of four among the sampled rows (every 13th).
    xs = [n % 2 for n in range(5200)]
    ys = [x if (n // 2 % 4 > 0) != (n % 13 == 0) else 1 - x for n, x in enumerate(xs)]
    odds = sum(map(eq, xs, ys)) / sum(map(ne, xs, ys))
    model = LogisticRegression().fit([[x] for x in xs], ys)
    assert model.weights_ == approx([-math.log(odds), 2 * math.log(odds)], rel=1e-11)
