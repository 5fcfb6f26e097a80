"""Render the workbook as a Jupyter notebook: for each exercise, a task, a stub and a check cell."""

import json
import re
from typing import Literal, NotRequired, TypedDict

from ..spec import SPEC_FILE, AssignmentSpec
from ..submission import free_text
from ..submission.files import SPEC_REQUIRED_NOTICE
from . import workbook
from .assignment import Assignment
from .workbook import ANSWER_TEMPLATE_PREFIX, WorkbookSection
from .zipapp import ZIPAPP_FILE

NOTEBOOK_FILE = "workbook.ipynb"

INTRODUCTION_TEMPLATE = f"""\
1. {free_text.NOTEBOOK_INTRODUCTION} Do this each time you open the notebook.
2. Write an answer in place of `raise NotImplementedError`, and run its cell.
3. Run the `purelr.check` cell below it. If you change your answer, run both cells again.

On Colab, first upload {{uploads}} with the folder icon on the left."""

# This is one statement, so that it imports nothing else where purelr exists, as in the checker.
SETUP_CODE = f"""\
# Run this cell first. It loads the checker.
try:
    import purelr
except ImportError:
    import os
    import sys

    if not os.path.isfile("{ZIPAPP_FILE}"):
        raise FileNotFoundError(
            "Put {ZIPAPP_FILE} in the same folder as this notebook, then run this cell again. "
            "On Colab, upload it with the folder icon on the left."
        ) from None
    sys.path.insert(0, os.path.abspath("{ZIPAPP_FILE}"))
    import purelr"""


class Cell(TypedDict):
    """A notebook cell as JSON, before it gets its id."""

    cell_type: Literal["markdown", "code"]
    metadata: dict[str, object]
    source: list[str]  # lines, with their line endings
    execution_count: NotRequired[None]
    outputs: NotRequired[list[object]]


def render_notebook(
    assignment: Assignment, spec: AssignmentSpec, solved: bool, has_spec_file: bool = False
) -> str:
    """Return workbook.ipynb, with the reference solutions if `solved`, and otherwise with stubs."""
    uploads = [ZIPAPP_FILE, SPEC_FILE, *spec.files] if has_spec_file else [ZIPAPP_FILE]
    introduction = INTRODUCTION_TEMPLATE.format(uploads=", ".join(f"`{name}`" for name in uploads))
    notice = SPEC_REQUIRED_NOTICE if has_spec_file else ""
    preamble_blocks = [
        SETUP_CODE,
        workbook.render_imports(assignment, solved),
        workbook.render_student_id(spec, solved),
        *workbook.render_shared_definitions(assignment, solved),
    ]
    sections = workbook.build_sections(assignment, spec, has_spec_file)
    cells = [
        make_markdown_cell(f"# {escape_markdown(spec.title)}", introduction, notice),
        *(make_code_cell(block) for block in preamble_blocks if block),
        *(cell for section in sections for cell in build_section_cells(section, solved)),
        make_markdown_cell(*free_text.NOTEBOOK_CLOSING),
        make_code_cell("purelr.check()"),
    ]
    document = {
        "cells": [{**cell, "id": f"cell-{number}"} for number, cell in enumerate(cells, start=1)],
        "metadata": {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(document, indent=1, ensure_ascii=False, sort_keys=True) + "\n"


def build_section_cells(section: WorkbookSection, solved: bool) -> list[Cell]:
    """Return the cells of one exercise: its task, its stub or solution, and a call of `check`."""
    subtitle = f"{section.title}. {section.slide}".rstrip()
    task_cell = make_markdown_cell(
        f"## {section.number}. `{section.name}`",
        f"*{escape_markdown(subtitle)}*",
        *map(render_paragraph, re.split(r"\n\s*\n", section.task)),
        "  \n".join(map(render_instruction, section.instructions)),
        format_code_block(section.example) if section.example else "",
        # An HTML comment is invisible, so students do not delete it.
        f"<!-- {section.fingerprint_comment} -->" if section.fingerprint_comment else "",
    )
    definition = section.signature + (section.solution_body if solved else section.stub_body)
    check_call = f'purelr.check("{section.name}")'
    return [task_cell, make_code_cell(definition), make_code_cell(check_call)]


def render_paragraph(paragraph: str) -> str:
    """Return a `paragraph` of a task as Markdown.

    A paragraph with an indented line becomes a code block. Any other is escaped, with a hard line
    break before each multiple-choice option.
    """
    if any(line.startswith(" ") for line in paragraph.splitlines()):
        return format_code_block(paragraph)
    return re.sub(r"\n(?=\S+\) )", "  \n", escape_markdown(paragraph))


def render_instruction(instruction: str) -> str:
    """Return `instruction` as escaped Markdown, with code after ANSWER_TEMPLATE_PREFIX."""
    prose, prefix, template = instruction.partition(ANSWER_TEMPLATE_PREFIX)
    return escape_markdown(prose) + (f"{prefix}`{template}`" if prefix else "")


def format_code_block(content: str) -> str:
    """Return `content` as a fenced Markdown block, without syntax highlighting."""
    return f"````text\n{content}\n````"


def escape_markdown(content: str) -> str:
    """Escape the Markdown syntax in `content`, except inside `code` and $maths$ spans."""
    span_or_special_character = r"(`[^`]+`|\$[^$]+\$)|[\\`*_<>#|~&]|\](?=\()"
    return re.sub(span_or_special_character, lambda match: match[1] or f"\\{match[0]}", content)


def make_markdown_cell(*paragraphs: str) -> Cell:
    """Return a Markdown cell with the non-empty `paragraphs`."""
    source = "\n\n".join(filter(None, paragraphs))
    return {"cell_type": "markdown", "metadata": {}, "source": source.splitlines(keepends=True)}


def make_code_cell(source: str) -> Cell:
    """Return an unexecuted code cell that contains `source`."""
    return {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {},
        "outputs": [],
        "source": source.rstrip().splitlines(keepends=True),
    }
