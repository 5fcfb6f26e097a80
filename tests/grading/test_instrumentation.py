import ast

import pytest

from purelr.grading.instrumentation import instrument_tree


def run_instrumented(source):
    """Return the namespace after running `source`, and the number of calls to the hook."""
    calls = []
    namespace = {"hook": lambda: calls.append(None) or True}
    exec(compile(instrument_tree(ast.parse(source), "hook"), "<test>", "exec"), namespace)
    return namespace, len(calls)


@pytest.mark.parametrize(
    "source, result, call_count",
    [
        ("r = 0\nfor i in range(3):\n    for j in range(2):\n        r += 1", 6, 9),
        ("r = 4\nwhile r:\n    r -= 1", 0, 4),
        ("r = [i for i in range(5) if i % 2]", [1, 3], 5),
        ("def f(n):\n    return n and f(n - 1)\nr = f(3)", 0, 4),
        ("def f():\n    'Text.'\nf()\nr = f.__doc__", "Text.", 1),
    ],
)
def test_hook_runs_once_per_iteration_and_call(source, result, call_count):
    namespace, actual_count = run_instrumented(source)
    assert (namespace["r"], actual_count) == (result, call_count)


def test_original_tree_is_not_mutated():
    source = "def f(xs):\n    while xs:\n        xs = [x for x in xs if x]"
    tree = ast.parse(source)
    instrument_tree(tree, "hook")
    assert ast.unparse(tree) == source
