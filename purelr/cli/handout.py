"""`purelr handout`: write the workbook and the other files that students receive."""

import argparse
import os
import sys

from ..common.formatting import format_count, format_list
from ..grading.authoring.assignment import Assignment
from ..grading.authoring.handout import README_FILE, build_handout_files, get_workbook_file_name
from ..grading.authoring.notebook import NOTEBOOK_FILE
from ..grading.authoring.zipapp import ZIPAPP_FILE
from ..grading.submission.files import WORKBOOK_FILE
from . import assignments, atomic_write, terminal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `purelr handout` to `parser`."""
    parser.add_argument("directory", metavar="folder", help="where to write the workbook")
    parser.add_argument(
        "--notebook", action="store_true", help=f"write {NOTEBOOK_FILE} instead of {WORKBOOK_FILE}"
    )
    parser.add_argument("--solutions", action="store_true", help="fill it in, in a new folder")
    assignments.add_assignment_option(parser)


def run_command(args: argparse.Namespace) -> int:
    """Write the handout to `args.directory`, print the next steps and warnings, and return 0."""
    directory = args.directory
    if args.solutions and os.path.exists(directory) and os.listdir(directory):
        raise ValueError(f"{directory} is not empty. Solutions go in a new folder only.")
    assignment, spec = assignments.load_assignment(args.assignment)
    write_handout(directory, build_handout_files(assignment, spec, args.solutions, args.notebook))

    workbook_path = os.path.join(directory, get_workbook_file_name(args.notebook))
    contents = format_count(len(spec.exercises), "solution" if args.solutions else "exercise")
    terminal.print_line(f"{workbook_path} holds {contents}.")
    if args.notebook:
        terminal.print_line("Open it in Jupyter, VS Code or Colab, and run its first cells.")
    else:
        quoted_directory = terminal.quote_shell_argument(directory)
        command = f"{terminal.get_program_command()} check {quoted_directory}"
        terminal.print_line(f"Read {os.path.join(directory, README_FILE)}, then run: {command}")
    if args.assignment and not args.solutions:
        terminal.print_line(
            f"Give students all of {directory}. With its {ZIPAPP_FILE} they need no install."
        )
        warn_about_public_solutions(assignment)
    if args.assignment and is_inside_directory(args.assignment, directory):
        terminal.print_error(
            f"{args.assignment} holds the solutions. Move it before you share {directory}."
        )
    return 0


def write_handout(directory: str, files: dict[str, bytes]) -> None:
    """Write each of `files` that `directory` lacks, and replace purelr.pyz if its content differs.

    If another of `files` exists there with different content, raise ValueError and write nothing.
    """
    contents_by_path = {
        os.path.join(directory, *name.split("/")): content for name, content in files.items()
    }
    changed_paths = [
        path for path, content in contents_by_path.items() if has_different_content(path, content)
    ]
    # An existing purelr.pyz holds no student's work, but may hold the course's solutions.
    zipapp_path = os.path.join(directory, ZIPAPP_FILE)
    edited_paths = [path for path in changed_paths if path != zipapp_path]
    if edited_paths:
        raise ValueError(
            f"nothing was written, to keep the changes in {', '.join(edited_paths)}. "
            "Use a new folder."
        )
    if zipapp_path in changed_paths:
        atomic_write.reject_input_overwrite(zipapp_path, sys.argv[0])
    for path, content in contents_by_path.items():
        if path in changed_paths or not os.path.exists(path):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            atomic_write.write_file(path, content, runnable=path == zipapp_path)


def has_different_content(path: str, content: bytes) -> bool:
    """Whether the file `path` exists and differs from `content`, treating CRLF and LF as equal."""
    if not os.path.exists(path):
        return False
    with open(path, "rb") as file:
        return file.read().replace(b"\r\n", b"\n") != content.replace(b"\r\n", b"\n")


def warn_about_public_solutions(assignment: Assignment) -> None:
    """Print a warning if `assignment` gives points for exercises of the built-in course."""
    names = [
        exercise.name
        for exercise in assignment.student_exercises
        if exercise.points and exercise.reference.__module__.startswith("purelr.")
    ]
    if names:
        terminal.print_error(
            "anyone can read the answers to purelr's own exercises, and you give points for "
            f"{format_list(names)}. To keep one as practice, list it as {names[0]}.using(points=0)."
        )


def is_inside_directory(path: str, directory: str) -> bool:
    """Whether `path` is below `directory`, after resolving symbolic links."""
    return os.path.realpath(path).startswith(os.path.join(os.path.realpath(directory), ""))
