"""Draw the cases of an exercise, and call a reference solution or a mutant on one of them."""

from random import Random
from typing import Any

from ..outcome import ExceptionInfo, Outcome
from ..sandbox.runtime.calls import call_function
from ..serialization import SerializationError, pack_value
from ..spec import ExerciseKind
from .assignment import Assignment, Exercise, Function
from .source_inspection import get_source

PERSONALIZED_CASE_COUNT = 500  # drawn for a by-hand exercise; each student gets one of them

Case = list[Any]  # the packed arguments of one call


def draw_cases(exercise: Exercise[Any], assignment: Assignment) -> tuple[list[Case], int]:
    """Return (cases, visible count) for `exercise`. The visible cases come first."""
    keep_arrays = "numpy" in assignment.imports  # students without NumPy get lists instead

    def draw_seeded_cases(seed: str, count: int) -> list[Case]:
        """Return `count` random cases, or none if the exercise has no `cases` function."""
        if not exercise.cases:
            return []
        rng = Random(f"{exercise.name} {seed}")
        return [pack_case(exercise.cases(rng), keep_arrays) for _ in range(count)]

    examples = [pack_case(arguments, keep_arrays) for arguments in exercise.examples]
    if exercise.kind != ExerciseKind.FUNCTION:
        cases = draw_seeded_cases("variants", PERSONALIZED_CASE_COUNT) or examples[:1] or [[]]
        return cases, len(cases)
    visible_count = assignment.visible if exercise.visible is None else exercise.visible
    # The visible cases do not depend on the assignment's seed, so they reveal nothing about it.
    visible_cases = examples + draw_seeded_cases("visible", visible_count)
    # In graded work the hidden cases also depend on the reference solution, which is secret.
    salt = get_source(exercise.reference).body if assignment.graded else ""
    drawn_cases = draw_seeded_cases(
        f"hidden {assignment.seed} {salt}", get_hidden_case_count(exercise, assignment)
    )
    hidden_cases = [case for case in drawn_cases if case not in visible_cases]
    return visible_cases + hidden_cases, len(visible_cases)


def get_hidden_case_count(exercise: Exercise[Any], assignment: Assignment) -> int:
    """Return how many hidden cases to draw: the exercise's option, or else the assignment's."""
    return assignment.hidden if exercise.hidden is None else exercise.hidden


def pack_case(arguments: object, keep_arrays: bool) -> Case:
    """Return the tuple `arguments` as a packed case. Arrays become lists unless `keep_arrays`.

    Raise ValueError if `arguments` is not a tuple or contains a value that cannot be serialized.
    """
    if not isinstance(arguments, tuple):
        raise ValueError(
            f"a case is a tuple of arguments, such as ({arguments!r},), not {arguments!r}"
        )
    try:
        case: Case = pack_value(list(arguments), keep_arrays)
    except SerializationError as error:
        raise ValueError(f"a case holds {error}. {suggest_supported_type(str(error))}") from None
    return case


def suggest_supported_type(description: str) -> str:
    """Return a suggestion for replacing a value that cannot be serialized.

    `description` is the message of the SerializationError that the value caused.
    """
    if description == "a function":
        return (
            "A function cannot be an argument or a result. Mark it @given and call it by its name, "
            "or use the numbers that it returns"
        )
    if "too large" in description:
        return "Use a smaller one, or put the data in files=[...] and pass the name of the file"
    return "Use numbers, text, lists, tuples, sets, dicts or NumPy arrays"


def run_case(
    exercise: Exercise[Any], function: Function, case: Case, compares_arguments: bool
) -> Outcome:
    """Return the outcome of calling `function` on `case`, in this process and without limits.

    The value of a choice is normalized to a sorted list of lower-case keys.
    """
    outcome = call_function(
        function, case, exercise.in_place, compares_arguments, make_exception_info
    )
    if exercise.kind == ExerciseKind.CHOICE and "value" in outcome:
        keys = outcome["value"] if isinstance(outcome["value"], list) else [outcome["value"]]
        return {"value": sorted({str(key).lower() for key in keys})}
    return outcome


def make_exception_info(error: BaseException) -> ExceptionInfo:
    """Return an ExceptionInfo with the message of `error`, but no location or stack frames."""
    return {"text": str(error), "message": str(error), "cause": "", "location": "", "frames": []}
