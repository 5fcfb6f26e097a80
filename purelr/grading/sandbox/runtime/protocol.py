"""The JSON that a runner and its worker exchange.

A request is a list of its kind and its body. Each gets one reply:

    ["load", Job]          LoadReply
    ["call", CallRequest]  a list with an Outcome for each case
    ["tool", ToolRequest]  whatever the tool returns

A child process wraps each reply in a Message, and may send other Messages before it. The child
never imports this module, so kinds are literal strings here. The runner converts them to enums.
"""

from typing import Any, Literal, TypedDict

RequestKind = Literal["load", "call", "tool"]
Request = list[Any]  # [RequestKind, body]

# A "writefile" is the body of a notebook cell under %%writefile.
FileKind = Literal["module", "notebook", "writefile"]
AbortReasonValue = Literal["timeout", "plotting", "memory", "output", "tool", "slow"]
DiagnosticKindValue = Literal[
    "unread", "syntax-error", "notebook-command", "raised", "stopped", "skipped", "rebound"
]


class JobFile(TypedDict):
    names: list[str]  # of all the submitted files that have this code
    kind: FileKind
    cells: dict[str, str]  # source code, by a label that is unique within the job


class JobExercise(TypedDict):
    """The fields of an ExerciseSpec that the worker needs."""

    buggy_source: str | None
    in_place: bool
    compares_arguments: bool


class Job(TypedDict):
    """Everything that a worker is told before it loads a submission. It has no expected values."""

    files: list[JobFile]
    exercises: dict[str, JobExercise]
    given_sources: dict[str, str]
    data_files: dict[str, str]  # the assignment's files by name, in hexadecimal
    allowed_imports: list[str]
    withheld_names: list[str]
    package_directories: list[str]
    timeout_seconds: float  # for each top-level statement
    memory_mb: float
    output_mb: float
    # The supervisor varies the rest between sessions.
    late_imports: list[str]  # modules that an earlier session needed after it was locked
    aborted_steps: dict[str, str]  # the diagnostic text for each LoadStep to skip, by its key
    skips_unneeded: bool  # whether to skip the statements that no answer needs
    reference_overrides: dict[str, str]  # source code, by exercise name
    tool: str  # a module name, or ""


class CallRequest(TypedDict):
    name: str
    file_index: int
    cases: list[Any]  # the packed arguments of each call
    timeout_seconds: float  # for all the cases together
    # At most one of these selects another version of the answer. See `runner.Answer`.
    rollback_index: int | None
    source: str


class ToolRequest(TypedDict):
    name: str
    file_index: int
    payload: Any  # passed to the tool
    timeout_seconds: float


class RebindingInfo(TypedDict):
    name: str
    statement_index: int
    location: str
    old_location: str


class AnswerInfo(TypedDict):
    name: str
    file_index: int
    student_id: str
    dependencies: list[str]
    parameters: list[str]
    location: str
    rebindings: list[RebindingInfo]
    later_uses: list[RebindingInfo]


class DiagnosticInfo(TypedDict):
    kind: DiagnosticKindValue
    text: str


class LoadReply(TypedDict):
    answers: list[AnswerInfo]
    student_id: str
    diagnostics: list[DiagnosticInfo]
    load_errors: dict[str, DiagnosticInfo]
    stubs: list[str]
    is_slow: bool  # whether later sessions should skip the unneeded statements


class LoadStep(TypedDict):
    """Parsing one file or executing one statement. A later session skips it if it is aborted."""

    key: str
    location: str


class AbortInfo(TypedDict):
    reason: AbortReasonValue
    location: str
    case_index: int


class MissingPackageInfo(TypedDict):
    name: str
    error_message: str


class ThreadDeadline(TypedDict):
    thread_id: int
    cpu_seconds: float


MessageKind = Literal[
    "reply",  # content: the reply to the current request
    "heartbeat",  # content: None
    "step",  # content: the LoadStep that is about to start
    # On Windows, the child asks the parent to enforce its limits.
    "deadline",  # content: ThreadDeadline
    "memory-limit",  # content: the number of further bytes to allow
    # The child exits after any of these.
    "abort",  # content: AbortInfo
    "late-import",  # content: the name of the module
    "missing-package",  # content: MissingPackageInfo
    "internal-error",  # content: the repr of an exception in purelr's own code
]


class Message(TypedDict):
    """One line of output from a child process."""

    kind: MessageKind
    content: Any
    cpu_seconds: float  # used by the child so far, not counting imports
