"""MicroPython, Pyodide and an unsupported CPython. A test skips without its interpreter."""

import ast
import doctest
import importlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from purelr.cli import main
from purelr.study.lessons import NAMES
from support import ROOT, list_modules, require_python

PYODIDE_LAUNCHER = """
const [bundlePath, program, ...args] = process.argv.slice(1);
require("pyodide").loadPyodide().then((pyodide) => {
  pyodide.FS.writeFile("/purelr.pyz", new Uint8Array(require("fs").readFileSync(bundlePath)));
  pyodide.pyimport("sys").path.insert(0, "/purelr.pyz");
  pyodide.pyimport("sys").argv.extend(args);
  pyodide.runPython(program);
});
"""
# Runs each argument as a purelr command line, and prints [exit status, output] as JSON.
RUN_COMMANDS_PROGRAM = """
import contextlib, io, json, sys
from purelr.cli import main

for command in sys.argv[1:]:
    with contextlib.redirect_stdout(io.StringIO()) as output, contextlib.redirect_stderr(output):
        status = main(command.split())
    print(json.dumps([status, output.getvalue()]))
"""
EXPECTED_STATUS_BY_ANSWER = {
    "def dot(u, v): return sum(u)": "failed",
    "def dot(u, v): return u * v": "error",
    "def dot(u, v):\n while True:\n  try: abs(1)\n  except: pass": "timeout",
    "def dot(u, v):\n while True: print('x' * 999)": "error",
    "def dot(u, v): return dot(u, v)": "error",
    "def dot(u, v): return sum(dot(u, v) for _ in u)": "error",
    "def dot(u, v): return sum(map(dot, [u], [v]))": "error",
    "def dot(u, v): return sorted([u], key=lambda w: dot(w, v))": "error",
    "from functools import cache\n@cache\ndef f(n): return f(n + 1)\ndef dot(u, v): f(0)": "error",
    # Last, to show that the interpreter has survived the others.
    "import numpy\ndef dot(u, v): return sum(a * b for a, b in zip(u, v))": "passed",
}
SLIDE_MODULES = [
    name for name in list_modules("slides") if name not in ("purelr.slides", "purelr.slides.checks")
]


def run_process(*command):
    """Run `command` in the repository root, assert success, and return the lines of its stdout."""
    process = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert process.returncode == 0, process.stdout + process.stderr[-2000:]
    return process.stdout.splitlines()


@pytest.mark.skipif(not shutil.which("micropython"), reason="micropython is not on PATH")
@pytest.mark.parametrize("module_name", SLIDE_MODULES)
def test_slides_doctests_pass_on_micropython(module_name):
    doctests = doctest.DocTestFinder().find(importlib.import_module(module_name))
    examples = [example for test in doctests for example in test.examples]
    assert examples
    statements = "".join(f"print(repr(({example.source})))\n" for example in examples)
    lines = run_process("micropython", "-c", f"from {module_name} import *\n{statements}")
    assert [*map(ast.literal_eval, lines)] == [eval(example.want) for example in examples]


@require_python("python3.10")
@pytest.mark.parametrize(
    "arguments", [["-m", "purelr", "check"], ["-c", "import purelr.grading.spec"], ["purelr.pyz"]]
)
def test_unsupported_python_gets_one_sentence(purelr, arguments):
    purelr("bundle", "purelr.pyz")
    environment = {**os.environ, "PYTHONPATH": "" if "purelr.pyz" in arguments else str(ROOT)}
    command = ["python3.10", *arguments]
    process = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert process.returncode == 1
    assert re.fullmatch(r"purelr needs Python 3\.11 [^\n]* 3\.10\.\d+\.\n", process.stderr)


@pytest.fixture(scope="module")
def run_in_pyodide(tmp_path_factory):
    """A function that runs a program with arguments in Pyodide, and parses its JSON lines."""
    command = ["node", "-e", "require.resolve('pyodide')"]
    if not shutil.which("node") or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("pyodide is not on NODE_PATH")
    bundle_path = tmp_path_factory.mktemp("bundle") / "purelr.pyz"
    assert main(["bundle", str(bundle_path)]) == 0

    def run_program(program, arguments):
        lines = run_process("node", "-e", PYODIDE_LAUNCHER, bundle_path, program, *arguments)
        return [*map(json.loads, lines)]

    return run_program


def test_local_runner_in_pyodide_matches_process_runner_verdicts(run_in_pyodide):
    program = Path(__file__).with_name("check_answers.py").read_text(encoding="utf-8")
    answers = list(EXPECTED_STATUS_BY_ANSWER)
    cpython_verdicts = [*map(json.loads, run_process(sys.executable, "-c", program, *answers))]
    pyodide_verdicts = run_in_pyodide(program, answers)
    assert pyodide_verdicts == cpython_verdicts
    assert [status for status, _ in pyodide_verdicts] == [*EXPECTED_STATUS_BY_ANSWER.values()]


def test_commands_succeed_in_pyodide_except_check(purelr, run_in_pyodide):
    fit_commands = ["fit houses", "fit penguins --target sex --plot", "fit energy --trace"]
    commands = [*fit_commands, *(f"lesson {name}" for name in NAMES), "lesson --html page.html"]
    commands += ["handout work", "check work"]
    statuses, outputs = zip(*run_in_pyodide(RUN_COMMANDS_PROGRAM, commands), strict=True)
    assert statuses == (0,) * (len(commands) - 1) + (2,)
    assert list(outputs[:3]) == [purelr(*command.split()).out for command in fit_commands]
    assert "child process" in outputs[-1]
