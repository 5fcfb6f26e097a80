"""Run each command that a fit suggests, exactly as a user would paste it."""

import json
import random
import re
import shlex
from pathlib import Path

import pytest

from support import LOGISTIC_X, LOGISTIC_Y, ROOT, format_csv_columns

INPUT_DIRECTORY = ROOT / "tests/data/inputs"
TABLES = {
    "line": format_csv_columns(x=[0, 1, 3, 4], y=[1, 2, 2, 7]),
    "years": format_csv_columns(x=[2001, 2003, 2004, 2009], y=[1, 2, 2, 7]),
    "plane": format_csv_columns(a=[0, 1, 3, 4, 6], b=[5, 1, 4, 4, 2], y=[1, 2, 2, 7, 5]),
    "labels": format_csv_columns(x=LOGISTIC_X, y=LOGISTIC_Y),
    "separable": format_csv_columns(x=[0.001, 0.003, 0.004, 0.007], y=[0, 0, 1, 1]),
    **{
        name: (INPUT_DIRECTORY / f"{name}.csv").read_text()
        for name in ("rare_level", "ridge_units", "quasi200")
    },
}


def fit_and_run_suggestions(purelr, csv_text, *options):
    """Return the fit's JSON report, or None for an error, and the report of each suggested fit."""
    Path("my data.csv").write_text(csv_text)
    result = purelr("fit", "my data.csv", "--json", *options)
    report = json.loads(result.out) if result.out else None
    messages = " ".join(report["notes"]) if report else result.err
    suggested_reports = []
    for command in re.findall("run `purelr (.*?)`", messages):
        suggested_result = purelr(*shlex.split(command))
        assert suggested_result.status == 0, (command, suggested_result)
        suggested_reports.append(json.loads(suggested_result.out))
    return report, suggested_reports


@pytest.mark.parametrize(
    "table_name, options, expected_status, expected_suggested_statuses",
    [
        ("line", "--learning-rate 5", None, ["converged", "converged"]),
        ("line", "--learning-rate 0.1 --max-iter 3", "not-converged", ["converged", "converged"]),
        ("years", "--learning-rate 0.1", None, ["converged", "converged"]),
        ("years", "--learning-rate 1e-7 --max-iter 9", "not-converged", ["converged", "converged"]),
        ("line", "--method per-example --learning-rate 9", None, ["settled", "converged"]),
        (
            "labels",
            "--method gradient-descent --learning-rate 99 --max-iter 50",
            "not-converged",
            ["converged", "converged"],
        ),
        ("labels", "--max-iter 1", "not-converged", ["converged"]),
        ("labels", "--method normal-equations", None, ["converged"]),
        ("plane", "--method closed-form --learning-rate 1", None, ["converged"]),
        ("plane", "--method normal-equations --start 1,2,3", None, ["converged"]),
        ("separable", "", "separable", ["converged"]),
        ("separable", "--learning-rate 0.1 --max-iter 2", "not-converged", ["converged"]),
        ("rare_level", "", "quasi-separable", ["converged"]),
        ("quasi200", "--method per-example --max-iter 200", "not-converged", ["converged"]),
    ],
)
def test_suggested_commands_succeed(
    purelr, table_name, options, expected_status, expected_suggested_statuses
):
    report, suggested = fit_and_run_suggestions(purelr, TABLES[table_name], *options.split())
    assert (report and report["status"]) == expected_status
    assert [refit["status"] for refit in suggested] == expected_suggested_statuses


def test_suggested_penalty_on_tiny_values_preserves_fit_quality(purelr):
    _, (penalized,) = fit_and_run_suggestions(purelr, TABLES["ridge_units"], "--degree", 20)
    assert penalized["metrics"]["r_squared"] > 0.98
    _, (penalized,) = fit_and_run_suggestions(purelr, TABLES["separable"])
    assert penalized["metrics"]["accuracy"] == 1


@pytest.mark.parametrize("table_name", ["line", "years", "plane", "labels", "ridge_units"])
def test_suggested_smaller_rate_reduces_excess_cost_tenfold(purelr, table_name):
    report, (smaller_rate, optimum) = fit_and_run_suggestions(
        purelr, TABLES[table_name], "--method", "per-example"
    )
    assert report["status"] == "settled"
    assert 0 <= smaller_rate["cost"] - optimum["cost"] < (report["cost"] - optimum["cost"]) / 10


@pytest.mark.parametrize("seed", range(12))
def test_suggestions_for_random_descent_reach_same_minimum(purelr, seed):
    rng = random.Random(seed)
    xs, scale = [rng.gauss(1, 1) for _ in range(12)], rng.choice([0.01, 1, 1000])
    ys = [x + rng.gauss(0, 2) for x in xs]
    if seed % 2:
        ys = [int(y > 1) for y in ys]
    csv_text = format_csv_columns(x=[x * scale for x in xs], y=ys)
    options = ["--method", "gradient-descent", "--max-iter", 2, "--l2", rng.choice([0, 0.1])]
    options += ["--learning-rate", rng.choice([0.01, 1, 30])]
    report, suggested = fit_and_run_suggestions(purelr, csv_text, *options)
    min_cost = suggested[-1]["cost"]
    assert [refit["cost"] for refit in suggested] == pytest.approx([min_cost] * len(suggested))
    assert report is None or min_cost < report["cost"]


def test_text_report_prints_suggested_command_on_separate_line(purelr):
    Path("separable.csv").write_text(TABLES["separable"])
    lines = purelr("fit", "separable.csv").out.splitlines()
    assert "  purelr fit separable.csv --l2 0.01 --standardise" in lines
