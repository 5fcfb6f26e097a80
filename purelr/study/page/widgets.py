"""Render the interactive figures as HTML. `scripts/widgets.js` updates them when a slider moves."""

import json
from collections.abc import Sequence
from html import escape

from ..blocks import Animation, Slider, SliderFigure
from ..plotting import svg
from ..plotting.figure import Points
from . import markup


def render_slider_figure(block: SliderFigure) -> str:
    """Return the HTML widget for `block`, with the data that widgets.js needs to redraw it."""
    drawing = svg.Drawing(block.figure, svg.SINGLE_WIDTH)
    point_layers = [layer for layer in block.figure.layers if isinstance(layer, Points)]
    script_data = {
        "model": block.model,
        "names": [slider.label for slider in block.sliders],
        "points": [
            point for layer in point_layers for point in zip(layer.xs, layer.ys, strict=True)
        ],
        "x": [drawing.x_axis.low, drawing.x_axis.high],
        "y": [drawing.y_axis.low, drawing.y_axis.high],
        "frame": [drawing.frame_left, svg.FRAME_TOP, drawing.frame_width, svg.FRAME_HEIGHT],
    }
    figure_html = drawing.render() + '<p class="outside" aria-live="polite"></p>'
    return render_widget("sliders", script_data, figure_html, block.sliders, block.caption)


def render_animation(animation: Animation) -> str:
    """Return the HTML widget for `animation`, initially showing its last frame.

    For each layer that changes, the widget embeds the SVG of every frame.
    """
    drawings_by_frame = [
        [svg.Drawing(figure, svg.PAIRED_WIDTH) for figure in frame.figures]
        for frame in animation.frames
    ]
    layers_by_frame = [
        [drawing.render_layer(layer) for drawing in drawings for layer in drawing.figure.layers]
        for drawings in drawings_by_frame
    ]
    script_data = {
        "captions": [frame.caption for frame in animation.frames],
        # For each layer, its SVG in every frame, or None if it is constant.
        "layers": [
            layer_svgs if len(set(layer_svgs)) > 1 else None
            for layer_svgs in zip(*layers_by_frame, strict=True)
        ],
    }
    last_index = len(animation.frames) - 1
    slider = Slider(animation.slider_label, 0, initial=last_index, maximum=last_index, step=1)
    figures_html = "".join(drawing.render() for drawing in drawings_by_frame[-1])
    return render_widget("film", script_data, figures_html, [slider], animation.frames[-1].caption)


def render_slider(slider: Slider) -> str:
    """Return a labelled <input type="range">."""
    return (
        f"<label><span>{markup.render_inline(slider.label)}</span>"
        f'<input type="range" min="{slider.minimum}" max="{slider.maximum}" '
        f'step="{slider.step}" value="{slider.initial}" autocomplete="off"></label>'
    )


def render_widget(
    css_class: str, script_data: object, figures_html: str, sliders: Sequence[Slider], caption: str
) -> str:
    """Return a <div> with `figures_html` above `sliders` and `caption`.

    `script_data` is stored as JSON in its `data-toy` attribute, for `scripts/widgets.js`.
    """
    data_attribute = escape(json.dumps(script_data, separators=(",", ":")))
    controls = "".join(map(render_slider, sliders))
    return (
        f'<div class="toy {css_class}" data-toy="{data_attribute}">'
        f'<div class="pictures">{figures_html}</div>'
        f'<div class="controls">{controls}<output>{escape(caption)}</output></div></div>'
    )
