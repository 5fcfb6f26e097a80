"""Dropping rows such as Total and Mean, but not data that resembles them."""

import pytest
from pytest import approx

from data.fit_helpers import fit_input_file, get_weights, join_diagnostics
from support import fit_json, format_csv_columns


def test_last_row_with_category_named_average_is_kept(purelr):
    text = format_csv_columns(rating=["poor", "good", "poor", "good", "average"], y=[1, 7, 2, 8, 4])
    assert fit_json(purelr, text)["rows_used"] == 5


def test_mean_and_stdev_rows_are_dropped_and_reported(purelr):
    report = fit_input_file(purelr, "avg_row.csv")
    assert report["coefficients"]["hours"] == approx(4.846, abs=5e-4)
    assert report["rows_dropped"] == 2
    assert "Line 8" in join_diagnostics(report)
    assert "Line 9" in join_diagnostics(report)


@pytest.mark.parametrize(
    "labels, last_rows, expected_row_count",
    [
        ("abcd", "Max,9,8", 4),
        ("abcd", "Max,3,5", 5),  # a person
        ("abcd", "SD,3.56,2.75", 4),
        ("abcd", "SD,7,1", 5),  # a state
        ("abcd", "Max,3,5\nTotal,19,24", 5),
        ("abcd", "n,4,4\nMin,1,2\nStd. Dev.,3.6,2.8", 4),
        ("1234", "Total,16,19", 4),
        ("abcd", "Summe:,16,19", 4),
        ("abcd", "Class average,4,4.75", 4),
        ("abcd", "Total (4 shops),16,19", 4),
        ("abcd", "Overall,4.0,4.8", 4),
        ("abcd", ",4,4.75", 4),
        ("abcd", ",5,4.75", 5),  # a name is missing
        ("abcd", "Total Energies,3,5", 5),
        ("abcd", "Phone Pro Max,9,8", 5),
        ("abcd", "Media,3,5", 5),  # an industry
        ("abcd", "Media,4,4.75", 4),
        ("abcd", "count,4,4\nmean,4,4.75\nmin,1,2\n25%,1.75,2.75\n75%,5.25,6.5\nmax,9,8", 4),
    ],
)
def test_labelled_last_row_is_dropped_only_if_statistic_matches(
    purelr, labels, last_rows, expected_row_count
):
    text = format_csv_columns(who=labels, x=[1, 2, 4, 9], y=[2, 3, 6, 8]) + last_rows
    assert fit_json(purelr, text, "--features", "x")["rows_used"] == expected_row_count


def test_unlabelled_total_in_first_row_is_dropped(purelr):
    text = format_csv_columns(area="Wabcdef", x=[23, 3, 1, 4, 1, 5, 9], y=[52, 7, 3, 9, 3, 11, 19])
    report = fit_json(purelr, text)
    assert (get_weights(report), report["rows_used"]) == (
        [1, 2],
        6,
    )
    assert "Line 2 is" in join_diagnostics(report)
