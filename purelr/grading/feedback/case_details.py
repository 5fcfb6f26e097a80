"""Show one failing case of a function: the call, both results, and how they differ."""

import re
from collections.abc import Collection
from typing import Any

from ...common.formatting import truncate_text
from ..comparison import are_outcomes_equal, is_within_tolerance
from ..outcome import Outcome
from ..scoring.case_runs import CaseRun
from ..scoring.scorer import select_failing_case
from ..serialization import TAG
from ..spec import ExerciseSpec
from ..value_formatting import format_call, format_value
from .exception_messages import explain_exception
from .result import Explanation, Observation, make_explanation

MAX_RESULT_LENGTH = 400
MAX_CALL_LENGTH = 2000
MAX_PRINTED_LINES = 5
CONCATENATION_ADVICE = (
    "On lists, + and * make a longer list. They do not add or multiply the items."
)
NONE_ADVICE = (
    "Does every path through your code reach a return? Note that sort and append give None."
)
NAN_ADVICE = "It comes from a step such as inf - inf or 0 * inf."


def select_case_to_show(case_run: CaseRun, observation: Observation | None) -> int | None:
    """Return the index of the simplest failing case, or None if no case fails.

    If `observation` involves a factor, cases with a list argument of length 2 are avoided.
    """
    # With lists of length N = 2, a factor of 2 and a factor of N look the same.
    avoided_lengths = (0, 2) if observation and observation.involves_factor else (0,)
    return select_failing_case(case_run.exercise, case_run.outcomes, avoided_lengths)


def explain_case(
    case_run: CaseRun,
    case_index: int,
    observation: Observation | None,
    passing_names: Collection[str],
    given_names: Collection[str],
) -> Explanation:
    """Explain the failing case `case_index`, showing its call, result and printed output.

    `observation`, if any, supplies the headline for an incorrect value. `passing_names` and
    `given_names` name the passing answers and the @given functions, for explaining an exception.
    """
    exercise = case_run.exercise
    actual, expected = case_run.outcomes[case_index], exercise.expected[case_index]
    if "raises" in actual:
        explanation = explain_exception(actual, passing_names, given_names)
        details = [*explanation.details]
        if "raises" in expected:
            explanation = explain_difference(exercise, actual, expected)
    else:
        details = format_comparison(exercise, actual, expected)
        if observation:
            explanation = make_explanation(
                observation.kind, observation.text, observation.advice.splitlines()
            )
        else:
            explanation = explain_difference(exercise, actual, expected)
    call = format_case_call(exercise, case_index)
    return explanation._replace(details=(call, *details, *format_printed_output(actual)))


def format_case_call(exercise: ExerciseSpec, case_index: int) -> str:
    """Return the truncated source of the call for `case_index`, with a comment if it is hidden."""
    call = truncate_text(format_call(exercise.name, exercise.cases[case_index]), MAX_CALL_LENGTH)
    return call if case_index < exercise.visible_count else f"{call}  # a hidden case"


def explain_difference(exercise: ExerciseSpec, actual: Outcome, expected: Outcome) -> Explanation:
    """Explain how `actual` differs from `expected`, such as in type, length or value."""
    if "raises" in expected:
        return make_explanation("should-raise", f"It should raise {expected['raises']} here.")
    if "unsupported" in actual:
        headline = f"It returns {actual['unsupported']}."
        return make_explanation(
            "unsupported-type", headline, ["Return plain numbers, text or lists."]
        )
    value, expected_value = actual["value"], expected["value"]
    if exercise.compares_arguments:
        headline = "After the call, the arguments are not as expected."
        return make_explanation("wrong-arguments", headline)
    if value is None and "printed" in actual:
        headline = "It prints, but it returns nothing."
        return make_explanation("prints-result", headline, ["Give the result back with return."])
    if value is None:
        return make_explanation("returns-none", "It returns nothing (None).", [NONE_ADVICE])
    actual_type, expected_type = describe_type(value), describe_type(expected_value)
    are_lists = isinstance(value, list) and isinstance(expected_value, list)
    if actual_type != expected_type and not (
        are_lists and "a list" in (actual_type, expected_type)
    ):
        headline = f"It returns {actual_type}, and should return {expected_type}."
        return make_explanation("wrong-type", headline)
    if are_lists and (length := len(value)) != (expected_length := len(expected_value)):
        is_multiple = 0 < expected_length < length and length % expected_length == 0
        advice = (
            [CONCATENATION_ADVICE] if is_multiple and expected_type == "a list of numbers" else []
        )
        headline = f"Your list has length {length}, and should have length {expected_length}."
        return make_explanation("wrong-length", headline, advice)
    if not is_within_tolerance(exercise, value, value):
        headline = 'Your result has nan in it, which means "not a number".'
        return make_explanation("contains-nan", headline, [NAN_ADVICE])
    return make_explanation("wrong-value", "Your result is not the expected one.")


def describe_type(value: Any) -> str:
    """Return a noun phrase for the type of a normalized value, such as "a list of numbers"."""
    match value:
        case [_, *_] if all(isinstance(item, list) for item in value):
            return "a list of lists"
        case [_, *_] if all(describe_type(item) == "a number" for item in value):
            return "a list of numbers"
        case list():
            return "a list"
        case dict():
            return "a set" if value.get(TAG) == "set" else "a dict"
        case bool():
            return "True or False"
        case str():
            return "text"
        case None:
            return "None"
    return "a number"


def format_comparison(exercise: ExerciseSpec, actual: Outcome, expected: Outcome) -> list[str]:
    """Return lines that show `actual` and `expected`, precisely enough to distinguish them."""
    for decimal_places in range(4, 17, 2):
        texts = [format_outcome(outcome, decimal_places) for outcome in (actual, expected)]
        look_different = len({re.sub(r"\.0\b", "", text) for text in texts}) > 1  # 6.0 is 6
        if look_different or are_outcomes_equal(exercise, actual, expected):
            break
    if exercise.compares_arguments:  # each value is the list of all the arguments
        texts = [text.removeprefix("[").removesuffix("]") for text in texts]
    lines = [f"yours     {texts[0]}", f"expected  {texts[1]}"]
    if exercise.compares_arguments:
        return ["The arguments after the call:", *lines]
    return lines + format_first_difference(exercise, actual.get("value"), expected.get("value"))


def format_first_difference(exercise: ExerciseSpec, actual: Any, expected: Any) -> list[str]:
    """Return a line with the index and values of the first item where two nested lists differ.

    Return [] if `expected` is short enough to read whole, or if no item differs.
    """
    path, is_long = "", len(format_value(expected)) > 60
    while isinstance(actual, list) and isinstance(expected, list):
        pairs = enumerate(zip(actual, expected, strict=False))
        index = next((i for i, (a, b) in pairs if not is_within_tolerance(exercise, a, b)), None)
        if index is None:
            return []
        path, actual, expected = f"{path}[{index}]", actual[index], expected[index]
    if not path or not is_long:
        return []
    values = f"{format_value(actual, 8)[:60]}, not {format_value(expected, 8)}"
    return [f"The first difference is at {path}: {values}."]


def format_outcome(outcome: Outcome, decimal_places: int) -> str:
    """Return the truncated value of `outcome`, or else its unsupported type or exception name."""
    if "value" not in outcome:
        return outcome.get("unsupported") or outcome["raises"]
    return truncate_text(format_value(outcome["value"], decimal_places), MAX_RESULT_LENGTH)


def format_printed_output(outcome: Outcome) -> list[str]:
    """Return the first lines that the call in `outcome` printed, each labelled "printed"."""
    lines = outcome.get("printed", "")[:MAX_RESULT_LENGTH].splitlines()
    return [f"printed   {line}" for line in lines[:MAX_PRINTED_LINES]]
