"""Render one lesson as HTML, with the text on the left and the code and figures on the right."""

from collections.abc import Sequence
from html import escape
from itertools import groupby

from ...common.document import Formula, Heading, Paragraph, render_html
from ..blocks import Animation, CodeListing, LessonBlock, ReplTranscript, SliderFigure
from ..lessons import Lesson
from ..plotting import svg
from ..plotting.figure import Figure
from . import exercises, markup, widgets
from .exercises import Workbook
from .markup import LessonTitles

TRAP_HEADING_PREFIX = "Trap: "  # marks a section that warns of a common mistake
SCRATCH_EDITOR_CODE = "# Write Python here, as in the examples.\n"


def render_article(lesson: Lesson, titles: LessonTitles, workbook: Workbook) -> str:
    """Return the <article> of `lesson`: its header, sections, exercises and navigation links."""
    lesson_number = list(titles).index(lesson.name) + 1
    sections = split_into_sections(lesson.blocks)
    body = "".join(
        render_section(f"{lesson.name}-{position}", blocks, titles, position == len(sections))
        for position, blocks in enumerate(sections, 1)
    )
    return (
        f'<article id="{lesson.name}" class="lesson"><header>'
        f'<p class="eyebrow">Lesson {lesson_number} of {len(titles)}</p>'
        f"<h1>{escape(lesson.title)}</h1>"
        f'<p class="faint">{markup.render_inline(lesson.slide_reference, titles)}</p></header>\n'
        f"{body}{exercises.render_exercises(workbook, lesson.name)}"
        f"{render_navigation_links(lesson.name, titles)}</article>"
    )


def split_into_sections(blocks: Sequence[LessonBlock]) -> list[list[LessonBlock]]:
    """Group `blocks` into sections. Each heading starts a new one."""
    sections: list[list[LessonBlock]] = []
    for block in blocks:
        if not sections or isinstance(block, Heading):
            sections.append([])
        sections[-1].append(block)
    return sections


def render_section(
    section_id: str, blocks: list[LessonBlock], titles: LessonTitles, is_last: bool
) -> str:
    """Return a <section> of `blocks`, with text on the left, and code and figures on the right.

    If `is_last`, an editor is appended, in which to answer the lesson's closing question.
    """
    columns = []
    for is_text, group in groupby(blocks, key=is_text_block):
        column_blocks = list(group)
        is_paired = sum(isinstance(block, Figure) for block in column_blocks) > 1
        content = "".join(render_block(block, titles, is_paired) for block in column_blocks)
        columns.append(f'<div class="{"words" if is_text else "work"}">{content}</div>')
    if is_last:
        columns.append(f'<div class="work">{render_editable_example(SCRATCH_EDITOR_CODE)}</div>')
    is_trap = isinstance(blocks[0], Heading) and blocks[0].text.startswith(TRAP_HEADING_PREFIX)
    css_class = "pairs trap" if is_trap else "pairs"
    return f'<section id="{section_id}" class="{css_class}">{"".join(columns)}</section>\n'


def is_text_block(block: LessonBlock) -> bool:
    """Whether `block` is a heading, a paragraph or a formula, which go in the left column."""
    return isinstance(block, Heading | Paragraph | Formula)


def render_block(block: LessonBlock, titles: LessonTitles, is_paired: bool = False) -> str:
    """Return `block` as HTML. With `is_paired`, a figure is sized to fit beside another."""
    match block:
        case Paragraph(text):
            return markup.render_paragraph(text, titles)
        case CodeListing():
            return render_code_listing(block)
        case ReplTranscript():
            return render_transcript(block)
        case Figure():
            return svg.Drawing(block, svg.PAIRED_WIDTH if is_paired else svg.SINGLE_WIDTH).render()
        case SliderFigure():
            return widgets.render_slider_figure(block)
        case Animation():
            return widgets.render_animation(block)
        case _:
            return render_html(block, markup.PAGE_STYLE)


def render_code_listing(listing: CodeListing) -> str:
    """Return the short code of `listing`, and its full code in a collapsed <details>."""
    return (
        '<figure class="source">'
        f'<pre class="bare">{markup.render_code_lines(listing.short_code)}</pre>'
        f"<details><summary>In full: {escape(listing.location)}</summary>"
        f"<pre>{markup.render_code_lines(listing.full_code)}</pre></details></figure>"
    )


def render_transcript(transcript: ReplTranscript) -> str:
    """Return the statements and outputs of `transcript`, as an example that can be edited."""
    code = "\n".join(source for source, _ in transcript.steps).rstrip()
    transcript_html = "".join(
        markup.render_code_lines(source, "typed", "continued") + render_statement_output(output)
        for source, output in transcript.steps
    )
    return render_editable_example(code, transcript_html)


def render_statement_output(output: str) -> str:
    """Return a statement's `output` as a <samp>.

    Multi-line output may hold a table, so it gets the class "lines" for `scripts/wrapping.js`.
    """
    attributes = ' class="lines"' if "\n" in output else ""
    return f"<samp{attributes}>{escape(output)}</samp>"


def render_editable_example(code: str, transcript_html: str = "") -> str:
    """Return the HTML of an editor for `code`, with Run and Reset buttons.

    If `transcript_html` is not empty, it is shown instead until the user clicks "Edit and run".
    """
    css_class, preview = "example open", ""
    if transcript_html:
        edit_button = markup.render_button("edit", "Edit and run", "quiet")
        css_class = "example"
        preview = f'<div class="shown"><pre class="run">{transcript_html}</pre>{edit_button}</div>'
    buttons = markup.render_button("run", "Run", "main") + markup.render_button(
        "restore", "Reset", "quiet"
    )
    return (
        f'<div class="{css_class}">{preview}<div class="editing">'
        f'{markup.render_editor(code, "Python to run")}<div class="buttons">{buttons}</div>'
        '<div class="output" aria-live="polite"></div></div></div>'
    )


def render_navigation_links(lesson_name: str, titles: LessonTitles) -> str:
    """Return a <footer> with links to the articles before and after the lesson `lesson_name`."""
    targets = [("start", "Start"), *titles.items(), ("workbook", "Your workbook")]
    index = list(titles).index(lesson_name) + 1
    links = [
        f'<a rel="{relation}" href="#{target_id}"><small>{label}</small> {escape(title)}</a>'
        for relation, label, (target_id, title) in [
            ("prev", "Previous", targets[index - 1]),
            ("next", "Next", targets[index + 1]),
        ]
    ]
    return f'<footer class="neighbours">{"".join(links)}</footer>'
