"""The lessons. The input is a lesson's name, and the output is its blocks.

Each lesson is a Markdown file in this directory, and is listed in `PARTS`. Loading a lesson runs
its examples, so every number in it is computed. Read line.md first.

    parser.py   the syntax of a lesson, and its conversion to blocks
    figures/    the functions that build the figures and tables
"""

__lazy_modules__ = ["purelr.study.lessons.parser"]

from importlib import import_module
from typing import Any, NamedTuple

from ..blocks import LessonBlock
from ..resources import read_resource
from .parser import parse_lesson_body


class CoursePart(NamedTuple):
    """A group of consecutive lessons in the table of contents."""

    title: str
    lesson_names: list[str]
    figures_module: str  # the module of figures/ that its lessons refer to as `figures`


APPLICATION_NAMES = ["diagnosis", "sentiment", "faces"]
PARTS = [
    CoursePart(
        "Linear regression",
        ["quiz", "regression", "line", "gradient", "closed-form", "vectors"]
        + ["normal-equations", "elimination", "step-size", "trade-off"],
        "linear",
    ),
    CoursePart(
        "Logistic regression",
        ["notation", "classification", "sigmoid", "boundary", "cross-entropy"]
        + ["logistic-gradient", "learning", "separable"],
        "logistic",
    ),
    CoursePart("Beyond the slides", ["likelihood", "polynomials", "softmax"], "extensions"),
    CoursePart("Applications", APPLICATION_NAMES, "applications"),
    CoursePart("Your own data", ["report"], "applications"),
]
NAMES = [name for part in PARTS for name in part.lesson_names]


class LessonFile(NamedTuple):
    """The Markdown of a lesson, split after its first two paragraphs."""

    title: str
    slide_reference: str  # names the slides that the lesson follows
    body: str


class Lesson(NamedTuple):
    """A lesson whose examples have run."""

    name: str
    title: str
    slide_reference: str
    blocks: list[LessonBlock]
    namespace: dict[str, Any]  # the variables that its examples defined


def get_lesson_number(name: str) -> int:
    """Return the position of the lesson `name` in the course, counting from 1."""
    return NAMES.index(name) + 1


def read_lesson_file(name: str) -> LessonFile:
    """Read the lesson `name` without running its examples."""
    heading, slide_reference, body = read_resource(__name__, f"{name}.md").split("\n\n", 2)
    return LessonFile(heading.removeprefix("# "), slide_reference, body)


def load_lesson(name: str) -> Lesson:
    """Read the lesson `name`, run its examples and build its figures."""
    title, slide_reference, body = read_lesson_file(name)
    part = next(part for part in PARTS if name in part.lesson_names)
    figures = import_module(f"{__name__}.figures.{part.figures_module}")
    blocks, namespace = parse_lesson_body(body, figures)
    return Lesson(name, title, slide_reference, blocks, namespace)
