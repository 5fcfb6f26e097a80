"""A small assignment, and helpers that check a few lines of code against it."""

import textwrap
from dataclasses import replace
from functools import cache

from purelr.grading import Assignment, Mistake, by_hand, exercise, find_the_bug
from purelr.grading.authoring.build import build_spec
from purelr.grading.pipeline import check_submission
from purelr.grading.sandbox.process import ProcessRunner
from purelr.grading.submission.files import SourceFile


def draw_hundreds(rng):
    """Return a random three-digit integer."""
    return rng.randint(100, 999)


@exercise(
    examples=[(1234.5,), (3,)],
    cases=lambda rng: (draw_hundreds(rng),),
    slide="Slide 1",
    mistakes=[Mistake("squared", "You square it. Double it.", {"2 * x": "x * x"})],
)
def double(x):
    """Return twice x."""
    return 2 * x


@exercise(points=2, examples=[([1, 2],)], cases=lambda rng: ([draw_hundreds(rng), rng.random()],))
def doubles(xs):
    """Return twice each."""
    return [double(x) for x in xs]


@find_the_bug({"+": "-"}, examples=[(1,)], cases=lambda rng: (draw_hundreds(rng),))
def successor(n):
    """Return the next number."""
    return n + 1


@by_hand(places=2, examples=[(2,)])
def third(x):
    """What is a third of {x}?"""
    return x / 3


SAMPLE_ASSIGNMENT = Assignment(
    "Toy", [double, doubles, successor, third], graded=False, visible=0, hidden=10
)
DOUBLE = "def double(x):\n    return x + x\n"
SUCCESSOR = "def successor(n):\n    return 1 + n\n"


def make_source_files(files):
    """Return a SourceFile for each dedented text in `files`: a dict by name, or one a.py."""
    texts_by_name = files if isinstance(files, dict) else {"a.py": files}
    return [
        SourceFile(name, textwrap.dedent(text).encode()) for name, text in texts_by_name.items()
    ]


@cache
def get_default_spec():
    """Return the spec of SAMPLE_ASSIGNMENT, which is built once."""
    return build_spec(SAMPLE_ASSIGNMENT)


def check_code(code, runner_factory=ProcessRunner, **options):
    """Return the CheckResult for `code`, with `options` replacing those of the assignment."""
    spec = build_spec(replace(SAMPLE_ASSIGNMENT, **options)) if options else get_default_spec()
    return check_submission(spec, make_source_files(code), runner_factory)


def get_passed_names(result):
    return [verdict.name for verdict in result.verdicts if verdict.status == "passed"]


def get_verdict(result, name):
    return next(verdict for verdict in result.verdicts if verdict.name == name)
