"""`purelr` without a command: fit two models to bundled data, and suggest what to run next."""

import argparse

from ..data import bundled
from ..data.features import Dataset
from ..data.selection import SelectionOptions, select_dataset
from ..fitting.fit import fit_model
from ..fitting.options import FitOptions
from ..fitting.results import report
from ..study import plots
from ..study.plotting import text as text_plot
from . import terminal

PLOT_STRIDE = 50  # one house in this many is plotted
SUGGESTED_COMMANDS = {
    "lesson": "read the slides as code, numbers and pictures",
    "handout work": "get exercises; a checker finds your mistakes",
    "fit houses": "see a full report, or fit your own file",
    "--help": "list every command",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add no options: the tour has none."""


def run_command(args: argparse.Namespace) -> int:
    """Print a linear fit with its plot, a logistic fit, and the suggested commands. Return 0."""
    houses = load_training_set("houses", "price", ["size"])
    penguins = load_training_set("penguins", "sex", ["bill_depth_mm", "body_mass_g"])
    linear_fit, logistic_fit = fit_model(houses, FitOptions()), fit_model(penguins, FitOptions())
    plotted_houses = houses.select_rows(list(range(0, linear_fit.row_count, PLOT_STRIDE)))
    plot = text_plot.render_text(
        plots.build_regression_figure(linear_fit.model, plotted_houses), height=7
    )
    program = terminal.get_program_command()
    lines = [
        "purelr: linear and logistic regression, in nothing but Python\n",
        f"A line through {linear_fit.row_count:,} house sales in Ames, Iowa "
        f"(one in {PLOT_STRIDE} is drawn):",
        *report.format_equations(linear_fit),
        *plot.splitlines()[2:-1],  # without the title, the y label and the legend
        f"\nA classifier for {logistic_fit.row_count} Palmer penguins "
        f"({logistic_fit.metrics['accuracy']:.0%} right):",
        *report.format_equations(logistic_fit),
        "\nTry next:",
        *(
            f"  {program} {command:<13} {purpose}"
            for command, purpose in SUGGESTED_COMMANDS.items()
        ),
    ]
    terminal.print_line("\n".join(lines))
    return 0


def load_training_set(table_name: str, target: str, features: list[str]) -> Dataset:
    """Return a dataset of the columns `target` and `features` of the bundled table `table_name`."""
    table = bundled.table(table_name)
    return select_dataset(table, SelectionOptions(target, features)).training_set
