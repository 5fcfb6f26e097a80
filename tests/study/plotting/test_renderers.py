"""The SVG and text renderers. Most tests check both on the same figure."""

import math
import re
from xml.etree import ElementTree

import pytest

from purelr.study.plotting import svg
from purelr.study.plotting.figure import Cells, Figure, Line, Points, Shading, sample_interval
from purelr.study.plotting.text import get_layer_symbol, render_text

SVG_NAMESPACE = "{http://www.w3.org/2000/svg}"
UNIT_RANGES = {"x_range": (0, 1), "y_range": (0, 1)}


def make_figure(*layers, **options):
    return Figure("title", "x", "y", layers, **options)


def render_svg_tree(*figures):
    """Render `figures` as SVG, and return the parsed root element."""
    return ElementTree.fromstring(svg.render_svg(figures))


def find_layer_paths(figure, css_class):
    """Return the elements with `css_class` in the SVG layers of `figure`, excluding the legend."""
    elements = render_svg_tree(figure).iterfind(f".//{SVG_NAMESPACE}g[@class='layer']//*")
    return [element for element in elements if css_class in element.get("class", "")]


def render_frame_rows(figure, width=25, height=5):
    """Render `figure` as text, and return only the rows inside the frame."""
    rows = render_text(figure, width, height).split("\n")[2 : 2 + height]
    return [re.split(r"[|+]", row, maxsplit=1)[1] for row in rows]


def test_extreme_values_render_inside_frame(extreme_values):
    xs = ys = extreme_values
    figure = make_figure(Points(xs, ys), Line(xs, ys))
    [markers] = find_layer_paths(figure, "points")
    assert markers.get("d").count("M") == sum(map(math.isfinite, xs))
    assert not re.search("nan|inf", svg.render_svg([figure]))
    assert max(map(len, render_text(figure).split("\n"))) <= 72


def test_svg_downsamples_dense_points_and_keeps_outlier():
    xs = [i % 449 / 900 for i in range(200000)] + [1]
    ys = [i % 457 / 920 for i in range(200000)] + [1]
    drawing = svg.Drawing(make_figure(Points(xs, ys), **UNIT_RANGES))
    markup = drawing.render()
    assert (
        len(markup) < 300_000
        and f"M{drawing.frame_left + drawing.frame_width} {svg.FRAME_TOP}m" in markup
    )


def test_svg_point_aligns_with_tick_labels():
    figure = make_figure(Points([2], [30]), x_range=(0, 10), y_range=(0, 50))
    labels = {label.text: label for label in render_svg_tree(figure).iter(f"{SVG_NAMESPACE}text")}
    [markers] = find_layer_paths(figure, "points")
    x, y = map(float, re.match(r"M(\S+) ([\d.]+)", markers.get("d")).groups())
    assert x == pytest.approx(float(labels["2"].get("x")), abs=1)
    assert y == pytest.approx(float(labels["30"].get("y")), abs=5)


def test_text_draws_sparse_points_over_line_with_y_upwards():
    figure = make_figure(Points([0, 1], [0, 1]), Line([0, 1], [1, 1]), **UNIT_RANGES)
    assert render_frame_rows(figure) == ["*" * 21 + "o", "", "", "", "o"]


def test_text_draws_line_over_dense_points():
    figure = make_figure(Line([0, 1], [0, 0]), Points(sample_interval(0, 1, 500), [0] * 500))
    assert set(render_frame_rows(figure)[2]) == {" ", "*"}


def test_cells_fill_frame_top_row_first():
    figure = make_figure(Cells([[-4, 0], [0, 4]], Shading.SIGNED), **UNIT_RANGES)
    assert render_frame_rows(figure, height=2) == ["=" * 11, " " * 11 + "#" * 11]
    opaque_paths = {
        path.get("class"): path.get("d")
        for path in find_layer_paths(figure, "cells")
        if path.get("opacity") == "1"
    }
    assert opaque_paths == {"cells s0": "M0 0h1v1h-1z", "cells s1": "M1 1h1v1h-1z"}


def test_legend_lists_only_classes_present_in_cells():
    cells = Cells([[0, 2]], Shading.CLASS, ["predicts cat", "predicts dog", "predicts hen"])
    figure = make_figure(cells, **UNIT_RANGES)
    swatch_classes = {
        group[1].text: group[0].get("class")
        for group in render_svg_tree(figure).iter(f"{SVG_NAMESPACE}g")
        if [child.tag.removeprefix(SVG_NAMESPACE) for child in group] == ["path", "text"]
    }
    left_class, right_class = (path.get("class") for path in find_layer_paths(figure, "region"))
    assert swatch_classes == {"predicts cat": left_class, "predicts hen": right_class}
    assert left_class != right_class
    assert render_frame_rows(figure, height=2)[0] == " " * 11 + ":" * 11
    assert render_text(figure).endswith("[   ] predicts cat   [:::] predicts hen")


def test_thirty_classes_get_distinct_styles_and_truncated_legend():
    layers = [Points([k], [k], f"class {k}", k) for k in range(30)]
    paths = find_layer_paths(make_figure(*layers), "points")
    svg_styles = {(path.get("class"), path.get("d").split("m")[1]) for path in paths}
    assert len(svg_styles) == len(set(map(get_layer_symbol, layers))) == 30
    assert "and 7 more" in svg.render_svg([make_figure(*layers)])


def test_labels_are_escaped_and_truncated():
    label = '<b a="1">&\x00\n' + "long " * 100
    figure = Figure(label, label, label, [Points([1], [1], label)])
    elements = render_svg_tree(figure).iter(f"{SVG_NAMESPACE}text")
    assert sum(element.text.startswith('<b a="1">&  long') for element in elements) == 4
    assert all(line.isprintable() and len(line) <= 72 for line in render_text(figure).split("\n"))


def test_svg_arranges_figures_in_two_columns():
    root = render_svg_tree(*[make_figure(Points([1], [1]))] * 3)
    elements = root.findall(f"{SVG_NAMESPACE}svg")
    width, height = svg.DEFAULT_WIDTH, int(elements[0].get("height"))
    positions = [(int(element.get("x")), int(element.get("y"))) for element in elements]
    assert positions == [(0, 0), (width, 0), (0, height)]
    assert root.get("viewBox") == f"0 0 {2 * width} {2 * height}"


@pytest.mark.parametrize(
    "entry_widths, region_count, expected",
    [
        ([100, 120, 80], 2, [(24, 1), (24, 2), (144, 1)]),
        ([250, 60, 200], 2, [(24, 1), (274, 1), (24, 2)]),
        ([300, 60, 200], 1, [(24, 1), (24, 2), (84, 2)]),
    ],
)
def test_svg_legend_separates_regions_from_other_entries(entry_widths, region_count, expected):
    assert svg.compute_legend_positions(entry_widths, region_count, 400) == expected
