"""Canvas: the file names in its download, its gradebook export, and its feedback file names."""

import re
from collections.abc import Collection, Sequence

from ....common.diagnostics import Diagnostic
from .csv_input import CsvTable, Row
from .feedback_formats import get_file_type
from .gradebook import (
    Gradebook,
    Lms,
    LmsFlag,
    Member,
    extract_student_ids,
    index_members,
    parse_max_points,
    select_grade_column,
)
from .matching import GradebookMatch, ParsedPath, Submitter, make_failed_match, tokenize_name

# A file is named lastfirst[_LATE]_<user id>_<file id>_<the student's own name for it>.
FILE_REGEX = r"_(?:(?P<file_id>\d+)_(?P<file_name>.+)|(?:text|link)\.html)\Z"
AFTER_NAME_PATTERN = re.compile(r"(?P<late>_LATE)?_(?P<id>\d+)" + FILE_REGEX, re.DOTALL)
ANONYMOUS_PATTERN = re.compile(r"(?P<late>LATE_)?anon_(?P<id>[^\W_]+)" + FILE_REGEX, re.DOTALL)
ANONYMOUS_NAME = "anon"
MIN_ID_LENGTH = 3

# Canvas imports these only in exactly this form, whatever the site's language.
STANDARD_TITLES = (
    "Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Integration ID",
    "Root Account", "Section",
)  # fmt: skip
POINTS_ROW_LABEL = "    Points Possible"

READ_ONLY_FLAGS = {  # by the text of the grade cell
    "EX": Diagnostic(LmsFlag.EXCUSED, "excused: the gradebook keeps EX"),
    "N/A": Diagnostic(LmsFlag.LOCKED, "locked: the gradebook keeps N/A"),
}
POSSIBLE_GROUP_FLAG = Diagnostic(
    LmsFlag.POSSIBLE_GROUP, "may be a group's work: only the member with this id gets the mark"
)


def parse_path(path: str, known_ids: Collection[str]) -> ParsedPath | None:
    """Return the submitter and the file name in `path`, or None if it lacks Canvas's format.

    If several numbers in `path` could be the user id, one in `known_ids` is preferred. The
    submitter has a `file_id` only if feedback can be encoded as this type of file.
    """
    if "/" in path:  # Canvas creates no directories
        return None
    match, name = ANONYMOUS_PATTERN.match(path), ANONYMOUS_NAME
    if not match:
        matches = filter(None, (AFTER_NAME_PATTERN.match(path, k) for k in range(len(path))))
        # A student's name may end in digits, and a file name may start with them. So take the
        # first id in `known_ids`, or else the first that is long enough to be an id.
        match = max(
            matches,
            key=lambda match: 2 if match["id"] in known_ids else len(match["id"]) >= MIN_ID_LENGTH,
            default=None,
        )
        if not match:
            return None
        name = path[: match.start()]
    file_type = get_file_type(match["file_name"] or "")
    submitter = Submitter(
        name,
        Lms.CANVAS,
        match["id"],
        is_late=bool(match["late"]),
        file_id=match["file_id"] if file_type else "",
        file_type=file_type,
        is_anonymous=match.re is ANONYMOUS_PATTERN,
    )
    return ParsedPath(submitter, match["file_name"] or path)


def is_gradebook(table: CsvTable) -> bool:
    """Whether `table` looks like a Canvas export: its first column is Student or LastName."""
    return table.find_column("student", "lastname") == 0


def parse_gradebook(table: CsvTable, column_title: str | None) -> Gradebook:
    """Parse the Canvas export in `table`, keeping the identity columns and one assignment column.

    `column_title` selects the assignment, and may be None if there is only one. Raise ValueError if
    a required column or the Points Possible row is missing.
    """
    standard_titles = {title.casefold(): title for title in STANDARD_TITLES}
    header = tuple(standard_titles.get(title.casefold(), title) for title in table.header)
    if "Section" not in header or "ID" not in header[: header.index("Section")]:
        raise ValueError("a Canvas export has the columns ID and then Section, and this has not")
    id_column, grade_column = header.index("ID"), header.index("Section") + 1
    assignment_columns = [
        column
        for column in range(grade_column, len(header))
        if re.search(r"\(\d+\)$", header[column])
    ]
    if not assignment_columns:
        raise ValueError("it has no assignment. Create the assignment in Canvas, and export again")
    selected_column = select_grade_column(header, assignment_columns, column_title)

    rows: list[Row] = []
    for full_row in (header, *table.rows):
        # Uploading another assignment's column would undo its changes since the export.
        row = (*full_row[:grade_column], full_row[selected_column])
        if row[0].strip().casefold() == POINTS_ROW_LABEL.strip().casefold():
            rows.append((POINTS_ROW_LABEL, *row[1:]))
        # Canvas skips the "Manual Posting" row, but would import a "Total" row as a student.
        elif row[id_column].strip() or (row[grade_column].strip() and not row[0].strip()):
            rows.append(row)
    points_cells = [row[grade_column] for row in rows if row[0] == POINTS_ROW_LABEL]
    if not points_cells:
        raise ValueError("it has no row Points Possible to give the maximum. Export it again")
    points_cell = remove_thousands_separators(points_cells[0])
    max_points, decimal_places = parse_max_points(points_cell)
    members = [
        parse_member(row, row_index, id_column)
        for row_index, row in enumerate(rows[1:], start=1)
        if row[id_column].strip()
    ]
    has_decimals = re.search("[.,]", points_cell)
    number_cells = [points_cell] if has_decimals else [row[grade_column] for row in rows[1:]]
    return Gradebook(
        Lms.CANVAS,
        tuple(rows),
        index_members(members),
        grade_column,
        max_points,
        verbatim_columns=frozenset([grade_column]),
        decimal_places=decimal_places,
        decimal_separator="," if any("," in cell for cell in number_cells) else ".",
        delimiter=";" if table.delimiter == ";" else ",",
        allows_extra_credit=True,
    )


def remove_thousands_separators(cell: str) -> str:
    """Return the number in `cell` without thousands separators: "1.000,00" becomes "1000,00".

    Raise ValueError for an ambiguous `cell`, such as "1,000".
    """
    if re.fullmatch(r"\d+[.,]\d{3}", cell.strip()):
        raise ValueError(f'the maximum "{cell}" could be read two ways. Give it two decimals')
    return re.sub(r"[.,\s](?=\d{3}[.,])", "", cell)


def parse_member(row: Row, row_index: int, id_column: int) -> Member:
    """Return the member in `row`, which holds their name, ids, section and grade, in that order."""
    read_only_flag = READ_ONLY_FLAGS.get(row[-1].strip().upper())
    return Member(
        id=row[id_column].strip(),
        name=" ".join(row[:id_column]),
        row_index=row_index,
        student_ids=extract_student_ids(row[id_column:-2]),
        flags=(read_only_flag,) if read_only_flag else (),
        is_read_only=bool(read_only_flag),
    )


def match_submitters(gradebook: Gradebook, submitters: Sequence[Submitter]) -> list[GradebookMatch]:
    """Return the match in `gradebook` of each of `submitters`, in order."""
    return [match_submitter(gradebook, submitter) for submitter in submitters]


def match_submitter(gradebook: Gradebook, submitter: Submitter) -> GradebookMatch:
    """Match `submitter` to a member of `gradebook` by id, or return a failed match.

    If the submitter's name does not resemble the member's, the match is flagged as a possible
    group: Canvas gives a group's files the group's name and one member's id, and its export lists
    no groups.
    """
    member = gradebook.members.get(submitter.id)
    # An anonymous id may equal a user id by chance, and a student's name may be "Anon".
    if submitter.is_anonymous and not (member and tokenize_name(member.name) == [ANONYMOUS_NAME]):
        return make_failed_match("the assignment is graded anonymously")
    if not member:
        return make_failed_match("this id is not in the gradebook")
    name_in_path, member_tokens = "".join(tokenize_name(submitter.name)), tokenize_name(member.name)
    is_individual = name_in_path in "".join(member_tokens) or all(
        token in name_in_path for token in member_tokens
    )
    return GradebookMatch((member,), () if is_individual else (POSSIBLE_GROUP_FLAG,))


def get_feedback_path(submitter: Submitter, match: GradebookMatch | None) -> str | None:
    """Return the path in feedback.zip for `submitter`, or None if they have no file to attach to.

    If the name starts with ANONYMOUS_NAME, Canvas reads the next two parts as the anonymous id and
    the file id. Otherwise it reads the first two all-digit parts as the user id and the file id, so
    only the letters of the student's name are kept.
    """
    if not submitter.file_id or not submitter.file_type:
        return None
    name = "".join(filter(str.isalpha, submitter.name))[:50]
    has_anonymous_id = submitter.is_anonymous and not (match and match.members)
    if not name or (name == ANONYMOUS_NAME and not has_anonymous_id):
        name = "student"
    return f"{name}_{submitter.id}_{submitter.file_id}_feedback{submitter.file_type}"
