"""`purelr gradescope`: write the autograder's zip. Also the entry points that the zip runs."""

import argparse
import json
import os
import sys

from ..grading.classroom import gradescope
from ..grading.classroom.formatting import format_points
from ..grading.sandbox.runner import GraderError
from ..grading.spec import AssignmentSpec, ExerciseKind
from ..grading.spec_json import deserialize_spec
from . import assignments, atomic_write, terminal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `purelr gradescope` to `parser`."""
    parser.add_argument("out", metavar="OUT.zip", help="the autograder to write")
    assignments.add_assignment_option(parser)


def run_command(args: argparse.Namespace) -> int:
    """Write the zip, print how to set up the assignment on Gradescope, and return 0."""
    if not args.out.lower().endswith(".zip"):
        raise ValueError(f"{args.out} does not end in .zip. Give the name of the zip to write.")
    atomic_write.reject_input_overwrite(args.out, args.assignment or "")
    assignment, spec = assignments.load_assignment(args.assignment)
    atomic_write.write_file(args.out, gradescope.build_autograder_zip(assignment, spec))
    terminal.print_line(
        f"Wrote {args.out}. Upload it to a programming assignment, and give the autograder "
        f"{format_points(gradescope.sum_autograded_points(spec))} points.\n"
        "It holds the hidden cases and the model answers, so keep it from students."
    )
    for exercise in spec.exercises:
        if exercise.kind == ExerciseKind.WRITTEN and exercise.points:
            terminal.print_line(
                f"Add {exercise.name} to the outline for manual grading, "
                f"with {format_points(exercise.points)} points."
            )
    return 0


def read_full_spec(root_directory: str) -> AssignmentSpec:
    """Return the spec of the autograder that is unpacked in source/ in `root_directory`."""
    spec_path = os.path.join(root_directory, "source", gradescope.FULL_SPEC_FILE)
    with open(spec_path, "rb") as file:
        return deserialize_spec(file.read(), spec_path)


def verify_autograder(root_directory: str) -> None:
    """Grade the solved workbook in Gradescope's `root_directory`, as the last step of setup.sh.

    Unless it passes every autograded exercise, print the failures and exit with status 1.
    """
    solved_directory = os.path.join(root_directory, "source", gradescope.SOLVED_DIRECTORY)
    try:
        failures = gradescope.find_solution_failures(
            read_full_spec(root_directory), solved_directory
        )
    except GraderError as error:
        failures = [f"not marked: {error}"]
    if failures:
        headline = "Your model answers do not earn full marks here, so right answers would not."
        sys.exit("\n".join([headline, *failures]))
    terminal.print_line("Your model answers earn full marks here.")


def run_autograder(root_directory: str) -> None:
    """Grade the submission in Gradescope's `root_directory`, and write results/results.json there.

    The spec is read from source/, and the student's files from submission/. The results file is
    rewritten as grading proceeds, so the latest results survive a crash. After a GraderError, the
    file reports that error instead.
    """
    spec = read_full_spec(root_directory)

    def write_results(results: gradescope.Results) -> None:
        results_path = os.path.join(root_directory, "results", "results.json")
        atomic_write.write_file(results_path, json.dumps(results, indent=2))

    submission_directory = os.path.join(root_directory, "submission")
    try:
        for results in gradescope.generate_results(spec, submission_directory):
            write_results(results)
    except GraderError as error:
        write_results(gradescope.make_error_results(str(error)))
