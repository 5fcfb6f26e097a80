"""--trace shows the student's own variables, step by step."""

import re

import pytest

from grading.pipeline_fixtures import MEAN, TOTAL, check_exercise


def trace_steps(name, code, **policy):
    """Return (line number, effects) for each step of the trace."""
    advice = check_exercise(name, code, trace=True, **policy).advice
    matches = [re.fullmatch(r" *(\d+) \| .*?(?:→ (.*))?", line) for line in advice]
    return [(int(match[1]), match[2]) for match in matches if match]


def test_step_records_changed_variables():
    code = """\
        def total(xs):
            kept = [x
                    for x in xs]
            for x in kept:
                kept[0] = x
            return kept[0]
        """
    assert trace_steps("total", code) == [
        (1, "xs = [1, 2]"),
        (2, "kept = [1, 2]"),
        (4, "x = 1"),
        (5, None),
        (4, "x = 2"),
        (5, "kept = [2, 2]"),
        (4, None),
        (6, "returns 2"),
    ]


def test_helper_is_traced_but_other_exercise_is_not():
    code = TOTAL + "def size(ys):\n    return 4\ndef mean(xs):\n    return total(xs) / size(xs)"
    assert trace_steps("mean", code) == [
        (5, "xs = [1, 5]"),
        (6, "returns 1.5"),
        (3, "ys = [1, 5]"),
        (4, "returns 4"),
    ]


def test_passing_answer_is_traced():
    assert trace_steps("mean", TOTAL + MEAN) == [(3, "xs = [1, 5]"), (4, "returns 3.0")]


def test_exception_ends_trace_without_result():
    assert trace_steps("total", "def total(xs):\n    return xs[2]")[-1] == (
        2,
        "stops with IndexError",
    )


def test_tracing_does_not_consume_iterator():
    code = "def total(xs):\n    items = [iter(xs)]\n    return sum(items[0]) + 10"
    assert trace_steps("total", code)[-1] == (3, "returns 13")


def test_long_trace_keeps_head_and_tail():
    code = "def total(xs):\n    for i in range(100):\n        j = i\n    return j"
    steps = trace_steps("total", code)
    assert (steps[1], steps[-1], len(steps)) == ((2, "i = 0"), (4, "returns 99"), 50)
    assert "… 153 more steps …" in check_exercise("total", code, trace=True).text


@pytest.mark.parametrize(
    "loop", ["for i in range(9999):\n        j = i", "[0 for i in range(10**6)]"]
)
def test_trace_over_limit_is_truncated(loop):
    code = f"def total(xs):\n    if xs == [1, 2]:\n        helper()\ndef helper():\n    {loop}"
    assert "the rest is not shown" in check_exercise("total", code, trace=True).text


@pytest.mark.parametrize("show_hidden", [False, True])
def test_hidden_case_is_traced_only_if_shown(show_hidden):
    exercise = check_exercise("total", TOTAL).exercise
    visible_cases = [xs for [xs] in exercise.cases[: exercise.visible_count]]
    code = f"def total(xs):\n    return sum(xs) if xs in {visible_cases} else 0"
    last = trace_steps("total", code, show_hidden=show_hidden)[-1]
    assert last == (2, "returns 0" if show_hidden else "returns 3")
