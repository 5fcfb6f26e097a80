"""One student's grade: the automatic scores, the manual scores that override them, and flags."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from ...common.diagnostics import Diagnostic
from ..feedback.result import CheckResult, Verdict
from ..scoring.scores import PendingReason, Status
from ..spec import AssignmentSpec, ExerciseKind, sum_points
from .lms.gradebook import LATE_FLAG, LmsFlag, Member
from .lms.matching import GradebookMatch
from .manual_scores import TOTAL, AnswerChange, ManualScore, compare_answer
from .merge_evidence import Merge
from .submission_discovery import Submission

# Code that the checker could not read, such as a link or a damaged file, may deserve more points.
UNREAD_CODE_FLAGS = ("unread", "no-code")
TOTAL_REVIEW_PROMPT = "Give the points to add to the total, or 0 to keep it as it is."
# An answer cell of marks.csv that starts like this holds a prompt, and no text of the student's.
NO_ANSWER_PREFIXES = ("There is no answer in the code.", "Not marked: ")


class GradeFlag(StrEnum):
    """The kinds of flag that a grade may have, besides those from the checker and the LMS."""

    PENDING = "waiting"
    SEVERAL_STUDENTS = "several-students"
    UNGRADED = "not-marked"
    MANUALLY_GRADED = "marked-by-person"
    CHANGED_ANSWER = "changed"
    BLANK_ID = "blank-id"
    REPEATED_ID = "repeated-id"
    UNKNOWN_ID = "unknown-id"


SEVERAL_STUDENTS_FLAG = Diagnostic(GradeFlag.SEVERAL_STUDENTS, "may be several students' work")


class Grade(NamedTuple):
    """The scores, total and flags of one submission."""

    submission: Submission
    match: GradebookMatch | None  # None if there is no gradebook
    scores: tuple[float | None, ...]  # one per exercise; None if it has no score yet
    total: float | None  # of the scores so far; None if the submission is ungraded
    flags: tuple[Diagnostic, ...]
    manual_scores: tuple[ManualScore, ...]  # this student's rows of marks.csv
    pending_count: int  # how many of those rows still need a score
    diagnoses: tuple[tuple[str, str], ...] = ()  # (exercise name, mistake name)
    student_id: str | None = None  # None if no answer depends on it

    @property
    def members(self) -> tuple[Member, ...]:
        """The gradebook members who get this grade."""
        return self.match.members if self.match else ()


def build_grade(
    spec: AssignmentSpec,
    submission: Submission,
    match: GradebookMatch | None,
    result: CheckResult,
    manual_scores: Sequence[ManualScore],
) -> Grade:
    """Return the grade for the checker's `result`, overridden by this student's `manual_scores`.

    An exercise or total that needs manual review is pending until `manual_scores` has its score.
    """
    overrides = get_score_overrides(manual_scores)
    # The text to show for each item that needs a manual score, by exercise name or TOTAL.
    review_texts = {
        verdict.name: verdict.answer_text for verdict in result.verdicts if verdict.needs_review
    }
    scores = [
        overrides.get(verdict.name, None if verdict.name in review_texts else verdict.score)
        for verdict in result.verdicts
    ]
    flags = [*collect_lms_flags(submission, match), *result.flags]
    if submission.merge == Merge.DOUBTFUL:
        flags.append(SEVERAL_STUDENTS_FLAG)
    has_lost_points = any(
        verdict.score < verdict.exercise.points
        for verdict in result.verdicts
        if verdict.name not in overrides and verdict.name not in review_texts
    )
    total_review_flags = [
        flag
        for flag in flags
        if flag.kind in (LmsFlag.DRAFT, GradeFlag.SEVERAL_STUDENTS)
        or (flag.kind in UNREAD_CODE_FLAGS and has_lost_points)
    ]
    if total_review_flags:
        review_texts[TOTAL] = format_total_prompt(total_review_flags[0])
    pending_names = [name or "the total" for name in review_texts if name not in overrides]
    if pending_names:
        flags.append(
            Diagnostic(GradeFlag.PENDING, f"waiting for a person: {', '.join(pending_names)}")
        )
    attempted = [verdict for verdict in result.verdicts if verdict.status != Status.NOT_ATTEMPTED]
    needs_student_id = attempted and any(exercise.is_personalized for exercise in spec.exercises)
    return Grade(
        submission,
        match,
        tuple(scores),
        total=compute_total(scores, manual_scores),
        flags=(*flags, *build_changed_answer_flags(result.verdicts, review_texts, manual_scores)),
        manual_scores=merge_manual_scores(submission.student, review_texts, manual_scores),
        pending_count=len(pending_names),
        diagnoses=tuple(
            (verdict.name, verdict.diagnosis) for verdict in attempted if verdict.diagnosis
        ),
        student_id=result.student_id if needs_student_id else None,
    )


def build_manual_grade(
    spec: AssignmentSpec,
    submission: Submission,
    match: GradebookMatch | None,
    error_message: str,
    manual_scores: Sequence[ManualScore],
) -> Grade:
    """Return a grade from `manual_scores` alone, for a submission on which the checker failed.

    The grade is flagged with `error_message`. Its total is None until every exercise with points
    has a manual score.
    """
    overrides = get_score_overrides(manual_scores)
    scores = [
        overrides.get(exercise.name, None if exercise.points else 0) for exercise in spec.exercises
    ]
    review_texts = {
        exercise.name: f"Not marked: {error_message}"
        for exercise in spec.exercises
        if exercise.points
    }
    unscored_count = scores.count(None)
    lms_flags = collect_lms_flags(submission, match)
    if draft_flags := [flag for flag in lms_flags if flag.kind == LmsFlag.DRAFT]:
        review_texts[TOTAL] = format_total_prompt(draft_flags[0])
    if unscored_count:
        flag = Diagnostic(GradeFlag.UNGRADED, f"not marked: {error_message}")
    else:
        flag = Diagnostic(GradeFlag.MANUALLY_GRADED, f"marked by a person: {error_message}")
    return Grade(
        submission,
        match,
        tuple(scores),
        total=None if unscored_count else compute_total(scores, manual_scores),
        flags=(*lms_flags, flag),
        manual_scores=merge_manual_scores(submission.student, review_texts, manual_scores),
        pending_count=len(review_texts.keys() - overrides.keys()),
    )


def format_total_prompt(flag: Diagnostic) -> str:
    """Return the text of the row of marks.csv in which a person decides on `flag`."""
    return f"{flag.text.rstrip('.')}. {TOTAL_REVIEW_PROMPT}"


def get_score_overrides(manual_scores: Sequence[ManualScore]) -> dict[str, float]:
    """Return the scores that have been entered in `manual_scores`, by exercise name or TOTAL."""
    return {row.exercise_name: row.score for row in manual_scores if row.score is not None}


def compute_total(scores: Sequence[float | None], manual_scores: Sequence[ManualScore]) -> float:
    """Return the sum of `scores` and the adjustments in `manual_scores`, but at least 0."""
    adjustments = [row.score for row in manual_scores if row.exercise_name == TOTAL]
    return max(0, sum_points(score or 0 for score in [*scores, *adjustments]))


def collect_lms_flags(submission: Submission, match: GradebookMatch | None) -> list[Diagnostic]:
    """Return the distinct flags from the submission's paths, `match`, and its gradebook rows."""
    flags = [LATE_FLAG] if submission.submitter.is_late else []
    if match:
        flags += [*match.flags, *(flag for member in match.members for flag in member.flags)]
    return list(dict.fromkeys(flags))


def merge_manual_scores(
    student: str, review_texts: Mapping[str, str], manual_scores: Sequence[ManualScore]
) -> tuple[ManualScore, ...]:
    """Return the rows to write to marks.csv for `student`.

    Rows of `manual_scores` are kept if they have a score or a comment. Each text in `review_texts`
    becomes the `answer_text` of the kept rows for its key (an exercise name or TOTAL), or of a new
    unscored row if that key has no kept row.
    """
    filled_rows = [row for row in manual_scores if row.score is not None or row.comment]
    review_rows = []
    for name, text in review_texts.items():
        rows = [row for row in filled_rows if row.exercise_name == name]
        review_rows += [
            row._replace(answer_text=text) for row in rows or [ManualScore(student, name)]
        ]
    return (*review_rows, *(row for row in filled_rows if row.exercise_name not in review_texts))


def build_changed_answer_flags(
    verdicts: Sequence[Verdict],
    review_texts: Mapping[str, str],
    manual_scores: Sequence[ManualScore],
) -> list[Diagnostic]:
    """Return a flag for each written answer that differs from the text that was manually scored.

    `review_texts` holds the text that marks.csv would now show, by exercise name.
    """
    written_verdicts = {
        verdict.name: verdict
        for verdict in verdicts
        if verdict.exercise.kind == ExerciseKind.WRITTEN
    }
    flags = []
    for row in manual_scores:
        verdict = written_verdicts.get(row.exercise_name)
        if not verdict or row.score is None or not row.answer_text:
            continue
        has_answer = verdict.pending_reason == PendingReason.WRITTEN
        if not has_answer and row.answer_text.startswith(NO_ANSWER_PREFIXES):
            continue
        change = compare_answer(
            row.answer_text, review_texts.get(verdict.name, verdict.answer_text)
        )
        if change != AnswerChange.UNCHANGED:
            verb = "changed" if change == AnswerChange.CHANGED else "may have changed"
            text = f"answer {verb} since it was marked: {verdict.name}"
            flags.append(Diagnostic(GradeFlag.CHANGED_ANSWER, text))
    return flags
