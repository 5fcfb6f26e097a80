"""Inferring a column's format, and parsing its cells in that format."""

import random
from datetime import UTC, datetime, timedelta, timezone
from fractions import Fraction

import pytest
from pytest import approx

from purelr.data.parsing.columns import parse_column
from purelr.data.parsing.table import read_table
from purelr.data.parsing.type_inference import infer_column


def make_table(cells, delimiter=","):
    """Return a table whose first column, x, has `cells`."""
    rows = [f'"{cell}"{delimiter}{n}' for n, cell in enumerate(cells)]
    return read_table("\n".join([f"x{delimiter}y", *rows]).encode(), "t", header_line=1)


def to_fractions(column):
    return [Fraction(n, column.values.denominator) for n in column.values.numerators]


@pytest.mark.parametrize(
    "cells, numbers",
    [
        (["141,000", "950"], [141000, 950]),
        (["1,20,000", "12,34,567.5"], [120000, 1234567.5]),
        (["1'200.5", "3 400"], [1200.5, 3400]),
        (["1.200.000", "1.200"], [1200000, 1200]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["$5", "-$1,200.50", "($7)", "$-2", "0"], [5, -1200.5, -7, -2, 0]),
        (["$ (1,500.00)", "$ -", "$(2)", "$ 4.50"], [-1500, 0, -2, 4.5]),
        (["(3,50) €", "- €", "(2 €)", "4 €"], [-3.5, 0, -2, 4]),
        (["$900/month", "$1,100/month"], [900, 1100]),
        (["80 square metres", "95 square metres"], [80, 95]),
        (["1.200,50 €", "3,5 €"], [1200.5, 3.5]),
        (["R$ 4,50", "R$ 10"], [4.5, 10]),
        (["5%", "-0.5 %"], [5, -0.5]),
        (["−3 °C", "12.5°C"], [-3, 12.5]),
        (["1 year", "2 years", "10 years"], [1, 2, 10]),
        (["80 m2", "95 m2"], [80, 95]),
        (["２０．５", "３"], [20.5, 3]),
        (["2024-02", "2024-03"], [19754, 19783]),
    ],
)
def test_infer_column_parses_localized_numbers_and_quantities(cells, numbers):
    assert to_fractions(infer_column(make_table(cells), 0)) == numbers


@pytest.mark.parametrize(
    "cells",
    [
        ["1st", "2nd", "3rd"],
        ["4th", "5th", "6th"],
        ["3G", "4G", "5G"],
        ["10 mg", "20 mg", "placebo"] * 4,
        ["18-25", "26-35", "65+"],
        ["2010-11", "2011-12", "2012-13"],
        ["s1", "s2", "s3"],
        ["<=50K", ">50K"],
    ],
)
def test_infer_column_keeps_labels_that_contain_digits(cells):
    assert infer_column(make_table(cells), 0).values == cells


@pytest.mark.parametrize(
    "cells, expected_message",
    [
        (["62 kg", "70 kg", "130 lb", "58 kg"], 'line 4: "130 lb" .* unit'),
        (["5%", "7%", "0.06"], 'line 4: "0.06" .* unit'),
        (["1.2M", "900K", "3.1M"], "unit"),
        (["5 m", "7 ms", "9 m"], "unit"),
        (["1.200 €", "2.500 €"], "decimal point or a thousands separator"),
        (["1,2,3", "4,5", "6,5"], 'line 2: "1,2,3"'),
        (["2023-02-27", "2023-02-28", "2023-02-29", "2023-03-01", "2023-03-02"], "line 4"),
    ],
)
def test_infer_column_rejects_inconsistent_cells(cells, expected_message):
    with pytest.raises(ValueError, match=expected_message):
        infer_column(make_table(cells), 0)


@pytest.mark.parametrize("decimal_separator, numbers", [(".", [1250, 2500]), (",", [1.25, 2.5])])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_infer_column_resolves_ambiguous_number_with_user_separator(
    delimiter, decimal_separator, numbers
):
    table = make_table(["1,250", "2,500"], delimiter)
    assert to_fractions(infer_column(table, 0, user_separator=decimal_separator)) == numbers


def test_infer_column_parses_timestamps_as_utc_days():
    rng, start = random.Random(0), datetime(1970, 1, 1, tzinfo=UTC)
    seconds = [rng.randint(-(10**9), 2 * 10**9) for _ in range(200)]
    zones = [timezone(timedelta(minutes=30 * rng.randint(-20, 20))) for _ in seconds]
    cells = [
        (start + timedelta(seconds=offset)).astimezone(zone).isoformat()
        for offset, zone in zip(seconds, zones, strict=True)
    ]
    expected_days = [offset / 86400 for offset in seconds]
    assert to_fractions(infer_column(make_table(cells), 0)) == approx(expected_days, abs=1e-10)


def format_localized_number(number, places, decimal_separator, is_grouped):
    """Format `number` with `decimal_separator`, and with thousands separators if `is_grouped`."""
    text = f"{float(number):{',' if is_grouped else ''}.{places}f}"
    return text if decimal_separator == "." else text.translate(str.maketrans(".,", ",."))


def test_inferred_format_reparses_single_cells_to_same_values():
    rng = random.Random(0)
    for _ in range(200):
        decimal_separator, is_grouped = rng.choice(".,"), rng.random() < 0.5
        unit = rng.choice(["", " kg", "%"])
        decimal_places = [1, *(rng.choice([0, 0, 2, 3]) for _ in range(5))]
        numbers = [Fraction(rng.randint(-(10**4), 10**5), 10**places) for places in decimal_places]
        cells = [
            format_localized_number(number, places, decimal_separator, is_grouped) + unit
            for number, places in zip(numbers, decimal_places, strict=True)
        ]
        delimiter = rng.choice(",;\t")
        inferred = infer_column(make_table(cells, delimiter), 0)
        assert to_fractions(inferred) == numbers, cells
        for cell, number in zip(cells, numbers, strict=True):
            reparsed = parse_column(make_table([cell], delimiter), 0, inferred.column_format)
            assert to_fractions(reparsed) == [number], (cell, cells)
