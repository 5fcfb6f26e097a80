"""The cost as a function of the weights, with its gradient and its Hessian."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ..linalg import LdlFactorization, LinearOperator, Vector, add_scaled, dot, factorize_ldl
from ..options import ProgressCallback, discard_progress
from .losses import Loss, LossEvaluation
from .matrix import Columns, Matrix


class Iterate(NamedTuple):
    """A weight vector, with the scores, loss and cost that it gives."""

    w: list[float]
    scores: Columns
    loss: LossEvaluation
    cost: float  # the mean loss plus the penalty


class Objective:
    """The cost that a solver minimizes: the mean loss of the scores Xw, plus an L2 penalty.

    The weights w are one flat list, with a block for each class after the first. The penalty on a
    block is ½ Σ (rowᵀblock)², over the sparse `penalty_rows`.
    """

    def __init__(
        self, columns: Columns, loss: Loss, penalty_rows: Sequence[dict[int, float]] = ()
    ) -> None:
        self.X, self.loss, self.penalty_rows = Matrix(columns), loss, penalty_rows
        self.column_count = len(columns)
        self.weight_count = len(columns) * loss.output_count

    def split_by_class(self, w: Vector) -> list[Vector]:
        """Split the flat vector `w` into a block of `column_count` weights for each class."""
        size = self.column_count
        return [w[start : start + size] for start in range(0, len(w), size)]

    def compute_scores(self, w: Vector) -> Columns:
        """Return the column of scores Xw for each class's block of `w`."""
        return [self.X.multiply(block) for block in self.split_by_class(w)]

    def evaluate(self, w: list[float], scores: Columns | None = None) -> Iterate:
        """Return the scores, loss and cost at `w`. Pass known `scores` to avoid recomputing Xw."""
        scores = scores or self.compute_scores(w)
        loss = self.loss.evaluate(scores)
        return Iterate(w, scores, loss, loss.mean + self.compute_penalty(w))

    def compute_score_change_bound(self, step: Vector) -> float:
        """Return an upper bound on the change that `step` makes to any score or weight."""
        blocks = self.split_by_class(step)
        return float(max(dot(self.X.magnitude_bounds, list(map(abs, block))) for block in blocks))

    def compute_block_penalty_gradient(self, block: Vector) -> list[float]:
        """Return the gradient of the penalty on one class's `block` of weights."""
        gradient = [0.0] * len(block)
        for row in self.penalty_rows:
            product = sum(c * block[k] for k, c in row.items())
            for k, c in row.items():
                gradient[k] += product * c
        return gradient

    def compute_penalty_gradient(self, w: Vector) -> list[float]:
        """Return the gradient of the penalty at `w`.

        As in scikit-learn, softmax penalizes each class's deviation from the mean over all classes.
        """
        blocks = self.split_by_class(w)
        if self.loss.output_count > 1:
            class_count = self.loss.output_count + 1
            mean = [sum(weights) / class_count for weights in zip(*blocks, strict=True)]
            blocks = [add_scaled(block, mean, -1) for block in blocks]
        return [
            partial for block in blocks for partial in self.compute_block_penalty_gradient(block)
        ]

    def compute_penalty(self, w: Vector) -> float:
        """Return the penalty at `w`. It is quadratic, so it equals ½ wᵀ × its gradient."""
        return float(dot(w, self.compute_penalty_gradient(w))) / 2 if self.penalty_rows else 0.0

    def compute_gradient(self, w: Vector, errors: Columns) -> list[float]:
        """Return the gradient of the cost at `w`, where `errors` holds ∂loss/∂score per row."""
        totals = [total for column in errors for total in self.X.multiply_transposed(column)]
        return add_scaled(self.compute_penalty_gradient(w), totals, 1 / self.X.row_count)

    def compute_hessian(self, loss: LossEvaluation, report_progress: ProgressCallback) -> Columns:
        """Return the Hessian of the cost, at the scores where `loss` was evaluated.

        It has a block for each pair of score columns.
        """
        outputs = range(self.loss.output_count)
        blocks: dict[tuple[int, int], Columns] = {}
        for k in outputs:
            for m in range(k + 1):
                report_progress(f"second derivatives, part {len(blocks) + 1}")
                divisor = self.X.row_count if k == m else -self.X.row_count
                gram = self.X.compute_weighted_gram(loss.compute_curvature(k, m))
                blocks[k, m] = [[total / divisor for total in row] for row in gram]
        H = [
            [entry for m in outputs for entry in blocks[max(k, m), min(k, m)][i]]
            for k in outputs
            for i in range(self.column_count)
        ]
        if self.penalty_rows:
            H = [add_scaled(row, self.penalty_hessian[i], 1) for i, row in enumerate(H)]
        return H

    @cached_property
    def penalty_hessian(self) -> Columns:
        """The Hessian of the penalty, which is constant. Row i is the gradient at unit vector i."""
        indices = range(self.weight_count)
        return [self.compute_penalty_gradient([float(i == j) for j in indices]) for i in indices]

    def factorize_hessian(
        self, loss: LossEvaluation, report_progress: ProgressCallback = discard_progress
    ) -> LdlFactorization:
        """Return the Hessian's LDL factorization, dropping each column whose pivot is near 0."""
        H = self.compute_hessian(loss, report_progress)
        return factorize_ldl(
            H, lambda k, pivot, *_: not pivot > max(1e-15 * H[k][k], 1e-250), report_progress
        )

    def make_hessian_operator(self, loss: LossEvaluation) -> LinearOperator:
        """Return the function v → Hv, for the cost's Hessian H where `loss` was evaluated.

        The function multiplies by X and by Xᵀ, and never forms H.
        """
        outputs = range(self.loss.output_count)

        def compute_signed_curvature(k: int, m: int) -> list[float]:
            """Return ∂²loss/∂scoreₖ∂scoreₘ for each row."""
            magnitudes = loss.compute_curvature(k, m)
            return magnitudes if k == m else [-magnitude for magnitude in magnitudes]

        curvatures = [  # indexed by [k][row][m]
            list(zip(*(compute_signed_curvature(k, m) for m in outputs), strict=True))
            for k in outputs
        ]

        def multiply_hessian(v: Vector) -> list[float]:
            """Return Hv: the change in the gradient when the weights change by `v`."""
            score_changes = list(zip(*self.compute_scores(v), strict=True))
            error_changes = [list(map(dot, rows, score_changes)) for rows in curvatures]
            return self.compute_gradient(v, error_changes)

        return multiply_hessian
