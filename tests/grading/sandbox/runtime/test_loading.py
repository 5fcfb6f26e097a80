"""Loading: a failed statement affects only its dependents, and an answer counts in any file."""

import json
from contextlib import closing

import pytest

from grading.sample_assignment import (
    DOUBLE,
    SUCCESSOR,
    check_code,
    get_default_spec,
    get_passed_names,
    get_verdict,
)
from grading.sandbox.runner_helpers import (
    call_answer,
    get_load_diagnostics,
    get_outcome,
    get_return_value,
    load_code,
    make_notebook,
    summarize_diagnostics,
    with_both_runners,
)
from purelr.grading.sandbox.local import LocalRunner
from purelr.grading.sandbox.process import ProcessRunner
from purelr.grading.submission.files import SourceFile

INCORRECT = "def double(x):\n    return x\n"
STUB = 'def double(x):\n    """Return twice x."""\n    raise NotImplementedError\n'
GIVEN_LOAD = """\
import csv
SCALE = 10
def load():
    with open("points.csv", newline="") as file:
        return [SCALE * int(row[0]) for row in csv.reader(file)]
"""


def get_flag_kinds(result):
    return [flag.kind for flag in result.flags]


def test_failed_statements_are_reported_by_line_and_answer_passes():
    kinds_by_statement = {
        "print(double(1))": "raised",
        "%matplotlib inline": "notebook-command",
        "!pip install numpy": "notebook-command",
        "import numpy, math": "raised",
        "x = input()": "raised",
        "exit()": "raised",
        "assert False": "raised",
        "from purelr.slides import logistic": "raised",
    }
    answer = "def double(x):\n    return math.fsum([x, x])\n"
    result = check_code("\n".join([*kinds_by_statement, answer]))
    assert get_passed_names(result) == ["double"]
    assert summarize_diagnostics(result.diagnostics) == [
        (kind, f"a.py, line {line_number}")
        for line_number, kind in enumerate(kinds_by_statement.values(), start=1)
    ]


def test_answer_using_forbidden_import_reports_allowed_modules():
    code = "import numpy as np\ndef double(x: np.ndarray):\n    return np.add(x, x)\n" + SUCCESSOR
    result = check_code(code, imports=["math", "copy"])
    assert get_passed_names(result) == ["successor"]
    expected = "a.py, line 1: importing numpy is not allowed. You may import: math, copy."
    assert expected in get_verdict(result, "double").text


def test_undefined_name_is_attributed_to_root_cause():
    code = "import pandas as pd\ndf = pd.read_csv('a')\nX = df.values\ndef double(x): return X"
    exception = get_outcome(code)["exception"]
    assert exception["cause"] == "lost"
    assert "X is not defined, because of a.py, line 1: importing pandas" in exception["text"]


def test_consequent_and_duplicate_failures_add_no_diagnostic():
    code = "import pandas as pd\ndf = pd.read_csv('a')\nX = df.a; y = df.b\n1 / 0; 2 / 0\ny\n[][0]"
    diagnostics = get_load_diagnostics(f"{code}\n{DOUBLE}", runner_factory=LocalRunner)
    assert summarize_diagnostics(diagnostics) == [
        ("raised", f"a.py, line {line_number}") for line_number in (1, 4, 6)
    ]


def test_rebinding_answer_to_its_result_keeps_the_function():
    assert get_passed_names(check_code(DOUBLE + "double = double(4)\n", LocalRunner)) == ["double"]


def test_global_may_shadow_builtin_that_is_never_called():
    code = "max = 2  # not max()\ndef double(x): return max * x"
    assert get_passed_names(check_code(code, LocalRunner)) == ["double"]


@pytest.mark.parametrize(
    "code, status",
    [
        (INCORRECT + DOUBLE, "passed"),
        (DOUBLE + INCORRECT, "failed"),
        (DOUBLE + STUB, "passed"),
        (STUB, "not-attempted"),
        (STUB + "    return 2 * x\n", "error"),
    ],
)
def test_last_non_stub_definition_determines_status(code, status):
    assert get_verdict(check_code(code, LocalRunner), "double").status == status


def test_buggy_function_is_not_attempted_until_its_syntax_tree_changes():
    reformatted = check_code("def successor(n):\n    return (n-1)  # hmm\n", LocalRunner)
    edited = check_code("def successor(n):\n    print(n)\n    return n - 1\n", LocalRunner)
    assert get_verdict(reformatted, "successor").status == "not-attempted"
    assert get_verdict(edited, "successor").diagnosis == "bug-still-there"


def test_best_answer_among_files_passes_and_is_flagged():
    files = {"a.py": INCORRECT, "b.py": DOUBLE, "c.py": INCORRECT + SUCCESSOR}
    result = check_code({**files, "d.py": "def successor(n):\n    pass\n"})
    assert get_passed_names(result) == ["double", "successor"]
    assert get_flag_kinds(result) == ["several-answers"]


@pytest.mark.parametrize("import_line", ["from mine import double", ""])
def test_answer_can_call_answer_in_another_file(import_line):
    doubles = f"{import_line}\ndef doubles(xs):\n    return [double(x) for x in xs]\n"
    result = check_code({"a.py": doubles, "mine-1.py": DOUBLE})
    assert (get_passed_names(result), get_flag_kinds(result)) == (["double", "doubles"], [])


@pytest.mark.parametrize("file_name", ["mine.py.txt", "mine (2).py", "work/mine-1.PY.TXT"])
def test_renamed_file_is_importable_by_original_name(file_name):
    files = {"a.py": "from mine import TWO\ndef double(x): return TWO * x", file_name: "TWO = 2"}
    assert get_passed_names(check_code(files, LocalRunner)) == ["double"]


def test_infinite_loop_in_file_imported_by_function_is_skipped():
    code = "def double(x):\n    import mine\n    return mine.TWO * x"
    files = {"a.py": code, "mine.py": "while True: pass\nTWO = 2"}
    assert get_passed_names(check_code(files, seconds=0.1)) == ["double"]


def test_identical_files_run_once_and_are_importable_by_either_name():
    code = f"1 / 0\n{DOUBLE}"
    files = {"a.py": code, "copy/b.py": code, "c.py": "from b import double as doubles"}
    with load_code(files) as (_, load_result, _):
        answers = [(answer.name, answer.file_name) for answer in load_result.answers]
    assert answers == [("double", "a.py"), ("doubles", "c.py")]
    assert summarize_diagnostics(load_result.diagnostics) == [("raised", "a.py, line 1")]


def test_notebook_errors_are_located_by_cell():
    cells = [("markdown", INCORRECT), ("code", "%time 1\n" + DOUBLE), ("code", "def successor(n:")]
    notebook = {"cells": [{"cell_type": cell_type, "source": [text]} for cell_type, text in cells]}
    result = check_code({"a.ipynb": json.dumps(notebook)}, LocalRunner)
    assert get_passed_names(result) == ["double"]
    message = get_verdict(result, "successor").message
    assert message.startswith("a.ipynb, cell 3, line 1: SyntaxError")


@pytest.mark.parametrize(
    "cells",
    [[DOUBLE, INCORRECT + "print('a'"], [DOUBLE + "print('a'"]],
    ids=["redefinition", "only definition"],
)
def test_cell_with_syntax_error_adds_answers_but_replaces_none(cells):
    assert get_return_value({"a.ipynb": make_notebook(*cells)}, runner_factory=LocalRunner) == 6


def test_writefile_cell_supplies_only_missing_answers():
    writefile_cell = f"%%writefile workbook.py\n{INCORRECT}{SUCCESSOR}"
    with load_code({"a.ipynb": make_notebook(DOUBLE, writefile_cell)}) as (runner, _, answers):
        assert call_answer(runner, answers["double"], 3) == {"value": 6}
        assert call_answer(runner, answers["successor"], 3) == {"value": 4}


@pytest.mark.parametrize(
    "file_name, content",
    [
        ("a.py", DOUBLE.encode("utf-8-sig")),
        ("a.py", DOUBLE.replace("\n", "\r\n").encode()),
        ("a.py", DOUBLE.replace("\n", "\r").encode()),
        ("a.py", DOUBLE.replace("    ", "\t").rstrip().encode()),
        ("a.py", ("# José’s\n" + DOUBLE).encode("cp1252")),
        ("lösung.py", DOUBLE.replace("x", "θ").encode()),
    ],
)
def test_file_loads_with_any_encoding_and_line_ending(file_name, content):
    with closing(ProcessRunner(get_default_spec(), [SourceFile(file_name, content)])) as runner:
        load_result = runner.load_submission()
        [answer] = load_result.answers
        assert call_answer(runner, answer, 3) == {"value": 6}
    assert load_result.diagnostics == []


@with_both_runners
@pytest.mark.parametrize(
    "student_copy",
    [
        GIVEN_LOAD,
        "",
        GIVEN_LOAD.replace("10", "99"),
        "def load(): return 0",
        "def load(:",
        "load = 3",
        "del load",
    ],
)
def test_given_function_overrides_student_copy(runner_factory, student_copy):
    code = f"{student_copy}\nROWS = load()\ndef double(x): return [ROWS, load()]"
    spec_fields = {
        "given_sources": {"load": GIVEN_LOAD},
        "files": {"points.csv": b"1,2\r\n3,4\r\n"},
    }
    with load_code(code, runner_factory, **spec_fields) as (runner, load_result, answers):
        assert call_answer(runner, answers["double"], 3) == {"value": [[10, 30], [10, 30]]}
    assert load_result.diagnostics == []


@with_both_runners
def test_given_function_calls_student_answer_or_reference_override(runner_factory):
    given_sources = {"double_all": "def double_all(xs): return [double(x) for x in xs]"}
    code = "def double(x): return -x\ndef doubles(xs): return double_all(xs)"
    with load_code(code, runner_factory, given_sources=given_sources) as (runner, _, answers):
        answer, overrides = answers["doubles"], {"double": DOUBLE}
        assert answer.dependencies == ("double",)
        assert call_answer(runner, answer, [1]) == {"value": [-1]}
        assert call_answer(runner, answer, [1], reference_overrides=overrides) == {"value": [2]}
