"""Render figures. The input is a `Figure`; the output is an SVG document or an ASCII plot.

Read `figure.py` first. This package knows nothing about regression.

    figure.py   The data model: a figure and its layers.
    axis.py     The range and the ticks of an axis.
    layout.py   What both renderers share: projection, clipping, and truncation of labels.
    svg.py      The SVG renderer, with the colours and markers.
    text.py     The ASCII renderer, for a terminal.
"""
