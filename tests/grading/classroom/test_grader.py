"""A grade depends only on the submission: not on duplicates, load, pauses or interruptions."""

import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from unittest.mock import Mock

import pytest

from grading.classroom_fixtures import (
    ASSIGNMENT_SOURCE,
    CANVAS_HEADER,
    CORRECT_ANSWERS,
    CORRECT_DOUBLE,
    CORRECT_ODD,
    INCORRECT_DOUBLE,
    MIXED_SOURCE,
    format_student_answers,
    get_sevenfold_operand,
    grade_files,
    read_csv_rows,
    read_flags,
    read_totals,
    read_utf8,
    write_files,
    write_handout,
)
from purelr.cli import terminal
from purelr.grading.classroom import grader
from support import ROOT

DEPENDENT_ODD = "def odd(n):\n    return double(n) - 1\n"
NONTERMINATING_DOUBLE = "def double(x):\n    while True:\n        pass\n"


@pytest.mark.parametrize(("option", "total"), [("", "2"), (", follow_through=False", "0")])
def test_follow_through_option_decides_score_of_dependent_answer(purelr, option, total):
    assignment = ASSIGNMENT_SOURCE.replace("hidden=4", f"hidden=4{option}")
    grade_files(purelr, {"one.py": INCORRECT_DOUBLE + DEPENDENT_ODD}, assignment=assignment)
    assert read_totals() == {"one": total} and "2 * x" not in read_utf8("marks/feedback/one.txt")


def test_identical_files_run_once_and_keep_their_names_in_feedback(purelr, monkeypatch):
    check_spy = Mock(wraps=grader.check_versioned_submission)
    monkeypatch.setattr(grader, "check_versioned_submission", check_spy)
    paths = ["s1.py", "s2.py", "s3/hw.py", "four_104_1_hw-1.py", "s5.py"]
    duplicates = dict.fromkeys(paths, NONTERMINATING_DOUBLE + CORRECT_ODD)
    grade_files(purelr, duplicates | {"s6.py": CORRECT_ANSWERS})
    assert len(check_spy.call_args_list) == 2
    assert list(read_totals().values()) == ["2"] * 5 + ["3"]
    file_names = {"s1": "s1.py", "s2": "s2.py", "s3": "hw.py", "four_104": "hw-1.py"}
    for student, file_name in file_names.items():
        assert f" {file_name}, line 2" in read_utf8(f"marks/feedback/{student}.txt")
    assert "s1" not in read_utf8("marks/feedback/s2.txt")


def test_conflicting_answers_score_zero_pending_manual_score(purelr):
    write_handout(purelr)
    answer = 7 * get_sevenfold_operand(purelr, "101")
    files = {
        f"one_101_{index}_g{index}.py": format_student_answers("101", sevenfold=guess)
        for index, guess in enumerate(range(answer - 50, answer + 49))
    }
    write_files(".", {"export.csv": CANVAS_HEADER + "One,101,A,\r\n"})
    result = grade_files(purelr, files, "--gradebook", "export.csv", assignment=MIXED_SOURCE)
    assert read_totals() == {"one (101)": "0"} and "answers disagree: sevenfold" in result.err
    assert read_flags() == {
        "one (101)": "answers disagree: sevenfold; waiting for a person: sevenfold"
    }
    assert read_utf8("marks/gradebook.csv") == read_utf8("export.csv")
    [pending_row] = read_csv_rows("marks/marks.csv")
    assert (pending_row["exercise"], pending_row["score"]) == ("sevenfold", "")


def start_grade_process(output_directory):
    """Start `purelr grade` on the directory `class`, in a process group of its own."""
    command = [sys.executable, "-m", "purelr", "grade", "class", "--assignment", "small.py"]
    return subprocess.Popen(
        [*command, "--out", output_directory],
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


@contextmanager
def contend_for_cpu():
    """Run a busy loop. On Linux, confine it and any process started meanwhile to the same CPU."""
    with ExitStack() as cleanup:
        if hasattr(os, "sched_setaffinity"):
            cpus = os.sched_getaffinity(0)
            cleanup.callback(os.sched_setaffinity, 0, cpus)
            os.sched_setaffinity(0, {min(cpus)})
        busy_loop = subprocess.Popen([sys.executable, "-c", "while True: pass"])
        cleanup.callback(busy_loop.wait)
        cleanup.callback(busy_loop.kill)
        yield


@pytest.mark.skipif(os.name != "posix", reason="requires POSIX signals")
def test_grades_are_unchanged_by_cpu_load_and_pauses(purelr):
    slow_double = "def double(x):\n    return sum(0 for _ in range(20_000)) + x + x\n"
    files = {
        "loops.py": NONTERMINATING_DOUBLE + CORRECT_ODD,
        "slow.py": slow_double + CORRECT_ODD,
        "wrong.py": INCORRECT_DOUBLE + DEPENDENT_ODD,
    }
    grade_files(purelr, files)
    assert read_totals() == {"loops": "2", "slow": "3", "wrong": "2"}

    with contend_for_cpu():
        assert start_grade_process("loaded").wait() == 0

    # Each pause exceeds an exercise's timeout, and suspends the student's code as well.
    process = start_grade_process("paused")
    for _ in range(6):
        time.sleep(0.15)
        if process.poll() is not None:
            break
        os.killpg(process.pid, signal.SIGSTOP)
        time.sleep(0.3)
        os.killpg(process.pid, signal.SIGCONT)
    assert process.wait() == 0
    for output_directory in ("loaded", "paused"):
        assert read_utf8(f"{output_directory}/grades.csv") == read_utf8("marks/grades.csv")


@pytest.mark.parametrize(
    "function_name", ["grader.build_graded_submission", "feedback_files.write_feedback_zip"]
)
def test_interrupted_run_leaves_no_files_and_can_be_repeated(purelr, function_name):
    files = {"one_101_1_hw.py": CORRECT_ANSWERS}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            f"purelr.grading.classroom.{function_name}", Mock(side_effect=KeyboardInterrupt)
        )
        assert grade_files(purelr, files, out="new/marks").status == 130
    assert sorted(os.listdir()) == ["class", "small.py"]
    assert grade_files(purelr, {}, out="new/marks").status == 0
    assert read_totals("new/marks") == {"one (101)": "3"}


def test_no_file_is_written_before_all_submissions_are_graded(purelr, monkeypatch):
    listings = []  # of the working directory, after each student
    progress_mock = Mock(side_effect=lambda message: listings.append(sorted(os.listdir())))
    monkeypatch.setattr(terminal, "show_progress", progress_mock)
    grade_files(purelr, {"one.py": CORRECT_ANSWERS, "two.py": CORRECT_DOUBLE})
    assert listings == [["class", "small.py"]] * 2
