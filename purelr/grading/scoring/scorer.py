"""Score every exercise of one submission."""

__lazy_modules__ = [
    "purelr.grading.scoring.overlooked_answers",
    "purelr.grading.scoring.written_answers",
]

from collections.abc import Collection

from ..comparison import are_outcomes_equal, compute_part_correctness, is_correct
from ..outcome import Outcomes
from ..sandbox.runner import Answer, Runner
from ..serialization import get_sequence_items
from ..spec import ExerciseKind, ExerciseSpec, sum_points
from .case_runs import CaseRun, SubmissionRun
from .dependencies import DependencyStatus, analyze_dependencies
from .flags import collect_flags
from .overlooked_answers import OverlookedAnswerFinder
from .scores import ExerciseScore, PendingReason, Scorecard, Status, get_abort_status
from .stated_answers import score_stated_answers
from .written_answers import score_written_answer


def score_submission(run: SubmissionRun, runner: Runner, follow_through: bool) -> Scorecard:
    """Score each exercise of `run`. `runner` reruns the answers that call a faulty dependency."""
    student_ids = collect_student_ids(run)
    scores = []
    passed_with_reference: list[Answer] = []
    for exercise in run.exercises:
        case_runs = run.get_case_runs(exercise.name)
        if exercise.kind == ExerciseKind.WRITTEN:
            score = score_written_answer(run, exercise)
        elif not case_runs:
            score = score_unanswered_exercise(run, exercise)
        elif exercise.kind != ExerciseKind.FUNCTION:
            score = score_stated_answers(case_runs, student_ids)
        else:
            score = score_best_answer(run, runner, case_runs, passed_with_reference, follow_through)
            if score.case_run and score.dependencies.passes_with_reference:
                passed_with_reference.append(score.case_run.answer)
        scores.append(score)

    def score_version(case_run: CaseRun) -> ExerciseScore:
        """Return the score that `case_run` would get if it were the only answer."""
        if case_run.exercise.kind != ExerciseKind.FUNCTION:
            return score_stated_answers([case_run], student_ids)
        if not follow_through:
            return score_function_answer(case_run)
        return score_best_answer(run, runner, [case_run], passed_with_reference, follow_through)

    if any(score.status != Status.PASSED for score in scores):
        scores = list(map(OverlookedAnswerFinder(run, runner, score_version).review_score, scores))
    return Scorecard(tuple(scores), collect_flags(run, scores, student_ids), student_ids)


def collect_student_ids(run: SubmissionRun) -> tuple[str, ...]:
    """Return the distinct, non-empty student ids of the answers to personalized exercises.

    If there is no such answer, fall back to the id that was found while loading the submission.
    """
    used_ids = [
        case_run.answer.student_id
        for case_run in run.case_runs
        if case_run.exercise.is_personalized
    ]
    return tuple(dict.fromkeys(filter(None, used_ids or [run.load_result.student_id])))


def score_unanswered_exercise(run: SubmissionRun, exercise: ExerciseSpec) -> ExerciseScore:
    """Return a zero score for an `exercise` that has no answer.

    The status is ERROR if a load failure may have hidden the answer, and otherwise NOT_ATTEMPTED.
    """
    load_result = run.load_result
    is_error = exercise.name in load_result.load_errors or (
        exercise.name not in load_result.stubs and bool(run.unparsed_code_diagnostics)
    )
    return ExerciseScore(exercise, Status.ERROR if is_error else Status.NOT_ATTEMPTED)


def score_best_answer(
    run: SubmissionRun,
    runner: Runner,
    case_runs: list[CaseRun],
    passed_with_reference: Collection[Answer],
    follow_through: bool,
) -> ExerciseScore:
    """Return the highest score among `case_runs`, the answers to one function exercise."""
    for case_run in case_runs:
        if case_run.is_passing:
            return score_function_answer(case_run)
    ranked_scores = []
    for case_run in case_runs:
        dependencies = analyze_dependencies(run, runner, case_run, passed_with_reference)
        score = score_function_answer(case_run, dependencies, follow_through)
        if score.status == Status.PASSED:
            return score
        # On a tie, an inconclusive run wins: it might have passed, so a person must review it.
        value_count = sum("value" in outcome for outcome in case_run.outcomes.values())
        ranked_scores.append(((score.score, not case_run.is_conclusive, value_count), score))
    return max(ranked_scores, key=lambda pair: pair[0])[1]


def score_function_answer(
    case_run: CaseRun, dependencies: DependencyStatus | None = None, follow_through: bool = False
) -> ExerciseScore:
    """Return the score of one answer to a function exercise, with partial credit for its parts.

    With `follow_through`, a part also earns its points if it passes with reference overrides.
    """
    exercise, dependencies = case_run.exercise, dependencies or DependencyStatus()
    earned_parts: tuple[bool, ...] = (True,) * max(len(exercise.parts), 1)
    if not case_run.is_passing:
        earned_parts = compute_part_correctness(exercise, case_run.outcomes)
    if follow_through and dependencies.parts_with_reference:
        pairs = zip(earned_parts, dependencies.parts_with_reference, strict=True)
        earned_parts = tuple(map(any, pairs))
    if all(earned_parts):
        status, score, pending_reason = Status.PASSED, exercise.points, None
    else:
        status = classify_failure(case_run)
        part_points = zip(exercise.parts.values(), earned_parts, strict=False)  # it may have none
        score = sum_points(points for points, is_earned in part_points if is_earned)
        is_final = case_run.is_conclusive and (dependencies.is_conclusive or not follow_through)
        pending_reason = None if is_final else PendingReason.OUT_OF_TIME
    return ExerciseScore(
        exercise, status, score, pending_reason, case_run, earned_parts, dependencies
    )


def classify_failure(case_run: CaseRun) -> Status:
    """Return the status of a failing answer, from its simplest failing case or else its abort."""
    case_index = select_failing_case(case_run.exercise, case_run.outcomes)
    if case_index is not None:
        return Status.ERROR if "raises" in case_run.outcomes[case_index] else Status.FAILED
    assert case_run.abort, "a run with no failing case fails only if it was aborted"
    return get_abort_status(case_run.abort)


def select_failing_case(
    exercise: ExerciseSpec, outcomes: Outcomes, avoided_lengths: Collection[int] = (0,)
) -> int | None:
    """Return the index of the simplest failing case, or None if no case fails.

    In order of priority, prefer an incorrect result to a mutated argument, a visible case to a
    hidden one, a non-degenerate case, and shorter arguments. A case is degenerate if it expects []
    or has a list argument whose length is in `avoided_lengths`.
    """

    def get_sort_key(case_index: int) -> tuple[bool, bool, bool, int]:
        arguments, expected = exercise.cases[case_index], exercise.expected[case_index]
        only_mutates = are_outcomes_equal(exercise, outcomes[case_index], expected)
        is_degenerate = expected.get("value") == [] or any(
            items is not None and len(items) in avoided_lengths
            for items in map(get_sequence_items, arguments)
        )
        is_hidden = case_index >= exercise.visible_count
        return only_mutates, is_hidden, is_degenerate, len(repr(arguments))

    failing_indexes = [
        index for index, outcome in outcomes.items() if not is_correct(exercise, outcome, index)
    ]
    return min(failing_indexes, key=get_sort_key, default=None)
