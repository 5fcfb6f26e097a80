"""Render the exercises as HTML, and export the data that the scripts need.

In workbook.py, an exercise is a heading comment, a signature, a docstring with the task, and a
body. The page shows the task above the editor, so the editor holds only the signature and the
body. `scripts/workbook.js` restores the heading and the docstring in the download.
"""

import ast
import re
from collections.abc import Sequence
from html import escape
from typing import NamedTuple, TypedDict

from ...common.formatting import format_count
from ...grading.authoring.assignment import Assignment
from ...grading.authoring.workbook import WorkbookSection, build_sections, render_preamble
from ...grading.spec import AssignmentSpec
from . import markup

PREAMBLE_EDITOR_NAME = "imports and helpers"  # as it appears in the checker's messages
STATUS_LABELS = {
    "passed": "Passed",
    "failed": "Not right yet",
    "error": "Has an error",
    "timeout": "Out of time",
    "not-attempted": "Not started",
}


class Workbook(NamedTuple):
    """The workbook that `purelr handout` writes, split into the parts that the page shows."""

    docstring: str  # the module docstring, with its quotes
    preamble: str  # the code between the docstring and the first exercise, such as imports
    sections: list[WorkbookSection]
    spec: AssignmentSpec

    def get_lesson_sections(self, lesson_name: str) -> list[WorkbookSection]:
        """Return the sections whose exercises belong to the lesson `lesson_name`."""
        return [section for section in self.sections if section.lesson == lesson_name]


class SectionData(TypedDict):
    """One exercise, for the scripts."""

    name: str
    heading: str  # the comment above the function
    signature: str
    docstring: str  # indented, with its quotes
    hints: Sequence[str]


class CourseData(TypedDict):
    """The JSON that the scripts know as `course`."""

    docstring: str
    preambleName: str
    sections: list[SectionData]
    statusLabels: dict[str, str]


def build_workbook(assignment: Assignment, spec: AssignmentSpec) -> Workbook:
    """Return the unsolved workbook of `assignment`."""
    docstring, _, preamble = render_preamble(assignment, spec).partition('\n"""\n')
    return Workbook(f'{docstring}\n"""', preamble.strip(), build_sections(assignment, spec), spec)


def build_course_data(workbook: Workbook) -> CourseData:
    """Return the JSON data with which the scripts show hints and statuses and build workbook.py."""
    sections = []
    for section in workbook.sections:
        heading, signature, docstring = section.render_with_body("").partition(section.signature)
        sections.append(
            SectionData(
                name=section.name,
                heading=heading.rstrip(),
                signature=signature,
                docstring=docstring,
                hints=workbook.spec.get_exercise(section.name).hints,
            )
        )
    return CourseData(
        docstring=workbook.docstring,
        preambleName=PREAMBLE_EDITOR_NAME,
        sections=sections,
        statusLabels=STATUS_LABELS,
    )


def render_exercises(workbook: Workbook, lesson_name: str) -> str:
    """Return the HTML of the exercises of the lesson `lesson_name`, or "" if it has none."""
    exercise_names = [section.name for section in workbook.sections]
    cards = "".join(
        render_exercise_card(section, exercise_names)
        for section in workbook.get_lesson_sections(lesson_name)
    )
    if not cards:
        return ""
    return (
        '<div class="exercises"><h2>Exercises</h2><p class="faint">Write your answer in the '
        "editor, in place of <code>raise NotImplementedError</code>, and press Check. This browser "
        'keeps it in <a href="#workbook">your workbook</a>, where <code>math</code> is already '
        f"imported.</p>{cards}</div>"
    )


def render_exercise_card(section: WorkbookSection, exercise_names: Sequence[str]) -> str:
    """Return the HTML of one exercise: its task, editor and buttons, and containers for feedback.

    The heading repeats the parameters, because a narrow editor clips the signature.
    """
    name, stub = section.name, section.signature + section.stub_body
    editor = markup.render_editor(stub.rstrip(), f"Your answer to {name}")
    buttons = [
        markup.render_button("check", "Check", "main"),
        markup.render_button("hint", "Hint"),
        markup.render_button("reset", "Reset", "quiet"),
    ]
    return (
        f'<section id="exercise-{name}" class="exercise" aria-label="Exercise {name}"><header>'
        f'<p class="eyebrow">Exercise {section.number} · {escape(section.title)}</p>'
        f"<h3>{name}<wbr><span>({', '.join(parse_parameter_names(stub))})</span></h3>"
        f'<span class="state"></span></header>{render_task(section, exercise_names)}{editor}'
        f'<div class="buttons">{"".join(buttons)}</div><div class="verdict" aria-live="polite">'
        '</div><ol class="hints" aria-live="polite"></ol></section>\n'
    )


def parse_parameter_names(function_source: str) -> list[str]:
    """Return the positional-or-keyword parameter names of the one function in `function_source`."""
    [function] = ast.parse(function_source).body
    assert isinstance(function, ast.FunctionDef)
    return [parameter.arg for parameter in function.args.args]


def render_task(section: WorkbookSection, exercise_names: Sequence[str]) -> str:
    """Return the HTML of the task, example and instructions of `section`.

    Each of `exercise_names` in the instructions is rendered as a link to that exercise.
    """

    def render_exercise_link(match: re.Match[str]) -> str:
        """Return the matched token, as a link if it is in `exercise_names`."""
        token = match[0]
        return f'<a href="#exercise-{token}">{token}</a>' if token in exercise_names else token

    paragraphs = [markup.render_paragraph(text) for text in section.task.split("\n\n")]
    if section.example:
        # Two elements, so that a long example wraps between the call and its result.
        call_and_result = re.split(r"(?<=\))\s", section.example, maxsplit=1)
        code = " ".join(f"<code>{escape(part)}</code>" for part in call_and_result)
        paragraphs.append(f'<p class="call">For example: {code}</p>')
    instructions = re.sub(r"\w+", render_exercise_link, escape(" ".join(section.instructions)))
    return (
        f'<div class="task">{"".join(paragraphs)}<p class="instructions">{instructions}</p></div>'
    )


def render_progress_dots(sections: Sequence[WorkbookSection]) -> str:
    """Return the HTML of a progress dot for each of `sections`, or "" if there are none.

    `scripts/progress.js` updates the dots.
    """
    dots = "".join(f'<i data-mark="{section.name}"></i>' for section in sections)
    label = format_count(len(sections), "exercise")
    return f'<span class="marks" role="img" aria-label="{label}">{dots}</span>' if dots else ""


def render_exercise_list(workbook: Workbook, lesson_titles: dict[str, str]) -> str:
    """Return an <li> for each exercise of `workbook`, with its link, progress dot and lesson."""
    return "".join(
        f'<li><a href="#exercise-{section.name}">{render_progress_dots([section])}'
        f"<span><code>{section.name}</code> "
        f"<small>{escape(lesson_titles[section.lesson])}</small></span></a></li>"
        for section in workbook.sections
    )
