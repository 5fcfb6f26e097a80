"""LocalRunner runs student code in this interpreter, with no thread, signal or child process.

It is for a browser, where students run only their own code. It has no audit hook and no memory
limit. It aborts infinite loops, but not one long operation such as 10**10**10: for that, the page
must terminate the whole interpreter.
"""

import ast
import builtins
import contextvars
import json
import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from traceback import walk_stack
from types import CodeType, ModuleType
from typing import Any, NoReturn

from ..instrumentation import instrument_node
from .runner import AbortReason, ExecutionAborted
from .runtime.access_policy import STUDENT_MODULE_PREFIX, Patch, apply_patches
from .runtime.protocol import AbortReasonValue, Job, LoadStep, Request, RequestKind
from .runtime.worker import Host, Worker
from .supervisor import Session, Supervisor

HOOK_NAME = "__tick__"  # the built-in that instrumented code calls
HOOK_CALLS_PER_CLOCK_READ = 16  # reading the clock is slow
# A browser's stack holds about 150 calls that pass through C, as in sum(f(x) for x in xs). An
# overflow would terminate the interpreter, so RecursionError must be raised before that.
BROWSER_RECURSION_LIMIT = 140


class LocalRunner(Supervisor):
    """A Runner in which each session is a set of modules in this interpreter."""

    def create_session(self) -> Session:
        return LocalSession(self.charge_cpu_time)


class AbortSignal(BaseException):
    """Unwinds the student's code. If the code catches it, the next hook call raises it again."""


class LocalSession(Session, Host):
    """A worker in this interpreter, which is patched only while a request is being served."""

    def __init__(self, charge_cpu_time: Callable[[float], None]) -> None:
        self.charge_cpu_time = charge_cpu_time
        self.deadline = math.inf
        self.hook_call_count = 0
        self.pending_abort: ExecutionAborted | None = None
        self.context = contextvars.Context()  # isolates settings such as decimal's precision
        self.module_snapshots: dict[ModuleType, dict[str, Any]] = {}  # of the allowed modules

    def send_request(self, request: Request, timeout_seconds: float) -> Any:
        """Serve `request` in this interpreter, charge its CPU time, and return the reply.

        Raise ExecutionAborted if it was aborted. `timeout_seconds` is unused, because the worker
        reads the timeout from `request`.
        """
        kind, body = copy_through_json(request)
        self.request_start_time = time.process_time()
        with suppress(AbortSignal):
            reply = self.context.run(self.serve_request, kind, body)
        self.charge_cpu_time(time.process_time() - self.request_start_time)
        if self.pending_abort:
            raise self.pending_abort
        return copy_through_json(reply)

    def serve_request(self, kind: RequestKind, body: Any) -> object:
        """Return the worker's reply to a request, with the interpreter patched while it runs.

        A load request first creates the worker from `body`.
        """
        if kind == "load":
            self.prepare_worker(body)
        with patch_interpreter(self.patches):
            return self.worker.serve_request(kind, body)

    def prepare_worker(self, job: Job) -> None:
        """Create the worker, import its modules, parse its files, and collect its patches."""
        self.worker = Worker(job, self)
        self.patches = self.worker.make_io_patches()
        with patch_interpreter(self.patches):
            self.worker.import_modules()
            self.request_start_time = time.process_time()  # imports are not charged
            self.worker.parse_files()
        allowed_modules = filter(None, map(sys.modules.get, job["allowed_imports"]))
        self.module_snapshots = {module: dict(vars(module)) for module in allowed_modules}
        self.patches += self.worker.make_runtime_patches()
        self.patches.append((builtins, HOOK_NAME, self.enforce_deadline))

    def close(self) -> None:
        """Unload the student's modules, and restore the original attributes of the allowed modules.

        This undoes assignments such as `math.pi = 3`.
        """
        for module, snapshot in self.module_snapshots.items():
            vars(module).update(snapshot)
        self.module_snapshots = {}
        for name in [name for name in sys.modules if name.startswith(STUDENT_MODULE_PREFIX)]:
            del sys.modules[name]

    def report_step(self, step: LoadStep) -> None:
        """Record `step` as the last step, or raise AbortSignal if an abort is pending."""
        if self.pending_abort:  # the loader caught the signal, as it does any exception
            raise AbortSignal
        self.last_step = step

    def set_timeout(self, seconds: float) -> None:
        self.deadline = time.process_time() + seconds

    def abort(self, reason: AbortReasonValue, location: str = "", case_index: int = -1) -> NoReturn:
        """Record the abort unless one is already pending, and raise AbortSignal."""
        if self.pending_abort is None:
            self.pending_abort = ExecutionAborted(AbortReason(reason), location, case_index)
        raise AbortSignal

    def enforce_deadline(self) -> bool:
        """Raise AbortSignal if an abort is pending or the deadline has passed, or else return True.

        Instrumented code calls this. Only one call in HOOK_CALLS_PER_CLOCK_READ checks the
        deadline.
        """
        self.hook_call_count += 1
        if self.pending_abort:
            raise AbortSignal
        reads_clock = self.hook_call_count % HOOK_CALLS_PER_CLOCK_READ == 0
        if reads_clock and time.process_time() > self.deadline:
            self.worker.abort_at_frame("timeout", sys._getframe(1))
        return True

    def compile_statement(self, node: ast.stmt, cell: str) -> CodeType:
        """Compile `node` with a call to the deadline hook in each loop, comprehension and `def`.

        The tree is patched and then restored, because tools need the student's original, and a
        recursive copy could exceed a browser's recursion limit.
        """
        patches: list[Patch] = [
            (child, field_name, value)
            for child in ast.walk(node)
            if (instrumented := instrument_node(child, HOOK_NAME)) is not child
            for field_name, value in ast.iter_fields(instrumented)
        ]
        undo_patches = apply_patches(patches)
        try:
            return super().compile_statement(node, cell)
        finally:
            apply_patches(undo_patches)


@contextmanager
def patch_interpreter(patches: list[Patch]) -> Iterator[None]:
    """Apply `patches` within the context. In a browser, also set a safe recursion limit.

    On exit, undo the patches, and restore the trace function, the recursion limit and the state of
    the global random number generators.
    """
    with ExitStack() as cleanup:
        cleanup.callback(sys.settrace, sys.gettrace())
        cleanup.callback(sys.setrecursionlimit, sys.getrecursionlimit())
        if sys.platform == "emscripten":
            stack_depth = sum(1 for _ in walk_stack(sys._getframe()))
            sys.setrecursionlimit(stack_depth + BROWSER_RECURSION_LIMIT)
        if random := sys.modules.get("random"):
            cleanup.callback(random.setstate, random.getstate())
        if numpy_random := sys.modules.get("numpy.random"):
            cleanup.callback(numpy_random.set_state, numpy_random.get_state())
        cleanup.callback(apply_patches, apply_patches(patches))
        yield


def copy_through_json(value: object) -> Any:
    """Return a copy of `value` made by a JSON round trip, as between processes."""
    return json.loads(json.dumps(value))
