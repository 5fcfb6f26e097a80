"""`purelr.check` and `purelr.hint`, in a script and in a real Jupyter kernel."""

import json
import os
import runpy
import sys
from pathlib import Path

import pytest

from purelr.cli import terminal
from purelr.course import ASSIGNMENT
from support import ROOT

LAST_POINT_ONLY = """\
def line_gradient(theta0, theta1, xs, ys):
    d0 = d1 = 0
    for i in range(len(xs)):
        error = theta0 + theta1 * xs[i] - ys[i]
        d0 += error
    d1 += error * xs[i]
    return d0 / len(xs), d1 / len(xs)
"""
SIGMOID = "def sigmoid(u):\n    return 1 / (1 + math.exp(-u))\n"


@pytest.fixture
def run_script(purelr, capsys):
    """A function that runs text as a script, and returns what it prints."""

    def run_text(text):
        Path("work.py").write_text(f"import math, purelr\n{text}", encoding="utf-8")
        runpy.run_path("work.py", run_name="__main__")
        return "".join(capsys.readouterr())

    return run_text


@pytest.mark.parametrize("exercise", ["sigmoid", "'sigmoid'"])
def test_check_accepts_function_or_name(run_script, exercise):
    assert "1 of 1 passed" in run_script(f"{SIGMOID}purelr.check({exercise})")


def test_check_without_argument_checks_all_exercises(run_script):
    assert f"1 of {len(ASSIGNMENT.exercises)} passed" in run_script(f"{SIGMOID}purelr.check()")


def test_feedback_matches_command_output(run_script, purelr):
    notebook_output = run_script(f"{LAST_POINT_ONLY}purelr.check(line_gradient)")
    command_output = purelr("check", "work.py", "--only", "line_gradient").out
    command_output = command_output.replace("Checked work.py\n", "").replace(
        "purelr lesson", "%run -m purelr lesson"
    )
    command_output = command_output.replace("of work.py", "of the cell that defines line_gradient")
    assert notebook_output.split("For a nudge")[0] == command_output.split("For a nudge")[0]
    assert 'For a nudge: purelr.hint("line_gradient")' in notebook_output


def test_hint_shows_requested_levels(run_script):
    printed = run_script("purelr.hint('sigmoid')")
    assert "math.exp(u)" in printed and "Hint 2" not in printed
    assert 'For more: purelr.hint("sigmoid", 2)' in printed
    assert "Hint 2 of 2: σ(u) =" in run_script("purelr.hint('sigmoid', 2)")


def test_check_uses_current_definition(run_script):
    wrong = SIGMOID.replace("-u", "u")
    printed = run_script(f"{SIGMOID}purelr.check(sigmoid)\n{wrong}purelr.check(sigmoid)")
    assert printed.index("1 of 1 passed") < printed.index("0 of 1 passed")


@pytest.mark.parametrize(
    "answer",
    [
        "ONE = 0\nONE += 1\ndef sigmoid(u):\n    return ONE / (ONE + math.exp(-u))",
        "from math import exp as e\ndef sigmoid(u):\n    return 1 / (1 + e(-u))",
        "def below(u):\n    return 1 + math.exp(-u)\nsigmoid = lambda u: 1 / below(u)",
        "def mine(u):\n    return 1 / (1 + math.exp(-u))\nsigmoid = mine",
        f"from functools import lru_cache\n@lru_cache(None)\n{SIGMOID}",
        "from fractions import Fraction\nHALF = Fraction(1, 2)\n"
        "def sigmoid(u, half=HALF):\n    return half + half * math.tanh(u / 2)",
        "class Curve:\n    def at(self, u):\n        return 1 / (1 + math.exp(-u))\n"
        "def sigmoid(u):\n    return Curve().at(u)",
        f"for u in [open]:\n    pass\n{SIGMOID}",  # the global u is not the function's u
    ],
)
def test_answer_includes_its_global_dependencies(run_script, answer):
    assert "1 of 1 passed" in run_script(f"{answer}\npurelr.check(sigmoid)")


def test_answer_may_be_imported_from_local_file(run_script, monkeypatch):
    Path("my_answers.py").write_text(f"import math\n{SIGMOID}")
    monkeypatch.syspath_prepend(os.getcwd())
    assert "1 of 1 passed" in run_script("from my_answers import sigmoid\npurelr.check('sigmoid')")
    del sys.modules["my_answers"]


def test_sandbox_limits_apply(run_script):
    printed = run_script(
        "import os\ndef sigmoid(u):\n    return os.getpid()\npurelr.check(sigmoid)"
    )
    assert "0 of 1 passed" in printed and "os is not allowed" in printed


@pytest.mark.parametrize(
    "call, message",
    [
        ("check('sigmod')", 'no exercise "sigmod". Choose from: sigmoid'),
        ("check(0.5)", "without calling it"),
        ("check(trace=True)", "one exercise"),
        ("hint('dot', 0)", "counts from 1"),
    ],
)
def test_invalid_call_prints_message_without_traceback(run_script, call, message):
    assert message in run_script(f"purelr.{call}")


def run_notebook(directory, cells=None, installed=False):
    """Return the output of each code cell in the notebook. `cells` replace all but the first."""
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    pytest.importorskip("ipykernel")
    notebook = nbformat.read(Path(directory, "workbook.ipynb"), as_version=4)
    nbformat.validate(notebook)
    if cells:
        notebook.cells[2:] = map(nbformat.v4.new_code_cell, cells)
    environment = {**os.environ, "PYTHONPATH": str(ROOT) if installed else ""}
    nbclient.NotebookClient(notebook, timeout=300).execute(cwd=directory, env=environment)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    return ["".join(output.get("text", "") for output in cell.outputs) for cell in code]


def test_solved_course_passes_in_jupyter(purelr):
    purelr("handout", "solved", "--notebook", "--solutions")
    *outputs, last = filter(None, run_notebook("solved", installed=True))
    count = len(ASSIGNMENT.exercises)
    assert ["1 of 1 passed" in printed for printed in outputs] == [True] * count
    assert f"{count} of {count} passed" in last
    assert purelr("check", "solved").status == 0


def test_lesson_command_runs_in_jupyter(purelr):
    purelr("handout", "work", "--notebook")
    cells = ["purelr.hint('dot')", "%run -m purelr lesson vectors"]
    _, hint, lesson = run_notebook("work", cells, installed=True)
    assert cells[1] in hint and "design matrix" in lesson


def test_jupyter_shows_repair_and_survives_infinite_loop(purelr):
    purelr("handout", "work", "--notebook")
    purelr("bundle", "work/purelr.pyz")
    cells = [
        f"# my second try\n{LAST_POINT_ONLY}",
        "purelr.check(line_gradient)",
        "purelr.hint('line_gradient', 9)",
        "def dot(a, b):\n    while True:\n        pass\npurelr.check(dot)",
        "%%time\ndef dot(a, b):\n    return sum(x * y for x, y in zip(a, b))",
        "purelr.check(dot)",
        f"!{terminal.get_python_command()} purelr.pyz lesson gradient",
    ]
    _, _, line, hints, endless, _, fixed, lesson = run_notebook("work", cells)
    assert "line 7 of the cell that defines line_gradient" in line
    assert "inside the loop" in hints
    assert "out of time" in endless.lower() and "1 of 1 passed" in fixed
    assert cells[-1] in line and "Gradient descent" in lesson


def test_graded_notebook_works_without_install(purelr):
    assignment = ROOT / "exercises/instructors/admissions.py"
    purelr("handout", "hw", "--notebook", "--assignment", assignment)
    purelr("handout", "solved", "--notebook", "--assignment", assignment, "--solutions")
    Path("hw/workbook.ipynb").write_bytes(Path("solved/workbook.ipynb").read_bytes())
    expected = json.loads(purelr("check", "hw", "--json").out)
    last = run_notebook("hw")[-1]
    assert (
        expected["score"] > 0 and f"{expected['score']:g} of {expected['score']:g} points" in last
    )


@pytest.mark.parametrize("name", ["math", "abs"])
def test_rebound_name_passes_with_a_warning(run_script, name):
    answer = "def sigmoid(u):\n    return abs(1 / (1 + math.exp(-u)))\n"
    printed = run_script(f"{answer}{name} = [71, 64]\npurelr.check(sigmoid)")
    assert "1 of 1 passed" in printed and f"gives {name} another value" in printed


@pytest.mark.skipif(sys.version_info < (3, 12), reason="`type` came with Python 3.12")
def test_check_resolves_type_alias(run_script):
    answer = SIGMOID.replace("(u):\n", "(u: Number):\n    assert Number\n")
    assert "1 of 1 passed" in run_script(f"type Number = float\n{answer}purelr.check(sigmoid)")
