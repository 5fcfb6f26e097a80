"""Detect a file's delimiter from its first lines, and split its lines into records."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from ...common.diagnostics import InputError, Suggestion
from .cells import classify_cell, split_number_and_unit

DELIMITER_NAMES = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
ALL_DELIMITERS = "".join(DELIMITER_NAMES)
MAX_SAMPLE_RECORDS = 120
MAX_SAMPLE_DATA_ROWS = 20
MAX_SCORED_COLUMNS = 30

Record = tuple[int, list[str]]  # the number of the line on which a row starts, and its cells


class ParseError(InputError):
    """An error on one line of a file. The caller prefixes the message with the file's name."""

    def __init__(self, line_number: int, problem: str, *suggestions: Suggestion) -> None:
        super().__init__(f"line {line_number}: {problem}", *suggestions)


def detect_delimiter(text: str, candidates: str = ALL_DELIMITERS) -> str:
    """Return the delimiter that best splits `text`: a character of `candidates`, or a comma."""
    delimiter, _ = detect_delimiter_and_sample(split_lines(text), candidates)
    return delimiter


def parse_records(text: str, delimiter: str) -> list[Record]:
    """Return the non-blank records of `text`, with the whitespace in their cells preserved."""
    return list(iter_records(split_lines(text), delimiter, keep_spaces=True))


def split_lines(text: str) -> list[str]:
    """Split `text` after each LF, CR or CRLF only, unlike `str.splitlines`."""
    return io.StringIO(text, newline="").readlines()


def iter_records(
    lines: list[str], delimiter: str, start_index: int = 0, keep_spaces: bool = False
) -> Iterator[Record]:
    """Yield (line number, cells) for each non-blank record in `lines[start_index:]`.

    Spaces after a delimiter are dropped unless `keep_spaces`. Raise ParseError for invalid CSV.
    """
    remaining_lines: Iterable[str] = islice(lines, start_index, None)
    if delimiter == " ":
        remaining_lines = (line.replace("\t", " ").strip() for line in remaining_lines)
    reader = csv.reader(remaining_lines, delimiter=delimiter, skipinitialspace=not keep_spaces)
    record_start = start_index
    try:
        for cells in reader:
            record_end = start_index + reader.line_num
            if record_end > record_start + 1:
                # A cell contains a line break. Only a strict reader checks that its quote closes.
                list(csv.reader(lines[record_start:record_end], reader.dialect, strict=True))
            if cells and (
                cells[0].strip() or "".join(cells).strip() or lines[record_start][0] == '"'
            ):
                yield record_start + 1, cells
            record_start = record_end
    except csv.Error:
        raise ParseError(record_start + 1, "a quote is never closed, or a cell is huge.") from None


def detect_delimiter_and_sample(
    lines: list[str], candidates: str = ALL_DELIMITERS, start_index: int = 0
) -> tuple[str, list[Record]]:
    """Return the best-scoring delimiter, and the first records that are parsed with it.

    Parsing starts at `lines[start_index]`. A comma is tried in addition to `candidates`, and is
    the default if no delimiter splits the lines.
    """
    samples, errors = {}, {}
    first_lines = "".join(lines[start_index : start_index + 5 * MAX_SAMPLE_RECORDS])
    for delimiter in candidates + ",":
        if delimiter in first_lines or delimiter == ",":
            records = iter_records(lines, delimiter, start_index)
            try:
                samples[delimiter] = list(islice(records, MAX_SAMPLE_RECORDS))
            except ParseError as error:
                errors[delimiter] = error
    if list(samples) == [","]:  # a sole candidate needs no score
        return ",", samples[","]
    scores = {
        delimiter: score_delimiter(delimiter, sample) for delimiter, sample in samples.items()
    }
    best_delimiter = max(scores, key=scores.__getitem__) if any(scores.values()) else ","
    if best_delimiter in errors:
        raise errors[best_delimiter]
    return best_delimiter, samples[best_delimiter]


def score_delimiter(delimiter: str, sample: list[Record]) -> float:
    """Return a score from 0 to 3 for `delimiter`, given the records `sample` parsed with it.

    The score increases with the fraction of records that have the same length as the data rows, and
    with the fraction of cells that are numeric.
    """
    if not sample:
        return 0
    data_rows = select_data_rows(sample)
    column_count = len(data_rows[0])
    if column_count < 2:
        return 0
    uniformity = sum(len(cells) == column_count for _, cells in sample) / len(sample)
    if delimiter == " ":  # spaces also occur inside cells, so look for another delimiter
        irregular_rows = [
            cells for _, cells in sample if len(cells) != column_count and not is_comment(cells)
        ]
        if all(map(has_unspaced_comma_or_semicolon, data_rows)) or any(
            map(has_unspaced_comma_or_semicolon, irregular_rows)
        ):
            return uniformity / 2
    columns = list(zip(*data_rows, strict=True))[:MAX_SCORED_COLUMNS]
    text_fraction = sum(map(count_text_cells, columns)) / (len(data_rows) * len(columns))
    return uniformity + 2 * (1 - text_fraction)


def count_text_cells(column: Iterable[str]) -> int:
    """Count the cells of `column` that are neither numbers nor missing.

    Return 0 if all of those cells are quantities with the same unit, such as 62 kg and 70 kg.
    """
    text_cells = [cell.strip() for cell in column if classify_cell(cell) == "text"]
    units = {
        quantity[1] if (quantity := split_number_and_unit(cell)) else None for cell in text_cells
    }
    return 0 if len(units) == 1 and None not in units else len(text_cells)


def has_unspaced_comma_or_semicolon(cells: list[str]) -> bool:
    """Whether some text cell contains a comma or semicolon with no whitespace around it."""
    return any(re.search(r"\S[,;]\S", cell) and classify_cell(cell) == "text" for cell in cells)


def select_data_rows(sample: list[Record]) -> list[list[str]]:
    """Return rows of `sample` that are probably data, rather than a title, a header or a comment.

    Take up to MAX_SAMPLE_DATA_ROWS rows from the end of the second half of `sample`. Of those, keep
    the rows whose cell count is the most frequent in `sample`.
    """
    rows = [cells for _, cells in sample if not is_comment(cells)]
    rows = rows or [cells for _, cells in sample]
    last_rows = rows[len(rows) // 2 :][-MAX_SAMPLE_DATA_ROWS:]
    length_counts = Counter(map(len, rows))
    modal_length = max(map(len, reversed(last_rows)), key=length_counts.__getitem__)
    return [cells for cells in last_rows if len(cells) == modal_length]


def is_comment(cells: list[str], column_count: int | None = None) -> bool:
    """Whether a row is a comment, which starts with "#".

    A row of exactly `column_count` cells must start with "# ", because a cell such as #1 is data.
    """
    return cells[0].startswith("# ") or (cells[0].startswith("#") and len(cells) != column_count)


def count_used_cells(cells: list[str]) -> int:
    """Return the length of `cells` without its trailing blank cells."""
    return max((index + 1 for index, cell in enumerate(cells) if cell.strip()), default=0)
