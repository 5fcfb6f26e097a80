"""Utilities that several packages share. They import nothing else from purelr.

Plain values go in, and text or validated data comes out. Read diagnostics.py first.

    diagnostics.py   messages about a user's input, suggested option changes, and input errors
    formatting.py    numbers, values, lists, tables and paragraphs as text
    document.py      the blocks of a report or a lesson, rendered as text or HTML
    schema.py        validation of parsed JSON
    csv_output.py    CSV that is safe to open in a spreadsheet
"""
