"""Excluding ids, names and unsupported dates from the default features."""

import pytest

from data.fit_helpers import fit_input_file, join_diagnostics
from support import fit_json, format_csv_columns, get_error_message


def test_mostly_numeric_code_column_is_excluded(purelr):
    tickets = [f"PC {n}" if n % 4 == 0 else n * n for n in range(60)]
    report = fit_json(purelr, format_csv_columns(ticket=tickets, x=range(60), y=range(60)))
    assert list(report["coefficients"]) == ["intercept", "x"]
    assert "ticket" in report["notes"][0]


def test_column_over_level_limit_is_excluded_or_rejected(purelr):
    text = format_csv_columns(who=[f"p{n % 300}" for n in range(900)], x=range(900), y=range(900))
    assert list(fit_json(purelr, text)["coefficients"]) == ["intercept", "x"]
    assert "300 different" in get_error_message(purelr("fit", "-", "--features", "who", stdin=text))
    assert "300 different" in get_error_message(purelr("fit", "-", "--target", "who", stdin=text))


def test_feature_named_index_or_with_51_levels_is_kept(purelr):
    assert list(fit_input_file(purelr, "index_feature.csv")["coefficients"]) == [
        "intercept",
        "year",
        "index",
    ]
    assert len(fit_input_file(purelr, "states.csv")["coefficients"]) == 1 + 50 + 1


def test_serial_number_is_excluded_unless_requested(purelr):
    report = fit_input_file(purelr, "srno.csv")
    assert list(report["coefficients"]) == [
        "intercept",
        "x",
    ]
    assert "Sr. No is left out" in join_diagnostics(report)
    assert "Sr. No" in fit_input_file(purelr, "srno.csv", "--features", "1,2")["coefficients"]


@pytest.mark.parametrize(
    "name, values, is_kept",
    [
        ("customer_id", ["1021.0", "877.0", "5310.0", "12.0", "", "90.0"], False),
        ("PatientID", [17, 4, 99, 23, 8, 51], False),
        ("Roll No.", [17, 4, 99, 23, 8, 51], False),
        ("student", [4, 2, 1, 3, 6, 5], False),
        ("Nr", [1, 2, 3, 4, 5, 6], False),
        ("index", [0, 1, 3, 4, 7, 8], False),
        ("index", [100, 102, 105, 110, 111, 120], True),
        ("NO", [0.4, 1.5, 0.2, 2.8, 1.1, 0.9], True),
        ("id", [0.4, 1.5, 0.2, 2.8, 1.1, 0.9], True),
        ("paid", [17, 4, 99, 23, 8, 51], True),
        ("student", [0, 1, 1, 0, 0, 1], True),
        ("dose", [1, 2, 3, 4, 5, 6], True),
        ("id_number", [17, 4, 99, 23, 8, 51], False),
        ("ID_cliente", [17, 4, 99, 23, 8, 51], False),
        ("Account No", [17, 4, 99, 23, 8, 51], False),
        ("customer_id", [17, 4, 99, 23, 23, 51], False),  # one was entered twice
        ("...1", [1, 2, 3, 4, 5, 6], False),
        ("week_number", [1, 2, 3, 4, 5, 6], True),
        ("loan", [1700, 400, 9900, 2300, 800, 5100], True),
        ("index", [2, 1, 3, 4, 3, 5], True),
        ("Unnamed: 0", [0, 1, 2, 0, 1, 2], False),
    ],
)
def test_id_exclusion_requires_matching_name_and_values(purelr, name, values, is_kept):
    report = fit_json(
        purelr, format_csv_columns(**{name: values}, x=[3, 1, 4, 1, 5, 9], y=[2, 7, 1, 8, 2, 8])
    )
    assert (name in report["coefficients"]) == is_kept
    assert is_kept or (
        f"{name} is left out" in join_diagnostics(report) and report["rows_used"] == 6
    )


@pytest.mark.parametrize("template", ["0{}/02/2024", "{}.2.24", "2024/02/0{}", "{} Feb 2024"])
def test_non_iso_dates_are_excluded_unless_categorical(purelr, template):
    days, xs = [template.format(n) for n in (1, 2, 1, 2, 1, 2)], [3, 1, 4, 1, 5, 9]
    text = format_csv_columns(day=days, x=xs, y=range(6))
    report = fit_json(purelr, text)
    assert list(report["coefficients"]) == [
        "intercept",
        "x",
    ]
    assert "year-month-day" in join_diagnostics(report)
    assert "year-month-day" in get_error_message(
        purelr("fit", "-", "--features", "day", stdin=text)
    )
    assert len(fit_json(purelr, text, "--categories", "day")["coefficients"]) == 3


def test_repeated_id_is_kept_as_number_with_warning(purelr):
    report = fit_json(purelr, format_csv_columns(x=[3, 1, 4, 1], shop_id=[7, 7, 9, 9], y=range(4)))
    assert "shop_id" in report["coefficients"]
    assert "(--categories)" in join_diagnostics(report)
