"""Build the spec of an assignment, by running its reference solutions on its cases."""

import inspect
import re
import zlib
from collections.abc import Mapping
from functools import cache, partial
from typing import Any

from ...common.formatting import truncate_text
from ..comparison import is_close
from ..outcome import Outcome
from ..serialization import TAG
from ..spec import AssignmentSpec, Disclosure, ExerciseKind, ExerciseSpec
from ..value_formatting import format_call, format_value
from .assignment import Assignment, Exercise
from .cases import Case, draw_cases, run_case, suggest_supported_type
from .dependency_analysis import build_standalone_source
from .mutants import build_derived_signatures, build_mistake_signatures
from .source_inspection import build_buggy_source, get_positional_parameter_names

MAX_CALL_LENGTH = 400  # characters of a call in an error message


def build_spec(assignment: Assignment) -> AssignmentSpec:
    """Return the spec of `assignment`, without validating it or reading its data files."""
    exercise_specs = [
        build_exercise_spec(exercise, assignment) for exercise in assignment.student_exercises
    ]
    return assemble_spec(assignment, exercise_specs)


def assemble_spec(assignment: Assignment, exercise_specs: list[ExerciseSpec]) -> AssignmentSpec:
    """Combine `exercise_specs` with the options and the given functions of `assignment`."""
    return AssignmentSpec(
        title=assignment.title,
        is_graded=assignment.graded,
        timeout_seconds=assignment.seconds,
        memory_mb=assignment.memory_mb,
        output_mb=assignment.output_mb,
        allowed_imports=list(assignment.imports),
        withheld_names=list(assignment.withheld),
        exercises=exercise_specs,
        given_sources={
            given.name: build_standalone_source(given.function, assignment.listed_names)
            for given in assignment.given_functions
        },
        allows_repair=assignment.lines,
        follow_through=assignment.follow_through,
    )


def build_exercise_spec(exercise: Exercise[Any], assignment: Assignment) -> ExerciseSpec:
    """Draw the cases of `exercise`, run its reference solution on them, and return its spec."""
    cases, visible_count = draw_cases(exercise, assignment)
    compares_arguments = exercise.in_place and all(
        run_case(exercise, exercise.reference, case, compares_arguments=False).get("value") is None
        for case in cases
    )
    expected = [
        compute_expected_outcome(exercise, case, compares_arguments, assignment) for case in cases
    ]
    kind = ExerciseKind(exercise.kind)
    is_function, is_written = kind == ExerciseKind.FUNCTION, kind == ExerciseKind.WRITTEN
    mutant_arguments = exercise, cases, compares_arguments
    return ExerciseSpec(
        name=exercise.name,
        kind=kind,
        points=exercise.points,
        parts=scale_part_points(exercise),
        timeout_seconds=exercise.seconds or assignment.seconds,
        relative_tolerance=exercise.relative,
        absolute_tolerance=exercise.absolute,
        slide=exercise.slide,
        lesson="" if assignment.graded else exercise.lesson,  # a lesson prints the solution
        hints=list(exercise.hints),
        cases=cases if is_function else [render_task(exercise, case) for case in cases],
        expected=[{"value": ""}] if is_written else expected,
        visible_count=visible_count,
        disclosure=choose_disclosure(kind, assignment.graded),
        buggy_source=build_buggy_source(exercise.reference, exercise.bug) if exercise.bug else None,
        in_place=exercise.in_place,
        compares_arguments=compares_arguments,
        options=normalize_choice_options(exercise),
        select_all=kind == ExerciseKind.CHOICE and isinstance(exercise(), list | tuple | set),
        grading_guide=inspect.cleandoc(str(exercise())) if is_written else "",
        fingerprint=compute_fingerprint(exercise, cases),
        get_mistakes=cache(partial(build_mistake_signatures, *mutant_arguments)),
        get_derived_mistakes=cache(partial(build_derived_signatures, *mutant_arguments)),
        get_reference_source=cache(partial(build_standalone_source, exercise.reference)),
    )


def choose_disclosure(kind: ExerciseKind, is_graded: bool) -> Disclosure | None:
    """Return how much a spec may reveal about the answer to an exercise of `kind`.

    Return None for a function exercise, to which disclosure does not apply.
    """
    if kind == ExerciseKind.FUNCTION:
        return None
    if kind == ExerciseKind.WRITTEN:
        return Disclosure.SHAPE_ONLY
    return Disclosure.SECRET if is_graded else Disclosure.OPEN


def compute_expected_outcome(
    exercise: Exercise[Any], case: Case, compares_arguments: bool, assignment: Assignment
) -> Outcome:
    """Return the outcome of the reference solution of `exercise` on `case`.

    Raise ValueError if the solution raises an exception other than `exercise.raises`, returns NaN
    or an unsupported type, or mutates its arguments without `exercise.in_place`.
    """
    outcome = run_case(exercise, exercise.reference, case, compares_arguments)
    suggestion = ""
    if "raises" in outcome:
        if exercise.raises and outcome["raises"] == exercise.raises.__name__:
            return {"raises": outcome["raises"]}
        problem = f"raises {outcome['raises']} ({outcome['exception']['text']})"
        global_values = exercise.reference.__globals__.values()
        uses_numpy = any(getattr(value, "__name__", "") == "numpy" for value in global_values)
        if uses_numpy and "numpy" not in assignment.imports:
            suggestion = 'An array arrives as a list, unless "numpy" is among the imports'
    elif "unsupported" in outcome:
        problem = f"returns {outcome['unsupported']}"
        suggestion = suggest_supported_type(outcome["unsupported"])
    elif "mutates_arguments" in outcome:
        problem = "changes its arguments"
        suggestion = "If it should, give the exercise in_place=True"
    elif not is_close(outcome["value"], outcome["value"], 0, 0):
        problem = "returns NaN"
    else:
        return outcome
    call = truncate_text(format_call(exercise.name, case), MAX_CALL_LENGTH)
    raise ValueError(f"the model answer {problem} on {call}. {suggestion}".rstrip())


def scale_part_points(exercise: Exercise[Any]) -> dict[str, float]:
    """Return `exercise.parts` with their points scaled to sum to `exercise.points`.

    Scaling is needed after `using(points=...)`, which changes the total but not the parts. Parts
    that sum to 0 are returned unchanged.
    """
    parts = dict(exercise.parts or {})
    total_points = sum(parts.values())
    if total_points in (0, exercise.points):
        return parts
    return {
        name: round(points * exercise.points / total_points, 6) for name, points in parts.items()
    }


def normalize_choice_options(exercise: Exercise[Any]) -> dict[str, str]:
    """Return `exercise.options` with lower-case string keys, or {} if it has no options."""
    return {str(key).lower(): text for key, text in (exercise.options or {}).items()}


def render_task(exercise: Exercise[Any], case: Case) -> str:
    """Return the task text of `exercise`, from the docstring of its reference solution.

    For a choice, the options are appended. For a by-hand exercise, each `{parameter}` placeholder
    is replaced by its argument in `case`.
    """
    task = inspect.cleandoc(exercise.reference.__doc__ or "")
    if exercise.kind == ExerciseKind.CHOICE:
        options = normalize_choice_options(exercise)
        return "\n".join([task, "", *(f"{key}) {text}" for key, text in options.items())])
    if exercise.kind == ExerciseKind.BY_HAND:
        # A case may omit the parameters that have default values.
        names = get_positional_parameter_names(exercise.reference)
        arguments = dict(zip(names, map(format_task_argument, case), strict=False))
        return fill_placeholders(task, arguments)
    return task


def format_task_argument(packed: Any) -> str:
    """Return the argument `packed` as it appears in the text of a task.

    A string has no quotes, and an array, Fraction or Decimal has no constructor call.
    """
    if isinstance(packed, dict) and packed.get(TAG) in ("array", "Fraction", "Decimal"):
        return str(packed["items"] if packed[TAG] == "array" else packed["items"][0])
    return packed if isinstance(packed, str) else format_value(packed, None)


def fill_placeholders(template: str, values: Mapping[str, str]) -> str:
    """Return `template` with each `{name}` replaced by `values[name]`, if that key exists."""
    return re.sub(r"\{(\w+)\}", lambda match: values.get(match[1], match[0]), template)


def compute_fingerprint(exercise: Exercise[Any], cases: list[Case]) -> str:
    """Return a checksum that identifies the version of a choice or by-hand exercise, or else "".

    It covers a choice's options, or a by-hand exercise's cases, decimal places and the numbers in
    its task. It excludes the answer, and the task's wording, which an instructor may correct after
    the handout.
    """
    if exercise.kind == ExerciseKind.CHOICE:
        content: object = sorted(normalize_choice_options(exercise).items())
    elif exercise.kind == ExerciseKind.BY_HAND:
        content = [cases, re.findall(r"\d+", exercise.reference.__doc__ or ""), exercise.places]
    else:
        return ""
    return f"{zlib.crc32(ascii(content).encode()):08x}"
