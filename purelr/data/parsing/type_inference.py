"""Infer from a column's cells whether it holds numbers, dates or labels.

Inference runs once, when a model is fitted. It never uses the column's name.
"""

__lazy_modules__ = ["purelr.data.parsing.dates"]

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from ...common.diagnostics import InputError, Suggestion
from .cells import (
    DEFAULT_NA_VALUES,
    are_numeric_codes,
    has_digit,
    is_currency,
    is_same_unit,
    split_number_and_unit,
)
from .columns import Column, ColumnFormat, make_invalid_number_error, parse_column
from .dates import is_non_iso_date, parse_iso_date
from .table import Table

LOW_CARDINALITY = 10  # a column with at most this many distinct values may be categorical
MAX_DATE_SAMPLE_SIZE = 200  # distinct cells
MIN_DATE_FRACTION = 0.75  # of the sampled rows


class UnsupportedDateFormatError(InputError):
    """A column holds dates that are not in ISO 8601 format."""


def infer_column(
    table: Table, column_index: int, extra_na_values: Sequence[str] = (), user_separator: str = ""
) -> Column:
    """Infer the format of a column, and return the column parsed in that format.

    `extra_na_values` and the decimal separator `user_separator` come from the user's options. Raise
    InputError if a cell does not match the inferred format, or if the column holds non-ISO dates.
    """
    column_format = ColumnFormat(na_values=(*DEFAULT_NA_VALUES, *extra_na_values))
    try:
        return parse_column(table, column_index, column_format, user_separator)
    except InputError:
        pass  # some cell is not a unitless number

    na_values = {na_value.lower() for na_value in column_format.na_values}
    cell_counts = {
        cell: count
        for cell, count in Counter(table.get_cells(column_index)).items()
        if cell.lower() not in na_values
    }
    if is_iso_date_column(table, column_index, cell_counts):
        return parse_column(table, column_index, column_format._replace(kind="date"))
    unit_by_cell = {
        cell: quantity[1] for cell in cell_counts if (quantity := split_number_and_unit(cell))
    }
    if not is_numeric_column(cell_counts, unit_by_cell):
        return parse_column(table, column_index, column_format._replace(kind="label"))
    try:
        unit = infer_unit(table, column_index, unit_by_cell)
        return parse_column(table, column_index, column_format._replace(unit=unit), user_separator)
    except InputError as error:
        is_uniform = len(unit_by_cell) == len(cell_counts) and len(set(unit_by_cell.values())) == 1
        suggestions = [] if is_uniform else suggest_categorical(table, column_index, cell_counts)
        raise InputError(str(error), *error.suggestions, *suggestions) from None


def parse_categorical_column(
    table: Table, column_index: int, extra_na_values: Sequence[str] = ()
) -> Column:
    """Parse as labels a column that the user declared categorical.

    Text labels are taken verbatim, so NA is a label. Among numeric codes, NA is a missing value.
    """
    if are_numeric_codes(table.get_cells(column_index)):
        column_format = ColumnFormat("label", (*DEFAULT_NA_VALUES, *extra_na_values))
    else:
        column_format = ColumnFormat("label", ("", *extra_na_values), is_verbatim=True)
    return parse_column(table, column_index, column_format)


def suggest_categorical(
    table: Table, column_index: int, cell_counts: dict[str, int]
) -> list[Suggestion]:
    """Return a suggestion to declare a column categorical, or [] if it has many distinct cells.

    `cell_counts` maps each distinct non-missing cell to its number of rows.
    """
    if len(cell_counts) > min(LOW_CARDINALITY, table.row_count / 2 + 1):
        return []
    name = table.column_names[column_index]
    return [Suggestion("To read the column as labels", {"categories": [name]})]


def is_iso_date_column(table: Table, column_index: int, cell_counts: dict[str, int]) -> bool:
    """Whether at least MIN_DATE_FRACTION of a column's sampled rows are dates, mainly ISO 8601.

    Raise UnsupportedDateFormatError if enough rows are dates, but not mainly ISO 8601 ones.
    `cell_counts` maps each distinct non-missing cell to its number of rows.
    """
    sample = dict(islice(cell_counts.items(), MAX_DATE_SAMPLE_SIZE))
    min_date_count = MIN_DATE_FRACTION * sum(sample.values())
    possible_dates = [cell for cell in sample if has_digit(cell) and len(cell) > 4]
    if sum(sample[cell] for cell in possible_dates) < min_date_count:
        return False  # this avoids importing the dates module, which compiles large patterns

    iso_dates = [cell for cell in sample if parse_iso_date(cell)]
    other_dates = [cell for cell in sample if is_non_iso_date(cell)]
    if all(len(cell) == len("2012-03") for cell in iso_dates) and len(iso_dates) < len(sample):
        iso_dates = []  # beside 2012-13, the cell 2011-12 is a range of years and not a month
    if sum(sample[cell] for cell in iso_dates + other_dates) < min_date_count:
        return False
    if len(iso_dates) > len(other_dates):
        return True
    error = table.make_cell_error(
        table.get_cells(column_index).index(other_dates[0]),
        column_index,
        "is a date, but purelr reads only dates that are written year-month-day, such as "
        "2024-03-31.",
    )
    suggestions = suggest_categorical(table, column_index, cell_counts)
    raise UnsupportedDateFormatError(str(error), *suggestions)


def is_numeric_column(cell_counts: dict[str, int], unit_by_cell: dict[str, str]) -> bool:
    """Whether a column holds numbers, perhaps with some invalid cells, rather than labels.

    `cell_counts` maps each distinct non-missing cell to its number of rows. `unit_by_cell` maps
    each of those cells that is a quantity to its unit, or to "" if it has none.
    """
    row_count, distinct_count = sum(cell_counts.values()), len(cell_counts)
    unit_counts = Counter(unit_by_cell.values())
    top_unit_counts = unit_counts.most_common(2)
    if len(unit_by_cell) == distinct_count:
        modal_unit, _ = top_unit_counts[0]
        if all(is_same_unit(unit, modal_unit) for unit in unit_counts):
            are_codes = (  # such as 2WD and 4WD, or 3G and 4G
                modal_unit.isupper()
                and modal_unit.isalpha()
                and not is_currency(modal_unit)
                and distinct_count <= LOW_CARDINALITY
                and all(" " not in cell for cell in unit_by_cell)
            )
            return not are_codes

    # The column is mixed. 10 mg may be a label, so it is numeric only if there are many like it.
    threshold = max(min(LOW_CARDINALITY, row_count / 2), 0.8 * distinct_count)
    are_units_common = sum(count for _, count in top_unit_counts) > threshold
    numeric_cells = {
        cell
        for cell, unit in unit_by_cell.items()
        if are_units_common or unit in ("", "%") or is_currency(unit)
    }
    numeric_cells |= {
        cell for cell in cell_counts if cell.lower().lstrip("+-") in ("inf", "infinity")
    }
    text_counts = [count for cell, count in cell_counts.items() if cell not in numeric_cells]
    if len(text_counts) > max(LOW_CARDINALITY, row_count / 10):
        return False  # too many to be typos: these are codes, such as PC 17599
    # Numbers must fill a quarter of the rows, or be over two thirds of the distinct cells.
    return sum(text_counts) <= 0.75 * row_count or len(text_counts) < distinct_count / 3


def infer_unit(table: Table, column_index: int, unit_by_cell: dict[str, str]) -> str:
    """Return the most frequent unit in `unit_by_cell`, which is "" for plain numbers.

    Raise InputError if that unit is not "" and a nonzero number in the column has no unit.
    """
    modal_unit = Counter(unit_by_cell.values()).most_common(1)[0][0] if unit_by_cell else ""
    for cell, unit in unit_by_cell.items():
        if modal_unit and not unit and cell.strip("0.,"):
            row_index = table.get_cells(column_index).index(cell)
            raise make_invalid_number_error(table, row_index, column_index, modal_unit)
    return modal_unit
