"""The notebook that `purelr handout --notebook` writes."""

import ast
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from grading.authoring.handout_helpers import (
    EXAMPLES_DIRECTORY,
    create_handout,
    extend_assignment,
    get_verdicts,
    run_check,
)
from grading.classroom_fixtures import ASSIGNMENT_SOURCE, read_utf8
from purelr.course import ASSIGNMENT as COURSE


def read_cell_sources(cell_type):
    """Return the source of each cell of `cell_type` in work/workbook.ipynb."""
    cells = json.loads(read_utf8("work/workbook.ipynb"))["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == cell_type]


def test_notebook_has_task_stub_and_check_cell_per_exercise(purelr):
    assert purelr("handout", "work", "--notebook").status == 0
    assert not Path("work/workbook.py").exists()
    cells = json.loads(read_utf8("work/workbook.ipynb"))["cells"]
    sources = ["".join(cell["source"]) for cell in cells]
    for exercise in COURSE.student_exercises:
        check_index = sources.index(f'purelr.check("{exercise.name}")')
        assert cells[check_index - 2]["cell_type"] == "markdown"
        assert exercise.name in sources[check_index - 2]
        assert ast.parse(sources[check_index - 1]).body[0].name == exercise.name
    assert {verdict["status"] for verdict in get_verdicts(purelr, "work").values()} == {
        "not-attempted"
    }


@pytest.mark.parametrize("options", [[], ["--assignment", EXAMPLES_DIRECTORY / "admissions.py"]])
def test_solved_notebook_is_valid_and_passes(purelr, options):
    purelr("handout", "solved", "--notebook", "--solutions", *options)
    report = run_check(purelr, "solved", *options)
    assert {verdict["status"] for verdict in report["exercises"]} == {"passed"}
    assert not report["notes"]
    nbformat = pytest.importorskip("nbformat")
    nbformat.validate(json.loads(read_utf8("solved/workbook.ipynb")))


def test_task_markdown_is_escaped_except_code_maths_and_indented_blocks(purelr):
    task = "Is a*b*c <b>big</b>, for `x_1` and $x_1 * 2$?\n\n    Use this:\n        a  *  b\n    "
    code = f'@written()\ndef extra():\n    """{task}"""\n    return "No."'
    create_handout(purelr, extend_assignment(code), "work", "--notebook")
    markdown = read_cell_sources("markdown")[-2]
    assert r"Is a\*b\*c \<b\>big\</b\>, for `x_1` and $x_1 * 2$?" in markdown
    assert "```text\nUse this:\n    a  *  b\n```" in markdown
    assert '`return "<your answer>"`' in markdown


def test_setup_cell_imports_zipapp_or_explains_upload(purelr):
    create_handout(purelr, ASSIGNMENT_SOURCE, "work", "--notebook")
    setup_code = read_cell_sources("code")[0]
    command = [sys.executable, "-I", "-S", "-c", f"{setup_code}\nprint(purelr.__file__)"]
    assert "purelr.pyz" in subprocess.check_output(command, cwd="work", text=True)
    os.remove("work/purelr.pyz")
    process = subprocess.run(command, cwd="work", capture_output=True, text=True)
    assert "On Colab, upload it" in process.stderr.splitlines()[-1]
