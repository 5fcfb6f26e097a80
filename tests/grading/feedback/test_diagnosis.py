"""Known mistakes: alone, two at once, and inside an exercise that builds on another."""

from dataclasses import replace

import pytest

from grading.pipeline_fixtures import build_sample_spec, build_verdict, check_exercise
from purelr.cli import assignments
from purelr.grading.spec import MistakeSignature


@pytest.mark.parametrize(
    "name, result, diagnosis",
    [
        ("total", "sum(xs[1:])", "skips-first"),
        ("total", "-sum(xs[1:])", "skips-first + subtracts"),
        ("mean", "sum(xs[1:]) / len(xs)", "skips-first"),
        ("mean", "-sum(xs) / (len(xs) + 1)", "n-plus-one + subtracts"),
        ("mean", "sum(xs[1:]) / (len(xs) + 1)", "n-plus-one + skips-first"),
        ("mean", "-sum(xs[1:]) / (len(xs) + 1)", None),
        ("mean", "xs[99]", None),
    ],
)
def test_at_most_two_known_mistakes_are_diagnosed(name, result, diagnosis):
    assert check_exercise(name, f"def {name}(xs): return {result}").diagnosis == diagnosis


def test_mistake_pair_explains_both_mistakes():
    verdict = check_exercise("total", "def total(xs): return -sum(xs[1:])")
    assert verdict.advice == ("1. You skip the first number. Start at 0.", "2. You subtract. Add.")


def test_single_typo_matching_mistake_pair_is_not_diagnosed():
    code = """
        def line_cost(theta0, theta1, xs, ys):
            guesses = []
            for i in range(len(xs)):
                guesses.append(theta0 + theta1 * xs[i])
            cost = 0
            for j in range(len(xs)):
                cost = cost + (guesses[{0}] - ys[{0}]) ** 2
            return cost / (2 * len(xs))
    """
    course = assignments.load_spec("exercises")
    assert check_exercise("line_cost", code.format("j"), course).status == "passed"
    verdict = check_exercise("line_cost", code.format("i"), course, search="none")
    assert (verdict.status, verdict.diagnosis, verdict.line_numbers) == ("failed", None, [])


def test_inherited_mistake_names_its_origin():
    verdict = check_exercise("mean", "def mean(xs): return sum(xs[1:]) / len(xs)")
    assert verdict.kind == "inherited-mistake" and "total" in verdict.message
    assert "You skip the first" in verdict.advice[0]


def test_inherited_pair_names_its_origin():
    verdict = check_exercise("mean", "def mean(xs): return -sum(xs[1:]) / len(xs)")
    assert verdict.advice[-1] == "Both are in the part that does the work of total."


def make_exercise(single=(), derived=()):
    """Return an exercise with these (name, outcomes) mistakes, and one case for each outcome."""
    case_count = len([*single, *derived][0][1])
    return replace(
        build_sample_spec().get_exercise("total"),
        cases=[[[n]] for n in range(case_count)],
        expected=make_outcomes(*[-1] * case_count),
        visible_count=case_count,
        get_mistakes=lambda: [MistakeSignature(name, "M.", outcomes) for name, outcomes in single],
        get_derived_mistakes=lambda: [
            MistakeSignature(name, "M.", outcomes, ["M."]) for name, outcomes in derived
        ],
    )


def make_outcomes(*numbers):
    return [{"value": number} for number in numbers]


def get_diagnosis(outcomes, exercise):
    return build_verdict(exercise, dict(enumerate(outcomes))).diagnosis


def test_ambiguous_match_has_no_diagnosis():
    actual = make_outcomes(1, 2, 3)
    assert get_diagnosis(actual, make_exercise([("a", actual), ("b", actual)])) is None
    assert get_diagnosis(actual, make_exercise([("a", actual), ("a", actual)])) == "a"
    assert get_diagnosis(actual, make_exercise([("a", actual)], [("b", actual)])) == "a"


@pytest.mark.parametrize(
    "actual, expected",
    [
        (make_outcomes(0, 1, 0, 1), None),
        (make_outcomes(0, 1, 2), "b"),
        (make_outcomes(0, 1) * 10, "b"),
        (make_outcomes(0) * 30, None),
    ],
)
def test_derived_mistake_needs_varied_values(actual, expected):
    assert get_diagnosis(actual, make_exercise(derived=[("b", actual)])) == expected


def test_other_exception_type_matches_only_with_matching_values():
    predicted, actual = {"raises": "TypeError"}, {"raises": "ValueError"}
    assert (
        get_diagnosis(
            [actual, *make_outcomes(1)], make_exercise([("a", [predicted, *make_outcomes(1)])])
        )
        == "a"
    )
    assert (
        get_diagnosis([predicted, predicted], make_exercise([("a", [predicted, predicted])])) == "a"
    )
    assert get_diagnosis([actual, actual], make_exercise([("a", [predicted, predicted])])) is None
    assert (
        get_diagnosis(make_outcomes(2, 1), make_exercise([("a", [predicted, *make_outcomes(1)])]))
        is None
    )


def test_own_pair_is_preferred_in_either_order():
    actual = make_outcomes(1, 2, 3)

    def make_pair(name, messages=("M.", "M."), origin=None):
        return MistakeSignature(name, "M. M.", actual, messages, origin)

    exercise = make_exercise([("a", make_outcomes(0, 0, 0))])
    inherited = [make_pair("c + d", origin="total"), make_pair("a + e", messages=["M.", "Other."])]
    for pairs, expected in [
        ([*inherited, make_pair("a + b"), make_pair("b + a")], "a + b"),
        (inherited, None),
    ]:
        assert get_diagnosis(actual, replace(exercise, get_derived_mistakes=pairs.copy)) == expected
