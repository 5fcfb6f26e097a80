"""LocalRunner shares an interpreter with its caller, and must leave it unchanged."""

import builtins
import decimal
import io
import math
import os
import random
import sys

import pytest

from grading.sandbox.runner_helpers import get_return_value, load_code
from purelr.grading.sandbox.local import LocalRunner
from purelr.grading.sandbox.runner import ExecutionAborted


def capture_interpreter_state():
    """Return everything that LocalRunner or the student's code may have changed."""
    return {
        "modules": [dict(vars(module)) for module in (builtins, io, os, os.path, math, random)],
        "streams": (sys.stdin, sys.stdout, sys.stderr),
        "random": (random.getstate(), random.Random.seed),
        "student_modules": [name for name in sys.modules if name.startswith("submission")],
        "decimal_precision": decimal.getcontext().prec,
        "trace_function": sys.gettrace(),
    }


def test_local_runner_restores_interpreter_state(capsys):
    initial_state = capture_interpreter_state()
    code = """
        import decimal, math, random
        math.pi = 3
        decimal.getcontext().prec = 2
        def double(x):
            print(random.random())
            while True: pass
        """
    with load_code(code, LocalRunner, files={"a.csv": b""}) as (runner, _, answers):
        pytest.raises(ExecutionAborted, runner.call_answer, answers["double"], [[1]], 0.01)
    assert capture_interpreter_state() == initial_state
    assert capsys.readouterr() == ("", "")


def test_local_runner_instruments_deeply_nested_expression():
    code = "def double(x): return " + " + ".join(["x"] * 600)
    assert get_return_value(code, 1, runner_factory=LocalRunner) == 600
