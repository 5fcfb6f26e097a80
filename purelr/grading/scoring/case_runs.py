"""Run a student's answers on their cases, and record the outcomes."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...common.diagnostics import Diagnostic
from ..comparison import compute_part_correctness, parse_numeric_strings
from ..outcome import Outcome, Outcomes
from ..sandbox.runner import (
    AbortReason,
    Answer,
    ExecutionAborted,
    LoadDiagnosticKind,
    LoadResult,
    Runner,
)
from ..spec import AssignmentSpec, ExerciseKind, ExerciseSpec
from ..submission.files import Attachment, SourceFile

# An exercise may be answered in many files. After this many aborted runs, the rest are skipped.
MAX_ABORTED_RUNS = 5


class Abort(NamedTuple):
    """Why the remaining cases of a run have no outcome."""

    reason: AbortReason
    description: str
    location: str = ""
    case_index: int | None = None  # of the case that was running, if that is known
    is_on_hidden_case: bool = False
    is_conclusive: bool = True  # False if the answer did not get its full timeout


SKIPPED_RUN = Abort(
    AbortReason.TIMEOUT,
    "too many other versions of it had to be stopped.",
    "Not tried",
    is_conclusive=False,
)


class CaseRun(NamedTuple):
    """One answer, and its outcomes on the cases of its exercise."""

    exercise: ExerciseSpec
    answer: Answer
    outcomes: Outcomes
    abort: Abort | None = None
    is_passing: bool = False  # it is correct in every case

    @property
    def is_conclusive(self) -> bool:
        """Whether the result is final: the run was not skipped or aborted by a reduced timeout."""
        return self.abort is None or self.abort.is_conclusive


class SubmissionRun(NamedTuple):
    """Everything that loading and running one submission produced."""

    spec: AssignmentSpec
    exercises: Sequence[ExerciseSpec]  # those to be scored
    sources: Sequence[SourceFile]
    load_result: LoadResult
    diagnostics: tuple[Diagnostic, ...]  # about files and statements that were skipped
    case_runs: list[CaseRun]  # for the answers to `exercises`, and for their dependencies
    attachments: Sequence[Attachment] = ()

    @property
    def unparsed_code_diagnostics(self) -> list[Diagnostic]:
        """The diagnostics for code that was never parsed, and so may have held an answer."""
        kinds = (LoadDiagnosticKind.UNREAD, LoadDiagnosticKind.SYNTAX_ERROR)
        return [diagnostic for diagnostic in self.diagnostics if diagnostic.kind in kinds]

    def get_case_runs(self, exercise_name: str) -> list[CaseRun]:
        """Return the case run of each distinct answer to the exercise `exercise_name`."""
        return [case_run for case_run in self.case_runs if case_run.answer.name == exercise_name]


def run_submission(
    spec: AssignmentSpec,
    exercises: Sequence[ExerciseSpec],
    sources: Sequence[SourceFile],
    read_errors: Sequence[str],
    runner: Runner,
    report_progress: Callable[[str], None],
) -> SubmissionRun:
    """Load the submission, and run its answers to `exercises` and their dependencies."""
    load_result = runner.load_submission()
    diagnostics = (
        *(Diagnostic(LoadDiagnosticKind.UNREAD, text) for text in read_errors),
        *load_result.diagnostics,
    )
    names = {exercise.name for exercise in exercises}
    names.update(*[answer.dependencies for answer in load_result.answers if answer.name in names])
    answers = [answer for answer in load_result.answers if answer.name in names]
    case_runs = run_answers(spec, runner, answers, report_progress)
    return SubmissionRun(spec, exercises, sources, load_result, diagnostics, case_runs)


def run_answers(
    spec: AssignmentSpec,
    runner: Runner,
    answers: list[Answer],
    report_progress: Callable[[str], None] = lambda exercise_name: None,
    earlier_runs: Sequence[CaseRun] = (),
) -> list[CaseRun]:
    """Run each of `answers` on its cases, and return one CaseRun per answer.

    All visible cases run before any hidden one, so that no code can store a hidden case and then
    print it during a visible one. The aborts in `earlier_runs` count like those of `answers`.
    """
    case_runs = [CaseRun(spec.get_exercise(answer.name), answer, {}) for answer in answers]
    for is_hidden in (False, True):
        for index, case_run in enumerate(case_runs):
            if case_run.abort is None:
                report_progress(case_run.answer.name)
                aborted_runs = [other for other in (*earlier_runs, *case_runs) if other.abort]
                case_runs[index] = run_case_group(case_run, runner, is_hidden, aborted_runs)
    return [
        case_run._replace(
            is_passing=all(compute_part_correctness(case_run.exercise, case_run.outcomes))
        )
        for case_run in case_runs
    ]


def run_case_group(
    case_run: CaseRun, runner: Runner, is_hidden: bool, aborted_runs: list[CaseRun]
) -> CaseRun:
    """Run the hidden cases if `is_hidden`, or else the visible ones, and return the updated run.

    The result has the new outcomes or an abort, unless there are no such cases. The abort is
    SKIPPED_RUN if `aborted_runs` already has MAX_ABORTED_RUNS runs of the same exercise.
    """
    exercise, answer = case_run.exercise, case_run.answer
    cases = select_cases(exercise, answer, is_hidden)
    if not cases:
        return case_run
    if sum(other.exercise is exercise for other in aborted_runs) >= MAX_ABORTED_RUNS:
        return case_run._replace(abort=SKIPPED_RUN)
    timeout_locations = find_timeout_locations(aborted_runs)
    try:
        outcomes = call_answer(runner, case_run, list(cases.values()), timeout_locations)
    except ExecutionAborted as error:
        case_index = list(cases)[error.case_index] if 0 <= error.case_index < len(cases) else None
        is_conclusive = error.reason != AbortReason.PLOTTING and (
            not error.has_reduced_timeout or error.location in timeout_locations.values()
        )
        abort = Abort(
            error.reason,
            error.describe_reason(),
            error.location,
            case_index,
            is_hidden,
            is_conclusive,
        )
        return case_run._replace(abort=abort)
    new_outcomes = dict(zip(cases, outcomes, strict=True))
    if exercise.kind == ExerciseKind.BY_HAND:
        [(case_index, outcome)] = new_outcomes.items()
        if "value" in outcome:
            expected = exercise.expected[case_index].get("value")
            outcome["value"] = parse_numeric_strings(outcome["value"], expected)
    return case_run._replace(outcomes=case_run.outcomes | new_outcomes)


def select_cases(
    exercise: ExerciseSpec, answer: Answer, is_hidden: bool
) -> dict[int, list[object]]:
    """Return packed arguments by case index: hidden cases if `is_hidden`, or else visible ones.

    An exercise that is not a function has one visible case, selected by the student id.
    """
    if exercise.kind != ExerciseKind.FUNCTION:  # answered by a function with no parameters
        return {} if is_hidden else {exercise.get_case_index(answer.student_id): []}
    cases = list(enumerate(exercise.cases))
    return dict(cases[exercise.visible_count :] if is_hidden else cases[: exercise.visible_count])


def call_answer(
    runner: Runner, case_run: CaseRun, cases: list[list[object]], timeout_locations: dict[str, str]
) -> list[Outcome]:
    """Call the answer of `case_run` on `cases`, and return the outcomes or raise ExecutionAborted.

    If `timeout_locations` has one of the answer's dependencies, first try a tenth of the timeout.
    Retry with the full timeout only if that call is aborted outside `timeout_locations`.
    """
    answer, timeout_seconds = case_run.answer, case_run.exercise.timeout_seconds
    if any(name in timeout_locations for name in answer.dependencies):
        try:
            return runner.call_answer(answer, cases, timeout_seconds / 10)
        except ExecutionAborted as error:
            if error.location in timeout_locations.values():
                raise
    return runner.call_answer(answer, cases, timeout_seconds)


def find_timeout_locations(aborted_runs: list[CaseRun]) -> dict[str, str]:
    """Return the source location at which each run exceeded its full timeout, by exercise name."""
    return {
        case_run.answer.name: abort.location
        for case_run in aborted_runs
        if (abort := case_run.abort)
        and abort.reason == AbortReason.TIMEOUT
        and abort.is_conclusive
        and abort.location
    }
