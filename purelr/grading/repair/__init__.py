"""Automated program repair: search for a few mutations after which an answer passes its cases.

The input is an incorrect answer and some of its exercise's cases. The output is a `Repair` of at
most three lines, or None. The search is deterministic, independent of the subject, needs no
reference solution and never changes a score.

`client.py` runs in the grader. The other modules run in the sandbox as a tool, and importing this
package does not import them. Read `search.py` first.

    client.py               `find_repair`, its result types, and the tool's request and reply
    entry_point.py          the tool's entry point in the sandbox
    editable_statements.py  the top-level statements that an answer depends on
    search.py               best-first search: which mutation to try next, which repair to return
    candidates.py           mutated code, and its progress compared with the code it came from
    mutations/              the mutation operators; add one there to repair another kind of mistake
    syntax_repair.py        text substitutions for a function with a syntax error
    ast_utils.py            queries on syntax trees, and copy-on-write replacement with templates
    evaluator.py            runs a candidate on one case, and accounts for the search's work
    step_budget.py          instruments code so that infinite loops and huge values are interrupted
    profiling.py            the execution profile: which statements run, and with what types
    fitness.py              how close an outcome is to the expected one, and how much a pass proves
    repair_messages.py      the hint, instruction and new text for each line of a repair
    unparser.py             converts a mutated tree to text in the student's own formatting
"""

from .client import LineEdit, Repair, find_repair

__all__ = ["LineEdit", "Repair", "find_repair"]
