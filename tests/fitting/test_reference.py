"""NIST's certified values, and statsmodels' fits of the data that courses use."""

import json

import pytest
from pytest import approx

from purelr import LinearRegression
from support import count_correct_digits

NIST_DATASETS = ["norris", "pontius", "noint1", "noint2", "filip", "longley"]
NIST_DATASETS += [f"wampler{k}" for k in range(1, 6)]


def count_min_correct_digits(actual, certified):
    """Return the number of correct digits in the least accurate of the `actual` values."""
    assert len(actual) == len(certified)
    return min(map(count_correct_digits, actual, certified))


@pytest.mark.parametrize("name", NIST_DATASETS)
def test_nist_fit_matches_certified_values(purelr, reference, name):
    case = json.loads((reference / "nist/certified.json").read_text())[name]
    path = reference / f"nist/{name}.csv"
    options = ["--degree", case["degree"], *["--no-intercept"] * (not case["intercept"])]
    report = json.loads(purelr("fit", path, "--json", *options).out)
    assert count_min_correct_digits(report["coefficients"].values(), case["estimates"]) >= 14
    assert count_min_correct_digits(report["std_errors"].values(), case["std_errors"]) >= 14
    assert count_correct_digits(report["metrics"]["r_squared"], case["r_squared"]) >= 14
    assert count_correct_digits(report["metrics"]["residual_sd"], case["residual_sd"]) >= 14

    rows = [[*map(float, line.split(","))] for line in path.read_text().split()[1:]]
    model = LinearRegression(degree=case["degree"], fit_intercept=case["intercept"])
    model.fit([row[:-1] for row in rows], [row[-1] for row in rows])
    first_term_index = 0 if case["intercept"] else 1
    assert count_min_correct_digits(model.weights_[first_term_index:], case["estimates"]) >= 13
    assert count_min_correct_digits(model.std_errors_[first_term_index:], case["std_errors"]) >= 12


def flatten_table(table):
    """Flatten {class: {term: value}} to {(class, term): value}. Return a flat `table` as it is."""
    if not all(isinstance(row, dict) for row in table.values()):
        return table
    return {(label, term): value for label, row in table.items() for term, value in row.items()}


@pytest.mark.parametrize("index", range(20))
def test_course_data_fit_matches_statsmodels(purelr, reference, index):
    case = json.loads((reference / "course/expected.json").read_text())[index]
    options = ["--target", case["target"], "--features", ",".join(map(str, case["features"]))]
    options += ["--positive", case["positive"]] if "positive" in case else []
    report = json.loads(purelr("fit", reference / "course" / case["file"], "--json", *options).out)
    assert report["status"] == case.get("expect", "converged")
    assert report["rows_used"] == case["rows_used"]
    if case["coefficients"] is None:
        assert (report["std_errors"], report["metrics"]["accuracy"]) == (None, 1)
    else:
        for key in ("coefficients", "std_errors"):
            assert flatten_table(report[key]) == approx(flatten_table(case[key]), rel=1e-8, abs=0)


def test_advertising_report_prints_textbook_weights(purelr, reference):
    output = purelr("fit", reference / "course/Advertising.csv").out
    assert "Sales = 2.939 + 0.04576 TV + 0.1885 Radio - 0.001037 Newspaper" in output
