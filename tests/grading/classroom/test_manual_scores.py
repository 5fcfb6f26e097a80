"""marks.csv: which rows `grade` writes, the effect of filled rows, and which are rejected."""

import csv
import io
import random
from pathlib import Path

import pytest

from grading.classroom_fixtures import (
    CANVAS_HEADER,
    CORRECT_ANSWERS,
    CORRECT_DOUBLE,
    CORRECT_ODD,
    MIXED_SOURCE,
    format_short_answers,
    format_student_answers,
    grade_files,
    make_notebook,
    read_csv_rows,
    read_flags,
    read_grades,
    read_totals,
    read_utf8,
    read_zip,
    write_files,
)
from purelr.grading.authoring import loading
from purelr.grading.classroom.manual_scores import (
    ManualScore,
    format_manual_scores,
    read_manual_scores,
)
from support import get_error_message

HEADER = "student,exercise,score,comment,answer\n"
EXPORT_TEMPLATE = (
    CANVAS_HEADER.replace("30", "10") + "One,101,A,{}\r\nTwo,102,A,{}\r\nThree,103,A,{}\r\n"
)
CLASS_FILES = {
    "one_101_1_hw.py": CORRECT_ANSWERS + format_short_answers(explain='=2·k, so it\'s\n"even".'),
    "two_102_2_hw.py": CORRECT_DOUBLE + format_short_answers(explain="No idea."),
    "three_103_3_hw.py": CORRECT_ANSWERS,
}


def grade_with_manual_scores(purelr, csv_text, output_directory, files=CLASS_FILES):
    """Grade `files` with the Canvas export, and with `csv_text` as the manual scores."""
    write_files(".", {"mine.csv": csv_text, "export.csv": EXPORT_TEMPLATE.format("", "7", "")})
    options = ["--gradebook", "export.csv", "--marks", "mine.csv"]
    return grade_files(purelr, files, *options, assignment=MIXED_SOURCE, out=output_directory)


def read_cell_tuples(path):
    """Return each row of a CSV file as a tuple, without the header."""
    return [tuple(row.values()) for row in read_csv_rows(path)]


def test_written_answer_is_pending_and_leaves_gradebook_cell_unchanged(purelr):
    result = grade_with_manual_scores(purelr, HEADER, "marks")
    assert read_utf8("marks/marks.csv").startswith(
        "\ufeffstudent,exercise,score,comment,answer\r\n"
    )
    assert read_cell_tuples("marks/marks.csv") == [
        ("one (101)", "explain", "", "", "'=2·k, so it's\n\"even\"."),
        ("two (102)", "explain", "", "", "No idea."),
    ]
    assert read_utf8("marks/gradebook.csv") == EXPORT_TEMPLATE.format("", "7", "3")
    assert result.status == 0 and "Waiting for a person: 2 students, with 2 scores" in result.out
    assert [row["explain"] for row in read_grades().values()] == ["", "0", ""]
    assert "Guide: It has the factor 2." in read_utf8("marks/report.txt")
    all_feedback = "".join(read_zip("marks/feedback.zip").values())
    assert "one (101): 3 of 10 points so far" in all_feedback and "factor 2" not in all_feedback


def test_blank_written_answer_with_attachment_is_pending(purelr):
    files = {
        "one/hw.py": CORRECT_ANSWERS,
        "one/essay.pdf": "%PDF",
        "two/hw.py": CORRECT_ANSWERS,
        "two/README.md": "#",
    }
    grade_files(purelr, files, assignment=MIXED_SOURCE)
    assert read_cell_tuples("marks/marks.csv") == [
        ("one", name, "", "", "There is no answer in the code. Look in: essay.pdf.")
        for name in ("sevenfold", "parity", "explain")
    ]
    assert [row["explain"] for row in read_grades().values()] == ["", "0"]


def test_manual_scores_and_comments_reach_gradebook_and_feedback(purelr):
    csv_text = HEADER + (
        'one (101),explain,3.5,"Good.\nSay why 2k is whole."\n'
        "one (101),,-1,One day late.\n"
        "one (101),,0.25\n"
        "two (102),explain,0\n"
        "two (102),odd,1.5,You showed it in class.\n"
        "three (103),double,,Neat.\n"
        "three (103),parity,1\n"
        "three (103),,-9\n"
    )
    result = grade_with_manual_scores(purelr, csv_text, "marks")
    assert read_totals() == {"one (101)": "5.75", "three (103)": "0", "two (102)": "2.5"}
    assert read_utf8("marks/gradebook.csv") == EXPORT_TEMPLATE.format("5.75", "2.5", "0")
    assert "Waiting" not in result.out
    one_feedback, three_feedback, two_feedback = map(
        read_utf8, sorted(Path("marks/feedback").iterdir())
    )
    assert one_feedback.startswith(
        "Small\none (101): 5.75 of 10 points\n\nYour marker took 1 off your total.\n"
        "Comment: One day late.\nYour marker added 0.25 to your total.\n"
    )
    assert one_feedback.endswith(
        "• explain   Your marker gave 3.5 of 4 points.\n"
        "    Comment: Good.\n             Say why 2k is whole.\n"
    )
    assert (
        "• odd   Your marker gave 1.5 of 2 points.\n    Comment: You showed it in class.\n"
        "    Before that, the checker had said:\n      There is no function named odd.\n"
    ) in two_feedback
    assert (
        "✓ parity   Your marker gave 1 of 1 points.\n" in three_feedback
        and "named parity" not in three_feedback
    )
    assert "✓ double\n    Comment: Neat.\n" in three_feedback


def test_manual_scores_are_preserved_by_regrade(purelr):
    csv_text = HEADER + "one (101),explain,4,- Good.\none (101),,-1\ntwo (102),explain,,Unsure.\n"
    grade_with_manual_scores(purelr, csv_text + "three (103),odd,,\n", "first")
    assert [row[:4] for row in read_cell_tuples("first/marks.csv")] == [
        ("one (101)", "explain", "4", "'- Good."),
        ("one (101)", "", "-1", ""),
        ("two (102)", "explain", "", "Unsure."),
    ]
    assert read_utf8("first/gradebook.csv") == EXPORT_TEMPLATE.format("6", "7", "3")
    grade_with_manual_scores(purelr, read_utf8("first/marks.csv"), "second")
    for name in ("marks.csv", "grades.csv", "gradebook.csv", "feedback.zip"):
        assert Path("second", name).read_bytes() == Path("first", name).read_bytes()

    resubmission = {"one_101_1_hw.py": CORRECT_ODD + format_short_answers(explain="Because.")}
    grade_with_manual_scores(purelr, read_utf8("second/marks.csv"), "third", resubmission)
    assert read_totals("third")["one (101)"] == "5"
    assert read_flags("third")["one (101)"].startswith(
        "answer changed since it was marked: explain"
    )


@pytest.mark.parametrize(
    ("old_answer", "new_answer"),
    [("About 0.3", "About 0.9"), ("Вверх", "Вниз"), ("p < 1", "p > 1"), ("Even.", "")],
)
def test_changed_written_answer_is_flagged(purelr, old_answer, new_answer):
    files = {"one.py": CORRECT_DOUBLE + format_student_answers("1", explain=new_answer)}
    write_files(".", {"mine.csv": f"{HEADER}one,explain,4,,{old_answer}\n"})
    grade_files(purelr, files, "--marks", "mine.csv", assignment=MIXED_SOURCE)
    assert read_flags() == {"one": "answer changed since it was marked: explain"}


def test_name_without_its_zeros_is_rejected_and_prefixed_name_is_accepted(purelr):
    files = {"007.py": CORRECT_DOUBLE, "7.py": CORRECT_DOUBLE + format_short_answers(explain="A")}
    write_files(".", {"old.csv": HEADER + "7,odd,2\n", "new.csv": HEADER + "student/007,odd,2\n"})
    result = grade_files(purelr, files, "--marks", "old.csv", assignment=MIXED_SOURCE)
    assert 'line 2: "7" could be 007 or 7' in get_error_message(result)
    assert "Write student/007 or student/7" in result.err
    grade_files(purelr, {}, "--marks", "new.csv", assignment=MIXED_SOURCE)
    assert read_totals() == {"007": "3", "7": "1"}
    assert [row[0] for row in read_cell_tuples("marks/marks.csv")] == ["student/007", "student/7"]


def test_ungraded_submission_gets_total_once_all_manual_scores_exist(purelr):
    write_files(".", {"export.csv": CANVAS_HEADER + "One,101,A,\r\n"})
    files = {"one_101_1_hw.py": "#" * 2**21}
    assert grade_files(purelr, files).status == 1
    assert [row[1] for row in read_cell_tuples("marks/marks.csv")] == ["double", "odd"]
    for output_directory, lines, status, cell in [
        ("half", "one (101),double,1\none (101),,-1\n", 1, ""),
        ("whole", "one (101),double,1\none (101),odd,1,Half.\n", 0, "20"),
    ]:
        write_files(".", {"mine.csv": HEADER + lines})
        result = grade_files(
            purelr, {}, "--marks", "mine.csv", "--gradebook", "export.csv", out=output_directory
        )
        assert result.status == status
        assert (
            read_utf8(f"{output_directory}/gradebook.csv") == f"{CANVAS_HEADER}One,101,A,{cell}\r\n"
        )
    assert "Your marker gave 1 of 2 points.\n    Comment: Half." in read_utf8(
        "whole/feedback/one_101.txt"
    )


def test_invalid_row_fails_before_output_is_written(purelr):
    result = grade_with_manual_scores(
        purelr, HEADER + "one (101),explain,4\nnobody,explain,4\n", "marks"
    )
    assert 'mine.csv, line 3: "nobody" is not one of the students' in get_error_message(result)
    assert not Path("marks").exists()


STUDENTS = ["Zoë (101)", "007", "(106)", "=1+1", "Same", "same"]
MANUAL_SCORES = [
    ManualScore("Zoë (101)", "explain", 2.5, "Good, but; short.", "1;2;3;4\n5\t6".expandtabs()),
    ManualScore("007", "", -1, "- late", ""),
    ManualScore("(106)", "explain", None, "", "a, b"),
    ManualScore("=1+1", "odd", 2, 'Say "why".', ""),
    ManualScore("same", "odd", 0, "", ""),
]


@pytest.fixture(scope="module")
def parse_scores(tmp_path_factory):
    """A function that parses the text or bytes of a marks.csv for STUDENTS."""
    directory = tmp_path_factory.mktemp("marks")
    write_files(directory, {"small.py": MIXED_SOURCE})
    _, spec = loading.load_assignment_file(str(directory / "small.py"))

    def parse_scores(content):
        write_files(directory, {"marks.csv": content})
        return read_manual_scores(str(directory / "marks.csv"), spec, STUDENTS)

    return parse_scores


def rewrite_csv(transform_row=list, **dialect):
    """Return MANUAL_SCORES as CSV in `dialect`, with `transform_row` applied to each row."""
    table = csv.reader(
        io.StringIO(format_manual_scores(MANUAL_SCORES).removeprefix("\ufeff"), newline="")
    )
    content = io.StringIO()
    csv.writer(content, **dialect).writerows(map(transform_row, table))
    return content.getvalue()


SAVED_VARIANTS = {
    "as written": format_manual_scores(MANUAL_SCORES),
    "semicolons and decimal commas": rewrite_csv(delimiter=";").replace("2.5", "2,5"),
    "commas and decimal commas": rewrite_csv().replace("2.5", '"2,50"'),
    "tabs": rewrite_csv(delimiter="\t"),
    "all in quotes": rewrite_csv(quoting=csv.QUOTE_ALL),
    "old Mac line ends": rewrite_csv(lineterminator="\n").replace("\n", "\r"),
    "a separator line": "sep=;\r\n" + rewrite_csv(delimiter=";"),
    "a title and empty rows": "Marks, week 1,,,\r\n,,,,\r\n" + rewrite_csv() + ",,,,\r\n\r\n",
    "other columns": rewrite_csv(lambda row: ["", *reversed(row), "mine", "", ""]),
    "capitals and spaces": rewrite_csv(lambda row: [f" {row[0]} ", row[1].title(), *row[2:]]),
    "names as numbers": rewrite_csv().replace("student/007", "7").replace("student/(106)", "-106"),
    "no apostrophes": rewrite_csv().replace("'", ""),
    "a true minus sign": rewrite_csv().replace(",-1,", ",−1.0,"),
    "a score in scientific form": rewrite_csv().replace("2.5", "2.50E+00"),
    "wide digits": rewrite_csv().replace("2.5", "２．５"),
    "a score as text": rewrite_csv().replace(",-1,", ",'-1,"),
    "a split accent": rewrite_csv().replace("Zoë", "zoe\u0308"),
}


@pytest.mark.parametrize("variant", SAVED_VARIANTS)
def test_manual_scores_round_trip_through_spreadsheet_variants(parse_scores, variant):
    assert parse_scores(SAVED_VARIANTS[variant]) == MANUAL_SCORES


def test_random_comments_round_trip(parse_scores):
    rng = random.Random(0)
    for _ in range(200):
        comment = "".join(rng.choices('a=+-@",;\t\n é1', k=rng.randint(0, 8))).strip()
        manual_score = ManualScore("007", "odd", rng.randint(0, 200) / 100, comment)
        assert parse_scores(format_manual_scores([manual_score])) == [manual_score]


def test_invalid_utf8_in_answer_column_is_replaced(parse_scores):
    content = f"{HEADER}007,explain,1,Good,café\n".encode("cp1252")
    assert parse_scores(content) == [ManualScore("007", "explain", 1, "Good", "caf?")]


def test_invisible_characters_are_kept_and_control_characters_escaped(purelr):
    name, comment = "山田\u3000太郎", "می\u200cشود\xa0?"
    write_files(".", {"mine.csv": f"{HEADER}{name},,,{comment}\x1b\n"})
    grade_files(
        purelr,
        {f"{name}.py": format_short_answers(explain=f"{comment}\x1b")},
        "--marks",
        "mine.csv",
        assignment=MIXED_SOURCE,
    )
    assert read_cell_tuples("marks/marks.csv")[0] == (name, "explain", "", "", f"{comment}\\x1b")
    assert f"Comment: {comment}\\x1b\n" in read_utf8("marks/feedback/山田_太郎.txt")


def test_comment_and_answer_columns_are_optional(parse_scores):
    assert parse_scores("student,exercise,score\n007,odd,1\n") == [ManualScore("007", "odd", 1)]


def test_long_answer_is_truncated_to_excel_cell_limit():
    csv_text = format_manual_scores([ManualScore("a", "explain", answer_text="x" * 40_000)])
    assert 1000 < csv_text.count("x") < 32_767


@pytest.mark.parametrize(
    ("line", "error_pattern"),
    [
        ("nobody,odd,1", '"nobody" is not one of the students'),
        (",odd,1", '"" is not one of the students'),
        ("SAME,odd,1", '"SAME" could be Same or same'),
        ("007,even,1", 'there is no exercise "even"'),
        ("007,odd,2.01", "the score 2.01 is out of range. For odd, give one from 0 to 2"),
        ("007,odd,-0.5", "out of range"),
        ("007,,-10.5", "For a change to the total, give one from -10 to 10"),
        ("007,,11", "out of range"),
        ("007,odd,nan", "not a number"),
        ("007,odd,1/2", "not a number"),
        ("007,odd,02-Jan", "not a number"),
        ("007,explain,3", "line 2 gives another score for explain"),
        ("007,odd,1,5,Good,text", "more cells than there are titles"),
        ('007,odd,1,"Good\n007,,1', "a quote is never closed"),
    ],
)
def test_invalid_row_raises_with_line_number(parse_scores, line, error_pattern):
    with pytest.raises(ValueError, match=f"marks.csv, line 4: .*{error_pattern}"):
        parse_scores(f'{HEADER}007,explain,4,"Two\nlines."\n{line}\n')


@pytest.mark.parametrize(
    ("content", "error_pattern"),
    [
        ("student,score,max_score,flags\n", "needs the columns student, exercise and score"),
        ("student,exercise,my score\n", "needs the columns"),
        ("", "needs the columns"),
        (f"{HEADER}Zoë (101),odd,1\n".encode("cp1252"), 'line 2: .*save it as "CSV UTF-8"'),
        (f"{HEADER}007,odd,1\n".encode("utf-16"), 'save it as "CSV UTF-8"'),
    ],
)
def test_wrong_header_or_encoding_raises_value_error(parse_scores, content, error_pattern):
    with pytest.raises(ValueError, match=error_pattern):
        parse_scores(content)


def test_row_that_names_the_students_file_is_not_flagged_as_changed(purelr):
    files = {"one.ipynb": make_notebook(CORRECT_ANSWERS, markdown="It is even.")}
    grade_files(purelr, files, assignment=MIXED_SOURCE)
    text = read_utf8("marks/marks.csv")
    assert "Look in one.ipynb" in text
    write_files(".", {"filled.csv": text.replace("explain,,", "explain,4,")})
    grade_files(purelr, files, "--marks", "filled.csv", assignment=MIXED_SOURCE, out="final")
    assert (read_totals("final")["one"], "changed" in read_flags("final")["one"]) == ("7", False)


def test_draft_that_a_person_marks_whole_still_needs_its_release(purelr):
    worksheet = (
        "Identifier,Full name,Status,Grade,Maximum grade,Last modified (grade)\n"
        "Participant 1,One,Draft (not submitted),,3.00,-\n"
    )
    marks = f"{HEADER}One (1),double,1\nOne (1),odd,2\n"
    files = {"One_1_assignsubmission_file/hw.zip": "damaged"}
    for out, release_row, expected_grade in [("first", "", ""), ("final", "One (1),,0\n", "3")]:
        write_files(".", {"sheet.csv": worksheet, "filled.csv": marks + release_row})
        grade_files(purelr, files, "--gradebook", "sheet.csv", "--marks", "filled.csv", out=out)
        assert read_csv_rows(f"{out}/gradebook.csv")[0]["Grade"] == expected_grade
