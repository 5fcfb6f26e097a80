"""Detect the line on which a table starts, and whether that line is a header."""

from collections import Counter
from typing import NamedTuple

from ...common.diagnostics import Diagnostic, Suggestion
from .cells import classify_cell
from .dialect import (
    ParseError,
    Record,
    count_used_cells,
    detect_delimiter_and_sample,
    is_comment,
    select_data_rows,
)
from .fixed_point import DIGITS_TO_ZEROS

COMMON_UNITS = (
    "s", "ms", "sec", "min", "h", "hr", "years", "m", "mm", "cm", "km", "ft", "in", "g", "mg", "kg",
    "lb", "n", "j", "w", "v", "a", "k", "°c", "°f", "%", "m/s", "$", "€", "£", "usd", "eur",
)  # fmt: skip


class Layout(NamedTuple):
    """Where a table starts in its file, and how its lines divide into columns."""

    delimiter: str
    header: list[str]  # empty if there is none
    first_line_number: int  # of the header, or else of the first data row
    column_count: int
    ambiguity_note: Diagnostic | None = None  # set if another line could be the header


class HeaderRank(NamedTuple):
    """A sort key for how much a record resembles a header. Earlier fields take precedence."""

    is_not_comment: bool
    has_no_numbers: bool
    is_not_units_row: bool
    is_full_width: bool


class HeaderCandidate(NamedTuple):
    """A record that may be the header. Candidates sort by `rank`, and then by `line_number`."""

    rank: HeaderRank
    line_number: int
    cells: list[str]


def detect_layout(
    lines: list[str], header_line: int | None = None, single_column_name: str = ""
) -> Layout | None:
    """Return the layout of the table in `lines`, or None if there are no records.

    `header_line` is the header's line number from 1, or 0 for no header, or None to detect it.
    If the first non-blank line is just `single_column_name` and `header_line` allows it to be the
    header, the table has that one column, and a comma or a space is part of a cell.
    """
    first_line_number = next((number for number, line in enumerate(lines, 1) if line.strip()), 0)
    first_line = lines[first_line_number - 1].strip().strip('"') if first_line_number else ""
    if (
        single_column_name
        and first_line.lower() == single_column_name.lower()
        and header_line in (None, first_line_number)
    ):
        return Layout("\t", [first_line], first_line_number, column_count=1)

    start_index = min(max((header_line or 1) - 1, 0), len(lines))
    delimiter, sample = detect_delimiter_and_sample(lines, start_index=start_index)
    if not sample:
        return None
    data_rows = select_data_rows(sample)
    column_count = max(1, *map(count_used_cells, data_rows))
    if header_line is None:
        return detect_header_layout(sample, delimiter, data_rows, column_count)
    if header_line == 0:
        data_line_number = next(number for number, cells in sample if len(cells) >= column_count)
        return Layout(delimiter, [], data_line_number, column_count)
    line_number, cells = sample[0]
    if line_number != header_line:
        raise ParseError(header_line, "it has no names, so it is not the header.")
    return build_header_layout(line_number, cells, delimiter, data_rows, column_count)


def detect_header_layout(
    sample: list[Record], delimiter: str, data_rows: list[list[str]], column_count: int
) -> Layout:
    """Search `sample` for a header above the first data row, and return the resulting layout.

    A header typically has text in the columns where `data_rows` have numbers, but it may also hold
    numbers such as years. The layout's header is empty if no record qualifies.
    """
    numeric_indices = find_numeric_columns(data_rows, column_count)
    candidates: list[HeaderCandidate] = []
    data_line_number = 0
    for record_index, (line_number, cells) in enumerate(sample):
        is_commented = is_comment(cells, len(data_rows[0]))
        if is_commented:  # NumPy writes its header as a comment
            cells = cells[1:] if cells[0] == "#" else [cells[0].lstrip("# "), *cells[1:]]
        if len(cells) < column_count - 1 or (
            (is_commented or delimiter == " ") and count_used_cells(cells) > column_count
        ):
            continue  # a title, which has too few cells or too many words

        kinds = [classify_cell(cells[index]) for index in numeric_indices if index < len(cells)]
        name_count, number_count = kinds.count("text"), kinds.count("number")
        # A header may lack one name, or start with an empty cell. A title fills only one cell.
        min_name_count = max(min(2, column_count), column_count - 1)
        spans_table = sum(map(bool, cells)) >= min_name_count or not cells[0]
        is_full_width = len(cells) >= column_count
        rows_below = [row for _, row in sample[record_index + 1 :] if len(row) >= column_count]

        if spans_table and not numeric_indices and not candidates:  # every column is text
            if has_recurring_values(cells, rows_below):
                return Layout(delimiter, [], line_number, column_count)
            return build_header_layout(line_number, cells, delimiter, data_rows, column_count)
        if number_count and rows_below and is_numeric_header(line_number, cells, rows_below):
            return build_header_layout(line_number, cells, delimiter, data_rows, column_count)
        if candidates and not is_commented and matches_text_columns(cells, data_rows):
            break  # this is the first data row, even if one of its numbers is mistyped

        is_only_row_index_numeric = numeric_indices == [0] and not cells[0]
        if spans_table and (name_count > number_count or is_only_row_index_numeric):
            rank = HeaderRank(
                is_not_comment=not is_commented,
                has_no_numbers=not number_count,
                is_not_units_row=not is_units_row(cells),
                is_full_width=is_full_width,
            )
            candidates.append(HeaderCandidate(rank, line_number, cells))
        elif is_full_width and not is_commented and (number_count or not name_count):
            data_line_number = data_line_number or line_number
            if number_count and not name_count:
                break
    if not candidates:
        return Layout(delimiter, [], data_line_number or sample[0][0], column_count)
    return choose_header_layout(candidates, delimiter, data_rows, column_count)


def find_numeric_columns(data_rows: list[list[str]], column_count: int) -> list[int]:
    """Return the indices of the columns that have numbers, and no more text cells than numbers."""
    numeric_indices = []
    for index in range(column_count):
        kind_counts = Counter(classify_cell(cells[index]) for cells in data_rows)
        if kind_counts["number"] >= max(1, kind_counts["text"]):
            numeric_indices.append(index)
    return numeric_indices


def choose_header_layout(
    candidates: list[HeaderCandidate], delimiter: str, data_rows: list[list[str]], column_count: int
) -> Layout:
    """Return the layout whose header is the highest-ranked of `candidates`, or the last in a tie.

    The layout has an ambiguity note if the preceding line has the same rank and cell count.
    """
    rank, line_number, cells = max(candidates)
    layout = build_header_layout(line_number, cells, delimiter, data_rows, column_count)
    if any(
        (other.rank, other.line_number, len(other.cells)) == (rank, line_number - 1, len(cells))
        for other in candidates
    ):
        message = (
            f"Line {line_number} is taken as the header, but line {line_number - 1} could be the "
            "header too."
        )
        return layout._replace(ambiguity_note=Diagnostic("header-in-doubt", message, "header"))
    return layout


def is_units_row(cells: list[str]) -> bool:
    """Whether the non-empty `cells` resemble a row of units rather than of column names.

    They do if any cell repeats, or if each starts with a bracket or a dash or is in COMMON_UNITS.
    """
    units = [cell.lower() for cell in cells if cell]
    has_duplicates = len(set(units)) < len(units)
    return has_duplicates or all(unit[0] in "([{-" or unit in COMMON_UNITS for unit in units)


def matches_text_columns(cells: list[str], data_rows: list[list[str]]) -> bool:
    """Whether, in every text column of `data_rows`, the row `cells` repeats one of its values.

    All digits compare as equal, so A12 matches A34. False if `data_rows` has no text column.
    """
    text_columns = [
        (cell, column)
        for cell, column in zip(cells, zip(*data_rows, strict=True), strict=False)
        if classify_cell(column[-1]) == "text"
    ]
    return bool(text_columns) and all(
        cell.translate(DIGITS_TO_ZEROS) in {label.translate(DIGITS_TO_ZEROS) for label in column}
        for cell, column in text_columns
    )


def has_recurring_values(cells: list[str], rows_below: list[list[str]]) -> bool:
    """Whether more than half of `cells` occur again in the same column of `rows_below`.

    That indicates a data row rather than a header. False for a single cell.
    """
    columns = zip(*rows_below, strict=False)
    recurring_count = sum(cell in column for cell, column in zip(cells, columns, strict=False))
    return 2 * recurring_count > len(cells) > 1


def is_numeric_header(line_number: int, cells: list[str], rows_below: list[list[str]]) -> bool:
    """Whether the numbers in `cells` are column names: years, or pandas' default 0, 1, 2, …

    Raise ParseError if `cells` are just 0 and 1 above floats, which could be names or data.
    """
    next_row = rows_below[0]
    indices = [
        index
        for index, cell in enumerate(cells[: len(next_row)])
        if classify_cell(cell) == "number"
    ]
    if not all(cells[index].isdecimal() and len(cells[index]) <= 4 for index in indices):
        return False
    numbers = [int(cells[index]) for index in indices]
    columns_below = [[row[index] for row in rows_below if index < len(row)] for index in indices]
    has_name_above_number = any(
        classify_cell(cell) != "number" and classify_cell(cell_below) == "number"
        for cell, cell_below in zip(cells, next_row, strict=False)
    )

    if all(1900 <= year <= 2100 for year in numbers) and numbers == sorted(set(numbers)):
        # With no name beside them, the years must be consecutive, and unlike the numbers below.
        are_consecutive = len(numbers) > 1 and numbers[-1] - numbers[0] < len(numbers)
        has_year_below = any(
            cell.isdecimal() and len(cell) == 4 and 1500 <= int(cell) < 2500
            for column in columns_below
            for cell in column
        )
        return has_name_above_number or (are_consecutive and not has_year_below)

    if numbers != list(range(len(numbers))):
        return False
    if has_name_above_number:
        return len(numbers) > 1 or not cells[0]
    # As data in a column of floats, these numbers would be written 0.0, 1.0, …
    float_column_count = sum(all("." in cell for cell in column) for column in columns_below)
    if float_column_count == len(cells) == 2:
        raise ParseError(
            line_number,
            "0 and 1 could be data, or the names that pandas gives to columns.",
            Suggestion("If they are names", {"header": line_number}),
            Suggestion("If they are data", {"header": 0}),
        )
    return len(numbers) > 2 and float_column_count > 0


def build_header_layout(
    line_number: int,
    cells: list[str],
    delimiter: str,
    data_rows: list[list[str]],
    column_count: int,
) -> Layout:
    """Return the layout whose header is `cells`. Raise ParseError if `cells` has too few names.

    If one name is absent and the first column resembles R's row labels, that column is named "".
    """
    header = [" ".join(cell.split()) for cell in cells]
    if len(header) < column_count:  # valid only for R's row labels, which have no name
        row_labels = {row[0] for row in data_rows}
        are_measurements = any(
            classify_cell(label) == "number" and not label.isdigit() for label in row_labels
        )
        if len(header) < column_count - 1 or len(row_labels) < len(data_rows) or are_measurements:
            problem = f"the header has {len(header)} names for {column_count} columns."
            raise ParseError(line_number, problem)
        header.insert(0, "")
    column_count = max(column_count, count_used_cells(header))
    return Layout(delimiter, header[:column_count], line_number, column_count)
