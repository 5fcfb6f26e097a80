"""`purelr grade`: grade a class, and write its grades, gradebook and feedback to a directory."""

import argparse
import os
import tempfile
from collections.abc import Sequence
from contextlib import closing

from ..common.formatting import format_count, format_list
from ..grading.classroom import report
from ..grading.classroom.feedback_files import FeedbackSpool, write_feedback_files
from ..grading.classroom.formatting import escape_line, format_points
from ..grading.classroom.gradebook_export import build_gradebook_upload
from ..grading.classroom.grader import GradingJob, grade_submissions
from ..grading.classroom.grades import Grade, GradeFlag
from ..grading.classroom.lms.gradebook import Gradebook, LmsFlag
from ..grading.classroom.lms.matching import GradebookMatch
from ..grading.classroom.lms.services import match_submitters, read_gradebook
from ..grading.classroom.manual_scores import ManualScore, format_manual_scores, read_manual_scores
from ..grading.classroom.merge_evidence import Merge, is_hidden_code
from ..grading.classroom.student_ids import add_student_id_flags
from ..grading.classroom.submission_discovery import OUTPUT_REASON, Download, find_submissions
from ..grading.classroom.versions import OTHER_VERSION_FLAG
from ..grading.policy import Policy
from ..grading.sandbox.child import landlock
from ..grading.submission.entries import CHECKPOINT_REASON, GENERATED_REASON, HIDDEN_REASON
from . import assignments, atomic_write, terminal

# These kinds of flag are also printed, because a grade is missing from the gradebook or may be
# too low.
WARNING_FLAGS = (
    LmsFlag.UNMATCHED,
    LmsFlag.DRAFT,
    LmsFlag.LOCKED,
    LmsFlag.EXCUSED,
    GradeFlag.UNGRADED,
    GradeFlag.CHANGED_ANSWER,
    OTHER_VERSION_FLAG,
)
# These are printed only if the student lost points.
LOST_POINTS_FLAGS = ("unread", "no-code", "no-answer", "answers-disagree")
COMPETING_ANSWER_FLAGS = ("several-answers", "answers-disagree", "several-ids")
# A file that is ignored for one of these reasons is listed only in report.txt, unless it is
# hidden code.
ROUTINE_IGNORE_REASONS = (GENERATED_REASON, CHECKPOINT_REASON, HIDDEN_REASON, OUTPUT_REASON)
MAX_IGNORED_FILE_WARNINGS = 10
NO_LANDLOCK_NOTICE = (
    "This system has no Landlock, so only Python's audit hook keeps students' code from your files."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `purelr grade` to `parser`."""
    parser.add_argument("submissions", help="a folder or zip of the class, or one student's file")
    parser.add_argument("--out", required=True, metavar="DIR", help="a new or empty folder")
    parser.add_argument("--gradebook", metavar="FILE", help="a Canvas or Moodle export to fill in")
    parser.add_argument("--column", metavar="TITLE", help="which of its assignments this is")
    parser.add_argument("--marks", metavar="FILE", help="a marks.csv that a person has filled in")
    parser.add_argument(
        "--lines", action="store_true", help="look for faulty lines, to show in the feedback"
    )
    assignments.add_assignment_option(parser)


def run_command(args: argparse.Namespace) -> int:
    """Grade the class and write the output. Return 1 if any submission is ungraded, else 0."""
    atomic_write.require_empty_directory(args.out)
    if args.column and not args.gradebook:
        raise ValueError("--column picks a column of the --gradebook, and none was given.")
    os.stat(args.submissions)  # raises for a missing path, with the path as the user typed it
    gradebook = read_gradebook(args.gradebook, args.column) if args.gradebook else None
    job, download = load_grading_job(args, gradebook)
    warnings = collect_ignored_file_warnings(download)
    if not landlock.get_abi_version():  # said first, so that the instructor can still interrupt
        terminal.print_line(NO_LANDLOCK_NOTICE)

    # The spool file has no name, so an interrupted run leaves nothing on the disk.
    with tempfile.TemporaryFile() as spool_file:
        spool = FeedbackSpool(spool_file)
        grades = add_student_id_flags(grade_class(job, spool), gradebook)
        summary = report.format_class_summary(job.spec, grades)
        summary += f"\n\n{report.format_file_counts(download)}"
        sections = [
            summary,
            report.format_grading_guides(job.spec),
            report.format_ignored_files(download),
        ]
        file_texts = {
            "grades.csv": report.format_grades_csv(job.spec, grades),
            "marks.csv": format_manual_scores(
                (row for grade in grades for row in grade.manual_scores),
                students=(grade.submission.student for grade in grades),
            ),
            "report.txt": "\n\n".join(filter(None, sections)) + "\n",
        }
        if gradebook:
            gradebook_text, upload_warnings = build_gradebook_upload(
                gradebook, grades, job.spec.points
            )
            file_texts["gradebook.csv"] = gradebook_text
            warnings += upload_warnings
        with atomic_write.stage_output_directory(args.out) as output_directory:
            for name, text in file_texts.items():
                (output_directory / name).write_bytes(text.encode())
            warnings += write_feedback_files(output_directory, grades, spool)
            output_names = sorted(
                path.name + (os.sep if path.is_dir() else "") for path in output_directory.iterdir()
            )

    terminal.print_line(f"{summary}\n\nWrote {', '.join(output_names)} in {args.out}.")
    print_next_steps(grades, args.out, has_gradebook=bool(gradebook))
    warnings += [*collect_merge_warnings(grades), *collect_flag_warnings(grades, job.spec.points)]
    for warning in warnings:
        terminal.print_error(escape_line(warning))
    return 1 if any(grade.total is None for grade in grades) else 0


def load_grading_job(
    args: argparse.Namespace, gradebook: Gradebook | None
) -> tuple[GradingJob, Download]:
    """Return the grading job that `args` describes, and the download that it grades."""
    _, spec = assignments.load_assignment(args.assignment)
    if gradebook and not spec.points:
        raise ValueError(f'"{spec.title}" has no points, so there is no grade for the gradebook.')
    exercise_names = [exercise.name for exercise in spec.exercises]
    members = gradebook.members.values() if gradebook else ()
    member_names = {member.id: member.name for member in members}
    download = find_submissions(args.submissions, exercise_names, member_names, args.out)
    submissions = download.submissions
    if not submissions:
        raise ValueError(f"{args.submissions} holds no submissions: no .py or .ipynb file.")
    matches: Sequence[GradebookMatch | None] = [None] * len(submissions)
    if gradebook:
        matches = match_submitters(gradebook, [submission.submitter for submission in submissions])
    manual_scores: dict[str, list[ManualScore]] = {}
    if args.marks:
        students = [submission.student for submission in submissions]
        for row in read_manual_scores(args.marks, spec, students):
            manual_scores.setdefault(row.student, []).append(row)
    policy = Policy.from_grade_options(spec, args.lines)
    return GradingJob(spec, policy, submissions, matches, manual_scores), download


def grade_class(job: GradingJob, spool: FeedbackSpool) -> list[Grade]:
    """Grade `job.submissions`, showing progress, and return their grades in the same order.

    Each submission's feedback is written to `spool`.
    """
    grades = {}
    with closing(grade_submissions(job)) as graded_submissions:
        for index, grade, feedback in graded_submissions:
            grades[index] = grade
            spool.write(index, feedback)
            terminal.show_progress(f"Graded {len(grades)} of {len(job.submissions)}")
    return [grades[index] for index in sorted(grades)]


def print_next_steps(grades: Sequence[Grade], output_directory: str, has_gradebook: bool) -> None:
    """Print how many of `grades` have flags, and how to enter the pending manual scores."""
    flagged_count = sum(
        any(flag.kind != GradeFlag.PENDING for flag in grade.flags) for grade in grades
    )
    if flagged_count:
        terminal.print_line(
            f"The last column of grades.csv has flags for {format_count(flagged_count, 'student')}."
        )
    if pending_counts := [grade.pending_count for grade in grades if grade.pending_count]:
        path = terminal.quote_shell_argument(os.path.join(output_directory, "marks.csv"))
        terminal.print_line(
            f"Waiting for a person: {format_count(len(pending_counts), 'student')}, with "
            f"{format_count(sum(pending_counts), 'score')} to give.\n"
            f"Fill in the empty scores in {path}.\n"
            f"Then grade again with --marks {path} and a new --out."
        )
        if has_gradebook:
            terminal.print_line("Until then, their gradebook cells stay as exported.")


def collect_ignored_file_warnings(download: Download) -> list[str]:
    """Return warnings about the first ignored files in `download` that could be a student's."""
    warnings = [
        f"{file.name} was left out: {file.ignore_reason}."
        for file in download.ignored_files
        if file.ignore_reason not in ROUTINE_IGNORE_REASONS or is_hidden_code(file)
    ]
    if len(warnings) > MAX_IGNORED_FILE_WARNINGS:
        other_count = len(warnings) - MAX_IGNORED_FILE_WARNINGS
        warnings[MAX_IGNORED_FILE_WARNINGS:] = [
            f"report.txt lists {format_count(other_count, 'more file')} left out."
        ]
    return warnings


def collect_merge_warnings(grades: Sequence[Grade]) -> list[str]:
    """Return one warning that names each of `grades` that may be several students', or []."""
    students = [
        grade.submission.student
        for grade in grades
        if grade.submission.merge in (Merge.UNSUPPORTED, Merge.DOUBTFUL)
        or (
            grade.submission.merge == Merge.PROBABLE
            and any(flag.kind in COMPETING_ANSWER_FLAGS for flag in grade.flags)
        )
    ]
    if not students:
        return []
    names = students[0] if len(students) == 1 else f"for each of {format_list(students)}"
    return [
        f"several files were taken as the work of one student, {names}. If they are several "
        "students', give each a folder of their own, directly in the folder that you grade."
    ]


def collect_flag_warnings(grades: Sequence[Grade], assignment_points: float) -> list[str]:
    """Return warnings about the flags of `grades` that need the instructor's attention.

    A flag in LOST_POINTS_FLAGS counts only if the student's total is below `assignment_points`.
    """
    warnings, students_with_invalid_ids = [], []
    for grade in grades:
        student = grade.submission.student
        warnings += [
            f"{student}: {flag.text}" for flag in grade.flags if flag.kind in WARNING_FLAGS
        ]
        causes = [flag.text for flag in grade.flags if flag.kind in LOST_POINTS_FLAGS]
        if causes and grade.total is not None and grade.total < assignment_points:
            warnings.append(f"{student}: scored {format_points(grade.total)}: {causes[0]}")
        if any(flag.kind in (GradeFlag.REPEATED_ID, GradeFlag.UNKNOWN_ID) for flag in grade.flags):
            students_with_invalid_ids.append(student)
    if students_with_invalid_ids:
        students = format_list(students_with_invalid_ids)
        warnings.append(f"see grades.csv about the STUDENT_ID of {students}.")
    return warnings
