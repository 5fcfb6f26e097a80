"""A function with a syntax error is repaired by editing the text of one line."""

import pytest

from grading.repair.repair_fixtures import VARIANCE, assert_repairs_line, repair_answer
from purelr.grading.repair import syntax_repair


@pytest.mark.parametrize(
    "correct_code, old, new, hint",
    [
        (VARIANCE, "range(n):", "range(n)", syntax_repair.MISSING_COLON),
        (VARIANCE, "sum(xs)/n", "sum(xs/n", syntax_repair.UNBALANCED_BRACKETS),
        (VARIANCE, "    total = 0", "     total = 0", syntax_repair.WRONG_INDENTATION),
    ],
)
def test_syntax_error_gets_matching_hint_and_passing_edit(correct_code, old, new, hint):
    assert_repairs_line(correct_code, old, new, hint)


def test_syntax_error_with_second_mistake_has_no_repair():
    assert repair_answer("variance", VARIANCE.replace("(n):", "(n)").replace("-", "+")) is None
