"""The code that runs in Pyodide. `scripts/worker.js` calls `dispatch_request` for each request.

Requests and responses are JSON, with the TypedDicts below as their schemas. Nothing here depends
on a browser, so tests call it directly.
"""

import ast
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Literal, TypedDict

from ...common.formatting import escape_unprintable
from ...course import ASSIGNMENT
from ...grading.authoring.build import build_spec
from ...grading.feedback.hints import build_hints
from ...grading.feedback.result import CheckResult
from ...grading.pipeline import check_submission
from ...grading.policy import Policy
from ...grading.sandbox.local import LocalRunner, LocalSession
from ...grading.sandbox.runtime.protocol import Request
from ...grading.scoring.scores import Status
from ...grading.spec import AssignmentSpec
from ...grading.submission.files import WORKBOOK_FILE, SourceFile
from ..repl import run_statements

EXAMPLE_TIMEOUT_SECONDS = 15
# The watchdog allows this much longer than the checker, whose own timeout can report the line.
WATCHDOG_GRACE_SECONDS = 3

# Sets the page's watchdog, which terminates this interpreter after that many seconds without a
# message. None restores the page's default timeout.
WatchdogSetter = Callable[[float | None], object]


class RunRequest(TypedDict):
    """Run `code` as at the REPL, after running each item of `setupCode` silently."""

    action: Literal["run"]
    setupCode: list[str]
    code: str


class StatementOutput(TypedDict):
    source: str
    output: str


class RunResponse(TypedDict):
    statements: list[StatementOutput]


class CheckRequest(TypedDict):
    """Check the answer to one exercise."""

    action: Literal["check"]
    exerciseName: str
    sources: dict[str, str]  # the code of every editor by its name, in workbook order
    trace: bool


class LineLocation(TypedDict):
    editorName: str
    lineNumber: int  # 1-based, within that editor


class CheckResponse(TypedDict):
    """The fields of a Verdict, with the hints, diagnostics and flags that the page needs."""

    status: str
    message: str
    details: list[str]
    advice: list[str]
    faultyLines: list[LineLocation]  # the lines that a repair changes
    blamedDependencies: Sequence[str]
    hints: Sequence[str]
    diagnostics: list[str]  # those that the verdict does not already include
    canTrace: bool  # whether to offer a step-by-step trace
    shouldShowOutput: bool  # whether to run the editor's code and show what it prints


def dispatch_request(request_json: str, set_watchdog: WatchdogSetter) -> str:
    """Execute the RunRequest or CheckRequest in `request_json`, and return its JSON response."""
    request: RunRequest | CheckRequest = json.loads(request_json)
    if request["action"] == "check":
        return json.dumps(check_exercise(request, set_watchdog))
    return json.dumps(run_example(request, set_watchdog))


def run_example(request: RunRequest, set_watchdog: WatchdogSetter) -> RunResponse:
    """Run the request's "setupCode" and then its "code" in one namespace.

    Return the source and the output of each statement of "code" only. The watchdog is set to
    EXAMPLE_TIMEOUT_SECONDS before each setup item and before "code".
    """
    namespace: dict[str, object] = {"__name__": "__main__"}
    for code in request["setupCode"]:
        set_watchdog(EXAMPLE_TIMEOUT_SECONDS)
        list(run_statements(code, namespace))
    set_watchdog(EXAMPLE_TIMEOUT_SECONDS)
    steps = run_statements(request["code"], namespace)
    return {"statements": [{"source": step.source, "output": step.output} for step in steps]}


@dataclass(frozen=True)
class EditorWorkbook(SourceFile):
    """A source file with one cell for each editor, so that a location names an editor's line."""

    editors: tuple[tuple[str, str], ...]  # (name, code)

    def get_code_cells(self) -> list[tuple[str, str]]:
        """Return (editor name, code) for each editor, with the code normalized as a file's is."""
        return [
            (editor_name, code)
            for editor_name, text in self.editors
            for _, code in SourceFile(self.name, text.encode(errors="replace")).get_code_cells()
        ]


class WatchdogSession(LocalSession):
    """A LocalSession that sets the page's watchdog while student code runs.

    LocalSession can abort a loop, but only the watchdog can abort one long operation such as
    10**10**10. A tool request keeps the watchdog's longer default timeout, because a tool runs
    after scoring, and terminating the worker on a slow device would lose the verdict.
    """

    def __init__(
        self, charge_cpu_time: Callable[[float], None], set_watchdog: WatchdogSetter
    ) -> None:
        super().__init__(charge_cpu_time)
        self.set_watchdog = set_watchdog
        self.is_running_tool = False

    def set_timeout(self, seconds: float) -> None:
        """Set the timeout to `seconds`. Unless a tool is running, also set the watchdog.

        The watchdog expires WATCHDOG_GRACE_SECONDS after the timeout.
        """
        super().set_timeout(seconds)
        if not self.is_running_tool:
            self.set_watchdog(seconds + WATCHDOG_GRACE_SECONDS)

    def send_request(self, request: Request, timeout_seconds: float) -> Any:
        """Return the reply to `request`, and then restore the watchdog's default timeout."""
        self.is_running_tool = request[0] == "tool"
        try:
            return super().send_request(request, timeout_seconds)
        finally:
            self.set_watchdog(None)


class WatchdogRunner(LocalRunner):
    """A LocalRunner that runs student code in a WatchdogSession."""

    def __init__(
        self, set_watchdog: WatchdogSetter, spec: AssignmentSpec, sources: list[SourceFile]
    ) -> None:
        super().__init__(spec, sources)
        self.set_watchdog = set_watchdog

    def create_session(self) -> WatchdogSession:
        return WatchdogSession(self.charge_cpu_time, self.set_watchdog)


@cache
def get_course_spec() -> AssignmentSpec:
    """Return the spec of the built-in assignment, which is built on the first call."""
    return build_spec(ASSIGNMENT)


def check_exercise(request: CheckRequest, set_watchdog: WatchdogSetter) -> CheckResponse:
    """Check one exercise as `purelr check --only` does, with the editors as the submission."""
    spec = get_course_spec()
    policy = Policy.from_check_options(spec, only=request["exerciseName"], trace=request["trace"])
    workbook = EditorWorkbook(WORKBOOK_FILE, b"", tuple(request["sources"].items()))
    result = check_submission(spec, [workbook], partial(WatchdogRunner, set_watchdog), policy)
    [verdict] = result.verdicts
    line_edits = verdict.repair.line_edits if verdict.repair else ()
    shows_case = bool(verdict.details) and not verdict.exercise.disclosure
    answer_code = dict(workbook.get_code_cells())[verdict.name]
    return {
        "status": verdict.status,
        "message": escape_unprintable(verdict.message),
        "details": [*map(escape_unprintable, verdict.details)],
        "advice": [*map(escape_unprintable, verdict.advice)],
        "faultyLines": [
            {"editorName": edit.file, "lineNumber": edit.line_number} for edit in line_edits
        ],
        "blamedDependencies": verdict.blamed_dependencies,
        "hints": build_hints(verdict.exercise, verdict),
        "diagnostics": [
            diagnostic.text
            for diagnostic in result.diagnostics
            if diagnostic.text not in verdict.explanation
        ],
        "canTrace": shows_case and verdict.status != Status.PASSED and not policy.trace,
        "shouldShowOutput": should_show_output(answer_code, result),
    }


def should_show_output(code: str, result: CheckResult) -> bool:
    """Whether `code` has a top-level call, such as `print(dot([1], [2]))`, and is safe to run.

    The checker discards the output of such calls, so the page runs `code` again as an example.
    That is unsafe if the checker aborted or skipped any top-level statement.
    """
    if any(diagnostic.kind in ("stopped", "skipped") for diagnostic in result.diagnostics):
        return False
    try:
        statements = ast.parse(code).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return any(
        isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call)
        for statement in statements
    )
