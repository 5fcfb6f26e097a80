"""The squared, logistic and softmax losses, as functions of the scores wᵀx of all the rows.

With K classes there are K − 1 columns of scores, because the first class always scores 0. A row's
margin over another class is the score of its own class minus the score of that class, so the row
is classified correctly when all its margins are positive.
"""

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import accumulate, compress, repeat
from math import exp, log1p
from operator import add, mul, sub, truediv
from typing import NamedTuple

from ..linalg import dot
from .matrix import Columns


class LossEvaluation(NamedTuple):
    """A loss at given scores, with its first and second derivatives in each row."""

    mean: float  # over the rows
    errors: Columns  # ∂loss/∂scoreₖ, for each k
    # (k, m) → |∂²loss/∂scoreₖ∂scoreₘ|. The derivative is positive if k = m, and otherwise negative.
    compute_curvature: Callable[[int, int], list[float]]


class SquaredLoss:
    """The loss (score − y)² / 2 of linear regression."""

    output_count = 1  # columns of scores
    max_curvature = 1.0  # an upper bound on the second derivative

    def __init__(self, y: list[float]) -> None:
        self.y = y

    def evaluate(self, scores: Columns) -> LossEvaluation:
        """Return the mean loss at `scores`, and its derivatives."""
        errors = list(map(sub, scores[0], self.y))
        mean_loss = dot(errors, errors) / (2 * len(errors))
        return LossEvaluation(mean_loss, [errors], lambda k, m: [1.0] * len(errors))


class LogisticLoss:
    """The cross-entropy loss log(1 + exp(−margin)), for labels 0 and 1."""

    output_count = 1
    max_curvature = 0.25

    def __init__(self, y: list[int]) -> None:
        self.y = y
        self.signs = [1.0 if label else -1.0 for label in y]

    def evaluate(self, scores: Columns) -> LossEvaluation:
        """Return the mean loss at `scores`, and its derivatives."""
        margins = list(self.iter_margins(scores))
        # The odds of the less probable class are at most 1, so nothing overflows.
        odds = [exp(-margin if margin > 0.0 else margin) for margin in margins]
        total_loss = sum(map(log1p, odds)) - sum([margin for margin in margins if margin < 0.0])
        errors = [
            -sign * (ratio if margin > 0.0 else 1.0) / (1.0 + ratio)
            for sign, margin, ratio in zip(self.signs, margins, odds, strict=True)
        ]

        def compute_curvature(k: int, m: int) -> list[float]:
            """Return p (1 − p) for each row's probability p. `k` and `m` are always 0."""
            return [ratio / ((1.0 + ratio) * (1.0 + ratio)) for ratio in odds]

        return LossEvaluation(total_loss / len(odds), [errors], compute_curvature)

    def iter_margins(self, scores: Columns) -> Iterator[float]:
        """Yield the margin of each row: its score, negated if its label is 0."""
        return map(mul, self.signs, scores[0])

    def select_rows(self, rows: slice) -> "LogisticLoss":
        """Return the same loss, on only the given `rows`."""
        return LogisticLoss(self.y[rows])


class SoftmaxLoss:
    """The cross-entropy loss for three or more classes, labelled from 0."""

    max_curvature = 0.5

    def __init__(self, y: list[int], class_count: int) -> None:
        self.y = y
        self.output_count = class_count - 1
        self.class_masks = [[label == k for label in y] for k in range(class_count)]

    def evaluate(self, scores: Columns) -> LossEvaluation:
        """Return the mean loss at `scores`, and its derivatives."""
        logits = [[0.0] * len(self.y), *scores]
        # Subtracting each row's maximum keeps exp from overflowing.
        max_logits = reduce(compute_elementwise_max, logits)
        shifted_logits = [list(map(sub, column, max_logits)) for column in logits]
        exponentials = [list(map(exp, column)) for column in shifted_logits]
        # 1 − p cancels when p is near 1, so it is computed from the other classes' exponentials.
        other_sums = sum_other_columns(exponentials)
        totals = add_elementwise(exponentials[0], other_sums[0])
        probabilities = [list(map(truediv, column, totals)) for column in exponentials[1:]]
        complements = [list(map(truediv, column, totals)) for column in other_sums[1:]]
        # loss = log(total) − the shifted logit of the true class, and total = 1 + min(other_sums)
        log_totals = map(log1p, reduce(compute_elementwise_min, other_sums))
        own_logits = map(compress, shifted_logits, self.class_masks)
        total_loss = sum(log_totals) - sum(map(sum, own_logits))
        errors = [
            [-q if is_member else p for p, q, is_member in zip(*columns, strict=True)]
            for columns in zip(probabilities, complements, self.class_masks[1:], strict=True)
        ]

        def compute_curvature(k: int, m: int) -> list[float]:
            """Return pₖ (1 − pₖ) for each row if `k` equals `m`, and otherwise pₖ pₘ."""
            return list(map(mul, probabilities[k], complements[k] if k == m else probabilities[m]))

        return LossEvaluation(total_loss / len(self.y), errors, compute_curvature)

    def iter_margins(self, scores: Columns) -> Iterator[float]:
        """Yield the K − 1 margins of the first row, then those of the second row, and so on."""
        for label, logits in zip(self.y, zip(repeat(0.0), *scores), strict=True):
            yield from (logits[label] - logit for k, logit in enumerate(logits) if k != label)

    def select_rows(self, rows: slice) -> "SoftmaxLoss":
        """Return the same loss, on only the given `rows`."""
        return SoftmaxLoss(self.y[rows], self.output_count + 1)


Loss = SquaredLoss | LogisticLoss | SoftmaxLoss


def sum_other_columns(columns: Columns) -> Columns:
    """Return, for each column, the elementwise sum of all the other columns.

    >>> sum_other_columns([[1.0], [2.0], [4.0]])
    [[6.0], [5.0], [3.0]]
    """
    prefix_sums = list(accumulate(columns[:-1], add_elementwise))
    suffix_sums = list(accumulate(columns[:0:-1], add_elementwise))[::-1]
    return [suffix_sums[0], *map(add_elementwise, prefix_sums, suffix_sums[1:]), prefix_sums[-1]]


def add_elementwise(a: list[float], b: list[float]) -> list[float]:
    return list(map(add, a, b))


def compute_elementwise_max(a: list[float], b: list[float]) -> list[float]:
    return [x if x > y else y for x, y in zip(a, b, strict=True)]


def compute_elementwise_min(a: list[float], b: list[float]) -> list[float]:
    return [x if x < y else y for x, y in zip(a, b, strict=True)]
