"""Linear algebra, against the slides and hand calculations."""

import random

from pytest import approx

from purelr.fitting import linalg
from purelr.fitting.options import discard_progress
from purelr.slides import vectors


def test_dot_and_its_fallback_equal_slides_dot():
    rng = random.Random(0)
    a, b = ([rng.randrange(-(10**30), 10**30) for _ in range(50)] for _ in range(2))
    assert linalg.dot(a, b) == linalg.sum_products(a, b) == vectors.dot(a, b)
    a, b = ([rng.random() for _ in range(50)] for _ in range(2))
    assert linalg.dot(a, b) == approx(vectors.dot(a, b), rel=1e-12, abs=0)


def test_factorize_ldl_drops_dependent_column_and_solves_for_the_rest():
    # This is XᵀX for the columns (1, 1), (2, 2) and (0, 2).
    matrix = [[2.0, 4.0, 2.0], [4.0, 8.0, 4.0], [2.0, 4.0, 4.0]]
    factorization = linalg.factorize_ldl(matrix, lambda k, pivot, *_: pivot == 0, discard_progress)
    assert (factorization.pivots, factorization.dropped_indices) == ([2, 0, 2], [1])
    assert factorization.get_inverse_lower_row(1) == [-2, 1, 0]
    assert factorization.solve([8.0, 16.0, 14.0]) == [1, 0, 3]
