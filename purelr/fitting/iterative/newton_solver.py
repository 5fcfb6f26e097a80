"""Fit a model by Newton's method: precondition it, minimize its cost, and interpret the result."""

__lazy_modules__ = ["purelr.fitting.iterative.separation_diagnostics"]

from ...common.diagnostics import Diagnostic
from ...common.formatting import format_count
from ..least_squares.design_matrix import DesignMatrix
from ..least_squares.gram_matrix import GramMatrix
from ..options import FitOptions
from ..results.result import FitStatus, Solution
from . import newton
from .scaling import build_preconditioned_problem
from .separation_diagnostics import build_quasi_separable_solution, build_separable_solution


def solve_by_newton(
    design: DesignMatrix,
    gram: GramMatrix | None,
    kept_indices: list[int],
    options: FitOptions,
    use_cg: bool,
) -> Solution:
    """Fit the kept terms by Newton's method, with conjugate-gradient steps if `use_cg`."""
    problem = build_preconditioned_problem(design, gram, kept_indices, use_cg)
    max_steps = int(options.max_iter or newton.MAX_STEPS)
    iterate, status, costs, hessian, direction = newton.minimize_objective(
        problem.objective, max_steps, options.report_progress, use_cg
    )
    if status is FitStatus.SEPARABLE:
        return build_separable_solution(problem, gram, iterate, costs, options)
    if status is FitStatus.QUASI_SEPARABLE:
        return build_quasi_separable_solution(problem, gram, iterate, costs, direction, options)
    solution = problem.build_solution(iterate, status, costs)
    if status is FitStatus.NOT_CONVERGED:
        return solution._replace(
            diagnostics=[make_nonconvergence_diagnostic(len(costs) - 1, options)]
        )
    if hessian and not design.penalties:
        return solution._replace(variances=problem.compute_variances(hessian))
    return solution


def make_nonconvergence_diagnostic(step_count: int, options: FitOptions) -> Diagnostic:
    """Return a diagnostic for Newton's method not converging in `step_count` steps.

    If `step_count` equals `options.max_iter` and is below the default limit, the diagnostic
    suggests more steps. Otherwise it reports almost separable classes, and suggests a penalty.
    """
    if step_count == options.max_iter and step_count < newton.MAX_STEPS:
        text = f"Not converged after {format_count(step_count, 'step')} of Newton's method."
        suggestion = options.suggest_changes("To allow more steps", max_iter=None)
    else:
        text = (
            "Not converged: the classes are almost separable, so the cost is too flat for floats "
            "to find its minimum. Use fewer terms, or a penalty."
        )
        suggestion = options.suggest_penalty("To use a small penalty")
    return Diagnostic(FitStatus.NOT_CONVERGED, text, suggestions=(suggestion,))
