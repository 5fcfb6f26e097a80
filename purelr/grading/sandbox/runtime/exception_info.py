"""Describe an exception in student code, with its stack frames and their variables.

The `cause` of an ExceptionInfo is empty, unless its `text` is one of purelr's own explanations:

    refused     the code caused a SandboxViolation
    unfinished  a `raise NotImplementedError` of the starter code is still there
    exit        the code called exit()
    recursion   the code exceeded the recursion limit
    lost        a name is undefined, because the statement that binds it failed
    stub        a name is undefined, because it is an exercise that is still a stub
"""

from __future__ import annotations

import re
from itertools import islice

from ....common.formatting import ValueFormatter, truncate_text
from .access_policy import SandboxViolation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any, Never

    from ...outcome import ExceptionInfo, FrameInfo, ValueInfo
    from .program import Program

MAX_FRAMES_PER_END = 4  # the middle of a deeper stack is omitted
MAX_VARIABLES = 20  # per frame
MAX_MESSAGE_LENGTH, MAX_LINE_LENGTH, MAX_VALUE_LENGTH = 500, 200, 100
MAX_ITEMS, MAX_DEPTH, MAX_INT_BITS = 6, 3, 300  # within one value
MIN_SUGGESTION_LENGTH = 3  # a shorter undefined name resembles too many others
CONTAINER_TYPES = frozenset({list, tuple, set, frozenset, dict})

# The cause and the text, by exception type.
EXPLANATIONS = {
    SystemExit: ("exit", "SystemExit: exit() ends the whole program. Return the result instead."),
    RecursionError: (
        "recursion",
        "RecursionError: the recursion goes too deep. Does it ever reach its base case?",
    ),
    NotImplementedError: (
        "unfinished",
        "the line `raise NotImplementedError` is still there. Delete it.",
    ),
}


def build_exception_info(program: Program, error: BaseException) -> ExceptionInfo:
    """Return the ExceptionInfo for `error`, with only student frames, and clear its traceback."""
    stack, traceback = [], error.__traceback__
    while traceback:
        if traceback.tb_frame.f_code.co_filename in program.files_by_cell:
            stack.append((traceback.tb_frame, traceback.tb_lineno or 0))
        traceback = traceback.tb_next
    error.__traceback__ = None
    location = f"{stack[-1][0].f_code.co_filename}, line {stack[-1][1]}" if stack else ""
    if isinstance(error, MemoryError):
        stack.clear()  # this frees the variables that used up the memory
    del stack[MAX_FRAMES_PER_END:-MAX_FRAMES_PER_END]
    try:
        message = str(error)[:MAX_MESSAGE_LENGTH]
    except BaseException:  # the student may have defined its __str__
        message = "this exception cannot be shown"
    cause, text = summarize_exception(program, error, message)
    if stack and not cause:
        similar_names = find_similar_names(program, get_undefined_name(error), stack[-1][0])
        text += f". Did you mean {' or '.join(similar_names[:2])}?" if similar_names else ""
    return {
        "text": text,
        "message": message,
        "cause": cause,
        "location": location,
        "frames": [build_frame_info(program, frame, line_number) for frame, line_number in stack],
    }


def summarize_exception(program: Program, error: BaseException, message: str) -> tuple[str, str]:
    """Return (cause, one-line summary) for `error`, where `message` is `str(error)`.

    The module docstring lists the causes. The cause is "" for an ordinary exception.
    """
    for exception_type, explanation in EXPLANATIONS.items():
        if isinstance(error, exception_type):
            return explanation
    if isinstance(error, SandboxViolation):
        return "refused", message
    if isinstance(error, MemoryError):
        return "", "MemoryError: the code asks for more memory than it may have."
    name = get_undefined_name(error)
    if name in program.load_errors:
        return "lost", f"{name} is not defined, because of {program.load_errors[name]['text']}"
    if name in program.stubs:
        return "stub", f"{name} is an exercise that you have not done yet."
    return "", f"{type(error).__name__}: {message}" if message else type(error).__name__


def get_undefined_name(error: BaseException) -> str:
    """Return the global name that a NameError reports as undefined, or "" for any other error."""
    if type(error) is NameError:  # a subclass may define `name` as a property
        match error.name, error.args:
            case str(name), [str(message)] if "free variable" not in message:
                return name
    return ""


def find_similar_names(program: Program, undefined_name: str, frame: FrameType) -> list[str]:
    """Return the names in `frame` or among the exercises that resemble `undefined_name`.

    A name matches if it is an anagram, ignoring case and underscores, or has `undefined_name` as an
    underscore-separated token. This avoids difflib, which every child process would have to import.
    """
    if len(undefined_name) < MIN_SUGGESTION_LENGTH:
        return []

    def get_anagram_key(name: str) -> list[str]:
        """Return the sorted lower-case characters of `name`, excluding underscores."""
        return sorted(name.lower().replace("_", ""))

    letters = get_anagram_key(undefined_name)
    return [
        name
        for name in dict.fromkeys([*frame.f_locals, *frame.f_globals, *program.exercises])
        if name not in (undefined_name, frame.f_code.co_name) and not name.startswith("_")
        if get_anagram_key(name) == letters or f"_{undefined_name}_" in f"_{name}_"
    ]


def build_frame_info(program: Program, frame: FrameType, line_number: int) -> FrameInfo:
    """Return the FrameInfo for `frame` at `line_number`: its location, source and variables.

    The variables on that line come first, followed by the other locals, up to MAX_VARIABLES.
    """
    cell = frame.f_code.co_filename
    line = program.get_line(cell, line_number).expandtabs(4).strip()[:MAX_LINE_LENGTH]
    local_variables = {} if frame.f_locals is frame.f_globals else dict(frame.f_locals)
    variables = {**frame.f_globals, **local_variables}
    candidates = dict.fromkeys([*re.findall(r"(?<![\w.])[^\W\d]\w*", line), *local_variables])
    names = [name for name in candidates if name in variables and name.isidentifier()]
    values: dict[str, Any] = {
        name: info for name in names[:MAX_VARIABLES] if (info := build_value_info(variables[name]))
    }
    return {
        "function": frame.f_code.co_name,
        "file": cell,
        "line": line_number,
        "text": line,
        "values": values,
    }


def build_value_info(value: Any) -> ValueInfo | dict[str, Never]:
    """Return the type name, abbreviated text and any length of `value`, or {} for an unsafe type.

    Only the types that SafeValueFormatter supports are safe: others could run student code.
    """
    text = FORMATTER.try_format_value(value, MAX_DEPTH)
    if text is None:
        return {}
    cls = type(value)
    info: ValueInfo = {"type": cls.__name__, "text": truncate_text(text, MAX_VALUE_LENGTH)}
    if cls in CONTAINER_TYPES or cls is str or getattr(value, "ndim", False):
        info["length"] = len(value)
    return info


class SafeValueFormatter(ValueFormatter):
    """Abbreviates built-in and NumPy values without calling any method that a student wrote.

    It dispatches on the exact type. reprlib would dispatch on the type's name, which a student's
    class may share, and would fall back to the value's own `__repr__`.
    """

    def __init__(self) -> None:
        super().__init__(lambda value: repr(float(f"{value:.6g}")), MAX_ITEMS, MAX_DEPTH)
        self.methods_by_type: dict[type, Callable[[Any, int], str]] = {
            float: self.repr_float,
            int: self.repr_int,
            str: self.repr_str,
            list: self.repr_list,
            tuple: self.repr_tuple,
            dict: self.repr_dict,
            set: self.repr_set,
            frozenset: self.repr_set,
            **dict.fromkeys([bool, complex, range, type(None)], self.repr_instance),
        }

    def try_format_value(self, value: Any, level: int) -> str | None:
        """Format `value` to a nesting depth of `level`, or return None for an unsafe type."""
        cls = type(value)
        if method := self.methods_by_type.get(cls):
            return self.fillvalue if level <= 0 and cls in CONTAINER_TYPES else method(value, level)
        if cls.__module__ != "numpy" or not hasattr(cls, "tolist"):
            return None
        if not value.ndim:
            scalar = value.tolist()  # a longdouble returns itself
            return None if type(scalar) is cls else self.try_format_value(scalar, level)
        leading_items = value[(slice(MAX_ITEMS + 1),) * value.ndim].tolist()
        return f"array({self.repr1(leading_items, level)})"

    def repr1(self, value: Any, level: int) -> str:
        """Format an item of a container. An item of an unsafe type becomes an ellipsis."""
        return self.try_format_value(value, level) or self.fillvalue

    def repr_int(self, value: int, level: int) -> str:
        """Return `repr(value)`, or a placeholder if `value` has at least MAX_INT_BITS bits."""
        return repr(value) if value.bit_length() < MAX_INT_BITS else "a huge number"

    def repr_str(self, value: str, level: int) -> str:
        """Return the repr of the first MAX_VALUE_LENGTH characters of `value`."""
        return repr(value[:MAX_VALUE_LENGTH])

    def repr_set(self, value: set[Any] | frozenset[Any], level: int) -> str:
        """Format a set in iteration order, because sorting it could call a student's `__lt__`."""
        items = self.repr_list(list(islice(value, MAX_ITEMS + 1)), level)[1:-1]
        return "{" + items + "}" if value else repr(value)


FORMATTER = SafeValueFormatter()
