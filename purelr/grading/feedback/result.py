"""The result of checking a submission: a verdict on each exercise, and diagnostics."""

from __future__ import annotations

__lazy_modules__ = ["purelr.grading.repair"]

from collections.abc import Iterable
from typing import NamedTuple

from ...common.diagnostics import Diagnostic
from ...common.formatting import escape_unprintable
from ..repair import Repair
from ..scoring.case_runs import Abort
from ..scoring.scores import ExerciseScore, PendingReason, Status
from ..spec import ExerciseSpec, sum_points


class Message(NamedTuple):
    """One line of feedback. Code and tests identify it by `kind`, and never by `text`."""

    kind: str
    text: str


class Observation(NamedTuple):
    """A relation between an answer's results and the expected ones that holds in every case."""

    kind: str
    text: str
    advice: str = ""
    value: object = None  # the relation's parameter, such as a factor or an offset
    item_kinds: tuple[str, ...] = ()  # if each item of the result has a relation of its own

    @property
    def involves_factor(self) -> bool:
        """Whether the result, or an item of it, is off by a constant or length-dependent factor."""
        return not {"constant-factor", "length-factor"}.isdisjoint({self.kind, *self.item_kinds})


class Explanation(NamedTuple):
    """The feedback on one answer: a headline, case details, advice and any diagnosed mistake."""

    headline: Message  # what happened
    details: tuple[str, ...] = ()  # the lines that show the case
    advice: tuple[Message, ...] = ()  # where to look, and what to do
    diagnosis: str | None = None  # the name of a known mistake, or of two joined by " + "

    def add_advice(self, advice: Iterable[Message]) -> Explanation:
        """Return a copy of this explanation with `advice` appended."""
        return self._replace(advice=(*self.advice, *advice))


def make_explanation(kind: str, headline: str, advice: Iterable[str] = ()) -> Explanation:
    """Return an explanation whose headline and lines of advice share one kind."""
    messages = tuple(Message(kind, text) for text in advice)
    return Explanation(Message(kind, headline), advice=messages)


CORRECT = make_explanation("correct", "")


def explain_abort(abort: Abort) -> Explanation:
    """Return an explanation whose headline gives the location and description of `abort`."""
    location = abort.location or "When it is called"
    return make_explanation(abort.reason, f"{location}: {abort.description}")


class Verdict(NamedTuple):
    """The score of one exercise, and its explanation.

    `message` and each item of `details` and `advice` are single lines.
    """

    exercise: ExerciseSpec
    status: Status
    score: float = 0
    message: str = ""
    details: tuple[str, ...] = ()
    advice: tuple[str, ...] = ()
    diagnosis: str | None = None
    blamed_dependencies: tuple[str, ...] = ()
    pending_reason: PendingReason | None = None
    answer_text: str = ""  # what the student wrote, for the person who must decide
    repair: Repair | None = None  # `advice` shows only where its edits are
    kind: str = ""  # of `message`
    advice_kinds: tuple[str, ...] = ()  # one for each line of `advice`
    observation: Observation | None = None

    @classmethod
    def from_score(cls, score: ExerciseScore, explanation: Explanation) -> Verdict:
        return cls(
            exercise=score.exercise,
            status=score.status,
            score=score.score,
            message=explanation.headline.text,
            details=explanation.details,
            advice=tuple(message.text for message in explanation.advice),
            diagnosis=explanation.diagnosis,
            blamed_dependencies=score.blamed_dependencies,
            pending_reason=score.pending_reason,
            answer_text=score.answer_text,
            kind=explanation.headline.kind,
            advice_kinds=tuple(message.kind for message in explanation.advice),
        )

    @property
    def name(self) -> str:
        return self.exercise.name

    @property
    def line_numbers(self) -> list[int]:
        """The sorted numbers of the lines that the repair edits, or [] if there is no repair."""
        return sorted({edit.line_number for edit in self.repair.line_edits}) if self.repair else []

    @property
    def needs_review(self) -> bool:
        """Whether the exercise is worth points and needs a manual score."""
        return self.pending_reason not in (None, PendingReason.SECRET) and self.exercise.points > 0

    @property
    def explanation(self) -> str:
        """The message, details and advice, one per line, with unprintable characters escaped."""
        return "\n".join(map(escape_unprintable, [self.message, *self.details, *self.advice]))

    @property
    def text(self) -> str:
        """The explanation, followed by further reading if the answer does not pass."""
        if self.status == Status.PASSED or not self.exercise.further_reading:
            return self.explanation
        return f"{self.explanation}\nSee: {self.exercise.further_reading}"


class CheckResult(NamedTuple):
    """The verdicts, diagnostics and flags from checking one submission."""

    verdicts: tuple[Verdict, ...]
    diagnostics: tuple[Diagnostic, ...] = ()  # for the student: skipped files and statements
    flags: tuple[Diagnostic, ...] = ()  # for the instructor: see scoring/flags.py
    student_ids: tuple[str, ...] = ()  # more than one if the student's files disagree
    file_names: tuple[str, ...] = ()  # of the files that were read
    first_to_fix: str | None = None  # an exercise name

    @property
    def score(self) -> float:
        return sum_points(verdict.score for verdict in self.verdicts)

    @property
    def max_score(self) -> float:
        return sum_points(verdict.exercise.points for verdict in self.verdicts)

    @property
    def has_all_passed(self) -> bool:
        """Whether every exercise has the status PASSED."""
        return all(verdict.status == Status.PASSED for verdict in self.verdicts)

    @property
    def student_id(self) -> str:
        """The first student id in the submission, or "" if it has none."""
        return self.student_ids[0] if self.student_ids else ""
