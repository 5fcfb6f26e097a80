"""Three direct least-squares solvers, which give the same weights, and the weights' variances.

The default solver reuses the Gram matrix's factorization. The other two call `slides` on Decimals.
"""

__lazy_modules__ = ["purelr.slides.multivariate", "purelr.slides.univariate"]

from decimal import Decimal, getcontext

from ...data.parsing.fixed_point import FixedPointColumn
from ...slides.multivariate import normal_equations
from ...slides.univariate import closed_form
from ..basis import ONE, ZERO, LinearCombination, add_to_intercept, to_float
from ..linalg import Scalar, add_scaled, dot
from ..results.model import MAX_INTERVAL_TERMS, Uncertainty
from ..results.result import FitStatus, Solution
from .design_matrix import DesignMatrix
from .gram_matrix import GramMatrix


def solve_from_factorization(design: DesignMatrix, gram: GramMatrix) -> Solution:
    """Solve XᵀXθ = Xᵀy with the LDL factorization in `gram`."""
    Xty = gram.products[-1][:-1]
    theta = gram.factorization.solve(Xty)
    if gram.uses_floats:  # iterative refinement: each pass gains about 10 digits
        for _ in range(getcontext().prec // 10 - 1):
            residual = [b - dot(row, theta) for row, b in zip(gram.normal_matrix, Xty, strict=True)]
            theta = add_scaled(theta, gram.factorization.solve(residual), 1)
    return build_least_squares_solution(
        design, gram, {t: theta[t] for t in gram.factorization.kept_indices}
    )


def solve_closed_form(design: DesignMatrix, gram: GramMatrix) -> Solution:
    """Fit one feature and an intercept with the closed form of slide 10."""
    xs = to_decimals(design.columns[1])
    ys = to_decimals(design.dataset.y.subtract(design.y_centre))
    if design.penalties:
        # The penalty only adds N × l2 to Σ(x − x̄)². Two extra points at (x̄ ± offset, ȳ) do too.
        offset = (design.row_count * design.penalties[1] / 2).sqrt()
        x_mean, y_mean = sum(xs, ZERO) / len(xs), sum(ys, ZERO) / len(ys)
        xs, ys = [*xs, x_mean - offset, x_mean + offset], [*ys, y_mean, y_mean]
    return build_least_squares_solution(
        design, gram, dict(enumerate(map(Decimal, closed_form(xs, ys))))
    )


def solve_normal_equations(design: DesignMatrix, gram: GramMatrix) -> Solution:
    """Fit the kept terms with the normal equations of slide 14."""
    kept_indices = gram.factorization.kept_indices
    columns = [to_decimals(design.columns[t]) for t in kept_indices]
    X = [list(row) for row in zip(*columns, strict=True)]
    y = to_decimals(design.dataset.y.subtract(design.y_centre))
    # The penalty is equivalent to extra rows, each with a target of 0.
    row_scale = Decimal(design.row_count).sqrt()
    for penalty_row in design.build_penalty_rows(design.expansions):
        X.append([row_scale * penalty_row.get(t, ZERO) for t in kept_indices])
        y.append(ZERO)
    theta = map(Decimal, normal_equations(X, y))
    return build_least_squares_solution(design, gram, dict(zip(kept_indices, theta, strict=True)))


def to_decimals(column: FixedPointColumn) -> list[Scalar]:
    """Return the values of `column` as Decimals, at the current precision."""
    return [Decimal(n) / column.denominator for n in column.numerators]


def build_least_squares_solution(
    design: DesignMatrix, gram: GramMatrix, weights: LinearCombination
) -> Solution:
    """Return the converged Solution for the centred `weights`, with its cost and variances.

    In an unpenalized fit, a weight that is only rounding error becomes 0. `design.y_centre` is
    added back to the intercept.
    """
    # Rounding turns a weight of exactly 0 into about 1e-60, so such weights are reset to 0.
    threshold = ZERO if design.penalties else gram.column_norms[-1] / 10**40
    weights = {
        t: weight if abs(weight) * gram.column_norms[t] > threshold else ZERO
        for t, weight in weights.items()
    }
    rss = compute_residual_sum_of_squares(gram, weights)
    uncentred_weights = design.to_uncentred_weights(weights)
    penalty = sum(c * uncentred_weights.get(t, ZERO) ** 2 for t, c in design.penalties.items())
    return Solution(
        status=FitStatus.CONVERGED,
        weights=[add_to_intercept(weights, design.y_centre)],
        costs=[to_float((rss / design.row_count + penalty) / 2)],
        deviance=rss,
        variances=compute_weight_variances(design, gram, rss),
    )


def compute_residual_sum_of_squares(gram: GramMatrix, weights: LinearCombination) -> Decimal:
    """Return Σ (ŷ − y)² from the Gram matrix alone, or 0 if the sum is only rounding error."""
    w = [weights.get(t, ZERO) for t in range(len(gram.normal_matrix))] + [-ONE]
    rss: Decimal = dot(w, [dot(row, w) for row in gram.products])
    return rss if rss > dot(list(map(abs, w)), gram.column_norms) ** 2 / 10**50 else ZERO


def compute_weight_variances(
    design: DesignMatrix, gram: GramMatrix, rss: Decimal
) -> list[LinearCombination] | None:
    """Return the diagonal of σ²(XᵀX)⁻¹ for the uncentred weights, as a list of one row.

    σ² is the residual sum of squares `rss` per degree of freedom. Return None if there are no
    degrees of freedom, or if the fit is penalized.
    """
    pivots, _, kept_indices = gram.factorization
    degrees_of_freedom = design.row_count - len(kept_indices)
    if design.penalties or degrees_of_freedom <= 0:
        return None
    residual_variance = rss / degrees_of_freedom
    components = (
        (gram.get_orthogonal_component(t), residual_variance / pivots[t]) for t in kept_indices
    )
    return [design.compute_variances(components)]


def compute_prediction_uncertainty(
    design: DesignMatrix, gram: GramMatrix, rss: Decimal
) -> Uncertainty | None:
    """Return the residual standard deviation and the weight covariance, for prediction intervals.

    `rss` is the residual sum of squares. Return None if there are over MAX_INTERVAL_TERMS terms.
    """
    pivots, _, kept_indices = gram.factorization
    if len(pivots) > MAX_INTERVAL_TERMS:
        return None
    degrees_of_freedom = design.row_count - len(kept_indices)
    residual_variance = rss / degrees_of_freedom
    covariance_factors = []
    for t in kept_indices:
        deviation = (residual_variance / pivots[t]).sqrt()
        direction = gram.factorization.get_inverse_lower_row(t)
        covariance_factors.append([float(c * deviation) for c in direction])
    return Uncertainty(float(residual_variance.sqrt()), degrees_of_freedom, covariance_factors)


def compute_variance_inflation_factors(
    design: DesignMatrix, gram: GramMatrix
) -> dict[str, float] | None:
    """Return the variance inflation factor of each kept term except the intercept, by name.

    The factor is 1 / (1 − R²), for the regression of that term on the others. Return None unless
    the model has an intercept and degree 1, because only then does centring leave every other
    weight unchanged.
    """
    if not design.basis.has_intercept or len(design.basis.terms[-1]) > 1:
        return None
    pivots, inverse_lower, kept_indices = gram.factorization
    factors = {}
    for i, t in enumerate(kept_indices[1:], start=1):
        # VIF = Σ (x − x̄)² × (XᵀX)⁻¹ₜₜ
        sum_of_squares = gram.products[t][t] - gram.products[0][t] ** 2 / design.row_count
        inverse_diagonal = sum(inverse_lower[k][t] ** 2 / pivots[k] for k in kept_indices[i:])
        factors[design.names[t]] = float(sum_of_squares * inverse_diagonal)
    return factors
