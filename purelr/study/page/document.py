"""Assemble the page: fill `page.html` with the lessons, styles, scripts and data."""

import base64
import json
from collections.abc import Sequence
from html import escape
from string import Template

from ...common.document import Formula
from ..blocks import CodeListing, LessonBlock, SliderFigure
from ..lessons import PARTS, Lesson
from ..plotting import svg
from ..resources import read_resource
from . import article, exercises, markup, pyodide
from .exercises import Workbook
from .markup import LessonTitles

STYLESHEET_NAMES = ["page", "contents", "lesson", "exercise"]
# In dependency order: a script may use what earlier ones define.
SCRIPT_NAMES = [
    *("elements", "tokens", "wrapping", "storage", "navigation", "search", "widgets"),
    *("editor", "python", "examples", "workbook", "progress", "verdicts", "exercises", "files"),
]
PREVIEW_LESSON_NAME = "line"  # the start of the page previews this lesson


def render_page(
    lessons: Sequence[Lesson],
    workbook: Workbook,
    zipapp: bytes,
    pyodide_files: dict[str, bytes] | None,
) -> str:
    """Return the whole course as one HTML document.

    `zipapp` is the content of purelr.pyz. If `pyodide_files` is None, the page downloads Pyodide.
    """
    titles = {lesson.name: lesson.title for lesson in lessons}
    preview_lesson = next(lesson for lesson in lessons if lesson.name == PREVIEW_LESSON_NAME)
    data_by_id = {
        "course": exercises.build_course_data(workbook),
        "worker": read_asset("scripts/worker.js"),
        "purelr-pyz": base64.b64encode(zipapp).decode(),
        "pyodide": pyodide.build_manifest(pyodide_files),
    }
    scripts = [read_asset(f"scripts/{name}.js") for name in SCRIPT_NAMES]
    return Template(read_asset("page.html")).substitute(
        style="".join(read_asset(f"styles/{name}.css") for name in STYLESHEET_NAMES)
        + svg.STYLESHEET,
        contents=render_table_of_contents(lessons, workbook),
        first=lessons[0].name,
        lesson_count=len(lessons),
        exercise_count=len(workbook.sections),
        **render_preview_blocks(preview_lesson, titles),
        lessons="\n".join(article.render_article(lesson, titles, workbook) for lesson in lessons),
        top_editor=markup.render_editor(workbook.preamble, "Imports and helpers"),
        exercise_list=exercises.render_exercise_list(workbook, titles),
        python=pyodide.render_pyodide_notice(pyodide_files is not None, read_asset("licences.md")),
        data="\n".join(
            render_json_script(element_id, value) for element_id, value in data_by_id.items()
        ),
        scripts="\n".join(f'<script>"use strict";\n{script}</script>' for script in scripts),
    )


def read_asset(path: str) -> str:
    """Return the text of the file at `path`, relative to this package."""
    return read_resource(__package__, path)


def render_json_script(element_id: str, value: object) -> str:
    """Return a <script> with `value` as JSON. "<" is escaped, so no string can end the element."""
    text = json.dumps(value).replace("<", "\\u003c")
    return f'<script type="application/json" id="{element_id}">{text}</script>'


def render_table_of_contents(lessons: Sequence[Lesson], workbook: Workbook) -> str:
    """Return links to the lessons, grouped by part, with a progress indicator for each exercise."""
    list_items = {
        lesson.name: f'<li><a href="#{lesson.name}"><span class="count">{lesson_number}</span>'
        f"<span>{escape(lesson.title)}</span>{exercises.render_progress_dots(workbook.get_lesson_sections(lesson.name))}</a></li>"
        for lesson_number, lesson in enumerate(lessons, 1)
    }
    groups = []
    for part in PARTS:
        part_items = "".join(list_items[name] for name in part.lesson_names)
        groups.append(f"<div><h2>{escape(part.title)}</h2><ol>{part_items}</ol></div>")
    return f'<div class="parts">{"".join(groups)}</div>'


def render_preview_blocks(lesson: Lesson, titles: LessonTitles) -> dict[str, str]:
    """Return the HTML of three blocks of `lesson`, keyed by their placeholders in `page.html`.

    The blocks are the first slider figure, and the last formula and code listing before it.
    """
    last_block_by_type: dict[type, LessonBlock] = {}
    for block in lesson.blocks:
        last_block_by_type[type(block)] = block
        if isinstance(block, SliderFigure):
            break
    block_types = {"formula": Formula, "source": CodeListing, "sliders": SliderFigure}
    return {
        placeholder: article.render_block(last_block_by_type[block_type], titles)
        for placeholder, block_type in block_types.items()
    }
