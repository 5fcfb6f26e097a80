"""Drop the rows that cannot be examples: those with a missing value, and an unlabelled total."""

from collections.abc import Sequence

from ..common.diagnostics import Diagnostic, InputError, Suggestion
from ..common.formatting import format_list
from .parsing.cells import DEFAULT_NA_VALUES, are_numeric_codes
from .parsing.columns import Column
from .parsing.fixed_point import FixedPointColumn
from .parsing.summary_rows import find_unlabelled_total_row, make_summary_row_diagnostic
from .parsing.table import Table


def find_usable_rows(table: Table, columns: list[Column]) -> tuple[Sequence[int], list[Diagnostic]]:
    """Return the indices of the rows to use, and diagnostics on the excluded rows.

    A row is excluded if it has a missing value in `columns`, or is an unlabelled total. `columns`
    starts with the target. Raise InputError if no row remains.
    """
    rows, notes = range(table.row_count), []
    if (total_row := find_unlabelled_total_row(columns)) is not None:
        rows = rows[1:] if total_row == 0 else rows[:-1]
        notes.append(make_summary_row_diagnostic(table.line_numbers[total_row]))
    incomplete_rows = {row for column in columns for row in column.missing_rows if row in rows}
    if not incomplete_rows:
        return rows, notes
    note = make_incomplete_rows_diagnostic(columns, incomplete_rows, table.row_count)
    if len(incomplete_rows) == len(rows):
        message = f"{table.name} has no rows without a missing cell. {note.text}"
        raise InputError(message, *note.suggestions)
    return [row for row in rows if row not in incomplete_rows], [note, *notes]


def make_incomplete_rows_diagnostic(
    columns: list[Column], incomplete_rows: set[int], row_count: int
) -> Diagnostic:
    """Return the diagnostic for dropping `incomplete_rows`, with each column's missing count.

    The diagnostic may suggest an option that would drop fewer rows. `columns` starts with the
    target.
    """
    missing_counts = {column.name: len(column.missing_rows & incomplete_rows) for column in columns}
    count_list = format_list(
        f"{name} ({count:,})" for name, count in missing_counts.items() if count
    )
    message = (
        f"{len(incomplete_rows):,} of {row_count:,} rows left out, because a cell is missing: "
        f"{count_list}."
    )
    option, suggestions = "", []
    if ambiguous_na_values := find_ambiguous_na_values(columns):
        name, word = min(ambiguous_na_values)
        if any(
            column.missing_rows and isinstance(column.values, FixedPointColumn)
            for column in columns
        ):
            message, option = f'{message} "{word}" is not taken as a label.', "categories"
        else:  # no numeric column shows that this file has missing values at all
            purpose = f'If "{word}" in {name} is a real label'
            suggestions.append(Suggestion(purpose, {"categories": [name]}))
    feature_columns = columns[1:]
    sparsest = max(feature_columns, key=lambda column: len(column.missing_rows))
    if not suggestions and len(feature_columns) > 1 and 3 * len(sparsest.missing_rows) > row_count:
        purpose = f"To fit without {sparsest.name}"
        suggestions.append(Suggestion(purpose, {"exclude": [sparsest.name]}))
    return Diagnostic("missing", message, option, tuple(suggestions))


def find_ambiguous_na_values(columns: list[Column]) -> list[tuple[str, str]]:
    """Return (column name, token) for each missing-value token that could be a label instead.

    These are the alphabetic default tokens, such as NA, in columns of non-verbatim text labels.
    """
    return [
        (name, word)
        for name, column_format, values, missing_rows in columns
        if missing_rows and not isinstance(values, FixedPointColumn)
        if not column_format.is_verbatim and not are_numeric_codes(values)
        for word in {values[row] for row in missing_rows}
        if word.isalpha() and word.lower() in DEFAULT_NA_VALUES
    ]
