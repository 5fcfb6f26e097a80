"""The block types that lessons add to those of `common.document`.

The text of a lesson's headings, paragraphs and table cells may contain inline markup: `code` and
**bold**. Its formulas use the notation that `page/mathml.py` describes.
"""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from ..common.document import Formula, Heading, Paragraph, Table
from .plotting.figure import Figure


class CodeListing(NamedTuple):
    """The source code of one of purelr's own functions."""

    location: str  # the file and the line number
    full_code: str
    short_code: str  # without annotations, docstring and guards


class ReplTranscript(NamedTuple):
    """An example, as a session at the interactive prompt."""

    steps: Sequence[tuple[str, str]]  # the source and the output of each statement


class Slider(NamedTuple):
    """The label, range and initial value of a slider control."""

    label: str
    minimum: float
    initial: float
    maximum: float
    step: float = 0.05


class SliderModel(StrEnum):
    """A hypothesis with two weights that `page/scripts/widgets.js` can evaluate."""

    LINE = "line"
    SIGMOID = "sigmoid"


class SliderFigure(NamedTuple):
    """A figure with a slider for each weight of `model`.

    The first layer of `figure` is the model's curve. The other layers are the data.
    """

    model: SliderModel
    figure: Figure
    sliders: Sequence[Slider]
    caption: str


class Frame(NamedTuple):
    """One step of an `Animation`."""

    caption: str
    figures: Sequence[Figure]


class Animation(NamedTuple):
    """Frames that a slider selects from. Each has two figures, with the same axes in all frames."""

    frames: Sequence[Frame]
    slider_label: str


LessonBlock = (
    Heading
    | Paragraph
    | Formula
    | Table
    | CodeListing
    | ReplTranscript
    | Figure
    | SliderFigure
    | Animation
)


def replace_operator_spaces(text: str, replacement: str) -> str:
    """Replace the spaces of each spaced operator in `text`, such as " + ", with `replacement`.

    >>> replace_operator_spaces("on d + 1 inputs", "~")
    'on d~+~1 inputs'
    """
    return re.sub(" ([=+−×<>≤≥←]) ", rf"{replacement}\1{replacement}", text)
