"""Moodle's grading worksheet: which column is which, and what each row says of its participant.

Titles and statuses are in the exporting user's language, but the order of the columns is fixed.
Those in brackets depend on the settings of the site and the assignment:

    identifier, [full name, identity fields], status, [three dates], [group], [markers],
    grade, maximum or scale, [workflow state], can be changed,
    [date of submission, online text], date of grading, [feedback]

So a column is identified by its English title if it has one, and otherwise by its position. A row
is filled without a person's decision only if it is known to say "submitted" and "can be changed".
"""

import re
from typing import NamedTuple

from ....common.diagnostics import Diagnostic
from .csv_input import CsvTable, Row
from .gradebook import (
    LATE_FLAG,
    NUMBER_PATTERN,
    Gradebook,
    Lms,
    LmsFlag,
    Member,
    extract_student_ids,
    index_members,
    parse_max_points,
    select_grade_column,
)

PARTICIPANT_PATTERN = re.compile(r"\D+(?P<id>\d+)\s*")  # such as "Participant 3001"
STATUS_SEPARATOR_PATTERN = re.compile(r"\s-(?:\s|$)")  # precedes a detail, such as "2 days late"
MAX_SUBMISSION_STATES = 4  # no submission, draft, submitted and reopened
ENGLISH_DATE_PATTERN = re.compile(r"(Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day\b")

# From Moodle 5.3, the importer skips a grade that is falsy in PHP. Every version stores five
# decimal places, so this value is imported, and stored as 0.
ZERO_DIGITS = "0.000001"


class Vocabulary(NamedTuple):
    """The case-folded labels of one language that show that a row can be filled."""

    status_title: str
    submitted: str
    yes: str
    no: str


VOCABULARIES = (
    Vocabulary("status", "submitted for grading", "yes", "no"),
    Vocabulary("status", "zur bewertung abgegeben", "ja", "nein"),
    Vocabulary("statut", "remis pour évaluation", "oui", "non"),
    Vocabulary("estado", "enviado para calificar", "sí", "no"),
    Vocabulary("stato", "consegnato per la valutazione", "sì", "no"),
    Vocabulary("status", "opdracht ingestuurd om te beoordelen", "ja", "nee"),
    Vocabulary("estado", "submetido para avaliação", "sim", "não"),
    Vocabulary("status", "enviado para avaliação", "sim", "não"),
    Vocabulary("статус", "отправлено для оценивания", "да", "нет"),
    Vocabulary("ステータス", "評定のために提出済み", "yes", "no"),
    Vocabulary("状态", "已提交请评分", "是的", "否"),
)
STATUS_TITLES, SUBMITTED_LABELS, YES_LABELS, NO_LABELS = map(
    frozenset, zip(*VOCABULARIES, strict=True)
)
# These two select only the text of a flag. Neither decides whether a cell is filled.
LATE_PATTERN = re.compile(
    r"(?i)\b(late|spät|später|verspätet|retard|tarde|retraso|ritardo|laat|atrasado)\b"
)
DRAFT_PATTERN = re.compile(
    r"(?i)draft|reopened|entwurf|brouillon|borrador|bozza|kladwerk|rascunho|下書き|草稿"
)


class WorksheetColumns(NamedTuple):
    """The indexes of the columns of a grading worksheet. None is a column absent or not found."""

    grade: int
    max_points: int
    name: int | None
    student_ids: tuple[int, ...]
    status: int | None
    possible_statuses: tuple[int, ...]  # if `status` is None; empty if the column was deleted
    possible_teams: tuple[int, ...]
    can_change_grade: int | None
    grading_date: int | None


def is_worksheet(table: CsvTable) -> bool:
    """Whether `table` looks like a Moodle worksheet, even one that has no maximum grade."""
    has_participant = any(PARTICIPANT_PATTERN.fullmatch(row[0]) for row in table.rows)
    return has_participant and bool(
        find_possible_grade_columns(table) or has_scale(table) or find_date_columns(table, 2)
    )


def get_distinct_cells(table: CsvTable, column: int) -> set[str]:
    """Return the distinct stripped cells of `table` in `column`."""
    return {row[column].strip() for row in table.rows}


def has_scale(table: CsvTable) -> bool:
    """Whether the grades in `table` are the items of a scale, instead of points.

    In place of the maximum, every row then lists the items, one per line.
    """
    if table.find_column("grade") is not None and table.find_column("maximum grade") is not None:
        return False
    for column in range(2, max(find_date_columns(table, 2), default=len(table.header))):
        cell, *other_cells = get_distinct_cells(table, column)
        items = {item.strip() for item in cell.splitlines()}
        is_item_list = not other_cells and len(items) > 1
        if is_item_list and get_distinct_cells(table, column - 1) <= {"", *items}:
            return True
    return table.find_column("scale") is not None


def find_date_columns(table: CsvTable, start: int) -> list[int]:
    """Return the indexes, from `start`, of the titles that are like "Last modified (grade)"."""
    titles = enumerate(table.header[start:], start)
    return [column for column, title in titles if re.search("[(（]", title)]


def find_possible_grade_columns(table: CsvTable) -> list[int]:
    """Return the indexes of the columns that may hold the grades.

    Without English titles, such a column holds only numbers or blanks, and is followed by the
    maximum, which is the same number in every row.
    """
    english_column = table.find_column("grade")
    if english_column is not None and table.find_column("maximum grade") is not None:
        return [english_column]
    values = [get_distinct_cells(table, column) for column in range(len(table.header))]
    columns = [
        column
        for column in range(1, len(values) - 1)
        if all(map(NUMBER_PATTERN.fullmatch, values[column] - {""}))
        and len(values[column + 1]) == 1
        and NUMBER_PATTERN.fullmatch(min(values[column + 1]))
    ]
    # Grades that are all equal look like a maximum, so prefer the later of two adjacent columns.
    return [column for column in columns if column + 1 not in columns]


def find_worksheet_columns(table: CsvTable, column_title: str | None) -> WorksheetColumns:
    """Return the indexes of the columns of `table`. Raise ValueError if it has no maximum grade.

    `column_title` selects the grade column if there are several candidates.
    """
    grade_columns = find_possible_grade_columns(table)
    if has_scale(table) or not grade_columns:
        cause = "is graded with a scale" if has_scale(table) else "has no maximum grade"
        raise ValueError(
            f"this Moodle assignment {cause}, so it takes no points. "
            'Set its grade type to "Point", and export the worksheet again'
        )
    grade = select_grade_column(table.header, grade_columns, column_title)
    if table.find_column("maximum grade") is not None and table.find_column("grade") == grade:
        return find_columns_by_title(table, grade)
    return find_columns_by_position(table, grade)


def find_columns_by_title(table: CsvTable, grade: int) -> WorksheetColumns:
    """Return the columns of the English worksheet `table`, whose grade column is `grade`."""

    def find_last_column(title: str) -> int | None:
        """Return the last column named `title`. An identity field may have the same title."""
        titles = [header_title.casefold() for header_title in table.header]
        return max(
            (column for column in range(len(titles)) if titles[column] == title), default=None
        )

    name, status, team = map(find_last_column, ("full name", "status", "group"))
    id_columns = range(1, min(grade, status or grade))
    return WorksheetColumns(
        grade,
        max_points=find_last_column("maximum grade") or grade + 1,
        name=name,
        student_ids=tuple(column for column in id_columns if column not in (name, team)),
        status=status,
        possible_statuses=(),
        possible_teams=(team,) if team else (),
        can_change_grade=find_last_column("grade can be changed"),
        grading_date=find_last_column("last modified (grade)"),
    )


def find_columns_by_position(table: CsvTable, grade: int) -> WorksheetColumns:
    """Return the columns of the worksheet `table`, in any language, given its column `grade`."""
    leading_columns = range(1, grade)
    status = max(
        (column for column in leading_columns if table.header[column].casefold() in STATUS_TITLES),
        default=None,
    )
    possible_statuses = [
        column for column in leading_columns if is_possible_status_column(table, column)
    ]
    # Under blind marking there are no names, and the status is the second column.
    first_status = status or min(possible_statuses, default=grade)
    name = 1 if first_status > 1 else None

    dates = find_date_columns(table, grade + 2)
    can_change_grade = dates[0] - 1 if dates else grade + 2
    # Markers come between the group and the grade, but only with a marking workflow.
    has_workflow = can_change_grade > grade + 2
    after_status = range(first_status + 1, grade)
    return WorksheetColumns(
        grade,
        max_points=grade + 1,
        name=name,
        student_ids=tuple(column for column in range(1, status or grade) if column != name),
        status=status,
        possible_statuses=() if status else tuple(possible_statuses or leading_columns),
        possible_teams=tuple(after_status if has_workflow else after_status[-1:]),
        can_change_grade=(
            can_change_grade if grade + 1 < can_change_grade < len(table.header) else None
        ),
        grading_date=dates[:2][-1] if dates else None,
    )


def is_possible_status_column(table: CsvTable, column: int) -> bool:
    """Whether `column` has no blank cell, and at most MAX_SUBMISSION_STATES distinct states."""
    states = set(map(get_submission_state, get_distinct_cells(table, column)))
    return "" not in states and len(states) <= MAX_SUBMISSION_STATES


def get_submission_state(status: str) -> str:
    """Return the case-folded `status` without its details.

    >>> get_submission_state("Submitted for grading - 2 days late - Graded")
    'submitted for grading'
    """
    return STATUS_SEPARATOR_PATTERN.split(status)[0].strip().casefold()


def parse_worksheet(table: CsvTable, column_title: str | None) -> Gradebook:
    """Parse the Moodle grading worksheet in `table`, keeping all of its rows and columns.

    `column_title` selects the grade column if there are several candidates.
    """
    for row in table.rows:  # first, because any other row would hide the column of the maximum
        parse_participant_id(row[0])
    columns = find_worksheet_columns(table, column_title)
    members = [
        parse_member(table.header, row, row_index, columns)
        for row_index, row in enumerate(table.rows, start=1)
    ]
    points_cell = table.rows[0][columns.max_points]
    max_points, decimal_places = parse_max_points(points_cell)
    # Text that students typed precedes the grading date. The instructor's comments follow it, and
    # must be uploaded unchanged: an empty cell would delete a comment.
    stored_columns = range(columns.grading_date or columns.grade, len(table.header))
    return Gradebook(
        Lms.MOODLE,
        (table.header, *table.rows),
        index_members(members),
        columns.grade,
        max_points,
        verbatim_columns=frozenset([columns.grade, *stored_columns]),
        possible_team_columns=columns.possible_teams,
        decimal_places=decimal_places,
        decimal_separator="," if "," in points_cell else ".",
        zero_digits=ZERO_DIGITS,
        has_byte_order_mark=True,
    )


def parse_participant_id(cell: str) -> str:
    """Return the id in `cell`. Raise ValueError unless `cell` is like "Participant 3001"."""
    match = PARTICIPANT_PATTERN.fullmatch(cell)
    if not match:
        raise ValueError(f'"{cell}" is not a participant. Delete that row')
    return match["id"]


def parse_member(header: Row, row: Row, row_index: int, columns: WorksheetColumns) -> Member:
    """Return the participant in `row`, flagged if late, a draft, locked or not understood."""

    def get_cell(column: int | None) -> str:
        """Return the stripped text of `row` at `column`, or "" if `column` is None."""
        return "" if column is None else row[column].strip()

    participant_id = parse_participant_id(row[0])
    state = get_submission_state(get_cell(columns.status))
    can_change_grade = get_cell(columns.can_change_grade).casefold()
    is_locked = can_change_grade in NO_LABELS
    flags = [LATE_FLAG] if LATE_PATTERN.search(get_cell(columns.status)) else []
    unknown_columns = list(columns.possible_statuses)
    if DRAFT_PATTERN.search(state):
        flags.append(Diagnostic(LmsFlag.DRAFT, "draft: it was never submitted"))
    elif columns.status and state not in SUBMITTED_LABELS:
        unknown_columns.append(columns.status)
    if columns.can_change_grade and not is_locked and can_change_grade not in YES_LABELS:
        unknown_columns.append(columns.can_change_grade)
    if unknown_columns:
        cells = ", ".join(f'{header[column]} is "{get_cell(column)}"' for column in unknown_columns)
        flags.append(Diagnostic(LmsFlag.DRAFT, f"status in doubt: {cells}"))
    if is_locked:
        flags.append(
            Diagnostic(LmsFlag.LOCKED, "locked: Moodle does not let this grade be changed")
        )
    date = get_cell(columns.grading_date)
    return Member(
        id=participant_id,
        name=get_cell(columns.name),
        row_index=row_index,
        student_ids=extract_student_ids([participant_id, *map(get_cell, columns.student_ids)]),
        flags=tuple(flags),
        is_read_only=is_locked,
        has_unknown_status=bool(unknown_columns),
        has_localized_date=date not in ("", "-") and not ENGLISH_DATE_PATTERN.search(date),
    )
