"""Read a gradebook or marks.csv, however a spreadsheet saved it. Cells are kept verbatim."""

import csv
import re
from dataclasses import dataclass

from ....data.parsing.dialect import count_used_cells, detect_delimiter, parse_records, split_lines

Row = tuple[str, ...]

# The surrogates to which the "surrogateescape" handler decodes bytes that are not UTF-8.
INVALID_UTF8_PATTERN = re.compile("[\udc80-\udcff]")
ENCODING_ADVICE = 'In your spreadsheet, save it as "CSV UTF-8".'


@dataclass(frozen=True)
class CsvTable:
    header: Row
    rows: tuple[Row, ...]  # each as long as the header
    line_numbers: tuple[int, ...]  # the line of the file on which each row starts
    delimiter: str

    def find_column(self, *titles: str) -> int | None:
        """Return the index of the first column with one of the lower-case `titles`, or None."""
        return next(
            (index for index, title in enumerate(self.header) if title.casefold() in titles), None
        )


def read_csv_table(
    path: str, header_pattern: re.Pattern[str], lossy_column: str | None = None
) -> CsvTable | None:
    """Read the CSV file at `path`, whose header is the first line that matches `header_pattern`.

    Return None if no line matches. Raise ValueError for a row with too many cells, or for bytes
    that are not UTF-8, except in the column titled `lossy_column`, where they are replaced by "?".
    """
    with open(path, encoding="utf-8-sig", errors="surrogateescape", newline="") as file:
        lines = split_lines(file.read())
    for index, line in enumerate(lines):
        if header_match := header_pattern.match(line):
            # Only the header determines the delimiter, because students typed some of the cells.
            delimiter = detect_delimiter(header_match[0], "\t;,")
            text = "\n" * index + "".join(lines[index:])  # blank lines preserve the line numbers
            try:
                return parse_csv_table(text, delimiter, lossy_column)
            except ValueError as error:
                raise ValueError(f"{path}, {error}") from None
    if any(map(INVALID_UTF8_PATTERN.search, lines)):
        raise ValueError(f"{path} is not a UTF-8 CSV file. {ENCODING_ADVICE}")
    return None


def parse_csv_table(text: str, delimiter: str, lossy_column: str | None) -> CsvTable:
    """Parse CSV `text`, whose first non-empty row is the header, and pad its rows to equal width.

    Raise ValueError for a row with too many cells, or for invalid UTF-8 outside `lossy_column`.
    """
    csv.field_size_limit(2**30)  # Moodle puts a student's whole online text in one cell
    records = parse_records(text, delimiter)
    (_, header), *data_records = records
    column_count = count_used_cells(header)
    for line_number, cells in records:
        for title, cell in zip(header, cells, strict=False):
            if INVALID_UTF8_PATTERN.search(cell) and title.strip().casefold() != lossy_column:
                raise ValueError(f"line {line_number}: this is not UTF-8 text. {ENCODING_ADVICE}")
        if count_used_cells(cells) > column_count:
            raise ValueError(
                f'line {line_number}: the row of "{cells[0]}" has more cells than there are '
                f'titles. Put quotes around any cell that has a "{delimiter}" in it.'
            )

    def normalize_row(cells: list[str]) -> Row:
        """Pad or truncate `cells` to the header's width, and replace invalid UTF-8 by "?"."""
        padded_cells = (cells + [""] * column_count)[:column_count]
        return tuple(INVALID_UTF8_PATTERN.sub("?", cell) for cell in padded_cells)

    return CsvTable(
        header=tuple(title.strip() for title in header[:column_count]),
        rows=tuple(normalize_row(cells) for _, cells in data_records),
        line_numbers=tuple(line_number for line_number, _ in data_records),
        delimiter=delimiter,
    )
