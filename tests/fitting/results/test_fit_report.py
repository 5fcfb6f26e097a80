import re
from xml.etree import ElementTree

import pytest

from purelr.data.parsing.table import read_table
from purelr.data.selection import SelectionOptions, select_dataset
from purelr.fitting.fit import fit_model
from purelr.fitting.options import FitOptions
from purelr.fitting.results import sections
from purelr.fitting.results.report import format_html_report
from support import format_csv_columns

A = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
B = [2, 1, 5, 3, 9, 4, 4, 8, 6, 12, 7, 9]
Y = [3, 1, 6, 5, 12, 6, 9, 11, 9, 19, 11, 17]
LABELS = ["no", "no", "no", "yes", "no", "no", "yes", "no", "yes", "yes", "yes", "no"]


def get_report_lines(purelr, csv_text, *options):
    """Fit `csv_text`, and return the lines of the report with their whitespace collapsed."""
    out = purelr("fit", "-", *options, stdin=csv_text).out
    return [" ".join(line.split()) for line in out.splitlines()]


def test_linear_report_matches_statsmodels(purelr):
    assert {
        "y = -0.78 + 0.4212 a + 1.221 b",
        "term weight std. error t p-value 95% interval",
        "a 0.421247 0.1615 2.61 0.0284 0.05581 to 0.7867",
        "R² 0.9518; adjusted R² 0.9410",
        "Cost 0.6329; root mean squared error 1.125",
        "Residual sum of squares 15.1902",
        "Residual standard error 1.299, on 9 degrees of freedom",
        "F statistic 88.79, on 2 and 9 degrees of freedom; p-value 1.19e-06",
    } <= set(get_report_lines(purelr, format_csv_columns(a=A, b=B, y=Y), "--features", "a,b"))


def test_logistic_report_shows_statistics_and_labelled_confusion_matrix(purelr):
    assert {
        "P(y = yes) = σ(-1.899 + 0.4637 a - 0.2645 b)",
        "term weight std. error z p-value 95% interval odds ratio",
        "a 0.463692 0.3215 1.44 0.149 -0.1665 to 1.094 1.59",
        "Cost 0.5572; deviance 13.373 (16.301 with no features); AIC 19.373",
        "Accuracy 75.0% (always predicting the commonest class gives 58.3%)",
        "For yes: precision 75.0%; recall 60.0%; AUC 0.7714",
        "predicted no predicted yes",
        "actual no 6 1",
        "actual yes 2 3",
    } <= set(get_report_lines(purelr, format_csv_columns(a=A, b=B, y=LABELS), "--features", "a,b"))


def test_report_names_term_with_largest_variance_inflation(purelr):
    # c = a + b + noise, and the three are orthogonal, so the VIF of c is 1 + 8 / 0.04.
    a, b, noise = [1, 1, -1, -1] * 2, [1, -1, 1, -1] * 2, [0.1, -0.1, -0.1, 0.1] * 2
    c = [round(sum(row), 1) for row in zip(a, b, noise, strict=True)]
    lines = get_report_lines(purelr, format_csv_columns(a=a, c=c, b=b, y=Y[:8]))
    assert "Largest variance inflation factor (VIF) 201, for c" in lines


@pytest.mark.parametrize(
    "arguments",
    [
        "houses",
        "houses --features size,age --degree 2 --holdout 0.2",
        "penguins --target sex --features bill_depth_mm,body_mass_g,species",
        "penguins --target species --features bill_length_mm,bill_depth_mm",
    ],
)
def test_report_fits_in_80_columns_and_45_lines(purelr, arguments):
    lines = purelr("fit", *arguments.split()).out.splitlines()
    assert max(map(len, lines)) <= 80 and len(lines) <= 45


def test_wide_weight_table_is_split_without_losing_cells(purelr):
    name = "a_very_long_name_for_one_column_of_the_table"
    csv_text = format_csv_columns(**{name: A}, b=B, y=Y)
    out = purelr("fit", "-", "--features", "1,2", stdin=csv_text).out
    assert max(map(len, out.splitlines())) <= 80
    cells = " ".join(re.findall(f"(?m)^  {name} (.*)", out)).split()
    assert cells == ["0.421247", "0.1615", "2.61", "0.0284", "0.05581", "to", "0.7867"]


def test_formatters_keep_distinguishing_digits():
    assert sections.format_interval((1000.0123, 1000.0456)) == "1000.012 to 1000.046"
    assert sections.format_odds_ratio(1.0000051) == "1.000005"
    assert sections.format_p_value(0.0) == "<1e-300"


def test_status_diagnostic_precedes_equation_and_other_diagnostics_follow(purelr):
    csv_text = format_csv_columns(x=[1, 3, 4, 7], z=[2, 6, 8, 14], y=[0, 0, 1, 1])
    out = purelr("fit", "-", stdin=csv_text).out
    assert out.index("classes are separable") < out.index("P(y = 1)") < out.index("z is left out")


def test_html_report_has_weight_table_with_escaped_names():
    name = "<b>&a"
    table = read_table(format_csv_columns(**{name: A}, b=B, y=Y).encode(), "t")
    dataset = select_dataset(table, SelectionOptions(features=[name, "b"])).training_set
    html = format_html_report(fit_model(dataset, FitOptions()))
    rows = [[cell.text for cell in row] for row in ElementTree.fromstring(html).iter("tr")]
    assert [name, "0.421247", "0.1615", "2.61", "0.0284", "0.05581 to 0.7867"] in rows


def test_equation_keeps_column_named_intercept_without_constant_term(purelr):
    result = purelr("fit", "-", "--no-intercept", stdin="intercept,y\n1,2\n2,4\n3,6\n5,10\n")
    assert "  y = 2 intercept" in result.out.splitlines()
