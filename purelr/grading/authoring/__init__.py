"""Compile an instructor's assignment file, and write the handout that students receive.

The input is an assignment file: reference solutions, each with its task, cases and known mistakes.
The outputs are a validated spec (../spec.py), which is all that the later stages need, and the
files of a handout.

Read assignment.py first: it defines every name that an instructor uses.

    assignment.py           the decorators, `Mistake` and `Assignment`
    loading.py              executes an assignment file, and reports any error as one message
    validation.py           the constraints on an assignment, each with its error message
    reproducibility.py      verifies that another process draws the same cases
    build.py                runs the reference solutions on the cases, to build the spec
    cases.py                draws the arguments of each case, and calls a function on them
    mutants.py              the outcomes of known mistakes: alone, in pairs, and in a callee
    source_inspection.py    reads and edits the source of a function
    dependency_analysis.py  finds the imports, constants and helpers that a function needs
    workbook.py             each exercise's task, stub and solution, rendered as workbook.py
    notebook.py             the same, rendered as a Jupyter notebook
    handout.py              all the files of a handout; student.md is the template of its README
    zipapp.py               purelr.pyz, with all of purelr or only the checker
"""
