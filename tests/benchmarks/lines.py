"""Measure how often `check` diagnoses a mistake or finds its line, and how long the search takes.

    python tests/benchmarks/lines.py [SET ...] [--cases N] [--each] [--feedback]

The sets are in answers/. Every answer there is synthetic: model-written and model-labelled, with
`#!` on each line that may be changed to fix it. The sets named "blind" were written without access
to the course. "blind_second" was not used to develop the search. Those named "set_aside" were used
only after they had been measured once.

A repair is right if it edits a labelled line, and wrong if it edits none.
"""

import argparse
import ast
import os
import statistics
import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from answers import first_year

from purelr import course
from purelr.grading.authoring.build import build_spec
from purelr.grading.feedback import hints, report
from purelr.grading.feedback.result import Verdict
from purelr.grading.pipeline import check_submission
from purelr.grading.policy import Policy
from purelr.grading.sandbox.process import ProcessRunner
from purelr.grading.submission.files import SourceFile

ANSWERS_DIRECTORY = Path(__file__).parent / "answers"


class LabelledAnswer(NamedTuple):
    exercise_name: str
    bug_count: int
    description: str
    code: str
    faulty_lines: set[int]


class Measurement(NamedTuple):
    answer: LabelledAnswer
    verdict: Verdict
    is_diagnosed: bool  # the verdict names a known mistake
    has_right_line: bool
    has_only_wrong_lines: bool
    search_seconds: float


def read_answers(set_name):
    """Yield each LabelledAnswer in the file of `set_name`."""
    text = (ANSWERS_DIRECTORY / f"{set_name}.txt").read_text()
    for block in f"\n{text}".split("\n== ")[1:]:
        header, *lines = block.split("\n")
        exercise_name, bug_count, description = header.split(" | ")
        faulty_lines = {number for number, line in enumerate(lines, start=1) if line.endswith("#!")}
        code = "\n".join(line.removesuffix("  #!") for line in lines)
        yield LabelledAnswer(exercise_name, int(bug_count), description, code, faulty_lines)


def prepend_dependencies(answer, spec):
    """Return `answer` preceded by the reference solutions that it calls, as in a workbook."""
    code = answer.code
    for exercise in reversed(spec.exercises):
        name = exercise.name
        if f"{name}(" in code and f"def {name}(" not in code:
            statements = ast.parse(exercise.get_reference_source()).body
            without_helpers = [node for node in statements if getattr(node, "name", name) == name]
            code = "\n".join([*map(ast.unparse, without_helpers), code])
    offset = code.count("\n") - answer.code.count("\n")
    return answer._replace(code=code, faulty_lines={line + offset for line in answer.faulty_lines})


def limit_visible_cases(spec, max_count):
    """Return `spec` with at most `max_count` visible cases per exercise, as on graded work."""
    exercises = [
        replace(exercise, visible_count=min(max_count, exercise.visible_count))
        for exercise in spec.exercises
    ]
    return replace(spec, exercises=exercises)


def get_cpu_seconds():
    """Return the user and system time of this process and its terminated children."""
    return sum(os.times()[:4])


def measure_answer(answer, spec, show_hidden):
    """Check `answer` without and with the search, and compare the verdict with its labels."""
    sources = [SourceFile("workbook.py", answer.code.encode())]
    seconds = {}
    for search in ("none", "first"):
        start = get_cpu_seconds()
        policy = Policy(show_hidden=show_hidden, search=search, only=answer.exercise_name)
        (verdict,) = check_submission(spec, sources, ProcessRunner, policy).verdicts
        seconds[search] = get_cpu_seconds() - start
    has_right_line = not answer.faulty_lines.isdisjoint(verdict.line_numbers)
    # A syntax error needs no search, because its message gives the line.
    has_right_line |= verdict.status == "error" and any(
        f"line {line}: {error_name}" in verdict.text
        for line in answer.faulty_lines
        for error_name in ("SyntaxError", "IndentationError")
    )
    return Measurement(
        answer,
        verdict,
        is_diagnosed=bool(verdict.diagnosis),
        has_right_line=has_right_line,
        has_only_wrong_lines=bool(verdict.line_numbers) and not has_right_line,
        search_seconds=seconds["first"] - seconds["none"],
    )


def print_measurement(measurement, include_feedback):
    answer, verdict, is_diagnosed, is_right, is_wrong, seconds = measurement
    result = "right" if is_right else "WRONG" if is_wrong else "NONE "
    diagnosed = "named" if is_diagnosed else "     "
    print(
        f"{result} {diagnosed} {seconds:4.1f} s  {answer.exercise_name}: {answer.description}",
        verdict.line_numbers,
    )
    if include_feedback:
        print(answer.code, report.format_verdict(verdict), sep="\n")
        all_hints = hints.build_hints(verdict.exercise, verdict)
        print(*(hint for hint in all_hints if hint not in verdict.exercise.hints), "", sep="\n")


def print_summary(title, measurements):
    """Print one line of counts and search times, unless `measurements` is empty."""
    if not measurements:
        return
    count = len(measurements)
    helped_count = sum(item.is_diagnosed or item.has_right_line for item in measurements)
    right_count = sum(item.has_right_line for item in measurements)
    wrong_count = sum(item.has_only_wrong_lines for item in measurements)
    mixed_count = sum(
        item.has_right_line and not item.answer.faulty_lines.issuperset(item.verdict.line_numbers)
        for item in measurements
    )
    seconds = [item.search_seconds for item in measurements]
    print(
        f"{title:32} {count:3} answers   "
        f"named or right line {helped_count:3} ({helped_count / count:4.0%})   "
        f"right line {right_count:3} ({mixed_count} with another)   wrong line {wrong_count:2}   "
        f"median {statistics.median(seconds):.2f} s   longest {max(seconds):.2f} s"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("sets", nargs="*", default=["blind_second"], metavar="SET")
    parser.add_argument("--cases", type=int, help="search with at most this many visible cases")
    parser.add_argument("--each", action="store_true", help="print a line for each answer")
    parser.add_argument("--feedback", action="store_true", help="also print the student's feedback")
    options = parser.parse_args()
    for set_name in options.sets:
        spec = build_spec((first_year if set_name.startswith("first_year") else course).ASSIGNMENT)
        if options.cases:
            spec = limit_visible_cases(spec, options.cases)
        measurements = []
        for answer in read_answers(set_name):
            complete_answer = prepend_dependencies(answer, spec)
            measurement = measure_answer(complete_answer, spec, show_hidden=not options.cases)
            if measurement.verdict.status == "passed":
                print(f"left out, because it passes: {answer.exercise_name}: {answer.description}")
                continue
            measurements.append(measurement)
            if options.each or options.feedback:
                print_measurement(measurement, options.feedback)
        single_bug = [item for item in measurements if item.answer.bug_count == 1]
        several_bugs = [item for item in measurements if item.answer.bug_count > 1]
        print_summary(f"{set_name}, one bug", single_bug)
        print_summary(f"{set_name}, more bugs", several_bugs)


if __name__ == "__main__":
    main()
