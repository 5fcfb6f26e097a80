"""Recovering the valid statements from code that has a syntax error."""

import pytest

from grading.sample_assignment import DOUBLE, SUCCESSOR, check_code, get_passed_names, get_verdict
from grading.sandbox.runner_helpers import get_return_value, summarize_diagnostics
from purelr.grading.feedback.report import format_report
from purelr.grading.sandbox.local import LocalRunner


@pytest.mark.parametrize(
    "invalid_code, line_number",
    [
        ("def doubles(xs)\n    return xs\n", 3),
        ("def doubles(xs):\n    return [2 x for x in xs]\n", 4),
        ("def doubles(xs):\n    ys = []\n   return ys\n", 5),
        ("def doubles(xs):\n    ys = []\n\treturn ys\n", 5),
        ("def doubles(xs):\n    return [x − 1 for x in xs]\n", 4),
        ("def doubles(xs):\n    return (xs\n", 4),
        ('def doubles(xs):\n    return xs\n    """Open\n', 5),
        ("deff doubles(xs):\n    return xs\n", 3),
    ],
)
def test_syntax_error_is_reported_once_and_other_answers_pass(invalid_code, line_number):
    result = check_code(DOUBLE + invalid_code + SUCCESSOR, LocalRunner)
    location = f"a.py, line {line_number}"
    assert get_passed_names(result) == ["double", "successor"]
    assert get_verdict(result, "doubles").status == "error"
    assert ("syntax-error", location) in summarize_diagnostics(result.diagnostics)
    assert format_report(result).count(f"{location}: SyntaxError") == 1


def test_statements_with_unindented_continuation_lines_are_recovered():
    result = check_code("""\
        oops(:
        import functools
        TWO = [
        1, 1
        ]
        try:
            import numpy
        except Exception:
            pass
        @functools.cache
        def double(x):
            '''A docstring
        without indentation.'''
            return sum(TWO) * x
        """)
    assert get_passed_names(result) == ["double"]
    assert summarize_diagnostics(result.diagnostics) == [("syntax-error", "a.py, line 1")]


def test_syntax_error_at_non_ascii_character_advises_retyping():
    result = check_code("def double(x):\n    return 3 * x − x\n", LocalRunner)
    assert "Delete it, and type it yourself." in get_verdict(result, "double").text


@pytest.mark.parametrize("invalid_line", ["%matplotlib inline", "oops(:", "text = 'open"])
@pytest.mark.parametrize(
    "data_statement",
    [
        "DATA = [\n" + "[1.5, 2],\n" * 16_000 + "]",
        'DATA = """\n' + "it's,2\n" * 15_999 + 'x,2""".strip().split()',
    ],
    ids=["list", "text"],
)
def test_large_literal_after_invalid_line_is_recovered(invalid_line, data_statement):
    code = f"{invalid_line}\n{data_statement}\ndef double(x): return len(DATA)"
    assert get_return_value(code) == 16_000
