import io
import os
import re
from pathlib import Path

import pytest

from purelr.cli import main
from purelr.course import ASSIGNMENT
from purelr.study import lessons


def get_collapsed_output(result):
    """Assert that the command succeeded, and return its output with whitespace collapsed."""
    assert (result.status, result.err) == (0, "")
    return " ".join(result.out.split())


def extract_final_commands(result):
    """Return the arguments of each command that follows the heading "Exercises"."""
    ending = result.out.partition("\nExercises\n")[2]
    return [line.split()[1:] for line in ending.splitlines() if line.startswith("  purelr ")]


def write_cp1252_reviews(path):
    rows = [f"{label}\t{word} {index}\n" for index in range(8) for label, word in ("+é", "-z")]
    Path(path).write_text("".join(rows), encoding="cp1252")


def test_list_shows_every_lesson_in_order(purelr):
    rows = [
        line.split() for line in purelr("lesson").out.splitlines() if line[:4].strip().isdigit()
    ]
    expected_rows = [
        [str(lesson_number), name] for lesson_number, name in enumerate(lessons.NAMES, 1)
    ]
    assert [row[:2] for row in rows] == expected_rows


def test_lesson_shows_formula_source_exercises_and_next_lesson(purelr):
    text = get_collapsed_output(purelr("lesson", "closed-form"))
    assert "θ₀ = 1/N (Σ y⁽ⁱ⁾ − θ₁ Σ x⁽ⁱ⁾)" in text and "def closed_form(xs, ys):" in text
    for exercise in ASSIGNMENT.exercises:
        assert (f"`{exercise.name}`" in text) == (exercise.lesson == "closed-form")
    assert text.endswith("The next lesson: purelr lesson vectors")


@pytest.mark.parametrize("workbook_directory", [None, ".", "work", "exercises"])
def test_printed_exercise_commands_succeed(purelr, monkeypatch, workbook_directory):
    page_requests = []  # building the page is slow, and has its own test
    monkeypatch.setattr("purelr.cli.lesson.write_page", lambda *args: page_requests.append(args))
    if workbook_directory:
        purelr("handout", workbook_directory)
    commands = extract_final_commands(purelr("lesson", "sigmoid"))
    results = [(args[0], purelr(*args)) for args in commands]
    assert [result.err for _, result in results if result.err] == []
    results = dict(results)
    assert ("handout" in results) == (workbook_directory is None)
    assert "Not written yet" in results["check"].out and "Hint 1 of" in results["hint"].out
    assert page_requests == [("lessons.html", None, None)]


def test_printed_commands_use_actual_program_name(purelr, monkeypatch):
    monkeypatch.setattr("sys.argv", ["purelr.pyz"])
    for name in ("sigmoid", "diagnosis"):
        text = purelr("lesson", name).out
        assert "purelr.pyz lesson" in text and not re.search(r"purelr (lesson|check|hint)", text)


@pytest.mark.parametrize("query", ["8", "Elimination", "solve", "Gaussian elimination"])
def test_lesson_resolves_by_number_name_exercise_or_title(purelr, query):
    title = lessons.read_lesson_file("elimination").title
    assert get_collapsed_output(purelr("lesson", query)).startswith(f"8. {title}")


def test_paragraphs_and_plots_fit_narrow_terminal(purelr, monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    lines = purelr("lesson", "boundary").out.splitlines()
    assert max(len(line) for line in lines if line[:1].isalpha() or "|" in line[:8]) < 50


def test_ascii_output_is_transliterated_with_tables_aligned(monkeypatch):
    monkeypatch.setattr("sys.stdout", stdout := io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert main(["lesson", "notation"]) == 0
    lines = stdout.buffer.getvalue().decode().splitlines()
    header = next(line for line in lines if "linear deck  " in line)
    row = next(line for line in lines if "  hypothesis" in line)
    assert row.split() == ["hypothesis", "h_theta(x)", "h(x;", "w)"]
    assert row.index("h(x; w)") == header.index("logistic deck")


def test_html_writes_one_file_with_every_lesson_and_exercise(purelr):
    text = get_collapsed_output(purelr("lesson", "sigmoid", "--html", "all.html"))
    assert text.endswith("/all.html#sigmoid")
    html = Path("all.html").read_text(encoding="utf-8")
    assert os.listdir() == ["all.html"]
    assert all(f'id="{name}"' in html for name in lessons.NAMES)
    assert all(f'id="exercise-{exercise.name}"' in html for exercise in ASSIGNMENT.exercises)


def test_diagnosis_trains_on_user_table(purelr):
    rows = [
        f"{'ill' if index > 11 else 'well'};{index + 20 * (index > 11)},5\n" for index in range(20)
    ]
    Path("t.csv").write_text("state;fever\n" + "".join(rows))
    result = purelr("lesson", "diagnosis", "--data", "t.csv", "--target", "state")
    text = get_collapsed_output(result)
    assert "accuracy: 100.0%. Always predicting the more common class: 60.0%" in text
    assert text.endswith(" ill") and "fever -" in text


def test_sentiment_trains_on_user_reviews(purelr):
    write_cp1252_reviews("r.txt")
    result = purelr("lesson", "sentiment", "--data", "r.txt", "--encoding", "cp1252")
    text = get_collapsed_output(result)
    assert "accuracy: 100.0%. Always predicting the more common class: 50.0%" in text
    assert " é -" in text


def test_faces_trains_on_user_directories(purelr):
    for label, pixels in [("face", "9 0"), ("wall", "0 9")]:
        Path("set", label).mkdir(parents=True)
        for index in range(4):
            Path("set", label, f"{index}.pgm").write_text(f"P2 2 1 9\n{pixels}\n")
    text = get_collapsed_output(purelr("lesson", "faces", "--data", "set"))
    assert "accuracy: 100.0%" in text and "suggests face" in text and "#" * 18 + "=" * 18 in text


def test_encoding_error_suggests_command_that_succeeds(purelr):
    write_cp1252_reviews("r.txt")
    error_message = purelr("lesson", "sentiment", "--data", "r.txt").err
    _, *suggested_args = error_message.split("`")[1].split()
    assert "accuracy: 100.0%" in get_collapsed_output(purelr(*suggested_args))


def test_wrong_pyodide_version_is_rejected_without_writing(purelr):
    Path("pyodide.mjs").write_text('export const version = "0.27.0";')
    status, _, err = purelr("lesson", "--html", "a.html", "--pyodide", ".")
    assert (status, os.listdir()) == (2, ["pyodide.mjs"]) and "npm install pyodide@" in err


@pytest.mark.parametrize(
    "args, message",
    [
        ("sigmod", 'Did you mean "sigmoid"?'),
        ("99", 'there is no lesson "99"'),
        ("line --data t.csv", "--data goes with"),
        ("faces --data t --html a.html", "--data goes with"),
        ("sentiment --data t.csv --target y", "--target goes with"),
        ("faces --data t --encoding cp1252", "--encoding goes with"),
        ("sentiment --data absent.txt", "absent.txt: No such file"),
        ("faces --data absent", "absent: No such file"),
        ("--html sigmoid", "end in .html"),
        ("--pyodide here", "--pyodide goes with --html"),
        ("--html a.html --pyodide absent", "absent is not a copy of Pyodide"),
    ],
)
def test_invalid_arguments_print_one_error_line(purelr, args, message):
    status, out, err = purelr("lesson", *args.split())
    assert (status, out, err.count("\n"), os.listdir()) == (2, "", 1, []) and message in err
