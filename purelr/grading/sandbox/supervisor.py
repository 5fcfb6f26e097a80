"""The logic that both runners share: restarting after an abort, and bounding a student's time.

Only CPU time can cost points. A run that ends for any other reason is retried once. If the retry
fails too, the behaviour of the code is unknown, and GraderError is raised.
"""

import os
import sys
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ..outcome import Outcome
from ..spec import AssignmentSpec
from ..submission.files import SourceFile
from .job import build_job
from .replies import parse_call_reply, parse_load_reply
from .runner import AbortReason, Answer, ExecutionAborted, GraderError, LoadResult
from .runtime.imports import MissingPackageError
from .runtime.protocol import CallRequest, Job, LoadStep, Request, ToolRequest

# The CPU time of one student. It grows in proportion if any timeout is longer than the baseline.
MAX_TOTAL_SECONDS = 45
BASELINE_TIMEOUT_SECONDS = 2
# From a number of full timeouts that have expired, to the factor by which later timeouts shrink.
TIMEOUT_BACKOFF = {0: 1, 8: 1 / 4, 12: 1 / 20}
MIN_TIMEOUT_SECONDS = 0.1
MAX_LATE_IMPORTS = 60

Stage = Literal["load", "call"]
SessionRole = Literal["main", "auxiliary"]


class SessionInterrupted(Exception):
    """A wall-clock timeout or an external signal ended a session. The code may not be at fault."""


class LateImportError(Exception):
    """A library imported a module after the sandbox was locked. The message is its name."""


class Session(ABC):
    """A worker with one loaded copy of a submission. It is unusable after a request raises."""

    last_step: LoadStep | None = None

    @abstractmethod
    def send_request(self, request: Request, timeout_seconds: float) -> Any:
        """Send `request` to the worker, and return its reply, which is not yet validated."""

    @abstractmethod
    def close(self) -> None:
        """End the worker, and release its resources."""


@dataclass(frozen=True)
class SessionOptions:
    """How a session differs from the main one: in its trusted code, or in what it skips."""

    reference_overrides: dict[str, str] = field(default_factory=dict)
    tool: str = ""
    skipped_steps: tuple[str, ...] = ()  # by key

    @property
    def role(self) -> SessionRole:
        return (
            "auxiliary" if self.reference_overrides or self.tool or self.skipped_steps else "main"
        )


class Supervisor(ABC):
    """Implements Runner on top of sessions, which a subclass creates."""

    def __init__(self, spec: AssignmentSpec, sources: list[SourceFile]) -> None:
        self.spec = spec
        self.job, self.unread_diagnostics = build_job(spec, sources)
        timeouts = [
            spec.timeout_seconds,
            *(exercise.timeout_seconds for exercise in spec.exercises),
        ]
        self.max_cpu_seconds = MAX_TOTAL_SECONDS * max(1, max(timeouts) / BASELINE_TIMEOUT_SECONDS)
        self.cpu_seconds = 0.0  # used by loading and calls
        self.tool_cpu_seconds = 0.0
        # A reduced timeout counts as the corresponding fraction of a full one.
        self.expired_timeouts: dict[Stage, float] = {"load": 0.0, "call": 0.0}
        self.sessions: dict[SessionRole, Session] = {}
        self.auxiliary_options: SessionOptions | None = None

    @abstractmethod
    def create_session(self) -> Session:
        """Return a session that has not loaded the submission yet."""

    def load_submission(self) -> LoadResult:
        """Load the submission in a new main session, and return its answers and diagnostics.

        Existing sessions are closed first. If there are no readable files, no session is started.
        """
        if not self.job["files"]:
            return LoadResult(diagnostics=self.unread_diagnostics)
        self.close()
        self.sessions["main"], result = self.start_session(SessionOptions())
        return replace(result, diagnostics=self.unread_diagnostics + result.diagnostics)

    def call_answer(
        self,
        answer: Answer,
        cases: list[Any],
        timeout_seconds: float,
        reference_overrides: dict[str, str] | None = None,
    ) -> list[Outcome]:
        """Return the outcome of `answer` on each of `cases`, as the Runner protocol specifies.

        `timeout_seconds` is reduced if many earlier calls have timed out.
        """
        allowed_seconds = self.apply_backoff(timeout_seconds, "call")
        skipped_steps = tuple(f"{answer.file_index}.{index}" for index in answer.skipped_indexes)
        options = SessionOptions(dict(reference_overrides or {}), skipped_steps=skipped_steps)
        body = CallRequest(
            name=answer.name,
            file_index=answer.file_index,
            cases=cases,
            timeout_seconds=allowed_seconds,
            rollback_index=answer.rollback_index,
            source=answer.source,
        )
        try:
            reply = self.send_with_retries(["call", body], allowed_seconds, options)
            return parse_call_reply(reply, len(cases), redact=bool(reference_overrides))
        except ExecutionAborted as abort:
            self.close_session(options.role)
            is_timeout = abort.reason == AbortReason.TIMEOUT
            if is_timeout:
                full_timeout_seconds = self.spec.get_exercise(answer.name).timeout_seconds
                self.expired_timeouts["call"] += allowed_seconds / full_timeout_seconds
            raise replace(
                abort,
                timeout_seconds=allowed_seconds,
                has_reduced_timeout=is_timeout and allowed_seconds < timeout_seconds,
            ) from None

    def run_tool(self, tool: str, answer: Answer, request: Any, timeout_seconds: float) -> Any:
        """Run the module `tool` on `answer`, and return its result, as `Runner.run_tool` specifies.

        All tool runs together are limited to the student's remaining CPU time. Their time is
        tracked in `tool_cpu_seconds`, so it does not reduce the time available for scoring.
        """
        body = ToolRequest(
            name=answer.name,
            file_index=answer.file_index,
            payload=request,
            timeout_seconds=timeout_seconds,
        )
        scoring_cpu_seconds = self.cpu_seconds
        try:
            self.charge_cpu_time(self.tool_cpu_seconds)
            options = SessionOptions(tool=tool)
            return self.send_with_retries(["tool", body], timeout_seconds, options)
        except ExecutionAborted as abort:
            raise replace(abort, timeout_seconds=timeout_seconds) from None
        except GraderError as error:  # a tool only adds feedback, so the scores remain valid
            raise ExecutionAborted(AbortReason.TOOL, str(error)) from None
        finally:
            self.tool_cpu_seconds = self.cpu_seconds - scoring_cpu_seconds
            self.cpu_seconds = scoring_cpu_seconds

    def close(self) -> None:
        self.close_session("auxiliary")
        self.close_session("main")

    def close_session(self, role: SessionRole) -> None:
        if role in self.sessions:
            self.sessions.pop(role).close()

    def apply_backoff(self, timeout_seconds: float, stage: Stage) -> float:
        """Return `timeout_seconds`, reduced if many timeouts have expired in this `stage`."""
        expired_count = self.expired_timeouts[stage]
        factor = min(factor for count, factor in TIMEOUT_BACKOFF.items() if count <= expired_count)
        return min(timeout_seconds, max(factor * timeout_seconds, MIN_TIMEOUT_SECONDS))

    def send_with_retries(
        self, request: Request, timeout_seconds: float, options: SessionOptions
    ) -> Any:
        """Send `request` to a session with `options`, and return the reply.

        Start the session if necessary, and restart it after each failure that `prepare_retry`
        accepts.
        """
        role = options.role
        if role == "auxiliary" and options != self.auxiliary_options:
            self.close_session(role)  # student code could have kept a reference override
            self.auxiliary_options = options
        retried_types: set[type[BaseException]] = set()
        while True:
            if role not in self.sessions:
                self.sessions[role], _ = self.start_session(options)
            try:
                return self.sessions[role].send_request(request, timeout_seconds)
            except Exception as failure:
                self.close_session(role)
                if not self.prepare_retry(failure, retried_types):
                    raise

    def start_session(self, options: SessionOptions) -> tuple[Session, LoadResult]:
        """Load the submission in a new session, and return the session and its LoadResult.

        After a retryable failure or an aborted load step, update the job and start again.
        """
        job: Job = {
            **self.job,
            "reference_overrides": options.reference_overrides,
            "tool": options.tool,
        }
        if options.role == "auxiliary":  # its aborts must not affect the main session
            job["aborted_steps"] = job["aborted_steps"] | dict.fromkeys(options.skipped_steps, "")
        full_timeout_seconds = max(self.spec.timeout_seconds, MIN_TIMEOUT_SECONDS)
        retried_types: set[type[BaseException]] = set()
        while True:
            job["timeout_seconds"] = seconds = self.apply_backoff(full_timeout_seconds, "load")
            session = self.create_session()
            try:
                reply = session.send_request(["load", job], seconds)
                result = parse_load_reply(reply, job)
            except BaseException as failure:
                session.close()
                if self.prepare_retry(failure, retried_types):
                    continue
                if not isinstance(failure, ExecutionAborted):
                    raise
                update_job_after_abort(job, session.last_step, failure)
                if failure.reason == AbortReason.TIMEOUT:
                    self.expired_timeouts["load"] += seconds / full_timeout_seconds
            else:
                if options.role == "main":  # so that slow unneeded statements run at most once
                    self.job["skips_unneeded"] = job["skips_unneeded"] or reply["is_slow"]
                return session, result

    def charge_cpu_time(self, seconds: float) -> None:
        """Add `seconds` to the student's CPU time. Raise GraderError if that exceeds the limit."""
        self.cpu_seconds += seconds
        if self.cpu_seconds > self.max_cpu_seconds:
            raise GraderError(
                f"the code needs more than {self.max_cpu_seconds:g} s of processor time in all, so "
                "checking was stopped. Remove old copies of the work, and any slow code outside "
                "the functions."
            )

    def prepare_retry(
        self, failure: BaseException, retried_types: set[type[BaseException]]
    ) -> bool:
        """Record `failure`, and return whether to repeat the request in a new session.

        A late import is added to the job. A crash or an interruption is added to `retried_types`,
        and is retried once, because its cause may be external. Raise GraderError for a missing
        package, too many late imports, or a second interruption.
        """
        match failure:
            case MissingPackageError():
                raise GraderError(self.format_install_instructions(failure)) from None
            case LateImportError():
                if len(self.job["late_imports"]) >= MAX_LATE_IMPORTS:
                    raise GraderError("the code makes a library import too many modules.") from None
                self.job["late_imports"].append(str(failure))
                return True
            case SessionInterrupted() if SessionInterrupted in retried_types:
                raise GraderError(
                    "the code was tried twice, and did not get to run to its end. The computer may "
                    "be too busy or short of memory, or the code waits for something. Try again."
                ) from None
            case SessionInterrupted() | ExecutionAborted(reason=AbortReason.CRASH):
                is_first_failure = type(failure) not in retried_types
                retried_types.add(type(failure))
                return is_first_failure
        return False

    def format_install_instructions(self, error: MissingPackageError) -> str:
        """Return a message that names the missing package and the pip command to install it."""
        python = "py" if sys.platform == "win32" else os.path.basename(sys.executable or "python3")
        # No versions are pinned, because an older Python may have no build of the instructor's.
        packages = " ".join(self.spec.packages) or error.name
        return (
            f"this assignment uses {error.name}, and this Python cannot import it "
            f"({error.error_message}). Install it with: {python} -m pip install {packages}"
        )


def update_job_after_abort(job: Job, step: LoadStep | None, abort: ExecutionAborted) -> None:
    """Update `job` to skip the unneeded statements, and also `step` unless `abort.reason` is SLOW.

    Raise GraderError if `step` is None or already skipped, because a restart would fail again.
    """
    if step is None or step["key"] in job["aborted_steps"]:
        raise GraderError(f"the code could not be loaded ({abort.reason}).") from None
    if abort.reason != AbortReason.SLOW:
        description = replace(abort, timeout_seconds=job["timeout_seconds"]).describe_reason()
        job["aborted_steps"][step["key"]] = f"{abort.location or step['location']}: {description}"
    job["skips_unneeded"] = True
