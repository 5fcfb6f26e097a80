"""Each student's feedback file: the checker's verdicts, with the manual scores and comments."""

import os
import re
import sys
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO

from ...common.formatting import format_list
from ..feedback.report import format_load_diagnostics, format_verdict, join_paragraphs
from ..feedback.result import CheckResult, Verdict
from ..scoring.scores import Status
from ..spec import AssignmentSpec, ExerciseSpec
from .formatting import escape_multiline, format_points
from .grades import Grade
from .lms import services
from .lms.feedback_formats import encode_feedback, write_zip_member
from .lms.gradebook import Lms
from .lms.matching import Submitter
from .manual_scores import TOTAL, ManualScore

WINDOWS_DEVICE_PATTERN = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)$")

UPLOAD_ORDER_WARNING = (
    "upload gradebook.csv to Moodle first, and feedback.zip after it. In the other order, Moodle "
    "takes the worksheet to be out of date, and skips its grades."
)
DEFERRED_WARNING = (
    "feedback for Moodle is held back until the mark is final, for {students}. "
    "It is in the folder feedback."
)
UNDELIVERABLE_WARNING = (
    "the LMS cannot be told who gets the feedback of {students}. "
    "Hand it back yourself, from the folder feedback."
)


def render_feedback(spec: AssignmentSpec, grade: Grade, result: CheckResult | None) -> str:
    """Return the text of one student's feedback file. `result` is None if the checker failed."""
    if grade.total is None:
        total_text = "not marked yet. Ask your instructor."
    else:
        total_text = f"{format_points(grade.total)} of {format_points(spec.points)} points"
        if grade.pending_count:
            total_text += " so far. A person has yet to finish the marking."

    def get_manual_scores(exercise_name: str) -> list[ManualScore]:
        return [row for row in grade.manual_scores if row.exercise_name == exercise_name]

    verdicts: Sequence[Verdict | None] = result.verdicts if result else [None] * len(spec.exercises)
    exercise_texts = [
        render_exercise_feedback(exercise, verdict, get_manual_scores(exercise.name))
        for exercise, verdict in zip(spec.exercises, verdicts, strict=True)
    ]
    paragraphs = [
        f"{spec.title}\n{grade.submission.student}: {total_text}",
        "\n".join(render_adjustments(get_manual_scores(TOTAL))),
        format_load_diagnostics(result) if result else "",
        "\n".join(filter(None, exercise_texts)),
    ]
    return join_paragraphs(*paragraphs) + "\n"


def render_exercise_feedback(
    exercise: ExerciseSpec, verdict: Verdict | None, manual_scores: Sequence[ManualScore]
) -> str:
    """Return the feedback text for `exercise`, including the comments in `manual_scores`.

    A manual score replaces `verdict` in the headline. If it is less than `exercise.points`, and
    `verdict` is neither passed nor pending, the verdict's text is appended. Return "" if there is
    neither a manual score nor a verdict.
    """
    comment_lines = [f"    {line}" for row in manual_scores for line in render_comment(row.comment)]
    score = next((row.score for row in manual_scores if row.score is not None), None)
    if score is None:
        return "\n".join([format_verdict(verdict), *comment_lines]) if verdict else ""
    headline = (
        f"Your marker gave {format_points(score)} of {format_points(exercise.points)} points."
    )
    has_full_score = score == exercise.points
    lines = [f"{'✓' if has_full_score else '•'} {exercise.name}   {headline}", *comment_lines]
    if (
        verdict
        and verdict.status != Status.PASSED
        and not verdict.pending_reason
        and not has_full_score
    ):
        lines.append("    Before that, the checker had said:")
        lines += [f"      {line}" for line in verdict.text.split("\n")]
    return "\n".join(lines)


def render_adjustments(adjustments: Iterable[ManualScore]) -> Iterator[str]:
    """Yield the lines that describe `adjustments` to the total, and their comments."""
    for adjustment in adjustments:
        if adjustment.score:
            points = format_points(abs(adjustment.score))
            change = f"added {points} to" if adjustment.score > 0 else f"took {points} off"
            yield f"Your marker {change} your total."
        yield from render_comment(adjustment.comment)


def render_comment(comment: str) -> list[str]:
    """Return `comment` as lines with a "Comment:" label and a hanging indent, or [] if empty."""
    if not comment:
        return []
    first_line, *other_lines = escape_multiline(comment).split("\n")
    return [f"Comment: {first_line}", *(f"         {line}" for line in other_lines)]


class FeedbackSpool:
    """Stores the feedback texts of a class in a temporary file instead of in memory."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.extents: dict[int, tuple[int, int]] = {}  # (offset, length), by submission index

    def write(self, submission_index: int, feedback: str) -> None:
        """Append `feedback` to the file, and record its extent under `submission_index`."""
        offset = self.file.seek(0, os.SEEK_END)
        self.extents[submission_index] = offset, self.file.write(feedback.encode())

    def read(self, submission_index: int) -> bytes:
        """Return the feedback stored under `submission_index`, encoded as UTF-8."""
        offset, length = self.extents[submission_index]
        self.file.seek(offset)
        return self.file.read(length)


def write_feedback_files(
    output_directory: Path, grades: Sequence[Grade], spool: FeedbackSpool
) -> list[str]:
    """Write each student's file to feedback/ in `output_directory`, and return any warnings.

    Also write feedback.zip if an LMS can deliver at least one of the files. The warnings give the
    order of uploads to Moodle, and list the LMS submissions whose feedback is not in the zip.
    """
    feedback_directory = output_directory / "feedback"
    feedback_directory.mkdir()
    submitters = [grade.submission.submitter for grade in grades]
    for index, file_name in enumerate(generate_feedback_file_names(submitters)):
        (feedback_directory / file_name).write_bytes(spool.read(index))

    zip_paths: dict[int, str] = {}  # by submission index
    deferred, undeliverable = [], []
    for index, grade in enumerate(grades):
        submitter = grade.submission.submitter
        path = services.get_feedback_path(submitter, grade.match)
        if not path:
            if submitter.lms:
                undeliverable.append(grade.submission.student)
        elif is_in_moodle_worksheet(grade) and grade.pending_count:
            # A feedback file would make the row stale, so Moodle would skip its grade later.
            deferred.append(grade.submission.student)
        else:
            zip_paths[index] = path
    if zip_paths:
        write_feedback_zip(output_directory / "feedback.zip", zip_paths, spool)

    warnings = []
    if any(is_in_moodle_worksheet(grades[index]) for index in zip_paths):
        warnings.append(UPLOAD_ORDER_WARNING)
    if deferred:
        warnings.append(DEFERRED_WARNING.format(students=format_list(deferred)))
    if undeliverable:
        warnings.append(UNDELIVERABLE_WARNING.format(students=format_list(undeliverable)))
    return warnings


def is_in_moodle_worksheet(grade: Grade) -> bool:
    """Whether `grade` is matched to at least one row of a Moodle worksheet."""
    return grade.submission.submitter.lms == Lms.MOODLE and bool(grade.members)


def generate_feedback_file_names(submitters: Iterable[Submitter]) -> Iterator[str]:
    """Yield a portable, case-insensitively unique .txt file name for each of `submitters`."""
    encoding = sys.getfilesystemencoding()
    used_stems = set()
    for submitter in submitters:
        name = submitter.name.encode(encoding, "replace")[:100].decode(encoding, "ignore")
        stem = re.sub(r"[^\w-]+", "_", f"{name} {submitter.id[:40]}").strip("_-") or "student"
        if WINDOWS_DEVICE_PATTERN.match(stem):
            stem += "_"
        unique_stem, count = stem, 1
        while unique_stem.casefold() in used_stems:
            count += 1
            unique_stem = f"{stem}-{count}"
        used_stems.add(unique_stem.casefold())
        yield f"{unique_stem}.txt"


def write_feedback_zip(path: Path, zip_paths: Mapping[int, str], spool: FeedbackSpool) -> None:
    """Write a zip to `path` with the feedback in `spool`.

    `zip_paths` maps a submission's index to its member name, whose suffix selects the format.
    """
    with zipfile.ZipFile(path, "w") as archive:
        for index, name in zip_paths.items():
            write_zip_member(archive, name, encode_feedback(spool.read(index).decode(), name))
