"""Handouts and assignment files that an earlier purelr wrote still work, unchanged."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from grading.authoring.handout_helpers import get_verdicts
from grading.classroom_fixtures import (
    CORRECT_ODD,
    INCORRECT_DOUBLE,
    format_short_answers,
    read_totals,
    read_utf8,
    write_files,
)
from purelr.grading.authoring import loading
from purelr.grading.spec_json import serialize_spec
from support import ROOT

STORED = ROOT / "tests/compatibility"


# Answers to format_1/handout. With each id, the numbers that its student was given at the time.
FORMAT_1_ANSWERS = """
def dot(a, b): return sum(x * y for x, y in zip(a, b))
def sigmoid(u): return 1 / (1 + math.exp(-u)) if u > 0 else math.exp(u) / (1 + math.exp(u))
def rms_error(w, X, y): return (sum((dot(w, x) - t)**2 for x, t in zip(X, y)) / len(y)) ** 0.5
"""
NUMBERS = {"s1": (2.8, 0.7), "20261234": (1.8, 0.3), "ada": (0.4, 0.9)}


def make_format_1_workbook(student_id):
    x, alpha = NUMBERS[student_id]
    stub = read_utf8(STORED / "format_1/handout/workbook.py").replace('= ""', f'= "{student_id}"')
    return stub + FORMAT_1_ANSWERS + format_short_answers(first_update=round(alpha * x / 2, 3))


@pytest.mark.parametrize("options", [[], ["--assignment", STORED / "format_1/homework.py"]])
def test_format_1_student_keeps_numbers_and_passes(purelr, options):
    shutil.copytree(STORED / "format_1/handout", "work")
    for student_id, (x, alpha) in NUMBERS.items():
        write_files("work", {"workbook.py": make_format_1_workbook(student_id)})
        result = purelr("check", "work", "--only", "first_update", *options)
        assert f"x₁ = {x}, y = 1, with α = {alpha}." in result.out
    assert purelr("check", "work", *options).status == 0


def test_format_1_assignment_file_gives_same_questions_and_grades(purelr):
    path = str(STORED / "format_1/homework.py")
    handed_out = json.loads(read_utf8(STORED / "format_1/handout/cases.json"))["questions"]
    for stored, current in zip(
        handed_out, loading.load_assignment_file(path)[1].to_public().exercises, strict=True
    ):
        assert (current.name, current.points, current.cases) == (
            stored["name"],
            stored["points"],
            stored["cases"],
        )
    write_files("class", {f"{item}.py": make_format_1_workbook(item) for item in NUMBERS})
    assert purelr("grade", "class", "--out", "marks", "--assignment", path).status == 0
    assert read_totals() == dict.fromkeys(NUMBERS, "10")


def test_format_1_pytest_file_runs(purelr):
    shutil.copytree(STORED / "format_1/handout", "work")
    write_files("work", {"workbook.py": make_format_1_workbook("s1").replace(" ** 0.5", "")})
    settings = {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-q", "work"]
    process = subprocess.run(
        command, env={**os.environ, **settings}, capture_output=True, text=True
    )
    assert "1 failed, 3 passed" in process.stdout and "Take its root." in process.stdout


def test_format_1_known_mistakes_are_diagnosed(purelr):
    workbook = f"STUDENT_ID = 's1'\n{INCORRECT_DOUBLE}{CORRECT_ODD}{format_short_answers(add=7)}"
    write_files(
        "work", {"workbook.py": workbook, "cases.json": read_utf8(STORED / "format_1/small.json")}
    )
    results = get_verdicts(purelr, "work")
    assert [(item["status"], item["diagnosis"]) for item in results.values()] == [
        ("failed", "squared"),
        ("passed", None),
        ("passed", None),
    ]
    assert "Multiply by 2." in results["double"]["message"]


FORMAT_2_ANSWERS = """
def cost(item, count): return count * prices()[item]
def bill(order): return sum(cost(*pair) for pair in order), set(dict(order))
def arrange(numbers): numbers[:] = sorted(numbers)
def successor(n): return 1 + n
def half(): return 106 / 2
def primes(): return ["C", "a"]
"""


def test_format_2_handout_and_assignment_file_work(purelr):
    shutil.copytree(STORED / "format_2/handout", "work")
    workbook = read_utf8("work/workbook.py").replace('= ""', '= "s1"') + FORMAT_2_ANSWERS
    write_files("work", {"workbook.py": workbook})
    results = get_verdicts(purelr, "work")
    assert [name for name, item in results.items() if item["status"] != "passed"] == ["why"]
    write_files("class", {"s1.py": workbook})
    purelr("grade", "class", "--out", "marks", "--assignment", STORED / "format_2/homework.py")
    assert read_totals() == {"s1": "8"}

    write_files(
        "work", {"workbook.py": workbook.replace("cost(*pair)", "prices()[pair[0]] + pair[1]")}
    )
    bill = get_verdicts(purelr, "work")["bill"]
    assert (bill["score"], bill["diagnosis"]) == (1, "added")


def test_release_0_2_solved_course_passes(purelr):
    assert purelr("check", STORED / "release_0_2/course").status == 0


def test_release_0_2_solved_handout_passes(purelr):
    assert purelr("check", STORED / "release_0_2/admissions").status == 0


def test_release_0_2_assignment_file_gives_same_spec():
    _, spec = loading.load_assignment_file(str(STORED / "release_0_2/instructors/admissions.py"))
    current = json.loads(serialize_spec(spec.to_public()))["questions"]
    stored = json.loads(read_utf8(STORED / "release_0_2/admissions/cases.json"))["questions"]
    keys = ("name", "kind", "points", "parts", "cases", "fingerprint")
    assert [[item[key] for key in keys] for item in current] == [
        [item[key] for key in keys] for item in stored
    ]
