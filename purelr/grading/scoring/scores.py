"""The results of scoring. They hold decisions, and no text for the student."""

from enum import StrEnum
from typing import NamedTuple

from ...common.diagnostics import Diagnostic
from ..sandbox.runner import AbortReason
from ..spec import ExerciseSpec
from .case_runs import Abort, CaseRun
from .dependencies import DependencyStatus


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_ATTEMPTED = "not-attempted"
    ERROR = "error"
    TIMEOUT = "timeout"


class PendingReason(StrEnum):
    """Why a score is not final."""

    SECRET = "secret"  # the spec lacks the answer, so only its shape was checked
    WRITTEN = "written"  # a person must read the answer
    DISAGREE = "disagree"  # the student gave several different answers
    OUT_OF_TIME = "out-of-time"  # the student's other answers used up the time budget
    OTHER_VERSION = "other-version"  # the handout had other numbers or options than the spec
    NOT_RUN = "not-run"  # an answer is, or may be, somewhere that is not run
    BETTER_VERSION = "better-version"  # a version that is not the last would earn more


class Whereabouts(StrEnum):
    """Why an OverlookedAnswer was not the one that was scored."""

    REPLACED = "replaced"  # a later statement rebinds it, or a global that it uses
    CHANGED_DATA = "changed-data"  # later statements may change a list or table that it reads
    TEXT_CELL = "text-cell"
    ATTACHMENT = "attachment"
    COMMENT = "comment"
    MISNAMED = "misnamed"
    NOT_EXECUTED = "not-executed"  # as in a class, a string, or a block that does not run
    UNREACHABLE = "unreachable"  # it is below the `raise NotImplementedError` of the stub
    STATED = "stated"  # a variable or a text cell, in place of the function
    UNSEARCHED = "unsearched"  # an attachment that may hold it


class OverlookedAnswer(NamedTuple):
    """Where a person can find work that the score does not reflect."""

    whereabouts: Whereabouts
    location: str  # for REPLACED, that of the earlier binding, which is "" for a built-in
    name: str = ""  # the name that is defined there
    replacement_location: str = ""  # of the statement that counted instead


class ExerciseScore(NamedTuple):
    """The status and points earned for one exercise, with the run that determined them."""

    exercise: ExerciseSpec
    status: Status
    score: float = 0
    pending_reason: PendingReason | None = None
    case_run: CaseRun | None = None  # of the answer that was scored, if there is one
    # Only for a function:
    earned_parts: tuple[bool, ...] = ()
    dependencies: DependencyStatus = DependencyStatus()
    # Only when a person must decide:
    conflicting_runs: tuple[CaseRun, ...] = ()
    answer_text: str = ""  # a written answer
    overlooked: OverlookedAnswer | None = None

    @property
    def name(self) -> str:
        return self.exercise.name

    @property
    def blamed_dependencies(self) -> tuple[str, ...]:
        """The names of the faulty dependencies to which a failure of this answer is attributed.

        An answer that earned its points by follow-through blames all its faulty dependencies.
        """
        dependencies = self.dependencies
        return dependencies.faulty if self.status == Status.PASSED else dependencies.blamed


class Scorecard(NamedTuple):
    """The scores, instructor flags and student ids of one submission."""

    scores: tuple[ExerciseScore, ...]  # in the order of the exercises
    flags: tuple[Diagnostic, ...]
    student_ids: tuple[str, ...]  # more than one if the student's files disagree


def get_abort_status(abort: Abort) -> Status:
    return Status.TIMEOUT if abort.reason == AbortReason.TIMEOUT else Status.ERROR
