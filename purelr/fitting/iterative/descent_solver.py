"""Fit a model by one of the slides' descents: scale it, descend, and interpret the result."""

from ...common.diagnostics import Diagnostic
from ..least_squares.design_matrix import DesignMatrix
from ..least_squares.gram_matrix import GramMatrix
from ..least_squares.solvers import compute_weight_variances
from ..options import DESCENT_METHODS, FitOptions, Method, discard_progress
from ..results.result import FitError, FitStatus, Solution
from ..trace_records import DescentTrace
from . import newton
from .convergence_hints import make_failed_descent_diagnostic, make_no_minimum_diagnostic
from .descent import Descent, DescentResult
from .scaling import (
    ScaledProblem,
    build_preconditioned_problem,
    build_standardised_problem,
    build_unscaled_problem,
)
from .separation_diagnostics import (
    build_quasi_separable_solution,
    build_separable_solution,
    format_separating_terms,
)

ILLUSTRATION_STEP_COUNT = 10


def solve_by_descent(
    design: DesignMatrix,
    gram: GramMatrix | None,
    kept_indices: list[int],
    options: FitOptions,
    method: Method,
) -> Solution:
    """Fit the kept terms by batch or per-example descent. Raise FitError if it diverges.

    The columns are standardised if `options` requests that, or gives no learning rate.
    """
    if options.standardise or options.learning_rate is None:
        problem = build_standardised_problem(design, kept_indices)
    else:
        problem = build_unscaled_problem(design, kept_indices)
    descent = Descent(problem.objective, method is Method.PER_EXAMPLE, options.learning_rate)
    start = compute_initial_weights(problem, kept_indices, descent, options)
    result = descent.minimize_cost(start, options.max_iter, options.report_progress)
    trace = None
    if options.record_trace:
        trace = build_descent_trace(problem, kept_indices, descent, start, result, options)
    if result.status is FitStatus.CONVERGED:
        solution = build_converged_solution(problem, gram, result, options)
    elif result.status is FitStatus.SEPARABLE:
        solution = build_separable_solution(problem, gram, result.iterate, result.costs, options)
    else:
        diagnostic = diagnose_descent(design, gram, kept_indices, descent, result, options)
        if result.status is FitStatus.DIVERGED:
            raise FitError(diagnostic.text, *diagnostic.suggestions, trace=trace)
        solution = problem.build_solution(result.iterate, FitStatus(diagnostic.kind), result.costs)
        solution = solution._replace(diagnostics=[diagnostic])
    return solution._replace(learning_rate=descent.alpha, trace=trace)


def trace_first_steps(
    design: DesignMatrix, kept_indices: list[int], options: FitOptions, method: Method
) -> DescentTrace:
    """Run a short descent only to record its steps, and return the trace.

    It is for a fit that is rejected or uses Newton's method, and is per-example unless `method` is
    GRADIENT_DESCENT. The step limit is ILLUSTRATION_STEP_COUNT, unless `method` is a descent and
    `options.max_iter` is set.
    """
    is_illustration = method not in DESCENT_METHODS
    if options.standardise:
        problem = build_standardised_problem(design, kept_indices)
    else:
        problem = build_unscaled_problem(design, kept_indices)
    is_per_example = method is not Method.GRADIENT_DESCENT
    descent = Descent(problem.objective, is_per_example, options.learning_rate)
    start = compute_initial_weights(problem, kept_indices, descent, options)
    requested_steps = None if is_illustration else options.max_iter
    result = descent.minimize_cost(
        start, requested_steps or ILLUSTRATION_STEP_COUNT, discard_progress
    )
    trace = build_descent_trace(problem, kept_indices, descent, start, result, options)
    return trace._replace(is_illustration=is_illustration)


def compute_initial_weights(
    problem: ScaledProblem, kept_indices: list[int], descent: Descent, options: FitOptions
) -> list[float]:
    """Return `options.start` as weights of the problem's columns, or zeros if it is not set."""
    if options.start is None:
        return [0.0] * descent.weight_count
    weights = []
    for class_offset in range(0, len(options.start), len(problem.design.names)):
        class_weights = [float(options.start[class_offset + t]) for t in kept_indices]
        weights += problem.to_scaled_weights(class_weights)
    return weights


def build_converged_solution(
    problem: ScaledProblem, gram: GramMatrix | None, result: DescentResult, options: FitOptions
) -> Solution:
    """Return the solution of a converged descent, with variances where they are defined.

    A penalized fit has no variances. If the classes prove to be quasi-separable, the solution's
    status is QUASI_SEPARABLE.
    """
    design, objective, iterate = problem.design, problem.objective, result.iterate
    solution = problem.build_solution(iterate, result.status, result.costs)
    if gram is None or design.penalties:
        return solution
    if not design.dataset.classes:
        variances = compute_weight_variances(design, gram, solution.deviance)
        return solution._replace(variances=variances)
    # Far along a quasi-separating direction, the gradient is also numerically 0.
    if direction := newton.find_quasi_separating_direction(
        objective, iterate.scores, options.report_progress
    ):
        return build_quasi_separable_solution(
            problem, gram, iterate, result.costs, direction, options
        )
    hessian = objective.factorize_hessian(iterate.loss)
    return solution._replace(variances=problem.compute_variances(hessian))


def diagnose_descent(
    design: DesignMatrix,
    gram: GramMatrix | None,
    kept_indices: list[int],
    descent: Descent,
    result: DescentResult,
    options: FitOptions,
) -> Diagnostic:
    """Return a diagnostic for a descent that diverged, settled or did not converge.

    For a classifier with a Gram matrix, this runs Newton's method to test whether a minimum exists.
    That does not affect the reported weights.
    """

    def build_default_descent() -> Descent:
        """Return the descent on standardised columns, with an automatic learning rate."""
        objective = build_standardised_problem(design, kept_indices).objective
        return Descent(objective, descent.is_per_example, alpha=None)

    if not (design.dataset.classes and gram):
        scores = result.iterate.scores
        return make_failed_descent_diagnostic(
            descent, result, scores, build_default_descent, options
        )
    # A classifier may have no minimum, in which case more steps must not be suggested.
    problem = build_preconditioned_problem(design, gram, kept_indices)
    optimum = newton.minimize_objective(
        problem.objective, newton.MAX_STEPS, options.report_progress
    )
    if optimum.separating_direction and result.status is not FitStatus.DIVERGED:
        term_list = format_separating_terms(problem, gram, optimum.separating_direction)
        return make_no_minimum_diagnostic(descent, result, optimum.status, term_list, options)
    scores = optimum.iterate.scores
    diagnostic = make_failed_descent_diagnostic(
        descent, result, scores, build_default_descent, options
    )
    if optimum.status is not FitStatus.CONVERGED:
        return diagnostic._replace(suggestions=(options.suggest_penalty("To use a small penalty"),))
    return diagnostic


def build_descent_trace(
    problem: ScaledProblem,
    kept_indices: list[int],
    descent: Descent,
    start: list[float],
    result: DescentResult,
    options: FitOptions,
) -> DescentTrace:
    """Return the trace of a `descent` that ran from the weights `start` to `result`."""
    design = problem.design
    return DescentTrace(
        is_per_example=descent.is_per_example,
        alpha=descent.alpha,
        has_intercept=design.basis.has_intercept,
        names=[design.names[t] for t in kept_indices],
        scales=[(float(mean), float(deviation)) for mean, deviation in problem.scales],
        classes=design.dataset.classes,
        row_count=design.row_count,
        l2=options.l2,
        start=start,
        steps=result.step_records,
    )
