"""The syntax of one cell: a missing value, a number, or a quantity (a number with a unit)."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Literal

CellKind = Literal["missing", "number", "text"]

# The missing-value tokens of people, R, pandas, SQL, SAS, SPSS and Excel. Case is ignored.
DEFAULT_NA_VALUES = (
    "", "?", ".", "na", "n/a", "nan", "null", "<na>", "\\n",
    "#n/a", "#null!", "#div/0!", "#value!", "#num!", "#ref!",
)  # fmt: skip
MAX_QUANTITY_LENGTH = 99  # characters

GROUPING_CHARS = " '’\xa0\u202f\u2009"  # these can only separate thousands: 1 200 and 1'200
# The first alternative is Indian digit grouping, in which 120000 is 1,20,000.
INTEGER_REGEX = rf"\d\d?(?:,\d\d)+,\d\d\d|\d+(?:[.,{GROUPING_CHARS}]\d\d\d)*"
NUMBER_PATTERN = re.compile(rf"[-+−]?(?:(?:{INTEGER_REGEX})(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?")
NUMBER_NORMALIZATION = str.maketrans("−", "-", GROUPING_CHARS)
FULL_WIDTH_TO_ASCII = str.maketrans("０１２３４５６７８９．，－＋％￥", "0123456789.,-+%¥")

CURRENCY_SYMBOLS = "$€£¥₹₩₽₺₪฿₫₦₱"
CURRENCY_REGEX = rf"[A-Z]{{0,2}}\$|[{CURRENCY_SYMBOLS}]|USD|EUR|GBP|CHF|INR|Rs\.?|kr\.?"
# Letters or symbols, such as kg, %, °C, km/h, /month or m2, but not the suffix of 1st or 2nd.
UNIT_REGEX = (
    rf"(?!(?:st|nd|rd|th)\b)(?:/?[^\W\d_]|[%‰°\"″{CURRENCY_SYMBOLS}])[^\d(),;\t|]{{0,19}}[23]?"
)


def classify_cell(cell: str) -> CellKind:
    """Classify `cell` as "missing", "number" or "text", ignoring currency symbols and % signs."""
    cell = cell.strip()
    if cell.lower() in DEFAULT_NA_VALUES:
        return "missing"
    return "number" if NUMBER_PATTERN.fullmatch(cell.strip(f"{CURRENCY_SYMBOLS}% ")) else "text"


def has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def are_numeric_codes(labels: Iterable[str]) -> bool:
    """Whether all non-missing `labels` are numbers, and there is at least one such label."""
    non_missing = [label for label in set(labels) if label.lower() not in DEFAULT_NA_VALUES]
    return bool(non_missing) and all(map(NUMBER_PATTERN.fullmatch, non_missing))


@cache
def compile_quantity_pattern() -> re.Pattern[str]:
    """Return the pattern whose groups are a quantity's sign, currency, number and unit.

    It is compiled on first use, because that takes a millisecond and most tables never need it.
    """
    spaces = "[ \xa0\u202f\u2009]*"
    return re.compile(
        rf"([-+−]?)({CURRENCY_REGEX}|){spaces}({NUMBER_PATTERN.pattern}){spaces}({UNIT_REGEX}|)"
    )


def split_number_and_unit(cell: str) -> tuple[str, str] | None:
    """Return (number text, unit), or None unless `cell` is a number with an optional unit.

    The unit is "" if `cell` is a plain number.

    >>> [split_number_and_unit(cell) for cell in ("-$1,200.50", "($5)", "1 200 kg", "red")]
    [('-1,200.50', '$'), ('-5', '$'), ('1200', 'kg'), None]
    """
    if not cell.isascii():
        cell = cell.translate(FULL_WIDTH_TO_ASCII)
    if NUMBER_PATTERN.fullmatch(cell):
        return cell.translate(NUMBER_NORMALIZATION), ""
    if len(cell) > MAX_QUANTITY_LENGTH:
        return None
    if ("(" in cell or "-" in cell) and (quantity := parse_accounting_format(cell)):
        return quantity
    if not any(map(str.isdigit, cell)) or (
        cell[0].isalpha() and not re.match(CURRENCY_REGEX, cell)
    ):
        return None  # a label, such as red or class1
    match = compile_quantity_pattern().fullmatch(cell)
    if not match:
        return None
    sign, currency, number, unit = match.groups()
    return (sign + number).translate(NUMBER_NORMALIZATION), f"{currency} {unit}".strip()


def parse_accounting_format(cell: str) -> tuple[str, str] | None:
    """Return the number and currency of a cell in Excel's Accounting format, or else None.

    That format writes a negative amount in parentheses, and zero as a dash.

    >>> [parse_accounting_format(cell) for cell in ("$ (1,200)", "$ -", "(1)")]
    [('-1,200', '$'), ('0', '$'), None]
    """
    if is_currency(currency := cell.strip("- ")):
        return "0", currency
    match = re.fullmatch(r"([^()\d+−-]*)\(([^()+−-]+)\)([^()\d]*)", cell)
    if not match:
        return None
    number, unit = split_number_and_unit("".join(match.groups())) or ("", "")
    return (f"-{number}", unit) if is_currency(unit) else None


def is_currency(unit: str) -> bool:
    return bool(unit and re.fullmatch(CURRENCY_REGEX, unit))


def is_same_unit(unit: str, other_unit: str) -> bool:
    """Whether the units are equal, ignoring a plural "s" after two or more characters.

    So "year" matches "years", but "m" does not match "ms". Case matters: "mW" is not "MW".
    """
    shorter, longer = sorted([unit, other_unit], key=len)
    return unit == other_unit or (len(shorter) > 1 and longer == shorter + "s")
