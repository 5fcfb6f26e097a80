"""Finding the statements that no answer needs."""

import random

import pytest

from purelr.grading.submission.slicing import find_unneeded_statements
from purelr.grading.submission.statements import compile_node, parse_cell


def slice_code(code):
    """Return the statements of `code`, and the set of those that `double` does not need."""
    statements = parse_cell("a.py", code, compile_node)
    return statements, find_unneeded_statements([statements], {"double"})


@pytest.mark.parametrize(
    "needed_code",
    [
        "T = {}\nfor k in range(9):\n    T[k] = 2 * k",
        "T = []\nT += range(0, 18, 2)",
        "import random\nT = [6] * 9\nrandom.shuffle(T)",
        "T = []\ndef fill(t): t.extend(range(0, 18, 2))\nfill(T)",
        "def set_up():\n    global T\n    T = [6] * 9\ndef main(): set_up()\nmain()",
        "try:\n    from math import prod\nexcept ImportError:\n    pass\nT = [prod([2, 3])] * 9",
        "a, b = 2, 3\nT = [a]\nT = [T[0] * b] * 9",
        "T = [[]] * 9\nfor row in T[:1]: row.append(6)",
        "f = lambda: K\nK = 6\nT = [f()] * 9",
    ],
)
def test_find_unneeded_statements_keeps_code_that_builds_a_global(needed_code):
    demo_calls = ["print(double(3), T)", "y = double(4)", "assert double(1)", "double(T)"]
    code = "\n".join([needed_code, "def double(x): return T[x]", *demo_calls])
    statements, unneeded = slice_code(code)
    assert unneeded == set(statements[-len(demo_calls) :])


def test_skipping_unneeded_statements_preserves_result_of_random_programs():
    rng = random.Random(0)
    templates = ["{} = [len({})]", "{} += {}", "{}.append(sum({}))", "{}[0] = len({})", "{} = {}"]
    templates += ["grow({}); print({})", "def get(): return {} + {}", "{} = get() + {}"]
    templates += ["for item in [{}, {}]: item.append(0)", "{} = get(); print({})"]
    preamble = "a = [1]\nb = [2]\nc = [3]\ndef grow(t): t.append(1)\ndef get(): return a\n"
    for _ in range(500):
        lines = [rng.choice(templates).format(*rng.choices("abc", k=2)) for _ in range(6)]
        code = preamble + "\n".join(lines) + "\ndef double(): return get()"
        statements, unneeded = slice_code(code)
        full_namespace, sliced_namespace = {"print": id}, {"print": id}
        exec(code, full_namespace)
        for statement in statements:
            if statement not in unneeded:
                exec(statement.code, sliced_namespace)
        assert sliced_namespace["double"]() == full_namespace["double"](), code
