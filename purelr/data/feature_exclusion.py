"""Detect columns that should not be features, such as ids and names, and warn of borderline ones.

A name alone never excludes a column, because "index" may be a price index. Nor do the values
1, 2, 3, … alone, because they may be doses or days. The name and the values must agree.
"""

from itertools import pairwise

from ..common.diagnostics import Diagnostic
from ..common.formatting import format_count
from .features import MAX_LEVELS
from .parsing.columns import Column
from .parsing.fixed_point import FixedPointColumn
from .parsing.labels import normalize_label

ENTITY_WORDS = (  # what one row may represent
    "account", "applicant", "application", "booking", "case", "client", "customer", "emp",
    "employee", "entry", "individual", "invoice", "item", "line", "loan", "member", "obs",
    "observation", "order", "participant", "passenger", "patient", "person", "phone", "policy",
    "record", "ref", "reference", "reg", "registration", "respondent", "roll", "row", "sample",
    "serial", "sn", "student", "subject", "ticket", "transaction", "user",
)  # fmt: skip
SERIAL_ABBREVIATIONS = ("s", "sl", "sr", "seq", "lfd")  # as in "Sr. No"
NUMBER_WORDS = (
    "#", "n°", "nº", "№", "no", "nr", "num", "number", "numero", "número", "nummer", "номер",
    "序号", "编号", "番号", "index", "idx", "key",
)  # fmt: skip
# "Week number" also counts the rows, but it is the time variable of a trend.
TIME_WORDS = (
    "time", "hour", "day", "week", "month", "quarter", "year", "period", "trial", "attempt",
)  # fmt: skip
MIN_DISTINCT_ID_FRACTION = 0.8  # below 1, because a row may have been entered twice


def diagnose_unsuitable_feature(column: Column, has_row_label_header: bool) -> Diagnostic | None:
    """Return a diagnostic on why `column` is unsuitable as a feature, or None if it is suitable.

    `has_row_label_header` is true if its header cell is one that R or pandas gives to row labels.
    """
    name, values = column.name, column.values
    row_count = len(values.numerators if isinstance(values, FixedPointColumn) else values)
    value_count = row_count - len(column.missing_rows)

    def make_exclusion_diagnostic(kind: str, reason: str) -> Diagnostic:
        """Return a diagnostic for excluding the column, which the `features` option overrides."""
        return Diagnostic(kind, f"{name} is left out, because {reason}.", "features")

    if not value_count:
        return Diagnostic("empty-column", f"{name} is left out, because it has no values.")
    if is_row_identifier(column, has_row_label_header):
        return make_exclusion_diagnostic("row-labels", "it only labels the rows")
    if isinstance(values, FixedPointColumn):
        return None
    if value_count < len(column.missing_rows):
        reason = f"it has a text in only {value_count:,} of {row_count:,} rows"
        return make_exclusion_diagnostic("rare-text", reason)
    level_count = count_levels(column)
    cardinality = f"it has {level_count:,} different texts in {format_count(value_count, 'row')}"
    if is_high_cardinality(level_count, value_count):
        reason = f"{cardinality}, so it holds names or ids rather than categories"
        return make_exclusion_diagnostic("names", reason)
    if level_count > MAX_LEVELS:
        message = f"{name} is left out: {cardinality}, and the limit is {MAX_LEVELS}."
        return Diagnostic("many-levels", message)
    return None


def diagnose_id_like_feature(column: Column, is_first_column: bool) -> Diagnostic | None:
    """Return a diagnostic if a numeric `column` resembles a row number or an id, or else None.

    The row-number test applies only if `is_first_column`.
    """
    name = column.name
    if column.column_format.kind != "number":
        return None
    if is_first_column and is_row_counter(column):
        message = f"{name} goes up by 1 in each row, like a row number. It is used as a feature."
        return Diagnostic("counter", message, "exclude")
    if is_id_name(tokenize_column_name(name)) and extract_integer_values(column):
        message = f"{name} is named like an id, but its values repeat. It is used as a number."
        return Diagnostic("repeated-id", message, "categories")
    return None


def diagnose_high_cardinality(column: Column, row_count: int) -> Diagnostic | None:
    """Return a diagnostic if `column` has too many distinct labels to be categorical, or else None.

    A column of verbatim labels gets no diagnostic, because the user declared it categorical.
    """
    level_count, value_count = count_levels(column), row_count - len(column.missing_rows)
    if column.column_format.is_verbatim or not is_high_cardinality(level_count, value_count):
        return None
    return Diagnostic(
        "rare-levels",
        f"{column.name} is read as labels, not as numbers or dates, and it has {level_count:,} "
        f"different texts in {value_count:,} rows. So the fit can copy single rows, and it looks "
        "better than it is.",
    )


def count_levels(column: Column) -> int:
    """Count the distinct normalized labels in the non-missing rows, or return 0 for numbers."""
    if isinstance(column.values, FixedPointColumn):
        return 0
    labels = {label for row, label in enumerate(column.values) if row not in column.missing_rows}
    return len(set(map(normalize_label, labels)))


def is_high_cardinality(level_count: int, row_count: int) -> bool:
    """Whether `level_count` is so large for `row_count` rows that the labels resemble ids.

    It is if it exceeds both 10 and half of `row_count`, or equals a `row_count` of at least 3.
    """
    return level_count > max(10, row_count / 2) or level_count == row_count > 2


def is_row_identifier(column: Column, has_row_label_header: bool) -> bool:
    """Whether `column` only identifies the rows, as an id or a row number does.

    With `has_row_label_header`, any column qualifies except one of unitless numbers that are not
    all integers. Any other column needs an id-like name, and id-like, unitless integer values.
    """
    if column.column_format.kind != "number" or column.column_format.unit:
        return has_row_label_header
    if has_row_label_header:
        return bool(extract_integer_values(column))
    words = tokenize_column_name(column.name)
    has_ambiguous_name = "".join(words) in ENTITY_WORDS or (
        words[-1] in NUMBER_WORDS and words[0] not in TIME_WORDS
    )
    if not (has_ambiguous_name or is_id_name(words)):
        return False
    values = extract_integer_values(column)
    distinct_values = list(dict.fromkeys(values))
    distinct_count = len(distinct_values)
    if distinct_count <= MIN_DISTINCT_ID_FRACTION * len(values):
        return False
    if is_id_name(words):
        return True

    # With an ambiguous name, such as "index" or "student", the values must also count the rows.
    if distinct_count < len(values) < 20:  # these may be a few ratings, such as 2, 1, 3, 4, 3, 5
        return False
    is_contiguous = max(distinct_values) - min(distinct_values) == distinct_count - 1
    is_counter_with_gaps = (
        distinct_values[0] in (0, 1)
        and distinct_values == sorted(distinct_values)
        and distinct_values[-1] <= 2 * distinct_count
    )
    return is_contiguous or is_counter_with_gaps


def is_row_counter(column: Column) -> bool:
    """Whether `column` is 1, 2, 3, … or 0, 1, 2, …, and has at least five rows."""
    if not isinstance(column.values, FixedPointColumn):
        return False
    numerators, step = column.values  # adding the denominator to a numerator adds 1 to its value
    if len(numerators) < 5:
        return False
    start = numerators[0]
    if start not in (0, step) or numerators[1] != start + step:
        return False
    return numerators == list(range(start, start + step * len(numerators), step))


def extract_integer_values(column: Column) -> list[int]:
    """Return the non-missing values of `column` as ints, or [] unless all are whole numbers."""
    if not isinstance(column.values, FixedPointColumn):
        return []
    all_numerators, denominator = column.values
    numerators = [
        numerator for row, numerator in enumerate(all_numerators) if row not in column.missing_rows
    ]
    if any(numerator % denominator for numerator in numerators):
        return []
    return [numerator // denominator for numerator in numerators]


def tokenize_column_name(name: str) -> list[str]:
    """Split `name` into lower-case tokens, at spaces, ".", "_", "-" and camelCase boundaries.

    >>> tokenize_column_name("customerID"), tokenize_column_name("Customer_id")
    (['customer', 'id'], ['customer', 'id'])
    """
    spaced_name = "".join(
        f" {char}" if previous.islower() and char.isupper() else char
        for previous, char in pairwise(" " + name)
    )
    return spaced_name.lower().translate(str.maketrans("._-", "   ")).split() or [name]


def is_id_name(words: list[str]) -> bool:
    """Whether a tokenized column name denotes an id, such as house_id, customerid or "Roll No."."""
    name = "".join(words)
    if "id" in (words[0], words[-1]) or name in ("rownames", "rowname", "serial"):
        return True
    stems = [name.removesuffix(suffix) for suffix in ("id", *NUMBER_WORDS) if name.endswith(suffix)]
    return any(stem in (*ENTITY_WORDS, *SERIAL_ABBREVIATIONS, "id") for stem in stems)
