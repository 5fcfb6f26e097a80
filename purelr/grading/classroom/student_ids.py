"""Validate each STUDENT_ID against the class and the gradebook.

The id selects a student's numbers, so a student who uses a friend's id could copy their answers.
"""

from collections import defaultdict
from collections.abc import Sequence

from ...common.diagnostics import Diagnostic
from .grades import Grade, GradeFlag
from .lms import moodle
from .lms.gradebook import Gradebook


def add_student_id_flags(grades: Sequence[Grade], gradebook: Gradebook | None) -> list[Grade]:
    """Return copies of `grades`, with a flag added for each problem with a STUDENT_ID.

    An id is flagged if it is blank or used by several authors or, given a `gradebook`, if it is not
    in the gradebook or belongs to another member.
    """
    authors_by_id: defaultdict[str, set[str]] = defaultdict(set)
    valid_ids_by_author: defaultdict[str, set[str]] = defaultdict(set)
    for grade in grades:
        author = get_author_key(grade)
        authors_by_id[normalize_student_id(grade.student_id or "")].add(author)
        valid_ids_by_author[author].update(
            normalize_student_id(student_id)
            for member in grade.members
            for student_id in member.student_ids
        )
    members = gradebook.members.values() if gradebook else ()
    gradebook_ids = {
        normalize_student_id(student_id) for member in members for student_id in member.student_ids
    }
    ids_by_unpadded_id = {
        student_id.lstrip("0"): student_id for student_id in sorted(gradebook_ids)
    }

    def build_id_flags(grade: Grade) -> list[Diagnostic]:
        """Return a flag for each problem with `grade.student_id`, or [] if the id is None."""
        student_id = grade.student_id
        if student_id is None:
            return []
        if not student_id:
            return [Diagnostic(GradeFlag.BLANK_ID, "blank STUDENT_ID")]
        flags = []
        normalized_id = normalize_student_id(student_id)
        if len(authors_by_id[normalized_id]) > 1:
            flags.append(Diagnostic(GradeFlag.REPEATED_ID, f"repeated STUDENT_ID: {student_id}"))
        if gradebook and normalized_id not in gradebook_ids:
            text = f"STUDENT_ID not in the gradebook: {student_id}"
            if similar_id := ids_by_unpadded_id.get(normalized_id.lstrip("0")):
                text += f" (it has {similar_id})"
            flags.append(Diagnostic(GradeFlag.UNKNOWN_ID, text))
        elif grade.members and normalized_id not in valid_ids_by_author[get_author_key(grade)]:
            text = f"STUDENT_ID is another student's: {student_id}"
            flags.append(Diagnostic(GradeFlag.UNKNOWN_ID, text))
        return flags

    return [grade._replace(flags=(*grade.flags, *build_id_flags(grade))) for grade in grades]


def normalize_student_id(student_id: str) -> str:
    """Return `student_id` stripped and case-folded, as it is when it selects a student's numbers.

    Leading zeros are kept, because 007 and 7 select different numbers.
    """
    return student_id.strip().casefold()


def get_author_key(grade: Grade) -> str:
    """Return a key for the author of the submission in `grade`: a Moodle team, or one student.

    Submissions with equal keys may share a STUDENT_ID, because up to Moodle 4.0 each member of a
    team has their own copy of the team's files.
    """
    team = moodle.normalize_name(grade.members[0].team) if grade.members else ""
    submitter_name = moodle.normalize_name(grade.submission.submitter.name)
    is_team_copy = team and submitter_name.startswith(f"{team}-")
    return f"team {team}" if is_team_copy else f"student {grade.submission.student}"
