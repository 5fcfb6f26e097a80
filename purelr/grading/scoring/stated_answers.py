"""Score the answers that a student states: worked by hand, or chosen from options."""

from enum import StrEnum

from ..comparison import are_outcomes_equal, is_correct, parse_choice
from ..outcome import Outcome
from ..serialization import get_shape_template
from ..spec import Disclosure, ExerciseKind, ExerciseSpec
from .case_runs import CaseRun
from .scores import ExerciseScore, PendingReason, Status, get_abort_status


class ShapeProblem(StrEnum):
    """A fault in an answer that can be reported without revealing anything of the correct one."""

    UNSUPPORTED_TYPE = "unsupported-type"
    UNKNOWN_OPTION = "unknown-option"
    NOT_ONE_OPTION = "not-one-option"
    RETURNS_NONE = "returns-none"
    WRONG_SHAPE = "wrong-shape"


def score_stated_answers(case_runs: list[CaseRun], student_ids: tuple[str, ...]) -> ExerciseScore:
    """Return one score for `case_runs`, the answers to a by-hand or choice exercise.

    The score is 0 and pending manual review if the answers conflict, or if a personalized exercise
    is answered with several `student_ids`.
    """
    exercise = case_runs[0].exercise
    stated_runs = tuple(filter(has_stated_value, case_runs))
    case_run = stated_runs[0] if stated_runs else case_runs[0]
    score = ExerciseScore(exercise, Status.FAILED, case_run=case_run)
    if exercise.is_personalized and not case_run.answer.student_id:
        return score._replace(status=Status.ERROR)
    has_several_ids = exercise.is_personalized and stated_runs and len(student_ids) > 1
    if has_several_ids or not all(
        are_answers_consistent(case_run, other) for other in stated_runs[1:]
    ):
        return score._replace(pending_reason=PendingReason.DISAGREE, conflicting_runs=stated_runs)
    if case_run.abort:
        pending_reason = None if case_run.is_conclusive else PendingReason.OUT_OF_TIME
        return score._replace(
            status=get_abort_status(case_run.abort), pending_reason=pending_reason
        )
    [(case_index, outcome)] = case_run.outcomes.items()
    if exercise.disclosure == Disclosure.SHAPE_ONLY:
        if not find_shape_problem(exercise, outcome, case_index):
            return score._replace(status=Status.PASSED, pending_reason=PendingReason.SECRET)
    elif is_correct(exercise, outcome, case_index):
        return score._replace(status=Status.PASSED, score=exercise.points)
    return score._replace(status=Status.ERROR) if "raises" in outcome else score


def has_stated_value(case_run: CaseRun) -> bool:
    """Whether `case_run` returned a value other than None, or is known to be correct."""
    exercise = case_run.exercise
    return any(
        outcome.get("value") is not None
        or (exercise.disclosure != Disclosure.SHAPE_ONLY and is_correct(exercise, outcome, index))
        for index, outcome in case_run.outcomes.items()
    )


def are_answers_consistent(first: CaseRun, second: CaseRun) -> bool:
    """Whether `first` and `second` give equivalent answers to the same question variant.

    If the expected value is known and either answer is correct, both must be correct.
    """
    exercise = first.exercise
    [(case_index, a)], [(other_index, b)] = first.outcomes.items(), second.outcomes.items()
    if case_index != other_index:
        return False
    if exercise.disclosure != Disclosure.SHAPE_ONLY:
        # Two guesses that are close to each other would still cover more than one guess does.
        are_correct = [is_correct(exercise, outcome, case_index) for outcome in (a, b)]
        if any(are_correct):
            return all(are_correct)
    return are_outcomes_equal(exercise, a, b)


def find_shape_problem(
    exercise: ExerciseSpec, outcome: Outcome, case_index: int
) -> ShapeProblem | None:
    """Return the error in the type, shape or option keys of `outcome`, or None if none is found.

    An outcome with no value is UNSUPPORTED_TYPE. A shape that is not disclosed is not checked.
    """
    if "value" not in outcome:
        return ShapeProblem.UNSUPPORTED_TYPE
    value = outcome["value"]
    if exercise.kind == ExerciseKind.CHOICE:
        keys = parse_choice(exercise, value)
        if keys is None:
            return ShapeProblem.UNKNOWN_OPTION
        return None if exercise.select_all or len(keys) == 1 else ShapeProblem.NOT_ONE_OPTION
    shape = get_disclosed_shape(exercise, case_index)
    if shape is None:
        return None
    if value is None:
        return ShapeProblem.RETURNS_NONE
    return None if get_shape_template(value) == shape else ShapeProblem.WRONG_SHAPE


def get_disclosed_shape(exercise: ExerciseSpec, case_index: int) -> object:
    """Return the shape template of the answer to `case_index`, or None if it is not disclosed."""
    if exercise.disclosure == Disclosure.OPEN:
        return get_shape_template(exercise.expected[case_index]["value"])
    return exercise.answer_shape
