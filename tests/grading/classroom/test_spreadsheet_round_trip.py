"""A spreadsheet cannot make marks.csv confuse two students or two answers, or run a formula."""

import csv
import io
import random
import re
from pathlib import Path

import pytest

from grading.classroom_fixtures import MIXED_SOURCE, grade_files, read_utf8, write_files
from purelr.grading.authoring import loading
from purelr.grading.classroom.manual_scores import (
    AnswerChange,
    ManualScore,
    compare_answer,
    format_manual_scores,
    read_manual_scores,
)

HEADER = ["student", "exercise", "score", "comment", "answer"]
# What a spreadsheet may save for a cell that it does not keep as text.
CONVERSIONS = {
    "007": "7", "07": "7", "7.0": "7", "+7": "7", "(106)": "-106", "1e3": "1000", "1.10": "1.1",
    "0.30": "0.3", "true": "TRUE", "mar1": "1-Mar", "1-2": "2027-01-02", "2027-1-2": "2027-01-02",
    "123456789012": "1.23457E+11", "123457000000": "1.23457E+11",
    "1234567890123456": "1234567890123450",
}  # fmt: skip
NAMES = sorted({*CONVERSIONS, *CONVERSIONS.values(), "one", "One", "'one", "=1+1", "2", "a;=b"})
WORDS = [
    "0.3",
    "0.9",
    "-1",
    "1",
    "+",
    "-",
    "<",
    ">",
    "≤",
    "≥",
    "x",
    "X",
    "вниз",
    "вверх",
    "上",
    "=",
]


@pytest.fixture(scope="module")
def parse_scores(tmp_path_factory):
    """A function that parses the text or bytes of a marks.csv for a list of students."""
    directory = tmp_path_factory.mktemp("marks")
    write_files(directory, {"small.py": MIXED_SOURCE})
    _, spec = loading.load_assignment_file(str(directory / "small.py"))

    def parse_scores(content, students=("one",)):
        write_files(directory, {"marks.csv": content})
        return read_manual_scores(str(directory / "marks.csv"), spec, students)

    return parse_scores


def split_cells(text, delimiter=","):
    return list(
        csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline=""), delimiter=delimiter)
    )


def save_in_spreadsheet(rows, rng):
    """Return the CSV text that a spreadsheet saves for `rows`, with its conversions."""
    removes_apostrophe = rng.random() < 0.5

    def convert_cell(cell):
        return CONVERSIONS.get(cell, cell.removeprefix("'") if removes_apostrophe else cell)

    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=rng.choice(",;\t"))
    writer.writerows(map(convert_cell, row) for row in rows)
    return buffer.getvalue().replace("\r\n", "\n").replace("\n", rng.choice(["\n", "\r\n"]))


def find_formulas(text):
    """Return the cells of the CSV `text` that start like a formula, under any separator."""
    cells = [cell for delimiter in ",;\t" for row in split_cells(text, delimiter) for cell in row]
    return [cell for cell in cells if re.match(r"\s*[=+@-]\s*[^\s,]", cell)]


def test_written_names_survive_spreadsheet(parse_scores):
    rng = random.Random(0)
    for _ in range(100):
        students = rng.sample(NAMES, rng.randint(2, len(NAMES)))
        scores = [ManualScore(student, "odd", 1) for student in rng.sample(students, 2)]
        text = save_in_spreadsheet(split_cells(format_manual_scores(scores, students)), rng)
        assert parse_scores(text, students) == scores


def test_unprotected_name_resolves_to_its_student_or_is_rejected(parse_scores):
    rng = random.Random(1)
    rejected_count = 0
    for _ in range(300):
        students = rng.sample(NAMES, rng.randint(1, len(NAMES)))
        text = save_in_spreadsheet([HEADER, [students[0], "odd", "1"]], rng)
        try:
            assert parse_scores(text, students)[0].student == students[0]
        except ValueError as error:
            rejected_count += 1
            assert f"student/{students[0]}" in str(error)
            text = save_in_spreadsheet([HEADER, [f"student/{students[0]}", "odd", "1"]], rng)
            assert parse_scores(text, students)[0].student == students[0]
    assert 30 < rejected_count < 200


def test_ordinary_names_are_written_without_prefix():
    students = ["one (101)", "20231", "s1", "e2", "May", "Same", "same", "Team 7"]
    text = format_manual_scores(ManualScore(student, "odd") for student in students)
    assert [row[0] for row in split_cells(text)[1:]] == students


def test_answer_is_changed_only_if_student_changed_it(parse_scores):
    rng = random.Random(2)
    for _ in range(150):
        words = rng.choices([*WORDS, *CONVERSIONS], k=rng.randint(1, 5))
        separator = rng.choice([" ", "\n", ";", "\t", ", "])
        padding = rng.choices(["", "word " * 6001, "😀;=" * 8000], [28, 1, 1])[0]
        answer = padding + separator.join(words)
        text = format_manual_scores([ManualScore("one", "explain", 1, "", answer)])
        rows = split_cells(text)
        assert len(rows[1][4].encode("utf-16-le")) // 2 <= 32_767
        [row] = parse_scores(save_in_spreadsheet(rows, rng))
        assert compare_answer(row.answer_text, answer) == AnswerChange.UNCHANGED
        index = rng.randrange(len(words))
        words[index] = rng.choice([word for word in WORDS if word != words[index]])
        new_answer = padding + separator.join(words)
        assert compare_answer(row.answer_text, new_answer) == AnswerChange.CHANGED


@pytest.mark.parametrize(
    ("cell", "answer", "expected"),
    [
        ("0.3", "0.30", AnswerChange.UNCHANGED),
        ("0,3", "0.3", AnswerChange.UNCHANGED),
        ("TRUE", "True", AnswerChange.UNCHANGED),
        ("a;=b", "a;'=b", AnswerChange.UNCHANGED),
        ("It?s a caf?", "It’s a café", AnswerChange.UNCHANGED),
        ("x" * 30_000, "x" * 30_000, AnswerChange.UNCHANGED),
        ("x" * 30_000, "x" * 30_001, AnswerChange.UNKNOWN),
        ("p ? 1", "p ≥ 1", AnswerChange.UNKNOWN),
        ("????", "вниз", AnswerChange.UNKNOWN),
        ("????", "вверх", AnswerChange.CHANGED),
        ("p ? 1", "p > 1", AnswerChange.CHANGED),
        ("0.3", "-0.3", AnswerChange.CHANGED),
        ("12", "1 2", AnswerChange.CHANGED),
    ],
    ids=lambda value: str(value)[:30],
)
def test_unprotected_or_lossy_answer_cell_is_compared(cell, answer, expected):
    assert compare_answer(cell, answer) == expected


def test_text_has_no_formula_under_any_separator_and_reads_back_unchanged(parse_scores):
    rng = random.Random(3)
    tokens = [*"a=+-@\"',;\t\n 1/", "=1+1"]
    texts = ["".join(rng.choices(tokens, k=rng.randint(1, 8))).strip() for _ in range(2000)]
    texts += ["Down;=1+1;more", "Down\t=1+1", "Down\n=1+1", 'Down;"=1+1"']
    scores = [ManualScore("one", "explain", 1, text, text.expandtabs()) for text in texts]
    for score in scores:
        assert find_formulas(format_manual_scores([score])) == []
    assert parse_scores(format_manual_scores(scores)) == scores


def test_grades_csv_has_no_formula_under_any_separator(purelr):
    grade_files(purelr, {"a;=1+1;b.py": "", "two/c;=1+1;d.ipynb": "{"})
    text = read_utf8(Path("marks/grades.csv"))
    assert text.count("=1+1") == 2 and find_formulas(text) == []
