"""`purelr grade`, from a download to its output files and messages."""

import io
import os
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from grading.classroom_fixtures import (
    ASSIGNMENT_SOURCE,
    CANVAS_HEADER,
    CORRECT_ANSWERS,
    CORRECT_DOUBLE,
    CORRECT_ODD,
    INCORRECT_DOUBLE,
    enable_assignment_cache,
    grade_files,
    make_notebook,
    make_zip,
    read_csv_rows,
    read_flags,
    read_grades,
    read_totals,
    read_utf8,
    write_files,
)
from purelr.cli import terminal
from purelr.grading.classroom import grader
from support import ROOT, get_error_message


@pytest.fixture(autouse=True)
def assignment_cache(monkeypatch, tmp_path_factory):
    enable_assignment_cache(monkeypatch, tmp_path_factory)


def test_grade_writes_grades_feedback_and_report(purelr):
    files = {
        "one_101_5001_hw.py": CORRECT_ANSWERS,
        "one_102_5002_hw.py": INCORRECT_DOUBLE + CORRECT_ODD,
        "three_LATE_103_5003_hw.py": INCORRECT_DOUBLE + "def odd(n):\n    return double(n) - 1\n",
        "two_104_5004_hw.py": INCORRECT_DOUBLE,
        "two_104_5005_hw-1.py": CORRECT_DOUBLE,
    }
    result = grade_files(purelr, files)
    assert (result.status, result.err) == (0, "")
    assert read_utf8("marks/grades.csv").splitlines() == [
        "\ufeffstudent,score,max_score,double,odd,flags",
        "one (101),3,3,1,2,",
        "one (102),2,3,0,2,",
        'three (103),2,3,0,2,"late; marks followed through: odd"',
        "two (104),1,3,1,0,several answers: double",
    ]
    feedback_names = ["one_101.txt", "one_102.txt", "three_103.txt", "two_104.txt"]
    assert sorted(os.listdir("marks/feedback")) == feedback_names
    assert "That is the square." in read_utf8("marks/feedback/one_102.txt")
    report = read_utf8("marks/report.txt")
    assert result.out.startswith(report)
    assert [" ".join(line.replace("█", "").split()) for line in report.splitlines() if line] == [
        "Small: 4 of 4 students marked",
        "Out of 3: lowest 1, median 2, mean 2.0, highest 3",
        *["0–20% 0", "20–40% 1", "40–60% 0", "60–80% 2", "80–100% 1"],
        *["Pass rates", "50% double", "75% odd"],
        *["Commonest mistakes", "2 double: squared. Teach again: Slide 1"],
        "Files: 5 in all, 5 from students, 0 ignored",
    ]


def test_cluttered_and_misencoded_submissions_get_full_scores(purelr):
    cluttered_notebook = make_notebook(
        "!pip install matplotlib\n%matplotlib inline\nimport matplotlib.pyplot as plt, math",
        "from google.colab import drive\ndrive.mount('/content/drive')",
        INCORRECT_DOUBLE,
        f"%%time\n{CORRECT_DOUBLE}print(double(2))\ndouble?",
        "plt.plot([double(x) for x in range(9)])\nodd(undefined)",
        "%%bash\nls -l *.py",
        "n = int(input('n? '))\nopen('data.csv').read()",
        f"%%writefile workbook.py\n{CORRECT_ODD}",
        "from workbook import odd",
        "odd = odd(3)\nthis is not Python",
        markdown=INCORRECT_DOUBLE,
        output="x" * 2**18,  # in each cell, which makes it larger than a .py file may be
    )
    files = {
        "notebook/Copy of HW1 (2).ipynb": cluttered_notebook,
        "split/a.ipynb": make_notebook(CORRECT_DOUBLE),
        "split/b.py": "def odd(n):\n    return double(n) - 1\n",
        "imports_101_5001_workbook-1.py": CORRECT_DOUBLE,
        "imports_101_5002_main.py": "import workbook\ndef odd(n): return workbook.double(n) - 1\n",
        "stubs/workbook.py": "def double(x):\n    raise NotImplementedError\n",
        "stubs/work.ipynb": make_notebook(CORRECT_ANSWERS),
        "stubs/.ipynb_checkpoints/work.ipynb": make_notebook(INCORRECT_DOUBLE),
        "windows.PY": "\ufeff" + CORRECT_ANSWERS.replace("\n", "\r\n"),
        "notepad/workbook.py.txt": CORRECT_ANSWERS.replace("    ", "\xa0" * 4),
        "runs/a.py": "def twice(x): return 2 * x",
        "runs/b.ipynb": make_notebook(
            "%run a.py\n%time ONE = 1",
            "def double(x): return twice(x)\ndef odd(n): return sum([n, n, -ONE])",
            "sum = 0",
        ),
        "latin.py": f"# café\n{CORRECT_ANSWERS}".encode("cp1252"),
        "zipped.zip": make_zip({"hw/workbook.py": CORRECT_ANSWERS, "hw/report.pdf": "%PDF"}),
    }
    assert grade_files(purelr, files).err == ""
    assert [(row["score"], row["flags"]) for row in read_grades().values()] == [("3", "")] * 9


def test_misbehaving_answer_affects_only_its_own_score(purelr):
    def make_submission(body):
        """Return a submission with `body` as the body of double, and a correct odd."""
        return f"def double(x):\n    {body}\n{CORRECT_ODD}"

    files = {
        "loops.py": make_submission("while True: pass"),
        "loops-on-top.py": f"while True: pass\n{CORRECT_ANSWERS}",
        "exits.py": make_submission("raise SystemExit(0)"),
        "crashes.py": make_submission("import random; random._os._exit(0)"),
        "hogs.py": make_submission("return [0] * 10**10"),
        "prints.py": make_submission("while True: print('x' * 10**6)"),
        "syntax.py": make_submission("return x +"),
        "copies.py": make_submission("return 6"),
        "right.py": CORRECT_ANSWERS,
    }
    assert grade_files(purelr, files).status == 0
    assert read_totals() == {name.removesuffix(".py"): "2" for name in files} | {
        "right": "3",
        "loops-on-top": "3",
    }
    assert "loops.py, line 2" in read_utf8("marks/feedback/loops.txt")
    assert max(path.stat().st_size for path in Path("marks/feedback").iterdir()) < 5000


def test_unreadable_submission_scores_zero_with_warning(purelr):
    files = {
        "one_101_link.html": "",
        "cut.ipynb": make_notebook(CORRECT_ANSWERS)[:-9],
        "notes.txt": "",
    }
    result = grade_files(purelr, files | {"wide.py": CORRECT_ANSWERS.encode("utf-16")})
    assert (result.status, read_totals()) == (0, {"cut": "0", "one (101)": "0", "wide": "0"})
    assert [line.removeprefix("purelr: ").split(". ")[0] for line in result.err.splitlines()] == [
        "notes.txt was left out: it is not a student's code.",
        "the LMS cannot be told who gets the feedback of one (101)",
        "cut: scored 0: cut.ipynb was not read: it is not a whole notebook",
        "one (101): scored 0: no .py or .ipynb file",
        "wide: scored 0: wide.py was not read: it is not UTF-8 text",
    ]
    assert "There is no .py or .ipynb file" in read_utf8("marks/feedback/one_101.txt")


def test_unreadable_file_with_lost_points_leaves_gradebook_cell_unchanged(purelr):
    export = CANVAS_HEADER + "A,101,A,{}\r\nB,102,A,{}\r\nC,103,A,{}\r\nD,104,A,{}\r\n"
    write_files(".", {"export.csv": export.format("", "", "", "")})
    truncated_notebook = make_notebook(CORRECT_ANSWERS)[:-9]
    files = {
        "a_101_link.html": "",
        "b_102_1_a.py": CORRECT_DOUBLE,
        "b_102_2_b.ipynb": truncated_notebook,
        "c_103_3_a.py": CORRECT_ANSWERS,
        "c_103_4_b.ipynb": truncated_notebook,
        "d_104_5_a.py": "def odd(n): pass",
    }
    grade_files(purelr, files, "--gradebook", "export.csv")
    assert read_utf8("marks/gradebook.csv") == export.format("", "", "30", "0")
    pending_rows = [(row["student"], row["exercise"]) for row in read_csv_rows("marks/marks.csv")]
    assert pending_rows == [("a (101)", ""), ("b (102)", "")]


def test_lines_option_adds_faulty_line_and_changes_no_grade(purelr):
    grade_files(
        purelr,
        {"one.py": CORRECT_DOUBLE + "def odd(n):\n    twice = n + n\n    return twice + 1\n"},
    )
    grade_files(purelr, {}, "--lines", out="lines")
    assert "line 5 of one.py" in read_utf8("lines/feedback/one.txt")
    assert "twice - 1" not in read_utf8("lines/feedback/one.txt")
    assert (
        "line 5" not in read_utf8("marks/feedback/one.txt")
        and read_grades("lines") == read_grades()
    )


def test_newline_in_file_name_is_escaped_in_all_output(purelr):
    forged_name = "x\n✓ double\npurelr: y"
    files = {
        f"{forged_name}.py": "def double(x):\n    return 1 / 0\n",
        f"two/{forged_name}.ipynb": "{",
    }
    result = grade_files(purelr, files | {f"{forged_name}.pdf": ""})
    assert list(read_grades()) == ["two", "x\\n✓ double\\npurelr: y"]
    output_texts = [read_utf8(path) for path in Path("marks").rglob("*.*")]
    assert not re.search("(?m)^ *(✓|purelr: y)", "\n".join([*output_texts, result.out, result.err]))


def test_class_taken_as_one_submission_gives_warning(purelr):
    result = grade_files(purelr, {"week1/one.py": CORRECT_DOUBLE, "week1/two.py": CORRECT_ANSWERS})
    assert "taken as the work of one student, week1" in result.err


def test_student_with_output_file_names_and_team_with_leading_dot_are_graded(purelr):
    files = {
        "one/hw.py": CORRECT_ANSWERS,
        "one/grades.csv": "name,grade\n",
        "one/report.txt": "My report",
        ".NET Crew/hw.py": CORRECT_DOUBLE,
    }
    result = grade_files(purelr, files)
    assert (result.err, read_totals()) == ("", {".NET Crew": "1", "one": "3"})
    assert "Files: 4 in all, 4 from students, 0 ignored" in result.out


def test_non_lms_names_in_canvas_format_get_one_row_each(purelr):
    files = {
        "cs_101_20231_one.py": CORRECT_ANSWERS,
        "cs_101_20232_two.py": INCORRECT_DOUBLE,
        "cs_102_20233_three.py": CORRECT_DOUBLE,
    }
    grade_files(purelr, files)
    expected = {"cs_101_20231_one": "3", "cs_101_20232_two": "0", "cs_102_20233_three": "1"}
    assert read_totals() == expected


@pytest.mark.parametrize(
    ("files", "student"),
    [
        ({"cs_101_1_one.py": CORRECT_DOUBLE, "cs_101_2_two.py": CORRECT_ODD}, "cs (101)"),
        ({"one.py": CORRECT_ANSWERS, "one/hw.py": INCORRECT_DOUBLE}, "one"),
        (
            {
                "one_101_1_draft.py": INCORRECT_DOUBLE,
                "one_101_2_final.py": CORRECT_ANSWERS,
                "two_LATE_102_3_hw.py": CORRECT_ANSWERS,
            },
            "one (101)",
        ),
    ],
)
def test_unconfirmed_merge_gives_warning(purelr, files, student):
    assert f"taken as the work of one student, {student}." in grade_files(purelr, files).err
    assert read_totals()[student] == "3"


def test_hidden_code_is_not_run_and_gives_warning(purelr):
    files = {"one/hw.py": CORRECT_DOUBLE, "one/.old/hw.py": CORRECT_ANSWERS, "one/.env": ""}
    result = grade_files(purelr, files)
    assert result.err == "purelr: one/.old/hw.py was left out: it is hidden.\n"
    assert read_totals() == {"one": "1"}


def test_report_lists_every_ignored_file_and_terminal_only_the_first(purelr):
    files = {f"s{index}/hw.py": CORRECT_ANSWERS for index in range(300)}
    files |= {f"s{index}/.DS_Store": "" for index in range(300)}
    files |= {f"scan{index}.pdf": "" for index in range(25)}
    result = grade_files(purelr, files)
    report = read_utf8("marks/report.txt")
    counts = "Files: 625 in all, 300 from students, 325 ignored"
    assert counts in result.out and counts in report
    listed_files = dict(re.findall(r"  (.*?): (.*)", report.partition("Ignored files\n")[2]))
    assert listed_files.keys() == {name for name in files if not name.endswith(".py")}
    assert listed_files["s7/.DS_Store"] == "a tool generated it"
    assert ".DS_Store" not in result.out + result.err
    assert result.err.splitlines()[10:] == ["purelr: report.txt lists 15 more files left out."]


def test_output_directory_inside_class_is_not_submission(purelr):
    Path("class/marks").mkdir(parents=True)
    grade_files(purelr, {"one.py": CORRECT_ANSWERS}, out="class/marks")
    assert grade_files(purelr, {}, out="class/again").err == ""
    assert sorted(os.listdir("class/marks")) == [
        "feedback",
        "grades.csv",
        "marks.csv",
        "report.txt",
    ]
    assert read_totals("class/again") == {"one": "3"}
    assert "Ignored files" not in read_utf8("class/marks/report.txt")
    report = read_utf8("class/again/report.txt")
    assert "Files: 5 in all, 1 from students, 4 ignored" in report
    assert "marks/feedback/one.txt: it is the output of an earlier run" in report
    result = grade_files(purelr, {"marks/essay.pdf": ""})
    assert "marks/essay.pdf was left out" in result.err and read_totals() == {"one": "3"}


def test_submission_without_answers_is_flagged(purelr):
    nested_zip = make_zip({"final.zip": make_zip({"a.py": CORRECT_ANSWERS})})
    files = {"rtf.py": "{\\rtf1 def double}", "stub.py": "def odd(n): pass", "zips.zip": nested_zip}
    result = grade_files(purelr, files | {"typo.py": CORRECT_DOUBLE + CORRECT_ODD.replace(":", "")})
    assert read_flags() == {
        "rtf": "no answer found; syntax error",
        "typo": "syntax error",
        "stub": "no answer found",
        "zips": "not marked: zips.zip/final.zip was not read: it is a zip inside a zip.",
    }
    assert "stub: scored 0: no answer found" in result.err


def test_class_for_other_assignment_is_rejected(purelr):
    purelr("handout", "work", "--assignment", ROOT / "exercises/instructors/homework.py")
    for directory, code in [
        ("private", read_utf8("work/workbook.py")),
        ("other", "def zz(): return 1"),
    ]:
        write_files(directory, {"one.py": code, "two.py": code})
        assert "with --assignment" in get_error_message(
            purelr("grade", directory, "--out", "marks")
        )
    assert not Path("marks").exists()
    write_files("course", dict.fromkeys(["one.py", "two.py"], "def dot(a, b): return 0"))
    assert purelr("grade", "course", "--out", "marks").status == 0


def test_grader_error_gives_no_total_and_exit_status_1(purelr, monkeypatch):
    check_submission = grader.check_versioned_submission

    def fail_on_marker(spec, sources, *args):
        if b"trigger" in sources[0].content:
            raise KeyError("bug")
        return check_submission(spec, sources, *args)

    monkeypatch.setattr(grader, "check_versioned_submission", fail_on_marker)
    write_files(
        ".", {"export.csv": CANVAS_HEADER + "One,101,A,12\r\nTwo,102,A,\r\nThree,103,A,\r\n"}
    )
    files = {
        "one_101_1_a.py": CORRECT_ANSWERS + "# trigger",
        "two_102_2_a.py": CORRECT_ANSWERS,
        "three_103_3_a.py": "#" * 2**21,
    }
    result = grade_files(purelr, files | {"four.py": CORRECT_ANSWERS}, "--gradebook", "export.csv")
    assert result.status == 1
    assert read_totals() == {"four": "3", "one (101)": "", "three (103)": "", "two (102)": "3"}
    assert (
        read_utf8("marks/gradebook.csv")
        == CANVAS_HEADER + "One,101,A,12\r\nTwo,102,A,30\r\nThree,103,A,\r\n"
    )
    assert result.err.splitlines() == [
        "purelr: four: could not be matched: the file names have no Canvas id",
        "purelr: one (101): not marked: grader fault: KeyError('bug')",
        "purelr: three (103): not marked: a.py was not read: it is larger than 1 MB.",
    ]
    assert "2 of 4 students marked\nOut of 3: lowest 3" in result.out


def test_interpreter_start_failure_leaves_submission_ungraded(purelr, monkeypatch):
    monkeypatch.setattr(sys, "executable", shutil.which("false"))
    result = purelr("grade", write_files("class", {"one.py": CORRECT_ANSWERS}), "--out", "marks")
    assert (result.status, read_totals()) == (1, {"one": ""})
    assert "one: not marked: the child process did not start" in result.err


def test_feedback_reveals_no_hidden_case(purelr):
    files = {
        "prints.py": "def double(x):\n    print(x)\n    return 6\n",
        "raises.py": "def double(x):\n    assert x == 3, x\n    return 6\n",
        "stores.py": "seen = []\ndef double(x):\n    seen.append(x)\n    return 2 * x\n"
        "def odd(n):\n    print(seen)\n    return seen\n",
    }
    result = grade_files(purelr, files)
    output_texts = [read_utf8(path) for path in Path("marks").rglob("*.*")]
    assert sum("not on the hidden ones" in output_text for output_text in output_texts) == 2
    assert "printed   [3]" in read_utf8("marks/feedback/stores.txt")
    assert not re.search(r"\d{9}", "".join([*output_texts, result.out, result.err]))


def test_submission_cannot_read_other_submissions_or_assignment(purelr, tmp_path):
    expressions = {
        "opens": f"open({str(tmp_path / 'class/right.py')!r}).read()",
        "reads": f"random._os.read(random._os.open({str(tmp_path / 'small.py')!r}, 0), 999)",
        "lists": f"random._os.listdir({str(tmp_path / 'class')!r})",
        "imports": "__import__('right').double(x)",
        "borrows": "__import__('purelr.course.line')",
    }
    files = {
        f"{name}.py": f"import random\ndef double(x): return {code}"
        for name, code in expressions.items()
    }
    grade_files(purelr, files | {"right.py": CORRECT_ANSWERS})
    for name in expressions:
        feedback = read_utf8(f"marks/feedback/{name}.txt")
        assert read_totals()[name] == "0"
        assert re.search("not allowed|may not use|Errno 24", feedback), feedback


def test_regrade_of_class_or_one_student_is_deterministic(purelr):
    nondeterministic_double = (
        "import random\ndef double(x):\n    return [random.random(), hash('x'), *{'a', 'b', 'c'}]\n"
    )
    grade_files(
        purelr, {"one.py": nondeterministic_double + CORRECT_ODD, "two.py": CORRECT_ANSWERS}
    )
    for path, output_directory in [("class", "again"), ("class/one.py", "alone")]:
        purelr("grade", path, "--out", output_directory, "--assignment", "small.py")
        assert read_utf8(f"{output_directory}/feedback/one.txt") == read_utf8(
            "marks/feedback/one.txt"
        )
    assert read_utf8("again/grades.csv") == read_utf8("marks/grades.csv")
    assert read_grades("alone") == {"one": read_grades()["one"]}


def test_special_names_are_escaped_and_stay_in_output_directory(purelr, tmp_path):
    control_character_answer = "def double(x):\n    print('\\x1b[2J\\u202e')\n"
    names = ["=1+1", "@a", "-a", "+a", "\x1b[2Jb", "Same", "same", "con", "n" * 300]
    files = {f"{name}/hw.txt": "" for name in names}
    files |= {
        "../../up.py": control_character_answer,
        "/root.py": "",
        "..\\..\\back.py": "",
        "C:/drive.py": "",
    }
    write_files(".", {"small.py": ASSIGNMENT_SOURCE, "class.zip": make_zip(files)})
    result = purelr("grade", "class.zip", "--out", "a/b/marks", "--assignment", "small.py")
    expected_students = [
        "'=1+1",
        "'@a",
        "'-a",
        "'+a",
        "\\x1b[2Jb",
        *names[5:],
        "up",
        "root",
        "back",
        "C:",
    ]
    assert set(read_grades("a/b/marks")) == set(expected_students)
    output_paths = [path for path in Path("a").rglob("*") if path.is_file()]
    assert {path.parent for path in output_paths} == {Path("a/b/marks"), Path("a/b/marks/feedback")}
    assert sorted(os.listdir()) == ["a", "class.zip", "small.py"]
    feedback_names = {path.name.casefold() for path in Path("a/b/marks/feedback").iterdir()}
    assert len(feedback_names) == len(expected_students) and "con.txt" not in feedback_names
    all_output = "".join([*map(read_utf8, output_paths), result.out, result.err])
    assert "printed   \\x1b[2J\\u202e" in all_output and not {"\x1b", "\u202e"} & set(all_output)


class MockTerminal(io.StringIO):
    def isatty(self):
        return True


def test_grade_uses_every_core_and_shows_progress_on_terminal(purelr, monkeypatch):
    barrier, check_submission = threading.Barrier(4), grader.check_versioned_submission

    def check_after_barrier(*args):
        barrier.wait(timeout=60)
        return check_submission(*args)

    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(4), raising=False)
    monkeypatch.setattr(grader, "check_versioned_submission", check_after_barrier)
    stderr = MockTerminal()
    monkeypatch.setattr(sys, "stderr", stderr)
    monkeypatch.setattr(terminal.show_progress, "next_update_time", 0)
    assert (
        grade_files(purelr, {f"{name}.py": f"{CORRECT_ANSWERS}# {name}" for name in "abcd"}).status
        == 0
    )
    assert "\rGraded 1 of 4" in stderr.getvalue()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("class --out class", "class is not empty"),
        ("class --out cut.zip/marks", "cut.zip/marks cannot be written"),
        ("class --out marks --marks gone.csv", "gone.csv: No such file"),
        ("missing --out marks", "missing: No such file"),
        ("texts --out marks", "texts holds no submissions"),
        ("cut.zip --out marks", "cut.zip is not a whole zip"),
        ("class --out marks --column A", "--gradebook"),
        ("class --out marks --gradebook book.xlsx", "book.xlsx is not a UTF-8 CSV file"),
    ],
)
def test_invalid_input_fails_before_output_is_written(purelr, arguments, message):
    truncated_zip = make_zip({"one.py": CORRECT_ANSWERS})[:-30]
    write_files(
        ".",
        {
            "class/one.py": CORRECT_ANSWERS,
            "texts/a.txt": "",
            "cut.zip": truncated_zip,
            "book.xlsx": b"PK\xff",
        },
    )
    assert message in get_error_message(purelr("grade", *arguments.split()))
    assert not Path("marks").exists() and os.listdir("class") == ["one.py"]


def test_bundle_runs_grade_and_gradescope_in_ascii_locale(purelr):
    purelr("bundle", "purelr.pyz")
    files = {
        "small.py": ASSIGNMENT_SOURCE.replace("Small", "Größe θ"),
        "class.zip": make_zip(
            {"twö_101_5001_lösung.py": f"print('θ')\n{CORRECT_ANSWERS}", "三.py": CORRECT_DOUBLE}
        ),
        "export.csv": CANVAS_HEADER + "Twö,101,A,\r\n",
    }
    write_files(".", files)
    ascii_environment = {**os.environ, "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0"}
    for line in ["grade class.zip --out marks --gradebook export.csv", "gradescope a.zip"]:
        command = [sys.executable, "-I", "-S", "-X", "utf8=0", "purelr.pyz", *line.split()]
        process = subprocess.run(
            [*command, "--assignment", "small.py"], env=ascii_environment, capture_output=True
        )
        assert process.returncode == 0 and (process.stdout + process.stderr).isascii(), (
            process.stderr
        )
    assert read_totals() == {"twö (101)": "3", "三": "1"}
    assert read_utf8("marks/gradebook.csv") == CANVAS_HEADER + "Twö,101,A,30\r\n"
    purelr("gradescope", "b.zip", "--assignment", "small.py")
    assert Path("a.zip").read_bytes() == Path("b.zip").read_bytes()


@pytest.mark.parametrize("abi_version, line_count", [(0, 1), (6, 0)])
def test_missing_landlock_is_reported_in_one_line(purelr, monkeypatch, abi_version, line_count):
    monkeypatch.setattr(
        "purelr.grading.sandbox.child.landlock.get_abi_version", lambda: abi_version
    )
    result = grade_files(purelr, {"one.py": CORRECT_ANSWERS, "two.py": CORRECT_DOUBLE})
    assert (result.out + result.err).count("Landlock") == line_count


def test_directory_that_may_be_a_section_is_graded_and_waits_for_a_person(purelr):
    names = ["a/one.py", "a/two.py", "a/three.py", "b/draft.py", "b/final.py"]
    result = grade_files(purelr, dict.fromkeys(names, CORRECT_ANSWERS))
    assert (result.status, read_totals()) == (0, {"a": "3", "b": "3"})
    assert "the work of one student, a." in result.err
    assert [row["student"] for row in read_csv_rows("marks/marks.csv")] == ["a"]
