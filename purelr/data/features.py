"""The input of a fit: features encoded as numeric columns, and a target."""

from typing import NamedTuple, Self

from ..common.diagnostics import Diagnostic, InputError, Suggestion
from .parsing.columns import Column, ColumnFormat, ColumnValues
from .parsing.fixed_point import FixedPointColumn
from .parsing.labels import encode_labels, map_labels_to_levels

MAX_CLASSES = 30
MAX_LEVELS = 100
MAX_CELLS = 20_000_000  # rows × weights. Every feature has at least one weight.


class Feature(NamedTuple):
    """A table column that a model uses. Labels are encoded as one indicator column per level.

    The first level is the baseline, which has no column because the intercept represents it. A
    model with no intercept needs one feature that has no baseline.
    """

    name: str
    levels: list[str] | None = None  # None for a numeric feature
    column_format: ColumnFormat = ColumnFormat()
    has_baseline: bool = True

    def get_column_names(self) -> list[str]:
        """Return the names of the columns that `encode` produces, such as colour[red]."""
        if self.levels is None:
            return [self.name]
        return [f"{self.name}[{level}]" for level in self.levels[self.has_baseline :]]

    def find_unknown_level_rows(self, values: ColumnValues) -> list[int]:
        """Return the indices of the labels in `values` that match no level, or [] for numbers."""
        if isinstance(values, FixedPointColumn):
            return []
        known = map_labels_to_levels(values, self.levels or [], self.column_format.is_verbatim)
        return [index for index, label in enumerate(values) if label not in known]

    def encode(self, values: ColumnValues) -> list[FixedPointColumn]:
        """Return `[values]` for numbers, or an indicator column per non-baseline level for labels.

        Every label must match one of `levels`.
        """
        if isinstance(values, FixedPointColumn):
            return [values]
        levels = self.levels or []
        index_by_label = map_labels_to_levels(values, levels, self.column_format.is_verbatim)
        indicators = [[0] * len(values) for _ in levels]
        for row_index, label in enumerate(values):
            indicators[index_by_label[label]][row_index] = 1
        return [FixedPointColumn(indicator) for indicator in indicators[self.has_baseline :]]


class Dataset(NamedTuple):
    """Encoded examples, stored by column."""

    features: list[Feature]
    columns: list[FixedPointColumn]  # the features' encoded columns, in the order of `features`
    target: str
    y: FixedPointColumn  # for a classifier, each row's index in `classes`
    classes: list[str]  # empty for a linear model

    def get_column_names(self) -> list[str]:
        """Return the names of the encoded `columns`, such as size and colour[red]."""
        return [name for feature in self.features for name in feature.get_column_names()]

    def select_rows(self, row_indices: list[int]) -> Self:
        return self._replace(
            columns=[column.select_rows(row_indices) for column in self.columns],
            y=self.y.select_rows(row_indices),
        )


def build_features(columns: list[Column], fit_intercept: bool) -> list[Feature]:
    """Return a `Feature` for each column, with the levels and baseline of each categorical one.

    Raise InputError if a column has more than MAX_LEVELS levels.
    """
    features, has_constant_term = [], fit_intercept
    for name, column_format, values, _ in columns:
        if isinstance(values, FixedPointColumn):
            features.append(Feature(name, None, column_format))
            continue
        levels, _ = encode_labels(values, column_format.is_verbatim)
        if len(levels) > MAX_LEVELS:
            raise InputError(
                f"{name} has {len(levels):,} different texts, and the limit for categories is "
                f"{MAX_LEVELS}.",
                *suggest_exclusion(name, feature_count=len(columns)),
            )
        if all(level.isdecimal() and len(level) < 10 for level in levels):
            levels[1:] = sorted(levels[1:], key=int)  # so that the report lists 2 before 10
        # With no intercept, the first feature that has several levels supplies the constant term.
        has_baseline = has_constant_term or len(levels) == 1
        features.append(Feature(name, levels, column_format, has_baseline))
        has_constant_term = has_constant_term or len(levels) > 1
    return features


def build_dataset(
    features: list[Feature],
    columns: list[Column],
    target_name: str,
    y: FixedPointColumn,
    classes: list[str],
) -> Dataset:
    """Encode each of `columns` with its feature, and combine them with the encoded target `y`."""
    encoded_columns = [
        encoded_column
        for feature, column in zip(features, columns, strict=True)
        for encoded_column in feature.encode(column.values)
    ]
    return Dataset(features, encoded_columns, target_name, y, classes)


def make_levels_diagnostic(feature: Feature) -> Diagnostic | None:
    """Return a diagnostic on how a categorical feature is encoded, or None for a numeric one."""
    name, levels = feature.name, feature.levels
    if levels is None:
        return None
    if len(levels) == 1:
        return Diagnostic("one-level", f"{name} is left out, because it is always {levels[0]}.")
    if not feature.has_baseline:
        message = f"There is no intercept, so each level of {name} has its own weight."
        return Diagnostic("levels", message)
    return Diagnostic("levels", f"{name} holds labels. Each level is compared with {levels[0]}.")


def suggest_exclusion(column_name: str, feature_count: int) -> list[Suggestion]:
    """Return a suggestion to exclude `column_name`, or [] if that column is the only feature."""
    if feature_count <= 1:
        return []
    return [Suggestion("To leave the column out", {"exclude": [column_name]})]
