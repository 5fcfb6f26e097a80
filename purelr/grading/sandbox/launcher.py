"""Start and kill child processes: one at a time, or many by forking a server."""

__lazy_modules__ = ["socket"]

import os
import signal
import socket
import struct
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Protocol

from .runner import GraderError

PACKAGE_ROOT = os.path.abspath(os.path.join(__file__, *[os.pardir] * 4))
STARTUP_CODE = (
    "import gc, sys; gc.disable(); sys.path[:] = [*filter(None, sys.path), sys.argv[1]]; "
    "from purelr.grading.sandbox.child.main import main; sys.path.pop(); main()"
)
# The child's whole environment is these variables, and those that Python may need to start.
CHILD_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # a set of strings has the same order in every run
    "MALLOC_ARENA_MAX": "1",
    "OMP_NUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",  # scikit-learn's n_jobs starts no process
    "MPLBACKEND": "Agg",  # a plot opens no window
}
INHERITED_VARIABLES = ("SYSTEMROOT", "PYTHONHOME", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")

FORK_SERVER_OPTION = "--fork-server"
NUMBER = struct.Struct("i")  # each request to a fork server, and each reply


class ChildProcess(Protocol):
    """The part of `subprocess.Popen` that a session uses."""

    pid: int
    stdin: IO[bytes] | None
    stdout: IO[bytes] | None

    def kill(self) -> None: ...
    def wait(self) -> int: ...


ChildStarter = Callable[[], ChildProcess]


def kill_child(child: ChildProcess) -> None:
    """Kill `child`, close its pipes, and wait for it to exit."""
    child.kill()
    for pipe in filter(None, [child.stdin, child.stdout]):
        with suppress(OSError):
            pipe.close()
    child.wait()


def start_child(stdin: int = subprocess.PIPE, options: tuple[str, ...] = ()) -> ChildProcess:
    """Start a Python process that waits for a request. Raise GraderError if none can start."""
    python = sys.executable or ""
    if sys.platform == "win32":  # there, a virtual environment's python.exe is only a launcher
        python = getattr(sys, "_base_executable", python)
    flags = "-SsB" if sys.dont_write_bytecode else "-Ss"
    inherited = {name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ}
    try:
        return subprocess.Popen(
            [python, flags, "-c", STARTUP_CODE, PACKAGE_ROOT, *options],
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=os.path.abspath(os.sep),
            env={**inherited, **CHILD_ENVIRONMENT},
        )
    except (OSError, NotImplementedError) as error:
        raise GraderError(
            "exercises are checked in a child process, and this Python cannot start one "
            f"({getattr(error, 'strerror', error)}). In a browser, use the page that "
            "`purelr lesson --html` writes."
        ) from None


class ForkServer:
    """A child that has imported the sandbox, and forks a copy of itself for each session.

    That takes a fraction of the time that starting Python does. The server is never sent a job, so
    a copy holds nothing of another student's. child/fork_server.py is its side of the protocol.
    """

    def __init__(self) -> None:
        self.connection, server_end = socket.socketpair()
        with server_end:
            self.process = start_child(server_end.fileno(), (FORK_SERVER_OPTION,))
        self.is_alive = True

    def send_request(self, pid: int, descriptors: list[int]) -> int | None:
        """Return the server's reply to a request, or None if the server has exited."""
        with suppress(OSError, struct.error):
            socket.send_fds(self.connection, [NUMBER.pack(pid)], descriptors)
            return int(NUMBER.unpack(self.connection.recv(NUMBER.size))[0])
        self.is_alive = False
        return None

    def fork_child(self) -> ChildProcess | None:
        """Return a new copy of the server, or None if the server has exited."""
        (child_stdin, stdin), (stdout, child_stdout) = os.pipe(), os.pipe()
        pid = self.send_request(0, [child_stdin, child_stdout])
        for descriptor in [child_stdin, child_stdout, *([] if pid else [stdin, stdout])]:
            os.close(descriptor)
        return ForkedChild(self, pid, stdin, stdout) if pid else None

    def close(self) -> None:
        self.connection.close()
        kill_child(self.process)


class ForkedChild:
    """A ChildProcess whose parent is a fork server, which reaps it only when `wait` asks."""

    def __init__(self, server: ForkServer, pid: int, stdin: int, stdout: int) -> None:
        self.server, self.pid = server, pid
        self.stdin: IO[bytes] | None = os.fdopen(stdin, "wb")
        self.stdout: IO[bytes] | None = os.fdopen(stdout, "rb")
        self.exit_status: int | None = None

    def kill(self) -> None:
        if sys.platform != "win32" and self.exit_status is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)

    def wait(self) -> int:
        """Return the exit status. If the server was killed, the child counts as terminated too."""
        if self.exit_status is None:
            status = self.server.send_request(self.pid, [])
            self.exit_status = -signal.SIGTERM if status is None else status
        return self.exit_status


@contextmanager
def use_fork_servers() -> Iterator[ChildStarter]:
    """Yield a function that starts a child quickly, on Linux through a fork server.

    Each calling thread gets its own server, because a server blocks while it waits for a child.
    """
    servers: list[ForkServer] = []
    thread_state = threading.local()

    def start_forked_child() -> ChildProcess:
        if not hasattr(thread_state, "server") or not thread_state.server.is_alive:
            thread_state.server = ForkServer()
            servers.append(thread_state.server)
        return thread_state.server.fork_child() or start_child()

    try:
        yield start_forked_child if sys.platform == "linux" else start_child
    finally:
        for server in servers:
            server.close()
