from purelr.study.resources import simplify_function_source

CODE = '''\
def mean(
    xs: list[float], start: float = 0
) -> float:
    """The mean.

    >>> mean([1, 3])
    2.0
    """
    checks.require_examples(
        len(xs)
    )
    # x̄ = 1/N Σ x
    total: float = start
    for x in xs:
        checks.require_label(x)
        total += x  # so far
    return total / len(xs)'''


def test_simplify_function_source_keeps_comments_and_removes_types_docstring_and_guards():
    assert simplify_function_source(CODE).split("\n") == [
        "def mean(xs, start=0):",
        "    # x̄ = 1/N Σ x",
        "    total = start",
        "    for x in xs:",
        "        total += x  # so far",
        "    return total / len(xs)",
    ]
