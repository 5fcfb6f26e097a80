"""Detect and normalize decimal separators.

1.200 is 1.2 in English and 1200 in German, so other cells must show which separator a column uses.
Every function here takes a column's numbers as one string, joined by CELL_DELIMITER.
"""

import re

from .fixed_point import CELL_DELIMITER

SEPARATOR_NAMES = {".": "point", ",": "comma"}
OTHER_SEPARATOR = {".": ",", ",": "."}  # a decimal separator's thousands separator, and vice versa
INVALID_SEPARATOR = "?"  # replaces a misplaced thousands separator, so that parsing fails
DELETE_DIGITS = str.maketrans("", "", "0123456789")


def detect_decimal_separator(joined_numbers: str) -> str:
    """Return "." or "," if `joined_numbers` unambiguously use it as the decimal separator.

    Return "" if the numbers give evidence for neither separator, or for both.

    >>> [detect_decimal_separator(text) for text in ("1.200", "1.25", "0,125", "1.200.000")]
    ['', '.', ',', ',']
    """
    text = CELL_DELIMITER + joined_numbers + CELL_DELIMITER
    punctuation = text.translate(DELETE_DIGITS)
    proved_separators = []
    for separator, other_separator in OTHER_SEPARATOR.items():
        decimal, thousands = re.escape(separator), re.escape(other_separator)
        proof_regexes = []
        if separator in text:
            proof_regexes += [
                # The digits after the separator are not a group of three.
                rf"\d+{decimal}(\d\d?|\d{{4,}})",
                # The digits before it cannot be the first group of a number.
                rf"(0?|\d{{4,}}|[\d{thousands}]+{thousands}\d\d\d){decimal}\d+",
            ]
        if other_separator * 2 in punctuation:
            # The other separator repeats within one number, which a decimal separator cannot.
            proof_regexes.append(rf"\d+({thousands}\d\d\d?)+{thousands}\d\d\d")
        any_proof = "|".join(proof_regexes)
        if any_proof and re.search(rf"\0[-+]?({any_proof})([eE][-+]?\d+)?\0", text):
            proved_separators.append(separator)
    return proved_separators[0] if len(proved_separators) == 1 else ""


def find_ambiguous_row(joined_numbers: str) -> int | None:
    """Return the index of the first number whose separator is ambiguous, or None if there is none.

    For example, 1.200 is 1.2 with a decimal point and 1200 with a decimal comma.
    """
    separators = "".join(separator for separator in SEPARATOR_NAMES if separator in joined_numbers)
    if not separators:
        return None
    text = CELL_DELIMITER + joined_numbers + CELL_DELIMITER
    match = re.search(rf"\0[-+]?[1-9]\d?\d?[{separators}]\d\d\d\0", text)
    return joined_numbers.count(CELL_DELIMITER, 0, match.start()) if match else None


def normalize_separators(joined_numbers: str, decimal_separator: str) -> str:
    """Remove thousands separators, and make the decimal separator a point.

    A misplaced thousands separator becomes INVALID_SEPARATOR.

    >>> normalize_separators("1.200,5", ","), normalize_separators("1.20,5", ",")
    ('1200.5', '1?20.5')
    """
    thousands_separator = OTHER_SEPARATOR[decimal_separator]
    if thousands_separator in joined_numbers:
        decimal, thousands = re.escape(decimal_separator), re.escape(thousands_separator)
        leading_groups = rf"[1-9]\d?\d?({thousands}\d\d\d)*|[1-9]\d?(,\d\d)+"  # Western or Indian
        grouped = re.compile(rf"[-+]?({leading_groups}){thousands}\d\d\d({decimal}\d*)?")
        joined_numbers = CELL_DELIMITER.join(
            number.replace(
                thousands_separator, "" if grouped.fullmatch(number) else INVALID_SEPARATOR
            )
            for number in joined_numbers.split(CELL_DELIMITER)
        )
    return joined_numbers.replace(",", ".")
