"""Distinguishing a header from titles and data."""

import pytest
from pytest import approx

from purelr.data.parsing.table import read_table
from support import fit_json, format_csv_columns, get_error_message


@pytest.mark.parametrize("header, labels", [(",0,1,2", "7,"), ("0,1,2", "")])
def test_pandas_default_column_names_are_header(header, labels):
    table = read_table(f"{header}\n{labels}1.0,2.5,3.0\n{labels}2.0,4.5,3.5".encode(), "t")
    assert table.line_numbers == [2, 3]


@pytest.mark.parametrize(
    "text, header",
    [
        ("name,2023,2024\na,1,2\nb,2,5\n", ["name", "2023", "2024"]),
        ("age,2024\n1,2\n2,5\n", ["age", "2024"]),
        ("0,1,target\n5,1,2\n6,2,5\n", ["0", "1", "target"]),
        ("0,1,2\n5,1.5,2\n6,2.0,5\n", ["0", "1", "2"]),
        ("a,2001,2002\nb,1990,1995\nc,1980,2010\n", []),
        ("0,1\n0.5,2\n1,3.5\n", []),
        ("sunny,hot,no\nsunny,mild,no\nrain,hot,yes\n", []),
        ("# time (s), distance (m)\n1 2\n2 4\n3 7\n", []),
        ("# Run 12\n1 2\n2 4\n3 7\n", []),
    ],
)
def test_read_table_distinguishes_header_from_data(text, header):
    table = read_table(text.encode(), "t")
    assert (table.header, len(table.line_numbers)) == (header, 2 if header else 3)


def test_ambiguous_header_is_reported_and_header_option_resolves_it(purelr):
    assert "line 1 could be" in fit_json(purelr, "a,b\nc,d\n1,2\n2,4\n3,6\n")["notes"][0]
    text = "0,1\n1.0,9.0\n2.0,8.0\n3.0,7.0\n"
    assert fit_json(purelr, text, "--header", 1)["coefficients"] == {"intercept": 10, "0": -1}
    assert fit_json(purelr, text, "--header", 0)["rows_used"] == 4
    assert "line 1" in get_error_message(purelr("fit", "-", "--header", 1, stdin="\n" + text))
    assert "no rows" in get_error_message(purelr("fit", "-", "--header", 99, stdin=text))


def test_header_is_detected_in_text_only_table(purelr):
    text = format_csv_columns(dose=["low"] * 4 + ["high"] * 4, cured=list("ynnnyyyn"))
    assert fit_json(purelr, "A trial\n" + text)["coefficients"] == approx(
        {"intercept": 1.0986123, "dose[low]": -2.1972246}
    )


def test_invalid_number_in_first_row_does_not_make_it_header(purelr):
    text = "day,sales\n2024-01-01,about 5\n" + "".join(f"2024-01-0{n},{n}\n" for n in range(2, 9))
    assert 'line 2: "about 5" in column "sales"' in get_error_message(
        purelr("fit", "-", stdin=text)
    )


@pytest.mark.parametrize("first_row", ["1,250", "0,1", "2001,2002"])
def test_numeric_first_row_above_shorter_rows_reports_cell_count(first_row):
    with pytest.raises(ValueError, match="expected . cells"):
        read_table(f"{first_row}\n1,200\n12\n12\n".encode(), "t")
