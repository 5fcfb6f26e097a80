"""Compare outcomes with each other, and with the expected ones."""

# The repair search needs only `is_close`, and its process starts faster without these.
__lazy_modules__ = ["purelr.grading.outcome", "purelr.grading.spec"]

import math
import re
from typing import Any

from .outcome import Outcome, Outcomes
from .serialization import MAX_EXACT_FLOAT, MAX_INT_BITS, TAG
from .spec import ExerciseKind, ExerciseSpec


def is_close(a: Any, b: Any, relative_tolerance: float, absolute_tolerance: float) -> bool:
    """Whether normalized values `a` and `b` are equal, with floats compared within tolerances.

    Lists and dicts are compared recursively. NaN is never close to any value.
    """
    if isinstance(a, (int, float)) and isinstance(b, (int, float)) and float in (type(a), type(b)):
        integer, other = (a, b) if type(a) is int else (b, a)
        if type(integer) is int and abs(integer) > MAX_EXACT_FLOAT:
            return is_close_to_long_integer(other, integer, relative_tolerance, absolute_tolerance)
        return math.isclose(a, b, rel_tol=relative_tolerance, abs_tol=absolute_tolerance)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(
            is_close(x, y, relative_tolerance, absolute_tolerance)
            for x, y in zip(a, b, strict=True)
        )
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(
            is_close(a[key], b[key], relative_tolerance, absolute_tolerance) for key in a
        )
    return bool(a == b)


def is_close_to_long_integer(
    number: float, integer: int, relative_tolerance: float, absolute_tolerance: float
) -> bool:
    """Return what `math.isclose` would, if it did not first round `integer` to a float."""
    if not math.isfinite(number):
        return False
    difference, magnitude = abs(integer - int(number)), max(abs(integer), abs(int(number)))
    return difference <= absolute_tolerance or difference / magnitude <= relative_tolerance


def is_within_tolerance(exercise: ExerciseSpec, a: Any, b: Any) -> bool:
    """Whether two normalized values are equal within the tolerances of `exercise`."""
    return is_close(a, b, exercise.relative_tolerance, exercise.absolute_tolerance)


def are_outcomes_equal(exercise: ExerciseSpec, a: Outcome, b: Outcome) -> bool:
    """Whether `a` and `b` have equal values, exception types or unsupported types.

    Values are compared within the tolerances of `exercise`, or as option keys for a choice
    exercise.
    """
    if "value" not in a or "value" not in b:
        return a.get("raises") == b.get("raises") and a.get("unsupported") == b.get("unsupported")
    if exercise.kind == ExerciseKind.CHOICE:
        return parse_choice(exercise, a["value"]) == parse_choice(exercise, b["value"])
    # The exact comparison comes first because it is faster.
    return a["value"] == b["value"] or is_within_tolerance(exercise, a["value"], b["value"])


def is_correct(exercise: ExerciseSpec, outcome: Outcome, case_index: int) -> bool:
    """Whether `outcome` equals the expected one for `case_index` and lacks "mutates_arguments"."""
    expected = exercise.expected[case_index]
    return are_outcomes_equal(exercise, outcome, expected) and "mutates_arguments" not in outcome


def compute_part_correctness(exercise: ExerciseSpec, outcomes: Outcomes) -> tuple[bool, ...]:
    """Return one bool per part of `exercise`: whether that part is correct in every case.

    An exercise without `parts` counts as one part. All are False if a case has no outcome.
    """
    are_correct = [len(outcomes) == len(exercise.cases)] * max(len(exercise.parts), 1)
    for case_index, outcome in outcomes.items():
        if any(are_correct) and not is_correct(exercise, outcome, case_index):
            matches = compare_parts(exercise, outcome, exercise.expected[case_index])
            are_correct = [a and b for a, b in zip(are_correct, matches, strict=True)]
    return tuple(are_correct)


def compare_parts(exercise: ExerciseSpec, actual: Outcome, expected: Outcome) -> list[bool]:
    """Return, for each part of `exercise`, whether `actual` is within tolerance of `expected`.

    `actual` is an incorrect outcome. All are False if it mutated its arguments, or if either value
    is not a list with one item per part. An exercise without `parts` gives [False].
    """
    part_count = len(exercise.parts)
    has_parts = part_count and all(
        isinstance(value, list) and len(value) == part_count
        for value in (actual.get("value"), expected.get("value"))
    )
    if not has_parts or "mutates_arguments" in actual:
        return [False] * max(part_count, 1)
    pairs = zip(actual["value"], expected["value"], strict=True)
    return [is_within_tolerance(exercise, a, b) for a, b in pairs]


def parse_numeric_strings(value: Any, expected: Any) -> Any:
    """Return `value` with each decimal string, such as "0.25", converted to a number.

    Lists are converted recursively. A string is kept if its counterpart in `expected` is a string.
    """
    if isinstance(value, list):
        has_same_length = isinstance(expected, list) and len(expected) == len(value)
        return [
            parse_numeric_strings(item, expected[index] if has_same_length else None)
            for index, item in enumerate(value)
        ]
    is_numeric = isinstance(value, str) and re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)", value.strip())
    if not is_numeric or isinstance(expected, str) or len(value) > MAX_INT_BITS // 4:
        return value
    return float(value) if "." in value else int(value)


def parse_choice(exercise: ExerciseSpec, value: Any) -> list[str] | None:
    """Return the sorted option keys that `value` names, or None if it names an unknown option.

    "b", "B", "(b)", ["b"] and the option's whole line are the same answer. So are ["c", "a"],
    "a, c", "a and c" and "ac".
    """
    if isinstance(value, dict) and value.get(TAG) == "set":
        value = value["items"]
    keys = {key.casefold(): key for key in exercise.options}
    keys_by_line = {
        f"{key}) {text}".casefold().strip(". "): key for key, text in exercise.options.items()
    }
    tokens = []
    for item in value if isinstance(value, list) else [value]:
        text = str(item).strip().casefold()
        text = keys_by_line.get(text.strip(". "), text).casefold()
        words = [text] if text in keys else re.findall(r"[^\s,;.()]+", text.replace(" and ", " "))
        for word in words:
            tokens += [word] if word in keys or not isinstance(item, str) else list(word)
    if not keys.keys() >= set(tokens):
        return None
    return sorted({keys[token] for token in tokens})
