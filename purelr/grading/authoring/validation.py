"""The constraints on an assignment. A violation raises a ValueError that says what to change."""

import os
import pkgutil
import re
from contextlib import suppress
from typing import Any

from ..comparison import is_close, is_correct
from ..feedback.diagnosis import find_matching_mistake_messages
from ..outcome import Outcome
from ..pipeline import check_submission
from ..sandbox.process import ProcessRunner
from ..sandbox.runtime.withheld import find_loaded_function
from ..spec import AssignmentSpec, ExerciseKind, ExerciseSpec
from ..spec_json import is_safe_relative_path
from ..submission.files import SOURCE_SUFFIXES, SourceFile
from .assignment import (
    DEFAULT_WITHHELD,
    Assignment,
    DecoratedFunction,
    Exercise,
    GivenFunction,
    Mistake,
    is_nonnegative_number,
    require_plain_function,
)
from .cases import draw_cases, get_hidden_case_count
from .dependency_analysis import (
    build_dependency_statements,
    find_callees,
    find_imported_modules,
    find_module_origin,
    find_signature_globals,
    find_used_globals,
    is_import_statement,
)
from .handout import RESERVED_FILE_NAMES
from .source_inspection import get_positional_parameter_names

RESERVED_EXERCISE_NAMES = ("student", "score", "max_score", "flags")  # columns of grades.csv
MAX_DATA_MB = 20  # of all data files together
MAX_GUESS_PASS_RATE = 0.6  # the share of a by-hand exercise's cases that may have one answer
MAX_GUESSES = 20  # how many of its answers are tried as a guess


def validate_assignment(assignment: Assignment) -> None:
    """Validate the list of exercises, the shared options and the given functions."""
    for item in assignment.exercises:
        if isinstance(item, type):
            require_plain_function(item)  # raises the more specific error for a class
        if not isinstance(item, DecoratedFunction):
            name = getattr(item, "__name__", item)
            raise ValueError(f"{name} is not an exercise. Put @exercise(...) or @given above it")
    if not assignment.student_exercises:
        raise ValueError("the assignment has no exercises")
    listed_names = assignment.listed_names
    for name in listed_names:
        if listed_names.count(name) > 1 or name in RESERVED_EXERCISE_NAMES:
            raise ValueError(f'the name "{name}" is taken, by an exercise or a column of the marks')
    validate_assignment_options(assignment)
    for given in assignment.given_functions:
        validate_given_function(given, listed_names)


def validate_assignment_options(assignment: Assignment) -> None:
    """Raise ValueError for an invalid option of `assignment`.

    The checks are that the limits are positive, the flags are bools, no list option is a string,
    each import is an installed top-level module, and each withheld name can be enforced.
    """
    if not min(assignment.seconds, assignment.memory_mb, assignment.output_mb) > 0:
        raise ValueError("seconds, memory_mb and output_mb must be above 0")
    for option in ("graded", "lines", "follow_through"):
        if not isinstance(getattr(assignment, option), bool):
            raise ValueError(f"{option} must be True or False")
    for option in ("imports", "withheld", "files"):
        value = getattr(assignment, option)
        if isinstance(value, str):
            raise ValueError(f'{option} must be a list, such as ["{value}"]')
    for name in assignment.imports:  # a misspelt name would cost students points
        if "." in name or find_module_origin(name) is None:
            raise ValueError(
                f'imports has "{name}", which is not a top-level module of this Python'
            )
    for name in assignment.withheld:
        validate_withheld_name(str(name))


def validate_withheld_name(name: str) -> None:
    """Raise ValueError unless `name` is a function that the sandbox can withhold from students."""
    if name in DEFAULT_WITHHELD:  # Python 3.11 has no math.sumprod
        return
    with suppress(ImportError, AttributeError, ValueError):
        pkgutil.resolve_name(name.rpartition(".")[0] or "builtins")  # imports the module
    if not callable(find_loaded_function(name)):
        raise ValueError(
            f'withheld has "{name}", which is neither a built-in function nor a function of a '
            'module. Write it like "sum", "math.fsum" or "numpy.linalg.lstsq"'
        )


def validate_given_function(given: GivenFunction[Any], listed_names: list[str]) -> None:
    """Raise ValueError if students could not run the function `given`.

    That is the case if it calls a helper outside `listed_names`, or imports a module that is not
    installed.
    """
    for name in find_callees(given.function, leaf_names=listed_names):
        if name not in listed_names:
            raise ValueError(
                f"the given function {given.name} calls {name}, which students would not have. "
                f"Mark {name} as @given or as an exercise, and list it in the Assignment"
            )
    for name in find_imported_modules(given.function):
        if find_module_origin(name) is None:
            raise ValueError(f"the given function {given.name} imports {name}. Install that first")


def read_data_files(assignment: Assignment) -> dict[str, bytes]:
    """Validate `assignment.files`, and return their contents by normalized name.

    The current directory must be that of the assignment file.
    """
    solution_paths = {item.function.__code__.co_filename for item in assignment.exercises}
    files: dict[str, bytes] = {}
    for path in assignment.files:
        name = os.path.normpath(path).replace(os.sep, "/")
        if not is_safe_relative_path(name):
            raise ValueError(f'files has "{path}". Keep it in the folder of the assignment file')
        if name.lower() in map(str.lower, RESERVED_FILE_NAMES):
            raise ValueError(f'files has "{path}", but a handout has its own. Rename it')
        if not os.path.isfile(name):
            raise ValueError(f'files has "{path}", but there is no such file in {os.getcwd()}')
        if os.path.realpath(name) in map(os.path.realpath, solution_paths):
            raise ValueError(f'files has "{path}", which holds the answers. Take it out')
        if name.lower().endswith(SOURCE_SUFFIXES):
            raise ValueError(f'files has "{path}". To give students code, mark it with @given')
        if os.path.getsize(name) + sum(map(len, files.values())) > MAX_DATA_MB * 2**20:
            raise ValueError(f"the files may hold {MAX_DATA_MB} MB in all. Use a part of {path}")
        with open(name, "rb") as file:
            files[name] = file.read()
    return files


def validate_exercise_options(exercise: Exercise[Any]) -> None:
    """Validate the docstring and the options of `exercise`, before any case is drawn."""
    if not exercise.reference.__doc__:
        raise ValueError("it has no docstring to tell students their task")
    if not is_nonnegative_number(exercise.points):
        raise ValueError("its points must be a number, 0 or more")
    if isinstance(exercise.hints, str) or not all(isinstance(hint, str) for hint in exercise.hints):
        raise ValueError("its hints must be a list of strings")
    if not all(isinstance(mistake, Mistake) for mistake in exercise.mistakes):
        raise ValueError("its mistakes must be a list of Mistake(name, message, form)")
    if not all(
        map(is_nonnegative_number, [exercise.relative, exercise.absolute, exercise.seconds or 0])
    ):
        raise ValueError("relative, absolute and seconds must be numbers, 0 or more")
    kind = exercise.kind
    if kind == ExerciseKind.FUNCTION:
        if not exercise.examples:
            raise ValueError("it needs examples=[(arguments, ...)], to show one in the stub")
    elif exercise.parts or exercise.in_place:
        raise ValueError("only an @exercise can have parts or in_place. Ask separate questions")
    if kind in (ExerciseKind.CHOICE, ExerciseKind.WRITTEN) and get_positional_parameter_names(
        exercise.reference
    ):
        raise ValueError(f"a @{kind} question takes no arguments")
    if kind == ExerciseKind.WRITTEN and not isinstance(exercise(), str):
        raise ValueError("it must return text: the guide for the person who marks it")
    if kind == ExerciseKind.CHOICE:
        validate_choice_options(exercise.options)


def validate_choice_options(options: object) -> None:
    """Raise ValueError unless `options` is a dict of two or more texts, all strings.

    Its keys also have to be distinct when compared case-insensitively.
    """
    if not isinstance(options, dict) or not all(isinstance(text, str) for text in options.values()):
        raise ValueError('its options must be a dict, such as {"a": "Yes.", "b": "No."}')
    if len(options) < 2 or len({str(key).lower() for key in options}) < len(options):
        raise ValueError("it needs two options or more, whose keys differ in more than case")


def validate_exercise_spec(
    exercise: Exercise[Any], exercise_spec: ExerciseSpec, assignment: Assignment
) -> None:
    """Validate the cases, expected outcomes, handout dependencies and mistakes of `exercise`."""
    if draw_cases(exercise, assignment) != draw_cases(exercise, assignment):
        raise ValueError("its cases differ from run to run. Draw them only from their argument rng")
    match exercise_spec.kind:
        case ExerciseKind.FUNCTION:
            validate_function_cases(exercise, exercise_spec, assignment)
            validate_parts(exercise_spec)
            validate_handout_dependencies(exercise, assignment)
        case ExerciseKind.BY_HAND:
            validate_by_hand_cases(exercise, exercise_spec)
        case ExerciseKind.CHOICE:
            validate_choice_answer(exercise_spec)
    validate_mistakes(exercise_spec)


def validate_function_cases(
    exercise: Exercise[Any], exercise_spec: ExerciseSpec, assignment: Assignment
) -> None:
    """Raise ValueError if the cases of a function exercise are too weak to test an answer.

    The cases are too weak if the first expected outcome passes all of them, or if a graded exercise
    with points requests hidden cases but has none.
    """
    case_count = len(exercise_spec.cases)
    if count_passed_cases(exercise_spec, exercise_spec.expected[0]) == case_count:
        raise ValueError("every case has the same answer, so a constant would pass")
    needs_hidden_cases = (
        assignment.graded and exercise_spec.points and get_hidden_case_count(exercise, assignment)
    )
    if needs_hidden_cases and exercise_spec.visible_count == case_count:
        raise ValueError(
            "no case is hidden, so a student could pass by copying the visible answers. "
            "Give it cases=... to draw others, or else hidden=0"
        )


def count_passed_cases(exercise_spec: ExerciseSpec, outcome: Outcome) -> int:
    """Return the number of cases for which the constant `outcome` is correct."""
    case_indexes = range(len(exercise_spec.cases))
    return sum(is_correct(exercise_spec, outcome, case_index) for case_index in case_indexes)


def validate_parts(exercise_spec: ExerciseSpec) -> None:
    """Raise ValueError unless each expected value has one item per part, and no part is constant.

    An exercise without parts is always valid.
    """
    if not exercise_spec.parts:
        return
    values = [outcome["value"] for outcome in exercise_spec.expected if "value" in outcome]
    part_count = len(exercise_spec.parts)
    has_item_per_part = all(
        isinstance(value, list) and len(value) == part_count for value in values
    )
    if exercise_spec.compares_arguments or not has_item_per_part:
        raise ValueError(f"it must return a tuple with one item for each of its {part_count} parts")
    tolerances = exercise_spec.relative_tolerance, exercise_spec.absolute_tolerance
    for index, name in enumerate(exercise_spec.parts):
        if all(is_close(values[0][index], value[index], *tolerances) for value in values[1:]):
            raise ValueError(
                f'the part "{name}" is the same in every case, so a constant would pass'
            )


def validate_handout_dependencies(exercise: Exercise[Any], assignment: Assignment) -> None:
    """Raise ValueError if the handout lacks a name that students need for `exercise`.

    They need the globals in its default values, task and starter code, and the given functions that
    it calls. The constants and helpers of a reference solution are secret, and are not handed out.
    """
    reference, task = exercise.reference, exercise.reference.__doc__ or ""
    listed_names = assignment.listed_names
    given_functions = [given.function for given in assignment.given_functions]
    handout_names = [*listed_names, *build_dependency_statements(given_functions, listed_names)]
    for name in find_signature_globals(reference, only_defaults=True):
        if name not in handout_names:
            raise ValueError(f"students lack {name}. Write its value in the def line")
    for name, value in find_used_globals(reference).items():
        if isinstance(value, GivenFunction) and name not in listed_names:
            raise ValueError(f"it calls the given function {name}. List that in the Assignment")
    for name, statement in build_dependency_statements([reference], handout_names).items():
        use_pattern = rf"\b{name}\(" if statement.startswith("def ") else rf"\b{name}\b"
        definition_pattern = rf"\b{name}(\(.*\))? *="
        is_needed_by_task = re.search(use_pattern, task) and not re.search(definition_pattern, task)
        if not is_import_statement(statement) and (exercise.bug or is_needed_by_task):
            location = "the function" if exercise.bug else f"the task, as {name} = …"
            raise ValueError(f"students lack {name}. Make it @given, or write it out in {location}")


def validate_by_hand_cases(exercise: Exercise[Any], exercise_spec: ExerciseSpec) -> None:
    """Raise ValueError if the task of a by-hand exercise is ambiguous, or its answer is guessable.

    The task is ambiguous if two cases have the same text but different answers. A personalized
    exercise is guessable if one of its first MAX_GUESSES answers passes more than
    MAX_GUESS_PASS_RATE of its cases.
    """
    outcomes_by_task: dict[str, Outcome] = {}
    for task, outcome in zip(exercise_spec.cases, exercise_spec.expected, strict=True):
        if outcomes_by_task.setdefault(task, outcome) != outcome:
            placeholders = ", ".join(
                f"{{{name}}}" for name in get_positional_parameter_names(exercise.reference)
            )
            raise ValueError(
                f"its task does not show every number. Write exactly {placeholders} in it"
            )
    if exercise_spec.is_personalized:
        max_passed_count = MAX_GUESS_PASS_RATE * len(exercise_spec.cases)
        for guess in exercise_spec.expected[:MAX_GUESSES]:
            if count_passed_cases(exercise_spec, guess) > max_passed_count:
                raise ValueError("most students have the same answer, so a guess would pass")


def validate_choice_answer(exercise_spec: ExerciseSpec) -> None:
    """Raise ValueError if the correct answer to a choice has a key that is not an option."""
    for key in exercise_spec.expected[0]["value"]:
        if key not in exercise_spec.options:
            raise ValueError(f'it returns "{key}", which is not the key of one of its options')


def validate_mistakes(exercise_spec: ExerciseSpec) -> None:
    """Raise ValueError if a known mistake of `exercise_spec` cannot be diagnosed.

    That is the case if one of its mutants raises NameError, passes every case, or has outcomes that
    match another mistake.
    """
    for signature in exercise_spec.get_mistakes():
        name, outcomes = signature.name, dict(enumerate(signature.outcomes))
        if any(outcome.get("raises") == "NameError" for outcome in outcomes.values()):
            raise ValueError(f'the mistake "{name}" uses a name that is not defined')
        if all(is_correct(exercise_spec, outcome, index) for index, outcome in outcomes.items()):
            raise ValueError(
                f'the mistake "{name}" passes every case. Add an example that it fails'
            )
        other_names = set(find_matching_mistake_messages(exercise_spec, outcomes)) - {name}
        if other_names:
            raise ValueError(f'no case tells the mistake "{name}" from "{min(other_names)}"')


def validate_solved_workbook(spec: AssignmentSpec, solved_workbook: str, path: str) -> None:
    """Raise ValueError unless `solved_workbook` passes in the sandbox, under the students' limits.

    Written exercises are ignored. `path` names the assignment file in the error message.
    """
    sources = [SourceFile("solutions.py", solved_workbook.encode())]
    for verdict in check_submission(spec, sources, ProcessRunner).verdicts:
        if verdict.status != "passed" and verdict.exercise.kind != ExerciseKind.WRITTEN:
            raise ValueError(
                f"{path}, exercise {verdict.name}: the model answer does not pass when it is run "
                f"as a student's. {verdict.text}"
            )
