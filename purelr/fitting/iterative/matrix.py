"""The float matrix X of a fit, and the three products that dominate the running time."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations_with_replacement, compress, repeat
from operator import itemgetter, mul

from ..linalg import Vector, dot

Columns = list[list[float]]

MIN_SPARSE_ROWS = 500  # with fewer rows, sparse storage saves no time
MAX_SPARSE_DENSITY = 1 / 8


class Matrix:
    """A matrix stored by columns, whose products skip the zeros of each sparse column.

    The indicator columns of a categorical feature are sparse, so twenty levels cost little more
    than one dense column. Column 0 is always treated as dense.
    """

    def __init__(self, columns: Columns) -> None:
        self.columns, self.row_count = columns, len(columns[0])
        self.sparse_columns = {
            j: SparseColumn(column)
            for j, column in enumerate(columns)
            if j and should_use_sparse_storage(column)
        }
        self.dense_indices = [j for j in range(len(columns)) if j not in self.sparse_columns]
        # Each column's largest magnitude, but at least 1.
        self.magnitude_bounds = [max(1, max(column), -min(column)) for column in columns]

    @cached_property
    def dense_rows(self) -> list[tuple[float, ...]]:
        """The rows of the matrix, restricted to its dense columns."""
        return list(zip(*(self.columns[j] for j in self.dense_indices), strict=True))

    def multiply(self, w: Vector) -> list[float]:
        """Return Xw."""
        dense_weights = [w[j] for j in self.dense_indices]
        product = list(map(dot, self.dense_rows, repeat(dense_weights)))
        for j, column in self.sparse_columns.items():
            weight = w[j]
            for n, x in zip(column.row_indices, column.values, strict=True):
                product[n] += weight * x
        return product

    def multiply_transposed(self, v: Vector) -> list[float]:
        """Return Xᵀv."""
        sparse = self.sparse_columns
        return [
            dot(sparse[j].values, sparse[j].select_rows(v)) if j in sparse else dot(column, v)
            for j, column in enumerate(self.columns)
        ]

    def compute_weighted_gram(self, row_weights: Sequence[float]) -> Columns:
        """Return Xᵀ diag(row_weights) X. No row weight may be negative."""
        gram = [[0.0] * len(self.columns) for _ in self.columns]
        square_roots = list(map(math.sqrt, row_weights))
        scaled = {j: tuple(map(mul, square_roots, self.columns[j])) for j in self.dense_indices}
        for i, j in combinations_with_replacement(self.dense_indices, 2):
            gram[i][j] = gram[j][i] = dot(scaled[j], scaled[i])
        for i, sparse in self.sparse_columns.items():
            weighted_values = list(map(mul, sparse.values, sparse.select_rows(row_weights)))
            for j, column in enumerate(self.columns):
                if j <= i or j not in self.sparse_columns:
                    gram[i][j] = gram[j][i] = dot(weighted_values, sparse.select_rows(column))
        return gram


class SparseColumn:
    """The row indexes and values of a column's nonzero entries. It needs at least two."""

    def __init__(self, column: list[float]) -> None:
        self.row_indices = list(compress(range(len(column)), column))
        self.select_rows = itemgetter(*self.row_indices)  # extracts those rows from any column
        self.values = self.select_rows(column)


def should_use_sparse_storage(column: list[float]) -> bool:
    """Whether `column` is long enough, and has few enough nonzeros, to store as a SparseColumn.

    It also needs at least two nonzeros, and a zero among its first MIN_SPARSE_ROWS values.
    """
    if len(column) < MIN_SPARSE_ROWS or 0.0 not in column[:MIN_SPARSE_ROWS]:
        return False
    return 2 <= len(column) - column.count(0.0) <= len(column) * MAX_SPARSE_DENSITY
