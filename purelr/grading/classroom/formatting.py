"""Format points and user-supplied text for the output files and the terminal.

Only control characters are escaped. Other invisible characters, such as the joiners in Persian and
the wide space in a Japanese name, are part of the writing and are kept.
"""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

# These move the cursor, start a line, reverse the text's direction, or have no UTF-8 encoding.
CONTROL_PATTERN = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH_REGEX = rf"(?:{'|'.join(MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
BOOLEANS = ("true", "false")
# The characters and words of which a number, an amount, a date or a time consists.
VALUE_PATTERN = re.compile(
    rf"(?i)(?:[-+\d .,:/()%$€£]|(?<=[\d.])[et](?=[-+\d])|[ap]m|{MONTH_REGEX})+"
)
MAX_VALUE_LENGTH = 100
NUMBER_PATTERN = re.compile(r"(?i)([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d{1,3})?)(%?)")
SHORT_INTEGER_PATTERN = re.compile(r"0|[1-9][0-9]{0,10}")  # Excel saves 12 digits as 1.23457E+11


def escape_line(text: str) -> str:
    r"""Return `text` as one line, with every control character escaped.

    >>> print(escape_line("two\nlines"))
    two\nlines
    """
    return CONTROL_PATTERN.sub(lambda match: ascii(match[0])[1:-1], text)


def escape_multiline(text: str) -> str:
    """Return `text` with LF line endings, tabs expanded, and other control characters escaped."""
    return "\n".join(map(escape_line, re.split(r"\r\n|\r|\n", text.expandtabs())))


def format_points(points: float) -> str:
    """Return `points` with at most six decimal places and no trailing zeros.

    >>> format_points(2.50), format_points(10), format_points(-0.0)
    ('2.5', '10', '0')
    """
    return f"{points + 0.0:.6f}".rstrip("0").rstrip(".")  # adding 0.0 turns -0.0 into 0.0


def format_score_cell(score: float | None) -> str:
    """Return the CSV cell for `score`, which is empty if there is no score yet."""
    return "" if score is None else format_points(score)


def format_excel_csv(rows: Iterable[Iterable[str]]) -> str:
    """Return `rows` as CSV with a byte order mark, without which Excel misreads UTF-8.

    A cell with any common separator is quoted, because a spreadsheet may split on all of them.
    """

    def quote_cell(cell: str) -> str:
        return '"' + cell.replace('"', '""') + '"' if re.search('[,;\t\r\n"]', cell) else cell

    return "\ufeff" + "".join(",".join(map(quote_cell, row)) + "\r\n" for row in rows)


def is_converted_by_spreadsheet(text: str) -> bool:
    """Whether a spreadsheet may read `text` as a number, date, time or Boolean, and rewrite it.

    >>> [is_converted_by_spreadsheet(text) for text in ("007", "1e3", "mar1", "true", "7", "s1")]
    [True, True, True, True, False, False]
    """
    text = unicodedata.normalize("NFKC", text).strip()
    if len(text) > MAX_VALUE_LENGTH or SHORT_INTEGER_PATTERN.fullmatch(text):
        return False
    has_digit = any(map(str.isdigit, text))
    return text.casefold() in BOOLEANS or (has_digit and bool(VALUE_PATTERN.fullmatch(text)))


def parse_spreadsheet_number(text: str) -> Decimal | None:
    """Return the number that a spreadsheet may read from `text`, or None if there is none.

    >>> [str(parse_spreadsheet_number(text)) for text in ("007", "(106)", "2,50", "50%", "a")]
    ['7', '-106', '2.50', '0.50', 'None']
    """
    digits = re.sub(r"\A\((.*)\)\Z", r"-\1", text.strip()).replace(",", ".")
    match = NUMBER_PATTERN.fullmatch(digits)
    if not match:
        return None
    return Decimal(match[1]).scaleb(-2) if match[2] else Decimal(match[1])
