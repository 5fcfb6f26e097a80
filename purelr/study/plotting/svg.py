"""Render figures as SVG that follows the reader's light or dark colour scheme.

Lengths are in pixels. The frame is the rectangle that the axes enclose.
"""

import math
from collections.abc import Sequence
from html import escape
from itertools import groupby

from .figure import FOREGROUND_STYLE, Cells, Figure, Layer, Line, Points, Shading
from .layout import (
    LegendEntry,
    format_axis_label,
    iter_visible_segments,
    project_visible_points,
    truncate_label,
    truncate_legend,
)

DEFAULT_WIDTH = 440  # of a figure in an SVG file
# A page scales a figure down to fit, text included, so figures are narrower there: about the
# width of a phone, or of half a small window if two are side by side.
SINGLE_WIDTH = 400
PAIRED_WIDTH = 320
FRAME_TOP = 36  # of the frame
FRAME_HEIGHT = 230  # of the frame
CHAR_WIDTH = 7.4  # an upper estimate
LEGEND_MARGIN = 24
LEGEND_ROW_HEIGHT = 19
MAX_LEGEND_LABEL_LENGTH = 48
MAX_POINTS = 4000  # in one figure
MAX_CELLS_PER_SIDE = 100

# The Okabe–Ito palette. Seven colours and six markers give 42 distinct styles.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#b8ab00"]
MARKER_PATHS = [
    "m-3.4 0a3.4 3.4 0 1 0 6.8 0a3.4 3.4 0 1 0-6.8 0",
    "m0-4.5l4.2 7.5h-8.4z",
    "m-3-3h6v6h-6z",
    "m0-4.5l4 4.5-4 4.5-4-4.5z",
    "m0 4.5l4.2-7.5h-8.4z",
    "m-1.3-4h2.6v2.7h2.7v2.6h-2.7v2.7h-2.6v-2.7h-2.7v-2.6h2.7z",
]
STYLESHEET = (
    ".plot{color:#1f2328;font:13px system-ui,sans-serif}.plot text{fill:currentColor}"
    ".plot .paper{fill:#fff}.plot .grid{stroke:currentColor;opacity:.12}"
    ".plot .frame{fill:none;stroke:currentColor;opacity:.5}"
    ".plot .line{fill:none;stroke:currentColor;stroke-width:2;stroke-linejoin:round}"
    ".plot .dashed{stroke-dasharray:5 4;stroke-width:1.5;opacity:.75}"
    ".plot .points,.plot .cells{fill:currentColor}.plot .points{fill-opacity:.9}"
    ".plot .points{stroke:#fff;stroke-width:1.4;paint-order:stroke}"
    ".plot .cells,.plot .grey{shape-rendering:crispEdges}.plot .region{opacity:.2}"
    + "".join(f".plot .s{i}{{color:{colour}}}" for i, colour in enumerate(COLOURS))
    + "@media screen and (prefers-color-scheme:dark){.plot{color:#e3e6ea}"
    ".plot .paper{fill:#14171c}.plot .s0{color:#3d9fe0}.plot .s1{color:#f0782a}"
    ".plot .s2{color:#2fc79a}.plot .region{opacity:.3}.plot .points{stroke:#14171c}"
    ".plot .s5{color:#a5dcf7}.plot .s6{color:#f0e442}}"
)


class Drawing:
    """The layout of `figure` at a width of `total_width`, and the methods that render it."""

    def __init__(self, figure: Figure, total_width: int = DEFAULT_WIDTH) -> None:
        self.figure, self.total_width = figure, total_width
        self.x_axis, self.y_axis = figure.build_axes()
        self.y_tick_width = CHAR_WIDTH * max([3, *(len(tick.label) for tick in self.y_axis.ticks)])
        self.frame_left = round(34 + self.y_tick_width)
        self.frame_width = total_width - self.frame_left - 24
        if figure.square:
            self.frame_left, self.frame_width = (
                max(self.frame_left, (total_width - FRAME_HEIGHT) // 2),
                FRAME_HEIGHT,
            )
        self.legend_markup, self.total_height = self.render_legend()

    def render(self, extra_attributes: str = "") -> str:
        """Return the figure as an <svg> element. `extra_attributes` must end with a space."""
        left, width, bottom = self.frame_left, self.frame_width, FRAME_TOP + FRAME_HEIGHT
        elements = [
            f'<rect class="paper" width="{self.total_width}" height="{self.total_height}"/>'
        ]
        for u, label in self.x_axis.ticks:
            elements.append(f'<path class="grid" d="M{self.format_point(u, 0)}V{FRAME_TOP}"/>')
            elements.append(render_label(label, left + u * width, bottom + 17))
        for v, label in self.y_axis.ticks:
            elements.append(f'<path class="grid" d="M{self.format_point(0, v)}h{width}"/>')
            elements.append(render_label(label, left - 6, bottom - v * FRAME_HEIGHT + 4, "end"))
        elements.append(f'<path class="frame" d="M{left} {FRAME_TOP}h{width}V{bottom}H{left}z"/>')
        elements += [
            f'<g class="layer">{self.render_layer(layer)}</g>' for layer in self.figure.layers
        ]
        title = truncate_label(self.figure.title, 54)
        y_label = render_label(
            format_axis_label(self.y_axis, 38),
            -FRAME_TOP - FRAME_HEIGHT / 2,
            left - 16 - self.y_tick_width,
        )
        elements += [
            f'<g font-weight="600">{render_label(title, self.total_width / 2, 22)}</g>',
            render_label(format_axis_label(self.x_axis, 46), left + width / 2, bottom + 37),
            f'<g transform="rotate(-90)">{y_label}</g>',
            self.legend_markup,
        ]
        y_name, x_name = format_axis_label(self.y_axis, 80), format_axis_label(self.x_axis, 80)
        description = escape(f"{title}: {y_name} against {x_name}")
        view_box = f"0 0 {self.total_width} {self.total_height}"
        return (
            f'<svg class="plot" {extra_attributes}viewBox="{view_box}" role="img" '
            f'aria-label="{description}">{"".join(elements)}</svg>'
        )

    def format_point(self, u: float, v: float) -> str:
        """Return the frame coordinates (u, v) as the pixel coordinates "x y" of a path command."""
        x, y = self.frame_left + u * self.frame_width, FRAME_TOP + (1 - v) * FRAME_HEIGHT
        return f"{round(x, 1):g} {round(y, 1):g}"

    def render_layer(self, layer: Layer) -> str:
        """Return the markup of one layer, without its enclosing group."""
        match layer:
            case Cells():
                return self.render_cells(layer)
            case Line():
                return self.render_line(layer)
            case Points():
                return self.render_points(layer)

    def render_line(self, line: Line) -> str:
        """Return `line` as one <path>, with a new subpath after each gap."""
        commands, current_point = [], ""
        for start, end in iter_visible_segments(line, self.x_axis, self.y_axis):
            if (start_point := self.format_point(*start)) != current_point:
                commands.append(f"M{start_point}")
            current_point = self.format_point(*end)
            commands.append(f"L{current_point}")
        return render_path(line, "".join(commands))

    def render_points(self, points: Points) -> str:
        """Return one <path> with a marker for each of `points` that is inside the frame.

        The scatter layers share MAX_POINTS equally. A layer above its limit is downsampled to one
        point per cell of an increasingly coarse grid.
        """
        scatter_layer_count = sum(isinstance(layer, Points) for layer in self.figure.layers)
        max_point_count = max(MAX_POINTS // scatter_layer_count, 4)
        visible_points, grid_size = project_visible_points(points, self.x_axis, self.y_axis), 256
        while len(visible_points) > max_point_count:
            by_cell = {(int(u * grid_size), int(v * grid_size)): (u, v) for u, v in visible_points}
            visible_points, grid_size = list(by_cell.values()), grid_size * 3 // 4
        marker = get_marker_path(points)
        commands = (f"M{self.format_point(u, v)}{marker}" for u, v in visible_points)
        return render_path(points, "".join(commands))

    def render_cells(self, cells: Cells) -> str:
        """Return `cells` as a <g> with one <path> for each fill, merging runs of a fill in a row.

        A grid with more than MAX_CELLS_PER_SIDE rows or columns is downsampled.
        """
        rows = cells.normalize_rows()
        stride = math.ceil(max(len(rows), len(rows[0])) / MAX_CELLS_PER_SIDE)
        rows = [row[::stride] for row in rows[::stride]]
        commands_by_fill: dict[str, list[str]] = {}
        for row_index, row in enumerate(rows):
            fills = {value: format_fill_attributes(value, cells.shading) for value in set(row)}
            column = 0
            for fill, run in groupby(fills[value] for value in row):
                length = len(list(run))
                rectangle = f"M{column} {row_index}h{length}v1h-{length}z"
                commands_by_fill.setdefault(fill, []).append(rectangle)
                column += length
        scale = f"{self.frame_width / len(rows[0]):.5g} {FRAME_HEIGHT / len(rows):.5g}"
        paths = "".join(
            f'<path {fill} d="{"".join(commands)}"/>' for fill, commands in commands_by_fill.items()
        )
        return f'<g transform="translate({self.frame_left} {FRAME_TOP}) scale({scale})">{paths}</g>'

    def render_legend(self) -> tuple[str, int]:
        """Return the markup of the legend, and the total height of the figure including it."""
        region_entries, other_entries = [], []
        for layer in self.figure.layers:
            if isinstance(layer, Cells):
                for value, label in layer.get_legend_items():
                    fill = format_fill_attributes(value, layer.shading)
                    region_entries.append(LegendEntry(f'<path {fill} d="M2-6h18v12H2z"/>', label))
            elif layer.label:
                path = "M0 0h20" if isinstance(layer, Line) else f"M12 0{get_marker_path(layer)}"
                other_entries.append(LegendEntry(render_path(layer, path), layer.label))
        entries = [
            LegendEntry(swatch, truncate_label(label, MAX_LEGEND_LABEL_LENGTH))
            for swatch, label in truncate_legend(region_entries + other_entries)
        ]
        entry_widths = [40 + CHAR_WIDTH * len(entry.label) for entry in entries]
        positions = compute_legend_positions(entry_widths, len(region_entries), self.total_width)
        top = FRAME_TOP + FRAME_HEIGHT + 42
        legend_markup = "".join(
            f'<g transform="translate({left:.0f} {top + LEGEND_ROW_HEIGHT * row})">{swatch}'
            f'<text x="25" y="4">{escape(label)}</text></g>'
            for (swatch, label), (left, row) in zip(entries, positions, strict=True)
        )
        row_count = max((row for _, row in positions), default=0)
        return legend_markup, top + LEGEND_ROW_HEIGHT * row_count + 14


def compute_legend_positions(
    entry_widths: list[float], region_count: int, total_width: int
) -> list[tuple[float, int]]:
    """Return (left edge, 1-based row) for each legend entry in `entry_widths`.

    The first `region_count` entries are shaded regions. If two columns fit in `total_width`, the
    regions and the other entries each get a column. Otherwise the entries flow from left to right,
    and each of the two groups starts a new row.
    """
    region_widths, other_widths = entry_widths[:region_count], entry_widths[region_count:]
    if region_widths and other_widths:
        second_left = LEGEND_MARGIN + max(region_widths)
        if second_left + max(other_widths) <= total_width:
            columns = [(LEGEND_MARGIN, len(region_widths)), (second_left, len(other_widths))]
            return [(left, row + 1) for left, row_count in columns for row in range(row_count)]
    positions: list[tuple[float, int]] = []
    left, row = 0.0, 0
    for index, width in enumerate(entry_widths):
        if index in (0, region_count) or left + width > total_width:
            left, row = LEGEND_MARGIN, row + 1
        positions.append((left, row))
        left += width
    return positions


def render_label(label: str, x: float, y: float, anchor: str = "middle") -> str:
    """Return a <text> element at the pixel coordinates (x, y)."""
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(label)}</text>'


def format_colour_class(style: int) -> str:
    """Return a space and the CSS colour class of `style`, or "" for FOREGROUND_STYLE."""
    return "" if style == FOREGROUND_STYLE else f" s{style % len(COLOURS)}"


def get_marker_path(points: Points) -> str:
    """Return the SVG path commands of the marker for `points`, relative to the marker's centre."""
    return MARKER_PATHS[points.style % len(MARKER_PATHS)]


def render_path(layer: Points | Line, commands: str) -> str:
    """Return a <path> element that draws `commands` in the style of `layer`."""
    classes = "points" if isinstance(layer, Points) else "line dashed" if layer.dashed else "line"
    return f'<path class="{classes}{format_colour_class(layer.style)}" d="{commands}"/>'


def format_fill_attributes(value: float, shading: Shading) -> str:
    """Return the SVG attributes that colour a cell with the normalized `value`."""
    match shading:
        case Shading.GREY:
            hex_digit = f"{round(value * 15):x}"
            return f'class="grey" fill="#{hex_digit * 3}"'
        case Shading.SIGNED:
            opacity = round(abs(value) * 20) / 20
            return f'class="cells{format_colour_class(int(value > 0))}" opacity="{opacity:g}"'
        case _:
            return f'class="cells region{format_colour_class(int(value))}"'


def render_svg(figures: Sequence[Figure]) -> str:
    """Return a standalone SVG document with `figures`, at most two in each row."""
    drawings = [Drawing(figure) for figure in figures]
    body, height = "", 0
    for start in range(0, len(drawings), 2):
        row = drawings[start : start + 2]
        for column, drawing in enumerate(row):
            position = f'x="{column * DEFAULT_WIDTH}" y="{height}"'
            size = f'width="{DEFAULT_WIDTH}" height="{drawing.total_height}"'
            body += drawing.render(f"{position} {size} ")
        height += max(drawing.total_height for drawing in row)
    width = DEFAULT_WIDTH * min(len(drawings), 2)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="plot" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}"><style>{STYLESHEET}</style>'
        f'<rect class="paper" width="{width}" height="{height}"/>{body}</svg>\n'
    )
