"""Feedback on NumPy arrays, and on calls to @given functions."""

import pytest

from grading.pipeline_fixtures import check_exercise
from purelr.grading import Assignment, exercise, given
from purelr.grading.authoring.build import build_spec


def make_array(values):
    return pytest.importorskip("numpy").array(values)


def square_and_slope(t):
    """Return t·t and its gradient."""
    return t @ t, 2 * t


def check_body(body, **options):
    examples = [
        (make_array([1.0, 2.0]),),
        (make_array([3.0, 0.5, 4.0]),),
        (make_array([7.0, 1.0, 9.0]),),
    ]
    array_exercise = exercise(examples=examples, **options)(square_and_slope)
    spec = build_spec(Assignment("T", [array_exercise], imports=["numpy"], graded=False))
    return check_exercise("square_and_slope", f"def square_and_slope(t):\n    {body}", spec)


def test_column_vector_is_diagnosed_with_both_shapes():
    verdict = check_body("t = t.reshape(-1, 1); return t.T @ t, 2 * t", parts={"a": 1, "b": 1})
    assert (verdict.score, verdict.diagnosis) == (0, "wrong-shape")
    assert verdict.advice[:2] == (
        "Your a has the shape (1, 1). The expected one is one number.",
        "Your b has the shape (2, 1). The expected one has the shape (2,).",
    )


def test_wrong_shape_without_parts_names_item_index():
    assert check_body("return t @ t, [2 * t]").advice[0].startswith("Your value at [1] has")


def test_wrong_shape_with_wrong_numbers_has_no_diagnosis():
    verdict = check_body("return [t @ t], t * t", parts={"a": 1, "b": 1})
    assert verdict.diagnosis is None
    assert verdict.observation.item_kinds[0] == "wrong-shape"


def test_mutated_array_advice_uses_copy_method():
    verdict = check_body("c = t @ t; t *= 2; return c, t")
    assert verdict.diagnosis == "changes-arguments" and "w.copy()" in verdict.advice[0]


@given
def scale(x):
    """Return ten times x."""
    return 10 * x


@exercise(examples=[(1,), (2,)])
def scaled(x):
    """Return x, scaled."""
    return scale(x)


def test_error_in_call_to_given_function_mentions_checker_copy():
    spec = build_spec(Assignment("T", [scale, scaled], graded=False))
    code = "def scale(x, by):\n    return by * x\ndef scaled(x):\n    return scale(x, by=10)"
    assert (
        "scale is given. The checker uses its own copy" in check_exercise("scaled", code, spec).text
    )
    assert "is given" not in check_exercise("scaled", "def scaled(x): return x / 0", spec).text
