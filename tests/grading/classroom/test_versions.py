"""Grading workbooks whose exercises have other numbers or options than the assignment file."""

from pathlib import Path

import pytest

from grading.classroom_fixtures import (
    CORRECT_ANSWERS,
    MIXED_SOURCE,
    format_short_answers,
    format_student_answers,
    grade_files,
    read_grades,
    read_totals,
    write_handout,
)
from support import get_error_message


@pytest.mark.parametrize(
    ("old", "new", "exercise_name"),
    [("(11, 9999)", "(12, 9999)", "sevenfold"), ("Even.", "Prime.", "parity")],
)
def test_exercise_edited_after_handout_rejects_class(purelr, old, new, exercise_name):
    workbook = write_handout(purelr) + format_student_answers("s1", sevenfold=1, parity="a")
    result = grade_files(purelr, {"one.py": workbook}, assignment=MIXED_SOURCE.replace(old, new))
    message = get_error_message(result)
    assert f"the question {exercise_name} was changed after the handout" in message
    assert not Path("marks").exists()


def test_minority_answer_to_other_version_is_pending(purelr):
    edited_source = MIXED_SOURCE.replace("Even.", "Prime.")
    old_workbook = write_handout(purelr)
    new_workbook = write_handout(purelr, edited_source, "newer")
    answers = CORRECT_ANSWERS + format_short_answers(parity="a")
    files = {
        "new.py": new_workbook + answers,
        "new2.py": new_workbook + answers,
        "old.py": old_workbook + answers,
        "old2.py": old_workbook + CORRECT_ANSWERS,
    }
    result = grade_files(purelr, files, assignment=edited_source)
    assert [row["parity"] for row in read_grades().values()] == ["1", "1", "", "0"]
    assert read_totals() == {"new": "4", "new2": "4", "old": "3", "old2": "3"}
    assert "old: another version of the question: parity" in result.err
