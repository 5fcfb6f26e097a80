"""Parse ISO 8601 dates as days since 1970-01-01.

Other formats are recognized only so that they can be reported, because they can be ambiguous:
01/03/2024 may be in January or in March.
"""

import re
from datetime import date

EPOCH = date(1970, 1, 1)
SECONDS_PER_DAY = 86_400
DECIMAL_PLACES = 12  # of the fraction of a day that represents a time

ISO_DATE_PATTERN = re.compile(
    r"(\d{4})-(\d\d)(?:-(\d\d)"  # year, month, day
    r"(?:[T ]([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d(?:\.\d{1,9})?))?"  # hours, minutes, seconds
    r" ?(?:Z|UTC|([-+])(\d\d):?(\d\d)?)?)?)?"  # UTC offset
)
MONTH_REGEX = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
OTHER_DATE_PATTERN = re.compile(
    r"(?:[a-z]{3,9},? )?"  # the day of the week
    r"(?:\d\d?([-/.])\d\d?\1(?:\d\d){1,2}"  # 31/03/2024
    r"|\d{4}([-/.])\d\d?\2\d\d?"  # 2024/03/31
    r"|\d\d?/\d{4}"  # 03/2024
    rf"|\d\d?[-/. ]*{MONTH_REGEX}(?:[-/, ]*\d{{2,4}})?"  # 31 Mar 2024
    rf"|{MONTH_REGEX}[-/ ]\d\d?(?:[a-z]{{2}})?,? \d{{4}}"  # March 31st, 2024
    rf"|{MONTH_REGEX}[-/ ]\d{{2,4}})"  # Mar-24
    r"(?:,?[T ]\d\d?:\d\d.*)?",  # the time
    re.IGNORECASE,
)


def parse_iso_date(cell: str) -> str | None:
    """Return the days since EPOCH as a decimal literal, or None if `cell` is not an ISO date.

    >>> [parse_iso_date(cell) for cell in ("1970-02", "1970-01-02T12:00Z", "2023-02-29")]
    ['31', '1.500000000000', None]
    """
    match = ISO_DATE_PATTERN.fullmatch(cell)
    if not match:
        return None
    year, month, day, hours, minutes, seconds, zone_sign, zone_hours, zone_minutes = match.groups()
    try:
        whole_days = (date(int(year), int(month), int(day or 1)) - EPOCH).days
    except ValueError:
        return None
    if hours is None:
        return str(whole_days)
    utc_seconds = int(hours) * 3600 + int(minutes) * 60 + float(seconds or 0)
    if zone_sign:
        offset_seconds = int(zone_hours) * 3600 + int(zone_minutes or 0) * 60
        utc_seconds -= offset_seconds if zone_sign == "+" else -offset_seconds
    scale = 10**DECIMAL_PLACES
    scaled_days = whole_days * scale + round(utc_seconds / SECONDS_PER_DAY * scale)
    integer_part, fractional_part = divmod(abs(scaled_days), scale)
    return f"{'-' if scaled_days < 0 else ''}{integer_part}.{fractional_part:0{DECIMAL_PLACES}}"


def is_non_iso_date(cell: str) -> bool:
    """Whether `cell` is a date in a format that `parse_iso_date` does not support."""
    return not ISO_DATE_PATTERN.fullmatch(cell) and bool(OTHER_DATE_PATTERN.fullmatch(cell))
