"""The search mutates the helpers and globals that an answer depends on, unless they are trusted."""

import json

from grading.repair.repair_fixtures import (
    FAULTY_HELPER,
    HELPER_CALLER,
    get_new_lines,
    repair_answer,
)


def test_mistake_in_helper_is_reported_in_helper():
    assert get_new_lines(repair_answer("mean", FAULTY_HELPER + HELPER_CALLER)) == {
        2: "return sum(xs)"
    }


def test_imported_helper_is_reported_with_its_file():
    files = {"work.py": f"from tools import add_up\n{HELPER_CALLER}", "tools.py": FAULTY_HELPER}
    (edit,) = repair_answer("mean", files).line_edits
    assert (edit.file, edit.line_number) == ("tools.py", 2)


def test_notebook_line_number_is_relative_to_cell():
    cells = [
        {"cell_type": "code", "source": text}
        for text in (HELPER_CALLER, f"%time 1\n{FAULTY_HELPER}")
    ]
    (edit,) = repair_answer("mean", {"work.ipynb": json.dumps({"cells": cells})}).line_edits
    assert (edit.file, edit.line_number) == ("work.ipynb, cell 2", 3)


def test_trusted_exercise_is_not_mutated():
    code = """
    def gaps(a, b):
        return [p - q for p, q in zip(a, b)]
    def mean(xs):
        return sum(gaps(xs, xs)) / len(xs) / 2
    """
    # Replacing - by + is the cheapest repair, but it would break `gaps`.
    assert set(get_new_lines(repair_answer("mean", code))) == {2}
    assert set(get_new_lines(repair_answer("mean", code, trusted=["gaps"]))) == {4}


def test_decorated_recursive_function_is_repaired():
    code = """
    from functools import lru_cache
    @lru_cache(None)
    def fibonacci(n):
        if n < 2:
            return n
        return fibonacci(n - 1) + fibonacci(n - 1)
    """
    assert set(get_new_lines(repair_answer("fibonacci", code))) == {6}
