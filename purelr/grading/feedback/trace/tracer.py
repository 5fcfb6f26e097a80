"""The tool behind --trace. It records what each statement of an answer changes."""

import ast
import sys
from types import FrameType
from typing import Any, TypedDict

from ...sandbox.runtime.access_policy import SandboxViolation
from ...sandbox.runtime.exception_info import build_value_info
from ...sandbox.runtime.program import AnswerKey, Program

HEAD_LENGTH, TAIL_LENGTH = 40, 10  # the steps that are kept of a long run
MAX_STEPS, MAX_EVENTS = 3_000, 300_000  # a longer run is aborted


class TraceRequest(TypedDict):
    arguments: list[Any]  # packed
    skipped_names: list[str]  # functions that are not traced inside


class TraceStep(TypedDict):
    line: int
    source: str
    depth: int  # 0 in the answer, 1 in a function that it calls, and so on
    effects: list[str]  # such as "x = 1" or "returns 2"


class Trace(TypedDict):
    head: list[TraceStep]
    omitted_count: int
    tail: list[TraceStep]
    is_truncated: bool  # the run was aborted, so there is no tail


class TraceLimitExceeded(BaseException):
    """Aborts a long run. `except Exception` in student code does not catch it."""


def run_tool(program: Program, answer: AnswerKey, request: TraceRequest) -> Trace:
    """Trace `answer` on the arguments in `request`, and return its first and last steps."""
    function = program.get_function(answer)
    tracer = Tracer(program, skipped_names=set(request["skipped_names"]) - {answer.name})

    def call_with_tracing(*arguments: Any) -> Any:
        previous_trace_function = sys.gettrace()
        sys.settrace(tracer.trace_call)
        try:
            return function(*arguments)
        finally:
            sys.settrace(previous_trace_function)

    program.call_function(answer.name, call_with_tracing, request["arguments"])
    head, rest = tracer.steps[:HEAD_LENGTH], tracer.steps[HEAD_LENGTH:]
    tail = [] if tracer.is_over_limit else rest[-TAIL_LENGTH:]
    return Trace(
        head=head, omitted_count=len(rest) - len(tail), tail=tail, is_truncated=tracer.is_over_limit
    )


class Tracer:
    """The trace functions for `sys.settrace`, and the steps that they record."""

    def __init__(self, program: Program, skipped_names: set[str]) -> None:
        self.program, self.skipped_names = program, skipped_names
        self.statement_starts = map_statement_starts(program)
        self.steps: list[TraceStep] = []
        # For each traced frame: its current step, and its variables before that step.
        self.active_frames: dict[FrameType, tuple[TraceStep, dict[str, str]]] = {}
        self.skipped_depth = 0  # the number of active calls that are not traced
        self.event_count = 0
        self.is_raising = False

    @property
    def is_over_limit(self) -> bool:
        return len(self.steps) > MAX_STEPS or self.event_count > MAX_EVENTS

    def trace_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        """Record entry to `frame`, and return its local trace function, or None for library code.

        Skipped functions, lambdas, comprehensions and their callees record no steps.
        """
        code = frame.f_code
        if code.co_filename not in self.program.files_by_cell:
            return None
        is_anonymous = bool(self.active_frames) and code.co_name.startswith("<")
        if self.skipped_depth or is_anonymous or code.co_name in self.skipped_names:
            self.skipped_depth += 1
            return self.count_skipped_event
        step = self.start_step(frame, depth=len(self.active_frames))
        self.active_frames[frame] = step, record_variable_changes(frame, step, old_variables={})
        return self.trace_event

    def count_skipped_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        """Count an event in a skipped frame, and decrement `skipped_depth` when that frame returns.

        Counting lets MAX_EVENTS end an infinite loop that records no steps.
        """
        self.count_event()
        if event == "return":
            self.skipped_depth -= 1
        return self.count_skipped_event

    def trace_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        """Record a new statement, an exception or a return in a traced frame."""
        self.count_event()
        step, old_variables = self.active_frames[frame]
        if event == "line" and self.get_statement_line(frame) == step["line"]:
            return self.trace_event  # the same statement continues
        variables = record_variable_changes(frame, step, old_variables)
        if event == "line":
            self.is_raising = False
            step = self.start_step(frame, step["depth"])
        elif event == "exception" and argument[0] is not StopIteration:
            self.is_raising = True
            error = "an error" if argument[0] is SandboxViolation else argument[0].__name__
            step["effects"].append(f"stops with {error}")
        elif event == "return" and not self.is_raising:
            info = build_value_info(argument)
            text = info["text"] if info else f"a {type(argument).__name__}"
            step["effects"].append(f"returns {text}")
        self.active_frames[frame] = step, variables
        if event == "return":
            del self.active_frames[frame]
        return self.trace_event

    def get_statement_line(self, frame: FrameType) -> int:
        """Return the first line of the statement that `frame` is running."""
        return self.statement_starts.get((frame.f_code.co_filename, frame.f_lineno), frame.f_lineno)

    def start_step(self, frame: FrameType, depth: int) -> TraceStep:
        """Append and return a step, with no effects yet, for the current statement of `frame`."""
        line = self.get_statement_line(frame)
        source = self.program.get_line(frame.f_code.co_filename, line)
        self.steps.append(TraceStep(line=line, source=source, depth=depth, effects=[]))
        return self.steps[-1]

    def count_event(self) -> None:
        """Count one event, and raise TraceLimitExceeded if the run is over a limit."""
        self.event_count += 1
        if self.is_over_limit:
            raise TraceLimitExceeded


def record_variable_changes(
    frame: FrameType, step: TraceStep, old_variables: dict[str, str]
) -> dict[str, str]:
    """Add each local of `frame` that differs from `old_variables` to the effects of `step`.

    Return the current repr of each local by name, excluding those that are unsafe to format.
    """
    variables = {}
    for name, value in frame.f_locals.items():
        if info := build_value_info(value):
            variables[name] = repr(value)  # unabbreviated, so that no change is missed
            if variables[name] != old_variables.get(name):
                step["effects"].append(f"{name} = {info['text']}")
    return variables


def map_statement_starts(program: Program) -> dict[tuple[str, int], int]:
    """Map each (cell, line) to the first line of the innermost statement that contains it."""
    starts = {}
    for statement in (statement for file in program.files for statement in file.statements):
        for node in ast.walk(statement.node) if statement.node else ():  # outer nodes come first
            if isinstance(node, ast.stmt | ast.ExceptHandler):
                for line in range(node.lineno, (node.end_lineno or node.lineno) + 1):
                    starts[statement.cell, line] = node.lineno
    return starts
