"""Render the course as one HTML file. The input is the lessons and the built-in assignment.

Read `document.py` first, with `page.html`, which is the template and has the fixed messages.

    document.py    Assembles the page from the template, lessons, styles, scripts and data.
    article.py     Renders one lesson, block by block.
    widgets.py     Renders the figures that have sliders.
    exercises.py   Renders the exercises, and exports their data for the scripts.
    markup.py      Renders prose, code, editors and buttons.
    mathml.py      Renders formulas.
    pyodide.py     Pins the version of Pyodide (CPython for browsers), and embeds it on request.
    in_browser.py  Runs inside Pyodide: checks an answer, or runs an example.
    scripts/       The page's JavaScript. Each file's first comment states its job.
    styles/        The page's CSS.

The scripts check nothing themselves. `scripts/python.js` sends the code to a Web Worker, where
`in_browser.py` calls the same checker as `purelr check`.
"""
