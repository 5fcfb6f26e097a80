"""Describe how columns were parsed, and warn of values that may have been misinterpreted."""

from collections.abc import Iterator

from ..common.diagnostics import Diagnostic, Suggestion
from ..common.formatting import format_list
from .parsing.columns import Column, ColumnFormat
from .parsing.decimal_separator import OTHER_SEPARATOR, SEPARATOR_NAMES
from .parsing.fixed_point import FixedPointColumn
from .parsing.labels import normalize_label

MAX_LISTED_NAMES = 12
# ±99, ±999, …, which surveys use for a missing value.
COMMON_SENTINELS = {
    sign * (10**digit_count - 1) for digit_count in range(2, 10) for sign in (1, -1)
}


def make_column_format_diagnostics(columns: list[Column]) -> list[Diagnostic]:
    """Return a diagnostic per date, label, unit or separator rule in use, naming its columns."""
    names_by_rule: dict[Diagnostic, list[str]] = {}
    for column in columns:
        for rule in iter_format_diagnostics(column.column_format):
            names_by_rule.setdefault(rule, []).append(column.name)
    return [
        rule._replace(text=f"In {join_with_and(names)}, {rule.text}.")
        for rule, names in names_by_rule.items()
    ]


def iter_format_diagnostics(column_format: ColumnFormat) -> Iterator[Diagnostic]:
    """Yield a diagnostic for each parsing rule of `column_format` that the user should know about.

    The rules concern dates, verbatim labels, units and separators. Each diagnostic's text is a
    clause, not a complete sentence.
    """
    if column_format.kind == "date":
        yield Diagnostic("date", "dates are read as days since 1970-01-01", "categories")
    if column_format.is_verbatim:
        yield Diagnostic("exact", "labels are taken exactly as typed", "categories")
    if column_format.unit:
        clause = f'the unit "{column_format.unit}" is dropped, and each number is taken as written'
        yield Diagnostic("unit", clause, "categories")
    if column_format.has_thousands_separator:
        separator = OTHER_SEPARATOR[column_format.decimal_separator]
        clause = f"a {SEPARATOR_NAMES[separator]} separates thousands, so 1{separator}200 is 1200"
        yield Diagnostic("thousands", clause, "decimal")
    elif column_format.decimal_separator == ",":
        yield Diagnostic("decimal", "the decimal mark is a comma, so 1,5 is 1.5", "decimal")


def join_with_and(names: list[str]) -> str:
    """Format `names` as "a, b and c", or as "a, b, … and 3 more" beyond MAX_LISTED_NAMES."""
    if 1 < len(names) <= MAX_LISTED_NAMES:
        return f"{', '.join(names[:-1])} and {names[-1]}"
    return format_list(names, MAX_LISTED_NAMES)


def collect_column_warnings(columns: list[Column]) -> list[Diagnostic]:
    """Return warnings about sentinel values, YYYYMMDD dates and merged labels in `columns`.

    `columns` must have no missing rows.
    """
    warnings = []
    for name, column_format, values, _ in columns:
        if isinstance(values, FixedPointColumn):
            if column_format.kind == "number" and (sentinel := detect_sentinel_value(values)):
                message = (
                    f"In {name}, {sentinel} is far from every other value. It is used as a number."
                )
                suggestion = Suggestion('If it means "missing"', {"missing": [str(sentinel)]})
                warnings.append(Diagnostic("missing-code", message, suggestions=(suggestion,)))
            if are_yyyymmdd_dates(values):
                message = (
                    f"{name} seems to hold dates, such as {values.numerators[0]}, but they are "
                    "used as plain numbers. To have them read as days, write them like 2024-03-31."
                )
                warnings.append(Diagnostic("digits-of-dates", message))
        elif not column_format.is_verbatim and (groups := find_merged_labels(values)):
            message = (
                f"In {name}, labels that differ only in letter case or spacing count as one: "
                f"{format_list(map(' = '.join, groups))}."
            )
            suggestion = Suggestion("To keep them apart", {"categories": [name]})
            warnings.append(Diagnostic("merged-labels", message, suggestions=(suggestion,)))
    return warnings


def detect_sentinel_value(values: FixedPointColumn) -> int | None:
    """Return a probable missing-value code in `values`, such as 9999, or None.

    The code must be the maximum or minimum, be in COMMON_SENTINELS, and be far from the other
    values. A column with too few rows or distinct values has none.
    """
    numerators, denominator = values
    for extreme in (max(numerators), min(numerators)):
        if extreme % denominator == 0 and extreme // denominator in COMMON_SENTINELS:
            others = set(numerators) - {extreme}
            gap = min((abs(other - extreme) for other in others), default=0)
            if len(others) > 1 and len(numerators) > 5 and gap > 2 * (max(others) - min(others)):
                return extreme // denominator
    return None


def are_yyyymmdd_dates(values: FixedPointColumn) -> bool:
    """Whether every value is an integer in the form YYYYMMDD, with a year from 1900 to 2099."""
    return values.denominator == 1 and all(
        1900 <= value // 10_000 < 2100 and 1 <= value // 100 % 100 <= 12 and 1 <= value % 100 <= 31
        for value in values.numerators
    )


def find_merged_labels(labels: list[str]) -> list[list[str]]:
    """Return each group of distinct labels that normalize to the same level."""
    variants_by_key: dict[str, list[str]] = {}
    for label in sorted(set(labels)):
        variants_by_key.setdefault(normalize_label(label), []).append(label)
    return [variants for variants in variants_by_key.values() if len(variants) > 1]
