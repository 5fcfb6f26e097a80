"""A written answer reaches a person, wherever in the notebook the student typed it."""

import json

import pytest

from grading.pipeline_fixtures import check_files, total
from grading.sandbox.runner_helpers import make_notebook
from purelr.grading import Assignment, written
from purelr.grading.authoring import notebook
from purelr.grading.authoring.build import build_spec


@written(points=4)
def first():
    """Why is x_1 * x_2 < 3 in `f(x)`, and "why" not $a_b$?

        An indented line.

    a) One thing.
    b) Another.
    """
    return "The guide."


@written(points=1)
def second():
    """And why not?"""
    return "The guide."


ASSIGNMENT = Assignment("Words", [total, first, second])
SPEC = build_spec(ASSIGNMENT)
TEXT = "It is *not* convex."


def build_handout_cells():
    """Return the notebook's cells, and the index of the one with the question of `first`."""
    cells = json.loads(
        notebook.render_notebook(ASSIGNMENT, SPEC, solved=False, has_spec_file=True)
    )["cells"]
    return cells, next(n for n, cell in enumerate(cells) if "`first`" in cell["source"][0])


def make_cell(kind, text=TEXT):
    return {"cell_type": kind, "source": [text]}


def check_cells(cells):
    return check_files({"workbook.ipynb": json.dumps({"cells": cells})}, SPEC).verdicts[1:]


def test_untouched_notebook_needs_no_review():
    assert [verdict.needs_review for verdict in check_cells(build_handout_cells()[0])] == [
        False,
        False,
    ]


@pytest.mark.parametrize("kind", ["markdown", "raw", "code"])
@pytest.mark.parametrize("after", [1, 2, 3])
def test_new_cell_is_assigned_to_preceding_exercise(kind, after):
    cells, index = build_handout_cells()
    cells.insert(index + after, make_cell(kind))
    answered, blank = check_cells(cells)
    assert answered.needs_review and answered.answer_text.splitlines()[1:] == [TEXT]
    assert not blank.needs_review


def test_text_appended_to_question_cell_is_collected():
    cells, index = build_handout_cells()
    cells[index]["source"].append(f"\n\n{TEXT}")
    assert check_cells(cells)[0].answer_text.splitlines()[1:] == [TEXT]


@pytest.mark.parametrize("offset", [0, 1])
def test_cell_replacing_question_or_function_is_collected(offset):
    cells, index = build_handout_cells()
    cells[index + offset] = make_cell("markdown")
    assert check_cells(cells)[0].answer_text.splitlines()[1:] == [TEXT]


def test_unassigned_text_is_offered_for_every_written_exercise():
    for verdict in check_cells([*build_handout_cells()[0], make_cell("markdown")]):
        assert verdict.needs_review and verdict.answer_text.splitlines()[1:] == [TEXT]


def test_adjacent_cell_is_appended_to_returned_text():
    cells, index = build_handout_cells()
    cells[index + 1 : index + 2] = [
        make_cell("code", "def first(): return 'See below.'"),
        make_cell("raw"),
    ]
    answer = check_cells(cells)[0].answer_text
    assert answer.startswith("See below.") and answer.endswith(TEXT)


def export_like_jupyter(cell):
    text = "".join(cell["source"])
    if cell["cell_type"] == "code":
        return f"# In[ ]:\n\n\n{text}"
    return "\n".join(f"# {line}" for line in text.split("\n"))


def export_like_colab(cell):
    text = "".join(cell["source"])
    return text if cell["cell_type"] == "code" else f'"""{text}"""'


@pytest.mark.filterwarnings("ignore::SyntaxWarning")  # Colab puts Markdown's escapes in a string
@pytest.mark.parametrize("export", [export_like_jupyter, export_like_colab])
def test_text_cell_is_collected_from_exported_script(export):
    cells, index = build_handout_cells()
    cells.insert(index + 3, make_cell("markdown"))
    result = check_files({"workbook.py": "\n\n".join(map(export, cells))}, SPEC)
    _, answered, blank = result.verdicts
    assert answered.answer_text.splitlines()[1:] == [TEXT] and not blank.needs_review
    assert "no-answer" not in [flag.kind for flag in result.flags]


def get_foreign_verdict(text, answer="raise NotImplementedError"):
    """Return the verdict on `why`, in a notebook that has `text` and that purelr did not write."""
    cells = [("markdown", text), ("code", f"def why():\n    {answer}"), ("markdown", text)]
    return check_files({"own.ipynb": make_notebook(*cells)}, only="why").verdicts[0]


def test_blank_answer_in_foreign_notebook_points_to_the_file():
    verdict = get_foreign_verdict("The instructor's narrative.\n" * 500)
    assert verdict.needs_review and "Look in own.ipynb" in verdict.answer_text
    assert "narrative" not in verdict.answer_text + verdict.text
    assert verdict.answer_text != get_foreign_verdict("Another text.").answer_text


def test_returned_answer_in_foreign_notebook_is_shown_alone():
    assert get_foreign_verdict("The narrative.", "return 'Mine.'").answer_text == "Mine."


def test_change_beyond_the_shown_lines_changes_the_answer_text():
    comments = "".join(f"    # line {number}\n" for number in range(300))
    first_text, second_text = (
        check_files(f"def why():\n{comments}    # {ending}\n    pass", only="why")
        .verdicts[0]
        .answer_text
        for ending in ("0.3", "0.9")
    )
    assert first_text != second_text and "line 299" not in first_text
