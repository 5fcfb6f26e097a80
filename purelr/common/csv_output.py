"""Write CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable

FORMULA_PATTERN = re.compile(r"\s*[=+@-]\s*\S")
# A spreadsheet that splits on another separator than the comma starts a cell after each of these
# characters, even within quotes. The pattern matches where an apostrophe goes. It looks past
# existing apostrophes, so that escaping is reversible.
FORMULA_START_PATTERN = re.compile(
    r"""\A(?='*[^\S\t\r\n]*[=+@-]\s*\S)|(?<=[;\t\r\n])(?='*(?:[^\S\t\r\n]|")*[=+@-])"""
)
ESCAPED_START_PATTERN = re.compile(f"(?:{FORMULA_START_PATTERN.pattern})'")


def escape_formula(cell: str) -> str:
    """Prefix an apostrophe to a cell that starts with a formula. The rest is unchanged."""
    return f"'{cell}" if FORMULA_PATTERN.match(cell) else cell


def escape_all_formulas(cell: str) -> str:
    """Insert an apostrophe wherever a formula could start, whichever separator splits `cell`.

    >>> print(escape_all_formulas("=A1;=1+1;more"))
    '=A1;'=1+1;more
    """
    return FORMULA_START_PATTERN.sub("'", cell)


def unescape_all_formulas(cell: str) -> str:
    """Return `cell` without the apostrophes that `escape_all_formulas` inserts."""
    return ESCAPED_START_PATTERN.sub("", cell)


def format_csv(rows: Iterable[Iterable[str]], delimiter: str = ",", end: str = "\r\n") -> str:
    """Return `rows` as CSV text, with `end` after each row. Formulas in cells are not escaped."""
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter, lineterminator=end).writerows(rows)
    return buffer.getvalue()
