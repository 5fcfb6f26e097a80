"""Study material: the lessons, the trace of a fit, and plots.

The input is a lesson's name or a fitted model. The output is text, SVG or HTML; only `cli` prints.
Read lessons/ first.

    lessons/           the Markdown of each lesson, its parser, and the code of its figures
    blocks.py          the block types that lessons add to those of `common.document`
    repl.py            runs an example as the interactive interpreter would
    resources.py       reads purelr's own files, and turns its functions into code listings
    text_renderer.py   renders a lesson for the terminal
    page/              renders all the lessons and exercises as one web page
    applications/      three small programs that are also lessons: diagnosis, sentiment and faces
    plotting/          renders a figure as SVG or as text
    plots.py           builds the figures of a fitted model
    trace.py           formats the recorded steps of a fit, for `purelr fit --trace`
    penguins.svg       the image at the top of the main README
"""
