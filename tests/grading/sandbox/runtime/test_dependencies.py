"""Marks follow through, however an answer reaches the faulty function that it calls."""

import pytest

from grading.pipeline_fixtures import WRONG_TOTAL, check_exercise


@pytest.mark.parametrize(
    "setup, call",
    [
        ("TOOLS = {'add': total}", "TOOLS['add'](xs)"),
        ("TOOLS = [[('add', total)]]", "TOOLS[0][0][1](xs)"),
        ("def wrap(f): return lambda xs: f(xs)\nadd = wrap(total)", "add(xs)"),
        ("class Box: pass\nbox = Box()\nbox.add = total", "box.add(xs)"),
        (
            "class A:\n    def f(self, xs): return total(xs)\nclass B(A): pass\nadd = B().f",
            "add(xs)",
        ),
        ("", "globals()['total'](xs)"),
        ("def total(numbers): return 0", "total(numbers=xs)"),
        ("def total(numbers): return 0\nTOOLS = {'add': total}", "TOOLS['add'](numbers=xs)"),
        ("def total(numbers): return 0", "total(xs=xs)"),
        ("def total(xs, verbose=False): return 0", "total(xs, verbose=False)"),
    ],
)
def test_correct_caller_of_a_wrong_function_earns_its_points(setup, call):
    code = f"{WRONG_TOTAL}{setup}\ndef mean(xs): return {call} / len(xs)"
    verdict = check_exercise("mean", code, follow_through=True)
    assert (verdict.score, verdict.blamed_dependencies) == (2, ("total",))


def test_keyword_names_follow_through_from_another_file():
    files = {
        "tools.py": "def total(numbers): return 0",
        "a.py": "from tools import total\ndef mean(xs): return total(numbers=xs) / len(xs)",
    }
    assert check_exercise("mean", files, follow_through=True).score == 2


@pytest.mark.parametrize(
    "call", ["total(xs, 1)", "total(values=xs)", "total(xs, numbers=xs)", "total()"]
)
def test_call_that_fits_neither_signature_earns_nothing(call):
    code = f"def total(numbers): return 0\ndef mean(xs): return {call} / len(xs)"
    assert check_exercise("mean", code, follow_through=True).score == 0


def test_extra_argument_with_another_value_than_its_default_earns_nothing():
    code = "def total(xs, scale=1): return 0\ndef mean(xs): return total(xs, 5) / len(xs)"
    assert check_exercise("mean", code, follow_through=True).score == 0


@pytest.mark.parametrize(
    "setup",
    [
        "class Box(dict): pass\nbox = Box()\nbox.values = []",
        "class Box:\n    __slots__ = ()\n    def __getattr__(self, n): raise KeyError\nbox = Box()",
    ],
)
def test_object_that_cannot_be_inspected_costs_no_points(setup):
    assert (
        check_exercise("total", f"{setup}\ndef total(xs):\n    box\n    return sum(xs)").score == 1
    )
