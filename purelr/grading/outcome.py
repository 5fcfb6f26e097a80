"""The outcome of calling a function on one case.

Reference solutions, mutants and students' answers all produce outcomes. They are TypedDicts
because they cross the process boundary as JSON.
"""

from typing import Any, NotRequired, TypedDict


class ValueInfo(TypedDict):
    """A variable's value, described without running any student code."""

    type: str
    text: str  # an abbreviated repr
    length: NotRequired[int]


class FrameInfo(TypedDict):
    """One stack frame of student code."""

    function: str
    file: str
    line: int
    text: str  # the source line
    values: dict[str, ValueInfo]  # by variable name


class ExceptionInfo(TypedDict):
    """An exception that a call raised, with its traceback through student code."""

    text: str  # a one-line summary
    message: str  # str(exception)
    cause: str  # empty, unless the sandbox recognized the cause and `text` explains it
    location: str  # the innermost line of student code, such as "workbook.py, line 3"
    frames: list[FrameInfo]  # outermost first


class Outcome(TypedDict, total=False):
    """The result of one call. Exactly one of `value`, `unsupported` and `raises` is present."""

    value: Any  # the normalized return value
    unsupported: str  # describes a return value that cannot be serialized
    raises: str  # the name of the exception's nearest built-in class
    exception: ExceptionInfo
    mutates_arguments: bool  # present if the call changed arguments that it had to preserve
    is_iterator: bool  # present if `value` was read from an iterator
    printed: str  # the start of the call's output


Outcomes = dict[int, Outcome]  # by case index
