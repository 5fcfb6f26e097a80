"""Enter the grades in the gradebook. The cell for a grade that is not final stays as exported."""

from collections.abc import Sequence

from ...common.formatting import format_count, format_list
from .grades import Grade
from .lms.gradebook import Gradebook, Lms, LmsFlag
from .manual_scores import TOTAL

LOCALIZED_DATE_WARNING = (
    "Moodle cannot read back its own dates in this language, so it would skip the students who "
    "already have a grade. When you upload, tick the box that allows updating records that were "
    "modified more recently in Moodle. That also undoes any grade or comment since the export."
)
UNKNOWN_STATUS_WARNING = (
    "the worksheet's status is in doubt for {students}, so their cells wait for you in marks.csv. "
    "If its language is the cause, you can instead set your language in Moodle to English, export "
    "the worksheet again, and keep English until you have uploaded it."
)
ZERO_WARNING = (
    "some versions of Moodle skip a grade of 0, so gradebook.csv has {zero_digits} in its place. "
    "Moodle stores that as 0."
)
GROUP_ID_WARNING = (
    "do not upload feedback.zip to Moodle 4.1.0 to 4.1.4, 4.2.0 or 4.2.1. They take a group's "
    "number for a student's, and would give another student the feedback of {teams}."
)
ANONYMOUS_WARNING = (
    "Canvas hides the students' ids while it grades anonymously, and imports no grades for the "
    "assignment until they are posted. Upload feedback.zip, and copy each total from it in "
    "SpeedGrader. Or turn off anonymous grading, download the submissions again, and grade again."
)
CANVAS_GROUP_WARNING = (
    "Some may be in a group: Canvas puts a group's work under one member's id. "
    "After the upload, check that the other members have the mark."
)


def build_gradebook_upload(
    gradebook: Gradebook, grades: Sequence[Grade], assignment_points: float
) -> tuple[str, list[str]]:
    """Return (the text of gradebook.csv with `grades` entered, warnings about its upload).

    Each total is scaled from `assignment_points` to the gradebook's maximum. A cell is unchanged if
    its grade is missing or pending, or if its member is read-only.
    """
    fractions: dict[str, float] = {}  # of `assignment_points`, by member id
    overwritten_grades = []
    for grade in grades:
        if grade.total is None or grade.pending_count:
            continue
        for member in grade.members:
            if not member.is_read_only:
                fractions[member.id] = grade.total / assignment_points
                if old_grade := gradebook.get_overwritten_grade(member, fractions[member.id]):
                    overwritten_grades.append(f"{grade.submission.student} had {old_grade}")
    warnings = []
    if overwritten_grades:
        warnings.append(f"the upload will replace earlier grades: {'; '.join(overwritten_grades)}.")
    if any(gradebook.members[member_id].has_localized_date for member_id in fractions):
        warnings.append(LOCALIZED_DATE_WARNING)
    if gradebook.zero_digits != "0" and 0 in map(gradebook.scale_grade, fractions.values()):
        zero_digits = gradebook.zero_digits.replace(".", gradebook.decimal_separator)
        warnings.append(ZERO_WARNING.format(zero_digits=zero_digits))
    extra_credit_count = sum(fraction > 1 for fraction in fractions.values())
    if extra_credit_count and not gradebook.allows_extra_credit:
        warnings.append(
            f"{gradebook.lms} takes no grade above the maximum, so it is the grade of "
            f"{format_count(extra_credit_count, 'student')} who had more."
        )
    warnings += [
        format_unknown_status_warning(grades),
        format_group_id_warning(gradebook, grades),
        format_unmatched_warning(gradebook, grades),
    ]
    return gradebook.to_csv(fractions), list(filter(None, warnings))


def format_unknown_status_warning(grades: Sequence[Grade]) -> str:
    """Return a warning that counts the pending members with an unknown status, or "" if none."""
    member_count = sum(
        member.has_unknown_status
        for grade in grades
        if any(row.exercise_name == TOTAL and row.score is None for row in grade.manual_scores)
        for member in grade.members
    )
    students = format_count(member_count, "student")
    return UNKNOWN_STATUS_WARNING.format(students=students) if member_count else ""


def format_group_id_warning(gradebook: Gradebook, grades: Sequence[Grade]) -> str:
    """Return a warning that lists the teams whose group id is an outsider's id, or "" if none.

    A few versions of Moodle export group ids but import participant ids, and neither the download
    nor the worksheet shows the version.
    """
    teams = [
        grade.submission.student
        for grade in grades
        if grade.members and grade.submission.submitter.id in gradebook.members
        if all(member.id != grade.submission.submitter.id for member in grade.members)
    ]
    return GROUP_ID_WARNING.format(teams=format_list(teams)) if teams else ""


def format_unmatched_warning(gradebook: Gradebook, grades: Sequence[Grade]) -> str:
    """Return a warning that lists the members who match none of `grades`, or "" if all match.

    Under Canvas's anonymous grading, return a warning that gives that cause instead.
    """
    has_anonymous_work = any(
        grade.submission.submitter.is_anonymous and not grade.members for grade in grades
    )
    if has_anonymous_work and gradebook.lms == Lms.CANVAS:
        return ANONYMOUS_WARNING
    matched_ids = {member.id for grade in grades for member in grade.members}
    unmatched_names = [
        f"{member.name} ({member.id})".strip()
        for member in gradebook.members.values()
        if member.id not in matched_ids
    ]
    if not unmatched_names:
        return ""
    warning = (
        f"no work was matched to {format_count(len(unmatched_names), 'student')} in the gradebook: "
        f"{format_list(unmatched_names)}. Their cells are unchanged."
    )
    if any(flag.kind == LmsFlag.POSSIBLE_GROUP for grade in grades for flag in grade.flags):
        warning += f" {CANVAS_GROUP_WARNING}"
    return warning
