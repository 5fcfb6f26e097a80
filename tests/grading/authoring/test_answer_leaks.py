"""No file that students receive contains a solution, or refers to one."""

import io
import json
import os
import re
import runpy
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from grading.authoring.handout_helpers import (
    BY_HAND_ASSIGNMENT,
    EXAMPLES_DIRECTORY,
    create_handout,
    extend_assignment,
    run_check,
)
from grading.classroom_fixtures import ASSIGNMENT_SOURCE, read_utf8, write_files
from purelr.course import ASSIGNMENT as COURSE
from purelr.grading.authoring.source_inspection import get_source


def read_zipapp_members(content):
    """Return the text of each file in the zipapp `content`, by path."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def run_handout_zipapp(*arguments):
    """Run work/purelr.pyz with no packages installed. Return its exit status and its output."""
    command = [sys.executable, "-I", "-S", "-X", "utf8", "purelr.pyz", *arguments]
    process = subprocess.run(command, cwd="work", capture_output=True, encoding="utf-8")
    assert "Traceback" not in process.stderr
    return process.returncode, process.stdout + process.stderr


def test_handout_contains_no_solution_hidden_case_or_seed(purelr):
    source = BY_HAND_ASSIGNMENT.replace("visible=0", "visible=0, seed='private-one'")
    handout = create_handout(purelr, source, "first")
    assert handout == create_handout(purelr, source.replace("-one", "-second"), "second")
    texts = [content.decode() for name, content in handout.items() if name != "purelr.pyz"]
    assert not re.search(r"2 \* x|double\(n\)|a \+ b|(?<![.\d])\d{9}|private-", "".join(texts))
    double, _, add = json.loads(handout["cases.json"])["questions"]
    assert (double["cases"], double["expected"]) == ([[3]], [{"value": 6}])
    assert [mistake["outcomes"] for mistake in double["mistakes"]] == [[{"value": 9}]]
    assert {outcome["value"] for outcome in add["expected"]} == {0}


def test_buggy_stub_runs_and_has_no_comments(purelr):
    source = "from typing import Any\nfrom purelr.grading import find_the_bug\n" + ASSIGNMENT_SOURCE
    source = source.replace("@exercise(points=2", '@find_the_bug({"- 1": "+ 1"}')
    source = source.replace("return double(n) - 1", "# spoiler\n    return 2 * n - 1  # spoiler")
    handout = create_handout(purelr, source.replace("odd(n):", "odd(n: Any):"))
    assert b"spoiler" not in handout["workbook.py"] + handout["cases.json"]
    assert runpy.run_path("work/workbook.py")["odd"](4) == 9


CHOICE_DECORATOR = '@choice({"a": "One.", "b": "Two.", "c": "Three."}, mistakes=[MISTAKE])'


@pytest.mark.parametrize(
    ("decorator", "answers"),
    [
        (
            "@by_hand(places=2, mistakes=[MISTAKE])",
            ["None", "0.25", "['a', 'c']", "[1, 2, 3]", "True"],
        ),
        (CHOICE_DECORATOR, ["'a'", "'b'"]),
        (CHOICE_DECORATOR, ["['a']", "['a', 'b']", "[]"]),
        ("@written(mistakes=[MISTAKE])", ["'It is not convex.'", "'So.'"]),
    ],
    ids=["by-hand", "choice", "select-all", "written"],
)
def test_handout_does_not_depend_on_secret_answer(purelr, decorator, answers):
    handouts = []
    for index, answer in enumerate(answers):
        mistake = f"Mistake('wrong-keys', 'It is {index}.', lambda: ['c', 'b'])"
        code = decorator.replace("MISTAKE", mistake)
        code += f"\ndef extra():\n    'Which?'\n    return {answer}"
        handouts.append(create_handout(purelr, extend_assignment(code), str(index)))
    assert all(handout == handouts[0] for handout in handouts)


def test_answer_shape_is_hidden_if_it_differs_between_students(purelr):
    source = extend_assignment(
        "@by_hand(places=0, cases=lambda rng: (rng.randint(2, 99),))\n"
        "def extra(n):\n    'List the factors of {n}.'\n"
        "    return [k for k in range(1, n + 1) if n % k == 0]"
    )
    handout = create_handout(purelr, source)
    assert b"<number>" not in handout["workbook.py"]
    stored_exercise = json.loads(handout["cases.json"])["questions"][-1]
    assert {outcome["value"] for outcome in stored_exercise["expected"]} == {None}


def test_stub_omits_from_import_of_reference_solution(purelr):
    source = extend_assignment(
        "from math import hypot\n"
        "@exercise(examples=[(3, 4)], cases=lambda rng: (rng.random(), 1))\n"
        "def extra(a, b):\n    'Return the long side.'\n    return hypot(a, b)"
    )
    handout = create_handout(purelr, source)
    assert b"hypot" not in handout["workbook.py"] + handout["cases.json"]


def test_handout_zipapp_contains_no_course_material(purelr):
    members = read_zipapp_members(create_handout(purelr, ASSIGNMENT_SOURCE)["purelr.pyz"])
    assert not re.search("course|slides|study|fitting|authoring", "\n".join(members))
    all_sources = "\n".join(members.values())
    formulas = [
        line.strip()
        for exercise in COURSE.student_exercises
        for line in get_source(exercise.reference).body.splitlines()
        if re.search(r" [*/] ", line)
    ]
    assert formulas and not [formula for formula in formulas if formula in all_sources]
    assert not re.search("sigmoid|gradient|softmax", all_sources)


def test_handout_zipapp_runs_only_check_and_hint(purelr):
    create_handout(purelr, read_utf8(EXAMPLES_DIRECTORY / "homework.py"))
    write_files(
        "work", {"workbook.py": "def dot(a, b):\n    return sum(x + y for x, y in zip(a, b))\n"}
    )
    status, output = run_handout_zipapp("check", "--only", "dot", "--trace")
    assert status == 1 and "expected" in output and "lesson" not in output
    assert "An error is dot(theta, x) minus y." in run_handout_zipapp("hint", "rms_error")[1]
    assert run_handout_zipapp("check", "--assignment", "../small.py")[0] == 2
    assert run_handout_zipapp("handout", "other", "--solutions")[0] == 2
    assert run_handout_zipapp("lesson", "vectors")[0] == 2
    os.remove("work/cases.json")
    status, output = run_handout_zipapp("check")
    assert status == 2 and "cases.json" in output


def test_bundle_inside_handout_writes_only_checker(purelr):
    checker_zipapp = create_handout(purelr, ASSIGNMENT_SOURCE)["purelr.pyz"]
    os.mkdir("work/tools")
    for name in "purelr.pyz", "tools/other.pyz":
        assert "holds no answers" in purelr("bundle", f"work/{name}").out
        assert Path("work", name).read_bytes() == checker_zipapp


def test_handout_replaces_existing_full_zipapp(purelr):
    os.mkdir("work")
    purelr("bundle", "work/purelr.pyz")
    assert "purelr/course/line.py" in read_zipapp_members(Path("work/purelr.pyz").read_bytes())
    handout = create_handout(purelr, ASSIGNMENT_SOURCE)
    assert "purelr/course/line.py" not in read_zipapp_members(handout["purelr.pyz"])


def test_graded_built_in_exercise_triggers_warning_and_links_no_lesson(purelr):
    source = read_utf8(EXAMPLES_DIRECTORY / "homework.py").replace("using(points=0)", "using()")
    write_files(".", {"a.py": source})
    result = purelr("handout", "work", "--assignment", "a.py")
    assert result.status == 0 and "dot.using(points=0)" in result.err
    stored_exercises = json.loads(read_utf8("work/cases.json"))["questions"]
    assert {exercise["lesson"] for exercise in stored_exercises} == {""}
    assert "lesson" not in read_utf8("work/workbook.py") + read_utf8("work/README.md")


@pytest.mark.parametrize("name", ["homework", "admissions"])
def test_example_assignment_triggers_no_warning(purelr, name):
    result = purelr("handout", "work", "--assignment", EXAMPLES_DIRECTORY / f"{name}.py")
    assert (result.status, result.err) == (0, "")


def test_check_ignores_assignment_file_in_submission(purelr):
    source = read_utf8(EXAMPLES_DIRECTORY / "homework.py")
    write_files("exercises", {"workbook.py": "", "instructors/homework.py": source})
    report = run_check(purelr, "exercises", "--only", "sigmoid")
    assert (report["exercises"][0]["status"], report["notes"]) == ("not-attempted", [])
