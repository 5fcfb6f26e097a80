"""Which directory `check` and `hint` use when the student names none."""

from pathlib import Path

import pytest

from grading.classroom_fixtures import make_notebook, write_files
from purelr.cli.assignments import find_default_workbook_directory


def test_notebook_beside_empty_exercises_directory_is_checked(purelr):
    Path("exercises").mkdir()
    code = "import math\ndef sigmoid(u):\n    return 1 / (1 + math.exp(-u))\n"
    write_files(".", {"workbook.ipynb": make_notebook(code), ".old/workbook.py": "def sigmoid(:"})
    result = purelr("check", "--only", "sigmoid")
    assert result.status == 0 and ".old" not in result.out + result.err
    assert "workbook.ipynb" in purelr("hint", "sigmoid").out


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["workbook.ipynb", "exercises/notes.txt"], "."),
        (["workbook.ipynb", "exercises/lab.py"], "."),
        (["mine.py", "exercises/.ipynb_checkpoints/workbook.py"], "."),
        (["workbook.py", "exercises/workbook.py"], "."),
        (["setup.py", "exercises/workbook.ipynb"], "exercises"),
        (["setup.py", "exercises/week1/mine.py"], "exercises"),
        (["exercises/notes.txt"], None),
    ],
)
def test_default_directory_is_the_one_with_workbook_or_code(tmp_path, monkeypatch, names, expected):
    monkeypatch.chdir(write_files(tmp_path, dict.fromkeys(names, "")))
    assert find_default_workbook_directory() == expected
