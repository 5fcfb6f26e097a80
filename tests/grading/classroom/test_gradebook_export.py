"""A filled gradebook differs from the export only in the grades that were entered."""

import random

import pytest

from purelr.grading.classroom.gradebook_export import build_gradebook_upload
from purelr.grading.classroom.grades import Grade
from purelr.grading.classroom.lms.matching import Submitter
from purelr.grading.classroom.lms.services import match_submitters, read_gradebook
from purelr.grading.classroom.submission_discovery import Submission

CANVAS_EXPORT = """\
Student,ID,SIS User ID,SIS Login ID,Section,Notes,Quiz (7000),Homework 1 (7001),Current Score
,,,,,,,Manual Posting,
    Points Possible,,,,,,5.00,20.00,(read only)
"One, Student",101,007,one,A,a note,4.00,,80.00
"Two, Student",102,008,two,A,,3.00,12.50,60.00
"Student, Test",999,,a1b2,A,,,,
"""
CANVAS_UPLOAD = """\
Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (7001)
,,,,,Manual Posting
    Points Possible,,,,,20.00
"One, Student",101,007,one,A,13.33
"Two, Student",102,008,two,A,12.50
"Student, Test",999,,a1b2,A,
"""
MOODLE_EXPORT = """\
\ufeffIdentifier,Full name,Status,Grade,Maximum grade,Last modified (submission),Online text,\
Last modified (grade),Feedback comments
Participant 101,Student One,Submitted,GRADE,10.00,-,a;b;c;d;e;f;g;h;i;j;k,-,"- Good,
""mostly""."
Participant 102,Student Two,No submission,4.50,10.00,-,,"Monday, 4 January 2027, 9:00 AM",=oral
"""


@pytest.fixture
def fill_gradebook(tmp_path):
    """A function that enters (member id, total out of 3) pairs in the text of an export.

    It returns the text to upload and the warnings. "GRADE" in an export stands for an empty cell.
    """

    def fill_gradebook(export, totals=(("101", 2),), column=None):
        path = tmp_path / "export.csv"
        path.write_bytes(export.replace("GRADE", "").encode())
        gradebook = read_gradebook(str(path), column)
        submitters = [
            Submitter(gradebook.members[member_id].name or "One", gradebook.lms, member_id)
            for member_id, _ in totals
        ]
        matches = match_submitters(gradebook, submitters)
        grades = [
            Grade(Submission(submitter), match, (), total, (), (), pending_count=0)
            for submitter, match, (_, total) in zip(submitters, matches, totals, strict=True)
        ]
        text, warnings = build_gradebook_upload(gradebook, grades, 3)
        return text.replace("\r\n", "\n"), warnings

    return fill_gradebook


@pytest.mark.parametrize("column", ["Homework 1", "homework 1 (7001)", "7001"])
def test_canvas_upload_has_one_column_scaled_to_maximum(fill_gradebook, column):
    unmatched_warning = (
        "no work was matched to 2 students in the gradebook: "
        "Two, Student (102), Student, Test (999). Their cells are unchanged."
    )
    assert fill_gradebook(CANVAS_EXPORT, column=column) == (CANVAS_UPLOAD, [unmatched_warning])


def test_posting_row_of_other_assignment_is_omitted(fill_gradebook):
    assert fill_gradebook(CANVAS_EXPORT, column="Quiz")[0].splitlines()[1:3] == [
        "    Points Possible,,,,,5.00",
        '"One, Student",101,007,one,A,3.33',
    ]


def test_moodle_upload_preserves_comments_and_dates(fill_gradebook):
    assert fill_gradebook(MOODLE_EXPORT)[0] == MOODLE_EXPORT.replace("GRADE", "6.67")


SPREADSHEET_CHANGES = {
    "a title": lambda text: f"Grades, spring\n\n{text}",
    "a title with empty cells": lambda text: f"Grades,,,,,,,,\n,,,,,,,,\n{text}",
    "empty rows": lambda text: text + "\n,,,,,,,,\n",
    "Windows line ends": lambda text: text.replace("\n", "\r\n"),
    "old Mac line ends": lambda text: text.replace("\n", "\r"),
    "a byte-order mark": lambda text: "\ufeff" + text,
    "empty columns": lambda text: text.replace("\n", ",,\n"),
    "lower case": lambda text: text.replace("Student,ID", "student,id").replace("Poss", "poss"),
    "tabs": lambda text: text.replace(",", "\t").replace("\t ", ", "),
    "a total": lambda text: text + "Total,,,,,,7,12.5,\n",
}


@pytest.mark.parametrize("change", SPREADSHEET_CHANGES)
def test_export_resaved_by_spreadsheet_gives_same_upload(fill_gradebook, change):
    assert (
        fill_gradebook(SPREADSHEET_CHANGES[change](CANVAS_EXPORT), column="7001")[0]
        == CANVAS_UPLOAD
    )


def test_canvas_upload_preserves_semicolons_decimal_commas_and_split_names(fill_gradebook):
    export = "LastName;FirstName;ID;Section;A, b, c, d, e, f (1)\n    Points Possible;;;;7,50\n"
    assert (
        fill_gradebook(export + "One;Student;101;A;\n", [("101", 1)])[0]
        == export + "One;Student;101;A;2,5\n"
    )


@pytest.mark.parametrize(
    ("header", "participant_label", "max_points", "grade"),
    [
        ("ID,Name,Gruppe,Status,Bewertung,Bestwertung,Zuletzt geändert (Bewertung),Kommentar",
         "Teilnehmer/in", '"10,00"', '"6,67"'),
        ("ID,氏名,グループ,状態,評点,最大評点,最終更新日時（評定）,コメント",
         "参加者 ", "100", "66.67"),
    ],
)  # fmt: skip
def test_non_english_worksheet_is_filled(
    fill_gradebook, header, participant_label, max_points, grade
):
    rows = [
        f"{participant_label}101,One,1,ok,GRADE,{max_points},-,-1.5",
        f"{participant_label}102,Two,1,ok,,{max_points},-,-1.5",
    ]
    export = "\n".join([f"\ufeff{header}", *rows, ""])
    assert fill_gradebook(export)[0] == export.replace("GRADE", grade)


def test_ambiguous_grade_column_requires_column_option(fill_gradebook):
    export = "\ufeffID,Nom,Groupe,Salle,Statut,Note,Max,Date (note)\n"
    export += "Participant 101,One,,12,ok,GRADE,9,-\n"
    with pytest.raises(ValueError, match='--column from: "Groupe", "Note"'):
        fill_gradebook(export)
    assert fill_gradebook(export, column="Note")[0] == export.replace("GRADE", "6")


def test_moodle_upload_is_always_comma_delimited(fill_gradebook):
    export = "Identifier;Grade;Maximum grade;Last modified (grade)\nParticipant 101;GRADE;3.00;-\n"
    assert fill_gradebook(export)[0] == "\ufeff" + export.replace(";", ",").replace("GRADE", "2")


def test_student_text_is_escaped_and_stored_columns_are_verbatim(fill_gradebook):
    export = MOODLE_EXPORT.replace("Student One", "=1+1").replace("a;b", "@a;b")
    export = export.replace("comments\n", "comments,Mine\n").replace('."\n', '.",\n')
    export = export.replace("=oral", "=oral,")
    escaped_export = export.replace("=1+1", "'=1+1").replace("@a", "'@a").replace("GRADE", "6.67")
    assert fill_gradebook(export)[0] == escaped_export


@pytest.mark.parametrize(
    ("max_points", "expected_cell"),
    [("12345.67",) * 2, ("0.66667",) * 2, ("7.12341",) * 2, ("12.345",) * 2, ("10.000", "10")],
)
def test_full_total_equals_maximum_exactly(fill_gradebook, max_points, expected_cell):
    export = MOODLE_EXPORT.replace("10.00", max_points)
    assert fill_gradebook(export, [("101", 3)])[0] == export.replace("GRADE", expected_cell)


@pytest.mark.parametrize(
    ("cell", "total", "expected_cell", "expected_warnings"),
    [
        ("EX", 3, "EX", []),
        ("N/A", 3, "N/A", []),
        ("12.50", None, "12.50", []),
        (
            "12.50",
            0,
            "0",
            ["the upload will replace earlier grades: Two, Student (102) had 12.50."],
        ),
        ("20.00", 3, "20", []),
    ],
)
def test_existing_grade_is_kept_or_overwritten_with_warning(
    fill_gradebook, cell, total, expected_cell, expected_warnings
):
    text, warnings = fill_gradebook(CANVAS_EXPORT.replace("12.50", cell), [("102", total)], "7001")
    assert text.splitlines()[4].split(",")[-1] == expected_cell
    assert warnings[:-1] == expected_warnings


def test_scaled_grade_is_correctly_rounded_and_capped(fill_gradebook):
    rng = random.Random(0)
    for _ in range(100):
        decimal_places = rng.randint(0, 5)
        max_points = (
            f"{rng.randint(1, 200 * 10**decimal_places) / 10**decimal_places:.{decimal_places}f}"
        )
        total = rng.choice([3, 3 * rng.random(), 2.99999, 0.00001])
        text, _ = fill_gradebook(MOODLE_EXPORT.replace("10.00", max_points), [("101", total)])
        cell = text.splitlines()[1].split(",")[3]
        assert "e" not in cell and float(cell) <= float(max_points)
        assert abs(float(cell) - total / 3 * float(max_points)) <= 0.5001 * 10 ** -max(
            2, decimal_places
        )


def test_extra_credit_exceeds_maximum_in_canvas_and_is_capped_in_moodle(fill_gradebook):
    assert fill_gradebook(CANVAS_EXPORT, [("101", 4.5)], "7001")[0] == CANVAS_UPLOAD.replace(
        "13.33", "30"
    )
    text, warnings = fill_gradebook(MOODLE_EXPORT, [("101", 4.5)])
    assert (
        text == MOODLE_EXPORT.replace("GRADE", "10") and "no grade above the maximum" in warnings[0]
    )
    assert "above the maximum" not in "".join(fill_gradebook(MOODLE_EXPORT, [("101", 3)])[1])


@pytest.mark.parametrize(
    ("max_points", "grade"), [("1,000.00", "666.67"), ("1.000,00", '"666,67"')]
)
def test_canvas_maximum_with_thousands_separator_is_parsed(fill_gradebook, max_points, grade):
    export = f'Student,ID,Section,A (1)\n    Points Possible,,,"{max_points}"\nOne,101,A,GRADE\n'
    assert fill_gradebook(export)[0] == export.replace("GRADE", grade)


def test_semicolon_in_title_is_not_delimiter(fill_gradebook):
    export = "Student,ID,Section,A; b; c; d; e (1)\n    Points Possible,,,3\nOne,101,A,GRADE\n"
    assert fill_gradebook(export)[0] == export.replace("GRADE", "2")


@pytest.mark.parametrize(
    ("export", "column", "error_pattern"),
    [
        (
            CANVAS_EXPORT,
            None,
            r'Choose with --column from: "Quiz \(7000\)", "Homework 1 \(7001\)"\.',
        ),
        (CANVAS_EXPORT, "Homework 2", 'there is no column "Homework 2"'),
        (CANVAS_EXPORT.replace("20.00", "0.00"), "7001", 'the maximum is "0.00"'),
        (CANVAS_EXPORT.replace("20.00", '"1,000"'), "7001", "could be read two ways"),
        (CANVAS_EXPORT.replace("Points Possible", ""), "7001", "no row Points Possible"),
        (CANVAS_EXPORT.replace("Section", "Group"), "7001", "Section"),
        (CANVAS_EXPORT.replace("102", "101"), "7001", 'the id "101" is repeated'),
        (CANVAS_EXPORT.replace("102", "1.02E+02"), "7001", "damaged"),
        (CANVAS_EXPORT.replace('"', ""), "7001", 'line 4: the row of "One" has more cells'),
        (CANVAS_EXPORT.splitlines()[0], None, "no students"),
        (
            MOODLE_EXPORT.replace("Maximum grade", "Scale").replace("10.00", "Fail/Pass"),
            None,
            "is graded with a scale",
        ),
        (
            "Identifier,Full name,Grade,Last modified (grade)\nParticipant 101,One,,-\n",
            None,
            "has no maximum grade",
        ),
        (MOODLE_EXPORT + "Total,,,4.50\n", None, '"Total" is not a participant'),
        (
            "ID,Name,Note,Max,Datum (Note)\nTeilnehmer/in 101,One,,3,-\nSumme,,4\n",
            None,
            '"Summe" is not a participant',
        ),
        ("Name,Email,Grade,Maximum grade\nOne,a,,3\n", None, "neither"),
        ("name,mark\nOne,3\n", None, "neither a Canvas gradebook export"),
    ],
    ids=lambda value: "" if "\n" in str(value) else None,
)
def test_invalid_export_raises_value_error(fill_gradebook, export, column, error_pattern):
    with pytest.raises(ValueError, match=f"export.csv.*{error_pattern}"):
        fill_gradebook(export, column=column)
