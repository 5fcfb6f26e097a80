"""The `purelr fit` command."""

import json
import math
import os
import re
import shlex
from pathlib import Path

import pytest
from pytest import approx

from support import LOGISTIC_X, LOGISTIC_Y, fit_json, format_csv_columns, get_error_message

LOGISTIC_CSV = format_csv_columns(x=LOGISTIC_X, y=LOGISTIC_Y)
LINEAR_CSV = format_csv_columns(x=[0, 1, 2], y=[0, 2, 1])


def test_tour_output_fits_80_by_24_terminal(purelr):
    status, out, _ = purelr()
    assert status == 0
    assert "price = " in out
    assert "P(sex = male)" in out
    assert len(out.splitlines()) <= 24
    assert max(map(len, out.splitlines())) <= 80


def test_logistic_json_report_matches_analytic_values(purelr):
    report = fit_json(purelr, LOGISTIC_CSV)
    assert report.pop("iterations") > 0
    assert "Class 1 is 1, and class 0 is 0 (--positive)." in report.pop("choices")
    weights = {"intercept": -math.log(3), "x": 2 * math.log(3)}
    std_errors = {"intercept": math.sqrt(4 / 3), "x": math.sqrt(8 / 3)}
    cost = math.log(4) - 0.75 * math.log(3)
    expected_metrics = {"accuracy": 0.75, "baseline": 0.5, "confusion": [[3, 1], [1, 3]]}
    expected_metrics |= {
        "precision": 0.75,
        "recall": 0.75,
        "auc": 0.75,
        "aic": approx(16 * cost + 4),
    }
    metrics = report.pop("metrics")
    assert {key: metrics[key] for key in expected_metrics} == expected_metrics
    assert report == {
        "model": "logistic",
        "method": "newton",
        "status": "converged",
        "target": "y",
        "classes": ["0", "1"],
        "coefficients": approx(weights),
        "std_errors": approx(std_errors),
        "p_values": {
            term: approx(math.erfc(abs(weight) / std_errors[term] / 2**0.5))
            for term, weight in weights.items()
        },
        "intervals": {
            term: approx(
                [weight - 1.959964 * std_errors[term], weight + 1.959964 * std_errors[term]]
            )
            for term, weight in weights.items()
        },
        "odds_ratios": approx({"intercept": 1 / 3, "x": 9}),
        "learning_rate": None,
        "rows_used": 8,
        "rows_dropped": 0,
        "cost": approx(cost),
        "notes": [],
    }


def test_text_report_has_equation_coefficients_metrics_and_choices(purelr):
    out = " ".join(purelr("fit", "-", stdin=LINEAR_CSV).out.split())
    for part in [
        "on 3 rows",
        "y = 0.5 + 0.5 x",
        "x 0.5 0.866 0.58",
        "R² 0.2500",
        "model is linear",
    ]:
        assert part in out


def test_separation_warning_precedes_equation(purelr):
    out = purelr("fit", "-", stdin=format_csv_columns(x=[1, 2, 3, 4], y=[0, 0, 1, 1])).out
    assert out.index("separable") < out.index("P(y = 1)")


@pytest.mark.parametrize("positive, sign", [("0", -1), ("1.0", 1)])
def test_positive_option_selects_class_one(purelr, positive, sign):
    assert fit_json(purelr, LOGISTIC_CSV, "--positive", positive)["coefficients"]["x"] == approx(
        sign * 2.1972246
    )


def test_polynomial_terms_are_named_after_columns(purelr):
    options = ["--features", "bill_length_mm,body_mass_g,sex", "--target", "bill_depth_mm"]
    report = json.loads(purelr("fit", "penguins", *options, "--degree", 2, "--json").out)
    assert list(report["coefficients"])[3:] == [
        "sex[male]", "bill_length_mm^2", "bill_length_mm*body_mass_g", "body_mass_g^2"
    ]  # fmt: skip


def test_column_named_intercept_gets_distinct_term_name(purelr):
    report = fit_json(purelr, format_csv_columns(intercept=[0, 1, 2], y=[1, 3, 5]))
    assert report["coefficients"] == {"intercept": 1, "intercept'": 2}


def test_descent_uses_start_learning_rate_and_max_iter(purelr):
    # At θ = (−1, 1) the errors are −1, −2, 0, so the gradient is (−1, −2/3).
    report = fit_json(
        purelr, LINEAR_CSV, "--learning-rate", 0.3, "--start", "-1,1", "--max-iter", 1
    )
    assert report["coefficients"] == approx({"intercept": -0.7, "x": 1.2})
    assert (report["status"], report["iterations"]) == ("not-converged", 1)
    assert fit_json(purelr, LINEAR_CSV, "--start", "0.5,0.5")["iterations"] == 0


def test_holdout_rows_are_seeded_and_excluded_from_fit(purelr):
    text = format_csv_columns(x=range(10), y=[0, 1, 2, 3, 4, 5, 6, 7, 8, 99])
    reports = [fit_json(purelr, text, "--holdout", 0.3, "--seed", seed) for seed in [*range(9), 0]]
    assert reports[0] == reports[-1]
    assert {report["rows_used"] for report in reports} == {7}
    exact_report = next(
        report for report in reports if report["cost"] == 0
    )  # the outlier was held out
    assert exact_report["metrics"]["holdout"]["rmse"] == approx(90 / math.sqrt(3))


@pytest.mark.parametrize(
    "arguments, expected_message",
    [
        ("nothing.csv", "no such file"),
        (".", "."),
        ("houses --target cost", 'no column "cost". It has: size'),
        ("houses --features price", "both a feature and the target"),
        ("houses --method closed-form", "one feature"),
        ("penguins --method normal-equations", "no normal-equations solution"),
        ("penguins --model linear", "needs numbers"),
        ("penguins --positive emperor", "female, male"),
        ("houses --start 1,2", "needs 5 numbers"),
        ("houses --start 1,x", "--start: invalid numbers value: '1,x'"),
        ("houses --l2 nan", "finite"),
        ("houses --holdout 20", "between 0 and 1"),
        ("houses --holdout 0.2 --test houses", "only one"),
        ("houses --test energy", 'energy has no column "price"'),
        ("houses --exclude cost", 'no column "cost"'),
        ("houses --header -1", "--header must"),
        ("houses --degree two", "--degree"),
        ("houses --degree 99", "scikit-learn"),
        ("cancer --degree 4", "46,376 terms is over the limit"),
        ("houses --save no/such/directory.json", "no/such/directory.json"),
    ],
)
def test_invalid_arguments_print_one_error_line(purelr, arguments, expected_message):
    assert expected_message in get_error_message(purelr("fit", *arguments.split()))


@pytest.mark.parametrize("option", ["--save", "--plot"])
def test_output_path_linked_to_input_is_rejected(purelr, option):
    Path("data.csv").write_text(LINEAR_CSV)
    os.link("data.csv", "alias.svg")
    assert "would replace" in get_error_message(purelr("fit", "data.csv", option, "alias.svg"))
    assert Path("data.csv").read_text() == LINEAR_CSV


def test_interrupted_save_keeps_old_file_and_leaves_no_temporary_file(purelr, monkeypatch):
    def raise_interrupt(*_):
        raise KeyboardInterrupt

    Path("m.json").write_text("old")
    monkeypatch.setattr(os, "replace", raise_interrupt)
    assert purelr("fit", "energy", "--save", "m.json") == (130, "", "purelr: interrupted.\n")
    assert (os.listdir(), Path("m.json").read_text()) == (["m.json"], "old")


def test_progress_is_shown_only_on_terminal(purelr, monkeypatch):
    monkeypatch.setattr("purelr.cli.terminal.show_progress.next_update_time", 0)
    assert purelr("fit", "energy").err == ""
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    assert "\rsumming column 1 of" in purelr("fit", "energy").err


def test_control_characters_in_column_name_are_escaped(purelr):
    out = purelr("fit", "-", "--plot", "--trace", stdin=LINEAR_CSV.replace("x", "\x1b[2Jx")).out
    assert "\x1b" not in out
    assert r"\x1b[2Jx" in out


def test_external_test_set_is_parsed_with_training_formats(purelr):
    text = "x;y\n1.000;1,0\n2.000;2,0\n500;0,5\n"
    Path("test.csv").write_text("Y;extra;X\n4;a;3.000\n;b;1\n4;c;5.000\n")
    report = fit_json(purelr, text, "--test", "test.csv")
    holdout_metrics = report["metrics"]["holdout"]
    assert (report["rows_used"], holdout_metrics["rows"], holdout_metrics["rmse"]) == (
        3,
        2,
        approx(1),
    )
    assert "In test.csv: 1 of 3 rows" in report["notes"][0]


def test_external_test_set_is_encoded_with_training_classes(purelr):
    text = format_csv_columns(x=LOGISTIC_X, y=["ny"[y] for y in LOGISTIC_Y])
    Path("test.csv").write_text("x,y\n1,Y\n1,y\n0,y\n")
    holdout_metrics = fit_json(purelr, text, "--test", "test.csv")["metrics"]["holdout"]
    assert holdout_metrics["confusion"] == [[0, 0], [1, 2]]

    Path("test.csv").write_text("x,y\n1,y\n0,maybe\n")
    assert 'line 3: "maybe"' in get_error_message(
        purelr("fit", "-", "--test", "test.csv", stdin=text)
    )
    holdout_metrics = fit_json(purelr, text, "--test", "test.csv", "--positive", "y")["metrics"][
        "holdout"
    ]
    assert holdout_metrics["confusion"] == [[1, 0], [0, 1]]


def test_output_path_equal_to_test_file_is_rejected(purelr):
    Path("test.csv").write_text(LINEAR_CSV)
    options = ["--test", "test.csv", "--save", "test.csv"]
    assert "would replace" in get_error_message(purelr("fit", "-", *options, stdin=LINEAR_CSV))


def test_standardise_applies_penalty_to_unit_variance_columns(purelr):
    # On a standardised column, a penalty of 1 halves the slope, whatever the column's unit is.
    text = format_csv_columns(x=[0, 0.001, 0.002], y=[0, 2, 4])
    report = fit_json(purelr, text, "--l2", 1, "--standardise")
    assert report["coefficients"] == approx({"intercept": 1, "x": 1000})


@pytest.mark.parametrize(
    "text, options",
    [
        (LINEAR_CSV, "--learning-rate 9 --start -1,1 --plot"),
        (LINEAR_CSV, "--method closed-form --degree 2 --target y"),
        (format_csv_columns(x=[1, 2, 3, 4], y=[0, 0, 1, 1]), "--positive 0 --save 'my model.json'"),
        (format_csv_columns(a=[1, 2], b=[5, 3], y=[2, 7]), "--features a --features b --trace"),
    ],
)
def test_every_suggested_command_converges(purelr, text, options):
    Path("it's $5.csv").write_text(text)
    initial_result = purelr("fit", "it's $5.csv", *shlex.split(options))
    error_commands, report_commands = (
        re.findall("`(.+?)`", initial_result.err),
        re.findall("  (purelr .*)", initial_result.out),
    )
    assert error_commands + report_commands
    for command in error_commands + report_commands:
        result = purelr(*shlex.split(command)[1:], "--json")
        assert json.loads(result.out)["status"] == "converged", command
