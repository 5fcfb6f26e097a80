"""Gaussian elimination with partial pivoting: the way to solve slide 14's system.

The steps work on the augmented matrix M = [A | b]. With Fractions they are exact.
"""

from . import checks


def augment(A: list[list[float]], b: list[float]) -> list[list[float]]:
    """Return the augmented matrix [A | b], which has one row for each equation.

    >>> augment([[1, 2], [3, 4]], [5, 6])
    [[1, 2, 5], [3, 4, 6]]
    """
    checks.require_system(A, b)
    return [list(A[i]) + [b[i]] for i in range(len(A))]


def choose_pivot(M: list[list[float]], k: int) -> int:
    """Return the index of the row, from k down, whose entry in column k has the largest magnitude.

    That entry is the safest to divide by.

    >>> choose_pivot([[1, 2, 5], [-3, 4, 6]], k=0)
    1
    """
    best = k
    for i in range(k + 1, len(M)):
        if abs(M[i][k]) > abs(M[best][k]):
            best = i
    return best


def swap_rows(M: list[list[float]], i: int, k: int) -> list[list[float]]:
    """Return a copy of M with rows i and k exchanged."""
    M = list(M)
    M[i], M[k] = M[k], M[i]
    return M


def clear_column(M: list[list[float]], k: int) -> list[list[float]]:
    """Return M with zeros below the pivot M[k][k], given zeros in the columns to its left.

    >>> clear_column([[2, 1, 4], [1, 3, 7]], k=0)
    [[2, 1, 4], [0, 2.5, 5.0]]
    """
    checks.require_nonzero_pivot(M, k)
    M = list(M)
    for i in range(k + 1, len(M)):
        # rowᵢ = rowᵢ − (Mᵢₖ / Mₖₖ) rowₖ
        factor = M[i][k] / M[k][k]
        rest = [M[i][j] - factor * M[k][j] for j in range(k + 1, len(M[i]))]
        M[i] = [0] * (k + 1) + rest
    return M


def forward_elimination(M: list[list[float]]) -> list[list[float]]:
    """Return a system that is equivalent to M, with zeros everywhere below the diagonal.

    >>> forward_elimination([[1, 3, 7], [2, 1, 4]])
    [[2, 1, 4], [0, 2.5, 5.0]]
    """
    for k in range(len(M)):
        M = swap_rows(M, choose_pivot(M, k), k)
        M = clear_column(M, k)
    return M


def back_substitution(M: list[list[float]]) -> list[float]:
    """Solve a triangular system from its last row, which has one unknown, up to its first.

    >>> back_substitution([[2, 1, 4], [0, 2.5, 5]])
    [1.0, 2.0]
    """
    n = len(M)
    x: list[float] = [0] * n
    for i in range(n - 1, -1, -1):
        checks.require_nonzero_pivot(M, i)
        # xᵢ = (bᵢ − Σⱼ Mᵢⱼxⱼ) / Mᵢᵢ, over the xⱼ already known
        total: float = 0
        for j in range(i + 1, n):
            total += M[i][j] * x[j]
        x[i] = (M[i][n] - total) / M[i][i]
    return x


def solve(A: list[list[float]], b: list[float]) -> list[float]:
    """Return the x for which Ax = b.

    >>> solve([[0, 1], [2, 1]], [2, 4])
    [1.0, 2.0]
    """
    M = augment(A, b)
    U = forward_elimination(M)
    x = back_substitution(U)
    checks.require_stable_solution(M, U, x, forward_elimination, back_substitution)
    return x
