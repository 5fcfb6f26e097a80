"""No value is clipped or rounded into equality with another."""

import json
import math
import random
from fractions import Fraction
from functools import cache

import pytest

from grading.pipeline_fixtures import check_exercise
from purelr.grading import Assignment, by_hand, exercise
from purelr.grading.authoring.build import build_spec
from purelr.grading.comparison import is_close
from purelr.grading.policy import SearchScope
from purelr.grading.serialization import normalize_result
from purelr.grading.spec_json import deserialize_spec, serialize_spec


@exercise(examples=[(3,), (300,)], cases=lambda rng: (rng.randint(100, 300),))
def factorial(n):
    """Return n!."""
    return math.factorial(n)


@by_hand(places=0, examples=[(20,)])
def power(n):
    """What is 10 to the {n}, plus 1?"""
    return 10**n + 1


@cache
def build_stored_spec():
    spec = build_spec(Assignment("Long", [factorial, power], graded=False, hidden=5))
    return deserialize_spec(serialize_spec(spec).encode(), "cases.json")


@pytest.mark.parametrize(
    "expression, score",
    [
        ("math.factorial(n)", 1),
        ("fractions.Fraction(math.factorial(n))", 1),
        ("math.factorial(n) + (n > 170)", 0),
        ("math.factorial(min(n, 171))", 0),
        ("math.factorial(n) if n < 171 else math.inf", 0),
        ("float(math.factorial(min(n, 170)))", 0),
        ("-math.factorial(n)", 0),
        ("[math.factorial(n), 0.5]", 0),
        ("math.factorial(n) ** 100", 0),
    ],
)
def test_long_integer_result_is_compared_exactly_and_explained(expression, score):
    code = f"import fractions, math\ndef factorial(n):\n    return {expression}"
    verdict = check_exercise("factorial", code, build_stored_spec())
    assert (verdict.score, verdict.message == "") == (score, bool(score))


def test_repair_search_finds_the_line_among_long_integers():
    code = "import math\ndef factorial(n):\n    return math.factorial(n - 1)"
    verdict = check_exercise("factorial", code, build_stored_spec(), search=SearchScope.ALL)
    assert verdict.line_numbers == [3]


@pytest.mark.parametrize(
    "answer, score", [(10**20 + 1, 1), (str(10**20 + 1), 1), (str(10**20), 0), (1e20, 0)]
)
def test_long_by_hand_answer_needs_every_digit(answer, score):
    code = f"def power(): return {answer!r}"
    assert check_exercise("power", code, build_stored_spec()).score == score


def test_reference_result_too_long_to_compare_is_refused_to_the_instructor():
    with pytest.raises(ValueError, match="far too large"):
        build_spec(Assignment("Longer", [factorial.using(examples=[(2000,)])]))


def test_serialized_integers_are_equal_only_if_they_were_equal():
    rng = random.Random(0)
    containers = [lambda n: n, lambda n: [1.5, (n,)], lambda n: {"a": n}, lambda n: {n}, Fraction]
    for _ in range(300):
        a = rng.choice([-1, 1]) * (rng.getrandbits(rng.choice([60, 999, 1025, 13_000])) | 2**55)
        b, wrap = rng.choice([a, a + 1, -a, 2 * a]), rng.choice(containers)
        first, second = (json.loads(json.dumps(normalize_result(wrap(n)))) for n in (a, b))
        assert is_close(first, second, 1e-6, 1e-8) == (a == b)


def test_float_is_compared_with_the_unrounded_integer():
    rng = random.Random(1)
    for _ in range(300):
        integer = rng.getrandbits(rng.choice([54, 70, 1023, 1100])) | 2**53
        number = float(min(integer, 2**1023)) * rng.choice([1, 1 + 1e-9, 1.01])
        relative, absolute = rng.choice([(0, 0.5), (1e-6, 1e-8)])
        allowed = max(Fraction(relative) * max(integer, Fraction(number)), absolute)
        is_expected = abs(integer - Fraction(number)) <= allowed
        assert is_close(number, integer, relative, absolute) == is_expected
