"""Determine whether an answer fails because of another exercise that it calls."""

from collections.abc import Collection
from typing import NamedTuple

from ..comparison import compute_part_correctness
from ..sandbox.runner import AbortReason, Answer, ExecutionAborted, Runner
from ..spec import ExerciseKind
from .case_runs import SKIPPED_RUN, CaseRun, SubmissionRun


class DependencyStatus(NamedTuple):
    """The state of the exercises that one answer calls. The tuples hold exercise names."""

    passing: tuple[str, ...] = ()
    faulty: tuple[str, ...] = ()  # incorrect in their own code, or unanswered
    returning_iterators: tuple[str, ...] = ()  # passing, with a result that can be read only once
    # The answer's correct parts when reference solutions override the faulty dependencies, or None
    # if no override was available. Nothing else from that run is kept.
    parts_with_reference: tuple[bool, ...] | None = None
    is_conclusive: bool = True  # False if that run did not get its full timeout

    @property
    def passes_with_reference(self) -> bool:
        """Whether the answer passed with reference solutions overriding its faulty dependencies."""
        return self.parts_with_reference is not None and all(self.parts_with_reference)

    @property
    def blamed(self) -> tuple[str, ...]:
        """The faulty dependencies, or () if the answer also fails with reference overrides."""
        is_blameable = self.parts_with_reference is None or self.passes_with_reference
        return self.faulty if is_blameable else ()


def analyze_dependencies(
    run: SubmissionRun, runner: Runner, case_run: CaseRun, passed_with_reference: Collection[Answer]
) -> DependencyStatus:
    """Classify the dependencies of `case_run`, and test whether the faulty ones cause its failure.

    The answer is rerun with reference overrides for its earlier faulty dependencies, if available.
    `passed_with_reference` holds the answers that fail only because of their own dependencies.
    Those do not count as faulty, so that all callers share the same few overrides.
    """
    exercise, answer = case_run.exercise, case_run.answer
    functions = [other for other in run.spec.exercises if other.kind == ExerciseKind.FUNCTION]
    passing, faulty, returning_iterators = [], [], []
    for dependency in functions:
        if dependency is exercise or dependency.name not in answer.dependencies:
            continue
        callee = resolve_dependency(run, answer, dependency.name)
        if callee and callee.is_passing:
            passing.append(dependency.name)
            if "is_iterator" in callee.outcomes.get(0, {}):
                returning_iterators.append(dependency.name)
        elif not callee or callee.answer not in passed_with_reference:
            faulty.append(dependency.name)
    status = DependencyStatus(tuple(passing), tuple(faulty), tuple(returning_iterators))

    # Only earlier exercises are overridden, so two answers cannot pass by calling each other.
    overrides = {
        earlier.name: earlier.get_reference_source()
        for earlier in functions[: functions.index(exercise)]
        if earlier.get_reference_source and earlier.name in faulty
    }
    if not overrides or case_run.abort is SKIPPED_RUN:
        return status
    try:
        outcomes = runner.call_answer(answer, exercise.cases, exercise.timeout_seconds, overrides)
    except ExecutionAborted as error:
        is_inconclusive = error.has_reduced_timeout or error.reason == AbortReason.PLOTTING
        outcomes, status = [], status._replace(is_conclusive=not is_inconclusive)
    correct_parts = compute_part_correctness(exercise, dict(enumerate(outcomes)))
    return status._replace(parts_with_reference=correct_parts)


def resolve_dependency(run: SubmissionRun, caller: Answer, name: str) -> CaseRun | None:
    """Return the case run of the dependency `name` of `caller`, or None if `name` is unanswered.

    Of several answers, one in the same file as `caller` is preferred.
    """
    return min(
        run.get_case_runs(name),
        key=lambda case_run: case_run.answer.file_index != caller.file_index,
        default=None,
    )
