"""Limit the CPU time and the memory of student code."""

from __future__ import annotations

import _thread
import os
import sys
import time
from contextlib import suppress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

    from ..runtime.protocol import AbortReasonValue, MessageKind, ThreadDeadline

signal: Any = __import__("_signal")  # `signal` without its enums, which are slow to create
resource: Any
try:
    resource = __import__("resource")
except ImportError:  # Windows
    resource = None

UNLIMITED = -1
POLL_SECONDS = 0.02
HEARTBEAT_SECONDS = 0.1  # of CPU time
GRACE_SECONDS = 0.3  # before the process is killed, for the watchdog to report the location
MAX_TIMER_SECONDS = 10**7  # setitimer does not accept infinity
MAX_EXEMPT_SECONDS = 12  # per timeout, so that an endless loop of plots ends
STACK_BYTES = 2**19  # of the watchdog's thread, which counts toward the memory limit


def try_set_rlimit(name: str, soft_limit: int, hard_limit: int) -> bool:
    """Set the resource limit `name`, and return whether the system accepted it."""
    try:
        resource.setrlimit(getattr(resource, name), (soft_limit, hard_limit))
    except (AttributeError, ValueError, OSError):
        return False
    return True


class Watchdog:
    """A thread that calls `abort` when the creating thread exceeds its time or memory limit.

    It measures CPU time, so the load on the machine has no effect. It cannot interrupt one long
    operation. A first timer interrupts those that check for signals, such as 10**10**10, and a
    second timer kills the process. Windows has no such timers, so there the parent kills it.

    The time for which `is_exempt` holds of the running frame extends the deadline. It is sampled.
    """

    def __init__(
        self,
        abort: Callable[[AbortReasonValue, FrameType], None],
        send_message: Callable[[MessageKind, object], None],
        lock: _thread.RLock,
        is_exempt: Callable[[FrameType], bool],
    ) -> None:
        self.abort, self.send_message, self.is_exempt = abort, send_message, is_exempt
        self.deadline = self.max_memory_bytes = float("inf")
        self.sample_time = 0.0  # the CPU time at which the running frame was last sampled
        self.exempt_seconds = 0.0  # since the timeout was set
        self.deadline_lock = lock  # `send_message` holds it too, since two locks could deadlock
        # The first is held to keep the thread running, and the second until it has ended.
        self.run_lock, self.thread_lock = _thread.allocate_lock(), _thread.allocate_lock()
        self.watched_thread_id = _thread.get_ident()
        self.parent_pid = get_parent_pid()
        try_set_rlimit("RLIMIT_CORE", 0, 0)
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
        if hasattr(signal, "setitimer"):
            signal.signal(signal.SIGPROF, lambda signal_number, frame: self.check_deadline(frame))
            signal.signal(signal.SIGVTALRM, signal.SIG_DFL)

    def start_thread(self) -> None:
        """Start the thread, which inherits the confinement that the caller has now."""
        self.run_lock.acquire()
        self.thread_lock.acquire()
        default_stack_bytes = _thread.stack_size(STACK_BYTES)
        _thread.start_new_thread(self.enforce_limits, ())
        _thread.stack_size(default_stack_bytes)

    def stop_thread(self) -> None:
        """End the thread, and wait until it runs no more Python code."""
        self.run_lock.release()
        with self.thread_lock:
            self.run_lock.release()

    def set_timeout(self, seconds: float) -> None:
        """Set the deadline to `seconds` of CPU time from now."""
        with self.deadline_lock:
            self.sample_time, self.exempt_seconds = time.process_time(), 0.0
            self.deadline = self.sample_time + seconds
            self.set_timers(seconds)

    def check_deadline(self, frame: FrameType) -> None:
        """Extend the deadline if `frame` is exempt, and call `abort` if the deadline has passed."""
        with self.deadline_lock:
            cpu_time = time.process_time()
            elapsed_seconds, self.sample_time = cpu_time - self.sample_time, cpu_time
            if self.deadline < float("inf") and self.is_exempt(frame):
                self.exempt_seconds += elapsed_seconds
                if self.exempt_seconds > MAX_EXEMPT_SECONDS:
                    self.abort("plotting", frame)
                self.deadline += elapsed_seconds
                self.set_timers(max(self.deadline - cpu_time, 0))
            elif cpu_time > self.deadline:
                self.abort("timeout", frame)

    def set_timers(self, seconds: float) -> None:
        """Arrange to interrupt and then kill this process, if it overruns `seconds` of CPU time."""
        if hasattr(signal, "setitimer"):
            interrupt_seconds, kill_seconds = seconds + GRACE_SECONDS / 3, seconds + GRACE_SECONDS
            signal.setitimer(signal.ITIMER_PROF, min(interrupt_seconds, MAX_TIMER_SECONDS))
            signal.setitimer(signal.ITIMER_VIRTUAL, min(kill_seconds, MAX_TIMER_SECONDS))
        else:
            deadline: ThreadDeadline = {
                "thread_id": _thread.get_native_id(),
                "cpu_seconds": self.deadline + GRACE_SECONDS,
            }
            self.send_message("deadline", deadline)

    def set_memory_limit(self, extra_mb: float, is_final: bool) -> None:
        """Set the memory limit to current usage plus `extra_mb`.

        With `is_final`, also set the hard rlimit where there is one, so that it cannot be
        increased.
        """
        extra_bytes = int(extra_mb * 2**20)
        if not resource:
            self.send_message("memory-limit", extra_bytes)
            return
        max_bytes = get_address_space_bytes() + extra_bytes
        if not try_set_rlimit("RLIMIT_AS", max_bytes, max_bytes if is_final else UNLIMITED):
            self.max_memory_bytes = get_peak_memory_bytes() + extra_bytes  # as on macOS

    def enforce_limits(self) -> None:
        """Poll CPU time and memory, call `abort` if either exceeds its limit, and send heartbeats.

        This is the watchdog thread's loop. It ends the process when the parent exits.
        """
        last_heartbeat_time = time.process_time()
        with suppress(OSError):  # the parent has closed the pipe
            while get_parent_pid() == self.parent_pid:
                if self.run_lock.acquire(timeout=POLL_SECONDS):
                    self.thread_lock.release()
                    return
                with suppress(MemoryError):
                    self.check_deadline(sys._current_frames()[self.watched_thread_id])
                    polls_memory = self.max_memory_bytes < float("inf")
                    if polls_memory and get_peak_memory_bytes() > self.max_memory_bytes:
                        self.abort("memory", sys._current_frames()[self.watched_thread_id])
                    cpu_time = time.process_time()
                    if cpu_time > last_heartbeat_time + HEARTBEAT_SECONDS:
                        last_heartbeat_time = cpu_time
                        self.send_message("heartbeat", None)
        os._exit(1)


def get_parent_pid() -> int:
    """Return the parent's process id, which changes when the parent exits.

    On Windows it would not change, so return 0. There, the job object ends the child.
    """
    return 0 if sys.platform == "win32" else os.getppid()


def get_address_space_bytes() -> int:
    """Return the size of this process's virtual memory, or 0 on a system without /proc."""
    try:
        with open("/proc/self/statm", "rb") as file:
            return int(file.read().split()[0]) * int(resource.getpagesize())
    except (OSError, AttributeError):
        return 0


def get_peak_memory_bytes() -> int:
    """Return the largest resident set size that this process has had."""
    max_rss = int(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    return max_rss if sys.platform == "darwin" else max_rss * 1024
