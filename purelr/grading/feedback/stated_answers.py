"""Explain the score of an answer that a student states: worked by hand, or chosen from options."""

# A correct answer needs none of these.
__lazy_modules__ = [
    "purelr.grading.feedback.case_details",
    "purelr.grading.feedback.diagnosis",
    "purelr.grading.feedback.exception_messages",
]

import re
from typing import Any

from ..comparison import is_close
from ..outcome import Outcome
from ..policy import Policy
from ..scoring.case_runs import CaseRun
from ..scoring.scores import ExerciseScore, PendingReason, Status
from ..scoring.stated_answers import ShapeProblem, find_shape_problem, get_disclosed_shape
from ..spec import Disclosure, ExerciseKind, ExerciseSpec
from ..value_formatting import format_value
from .case_details import format_printed_output
from .diagnosis import diagnose_known_mistake
from .exception_messages import explain_exception
from .result import CORRECT, Explanation, Message, Verdict, explain_abort, make_explanation

DECIMAL_PLACES = 12  # shown of a stated value
MAX_LISTED_ANSWERS = 6
MISSING_ID = make_explanation(
    "missing-id", 'Your numbers depend on your id. Fill in STUDENT_ID = "..." at the top.'
)


def build_stated_verdict(
    score: ExerciseScore, case_run: CaseRun, student_ids: tuple[str, ...], policy: Policy
) -> Verdict:
    """Return the verdict on a by-hand or choice answer.

    The details quote the question if the answer fails or is personalized, unless the student id is
    missing or the answers conflict.
    """
    exercise, student_id = score.exercise, case_run.answer.student_id
    if exercise.is_personalized and not student_id:
        return Verdict.from_score(score, MISSING_ID)
    if score.pending_reason == PendingReason.DISAGREE:
        explanation = explain_conflicting_answers(score, student_ids)
        verdict = Verdict.from_score(score, explanation)
        return verdict._replace(answer_text="\n".join(explanation.details))
    question_lines = get_question_lines(exercise, student_id)
    if case_run.abort:
        explanation = explain_abort(case_run.abort)
    elif score.status == Status.PASSED:
        explanation = explain_accepted_answer(score, get_stated_value(case_run))
        question_lines = question_lines if exercise.is_personalized else ()
    else:
        [(case_index, outcome)] = case_run.outcomes.items()
        explanation = explain_incorrect_answer(exercise, outcome, case_index, policy)
    details = (*question_lines, *explanation.details)
    return Verdict.from_score(score, explanation._replace(details=details))


def get_question_lines(exercise: ExerciseSpec, student_id: str) -> tuple[str, ...]:
    """Return the non-empty lines of the question variant that `student_id` selects."""
    text = exercise.cases[exercise.get_case_index(student_id)]
    return tuple(filter(None, text.splitlines()))


def get_stated_value(case_run: CaseRun) -> Any:
    """Return the value of the single outcome in `case_run`, or None if it has no value."""
    [outcome] = case_run.outcomes.values()
    return outcome.get("value")


def explain_conflicting_answers(score: ExerciseScore, student_ids: tuple[str, ...]) -> Explanation:
    """Explain that the answers or `student_ids` conflict, and list the first answers by file."""
    if score.exercise.is_personalized and len(student_ids) > 1:
        ids = ", ".join(student_ids[:5])
        kind, headline = "several-ids", f"Your files have different STUDENT_IDs: {ids}."
    else:
        kind, headline = "answers-disagree", "Your files give different answers to this."
    lines = [
        f"{format_value(get_stated_value(run), DECIMAL_PLACES)[:80]} in {run.answer.file_name}"
        for run in score.conflicting_runs
    ]
    if len(lines) > MAX_LISTED_ANSWERS:
        lines[MAX_LISTED_ANSWERS - 1 :] = [f"and {len(lines) - MAX_LISTED_ANSWERS + 1} more"]
    advice = "Answers that disagree earn nothing until your instructor decides."
    explanation = make_explanation(kind, f"{headline} Keep only one.", [advice])
    return explanation._replace(details=tuple(lines))


def explain_accepted_answer(score: ExerciseScore, value: Any) -> Explanation:
    """Explain an answer that is correct, or whose shape is all that could be checked."""
    if score.pending_reason != PendingReason.SECRET:
        return CORRECT
    headline = (
        f"Your answer is {format_value(value, DECIMAL_PLACES)[:80]}. "
        "It is checked only when your work is marked."
    )
    explanation = make_explanation("not-checked", headline)
    return explanation.add_advice(suggest_notation_fixes(score.exercise, value))


def explain_incorrect_answer(
    exercise: ExerciseSpec, outcome: Outcome, case_index: int, policy: Policy
) -> Explanation:
    """Explain a by-hand or choice `outcome` that raised an exception or is incorrect.

    A secret expected value is included only with `policy.show_hidden`.
    """
    if "raises" in outcome:
        return explain_exception(outcome)
    expected = exercise.expected[case_index]["value"]
    details = format_printed_output(outcome)
    if "value" in outcome:
        details.append(f"yours     {format_value(outcome['value'], DECIMAL_PLACES)[:400]}")
    if exercise.disclosure == Disclosure.SECRET and policy.show_hidden:  # for the instructor
        details.append(f"expected  {format_value(expected, DECIMAL_PLACES)}")
    explanation = (
        diagnose_known_mistake(exercise, {case_index: outcome})
        or explain_shape_problem(exercise, outcome, case_index)
        or explain_incorrect_value(exercise, outcome["value"], expected)
    )
    return explanation._replace(details=tuple(details))


def explain_shape_problem(
    exercise: ExerciseSpec, outcome: Outcome, case_index: int
) -> Explanation | None:
    """Explain the error in the type, shape or option keys of `outcome`, or return None."""
    match problem := find_shape_problem(exercise, outcome, case_index):
        case None:
            return None
        case ShapeProblem.UNSUPPORTED_TYPE:
            headline = f"It returns {outcome['unsupported']}. Return plain numbers, text or lists."
        case ShapeProblem.UNKNOWN_OPTION:
            headline = f"Answer with the keys of the options: {', '.join(exercise.options)}."
        case ShapeProblem.NOT_ONE_OPTION:
            headline = "Choose exactly one option."
        case ShapeProblem.RETURNS_NONE:
            headline = "It returns nothing. Write return in front of your answer."
        case ShapeProblem.WRONG_SHAPE:
            shape = get_disclosed_shape(exercise, case_index)
            headline = f"The answer must have the form {format_shape_template(shape)}."
    explanation = make_explanation(problem, headline)
    if has_decimal_commas(outcome.get("value"), exercise.answer_shape):
        advice = Message("decimal-comma", "Write a decimal number with a point: 0.5, not 0,5.")
        return explanation.add_advice([advice])
    return explanation


def explain_incorrect_value(exercise: ExerciseSpec, value: Any, expected: Any) -> Explanation:
    """Explain an incorrect `value` that has a valid shape, without revealing `expected`."""
    if is_close(value, expected, 0, 12 * exercise.absolute_tolerance):
        advice = "Round only at the end, to the number of places that the question asks for."
        return make_explanation("imprecise", "That is near.", [advice])
    explanation = make_explanation("wrong-value", "That is not the answer.")
    if exercise.select_all:
        advice = "To earn the points, choose all the right options and no others."
        return explanation.add_advice([Message("select-all", advice)])
    return explanation.add_advice(suggest_notation_fixes(exercise, value))


def suggest_notation_fixes(exercise: ExerciseSpec, value: Any) -> list[Message]:
    """Return advice on a missing `return` or a decimal comma in the by-hand answer `value`.

    The advice does not depend on the expected value, so it cannot reveal a secret answer.
    """
    if exercise.kind != ExerciseKind.BY_HAND:
        return []
    if value is None:
        text = "Did you mean None? If not, write return in front of your answer."
        return [Message("missing-return", text)]
    if isinstance(value, str) and re.fullmatch(r"\s*-?\d+,\d+\s*", value):
        text = "If you mean a number, write it with a decimal point, and without quotes."
        return [Message("decimal-comma", text)]
    return []


def has_decimal_commas(value: Any, shape: Any) -> bool:
    """Whether `value` looks like numbers that were split at decimal commas, as [0,5] for 0.5.

    That is a list of ints with more items than `shape`, but at most twice as many.
    """
    if shape is None or not isinstance(value, list):
        return False
    item_count = len(shape) if isinstance(shape, list) else 1
    return item_count < len(value) <= 2 * item_count and all(type(item) is int for item in value)


def format_shape_template(shape: Any) -> str:
    """Return `shape` as text, with each 0 as a placeholder: [0, 0] is [<number>, <number>]."""
    return re.sub(r"(?<![\w'])0(?![\w'])", "<number>", format_value(shape))
