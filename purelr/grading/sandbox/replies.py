"""Validate and sanitize the replies and messages of a worker, which student code could forge.

Anything that violates its schema counts as a crash. Text is truncated, and escaped to one line.
"""

import json
from typing import Any, cast

from ...common.diagnostics import Diagnostic
from ...common.formatting import escape_unprintable
from ...common.schema import (
    BOOLEAN,
    COUNT,
    STRING,
    Constraint,
    DictOf,
    ListOf,
    OneOf,
    Record,
    SchemaError,
    Validator,
    make_mismatch_error,
)
from ..outcome import Outcome
from ..serialization import MAX_DEPTH, MAX_INT_BITS, TAG, is_valid_tagged_dict
from .runner import AbortReason, Answer, ExecutionAborted, LoadDiagnosticKind, LoadResult, Rebinding
from .runtime.protocol import AnswerInfo, Job, LoadReply, Message, MessageKind

MAX_TEXT_LENGTH = 600
MAX_JSON_DEPTH = 3 * MAX_DEPTH  # a tagged dict takes three levels of JSON


def sanitize_text(value: Any) -> str:
    """Validate that `value` is a string, and return it truncated to MAX_TEXT_LENGTH."""
    text: str = STRING(value)
    return text[:MAX_TEXT_LENGTH]


def sanitize_line(value: Any) -> str:
    """Validate a string, truncate it, and escape line breaks and other unprintable characters."""
    return escape_unprintable(sanitize_text(value))


def sanitize_student_id(value: Any) -> str:
    """Validate a student id, and escape it to ASCII.

    A student's by-hand variants are selected by the escaped id, so the escaping must never change.
    """
    return ascii(STRING(value))[1:-1]


def is_normalized(value: Any, depth: int = 0) -> bool:
    """Whether parsed JSON has a form that `normalize_result` can return."""
    cls = type(value)
    if depth > MAX_JSON_DEPTH or (cls is int and value.bit_length() > MAX_INT_BITS):
        return False
    if cls is dict:
        if TAG in value and not (value[TAG] in ("set", "dict") and is_valid_tagged_dict(value)):
            return False
        value = value.values()
    elif cls is not list:
        return True
    for item in value:  # noqa: SIM110 (all() is slower, and this runs for every outcome)
        if type(item) is not float and not is_normalized(item, depth + 1):
            return False
    return True


INTEGER = Constraint("an integer", lambda value: type(value) is int)
FLOAT = Constraint("a float", lambda value: type(value) is float)
FLAG = Constraint("true", lambda value: value is True)
ANY_VALUE = Constraint("any value", lambda value: True)

VALUE_INFO = Record({"type": sanitize_line, "text": sanitize_line}, optional={"length": COUNT})
VARIABLES = DictOf(VALUE_INFO)


def sanitize_variables(value: Any) -> dict[str, Any]:
    """Validate the variables of a frame, and sanitize their names."""
    return {sanitize_line(name): info for name, info in VARIABLES(value).items()}


FRAME_INFO = Record(
    {
        **dict.fromkeys(["function", "file", "text"], sanitize_line),
        "line": INTEGER,
        "values": sanitize_variables,
    }
)
EXCEPTION_INFO = Record(
    {
        **dict.fromkeys(["text", "message", "cause", "location"], sanitize_line),
        "frames": ListOf(FRAME_INFO),
    }
)
VALUE_OUTCOME = Record(
    {"value": Constraint("a normalized value", is_normalized)},
    optional={"mutates_arguments": FLAG, "is_iterator": FLAG, "printed": sanitize_text},
)
UNSUPPORTED_OUTCOME = Record({"unsupported": sanitize_line}, optional={"printed": sanitize_text})
EXCEPTION_OUTCOME = Record(
    {"raises": sanitize_line, "exception": EXCEPTION_INFO}, optional={"printed": sanitize_text}
)


def sanitize_outcome(outcome: Any) -> Any:
    """Return `outcome` sanitized. Raise SchemaError unless it is a well-formed Outcome."""
    if type(outcome) is not dict:
        raise make_mismatch_error("an object", outcome)
    if "value" in outcome:
        is_plain_value = len(outcome) == 1 and is_normalized(outcome["value"])  # the fast path
        return outcome if is_plain_value else VALUE_OUTCOME(outcome)
    return (UNSUPPORTED_OUTCOME if "unsupported" in outcome else EXCEPTION_OUTCOME)(outcome)


CALL_REPLY = ListOf(sanitize_outcome)

DIAGNOSTIC_INFO = Record({"kind": LoadDiagnosticKind, "text": sanitize_line})
REBINDING_INFO = Record(
    {**dict.fromkeys(["name", "location", "old_location"], sanitize_line), "statement_index": COUNT}
)
ANSWER_INFO = Record(
    {
        "name": STRING,
        "file_index": COUNT,
        "student_id": sanitize_student_id,
        "dependencies": ListOf(STRING),
        "parameters": ListOf(sanitize_line),
        "location": sanitize_line,
        "rebindings": ListOf(REBINDING_INFO),
        "later_uses": ListOf(REBINDING_INFO),
    }
)
LOAD_REPLY = Record(
    {
        "answers": ListOf(ANSWER_INFO),
        "student_id": sanitize_student_id,
        "diagnostics": ListOf(DIAGNOSTIC_INFO),
        "load_errors": DictOf(DIAGNOSTIC_INFO),
        "stubs": ListOf(sanitize_line),
        "is_slow": BOOLEAN,
    }
)

MESSAGE_CONTENTS: dict[MessageKind, Validator] = {
    "reply": ANY_VALUE,  # its schema depends on the request
    "heartbeat": ANY_VALUE,
    "step": Record({"key": STRING, "location": sanitize_line}),
    "deadline": Record({"thread_id": COUNT, "cpu_seconds": FLOAT}),
    "memory-limit": COUNT,
    "abort": Record({"reason": AbortReason, "location": sanitize_line, "case_index": INTEGER}),
    "late-import": sanitize_line,
    "missing-package": Record({"name": sanitize_line, "error_message": sanitize_line}),
    "internal-error": sanitize_line,
}
MESSAGE = Record({"kind": OneOf(*MESSAGE_CONTENTS), "content": ANY_VALUE, "cpu_seconds": FLOAT})


def parse_message(line: bytes) -> Message:
    """Return the message in a line of a child's output. Raise ExecutionAborted if it is invalid."""
    try:
        message = MESSAGE(json.loads(line))
        content = MESSAGE_CONTENTS[message["kind"]](message["content"])
    except (ValueError, RecursionError):
        raise ExecutionAborted(AbortReason.CRASH) from None
    return {"kind": message["kind"], "content": content, "cpu_seconds": message["cpu_seconds"]}


def parse_call_reply(reply: object, case_count: int, redact: bool) -> list[Outcome]:
    """Return the `case_count` outcomes in `reply`. Raise ExecutionAborted if it is invalid.

    With `redact`, drop each outcome's printed output and exception details, into which student code
    could have copied a reference override.
    """
    try:
        outcomes: list[Outcome] = CALL_REPLY(reply)
        if len(outcomes) != case_count:
            raise SchemaError(f"has {len(outcomes)} outcomes for {case_count} cases")
    except ValueError:
        raise ExecutionAborted(AbortReason.CRASH) from None
    if redact:
        for outcome in outcomes:
            outcome.pop("printed", None)
            outcome.pop("exception", None)
    return outcomes


def parse_load_reply(reply: object, job: Job) -> LoadResult:
    """Return the result of loading `job`. Raise ExecutionAborted if `reply` is invalid."""
    try:
        fields = cast(LoadReply, LOAD_REPLY(reply))
        answers = {
            (info["name"], info["file_index"]): build_answer(info, job)
            for info in fields["answers"]
        }
    except ValueError:
        raise ExecutionAborted(AbortReason.CRASH) from None
    return LoadResult(
        list(answers.values()),
        fields["student_id"],
        [Diagnostic(**info) for info in fields["diagnostics"]],
        {name: Diagnostic(**info) for name, info in fields["load_errors"].items()},
        fields["stubs"],
    )


def build_answer(info: AnswerInfo, job: Job) -> Answer:
    """Return the Answer for `info`. Raise SchemaError if `job` lacks its exercise or its file."""
    name, file_index = info["name"], info["file_index"]
    if name not in job["exercises"] or file_index >= len(job["files"]):
        raise SchemaError(f"has an unknown answer: {name!r} in file {file_index}")
    return Answer(
        name,
        file_index,
        info["student_id"],
        tuple(exercise for exercise in job["exercises"] if exercise in info["dependencies"]),
        job["files"][file_index]["names"][0],
        tuple(info["parameters"]),
        info["location"],
        tuple(Rebinding(**rebinding) for rebinding in info["rebindings"]),
        tuple(Rebinding(**use) for use in info["later_uses"]),
    )
