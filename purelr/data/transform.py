"""Parse and encode a new table in the same way as the fitted table, for prediction or testing.

Nothing is inferred here. Each column's format and levels come from the fit.
"""

from collections.abc import Sequence

from ..common.diagnostics import Diagnostic, InputError, Suggestion
from ..common.formatting import format_list
from .features import Dataset, Feature
from .parsing.columns import Column, ColumnFormat, parse_column
from .parsing.fixed_point import FixedPointColumn
from .parsing.labels import normalize_label
from .parsing.summary_rows import drop_summary_rows
from .parsing.table import Table
from .row_exclusion import find_usable_rows
from .target import UNKNOWN_CLASS, Target


def validate_columns_for_headerless_fit(
    table: Table, unnamed_column_count: int, features: list[Feature], target_name: str
) -> None:
    """Raise InputError if the fitted table had no header, and `table` does not match its columns.

    `unnamed_column_count` is the fitted table's column count, or 0 if it had a header. If `table`
    has a header, it must name at least one of `features`. Otherwise `table` must have the same
    column count, except that a target in the last column may be absent.
    """
    if not unnamed_column_count:
        return
    feature_list = format_list(feature.name for feature in features)
    if table.header:
        feature_keys = {normalize_label(feature.name) for feature in features}
        if feature_keys.isdisjoint(map(normalize_label, table.column_names)):
            raise InputError(
                "the model was fitted on a table with no header, so its columns are "
                f"{feature_list}. {table.name} seems to have a header with other names: "
                f"{format_list(table.column_names)}.",
                Suggestion("If that line is a row of data", {"header": 0}),
            )
        return
    lacks_only_target = (
        table.column_count == unnamed_column_count - 1 and target_name == f"x{unnamed_column_count}"
    )
    if table.column_count != unnamed_column_count and not lacks_only_target:
        raise InputError(
            f"{table.name} has {table.column_count} columns and no header, but the model was "
            f"fitted on {unnamed_column_count}. Add a header with {feature_list}."
        )


def parse_and_encode_features(
    table: Table,
    features: list[Feature],
    extra_na_values: Sequence[str] = (),
    user_separator: str = "",
) -> tuple[list[FixedPointColumn], list[int]]:
    """Return the encoded feature columns for the complete rows of `table`, and those rows' indices.

    A row is complete if none of `features` is missing in it. `extra_na_values` and the decimal
    separator `user_separator` are the user's options for `table`.
    """
    columns = []
    for feature in features:
        na_values = (*feature.column_format.na_values, *extra_na_values)
        column_format = feature.column_format._replace(na_values=na_values)
        columns.append(parse_named_column(table, feature.name, column_format, user_separator))
    incomplete_rows = set().union(*(column.missing_rows for column in columns))
    complete_rows = [row for row in range(table.row_count) if row not in incomplete_rows]
    return encode_columns(table, features, columns, complete_rows), complete_rows


def build_test_set(
    table: Table, features: list[Feature], target: Target, user_separator: str = ""
) -> tuple[Dataset, list[Diagnostic]]:
    """Encode `table` with the fitted `features` and `target`. Return the dataset and diagnostics.

    Summary rows and rows with a missing value are dropped. Raise InputError for a label that did
    not occur in the fitted table. `user_separator` is the user's decimal separator, or "".
    """
    table, summary_notes = drop_summary_rows(table)
    target_column = parse_named_column(table, target.name, target.column_format, user_separator)
    feature_columns = [
        parse_named_column(table, feature.name, feature.column_format, user_separator)
        for feature in features
    ]
    usable_rows, row_notes = find_usable_rows(table, [target_column, *feature_columns])
    y = target.encode(target_column.select_rows(usable_rows).values)
    if target.classes and UNKNOWN_CLASS in y.numerators:
        row_index = usable_rows[y.numerators.index(UNKNOWN_CLASS)]
        raise make_unknown_label_error(table, row_index, target.name, target.classes)
    encoded_columns = encode_columns(table, features, feature_columns, usable_rows)
    notes = [
        Diagnostic(note.kind, f"In {table.name}: {note.text}")
        for note in (*table.notes, *row_notes, *summary_notes)
    ]
    return Dataset(features, encoded_columns, target.name, y, target.classes), notes


def parse_named_column(
    table: Table, name: str, column_format: ColumnFormat, user_separator: str
) -> Column:
    """Parse the column of `table` called `name`. A numeric `name` is not taken as a position."""
    column_index = table.find_column(name, allow_number=False)
    return parse_column(table, column_index, column_format, user_separator)


def encode_columns(
    table: Table, features: list[Feature], columns: list[Column], row_indices: Sequence[int]
) -> list[FixedPointColumn]:
    """Encode the rows `row_indices` of each of `columns` with the corresponding feature.

    Raise InputError for a label that matches none of its feature's levels.
    """
    encoded_columns = []
    for feature, column in zip(features, columns, strict=True):
        if len(row_indices) < table.row_count:
            column = column.select_rows(row_indices)
        if unknown_rows := feature.find_unknown_level_rows(column.values):
            row_index = row_indices[unknown_rows[0]]
            raise make_unknown_label_error(table, row_index, feature.name, feature.levels or [])
        encoded_columns += feature.encode(column.values)
    return encoded_columns


def make_unknown_label_error(
    table: Table, row_index: int, column_name: str, known_labels: list[str]
) -> InputError:
    """Return the error for a cell whose label did not occur in the fitted table."""
    column_index = table.find_column(column_name, allow_number=False)
    problem = f"is new to the model, which knows only: {format_list(known_labels)}."
    return table.make_cell_error(row_index, column_index, problem)
