"""Small HTML fragments: paragraphs, inline markup, code, editors and buttons.

Text, code and labels are escaped, so they cannot inject markup.
"""

import re
import unicodedata
from functools import partial
from html import escape

from ...common.document import HtmlStyle, Paragraph, render_html
from ..blocks import replace_operator_spaces
from .mathml import SUBSCRIPT_CHARS, SUPERSCRIPT_CHARS, render_mathml

LESSON_COMMAND_PATTERN = re.compile(r"purelr lesson ([\w-]+)")

LessonTitles = dict[str, str]  # by lesson name, in the order of the course


def render_paragraph(text: str, titles: LessonTitles | None = None) -> str:
    """Return `text` as a <p>, with its inline markup converted by `render_inline`.

    If a code span satisfies `is_non_lesson_command`, append a note on downloading purelr.pyz.
    """
    spans = text.split("`")  # the odd-numbered spans are code
    # Code keeps ordinary spaces, because a pasted no-break space is a SyntaxError in Python.
    spans[::2] = [replace_operator_spaces(span, "\N{NO-BREAK SPACE}") for span in spans[::2]]
    style = PAGE_STYLE._replace(render_inline=partial(render_inline, titles=titles))
    html = render_html(Paragraph("`".join(spans)), style)
    if any(is_non_lesson_command(code) for code in spans[1::2]):
        download = render_button("download-purelr", "download purelr.pyz", "link")
        html += (
            f'<p class="note">To run this command, {download}, and open a terminal in its folder. '
            '<a href="#terminal">More about the terminal</a></p>'
        )
    return html


def is_non_lesson_command(code: str) -> bool:
    """Whether `code` is a purelr command with arguments, other than one that opens a lesson."""
    return bool(re.match(r"purelr \w+ \S", code)) and not LESSON_COMMAND_PATTERN.fullmatch(code)


def render_inline(text: str, titles: LessonTitles | None = None) -> str:
    """Convert the inline markup in `text` to HTML: code, bold, subscripts and superscripts.

    A code span with the command for a lesson in `titles` becomes a link to that lesson.
    """
    return "".join(
        render_code_span(span, titles or {}) if index % 2 else render_text_span(span)
        for index, span in enumerate(text.split("`"))
    )


def render_code_span(code: str, titles: LessonTitles) -> str:
    """Return `code` as a <code>, or as a link if it is the command for a lesson in `titles`.

    If `code` satisfies `is_non_lesson_command`, "purelr" is replaced by "python purelr.pyz".
    """
    match = LESSON_COMMAND_PATTERN.fullmatch(code)
    if match and match[1] in titles:
        return f'<a href="#{match[1]}">{escape(titles[match[1]])}</a>'
    if is_non_lesson_command(code):
        code = "python purelr.pyz" + code.removeprefix("purelr")
    # A browser may break a line at a hyphen, which would split an option such as --only.
    html = re.sub(r"\S*-\S*", r'<span class="whole">\g<0></span>', escape(code, quote=False))
    return f"<code>{html}</code>"


def render_text_span(text: str) -> str:
    """Convert the bold text, subscripts and superscripts in `text` to HTML elements.

    Unicode's subscript and superscript characters are converted too, as many fonts lack them.
    """

    def wrap_in_tag(tag: str, match: re.Match[str]) -> str:
        """Return the matched subscripts or superscripts as plain characters in a `tag` element."""
        return f"<{tag}>{unicodedata.normalize('NFKC', match[0])}</{tag}>"

    html = re.sub(r"\*\*(.+?)\*\*", r"<strong>\1</strong>", escape(text, quote=False))
    html = re.sub(r"(?<=\b\w)_(\w+)", r"<sub>\1</sub>", html)  # h_θ, but not mean_radius
    html = re.sub(f"[{SUBSCRIPT_CHARS}]+", partial(wrap_in_tag, "sub"), html)
    return re.sub(f"[{SUPERSCRIPT_CHARS}]+", partial(wrap_in_tag, "sup"), html)


# The markup of the shared block types. Its classes are defined in styles/lesson.css.
PAGE_STYLE = HtmlStyle(
    heading_template="<h2>{}</h2>",
    paragraph_template="<p>{}</p>",
    formula_template='<div class="formula">{}</div>',
    table_template='<div class="table"><table>{}</table></div>',
    left_cell_attributes="",
    right_cell_attributes=' class="right"',
    render_inline=render_inline,
    render_math=render_mathml,
)


def render_code_lines(code: str, first_line_class: str = "", other_lines_class: str = "") -> str:
    """Return a <span> for each line of `code`, so that a long line wraps at its own indentation."""
    elements = []
    for index, line in enumerate(code.split("\n")):
        css_class = other_lines_class if index else first_line_class
        indent_width = len(line) - len(line.lstrip())
        elements.append(
            f'<span class="row {css_class}" style="--indent:{indent_width}">'
            f"{escape(line, quote=False)}\n</span>"
        )
    return "".join(elements)


def render_editor(code: str, label: str) -> str:
    """Return a <textarea> with `code`, which `scripts/editor.js` turns into a code editor."""
    return (
        f'<div class="editor"><textarea aria-label="{escape(label)}" aria-describedby="keys" '
        'wrap="off" spellcheck="false" autocapitalize="off" autocorrect="off" autocomplete="off">\n'
        f"{escape(code, quote=False)}</textarea></div>"
    )


def render_button(action: str, label: str, css_class: str = "") -> str:
    """Return a <button>. The scripts select its click handler by `action`."""
    return f'<button type="button" class="{css_class}" data-do="{action}">{escape(label)}</button>'
