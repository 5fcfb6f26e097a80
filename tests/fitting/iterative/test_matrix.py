"""The products of `Matrix`, against the slides' loops and exact arithmetic."""

import random
from fractions import Fraction
from operator import mul

from pytest import approx

from purelr.fitting.iterative.matrix import Matrix
from purelr.slides import vectors


def test_products_with_sparse_columns_equal_dense_products():
    rng, N = random.Random(0), 600
    densities = [0.05, 1, 0.1, 0.02, 0.9, 0]
    columns = [
        [rng.gauss(0, 1) * (rng.random() < density) for _ in range(N)] for density in densities
    ]
    X, w, v = Matrix(columns), [rng.random() for _ in densities], [rng.random() for _ in range(N)]
    assert sorted(X.sparse_columns) == [2, 3]
    assert X.multiply(w) == approx(vectors.matrix_vector(vectors.transpose(columns), w))
    assert X.multiply_transposed(v) == approx(vectors.matrix_vector(columns, v))
    for column, gram_row in zip(columns, X.compute_weighted_gram(v), strict=True):
        assert gram_row == approx(vectors.matrix_vector(columns, list(map(mul, column, v))))


def test_weighted_gram_of_differently_scaled_columns_has_13_digits():
    rng, N = random.Random(0), 600
    columns = [[rng.gauss(1, 1) * scale for _ in range(N)] for scale in (1, 2, -5, 1e9, 1e-9, 0)]
    exact_columns = [list(map(Fraction, column)) for column in columns]
    gram = Matrix(columns).compute_weighted_gram([1.0] * N)
    for column, gram_row in zip(exact_columns, gram, strict=True):
        expected = [float(vectors.dot(column, other)) for other in exact_columns]
        assert gram_row == approx(expected, rel=1e-13, abs=0)
