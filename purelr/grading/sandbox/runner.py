"""The interface of a runner, which loads one submission and calls its answers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple, Protocol

from ...common.diagnostics import Diagnostic
from ..outcome import Outcome
from ..spec import AssignmentSpec
from ..submission.files import SourceFile


class AbortReason(StrEnum):
    TIMEOUT = "timeout"
    PLOTTING = "plotting"  # the time for plots ran out, so the code may still be correct
    MEMORY = "memory"
    OUTPUT = "output"
    CRASH = "crash"  # the process died, or sent an invalid message
    TOOL = "tool"  # a tool's own code failed
    SLOW = "slow"  # loading must restart without the unneeded statements


class LoadDiagnosticKind(StrEnum):
    UNREAD = "unread"  # a whole file could not be read
    SYNTAX_ERROR = "syntax-error"
    NOTEBOOK_COMMAND = "notebook-command"  # a .py file has a line such as %matplotlib
    RAISED = "raised"  # a statement raised an exception
    ABORTED = "stopped"  # a statement exceeded a limit, or crashed Python
    SKIPPED = "skipped"  # loading was slow, so the unneeded statements did not run
    REBOUND = "rebound"  # a notebook assigns to a module or function that its answers need


class GraderError(OSError):
    """The grader could not determine what the code does. No score may be based on this."""


@dataclass
class ExecutionAborted(Exception):
    """The student's code exceeded a limit or crashed, and did not finish."""

    reason: AbortReason
    location: str = ""  # such as "workbook.py, line 3"; for AbortReason.TOOL, the error
    case_index: int = -1  # among the cases of the call, or -1 if unknown
    timeout_seconds: float = 0  # the CPU time that it was allowed
    has_reduced_timeout: bool = False  # it got less time than usual, because of earlier timeouts

    def describe_reason(self) -> str:
        """Return the reason as a message for the student."""
        match self.reason:
            case AbortReason.TIMEOUT:
                seconds = f"{self.timeout_seconds:g}"
                return f"out of time after {seconds} s. Is there a loop that never ends?"
            case AbortReason.PLOTTING:
                return "its plots take too long. Is there a plot inside a loop?"
            case AbortReason.MEMORY:
                return "the code asks for more memory than it may have."
            case AbortReason.OUTPUT:
                return "the code prints too much output. Is there a loop that never ends?"
        return "the code crashed Python, or ended it."


class Rebinding(NamedTuple):
    """A top-level statement that replaces an answer, or a global that the answer uses."""

    name: str
    statement_index: int  # among the statements of its file
    location: str
    old_location: str  # of the statement that had bound `name`, or "" for a built-in


class Answer(NamedTuple):
    """A student's function that has the name of an exercise."""

    name: str
    file_index: int  # among the files of the job
    student_id: str
    dependencies: tuple[str, ...]  # the exercises that it calls, directly or indirectly
    file_name: str = ""
    parameters: tuple[str, ...] = ()
    location: str = ""  # of its definition, if that is in the student's code
    rebindings: tuple[Rebinding, ...] = ()
    later_uses: tuple[Rebinding, ...] = ()  # of its global data, which those statements may change
    # To call another version of it, set one of these:
    rollback_index: int | None = None  # undoes the rebindings from this statement onward
    skipped_indexes: tuple[int, ...] = ()  # loads its file again without these statements
    source: str = ""  # a definition that replaces it


@dataclass(frozen=True)
class LoadResult:
    """What a submission defines, and what failed. Each diagnostic has a LoadDiagnosticKind."""

    answers: list[Answer] = field(default_factory=list)
    student_id: str = ""
    diagnostics: list[Diagnostic] = field(default_factory=list)
    load_errors: dict[str, Diagnostic] = field(default_factory=dict)  # by undefined exercise
    stubs: list[str] = field(default_factory=list)  # the exercises that are still as handed out


class Runner(Protocol):
    """Runs the code of one submission. Every timeout is in seconds of CPU time."""

    def load_submission(self) -> LoadResult:
        """Execute the submission's top-level statements, and return its answers and diagnostics.

        Call this before any other method.
        """

    def call_answer(
        self,
        answer: Answer,
        cases: list[Any],
        timeout_seconds: float,
        reference_overrides: dict[str, str] | None = None,
    ) -> list[Outcome]:
        """Return the outcome of `answer` on each case, or raise ExecutionAborted or GraderError.

        `reference_overrides` maps exercise names to source code that replaces the student's
        functions. The outcomes then omit printed output and exception details, which could leak
        that source code.
        """

    def run_tool(self, tool: str, answer: Answer, request: Any, timeout_seconds: float) -> Any:
        """Call the entry point of the module named `tool` in the sandbox, and return its result.

        The entry point is also named `run_tool`. It receives the Program, the AnswerKey of
        `answer`, and `request`, in a session that produces no scores.
        `request` and the result are JSON values. Every failure raises ExecutionAborted.
        """

    def close(self) -> None:
        """End every session, and release its process or restore the interpreter."""


RunnerFactory = Callable[[AssignmentSpec, list[SourceFile]], Runner]
