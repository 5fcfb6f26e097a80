"""The main loop of the child process. Each request and each message is one line of JSON."""

from __future__ import annotations

import _thread
import gc
import json
import os
import sys
import time
from importlib.machinery import ExtensionFileLoader, PathFinder

from ..runtime.access_policy import apply_patches
from ..runtime.imports import MissingPackageError, is_blocked_module
from ..runtime.worker import Host, Worker
from .confinement import lock_sandbox
from .plots import PLOTTING_MODULES, close_figures, prepare_matplotlib
from .read_policy import ReadPolicy, is_private_module
from .watchdog import Watchdog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import FrameType
    from typing import NoReturn

    from ..runtime.protocol import (
        AbortInfo,
        AbortReasonValue,
        Job,
        LoadStep,
        Message,
        MessageKind,
        MissingPackageInfo,
    )

STDOUT_FD = 1
PARSING_MEMORY_MB = 1024  # added to the memory limit while the submission is parsed
MIN_REPORTED_SECONDS = 0.001  # the parent takes a CPU time of 0 to mean that the child never ran


class ChildHost(Host):
    """Sends messages to the parent, and aborts student code by ending the whole process."""

    def __init__(self) -> None:
        self.send_lock = _thread.RLock()  # the watchdog's thread also sends messages
        self.import_start_time: float | None = None  # set only while modules are imported
        self.import_seconds = 0.0

    def send_message(self, kind: MessageKind, content: object) -> None:
        """Send a message to the parent, with the CPU time used so far, excluding imports."""
        with self.send_lock:
            cpu_seconds = (self.import_start_time or time.process_time()) - self.import_seconds
            cpu_seconds = max(cpu_seconds, MIN_REPORTED_SECONDS)
            message: Message = {"kind": kind, "content": content, "cpu_seconds": cpu_seconds}
            unsent = f"{json.dumps(message)}\n".encode()
            while unsent:
                unsent = unsent[os.write(STDOUT_FD, unsent) :]

    def exit_with_message(self, kind: MessageKind, content: object) -> NoReturn:
        """Send a last message and end the process, which no `except` clause can prevent."""
        try:
            self.send_message(kind, content)
        finally:  # even if the parent has exited
            os._exit(1)

    def report_step(self, step: LoadStep) -> None:
        self.send_message("step", step)

    def set_timeout(self, seconds: float) -> None:
        self.watchdog.set_timeout(seconds)

    def abort(self, reason: AbortReasonValue, location: str = "", case_index: int = -1) -> NoReturn:
        info: AbortInfo = {"reason": reason, "location": location, "case_index": case_index}
        self.exit_with_message("abort", info)

    def find_spec(self, name: str, path: Sequence[str] | None, *unused: object) -> None:
        """Exit with a "late-import" message for the module `name`. This is a `sys.meta_path` hook.

        A library may import a module on first use, as np.median does. If the locked sandbox cannot
        load it, the parent starts another child, which imports it before it locks. Otherwise,
        return None, which leaves the module to the other finders.
        """
        if is_blocked_module(name):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        if name not in self.retried_imports and self.needs_restart(name, path):
            self.exit_with_message("late-import", name)

    def needs_restart(self, name: str, path: Sequence[str] | None) -> bool:
        """Whether the module `name`, in a package with this `path`, must be imported unconfined.

        An extension module may need the system's libraries, a new package may need its cache, and
        `random` must be patched to be deterministic.
        """
        if not self.policy.package_paths or name == "random":
            return True
        spec = PathFinder.find_spec(name, path)
        is_new_package = "." not in name and name not in sys.stdlib_module_names
        return spec is not None and (is_new_package or isinstance(spec.loader, ExtensionFileLoader))

    def is_exempt_from_timeout(self, frame: FrameType | None) -> bool:
        """Whether the student's innermost line in the stack of `frame` imports or plots."""
        while frame and frame.f_code.co_filename not in self.worker.program.files_by_cell:
            is_importing = frame.f_code.co_filename.startswith("<frozen importlib")
            if is_importing or str(frame.f_globals.get("__name__")).startswith(PLOTTING_MODULES):
                return True
            frame = frame.f_back
        return False

    def prepare_worker(self, job: Job) -> None:
        """Create the worker and watchdog for `job`, and then lock the sandbox.

        Before locking, import the modules, parse the files, apply the patches and limit the memory.
        """
        python_paths, directories = list(sys.path), job["package_directories"]
        sys.path += directories
        self.retried_imports = job["late_imports"]
        job["late_imports"] = [  # student code can ask for any name
            name
            for name in self.retried_imports
            if name.partition(".")[0] in job["allowed_imports"]
            or not is_private_module(name, directories)
        ]
        self.worker = worker = Worker(job, self)
        self.watchdog = Watchdog(
            worker.abort_at_frame, self.send_message, self.send_lock, self.is_exempt_from_timeout
        )
        self.watchdog.start_thread()
        self.import_start_time = time.process_time()
        apply_patches(worker.make_io_patches())
        worker.import_modules()
        prepare_matplotlib()
        self.import_seconds = time.process_time() - self.import_start_time
        self.import_start_time = None
        self.watchdog.set_memory_limit(PARSING_MEMORY_MB + job["memory_mb"], is_final=False)
        worker.parse_files()
        apply_patches(worker.make_runtime_patches())
        self.watchdog.set_memory_limit(job["memory_mb"], is_final=True)
        gc.freeze()  # the objects that exist now are never garbage, so collections can skip them
        gc.enable()  # the start-up command disabled it, to save time
        self.policy = ReadPolicy(python_paths, directories)
        worker.file_system.is_readable = self.policy.is_readable
        lock_sandbox(self.policy, self.watchdog)
        sys.meta_path[:] = [self, *sys.meta_path] if self.policy.package_paths else [self]


def main() -> None:
    """Serve the requests on standard input until it is closed."""
    if "--fork-server" in sys.argv:
        from .fork_server import serve_fork_requests  # only a server needs its imports

        serve_fork_requests()
    host = ChildHost()
    try:
        for line in sys.stdin.buffer:
            kind, body = json.loads(line)
            if kind == "load":
                host.prepare_worker(body)
            reply = host.worker.serve_request(kind, body)
            host.set_timeout(float("inf"))  # this timeout must not abort the next request
            close_figures()
            host.send_message("reply", reply)
    except MissingPackageError as error:
        info: MissingPackageInfo = {"name": error.name, "error_message": error.error_message}
        host.exit_with_message("missing-package", info)
    except MemoryError:
        host.abort("memory")
    except Exception as error:  # the worker catches every exception of student code
        host.exit_with_message("internal-error", repr(error))
    os._exit(0)
