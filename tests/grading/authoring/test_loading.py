"""Executing an assignment file: its encoding, its output, its timeout, and its packages."""

import json
import signal

import pytest

from grading.authoring.handout_helpers import (
    EXAMPLES_DIRECTORY,
    create_handout,
    extend_assignment,
    get_verdicts,
    run_check,
)
from grading.classroom_fixtures import (
    ASSIGNMENT_SOURCE,
    CORRECT_ANSWERS,
    grade_files,
    read_utf8,
    write_files,
)
from purelr.grading.authoring import loading
from purelr.grading.spec_json import serialize_spec
from support import get_error_message


def test_bom_and_crlf_do_not_change_spec(tmp_path):
    windows_source = "\ufeff" + ASSIGNMENT_SOURCE.replace("\n", "\r\n")
    write_files(tmp_path, {"unix.py": ASSIGNMENT_SOURCE, "windows.py": windows_source})
    _, unix_spec = loading.load_assignment_file(str(tmp_path / "unix.py"))
    _, windows_spec = loading.load_assignment_file(str(tmp_path / "windows.py"))
    assert serialize_spec(unix_spec) == serialize_spec(windows_spec)


def test_assignment_file_prints_do_not_corrupt_json_output(purelr):
    write_files(
        ".", {"small.py": f"print('testing')\n{ASSIGNMENT_SOURCE}", "one.py": CORRECT_ANSWERS}
    )
    assert run_check(purelr, "one.py", "--assignment", "small.py")["score"] == 3


def test_infinite_loop_in_mutant_is_reported_after_timeout(purelr, monkeypatch, request):
    previous_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, previous_handler))
    monkeypatch.setattr(loading, "LOAD_TIMEOUT_SECONDS", 0.1)
    source = ASSIGNMENT_SOURCE.replace(
        '"2 * x": "x * x"', '"return": "while True: pass\\n    return"'
    )
    result = grade_files(purelr, {"one.py": CORRECT_ANSWERS}, assignment=source)
    assert "Is a loop endless?" in get_error_message(result)


def test_numpy_example_passes_arrays_and_records_numpy_version(purelr):
    numpy = pytest.importorskip("numpy")
    purelr("handout", "work", "--assignment", EXAMPLES_DIRECTORY / "admissions_numpy.py")
    assert json.loads(read_utf8("work/cases.json"))["packages"] == {"numpy": numpy.__version__}
    assert "pip install numpy" in read_utf8("work/README.md")
    answer = "def probability(w, X):\n    return (1 + np.tanh(X.dot(w) / 2)) / 2\n"
    write_files("work", {"workbook.py": read_utf8("work/workbook.py") + answer})
    assert get_verdicts(purelr, "work", "--only", "probability")["probability"]["score"] == 2


def test_package_imported_only_by_given_code_is_required_but_not_allowed(purelr):
    numpy = pytest.importorskip("numpy")
    code = "@given\ndef extra(xs):\n    from numpy.linalg import norm\n    return norm(xs)"
    document = json.loads(create_handout(purelr, extend_assignment(code))["cases.json"])
    assert document["packages"] == {"numpy": numpy.__version__}
    assert "numpy" not in document["imports"]


def test_loaded_module_without_spec_can_be_allowed(purelr, monkeypatch):
    monkeypatch.setattr("array.__spec__", None)
    document = json.loads(create_handout(purelr, ASSIGNMENT_SOURCE)["cases.json"])
    assert "array" in document["imports"] and document["packages"] == {}


def test_mutant_that_takes_log_of_zero_emits_no_warning(purelr, recwarn):
    pytest.importorskip("numpy")
    source = '''
import numpy as np
from purelr.grading import Assignment, Mistake, exercise

@exercise(examples=[(0,), (1,)], hidden=0, mistakes=[Mistake("no-one", "Add 1.", {" + 1": ""})])
def log_of_next(x):
    """Return log(x + 1)."""
    return np.log(x + 1)

ASSIGNMENT = Assignment("Logs", [log_of_next], imports=["numpy"])
'''
    create_handout(purelr, source)
    assert [warning for warning in recwarn if warning.category is RuntimeWarning] == []
