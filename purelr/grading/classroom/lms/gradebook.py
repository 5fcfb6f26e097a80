"""The instructor's export from an LMS. It is filled in place, so an upload changes only grades."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from ....common.csv_output import escape_formula, format_csv
from ....common.diagnostics import Diagnostic
from .csv_input import Row

NUMBER_PATTERN = re.compile(r"\d+([.,]\d+)?")


class Lms(StrEnum):
    CANVAS = "Canvas"
    MOODLE = "Moodle"


class LmsFlag(StrEnum):
    """The kinds of flag that come from a gradebook or from the names in a download."""

    LATE = "late"
    DRAFT = "draft"  # also a status or an owner that is in doubt; a person decides
    EXCUSED = "excused"
    LOCKED = "locked"
    TEAM = "team"  # a Moodle team, all of whose members get the grade
    POSSIBLE_GROUP = "group"  # perhaps a Canvas group, of which one member gets the grade
    UNMATCHED = "unmatched"


LATE_FLAG = Diagnostic(LmsFlag.LATE, "late")


@dataclass(frozen=True)
class Member:
    """A student in the gradebook."""

    id: str
    name: str  # "" if the export has no names
    row_index: int
    student_ids: frozenset[str]  # the values, as exported, that are valid as their STUDENT_ID
    team: str = ""  # set only in a match, because the download shows which column holds it
    flags: tuple[Diagnostic, ...] = ()  # from their row, such as that the submission is late
    is_read_only: bool = False  # the grade is excused or locked
    has_unknown_status: bool = False  # the row is not known to be submitted and unlocked
    has_localized_date: bool = False  # Moodle cannot parse the row's date of last grading


@dataclass(frozen=True)
class Gradebook:
    """An LMS export: its rows, its members, and the format in which to write grades back."""

    lms: Lms
    rows: tuple[Row, ...]  # starting with the header
    members: Mapping[str, Member]  # by id
    grade_column: int
    max_points: float
    verbatim_columns: frozenset[int]  # the LMS stores these on upload, so they are never escaped
    possible_team_columns: tuple[int, ...] = ()
    decimal_places: int = 2
    decimal_separator: str = "."
    zero_digits: str = "0"  # what to write so that the LMS stores a grade of 0
    delimiter: str = ","
    has_byte_order_mark: bool = False
    allows_extra_credit: bool = False

    def scale_grade(self, fraction: float) -> float:
        """Return `fraction` of `max_points`, rounded, and capped unless extra credit is allowed."""
        grade = round(fraction * self.max_points, self.decimal_places)
        return grade if self.allows_extra_credit and fraction > 1 else min(grade, self.max_points)

    def get_overwritten_grade(self, member: Member, fraction: float) -> str:
        """Return the existing grade of `member` if `fraction` would change it, and otherwise ""."""
        cell = self.rows[member.row_index][self.grade_column].strip()
        is_numeric = NUMBER_PATTERN.fullmatch(cell)
        is_unchanged = is_numeric and float(cell.replace(",", ".")) == self.scale_grade(fraction)
        return "" if is_unchanged else cell

    def to_csv(self, fractions: Mapping[str, float]) -> str:
        """Return the CSV text to upload, with new grades entered.

        `fractions` maps a member's id to their grade, as a fraction of `max_points`. Spreadsheet
        formulas are escaped, except in `verbatim_columns`.
        """
        rows = [
            [
                cell if column in self.verbatim_columns else escape_formula(cell)
                for column, cell in enumerate(row)
            ]
            for row in self.rows
        ]
        for member_id, fraction in fractions.items():
            digits = f"{self.scale_grade(fraction):.{self.decimal_places}f}".rstrip("0").rstrip(".")
            if digits == "0":
                digits = self.zero_digits
            row = rows[self.members[member_id].row_index]
            row[self.grade_column] = digits.replace(".", self.decimal_separator)
        return ("\ufeff" if self.has_byte_order_mark else "") + format_csv(rows, self.delimiter)


def select_grade_column(header: Row, columns: Sequence[int], column_title: str | None) -> int:
    """Return the one of the column indexes `columns` whose title matches `column_title`.

    The title "Homework 1 (7001)" in `header` matches itself, "Homework 1" and "7001",
    case-insensitively. If `column_title` is None, every column matches. Raise ValueError unless
    exactly one matches.
    """

    def get_title_aliases(title: str) -> list[str]:
        """Return `title` and, if it has the form "name (id)", its name and its id."""
        return [title, *title.removesuffix(")").rsplit(" (", 1)]

    matches = [
        column
        for column in columns
        if not column_title
        or column_title.casefold() in get_title_aliases(header[column].casefold())
    ]
    if len(matches) == 1:
        return matches[0]
    choices = ", ".join(f'"{header[column]}"' for column in matches or columns)
    problem = "several columns fit" if matches else f'there is no column "{column_title}"'
    raise ValueError(f"{problem}. Choose with --column from: {choices}")


def index_members(members: Iterable[Member]) -> dict[str, Member]:
    """Return `members` by id. Raise ValueError if an id is repeated or not alphanumeric."""
    members_by_id = {}
    for member in members:
        if member.id in members_by_id or not member.id.isalnum():
            raise ValueError(f'the id "{member.id}" is repeated or damaged. Export the file again')
        members_by_id[member.id] = member
    return members_by_id


def parse_max_points(cell: str) -> tuple[float, int]:
    """Return (the maximum grade in `cell`, the number of decimal places for writing grades).

    Grades get as many decimal places as `cell` has, but at least 2. Raise ValueError unless `cell`
    is a positive number.
    """
    digits = cell.strip().replace(",", ".")
    if not NUMBER_PATTERN.fullmatch(digits) or not float(digits):
        raise ValueError(
            f'the maximum is "{cell}". Give the assignment its points, and export again'
        )
    return float(digits), max(2, len(digits.partition(".")[2]))


def extract_student_ids(cells: Iterable[str]) -> frozenset[str]:
    """Return the ids in `cells`. An email address also yields its local part."""
    values = [value for cell in cells for value in (cell, cell.partition("@")[0])]
    return frozenset(map(str.strip, values)) - {""}
