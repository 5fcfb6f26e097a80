"""A small assignment, answers to it, and helpers that write a class and read its results."""

import csv
import io
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from purelr.cli import assignments
from support import ROOT

# Only the hidden cases have nine-digit numbers, so a test can detect a leak.
ASSIGNMENT_SOURCE = '''\
from purelr.grading import Assignment, Mistake, by_hand, choice, exercise, written


@exercise(
    points=1,
    slide="Slide 1",
    examples=[(3,)],
    cases=lambda rng: (rng.randint(10**8, 10**9),),
    mistakes=[Mistake("squared", "That is the square. Multiply by 2.", {"2 * x": "x * x"})],
)
def double(x):
    """Return twice x."""
    return 2 * x


@exercise(points=2, examples=[(4,)], cases=lambda rng: (rng.randint(10**8, 10**9),))
def odd(n):
    """Return the n-th odd number."""
    return double(n) - 1


ASSIGNMENT = Assignment("Small", [double, odd], visible=0, hidden=4, seconds=0.2, memory_mb=300.5)
'''
CORRECT_DOUBLE = "def double(x):\n    return x + x\n"
INCORRECT_DOUBLE = "def double(x):\n    return x**2\n"
CORRECT_ODD = "def odd(n):\n    return n + n - 1\n"
CORRECT_ANSWERS = CORRECT_DOUBLE + CORRECT_ODD  # 3 points

# The same assignment, with one exercise of each other kind: 10 points in all.
MIXED_SOURCE = ASSIGNMENT_SOURCE.replace(
    "[double, odd]", "[double, odd, sevenfold, parity, explain]"
).replace(
    "ASSIGNMENT = ",
    '''@by_hand(places=0, points=2, cases=lambda rng: (rng.randint(11, 9999),))
def sevenfold(x):
    """What is 7 times {x}?"""
    return 7 * x


@choice({"a": "Even.", "b": "Odd.", "c": "Either."}, points=1)
def parity():
    """What is twice a whole number?"""
    return "a"


@written(points=4)
def explain():
    """Why is it so?"""
    return "It has the factor 2."


ASSIGNMENT = ''',
)
CANVAS_HEADER = "Student,ID,Section,Homework 1 (7001)\r\n    Points Possible,,,30\r\n"
MOODLE_HEADER = "\ufeffIdentifier,Full name,Grade,Maximum grade,Last modified (grade)\r\n"

LOADED_ASSIGNMENTS = {}  # by the content of the assignment file; None for the built-in course


def enable_assignment_cache(monkeypatch, tmp_path_factory):
    """Make the commands load and validate each distinct assignment only once per session."""
    load_assignment = assignments.load_assignment

    def load_cached_assignment(path):
        content = path and Path(path).read_bytes()
        if content not in LOADED_ASSIGNMENTS:
            if path == "small.py":  # tests overwrite this file, but a spec may read it lazily
                path = shutil.copy(path, tmp_path_factory.mktemp("assignment"))
            LOADED_ASSIGNMENTS[content] = load_assignment(path)
        return LOADED_ASSIGNMENTS[content]

    monkeypatch.setattr(assignments, "load_assignment", load_cached_assignment)


def format_short_answers(**answers):
    """Return source code with one parameterless function for each of `answers`."""
    return "".join(f"def {name}():\n    return {value!r}\n" for name, value in answers.items())


def format_student_answers(student_id, **answers):
    """Return source code that sets STUDENT_ID and gives the short `answers`."""
    return f"STUDENT_ID = {student_id!r}\n{format_short_answers(**answers)}"


def write_files(directory, files):
    """Write `files`, which maps relative paths to text or bytes, and return `directory` as str."""
    for name, content in files.items():
        path = Path(directory, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return str(directory)


def make_zip(files, method=zipfile.ZIP_DEFLATED):
    """Return the bytes of a zip of `files`, which maps paths to contents."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def make_notebook(*code_cells, markdown="", output=""):
    """Return a notebook's JSON: one `markdown` cell, then `code_cells`, each with `output`."""
    outputs = [{"output_type": "stream", "text": output}]
    cells = [{"cell_type": "markdown", "source": markdown}]
    cells += [
        {"cell_type": "code", "source": code.splitlines(keepends=True), "outputs": outputs}
        for code in code_cells
    ]
    return json.dumps({"nbformat": 4, "cells": cells})


def read_utf8(path):
    """Return the text of a file, keeping its line endings and any byte order mark."""
    return Path(path).read_bytes().decode()


def read_csv_rows(path):
    """Return each row of a CSV file as a dict, by column title."""
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def read_zip(path):
    """Return the text of each member of a zip, by name."""
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def read_grades(output_directory="marks"):
    """Return the rows of grades.csv, by student."""
    return {row["student"]: row for row in read_csv_rows(Path(output_directory, "grades.csv"))}


def read_flags(output_directory="marks"):
    """Return the "flags" cells of grades.csv, by student."""
    return {student: row["flags"] for student, row in read_grades(output_directory).items()}


def read_totals(output_directory="marks"):
    """Return the "score" cells of grades.csv, by student."""
    return {student: row["score"] for student, row in read_grades(output_directory).items()}


def grade_files(purelr, files, *options, assignment=ASSIGNMENT_SOURCE, out="marks"):
    """Add `files` to the directory `class`, and run `purelr grade` on it with `options`."""
    write_files(".", {"small.py": assignment})
    write_files("class", files)
    return purelr("grade", "class", "--out", out, "--assignment", "small.py", *options)


def write_handout(purelr, assignment=MIXED_SOURCE, directory="hw"):
    """Write the handout for the source code `assignment`, and return the text of its workbook."""
    write_files(".", {"small.py": assignment})
    assert purelr("handout", directory, "--assignment", "small.py").status == 0
    return read_utf8(Path(directory, "workbook.py"))


def get_sevenfold_operand(purelr, student_id):
    """Return the number that `check` gives `student_id` for sevenfold, in the handout `hw`."""
    shutil.copytree("hw", "student", dirs_exist_ok=True)
    write_files("student", {"workbook.py": format_student_answers(student_id, sevenfold=0)})
    result = purelr("check", "student", "--only", "sevenfold")
    return int(re.search(r"7 times (\d+)", result.out)[1])


def write_shell_script(path, body):
    write_files(".", {path: f"#!/bin/sh\n{body}\n"})
    Path(path).chmod(0o755)


def link_bytecode(source_directory):
    """Let an unpacked autograder use the checkout's bytecode, instead of compiling in each run."""
    for path in list(Path(source_directory, "purelr").rglob("*.py")):
        original = ROOT / path.relative_to(source_directory)
        modification_time = original.stat().st_mtime
        os.utime(path, (modification_time, modification_time))  # bytecode is validated by this
        if path.name == "__init__.py":
            path.with_name("__pycache__").symlink_to(original.with_name("__pycache__"))


def unpack_autograder(zip_path, files):
    """Create Gradescope's directories in `root`, with `files` as the submission."""
    shutil.rmtree("root", ignore_errors=True)
    shutil.unpack_archive(zip_path, "root/source")
    link_bytecode("root/source")
    write_files("root/submission", files)


def run_gradescope_script(name):
    """Run a script of the unpacked autograder, and return its exit status.

    `root` and `opt` replace /autograder and /opt/purelr, and the mocks in `bin` come first on PATH.
    """
    paths = {"/autograder": Path("root").resolve(), "/opt/purelr": Path("opt").resolve()}
    script = re.sub(
        "|".join(paths), lambda match: str(paths[match[0]]), read_utf8(f"root/source/{name}")
    )
    write_files("root", {name: script})
    Path("root", name).chmod(0o755)
    environment = {"PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}", "LC_ALL": "C"}
    return subprocess.run(f"./{name}", cwd="root", env=environment, capture_output=True).returncode


def read_gradescope_results():
    return json.loads(read_utf8("root/results/results.json"))


def grade_on_gradescope(zip_path, files, python=sys.executable):
    """Grade `files` as if setup.sh had installed `python`. Return the exit status and results."""
    unpack_autograder(zip_path, files)
    write_shell_script("opt/env/bin/python", f'exec "{python}" "$@"')
    return run_gradescope_script("run_autograder"), read_gradescope_results()
