"""Build a `Dataset` from a table, by selecting its target, its features and its rows."""

__lazy_modules__ = ["purelr.data.holdout"]

from collections.abc import Sequence
from typing import NamedTuple

from ..common.diagnostics import Diagnostic, InputError, InvalidOptionError
from ..common.formatting import format_list
from .column_warnings import collect_column_warnings, make_column_format_diagnostics
from .feature_exclusion import (
    diagnose_high_cardinality,
    diagnose_id_like_feature,
    diagnose_unsuitable_feature,
)
from .features import (
    MAX_CELLS,
    Dataset,
    build_dataset,
    build_features,
    make_levels_diagnostic,
    suggest_exclusion,
)
from .holdout import build_holdout_set, split_target_rows
from .parsing.columns import Column
from .parsing.decoding import make_size_limit_error
from .parsing.summary_rows import drop_summary_rows
from .parsing.table import Table
from .parsing.type_inference import (
    UnsupportedDateFormatError,
    infer_column,
    parse_categorical_column,
)
from .row_exclusion import find_usable_rows
from .target import Target, infer_target


class SelectionOptions(NamedTuple):
    """The user's options. Each field mirrors the `purelr fit` option of the same name."""

    target: str | None = None
    features: Sequence[str] | None = None
    exclude: Sequence[str] = ()
    categories: Sequence[str] = ()
    missing: Sequence[str] = ()  # extra missing-value tokens
    decimal: str = ""  # the decimal separator, or "" to detect it
    model: str | None = None
    positive: str | None = None
    fit_intercept: bool = True
    holdout: float | None = None
    seed: int = 0


class Selection(NamedTuple):
    """The datasets that were selected from a table, with diagnostics for the report."""

    training_set: Dataset
    holdout_set: Dataset | None
    target: Target
    dropped_row_count: int  # the table's rows that are in neither set
    choices: list[Diagnostic]  # what was decided
    notes: list[Diagnostic]  # what the user should check


class SelectedFeatures(NamedTuple):
    """The parsed feature columns, and the diagnostics from selecting them."""

    columns: list[Column]
    choices: list[Diagnostic]
    notes: list[Diagnostic]


def select_dataset(table: Table, options: SelectionOptions) -> Selection:
    """Select the target, features and rows of `table`, and encode them as a training set.

    The result also has a holdout set if `options.holdout` is set.
    """
    original_row_count = table.row_count
    table, summary_notes = drop_summary_rows(table)
    target_index, target_column = select_target_column(table, options)
    selected = select_feature_columns(table, options, target_index)
    columns = [target_column, *selected.columns]
    usable_rows, row_notes = find_usable_rows(table, columns)
    if len(usable_rows) < table.row_count:
        columns = [column.select_rows(usable_rows) for column in columns]
    notes = [*table.notes, *selected.notes, *row_notes, *summary_notes]
    notes += collect_column_warnings(columns)

    target_column, *feature_columns = columns
    target, target_choices = infer_target(target_column, options.model, options.positive)
    y = target.encode(target_column.values)
    holdout_rows: list[int] = []
    if options.holdout is not None:  # split first, so that levels come from the training rows only
        training_rows, holdout_rows = split_target_rows(y, target, options.holdout, options.seed)
        y = y.select_rows(training_rows)
        feature_columns = [column.select_rows(training_rows) for column in feature_columns]
    features = build_features(feature_columns, options.fit_intercept)
    training_set = build_dataset(features, feature_columns, target.name, y, target.classes)
    level_choices = list(filter(None, map(make_levels_diagnostic, features)))
    if not training_set.columns:
        raise make_no_features_error(table, target.name, [*notes, *level_choices])

    holdout_set = None
    dropped_row_count = original_row_count - len(y.numerators)
    if holdout_rows:
        holdout_columns = [column.select_rows(holdout_rows) for column in columns]
        holdout_set, holdout_notes = build_holdout_set(features, target, holdout_columns)
        notes += holdout_notes
        dropped_row_count -= len(holdout_set.y.numerators)
    choices = [
        *table.choices,
        *make_option_diagnostics(table, options, target.name),
        *target_choices,
    ]
    choices += [*selected.choices, *make_column_format_diagnostics(columns), *level_choices]
    return Selection(training_set, holdout_set, target, dropped_row_count, choices, notes)


def parse_selected_column(table: Table, column_index: int, options: SelectionOptions) -> Column:
    """Parse a column as labels if `options.categories` names it, or else by type inference."""
    if column_index in map(table.find_column, options.categories):
        return parse_categorical_column(table, column_index, options.missing)
    return infer_column(table, column_index, options.missing, options.decimal)


def select_target_column(table: Table, options: SelectionOptions) -> tuple[int, Column]:
    """Return the index and the parsed column of the target.

    The target is `options.target`, or by default the last column that is not in `options.exclude`.
    Raise InputError if the target is excluded or has no values.
    """
    excluded_indices = set(map(table.find_column, options.exclude))
    if options.target is None:
        index = max(set(range(table.column_count)) - excluded_indices, default=0)
    else:
        index = table.find_column(options.target)
    name = table.column_names[index]
    if index in excluded_indices:
        raise InvalidOptionError("exclude", f"names {name}, which is the target.")
    column = parse_selected_column(table, index, options)
    if len(column.missing_rows) == table.row_count:
        message = f"{table.name} has no rows with a value of {name}. Choose another target."
        raise InputError(message, option="target")
    return index, column


def select_feature_columns(
    table: Table, options: SelectionOptions, target_index: int
) -> SelectedFeatures:
    """Parse the columns in `options.features`, or by default every suitable non-target column.

    Columns in `options.exclude` are skipped. Raise InputError if the target is named as a feature,
    or if no feature remains.
    """
    excluded_indices = set(map(table.find_column, options.exclude))
    target_name = table.column_names[target_index]
    if options.features is None:
        candidate_indices = sorted(
            set(range(table.column_count)) - excluded_indices - {target_index}
        )
        selected = auto_select_features(table, options, candidate_indices)
    else:
        named_indices = dict.fromkeys(map(table.find_column, options.features))
        indices = [index for index in named_indices if index not in excluded_indices]
        if target_index in indices:
            message = f"{target_name} cannot be both a feature and the target."
            raise InputError(message, option="target")
        enforce_cell_limit(table, len(indices))
        columns = [parse_selected_column(table, index, options) for index in indices]
        notes = [diagnose_high_cardinality(column, table.row_count) for column in columns]
        selected = SelectedFeatures(columns, [], [note for note in notes if note])
    if not selected.columns:
        raise make_no_features_error(table, target_name, [*selected.choices, *selected.notes])
    return selected


def auto_select_features(
    table: Table, options: SelectionOptions, candidate_indices: list[int]
) -> SelectedFeatures:
    """Parse the columns at `candidate_indices`, and return those that are suitable as features.

    The result has a diagnostic for each excluded column. If there are several candidates, it also
    has one for each feature that resembles an id.
    """
    categorical_indices = set(map(table.find_column, options.categories))
    columns: list[Column] = []
    choices: list[Diagnostic] = []
    notes: list[Diagnostic] = []
    for index in candidate_indices:
        name = table.column_names[index]
        try:
            column = parse_selected_column(table, index, options)
        except UnsupportedDateFormatError as error:
            message = f"{name} is left out. {error}"
            notes.append(Diagnostic("unread-dates", message, suggestions=error.suggestions))
            continue
        except InputError as error:
            suggestions = suggest_exclusion(name, feature_count=len(candidate_indices))
            raise InputError(str(error), *error.suggestions, *suggestions) from None
        if index not in categorical_indices and (
            reason := diagnose_unsuitable_feature(column, has_row_label_header(table, index))
        ):
            (choices if reason.kind == "row-labels" else notes).append(reason)
            continue
        table.find_column(name)  # raises if two columns have this name
        columns.append(column)
        enforce_cell_limit(table, len(columns))
        if len(candidate_indices) > 1 and (
            warning := diagnose_id_like_feature(column, is_first_column=index == 0)
        ):
            (choices if warning.kind == "counter" else notes).append(warning)
    return SelectedFeatures(columns, choices, notes)


def has_row_label_header(table: Table, column_index: int) -> bool:
    """Whether a column's header cell is one that R or pandas gives to a column of row labels.

    That is "" or "...1" in the first column, or a name such as "Unnamed: 0" in any column.
    """
    if not table.header:
        return False
    name = table.header[column_index]
    return (column_index == 0 and name in ("", "...1")) or name.startswith("Unnamed: ")


def enforce_cell_limit(table: Table, feature_count: int) -> None:
    """Raise InputError if `table.row_count` times `feature_count` exceeds MAX_CELLS."""
    if table.row_count * feature_count > MAX_CELLS:
        raise make_size_limit_error(table.name, f"{MAX_CELLS:,} rows × features")


def make_no_features_error(table: Table, target_name: str, reasons: list[Diagnostic]) -> InputError:
    """Return the error for a table with no usable feature, including the text of `reasons`."""
    problem = f"{table.name} has no column to predict {target_name} from."
    message = " ".join([problem, *(reason.text for reason in reasons)])
    suggestions = [suggestion for reason in reasons for suggestion in reason.suggestions]
    return InputError(message, *suggestions, option=reasons[-1].option if reasons else "")


def make_option_diagnostics(
    table: Table, options: SelectionOptions, target_name: str
) -> list[Diagnostic]:
    """Return diagnostics for a default target, excluded columns and extra missing-value tokens."""
    choices = []
    if options.target is None:
        message = f"The target is the last column, {target_name}."
        choices.append(Diagnostic("target", message, "target"))
    if options.exclude:
        names = format_list(table.column_names[table.find_column(name)] for name in options.exclude)
        choices.append(Diagnostic("excluded", f"Left out, as you asked: {names}.", "exclude"))
    if options.missing:
        message = f"These also mean a missing cell: {format_list(options.missing)}."
        choices.append(Diagnostic("missing-marks", message, "missing"))
    return choices
