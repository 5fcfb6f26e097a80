import copy
import random
from decimal import Decimal
from fractions import Fraction as F

import pytest
from pytest import approx

from purelr.slides.elimination import choose_pivot, forward_elimination, solve


def multiply_matrix_vector(A, x):
    return [sum(a * v for a, v in zip(row, x, strict=True)) for row in A]


@pytest.mark.parametrize("n", range(1, 8))
def test_solve_is_exact_in_fractions_and_close_in_floats(n):
    rng = random.Random(n)
    for _ in range(10):
        A = [[F(rng.randint(-999, 999), 10) for _ in range(n)] for _ in range(n)]
        x = [F(rng.randint(-3, 3)) for _ in range(n)]
        b, before = multiply_matrix_vector(A, x), copy.deepcopy(A)
        assert solve(A, b) == x and (A, b) == (before, multiply_matrix_vector(before, x))
        assert solve([[*map(float, row)] for row in A], [*map(float, b)]) == approx(x, abs=1e-9)


def test_pivoting_handles_zero_or_tiny_first_entry():
    assert solve([[0, 1], [1, 1]], [1, 2]) == [1, 1]
    assert solve([[1e-20, 1], [1, 1]], [1, 2]) == approx([1, 1])


def test_pivot_has_largest_magnitude():
    assert choose_pivot([[1e-20, 1], [-1, 1]], 0) == 1
    assert choose_pivot([[-5, 1], [2, 1], [5, 1]], 0) == 0
    assert choose_pivot([[9, 9], [0, 1], [0, -3], [0, 2]], 1) == 2
    assert solve([[1e-20, 1], [-1, 1]], [1, 0]) == approx([1, 1])


def test_forward_elimination_zeroes_entries_below_diagonal():
    assert forward_elimination([[1, 3, 7], [2, 1, 4]]) == [[2, 1, 4], [0, 2.5, 5]]


def test_scaled_system_is_not_singular():
    assert solve([[1e-12, 2e12], [3e-12, 4e12]], [5, 11]) == approx([1e12, 2e-12], abs=0)
    assert solve([[1e-30, 0], [0, 1e30]], [1e-30, 1e30]) == [1, 1]


@pytest.mark.parametrize("number_type", [float, F, Decimal])
def test_singular_system_is_rejected_despite_rounding(number_type):
    rng = random.Random(1)
    for _ in range(300):
        n = rng.randint(2, 5)
        rows = [[rng.randint(-9, 9) for _ in range(n)] for _ in range(n - 1)]
        rows.append(
            multiply_matrix_vector(
                list(zip(*rows, strict=True)), [rng.randint(-3, 3) for _ in rows]
            )
        )
        A = [[number_type(a) / 10 for a in row] for row in rows]
        b = rng.choice(
            [
                multiply_matrix_vector(A, [1] * n),
                [number_type(1)] * n,
                [row[0] for row in A],
                [number_type(0)] * n,
            ]
        )
        with pytest.raises(ValueError, match="singular"):
            solve(A, b)


def test_equation_lost_to_rounding_is_rejected():
    with pytest.raises(ValueError, match="scale the rows|singular"):
        solve([[1, 1e20], [1, 1]], [1e20, 2])


def test_non_square_system_is_rejected():
    with pytest.raises(ValueError, match="not square"):
        solve([[1, 2, 3], [4, 5, 6]], [1, 2])
