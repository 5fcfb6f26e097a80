"""Linear algebra on lists. The direct methods accept floats or Decimals."""

import math
from collections.abc import Callable, Sequence
from operator import mul
from typing import Any, NamedTuple

from .options import ProgressCallback

Scalar = Any  # a float, an int or a Decimal; floats and Decimals never mix in one call
Vector = Sequence[Scalar]
LinearOperator = Callable[[Vector], list[float]]  # the function v → Av, for some matrix A

MAX_POWER_ITERATIONS = 200


def sum_products(a: Vector, b: Vector) -> Scalar:
    """Return the dot product of `a` and `b`. It replaces `math.sumprod` on Python 3.11."""
    return sum(map(mul, a, b))


dot: Callable[[Vector, Vector], Scalar] = getattr(math, "sumprod", sum_products)


def add_scaled(x: Vector, y: Vector, scale: Scalar) -> list[Scalar]:
    """Return the vector x + scale × y."""
    return [xi + scale * yi for xi, yi in zip(x, y, strict=True)]


def expand_lower_triangle(lower: list[list[Scalar]]) -> list[list[Scalar]]:
    """Return the symmetric matrix whose lower triangle, including the diagonal, is `lower`."""
    return [row + [below[i] for below in lower[i + 1 :]] for i, row in enumerate(lower)]


class LdlFactorization(NamedTuple):
    """The factorization A = LDLᵀ of a positive semidefinite matrix, without its dependent columns.

    For A = XᵀX, it is the Gram–Schmidt orthogonalization of X. The component of column k that is
    orthogonal to the kept columns before it is the linear combination of columns 0 … k with the
    coefficients `inverse_lower[k]`, and its squared norm is `pivots[k]`.
    """

    pivots: list[Scalar]  # the diagonal of D
    inverse_lower: list[list[Scalar]]  # the rows of L⁻¹, each up to the diagonal
    kept_indices: list[int]  # of the linearly independent columns

    @property
    def is_full_rank(self) -> bool:
        return len(self.kept_indices) == len(self.pivots)

    @property
    def dropped_indices(self) -> list[int]:
        return sorted(set(range(len(self.pivots))) - set(self.kept_indices))

    def get_inverse_lower_row(self, k: int) -> list[Scalar]:
        """Return row `k` of L⁻¹, including the zeros after the diagonal."""
        return self.inverse_lower[k] + [0] * (len(self.pivots) - k - 1)

    def solve(self, b: Vector) -> list[Scalar]:
        """Return the solution x of Ax = b, with 0 for each dropped column."""
        x = [0 * value for value in b]  # zeros of the same type as b
        for k in self.kept_indices:
            row = self.inverse_lower[k]
            x[: k + 1] = add_scaled(x[: k + 1], row, dot(row, b[: k + 1]) / self.pivots[k])
        return x


def factorize_ldl(
    matrix: list[list[Scalar]],
    is_dependent: Callable[[int, Scalar, Vector, list[int]], bool],
    report_progress: ProgressCallback,
) -> LdlFactorization:
    """Return the LDL factorization of a positive semidefinite `matrix`, from its lower triangle.

    This is the slides' forward elimination. Such a matrix needs no row swaps, and its symmetry
    halves the work. Column k is dropped if `is_dependent(k, pivot, inverse_row, kept_indices)`.
    """
    pivots: list[Scalar] = []
    inverse_lower: list[list[Scalar]] = []
    kept_indices: list[int] = []
    lower_rows: list[list[Scalar]] = []  # the kept rows of L, before the diagonal
    inverse_columns: list[list[Scalar]] = []  # the kept columns of L⁻¹, from the diagonal down
    for k, row in enumerate(matrix):
        report_progress(f"eliminating column {k + 1} of {len(matrix)}")
        entries: list[Scalar] = []  # row k of LD: each entry just before it is eliminated
        for j, lower_row in zip(kept_indices, lower_rows, strict=True):
            entries.append(row[j] - dot(entries, lower_row))
        multipliers = [entry / pivots[j] for entry, j in zip(entries, kept_indices, strict=True)]
        scalar_type = type(row[k])
        inverse_row = [scalar_type(0)] * k + [scalar_type(1)]
        for i, j in enumerate(kept_indices):
            inverse_row[j] = -dot(multipliers[i:], inverse_columns[i])
        pivots.append(row[k] - dot(entries, multipliers))
        inverse_lower.append(inverse_row)
        if not is_dependent(k, pivots[k], inverse_row, kept_indices):
            kept_indices.append(k)
            lower_rows.append(multipliers)
            inverse_columns.append([])
            for j, inverse_column in zip(kept_indices, inverse_columns, strict=True):
                inverse_column.append(inverse_row[j])
    return LdlFactorization(pivots, inverse_lower, kept_indices)


def solve_by_conjugate_gradients(
    multiply: LinearOperator,
    b: Vector,
    precondition: LinearOperator,
    tolerance: float,
    max_iterations: int,
) -> list[float] | None:
    """Solve Ax = b by preconditioned conjugate gradients, to the relative residual `tolerance`.

    `multiply(v)` is Av, and `precondition(v)` approximates A⁻¹v. Return None if convergence takes
    `max_iterations` or more iterations, or if A is not positive definite in floating point.
    """
    x, residual = [0.0] * len(b), b
    direction = precondition(residual)
    squared_norm = initial_squared_norm = dot(residual, direction)
    for _ in range(max_iterations):
        if squared_norm <= tolerance**2 * initial_squared_norm:
            return x
        product = multiply(direction)
        curvature = dot(direction, product)
        if not curvature > 0:
            break
        x = add_scaled(x, direction, squared_norm / curvature)
        residual = add_scaled(residual, product, -squared_norm / curvature)
        preconditioned = precondition(residual)
        squared_norm, previous_squared_norm = dot(residual, preconditioned), squared_norm
        direction = add_scaled(preconditioned, direction, squared_norm / previous_squared_norm)
    return None


def estimate_largest_eigenvalue(multiply: LinearOperator, dimension: int) -> float:
    """Estimate the largest eigenvalue of a positive semidefinite matrix A by power iteration.

    `multiply(v)` is Av, for a vector of length `dimension`.
    """
    v = [math.sin(j + 1) for j in range(dimension)]  # arbitrary, with no regular pattern
    eigenvalue = 0.0
    for _ in range(MAX_POWER_ITERATIONS):
        product = multiply(v)
        eigenvalue, previous_eigenvalue = math.hypot(*product) / math.hypot(*v), eigenvalue
        if abs(eigenvalue - previous_eigenvalue) <= 1e-7 * eigenvalue:
            break
        v = [x / eigenvalue for x in product]
    return eigenvalue
