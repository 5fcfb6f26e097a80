"""Serve the load, call and tool requests of either runner, in the student's interpreter.

Scores come from call requests, which hold only arguments and never an expected value.
"""

from __future__ import annotations

import builtins
import io
import sys
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from functools import partial

from ...submission.statements import compile_node, parse_cell
from .access_policy import STUDENT_MODULE_PREFIX, SandboxViolation, apply_patches
from .dependencies import find_referenced_names
from .determinism import DeterministicEnvironment
from .exception_info import build_exception_info
from .imports import RestrictedImporter, import_required_modules
from .loading import Loader
from .program import AnswerKey, Program, get_parameter_names
from .virtual_files import VirtualFileSystem
from .withheld import WithheldFilter

TYPE_CHECKING = False
if TYPE_CHECKING:
    import ast
    from collections.abc import Callable
    from types import CodeType, FrameType
    from typing import Any, NoReturn

    from ...outcome import Outcome
    from .access_policy import Patch
    from .program import LoadedFile
    from .protocol import (
        AbortReasonValue,
        AnswerInfo,
        CallRequest,
        Job,
        LoadReply,
        LoadStep,
        RebindingInfo,
        RequestKind,
        ToolRequest,
    )

MAX_DIAGNOSTICS = 100
MAX_REBINDINGS = 100  # per answer
CAPTURED_OUTPUT_LENGTH = 400
SLOW_LOAD_FRACTION = 0.1  # of the timeout for one statement


class Host(ABC):
    """The services that a worker needs from the process or session that it runs in."""

    @abstractmethod
    def report_step(self, step: LoadStep) -> None:
        """Record that `step` is about to run, so that an abort can be attributed to it."""

    @abstractmethod
    def set_timeout(self, seconds: float) -> None:
        """Arrange to abort the student's code after `seconds` of CPU time from now."""

    @abstractmethod
    def abort(self, reason: AbortReasonValue, location: str = "", case_index: int = -1) -> NoReturn:
        """End the student's code, and make the current request raise ExecutionAborted."""

    def compile_statement(self, node: ast.stmt, cell: str) -> CodeType:
        """Compile one top-level statement of the student's. A subclass may instrument it."""
        return compile_node(node, cell)


class Worker:
    """Loads one submission and calls its functions.

    Before the first request, the host applies the I/O patches, imports the modules, parses the
    files, and applies the runtime patches, in that order.
    """

    def __init__(self, job: Job, host: Host) -> None:
        self.job, self.host = job, host
        self.program = Program(job)
        self.loader = Loader(self.program, job, self.begin_step)
        self.withheld_filter = WithheldFilter(job["withheld_names"])
        self.environment = DeterministicEnvironment()
        self.output = CapturedOutput(job["output_mb"] * 2**20, self.abort_at_frame)
        self.file_system = VirtualFileSystem(
            {name: bytes.fromhex(content) for name, content in job["data_files"].items()}
        )
        self.case_index = -1
        self.load_start_time: float | None = None  # set only while the files are executed

    def make_io_patches(self) -> list[Patch]:
        """Return the patches that replace `open` and the standard streams."""
        return [
            *self.file_system.make_patches(),
            (sys, "stdin", io.StringIO()),
            (sys, "stdout", self.output),
            (sys, "stderr", self.output),
        ]

    def import_modules(self) -> None:
        """Import the job's tool and the modules that student and trusted code need, untimed."""
        job = self.job
        student_source = "\n".join(file.source for file in self.loader.files)
        trusted_sources = [*job["given_sources"].values(), *job["reference_overrides"].values()]
        import_required_modules(
            student_source, "\n".join(trusted_sources), job["allowed_imports"], job["late_imports"]
        )
        if job["tool"]:
            __import__(job["tool"])

    def parse_files(self) -> None:
        self.loader.parse_files(self.host.compile_statement)

    def make_runtime_patches(self) -> list[Patch]:
        """Return the patches that restrict imports and seed randomness.

        They also keep writes in memory, and replace `input`, `breakpoint`, `exit` and `quit`.
        """
        importer = RestrictedImporter(
            self.job["allowed_imports"],
            self.withheld_filter,
            self.environment,
            self.loader.import_student_file,
        )
        return [
            (builtins, "__import__", importer.import_module),
            *self.environment.make_patches(),
            (self.file_system, "intercepts_writes", True),
            (builtins, "input", reject_input),
            (builtins, "breakpoint", lambda: None),
            (builtins, "exit", sys.exit),
            (builtins, "quit", sys.exit),
        ]

    def serve_request(self, kind: RequestKind, body: Any) -> object:
        """Return the reply to one request. protocol.py gives the type of each `body`."""
        match kind:
            case "load":
                return self.load_program()
            case "call":
                return self.call_answer(body)
            case "tool":
                return self.run_tool(body)

    def load_program(self) -> LoadReply:
        """Execute the student's files, and return their answers and diagnostics."""
        program, timeout_seconds = self.program, self.job["timeout_seconds"]
        for file in program.files:
            file.namespace["__builtins__"] = self.withheld_filter.make_builtins()
            # @dataclass looks up the module of its class.
            sys.modules[f"{STUDENT_MODULE_PREFIX}{file.index}"] = file.module
        self.environment.reset()
        self.load_start_time = start_time = time.process_time()
        self.loader.execute_files()
        self.load_start_time = None
        self.host.set_timeout(timeout_seconds)
        student_ids = {file: file.extract_student_id() for file in program.files}
        return {
            "answers": [
                self.build_answer_info(name, file, function, student_ids)
                for name in program.exercises
                for file, function in program.find_answers(name)
            ],
            "student_id": next(filter(None, student_ids.values()), ""),
            "diagnostics": self.loader.diagnostics[:MAX_DIAGNOSTICS],
            "load_errors": {
                name: diagnostic
                for name, diagnostic in program.load_errors.items()
                if name in program.exercises
            },
            "stubs": sorted(program.stubs),
            "is_slow": time.process_time() - start_time > timeout_seconds * SLOW_LOAD_FRACTION,
        }

    def build_answer_info(
        self, name: str, file: LoadedFile, function: Any, student_ids: dict[LoadedFile, str]
    ) -> AnswerInfo:
        """Return the AnswerInfo for `function`, the answer to the exercise `name` in `file`.

        The student id comes from the file that defines `function`, or else the first file with one.
        """
        function_globals = getattr(function, "__globals__", None)
        files = sorted(student_ids, key=lambda other: other.namespace is not function_globals)
        referenced_names = find_referenced_names(self.program, function)
        definition = self.program.find_definition(function)
        later_uses = (
            file.history.find_later_uses(definition, referenced_names) if definition else []
        )
        rebindings: list[RebindingInfo] = [
            {
                "name": rebinding.name,
                "statement_index": rebinding.statement_index,
                "location": rebinding.location,
                "old_location": rebinding.old_location,
            }
            for rebinding in file.history.rebindings
            if rebinding.name == name or rebinding.name in referenced_names
        ]
        return {
            "name": name,
            "file_index": file.index,
            "student_id": next(filter(None, map(student_ids.get, files)), ""),
            "dependencies": [
                other for other in self.program.exercises if other in referenced_names
            ],
            "parameters": get_parameter_names(function),
            "location": definition.location if definition else "",
            "rebindings": rebindings[-MAX_REBINDINGS:],
            "later_uses": [
                {
                    "name": data_name,
                    "statement_index": index,
                    "location": file.statements[index].location,
                    "old_location": "",
                }
                for index, data_name in later_uses
            ],
        }

    def begin_step(self, step: LoadStep, timeout_seconds: float) -> None:
        """Report the load step `step` to the host, start its timeout, and reset the output limit.

        Abort as "slow" if executing the files has already taken more than `timeout_seconds`, unless
        the job already skips the unneeded statements. The next session then skips them.
        """
        self.host.report_step(step)
        start_time = self.load_start_time
        is_slow = start_time is not None and time.process_time() - start_time > timeout_seconds
        if is_slow and not self.job["skips_unneeded"]:
            self.host.abort("slow")
        self.host.set_timeout(timeout_seconds)
        self.output.total_length = 0

    def call_answer(self, request: CallRequest) -> list[Outcome]:
        """Call the version of an answer that `request` selects, and return each case's outcome."""
        name, file = request["name"], self.program.files[request["file_index"]]
        self.begin_request(request["timeout_seconds"])
        patches: list[Patch] = []
        if request["rollback_index"] is not None:
            patches = file.history.make_rollback_patches(request["rollback_index"])
        elif request["source"]:
            patches = [(file.module, name, self.define_function(name, request["source"], file))]
        undo_patches = apply_patches(patches)
        try:
            function = file.namespace.get(name, raise_undefined_answer)
            return self.call_on_cases(name, function, request["cases"])
        finally:
            apply_patches(undo_patches)

    def define_function(self, name: str, source: str, file: LoadedFile) -> Any:
        """Return the function `name` that `source` defines, with the globals of `file`.

        If the definition fails, return a function that raises.
        """
        definitions: dict[str, Any] = {}
        with suppress(BaseException):
            for statement in parse_cell("<other version>", source, self.host.compile_statement):
                exec(statement.code or "", file.namespace, definitions)
        return definitions.get(name, raise_undefined_answer)

    def call_on_cases(self, name: str, function: Any, cases: list[Any]) -> list[Outcome]:
        """Return the outcome of `function`, an answer to the exercise `name`, on each of `cases`.

        A MemoryError in any case aborts the whole request.
        """
        info_builder = partial(build_exception_info, self.program)
        outcomes = []
        for case_index, packed_arguments in enumerate(cases):
            self.case_index = case_index
            self.output.text = ""
            outcome = self.program.call_function(name, function, packed_arguments, info_builder)
            if outcome.get("raises") == "MemoryError":  # too slow to repeat for each case
                self.host.abort("memory", outcome["exception"]["location"], case_index)
            if self.output.text:
                outcome["printed"] = self.output.text
            outcomes.append(outcome)
        return outcomes

    def run_tool(self, request: ToolRequest) -> object:
        """Return the result of the job's tool for an answer, or abort if the tool raises."""
        self.begin_request(request["timeout_seconds"])
        self.output.max_length = float("inf")  # a tool may call the answer thousands of times
        tool = sys.modules[self.job["tool"]]
        answer = AnswerKey(request["name"], request["file_index"])
        try:
            return tool.run_tool(self.program, answer, request["payload"])
        except Exception as error:
            self.host.abort("tool", repr(error))

    def begin_request(self, timeout_seconds: float) -> None:
        """Start the timeout, and reset the simulated environment and the output limit."""
        self.host.set_timeout(timeout_seconds)
        self.environment.reset()
        self.output.total_length = 0

    def abort_at_frame(self, reason: AbortReasonValue, frame: FrameType | None) -> NoReturn:
        """Abort for `reason`, reporting the current case and a location in `frame`'s stack."""
        self.host.abort(reason, self.program.find_abort_location(frame), self.case_index)


class CapturedOutput(io.TextIOBase):
    """A stdout and stderr replacement that keeps a prefix of the output, and limits its length."""

    encoding = "utf-8"

    def __init__(
        self, max_length: float, abort: Callable[[AbortReasonValue, FrameType], None]
    ) -> None:
        self.max_length, self.abort = max_length, abort
        self.total_length = 0
        self.text = ""

    def write(self, text: str) -> int:
        """Return the length of `text`, or abort if the total output now exceeds `max_length`.

        The start of `text` is kept if fewer than CAPTURED_OUTPUT_LENGTH characters are stored.
        """
        self.total_length += len(text)
        if len(self.text) < CAPTURED_OUTPUT_LENGTH:
            self.text += text[:CAPTURED_OUTPUT_LENGTH]
        if self.total_length > self.max_length:
            self.abort("output", sys._getframe())
        return len(text)


def reject_input(*prompt: object) -> NoReturn:
    """Raise SandboxViolation. This replaces the built-in `input`."""
    raise SandboxViolation("input() has nobody to ask. Use the function's arguments.")


def raise_undefined_answer(*arguments: object) -> NoReturn:
    """Raise SandboxViolation. This replaces an answer that only an earlier session defined."""
    raise SandboxViolation("this function was not defined when the file was loaded again.")
