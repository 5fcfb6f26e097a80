"""Newton's method, which terminates at a minimum or with a direction that proves there is none.

Each step solves H step = −∇g, where H is the Hessian of the cost g. A backtracking line search
then halves the step until it does not increase the cost.
"""

import math
from typing import NamedTuple

from ..linalg import (
    LdlFactorization,
    LinearOperator,
    Vector,
    add_scaled,
    dot,
    solve_by_conjugate_gradients,
)
from ..options import ProgressCallback
from ..results.result import FitStatus
from . import separation
from .losses import LogisticLoss, SquaredLoss, add_elementwise
from .matrix import Columns
from .objective import Iterate, Objective

MAX_STEPS = 300
MAX_WARM_START_STEPS = 15
MAX_STEP_HALVINGS = 60
STEP_TOLERANCE = 1e-8  # a step that changes no score by more than this × a typical score converges
WARM_START_ROWS = slice(None, None, 13)  # a prime, because rows often have period 2, 7, 10 or 12


class NewtonResult(NamedTuple):
    """The final iterate of Newton's method, and why it terminated."""

    iterate: Iterate
    status: FitStatus
    costs: list[float]  # initially, and after each step
    hessian: LdlFactorization | None = None  # only at a minimum, and only if H was formed
    separating_direction: Vector = ()  # only if there is no minimum


def minimize_objective(
    objective: Objective, max_steps: int, report_progress: ProgressCallback, use_cg: bool = False
) -> NewtonResult:
    """Minimize `objective` by at most `max_steps` Newton steps, or detect separation.

    With `use_cg`, each step is found by conjugate gradients, and the Hessian of `objective` is
    formed only if they fail.
    """
    iterate, hessian = choose_initial_iterate(objective, report_progress)
    costs, may_lack_minimum = [iterate.cost], separation.is_unpenalized_classifier(objective)
    score_scale = math.sqrt(iterate.cost) if isinstance(objective.loss, SquaredLoss) else 1.0
    tolerance = STEP_TOLERANCE * score_scale
    relative_step, initial_gradient_norm = math.inf, 0.0
    reuse_hessian = hessian is not None  # whether the last H is accurate enough for another step

    def report_step_progress(message: str) -> None:
        """Report `message`, prefixed with the number of the current step."""
        report_progress(f"Newton step {len(costs)}: {message}")

    for _ in range(max_steps):
        gradient = objective.compute_gradient(iterate.w, iterate.loss.errors)
        negative_gradient = [-partial for partial in gradient]
        initial_gradient_norm = initial_gradient_norm or math.hypot(*gradient)
        step, is_full_rank = None, True
        if use_cg:
            step = solve_step_by_cg(
                objective,
                iterate,
                negative_gradient,
                initial_gradient_norm,
                hessian,
                report_step_progress,
            )
        elif hessian and reuse_hessian:
            step = hessian.solve(negative_gradient)
            # The final step needs a current H, because the standard errors are computed from it.
            reuse_hessian = objective.compute_score_change_bound(step) > tolerance
        if step is None or not (use_cg or reuse_hessian):
            hessian = objective.factorize_hessian(iterate.loss, report_step_progress)
            step, is_full_rank = hessian.solve(negative_gradient), hessian.is_full_rank
        max_change = objective.compute_score_change_bound(step)
        if is_full_rank and max_change <= tolerance:
            iterate = iterate._replace(w=add_scaled(iterate.w, step, 1))
            return NewtonResult(iterate, FitStatus.CONVERGED, [*costs, iterate.cost], hessian)

        # If X has very large values, rounding error keeps the steps above the tolerance. The final
        # step is then one that is negligible relative to w, or that has stopped shrinking.
        score_changes = objective.compute_scores(step)
        previous_relative_step = relative_step
        relative_step = math.hypot(*step) / (score_scale + math.hypot(*iterate.w) or 1)
        is_final_step = (
            not reuse_hessian
            and (relative_step <= 1e-9 or previous_relative_step <= relative_step <= 1e-6)
            and are_score_changes_small(score_changes, iterate.scores, score_scale)
        )
        reuse_hessian = (
            not (use_cg or reuse_hessian) and is_full_rank and max_change <= 0.05 * score_scale
        )
        max_cost = math.inf if is_final_step else iterate.cost
        next_iterate = run_line_search(objective, iterate, step, score_changes, max_cost)
        if next_iterate is None:
            break
        iterate = next_iterate
        costs.append(iterate.cost)

        if may_lack_minimum and separation.is_separating(objective, iterate.w, iterate.scores):
            return NewtonResult(iterate, FitStatus.SEPARABLE, costs, None, iterate.w)
        if is_final_step and is_full_rank:
            return NewtonResult(iterate, FitStatus.CONVERGED, costs, hessian)
        if may_lack_minimum and separation.is_quasi_separating(
            objective, step, score_changes, iterate.scores
        ):
            return NewtonResult(iterate, FitStatus.QUASI_SEPARABLE, costs, None, step)
        if is_final_step:
            break
    if may_lack_minimum and (
        direction := find_quasi_separating_direction(objective, iterate.scores, report_progress)
    ):
        return NewtonResult(iterate, FitStatus.QUASI_SEPARABLE, costs, None, direction)
    return NewtonResult(iterate, FitStatus.NOT_CONVERGED, costs)


def choose_initial_iterate(
    objective: Objective, report_progress: ProgressCallback
) -> tuple[Iterate, LdlFactorization | None]:
    """Return (the initial iterate, an approximate Hessian factorization or None).

    A classifier with many rows is warm-started from a fit to a subsample, if that fit converges and
    has a lower cost than w = 0. Any other fit starts at w = 0, with no Hessian.
    """
    X, loss = objective.X, objective.loss
    has_many_rows = X.row_count >= max(5_000, 500 * objective.weight_count)
    if has_many_rows and not isinstance(loss, SquaredLoss):
        columns = [column[WARM_START_ROWS] for column in X.columns]
        subsample = Objective(columns, loss.select_rows(WARM_START_ROWS), objective.penalty_rows)
        result = minimize_objective(subsample, MAX_WARM_START_STEPS, report_progress)
        if result.status is FitStatus.CONVERGED:
            iterate = objective.evaluate(result.iterate.w)
            if iterate.cost < math.log(loss.output_count + 1):  # the cost at w = 0
                return iterate, result.hessian
    zero_scores = [[0.0] * X.row_count] * loss.output_count
    return objective.evaluate([0.0] * objective.weight_count, zero_scores), None


def run_line_search(
    objective: Objective, start: Iterate, step: Vector, score_changes: Columns, max_cost: float
) -> Iterate | None:
    """Halve `step` until the cost at `start` + `step` is at most `max_cost`; return that iterate.

    The comparison allows for rounding error. Return None if MAX_STEP_HALVINGS attempts fail.
    `score_changes` is the change in the scores for the full `step`.
    """
    for _ in range(MAX_STEP_HALVINGS):
        scores = list(map(add_elementwise, start.scores, score_changes))
        candidate = objective.evaluate(add_scaled(start.w, step, 1), scores)
        if candidate.cost <= max_cost * (1 + 1e-12):
            return candidate
        step = [component / 2 for component in step]
        score_changes = [[change / 2 for change in column] for column in score_changes]
    return None


def solve_step_by_cg(
    objective: Objective,
    iterate: Iterate,
    negative_gradient: list[float],
    initial_gradient_norm: float,
    previous_hessian: LdlFactorization | None,
    report_progress: ProgressCallback,
) -> list[float] | None:
    """Return an inexact Newton step by conjugate gradients, or None if they do not converge.

    The iteration limit is a third of the weight count, which takes about as long as forming the
    Hessian. The tolerance decreases with the gradient's norm relative to `initial_gradient_norm`.
    `previous_hessian` is the preconditioner, if it has full rank.
    """
    hessian_operator = objective.make_hessian_operator(iterate.loss)

    def multiply_hessian(v: Vector) -> list[float]:
        """Report progress, and return Hv."""
        report_progress(f"conjugate gradients on {len(v)} weights")
        return hessian_operator(v)

    tolerance = 1.0
    if gradient_norm := math.hypot(*negative_gradient):
        tolerance = max(1e-4, min(0.1, math.sqrt(gradient_norm / initial_gradient_norm)))
    precondition: LinearOperator = list  # the identity
    if previous_hessian and previous_hessian.is_full_rank:
        precondition = previous_hessian.solve
    max_iterations = objective.weight_count // 3
    return solve_by_conjugate_gradients(
        multiply_hessian, negative_gradient, precondition, tolerance, max_iterations
    )


def are_score_changes_small(score_changes: Columns, scores: Columns, score_scale: float) -> bool:
    """Whether every score changes by at most 1e-4 × (`score_scale` + its own magnitude)."""
    return all(
        abs(change) <= 1e-4 * (score_scale + abs(score))
        for columns in zip(score_changes, scores, strict=True)
        for change, score in zip(*columns, strict=True)
    )


def find_quasi_separating_direction(
    objective: Objective, scores: Columns, report_progress: ProgressCallback
) -> Vector:
    """Return a weight direction that increases only saturated margins and decreases none.

    Return () if none is found. A margin is saturated if it exceeds SATURATED_MARGIN at `scores`.
    Such rows can add less to the gradient than its rounding error, so they are fitted separately.
    """
    directions, effects = separation.find_unconstrained_directions(
        objective, scores, report_progress
    )
    if not effects or not effects[0]:
        return ()
    subproblem = Objective(effects, LogisticLoss([1] * len(effects[0])))
    coefficients = minimize_objective(subproblem, MAX_STEPS, report_progress).separating_direction
    if not coefficients:
        return ()
    return [dot(coefficients, components) for components in zip(*directions, strict=True)]
