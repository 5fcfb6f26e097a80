import pytest

from purelr.slides import logistic
from support import LOGISTIC_X, LOGISTIC_Y, fit_json, format_csv_columns

LOGISTIC_CSV = format_csv_columns(x=LOGISTIC_X, y=LOGISTIC_Y)
TWO_POINT_CSV = format_csv_columns(x=[1, 5], y=[2, 10])


@pytest.fixture
def trace_fit(purelr):
    """A function that runs `fit --trace` on CSV text, and returns lines with spaces collapsed."""

    def run_fit(csv_text, *options):
        output = purelr("fit", "-", "--trace", *options, stdin=csv_text).out
        return [" ".join(line.split()) for line in output.splitlines()]

    return run_fit


def test_closed_form_shows_sums_and_exact_slope(trace_fit):
    lines = trace_fit(format_csv_columns(x=[0, 1, 3], y=[1, 2, 5.5]))
    assert "Σ 4 8.5 10 18.5" in lines
    assert "= (3 × 18.5 − 4 × 8.5) / (3 × 10 − 4²)" in lines and "= 43/28" in lines


def test_closed_form_sums_timestamps_uncentred(trace_fit):
    lines = trace_fit(format_csv_columns(x=[1700000000 + k for k in range(4)], y=[1, 3, 5, 7]))
    assert "Σ 6800000006 16 11560000020400000014 27200000034" in lines and "= -3399999999" in lines


def test_normal_equations_show_row_operations(trace_fit):
    lines = trace_fit(format_csv_columns(x=[1, 2, 3], y=[1, 2, 4]), "--method", "normal-equations")
    header_index = lines.index("[XᵀX | Xᵀy]")
    assert lines[header_index + 1 : header_index + 3] == ["R1 3 6 | 7", "R2 6 14 | 17"]
    assert "R2 ← R2 − 0.5 R1" in lines and "R2 0 -1 | -1.5" in lines
    assert "θ₀ = (17 − 14 × 1.5) / 6 = -2/3" in lines


def test_normal_equations_add_penalty_on_diagonal(trace_fit):
    assert "R2 6 26.2 | 52" in trace_fit(TWO_POINT_CSV, "--l2", 0.1)
    assert "R2 6 26.8 | 52" in trace_fit(TWO_POINT_CSV, "--l2", 0.1, "--standardise")


def test_per_example_descent_shows_prediction_error_and_weights(trace_fit):
    lines = trace_fit(LOGISTIC_CSV, "--learning-rate", 1)
    assert "1 1 0.5 0.5 0.5 0" in lines and "2 0 0.622459 -0.622459 -0.122459 0" in lines
    assert len(lines) < 70


def test_batch_descent_shows_partial_derivatives(trace_fit):
    csv_text = format_csv_columns(x=[0, 1, 2], y=[0, 2, 1])
    lines = trace_fit(csv_text, "--learning-rate", 0.3, "--max-iter", 1)
    assert "∂J/∂θ₀ = -1, so θ₀ = 0 − 0.3 × (-1) = 0.3" in lines
    assert "y = 0.3 + 0.4 x" in lines


def test_newton_fit_gets_illustrative_descent_and_unchanged_result(purelr):
    csv_text = format_csv_columns(x=[1000 * x for x in LOGISTIC_X], y=LOGISTIC_Y)
    traced_result = fit_json(purelr, csv_text, "--trace")
    assert traced_result.pop("trace").startswith("Per-example descent from w = (0, 0)")
    assert traced_result == fit_json(purelr, csv_text)


def test_failed_fit_still_shows_trace(trace_fit):
    lines = trace_fit("a,b,y\n1,1,1\n", "--learning-rate", 1, "--max-iter", 1)
    assert "1 1 0.5 0.5 0.5 0.5 0.5" in lines


def test_traced_weights_come_from_slides_update(trace_fit, monkeypatch):
    monkeypatch.setattr(logistic, "update", lambda w, x, y, alpha: [7.0, 8.0])
    assert "1 1 0.5 0.5 7 8" in trace_fit(LOGISTIC_CSV)


def test_traced_descent_runs_once_and_ends_at_reported_weights(trace_fit, monkeypatch):
    calls, update = [], logistic.update
    monkeypatch.setattr(logistic, "update", lambda *args: calls.append(args) or update(*args))
    lines = trace_fit(LOGISTIC_CSV, "--learning-rate", 1, "--max-iter", 7)
    assert len(calls) == 7 * len(LOGISTIC_X)
    weights = [line.split()[1] for line in lines if line.startswith(("intercept ", "x "))][-2:]
    assert any(line.startswith(f"After pass 7: w = ({', '.join(weights)})") for line in lines)


def test_standardised_descent_shows_feature_definitions(trace_fit):
    lines = trace_fit(TWO_POINT_CSV, "--method", "gradient-descent")
    assert "x₁ = (x − 3) / 2" in lines and "∂J/∂θ₁ = -4, so θ₁ = 0 − 1 × (-4) = 4" in lines
    assert "y = 0 + 2 x" in lines


def test_diverging_descent_shows_steps(trace_fit):
    lines = trace_fit(TWO_POINT_CSV, "--learning-rate", 1)
    assert "After step 1: θ = (6, 26), cost 4194" in lines  # the errors are 30 and 126


def test_softmax_descent_shows_class_probabilities(trace_fit):
    csv_text = format_csv_columns(x=[2, 1, 4], y="pqr")
    lines = trace_fit(csv_text, "--learning-rate", 3, "--max-iter", 1)
    probabilities, errors = "(0.333333, 0.333333, 0.333333)", "(0.666667, -0.333333, -0.333333)"
    assert f"1 0 {probabilities} {errors} 2 4 -1 -2 -1 -2" in lines
