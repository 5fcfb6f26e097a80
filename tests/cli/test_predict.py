"""The `purelr predict` command."""

import csv
import json
import math
import random
import re
import shlex
from pathlib import Path

import pytest
from pytest import approx

from data.fit_helpers import INPUT_DIRECTORY
from support import LOGISTIC_X, LOGISTIC_Y, ROOT, format_csv_columns, get_error_message

MODEL_DIRECTORY = ROOT / "tests/compatibility/models"

# Format version 1, which every release must open: y = 1 + 2 (x − 10) + 5 [blue→red] + (x − 10)².
VERSION_1_MODEL = """{
  "format": "purelr-model", "version": 1, "model": "linear", "status": "converged",
  "target": "y", "classes": null,
  "coefficients": {"intercept": 81.0, "x": -18.0, "colour[red]": 5.0, "x^2": 1.0},
  "features": [{"name": "x", "levels": null}, {"name": "colour", "levels": ["blue", "red"]}],
  "centres": [["x", "10"], ["colour[red]", "0"]],
  "centred_terms": [
    {"factors": [], "weights": [1.0]}, {"factors": [0], "weights": [2.0]},
    {"factors": [1], "weights": [5.0]}, {"factors": [0, 0], "weights": [1.0]}
  ]
}"""


@pytest.fixture
def predict(purelr):
    """Return a function that runs `purelr predict` on CSV text, with VERSION_1_MODEL in m.json."""
    Path("m.json").write_text(VERSION_1_MODEL)
    return lambda text, *options: purelr("predict", "m.json", "-", *options, stdin=text)


def parse_output_rows(result):
    """Parse the CSV that a command printed into one dict per row."""
    return list(csv.DictReader(result.out.splitlines()))


def test_version_1_model_matches_columns_by_name_and_keeps_every_row(predict):
    result = predict("Colour;extra;X\nred;a;10\nblue;b;NA\n BLUE;c;12,5\n")
    assert [row["prediction"] for row in parse_output_rows(result)] == ["6", "", "12.25"]
    assert result.status == 0
    assert "line 3" in result.err


def test_binary_classifier_outputs_labels_and_probabilities(purelr):
    text = format_csv_columns(x=LOGISTIC_X, y=["ny"[y] for y in LOGISTIC_Y])
    purelr("fit", "-", "--save", "m.json", stdin=text)
    rows = parse_output_rows(purelr("predict", "m.json", "-", stdin='x\n0\n""\n1\n'))
    assert [row["prediction"] for row in rows] == ["n", "", "y"]
    assert [float(rows[n]["P(y)"]) for n in (0, 2)] == approx([0.25, 0.75])


def test_softmax_model_predicts_class_frequencies(purelr):
    purelr(
        "fit", "-", "--save", "m.json", stdin=format_csv_columns(x=[0] * 4 + [1] * 4, y="aabcabcc")
    )
    (row,) = parse_output_rows(purelr("predict", "m.json", "-", stdin="x\n1\n"))
    assert [float(row[f"P({label})"]) for label in "abc"] == approx([0.25, 0.25, 0.5])


@pytest.mark.parametrize("values", [("New York", "Old Town"), ("1,5", "2,5"), ("0", "1")])
def test_single_column_input_keeps_unsplit_cells_and_blank_rows(purelr, values):
    low, high = values
    purelr("fit", "-", "--save", "m.json", stdin=f"x;y\n{low};1\n{low};3\n{high};5\n{high};7\n")
    rows = parse_output_rows(purelr("predict", "m.json", "-", stdin=f"X\n{low}\n\n{high}\n\n"))
    assert [row["prediction"] for row in rows] == ["2", "", "6"]


def test_headerless_input_must_match_fitted_column_positions(purelr):
    text = "2,1,5\n4,2,3\n6,3,8\n"
    purelr("fit", "-", "--target", 1, "--features", 2, "--save", "m.json", stdin=text)
    rows = parse_output_rows(purelr("predict", "m.json", "-", stdin="0,5,9\n"))
    assert rows[0]["prediction"] == "10"
    assert "fitted on 3" in get_error_message(purelr("predict", "m.json", "-", stdin="5,9\n"))


def test_missing_column_or_unknown_level_is_named_in_error(predict):
    assert 'no column "colour"' in get_error_message(predict("x,hue\n1,red\n"))
    assert 'line 3: "green" in column "colour"' in get_error_message(
        predict("x,colour\n1,red\n2,green\n")
    )


def test_formula_cells_are_escaped_but_negative_numbers_are_not(predict):
    (row,) = parse_output_rows(predict("x,colour,@note\n-1,red,=1+1\n"))
    assert (row["x"], row["'@note"]) == ("-1", "'=1+1")


def test_formula_after_semicolon_is_escaped(predict):
    (row,) = parse_output_rows(predict('x,colour,note\n1,red,"Down;=1+1;more"\n'))
    assert row["note"] == "Down;'=1+1;more"


def test_newer_model_version_requests_upgrade(predict):
    Path("m.json").write_text(VERSION_1_MODEL.replace('"version": 1', '"version": 3'))
    assert "Upgrade" in get_error_message(predict("x,colour\n1,red\n"))


@pytest.mark.parametrize("version", [1, 2])
def test_corrupted_model_predicts_or_exits_with_input_error(predict, version):
    model, table, options = VERSION_1_MODEL, "x,colour\n1,red\n", []
    if version == 2:
        model = (MODEL_DIRECTORY / "2-prices-intervals.json").read_text(encoding="utf-8")
        table = "sold;area;gene\n2024-01-05;1.200;AA\n"
        options = ["--intervals"]
    rng, statuses = random.Random(0), set()
    invalid_values = [None, [], {}, "", "1e999999999", -1, 99, 1e308, 10**400]
    invalid_values += [[[]], "red", True, [0] * 999]
    for _ in range(200):
        parent = document = json.loads(model)
        while True:
            key = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
            if not (parent[key] and isinstance(parent[key], (list, dict))) or rng.random() < 0.2:
                break
            parent = parent[key]
        parent[key] = rng.choice(invalid_values)
        Path("m.json").write_text(json.dumps(document)[: rng.choice([50, *[None] * 9])])
        statuses.add(predict(table, *options).status)
    assert statuses == {0, 2}


@pytest.mark.parametrize("path", sorted(MODEL_DIRECTORY.glob("*.json")), ids=lambda path: path.stem)
def test_stored_model_reproduces_stored_predictions(purelr, path):
    table = MODEL_DIRECTORY / f"{path.stem.split('-')[1]}.csv"
    expected_csv = path.with_suffix(".predicted.csv").read_text(encoding="utf-8")
    actual_csv = purelr(
        "predict", path, table, *(["--intervals"] if "intervals" in path.stem else [])
    ).out
    assert actual_csv.count("\n") == expected_csv.count("\n")
    actual_rows = csv.reader(actual_csv.splitlines())
    expected_rows = csv.reader(expected_csv.splitlines())
    for actual, expected in zip(actual_rows, expected_rows, strict=True):
        assert list(map(parse_float_or_text, actual)) == approx(
            list(map(parse_float_or_text, expected))
        )


def parse_float_or_text(cell):
    """Return `cell` as a float if it is a number with a decimal point, or else unchanged."""
    return float(cell) if re.fullmatch(r"-?\d+\.\d+(e-\d+)?", cell) else cell


def test_current_model_format_has_same_keys_as_stored_example(purelr):
    purelr("fit", "energy", "--save", "m.json")
    saved = json.loads(Path("m.json").read_text(encoding="utf-8"))
    example = json.loads(
        (MODEL_DIRECTORY / f"{saved['version']}-prices-intervals.json").read_bytes()
    )
    assert saved.keys() == example.keys()
    assert saved["features"][0]["reading"].keys() == example["features"][0]["reading"].keys()
    assert saved["target_reading"].keys() == example["target_reading"].keys()


def test_thousands_separator_from_fit_applies_to_new_table(purelr):
    purelr("fit", INPUT_DIRECTORY / "de_train.csv", "--features", "flaeche", "--save", "de.json")
    rows = parse_output_rows(purelr("predict", "de.json", INPUT_DIRECTORY / "de_new.csv"))
    assert float(rows[0]["prediction"]) == approx(120.25, abs=0.005)

    fit_result = purelr("fit", INPUT_DIRECTORY / "us_train.csv", "--save", "us.json", "--json")
    weights = json.loads(fit_result.out)["coefficients"]
    (row,) = parse_output_rows(purelr("predict", "us.json", INPUT_DIRECTORY / "us_new.csv"))
    assert weights["sqft"] == approx(0.1, abs=0.01)
    assert float(row["prediction"]) == approx(
        weights["intercept"] + 1200 * weights["sqft"] + 2 * weights["baths"]
    )


GERMAN_CSV = "a;b;y\n1.000;0,5;1000,5\n2.000;1,5;2001,5\n500;2,5;502,5\n100;0;100\n"  # y = a + b
ENGLISH_CSV = "a,b,y\n1.125,1,2.125\n2.5,2,4.5\n0.5,7,7.5\n4,0,4\n"


@pytest.mark.parametrize(
    "training_csv, new_csv, expected",
    [
        (GERMAN_CSV, "a,b\n1.200,1\n", 1201),
        (GERMAN_CSV, "a,b\n1200,0.25\n", 1200.25),  # 0.25 has only one meaning
        (ENGLISH_CSV, "a;b\n1.200;1\n", 2.2),
        (ENGLISH_CSV, "a;b\n1,25;1\n", 2.25),
    ],
)
def test_model_decimal_separator_applies_only_to_ambiguous_numbers(
    purelr, training_csv, new_csv, expected
):
    purelr("fit", "-", "--save", "m.json", stdin=training_csv)
    (row,) = parse_output_rows(purelr("predict", "m.json", "-", stdin=new_csv))
    assert float(row["prediction"]) == approx(expected)


@pytest.mark.parametrize(
    "training_csv, new_csv",
    [
        (GERMAN_CSV, "a,b\n1.200,0.5\n"),
        (ENGLISH_CSV, "a;b\n1,200;0,5\n"),
        (ENGLISH_CSV, "a;b\n1,200;0\n"),
    ],
)
def test_ambiguous_number_in_different_locale_suggests_both_separators(
    purelr, training_csv, new_csv
):
    purelr("fit", "-", "--save", "m.json", stdin=training_csv)
    Path("new.csv").write_text(new_csv)
    commands = get_error_message(purelr("predict", "m.json", "new.csv")).split("`")[1::2]
    predictions = [
        parse_output_rows(purelr(*shlex.split(command)[1:]))[0]["prediction"]
        for command in commands
    ]
    assert [int(float(prediction)) for prediction in predictions] == [1200, 1]


def test_saved_model_keeps_units_dates_na_values_and_verbatim_labels(purelr):
    text = format_csv_columns(
        mass=["1 kg", "2 kg", "4 kg", "3 kg", "5 kg", "-9"],
        day=[f"1970-01-0{n}" for n in (1, 4, 2, 9, 3, 1)],
        g=["NA", "na", "NA", "NA", "na", "NA"],
        y=[1, 132, 14, 83, 125, 7],  # mass + 10 × days + 100 if na
    )
    purelr("fit", "-", "--categories", "g", "--missing", -9, "--save", "m.json", stdin=text)
    new_csv = "mass,day,g\n7 kg,1970-01-03,NA\n7,1970-01-01,na\n-9,1970-01-01,na\n"
    rows = parse_output_rows(purelr("predict", "m.json", "-", stdin=new_csv))
    assert [row["prediction"] for row in rows] == ["27", "107", ""]
    for invalid_row, expected_message in [
        ("7 lb,1970-01-01,NA", "unit"),
        ("7,1/1/70,NA", "year-month-day"),
        ("7,1970-01-01,Na", "new to the model"),
    ]:
        result = purelr("predict", "m.json", "-", stdin=f"mass,day,g\n{invalid_row}\n")
        assert expected_message in get_error_message(result)


def test_integer_code_matches_level_with_zero_fraction(purelr):
    text = format_csv_columns(rank=["1.0", "2.0", "", "1.0", "2.0"], y=[1, 5, 0, 3, 7])
    purelr("fit", "-", "--categories", "rank", "--save", "m.json", stdin=text)
    rows = parse_output_rows(purelr("predict", "m.json", "-", stdin="rank\n2\n"))
    assert rows[0]["prediction"] == "6"


def test_no_intercept_model_predicts_weight_of_first_level(purelr):
    text = format_csv_columns(g="aabb", y=[1, 3, 7, 9])
    purelr("fit", "-", "--no-intercept", "--save", "m.json", stdin=text)
    rows = parse_output_rows(purelr("predict", "m.json", "-", stdin="g\na\nb\n"))
    assert [row["prediction"] for row in rows] == ["2", "8"]


def test_duplicate_column_names_are_made_unique(predict):
    header = predict("x,colour" + ",a" * 500 + "\n1,red" + ",0" * 500).out.split("\n")[0]
    assert header.split(",")[2:-1] == ["a" + "'" * n for n in range(500)]


def test_percentage_without_sign_is_rejected_if_below_one(purelr):
    text = format_csv_columns(rate=["1%", "2%", "4%"], y=[10, 20, 40])
    purelr("fit", "-", "--save", "m.json", stdin=text)
    for cell, expected in [("7", "70"), ("0.5%", "5")]:
        rows = parse_output_rows(purelr("predict", "m.json", "-", stdin=f"rate\n{cell}\n"))
        assert rows[0]["prediction"] == expected
    assert "% sign" in get_error_message(purelr("predict", "m.json", "-", stdin="rate\n0.07\n"))


def test_intervals_match_textbook_formula(purelr):
    # y = 0.5 + 0.5 x with s² = 1.5 and 1 degree of freedom, for which t is tan(0.475 π).
    purelr("fit", "-", "--save", "m.json", stdin=format_csv_columns(x=[0, 1, 2], y=[0, 2, 1]))
    row, incomplete_row = parse_output_rows(
        purelr("predict", "m.json", "-", "--intervals", stdin="x\n3\nNA\n")
    )
    t, leverage = math.tan(0.475 * math.pi), 1 / 3 + (3 - 1) ** 2 / 2
    mean_margin = t * math.sqrt(1.5 * leverage)
    prediction_margin = t * math.sqrt(1.5 * (1 + leverage))
    assert list(map(float, row.values())) == approx(
        [3, 2, 2 - mean_margin, 2 + mean_margin, 2 - prediction_margin, 2 + prediction_margin]
    )
    assert incomplete_row["prediction_high"] == ""


def test_intervals_option_is_rejected_without_saved_uncertainty(predict):
    assert "cannot give intervals" in get_error_message(predict("x,colour\n1,red\n", "--intervals"))


def test_suggested_command_predicts_headerless_label_column(purelr):
    purelr("fit", "-", "--save", "m.json", stdin="a,1\nb,5\na,3\nb,7\n")
    Path("new.csv").write_text("b\na\n")
    _, *arguments = shlex.split(
        get_error_message(purelr("predict", "m.json", "new.csv")).split("`")[1]
    )
    assert purelr(*arguments).out.split() == ["x1,prediction", "b,6", "a,2"]
