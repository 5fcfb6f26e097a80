"""Skipping slow statements, reducing timeouts, and bounding one student's total CPU time."""

import pytest

from grading.sample_assignment import check_code, get_passed_names, get_verdict
from grading.sandbox.runner_helpers import call_answer, get_return_value, load_code
from purelr.grading.sandbox import supervisor
from purelr.grading.sandbox.process import ProcessRunner
from purelr.grading.sandbox.runner import ExecutionAborted, GraderError, LoadDiagnosticKind

LOOPS_ON_LARGE_INPUT = "def double(x):\n    while x > 99: pass\n    return TABLE[0] * x\n"


@pytest.mark.parametrize(
    "statement",
    ["print(double(100))", "x = double(100)", "TABLE = [double(100)]", "sum(range(10**6))"],
)
def test_many_slow_unneeded_statements_are_skipped(statement):
    code = LOOPS_ON_LARGE_INPUT + "TABLE = [1]\n" + f"{statement}\n" * 200
    code += "TABLE = []\nTABLE.append(2)\n"
    with load_code(code, timeout_seconds=0.1) as (runner, load_result, answers):
        assert call_answer(runner, answers["double"], 3) == {"value": 6}
    assert load_result.diagnostics[-1].kind == LoadDiagnosticKind.SKIPPED
    assert len(load_result.diagnostics) <= 2


def test_repeated_timeouts_reduce_later_timeouts(monkeypatch):
    monkeypatch.setattr(supervisor, "TIMEOUT_BACKOFF", {0: 1, 0.02: 1 / 4})
    with load_code(f"TABLE = [2]\n{LOOPS_ON_LARGE_INPUT}") as (runner, _, answers):
        first, second = (
            pytest.raises(
                ExecutionAborted, runner.call_answer, answers["double"], [[100]], seconds
            ).value
            for seconds in (0.05, 0.6)
        )
        assert runner.call_answer(answers["double"], [[3]], 0.6) == [{"value": 6}]
    assert (first.timeout_seconds, first.has_reduced_timeout) == (0.05, False)
    assert (second.timeout_seconds, second.has_reduced_timeout) == (0.15, True)


def test_exceeding_total_cpu_time_raises_grader_error(monkeypatch):
    monkeypatch.setattr(supervisor, "MAX_TOTAL_SECONDS", 0.15)
    with pytest.raises(GraderError, match="more than 0.15 s of processor time in all"):
        get_return_value(LOOPS_ON_LARGE_INPUT, 100)


def test_caller_of_infinite_loop_gets_a_tenth_of_its_timeout():
    timeouts = []

    class RecordingRunner(ProcessRunner):
        def call_answer(self, answer, cases, timeout_seconds, reference_overrides=None):
            timeouts.append((answer.name, timeout_seconds))
            return super().call_answer(answer, cases, timeout_seconds, reference_overrides)

    code = (
        "def double(x):\n    while x > 0: pass\n    return 2 * x\n"
        "def doubles(xs): return [double(x) for x in xs]\n"
        "def successor(n): return n + 1 + double(0)\n"
    )
    result = check_code(code, RecordingRunner, seconds=0.25)
    assert timeouts[:2] == [("double", 0.25), ("doubles", 0.025)] and timeouts[2][0] == "successor"
    assert get_passed_names(result) == ["successor"]
    assert get_verdict(result, "doubles").blamed_dependencies == ("double",)
