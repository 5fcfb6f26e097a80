"""Request a repair from the search tool in the sandbox, and validate its reply."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypedDict, get_args

from ...common.schema import COUNT, STRING, ListOf, OneOf, Record, Validator

if TYPE_CHECKING:
    from ..outcome import Outcome
    from ..sandbox.runner import Answer, Runner
    from ..spec import ExerciseSpec

TOOL_MODULE = f"{__package__}.entry_point"
MAX_EDITED_LINES = 3
MAX_FILE_NAME_LENGTH = 200
MAX_TEXT_LENGTH = 2000
# The search limits itself by counting steps. The timeout is only for a candidate that blocks
# inside a single library call.
TIMEOUT_SECONDS = 20

Action = Literal["change", "move", "delete", "add"]  # "add": code is missing near the line


@dataclass(frozen=True)
class LineEdit:
    """What a repair does to one line, as it is presented to the student."""

    file: str  # a file name, or a notebook cell
    line_number: int
    original_text: str
    action: Action
    hint: str  # a sentence that describes the kind of change without revealing it
    instruction: str  # a sentence that introduces `new_text`
    new_text: str  # one or more lines; empty if the line is deleted


@dataclass(frozen=True)
class Repair:
    """A set of mutations after which an answer passes its cases."""

    line_edits: tuple[LineEdit, ...]  # in source order
    mutation_count: int = 1  # one for each mistake that it fixes


class RepairRequest(TypedDict):
    """The input that the grader sends to the repair tool in the sandbox."""

    cases: list[Any]  # the packed arguments of each case
    expected: list[Outcome]
    relative_tolerance: float
    absolute_tolerance: float
    trusted_names: list[str]  # the exercises that must not be mutated
    has_all_cases: bool  # `cases` includes every case that counts for the score


class RepairReply(TypedDict):
    """The output that the repair tool returns to the grader."""

    line_edits: list[dict[str, str | int]]  # the fields of each LineEdit; empty without a repair
    mutation_count: int


def make_truncating_validator(max_length: int) -> Validator:
    """Return a validator that accepts any string and truncates it to `max_length` characters."""
    return lambda value: STRING(value)[:max_length]


TEXT = make_truncating_validator(MAX_TEXT_LENGTH)
LINE_EDIT_SCHEMA = Record(
    {
        "file": make_truncating_validator(MAX_FILE_NAME_LENGTH),
        "line_number": COUNT,
        "original_text": TEXT,
        "action": OneOf(*get_args(Action)),
        "hint": TEXT,
        "instruction": TEXT,
        "new_text": TEXT,
    }
)
REPLY_SCHEMA = Record({"line_edits": ListOf(LINE_EDIT_SCHEMA), "mutation_count": COUNT})


def find_repair(
    runner: Runner,
    exercise: ExerciseSpec,
    answer: Answer,
    case_indexes: Sequence[int],
    trusted_names: Sequence[str] = (),
) -> Repair | None:
    """Return the cheapest repair found after which `answer` passes the cases at `case_indexes`.

    Return None if there are no cases, no unambiguous repair is found, or the search is aborted.
    `trusted_names` names the exercises that pass, which are never mutated. If the function has a
    syntax error, `answer` needs only its name. The result is deterministic.
    """
    # The sandbox's child process imports this module too, and has no use for `runner`.
    from ..sandbox.runner import ExecutionAborted

    if not case_indexes:
        return None
    request = build_request(exercise, sorted(case_indexes), trusted_names)
    try:
        reply = runner.run_tool(TOOL_MODULE, answer, request, TIMEOUT_SECONDS)
    except ExecutionAborted:
        return None
    return parse_reply(reply)


def build_request(
    exercise: ExerciseSpec, case_indexes: Sequence[int], trusted_names: Sequence[str]
) -> RepairRequest:
    """Return the repair tool's request for the cases of `exercise` at `case_indexes`."""
    # An exercise from a handout has neither a reference solution nor its hidden cases.
    includes_hidden_cases = (
        exercise.get_reference_source is not None or len(exercise.cases) > exercise.visible_count
    )
    return {
        "cases": [exercise.cases[index] for index in case_indexes],
        "expected": [exercise.expected[index] for index in case_indexes],
        "relative_tolerance": exercise.relative_tolerance,
        "absolute_tolerance": exercise.absolute_tolerance,
        "trusted_names": list(trusted_names),
        "has_all_cases": includes_hidden_cases and len(case_indexes) == len(exercise.cases),
    }


def parse_reply(reply: object) -> Repair | None:
    """Return the repair in the tool's `reply`, truncated to MAX_EDITED_LINES line edits.

    Return None if `reply` is invalid or has no line edits.
    """
    try:
        record = REPLY_SCHEMA(reply)
    except ValueError:  # student code shares the tool's process, and may have written the reply
        return None
    line_edits = tuple(LineEdit(**fields) for fields in record["line_edits"][:MAX_EDITED_LINES])
    return Repair(line_edits, record["mutation_count"]) if line_edits else None
