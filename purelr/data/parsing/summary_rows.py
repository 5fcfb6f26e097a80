"""Detect summary rows, such as Total or Mean, which describe the other rows of a table.

A keyword alone is not proof: Max is also a name, SD a state, and "average" a rating. So the row's
numbers are compared with the statistic that its keyword names.
"""

import math
from contextlib import suppress
from typing import Literal, NamedTuple

from ...common.diagnostics import Diagnostic, InputError
from .cells import split_number_and_unit
from .columns import Column
from .decimal_separator import normalize_separators
from .fixed_point import CELL_DELIMITER, FixedPointColumn
from .labels import normalize_label
from .table import Table
from .type_inference import infer_column

Statistic = Literal[
    "sum", "mean", "median", "stdev", "variance", "std_error", "min", "max", "range", "count",
    "other",
]  # fmt: skip

MAX_SUMMARY_ROWS = 10
MAX_INSPECTED_COLUMNS = 30
KEYWORDS_BY_STATISTIC: dict[Statistic, str] = {
    "sum": "total,totals,grand total,sum,summe,gesamt,totale,totaal,suma,somme,итого,合计,合計",
    "mean": "mean,average,avg,mittelwert,durchschnitt,moyenne,media,média,promedio,среднее,平均",
    "median": "median,médiane,mediana",
    "stdev": "sd,s d,std,stdev,stddev,st dev,std dev,standard deviation,std deviation",
    "variance": "var,variance",
    "std_error": "se,sem,std error,standard error",
    "min": "min,minimum,lowest",
    "max": "max,maximum,highest",
    "range": "range",
    "count": "n,count",
    # These are never verified, so they count only below another summary row.
    "other": "25%,50%,75%,q1,q3,iqr,mode,cv,skewness,kurtosis",
}
STATISTIC_BY_KEYWORD = {
    keyword: statistic
    for statistic, keywords in KEYWORDS_BY_STATISTIC.items()
    for keyword in keywords.split(",")
}
# The keywords of these statistics seldom mean anything else, apart from AMBIGUOUS_KEYWORDS.
COMMON_STATISTICS: tuple[Statistic, ...] = ("sum", "mean", "median")
AMBIGUOUS_KEYWORDS = ("media", "somme", "suma")  # also an industry, a part of France and a surname
PUNCTUATION_TO_SPACES = str.maketrans(".:()_", "     ")


class SummaryLabel(NamedTuple):
    """A cell that may identify its row as a summary."""

    column_index: int
    statistics: list[Statistic]  # what the row's numbers may be
    is_unambiguous: bool  # whether the cell is just a keyword such as Total or Mean


def drop_summary_rows(table: Table) -> tuple[Table, list[Diagnostic]]:
    """Return `table` without its trailing summary rows, and a diagnostic for each dropped row.

    Only the last MAX_SUMMARY_ROWS rows are inspected.
    """
    column_tails = (
        column.rsplit(CELL_DELIMITER, MAX_SUMMARY_ROWS)[1:]
        for column in table.joined_columns[:MAX_INSPECTED_COLUMNS]
    )
    candidates: list[tuple[SummaryLabel, tuple[str, ...]]] = []
    for cells in reversed(list(zip(*column_tails, strict=True))):
        label = find_summary_label(table, cells)
        if label is None:
            break
        candidates.insert(0, (label, cells))
    # Drop the first candidate that is verified, and every candidate below it.
    for index, (label, cells) in enumerate(candidates):
        table_above = table.drop_last_rows(len(candidates) - index)
        if is_summary_row(table_above, label, cells):
            dropped_line_numbers = table.line_numbers[table_above.row_count :]
            return table_above, list(map(make_summary_row_diagnostic, dropped_line_numbers))
    return table, []


def find_summary_label(table: Table, cells: tuple[str, ...]) -> SummaryLabel | None:
    """Return the label that may mark the row `cells` as a summary row, or None if it has none.

    The label is the first cell that is unique in its column of `table` and that names a statistic
    (as "Max" and "Class average" do), is "all" or "overall", or is a blank first cell.
    """
    for column_index, cell in enumerate(cells):
        text = normalize_label(cell.translate(PUNCTUATION_TO_SPACES))
        statistics: list[Statistic]
        is_unambiguous = False
        if statistic := STATISTIC_BY_KEYWORD.get(text):
            statistics = [statistic]
            is_unambiguous = (
                column_index < 3
                and statistic in COMMON_STATISTICS
                and text not in AMBIGUOUS_KEYWORDS
            )
        elif text in ("all", "overall") or (column_index == 0 and not text):
            statistics = ["sum", "mean"]
        else:  # perhaps a phrase, such as "Class average"
            mentioned = [STATISTIC_BY_KEYWORD.get(word) for word in text.split()]
            statistics = [statistic for statistic in COMMON_STATISTICS if statistic in mentioned]
        if statistics and table.get_cells(column_index).count(cell) == 1:
            return SummaryLabel(column_index, statistics, is_unambiguous)
    return None


def is_summary_row(table_above: Table, label: SummaryLabel, cells: tuple[str, ...]) -> bool:
    """Whether the row `cells` summarizes the rows of `table_above`.

    An unambiguous `label` is sufficient if it names a sum, or if its column is not categorical. A
    blank `label` in a numeric column never qualifies. Otherwise the row needs at least one other
    number, and each must match one of `label.statistics` for its column.
    """
    cells_above = [cell for cell in table_above.get_cells(label.column_index) if cell]
    is_numeric = all(map(split_number_and_unit, cells_above))
    is_categorical = len(set(cells_above)) < len(cells_above) and not is_numeric
    if label.is_unambiguous and (label.statistics == ["sum"] or not is_categorical):
        return True
    if is_numeric and not cells[label.column_index]:  # the "label" is only a missing number
        return False
    match_results = []
    for column_index, cell in enumerate(cells):
        if column_index != label.column_index and (quantity := split_number_and_unit(cell)):
            number, _ = quantity
            with suppress(InputError, ValueError, ZeroDivisionError):
                column = infer_column(table_above, column_index)
                match_results.append(matches_statistic(number, label.statistics, column))
    return bool(match_results) and all(match_results)


def matches_statistic(number: str, statistics: list[Statistic], column: Column) -> bool:
    """Whether one of the `statistics` of `column`, rounded to the places of `number`, equals it.

    False if `column` holds labels.
    """
    if not isinstance(column.values, FixedPointColumn):
        return False
    values = [
        value
        for index, value in enumerate(column.values.to_floats())
        if index not in column.missing_rows
    ]
    values_by_statistic = compute_statistics(values)
    separator = column.column_format.decimal_separator or ("," if "," in number else ".")
    number = normalize_separators(number, separator)
    max_rounding_error = 0.5 * 10 ** -len(number.partition(".")[2])
    # A tie counts as a match for a number with decimal places, but not for an integer.
    tolerance = max_rounding_error * (1.001 if "." in number else 0.999)
    return any(
        math.isclose(float(number), expected, abs_tol=tolerance)
        for statistic in statistics
        for expected in values_by_statistic[statistic]
    )


def compute_statistics(values: list[float]) -> dict[Statistic, list[float]]:
    """Map each statistic to its possible results for `values`.

    The variance and the standard deviation have a sample and a population result. Raise
    ZeroDivisionError for fewer than two values.
    """
    values, count = sorted(values), len(values)
    mean = sum(values) / count
    sum_of_squares = sum((value - mean) ** 2 for value in values)
    sample_variance, population_variance = sum_of_squares / (count - 1), sum_of_squares / count
    return {
        "sum": [sum(values)],
        "mean": [mean],
        "median": [(values[count // 2] + values[(count - 1) // 2]) / 2],
        "stdev": [math.sqrt(sample_variance), math.sqrt(population_variance)],
        "variance": [sample_variance, population_variance],
        "std_error": [math.sqrt(sample_variance / count)],
        "min": [values[0]],
        "max": [values[-1]],
        "range": [values[-1] - values[0]],
        "count": [count],
        "other": [],
    }


def find_unlabelled_total_row(columns: list[Column]) -> int | None:
    """Return the index of a last or first row that is the sum of the other rows, or else None.

    The sum must match, and be nonzero, in every numeric column. To rule out a coincidence, the
    result is None with fewer than two numeric columns or six rows.
    """
    numeric_columns = [
        column.values.numerators
        for column in columns
        if isinstance(column.values, FixedPointColumn)
    ]
    if len(numeric_columns) < 2 or len(numeric_columns[0]) < 6:
        return None
    for row_index in (len(numeric_columns[0]) - 1, 0):
        if all(sum(numerators) == 2 * numerators[row_index] != 0 for numerators in numeric_columns):
            return row_index
    return None


def make_summary_row_diagnostic(line_number: int) -> Diagnostic:
    """Return the diagnostic for a summary row that was dropped."""
    message = f"Line {line_number} is left out, because it sums up the other rows."
    return Diagnostic("total", message)
