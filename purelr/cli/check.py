"""`purelr check`. The pytest file of every handout imports `exercise_names` and `results`."""

import argparse
import os
import sys
import time
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ..grading.feedback import report
from ..grading.feedback.report import CommandFormatter, ResultJson
from ..grading.feedback.result import CheckResult
from ..grading.pipeline import check_submission
from ..grading.policy import Policy
from ..grading.sandbox.process import ProcessRunner, prestart_worker
from ..grading.sandbox.runner import RunnerFactory
from ..grading.spec import SPEC_FILE, AssignmentSpec, ExerciseKind
from ..grading.submission.entries import list_file_entries, replace_surrogates
from ..grading.submission.files import SPEC_REQUIRED_NOTICE, SourceFile, get_suffix
from ..grading.submission.reading import read_source_files
from . import assignments, terminal

POLL_SECONDS = 0.15


class Workbook(NamedTuple):
    """The source files that were read from a student's workbook, and any read errors."""

    sources: list[SourceFile]
    read_errors: list[str]  # a message for each file that was not read


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `purelr check` to `parser`."""
    parser.add_argument(
        "path", nargs="?", help="a workbook's folder, or one file (default: here, or exercises)"
    )
    parser.add_argument("--only", metavar="NAME", help="check one exercise")
    parser.add_argument(
        "--trace", action="store_true", help="with --only: show your variables, step by step"
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--watch", action="store_true", help="check again whenever a file is saved")
    mode.add_argument("--json", action="store_true", help="print every verdict as JSON")
    assignments.add_assignment_option(parser)


def run_command(args: argparse.Namespace) -> int:
    """Check the workbook and print the result. Return 0 if every checked exercise passed, or 1.

    With `args.watch`, check again after each change until they all pass.
    """
    path = args.path or assignments.find_default_workbook_directory()
    if path is None:
        advice = assignments.substitute_program_name("Write one with: purelr handout exercises")
        raise ValueError(f"there is no workbook here. {advice}")
    if args.trace and not args.only:
        raise ValueError("--trace follows one exercise. Say which one, with --only NAME.")
    workbook = read_workbook(path, args.assignment)
    with prestart_worker() as runner_factory:  # the child starts while the spec is built
        spec = assignments.load_spec(path, args.assignment)
        if args.trace and spec.get_exercise(args.only).kind != ExerciseKind.FUNCTION:
            raise ValueError(f"{args.only} is not answered with code, so it has no steps to show.")
        policy = Policy.from_check_options(spec, args.only, args.trace, bool(args.assignment))
        while True:
            result = check_workbook(spec, workbook, policy, runner_factory)
            print_check_result(result, path, args)
            if not args.watch or result.has_all_passed:
                return 0 if result.has_all_passed else 1
            terminal.print_line("\nWatching for changes. Press Ctrl-C to stop.")
            sys.stdout.flush()
            workbook = wait_for_workbook_change(path, args.assignment, workbook)
            terminal.print_line(f"\n{'─' * 40} {time.strftime('%H:%M:%S')}")


def check_workbook(
    spec: AssignmentSpec,
    workbook: Workbook,
    policy: Policy,
    runner_factory: RunnerFactory = ProcessRunner,
) -> CheckResult:
    """Check the answers in `workbook` against `spec`, showing progress on the terminal."""
    return check_submission(
        spec, workbook.sources, runner_factory, policy, workbook.read_errors, terminal.show_progress
    )


def print_check_result(result: CheckResult, path: str, args: argparse.Namespace) -> None:
    """Print `result` for the workbook at `path`, as JSON if `args.json`, or else as a report."""
    if args.json:
        terminal.print_json(report.encode_check_result(result))
    else:
        text = report.format_report(result, *make_command_formatters(path, args))
        terminal.print_line(assignments.substitute_program_name(text))


def make_command_formatters(
    path: str, args: argparse.Namespace
) -> tuple[CommandFormatter, CommandFormatter]:
    """Return two functions that format an exercise's hint command and its trace command.

    The commands refer to the workbook at `path` and to `args.assignment`.
    """
    default_path = assignments.find_default_workbook_directory()
    is_default = default_path is not None and os.path.samefile(path, default_path)
    path_argument = "" if is_default else f" {terminal.quote_shell_argument(path)}"
    options = ""
    if args.assignment:
        options = f" --assignment {terminal.quote_shell_argument(args.assignment)}"

    def format_hint_command(name: str) -> str:
        return f"purelr hint {name}{path_argument and ' --workbook' + path_argument}{options}"

    def format_trace_command(name: str) -> str:
        """Return the command that traces the exercise `name`, or "" if --trace is already set."""
        return "" if args.trace else f"purelr check{path_argument} --only {name} --trace{options}"

    return format_hint_command, format_trace_command


def read_workbook(path: str, assignment_path: str | None = None) -> Workbook:
    """Read the source files at `path`, and prefix each file's name with its directory.

    Raise ValueError if there is no source file, or if the workbook requires a spec file and neither
    that file nor `assignment_path` is available.
    """
    os.stat(path)  # raises an error that names a missing path as the user typed it
    # These are the user's own files, so their symbolic links may be followed.
    entries = [replace(entry, is_link=False) for entry in list_file_entries(path)]
    sources, read_errors, _ = read_source_files(entries)
    if not sources:
        no_code = f"{path} holds no .py or .ipynb file to check."
        raise ValueError(read_errors[0] if read_errors else no_code)
    needs_spec = any(SPEC_REQUIRED_NOTICE.encode() in source.content for source in sources)
    if needs_spec and not assignment_path and not assignments.find_spec_file(path):
        raise ValueError(f"{path} needs the {SPEC_FILE} from its handout. Put that file beside it.")
    directory = path if os.path.isdir(path) or get_suffix(path) == ".zip" else os.path.dirname(path)
    directory = replace_surrogates(os.path.normpath(directory).replace(os.sep, "/"))
    prefix = "" if directory == "." else f"{directory}/"
    return Workbook([replace(source, name=prefix + source.name) for source in sources], read_errors)


def wait_for_workbook_change(
    path: str, assignment_path: str | None, old_workbook: Workbook
) -> Workbook:
    """Poll the workbook at `path` until it differs from `old_workbook`, and return the new one.

    Two consecutive reads must be equal, because an editor may save a file in several writes.
    """
    previous = old_workbook
    while True:
        time.sleep(POLL_SECONDS)
        with suppress(OSError, ValueError):
            workbook = read_workbook(path, assignment_path)
            if workbook == previous != old_workbook:
                return workbook
            previous = workbook


def exercise_names(directory: str) -> list[str]:
    """Return the exercise names of the handout in `directory`.

    Distributed handouts import this function, so it cannot be renamed.
    """
    return [exercise.name for exercise in assignments.load_spec(directory).exercises]


def results(directory: str) -> ResultJson:
    """Check the workbook in `directory`, and return the result as `purelr check --json` would.

    Distributed handouts import this function, so it cannot be renamed.
    """
    spec = assignments.load_spec(directory)
    policy = Policy.from_check_options(spec)
    return report.encode_check_result(check_workbook(spec, read_workbook(directory), policy))
