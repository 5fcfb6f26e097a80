"""Detect separation: a direction for the weights that increases some margins and decreases none.

The cost decreases indefinitely along such a direction, so it has no minimum. If every margin
increases, the classes are separable. If some margins stay constant, they are quasi-separable.
"""

import math
from collections.abc import Iterator
from itertools import chain, compress, repeat

from ..linalg import Vector, dot, factorize_ldl
from ..options import ProgressCallback
from .losses import SquaredLoss
from .matrix import Columns
from .objective import Objective

MARGIN_TOLERANCE = 1e-11  # a change of margin below this × ‖x‖ × ‖step‖ is rounding error
SATURATED_MARGIN = 15  # above this margin, a row's probability is so near 1 that it has no effect


def is_unpenalized_classifier(objective: Objective) -> bool:
    """Whether `objective` has a classification loss and no penalty, so may have no minimum."""
    return not isinstance(objective.loss, SquaredLoss) and not objective.penalty_rows


def iter_margins(objective: Objective, scores: Columns) -> Iterator[float]:
    """Yield every margin of every row at `scores`. The objective must be a classifier's."""
    assert not isinstance(objective.loss, SquaredLoss)
    return objective.loss.iter_margins(scores)


def iter_row_norms(objective: Objective) -> Iterator[float]:
    """Yield ‖x‖ for each row, repeated once per margin to align with `iter_margins`."""
    norms = map(math.hypot, *objective.X.columns)
    return chain.from_iterable(map(repeat, norms, repeat(objective.loss.output_count)))


def is_separating(objective: Objective, w: Vector, scores: Columns) -> bool:
    """Whether the weights `w` classify every row correctly, by more than rounding error.

    `scores` are the scores at `w`.
    """
    tolerance = 1e-14 * math.hypot(*w)
    pairs = zip(iter_margins(objective, scores), iter_row_norms(objective), strict=True)
    return all(margin > tolerance * norm for margin, norm in pairs)


def is_quasi_separating(
    objective: Objective, step: Vector, score_changes: Columns, scores: Columns
) -> bool:
    """Whether `step` is a direction of quasi-separation.

    This is true if it decreases no margin, increases some but not all, and each margin that it
    increases already exceeds SATURATED_MARGIN at `scores`. `score_changes` is the change in the
    scores for `step`.
    """
    tolerance = MARGIN_TOLERANCE * math.hypot(*step)
    is_increasing = []
    margin_changes = iter_margins(objective, score_changes)
    for change, norm in zip(margin_changes, iter_row_norms(objective), strict=True):
        if change < -tolerance * norm:
            return False
        is_increasing.append(change > 1000 * tolerance * norm)
    min_increasing_margin = min(compress(iter_margins(objective, scores), is_increasing), default=0)
    return not all(is_increasing) and min_increasing_margin > SATURATED_MARGIN


def find_unconstrained_directions(
    objective: Objective, scores: Columns, report_progress: ProgressCallback
) -> tuple[Columns, Columns]:
    """Return (directions, effects) for the weight directions that change only saturated margins.

    A margin is saturated if it exceeds SATURATED_MARGIN at `scores`. `effects[i]` holds the change
    in margin / ‖x‖ along `directions[i]`, for each margin that any of the directions changes.
    """
    is_unsaturated = [margin <= SATURATED_MARGIN for margin in iter_margins(objective, scores)]
    if all(is_unsaturated):
        return [], []
    # Column i of A holds the effect of weight i on each unsaturated margin. The directions span
    # the null space of A, which the dropped columns of the factorization of AᵀA give.
    A = [
        list(compress(iter_margins(objective, unit_scores), is_unsaturated))
        for unit_scores in iter_unit_vector_scores(objective)
    ]
    AtA = [[float(dot(a, b)) for b in A[: i + 1]] for i, a in enumerate(A)]
    factorization = factorize_ldl(
        AtA, lambda k, pivot, *_: pivot <= 1e-12 * AtA[k][k], report_progress
    )
    directions, effects, norms = [], [], list(iter_row_norms(objective))
    for k in factorization.dropped_indices:
        direction = factorization.get_inverse_lower_row(k)
        tolerance = MARGIN_TOLERANCE * math.hypot(*direction)
        margin_changes = iter_margins(objective, objective.compute_scores(direction))
        effect = [
            change / norm if abs(change) > tolerance * norm else 0.0
            for change, norm in zip(margin_changes, norms, strict=True)
        ]
        if not any(compress(effect, is_unsaturated)):
            directions.append(direction)
            effects.append(effect)
    is_affected = [any(changes) for changes in zip(*effects, strict=True)]
    return directions, [list(compress(effect, is_affected)) for effect in effects]


def iter_unit_vector_scores(objective: Objective) -> Iterator[Columns]:
    """Yield, for each weight in turn, the scores when it is 1 and every other weight is 0."""
    outputs, zeros = range(objective.loss.output_count), [0.0] * objective.X.row_count
    for k in outputs:
        for column in objective.X.columns:
            yield [column if m == k else zeros for m in outputs]
