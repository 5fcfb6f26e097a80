"""Drawn cases: the seed, by-hand numbers that depend on a student's id, and their fingerprint."""

import re
import runpy
import tempfile
from pathlib import Path

import pytest

from grading.authoring.handout_helpers import BY_HAND_ASSIGNMENT, create_handout
from grading.classroom_fixtures import (
    ASSIGNMENT_SOURCE,
    grade_files,
    read_grades,
    read_totals,
    write_files,
)
from purelr.grading.authoring.build import build_spec
from purelr.grading.spec import find_fingerprints
from support import get_error_message


def build_spec_from_source(source):
    """Return the spec of an assignment file's `source`, without the cost of validating it."""
    with tempfile.TemporaryDirectory() as directory:
        write_files(directory, {"small.py": source})
        return build_spec(runpy.run_path(str(Path(directory, "small.py")))["ASSIGNMENT"])


def compute_add_fingerprint(source):
    """Return the fingerprint of the exercise `add` in an assignment file's `source`."""
    return build_spec_from_source(source).get_exercise("add").fingerprint


def make_add_submission(student_id, answer):
    """Return a workbook with `student_id`, in which the exercise `add` returns `answer`."""
    return f"STUDENT_ID = {student_id!r}\ndef add():\n    return {answer}\n"


def check_add_answer(purelr, student_id, answer):
    """Run `check` on one answer to the exercise `add`, in the handout in work/."""
    write_files("work", {"workbook.py": make_add_submission(student_id, answer)})
    return purelr("check", "work", "--only", "add")


def solve_add_exercise(purelr, student_id):
    """Return the sum of the two numbers that `check` shows to `student_id`."""
    output = check_add_answer(purelr, student_id, 0).out
    return sum(map(int, re.search(r"Add (\d+) and (\d+)", output).groups()))


def test_different_seed_changes_only_hidden_cases():
    reseeded_source = ASSIGNMENT_SOURCE.replace("hidden=4", "hidden=4, seed='b'")
    cases = build_spec_from_source(ASSIGNMENT_SOURCE).exercises[0].cases
    reseeded_cases = build_spec_from_source(reseeded_source).exercises[0].cases
    assert len(cases) == len(reseeded_cases) == 5
    assert [case for case in cases if case in reseeded_cases] == [[3]]


def test_by_hand_numbers_depend_on_student_id_and_check_verifies_only_shape(purelr):
    create_handout(purelr, BY_HAND_ASSIGNMENT)
    answer, other_answer = solve_add_exercise(purelr, "s1"), solve_add_exercise(purelr, "s2")
    assert answer != other_answer
    correct_result = check_add_answer(purelr, "s1", answer)
    incorrect_result = check_add_answer(purelr, "s1", answer + 1)
    assert correct_result.status == incorrect_result.status == 0
    assert correct_result.out == incorrect_result.out.replace(f"is {answer + 1}", f"is {answer}")
    assert check_add_answer(purelr, "s1", [answer]).status == 1
    assert check_add_answer(purelr, "", answer).status == 1

    files = {
        "right.py": make_add_submission("s1", answer),
        "again.py": make_add_submission(" S1 ", answer),
        "copied.py": make_add_submission("s2", answer),
        "blank.py": make_add_submission("", answer),
        "also-blank.py": make_add_submission("", other_answer),
    }
    assert grade_files(purelr, files, assignment=BY_HAND_ASSIGNMENT).status == 0
    assert {name: (row["score"], row["flags"]) for name, row in read_grades().items()} == {
        "right": ("4", "repeated STUDENT_ID: s1"),
        "again": ("4", "repeated STUDENT_ID: s1"),
        "copied": ("0", ""),
        "blank": ("0", "blank STUDENT_ID"),
        "also-blank": ("0", "blank STUDENT_ID"),
    }


def test_student_id_is_read_in_any_quoting_from_file_with_answer(purelr):
    create_handout(purelr, BY_HAND_ASSIGNMENT)
    solved = make_add_submission("0123", solve_add_exercise(purelr, "0123"))
    stub = 'STUDENT_ID = "x"\ndef add(): pass\n'
    files = {"first/a.py": solved, "first/b.py": stub, "last/a.py": stub, "last/b.py": solved}
    for index, id_literal in enumerate(["0123", "“0123”", '" 0123 "  # mine']):
        files[f"{index}.py"] = solved.replace("'0123'", id_literal)
    grade_files(purelr, files, assignment=BY_HAND_ASSIGNMENT)
    assert list(read_totals().values()) == ["4"] * 5
    assert all("repeated STUDENT_ID: 0123" in row["flags"] for row in read_grades().values())


@pytest.fixture(scope="module")
def original_fingerprint():
    return compute_add_fingerprint(BY_HAND_ASSIGNMENT)


@pytest.mark.parametrize(
    ("old_text", "new_text"),
    [("Add {a}", "Please add {a}"), ("a + b", "a - b"), ("points=4", "points=5")],
)
def test_fingerprint_ignores_wording_answer_and_points(original_fingerprint, old_text, new_text):
    edited_source = BY_HAND_ASSIGNMENT.replace(old_text, new_text)
    assert compute_add_fingerprint(edited_source) == original_fingerprint


@pytest.mark.parametrize(
    ("old_text", "new_text"),
    [("(1, 999))", "(1, 998))"), ("and {b}.", "and {b} and 0."), ("places=", "places=1 + ")],
)
def test_fingerprint_changes_with_numbers_or_places(original_fingerprint, old_text, new_text):
    edited_source = BY_HAND_ASSIGNMENT.replace(old_text, new_text)
    assert compute_add_fingerprint(edited_source) != original_fingerprint


@pytest.mark.parametrize(
    ("name", "options"), [("workbook.py", []), ("workbook.ipynb", ["--notebook"])]
)
def test_workbook_contains_fingerprint(purelr, original_fingerprint, name, options):
    handout = create_handout(purelr, BY_HAND_ASSIGNMENT, "work", *options)
    assert find_fingerprints(handout[name]) == {"add": original_fingerprint}


def test_grade_rejects_numbers_edited_after_handout(purelr):
    solved = create_handout(purelr, BY_HAND_ASSIGNMENT, "solved", "--solutions")["workbook.py"]
    edited_source = BY_HAND_ASSIGNMENT.replace("(1, 999))", "(1, 99))")
    result = grade_files(purelr, {"s1.py": solved, "s2.py": solved}, assignment=edited_source)
    assert "add" in get_error_message(result)
    assert not Path("marks").exists()
