"""A forked child behaves as one that was started, and shares nothing with another."""

import os
import signal
import sys
from functools import partial

import pytest

from grading.sample_assignment import DOUBLE, SUCCESSOR, check_code, get_passed_names, get_verdict
from grading.sandbox.runner_helpers import IMPORT_OS, call_answer, get_return_value, load_code
from purelr.grading.sandbox.launcher import use_fork_servers
from purelr.grading.sandbox.process import ProcessRunner

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux uses a fork server")


@pytest.fixture
def runner_factory():
    descriptors = os.listdir("/proc/self/fd")
    with use_fork_servers() as child_starter:
        yield partial(ProcessRunner, child_starter=child_starter)
    assert len(os.listdir("/proc/self/fd")) <= len(descriptors)


def test_forked_children_share_a_server_but_no_state(runner_factory):
    code = f"{IMPORT_OS}os.count = getattr(os, 'count', 0) + 1\n"
    code += "def double(x): return os.getppid(), os.count"
    first, second = (get_return_value(code, runner_factory=runner_factory) for _ in range(2))
    assert first == second and first[0] != os.getpid() and first[1] == 1


def test_forked_child_holds_only_its_standard_streams(runner_factory):
    with load_code(DOUBLE, runner_factory) as (runner, _, _):
        directory = f"/proc/{runner.sessions['main'].child.pid}/fd"
        targets = [os.readlink(f"{directory}/{name}") for name in sorted(os.listdir(directory))]
    assert [target.partition(":")[0] for target in targets] == ["pipe", "pipe", os.devnull]


@pytest.mark.parametrize(
    "body, status",
    [("os._exit(3)", "error"), ("sum(__import__('itertools').repeat(0))", "timeout")],
)
def test_exit_status_of_a_forked_child_selects_the_verdict(runner_factory, body, status):
    result = check_code(
        f"{IMPORT_OS}def double(x): {body}\n{SUCCESSOR}", runner_factory, seconds=0.1
    )
    assert (get_verdict(result, "double").status, get_passed_names(result)) == (
        status,
        ["successor"],
    )


def test_killed_server_is_replaced_and_costs_no_points(runner_factory):
    with load_code(DOUBLE, runner_factory) as (runner, _, answers):
        child = runner.sessions["main"].child
        for pid in (child.server.process.pid, child.pid):
            os.kill(pid, signal.SIGKILL)
        assert call_answer(runner, answers["double"], 3) == {"value": 6}
