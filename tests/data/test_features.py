"""Encoding labels as levels and indicator columns."""

from pytest import approx

from data.fit_helpers import fit_input_file
from support import fit_json, format_csv_columns


def test_no_intercept_gives_every_level_a_weight(purelr):
    report = fit_input_file(
        purelr, "nointercept.csv", "--no-intercept"
    )  # R's lm(y ~ 0 + lab + dose)
    expected = {"lab[A]": 50.27, "lab[B]": 60.19, "dose": 1.965}
    assert report["coefficients"] == approx(expected, abs=0.006)


def test_no_intercept_removes_baseline_of_first_varying_feature_only(purelr):
    text = format_csv_columns(same="kkkk", a="ppqq", b="stst", y=[1, 3, 11, 13])
    report = fit_json(purelr, text, "--no-intercept")
    assert report["coefficients"] == approx({"a[p]": 1, "a[q]": 11, "b[t]": 2})


def test_code_with_zero_fraction_matches_level_and_na_value(purelr):
    text = format_csv_columns(code=["1", "1", "1.0", "2.0", "2.0", "9.0"], y=[1, 2, 3, 6, 8, 100])
    report = fit_json(purelr, text, "--categories", "code", "--missing", "9")
    assert report["coefficients"] == {"intercept": 2, "code[2.0]": 5}


def test_integer_levels_are_sorted_numerically(purelr):
    report = fit_json(
        purelr, format_csv_columns(hour=[10, 2, 1, 9] * 2, y=range(8)), "--categories", "hour"
    )
    assert list(report["coefficients"]) == ["intercept", "hour[2]", "hour[9]", "hour[10]"]
