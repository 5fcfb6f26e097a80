"""`purelr check` and `purelr hint`, as a student uses them."""

import json
import os
import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from purelr.cli import assignments, check
from support import ROOT, get_error_message

FLIPPED = "import math\ndef sigmoid(u):\n    return 1 / (1 + math.exp(u))\n"
RIGHT = FLIPPED.replace("exp(u)", "exp(-u)")


def write_file(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")


def test_check_prints_progress_and_first_failure(purelr):
    write_file("workbook.py", FLIPPED + "def line_hypothesis(a, b, x):\n    return a + b * x\n")
    status, out, err = purelr("check")
    top, fix = out.split("\n\n")
    assert (status, err, top[:24]) == (1, "", "Checked workbook.py\n··✓·")
    assert "1 of 36 passed" in top and fix.startswith("✗ sigmoid   You compute σ(−u)")
    assert "sigmoid(2)\n    yours     0.1192\n    expected  0.8808\n" in fix
    assert 'See: purelr lesson sigmoid; Logistic deck, "Sigmoid function"' in fix
    assert fix.endswith("    For a nudge: purelr hint sigmoid\n")


def test_json_output_has_every_verdict(purelr):
    write_file("one.py", FLIPPED + "def dot(a, b):\n    return sum(x * y for x, y in zip(a, b))\n")
    status, out, _ = purelr("check", "one.py", "--json")
    document = json.loads(out)
    entries = {entry.pop("name"): entry for entry in document["exercises"]}
    assert (status, document["score"]) == (1, 1)
    assert document["max_score"] == sum(entry["max_score"] for entry in entries.values())
    assert entries["sigmoid"].pop("message").startswith("You compute σ(−u)")
    assert entries["sigmoid"] == {
        "status": "failed",
        "score": 0,
        "max_score": 1,
        "diagnosis": "sign-flipped",
        "lines": [3],
    }
    assert list(document) == ["score", "max_score", "exercises", "notes"]
    assert (entries["dot"]["status"], entries["solve"]["status"]) == ("passed", "not-attempted")


@pytest.mark.parametrize(
    "step, divisor, diagnosis",
    [("cost = (h[j] - ys[j]) ** 2", "2", True), ("cost += (h[i] - ys[i]) ** 2", "(2 * N)", False)],
)
def test_single_typo_is_not_diagnosed_as_mistake_pair(purelr, step, divisor, diagnosis):
    """The two answers give the same results. The second has one typo: i for j."""
    code = f"""
        def line_cost(theta0, theta1, xs, ys):
            N, h, cost = len(xs), [], 0
            for i in range(N):
                h.append(theta0 + theta1 * xs[i])
            for j in range(N):
                {step}
            return cost / {divisor}
        """
    write_file("workbook.py", textwrap.dedent(code))
    [document] = json.loads(purelr("check", "--only", "line_cost", "--json").out)["exercises"]
    assert document["diagnosis"] == ("sum-not-mean + last-example-only" if diagnosis else None)


def test_only_option_still_blames_dependency(purelr):
    caller = "def logistic_hypothesis(w, x):\n    return sigmoid(sum(map(math.prod, zip(w, x))))\n"
    write_file("exercises/workbook.py", FLIPPED + caller)
    status, out, _ = purelr("check", "--only", "logistic_hypothesis")
    assert status == 1 and "0 of 1 passed" in out and "right, but it calls sigmoid" in out
    write_file("exercises/workbook.py", RIGHT + caller)
    assert purelr("check", "--only", "logistic_hypothesis").status == 0


def test_hidden_directories_are_ignored(purelr):
    write_file("workbook.py", FLIPPED)
    write_file(".ipynb_checkpoints/workbook.py", RIGHT)
    assert purelr("check", "--only", "sigmoid").status == 1


def test_watch_rechecks_each_stable_save_until_complete(purelr, monkeypatch):
    write_file("workbook.py", FLIPPED)
    saves = [FLIPPED, None, "def sig", RIGHT, RIGHT]  # an editor may remove it, then write in steps

    def simulate_save(seconds):
        text = saves.pop(0)
        os.remove("workbook.py") if text is None else write_file("workbook.py", text)

    monkeypatch.setattr(check.time, "sleep", simulate_save)
    status, out, _ = purelr("check", "--watch", "--only", "sigmoid")
    assert (status, saves) == (0, [])
    assert [line[:9] for line in out.splitlines() if "passed" in line] == ["✗  0 of 1", "✓  1 of 1"]


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["check"], "Write one with: purelr handout exercises"),
        (["check", "absent"], "absent: No such file"),
        (["check", "."], "holds no .py or .ipynb file"),
        (["check", ".", "--trace"], "Say which one, with --only NAME"),
        (["hint", "sigmoid", "--workbook", "absent"], "absent: No such file"),
        (["hint", "sigmod"], "sigmoid"),
        (["check", ROOT / "exercises", "--trace", "--only", 1], "no steps to show"),
        (["hint", "sigmoid", "--level", 0], "counts from 1"),
    ],
)
def test_bad_input_prints_one_error(purelr, arguments, message):
    assert message in get_error_message(purelr(*arguments))


@pytest.mark.parametrize("error", [OSError(138, "no processes"), NotImplementedError("none")])
def test_failure_to_start_child_is_reported(purelr, monkeypatch, error):
    def raise_error(*args, **options):
        raise error

    write_file("workbook.py", RIGHT)
    monkeypatch.setattr(subprocess, "Popen", raise_error)
    assert "this Python cannot start one" in get_error_message(purelr("check"))


def test_hint_levels_end_with_formula(purelr):
    first, all_hints = purelr("hint", "sigmoid").out, purelr("hint", "sigmoid", "--level", 9).out
    assert "--level 2" in first and "1 / (1 + e⁻ᵘ)" not in first
    assert "--level" not in all_hints and "1 / (1 + e⁻ᵘ)" in all_hints


def test_suggested_commands_work_without_install(tmp_path):
    write_file(tmp_path / "workbook.py", FLIPPED)
    command = [sys.executable, "-S", "-m", "purelr", "check", tmp_path]
    out = subprocess.run(command, cwd=ROOT, capture_output=True).stdout
    assert b" -m purelr lesson sigmoid" in out and b" -m purelr hint sigmoid" in out


def test_suggested_hint_command_finds_handout_exercise(purelr):
    purelr("handout", "week 1", "--assignment", ROOT / "exercises/instructors/homework.py")
    write_file("week 1/mine.py", "def rms_error(theta, X, y):\n    return 0\n")
    command = purelr("check", "week 1").out.split("For a nudge: purelr ")[1]
    assert purelr(*shlex.split(command)).out.startswith("Hint 1 of")


def test_check_names_selected_workbook(purelr):
    purelr("handout", "exercises")
    write_file("work/workbook.py", RIGHT)
    assert purelr("check", "--only", "sigmoid").out.startswith("Checked exercises/workbook.py\n·")
    assert purelr("check", "work", "--only", "sigmoid").out.startswith(
        "Checked work/workbook.py\n✓"
    )


def test_hints_use_checked_answer(purelr):
    write_file("exercises/workbook.py", RIGHT)
    write_file("work/mine.py", FLIPPED)
    out = purelr("check", "work/mine.py").out
    assert "Look at line 3 of work/mine.py." in out and "exp(-u)" not in out
    command = shlex.split(out.split("For a nudge: purelr ")[1])
    first, all_hints = purelr(*command).out, purelr(*command, "--level", 9).out
    assert "line 3 of work/mine.py" in first and "exp(-u)" not in first
    assert all_hints.index("1 / (1 + e⁻ᵘ)") < all_hints.index("return 1 / (1 + math.exp(-u))")


def test_built_in_course_shows_failing_hidden_case(purelr):
    exercise = assignments.load_spec(".").get_exercise("sigmoid")
    visible_cases = [u for [u] in exercise.cases[: exercise.visible_count]]
    write_file(
        "workbook.py",
        RIGHT.replace("    return", f"    if u not in {visible_cases}: return 7\n    return"),
    )
    assert re.search(r"sigmoid\(.*\)  # a hidden case\n    yours     7\n", purelr("check").out)


ASSIGNMENT = """
from purelr.grading import Assignment, exercise

@exercise(examples=[(3,)], cases=lambda rng: (rng.randint(1000, 9999),), lesson="line", hints=["H"])
def cube(x):
    "Return x cubed."
    return x**3

ASSIGNMENT = Assignment("Cubes", [cube], visible=6)
"""


def test_hidden_case_is_shown_to_instructor_but_not_in_feedback(purelr):
    write_file("hw.py", ASSIGNMENT)
    exercise = assignments.load_spec(".", "hw.py").get_exercise("cube")
    visible_cases = [x for [x] in exercise.cases[: exercise.visible_count]]
    write_file(
        "class/ann/workbook.py", f"def cube(x): return x**3 if x in {visible_cases} else print(x)"
    )
    shown = purelr("check", "class/ann", "--assignment", "hw.py").out
    hidden = re.search(r"cube\((\d+)\)  # a hidden case", shown)[1]
    purelr("grade", "class", "--assignment", "hw.py", "--out", "out", "--lines")
    [feedback] = [path.read_text(encoding="utf-8") for path in Path("out/feedback").iterdir()]
    assert "not on the hidden ones" in feedback and hidden not in feedback


@pytest.mark.parametrize("switch, lines", [("", [2]), (", lines=False", [])])
def test_graded_work_gets_repair_location_but_no_lesson(purelr, switch, lines):
    write_file("hw.py", ASSIGNMENT.replace("visible=6", f"visible=6{switch}"))
    purelr("handout", "hw", "--assignment", "hw.py")
    write_file("hw/workbook.py", "def cube(x):\n    return x**2\n")
    for options in (["--workbook", "hw"], ["--workbook", "hw", "--assignment", "hw.py"]):
        assert purelr("hint", "cube", "--level", 9, *options).out == "Hint 1 of 1: H\n"
        out = purelr("check", *options[1:], "--json").out
        assert json.loads(out)["exercises"][0]["lines"] == lines
        assert "lesson" not in out and "x**3" not in out


def test_trace_shows_variables_of_failing_case(purelr):
    write_file(
        "workbook.py", "def dot(a, b):\n    for p, q in zip(a, b):\n        s = p * q\n    return s"
    )
    out = purelr("check", "--only", "dot", "--trace").out
    assert re.findall(r"→ s = (\d+)", out) == ["4", "10", "18"]


def test_unexplained_failure_suggests_working_trace_command(purelr):
    write_file("week 1/a.py", "def sigmoid(u):\n    return len(str(u))")
    command = re.search("step by step: purelr (.*)", purelr("check", "week 1").out)[1]
    out = purelr(*shlex.split(command)).out
    assert "→ returns 1" in out and "--trace" not in out


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no line break in a name")
def test_line_breaks_in_names_and_errors_are_escaped(purelr):
    forged = "\n✓ dot   All is well"
    write_file(f"work/a{forged}.py", f"def dot(a, b):\n    raise ValueError({forged!r})\n1 / 0")
    write_file(f"work/b{forged}.ipynb", "{")
    out = purelr("check", "work", "--only", "dot", "--trace").out
    assert "\\n✓ dot" in out and not re.search(r"(?m)^ *✓", out)


@pytest.mark.parametrize("options", [[], ["--notebook"]])
def test_untouched_handout_is_not_attempted(purelr, options):
    assignment = ROOT / "exercises/instructors/admissions.py"
    purelr("handout", "hw", "--assignment", assignment, *options)
    document = json.loads(purelr("check", "hw", "--json").out)["exercises"]
    assert {entry["status"] for entry in document} == {"not-attempted"}


def test_hint_accepts_path_and_names_checked_file(purelr):
    write_file("exercises/workbook.py", RIGHT)
    write_file("work/workbook.py", FLIPPED)
    assert "Checked exercises/workbook.py" in purelr("hint", "sigmoid").out
    assert "line 3 of work/workbook.py" in purelr("hint", "sigmoid", "work").out


def test_hint_command_targets_faulty_dependency(purelr):
    write_file("workbook.py", "def predictions(theta, X): return [dot(theta, row) for row in X]")
    assert "For a nudge: purelr hint dot" in purelr("check", "--only", "predictions").out
