"""Columns of numbers stored exactly, as integer numerators over one common denominator."""

import math
from collections.abc import Iterable, Iterator, Sequence
from decimal import Context, Decimal
from operator import mul
from typing import NamedTuple, Self

MAX_MAGNITUDE = 1e100
MAX_SAMPLE_SIZE = 500
LONG_NUMBER_DIGITS = 50  # a number of this many digits is checked for magnitude, and rounded
ROUNDING_CONTEXT = Context(prec=60, Emin=-270)  # a number below 1e-330 underflows to 0
CELL_DELIMITER = "\0"  # joins a column's cells into one string; no text file contains it
DIGITS_TO_ZEROS = str.maketrans("123456789", "0" * 9)


class FixedPointColumn(NamedTuple):
    """A column of exact numbers, in which row i has the value `numerators[i] / denominator`."""

    numerators: list[int]
    denominator: int = 1

    def to_floats(self) -> list[float]:
        denominator = self.denominator
        return [numerator / denominator for numerator in self.numerators]

    def select_rows(self, row_indices: Iterable[int]) -> Self:
        return type(self)([self.numerators[index] for index in row_indices], self.denominator)

    def to_decimal(self, numerator: int) -> Decimal:
        """Return `numerator / denominator` exactly.

        The expansion terminates, because the denominator's only prime factors are 2 and 5.
        """
        precision = numerator.bit_length() + self.denominator.bit_length()
        return Context(prec=precision).divide(numerator, self.denominator)

    def format_value(self, numerator: int) -> str:
        """Format `numerator / denominator` with no exponent and no trailing zeros."""
        return f"{self.to_decimal(numerator):f}"

    def sample_numerators(self) -> list[int]:
        """Return at most MAX_SAMPLE_SIZE numerators, from evenly spaced rows."""
        return self.numerators[:: len(self.numerators) // MAX_SAMPLE_SIZE + 1]

    def estimate_median(self) -> Decimal:
        """Return the lower median of a sample of rows, which avoids sorting the whole column."""
        sample = sorted(self.sample_numerators())
        return self.to_decimal(sample[(len(sample) - 1) // 2])

    def subtract(self, centre: Decimal) -> Self:
        """Return the column with `centre` subtracted exactly from every value."""
        if not centre:
            return self
        centre_numerator, centre_denominator = centre.as_integer_ratio()
        denominator = math.lcm(self.denominator, centre_denominator)
        offset = centre_numerator * (denominator // centre_denominator)
        numerators = self.numerators
        if (factor := denominator // self.denominator) != 1:
            numerators = [numerator * factor for numerator in numerators]
        return type(self)([numerator - offset for numerator in numerators], denominator)


def convert_to_fixed_point(values: Sequence[float]) -> FixedPointColumn:
    """Convert finite floats or ints to a fixed-point column, without rounding."""
    ratios = [value.as_integer_ratio() for value in values]
    # Every denominator is a power of two, so the largest is a multiple of the others.
    max_denominator = max([denominator for _, denominator in ratios], default=1)
    numerators = [numerator * (max_denominator // denominator) for numerator, denominator in ratios]
    return FixedPointColumn(numerators, max_denominator)


def parse_decimals(cells: list[str]) -> FixedPointColumn:
    """Parse decimal literals such as -1.25 or 3e-5 exactly. Raise ValueError for other text."""
    return parse_joined_decimals(CELL_DELIMITER.join(cells))


def parse_joined_decimals(joined_cells: str) -> FixedPointColumn:
    """Parse decimal literals that are joined by CELL_DELIMITER. Raise ValueError for other text.

    Whole-string operations are used where possible, because a loop over cells is much slower.
    """
    # float() and int() would accept nan, inf and 1_0.
    if "n" in joined_cells or "N" in joined_cells or "_" in joined_cells:
        raise ValueError("not a column of plain numbers")
    # A cell's template, such as -0.00, has its syntax without its digits. Few are distinct.
    joined_templates = joined_cells.translate(DIGITS_TO_ZEROS)
    if "e" in joined_cells or "E" in joined_cells or "0" * LONG_NUMBER_DIGITS in joined_templates:
        cells = joined_cells.lower().split(CELL_DELIMITER)
        joined_cells = CELL_DELIMITER.join(map(convert_to_positional_notation, cells))
        joined_templates = joined_cells.translate(DIGITS_TO_ZEROS)
    numerators: list[int] = []
    for chunk in iter_chunks(joined_cells.replace(".", "")):
        numerators += map(int, chunk.split(CELL_DELIMITER))

    # Fast path: every cell has as many decimal places as the first.
    decimal_places = count_decimal_places(joined_templates.partition(CELL_DELIMITER)[0])
    point_count = joined_templates.count(".")
    suffix = "." + "0" * decimal_places + CELL_DELIMITER
    if not point_count or (
        point_count == len(numerators) == (joined_templates + CELL_DELIMITER).count(suffix)
    ):
        return FixedPointColumn(numerators, 10**decimal_places)

    templates = joined_templates.split(CELL_DELIMITER)
    places_by_template = {template: count_decimal_places(template) for template in set(templates)}
    max_places = max(places_by_template.values())
    factors = {
        template: 10 ** (max_places - places) for template, places in places_by_template.items()
    }
    numerators = list(map(mul, numerators, map(factors.__getitem__, templates)))
    return FixedPointColumn(numerators, 10**max_places)


def iter_chunks(joined_cells: str, chunk_size: int = 10_000) -> Iterator[str]:
    """Yield substrings of about `chunk_size` characters, split from `joined_cells` between cells.

    Splitting one chunk at a time takes less memory and time than splitting the whole string.

    >>> list(iter_chunks(CELL_DELIMITER.join(["12", "345", "6"]), chunk_size=3))
    ['12\\x00345', '6']
    """
    start = 0
    while (end := joined_cells.find(CELL_DELIMITER, start + chunk_size)) >= 0:
        yield joined_cells[start:end]
        start = end + 1
    yield joined_cells[start:]


def count_decimal_places(number: str) -> int:
    """Return the count of digits after the point. Raise ValueError if `number` is malformed."""
    float(number)
    return len(number.partition(".")[2])


def convert_to_positional_notation(number: str) -> str:
    """Return the lower-case literal `number` with no exponent, rounded to 60 significant digits.

    Raise ValueError if its magnitude exceeds MAX_MAGNITUDE.
    """
    if len(number) < LONG_NUMBER_DIGITS and "e" not in number:
        return number
    if abs(float(number)) > MAX_MAGNITUDE:
        raise ValueError("too large")
    return f"{ROUNDING_CONTEXT.create_decimal(number):f}"
