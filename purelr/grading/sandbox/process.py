"""ProcessRunner runs student code in a sandboxed child process, which never outlives it."""

import json
import math
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from ..spec import AssignmentSpec
from ..submission.files import SourceFile
from .launcher import ChildProcess, ChildStarter, kill_child, start_child
from .replies import parse_message
from .runner import AbortReason, ExecutionAborted, GraderError, RunnerFactory
from .runtime.imports import MissingPackageError
from .runtime.protocol import Message, Request
from .supervisor import LateImportError, Session, SessionInterrupted, Supervisor

if sys.platform == "win32":
    from .windows import ProcessLimits

# A running child sends a heartbeat after every 0.1 s of CPU time. It is killed if it sends nothing
# for BASE_SILENCE_SECONDS plus SILENCE_FACTOR times the timeout of the request.
BASE_SILENCE_SECONDS, SILENCE_FACTOR = 10.0, 5
POLL_SECONDS = 0.1
KILL_DELAY_SECONDS = 0.5  # a bound on the CPU time between a timeout and the kill that follows it
MAX_MESSAGE_BYTES = 2**26


class ProcessRunner(Supervisor):
    """A Runner in which each session is a child process."""

    def __init__(
        self,
        spec: AssignmentSpec,
        sources: list[SourceFile],
        cancel: threading.Event | None = None,
        child_starter: ChildStarter = start_child,
    ) -> None:
        """Create the runner. Setting `cancel` makes the running request raise GraderError."""
        super().__init__(spec, sources)
        self.cancel = cancel or threading.Event()
        self.child_starter = child_starter

    def create_session(self) -> Session:
        """Return a session in a new child. Raise GraderError if cancelled."""
        if self.cancel.is_set():
            raise GraderError("interrupted.")
        return ProcessSession(self.child_starter(), self.cancel, self.charge_cpu_time)


@contextmanager
def prestart_worker() -> Iterator[RunnerFactory]:
    """Start a child process now, and yield a factory for runners that can use that child.

    The first session takes the child, whose start-up then overlaps with the caller's work, such as
    building the spec. If no session takes it, it is killed on exit.
    """
    unused_children = [start_child()]

    def take_child() -> ChildProcess:
        return unused_children.pop() if unused_children else start_child()

    try:
        yield partial(ProcessRunner, child_starter=take_child)
    finally:
        for child in unused_children:
            kill_child(child)


class ProcessSession(Session):
    """One child process. A watcher thread can kill it, which unblocks any wait on its pipes."""

    def __init__(
        self,
        child: ChildProcess,
        cancel: threading.Event,
        charge_cpu_time: Callable[[float], None],
    ) -> None:
        self.child, self.charge_cpu_time = child, charge_cpu_time
        self.cpu_seconds = 0.0  # as last reported by the child
        self.silent_seconds = 0.0
        self.max_silent_seconds = math.inf  # finite only during a request
        self.kill_cause: SessionInterrupted | ExecutionAborted | None = None
        self.closed = threading.Event()
        self.windows_limits = None
        if sys.platform == "win32":
            self.windows_limits = ProcessLimits(child.pid)
        self.watcher = threading.Thread(target=self.watch_child, args=[cancel], daemon=True)
        self.watcher.start()

    def watch_child(self, cancel: threading.Event) -> None:
        """Kill the child on `cancel`, on close, on a heartbeat timeout or on an exceeded limit.

        The time since the last message is counted in polls and not read from a clock, so that
        suspending the grader and the child together counts as only one poll.
        """
        while not self.kill_cause and not self.closed.wait(POLL_SECONDS):
            self.silent_seconds += POLL_SECONDS
            if cancel.is_set() or self.silent_seconds > self.max_silent_seconds:
                self.kill_cause = SessionInterrupted()
            elif self.windows_limits and (reason := self.windows_limits.find_exceeded_limit()):
                self.kill_cause = ExecutionAborted(reason)
        self.child.kill()

    def send_request(self, request: Request, timeout_seconds: float) -> Any:
        """Send `request` to the child, dispatch its other messages, and return its reply.

        `timeout_seconds` scales the heartbeat timeout, and is charged if a timeout kills the child.
        """
        self.silent_seconds = 0
        self.max_silent_seconds = BASE_SILENCE_SECONDS + SILENCE_FACTOR * timeout_seconds
        self.write_request(request)
        try:
            while (message := self.read_message(timeout_seconds))["kind"] != "reply":
                self.dispatch_message(message)
            return message["content"]
        finally:
            self.max_silent_seconds = math.inf

    def write_request(self, request: Request) -> None:
        """Write `request` to the child's stdin as one line of JSON, ignoring a broken pipe."""
        assert self.child.stdin
        with suppress(OSError):  # if the child has exited, `read_message` reports why
            self.child.stdin.write(f"{json.dumps(request)}\n".encode())
            self.child.stdin.flush()

    def read_message(self, timeout_seconds: float) -> Message:
        """Return the child's next message, and charge the CPU time that it reports.

        If the child has exited, raise the exception from `classify_exit`.
        """
        assert self.child.stdout
        line = self.child.stdout.readline(MAX_MESSAGE_BYTES)
        if not line.endswith(b"\n") and len(line) < MAX_MESSAGE_BYTES:
            failure = self.classify_exit()
            if isinstance(failure, ExecutionAborted) and failure.reason == AbortReason.TIMEOUT:
                self.charge_cpu_time(timeout_seconds + KILL_DELAY_SECONDS)  # it was not reported
            raise failure
        message = parse_message(line)
        self.silent_seconds = 0
        uncharged_seconds = message["cpu_seconds"] - self.cpu_seconds
        if uncharged_seconds > 0:
            self.cpu_seconds = message["cpu_seconds"]
            self.charge_cpu_time(uncharged_seconds)
        return message

    def dispatch_message(self, message: Message) -> None:
        """Apply a `message` that is not a reply, or raise the failure that it reports.

        It may record a load step or set a limit on Windows. A heartbeat has no effect.
        """
        content = message["content"]
        match message["kind"]:
            case "step":
                self.last_step = content
            case "deadline" if self.windows_limits:
                self.windows_limits.set_deadline(content["thread_id"], content["cpu_seconds"])
            case "memory-limit" if self.windows_limits:
                self.windows_limits.set_memory_limit(content)
            case "abort":
                raise ExecutionAborted(**content)
            case "late-import":
                raise LateImportError(content)
            case "missing-package":
                raise MissingPackageError(**content)
            case "internal-error":
                raise GraderError(f"the checker failed: {content}.")

    def classify_exit(self) -> Exception:
        """Wait for the child to exit, and return the exception that describes why it did."""
        exit_status = self.child.wait()
        signal_name = next((member.name for member in signal.Signals if member == -exit_status), "")
        if isinstance(self.kill_cause, ExecutionAborted):
            return self.kill_cause
        if signal_name in ("SIGVTALRM", "SIGXCPU"):
            return ExecutionAborted(AbortReason.TIMEOUT)
        if self.kill_cause or signal_name in ("SIGKILL", "SIGTERM", "SIGHUP", "SIGINT"):
            return SessionInterrupted()
        if not self.cpu_seconds:
            return GraderError(f"the child process did not start (exit status {exit_status}).")
        return ExecutionAborted(AbortReason.CRASH)

    def close(self) -> None:
        self.closed.set()
        kill_child(self.child)
        if self.windows_limits:
            self.watcher.join()
            self.windows_limits.close()
