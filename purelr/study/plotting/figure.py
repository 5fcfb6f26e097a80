"""The data model of a figure, which the `svg` and `text` modules render.

A layer's `style` is an index that selects both its colour and its marker, so that a colour-blind
reader can use the shapes. Layers are drawn in order. Those with a label appear in the legend.
"""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from .axis import Axis

FOREGROUND_STYLE = -1  # the style of a line that belongs to no class; it has the colour of the text


class Points(NamedTuple):
    """A scatter layer."""

    xs: Sequence[float]
    ys: Sequence[float]
    label: str = ""
    style: int = 0


class Line(NamedTuple):
    """A polyline through the points, in order. A non-finite value leaves a gap."""

    xs: Sequence[float]
    ys: Sequence[float]
    label: str = ""
    style: int = FOREGROUND_STYLE
    dashed: bool = False


class Shading(StrEnum):
    """How the values of a `Cells` layer map to colours."""

    CLASS = "class"  # each value is a class index
    SIGNED = "signed"  # the sign selects the colour, and the magnitude its intensity
    GREY = "grey"  # from 0 (black) to 1 (white)


class Cells(NamedTuple):
    """A heat map that fills the frame, top row first. Its figure needs `x_range` and `y_range`."""

    rows: Sequence[Sequence[float]]
    shading: Shading = Shading.CLASS
    labels: Sequence[str] = ()  # with Shading.CLASS, the legend label of each class

    def get_legend_items(self) -> list[tuple[int, str]]:
        """Return (cell value, label) for each legend entry.

        Signed shading has an entry for each sign. Otherwise each labelled class in `rows` has one.
        """
        if self.shading == Shading.SIGNED:
            return [(-1, "negative"), (1, "positive")]
        present_values = {value for row in self.rows for value in row}
        return [(k, label) for k, label in enumerate(self.labels) if k in present_values]

    def normalize_rows(self) -> Sequence[Sequence[float]]:
        """Return `rows`, scaled to the range from −1 to 1 if the shading is signed."""
        if self.shading != Shading.SIGNED:
            return self.rows
        max_magnitude = max(abs(value) for row in self.rows for value in row) or 1
        return [[value / max_magnitude for value in row] for row in self.rows]


Layer = Points | Line | Cells


class Figure(NamedTuple):
    """One plot. `x_range` and `y_range` clip the layers; by default an axis spans all of them."""

    title: str
    x_label: str
    y_label: str
    layers: Sequence[Layer]
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None
    log_y: bool = False
    square: bool = False  # whether the frame is as wide as it is tall

    def build_axes(self) -> tuple[Axis, Axis]:
        """Return the x axis and the y axis."""
        xy_layers = [layer for layer in self.layers if not isinstance(layer, Cells)]
        xs = [x for layer in xy_layers for x in layer.xs]
        ys = [y for layer in xy_layers for y in layer.ys]
        x_axis = Axis(self.x_label, xs, self.x_range)
        y_axis = Axis(self.y_label, ys, self.y_range, self.log_y)
        return x_axis, y_axis


def sample_interval(low: float, high: float, count: int = 81) -> list[float]:
    """Return `count` evenly spaced values from `low` to `high`, both included."""
    return [low + (high - low) * (i / (count - 1)) for i in range(count)]
