"""An exception is shown at the student's own line, with its variables and an explanation."""

import pytest

from grading.pipeline_fixtures import TOTAL, check_exercise


@pytest.mark.parametrize(
    "line, kind",
    [
        ("return xs * 0.5", "list-times-number"),
        ("return xs * xs", "list-times-list"),
        ("return xs + 1", "list-plus-other"),
        ("return xs - xs", "list-as-number"),
        ("return xs / 2", "list-as-number"),
        ("return -xs", "list-as-number"),
        ("return math.exp(xs)", "list-as-number"),
        ("return xs[len(xs)]", "index-out-of-range"),
        ("ys = []; ys[0] = 1", "assignment-out-of-range"),
        ("return (xs[0] / 1) ^ 2", "caret-as-power"),
        ("sum = 0; return sum(xs)", "shadowed-builtin"),
        ("n = 2; return n(xs[0])", "number-called"),
        ("return xs(0)", "list-called"),
        ("return len[xs]", "function-subscripted"),
        ("return 1 / len", "function-as-number"),
        ("return xs[0][0]", "number-subscripted"),
        ("return xs[0.5]", "non-integer-index"),
        ("return [x for x in len(xs)]", "number-as-list"),
        ("return range(xs)", "list-as-integer"),
        ("return range(4 / 2)", "float-as-integer"),
        ("return zip(xs)[0]", "iterator-as-list"),
        ("return len(x for x in xs)", "iterator-as-list"),
        ("return print() + 1", "none-value"),
        ("[].append(1).append(2)", "none-value"),
        ("t = (1, 2); t[0] = 3", "tuple-mutated"),
        ("return mean()", "signature-mismatch"),
        ("a, b, c = 1, xs", "unpacking-mismatch"),
        ("return max([])", "empty-sequence"),
        ("xs.remove(0)", "value-not-in-list"),
        ("().append(1)", "tuple-mutated"),
        ("return 1 / 0", "zero-division"),
        ("return math.exp(1000)", "overflow"),
        ("return math.log(0)", "math-domain"),
        ("return math.ln(2)", "math-ln"),
        ("return xs.shape", "list-as-array"),
        ("return {}[1]", "missing-key"),
        ("return exp(1)", "missing-math-prefix"),
        ("return random.random()", "missing-import"),
        ("return N", "undefined-name"),
        ("n += 1", "unbound-local"),
        ("raise ValueError('mine')", "exception"),
    ],
)
def test_common_exception_matches_its_rule(line, kind):
    verdict = check_exercise("mean", f"import math\ndef mean(xs):\n    {line}")
    assert (verdict.status, verdict.kind) == ("error", kind)
    assert f"   3 | {line}" in verdict.details


@pytest.mark.parametrize(
    "line, headline",
    [
        ("sum = 0; return sum(xs)", "Your variable sum hides Python's function sum()."),
        ("return max([])", "You ask for the max of an empty list."),
        ("return random.random()", "random has not been imported."),
        ("return N", "Python does not know the name N."),
        ("n += 1", "You use n before it has a value."),
    ],
)
def test_headline_includes_name_from_exception(line, headline):
    assert check_exercise("mean", f"def mean(xs):\n    {line}").message == headline


def test_error_in_passing_helper_shows_calling_line():
    code = TOTAL + "def mean(xs):\n    n = len(xs)\n    n = total(n) / n\n"
    assert check_exercise("mean", code).details == (
        "mean([1, 5])",
        "It stops at line 5 of a.py:",
        "   5 | n = total(n) / n",
        "       where n = 2",
        "That leads to line 2, in total:",
        "   2 | return sum(xs)",
        "       where xs = 2",
        "error     TypeError: 'int' object is not iterable",
        "Your total passes its own check, so look at the values that it is given.",
    )


def test_comprehension_frame_is_merged_into_its_function():
    details = check_exercise(
        "total", "def total(xs):\n    return sum(xs[i] for i in range(3))"
    ).details
    assert details[2:4] == (
        "   2 | return sum(xs[i] for i in range(3))",
        "       where xs = [1, 2], i = 2",
    )
    assert details[4].startswith("error     IndexError")


def test_frame_in_other_file_names_that_file():
    files = {"a.py": "from b import f\ndef total(xs): return f()", "b.py": "def f(): return 1 / 0"}
    assert "That leads to line 1 of b.py, in f:" in check_exercise("total", files).details


def test_by_hand_exception_is_explained():
    verdict = check_exercise("third", "def third():\n    return 2.0 ^ -1")
    assert (verdict.status, verdict.advice_kinds) == ("error", ("caret-as-power",))


def test_syntax_error_has_location_and_advice():
    verdict = check_exercise("total", "def total(xs):\n    for x in xs\n        pass")
    assert "a.py, line 2" in verdict.message and set(verdict.advice_kinds) == {"syntax-error"}


@pytest.mark.parametrize(
    "line, suggestion",
    [("Total(xs)", "total"), ("totla(xs)", "total"), ("prime()", "even_prime"), ("zebra", None)],
)
def test_undefined_name_suggests_similar_names(line, suggestion):
    text = check_exercise("mean", f"{TOTAL}def mean(xs): return {line}").text
    assert f"Did you mean {suggestion}?" in text if suggestion else "Did you mean" not in text


def test_list_advice_uses_student_variable_name():
    assert (
        "such as theta[i]" in check_exercise("total", "def total(theta): return theta - theta").text
    )


def test_placeholder_angle_brackets_are_reported():
    text = check_exercise("third", "def third():\n    return [<1>, <2>]").text
    assert "Remove the signs < and > from: return [<1>, <2>]" in text
