"""Explain why a descent did not reach a minimum, and suggest options that would.

The kind of each diagnostic is the fit's status. Every suggestion must lead to a fit that succeeds.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from ...common.diagnostics import Diagnostic
from ...common.formatting import format_count, format_number
from ...slides.descent import MAX_STEPS
from ..linalg import estimate_largest_eigenvalue
from ..options import FitOptions, Method
from ..results.result import FitStatus
from .descent import Descent, DescentResult, round_down_to_digits
from .matrix import Columns

FAST_STEP_COUNT = 3_000  # a descent of at most this many steps counts as fast
MAX_STEP_MULTIPLIER = 10  # a suggested descent may take this many times the default step limit
MAX_WEIGHTS_FOR_ESTIMATE = 120  # with more, estimating the step count takes too long


class DescentAlternative(NamedTuple):
    """A candidate change to a descent's options, with its estimated steps to convergence."""

    purpose: str
    changes: Mapping[str, object]
    estimated_steps: float  # infinite if it may not converge


def make_no_minimum_diagnostic(
    descent: Descent,
    result: DescentResult,
    separation_status: FitStatus,
    term_list: str,
    options: FitOptions,
) -> Diagnostic:
    """Return the diagnostic for a descent that cannot converge because of separation.

    `term_list` names the separating terms. The diagnostic suggests a penalty.
    """
    return Diagnostic(
        FitStatus.NOT_CONVERGED,
        f"Not converged after {format_step_count(descent, len(result.costs) - 1)}. "
        f"The classes are {separation_status} by {term_list}: "
        "larger weights always give a lower cost, so there is no minimum.",
        suggestions=(
            options.suggest_penalty("To fit with a small penalty, which gives a minimum"),
        ),
    )


def make_failed_descent_diagnostic(
    descent: Descent,
    result: DescentResult,
    optimal_scores: Columns,
    build_default_descent: Callable[[], Descent],
    options: FitOptions,
) -> Diagnostic:
    """Return a diagnostic, with suggestions, for a descent that did not reach the minimum.

    `optimal_scores` are the best available estimate of the scores at the minimum.
    `build_default_descent` returns the descent on standardised columns, with an automatic learning
    rate.
    """
    if result.status is FitStatus.SETTLED:
        best = make_smaller_rate_alternative(descent, optimal_scores, options)
    else:
        # Choose the smallest change that is fast, or the fastest change if none is.
        best = min(
            iter_descent_alternatives(
                descent, result, optimal_scores, build_default_descent, options
            ),
            key=lambda alternative: max(alternative.estimated_steps, FAST_STEP_COUNT),
        )
    suggestions = [options.suggest_default_method("To find the minimum by the default method")]
    default_steps = descent.default_max_steps
    if best and best.estimated_steps <= min(MAX_STEPS, MAX_STEP_MULTIPLIER * default_steps):
        max_iter = (
            round_up_step_count(best.estimated_steps)
            if best.estimated_steps > default_steps
            else None
        )
        suggestion = options.suggest_changes(best.purpose, **best.changes, max_iter=max_iter)
        suggestions.insert(0, suggestion)
    text = describe_descent_failure(descent, result, optimal_scores)
    return Diagnostic(result.status, text, suggestions=tuple(suggestions))


def describe_descent_failure(
    descent: Descent, result: DescentResult, optimal_scores: Columns
) -> str:
    """Return the message for a descent that diverged, settled or did not converge."""
    alpha, limit = descent.alpha, descent.stability_limit
    steps_taken = format_step_count(descent, len(result.costs) - 1)
    stable_rate = round_down_to_digits(limit, 3)
    rate_hint = f"On these columns, any learning rate below {stable_rate:g} is stable."
    if result.status is FitStatus.DIVERGED:
        return (
            f"the descent diverges: with a learning rate of {alpha:g} the cost grows. {rate_hint}"
        )
    if result.status is FitStatus.SETTLED:
        gradient = descent.objective.compute_gradient(result.iterate.w, result.iterate.loss.errors)
        largest_partial = format_number(max(map(abs, gradient)), 3)
        return (
            f"Settled after {steps_taken}: the weights have stopped changing, but not at the "
            f"minimum. The largest partial derivative is {largest_partial}, not 0. "
            "This is normal for the per-example loop with a constant learning rate."
        )
    text = f"Not converged after {steps_taken}: the gradient is not yet 0."
    if alpha >= limit:
        return f"{text} The learning rate may be too large. {rate_hint}"
    estimated_steps = estimate_steps_to_converge(descent, alpha, optimal_scores)
    if not max(FAST_STEP_COUNT, len(result.costs)) < estimated_steps < math.inf:
        return text
    qualifier = "more than" if estimated_steps > 1e9 else "as many as"
    steps_needed = format_step_count(descent, round_up_step_count(min(estimated_steps, 1e9)))
    return f"{text} At this learning rate it could need {qualifier} {steps_needed}."


def iter_descent_alternatives(
    descent: Descent,
    result: DescentResult,
    optimal_scores: Columns,
    build_default_descent: Callable[[], Descent],
    options: FitOptions,
) -> Iterator[DescentAlternative]:
    """Yield changes to `options` that could make the descent converge, smallest change first.

    The first is more steps. If `options.learning_rate` is set, the others are the automatic rate
    (if it differs), and standardised columns with an automatic rate.
    """
    estimated_steps = estimate_steps_to_converge(descent, descent.alpha, optimal_scores)
    yield DescentAlternative(
        "To take enough steps", {}, max(2 * len(result.costs), estimated_steps)
    )
    if options.learning_rate is None:
        return
    alpha = descent.choose_learning_rate()
    if alpha != descent.alpha:
        yield DescentAlternative(
            "To use a learning rate that suits these columns",
            {"learning_rate": alpha},
            estimate_steps_to_converge(descent, alpha, optimal_scores),
        )
    default_descent = build_default_descent()
    method = Method.PER_EXAMPLE if descent.is_per_example else Method.GRADIENT_DESCENT
    yield DescentAlternative(
        "To descend on standardised columns, with a learning rate picked for you",
        {"method": method.value, "learning_rate": None, "start": None},
        estimate_steps_to_converge(default_descent, default_descent.alpha, optimal_scores),
    )


def make_smaller_rate_alternative(
    descent: Descent, optimal_scores: Columns, options: FitOptions
) -> DescentAlternative | None:
    """Return an alternative with at most a tenth of the learning rate, on the same columns.

    Return None if `options` has a penalty but neither a learning rate nor `standardise`. Keeping
    the same columns would then require `standardise`, which would change the penalty.
    """
    standardise = options.standardise or options.learning_rate is None
    if options.l2 and standardise != options.standardise:
        return None
    alpha = round_down_to_digits(min(descent.alpha, descent.choose_learning_rate()) / 10, 2)
    return DescentAlternative(
        "To settle nearer to the minimum",
        {"learning_rate": alpha, "standardise": standardise},
        estimate_steps_to_converge(descent, alpha, optimal_scores),
    )


def estimate_steps_to_converge(descent: Descent, alpha: float, optimal_scores: Columns) -> float:
    """Return a conservative estimate of the steps that `descent` needs at learning rate `alpha`.

    Return infinity if `alpha` is unstable or no estimate is possible. Near the minimum, each step
    removes a constant fraction of the error: α times the smallest eigenvalue of the Hessian at
    `optimal_scores`. This is why an ill-conditioned problem is slow.
    """
    objective, limit = descent.objective, descent.stability_limit
    if objective.weight_count > MAX_WEIGHTS_FOR_ESTIMATE or alpha >= limit:
        return math.inf
    hessian = objective.factorize_hessian(objective.loss.evaluate(optimal_scores))
    if not hessian.is_full_rank:
        return math.inf
    # The largest eigenvalue of H⁻¹ is the reciprocal of the smallest eigenvalue of H.
    decay_rate = alpha / estimate_largest_eigenvalue(hessian.solve, objective.weight_count)
    if descent.is_per_example:
        decay_rate *= len(descent.X) / 2
    decay_rate = min(decay_rate, 0.5, 2 - 2 * alpha / limit)  # α near the limit is also slow
    return 35 / decay_rate if decay_rate > 1e-100 else math.inf  # e⁻³⁵ is about 1e-15


def round_up_step_count(step_count: float) -> int:
    """Round `step_count`, which must be 1 or more, up to one significant digit."""
    power_of_ten: int = 10 ** math.floor(math.log10(step_count))
    return math.ceil(step_count / power_of_ten) * power_of_ten


def format_step_count(descent: Descent, count: int) -> str:
    """Return text such as "3 steps", or "3 passes" for a per-example descent."""
    if descent.is_per_example:
        return format_count(count, "pass", "passes")
    return format_count(count, "step")
