"""Split rows into a training set, and a holdout set on which the fit is scored."""

from collections.abc import Sequence
from random import Random

from ..common.diagnostics import Diagnostic, InvalidOptionError
from ..common.formatting import format_count, format_list
from .features import Dataset, Feature, build_dataset
from .parsing.columns import Column
from .parsing.fixed_point import FixedPointColumn
from .target import Target


def split_rows(
    row_count: int, fraction: float, seed: int = 0, labels: Sequence[int] | None = None
) -> tuple[list[int], list[int]]:
    """Return the sorted indices of the training rows, and of a random `fraction` to hold out.

    With `labels`, the split is stratified, and every class keeps a training row. A `seed` gives
    the same split in every version of Python. With few rows, either list may be empty.

    >>> split_rows(8, 0.25, labels=[0, 0, 0, 0, 1, 1, 1, 1])
    ([0, 2, 3, 4, 6, 7], [1, 5])
    """
    strata = [0] * row_count if labels is None else labels
    draw_uniform = Random(seed).random  # unlike `shuffle`, it is stable across Python versions
    sort_keys = [(stratum, draw_uniform()) for stratum in strata]
    shuffled_rows = sorted(range(row_count), key=sort_keys.__getitem__)  # grouped by class
    # Systematic sampling: hold out a row whenever the rounded quota increases.
    holdout_rows = {
        row
        for rank, row in enumerate(shuffled_rows)
        if round((rank + 1) * fraction) > round(rank * fraction)
    }
    if labels is not None:
        training_labels = {labels[row] for row in shuffled_rows if row not in holdout_rows}
        holdout_rows -= {labels.index(label) for label in set(labels) - training_labels}
    return [row for row in range(row_count) if row not in holdout_rows], sorted(holdout_rows)


def split_target_rows(
    y: FixedPointColumn, target: Target, fraction: float, seed: int
) -> tuple[list[int], list[int]]:
    """Return the training and holdout row indices of `y`, stratified if `target` has classes.

    Raise InvalidOptionError unless `fraction` leaves at least one row in each set.
    """
    if not 0 < fraction < 1:
        raise InvalidOptionError("holdout", "must be a fraction between 0 and 1, such as 0.2.")
    row_count, labels = len(y.numerators), y.numerators if target.classes else None
    training_rows, holdout_rows = split_rows(row_count, fraction, seed, labels)
    if not training_rows or not holdout_rows:
        purpose = "to fit" if holdout_rows else "to hold out"
        problem = f"{fraction:g} of {row_count} rows leaves no rows {purpose}."
        raise InvalidOptionError("holdout", problem)
    return training_rows, holdout_rows


def build_holdout_set(
    features: list[Feature], target: Target, columns: list[Column]
) -> tuple[Dataset, list[Diagnostic]]:
    """Encode the held-out `columns` as a dataset. Return the dataset and its diagnostics.

    `columns` starts with the target. A row whose level is absent from the training set is dropped,
    with a diagnostic. Raise InvalidOptionError if no row remains.
    """
    target_column, *feature_columns = columns
    y = target.encode(target_column.values)
    unscorable_rows, unknown_levels = set[int](), set[str]()
    for feature, (name, _, values, _) in zip(features, feature_columns, strict=True):
        if not isinstance(values, FixedPointColumn):
            rows = feature.find_unknown_level_rows(values)
            unscorable_rows.update(rows)
            unknown_levels.update(f"{values[row]} in {name}" for row in rows)
    scorable_rows = [row for row in range(len(y.numerators)) if row not in unscorable_rows]
    reason = f"no fitted row has the same level: {format_list(sorted(unknown_levels))}."
    if not scorable_rows:
        raise InvalidOptionError("holdout", f"leaves no row that can be scored, because {reason}")
    feature_columns = [column.select_rows(scorable_rows) for column in feature_columns]
    y = y.select_rows(scorable_rows)
    dataset = build_dataset(features, feature_columns, target.name, y, target.classes)
    if not unscorable_rows:
        return dataset, []
    row_count_text = format_count(len(unscorable_rows), "held-out row")
    message = f"{row_count_text} cannot be scored, because {reason}"
    return dataset, [Diagnostic("held-out-level", message)]
