"""`purelr.check` and `purelr.hint`: the two commands, as functions for a notebook."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ..grading.feedback.hints import build_hints, can_personalize_hints, format_hints
from ..grading.feedback.report import format_report
from ..grading.feedback.result import CheckResult
from ..grading.policy import Policy, remove_lesson_links_if_graded
from ..grading.spec import AssignmentSpec
from ..grading.submission.notebook_namespace import extract_source_files
from . import assignments, terminal
from .check import Workbook, check_workbook

ExerciseSelector = str | int | Callable[..., Any]  # its name, its number, or the answer itself


def check(exercise: ExerciseSelector | None = None, trace: bool = False) -> None:
    """Check one answer, or with no argument all of them, and print the first thing to fix.

    The functions are checked as they are now, so run a cell after you change it.
    With `trace=True`, you also see your variables step by step, on a case that fails.
    """
    with catch_and_print_input_errors():
        spec = assignments.load_spec(".")
        name, namespace = resolve_exercise(exercise, spec, sys._getframe(1).f_globals)
        if trace and not name:
            raise ValueError('trace follows one exercise, as in purelr.check("name", trace=True).')
        result = check_namespace(spec, namespace, Policy.from_check_options(spec, name, trace))
        print_feedback(format_report(result, 'purelr.hint("{}")'.format))


def hint(exercise: ExerciseSelector, level: int = 1) -> None:
    """Print the first `level` hints for `exercise`, which is a name, a number or your function.

    In an ungraded assignment, your answer may be checked so that the hints can refer to it.
    """
    with catch_and_print_input_errors():
        if level < 1:
            raise ValueError("level counts from 1.")
        spec = remove_lesson_links_if_graded(assignments.load_spec("."))
        name, namespace = resolve_exercise(exercise, spec, sys._getframe(1).f_globals)
        exercise_spec = spec.get_exercise(name or "")
        verdict = None
        if can_personalize_hints(spec, exercise_spec):
            [verdict] = check_namespace(
                spec, namespace, Policy.from_check_options(spec, name)
            ).verdicts
        footer = f'For more: purelr.hint("{name}", {level + 1})'
        print_feedback(
            format_hints(exercise_spec, build_hints(exercise_spec, verdict), level, footer)
        )


def resolve_exercise(
    selector: ExerciseSelector | None, spec: AssignmentSpec, namespace: dict[str, Any]
) -> tuple[str | None, dict[str, Any]]:
    """Return the name of the exercise that `selector` identifies, and the namespace to check.

    The name is None if `selector` is None. If `selector` is a function, the namespace is a copy of
    `namespace` in which the exercise's name is bound to that function.
    """
    if selector is None:
        return None, namespace
    if isinstance(selector, str | int):
        return spec.get_exercise(str(selector)).name, namespace
    if not callable(selector):
        raise ValueError('give the function or its name, without calling it: purelr.check("name").')
    aliases = [item.name for item in spec.exercises if namespace.get(item.name) is selector]
    own_name = getattr(selector, "__name__", "")
    name = spec.get_exercise(aliases[0] if aliases and own_name not in aliases else own_name).name
    return name, {**namespace, name: selector}


def check_namespace(spec: AssignmentSpec, namespace: dict[str, Any], policy: Policy) -> CheckResult:
    """Check the answers that are defined in a notebook's global namespace."""
    names = [policy.only] if policy.only else [exercise.name for exercise in spec.exercises]
    result = check_workbook(spec, Workbook(extract_source_files(names, namespace), []), policy)
    return result._replace(file_names=())  # no file was read


def print_feedback(text: str) -> None:
    """Print `text`, with the command in each "See: purelr lesson" rewritten for a notebook cell."""
    archive_path = getattr(globals()["__loader__"], "archive", None)  # if purelr is in a .pyz file
    command = "%run -m purelr"
    if archive_path:
        argument = terminal.quote_shell_argument(os.path.relpath(archive_path))
        command = f"!{terminal.get_python_command()} {argument}"
    terminal.print_line(text.replace("See: purelr lesson ", f"See: {command} lesson "))


@contextmanager
def catch_and_print_input_errors() -> Iterator[None]:
    """Catch a ValueError or OSError from the `with` block, and print its message to stderr."""
    try:
        yield
    except (ValueError, OSError) as error:
        terminal.print_error(str(error))
