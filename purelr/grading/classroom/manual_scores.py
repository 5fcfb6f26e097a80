"""Read and write marks.csv, which holds the scores and comments that a person enters.

A row with an exercise sets the score for that exercise. A row without one adjusts the total. The
file refers to no automatic result, so it stays valid after a regrade.
"""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import ROUND_DOWN, ROUND_HALF_UP, Context, Decimal
from enum import Enum, auto
from itertools import combinations, zip_longest
from typing import NamedTuple

from ...common.csv_output import escape_all_formulas, unescape_all_formulas
from ..spec import AssignmentSpec
from .formatting import (
    MONTH_REGEX,
    MONTHS,
    escape_multiline,
    format_excel_csv,
    format_points,
    format_score_cell,
    is_converted_by_spreadsheet,
    parse_spreadsheet_number,
)
from .lms.csv_input import read_csv_table

# The title of the column for each field of ManualScore, in the file's order. Instructors keep
# these files, so a title must never change.
COLUMN_TITLES = {
    "student": "student",
    "exercise_name": "exercise",
    "score": "score",
    "comment": "comment",
    "answer_text": "answer",
}
REQUIRED_FIELDS = ("student", "exercise_name", "score")
HEADER_PATTERN = re.compile(r"(?i)(?=.*\bstudent\b)(?=.*\bexercise\b)(?=.*\bscore\b).*[,;\t].*")
SCORE_PATTERN = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
MAX_CELL_LENGTH = 30_000  # Excel splits a cell at 32,767 characters
TOTAL = ""  # the exercise name of a row that adjusts the total

# It keeps a name as text, even when typed, which an apostrophe does not. No name has a slash.
EXACT_NAME_PREFIX = "student/"
SPREADSHEET_PRECISION = Context(prec=15, rounding=ROUND_DOWN)
DATE_FIELD_REGEX = rf"(?:\d{{4}}|\d\d?|{MONTH_REGEX})"
DATE_PATTERN = re.compile(
    rf"{DATE_FIELD_REGEX}(?:(?:[-./ ]+|(?<=[a-z])|(?=[a-z])){DATE_FIELD_REGEX}){{1,2}}"
)
SPREADSHEET_VALUE_PATTERN = re.compile(
    r"-?(0|[1-9]\d{0,14}0*)([.,]\d+)?(E[-+]\d+|%)?|TRUE|FALSE"
    r"|\d\d?-[A-Z][a-z]{2}(-\d\d)?|[A-Z][a-z]{2}-\d\d|\d{4}-\d\d-\d\d|\d\d?[-./]\d\d?[-./]\d{2,4}"
)

StudentKey = str | Decimal | tuple[int, ...]


class AnswerChange(Enum):
    """How a written answer compares with the text in marks.csv that a person scored."""

    UNCHANGED = auto()
    CHANGED = auto()
    UNKNOWN = auto()  # the cell has lost a part of the text, and the rest is equal


class ManualScore(NamedTuple):
    """One row of marks.csv."""

    student: str
    exercise_name: str  # or TOTAL
    score: float | None = None  # None until a person enters it
    comment: str = ""
    answer_text: str = ""  # what the person must review


def format_manual_scores(manual_scores: Iterable[ManualScore], students: Iterable[str] = ()) -> str:
    """Return the text of marks.csv: a header, and a row for each of `manual_scores`.

    `students` holds the names of the whole class, including those who have no row.
    """
    manual_scores = list(manual_scores)
    student_index = StudentIndex([*students, *(row.student for row in manual_scores)])
    rows = [list(COLUMN_TITLES.values())]
    for manual_score in manual_scores:
        cells = {
            "student": escape_cell(student_index.format_cell(manual_score.student)),
            "exercise_name": manual_score.exercise_name,
            "score": format_score_cell(manual_score.score),
            "comment": escape_cell(manual_score.comment),
            "answer_text": escape_cell(format_answer_cell(manual_score.answer_text)),
        }
        rows.append([cells[field] for field in COLUMN_TITLES])
    return format_excel_csv(rows)


def format_answer_cell(answer_text: str) -> str:
    """Return `answer_text` with control characters escaped, truncated to fit one cell.

    A truncated text ends with a digest of the whole, so that any later change is detected.
    """
    text = escape_multiline(answer_text)
    if fits_in_cell(text):
        return text
    digest = hashlib.sha256(normalize_answer(text).encode()).hexdigest()[:16]
    ending = f"\n(The rest is in the student's file. Checksum: {digest})"
    length = MAX_CELL_LENGTH - len(ending)
    while not fits_in_cell(text[:length] + ending):
        length //= 2
    return text[:length] + ending


def fits_in_cell(text: str) -> bool:
    """Whether `text`, once escaped, is at most MAX_CELL_LENGTH UTF-16 code units long."""
    return len(escape_cell(text).encode("utf-16-le")) <= 2 * MAX_CELL_LENGTH


def compare_answer(cell: str, answer_text: str) -> AnswerChange:
    """Return whether `answer_text` is still the text that was read from marks.csv as `cell`.

    Only what a spreadsheet does to a cell is disregarded: whitespace, the Unicode form, a leading
    apostrophe, the spelling of a lone number or Boolean, and the loss of accents and punctuation.
    """
    old_text, new_text = normalize_answer(cell), normalize_answer(format_answer_cell(answer_text))
    # Release 0.2 wrote no digest, and did not escape an apostrophe before a formula.
    whole_text = escape_multiline(answer_text)
    if old_text in (new_text, normalize_answer(unescape_cell(whole_text))):
        return AnswerChange.UNCHANGED
    if old_text == normalize_answer(unescape_cell(whole_text[:MAX_CELL_LENGTH])):
        return AnswerChange.UNKNOWN
    if is_converted_by_spreadsheet(new_text) and is_spreadsheet_value(old_text):
        number = parse_spreadsheet_number(new_text)
        is_same_number = number is not None and number == parse_spreadsheet_number(old_text)
        if is_same_number or old_text == new_text.upper():
            return AnswerChange.UNCHANGED
    # A file that is not saved as UTF-8 has "?" for each character outside ASCII.
    differences = {(old, new) for old, new in zip_longest(old_text, new_text) if old != new}
    if not all(old == "?" and new and not new.isascii() for old, new in differences):
        return AnswerChange.CHANGED
    is_legible = all(
        unicodedata.name(new, "").startswith("LATIN") or unicodedata.category(new).startswith("P")
        for _, new in differences
    )
    return AnswerChange.UNCHANGED if is_legible else AnswerChange.UNKNOWN


def normalize_answer(text: str) -> str:
    """Return `text` in NFC, without leading apostrophes, and with one space between words."""
    return " ".join(unicodedata.normalize("NFC", text).split()).lstrip("' ")


def read_manual_scores(
    path: str, spec: AssignmentSpec, students: Sequence[str]
) -> list[ManualScore]:
    """Return the rows of a marks.csv, with names resolved against `students` and `spec`.

    Raise ValueError, with the line number, for the first invalid row.
    """
    table = read_csv_table(path, HEADER_PATTERN, lossy_column=COLUMN_TITLES["answer_text"])
    columns = {field: table.find_column(title) for field, title in COLUMN_TITLES.items() if table}
    if not table or any(columns[field] is None for field in REQUIRED_FIELDS):
        raise ValueError(
            f"{path} needs the columns student, exercise and score. "
            'Fill in the marks.csv that `grade` wrote, and save it as "CSV UTF-8".'
        )
    student_index = StudentIndex(students)
    manual_scores = []
    # The line number and the value of the first score, by student and exercise name.
    first_scores: dict[tuple[str, str], tuple[int, float]] = {}
    for line_number, row in zip(table.line_numbers, table.rows, strict=True):
        cells = {
            field: "" if column is None else unescape_cell(row[column])
            for field, column in columns.items()
        }
        try:
            name = resolve_exercise_name(cells["exercise_name"], spec)
            score = parse_score(cells["score"], name, spec)
            student = student_index.resolve_cell(cells["student"])
            if name != TOTAL and score is not None:
                first_line, first_score = first_scores.setdefault(
                    (student, name), (line_number, score)
                )
                if first_score != score:
                    raise ValueError(f"line {first_line} gives another score for {name}. Keep one")
        except ValueError as error:
            raise ValueError(f"{path}, line {line_number}: {error}.") from None
        manual_scores.append(
            ManualScore(student, name, score, cells["comment"], cells["answer_text"])
        )
    return manual_scores


def escape_cell(text: str) -> str:
    """Return `text` with apostrophes inserted so that a spreadsheet keeps all of it as text."""
    if is_converted_by_spreadsheet(text.lstrip("'")) and text.isprintable():
        return f"'{text}"
    return escape_all_formulas(text)


def unescape_cell(cell: str) -> str:
    """Return `cell` stripped, with LF line endings, and with `escape_cell` undone."""
    text = re.sub(r"\r\n?", "\n", cell).strip()
    return (text[1:] if escape_cell(text[1:]) == text else unescape_all_formulas(text)).strip()


def is_spreadsheet_value(cell: str) -> bool:
    """Whether a spreadsheet may have written `cell` for a number, a date or a Boolean."""
    return bool(SPREADSHEET_VALUE_PATTERN.fullmatch(cell))


def compute_student_key(name: str) -> StudentKey:
    """Return a key that is equal for `name` and for what a spreadsheet or a typist makes of it.

    That is the magnitude of a number such as 007 or (106), the sorted fields of a date such as
    mar1, and otherwise the text without its case, extra whitespace and leading apostrophes.
    """
    text = normalize_answer(unicodedata.normalize("NFKC", name)).casefold()
    number = parse_spreadsheet_number(text)
    if number is not None:
        return SPREADSHEET_PRECISION.abs(number)
    if not is_converted_by_spreadsheet(text) or not DATE_PATTERN.fullmatch(text):
        return text
    fields = re.findall(r"\d+|[a-z]+", text)
    return tuple(
        sorted(
            int(field) % 100 if field.isdigit() else MONTHS.index(field[:3]) + 1 for field in fields
        )
    )


class StudentIndex:
    """Converts between the names of a class and the cells of the column `student`."""

    def __init__(self, students: Iterable[str]) -> None:
        self.students_by_key: dict[StudentKey, set[str]] = {}
        for student in students:
            self.students_by_key.setdefault(compute_student_key(student), set()).add(student)

    def format_cell(self, student: str) -> str:
        """Return the name `student`, after EXACT_NAME_PREFIX unless it survives a spreadsheet."""
        is_safe = (
            not is_converted_by_spreadsheet(student)
            and not student.lstrip().startswith(("'", "=", "+", "-", "@"))
            and self.find_candidates(student.strip()) == {student}
        )
        return student if is_safe else EXACT_NAME_PREFIX + student

    def find_candidates(self, cell: str) -> set[str]:
        """Return the students for whom `cell` may stand."""
        name = cell.removeprefix(EXACT_NAME_PREFIX).strip()
        key = compute_student_key(name)
        similar_students = self.students_by_key.get(key, set())
        exact_students = {student for student in similar_students if student.strip() == name}
        if cell.startswith(EXACT_NAME_PREFIX):
            return exact_students
        if is_spreadsheet_value(cell) and "E+" in cell and isinstance(key, Decimal):
            rounding = Context(prec=len(key.as_tuple().digits), rounding=ROUND_HALF_UP)
            return {
                student
                for number, students in self.students_by_key.items()
                if isinstance(number, Decimal) and rounding.plus(number) == key
                for student in students
            }
        if is_spreadsheet_value(cell):
            # A spreadsheet adds the year to a date that has none.
            shorter_keys = combinations(key, 2) if isinstance(key, tuple) else ()
            return similar_students.union(*(self.students_by_key.get(k, ()) for k in shorter_keys))
        if exact_students:  # some spreadsheets remove a leading apostrophe
            return {item for item in similar_students if name in (item.strip(), item.lstrip("'"))}
        return similar_students if isinstance(key, str) else set()

    def resolve_cell(self, cell: str) -> str:
        """Return the student for whom `cell` stands. Raise ValueError for none, or several."""
        candidates = sorted(self.find_candidates(cell))
        if not candidates:
            raise ValueError(
                f'"{cell}" is not one of the students in these submissions. Write the name as it '
                f"is in grades.csv, or delete the row. If your spreadsheet changes the name, put "
                f"{EXACT_NAME_PREFIX} before it"
            )
        if len(candidates) > 1:
            raise ValueError(
                f'"{cell}" could be {" or ".join(candidates)}, because a spreadsheet may change a '
                f"name. Write {' or '.join(EXACT_NAME_PREFIX + name for name in candidates)}"
            )
        return candidates[0]


def resolve_exercise_name(cell: str, spec: AssignmentSpec) -> str:
    """Return the name of the exercise of `spec` that matches `cell`, or TOTAL if `cell` is empty.

    An exact match takes precedence over a case-insensitive one. Raise ValueError if there is no
    unique match.
    """
    names = [exercise.name for exercise in spec.exercises]
    if cell == TOTAL or cell in names:
        return cell
    matches = [name for name in names if name.casefold() == cell.casefold()]
    if len(matches) != 1:
        raise ValueError(
            f'there is no exercise "{cell}". Leave the cell empty to change the total, '
            f"or choose from: {', '.join(names)}"
        )
    return matches[0]


def parse_score(cell: str, exercise_name: str, spec: AssignmentSpec) -> float | None:
    """Return the number in `cell`, or None if it is empty.

    Raise ValueError unless it is a number from 0 to the exercise's points or, if `exercise_name` is
    TOTAL, from `-spec.points` to `spec.points`.
    """
    if not cell:
        return None
    digits = re.sub("[−–]", "-", unicodedata.normalize("NFKC", cell).removeprefix("'"))
    if not SCORE_PATTERN.fullmatch(digits):
        raise ValueError(f'the score "{cell}" is not a number. Write it like 2, 2.5 or 2,5')
    score = float(digits.replace(",", "."))
    if exercise_name == TOTAL:
        min_score, max_score = -spec.points, spec.points
    else:
        min_score, max_score = 0, spec.get_exercise(exercise_name).points
    if not min_score <= score <= max_score:
        raise ValueError(
            f"the score {cell} is out of range. For {exercise_name or 'a change to the total'}, "
            f"give one from {format_points(min_score)} to {format_points(max_score)}"
        )
    return score
