"""`purelr lesson`: list the lessons, show one, write them as a page, or run an application."""

__lazy_modules__ = [
    "difflib",
    "pathlib",
    "purelr.cli.assignments",
    "purelr.course",
    "purelr.data.parsing.table",
    "purelr.grading.authoring",
    "purelr.study.applications",
    "purelr.study.applications.examples",
    "purelr.study.page",
]

import argparse
import difflib
import os
import shutil
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from ..common.diagnostics import InputError
from ..common.document import Heading, Paragraph, Table
from ..common.formatting import LINE_WIDTH
from ..course import ASSIGNMENT
from ..data.parsing.table import read_table
from ..grading.authoring import zipapp
from ..study import lessons
from ..study.applications import readers
from ..study.applications.examples import Examples, train_and_evaluate
from ..study.blocks import LessonBlock
from ..study.lessons import APPLICATION_NAMES
from ..study.page import document, exercises, pyodide
from ..study.text_renderer import ShellCommands, TerminalBlock, render_blocks
from . import atomic_write, suggestions, terminal
from .assignments import load_assignment

MIN_LINE_WIDTH = 40
NEW_WORKBOOK_DIRECTORY = "work"
WORKBOOK_SEARCH_PATH = (".", NEW_WORKBOOK_DIRECTORY, "exercises")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `purelr lesson` to `parser`."""
    add, applications = parser.add_argument, ", ".join(APPLICATION_NAMES)
    add("name", nargs="?", metavar="NAME", help="a lesson's name, or its number in the list")
    add("--html", metavar="FILE", help="write all the lessons and exercises as one web page")
    add("--pyodide", metavar="DIR", help="put this copy of Pyodide in the page, to run offline")
    add("--data", metavar="PATH", help=f"run one of {applications} on your own data")
    add("--target", metavar="COLUMN", help="the column of diagnoses (default: the last)")
    add("--encoding", metavar="NAME", help="of the --data file (default: utf-8)")


def run_command(args: argparse.Namespace) -> int:
    """Write the HTML page, list the lessons, run an application or print a lesson. Return 0."""
    lesson_name = None if args.name is None else resolve_lesson_name(args.name)
    validate_options(args, lesson_name)
    if args.html is not None:
        write_page(args.html, lesson_name, args.pyodide)
    elif lesson_name is None:
        terminal.print_line(format_table_of_contents())
    elif args.data is not None:
        try:
            print_blocks(run_application(lesson_name, args))
        except InputError as error:
            option_formatter = suggestions.make_option_formatter("lesson", args, ["name"])
            raise ValueError(error.format_inline(option_formatter)) from None
    else:
        print_lesson(lesson_name)
    return 0


def validate_options(args: argparse.Namespace, lesson_name: str | None) -> None:
    """Raise ValueError if an option does not apply to the lesson or to the other options."""
    if args.data is not None and (lesson_name not in APPLICATION_NAMES or args.html is not None):
        raise ValueError(f"--data goes with {', '.join(APPLICATION_NAMES)}, and not with --html.")
    if args.target and not (args.data and lesson_name == "diagnosis"):
        raise ValueError("--target goes with: purelr lesson diagnosis --data FILE")
    if args.encoding and not (args.data and lesson_name != "faces"):
        raise ValueError("--encoding goes with the --data file of diagnosis or sentiment.")
    if args.pyodide is not None and args.html is None:
        raise ValueError("--pyodide goes with --html FILE.")


def resolve_lesson_name(query: str) -> str:
    """Return the name of the lesson that `query` identifies, or raise ValueError.

    `query` is a lesson's name or number, the name of one of its exercises, or a part of its title
    that occurs in no other title.
    """
    names_by_number = {str(lessons.get_lesson_number(name)): name for name in lessons.NAMES}
    slug = names_by_number.get(query, make_slug(query))
    if slug in lessons.NAMES:
        return slug
    lessons_by_exercise: dict[str, str] = {
        exercise.name: exercise.lesson for exercise in ASSIGNMENT.exercises
    }
    if query in lessons_by_exercise:
        return lessons_by_exercise[query]
    title_matches = [
        name for name in lessons.NAMES if slug in make_slug(lessons.read_lesson_file(name).title)
    ]
    if len(title_matches) == 1:
        return title_matches[0]
    similar_names = title_matches or difflib.get_close_matches(slug, lessons.NAMES, 1)
    alternatives = " or ".join(f'"{name}"' for name in similar_names)
    suggestion = f"Did you mean {alternatives}? " if alternatives else ""
    list_command = f"{terminal.get_program_command()} lesson"
    raise ValueError(f'there is no lesson "{query}". {suggestion}For the list, run: {list_command}')


def make_slug(text: str) -> str:
    """Return `text` in lower case, with hyphens in place of underscores and spaces."""
    return text.lower().replace("_", "-").replace(" ", "-")


def format_table_of_contents() -> str:
    """Return the numbered list of lessons, grouped by part, and the commands that open them."""
    lines = []
    for part in lessons.PARTS:
        lines.append(part.title)
        for name in part.lesson_names:
            title = lessons.read_lesson_file(name).title
            lines.append(f"  {lessons.get_lesson_number(name):>2}  {name:<19}{title}")
        lines.append("")
    program = terminal.get_program_command()
    lines += [
        "To read one lesson, give its name or its number:",
        f"  {program} lesson {lessons.NAMES[0]}",
        "To read them all in a browser, and do the exercises there:",
        f"  {program} lesson --html lessons.html",
    ]
    return "\n".join(lines)


def print_lesson(name: str) -> None:
    """Print the lesson `name`, how to do its exercises, and the command for the next lesson."""
    lesson, lesson_number = lessons.load_lesson(name), lessons.get_lesson_number(name)
    title = f"{lesson_number}. {lesson.title}"
    terminal.print_line(f"{title}\n{'=' * len(title)}")
    blocks: list[TerminalBlock] = [Paragraph(lesson.slide_reference), *lesson.blocks]
    exercise_names = [exercise.name for exercise in ASSIGNMENT.exercises if exercise.lesson == name]
    if exercise_names:
        blocks += [Heading("Exercises"), *build_exercise_instructions(exercise_names)]
    if lesson_number < len(lessons.NAMES):
        next_command = f"purelr lesson {lessons.NAMES[lesson_number]}"
        blocks += [Paragraph("The next lesson:"), ShellCommands([next_command])]
    print_blocks(blocks)


def build_exercise_instructions(exercise_names: list[str]) -> list[TerminalBlock]:
    """Return blocks that explain how to answer and check the exercises `exercise_names`.

    If no workbook is found, the blocks start with the command that creates one.
    """
    blocks: list[TerminalBlock] = []
    directory = find_workbook_directory()
    if directory is None:
        directory = NEW_WORKBOOK_DIRECTORY
        blocks += [
            Paragraph("First, get a workbook:"),
            ShellCommands([f"purelr handout {directory}"]),
        ]
    quoted_names = ", ".join(f"`{name}`" for name in exercise_names)
    check_command = f"purelr check {directory} --only {exercise_names[0]}"
    hint_command = f"purelr hint {exercise_names[0]} --workbook {directory}"
    workbook_path = os.path.normpath(os.path.join(directory, "workbook.py"))
    return [
        *blocks,
        Paragraph(f"Open `{workbook_path}` in an editor, and answer {quoted_names}."),
        Paragraph("Check each answer. If you are stuck, ask for a hint:"),
        ShellCommands([check_command, hint_command]),
        Paragraph("Or do the exercises in a browser:"),
        ShellCommands(["purelr lesson --html lessons.html"]),
    ]


def find_workbook_directory() -> str | None:
    """Return the first directory of `WORKBOOK_SEARCH_PATH` that has a workbook.py, or None."""
    for directory in WORKBOOK_SEARCH_PATH:
        if os.path.isfile(os.path.join(directory, "workbook.py")):
            return directory
    return None


def print_blocks(blocks: Sequence[TerminalBlock]) -> None:
    """Print `blocks` at the terminal's width, clamped between MIN_LINE_WIDTH and LINE_WIDTH."""
    width = min(max(shutil.get_terminal_size().columns - 1, MIN_LINE_WIDTH), LINE_WIDTH)
    blocks = [transliterate_table(block) if isinstance(block, Table) else block for block in blocks]
    terminal.print_line(render_blocks(blocks, width, terminal.get_program_command()))


def transliterate_table(table: Table) -> Table:
    """Return `table` with ASCII in place of each character that stdout cannot encode.

    This must precede the measurement of column widths, because a replacement may be longer.
    """
    encoding = sys.stdout.encoding or "utf-8"

    def transliterate_text(text: str) -> str:
        return text.encode(encoding, terminal.ERROR_HANDLER).decode(encoding)

    rows = [
        [transliterate_text(cell) if isinstance(cell, str) else cell for cell in row]
        for row in table.rows
    ]
    return table._replace(header=list(map(transliterate_text, table.header)), rows=rows)


def write_page(path: str, lesson_name: str | None, pyodide_directory: str | None) -> None:
    """Write the course to `path` as one HTML page, and print its URL, anchored at `lesson_name`.

    If `pyodide_directory` is not None, that Pyodide distribution is embedded for offline use.
    """
    if not path.lower().endswith((".html", ".htm")):
        raise ValueError(f'"{path}" does not end in .html. Give a name such as lessons.html.')
    pyodide_files = (
        None if pyodide_directory is None else pyodide.read_pyodide_files(pyodide_directory)
    )
    all_lessons = []
    for name in lessons.NAMES:
        terminal.show_progress(f"Running the lesson {name}")
        all_lessons.append(lessons.load_lesson(name))
    archive = zipapp.build_zipapp(zipapp.read_package_files())
    workbook = exercises.build_workbook(*load_assignment(None))
    html = document.render_page(all_lessons, workbook, archive, pyodide_files)
    atomic_write.write_file(path, html)
    terminal.print_line(f"Wrote {len(all_lessons)} lessons, with their exercises, to {path}.")
    if pyodide_files is None:
        terminal.print_line(
            "Reading it needs no network. To run code, it fetches Python the first time."
        )
    else:
        terminal.print_line("It holds its own Python, so it needs no network.")
    url = Path(path).resolve().as_uri() + (f"#{lesson_name}" if lesson_name else "")
    terminal.print_line(f"Open it in a browser:\n  {url}")


def run_application(name: str, args: argparse.Namespace) -> list[LessonBlock]:
    """Train and evaluate the application `name` on `args.data`, and return the blocks to print."""
    examples, diagnostics = read_examples(name, args)
    application = import_module(f"purelr.study.applications.{name}")
    return [*diagnostics, *train_and_evaluate(application, examples)]


def read_examples(name: str, args: argparse.Namespace) -> tuple[Examples[Any], list[Paragraph]]:
    """Return the examples in `args.data` for the application `name`, and diagnostics on them."""
    if name == "faces":
        return readers.read_images(args.data)
    content, encoding = Path(args.data).read_bytes(), args.encoding or "utf-8"
    if name == "sentiment":
        return readers.read_reviews(content, args.data, encoding)
    return readers.patients(read_table(content, args.data, encoding), args.target)
