"""Format numbers, values, lists, tables and paragraphs as text."""

__lazy_modules__ = ["textwrap", "unicodedata"]

import reprlib
import sys
import textwrap
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

LINE_WIDTH = 80


def format_number(value: float | None, digits: int = 4) -> str:
    """Format `value` with `digits` significant digits, or as "-" if it is None.

    A magnitude below 1e12 keeps every digit of its integer part, even beyond `digits`.

    >>> [format_number(value) for value in (3.14159, 180796.06, 0.00001234, -0.0, None)]
    ['3.142', '180796', '1.234e-05', '0', '-']
    """
    if value is None:
        return "-"
    value = float(value) + 0.0  # adding 0 turns −0.0 into 0.0
    if 10 ** (digits - 1) <= abs(value) < 1e12:
        return f"{value:.0f}"
    return f"{value:.{digits}g}"


def format_count(count: int, noun: str, plural: str = "") -> str:
    """Return the count, followed by the singular or plural noun.

    >>> format_count(1, "row"), format_count(2930, "row"), format_count(2, "class", "classes")
    ('1 row', '2,930 rows', '2 classes')
    """
    return f"1 {noun}" if count == 1 else f"{count:,} {plural or noun + 's'}"


def format_list(names: Iterable[str], max_items: int = 12) -> str:
    """Join the first `max_items` of `names` with commas, and append a count of any others.

    >>> format_list(["a", "b", "c", "d"], max_items=2)
    'a, b and 2 more'
    """
    names = list(names)
    suffix = f" and {len(names) - max_items:,} more" if len(names) > max_items else ""
    return ", ".join(names[:max_items]) + suffix


class ValueFormatter(reprlib.Repr):
    """Formats nested values as `repr` does, but with `format_float` for every float.

    A collection is abbreviated after `max_items` items, and below `max_depth` levels.

    >>> ValueFormatter(format_number, max_items=2).repr({"b": (2 / 3,), "a": [1, 2, 3]})
    "{'b': (0.6667,), 'a': [1, 2, …]}"
    """

    def __init__(
        self,
        format_float: Callable[[float], str],
        max_items: int = sys.maxsize,
        max_depth: int = sys.maxsize,
    ) -> None:
        super().__init__()
        self.format_float = format_float
        self.fillvalue = "…"
        self.maxlevel = max_depth
        self.maxlist = self.maxtuple = self.maxdict = self.maxset = self.maxfrozenset = max_items
        self.maxstring = self.maxlong = self.maxother = sys.maxsize

    def repr_float(self, value: float, level: int) -> str:
        return self.format_float(value)

    def repr_dict(self, value: dict[object, object], level: int) -> str:
        """Format the dict `value` with its keys in insertion order, instead of sorted."""
        max_items = self.maxdict if level > 0 else 0
        items = [
            f"{self.repr1(key, level - 1)}: {self.repr1(item, level - 1)}"
            for key, item in islice(value.items(), max_items)
        ]
        if len(value) > max_items:
            items.append(self.fillvalue)
        return "{" + ", ".join(items) + "}"


def truncate_text(text: str, max_length: int) -> str:
    """Return `text`, or its first `max_length` characters and an ellipsis if it is longer."""
    return text if len(text) <= max_length else f"{text[:max_length]}…"


def escape_unprintable(text: str) -> str:
    r"""Escape every unprintable character, so that `text` cannot forge another line of output.

    >>> print(escape_unprintable("two\nlines"))
    two\nlines
    """
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def make_names_unique(names: Iterable[str]) -> list[str]:
    """Return `names`, with apostrophes appended to each duplicate until it is unique.

    >>> make_names_unique(["x", "y", "x", "x"])
    ['x', 'y', "x'", "x''"]
    """
    unique_names: dict[str, None] = {}
    last_variants: dict[str, str] = {}  # where each name's search resumes, to keep it linear
    for name in names:
        variant = last_variants.get(name, name)
        while variant in unique_names:
            variant += "'"
        unique_names[variant], last_variants[name] = None, variant
    return list(unique_names)


def format_table(
    rows: Sequence[Sequence[str]],
    right_aligned: Sequence[bool] | None = None,
    gap: str = "   ",
    indent: str = "",
    rule: bool = False,
) -> list[str]:
    """Return the lines of a table. Every row must have the same number of cells.

    `right_aligned` has a flag for each column, and by default is true for all but the first.
    With `rule`, a line of dashes follows the first row.

    >>> format_table([["term", "weight"], ["x", "0.5"]])
    ['term   weight', 'x         0.5']
    """
    widths = [max(map(get_display_width, column)) for column in zip(*rows, strict=True)]
    if right_aligned is None:
        right_aligned = [index > 0 for index in range(len(widths))]
    if rule:
        rows = [rows[0], ["-" * width for width in widths], *rows[1:]]
    lines = []
    for row in rows:
        cells = []
        for cell, width, is_right_aligned in zip(row, widths, right_aligned, strict=True):
            padding = " " * (width - get_display_width(cell))
            cells.append(padding + cell if is_right_aligned else cell + padding)
        lines.append((indent + gap.join(cells)).rstrip())
    return lines


def get_display_width(text: str) -> int:
    """Return the width in terminal columns: 2 per CJK character, and 0 per combining accent."""
    if text.isascii():
        return len(text)
    spacing_chars = [char for char in text if not unicodedata.combining(char)]
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in spacing_chars)


def wrap_text(
    text: str, initial_indent: str = "", subsequent_indent: str = "", width: int = LINE_WIDTH
) -> list[str]:
    """Wrap `text` at whitespace into lines of at most `width` characters, including the indent.

    A token that is too long, such as a path, is not split, so its line exceeds `width`.
    """
    line = initial_indent + text
    if len(line) <= width and text.isprintable() and text[-1:].strip():
        return [line]  # textwrap would change nothing, and is slow to import
    return textwrap.wrap(
        text,
        width,
        initial_indent=initial_indent,
        subsequent_indent=subsequent_indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
