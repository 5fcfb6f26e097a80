from purelr.common.document import Paragraph, Table
from purelr.study.text_renderer import render_blocks


def test_table_aligns_numbers_right_and_text_left():
    table = Table(["word", "weight"], [["so", 1.5], ["really", -20]])
    assert render_blocks([table]).split("\n") == [
        "  word    weight",
        "  ------  ------",
        "  so         1.5",
        "  really     -20",
    ]


def test_paragraph_does_not_break_inside_code_or_beside_operator():
    text = render_blocks([Paragraph("Now **run** `purelr lesson line` on d + 1 inputs")], width=14)
    assert text.split("\n") == ["Now run", "`purelr lesson line`", "on d + 1", "inputs"]
