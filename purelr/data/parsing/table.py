"""Parse the bytes of a delimited text file into a `Table` of text cells."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple, Self

from ...common.diagnostics import Diagnostic, InputError, Suggestion
from ...common.formatting import format_list
from .cells import CURRENCY_SYMBOLS, GROUPING_CHARS
from .decimal_separator import detect_decimal_separator
from .decoding import MAX_COLUMNS, MAX_ROWS, decode_lines, make_size_limit_error
from .dialect import DELIMITER_NAMES, ParseError, count_used_cells, is_comment, iter_records
from .fixed_point import CELL_DELIMITER
from .header import Layout, detect_layout
from .labels import normalize_label

BATCH_SIZE = 1024  # rows that are split into cells at a time, which bounds memory use
MAX_SAMPLE_ROWS = 200
MAX_SAMPLE_COLUMNS = 50
MAX_QUOTED_CELL_LENGTH = 40  # in an error message

Batch = tuple[Sequence[int], list[str]]  # some rows' line numbers, and their joined columns


class Table(NamedTuple):
    """The text cells of a file, stored by column, with diagnostics on how they were parsed."""

    name: str
    delimiter: str
    header: list[str]  # empty if there is none
    column_names: list[str]  # an unnamed column is called x1, x2, … by its position
    line_numbers: list[int]  # each row's line number in the file
    # Each column's cells joined by CELL_DELIMITER, which takes a tenth of the memory of a list.
    joined_columns: list[str]
    joined_sample: str  # the cells of the first rows, joined likewise
    choices: list[Diagnostic]  # what was detected
    notes: list[Diagnostic]  # what may have been parsed wrongly

    @property
    def row_count(self) -> int:
        return len(self.line_numbers)

    @property
    def column_count(self) -> int:
        return len(self.column_names)

    def get_cells(self, column_index: int) -> list[str]:
        """Return a new list of the cells in one column."""
        return self.joined_columns[column_index].split(CELL_DELIMITER)

    def detect_decimal_separator(self) -> str:
        """Return the decimal separator detected in the table's first rows, or "" if ambiguous."""
        return detect_sample_decimal_separator(self.joined_sample)

    def drop_last_rows(self, count: int) -> Self:
        """Return the table without its last `count` rows. At least one row must remain."""
        return self._replace(
            line_numbers=self.line_numbers[: self.row_count - count],
            joined_columns=[
                column.rsplit(CELL_DELIMITER, count)[0] for column in self.joined_columns
            ],
        )

    def find_column(self, name: str, allow_number: bool = True) -> int:
        """Return the index of the column called `name`. Raise InputError if none or several match.

        Case is ignored if there is no exact match. With `allow_number`, `name` may also be a
        column number, counted from 1.
        """
        name = " ".join(name.split())
        if self.column_names.count(name) == 1:
            return self.column_names.index(name)
        key = normalize_label(name)
        indices = [
            index
            for index, column_name in enumerate(self.column_names)
            if normalize_label(column_name) == key
        ]
        if len(indices) > 1:
            raise InputError(f'{self.name} has {len(indices)} columns named "{name}". Rename one.')
        if indices:
            return indices[0]
        if allow_number and name.isdecimal() and 1 <= int(name) <= self.column_count:
            return int(name) - 1
        raise InputError(
            f'{self.name} has no column "{name}". It has: {format_list(self.column_names)}.'
        )

    def make_cell_error(
        self, row_index: int, column_index: int, problem: str, *suggestions: Suggestion
    ) -> InputError:
        """Return an error that gives a cell's file, line, text and column, and then `problem`."""
        cell, line_number = self.get_cells(column_index)[row_index], self.line_numbers[row_index]
        if len(cell) > MAX_QUOTED_CELL_LENGTH:
            cell = cell[: MAX_QUOTED_CELL_LENGTH - 1] + "…"
        if row_index == 0 and not self.header:
            header_suggestion = Suggestion("If that line is the header", {"header": line_number})
            suggestions = (header_suggestion, *suggestions)
        location, column_name = f"{self.name}, line {line_number}", self.column_names[column_index]
        return InputError(f'{location}: "{cell}" in column "{column_name}" {problem}', *suggestions)


def read_table(
    content: bytes,
    name: str,
    encoding: str = "utf-8",
    header_line: int | None = None,
    single_column_name: str = "",
) -> Table:
    """Parse the bytes of a delimited text file into a table, which error messages call `name`.

    `header_line` and `single_column_name` are as in `detect_layout`. Raise InputError if `content`
    is malformed, has no data rows, or exceeds a size limit.
    """
    lines = decode_lines(content, name, encoding)
    try:
        layout = detect_layout(lines, header_line, single_column_name)
        if layout and layout.column_count > MAX_COLUMNS:
            raise make_size_limit_error(name, f"{MAX_COLUMNS:,} columns")
        batches, comment_line_numbers = parse_rows(lines, layout) if layout else ([], [])
    except ParseError as error:
        raise InputError(f"{name}, {error}", *error.suggestions) from None
    line_numbers = [number for batch_numbers, _ in batches for number in batch_numbers]
    if not layout or not line_numbers:
        raise InputError(f"{name} has no rows of data.")
    if len(line_numbers) > MAX_ROWS:
        raise make_size_limit_error(name, f"{MAX_ROWS:,} rows")

    joined_columns = [
        strip_cells(CELL_DELIMITER.join(chunks))
        for chunks in zip(*(batch_columns for _, batch_columns in batches), strict=True)
    ]
    joined_sample = CELL_DELIMITER.join(
        cell
        for column in joined_columns[:MAX_SAMPLE_COLUMNS]
        for cell in column.split(CELL_DELIMITER, MAX_SAMPLE_ROWS)[:MAX_SAMPLE_ROWS]
    )
    header_cells = layout.header or [""] * layout.column_count
    notes = [layout.ambiguity_note] if layout.ambiguity_note else []
    if comment_line_numbers:
        line_list = format_list(map(str, comment_line_numbers))
        message = f'Rows that start with "# " are comments: line {line_list}.'
        notes.append(Diagnostic("comments", message))
    return Table(
        name=name,
        delimiter=layout.delimiter,
        header=layout.header,
        column_names=[cell or f"x{number}" for number, cell in enumerate(header_cells, 1)],
        line_numbers=line_numbers,
        joined_columns=joined_columns,
        joined_sample=joined_sample,
        choices=make_layout_diagnostics(layout, lines),
        notes=notes,
    )


def make_layout_diagnostics(layout: Layout, lines: list[str]) -> list[Diagnostic]:
    """Return a diagnostic for each way in which `layout` differs from CSV with a header."""
    choices = []
    if layout.delimiter != ",":
        message = f"The columns are separated by {DELIMITER_NAMES[layout.delimiter]}."
        choices.append(Diagnostic("separator", message))
    if not layout.header:
        message = "There is no header, so the columns are called x1, x2, … by position."
        choices.append(Diagnostic("no-header", message, "header"))
    if any(line.strip() for line in lines[: layout.first_line_number - 1]):
        message = (
            f"The table starts at line {layout.first_line_number}. The lines above it are skipped."
        )
        choices.append(Diagnostic("title", message, "header"))
    return choices


def parse_rows(lines: list[str], layout: Layout) -> tuple[list[Batch], list[int]]:
    """Return the data rows of `lines` in batches, and the line numbers of commented-out rows.

    A comment counts as a row only if it has `layout.column_count` cells. Raise ParseError for a
    data row that has fewer cells than that, or extra cells that are not blank.
    """
    delimiter, column_count = layout.delimiter, layout.column_count
    start = find_data_start(lines, layout)
    batches: list[Batch] = []
    while columns := parse_unquoted_rows(lines[start : start + BATCH_SIZE], layout):
        end = min(start + BATCH_SIZE, len(lines))
        batches.append((range(start + 1, end + 1), columns))
        start = end

    # The csv module parses everything from the first batch that the fast path declines.
    comment_line_numbers = []
    line_numbers: list[int] = []
    rows: list[list[str]] = []
    for line_number, cells in iter_records(lines, delimiter, start):
        if len(rows) >= BATCH_SIZE and column_count > 1:
            batches.append(build_batch(line_numbers, rows, layout))
            line_numbers, rows = [], []
        if column_count == 1 and line_numbers:  # in a single column, a blank line is a missing cell
            skipped_numbers = range(line_numbers[-1] + 1, line_number)
            blank_numbers = [number for number in skipped_numbers if not lines[number - 1].strip()]
            line_numbers += blank_numbers
            rows += [[""]] * len(blank_numbers)
        if cells[0].startswith("#") and is_comment(cells, column_count):
            if len(cells) == column_count:
                comment_line_numbers.append(line_number)
        elif len(cells) == column_count or count_used_cells(cells) <= column_count < len(cells):
            line_numbers.append(line_number)
            rows.append(cells)
        else:
            raise ParseError(
                line_number,
                f"expected {column_count} cells, separated by {DELIMITER_NAMES[delimiter]}, but "
                f"found {len(cells)}. Fix the line, or remove it.",
            )
    if rows:
        batches.append(build_batch(line_numbers, rows, layout))
    return batches, comment_line_numbers


def find_data_start(lines: list[str], layout: Layout) -> int:
    """Return the index in `lines` of the first record after the header, or `len(lines)` if none.

    If `layout` has no header, return the index of the table's first line.
    """
    start_index = layout.first_line_number - 1
    if not layout.header:
        return start_index
    for line_number, _ in iter_records(lines, layout.delimiter, start_index):
        if line_number > layout.first_line_number:
            return line_number - 1
    return len(lines)


def parse_unquoted_rows(lines: list[str], layout: Layout) -> list[str] | None:
    """Split `lines` into columns, each joined by CELL_DELIMITER, without using the csv module.

    This is the fast path. Return None if `lines` is empty, if the table has one column or is
    space-delimited, or if a line has a quote, a "#", a blank first cell or an incorrect cell count.
    """
    delimiter, column_count = layout.delimiter, layout.column_count
    text = "".join(lines)
    if column_count == 1 or delimiter == " " or '"' in text or "#" in text:
        return None
    if set(map(str.count, lines, repeat(delimiter))) != {column_count - 1}:
        return None
    cells = text.removesuffix("\n").replace("\n", delimiter).split(delimiter)
    if not all(map(str.strip, cells[::column_count])):  # a row may be blank
        return None
    return [CELL_DELIMITER.join(cells[index::column_count]) for index in range(column_count)]


def build_batch(line_numbers: list[int], rows: list[list[str]], layout: Layout) -> Batch:
    """Return `line_numbers`, and `rows` transposed into columns joined by CELL_DELIMITER.

    Raise ParseError if an unmatched quote merged two rows.
    """
    columns = [CELL_DELIMITER.join(column) for column in zip(*rows, strict=False)]
    columns = columns[: layout.column_count]  # any further cells are blank
    if any("\n" in column for column in columns):
        for line_number, cells in zip(line_numbers, rows, strict=True):
            if any(cell.startswith(layout.delimiter) and "\n" in cell for cell in cells):
                problem = 'a lone " joins this row to the next one. Replace it.'
                raise ParseError(line_number, problem)
    return line_numbers, columns


def strip_cells(joined_cells: str) -> str:
    """Strip the whitespace around every cell of a joined column."""
    ascii_whitespace = " \t\n\v\f\x1c\x1d\x1e\x1f"
    if joined_cells.isascii() and not any(char in joined_cells for char in ascii_whitespace):
        return joined_cells
    return CELL_DELIMITER.join(map(str.strip, joined_cells.split(CELL_DELIMITER)))


@lru_cache(maxsize=1)  # many columns of a table may need the result, or none
def detect_sample_decimal_separator(joined_sample: str) -> str:
    """Return the decimal separator of the raw cells `joined_sample`, or "" if it is ambiguous.

    Percent signs, currency symbols and GROUPING_CHARS are ignored.
    """
    deletions = str.maketrans("", "", f"{GROUPING_CHARS}{CURRENCY_SYMBOLS}%")
    return detect_decimal_separator(joined_sample.translate(deletions))
