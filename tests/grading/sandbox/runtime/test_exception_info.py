"""Describing exceptions and values without running student code."""

import pytest

from grading.sandbox.runner_helpers import get_outcome, with_both_runners
from purelr.grading.sandbox.local import LocalRunner
from purelr.grading.sandbox.runtime.exception_info import build_value_info


@with_both_runners
def test_exception_info_lists_student_frames_and_variables(runner_factory):
    code = """\
        SCALE = 0.5
        def double(x):
            return x * SCALE
        def doubles(xs):
            class Unsafe:
                def __repr__(self): exit()
            unsafe, many = Unsafe(), list(range(1000))
            return double(xs)
        """
    outcome = get_outcome(code, [1, 2], name="doubles", runner_factory=runner_factory)
    exception = outcome["exception"]
    outer, inner = exception["frames"]
    assert outcome["raises"] == "TypeError"
    assert (exception["location"], exception["cause"]) == ("a.py, line 3", "")
    assert (outer["function"], outer["line"], outer["text"]) == ("doubles", 8, "return double(xs)")
    assert outer["values"] == {
        "xs": {"type": "list", "text": "[1, 2]", "length": 2},
        "many": {"type": "list", "text": "[0, 1, 2, 3, 4, 5, …]", "length": 1000},
    }
    assert inner["values"]["SCALE"] == {"type": "float", "text": "0.5"}


@pytest.mark.parametrize(
    "body, cause",
    [
        ("return third()", "stub"),
        ("(lambda: third)(); third = 1", ""),
        ("third += 1", ""),
        ("raise NameError('custom', name=[])", ""),
    ],
)
def test_name_error_is_attributed_to_stub_only_for_global_name(body, cause):
    code = f"def third(): pass\ndef double(x):\n    {body}"
    assert get_outcome(code, runner_factory=LocalRunner)["exception"]["cause"] == cause


@pytest.mark.parametrize(
    "value, text",
    [
        (2 / 3, "0.666667"),
        (2**300, "a huge number"),
        ("a" * 200, "'" + "a" * 99 + "…"),
        ((1,), "(1,)"),
        ({"b": None, "a": range(2)}, "{'b': None, 'a': range(0, 2)}"),
        (frozenset(range(7)), "{0, 1, 2, 3, 4, 5, …}"),
        ([set(), frozenset(), {}], "[set(), frozenset(), {}]"),
        ([[[[1], 2]]], "[[[…, 2]]]"),
        ([object(), True], "[…, True]"),
    ],
)
def test_build_value_info_abbreviates_builtin_values(value, text):
    assert build_value_info(value)["text"] == text


def test_build_value_info_abbreviates_numpy_values():
    np = pytest.importorskip("numpy")
    expected = {"type": "ndarray", "text": "array([0, 1, 2, 3, 4, 5, …])", "length": 9}
    assert build_value_info(np.arange(9)) == expected
    assert build_value_info(np.float64(0.5)) == {"type": "float64", "text": "0.5"}
    assert build_value_info([np.longdouble(1)])["text"] in ("[…]", "[1.0]")  # 1.0 if it is a double


def test_build_value_info_calls_no_method_of_student_class():
    calls = []
    methods = {
        name: lambda *arguments, name=name: calls.append(name) or 0
        for name in ("__repr__", "__lt__", "__hash__", "__len__", "__iter__")
    }
    student_class = type("list", (), {**methods, "__module__": "builtins"})
    instances = [student_class(), student_class()]
    containers = [instances, set(instances), dict.fromkeys(instances, 1)]
    calls.clear()
    assert build_value_info(instances[0]) == {}
    assert build_value_info(containers)["text"] == "[[…, …], {…, …}, {…: 1, …: 1}]"
    assert calls == []
