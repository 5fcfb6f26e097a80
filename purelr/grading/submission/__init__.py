"""Turn a student's files, archives and notebooks into source statements. It runs none of them.

The input is a path, or the namespace of a running notebook. The outputs are source files, and the
compiled top-level statements of each. Read reading.py first, and then statements.py.

    entries.py             lists the files in a directory or a zip archive
    reading.py             reads one student's files, within size limits
    files.py               a source file or notebook, and its cells as text
    notebook_namespace.py  recovers source files from the variables of a running notebook
    statements.py          splits a file or a notebook cell into compiled top-level statements
    ipython_magics.py      converts IPython's commands and prompts to Python
    syntax_recovery.py     finds statement boundaries in code that has syntax errors
    slicing.py             finds the statements that no answer needs
    definition_search.py   finds an exercise's code in any cell, comment, block or attachment
    free_text.py           finds written answers in comments and text cells
"""
