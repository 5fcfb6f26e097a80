"""The guards: they check what the slides take for granted. You can skip this file.

A guard returns nothing. It raises a ValueError where a formula would give an answer that looks
right but is wrong. An inf or a nan that comes out as inf or nan needs no guard.
"""

from .precision import DIGITS, estimate_rounding_error, measure_spread

TYPE_CHECKING = False  # MicroPython has no typing module
if TYPE_CHECKING:
    from collections.abc import Callable, Sized

INFINITY = float("inf")

# Lengths and shapes


def require_same_length(a: list[float], b: list[float]) -> None:
    if len(a) != len(b):
        raise ValueError(f"the lengths differ: the vectors have {len(a)} and {len(b)} entries")


def require_examples(X: "Sized", y: "Sized", X_name: str = "X", y_name: str = "y") -> None:
    """Require at least one row in X, and one value in y for each row."""
    if len(X) != len(y):
        raise ValueError(
            f"the lengths differ: {X_name} has {len(X)} rows, but {y_name} has {len(y)} values"
        )
    if len(X) == 0:
        raise ValueError(f"{X_name} has no rows")


def require_points(xs: list[float], ys: list[float]) -> None:
    """Require at least one point, and one value in ys for each value in xs."""
    require_examples(xs, ys, "xs", "ys")


def require_matrix(A: list[list[float]]) -> None:
    """Require at least one row, and rows of equal length."""
    if len(A) == 0:
        raise ValueError("the matrix has no rows")
    for i in range(len(A)):
        if len(A[i]) != len(A[0]):
            raise ValueError(
                f"the lengths differ: row 0 has {len(A[0])} entries, but row {i} has {len(A[i])}"
            )


def require_square(A: list[list[float]]) -> None:
    require_matrix(A)
    if len(A[0]) != len(A):
        raise ValueError(f"A is not square: it has {len(A)} rows of {len(A[0])} entries")


def require_triangular(A: list[list[float]]) -> None:
    require_square(A)
    below = [(i, j) for i in range(len(A)) for j in range(i) if A[i][j]]
    above = [(j, i) for i in range(len(A)) for j in range(i) if A[j][i]]
    if below and above:
        raise ValueError(f"A is not triangular: its entries {below[0]} and {above[0]} are not 0")


def require_leading_one(x: list[float]) -> None:
    """Require x₀ = 1, the input that the intercept multiplies."""
    if len(x) == 0 or x[0] != 1:
        raise ValueError(f"x must start with the constant 1, but x is {x}")


# Labels and other values


def require_binary_label(y: float) -> None:
    if y != 0 and y != 1:
        raise ValueError(f"a label y must be 0 or 1, not {repr(y)}")


def require_class_label(y: int, K: int) -> None:
    """Require y to be the index of one of K classes."""
    if y not in range(K):
        raise ValueError(f"a label y must be an integer from 0 to {K - 1}, not {repr(y)}")


def require_positive(name: str, value: float) -> None:
    if not value > 0:
        raise ValueError(f"{name} must be above 0, not {value}")


def require_non_negative(name: str, value: float) -> None:
    if value < 0:
        raise ValueError(f"{name} cannot be negative, but is {value}")


def require_unit_interval(name: str, value: float) -> None:
    if not 0 <= value <= 1:
        raise ValueError(f"{name} must be from 0 to 1, not {value}")


def require_finite(values: list[float]) -> None:
    """Reject an inf or a nan that the formula would hide: nan > 0 is False, and 1 / inf is 0."""
    for value in values:
        if not abs(value) < INFINITY:
            raise ValueError(f"got {value}: an input is not finite, or the floats have overflowed")


def require_boundary(w: list[float]) -> None:
    """Require a decision boundary that can be solved for the last attribute."""
    if w[-1] == 0:
        raise ValueError(f"w[{len(w) - 1}] is 0, so the last attribute never crosses a boundary")


# Digits that are lost to rounding


def require_accurate_logs(h: float, y: float) -> None:
    """Require that log h and log(1 − h) both exist, and that the one for label y is accurate."""
    require_binary_label(y)
    if h == 1:
        raise ValueError("h rounds to 1, so log(1 − h) cannot be computed. Use cost instead")
    if h == 0:
        raise ValueError("h rounds to 0, so log h cannot be computed. Use cost instead")
    require_accurate_log(h, y)


def require_accurate_log(h: float, y: float) -> None:
    """Require that log h is accurate if y is 1, and that log(1 − h) is accurate if y is 0."""
    require_binary_label(y)
    if y == 0 and 1 - h < 1e-9:  # from wᵀx = 20.7
        raise ValueError(
            f"h = {h} is so close to 1 that log(1 − h) loses its digits. Use cost instead"
        )
    if y == 1 and h < 1e-300:
        raise ValueError(f"h = {h} is so close to 0 that log h loses its digits. Use cost instead")


def require_no_underflow(likelihood: float) -> None:
    if likelihood < 1e-300:
        raise ValueError(
            f"the likelihood is too small for a float, and rounds to {likelihood}. "
            "Use its log instead"
        )


def require_effective_step(w: float, epsilon: float) -> None:
    """Require that w + ε and w − ε are different numbers after rounding."""
    if w + epsilon == w - epsilon:
        raise ValueError(f"epsilon = {epsilon} is too small to change a weight of {w}")


def require_no_cancellation(difference: float, term_size: float) -> None:
    """Require that a difference of terms of size `term_size` keeps enough correct digits."""
    require_finite([difference, term_size])
    rounding_error = abs(term_size) * estimate_rounding_error(term_size)
    if abs(difference) < rounding_error * 10 ** (DIGITS + 1):
        raise ValueError(
            f"the sums have cancelled: they are near {float(term_size):.3g}, so rounding hides "
            "their difference. Subtract a typical value from the data first, or use Fractions"
        )


def require_accurate_slope(xs: list[float], ys: list[float], denominator: float) -> None:
    """Require that xs varies, and that the slope's numerator and denominator survive rounding."""
    require_finite([denominator])
    if min(xs) == max(xs):
        raise ValueError(f"x does not vary from {xs[0]}, so no slope is better than another")
    sum_abs_x = sum(abs(x) for x in xs)
    sum_abs_y = sum(abs(y) for y in ys)
    require_no_cancellation(denominator, sum_abs_x * sum_abs_x)
    require_no_cancellation(
        denominator * measure_spread(ys), sum_abs_x * sum_abs_y * measure_spread(xs)
    )
    if denominator == 0:
        raise ValueError(f"x = {xs[0]} is so small that its squares round to 0")


def require_accurate_cost(
    total: float, theta: list[float], XtX: list[list[float]], y: list[float]
) -> None:
    """Require that the sum of squared errors, `total`, survives the rounding of its large terms."""
    term_size = sum(t * t * XtX[j][j] for j, t in enumerate(theta)) + sum(yi * yi for yi in y)
    spread = measure_spread(y)
    require_no_cancellation(max(total, len(y) * spread * spread), term_size)


# Descents


def require_descent_inputs(X: list[list[float]], y: list[float], alpha: float) -> None:
    """Require finite examples of matching shapes, and a positive step size."""
    require_examples(X, y)
    require_matrix(X)
    for values in list(X) + [y]:
        require_finite(values)
    require_positive("alpha", alpha)


def require_line_descent_inputs(xs: list[float], ys: list[float], alpha: float) -> None:
    """Require finite points, and a positive step size."""
    require_points(xs, ys)
    require_descent_inputs([[x] for x in xs], ys, alpha)


def require_convergence(converged: bool, max_steps: int) -> None:
    if not converged:
        raise ValueError(
            f"not converged after {max_steps} steps. "
            "Change alpha, scale the columns, or allow more steps"
        )


def require_no_divergence(cost: float, initial_cost: float) -> None:
    """Require that the cost is at most twice what it was at the start of the descent."""
    require_finite([initial_cost])
    if not cost <= 2 * initial_cost:
        raise ValueError(
            f"the descent diverges: the cost has risen from {float(initial_cost):.4g} "
            f"to {float(cost):.4g}. Use a smaller alpha"
        )


# Systems of equations

MAX_PERTURBATION = 1000  # of one entry, in rounding errors


def require_system(A: list[list[float]], b: list[float]) -> None:
    """Require a square A, and one value in b for each of its rows."""
    require_examples(A, b, "A", "b")
    require_square(A)


def require_nonzero_pivot(M: list[list[float]], k: int) -> None:
    if M[k][k] == 0:
        raise ValueError(f"the pivot M[{k}][{k}] is 0: the system is singular, or needs a swap")


def require_stable_solution(
    M: list[list[float]],
    U: list[list[float]],
    x: list[float],
    eliminate: "Callable[[list[list[float]]], list[list[float]]]",
    substitute: "Callable[[list[list[float]]], list[float]]",
) -> None:
    """Require that rounding did not decide x, given U = eliminate(M) and x = substitute(U).

    In floats, a singular system seldom has a pivot of exactly 0. So change the last digits of M,
    solve it again, and see whether the determinant and x stay about the same.
    """
    for values in M + U + [x]:
        require_finite(values)
    epsilon = estimate_rounding_error(x[0])
    if epsilon == 0:
        return
    perturbed_U = eliminate(perturb_matrix(M, epsilon))
    perturbed_x = substitute(perturbed_U)
    n = len(x)
    determinant_ratio: float = 1
    for k in range(n):
        determinant_ratio *= abs(perturbed_U[k][k] / U[k][k])
    column_sizes = [max(abs(row[j]) for row in U) for j in range(n)]
    size = max(column_sizes[j] * abs(x[j]) for j in range(n))
    change = max(column_sizes[j] * abs(x[j] - perturbed_x[j]) for j in range(n))
    is_determinant_stable = abs(determinant_ratio - 1) * 10**DIGITS <= MAX_PERTURBATION
    is_x_stable = change * 10**DIGITS <= size * MAX_PERTURBATION
    if not (is_determinant_stable and is_x_stable):
        raise ValueError("A is singular, or so nearly singular that rounding decides the answer")
    require_small_residuals(M, x)


def perturb_matrix(M: list[list[float]], epsilon: float) -> list[list[float]]:
    """Return M with each entry changed by a pseudo-random multiple of `epsilon` times itself."""
    rows = []
    for i, row in enumerate(M):
        multiples = [
            (i * 311 + j * 173 + 59) ** 3 % 2003 - MAX_PERTURBATION for j in range(len(row))
        ]
        rows.append([row[j] + row[j] * epsilon * multiples[j] for j in range(len(row))])
    return rows


def require_small_residuals(M: list[list[float]], x: list[float]) -> None:
    """Require that x satisfies every equation of the augmented matrix M, apart from rounding."""
    largest = max(abs(xj) for xj in x)
    for i, row in enumerate(M):
        residual = sum(row[j] * x[j] for j in range(len(x))) - row[-1]
        if abs(residual) * 10**DIGITS > sum(abs(a) for a in row[:-1]) * largest:
            raise ValueError(f"rounding has lost equation {i}: scale the rows to a similar size")
