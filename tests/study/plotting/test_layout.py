import math

from purelr.study.plotting.axis import Axis
from purelr.study.plotting.figure import Line, sample_interval
from purelr.study.plotting.layout import clip_segment, iter_visible_segments

UNIT_AXIS = Axis("", [], (0, 1))


def test_clip_segment_keeps_only_part_inside_frame():
    assert clip_segment((-1, 0), (1, 1)) == ((0, 0.5), (1, 1))
    assert clip_segment((0.5, -1e200), (0.5, 1e200)) == ((0.5, 0), (0.5, 1))
    assert clip_segment((-1, 0.5), (0.5, 2.5)) is None


def test_non_finite_vertex_leaves_gap_in_line():
    line = Line([0, 0.25, 0.5, 0.75, 1], [0, 0, math.nan, 1, 1])
    segments = list(iter_visible_segments(line, UNIT_AXIS, UNIT_AXIS))
    assert segments == [((0, 0), (0.25, 0)), ((0.75, 1), (1, 1))]


def test_long_line_is_downsampled_and_keeps_spike():
    ys = [0.0] * 20000
    ys[12345] = 1.0
    segments = list(
        iter_visible_segments(Line(sample_interval(0, 1, 20000), ys), UNIT_AXIS, UNIT_AXIS)
    )
    assert len(segments) <= 2000 and max(v for _, (_, v) in segments) == 1
