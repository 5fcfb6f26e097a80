"""The blocks of a document, and their two renderers: plain text and HTML.

The fit report and the lessons both consist of these blocks. A `TextStyle` or an `HtmlStyle` holds
what differs in their appearance. The default styles are those of the report.
"""

__lazy_modules__ = ["html"]

import html
from collections.abc import Callable, Sequence
from typing import NamedTuple, assert_never

from .diagnostics import NO_OPTIONS, Diagnostic, OptionFormatter
from .formatting import (
    LINE_WIDTH,
    ValueFormatter,
    format_number,
    format_table,
    get_display_width,
    wrap_text,
)

BLOCK_INDENT = "  "
FORMULA_CONTINUATION_INDENT = " " * 6
ROUNDING_FORMATTER = ValueFormatter(format_number)


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    text: str


class Formula(NamedTuple):
    """Mathematics in plain text. A line may break between two `parts`, but not inside one."""

    parts: Sequence[str]

    @property
    def text(self) -> str:
        return " ".join(self.parts)


class Table(NamedTuple):
    """Rows of text or numbers below a header row.

    With `has_row_headers`, the first column labels the rows and the others hold values. In plain
    text, such a table is split into several if it is too wide, at `split_index` if possible.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    has_row_headers: bool = False
    split_index: int | None = None

    @property
    def right_aligned(self) -> list[bool]:
        """For each column, whether it is right-aligned.

        With `has_row_headers`, that is every column but the first. Otherwise it is every column
        that contains an int or a float.
        """
        indexes = range(len(self.header))
        if self.has_row_headers:
            return [index > 0 for index in indexes]
        return [any(isinstance(row[index], int | float) for row in self.rows) for index in indexes]

    def format_cells(self) -> list[list[str]]:
        """Return the header and then the rows, with every cell as text."""
        return [[format_rounded_value(cell) for cell in row] for row in [self.header, *self.rows]]


class DiagnosticList(NamedTuple):
    """A bulleted list of diagnostics and their suggested commands.

    If `title` is empty, each diagnostic is a paragraph, without a bullet.
    """

    title: str
    diagnostics: Sequence[Diagnostic]
    option_formatter: OptionFormatter = NO_OPTIONS


Block = Heading | Paragraph | Formula | Table | DiagnosticList


def format_rounded_value(value: object) -> str:
    """Return `str(value)`, but with `format_number` for a float, or floats in a list or tuple.

    >>> format_rounded_value([2 / 3, "a"]), format_rounded_value("a")
    ("[0.6667, 'a']", 'a')
    """
    return ROUNDING_FORMATTER.repr(value) if isinstance(value, float | list | tuple) else str(value)


class TextStyle(NamedTuple):
    """The layout of blocks in plain text."""

    width: int = LINE_WIDTH
    hanging_indent: str = BLOCK_INDENT  # for each line of a paragraph after the first
    formula_indent: str = BLOCK_INDENT
    underlines_headings: bool = False  # the header row of a table counts as a heading


DEFAULT_TEXT_STYLE = TextStyle()


def render_text(block: Block, style: TextStyle = DEFAULT_TEXT_STYLE) -> str:
    """Return `block` as lines of plain text, without a final newline."""
    match block:
        case Heading(text) if style.underlines_headings:
            lines = ["", text, "-" * len(text)]
        case Heading(text) | Paragraph(text):
            lines = wrap_text(text, "", style.hanging_indent, style.width)
        case Formula():
            lines = wrap_formula(block, style)
        case Table():
            lines = format_table_lines(block, style)
        case DiagnosticList(title, diagnostics, option_formatter):
            lines = [title] if title else []
            bullet = "  - " if title else ""
            for diagnostic in diagnostics:
                lines += diagnostic.format_lines(option_formatter, bullet, " " * len(bullet))
        case _:
            assert_never(block)
    return "\n".join(lines)


def wrap_formula(formula: Formula, style: TextStyle) -> list[str]:
    """Return the lines of `formula`, each with as many parts as fit in `style.width`."""
    first_part, *other_parts = formula.parts
    lines = [style.formula_indent + first_part]
    for part in other_parts:
        if get_display_width(f"{lines[-1]} {part}") > style.width:
            lines.append(FORMULA_CONTINUATION_INDENT + part)
        else:
            lines[-1] += f" {part}"
    return lines


def format_table_lines(table: Table, style: TextStyle) -> list[str]:
    """Return `table` as lines of plain text.

    A table that has row headers and exceeds `style.width` is split by columns, where that makes the
    parts fit. Each part repeats the row headers.
    """
    cells, right_aligned = table.format_cells(), table.right_aligned

    def format_first_columns(count: int) -> list[str]:
        rows = [row[:count] for row in cells]
        return format_table(
            rows,
            right_aligned[:count],
            gap="  ",
            indent=BLOCK_INDENT,
            rule=style.underlines_headings,
        )

    def is_too_wide(column_count: int) -> bool:
        """Whether the first `column_count` columns, when formatted, exceed `style.width`."""
        return max(map(get_display_width, format_first_columns(column_count))) > style.width

    column_count = len(table.header)
    # Splitting cannot help if the row headers and one more column are already too wide.
    if not table.has_row_headers or not is_too_wide(column_count) or is_too_wide(2):
        return format_first_columns(column_count)
    split_index = table.split_index or column_count
    while is_too_wide(split_index):
        split_index -= 1
    header, *rows = (row[:1] + row[split_index:] for row in cells)
    remainder = Table(header, rows, has_row_headers=True)
    return [*format_first_columns(split_index), "", *format_table_lines(remainder, style)]


def escape_html(text: str) -> str:
    """Return `html.escape(text)`. Using this wrapper as a default value keeps `html` lazy."""
    return html.escape(text)


class HtmlStyle(NamedTuple):
    """The markup of blocks in HTML. In a template, {} stands for the block's content.

    The defaults need no stylesheet, so they suit a notebook.
    """

    heading_template: str = "<p><b>{}</b></p>"
    paragraph_template: str = '<p style="margin: 0.2em 0">{}</p>'
    formula_template: str = "<p><code>{}</code></p>"
    table_template: str = "<table>{}</table>"
    left_cell_attributes: str = ' style="text-align: left"'
    right_cell_attributes: str = ' style="text-align: right"'
    render_inline: Callable[[str], str] = escape_html  # for headings, paragraphs and cells
    render_math: Callable[[str], str] = escape_html  # for formulas


DEFAULT_HTML_STYLE = HtmlStyle()


def render_html(block: Block, style: HtmlStyle = DEFAULT_HTML_STYLE) -> str:
    """Return `block` as an HTML fragment."""
    match block:
        case Heading(text):
            return style.heading_template.format(style.render_inline(text))
        case Paragraph(text):
            return style.paragraph_template.format(style.render_inline(text))
        case Formula():
            return style.formula_template.format(style.render_math(block.text))
        case Table():
            return style.table_template.format(render_html_table_sections(block, style))
        case DiagnosticList(title, diagnostics, option_formatter):
            items = [
                render_html_diagnostic(diagnostic, option_formatter) for diagnostic in diagnostics
            ]
            if not title:
                return "".join(f"<p>{item}</p>" for item in items)
            list_items = "".join(f"<li>{item}</li>" for item in items)
            return f"<p>{html.escape(title)}</p><ul>{list_items}</ul>"
        case _:
            assert_never(block)


def render_html_table_sections(table: Table, style: HtmlStyle) -> str:
    """Return the <thead> and <tbody> elements of `table`."""
    column_attributes = [
        style.right_cell_attributes if is_right_aligned else style.left_cell_attributes
        for is_right_aligned in table.right_aligned
    ]

    def render_row(cells: list[str], header_cell_count: int) -> str:
        """Return a <tr> element for `cells`, of which the first `header_cell_count` are <th>."""
        elements = []
        for index, (cell, attributes) in enumerate(zip(cells, column_attributes, strict=True)):
            tag = "th" if index < header_cell_count else "td"
            elements.append(f"<{tag}{attributes}>{style.render_inline(cell)}</{tag}>")
        return f"<tr>{''.join(elements)}</tr>"

    header, *rows = table.format_cells()
    body = "".join(render_row(row, 1 if table.has_row_headers else 0) for row in rows)
    return f"<thead>{render_row(header, len(header))}</thead><tbody>{body}</tbody>"


def render_html_diagnostic(diagnostic: Diagnostic, option_formatter: OptionFormatter) -> str:
    """Return `diagnostic` as inline HTML, with a line for each suggested command."""
    suggestions = [
        f"{html.escape(purpose)}, run <code>{html.escape(command)}</code>"
        for purpose, command in diagnostic.format_commands(option_formatter)
    ]
    return "<br>".join([html.escape(diagnostic.format_sentence(option_formatter)), *suggestions])
