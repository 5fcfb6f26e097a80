"""Format the trace of a fit as a worked calculation, for `purelr fit --trace`.

A descent is not run again: its steps come from the trace that the fit recorded. The closed form
and the normal equations are evaluated here, by the functions in `slides` and on Fractions, so that
a reader can check every number by hand.
"""

from collections.abc import Iterator, Sequence
from decimal import Context
from fractions import Fraction
from typing import cast

from ..common.formatting import format_number, format_table, wrap_text
from ..data.parsing.fixed_point import FixedPointColumn
from ..fitting.trace_records import (
    MAX_TRACED_EXAMPLES,
    DescentTrace,
    ExampleRecord,
    FitTrace,
    LeastSquaresTrace,
    StepRecord,
)
from ..slides import elimination, multivariate, univariate

MAX_TERMS = 12  # more would not fit on a page
TABLE_INDENT = "  "
SUBSCRIPT_DIGITS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def format_trace(trace: FitTrace | None) -> list[str]:
    """Return the lines of the worked calculation for `trace`, or [] if `trace` is None.

    If a least-squares calculation raises OverflowError or ValueError, the last lines give the
    reason.
    """
    if trace is None:
        return []
    if isinstance(trace, DescentTrace):
        return list(format_descent_trace(trace))
    format_method = (
        format_closed_form_trace if trace.is_closed_form else format_normal_equations_trace
    )
    lines: list[str] = []
    try:
        lines.extend(format_method(trace))  # keeps the lines yielded before an exception
    except OverflowError:
        lines.append("The working stops here: its numbers are too large to show.")
    except ValueError as error:
        lines += wrap_text(f"The working stops here: {str(error).rstrip('.')}.")
    return lines


def format_scalar(value: float | Fraction) -> str:
    """Format `value` as an exact decimal or ratio if it is an int or Fraction with few digits.

    Any other `value` is rounded to six significant digits.
    """
    if not isinstance(value, float):
        exact = Fraction(value)
        if 10**8 % exact.denominator == 0 and abs(exact) < 10**25:
            return f"{Context(prec=40).divide(exact.numerator, exact.denominator):f}"
        if exact.denominator < 1000 and abs(exact) < 10**4:
            return str(exact)
    return format_number(float(value), 6)


def format_operand(value: float) -> str:
    """Format `value` with `format_scalar`, in parentheses if it is negative or a ratio a/b."""
    text = format_scalar(value)
    return f"({text})" if text[0] == "-" or "/" in text else text


def format_subscripted_symbol(symbol: str, index: int) -> str:
    """Return `symbol` with `index` as its subscript, such as θ₁."""
    return symbol + str(index).translate(SUBSCRIPT_DIGITS)


def format_vector(values: Sequence[float]) -> str:
    """Format `values` as a tuple. An ellipsis replaces any values after the first MAX_TERMS."""
    ellipsis = ["…"] if len(values) > MAX_TERMS else []
    return f"({', '.join([*map(format_scalar, values[:MAX_TERMS]), *ellipsis])})"


def get_first_weight_subscript(trace: FitTrace) -> int:
    """Return the subscript of the first weight: 0 if `trace` has an intercept, else 1."""
    return 0 if trace.has_intercept else 1


# Least squares. The functions in `slides` are annotated with float, but are exact on integers and
# Fractions, hence the casts.


def to_fractions(column: FixedPointColumn) -> list[float]:
    """Return the values of `column` as Fractions, typed as floats for `slides`."""
    return cast(list[float], [Fraction(n, column.denominator) for n in column.numerators])


def format_closed_form_trace(trace: LeastSquaresTrace) -> Iterator[str]:
    """Yield the lines of the closed-form solution: a table of sums, and θ₁ and θ₀ from the sums."""
    xs, ys = to_fractions(trace.columns[1]), to_fractions(trace.y)
    N, sum_x, sum_y, sum_xx, sum_yx = univariate.sums(xs, ys)
    yield f"The closed form (slide 10), for {trace.target} against {trace.names[1]}"
    yield ""
    rows = [["i", "x", "y", "x²", "yx"]]
    for i in range(min(N, MAX_TRACED_EXAMPLES)):
        rows.append([str(i + 1), *map(format_scalar, univariate.sums([xs[i]], [ys[i]])[1:])])
    if N > MAX_TRACED_EXAMPLES:
        rows.append(["…"] * 5)
    rows.append(["Σ", *map(format_scalar, (sum_x, sum_y, sum_xx, sum_yx))])
    yield from format_table(rows, indent=TABLE_INDENT)
    yield ""
    x, y, xx, yx = map(format_operand, (sum_x, sum_y, sum_xx, sum_yx))
    yield "  θ₁ = (N Σyx − Σx Σy) / (N Σx² − (Σx)²)"
    yield f"     = ({N} × {yx} − {x} × {y}) / ({N} × {xx} − {x}²)"
    theta0, theta1 = univariate.closed_form(xs, ys)
    yield f"     = {format_scalar(theta1)}"
    yield "  θ₀ = (Σy − θ₁ Σx) / N"
    yield f"     = ({format_scalar(sum_y)} − {format_operand(theta1)} × {x}) / {N}"
    yield f"     = {format_scalar(theta0)}"


def format_normal_equations_trace(trace: LeastSquaresTrace) -> Iterator[str]:
    """Yield the lines that solve the normal equations by elimination and back substitution.

    Raise ValueError if `trace` has more than MAX_TERMS terms.
    """
    names = ", ".join(trace.names)
    yield from wrap_text(f"The normal equations (slide 14), with the columns of X: {names}")
    if len(trace.names) > MAX_TERMS:
        raise ValueError(f"an elimination is shown only for up to {MAX_TERMS} terms")
    M = build_augmented_matrix(trace)
    yield ""
    yield "[XᵀX | Xᵀy]"
    if any(trace.penalties):
        yield "Each term's penalty, times N, is added on the diagonal."
    yield from format_augmented_matrix(M)
    for k in range(len(M) - 1):
        yield ""
        if (pivot_row := elimination.choose_pivot(M, k)) != k:
            yield f"R{k + 1} ↔ R{pivot_row + 1}, for the largest pivot in column {k + 1}"
            M = elimination.swap_rows(M, pivot_row, k)
        previous_M, M = M, elimination.clear_column(M, k)
        for i in range(k + 1, len(M)):
            multiplier = previous_M[i][k] / previous_M[k][k]
            yield f"R{i + 1} ← R{i + 1} − {format_operand(multiplier)} R{k + 1}"
        yield from format_augmented_matrix(M)
    yield from format_back_substitution(M, get_first_weight_subscript(trace))


def format_back_substitution(M: list[list[float]], first_subscript: int) -> Iterator[str]:
    """Yield the formula and value of each weight, last first. `M` is upper triangular."""
    theta = elimination.back_substitution(M)
    yield ""
    yield "Back substitution"
    for i in reversed(range(len(M))):
        solved_terms = "".join(
            f" − {format_operand(M[i][j])} × {format_operand(theta[j])}"
            for j in range(i + 1, len(M))
        )
        name = format_subscripted_symbol("θ", first_subscript + i)
        quotient = f"({format_scalar(M[i][-1])}{solved_terms}) / {format_operand(M[i][i])}"
        yield from wrap_text(f"{name} = {quotient} = {format_scalar(theta[i])}", "  ", " " * 7)


def build_augmented_matrix(trace: LeastSquaresTrace) -> list[list[float]]:
    """Return [XᵀX | Xᵀy] as Fractions, with N times each penalty added on the diagonal."""
    # The sums are over the integer numerators, which is faster than summing Fractions.
    numerator_rows = zip(*(column.numerators for column in trace.columns), strict=True)
    X: list[list[float]] = [list(row) for row in numerator_rows]
    sums = elimination.augment(*multivariate.normal_sums(X, list(trace.y.numerators)))
    denominators = [column.denominator for column in [*trace.columns, trace.y]]
    M = [
        [Fraction(total) / (denominators[i] * denominators[j]) for j, total in enumerate(row)]
        for i, row in enumerate(sums)
    ]
    for j, penalty in enumerate(trace.penalties):
        M[j][j] += len(X) * Fraction(Context(prec=30).plus(penalty))
    return cast(list[list[float]], M)


def format_augmented_matrix(M: list[list[float]]) -> list[str]:
    """Return the lines of a table of `M`, with row labels and a bar before the last column."""
    rows = [
        [f"R{number}", *map(format_scalar, coefficients), "|", format_scalar(constant)]
        for number, (*coefficients, constant) in enumerate(M, start=1)
    ]
    return format_table(rows, indent=TABLE_INDENT)


# Gradient descent. The notation is the deck's: θ and J for regression, w and g for classification.


def format_descent_trace(trace: DescentTrace) -> Iterator[str]:
    """Yield the starting weights, the features, and each recorded step of a descent."""
    weight_symbol, cost_symbol = ("w", "g") if trace.classes else ("θ", "J")
    method, unit = ("Per-example", "pass") if trace.is_per_example else ("Batch", "step")
    alpha = format_scalar(trace.alpha)
    yield f"{method} descent from {weight_symbol} = {format_vector(trace.start)}, with α = {alpha}"
    yield from format_feature_definitions(trace)
    if trace.classes and trace.classes != ["0", "1"]:
        yield from wrap_text(
            ", ".join(f"y = {k} for {label}" for k, label in enumerate(trace.classes))
        )
    if trace.l2:
        yield f"Each move includes the gradient of the penalty, with l2 = {trace.l2:g}."
    names, previous_w = format_weight_names(trace, weight_symbol), trace.start
    for step in trace.steps:
        if step.examples:
            yield ""
            yield f"{unit.capitalize()} {step.step_number}"
            yield from format_example_table(trace, step, names if trace.is_per_example else [])
        # `names` is truncated, and `step.gradient` may be empty.
        for name, old, partial, new in zip(names, previous_w, step.gradient, step.w, strict=False):
            yield (
                f"  ∂{cost_symbol}/∂{name} = {format_scalar(partial)}, so {name} = "
                f"{format_scalar(old)} − {alpha} × {format_operand(partial)} = {format_scalar(new)}"
            )
        weights, cost = format_vector(step.w), format_scalar(step.cost)
        yield f"After {unit} {step.step_number:,}: {weight_symbol} = {weights}, cost {cost}"
        previous_w = step.w
    if trace.is_illustration:
        yield ""
        yield from wrap_text(
            "These first steps only show how the slides' loop works. "
            "The fit itself uses Newton's method, which is much faster."
        )
    elif trace.scales:
        yield ""
        yield "These weights are for the standardised columns, not for the columns as given."


def format_feature_definitions(trace: DescentTrace) -> Iterator[str]:
    """Yield lines that define x: the column names, or each column's standardisation formula."""
    if not trace.scales:
        yield from wrap_text(f"x = ({', '.join(trace.names)})", "", "  ")
        return
    yield "The columns are standardised:"
    columns = zip(trace.names[:MAX_TERMS], trace.scales, strict=False)
    for j, (name, (mean, deviation)) in enumerate(columns, get_first_weight_subscript(trace)):
        centred = f"({name} − {format_operand(mean)})" if mean else name
        definition = f"{centred} / {format_scalar(deviation)}" if j else "1"
        yield f"  {format_subscripted_symbol('x', j)} = {definition}"
    if len(trace.names) > MAX_TERMS:
        yield "  …"


def format_weight_names(trace: DescentTrace, symbol: str) -> list[str]:
    """Return the names of the first MAX_TERMS weights, such as w₁, or w₁[2] for softmax class 2."""
    first_index = get_first_weight_subscript(trace)
    names = [format_subscripted_symbol(symbol, first_index + i) for i in range(len(trace.names))]
    if len(trace.classes) > 2:
        names = [f"{name}[{k}]" for k in range(len(trace.classes)) for name in names]
    return names[:MAX_TERMS]


def format_example_table(
    trace: DescentTrace, step: StepRecord, weight_names: list[str]
) -> list[str]:
    """Return the lines of a table with y, h and the error of each example recorded in `step`.

    Each of `weight_names` adds a column with that weight's value after the example.
    """
    header = ["n", "y", "h", "y − h"] if trace.classes else ["i", "y", "h", "h − y"]
    rows = [[*header, *weight_names]]
    for number, example in enumerate(step.examples, start=1):
        prediction, error = format_prediction_and_error(trace, example)
        weights = map(format_scalar, example.w[: len(weight_names)])
        rows.append([str(number), format_scalar(example.y), prediction, error, *weights])
    lines = format_table(rows, indent=TABLE_INDENT)
    return [*lines, "  …"] if trace.row_count > len(step.examples) else lines


def format_prediction_and_error(trace: DescentTrace, example: ExampleRecord) -> tuple[str, str]:
    """Return the formatted (prediction h, error) of `example`.

    The error is y − h for a classifier, and h − y for regression. For softmax, both are vectors.
    """
    y, h = example.y, example.h
    if len(trace.classes) > 2:
        return format_vector(h), format_vector([(k == y) - p for k, p in enumerate(h)])
    return format_scalar(h[0]), format_scalar(y - h[0] if trace.classes else h[0] - y)
