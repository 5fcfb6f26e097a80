"""The child's limits on time, memory, output and access. These also run on Windows."""

import os

import pytest

from grading.sample_assignment import (
    DOUBLE,
    SAMPLE_ASSIGNMENT,
    SUCCESSOR,
    check_code,
    double,
    get_passed_names,
    get_verdict,
)
from grading.sandbox.runner_helpers import (
    IMPORT_OS,
    call_answer,
    load_code,
    requires_posix,
    summarize_diagnostics,
)
from purelr.grading.feedback.report import format_report
from purelr.grading.sandbox import launcher, process
from purelr.grading.sandbox.runner import AbortReason, ExecutionAborted

# Statements that run first in the child, to simulate a system that lacks one protection.
WITHOUT_RLIMITS = "import os, sys; sys.modules.update(resource=None); os.geteuid = lambda: 1; "
WITHOUT_MEMORY_RLIMIT = "import resource; del resource.RLIMIT_AS; "
WITHOUT_AUDIT_HOOK = "import sys; sys.addaudithook = id; "


def make_submission(double_body):
    """Return code that defines `double` with this body, and then a correct `successor`."""
    return f"def double(x):\n    {double_body}\n{SUCCESSOR}"


def check_with_timeout(code, timeout_seconds):
    """Return the CheckResult for `code`, with a shorter timeout for `double` alone."""
    exercises = [double.using(seconds=timeout_seconds), *SAMPLE_ASSIGNMENT.exercises[1:]]
    return check_code(code, exercises=exercises)


def test_infinite_loop_in_answer_times_out_only_that_exercise():
    loop = """while x == 3:
        try:
            abs(x)
        except BaseException:
            pass
    return 2 * x"""
    result = check_with_timeout(make_submission(loop), 0.05)
    verdict = get_verdict(result, "double")
    assert (verdict.status, get_passed_names(result)) == ("timeout", ["successor"])
    assert verdict.message.startswith("a.py, line 2: out of time after 0.05 s.")
    assert verdict.details == ("double(3)",)


def test_infinite_loop_at_top_level_is_reported_and_answers_pass():
    result = check_code(DOUBLE + "while True:\n    x = 1\n" + SUCCESSOR, seconds=0.1)
    assert get_passed_names(result) == ["double", "successor"]
    assert summarize_diagnostics(result.diagnostics) == [("stopped", "a.py, line 3")]
    assert "out of time" in result.diagnostics[0].text


@pytest.mark.parametrize("expression", ["10**10**10", "sum(itertools.repeat(0, 10**12))"])
def test_single_long_operation_times_out_by_cpu_time(monkeypatch, expression):
    monkeypatch.setattr(process, "BASE_SILENCE_SECONDS", 10**6)
    result = check_with_timeout(make_submission(f"import itertools; return {expression}"), 0.01)
    assert get_verdict(result, "double").status == "timeout"
    assert get_passed_names(result) == ["successor"]


@pytest.mark.parametrize(
    "double_body, expected_text",
    [
        ("exit(0)", "exit() ends the whole program"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("return input()", "input() has nobody to ask"),
        ("return double(x)", "the recursion goes too deep"),
        ("print(*['x' * 10**6] * 100); return 2 * x", "prints too much"),
        ("import random; random._os._exit(0)", "crashed Python"),
    ],
)
def test_abnormal_termination_gives_short_error_report(double_body, expected_text):
    result = check_code(make_submission(double_body))
    verdict = get_verdict(result, "double")
    assert (verdict.status, get_passed_names(result)) == ("error", ["successor"])
    assert expected_text in verdict.text
    assert len(format_report(result)) < 1000


def test_output_limit_reports_the_case_that_exceeded_it():
    result = check_code(make_submission("print('x' * int(x)); return 2 * x"), output_mb=0.001)
    assert get_verdict(result, "double").details == ("double(1234.5)",)


@pytest.mark.parametrize(
    "prelude",
    ["", pytest.param(WITHOUT_MEMORY_RLIMIT, marks=requires_posix)],
    ids=["native", "macos"],
)
def test_memory_limit_aborts_only_the_allocating_answer(monkeypatch, prelude):
    monkeypatch.setattr(launcher, "STARTUP_CODE", prelude + launcher.STARTUP_CODE)
    code = make_submission("rows = [[x] * 10**5 for _ in range(2000)]; sum(range(10**8))")
    with load_code(code, memory_mb=40) as (runner, _, answers):
        abort = pytest.raises(
            ExecutionAborted, runner.call_answer, answers["double"], [[3]], 60
        ).value
        assert call_answer(runner, answers["successor"], 1) == {"value": 2}
    assert abort.reason == AbortReason.MEMORY
    assert abort.location == "a.py, line 2" or os.name == "nt"


def test_memory_error_gives_error_verdict_with_location():
    result = check_code(make_submission("raise MemoryError"))
    verdict = get_verdict(result, "double")
    assert (verdict.status, get_passed_names(result)) == ("error", ["successor"])
    assert "a.py, line 2: the code asks for more memory" in verdict.text


@pytest.mark.parametrize(
    "prelude",
    ["", WITHOUT_RLIMITS, pytest.param(WITHOUT_AUDIT_HOOK, marks=requires_posix)],
    ids=["both", "audit hook only", "rlimits only"],
)
def test_locked_sandbox_denies_files_and_processes(monkeypatch, prelude, tmp_path):
    monkeypatch.setattr(launcher, "STARTUP_CODE", prelude + launcher.STARTUP_CODE)
    existing_path, new_path = tmp_path / "existing", tmp_path / "new"
    existing_path.write_text("x")
    statements = [
        f"open({str(existing_path)!r})",
        f"os.open({str(existing_path)!r}, os.O_RDONLY)",
        f"os.open({str(new_path)!r}, os.O_CREAT | os.O_WRONLY)",
        "os.open(os.devnull, os.O_RDONLY)",
        f"assert os.system({f'echo > {new_path}'!r}) == 0",
        "os.sys.modules['builtins'].__import__('socket')",
    ]
    result = check_code(IMPORT_OS + "\n".join([*statements, DOUBLE]))
    assert [diagnostic.kind for diagnostic in result.diagnostics] == ["raised"] * len(statements)
    assert get_passed_names(result) == ["double"]
    assert not new_path.exists()


def test_child_inherits_neither_environment_nor_root_privileges(monkeypatch):
    monkeypatch.setenv("PURELR_TEST_SETTING", "1")
    code = "assert 'PURELR_TEST_SETTING' not in os.environ\nassert getattr(os, 'geteuid', dir)()\n"
    result = check_code(IMPORT_OS + code + DOUBLE)
    assert (result.diagnostics, get_passed_names(result)) == ((), ["double"])
