"""`purelr predict`: print a table as CSV, with a saved model's predictions appended."""

import argparse
import io
import sys
from itertools import chain

from ..common.csv_output import FORMULA_START_PATTERN, escape_all_formulas, format_csv
from ..common.diagnostics import InputError
from ..common.formatting import make_names_unique
from ..data.parsing.cells import split_number_and_unit
from ..data.parsing.decoding import MAX_BYTES
from ..data.parsing.fixed_point import FixedPointColumn
from ..data.parsing.table import Table
from ..data.transform import parse_and_encode_features, validate_columns_for_headerless_fit
from ..fitting.results import serialization
from ..fitting.results.model import (
    MAX_INTERVAL_TERMS,
    Model,
    compute_probabilities,
    predict_classes,
)
from . import suggestions, tables, terminal

INTERVAL_COLUMN_NAMES = ["confidence_low", "confidence_high", "prediction_low", "prediction_high"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `purelr predict` to `parser`."""
    parser.add_argument("model", metavar="MODEL", help="a file written by `purelr fit --save`")
    parser.add_argument(
        "--intervals", action="store_true", help="add 95%% confidence and prediction intervals"
    )
    tables.add_table_arguments(parser)


def run_command(args: argparse.Namespace) -> int:
    """Print the table with its predictions to stdout, and diagnostics to stderr. Return 0."""
    option_formatter = suggestions.make_option_formatter("predict", args, ["model", "data"])
    with open(args.model, "rb") as file:
        model = serialization.deserialize_model(file.read(MAX_BYTES), args.model)
    if args.intervals and not model.uncertainty:
        raise ValueError(
            f"{args.model} cannot give intervals. They need a linear fit with standard errors and "
            f"at most {MAX_INTERVAL_TERMS} terms. If it was one, fit and save it again."
        )
    features = model.features
    single_column_name = features[0].name if len(features) == 1 else ""
    try:
        table = tables.load_table(args.data, args, single_column_name)
        validate_columns_for_headerless_fit(
            table, model.unnamed_column_count, features, model.target
        )
        columns, complete_rows = parse_and_encode_features(
            table, features, args.missing or [], args.decimal or ""
        )
    except InputError as error:
        raise ValueError(error.format_inline(option_formatter)) from None

    predictions = format_predictions(model, columns, len(complete_rows), args.intervals)
    predictions_by_row = dict(zip(complete_rows, predictions, strict=True))
    probability_names = [f"P({label})" for label in model.classes]
    added_names = ["prediction", *(INTERVAL_COLUMN_NAMES if args.intervals else probability_names)]
    print_table_with_added_columns(table, added_names, predictions_by_row)
    skipped_line_numbers = [
        number for row, number in enumerate(table.line_numbers) if row not in predictions_by_row
    ]
    if skipped_line_numbers:
        terminal.print_error(
            f"there is no prediction for {len(skipped_line_numbers):,} of {table.row_count:,} "
            f"rows, because a cell is missing. The first is on line {skipped_line_numbers[0]}."
        )
    for note in table.notes:
        terminal.print_error(note.format_inline(option_formatter))
    return 0


def format_predictions(
    model: Model, columns: list[FixedPointColumn], row_count: int, with_intervals: bool
) -> list[list[str]]:
    """Return the text cells for each row: its prediction, and then any further values.

    Those are a classifier's probabilities, or a linear model's interval bounds if `with_intervals`.
    """
    if not row_count:
        return []
    scores = model.compute_scores(columns, row_count)
    if model.classes:
        labels = escape_formulas(model.classes)
        class_indices, probability_rows = predict_classes(scores), compute_probabilities(scores)
        return [
            [labels[class_index], *(f"{probability:.15g}" for probability in probabilities)]
            for class_index, probabilities in zip(class_indices, probability_rows, strict=True)
        ]
    if not (with_intervals and model.uncertainty):
        return [[f"{y:.15g}"] for y in scores[0]]
    margins = model.uncertainty.compute_interval_half_widths(
        model.compute_term_rows(columns, row_count)
    )
    rows = (
        (y, y - mean_margin, y + mean_margin, y - prediction_margin, y + prediction_margin)
        for y, (mean_margin, prediction_margin) in zip(scores[0], margins, strict=True)
    )
    return [[f"{value:.15g}" for value in row] for row in rows]


def print_table_with_added_columns(
    table: Table, added_names: list[str], added_cells_by_row: dict[int, list[str]]
) -> None:
    """Print `table` as CSV, with the columns `added_names` appended.

    `added_cells_by_row` maps a row index to its new cells. Any other row gets blank cells.
    """
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # the locale's encoding may lack some characters
    columns = [escape_formulas(table.get_cells(index)) for index in range(table.column_count)]
    header = escape_formulas(make_names_unique([*table.column_names, *added_names]))
    blank_cells = [""] * len(added_names)
    rows = (
        [*cells, *added_cells_by_row.get(row_index, blank_cells)]
        for row_index, cells in enumerate(zip(*columns, strict=True))
    )
    terminal.print_line(format_csv(chain([header], rows), end="\n").removesuffix("\n"))


def escape_formulas(cells: list[str]) -> list[str]:
    """Return `cells` with spreadsheet formulas escaped. Numbers such as -1.5 are unchanged."""
    return [
        escape_all_formulas(cell)
        if FORMULA_START_PATTERN.search(cell) and not is_spreadsheet_number(cell)
        else cell
        for cell in cells
    ]


def is_spreadsheet_number(cell: str) -> bool:
    """Whether `cell` is a number whose unit, if it has one, is %, $, € or £."""
    quantity = split_number_and_unit(cell)
    return quantity is not None and quantity[1] in ("", "%", "$", "€", "£")
