"""The design matrix: a model's terms evaluated on one dataset, and the penalty on their weights."""

from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from ...common.formatting import make_names_unique
from ...data.features import Dataset
from ...data.parsing.fixed_point import FixedPointColumn
from ..basis import (
    ONE,
    ZERO,
    Basis,
    LinearCombination,
    choose_centre,
    round_to_precision,
    sum_combinations,
)
from ..linalg import dot
from ..options import FitOptions


class DesignMatrix(NamedTuple):
    """The columns of a model's centred terms, and their relation to the uncentred terms."""

    dataset: Dataset
    basis: Basis
    names: list[str]  # of the terms
    columns: list[FixedPointColumn]
    expansions: list[LinearCombination]  # each centred term, in the uncentred terms
    y_centre: Decimal  # subtracted from y before solving, and added to the intercept afterwards
    penalties: LinearCombination  # the cost includes ½ Σ penalties[t] wₜ², for uncentred weights w

    @property
    def row_count(self) -> int:
        return len(self.dataset.y.numerators)

    @property
    def term_indices(self) -> list[int]:
        return list(range(len(self.names)))

    def to_uncentred_weights(self, weights: LinearCombination) -> LinearCombination:
        """Convert `weights` of the centred terms to equivalent weights of the uncentred terms."""
        return sum_combinations(self.expansions, weights)

    def compute_uncentred_columns(self) -> list[FixedPointColumn]:
        """Return a column of values for each uncentred term."""
        basis = self.basis.to_uncentred()
        return basis.evaluate_terms(self.dataset.columns, self.row_count, round_to_precision)

    def build_penalty_rows(self, expansions: list[LinearCombination]) -> list[LinearCombination]:
        """Return sparse rows for which the L2 penalty on the weights w equals ½ Σ (rowᵀw)².

        w[k] is the weight of column k, and `expansions[k]` gives that column as a linear
        combination of the uncentred terms. The list is empty if the fit has no penalty.
        """
        square_roots = {t: penalty.sqrt() for t, penalty in self.penalties.items()}
        rows: dict[int, LinearCombination] = {t: {} for t in square_roots}
        for k, expansion in enumerate(expansions):
            for t, c in expansion.items():
                if c and t in square_roots:
                    rows[t][k] = c * square_roots[t]
        return list(rows.values())

    def compute_variances(
        self, components: Iterable[tuple[LinearCombination, Decimal]]
    ) -> LinearCombination:
        """Return the variance of each uncentred weight.

        `components` holds pairs (direction, variance), for which the covariance matrix of the
        centred weights is Σ variance × direction directionᵀ.
        """
        variances: LinearCombination = {}
        for direction, variance in components:
            for t, c in self.to_uncentred_weights(direction).items():
                variances[t] = variances.get(t, ZERO) + c * c * variance
        return variances


def build_design_matrix(dataset: Dataset, basis: Basis, options: FitOptions) -> DesignMatrix:
    """Evaluate `basis` on `dataset`, and derive each term's penalty from `options`."""
    row_count = len(dataset.y.numerators)
    design = DesignMatrix(
        dataset=dataset,
        basis=basis,
        names=make_names_unique(basis.format_term_names(dataset.get_column_names())),
        columns=basis.evaluate_terms(dataset.columns, row_count, round_to_precision),
        expansions=basis.expand_terms(),
        y_centre=choose_centre(dataset.y) if basis.has_intercept and not dataset.classes else ZERO,
        penalties={},
    )
    if not options.l2:
        return design
    # A standardised column's weight is the uncentred weight times the column's standard deviation.
    deviations = [ONE] * len(basis.terms)
    if options.standardise:
        deviations = [
            compute_column_scale(column).deviation for column in design.compute_uncentred_columns()
        ]
    l2 = Decimal(str(options.l2))
    penalties = {t: l2 * deviations[t] ** 2 for t, term in enumerate(basis.terms) if term}
    return design._replace(penalties=penalties)


class ColumnScale(NamedTuple):
    """The parameters that standardise a column, as (x − mean) / deviation."""

    mean: Decimal
    deviation: Decimal


def compute_column_scale(column: FixedPointColumn) -> ColumnScale:
    """Return the mean and standard deviation of `column`.

    If the column is constant up to rounding error, the deviation is |mean|, or 1 if that is 0.
    """
    numerators, denominator = column.numerators, column.denominator
    N, total = len(numerators), sum(numerators)
    mean = Decimal(total) / (N * denominator)
    deviation = Decimal(N * dot(numerators, numerators) - total**2).sqrt() / (N * denominator)
    if not deviation or is_numerically_constant(column, deviation, abs(mean)):
        deviation = abs(mean) or ONE
    return ColumnScale(mean, deviation)


def is_numerically_constant(column: FixedPointColumn, spread: Decimal, magnitude: Decimal) -> bool:
    """Whether `column` varies only by float rounding error, as with 0.3 and 0.1 + 0.2.

    This is true if its denominator exceeds 10¹² and `spread` is below 1e-15 × `magnitude`.
    """
    return column.denominator > 10**12 and spread < magnitude / 10**15
