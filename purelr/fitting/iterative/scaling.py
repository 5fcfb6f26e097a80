"""Convert exact terms to the scaled float columns that a solver needs, and its weights back."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from ...data.parsing.fixed_point import FixedPointColumn
from ..basis import ONE, ZERO, LinearCombination, add_to_intercept, sum_combinations, to_float
from ..least_squares.design_matrix import ColumnScale, DesignMatrix, compute_column_scale
from ..least_squares.gram_matrix import GramMatrix
from ..linalg import LdlFactorization, Vector, dot
from ..results.result import FitStatus, Solution
from .losses import LogisticLoss, Loss, SoftmaxLoss, SquaredLoss
from .matrix import Columns
from .objective import Iterate, Objective


class ScaledProblem(NamedTuple):
    """An objective on scaled float columns, and their relation to the design matrix."""

    design: DesignMatrix
    objective: Objective
    combinations: list[LinearCombination]  # each column, in the centred terms
    y_centre: Decimal  # subtracted from y
    scales: Sequence[ColumnScale] = ()  # of each column, if the columns are standardised

    def to_centred_weights(self, w: Vector) -> list[LinearCombination]:
        """Convert weights `w` of the scaled columns to weights of the centred terms, per class."""
        return [
            sum_combinations(self.combinations, dict(enumerate(map(Decimal, block))))
            for block in self.objective.split_by_class(w)
        ]

    def to_scaled_weights(self, uncentred_weights: list[float]) -> list[float]:
        """Convert one class's `uncentred_weights` to weights of the standardised columns.

        Return them unchanged if this problem's columns are not standardised.
        """
        if not self.scales:
            return uncentred_weights
        w = list(map(Decimal, uncentred_weights))
        scaled_weights = [w[j] * scale.deviation for j, scale in enumerate(self.scales)]
        scaled_weights[0] += dot(w, [scale.mean for scale in self.scales])
        return list(map(to_float, scaled_weights))

    def build_solution(self, iterate: Iterate, status: FitStatus, costs: list[float]) -> Solution:
        """Return the solution at the final `iterate`, without variances or diagnostics."""
        weights = [
            add_to_intercept(class_weights, self.y_centre)
            for class_weights in self.to_centred_weights(iterate.w)
        ]
        deviance = 2 * self.design.row_count * Decimal(iterate.loss.mean)
        return Solution(status, weights, costs, deviance, variances=None, scores=iterate.scores)

    def compute_variances(self, hessian: LdlFactorization) -> list[LinearCombination]:
        """Return the variances of the uncentred weights, for each block of weights.

        They are derived from the covariance matrix (N H)⁻¹, where N is the row count and `hessian`
        is the factorization of H.
        """
        directions, variances = [], []
        for k in hessian.kept_indices:
            directions.append(self.to_centred_weights(hessian.get_inverse_lower_row(k)))
            variances.append(1 / Decimal(hessian.pivots[k] * self.design.row_count))
        return [
            self.design.compute_variances(zip(class_directions, variances, strict=True))
            for class_directions in zip(*directions, strict=True)
        ]


def build_scaled_problem(
    design: DesignMatrix, columns: Columns, combinations: list[LinearCombination], y_centre: Decimal
) -> ScaledProblem:
    """Return a ScaledProblem on `columns`, with the loss and penalty that `design` requires.

    `combinations[k]` gives column k as a linear combination of the centred terms. A linear model's
    targets have `y_centre` subtracted.
    """
    y, class_count = design.dataset.y, len(design.dataset.classes)
    loss: Loss
    if not class_count:
        loss = SquaredLoss(y.subtract(y_centre).to_floats())
    elif class_count == 2:
        loss = LogisticLoss(y.numerators)
    else:
        loss = SoftmaxLoss(y.numerators, class_count)
    penalty_rows = []
    if design.penalties:
        expansions = list(map(design.to_uncentred_weights, combinations))
        penalty_rows = [
            {k: float(c) for k, c in row.items()} for row in design.build_penalty_rows(expansions)
        ]
    return ScaledProblem(design, Objective(columns, loss, penalty_rows), combinations, y_centre)


def build_unscaled_problem(design: DesignMatrix, kept_indices: list[int]) -> ScaledProblem:
    """Return the problem on the uncentred terms at `kept_indices`, in their original units."""
    columns, expansions = (
        design.compute_uncentred_columns(),
        design.basis.expand_terms(inverse=True),
    )
    float_columns = [columns[t].to_floats() for t in kept_indices]
    return build_scaled_problem(design, float_columns, [expansions[t] for t in kept_indices], ZERO)


def build_standardised_problem(design: DesignMatrix, kept_indices: list[int]) -> ScaledProblem:
    """Return the problem on the uncentred terms at `kept_indices`, with standardised columns.

    The intercept's column stays 1. In a model with no intercept, the columns are scaled but not
    centred, because subtracting a mean would introduce an intercept.
    """
    term_columns = design.compute_uncentred_columns()
    expansions = design.basis.expand_terms(inverse=True)
    columns, combinations, scales = [], [], []
    for t in kept_indices:
        mean, deviation = compute_column_scale(term_columns[t])
        if not (design.basis.has_intercept and design.basis.terms[t]):
            mean = ZERO
        divisor = to_float(deviation)
        columns.append([x / divisor for x in term_columns[t].subtract(mean).to_floats()])
        combination = add_to_intercept(expansions[t], -mean)
        combinations.append({k: c / deviation for k, c in combination.items()})
        scales.append(ColumnScale(mean, deviation))
    return build_scaled_problem(design, columns, combinations, ZERO)._replace(scales=scales)


def build_preconditioned_problem(
    design: DesignMatrix, gram: GramMatrix | None, kept_indices: list[int], use_cg: bool = False
) -> ScaledProblem:
    """Return a well-conditioned problem for Newton's method: the centred terms, each normalized.

    A term that is nearly collinear with earlier terms is replaced by its orthogonal component,
    which the exact Gram matrix can resolve and floats cannot.
    """
    columns, combinations = [], []
    for t in kept_indices:
        column, combination = design.columns[t], {t: ONE}
        if gram and gram.factorization.pivots[t] * 10**6 < gram.normal_matrix[t][t]:
            combination = gram.get_orthogonal_component(t)
            column = combine_columns(design.columns, combination)
        # Conjugate gradients need columns of equal norm. Otherwise the median is the better scale,
        # because it is robust to outliers.
        scale = compute_root_mean_square(column) if use_cg else estimate_median_magnitude(column)
        if design.penalties:
            expansion = design.to_uncentred_weights(combination)
            penalty = sum(design.penalties.get(k, ZERO) * c * c for k, c in expansion.items())
            scale = (scale * scale + penalty).sqrt()
        factor = to_float(1 / (scale * column.denominator))
        columns.append([n * factor for n in column.numerators])
        combinations.append(
            {k: c * Decimal(factor) * column.denominator for k, c in combination.items()}
        )
    return build_scaled_problem(design, columns, combinations, design.y_centre)


def compute_root_mean_square(column: FixedPointColumn) -> Decimal:
    mean_square = Decimal(dot(column.numerators, column.numerators)) / len(column.numerators)
    return mean_square.sqrt() / column.denominator


def estimate_median_magnitude(column: FixedPointColumn) -> Decimal:
    """Return the median nonzero magnitude in a sample of `column`.

    If the sample is all zeros, return the largest magnitude in the whole column.
    """
    magnitudes = sorted(filter(None, map(abs, column.sample_numerators())))
    numerator = magnitudes[len(magnitudes) // 2] if magnitudes else max(map(abs, column.numerators))
    return Decimal(numerator) / column.denominator


def combine_columns(
    columns: list[FixedPointColumn], combination: LinearCombination
) -> FixedPointColumn:
    """Return the column Σ combination[k] × columns[k], in high-precision integer arithmetic.

    Each coefficient keeps at least 40 significant digits.
    """
    weights = [c / columns[k].denominator for k, c in combination.items()]
    decimal_digits = max(0, 40 - min(weight.adjusted() for weight in weights))
    integer_weights = [int(weight.scaleb(decimal_digits)) for weight in weights]
    rows = zip(*(columns[k].numerators for k in combination), strict=True)
    totals = [dot(row, integer_weights) for row in rows]
    # Keep about 60 digits of the largest total.
    digit_count = max(map(abs, totals)).bit_length() * 3 // 10
    divisor = 10 ** min(decimal_digits, max(0, digit_count - 60))
    return FixedPointColumn([total // divisor for total in totals], 10**decimal_digits // divisor)
