"""Diagnostics on column formats and suspicious values."""

import shutil
from datetime import date

import pytest
from pytest import approx

from data.fit_helpers import (
    INPUT_DIRECTORY,
    fit_input_file,
    get_weights,
    join_diagnostics,
    read_input_rows,
    run_suggested_command,
)
from support import fit_json, format_csv_columns, get_error_message, solve_least_squares_exactly


@pytest.mark.parametrize(
    "name, expected_text",
    [
        ("thousands.csv", "thousands"),
        ("dollars.csv", '"$"'),
        ("percent.csv", '"%"'),
        ("units_target.csv", '"kg"'),
    ],
)
def test_units_and_thousands_separators_are_stripped_and_reported(purelr, name, expected_text):
    lines = (INPUT_DIRECTORY / name).read_text().splitlines()[1:]
    rows = [
        [cell.replace(",", "").strip('"$% kg') for cell in line.split(",", 1)] for line in lines
    ]
    expected, _ = solve_least_squares_exactly([[1, x] for x, _ in rows], [y for _, y in rows])
    report = fit_input_file(purelr, name)
    assert (report["model"], get_weights(report)) == ("linear", approx(expected))
    assert expected_text in join_diagnostics(report)


def test_iso_dates_are_fitted_as_days_and_reported(purelr):
    rows = read_input_rows("date_trend.csv")
    X = [[1, (date.fromisoformat(day) - date(1970, 1, 1)).days] for day, _ in rows]
    expected, _ = solve_least_squares_exactly(X, [y for _, y in rows])
    for options in ([], ["--features", "date"]):
        report = fit_input_file(purelr, "date_trend.csv", *options)
        assert get_weights(report) == approx(expected)
        assert "days since 1970-01-01" in join_diagnostics(report)


def test_yyyymmdd_dates_and_clock_times_produce_warnings(purelr):
    days = format_csv_columns(day=[20240130, 20240131, 20240201, 20240202], y=[1, 2, 4, 3])
    assert "seems to hold dates" in fit_json(purelr, days)["notes"][0]
    times = format_csv_columns(at=["08:00", "09:30", "11:00", "12:15"], y=[1, 2, 4, 3])
    assert "read as labels" in fit_json(purelr, times, "--features", "at")["notes"][0]


def test_suggested_command_separates_labels_that_differ_in_case(purelr):
    shutil.copy(INPUT_DIRECTORY / "blood.csv", "my data.csv")
    report = run_suggested_command(
        purelr, get_error_message(purelr("fit", "my data.csv", "--json"))
    )
    assert report["coefficients"] == {"intercept": 10.25, "grp[Aa]": 9.75, "grp[aa]": 19.75}


def test_suggested_command_makes_sentinel_value_missing(purelr):
    rows = [row for row in read_input_rows("code9999.csv") if row[0] != "9999"]
    expected, _ = solve_least_squares_exactly([[1, x] for x, _ in rows], [y for _, y in rows])
    assert get_weights(
        run_suggested_command(purelr, join_diagnostics(fit_input_file(purelr, "code9999.csv")))
    ) == approx(expected)
