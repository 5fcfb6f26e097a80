"""Run one fit: validate it, build its matrices, select a solver, and assemble the result."""

__lazy_modules__ = [
    "purelr.fitting.iterative.descent_solver",
    "purelr.fitting.iterative.newton_solver",
    "purelr.fitting.trace_records",
]

from decimal import Context, localcontext

from ..common.diagnostics import Diagnostic, InputError
from ..data.features import Dataset
from . import validation
from .basis import ZERO, LinearCombination, build_basis, to_float
from .iterative.descent_solver import solve_by_descent, trace_first_steps
from .iterative.newton_solver import solve_by_newton
from .least_squares import solvers
from .least_squares.design_matrix import DesignMatrix, build_design_matrix
from .least_squares.gram_matrix import GramMatrix, build_gram_matrix
from .options import DESCENT_METHODS, FORMULA_METHODS, FitOptions, Method
from .results import metrics
from .results.model import OUT_OF_RANGE_MESSAGE, Model
from .results.result import FitError, FitResult, Solution
from .trace_records import FitTrace, LeastSquaresTrace

WIDE_FIT_THRESHOLD = 120  # weights


def fit_model(dataset: Dataset, options: FitOptions) -> FitResult:
    """Fit a model to `dataset`: logistic if it has classes, and otherwise linear.

    Raise InputError if the options are invalid, the data cannot be fitted, or a descent diverges.
    """
    options.validate()
    method = select_method(dataset, options)
    # XᵀX identifies the terms to drop. A penalty keeps every term, so a wide fit can skip it.
    needs_gram_matrix = (
        not is_wide_penalized_fit(dataset, options)
        or options.degree > 1
        or method in FORMULA_METHODS
    )
    validation.validate_fit_size(dataset, options, needs_gram_matrix)
    validation.validate_method(dataset, options, method)
    basis = build_basis(dataset, options.degree, options.fit_intercept)
    try:
        with localcontext(Context(prec=basis.compute_decimal_precision(dataset.columns))):
            design = build_design_matrix(dataset, basis, options)
            if diagnostic := validation.diagnose_insufficient_data(design, options):
                raise make_fit_error(diagnostic, design, options, method)
            gram = build_gram_matrix(design, options.report_progress) if needs_gram_matrix else None
            kept_indices = gram.factorization.kept_indices if gram else design.term_indices
            if diagnostic := validation.diagnose_constant_features(design, kept_indices):
                raise make_fit_error(diagnostic, design, options, method)
            solution = solve_by_method(design, gram, kept_indices, options, method)
            if solution.trace is None:
                trace = build_fallback_trace(design, kept_indices, options, method)
                solution = solution._replace(trace=trace)
            return build_fit_result(design, gram, kept_indices, options, method, solution)
    except OverflowError:
        raise InputError(OUT_OF_RANGE_MESSAGE) from None


def add_holdout_metrics(result: FitResult, holdout_set: Dataset) -> FitResult:
    """Return `result`, with the model's metrics on `holdout_set` added under the key "holdout"."""
    holdout_metrics = {
        "rows": len(holdout_set.y.numerators),
        **metrics.compute_prediction_metrics(result.model, holdout_set),
    }
    return result._replace(metrics={**result.metrics, "holdout": holdout_metrics})


def select_method(dataset: Dataset, options: FitOptions) -> Method:
    """Return the method that `options.method` names, or choose one if it is "auto".

    A learning rate or start weights select a descent. Otherwise the choice depends on the type of
    regression, the penalty, the degree and the number of weights.
    """
    if options.method != "auto":
        return Method(options.method)
    if options.has_descent_options:  # use the descent that the model's slide deck teaches
        return Method.PER_EXAMPLE if dataset.classes else Method.GRADIENT_DESCENT
    if is_wide_penalized_fit(dataset, options) and (dataset.classes or options.degree == 1):
        return Method.NEWTON_CG
    return Method.NEWTON if dataset.classes else Method.EXACT


def is_wide_penalized_fit(dataset: Dataset, options: FitOptions) -> bool:
    """Whether the fit is penalized and has more than WIDE_FIT_THRESHOLD weights.

    For such a fit an iterative solver is faster (slide 15), and the penalty guarantees a unique
    minimum.
    """
    return options.l2 > 0 and validation.count_weights(dataset, options) > WIDE_FIT_THRESHOLD


def solve_by_method(
    design: DesignMatrix,
    gram: GramMatrix | None,
    kept_indices: list[int],
    options: FitOptions,
    method: Method,
) -> Solution:
    """Solve for the weights of the terms at `kept_indices`, with the solver for `method`.

    `gram` is None only if `is_wide_penalized_fit` is true.
    """
    if gram and method is Method.EXACT:
        return solvers.solve_from_factorization(design, gram)
    if gram and method is Method.CLOSED_FORM:
        return solvers.solve_closed_form(design, gram)
    if gram and method is Method.NORMAL_EQUATIONS:
        return solvers.solve_normal_equations(design, gram)
    if method in DESCENT_METHODS:
        return solve_by_descent(design, gram, kept_indices, options, method)
    return solve_by_newton(design, gram, kept_indices, options, use_cg=method is Method.NEWTON_CG)


def make_fit_error(
    diagnostic: Diagnostic, design: DesignMatrix, options: FitOptions, method: Method
) -> FitError:
    """Return a FitError for `diagnostic`, with the trace from `build_fallback_trace`, if any.

    A student can check hand calculations against that trace, even on data too small to fit.
    """
    trace = build_fallback_trace(design, design.term_indices, options, method)
    return FitError(diagnostic.text, *diagnostic.suggestions, trace=trace)


def build_fallback_trace(
    design: DesignMatrix, kept_indices: list[int], options: FitOptions, method: Method
) -> "FitTrace | None":
    """Return a trace for a fit whose solver recorded none, or that was rejected before solving.

    A classifier or a descent `method` gets a short descent. Any other fit gets the closed form or
    the normal equations. Return None if `options.record_trace` is off or there is only one class.
    """
    if not options.record_trace or len(design.dataset.classes) == 1:
        return None
    if design.dataset.classes or method in DESCENT_METHODS:
        return trace_first_steps(design, kept_indices, options, method)
    is_line = design.basis.terms == [(), (0,)]
    columns = design.compute_uncentred_columns()
    return LeastSquaresTrace(
        is_closed_form=is_line and method is not Method.NORMAL_EQUATIONS and not options.l2,
        has_intercept=options.fit_intercept,
        names=[design.names[t] for t in kept_indices],
        columns=[columns[t] for t in kept_indices],
        penalties=[design.penalties.get(t, ZERO) for t in kept_indices],
        target=design.dataset.target,
        y=design.dataset.y,
    )


def compute_standard_errors(variances: LinearCombination) -> LinearCombination:
    """Return the standard error of each weight, which is the square root of its variance."""
    return {term: variance.sqrt() for term, variance in variances.items()}


def build_fit_result(
    design: DesignMatrix,
    gram: GramMatrix | None,
    kept_indices: list[int],
    options: FitOptions,
    method: Method,
    solution: Solution,
) -> FitResult:
    """Convert a solver's `solution` to floats in the original units, and add its metrics."""
    dataset, term_count = design.dataset, len(kept_indices)

    def to_dense_row(values: LinearCombination) -> list[float | None]:
        """Return `values` as a float for each term, with None for a term not in `values`."""
        return [to_float(values[t]) if t in values else None for t in design.term_indices]

    centred_weights = [[weight or 0.0 for weight in to_dense_row(row)] for row in solution.weights]
    weights = [
        to_dense_row({t: row.get(t, ZERO) for t in kept_indices})
        for row in map(design.to_uncentred_weights, solution.weights)
    ]
    std_errors = [to_dense_row(compute_standard_errors(row)) for row in solution.variances or []]
    fit_metrics: metrics.LinearMetrics | metrics.LogisticMetrics
    uncertainty = None
    if dataset.classes:
        labels = dataset.y.numerators
        fit_metrics = metrics.compute_logistic_metrics(solution, labels, term_count, options)
    else:
        fit_metrics = metrics.compute_linear_metrics(solution, dataset.y, term_count, options)
        if gram and solution.variances:
            uncertainty = solvers.compute_prediction_uncertainty(design, gram, solution.deviance)
            fit_metrics["vif"] = solvers.compute_variance_inflation_factors(design, gram)
    return FitResult(
        model=Model(
            dataset.features, dataset.target, dataset.classes, design.basis, centred_weights
        ),
        options=options,
        method=method,
        status=solution.status,
        term_names=design.names,
        weights=weights,
        std_errors=std_errors or None,
        row_count=design.row_count,
        costs=solution.costs,
        metrics=dict(fit_metrics),
        notes=[*solution.diagnostics, *(gram.diagnostics if gram else [])],
        learning_rate=solution.learning_rate,
        uncertainty=uncertainty,
        trace=solution.trace,
    )
