"""Repaired code keeps the student's formatting."""

from grading.repair.repair_fixtures import get_new_lines, repair_answer


def test_unchanged_part_of_line_keeps_its_formatting():
    code = "def gaps(a,b):\n\treturn [ é-p for p,é in zip( a,b ) if 'ü' ]  # differences\n"
    (edit,) = repair_answer("gaps", code).line_edits
    assert edit.new_text == "\treturn [ p-é for p,é in zip( a,b ) if 'ü' ]"


def test_swapped_operands_lose_redundant_parentheses():
    code = "def gaps(a, b):\n    return [q - (p + 0) for p, q in zip(a, b)]\n"
    assert get_new_lines(repair_answer("gaps", code)) == {
        2: "return [p + 0 - q for p, q in zip(a, b)]"
    }
