"""Render a figure in ASCII characters, which align in any terminal."""

from .axis import Axis
from .figure import FOREGROUND_STYLE, Cells, Figure, Line, Points, Shading
from .layout import (
    FramePoint,
    LegendEntry,
    format_axis_label,
    iter_visible_segments,
    project_visible_points,
    truncate_label,
    truncate_legend,
)

POINT_SYMBOLS = "ox#@%&ABCDEFGHJKLMNPQRSTUVWYZ$"
LINE_SYMBOLS = "+~=^!/"
REGION_SYMBOLS = " .:'`,;_\""
GREY_RAMP = " .:-=+*#%@"
SIGNED_RAMP = "=-  +#"
MIN_FRAME_WIDTH = 20


def render_text(figure: Figure, width: int = 72, height: int = 17) -> str:
    """Return `figure` as a text plot `width` characters wide, with `height` rows in the frame.

    The plot can exceed a small `width`, because the frame and the axis labels have minimum widths.
    """
    x_axis, y_axis = figure.build_axes()
    # The margin holds a tick label, a space, and the y axis itself.
    margin = max((len(tick.label) for tick in y_axis.ticks), default=0) + 2
    available_width = max(width - margin, MIN_FRAME_WIDTH)
    frame_width = min(available_width, 2 * height + 2) if figure.square else available_width

    lines = [truncate_label(figure.title, width), format_axis_label(y_axis, width)]
    y_tick_labels = {round((1 - v) * (height - 1)): label for v, label in y_axis.ticks}
    for index, row in enumerate(rasterize_layers(figure, x_axis, y_axis, frame_width, height)):
        prefix = f"{y_tick_labels[index]} +" if index in y_tick_labels else "|"
        lines.append(prefix.rjust(margin) + "".join(row))

    axis_line, x_tick_line = ["-"] * frame_width, ""
    for u, label in x_axis.ticks:
        column = round(u * (frame_width - 1))
        axis_line[column] = "+"
        start = margin + min(column - len(label) // 2, available_width - len(label))
        if not x_tick_line or start > len(x_tick_line):  # omit a label that would overlap
            x_tick_line = x_tick_line.ljust(start) + label
    lines += ["+".rjust(margin) + "".join(axis_line), x_tick_line]

    x_label = format_axis_label(x_axis, available_width).center(frame_width)
    lines += [" " * margin + line for line in [x_label, *render_legend(figure, available_width)]]
    return "\n".join(line.rstrip() for line in lines)


def rasterize_layers(
    figure: Figure, x_axis: Axis, y_axis: Axis, width: int, height: int
) -> list[list[str]]:
    """Return the layers of `figure` as `height` rows of `width` characters, top row first."""
    grid = [[" "] * width for _ in range(height)]
    # Sparse points are drawn over the lines. Dense points would hide them, so they go underneath.
    point_count = sum(len(layer.xs) for layer in figure.layers if isinstance(layer, Points))
    draw_order = [Cells, Points, Line] if point_count > 2 * width else [Cells, Line, Points]
    for layer in sorted(figure.layers, key=lambda layer: draw_order.index(type(layer))):
        match layer:
            case Cells():
                grid = rasterize_cells(layer, width, height)
                continue
            case Line():
                points = sample_line(layer, x_axis, y_axis, width, height)
            case Points():
                points = project_visible_points(layer, x_axis, y_axis)
        symbol = get_layer_symbol(layer)
        for u, v in points:
            grid[round((1 - v) * (height - 1))][round(u * (width - 1))] = symbol
    return grid


def rasterize_cells(cells: Cells, width: int, height: int) -> list[list[str]]:
    """Resample `cells` to `height` rows of `width` characters, by nearest neighbour."""
    rows = cells.normalize_rows()
    columns = [(2 * j + 1) * len(rows[0]) // (2 * width) for j in range(width)]
    sampled_rows = [rows[(2 * i + 1) * len(rows) // (2 * height)] for i in range(height)]
    return [[get_cell_symbol(row[j], cells.shading) for j in columns] for row in sampled_rows]


def sample_line(
    line: Line, x_axis: Axis, y_axis: Axis, width: int, height: int
) -> list[FramePoint]:
    """Return frame coordinates along the visible part of `line`, at most one character apart.

    `width` and `height` are the size of the frame in characters.
    """
    points = []
    for (u0, v0), (u1, v1) in iter_visible_segments(line, x_axis, y_axis):
        step_count = int(max(abs(u1 - u0) * width, abs(v1 - v0) * height)) + 1
        fractions = [i / step_count for i in range(step_count + 1)]
        points += [(u0 + (u1 - u0) * t, v0 + (v1 - v0) * t) for t in fractions]
    return points


def get_layer_symbol(layer: Points | Line) -> str:
    """Return the character that draws `layer`."""
    if isinstance(layer, Points):
        return POINT_SYMBOLS[layer.style % len(POINT_SYMBOLS)]
    if layer.style == FOREGROUND_STYLE:
        return "." if layer.dashed else "*"
    return LINE_SYMBOLS[layer.style % len(LINE_SYMBOLS)]


def get_cell_symbol(value: float, shading: Shading) -> str:
    """Return the character that fills a cell with the normalized `value`."""
    if shading == Shading.CLASS:
        return REGION_SYMBOLS[int(value) % len(REGION_SYMBOLS)]
    ramp, level = (GREY_RAMP, value) if shading == Shading.GREY else (SIGNED_RAMP, (value + 1) / 2)
    return ramp[min(int(level * len(ramp)), len(ramp) - 1)]


def render_cell_swatch(value: int, shading: Shading) -> str:
    """Return the legend swatch for cells with `value`, in brackets unless `shading` is signed.

    The brackets make a swatch of spaces visible.
    """
    if shading == Shading.SIGNED:
        return "= -" if value < 0 else "+ #"
    return f"[{get_cell_symbol(value, shading) * 3}]"


def render_legend(figure: Figure, width: int) -> list[str]:
    """Return the legend entries, packed into lines of at most `width` characters."""
    entries = []
    for layer in figure.layers:
        if isinstance(layer, Cells):
            for value, label in layer.get_legend_items():
                entries.append(LegendEntry(render_cell_swatch(value, layer.shading), label))
        elif layer.label:
            swatch = get_layer_symbol(layer) * (3 if isinstance(layer, Line) else 1)
            entries.append(LegendEntry(swatch, layer.label))
    lines: list[str] = []
    for swatch, label in truncate_legend(entries):
        entry_text = f"{swatch} {truncate_label(label, width - len(swatch) - 1)}".lstrip()
        if lines and len(lines[-1]) + 3 + len(entry_text) <= width:
            lines[-1] += f"   {entry_text}"
        else:
            lines.append(entry_text)
    return lines
