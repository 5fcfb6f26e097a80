"""The life cycle of child processes, and what they are sent. These also run on Windows."""

import json
import os
import signal
import subprocess
import sys
import threading

import pytest

from grading.sample_assignment import (
    DOUBLE,
    SUCCESSOR,
    check_code,
    get_passed_names,
    get_verdict,
)
from grading.sandbox.runner_helpers import IMPORT_OS, get_return_value, load_code, requires_posix
from purelr.grading.sandbox import launcher, process
from purelr.grading.sandbox.process import ProcessSession
from purelr.grading.sandbox.runner import GraderError
from support import ROOT

# The child inherits this script's stderr, so that pipe closes only when both have exited.
SELF_KILLING_PARENT = """
import os, subprocess, sys, time
sys.path[:0] = {search_path!r}
subprocess.DEVNULL = None
from grading.sample_assignment import check_code
from purelr.grading.sandbox.process import ProcessSession

real_write_request = ProcessSession.write_request

def write_request_and_die(self, request):
    if request[0] != "call":
        return real_write_request(self, request)
    real_write_request(self, ["call", dict(request[1], timeout_seconds=1000)])
    print(self.child.pid, flush=True)
    time.sleep(0.3)
    os.kill(os.getpid(), 9)

ProcessSession.write_request = write_request_and_die
check_code({code!r})
"""


@pytest.fixture
def children(monkeypatch):
    """A list that receives every process that is started during the test."""
    started_children, real_popen = [], subprocess.Popen

    def start_and_record(*args, **kwargs):
        started_children.append(real_popen(*args, **kwargs))
        return started_children[-1]

    monkeypatch.setattr(subprocess, "Popen", start_and_record)
    return started_children


def patch_calls_to_send_signal(monkeypatch, signal_number, call_count, resume_seconds=None):
    """Send a signal to the child just before each of the first `call_count` call requests.

    With `resume_seconds`, SIGCONT follows after that delay. Otherwise the parent does not wait.
    """
    remaining_count, real_write_request = call_count, ProcessSession.write_request

    def send_signal_and_request(session, request):
        nonlocal remaining_count
        if request[0] == "call" and remaining_count:
            remaining_count -= 1
            session.child.send_signal(signal_number)
            if resume_seconds:
                threading.Timer(resume_seconds, session.child.send_signal, [signal.SIGCONT]).start()
            else:
                session.max_silent_seconds = 0
        real_write_request(session, request)

    monkeypatch.setattr(ProcessSession, "write_request", send_signal_and_request)


def test_requests_contain_arguments_but_no_expected_values(monkeypatch):
    requests, real_write_request = [], ProcessSession.write_request

    def record_request(session, request):
        requests.append(request)
        real_write_request(session, request)

    monkeypatch.setattr(ProcessSession, "write_request", record_request)
    assert get_passed_names(check_code(DOUBLE)) == ["double"]
    assert "1234.5" in str(requests) and "2469" not in str(requests)


def test_child_startup_imports_no_slow_modules():
    code = IMPORT_OS + "def double(x): return list(os.sys.modules)"
    slow_modules = {"typing", "dataclasses", "difflib", "inspect", "purelr.common.diagnostics"}
    assert slow_modules.isdisjoint(get_return_value(code))


@pytest.mark.parametrize(
    "line",
    [
        *(
            json.dumps({"kind": "reply", "content": outcomes, "cpu_seconds": 1.0})
            for outcomes in ([], [{}, {}], [{"value": {"$": 1}}, 2])
        ),
        "passed",
    ],
)
def test_malformed_reply_from_student_code_gives_error_verdict(line):
    forger = f"def double(x): os.write(1, b'{line}\\n'); os._exit(0)\n"
    result = check_code(IMPORT_OS + forger + SUCCESSOR)
    assert get_verdict(result, "double").status == "error"
    assert get_passed_names(result) == ["successor"]


def test_child_that_fails_to_start_raises_grader_error(monkeypatch):
    monkeypatch.setattr(launcher, "STARTUP_CODE", "raise SystemExit")
    with pytest.raises(GraderError, match="did not start"):
        check_code(DOUBLE)


@pytest.mark.parametrize("files, passed_names", [({"a.py": DOUBLE}, ["double"]), ({}, [])])
def test_prestarted_child_is_the_only_child_and_is_reaped(children, files, passed_names):
    with process.prestart_worker() as runner_factory:
        result = check_code(files, runner_factory)
    assert get_passed_names(result) == passed_names
    assert [child.returncode is not None for child in children] == [True]


def test_check_reaps_every_restarted_child(children):
    code = f"def double(x): print('x' * 10**6)\n{SUCCESSOR}def doubles(xs): pass"
    check_code(code, output_mb=0.1)
    assert [child.returncode is not None for child in children] == [True, True]


def test_looping_child_exits_when_parent_is_killed():
    # A child in one long operation cannot notice. On Windows, only the job object can end it.
    code = "def double(x):\n    " + ("10**10**10" if os.name == "nt" else "while True: pass")
    script = SELF_KILLING_PARENT.format(search_path=[str(ROOT), str(ROOT / "tests")], code=code)
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as parent:
        child_pid = int(parent.stdout.readline())
        try:
            assert parent.communicate(timeout=60)[1] == b""
        except subprocess.TimeoutExpired:
            os.kill(child_pid, signal.SIGTERM)
            raise
    assert abs(parent.returncode) == 9


@requires_posix
def test_suspension_longer_than_timeout_does_not_abort(monkeypatch):
    patch_calls_to_send_signal(monkeypatch, signal.SIGSTOP, 1, resume_seconds=0.4)
    with load_code(DOUBLE) as (runner, _, answers):
        assert runner.call_answer(answers["double"], [[3]], 0.1) == [{"value": 6}]


@requires_posix
@pytest.mark.parametrize("signal_name", ["SIGSTOP", "SIGKILL", "SIGTERM"])
def test_first_interruption_is_retried(monkeypatch, signal_name):
    patch_calls_to_send_signal(monkeypatch, getattr(signal, signal_name), 1)
    assert get_return_value(DOUBLE) == 6


@requires_posix
@pytest.mark.parametrize("signal_name", ["SIGSTOP", "SIGKILL"])
def test_second_interruption_raises_grader_error(monkeypatch, signal_name):
    patch_calls_to_send_signal(monkeypatch, getattr(signal, signal_name), 2)
    with pytest.raises(GraderError, match="tried twice"):
        get_return_value(DOUBLE)
