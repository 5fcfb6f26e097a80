"""Selection options, and the commands that input errors suggest."""

from pathlib import Path

import pytest

from data.fit_helpers import fit_input_file, get_weights, join_diagnostics, run_suggested_command
from support import fit_json, format_csv_columns, get_error_message


def test_categories_option_accepts_numeric_column_with_comma_in_name(purelr):
    text = '"beds, in all",x,y\n1,0,2\n2,0,3\n3+,0,7\n1,1,4\n'
    options = ["--features", "x,beds, in all", "--categories", "beds, in all"]
    assert list(fit_json(purelr, text, *options)["coefficients"].values()) == [2, 2, 1, 5]


def test_suggested_command_makes_non_iso_dates_categorical(purelr):
    Path("t.csv").write_text(
        format_csv_columns(batch=["01/03/2024", "02/03/2024"] * 2, y=[1, 5, 3, 7])
    )
    report = run_suggested_command(purelr, get_error_message(purelr("fit", "t.csv", "--json")))
    assert report["coefficients"] == {"intercept": 2, "batch[02/03/2024]": 4}


@pytest.mark.parametrize("na_value", ["-", "--", "n.a.", "don't know"])
def test_suggested_command_makes_word_in_numeric_column_missing(purelr, na_value):
    Path("t.csv").write_text(format_csv_columns(x=[1, 2, na_value, 4, 5], y=[3, 5, 100, 9, 11]))
    message = get_error_message(purelr("fit", "t.csv", "--json"))
    assert get_weights(run_suggested_command(purelr, message)) == [1, 2]


@pytest.mark.parametrize(
    "text, expected_row_counts",
    [
        ("x,z,y\n1,4,2\n-,2,3\n3,7,5\n4,1,9\n6,6,6\n", [4, 5]),
        ("beds,z,y\n1,4,2\n2,2,3\n3+,7,5\n1,1,9\n2,6,6\n1,0,1\n", [6, 6]),
        ("x;y\n1,234;1\n2,500;2\n3,750;4\n", [3, 3]),
        ("x,y\n1,2\n2,4\n3,2\n4,4\n", [4, 4]),
        ("0,1\n1.5,9.1\n2.5,8.2\n3.5,6.9\n", [3, 4]),
        ("it's,y\n" + "".join(f"{n % 3 or 'no $HOME'},{n}\n" for n in range(9)), [6, 9]),
    ],
)
def test_every_command_suggested_by_input_error_succeeds(purelr, text, expected_row_counts):
    Path("t.csv").write_text(text)
    message = get_error_message(purelr("fit", "t.csv", "--json"))
    command_count = message.count("`") // 2
    reports = [run_suggested_command(purelr, message, index) for index in range(command_count)]
    assert [report["rows_used"] for report in reports] == expected_row_counts


def test_suggested_command_keeps_original_options(purelr):
    Path("t.csv").write_text(
        format_csv_columns(x=[1, 2, "-", 4, "?!", 7], z="aaaaaa", y=[1, 2, 3, 4, 5, 7])
    )
    options = ["--missing", "?!", "--exclude", "z", "--no-intercept", "--json"]
    report = run_suggested_command(purelr, get_error_message(purelr("fit", "t.csv", *options)))
    assert (report["coefficients"], report["rows_used"]) == ({"x": 1}, 4)


def test_excluded_column_is_neither_feature_nor_default_target(purelr):
    text = format_csv_columns(x=[0, 1, 2], junk=["1", "2 or 3", "4"], y=[1, 3, 5], remark="abc")
    report = fit_json(purelr, text, "--exclude", "junk", "--exclude", "4")
    assert report["coefficients"] == {"intercept": 1, "x": 2}
    assert "junk, remark" in join_diagnostics(report)
    options = ["--exclude", "y", "--target", "y"]
    assert "is the target" in get_error_message(purelr("fit", "-", *options, stdin=text))


def test_json_and_text_reports_have_same_notes_and_choices(purelr):
    report = fit_input_file(purelr, "avg_row.csv")
    text = " ".join(purelr("fit", "avg_row.csv").out.split())
    items = text[text.index("Notes - ") + 8 :].replace(" Choices - ", " - ").split(" - ")
    assert items == report["notes"] + report["choices"]


def test_cell_limit_is_enforced_before_all_columns_are_parsed(purelr, monkeypatch):
    monkeypatch.setattr("purelr.data.selection.MAX_CELLS", 5)
    text = format_csv_columns(a=[3, 1, 4], b=[1, 5, 9], never_read=[1, "2 or 3", 4], y=[1, 2, 4])
    assert "over the limit" in get_error_message(purelr("fit", "-", stdin=text))
