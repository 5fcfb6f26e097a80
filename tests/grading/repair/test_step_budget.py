"""Code that would exhaust time or memory is interrupted, and can still be repaired."""

import pytest

from grading.repair.repair_fixtures import get_new_lines, repair_answer
from purelr.grading.sandbox.local import LocalRunner
from purelr.grading.sandbox.process import ProcessRunner

INFINITE_LOOP = """\
def mean(xs):
    total = i = 0
    while i < len(xs):
        try:
            total += xs[i]
        except:
            pass
    return total/len(xs)
"""


@pytest.mark.parametrize("runner_class", [LocalRunner, ProcessRunner])
def test_infinite_loop_with_bare_except_is_repaired(runner_class):
    (edit,) = repair_answer("mean", INFINITE_LOOP, runner_class=runner_class).line_edits
    assert edit.line_number == 3
    assert "\n        i += 1\n" in edit.new_text


@pytest.mark.parametrize(
    "statements",
    [
        "n = 9 ** 9 ** 9",
        "n = 9; n **= 9 ** 9",
        "n = 9\n    while n: n = n * n",
        "n = 9\n    while n: n *= n",
        "ys = [1]\n    for y in ys: ys += ys",
        "ys = [1]\n    for y in ys: ys.extend(ys)",
        "ys = 'a'\n    while ys: ys = ys + ys",
        "ys = [0] * 10 ** 10",
        "n = sum(range(10 ** 12))",
    ],
)
def test_unbounded_computation_is_interrupted_and_repaired(statements):
    code = f"def mean(xs):\n    {statements}\n    return sum(xs) / len(xs)\n"
    repair = repair_answer("mean", code, runner_class=ProcessRunner)
    assert set(get_new_lines(repair)) <= set(range(2, code.count("\n")))
