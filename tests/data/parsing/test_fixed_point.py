"""Parsing decimal literals exactly."""

import random
from fractions import Fraction

import pytest

from purelr.data.parsing.fixed_point import parse_decimals


def test_decimal_literals_parse_exactly():
    rng = random.Random(0)
    templates = ["{:.0f}", "{:.3f}", "{!r}", "{:+.5E}", "{:.0f}."]
    for _ in range(100):
        values = [rng.gauss(0, 1) * 10 ** rng.randint(-9, 20) for _ in range(4)]
        cells = [rng.choice(templates).format(value) for value in values] + ["-.5"]
        numerators, denominator = parse_decimals(cells)
        assert [Fraction(n, denominator) for n in numerators] == [Fraction(cell) for cell in cells]


def test_multi_chunk_column_keeps_cell_order():
    cells = [f"{n}.5" for n in range(20_000)]
    assert parse_decimals(cells) == ([10 * n + 5 for n in range(20_000)], 10)


def test_empty_last_cell_at_chunk_boundary_raises_value_error():
    for count in range(4_998, 5_004):
        with pytest.raises(ValueError):
            parse_decimals(["1"] * count + [""])
