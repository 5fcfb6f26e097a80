"""The examples and the guide, from the handout to the gradebook, the feedback and Gradescope."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from grading.classroom_fixtures import (
    CANVAS_HEADER,
    MOODLE_HEADER,
    format_short_answers,
    grade_on_gradescope,
    link_bytecode,
    make_zip,
    read_csv_rows,
    read_grades,
    read_totals,
    read_utf8,
    read_zip,
    write_files,
)
from purelr.grading.classroom import grader
from purelr.grading.classroom.feedback_files import UPLOAD_ORDER_WARNING
from support import ROOT, read_shell_commands

EXAMPLES_DIRECTORY = ROOT / "exercises/instructors"
GUIDE_PATH = "exercises/instructors/README.md"
RELEASE_0_2 = ROOT / "tests/compatibility/release_0_2"

# Answers that differ from the reference solutions. SIGN and SCALE are placeholders for mistakes.
PURE_PYTHON_TEMPLATE = """
def probability(w, x):
    return 0.5 + 0.5 * math.tanh(SIGN sum(a * b for a, b in zip(w, x)) / 2)
def cost_and_gradient(w, X, y):
    h = [probability(w, x) for x in X]
    cost = -sum(math.log(p if t else 1 - p) for p, t in zip(h, y)) / len(y)
    return cost, [SCALE sum((p - t) * v for p, t, v in zip(h, y, c)) / len(y) for c in zip(*X)]
def training_accuracy(alpha, steps, cut):
    X, y = load("admissions.csv")
    w = train(X, y, alpha, steps)
    return sum((probability(w, x) >= cut) == t for x, t in zip(X, y)) / 80
"""
NUMPY_TEMPLATE = """
def probability(w, X):
    return 0.5 + 0.5 * np.tanh(SIGN X.dot(w) / 2)
def cost_and_gradient(w, X, y):
    h = probability(w, X)
    return -np.log(np.where(y == 1, h, 1 - h)).mean(), SCALE (h - y).dot(X) / y.size
def training_accuracy(alpha, steps, cut):
    X, y = load("admissions.csv")
    return ((probability(train(X, y, alpha, steps), X) >= cut) == y).sum() / 80
"""
EDITED_GIVEN_FUNCTION = "def load(path):\n    return [[1, 0, 0]], [1]\n"


def render_answers(template, sign="+", scale="+"):
    """Return `template` with its placeholders filled. The defaults give correct answers."""
    return template.replace("SIGN", sign).replace("SCALE", scale)


@pytest.fixture
def check_result_cache(monkeypatch):
    """Make `grade` run each submission only once, for a test that regrades one assignment."""
    check_submission, results = grader.check_versioned_submission, {}

    def check_once(spec, sources, *args):
        key = tuple(sources)
        if key not in results:
            results[key] = check_submission(spec, sources, *args)
        return results[key]

    monkeypatch.setattr(grader, "check_versioned_submission", check_once)


@pytest.mark.usefixtures("check_result_cache")
@pytest.mark.parametrize("example", ["admissions.py", "admissions_numpy.py"])
def test_example_assignment_works_from_handout_to_gradebook_and_gradescope(purelr, example):
    template, requirements = PURE_PYTHON_TEMPLATE, []
    if "numpy" in example:
        template = NUMPY_TEMPLATE
        requirements = [f"numpy=={pytest.importorskip('numpy').__version__}"]
    assignment_option = ["--assignment", EXAMPLES_DIRECTORY / example]
    assert purelr("handout", "hw", *assignment_option).status == 0
    workbook = read_utf8("hw/workbook.py")
    correct = (
        workbook
        + render_answers(template)
        + EDITED_GIVEN_FUNCTION
        + format_short_answers(large_step="A", threshold="Down.")
    )
    wrong_sign = (
        workbook + render_answers(template, sign="-") + format_short_answers(large_step="b")
    )
    wrong_scale = (
        workbook
        + render_answers(template, scale="2 *")
        + format_short_answers(large_step="a", threshold="Up.")
    )
    download = {
        "One_11_assignsubmission_file/workbook.py": correct,
        "One_11_assignsubmission_file/admissions.csv": "maths,essay,admitted\n",
        "Two_12_assignsubmission_file/workbook.py": wrong_sign,
        "Three_13_assignsubmission_file/workbook.py": wrong_scale,
    }
    worksheet = MOODLE_HEADER + "".join(
        f"Participant {participant_id},{name},{{}},30.00,-\r\n"
        for participant_id, name in [(11, "One"), (12, "Two"), (13, "Three")]
    )
    write_files(
        ".", {"class.zip": make_zip(download), "worksheet.csv": worksheet.format("", "", "")}
    )
    command = ["grade", "class.zip", "--gradebook", "worksheet.csv", *assignment_option]

    assert purelr(*command, "--out", "first").status == 0
    assert {name: list(row.values())[3:-1] for name, row in read_grades("first").items()} == {
        "One (11)": ["2", "6", "3", "1", ""],
        "Two (12)": ["0", "6", "3", "0", "0"],  # follow-through: only probability loses points
        "Three (13)": ["2", "3", "3", "1", ""],  # the cost is correct, but the gradient is not
    }
    assert read_utf8("first/gradebook.csv") == worksheet.format("", "18", "")
    assert [row["answer"] for row in read_csv_rows("first/marks.csv")] == ["Down.", "Up."]

    manual_scores_csv = read_utf8("first/marks.csv").replace(",,,Down.", ",3,,Down.")
    write_files(".", {"filled.csv": manual_scores_csv.replace(",,,Up.", ",0.5,Think again.,Up.")})
    assert purelr(*command, "--marks", "filled.csv", "--out", "final").status == 0
    assert read_utf8("final/gradebook.csv") == worksheet.format("30", "18", "19")
    feedback_files = read_zip("final/feedback.zip")
    assert "Think again." in feedback_files["Three_13_assignsubmission_file/feedback.txt"]
    assert "This is P(y = 0)." in feedback_files["Two_12_assignsubmission_file/feedback.txt"]
    assert not re.search(r"exp\(-z\)|1 point for", "".join(feedback_files.values()))

    assert purelr("gradescope", "upload.zip", *assignment_option).status == 0
    assert re.findall(r"\S+==\S+", read_zip("upload.zip")["setup.sh"]) == requirements
    both_mistakes = workbook + render_answers(template, sign="-", scale="2 *")
    both_mistakes += format_short_answers(large_step="b")
    for code, expected_scores in [(correct, [2, 6, 3, 1]), (both_mistakes, [0, 3, 3, 0])]:
        status, results = grade_on_gradescope("upload.zip", {"workbook.py": code})
        assert (status, results["score"]) == (0, sum(expected_scores)), results
        assert [item["score"] for item in results["tests"] if item["max_score"]] == expected_scores


@pytest.mark.parametrize(
    "guide_path, examples_directory",
    [
        (GUIDE_PATH, EXAMPLES_DIRECTORY),
        (RELEASE_0_2 / "guide.md", RELEASE_0_2 / "instructors"),
    ],
    ids=["current", "release_0_2"],
)
def test_guide_commands_succeed_in_order(purelr, guide_path, examples_directory):
    shutil.copytree(examples_directory, ".", dirs_exist_ok=True)
    code = """def worst_error(theta, X, y):
    return max(abs(t - sum(a * b for a, b in zip(theta, x))) for x, t in zip(X, y))
"""  # 3 points of 10
    downloads = {
        "submissions.zip": make_zip({"onestudent_101_5001_workbook.py": code}),
        "export.csv": CANVAS_HEADER + '"One, Student",101,A,\r\n',
        "moodle.zip": make_zip({"Student One_3001_assignsubmission_file/workbook.py": code}),
        "worksheet.csv": MOODLE_HEADER + "Participant 3001,Student One,,5.00,-\r\n",
        "hw2.zip": make_zip(
            {"onestudent_101_5002_workbook.py": format_short_answers(threshold="Move it down.")}
        ),
    }
    write_files(".", downloads)
    [manual_scores_csv] = re.findall(r"(?s)```csv\n(.*?)```", read_utf8(ROOT / guide_path))
    for line in read_shell_commands(guide_path):
        if "--marks" in line:
            assert [row["answer"] for row in read_csv_rows("first/marks.csv")] == ["Move it down."]
            write_files("first", {"marks.csv": manual_scores_csv})
        if "run_autograder" in line:
            link_bytecode("trial/source")
        if line.startswith("purelr "):
            result = purelr(*shlex.split(line)[1:])
            expected_error = f"purelr: {UPLOAD_ORDER_WARNING}\n" if "moodle.zip" in line else ""
            assert (result.status, result.err) == (0, expected_error), line
        else:
            subprocess.run(line, shell=True, check=True)
    assert read_totals() == {"onestudent (101)": "3"}
    assert read_totals("final") == {"onestudent (101)": "2.5"}
    for output_directory in ("marks", "canvas"):
        canvas_upload = read_utf8(f"{output_directory}/gradebook.csv")
        assert canvas_upload == CANVAS_HEADER + '"One, Student",101,A,9\r\n'
        assert list(read_zip(f"{output_directory}/feedback.zip")) == [
            "onestudent_101_5001_feedback.py"
        ]
    moodle_upload = read_utf8("moodle/gradebook.csv")
    assert moodle_upload == MOODLE_HEADER + "Participant 3001,Student One,1.5,5.00,-\r\n"
    assert Path("hw2/workbook.ipynb").exists()
    assert json.loads(read_utf8("trial/results/results.json"))["score"] == 10
