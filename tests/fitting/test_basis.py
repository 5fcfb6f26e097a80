"""Rounding of exact columns to the working precision."""

from decimal import localcontext

from purelr.data.parsing.fixed_point import parse_decimals
from purelr.fitting.basis import round_to_precision


def test_round_to_precision_discards_one_tiny_value():
    with localcontext(prec=60):
        assert round_to_precision(parse_decimals(["1e-300", "1.5", "-0.25"])) == ([0, 6, -1], 4)


def test_round_to_precision_preserves_column_of_tiny_values():
    column = parse_decimals(["1e-300", "3e-300"])
    with localcontext(prec=60):
        assert round_to_precision(column) == column
