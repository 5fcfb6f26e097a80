"""Parse the cells of a table's column into typed values, according to a `ColumnFormat`."""

__lazy_modules__ = ["purelr.data.parsing.dates"]

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple, Self, get_args

from ...common.diagnostics import InputError, Suggestion
from ...common.formatting import format_list
from .cells import DEFAULT_NA_VALUES, has_digit, is_currency, is_same_unit, split_number_and_unit
from .dates import parse_iso_date
from .decimal_separator import (
    INVALID_SEPARATOR,
    OTHER_SEPARATOR,
    SEPARATOR_NAMES,
    detect_decimal_separator,
    find_ambiguous_row,
    normalize_separators,
)
from .fixed_point import CELL_DELIMITER, MAX_MAGNITUDE, FixedPointColumn, parse_joined_decimals
from .labels import strip_zero_fraction
from .table import MAX_QUOTED_CELL_LENGTH, Table

ColumnKind = Literal["number", "date", "label"]
ColumnValues = FixedPointColumn | list[str]  # numbers or dates, or else labels

COLUMN_KINDS = get_args(ColumnKind)
MAX_SUGGESTED_NA_VALUES = 3
CELL_REMEDY = "Fix the cell, or leave it empty to skip the row."


class ColumnFormat(NamedTuple):
    """How a column's text is parsed. It is inferred during a fit, and saved with the model."""

    kind: ColumnKind = "number"
    na_values: tuple[str, ...] = DEFAULT_NA_VALUES
    decimal_separator: str = ""  # "." or ",", or "" if no cell of the file determined it
    has_thousands_separator: bool = False  # whether the other of "." and "," occurred
    unit: str = ""  # such as $, % or kg
    is_verbatim: bool = False  # whether labels are compared exactly, without normalization


class Column(NamedTuple):
    """A parsed column."""

    name: str
    column_format: ColumnFormat
    values: ColumnValues
    missing_rows: set[int]  # the indices at which `values` holds only a placeholder

    def select_rows(self, row_indices: Sequence[int]) -> Self:
        """Return the column restricted to `row_indices`, none of which may be a missing row."""
        values = self.values
        if isinstance(values, FixedPointColumn):
            values = values.select_rows(row_indices)
        else:
            values = [values[index] for index in row_indices]
        return self._replace(values=values, missing_rows=set())


def parse_column(
    table: Table, column_index: int, column_format: ColumnFormat, user_separator: str = ""
) -> Column:
    """Parse one column of `table`. Raise InputError if a cell does not match `column_format`.

    `user_separator` is the decimal separator that the user specified for `table`, if any.
    """
    if column_format.kind == "number":
        return parse_number_column(table, column_index, column_format, user_separator)
    name, cells = table.column_names[column_index], table.get_cells(column_index)
    missing_rows = find_missing_rows(cells, column_format)
    if column_format.kind == "label":
        return Column(name, column_format, cells, missing_rows)
    day_counts = [
        "0" if index in missing_rows else parse_iso_date(cell) or ""
        for index, cell in enumerate(cells)
    ]
    if "" in day_counts:
        problem = f"is not a date written year-month-day, such as 2024-03-31. {CELL_REMEDY}"
        raise table.make_cell_error(day_counts.index(""), column_index, problem)
    values = parse_joined_decimals(CELL_DELIMITER.join(day_counts))
    return Column(name, column_format, values, missing_rows)


def find_missing_rows(cells: list[str], column_format: ColumnFormat) -> set[int]:
    """Return the indices of the cells that match one of `column_format.na_values`.

    Unless the format is verbatim, case is ignored, and the label 9.0 matches the token 9.
    """
    if column_format.is_verbatim:
        na_cells = set(column_format.na_values).intersection(cells)
    else:
        na_values = {na_value.lower() for na_value in column_format.na_values}
        na_cells = {cell for cell in set(cells) if cell.lower() in na_values}
        user_na_values = na_values - set(DEFAULT_NA_VALUES)
        if column_format.kind == "label" and any(map(has_digit, user_na_values)):
            na_cells |= {cell for cell in set(cells) if strip_zero_fraction(cell) in na_values}
    return {index for index, cell in enumerate(cells) if cell in na_cells} if na_cells else set()


def parse_number_column(
    table: Table, column_index: int, column_format: ColumnFormat, user_separator: str
) -> Column:
    """Parse a numeric column of `table`. Raise InputError for an invalid or ambiguous number.

    If `column_format` has no decimal separator, the result's format records the separators used.
    """
    joined_numbers, missing_rows, values = table.joined_columns[column_index], set[int](), None
    try:
        values = parse_joined_decimals(joined_numbers)  # the fast path, which most columns take
    except ValueError:
        joined_numbers, missing_rows = extract_numbers(table, column_index, column_format)
    # Among decimal literals, any count of decimal places but three proves a decimal point.
    if values is not None and values.denominator not in (1, 1000) and "." in joined_numbers:
        column_separator = "."
    else:
        column_separator = detect_decimal_separator(joined_numbers)
    separator = resolve_decimal_separator(
        table, column_index, joined_numbers, column_format, column_separator, user_separator
    )
    if values is None or (separator == "," and "." in joined_numbers):
        values = parse_localized_numbers(table, column_index, joined_numbers, separator or ".")
    if column_format.unit == "%" and "%" not in table.joined_columns[column_index]:
        reject_ambiguous_percentages(table, column_index, values)
    if not column_format.decimal_separator:
        has_thousands_separator = bool(separator) and OTHER_SEPARATOR[separator] in joined_numbers
        column_format = column_format._replace(
            decimal_separator=separator, has_thousands_separator=has_thousands_separator
        )
    missing_rows |= find_sentinel_rows(values, column_format)
    return Column(table.column_names[column_index], column_format, values, missing_rows)


def extract_numbers(
    table: Table, column_index: int, column_format: ColumnFormat
) -> tuple[str, set[int]]:
    """Return a column's numbers without their units, and the indices of its missing rows.

    The numbers are joined by CELL_DELIMITER, and a missing cell becomes 0. Raise InputError for a
    cell that is not a number, or that has a unit other than `column_format.unit`.
    """
    cells = table.get_cells(column_index)
    missing_rows = find_missing_rows(cells, column_format)
    for index in missing_rows:
        cells[index] = "0"
    joined_cells = CELL_DELIMITER.join(cells)
    if re.fullmatch(r"[-+0-9.,\0]*", joined_cells):
        return joined_cells, missing_rows
    number_by_cell = {}
    for cell in dict.fromkeys(cells):
        number, unit = split_number_and_unit(cell) or ("", "")
        if not number or (unit and not is_same_unit(unit, column_format.unit)):
            expected_unit = column_format.unit if unit else ""
            raise make_invalid_number_error(table, cells.index(cell), column_index, expected_unit)
        number_by_cell[cell] = number
    return CELL_DELIMITER.join(map(number_by_cell.__getitem__, cells)), missing_rows


def resolve_decimal_separator(
    table: Table,
    column_index: int,
    joined_numbers: str,
    column_format: ColumnFormat,
    column_separator: str,
    user_separator: str,
) -> str:
    """Return the decimal separator to parse a column with, or "" if it is unknown and irrelevant.

    `column_separator` is the separator detected in `joined_numbers`, or "". It takes precedence if
    no number is ambiguous. For an ambiguous number such as 1.200, the order is `user_separator`,
    `column_format`, the separator detected in other cells, and a safe default; raise InputError if
    none applies, or if `column_format` applies but the file contradicts it.
    """
    preset_separator = user_separator or column_format.decimal_separator
    if column_separator and preset_separator in (column_separator, ""):
        return column_separator
    ambiguous_row = find_ambiguous_row(joined_numbers)
    if ambiguous_row is None:
        return (
            column_separator
            or preset_separator
            or table.detect_decimal_separator()
            or ("." if "." in joined_numbers else "")
        )
    if user_separator:
        return user_separator

    model_separator = column_format.decimal_separator
    file_separator = column_separator or table.detect_decimal_separator()
    default_separator = infer_default_decimal_separator(
        table.delimiter, joined_numbers, column_format.unit
    )
    if not model_separator and (file_separator or default_separator):
        return file_separator or default_separator
    if model_separator and file_separator in (model_separator, ""):
        has_new_grouping = (
            OTHER_SEPARATOR[model_separator] in joined_numbers
            and not column_format.has_thousands_separator
        )
        if not has_new_grouping or model_separator in (file_separator, default_separator):
            return model_separator
    number = joined_numbers.split(CELL_DELIMITER)[ambiguous_row]
    raise make_ambiguous_number_error(table, ambiguous_row, column_index, number, model_separator)


def infer_default_decimal_separator(delimiter: str, joined_numbers: str, unit: str) -> str:
    """Return "." if `joined_numbers` can be assumed to use a decimal point, or else "".

    The file's `delimiter` and the column's `unit` indicate whether its locale may use a comma.
    """
    if "," in joined_numbers:
        is_point_safe = "." not in joined_numbers and (delimiter == "," or unit in ("$", "£"))
    elif is_currency(unit) or delimiter == ";":
        is_point_safe = False
    else:  # 950 beside 2.100 suggests that the point separates thousands
        is_point_safe = delimiter == "," or not re.search(
            r"\0[-+]?\d\d\d\0", CELL_DELIMITER + joined_numbers + CELL_DELIMITER
        )
    return "." if is_point_safe else ""


def parse_localized_numbers(
    table: Table, column_index: int, joined_numbers: str, decimal_separator: str
) -> FixedPointColumn:
    """Parse numbers that use `decimal_separator`. Raise InputError for the first invalid one."""
    joined_literals = normalize_separators(joined_numbers, decimal_separator)
    with suppress(ValueError):
        return parse_joined_decimals(joined_literals)
    for row_index, literal in enumerate(joined_literals.split(CELL_DELIMITER)):
        try:
            parse_joined_decimals(literal)
        except ValueError:
            cell = table.get_cells(column_index)[row_index]
            if INVALID_SEPARATOR in literal and split_number_and_unit(cell):
                problem = f'does not have the decimal mark of other cells, "{decimal_separator}".'
                raise table.make_cell_error(
                    row_index, column_index, f"{problem} {CELL_REMEDY}"
                ) from None
            break
    raise make_invalid_number_error(table, row_index, column_index)


def reject_ambiguous_percentages(table: Table, column_index: int, values: FixedPointColumn) -> None:
    """Raise InputError if the largest magnitude in `values` is strictly between 0 and 1.

    `values` are percentages that were written without a % sign. Such small values are ambiguous,
    because a spreadsheet may export 7% as 0.07.
    """
    magnitudes = list(map(abs, values.numerators))
    max_magnitude = max(magnitudes)
    if 0 < max_magnitude < values.denominator:
        problem = (
            "could be a share or a percentage. The model was fitted on percentages, so write it "
            "with its % sign."
        )
        raise table.make_cell_error(magnitudes.index(max_magnitude), column_index, problem)


def find_sentinel_rows(values: FixedPointColumn, column_format: ColumnFormat) -> set[int]:
    """Return the indices of the values that equal a numeric missing-value token, such as 9999."""
    sentinels = set()
    for na_value in filter(has_digit, set(column_format.na_values) - set(DEFAULT_NA_VALUES)):
        with suppress(ValueError):
            (numerator,), denominator = parse_joined_decimals(na_value)
            sentinel, remainder = divmod(numerator * values.denominator, denominator)
            if not remainder:
                sentinels.add(sentinel)
    if not sentinels:
        return set()
    return {index for index, numerator in enumerate(values.numerators) if numerator in sentinels}


def make_ambiguous_number_error(
    table: Table, row_index: int, column_index: int, number: str, model_separator: str
) -> InputError:
    """Return the error for a `number` such as 1.200, with a suggestion for each possible value."""
    separator = "," if "," in number else "."
    problem = f"could have a decimal {SEPARATOR_NAMES[separator]} or a thousands separator."
    if model_separator:
        separator_name = SEPARATOR_NAMES[model_separator]
        problem += f" The model was fitted on numbers with a decimal {separator_name}."
    grouped_value, decimal_value = number.replace(separator, ""), number.replace(separator, ".")
    return table.make_cell_error(
        row_index,
        column_index,
        problem,
        Suggestion(f"If it means {grouped_value}", {"decimal": OTHER_SEPARATOR[separator]}),
        Suggestion(f"If it means {float(decimal_value):g}", {"decimal": separator}),
    )


def make_invalid_number_error(
    table: Table, row_index: int, column_index: int, expected_unit: str = ""
) -> InputError:
    """Return the error for a cell that is not a number, or that lacks `expected_unit` if set."""
    cells = table.get_cells(column_index)
    cell = cells[row_index]
    suggestions = []
    if expected_unit:
        problem = f'does not have the unit of the column, "{expected_unit}". {CELL_REMEDY}'
    elif re.fullmatch(r"[-+]?(inf|infinity|[\d.]+e\+?\d+|\d+\.?\d*)", cell.lower()):
        problem = f"is not a finite number up to {MAX_MAGNITUDE:g} in size. {CELL_REMEDY}"
    elif re.fullmatch(r"\([\d.,]+%?\)", cell):
        problem = f"is in brackets. If it is a negative number, write it as -{cell[1:-1]}."
    else:
        problem = f"is not a number. {CELL_REMEDY}"
        suggestions = suggest_na_values(cells, cell)
    return table.make_cell_error(row_index, column_index, problem, *suggestions)


def suggest_na_values(cells: list[str], invalid_cell: str) -> list[Suggestion]:
    """Return a suggestion to treat the digit-free tokens in `cells` as missing values, or [].

    The result is [] unless `invalid_cell` is one of at most MAX_SUGGESTED_NA_VALUES such tokens. It
    is also [] if a token contains a comma, because the option's value is split on commas.
    """
    words = sorted(
        cell for cell in set(cells) if cell.lower() not in DEFAULT_NA_VALUES and not has_digit(cell)
    )
    if (
        invalid_cell not in words
        or len(words) > MAX_SUGGESTED_NA_VALUES
        or any("," in word for word in words)
    ):
        return []
    word_list = format_list(word[:MAX_QUOTED_CELL_LENGTH] for word in words)
    return [Suggestion(f"To skip the rows that say {word_list}", {"missing": words})]
