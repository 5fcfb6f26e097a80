"""What both renderers share: project and clip layers to the frame, and truncate labels.

Frame coordinates are named u and v. They run from (0, 0) at the bottom left to (1, 1).
"""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from .axis import Axis
from .figure import Line, Points

MAX_LEGEND_ENTRIES = 24
MAX_LINE_VERTICES = 2000
MIN_AXIS_LABEL_LENGTH = 8

FramePoint = tuple[float, float]  # (u, v)
Segment = tuple[FramePoint, FramePoint]


class LegendEntry(NamedTuple):
    swatch: str  # the sample of a layer's style, as SVG markup or as ASCII characters
    label: str


def truncate_legend(entries: list[LegendEntry]) -> list[LegendEntry]:
    """Return at most MAX_LEGEND_ENTRIES entries. If any are omitted, the last one counts them."""
    if len(entries) <= MAX_LEGEND_ENTRIES:
        return entries
    kept_count = MAX_LEGEND_ENTRIES - 1
    return [*entries[:kept_count], LegendEntry("", f"and {len(entries) - kept_count} more")]


def truncate_label(label: str, max_length: int) -> str:
    """Return `label`, truncated with "..." if it is longer than `max_length`.

    Each unprintable character, such as a newline, becomes a space.
    """
    label = "".join(char if char.isprintable() else " " for char in label[: max_length + 1])
    return label if len(label) <= max_length else label[: max_length - 3] + "..."


def format_axis_label(axis: Axis, max_length: int) -> str:
    """Return the label of `axis` and its offset suffix, truncating the label to fit `max_length`.

    The label's limit is at least MIN_AXIS_LABEL_LENGTH, so the result can exceed `max_length`.
    """
    label_length = max(max_length - len(axis.offset_suffix), MIN_AXIS_LABEL_LENGTH)
    return truncate_label(axis.label, label_length) + axis.offset_suffix


def project_layer(layer: Points | Line, x_axis: Axis, y_axis: Axis) -> Iterator[FramePoint]:
    """Return the frame coordinates of every point of `layer`, inside the frame or not."""
    return zip(map(x_axis.to_position, layer.xs), map(y_axis.to_position, layer.ys), strict=True)


def project_visible_points(points: Points, x_axis: Axis, y_axis: Axis) -> list[FramePoint]:
    """Return the frame coordinates of those `points` that lie inside the frame."""
    return [(u, v) for u, v in project_layer(points, x_axis, y_axis) if 0 <= u <= 1 and 0 <= v <= 1]


def iter_visible_segments(line: Line, x_axis: Axis, y_axis: Axis) -> Iterator[Segment]:
    """Yield the finite segments of `line`, downsampled and clipped to the frame."""
    vertices = downsample_vertices(list(project_layer(line, x_axis, y_axis)))
    for start, end in pairwise(vertices):
        if math.isfinite(sum(start + end)) and (segment := clip_segment(start, end)):
            yield segment


def downsample_vertices(vertices: list[FramePoint]) -> list[FramePoint]:
    """Return at most MAX_LINE_VERTICES of `vertices`, including the first and the last.

    The lowest and the highest vertex of each chunk are kept, so that spikes remain visible.
    """
    vertex_count = len(vertices)
    if vertex_count <= MAX_LINE_VERTICES:
        return vertices
    chunk_size = math.ceil(vertex_count / (MAX_LINE_VERTICES // 2 - 1))
    kept_indices = {0, vertex_count - 1}
    for start in range(0, vertex_count, chunk_size):
        chunk = range(start, min(start + chunk_size, vertex_count))
        kept_indices |= {select(chunk, key=lambda i: vertices[i][1]) for select in (min, max)}
    return [vertices[i] for i in sorted(kept_indices)]


def clip_segment(start: FramePoint, end: FramePoint) -> Segment | None:
    """Clip the segment from `start` to `end` to the unit square. Return None if it is outside."""
    a, b = list(start), list(end)
    for axis, other_axis in ((0, 1), (1, 0)):
        if max(a[axis], b[axis]) < 0 or min(a[axis], b[axis]) > 1:
            return None
        for point, anchor in ((a, b), (b, a)):
            clamped = min(max(point[axis], 0), 1)
            if clamped != point[axis]:  # move `point` along the segment, to the edge of the frame
                t = (clamped - anchor[axis]) / (point[axis] - anchor[axis])
                span = point[other_axis] - anchor[other_axis]
                point[axis], point[other_axis] = clamped, anchor[other_axis] + t * span
    return (a[0], a[1]), (b[0], b[1])
