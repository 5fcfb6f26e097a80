"""A model's polynomial terms, built from centred columns.

For a column such as a timestamp, x, x² and x³ are collinear to within floating-point precision,
but the powers of (x − median) are not. So a model is fitted, saved and applied in centred terms.
It is expanded into uncentred terms, such as x², only for display.
"""

import math
from collections import Counter
from collections.abc import Callable
from decimal import Decimal, getcontext
from operator import mul
from typing import NamedTuple

from ..data.features import Dataset
from ..data.parsing.fixed_point import FixedPointColumn
from ..slides import polynomial

Term = tuple[int, ...]  # the indexes of the columns that are multiplied; () is the intercept
LinearCombination = dict[int, Decimal]  # term index → coefficient

ZERO, ONE = Decimal(0), Decimal(1)
BASE_PRECISION = 60  # decimal digits


class Basis(NamedTuple):
    """A model's terms, and the centre that is subtracted from each column before multiplying."""

    terms: list[Term]  # in order of degree
    centres: list[Decimal]

    @property
    def has_intercept(self) -> bool:
        return () in self.terms[:1]

    def to_uncentred(self) -> "Basis":
        """Return a basis with the same terms, in which every centre is 0."""
        return Basis(self.terms, [ZERO] * len(self.centres))

    def evaluate_terms(
        self,
        columns: list[FixedPointColumn],
        row_count: int,
        round_column: Callable[[FixedPointColumn], FixedPointColumn] = lambda column: column,
    ) -> list[FixedPointColumn]:
        """Return a column of values for each term, computed from the feature `columns`.

        The values are exact, unless `round_column` rounds each intermediate result.
        """
        centred_columns = [
            round_column(column.subtract(centre))
            for column, centre in zip(columns, self.centres, strict=True)
        ]
        # With no intercept, every term must be 0 at x = 0, so its first factor is not centred.
        first_factors = centred_columns if self.has_intercept else map(round_column, columns)
        products: dict[Term, FixedPointColumn] = {
            (j,): column for j, column in enumerate(first_factors)
        }
        products[()] = FixedPointColumn([1] * row_count)
        for term in self.terms:
            for degree in range(2, len(term) + 1):
                if term[:degree] not in products:
                    prefix, factor = products[term[: degree - 1]], centred_columns[term[degree - 1]]
                    products[term[:degree]] = round_column(multiply_columns(prefix, factor))
        return [products[term] for term in self.terms]

    def expand_terms(self, inverse: bool = False) -> list[LinearCombination]:
        """Return each centred term as a linear combination of the uncentred terms.

        With `inverse`, return each uncentred term as a linear combination of the centred terms.
        """
        sign = 1 if inverse else -1
        term_indices = {term: t for t, term in enumerate(self.terms)}
        uncentred_factor_count = 0 if self.has_intercept else 1
        expansions = []
        for term in self.terms:
            monomials = {term[:uncentred_factor_count]: ONE}
            for j in term[uncentred_factor_count:]:  # multiply by (xⱼ + sign × centreⱼ)
                product = {(*monomial, j): c for monomial, c in monomials.items()}
                for monomial, c in monomials.items():
                    product[monomial] = product.get(monomial, 0) + sign * self.centres[j] * c
                monomials = product
            expansions.append({term_indices[monomial]: c for monomial, c in monomials.items()})
        return expansions

    def format_term_names(self, column_names: list[str]) -> list[str]:
        """Return the name of each term, such as "intercept", "x" or "a^2*b"."""

        def format_term(term: Term) -> str:
            factors = [
                column_names[j] if exponent == 1 else f"{column_names[j]}^{exponent}"
                for j, exponent in Counter(term).items()
            ]
            return "*".join(factors) or "intercept"

        return list(map(format_term, self.terms))

    def compute_decimal_precision(self, columns: list[FixedPointColumn]) -> int:
        """Return the number of Decimal digits needed to fit this basis to the feature `columns`.

        It is BASE_PRECISION, plus an allowance for cancellation when the terms are uncentred.
        """
        cancelled_digits = 0
        for column, centre in zip(columns, self.centres, strict=True):
            if centre:
                sample = column.sample_numerators()
                value_range = column.to_decimal(max(sample) - min(sample) or 1)
                offset_digits = centre.adjusted() - value_range.adjusted() + 1
                cancelled_digits = max(cancelled_digits, offset_digits)
        return BASE_PRECISION + 2 * cancelled_digits * len(self.terms[-1])


def build_basis(dataset: Dataset, degree: int, fit_intercept: bool) -> Basis:
    """Return a basis of the dataset's columns, and products of numeric columns up to `degree`.

    The first term is the intercept, if `fit_intercept` is set.
    """
    column_features = [feature for feature in dataset.features for _ in feature.get_column_names()]
    numeric_indices = [j for j, feature in enumerate(column_features) if feature.levels is None]
    terms: list[Term] = [()] if fit_intercept else []
    terms += [(j,) for j in range(len(dataset.columns))]
    for term in polynomial.terms(len(numeric_indices), degree)[1 + len(numeric_indices) :]:
        terms.append(tuple(numeric_indices[i - 1] for i in term))
    return Basis(terms, [choose_centre(column) for column in dataset.columns])


def choose_centre(column: FixedPointColumn) -> Decimal:
    """Return the value to subtract from `column`: the median of a sample of its rows.

    Return 0 instead if the sample's lower quartile is negative and its upper quartile is positive.
    """
    sample = sorted(column.sample_numerators())
    quartile_index = len(sample) // 4
    is_centred = sample[quartile_index] < 0 < sample[-1 - quartile_index]
    return ZERO if is_centred else column.estimate_median()


def multiply_columns(a: FixedPointColumn, b: FixedPointColumn) -> FixedPointColumn:
    """Return the exact elementwise product of two columns."""
    numerators = list(map(mul, a.numerators, b.numerators))
    return FixedPointColumn(numerators, a.denominator * b.denominator)


def round_to_precision(column: FixedPointColumn) -> FixedPointColumn:
    """Round `column` to the current Decimal precision, relative to its median magnitude.

    A column with a small denominator is returned unchanged. All values share that denominator, so
    without rounding a single 1e-300 gives every numerator 300 digits, and its sixth power 1,800
    digits, which is very slow.
    """
    precision = getcontext().prec
    if column.denominator.bit_length() < 3 * precision:
        return column
    magnitudes = sorted(set(map(abs, column.sample_numerators())) - {0}) or [1]
    median_magnitude = Decimal(magnitudes[len(magnitudes) // 2]) / column.denominator
    denominator = 10 ** max(0, precision - median_magnitude.adjusted())
    if denominator >= column.denominator:
        return column
    # Round each value to the nearest multiple of 1 / denominator.
    numerators = [(2 * n * denominator // column.denominator + 1) // 2 for n in column.numerators]
    divisor = math.gcd(denominator, *numerators)
    return FixedPointColumn([n // divisor for n in numerators], denominator // divisor)


def sum_combinations(
    combinations: list[LinearCombination], weights: LinearCombination
) -> LinearCombination:
    """Return the linear combination Σₖ weights[k] × combinations[k].

    A coefficient that cancels to within rounding error becomes exactly 0.
    """
    addends: dict[int, list[Decimal]] = {}
    for k, weight in weights.items():
        for t, c in combinations[k].items():
            addends.setdefault(t, []).append(weight * c)
    tolerance = Decimal(10) ** (30 - getcontext().prec)
    totals = {t: sum(values, ZERO) for t, values in addends.items()}
    return {
        t: total if abs(total) > tolerance * max(map(abs, addends[t])) else ZERO
        for t, total in totals.items()
    }


def add_to_intercept(weights: LinearCombination, offset: Decimal) -> LinearCombination:
    """Return `weights`, with `offset` added to the weight of term 0."""
    return sum_combinations([weights, {0: offset}], {0: ONE, 1: ONE}) if offset else weights


def to_float(value: Decimal) -> float:
    """Convert `value` to a float.

    Raise OverflowError if `value` is nonzero and its magnitude is outside [1e-299, 1e300).
    """
    if value and not -300 < value.adjusted() < 300:
        raise OverflowError(f"{value:.3e} is outside the supported range of floats")
    return float(value) + 0.0  # adding 0 turns −0.0 into 0.0
