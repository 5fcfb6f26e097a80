"""The shared document blocks, and their text and HTML renderers."""

from xml.etree import ElementTree

from purelr.common.diagnostics import Diagnostic, OptionFormatter, Suggestion
from purelr.common.document import (
    DiagnosticList,
    Formula,
    Heading,
    HtmlStyle,
    Paragraph,
    Table,
    TextStyle,
    format_rounded_value,
    render_html,
    render_text,
)

OPTION_FORMATTER = OptionFormatter(lambda name: f"--{name}", lambda suggestion: "fit <x>")
DIAGNOSTIC = Diagnostic("kind", "A < B.", "l2", (Suggestion("To retry", {}),))


def render_lines(block, **style):
    return render_text(block, TextStyle(**style)).split("\n")


def test_format_rounded_value_rounds_nested_floats_to_four_digits():
    value = [2 / 3, -0.0, 236678.4, (1e-20, "a")]
    assert format_rounded_value(value) == "[0.6667, 0, 236678, (1e-20, 'a')]"


def test_table_rounds_floats_and_right_aligns_numeric_columns():
    table = Table(["name", "value"], [["third", 1 / 3], ["none", "-"]])
    assert table.format_cells() == [["name", "value"], ["third", "0.3333"], ["none", "-"]]
    assert table.right_aligned == [False, True]


def test_text_heading_is_underlined_only_if_style_requires():
    assert render_lines(Heading("Title")) == ["Title"]
    assert render_lines(Heading("Title"), underlines_headings=True) == ["", "Title", "-----"]


def test_text_paragraph_wraps_with_hanging_indent():
    assert render_lines(Paragraph("one two three"), width=8) == ["one two", "  three"]


def test_text_formula_breaks_only_between_parts():
    formula = Formula(["y =", "1 a", "+ 2 b"])
    assert render_lines(formula, width=13) == ["  y = 1 a", "      + 2 b"]


def test_wide_text_table_is_split_only_if_it_has_row_headers():
    table = Table(["k", "aa", "bb", "cc"], [["r", 1, 2, 3]])
    assert render_lines(table, width=11) == ["  k  aa  bb  cc", "  r   1   2   3"]
    table = table._replace(has_row_headers=True)
    assert render_lines(table, width=11) == ["  k  aa  bb", "  r   1   2", "", "  k  cc", "  r   3"]
    assert render_lines(table._replace(split_index=2), width=11)[::3] == ["  k  aa", "  k  bb  cc"]


def test_text_table_is_not_split_if_first_two_columns_are_too_wide():
    table = Table(["long name", "a", "b"], [["r", 1, 2]], has_row_headers=True)
    assert render_lines(table, width=11) == ["  long name  a  b", "  r          1  2"]


def test_text_diagnostic_list_has_bullets_only_with_title():
    untitled = DiagnosticList("", [DIAGNOSTIC], OPTION_FORMATTER)
    assert render_lines(untitled) == ["A < B (--l2).", "To retry, run:", "  fit <x>"]
    assert render_lines(untitled._replace(title="Notes"))[:2] == ["Notes", "  - A < B (--l2)."]


def test_html_diagnostic_list_escapes_text_and_commands():
    item = "A &lt; B (--l2).<br>To retry, run <code>fit &lt;x&gt;</code>"
    untitled = DiagnosticList("", [DIAGNOSTIC], OPTION_FORMATTER)
    assert render_html(untitled) == f"<p>{item}</p>"
    assert render_html(untitled._replace(title="Notes")) == f"<p>Notes</p><ul><li>{item}</li></ul>"


def test_html_table_marks_header_row_and_row_headers():
    def get_cell_tags(table):
        rows = ElementTree.fromstring(render_html(table)).iter("tr")
        return [[cell.tag for cell in row] for row in rows]

    table = Table(["<a>", "b"], [["&", 1]])
    assert get_cell_tags(table) == [["th", "th"], ["td", "td"]]
    assert get_cell_tags(table._replace(has_row_headers=True)) == [["th", "th"], ["th", "td"]]


def test_html_style_supplies_template_and_inline_renderer():
    assert render_html(Formula(["a <", "{b}"])) == "<p><code>a &lt; {b}</code></p>"
    style = HtmlStyle(heading_template="<h2>{}</h2>", render_inline=str.upper)
    assert render_html(Heading("title"), style) == "<h2>TITLE</h2>"
