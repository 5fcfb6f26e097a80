"""P-values and intervals. The expected decimals come from statsmodels and scikit-learn."""

import json
import math
import random

import pytest
from pytest import approx

from purelr.data.parsing.table import read_table
from purelr.data.selection import SelectionOptions, select_dataset
from purelr.fitting.fit import fit_model
from purelr.fitting.options import FitOptions
from support import LOGISTIC_X, LOGISTIC_Y, ROOT, fit_json, format_csv_columns

A = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
B = [2, 1, 5, 3, 9, 4, 4, 8, 6, 12, 7, 9]
Y = [3, 1, 6, 5, 12, 6, 9, 11, 9, 19, 11, 17]
LINEAR_CSV = format_csv_columns(a=A, b=B, y=Y)
LOGISTIC_CSV = format_csv_columns(a=A, b=B, y=[0, 0, 0, 1, 0, 0, 1, 0, 1, 1, 1, 0])
SOFTMAX_CSV = format_csv_columns(a=A, b=B, y="pqprqprqrpqr")
FEATURE_OPTIONS = ("--features", "a,b")


def to_approx(expected):
    """Wrap each number in `expected` to compare equal at six significant digits. Keep None."""
    if isinstance(expected, dict):
        return {key: to_approx(value) for key, value in expected.items()}
    if isinstance(expected, list):
        return list(map(to_approx, expected))
    return None if expected is None else approx(expected, rel=1e-6, abs=0)


def flatten_values(value):
    """Return the numbers in nested dicts and lists, in order."""
    if not isinstance(value, (dict, list)):
        return [value]
    items = value.values() if isinstance(value, dict) else value
    return [number for item in items for number in flatten_values(item)]


@pytest.mark.parametrize("method", ["auto", "normal-equations", "gradient-descent"])
def test_linear_fit_matches_statsmodels(purelr, method):
    report = fit_json(purelr, LINEAR_CSV, *FEATURE_OPTIONS, "--method", method)
    assert report["p_values"] == to_approx(
        {"intercept": 0.37803274, "a": 0.028379336, "b": 7.3987876e-5}
    )
    endpoints = [-2.6832494, 1.1231557, 0.055813682, 0.78668117, 0.81861909, 1.6243313]
    assert flatten_values(report["intervals"]) == to_approx(endpoints)
    assert report["odds_ratios"] is None
    assert report["metrics"] == {
        "r_squared": to_approx(0.95176427),
        "rmse": to_approx(math.sqrt(15.190235 / 12)),
        "adjusted_r_squared": to_approx(0.94104522),
        "residual_sd": to_approx(1.2991551),
        "residual_sum_of_squares": to_approx(15.190235),
        "degrees_of_freedom": 9,
        "f_statistic": to_approx(88.791843),
        "f_p_value": to_approx(1.1889396e-6),
        "vif": to_approx({"a": 2.2109851, "b": 2.2109851}),
    }


def test_linear_fit_without_intercept_uses_uncentred_r_squared(purelr):
    report = fit_json(purelr, LINEAR_CSV, *FEATURE_OPTIONS, "--no-intercept")
    assert report["p_values"] == to_approx({"a": 0.033950193, "b": 3.8873342e-5})
    keys = ["r_squared", "adjusted_r_squared", "f_statistic", "f_p_value", "vif"]
    expected = [0.98724817, 0.9846978, 387.10055, 3.3718073e-10, None]
    assert [report["metrics"][key] for key in keys] == to_approx(expected)


def test_dropped_term_costs_no_degree_of_freedom(purelr):
    csv_text = format_csv_columns(a=A, twice=[2 * a for a in A], b=B, y=Y)
    report = fit_json(purelr, csv_text, "--features", "a,twice,b")
    assert (report["p_values"]["twice"], report["intervals"]["twice"]) == (None, None)
    assert report["p_values"]["b"] == to_approx(7.3987876e-5)
    assert report["metrics"]["f_statistic"] == to_approx(88.791843)
    assert report["metrics"]["vif"] == to_approx({"a": 2.2109851, "b": 2.2109851})


def test_vif_of_polynomial_fit_is_none(purelr):
    assert fit_json(purelr, LINEAR_CSV, *FEATURE_OPTIONS, "--degree", 2)["metrics"]["vif"] is None


def test_confidence_and_prediction_margins_match_statsmodels():
    table = read_table(LINEAR_CSV.encode(), "t")
    dataset = select_dataset(table, SelectionOptions(features=["a", "b"])).training_set
    result = fit_model(dataset, FitOptions())
    a, b = map(float, result.model.basis.centres)
    assert set(map(len, result.uncertainty.covariance_factors)) == {len(result.term_names)}
    (margins,) = result.uncertainty.compute_interval_half_widths([[1, 20 - a, 3 - b]])
    assert margins == to_approx((17.19961013 - 11.30932723, 17.89207166 - 11.30932723))


@pytest.mark.parametrize("method", ["auto", "gradient-descent"])
def test_logistic_fit_matches_statsmodels(purelr, method):
    report = fit_json(purelr, LOGISTIC_CSV, *FEATURE_OPTIONS, "--method", method)
    assert flatten_values(report["p_values"]) == to_approx([0.23885375, 0.14924805, 0.41644009])
    endpoints = [-5.0579669, 1.2607071, -0.16647306, 1.0938561, -0.90252372, 0.37348349]
    assert flatten_values(report["intervals"]) == to_approx(endpoints)
    assert flatten_values(report["odds_ratios"]) == to_approx([0.14977368, 1.5899324, 0.76757421])
    assert report["metrics"] == {
        "accuracy": 9 / 12,
        "baseline": 7 / 12,
        "confusion": [[6, 1], [2, 3]],
        "precision": 3 / 4,
        "recall": 3 / 5,
        "auc": to_approx(27 / 35),
        "deviance": to_approx(13.372844),
        "null_deviance": to_approx(16.300638),
        "aic": to_approx(19.372844),
    }


def test_softmax_fit_relative_to_first_class_matches_statsmodels(purelr):
    report = fit_json(purelr, SOFTMAX_CSV, *FEATURE_OPTIONS)
    assert flatten_values(report["p_values"]["q"]) == to_approx(
        [0.69918541, 0.46241935, 0.64642267]
    )
    assert flatten_values(report["p_values"]["r"]) == to_approx(
        [0.53514389, 0.10310015, 0.18868293]
    )
    assert report["intervals"]["r"]["a"] == to_approx([-0.18698222, 2.0343843])
    assert report["metrics"] == {
        "accuracy": 0.5,
        "baseline": 1 / 3,
        "confusion": [[2, 1, 1], [2, 1, 1], [0, 1, 3]],
        "deviance": to_approx(33.338874 - 12),
        "null_deviance": to_approx(24 * math.log(3)),
        "aic": to_approx(33.338874),
    }


def test_null_deviance_without_intercept_assumes_equal_probabilities(purelr):
    report = fit_json(purelr, LOGISTIC_CSV, *FEATURE_OPTIONS, "--no-intercept")
    assert report["metrics"]["null_deviance"] == approx(24 * math.log(2))


def test_perfect_fit_has_zero_width_intervals(purelr):
    report = fit_json(purelr, format_csv_columns(x=[1, 2, 4], y=[2, 4, 8]))
    assert report["p_values"] == {"intercept": None, "x": 0}
    assert report["intervals"] == {"intercept": [0, 0], "x": [2, 2]}
    assert (report["metrics"]["adjusted_r_squared"], report["metrics"]["f_statistic"]) == (1, None)


def test_uncorrelated_feature_has_p_value_one(purelr):
    report = fit_json(purelr, format_csv_columns(x=[-1, 0, 1], y=[2, 5, 2]))
    assert (report["p_values"]["x"], report["metrics"]["f_p_value"]) == (1, 1)
    assert (report["metrics"]["f_statistic"], report["metrics"]["adjusted_r_squared"]) == (0, -1)


@pytest.mark.parametrize(
    "csv_text, options",
    [(LINEAR_CSV, [*FEATURE_OPTIONS, "--l2", 1]), (format_csv_columns(x=[1, 3], y=[2, 5]), [])],
    ids=["penalty", "no degrees of freedom"],
)
def test_linear_fit_without_residual_variance_has_no_inference(purelr, csv_text, options):
    report = fit_json(purelr, csv_text, *options)
    assert [report[key] for key in ("std_errors", "p_values", "intervals")] == [None] * 3
    keys = ["adjusted_r_squared", "residual_sd", "degrees_of_freedom", "f_statistic", "vif"]
    assert [report["metrics"][key] for key in keys] == [None] * 5


def test_unconverged_descent_has_no_p_values(purelr):
    options = [*FEATURE_OPTIONS, "--method", "gradient-descent", "--max-iter", 5]
    linear, logistic = (
        fit_json(purelr, LINEAR_CSV, *options),
        fit_json(purelr, LOGISTIC_CSV, *options),
    )
    assert (linear["p_values"], linear["metrics"]["f_statistic"]) == (None, None)
    assert (logistic["p_values"], logistic["metrics"]["aic"]) == (None, None)


def test_penalized_classifier_has_odds_ratios_but_no_aic(purelr):
    report = fit_json(purelr, LOGISTIC_CSV, *FEATURE_OPTIONS, "--l2", 1)
    assert report["odds_ratios"]["a"] == approx(math.exp(report["coefficients"]["a"]))
    assert (report["p_values"], report["metrics"]["aic"]) == (None, None)


def test_separable_classes_have_no_odds_ratios(purelr):
    report = fit_json(purelr, format_csv_columns(x=[1, 3, 4, 7], y=[0, 0, 1, 1]))
    assert (report["odds_ratios"], report["metrics"]["aic"]) == (
        {"intercept": None, "x": None},
        None,
    )


@pytest.mark.parametrize("divisor", [1000, -1000])
def test_odds_ratio_outside_float_range_is_none(purelr, divisor):
    report = fit_json(purelr, format_csv_columns(x=[x / divisor for x in LOGISTIC_X], y=LOGISTIC_Y))
    assert report["odds_ratios"] == {"intercept": approx(1 / 3), "x": None}


def test_quasi_separating_level_alone_has_no_std_error(purelr):
    # The expected values are those of a fit without the one row of site C.
    report = fit_json(purelr, (ROOT / "tests/data/inputs/rare_level.csv").read_text())
    assert report["status"] == "quasi-separable" and "error: site[C]." in report["notes"][0]
    expected_errors = {
        "intercept": 1.1661048,
        "site[B]": 0.80135991,
        "site[C]": None,
        "hours": 0.1611335,
    }
    assert report["std_errors"] == to_approx(expected_errors)
    assert report["coefficients"]["hours"] == to_approx(0.514945)
    assert [report[key]["site[C]"] for key in ("p_values", "intervals", "odds_ratios")] == [
        None
    ] * 3
    assert report["metrics"]["aic"] == approx(report["metrics"]["deviance"] + 8)


def test_quasi_separating_baseline_level_removes_std_errors_of_all_levels(purelr):
    csv_text = (ROOT / "tests/data/inputs/rare_level.csv").read_text().replace("C,", "0C,")
    expected_errors = {"intercept": None, "site[A]": None, "site[B]": None, "hours": 0.1611335}
    assert fit_json(purelr, csv_text)["std_errors"] == to_approx(expected_errors)


def test_softmax_class_absent_from_level_alone_has_no_std_error(purelr):
    # With one 0/1 feature, a weight's variance is the sum of 1/count over the cells it compares.
    report = fit_json(purelr, format_csv_columns(x=[0] * 6 + [1] * 3, y="pqqrrr" + "ppq"))
    assert report["std_errors"] == {
        "q": to_approx({"intercept": math.sqrt(3 / 2), "x": math.sqrt(3)}),
        "r": to_approx({"intercept": math.sqrt(4 / 3), "x": None}),
    }


@pytest.mark.parametrize("row_count", [40, 6000])
def test_inference_on_random_data_matches_statsmodels_and_sklearn(purelr, row_count):
    sm, sklearn_metrics = (
        pytest.importorskip("statsmodels.api"),
        pytest.importorskip("sklearn.metrics"),
    )
    rng = random.Random(row_count)
    a, b = (
        [rng.gauss(50, 9) for _ in range(row_count)],
        [rng.randrange(5) for _ in range(row_count)],
    )
    y = [(p - 50) / 20 - q / 9 + rng.gauss(0, 1) for p, q in zip(a, b, strict=True)]
    labels, X = [int(value > 0) for value in y], [[1, *row] for row in zip(a, b, strict=True)]
    for target, expected_fit in [
        (y, sm.OLS(y, X).fit()),
        (labels, sm.Logit(labels, X).fit(disp=0)),
    ]:
        report = fit_json(purelr, format_csv_columns(a=a, b=b, y=target))
        assert flatten_values(report["p_values"]) == to_approx(list(expected_fit.pvalues))
        assert flatten_values(report["intervals"]) == to_approx(list(expected_fit.conf_int().flat))
    probabilities = expected_fit.predict()
    assert [report["metrics"][key] for key in ("aic", "auc", "precision", "recall")] == to_approx(
        [
            expected_fit.aic,
            sklearn_metrics.roc_auc_score(labels, probabilities),
            sklearn_metrics.precision_score(labels, probabilities > 0.5),
            sklearn_metrics.recall_score(labels, probabilities > 0.5),
        ]
    )


def test_advertising_inference_matches_textbook(purelr, reference):
    # An Introduction to Statistical Learning, tables 3.4 and 3.6.
    report = json.loads(purelr("fit", reference / "course/Advertising.csv", "--json").out)
    assert round(report["p_values"]["Newspaper"], 4) == 0.8599
    metrics = report["metrics"]
    assert (round(metrics["residual_sd"], 2), round(metrics["f_statistic"])) == (1.69, 570)
