"""Find the assignment that a command applies to: the course, an assignment file, or a handout's."""

from __future__ import annotations

__lazy_modules__ = ["purelr.grading.spec_json"]

import argparse
import os
import re
from dataclasses import replace
from importlib.util import find_spec
from typing import TYPE_CHECKING

from ..grading.spec import SPEC_FILE, AssignmentSpec
from ..grading.spec_json import deserialize_spec
from ..grading.submission.entries import list_file_entries
from ..grading.submission.files import SOURCE_SUFFIXES, WORKBOOK_FILE, get_stem, get_suffix
from ..grading.submission.reading import MAX_FILE_MB
from . import terminal

if TYPE_CHECKING:  # a handout's copy of purelr has neither `authoring` nor `course`
    from ..grading.authoring.assignment import Assignment


def add_assignment_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--assignment", metavar="FILE", help="an instructor's file (default: the built-in course)"
    )


def substitute_program_name(message: str) -> str:
    """Replace `purelr` in `message` with the command that started this process.

    Only a `purelr` that precedes check, handout, hint or lesson is replaced.
    """
    pattern = r"\bpurelr(?= (check|handout|hint|lesson) )"
    return re.sub(pattern, lambda match: terminal.get_program_command(), message)


def load_assignment(path: str | None) -> tuple[Assignment, AssignmentSpec]:
    """Return the assignment in the file `path` and its spec. With no `path`, use the course.

    Raise ValueError in a handout's copy of purelr, which can load neither.
    """
    if path and not is_course_installed():
        raise ValueError("this purelr came with a handout, and cannot read an assignment file.")
    if path:
        from ..grading.authoring.loading import load_assignment_file

        return load_assignment_file(path)
    if not is_course_installed():
        raise ValueError(
            f"there is no {SPEC_FILE} beside the workbook. Copy it from the handout, or name the "
            "folder that has both."
        )
    from ..course import ASSIGNMENT
    from ..grading.authoring.build import build_spec

    return ASSIGNMENT, replace(build_spec(ASSIGNMENT), is_built_in=True)  # the tests validate it


def is_course_installed() -> bool:
    """Whether `purelr.course` is importable. A handout's copy of purelr excludes that package."""
    return find_spec("purelr.course") is not None


def find_default_workbook_directory() -> str | None:
    """Return the workbook directory to use when the student specifies none.

    That is "." or "exercises", whichever has the workbook, or else whichever has any code. Return
    None if neither has code.
    """
    if os.path.isfile(WORKBOOK_FILE):
        return "."
    entries = list_file_entries("exercises") if os.path.isdir("exercises") else []
    exercise_files = [entry.name for entry in entries if not entry.ignore_reason]
    code_names = {
        "exercises": [name for name in exercise_files if get_suffix(name) in MAX_FILE_MB],
        ".": [name for name in os.listdir() if get_suffix(name) in SOURCE_SUFFIXES],
    }
    for directory, names in code_names.items():
        if get_stem(WORKBOOK_FILE) in map(get_stem, names):
            return directory
    return next((directory for directory, names in code_names.items() if names), None)


def find_spec_file(workbook_path: str) -> str | None:
    """Return the path of the cases.json in the directory of `workbook_path`, or None if absent."""
    directory = workbook_path if os.path.isdir(workbook_path) else os.path.dirname(workbook_path)
    path = os.path.join(directory, SPEC_FILE)
    return path if os.path.isfile(path) else None


def load_spec(workbook_path: str, assignment_path: str | None = None) -> AssignmentSpec:
    """Load the spec from `assignment_path`, the workbook's cases.json or the built-in course.

    The first of these that is available is used.
    """
    path = None if assignment_path else find_spec_file(workbook_path)
    if path is None:
        return load_assignment(assignment_path)[1]
    with open(path, "rb") as file:
        return deserialize_spec(file.read(), path)
