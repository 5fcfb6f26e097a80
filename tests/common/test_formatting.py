import random
import textwrap

from purelr.common.formatting import ValueFormatter, format_table, make_names_unique, wrap_text


def test_format_table_counts_wide_characters_twice():
    assert format_table([["年龄", "1"], ["age", "22"]], gap=" ") == ["年龄  1", "age  22"]


def test_wrap_text_never_splits_option():
    assert wrap_text("use --learning-rate now", width=10) == ["use", "--learning-rate", "now"]


def test_make_names_unique_handles_existing_primes():
    assert make_names_unique(["x", "x'", "x", "x'"]) == ["x", "x'", "x''", "x'''"]


def test_wrap_text_fast_path_matches_textwrap():
    rng = random.Random(0)
    for _ in range(500):
        text = "".join(rng.choices("ab  \t\n\xa0", k=rng.randrange(6)))
        assert wrap_text(text, initial_indent="- ") == textwrap.wrap(text, initial_indent="- ")


def test_value_formatter_without_limits_matches_repr():
    value = {
        "z": [1.5] * 50,
        "a": ((), (1,), "x" * 500, 10**80, None),
        3: {"b": {"c": [[[[[[[1]]]]]]]}},
    }
    assert ValueFormatter(repr).repr(value) == repr(value)


def test_value_formatter_abbreviates_beyond_its_limits():
    formatter = ValueFormatter(repr, max_items=2, max_depth=2)
    assert formatter.repr({3: [[1]], 2: [{1: 1}], 1: 0}) == "{3: [[…]], 2: [{…}], …}"
