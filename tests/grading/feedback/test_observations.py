"""An observation holds in every case, and the case that is shown illustrates it."""

import ast
import random

import pytest
from pytest import approx

from grading.pipeline_fixtures import check_exercise, total
from purelr.grading import Assignment
from purelr.grading.authoring.build import build_spec

FIRST = "sum(x - y for x, y in zip(xs, ys)) / len(xs)"
SECOND = "sum((x - y) * x for x, y in zip(xs, ys)) / len(xs)"
MEAN = "sum(xs) / len(xs)"


def check_expression(name, expression):
    """Return the verdict on an answer to exercise `name` that returns `expression`."""
    parameters = "xs, ys" if name == "gaps" else "xs"
    return check_exercise(name, f"def {name}({parameters}): return {expression}")


@pytest.mark.parametrize(
    "name, expression, kind, value",
    [
        ("mean", f"1 - {MEAN}", "complement", None),
        ("mean", f"2 * {MEAN}", "constant-factor", approx(2)),
        ("mean", f"{MEAN} / 2", "constant-factor", approx(0.5)),
        ("mean", f"{MEAN} * 100", "constant-factor", approx(100)),
        ("mean", f"{MEAN} + 1", "constant-offset", approx(1)),
        ("mean", f"{MEAN} - 0.5", "constant-offset", approx(-0.5)),
        ("mean", "sum(xs)", "length-factor", "multiplied by N"),
        ("mean", f"{MEAN} / len(xs)", "length-factor", "divided by N"),
        ("mean", "sum(xs) // len(xs)", "truncated", None),
        ("mean", f"round({MEAN}, 2)", "imprecise", None),
        ("mean", "xs[-1] / len(xs)", "uses-only-last-item", ["xs"]),
        ("mean", "xs[0] / len(xs)", "uses-only-first-item", ["xs"]),
        ("mean", "0", "constant", 0),
        ("gaps", f"-{FIRST}, -{SECOND}", "wrong-sign", None),
        ("gaps", f"{SECOND}, {FIRST}", "reversed", None),
        ("squares", "[x * x for x in xs[1:]]", "length-error-at-start", -1),
        ("squares", "[x * x for x in xs[:-1]]", "length-error-at-end", -1),
        ("squares", "[0] + [x * x for x in xs]", "length-error-at-start", 1),
        ("squares", "[x * x for x in xs] + [0, 0]", "length-error-at-end", 2),
        ("squares", "xs[1:]", "length-error", -1),
        ("squares", "xs[:1] + [x * x for x in xs[1:]]", "only-first-wrong", None),
        ("squares", "[x * x for x in xs[:-1]] + xs[-1:]", "only-last-wrong", None),
        ("squares", "[x * xs[0] for x in xs]", "first-correct", None),
        ("squares", "sorted(x * x for x in xs)", "permuted", None),
        ("squares", "[[x * x] for x in xs]", "wrong-shape", None),
    ],
)
def test_relation_in_every_case_is_observed(name, expression, kind, value):
    verdict = check_expression(name, expression)
    assert (verdict.kind, verdict.observation.value) == (kind, value)


@pytest.mark.parametrize(
    "expression, item_kinds",
    [
        (f"{FIRST}, -{SECOND}", ("correct", "wrong-sign")),
        (f"max(xs), {SECOND}", ("incorrect", "correct")),
        (f"{FIRST}, (xs[-1] - ys[-1]) * xs[-1] / len(xs)", ("correct", "uses-only-last-item")),
    ],
)
def test_items_of_pair_are_observed_separately(expression, item_kinds):
    assert check_expression("gaps", expression).observation.item_kinds == item_kinds


@pytest.mark.parametrize(
    "expression, kind",
    [
        ("xs * 2", "wrong-length"),
        ("[[x] for x in xs]", "wrong-type"),
        ("sum(xs)", "wrong-type"),
        ("None", "returns-none"),
        ("print(xs)", "prints-result"),
        ("[x * float('inf') * 0 for x in xs]", "contains-nan"),
    ],
)
def test_without_observation_shown_case_is_described(expression, kind):
    assert check_expression("squares", expression).kind == kind


@pytest.mark.parametrize(
    "name, expression, text",
    [
        ("mean", f"2 * {MEAN}", "Your result is twice the expected one."),
        ("mean", f"{MEAN} / 2", "Your result is half the expected one."),
        ("mean", f"{MEAN} * 100", "Your result is 100 times the expected one."),
        ("mean", f"{MEAN} + 1", "Your result is 1 more than the expected one."),
        ("mean", f"{MEAN} - 0.5", "Your result is 0.5 less than the expected one."),
        ("mean", "0", "Your result is 0 in every case."),
        (
            "mean",
            "sum(xs)",
            "Your result is the expected one multiplied by N, where N is the length of xs.",
        ),
        (
            "gaps",
            f"{FIRST}, (xs[-1] - ys[-1]) * xs[-1] / len(xs)",
            "The first value is right. The second uses only the last item of xs and ys.",
        ),
        ("squares", "[x * x for x in xs[1:]]", "Your list is missing 1 value at the start."),
        ("squares", "[x * x for x in xs] + [0, 0]", "Your list has 2 values too many, at the end."),
        ("squares", "xs[1:]", "Your list always has 1 value too few."),
        ("squares", "xs * 2", "Your list has length 6, and should have length 3."),
        ("squares", "sum(xs)", "It returns a number, and should return a list of numbers."),
        (
            "squares",
            "[[x] for x in xs]",
            "It returns a list of lists, and should return a list of numbers.",
        ),
    ],
)
def test_parameterized_messages_are_formatted(name, expression, text):
    assert check_expression(name, expression).message == text


@pytest.mark.parametrize(
    "name, expression",
    [
        ("mean", f"2 * {MEAN} if len(xs) < 6 else max(xs)"),
        ("mean", f"-{MEAN} if len(xs) == 2 else {MEAN}"),
        ("mean", "xs[-1] if len(xs) < 4 else xs[0] + 1"),
        ("mean", "max(xs)"),
        ("mean", "len(xs)"),
        ("gaps", "max(xs), max(ys)"),
    ],
)
def test_relation_in_only_some_cases_is_not_observed(name, expression):
    verdict = check_expression(name, expression)
    assert (verdict.kind, verdict.observation) == ("wrong-value", None)


@pytest.mark.parametrize("expression", ["sum(xs)", f"2 * {MEAN}"])
def test_factor_is_not_illustrated_with_length_two(expression):
    call = check_expression("mean", expression).details[0]
    assert len(ast.literal_eval(call.removeprefix("mean"))) > 2


@pytest.mark.parametrize("suffix, call", [("+ 1", "total([1, 2])"), ("or 1", "total([])")])
def test_empty_list_is_shown_only_if_no_other_case_fails(suffix, call):
    spec = build_spec(Assignment("T", [total.using(examples=[([],), ([1, 2],)])]))
    verdict = check_exercise("total", f"def total(xs): return sum(xs) {suffix}", spec)
    assert verdict.details[0] == call


def test_stateful_answer_is_observed():
    code = "def total(xs, seen=[]):\n    seen += xs\n    return sum(seen)"
    assert check_exercise("total", code).kind == "stateful"


def test_first_difference_in_long_list_is_located():
    code = "def squares(xs): return [x * x + (len(xs) == 6 and x == xs[3]) for x in xs]"
    assert " at [3]: " in check_exercise("squares", code, show_hidden=True).details[-1]


@pytest.mark.parametrize("seed", range(10))
def test_random_constant_factor_is_recovered(seed):
    factor = random.Random(seed).randint(21, 999) / 10
    assert check_expression("mean", f"{factor} * {MEAN}").observation.value == approx(factor)
