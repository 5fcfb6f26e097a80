"""`purelr fit`: read a table, fit a model to it, and print a report."""

__lazy_modules__ = [
    "purelr.data.transform",
    "purelr.fitting.results.serialization",
    "purelr.fitting.trace_records",
    "purelr.study.plots",
    "purelr.study.plotting.svg",
    "purelr.study.plotting.text",
    "purelr.study.trace",
]

import argparse
import os

from ..common.diagnostics import Diagnostic, InputError, InvalidOptionError, OptionFormatter
from ..data.features import Dataset
from ..data.parsing.table import Table
from ..data.selection import Selection, SelectionOptions, select_dataset
from ..data.transform import build_test_set, validate_columns_for_headerless_fit
from ..fitting.fit import add_holdout_metrics, fit_model
from ..fitting.options import METHODS, FitOptions
from ..fitting.results import report
from ..fitting.results.result import FitError, FitResult
from ..fitting.results.serialization import encode_column_format, serialize_model
from ..fitting.trace_records import FitTrace
from ..study.plots import build_fit_figures
from ..study.plotting.svg import render_svg
from ..study.plotting.text import render_text
from ..study.trace import format_trace
from . import atomic_write, suggestions, tables, terminal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `purelr fit` to `parser`.

    No option has a default here, so that a suggested command repeats only what the user typed.
    """
    parser.usage = "%(prog)s DATA [options]"
    add = parser.add_argument_group("choosing columns, by name or by number from 1").add_argument
    add("--target", metavar="COLUMN", help="what to predict (default: the last column)")
    for flag, help_text in [
        ("--features", "what to predict from (default: the rest, but not ids)"),
        ("--exclude", "columns to leave out"),
        ("--categories", "columns to read as labels, exactly as typed"),
    ]:
        add(flag, action="append", metavar="A,B", help=help_text)
    tables.add_table_arguments(parser)

    add = parser.add_argument_group("the model").add_argument
    add("--model", choices=["linear", "logistic"], help="default: logistic for text, 0/1 or -1/1")
    add("--positive", metavar="LABEL", help="the label that counts as 1; all others count as 0")
    add("--degree", type=int, metavar="N", help="add powers and products up to degree N")
    add("--no-intercept", action="store_true", help="fit no constant term")
    add("--l2", type=float, metavar="L", help="add L/2 times the squared weights to the cost")
    add("--standardise", action="store_true", help="apply --l2 and --learning-rate to scaled data")

    add = parser.add_argument_group("finding the weights").add_argument
    add("--method", choices=METHODS, metavar="NAME", help=f"one of: {', '.join(METHODS)}")
    add("--learning-rate", type=float, metavar="A", help="the step size of a descent")
    add("--start", type=parse_weights, metavar="W0,W1,...", help="the first weights of a descent")
    add("--max-iter", type=int, metavar="N", help="the most steps, or passes over the data")

    add = parser.add_argument_group("testing").add_argument
    add("--holdout", type=float, metavar="FRACTION", help="keep rows back, and score on them")
    add("--seed", type=int, metavar="N", help="picks the rows to hold out (default: 0)")
    add("--test", metavar="FILE", help="score the fit on another table")

    add = parser.add_argument_group("output").add_argument
    add("--trace", action="store_true", help="show the working, as on paper")
    add("--plot", nargs="?", const="", metavar="FILE.svg", help="draw the fit, here or in a file")
    add("--save", metavar="FILE", help="keep the model, for `purelr predict`")
    add("--json", action="store_true", help="print JSON instead of the report")


def run_command(args: argparse.Namespace) -> int:
    """Fit and report a model. Return the exit status: 1 if the fit did not converge, or else 0."""
    option_formatter = suggestions.make_option_formatter("fit", args, ["data"])
    try:
        validate_file_options(args)
        table = tables.load_table(args.data, args)
        selection = select_dataset(table, build_selection_options(args, table))
        if args.test is not None:
            selection = attach_test_set(selection, table, args)
        result = fit_selection(selection, args)
    except InputError as error:
        raise ValueError(error.format_inline(option_formatter)) from None

    extra_sections = {"trace": render_trace(result.trace)} if args.trace else {}
    if args.plot is not None:
        extra_sections["plot"] = plot_fit(result, selection.training_set, args.plot)
    if args.save:
        save_model(result, selection, table, args.save)
        extra_sections["saved"] = f"Saved the model in {args.save}."
    print_report(result, selection, extra_sections, option_formatter, as_json=args.json)
    return 1 if result.status == "not-converged" else 0


def parse_weights(text: str) -> list[float]:
    """Parse the comma-separated numbers of --start."""
    try:
        return [float(weight) for weight in text.split(",")]
    except ValueError:  # argparse's own message would name this function
        raise argparse.ArgumentTypeError(f"invalid numbers value: {text!r}") from None


def validate_file_options(args: argparse.Namespace) -> None:
    """Raise ValueError for an invalid or conflicting --test, --plot or --save option.

    An output path that would overwrite an input file is invalid.
    """
    if args.test is not None and args.holdout is not None:
        problem = "and --holdout both give rows to score on. Use only one of them."
        raise InvalidOptionError("test", problem)
    if args.test == args.data == "-":
        raise InvalidOptionError("test", "must be a file, because DATA comes from stdin.")
    stdin_descriptor = 0
    inputs = [stdin_descriptor if path == "-" else path for path in (args.data, args.test) if path]
    output_paths = [path for path in (args.plot, args.save) if path]
    for path in output_paths:
        atomic_write.reject_input_overwrite(path, *inputs)
    if len(set(map(os.path.realpath, output_paths))) < len(output_paths):
        raise InvalidOptionError("plot", "and --save name the same file.")
    if args.plot and not args.plot.lower().endswith(".svg"):
        raise InvalidOptionError("plot", f"writes SVG, so {args.plot} should end in .svg.")


def build_selection_options(args: argparse.Namespace, table: Table) -> SelectionOptions:
    return SelectionOptions(
        target=args.target,
        features=tables.parse_column_names(args.features, table) or None,
        exclude=tables.parse_column_names(args.exclude, table),
        categories=tables.parse_column_names(args.categories, table),
        missing=args.missing or [],
        decimal=args.decimal or "",
        model=args.model,
        positive=args.positive,
        fit_intercept=not args.no_intercept,
        holdout=args.holdout,
        seed=args.seed or 0,
    )


def build_fit_options(args: argparse.Namespace) -> FitOptions:
    names = ("method", "degree", "l2", "standardise", "learning_rate", "max_iter", "start")
    overrides = {name: value for name in names if (value := getattr(args, name)) is not None}
    return FitOptions(
        **overrides,
        fit_intercept=not args.no_intercept,
        record_trace=args.trace,
        report_progress=terminal.show_progress,
    )


def attach_test_set(
    selection: Selection, training_table: Table, args: argparse.Namespace
) -> Selection:
    """Return `selection` with the rows of the --test file as its holdout set."""
    features, target = selection.training_set.features, selection.target
    try:
        test_table = tables.load_table(args.test, args)
        unnamed_column_count = count_unnamed_columns(training_table)
        validate_columns_for_headerless_fit(test_table, unnamed_column_count, features, target.name)
        test_set, notes = build_test_set(test_table, features, target, args.decimal or "")
    except InputError as error:
        message = str(error)
        if error.suggestions:  # dropped, because they would also apply to the training table
            message += " Save the test file in the same way as the fitted one."
        raise InputError(message) from None
    choice = Diagnostic("test", f"The held-out rows are those of {test_table.name}.", "test")
    return selection._replace(
        holdout_set=test_set, choices=[*selection.choices, choice], notes=[*selection.notes, *notes]
    )


def count_unnamed_columns(table: Table) -> int:
    """Return the column count of a table that has no header, or 0 if it has one."""
    return 0 if table.header else table.column_count


def fit_selection(selection: Selection, args: argparse.Namespace) -> FitResult:
    """Fit the training set of `selection`, and score the fit on its holdout set, if any.

    An InputError other than InvalidOptionError is raised again with `selection.notes` appended.
    Unless `args.json`, the trace of the failed fit is printed first, if one was recorded.
    """
    try:
        result = fit_model(selection.training_set, build_fit_options(args))
    except InvalidOptionError:
        raise
    except InputError as error:
        if isinstance(error, FitError) and error.trace and not args.json:
            terminal.print_line(render_trace(error.trace))  # it shows how the fit failed
        notes = selection.notes  # dropped rows or columns may be the cause
        message = " ".join([str(error), *(note.text for note in notes)])
        note_suggestions = [suggestion for note in notes for suggestion in note.suggestions]
        raise InputError(message, *error.suggestions, *note_suggestions) from None
    result = result._replace(notes=[*selection.notes, *result.notes])
    return add_holdout_metrics(result, selection.holdout_set) if selection.holdout_set else result


def render_trace(trace: FitTrace | None) -> str:
    """Return the text of `trace`, or "" if the fit recorded none."""
    return "\n".join(format_trace(trace)) if trace else ""


def plot_fit(result: FitResult, dataset: Dataset, svg_path: str) -> str:
    """Plot the fit, and return the text to print.

    If `svg_path` is "", that text is the plots. Otherwise the plots are written to `svg_path`, and
    the text is a confirmation message.
    """
    figures = build_fit_figures(result, dataset)
    if not svg_path:
        return "\n\n".join(map(render_text, figures))
    atomic_write.write_file(svg_path, render_svg(figures))
    return f"Drew the fit in {svg_path}."


def save_model(result: FitResult, selection: Selection, table: Table, path: str) -> None:
    """Write the fitted model to `path` as JSON, with metadata that describes the fit."""
    metadata = {
        "status": result.status,
        "coefficients": report.get_coefficients(result),
        "choices": [choice.text for choice in selection.choices],
        "target_reading": encode_column_format(selection.target.column_format),
    }
    model = result.model._replace(
        unnamed_column_count=count_unnamed_columns(table), uncertainty=result.uncertainty
    )
    atomic_write.write_file(path, serialize_model(model, metadata))


def print_report(
    result: FitResult,
    selection: Selection,
    extra_sections: dict[str, str],
    option_formatter: OptionFormatter,
    as_json: bool,
) -> None:
    """Print the report as text or JSON. `extra_sections` may have "trace", "plot" and "saved"."""
    if as_json:
        document = report.build_json_report(
            result, option_formatter, selection.choices, selection.dropped_row_count
        )
        terminal.print_json({**document, **extra_sections})
        return
    sections = [
        extra_sections.get("trace"),
        report.format_text_report(result, option_formatter, selection.choices),
        extra_sections.get("plot"),
        extra_sections.get("saved"),
    ]
    terminal.print_line("\n\n".join(filter(None, sections)))
