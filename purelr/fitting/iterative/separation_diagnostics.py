"""Build the solution for separated classes, which names the terms that cause the separation.

Only an unpenalized fit can be separated, and such a fit always has a Gram matrix.
"""

from decimal import Decimal

from ...common.diagnostics import Diagnostic
from ...common.formatting import format_list
from ..basis import LinearCombination
from ..least_squares.gram_matrix import GramMatrix
from ..linalg import Vector
from ..options import FitOptions, ProgressCallback
from ..results.result import FitStatus, Solution
from .objective import Iterate
from .scaling import ScaledProblem
from .separation import find_unconstrained_directions

MAX_LISTED_TERMS = 6


def build_separable_solution(
    problem: ScaledProblem,
    gram: GramMatrix | None,
    iterate: Iterate,
    costs: list[float],
    options: FitOptions,
) -> Solution:
    """Return the solution at an `iterate` that separates the classes.

    It has a diagnostic that names the separating terms, and no variances.
    """
    assert gram is not None
    diagnostic = Diagnostic(
        FitStatus.SEPARABLE,
        f"The classes are separable by {format_separating_terms(problem, gram, iterate.w)}: the "
        "training error is 0. Larger weights always give a lower cost, so there is no minimum. "
        "The size of the weights means nothing, and they have no standard errors.",
        suggestions=(options.suggest_penalty("To get weights of a useful size"),),
    )
    solution = problem.build_solution(iterate, FitStatus.SEPARABLE, costs)
    return solution._replace(diagnostics=[diagnostic])


def build_quasi_separable_solution(
    problem: ScaledProblem,
    gram: GramMatrix | None,
    iterate: Iterate,
    costs: list[float],
    direction: Vector,
    options: FitOptions,
) -> Solution:
    """Return the solution at `iterate`, for classes that `direction` quasi-separates.

    It has a diagnostic that names the unbounded terms, and a variance for each other weight.
    """
    assert gram is not None
    unbounded_terms = find_unbounded_terms(
        problem, gram, iterate, direction, options.report_progress
    )
    hessian = problem.objective.factorize_hessian(iterate.loss, options.report_progress)
    variances = [
        {t: variance for t, variance in class_variances.items() if t not in unbounded_terms[k]}
        for k, class_variances in enumerate(problem.compute_variances(hessian))
    ]
    unbounded_names = [problem.design.names[t] for t in sorted(set().union(*unbounded_terms))]
    diagnostic = Diagnostic(
        FitStatus.QUASI_SEPARABLE,
        f"The classes are quasi-separable by {format_separating_terms(problem, gram, direction)}: "
        "some rows are predicted perfectly. This often means that all the rows of one level are in "
        "the same class. These terms have no best weight, and so no standard error: "
        f"{format_list(unbounded_names, MAX_LISTED_TERMS)}.",
        suggestions=(options.suggest_penalty("To get a useful weight for every term"),),
    )
    solution = problem.build_solution(iterate, FitStatus.QUASI_SEPARABLE, costs)
    return solution._replace(
        variances=variances if any(variances) else None, diagnostics=[diagnostic]
    )


def find_unbounded_terms(
    problem: ScaledProblem,
    gram: GramMatrix,
    iterate: Iterate,
    separating_direction: Vector,
    report_progress: ProgressCallback,
) -> list[set[int]]:
    """Return the indexes of the uncentred terms whose weights have no finite optimum.

    There is one set for each class after the first. A weight is unbounded if it changes along a
    direction that affects only saturated margins, or along `separating_direction` if none is found.
    """
    objective = problem.objective
    unconstrained, _ = find_unconstrained_directions(objective, iterate.scores, report_progress)
    directions: list[Vector] = [*unconstrained] or [separating_direction]
    unbounded_terms: list[set[int]] = [set() for _ in range(objective.loss.output_count)]
    for direction in directions:
        combinations = problem.to_centred_weights(direction)
        threshold = compute_rounding_threshold(gram, combinations)
        for term_indices, combination in zip(unbounded_terms, combinations, strict=True):
            centred = drop_negligible_terms(gram, combination, threshold)
            uncentred = problem.design.to_uncentred_weights(centred)
            term_indices.update(drop_negligible_terms(gram, uncentred, threshold))
    return unbounded_terms


def format_separating_terms(problem: ScaledProblem, gram: GramMatrix, direction: Vector) -> str:
    """Format a list of the non-intercept terms whose weights change along `direction`."""
    design, combinations = problem.design, problem.to_centred_weights(direction)
    threshold = compute_rounding_threshold(gram, combinations)
    term_indices = {
        t
        for combination in combinations
        for t in drop_negligible_terms(gram, combination, threshold)
    }
    names = [design.names[t] for t in sorted(term_indices) if design.basis.terms[t]]
    return format_list(names, MAX_LISTED_TERMS)


def compute_rounding_threshold(gram: GramMatrix, combinations: list[LinearCombination]) -> Decimal:
    """Return the contribution below which a term of `combinations` counts as rounding error.

    A term's contribution is |coefficient| × its column's norm. The threshold is 1e-8 of the
    largest.
    """
    largest_contribution = max(
        abs(c) * gram.column_norms[t]
        for combination in combinations
        for t, c in combination.items()
    )
    return largest_contribution / 10**8


def drop_negligible_terms(
    gram: GramMatrix, combination: LinearCombination, threshold: Decimal
) -> LinearCombination:
    """Return `combination` without the terms whose |coefficient| × ‖x‖ is at most `threshold`."""
    return {t: c for t, c in combination.items() if abs(c) * gram.column_norms[t] > threshold}
