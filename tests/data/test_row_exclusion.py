"""Recognizing missing values, and dropping their rows."""

import json
from pathlib import Path

import pytest
from pytest import approx

from data.fit_helpers import (
    fit_input_file,
    get_weights,
    join_diagnostics,
    read_input_rows,
    run_suggested_command,
)
from support import (
    fit_json,
    format_csv_columns,
    solve_least_squares_exactly,
)


def test_null_target_is_missing_rather_than_class(purelr):
    report = fit_input_file(purelr, "null_label.csv")
    assert (report["classes"], report["rows_used"], report["rows_dropped"]) == (
        ["no", "yes"],
        37,
        3,
    )


def test_dot_is_missing_in_label_and_number_columns(purelr):
    assert list(fit_input_file(purelr, "dot_feature.csv")["coefficients"]) == [
        "intercept",
        "sex[M]",
        "x",
    ]
    rows = [row for row in read_input_rows("dot_number.csv") if row[0] != "."]
    expected, _ = solve_least_squares_exactly([[1, x] for x, _ in rows], [y for _, y in rows])
    assert get_weights(fit_input_file(purelr, "dot_number.csv")) == approx(expected)


@pytest.mark.parametrize("na_value", ["NULL", "null", ".", "#NULL!", "#DIV/0!", "<NA>", r"\N"])
def test_default_na_value_is_missing_in_every_column_kind(purelr, na_value):
    days = [f"2024-01-{n:02}" for n in (1, 9, 4, 7, 2)]
    text = format_csv_columns(
        x=[1, 5, 2, 8, 3, na_value, 1, 1],
        g=[*"aabba", "a", na_value, "b"],
        day=[*days, days[0], days[0], na_value],
        y=range(8),
    )
    report = fit_json(purelr, text)
    assert (report["rows_used"], report["rows_dropped"]) == (5, 3)
    assert list(report["coefficients"]) == ["intercept", "x", "g[b]", "day"]


def test_none_label_is_level_rather_than_missing(purelr):
    report = fit_json(purelr, format_csv_columns(garage=["None", "Large"] * 2, y=[1, 5, 3, 7]))
    assert report["coefficients"] == {"intercept": 6, "garage[None]": -4}


def test_suggested_command_makes_na_a_level(purelr):
    report = run_suggested_command(
        purelr, join_diagnostics(fit_input_file(purelr, "region_na.csv"))
    )
    assert report["rows_used"] == 15
    assert report["coefficients"]["region[NA]"] == approx(29.6)


def test_missing_option_matches_numbers_by_value_and_words_in_any_case(purelr):
    text = format_csv_columns(x=[1, "-99.0", 2, "Refused", 3, 4], y=[2, 5, 4, 1, 6, -99])
    report = fit_json(purelr, text, "--missing", "-99,refused")
    assert (report["coefficients"], report["rows_used"]) == ({"intercept": 0, "x": 2}, 3)


def test_na_stays_missing_among_numeric_codes(purelr):
    text = format_csv_columns(rank=[1, 2, "NA", 1, 2], y=[1, 5, 9, 3, 7])
    report = fit_json(purelr, text, "--categories", "rank")
    assert get_weights(report) == [2, 4]
    assert "real label" not in join_diagnostics(report)


def test_suggested_command_excludes_sparse_column(purelr):
    Path("t.csv").write_text(
        format_csv_columns(a=[3, 1, 4, 1, 5, 9], b=["", 2, "", 7, "", 1], y=range(6))
    )
    report = run_suggested_command(
        purelr, join_diagnostics(json.loads(purelr("fit", "t.csv", "--json").out))
    )
    assert (list(report["coefficients"]), report["rows_used"]) == (["intercept", "a"], 6)
