"""Render the results of a class: grades.csv, and the statistics and guides in report.txt."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence

from ...common.csv_output import escape_all_formulas
from ...common.formatting import format_count, format_number
from ..spec import AssignmentSpec, ExerciseKind
from .formatting import escape_line, format_excel_csv, format_points, format_score_cell
from .grades import Grade
from .submission_discovery import Download

HISTOGRAM_BIN_COUNT = 5
MAX_BAR_LENGTH = 40
MAX_LISTED_MISTAKES = 8


def format_grades_csv(spec: AssignmentSpec, grades: Sequence[Grade]) -> str:
    """Return the text of grades.csv: a row for each grade, with a column for each exercise."""
    # Users' programs read these titles, so they must never change.
    exercise_names = [exercise.name for exercise in spec.exercises]
    rows = [["student", "score", "max_score", *exercise_names, "flags"]]
    for grade in grades:
        student = escape_all_formulas(grade.submission.student)
        score_cells = map(format_score_cell, [grade.total, spec.points, *grade.scores])
        flags = escape_all_formulas(escape_line("; ".join(flag.text for flag in grade.flags)))
        rows.append([student, *score_cells, flags])
    return format_excel_csv(rows)


def format_class_summary(spec: AssignmentSpec, grades: Sequence[Grade]) -> str:
    """Return a text report of the distribution of totals, the pass rates and common mistakes.

    The statistics exclude any of `grades` that has no total.
    """
    graded = [grade for grade in grades if grade.total is not None]
    title = f"{spec.title}: {len(graded)} of {format_count(len(grades), 'student')} marked"
    if not graded:
        return title
    sections = [
        [title, *format_grade_distribution(spec, graded)],
        format_pass_rates(spec, graded),
        format_common_mistakes(spec, graded),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def format_grade_distribution(spec: AssignmentSpec, grades: Sequence[Grade]) -> list[str]:
    """Return lines with summary statistics and a histogram of the totals in `grades`.

    Return [] if `spec` has no points.
    """
    if not spec.points:
        return []
    totals = [grade.total or 0 for grade in grades]
    qualifier = ", so far" if any(grade.pending_count for grade in grades) else ""
    lines = [
        f"Out of {format_points(spec.points)}{qualifier}: lowest {format_number(min(totals))}, "
        f"median {format_number(statistics.median(totals))}, mean {statistics.fmean(totals):.1f}, "
        f"highest {format_number(max(totals))}",
        "",
    ]
    # Rounding keeps float error from moving a total that is on a boundary into the lower bin.
    bin_counts = Counter(
        min(int(round(HISTOGRAM_BIN_COUNT * total / spec.points, 9)), HISTOGRAM_BIN_COUNT - 1)
        for total in totals
    )
    bin_percent = 100 // HISTOGRAM_BIN_COUNT
    for index in range(HISTOGRAM_BIN_COUNT):
        label = f"{bin_percent * index}–{bin_percent * (index + 1)}%"
        bar = "█" * math.ceil(MAX_BAR_LENGTH * bin_counts[index] / len(totals))
        lines.append(f"  {label:>8} {bin_counts[index]:>4} {bar}".rstrip())
    return lines


def format_pass_rates(spec: AssignmentSpec, grades: Sequence[Grade]) -> list[str]:
    """Return report lines with the percentage of students who got full points, per exercise.

    Each percentage counts only the `grades` with a score for that exercise. An exercise is omitted
    if it has no points or no scores, or is written and has pending scores.
    """
    lines = []
    for index, exercise in enumerate(spec.exercises):
        scores = [grade.scores[index] for grade in grades if grade.scores[index] is not None]
        is_pending = exercise.kind == ExerciseKind.WRITTEN and len(scores) < len(grades)
        if scores and exercise.points and not is_pending:
            lines.append(f"  {scores.count(exercise.points) / len(scores):>4.0%}  {exercise.name}")
    return ["Pass rates", *lines] if lines else []


def format_common_mistakes(spec: AssignmentSpec, grades: Sequence[Grade]) -> list[str]:
    """Return report lines with the count, exercise and slide of the most frequent mistakes.

    Return [] if no mistake was diagnosed in `grades`.
    """
    lines = []
    counts = Counter(diagnosis for grade in grades for diagnosis in grade.diagnoses)
    for (exercise_name, mistake_name), count in counts.most_common(MAX_LISTED_MISTAKES):
        slide = spec.get_exercise(exercise_name).slide
        slide_reference = f". Teach again: {slide}" if slide else ""
        lines.append(f"  {count:>4}  {exercise_name}: {mistake_name}{slide_reference}")
    return ["Commonest mistakes", *lines] if lines else []


def format_file_counts(download: Download) -> str:
    """Return a line with the numbers of all files, students' files and ignored files."""
    student_count, ignored_count = download.student_file_count, len(download.ignored_files)
    return (
        f"Files: {student_count + ignored_count:,} in all, {student_count:,} from students, "
        f"{ignored_count:,} ignored"
    )


def format_ignored_files(download: Download) -> str:
    """Return a section with each ignored file of `download` and its reason, or "" if none."""
    lines = [f"  {escape_line(file.name)}: {file.ignore_reason}" for file in download.ignored_files]
    return "\n".join(["Ignored files", *lines]) if lines else ""


def format_grading_guides(spec: AssignmentSpec) -> str:
    """Return the task and the secret grading guide of each written exercise that has points."""
    paragraphs = []
    for exercise in spec.exercises:
        if exercise.kind == ExerciseKind.WRITTEN and exercise.points:
            text = f"{exercise.cases[0]}\nGuide: {exercise.grading_guide}"
            lines = [f"  {line}".rstrip() for line in text.splitlines()]
            heading = f"To mark {exercise.name}, from 0 to {format_points(exercise.points)}"
            paragraphs.append("\n".join([heading, *lines]))
    return "\n\n".join(paragraphs)
