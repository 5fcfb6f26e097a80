"""The effect of each option of an exercise or an assignment on the handout and on grades."""

import json
import os
import subprocess
import sys

import pytest

from grading.authoring.handout_helpers import (
    EXAMPLES_DIRECTORY,
    create_handout,
    extend_assignment,
    get_verdicts,
    run_check,
)
from grading.classroom_fixtures import (
    ASSIGNMENT_SOURCE,
    CORRECT_ANSWERS,
    CORRECT_ODD,
    INCORRECT_DOUBLE,
    grade_files,
    read_totals,
    read_utf8,
    write_files,
)
from support import ROOT


def test_handout_supports_check_and_pytest_without_assignment_file(purelr):
    purelr("handout", "work", "--assignment", EXAMPLES_DIRECTORY / "homework.py")
    answers = (
        "def dot(a, b): return sum(x * y for x, y in zip(a, b))\n"
        "def rms_error(w, X, y): return sum((dot(w, x) - t)**2 for x, t in zip(X, y)) / len(y)\n"
    )
    write_files("work", {"workbook.py": read_utf8("work/workbook.py") + answers})
    report = run_check(purelr, "work")
    assert (report["score"], report["max_score"]) == (0, 10)
    diagnoses = [verdict["diagnosis"] for verdict in report["exercises"]]
    assert diagnoses == [None, None, "no-root", None]

    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "work"]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    output = subprocess.run(command, env=environment, capture_output=True, text=True).stdout
    assert "3 failed, 1 passed" in output and "Take its root." in output


def test_imports_option_is_enforced_and_sleeping_is_not_a_timeout(purelr):
    # A sleep beyond the time limit simulates waiting for the CPU on a busy machine.
    sleeping_answers = CORRECT_ANSWERS.replace("return x", "time.sleep(0.3 * (x == 3)); return x")
    files = {
        "sleeps.py": "import time\n" + sleeping_answers,
        "imports.py": "import math\n" + CORRECT_ANSWERS.replace("x + x", "math.fsum([x, x])"),
    }
    grade_files(
        purelr,
        files,
        assignment=ASSIGNMENT_SOURCE.replace("visible=0", "visible=0, imports=['time']"),
    )
    assert read_totals() == {"sleeps": "3", "imports": "2"}
    assert "importing math is not allowed" in read_utf8("marks/feedback/imports.txt")


def test_arguments_keep_their_types_in_check_and_grade(purelr):
    source = extend_assignment(
        "@exercise(examples=[([(1, 2)], {3}, {(4, 5): 6})],\n"
        "          cases=lambda rng: ([(1, 2)], {3}, {(4, 5): rng.random()}))\n"
        "def extra(pairs, seen, table):\n    'Look up (4, 5).'\n    return table[4, 5]"
    )
    answer = (
        "def extra(pairs, seen, table):\n"
        "    if (1, 2) in pairs and seen | {0} == {0, 3}:\n        return table[4, 5]\n"
    )
    create_handout(purelr, source)
    write_files("work", {"workbook.py": answer})
    assert get_verdicts(purelr, "work")["extra"]["status"] == "passed"
    grade_files(purelr, {"s1.py": answer}, assignment=source)
    assert read_totals() == {"s1": "1"}


SORT_BODIES = {
    "copies": "return sorted(xs)",
    "both": "xs.sort(); return xs",
    "mutates": "xs.sort()",
    "wrong": "xs.reverse(); return xs",
}


@pytest.mark.parametrize("reference_name", ["copies", "mutates"])
def test_in_place_compares_arguments_only_if_reference_returns_none(purelr, reference_name):
    source = extend_assignment(
        "@exercise(in_place=True, examples=[([2, 1],)],\n"
        "          cases=lambda rng: (rng.sample(range(99), 4),))\n"
        f"def extra(xs):\n    'Sort.'\n    {SORT_BODIES[reference_name]}"
    )
    files = {f"{name}.py": f"def extra(xs):\n    {body}\n" for name, body in SORT_BODIES.items()}
    grade_files(purelr, files, assignment=source)
    assert {name for name, score in read_totals().items() if score == "1"} == {
        "both",
        reference_name,
    }


DATA_FILE_ASSIGNMENT = extend_assignment(
    "SCALE = 10\n"
    "@given\ndef table():\n    'Read it.'\n"
    "    return [SCALE * int(x) for x in open('data/n.txt')]\n"
    "ROWS = len(table())\n"
    "@exercise(examples=[(0,)], cases=lambda rng: (rng.randrange(10**6),),\n"
    "          mistakes=[Mistake('minus', 'Add.', {'+ k': '- k'})])\n"
    "def extra(k):\n    'Add k to the total.'\n    return sum(table()) + k + double(ROWS)",
    "table, extra",
    ", files=['data/n.txt']",
)


def test_data_files_are_relative_to_assignment_file_and_edited_copies_are_ignored(purelr):
    write_files("private", {"a.py": DATA_FILE_ASSIGNMENT, "data/n.txt": "1\n2\n"})
    original_directory = os.getcwd()
    assert purelr("handout", "work", "--assignment", "private/a.py").status == 0
    assert os.getcwd() == original_directory and read_utf8("work/data/n.txt") == "1\n2\n"
    stubs = read_utf8("work/workbook.py")
    assert "extra(0) returns 34" in stubs and "ROWS" not in stubs

    workbook = stubs.replace("SCALE * int", "7 * int")
    workbook += "def extra(k):\n    return sum(table()) + k + 4"
    submission = {"workbook.py": workbook, "data/n.txt": "5\n"}
    write_files("work", submission)
    assert get_verdicts(purelr, "work")["extra"]["score"] == 1
    write_files("class/s1", submission)
    purelr("grade", "class", "--out", "marks", "--assignment", "private/a.py")
    assert read_totals() == {"s1": "1"}

    write_files("work", {"workbook.py": workbook.replace("k + 4", "k + 2 * 2 - 2 * k")})
    assert (
        get_verdicts(purelr, "work", "--assignment", "private/a.py")["extra"]["diagnosis"]
        == "minus"
    )


def test_using_points_scales_part_points(purelr):
    code = (
        "@exercise(parts={'low': 1, 'high': 3}, examples=[(1,)], cases=lambda r: (r.random(),))\n"
        "def extra(x):\n    'Return x - 1 and x + 1.'\n    return x - 1, x + 1"
    )
    files = {"s1.py": "def extra(x):\n    return x, x + 1\n"}
    grade_files(purelr, files, assignment=extend_assignment(code, "extra.using(points=10)"))
    assert read_totals() == {"s1": "7.5"}


def test_zero_point_exercise_still_gets_diagnosis(purelr):
    create_handout(purelr, ASSIGNMENT_SOURCE.replace("points=1", "points=0"))
    write_files("work", {"workbook.py": INCORRECT_DOUBLE + CORRECT_ODD})
    report = run_check(purelr, "work")
    assert (report["score"], report["max_score"]) == (2, 2)
    assert report["exercises"][0]["diagnosis"] == "squared"


def test_lines_and_follow_through_options_are_stored_in_handout(purelr):
    source = ASSIGNMENT_SOURCE.replace("visible=0", "visible=0, lines=False, follow_through=False")
    document = json.loads(create_handout(purelr, source)["cases.json"])
    assert (document["lines"], document["follow_through"]) == (False, False)
