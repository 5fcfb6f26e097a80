"""Show an answer's variables step by step. tracer.py records them."""

from typing import cast

from ....common.schema import BOOLEAN, COUNT, STRING, ListOf, Record, SchemaError
from ...sandbox.runner import ExecutionAborted, Runner
from ...scoring.case_runs import CaseRun
from ...value_formatting import format_call
from ..exception_messages import format_source_line
from . import tracer
from .tracer import Trace, TraceRequest, TraceStep

MAX_SOURCE_WIDTH = 64
MAX_INDENT_DEPTH = 4
TIMEOUT_FACTOR = 3  # tracing is slower than a plain call

STEPS = ListOf(Record({"line": COUNT, "source": STRING, "depth": COUNT, "effects": ListOf(STRING)}))
TRACE = Record({"head": STEPS, "omitted_count": COUNT, "tail": STEPS, "is_truncated": BOOLEAN})


def trace_case(runner: Runner, case_run: CaseRun, case_index: int) -> tuple[str, ...]:
    """Trace the answer on the case `case_index`, and return a heading and a line per step.

    If tracing fails, return one line that says so.
    """
    exercise, answer = case_run.exercise, case_run.answer
    arguments = exercise.cases[case_index]
    request = TraceRequest(arguments=arguments, skipped_names=list(answer.dependencies))
    timeout_seconds = TIMEOUT_FACTOR * exercise.timeout_seconds
    try:
        trace = TRACE(runner.run_tool(tracer.__name__, answer, request, timeout_seconds))
    except ExecutionAborted as error:
        return (f"The steps cannot be shown: {error.describe_reason()}",)
    except SchemaError:  # student code may have written the reply
        return ("The steps cannot be shown.",)
    heading = f"Step by step, for {format_call(exercise.name, arguments)}:"
    return (heading, *format_trace(cast(Trace, trace)))


def format_trace(trace: Trace) -> list[str]:
    """Return a line for each recorded step, and one for any steps that were omitted."""
    sources = [format_step_source(step) for step in trace["head"] + trace["tail"]]
    width = min(max(map(len, sources), default=0), MAX_SOURCE_WIDTH)
    lines = [format_step(step, width) for step in trace["head"]]
    if trace["is_truncated"]:
        lines.append("It goes on for thousands of steps, so the rest is not shown.")
    elif trace["omitted_count"]:
        lines.append(f"   … {trace['omitted_count']:,} more steps …")
    return lines + [format_step(step, width) for step in trace["tail"]]


def format_step_source(step: TraceStep) -> str:
    """Return the step's numbered source line, indented by its call depth."""
    indent = "    " * min(step["depth"], MAX_INDENT_DEPTH)
    return indent + format_source_line(step["line"], step["source"])


def format_step(step: TraceStep, source_width: int) -> str:
    """Return the source line of `step`, followed by any effects, aligned at `source_width`."""
    source = format_step_source(step)
    return (
        f"{source:{source_width}}   → {', '.join(step['effects'])}" if step["effects"] else source
    )
