"""The opening quiz. Linear deck, slides 3–4."""

from . import checks
from .vectors import dot


def triangular_eigenvalues(A: list[list[float]]) -> list[float]:
    """Return the eigenvalues of the triangular matrix A, which are its diagonal entries.

    >>> triangular_eigenvalues([[2, 0, 0], [1, 3, 0], [-1, 0, 1]])
    [2, 3, 1]
    """
    checks.require_triangular(A)
    return [A[i][i] for i in range(len(A))]


def in_half_space(a: list[float], b: float, x: list[float]) -> bool:
    """Whether x is in the half-space {x : aᵀx ≤ b}.

    >>> in_half_space([1, 1], 4, [1, 2])
    True
    """
    checks.require_finite([dot(a, x), b])
    return dot(a, x) <= b


def between(x: list[float], y: list[float], theta: float) -> list[float]:
    """Return the convex combination θx + (1 − θ)y, a point of the segment from y to x.

    >>> between([4, 0], [0, 4], 0.25)
    [1.0, 3.0]
    """
    checks.require_same_length(x, y)
    checks.require_unit_interval("theta", theta)
    return [theta * x[i] + (1 - theta) * y[i] for i in range(len(x))]
