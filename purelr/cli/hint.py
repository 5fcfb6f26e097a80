"""`purelr hint`: print an exercise's hints. On practice work they use the student's own answer."""

__lazy_modules__ = ["purelr.cli.check"]

import argparse
import os

from ..grading.feedback.hints import build_hints, can_personalize_hints, format_hints
from ..grading.feedback.report import format_file_list
from ..grading.feedback.result import CheckResult
from ..grading.policy import Policy, remove_lesson_links_if_graded
from ..grading.spec import AssignmentSpec, ExerciseSpec
from . import assignments, terminal
from .check import check_workbook, read_workbook


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `purelr hint` to `parser`."""
    parser.add_argument("name", help="an exercise")
    parser.add_argument("path", nargs="?", help="the same as --workbook")
    parser.add_argument(
        "--level", type=int, default=1, metavar="N", help="show the first N hints (default: 1)"
    )
    parser.add_argument(
        "--workbook", metavar="PATH", help="your folder or file (default: here, or exercises)"
    )
    assignments.add_assignment_option(parser)


def run_command(args: argparse.Namespace) -> int:
    """Print the first `args.level` hints for the exercise `args.name`, and return 0."""
    if args.level < 1:
        raise ValueError("--level counts from 1.")
    path = args.workbook or args.path or assignments.find_default_workbook_directory() or "."
    os.stat(path)  # raises an error that names a missing path as the user typed it
    spec = remove_lesson_links_if_graded(assignments.load_spec(path, args.assignment))
    exercise = spec.get_exercise(args.name)
    result = check_current_answer(spec, exercise, path, args.assignment)
    hints = build_hints(exercise, result.verdicts[0] if result else None)
    text = format_hints(exercise, hints, args.level, f"For more, add: --level {args.level + 1}")
    terminal.print_line(assignments.substitute_program_name(text))
    if result:
        terminal.print_line(format_file_list(result))
    return 0


def check_current_answer(
    spec: AssignmentSpec, exercise: ExerciseSpec, path: str, assignment_path: str | None
) -> CheckResult | None:
    """Check the answer to `exercise` in the workbook at `path`, to personalize its hints.

    Return None if the hints cannot be personalized, or the workbook cannot be read or checked.
    """
    if not can_personalize_hints(spec, exercise):
        return None
    try:
        workbook = read_workbook(path, assignment_path)
        return check_workbook(spec, workbook, Policy.from_check_options(spec, exercise.name))
    except (ValueError, OSError):
        return None
