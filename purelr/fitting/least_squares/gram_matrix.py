"""The Gram matrix XᵀX, summed exactly, and its factorization, which identifies collinear terms."""

from decimal import Decimal
from itertools import compress
from operator import mul
from typing import NamedTuple

from ...common.diagnostics import Diagnostic
from ...common.formatting import format_list
from ..basis import LinearCombination, round_to_precision
from ..linalg import LdlFactorization, Vector, dot, expand_lower_triangle, factorize_ldl
from ..options import ProgressCallback, discard_progress
from .design_matrix import DesignMatrix, is_numerically_constant

# A term x is dropped if the earlier terms, with coefficients c, reproduce it up to rounding error:
# ‖residual‖ ≤ tolerance × (‖x‖ + Σ |cₖ| ‖xₖ‖). For a column computed in floats, the ratio is about
# 4e-17.
COLLINEARITY_TOLERANCE = Decimal("1e-14")
BATCH_ROW_COUNT = 2_000  # rows are summed in batches, to limit memory use
FLOAT_FACTORIZATION_THRESHOLD = 120  # with more terms, Decimals take seconds, so floats are tried

DecimalMatrix = list[list[Decimal]]


class GramMatrix(NamedTuple):
    """The inner products of a design matrix's columns, and their LDL factorization."""

    products: DecimalMatrix  # XᵀX; for a linear model, the centred y is an extra, last column of X
    column_norms: list[Decimal]  # ‖x‖, for each of those columns
    normal_matrix: DecimalMatrix  # XᵀX of the terms alone, plus the penalty
    factorization: LdlFactorization  # of `normal_matrix`
    uses_floats: bool  # if so, the factorization is accurate to only about 11 digits
    diagnostics: list[Diagnostic]  # one for each dropped term

    def get_orthogonal_component(self, term_index: int) -> LinearCombination:
        """Return the component of a term that is orthogonal to the kept terms before it.

        The component is given as a linear combination of the centred terms.
        """
        return {k: c for k, c in enumerate(self.factorization.inverse_lower[term_index]) if c}


def build_gram_matrix(design: DesignMatrix, report_progress: ProgressCallback) -> GramMatrix:
    """Compute XᵀX for `design`, and factorize it with the penalty added.

    In an unpenalized fit, each term that is collinear with earlier terms, or has a dropped factor,
    is dropped and gets a diagnostic.
    """
    lower = compute_gram_lower_triangle(design, report_progress)
    norms = [row[-1].sqrt() for row in lower]
    normal_matrix = build_normal_matrix(design, expand_lower_triangle(lower[: len(design.columns)]))
    error_scales = [estimate_error_scale(design, norms, t) for t in design.term_indices]

    def is_dependent(t: int, pivot: Decimal, inverse_row: Vector, kept_indices: list[int]) -> bool:
        """Whether term `t` is collinear with the kept terms, or has a dropped factor.

        In a penalized fit, a term is dependent only if `pivot` is not positive.
        """
        if design.penalties:  # a penalty determines the weights even of collinear terms
            return pivot <= 0
        tolerance = COLLINEARITY_TOLERANCE * dot(list(map(abs, inverse_row)), error_scales[: t + 1])
        return pivot <= tolerance**2 or has_dropped_factor(design, t, kept_indices)

    factorization = None
    if len(design.columns) > FLOAT_FACTORIZATION_THRESHOLD:
        factorization = factorize_in_floats(normal_matrix, report_progress)
    if factorization:
        pivots, inverse_lower, kept_indices = factorization
        if any(is_dependent(t, pivots[t], inverse_lower[t], kept_indices) for t in kept_indices):
            factorization = None  # only the Decimal factorization may drop a term
    uses_floats = factorization is not None
    factorization = factorization or factorize_ldl(normal_matrix, is_dependent, report_progress)
    diagnostics = [
        make_dropped_term_diagnostic(design, factorization, norms, error_scales, t)
        for t in factorization.dropped_indices
    ]
    products = expand_lower_triangle(lower)
    return GramMatrix(products, norms, normal_matrix, factorization, uses_floats, diagnostics)


def compute_gram_lower_triangle(
    design: DesignMatrix, report_progress: ProgressCallback
) -> DecimalMatrix:
    """Return the lower triangle of XᵀX. For a linear model, X's last column is the centred y."""
    columns = design.columns
    if not design.dataset.classes:
        columns = [*columns, round_to_precision(design.dataset.y.subtract(design.y_centre))]
    numerators = [column.numerators for column in columns]
    if design.basis.has_intercept:  # its column is all 1s, so a product with it is a sum
        products = [[], *compute_integer_dot_products(numerators[1:], report_progress)]
        totals = [[sum(column), *row] for column, row in zip(numerators, products, strict=True)]
    else:
        totals = compute_integer_dot_products(numerators, report_progress)
    denominators = [column.denominator for column in columns]
    return [
        [Decimal(total) / (denominators[i] * denominators[j]) for j, total in enumerate(row)]
        for i, row in enumerate(totals)
    ]


def compute_integer_dot_products(
    columns: list[list[int]], report_progress: ProgressCallback = discard_progress
) -> list[list[int]]:
    """Return the lower triangle of the matrix of dot products of the integer `columns`.

    One big-integer multiplication is much faster than many small ones, so each row is packed into
    the bit fields of one integer (Kronecker substitution). In base 10, with three digits per field,
    the row (2, 3) is packed as 3002, and 3002 × 4 = 12008 contains both 2 × 4 and 3 × 4.

    >>> compute_integer_dot_products([[1, 2], [-3, 4]])
    [[5], [5, 25]]
    """
    row_count = len(columns[0])
    bit_lengths = [max(map(int.bit_length, column)) for column in columns]
    # A field also needs bits for the other factor, the carries of the sum, and a sign.
    extra_bits = max(bit_lengths) + row_count.bit_length() + 1
    field_widths = [bit_length + extra_bits for bit_length in bit_lengths]
    totals = [0] * len(columns)
    for start in range(0, row_count, BATCH_ROW_COUNT):
        packed_rows, bit_offset = [0] * min(BATCH_ROW_COUNT, row_count - start), 0
        for i, column in enumerate(columns):
            report_progress(f"summing column {i + 1} of {len(columns)}, from row {start + 1:,}")
            batch = column[start : start + BATCH_ROW_COUNT]
            packed_rows = [
                row + (x << bit_offset) if x else row
                for row, x in zip(packed_rows, batch, strict=True)
            ]
            bit_offset += field_widths[i]
            totals[i] += sum(map(mul, compress(packed_rows, batch), filter(None, batch)))
    return [unpack_bit_fields(total, field_widths[: i + 1]) for i, total in enumerate(totals)]


def unpack_bit_fields(packed: int, field_widths: list[int]) -> list[int]:
    """Return the signed integers in the bit fields of `packed`, least significant field first."""
    values = []
    for width in field_widths:
        bias = 1 << (width - 1)  # each value is between −bias and bias
        biased = packed + bias
        values.append((biased & (2 * bias - 1)) - bias)
        packed = biased >> width
    return values


def build_normal_matrix(design: DesignMatrix, products: DecimalMatrix) -> DecimalMatrix:
    """Return XᵀX + N PᵀP, where `products` is XᵀX and P holds the penalty rows of `design`.

    N is the row count. `products` is not modified.
    """
    matrix = [list(row) for row in products]
    for penalty_row in design.build_penalty_rows(design.expansions):
        for i, left in penalty_row.items():
            scaled_left = design.row_count * left
            for j, right in penalty_row.items():
                matrix[i][j] += scaled_left * right
    return matrix


def factorize_in_floats(
    matrix: DecimalMatrix, report_progress: ProgressCallback
) -> LdlFactorization | None:
    """Return the LDL factorization of `matrix`, or None if it is too ill-conditioned for floats.

    It is computed in floats, which is five times as fast as in Decimals, and converted to Decimals.
    """
    norms = [row[t].sqrt() for t, row in enumerate(matrix)]
    if not all(norms):
        return None
    normalized = [
        [float(row[k] / (norms[t] * norms[k])) for k in range(t + 1)]
        for t, row in enumerate(matrix)
    ]
    factorization = factorize_ldl(
        normalized, lambda t, pivot, row, _: pivot < 1e-4 * dot(row, row), report_progress
    )
    if not factorization.is_full_rank:
        return None
    pivots = [Decimal(pivot) * norms[t] ** 2 for t, pivot in enumerate(factorization.pivots)]
    inverse_lower = [
        [Decimal(c) * norms[t] / norms[k] for k, c in enumerate(row)]
        for t, row in enumerate(factorization.inverse_lower)
    ]
    return LdlFactorization(pivots, inverse_lower, factorization.kept_indices)


def estimate_error_scale(design: DesignMatrix, norms: list[Decimal], term_index: int) -> Decimal:
    """Return the magnitude to which the rounding error of the term at `term_index` is relative.

    This is the term's centred norm, from `norms`. For a degree-1 term in a model with an intercept,
    the norm of the subtracted centre is added, up to 10⁹ times the centred norm. If such a term is
    numerically constant, only the centre's norm is returned.
    """
    term, norm = design.basis.terms[term_index], norms[term_index]
    if len(term) != 1 or not design.basis.has_intercept:
        return norm
    centre_norm = abs(design.basis.centres[term[0]]) * norms[0]
    if is_numerically_constant(design.columns[term_index], norm, centre_norm):
        return centre_norm
    return norm + min(centre_norm, norm * 10**9)


def has_dropped_factor(design: DesignMatrix, term_index: int, kept_indices: list[int]) -> bool:
    """Whether the term at `term_index` expands to a lower-degree term not in `kept_indices`."""
    return not design.expansions[term_index].keys() <= {*kept_indices, term_index}


def make_dropped_term_diagnostic(
    design: DesignMatrix,
    factorization: LdlFactorization,
    norms: list[Decimal],
    error_scales: list[Decimal],
    term_index: int,
) -> Diagnostic:
    """Return a diagnostic that says why the term at `term_index` was dropped.

    The reason is a dropped factor, collinearity with the terms that it lists, or a constant value.
    """
    coefficients = dict(enumerate(factorization.inverse_lower[term_index]))
    contributions = [abs(c) * error_scales[k] for k, c in coefficients.items()]
    rounding_threshold = error_scales[term_index] / 10**12 + norms[term_index] / 10**6
    source_names = [
        design.names[k]
        for k in range(term_index)
        if design.basis.terms[k] and contributions[k] > rounding_threshold
    ]
    if source_names and design.basis.has_intercept:
        intercept_contribution = abs(design.to_uncentred_weights(coefficients)[0]) * norms[0]
        if intercept_contribution > sum(contributions) / 10**4:
            source_names.append("the intercept")
    if has_dropped_factor(design, term_index, factorization.kept_indices):
        reason = "one of its factors is left out"
    elif source_names:
        reason = f"it is made from {format_list(source_names)}"
    else:
        reason = "it does not vary"
    return Diagnostic("term-left-out", f"{design.names[term_index]} is left out: {reason}.")
