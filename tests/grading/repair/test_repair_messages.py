"""The instruction, the hint and the new text that describe a repair."""

from grading.repair.repair_fixtures import GAPS, repair_answer


def test_extra_statement_gets_delete_instruction():
    (edit,) = repair_answer(
        "gaps", GAPS.replace("    return", "    a = sorted(b)\n    return")
    ).line_edits
    assert (edit.line_number, edit.action, edit.instruction) == (2, "delete", "Delete it.")


def test_multiline_statement_is_reported_at_faulty_line():
    code = "def gaps(a, b):\n    return [\n        p + q\n        for p, q in zip(a, b)\n    ]\n"
    (edit,) = repair_answer("gaps", code).line_edits
    assert (edit.line_number, edit.original_text) == (3, "        p + q")


def test_hint_for_long_line_quotes_replaced_expression():
    code = "def variance(xs):\n    return sum((x - max(xs)/len(xs))**2 for x in xs)/len(xs)\n"
    (edit,) = repair_answer("variance", code).line_edits
    assert edit.hint == "This line calls the wrong function or method. Look at `max`."


def test_move_and_change_share_one_rewritten_region():
    code = "def mean(xs):\n    t = 0\n    for x in xs:\n        t *= x\n        return t/len(xs)\n"
    first, second = repair_answer("mean", code).line_edits
    assert (
        first.new_text
        == second.new_text
        == "    for x in xs:\n        t += x\n    return t/len(xs)"
    )
