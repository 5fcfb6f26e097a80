"""Render the blocks of a lesson as plain text, for the terminal."""

import re
import textwrap
from collections.abc import Iterable
from typing import NamedTuple

from ..common import document
from ..common.document import BLOCK_INDENT, Paragraph, TextStyle
from ..common.formatting import LINE_WIDTH
from .blocks import (
    Animation,
    CodeListing,
    LessonBlock,
    ReplTranscript,
    SliderFigure,
    replace_operator_spaces,
)
from .plotting import text as text_plot
from .plotting.figure import Figure

MAX_PLOT_WIDTH = 72
NBSP_PLACEHOLDER = "\0"  # while a paragraph is wrapped, stands for a non-breaking space
LESSON_STYLE = TextStyle(hanging_indent="", formula_indent=" " * 6, underlines_headings=True)


class ShellCommands(NamedTuple):
    """Commands that start with "purelr". They are never wrapped, so that they can be copied."""

    commands: list[str]


TerminalBlock = LessonBlock | ShellCommands


def render_blocks(
    blocks: Iterable[TerminalBlock], width: int = LINE_WIDTH, program: str = "purelr"
) -> str:
    """Return `blocks` as text, separated by blank lines.

    `program` replaces "purelr" in commands. It is what the reader types to start purelr, such as
    "python purelr.pyz".
    """
    return "\n\n".join(render_block(block, width, program) for block in blocks)


def render_block(block: TerminalBlock, width: int, program: str) -> str:
    """Return `block` as text for a terminal of `width` columns, with `program` in commands.

    An interactive figure is rendered as a static one, with a caption that refers to the web page.
    """
    match block:
        case Paragraph(text):
            return render_paragraph(text.replace("`purelr ", f"`{program} "), width)
        case ShellCommands(commands):
            text = "\n".join(program + command.removeprefix("purelr") for command in commands)
        case CodeListing():
            text = f"# {block.location}\n{block.short_code}"
        case ReplTranscript():
            text = render_transcript(block)
        case Figure():
            text = text_plot.render_text(block, min(width - len(BLOCK_INDENT), MAX_PLOT_WIDTH))
        case SliderFigure():
            return render_blocks(
                [block.figure, build_static_figure_caption(block.caption)], width, program
            )
        case Animation():
            caption, figures = block.frames[-1]
            return render_blocks([*figures, build_static_figure_caption(caption)], width, program)
        case _:
            return document.render_text(block, LESSON_STYLE._replace(width=width))
    return textwrap.indent(text, BLOCK_INDENT)


def build_static_figure_caption(caption: str) -> Paragraph:
    """Return a paragraph with `caption` and the command that generates the interactive page."""
    return Paragraph(
        f"{caption}. To move this picture, use the page: `purelr lesson --html lessons.html`"
    )


def render_paragraph(text: str, width: int) -> str:
    """Return `text` without bold markers, wrapped to `width` columns.

    No line break falls inside a code span or beside an operator.
    """
    text = re.sub("`.+?`", lambda code: code[0].replace(" ", NBSP_PLACEHOLDER), text)
    text = re.sub(r"\*\*(\w[^`]*?)\*\*", r"\1", text)
    text = replace_operator_spaces(text, NBSP_PLACEHOLDER)
    wrapped_text = document.render_text(Paragraph(text), LESSON_STYLE._replace(width=width))
    return wrapped_text.replace(NBSP_PLACEHOLDER, " ")


def render_transcript(transcript: ReplTranscript) -> str:
    """Return each statement after the prompts `>>>` and `...`, followed by its output."""
    lines = []
    for source, output in transcript.steps:
        prompted_source = ">>> " + source.replace("\n", "\n... ")
        lines += [line.rstrip() for line in prompted_source.split("\n")]
        lines += output.splitlines()
    return "\n".join(lines)
