"""Run an incorrect function again, to collect evidence that helps to explain its score."""

__lazy_modules__ = ["purelr.grading.feedback.trace.tracing"]

import re
from dataclasses import replace
from typing import NamedTuple

from ..comparison import is_correct
from ..policy import Policy
from ..repair import Repair, find_repair
from ..sandbox.runner import Answer, Runner
from ..scoring.case_runs import CaseRun, SubmissionRun
from ..scoring.dependencies import DependencyStatus, resolve_dependency
from ..scoring.scores import ExerciseScore
from ..spec import AssignmentSpec, ExerciseSpec
from .case_details import select_case_to_show
from .diagnosis import matches_mistake_pair
from .observations import PatternDetector
from .probes import probe_answer
from .result import Observation
from .trace.tracing import trace_case

TOKEN_PATTERN = re.compile(r"\w+|[-+*/<>=]=|\*\*|//|\S")


class Evidence(NamedTuple):
    """What is known about an answer, besides its outcomes."""

    given_names: tuple[str, ...] = ()  # the @given functions that it may have called
    observation: Observation | None = None
    repair: Repair | None = None
    repaired_name: str = ""  # the exercise that `repair` makes pass: this one, or a dependency
    max_mistake_count: int = 2  # 1 if one token fixes it, because a pair then matches by chance
    trace_lines: tuple[str, ...] = ()


def collect_evidence(
    run: SubmissionRun,
    runner: Runner,
    score: ExerciseScore,
    case_run: CaseRun,
    policy: Policy,
    show_repair: bool,
) -> Evidence:
    """Run probes, the repair search and the tracer on `case_run`, and return their results.

    Probes run only for a failing, unaborted answer with no blamed dependency. The repair is
    included only with `show_repair`, and the trace only with `policy.trace`.
    """
    dependencies = score.dependencies
    evidence = Evidence(given_names=tuple(run.spec.given_sources))
    if not case_run.is_passing and not dependencies.blamed and not case_run.abort:
        detector = PatternDetector(case_run, probe_answer(runner, case_run))
        evidence = evidence._replace(observation=detector.detect_pattern())

    # Outcomes alone cannot distinguish two known mistakes from one typo with the same effect. So
    # such an answer is searched even if the repair is not shown.
    is_searched = show_repair or (not dependencies.faulty and matches_mistake_pair(case_run))
    target = select_repair_target(run, case_run, dependencies, policy) if is_searched else None
    if target and (repair := search_repair(run, runner, target, policy)):
        evidence = evidence._replace(max_mistake_count=1 if is_single_token_repair(repair) else 2)
        if show_repair:
            repair = redact_repair(run.spec, repair)
            evidence = evidence._replace(repair=repair, repaired_name=target.answer.name)

    if policy.trace:
        case_index = select_case_to_trace(case_run, evidence.observation, policy)
        evidence = evidence._replace(trace_lines=trace_case(runner, case_run, case_index))
    return evidence


def select_repair_target(
    run: SubmissionRun, case_run: CaseRun, dependencies: DependencyStatus, policy: Policy
) -> CaseRun | None:
    """Return the case run on which to search for a repair, or None if there is none.

    That is `case_run` if `dependencies.faulty` is empty. Otherwise an edit to it could mask a
    dependency's fault, so with `policy.only` it is the unique blamed dependency that calls no other
    faulty one.
    """
    if not dependencies.faulty:
        return case_run
    if not policy.only:  # the dependency has a verdict of its own
        return None
    callees = [resolve_dependency(run, case_run.answer, name) for name in dependencies.blamed]
    root_causes = [
        callee
        for callee in filter(None, callees)
        if (set(dependencies.faulty) - {callee.answer.name}).isdisjoint(callee.answer.dependencies)
    ]
    return root_causes[0] if len(root_causes) == 1 else None


def search_repair(
    run: SubmissionRun, runner: Runner, case_run: CaseRun, policy: Policy
) -> Repair | None:
    """Return a repair for `case_run`, or None if none is found or all searched cases already pass.

    The search uses the visible cases, plus the hidden ones if `policy.show_hidden` is set and the
    assignment is ungraded.
    """
    exercise, outcomes = case_run.exercise, case_run.outcomes
    uses_hidden_cases = policy.show_hidden and not run.spec.is_graded
    indexes = range(len(exercise.cases) if uses_hidden_cases else exercise.visible_count)
    if all(index in outcomes and is_correct(exercise, outcomes[index], index) for index in indexes):
        return None
    passing_names = [other.answer.name for other in run.case_runs if other.is_passing]
    return find_repair(runner, exercise, case_run.answer, indexes, passing_names)


def search_syntax_repair(
    run: SubmissionRun, runner: Runner, exercise: ExerciseSpec, policy: Policy
) -> Repair | None:
    """Return a repair for an answer to `exercise` that has a syntax error, or None.

    The repair is redacted if the assignment is graded.
    """
    answer = Answer(exercise.name, file_index=0, student_id="", dependencies=())
    repair = search_repair(run, runner, CaseRun(exercise, answer, outcomes={}), policy)
    return repair and redact_repair(run.spec, repair)


def is_single_token_repair(repair: Repair) -> bool:
    """Whether `repair` is one mutation that only moves code or substitutes one token for another.

    The token may be substituted at several occurrences. A larger edit is no evidence of a single
    mistake, because it may make two real mistakes cancel each other.
    """
    edits = [edit for edit in repair.line_edits if edit.action != "move"]
    old_tokens = TOKEN_PATTERN.findall(" ".join(edit.original_text for edit in edits))
    new_tokens = TOKEN_PATTERN.findall(" ".join(edit.new_text for edit in edits))
    if repair.mutation_count != 1 or len(old_tokens) != len(new_tokens):
        return False
    return (
        len({(old, new) for old, new in zip(old_tokens, new_tokens, strict=True) if old != new})
        <= 1
    )


def redact_repair(spec: AssignmentSpec, repair: Repair) -> Repair:
    """Return `repair`, without its hints, instructions and new code if `spec` is graded."""
    if not spec.is_graded:
        return repair
    edits = tuple(replace(edit, hint="", instruction="", new_text="") for edit in repair.line_edits)
    return replace(repair, line_edits=edits)


def select_case_to_trace(case_run: CaseRun, observation: Observation | None, policy: Policy) -> int:
    """Return the index of the failing case to show, or else of the aborted case.

    Return 0 if there is neither, or if that case is hidden and `policy.show_hidden` is not set.
    """
    index = select_case_to_show(case_run, observation)
    if index is None and case_run.abort:
        index = case_run.abort.case_index
    if index is None or (index >= case_run.exercise.visible_count and not policy.show_hidden):
        return 0
    return index
