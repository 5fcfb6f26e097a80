"""Every variant of a file gives the clean file's result, or an error that names the cause."""

import random
import re

import pytest
from pytest import approx

from purelr.data.parsing.table import read_table
from purelr.data.selection import SelectionOptions, select_dataset
from support import fit_json, get_error_message, solve_least_squares_exactly

CLEAN_CSV = """size,kind,price
1.5,flat,1200.25
2.25,house,2100.5
3,flat,2900
4.75,house,5250.75
5,house,4000
"""
X = [[1, 1.5, 0], [1, 2.25, 1], [1, 3, 0], [1, 4.75, 1], [1, 5, 1]]
WEIGHTS, _ = solve_least_squares_exactly(X, [1200.25, 2100.5, 2900, 5250.75, 4000])
HEADER, *ROWS = CLEAN_CSV.splitlines()


def prepend_column(header, cell_template="{}", delimiter=","):
    """Return CLEAN_CSV under `header`, with a first column made from each row's number."""
    lines = [header, *(f"{cell_template.format(n + 1)},{row}" for n, row in enumerate(ROWS))]
    return "\n".join(lines).replace(",", delimiter)


def format_cells(template):
    """Return CLEAN_CSV with `template` applied to every cell."""
    return re.sub(r"[^,\n]+", lambda cell: template.format(cell[0]), CLEAN_CSV)


GERMAN_CSV = CLEAN_CSV.replace(",", ";").replace(".", ",")
FILE_VARIANTS = {
    "byte-order mark": "\ufeff" + CLEAN_CSV,
    "CRLF": CLEAN_CSV.replace("\n", "\r\n"),
    "CR": CLEAN_CSV.replace("\n", "\r"),
    "tabs": CLEAN_CSV.replace(",", "\t"),
    "semicolons": CLEAN_CSV.replace(",", ";"),
    "spaces": format_cells("{:>9}").replace(",", " "),
    "padding": format_cells(" {} "),
    "quotes": format_cells('"{}"'),
    "decimal commas": GERMAN_CSV,
    "decimal commas and spaces": GERMAN_CSV.replace(";", " "),
    "quoted decimal commas": format_cells('"{}"').replace(".", ","),
    "thousands": re.sub(r",(\d)(\d{3}.*)", r',"\1,\2"', CLEAN_CSV),
    "German thousands": re.sub(r";(\d)(\d{3})", r";\1.\2", GERMAN_CSV),
    "French thousands": re.sub(r";(\d)(\d{3})", ";\\1\u202f\\2", GERMAN_CSV),
    "exponents": re.sub(r"[\d.]+", lambda number: f"{float(number[0]):.18e}", CLEAN_CSV),
    "title": "House prices\n\n" + CLEAN_CSV,
    "title with commas": "Prices, by size, 2024\n" + CLEAN_CSV,
    "padded title": "Prices,,\nExported,2024,\n,,\n" + CLEAN_CSV,
    "separator hint": "sep=;\n" + GERMAN_CSV,
    "comments": "# made by hand, for a test, once\n" + CLEAN_CSV.replace("3,f", "# checked\n3,f"),
    "NumPy's header": "# " + CLEAN_CSV,
    "empty rows": "\n\n" + CLEAN_CSV.replace("\n", "\n\n,,\n"),
    "trailing separators": CLEAN_CSV.replace("\n", ",,\n"),
    "trailing separators below the header": "\n".join([HEADER, *(row + "," for row in ROWS)]),
    "pandas' index": prepend_column("," + HEADER),
    "pandas' index, saved twice": prepend_column("Unnamed: 0," + HEADER),
    "R's row names": prepend_column(HEADER, '"{}"', " "),
    "ids": prepend_column("HouseID," + HEADER, "10{}"),
    "names": prepend_column("street," + HEADER, "Street {}"),
    "German dates": prepend_column("sold," + HEADER, "0{}.01.2024"),
    "a cell of two lines": prepend_column("remark," + HEADER, '"one\ntwo {}"'),
    "an empty column": prepend_column("remark," + HEADER, ""),
    "missing cells": CLEAN_CSV + "n/a,flat,1\n7,#N/A,2\n8,flat,?\nNaN,NA,\n",
    "a total": prepend_column("street," + HEADER, "Street {}")
    + "\nTotal,16.5,,15451.5\nMean,3.3,,3090",
    "a total with no label": CLEAN_CSV + "\n16.5,flat,15451.5\n",
    "serial numbers": prepend_column("Serial No.," + HEADER),
    "year-first dates": prepend_column("sold," + HEADER, "2024.01.0{}"),
    "phone numbers": prepend_column("phone," + HEADER, "555 123 100{}"),
    "a rare remark": "\n".join(
        map(",".join, zip(["remark", "", "new", "", "", ""], CLEAN_CSV.split(), strict=True))
    ),
    "labels in other cases": CLEAN_CSV.replace("5,house,4", "5,HOUSE ,4"),
}


@pytest.mark.parametrize("variant", FILE_VARIANTS)
def test_file_variant_fits_same_weights_as_clean_file(purelr, variant):
    report = fit_json(purelr, FILE_VARIANTS[variant])
    expected = dict(zip(["intercept", "size", "kind[house]"], WEIGHTS, strict=True))
    assert (report["coefficients"], report["rows_used"]) == (approx(expected, rel=1e-13), 5)


def test_find_column_ignores_case_and_accepts_number(purelr):
    report = fit_json(purelr, CLEAN_CSV, "--target", "PRICE", "--features", "1, Kind")
    assert list(report["coefficients"].values()) == approx(WEIGHTS)


@pytest.mark.parametrize("prefix", ["", "A title\n", "# a, comment, here\n\n"])
def test_headerless_file_keeps_every_row(purelr, prefix):
    report = fit_json(purelr, prefix + "\n".join(ROWS), "--features", "1,2")
    assert list(report["coefficients"].values()) == approx(WEIGHTS)


def test_space_delimiter_is_detected_with_decimal_commas(purelr):
    report = fit_json(purelr, "1,5 3,5\n2,5 5,5\n3,5 7,5\n")
    assert report["coefficients"] == {"intercept": 0.5, "x1": 2}


def test_commented_out_row_is_reported(purelr):
    assert "line 3" in fit_json(purelr, "x,y\n1,2\n# 2,9\n3,6\n4,8\n")["notes"][0]


@pytest.mark.parametrize(
    "text, expected_message",
    [
        ("", "no rows"),
        ("x,y\n", "no rows"),
        ("x\n1\n2\n3\n", "no column to predict x from"),
        ("x,y\n1,2\n3 bed,4\n5,7\n", 'line 3: "3 bed" in column "x" is not a number'),
        ("x,y\n3 bed,4\n1,2\n5,7\n2,9\n", 'line 2: "3 bed"'),
        ("x,y\n(m),(kg)\n1,2\n2,3\n3,5\n", 'line 2: "(kg)"'),
        ("x,y\n1,2\n2,3\n3,five\n", 'line 4: "five" in column "y"'),
        ("x,y\n$1,2\n€2,3\n$3,5\n", 'line 3: "€2" in column "x" does not have the unit'),
        ("x,y\n1_0,2\n2,3\n1,5\n", '"1_0"'),
        ("x,y\n1,2\n2,3\n-,5\n", "--missing=-"),
        ("x,y\n1,2\ninf,3\n3,5\n", "not a finite number"),
        ("x,y\n1,2\n1e999999999,3\n3,5\n", "not a finite number"),
        ("x,y\n1,2\n2\n3,5\n4,4\n", "line 3: expected 2 cells"),
        ("x,y\n1,2\n2,3,4\n3,5\n4,4\n", "line 3: expected 2 cells"),
        ("x,y\n1,2,3\n2,3,4\n1,5,5\n1,5,7\n", "2 names for 3 columns"),
        ('x,y\n1,a\n2,"b\n3,a\n4,b\n', "line 3: a quote is never closed"),
        ("x;y\n1,234;1\n2,500;2\n3,750;4\n", "decimal comma or a thousands separator"),
        ("x;y\n1,5;1\n2.5;2\n3,5;4\n", "decimal mark of other cells"),
        ("x,x,y\n1,2,3\n2,1,4\n3,3,3\n4,1,8\n", '2 columns named "x"'),
        ("x,y\n1,\n2,NA\n", "no rows with a value of y"),
        ("x,y\n1,\nNA,2\n", "no rows without a missing cell"),
        ("x,z,y\n1,2,3\n2,,4\n3,,4\n", "2 of 3 rows left out"),
        ("x;y\n10;950\n70;2.100\n90;2.600\n", "decimal point or a thousands separator"),
        ("x\ty\n10\t950\n70\t2.100\n90\t2.600\n", "decimal point or a thousands separator"),
        ("0,1\n1.5,9.1\n2.5,8.2\n3.5,6.9\n", "--header 0"),
        ('g,x,y\na,1,2\n",2,4\n",3,7\nb,4,8\nb,5,9\n', 'line 3: a lone "'),
        ("time,dist\ns,m\n2,4\n3,7\n4,8\n", 'line 2: "m"'),
        ("y,400,410\n1,2,3\n2,3,5\n3,5,4\n", "--header 1"),
        ("1,none\n2,4\n3,7\n4,8\n", 'line 1: "none"'),
        ("x,y\n" + "".join(f"{n},room {n}2\n" for n in range(5)), "different in every row"),
        ("x,y\n" + "".join(f"{'<LOD' if n % 5 else n},{n}\n" for n in range(40)), '"<LOD"'),
        ("beds,y\n1,2\n2,3\n3+,5\n1,1\n", "--categories"),
        ("x,y\n1,2\n2,4\n3,2\n4,4\n", "--model logistic"),
        ("x\0,\0y\0", "--encoding"),
    ],
)
def test_invalid_or_ambiguous_table_error_names_cause(purelr, text, expected_message):
    assert expected_message in get_error_message(purelr("fit", "-", stdin=text))


def test_corrupted_file_is_parsed_or_raises_input_error():
    rng, outcomes = random.Random(0), set()
    replacements = [*',;\t "\n\r#.-e09', "", "NA", "1e-999999"]
    replacements += ["\ufeff", "−", "٣", "²", "inf", "1,000"]
    for _ in range(1500):
        text = list(rng.choice(list(FILE_VARIANTS.values()))[: rng.choice([9, 40, 999])])
        for _ in range(rng.randint(1, 5)):
            text[rng.randrange(len(text))] = rng.choice(replacements)
        try:
            selection = select_dataset(read_table("".join(text).encode(), "t"), SelectionOptions())
            outcomes.add(bool(selection.training_set.y.numerators))
        except ValueError as error:
            assert re.match(r"t[ ,]|.*holds only", str(error)), "".join(text)
            outcomes.add(False)
    assert outcomes == {True, False}


def test_read_table_is_consistent_across_batch_boundaries():
    rows = [[str(n), f"a {n % 7}", f"{n}.5"] for n in range(2500)]
    expected_columns = list(map(list, zip(*rows, strict=True)))
    for irregular_index in (0, 1023, 1024, 2047, 2048, 2499):
        for prefix in ("\n", ",,\n", "# a, b\n"):
            lines = [",".join(row) + "\n" for row in rows]
            lines[irregular_index] = prefix + lines[irregular_index]
            table = read_table(("x,g,y\n" + "".join(lines)).encode(), "t")
            assert [table.get_cells(index) for index in range(3)] == expected_columns
            assert table.line_numbers == [n + 2 + (n >= irregular_index) for n in range(2500)]


@pytest.mark.parametrize("delimiter", ["\t", " "])
def test_decimal_comma_before_label_is_not_parsed_as_quantity(purelr, delimiter):
    text = "x sold\n1,5 no\n2,5 yes\n3,5 no\n4,5 yes\n".replace(" ", delimiter)
    report = fit_json(purelr, text)
    assert (report["target"], report["classes"]) == ("sold", ["no", "yes"])
