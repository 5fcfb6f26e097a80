"""The linear algebra that the slides use. It works on any kind of number: try Fractions."""

from . import checks


def dot(a: list[float], b: list[float]) -> float:
    """Return the dot product aᵀb = Σᵢ aᵢbᵢ.

    >>> dot([1, 2, 3], [4, 5, 6])
    32
    """
    checks.require_same_length(a, b)
    total: float = 0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


def transpose(A: list[list[float]]) -> list[list[float]]:
    """Return Aᵀ, whose rows are the columns of A.

    >>> transpose([[1, 2], [3, 4], [5, 6]])
    [[1, 3, 5], [2, 4, 6]]
    """
    checks.require_matrix(A)
    return [[row[j] for row in A] for j in range(len(A[0]))]


def matrix_vector(A: list[list[float]], v: list[float]) -> list[float]:
    """Return the product Av: the dot product of each row of A with v.

    >>> matrix_vector([[1, 2], [3, 4]], [1, 1])
    [3, 7]
    """
    return [dot(row, v) for row in A]
