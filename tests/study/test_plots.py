from xml.etree import ElementTree

import pytest
from pytest import approx

from purelr.data.parsing.table import read_table
from purelr.data.selection import SelectionOptions, select_dataset
from purelr.fitting.fit import fit_model
from purelr.fitting.options import FitOptions
from purelr.study.plots import build_fit_figures
from support import LOGISTIC_X, LOGISTIC_Y, format_csv_columns


def fit_and_plot(options=None, **columns):
    """Fit a model to `columns`, whose last is the target, and return its figures."""
    table = read_table(format_csv_columns(**columns).encode(), "t")
    dataset = select_dataset(table, SelectionOptions()).training_set
    return build_fit_figures(fit_model(dataset, options or FitOptions()), dataset)


def test_quadratic_fit_plots_exact_parabola():
    [figure] = fit_and_plot(FitOptions(degree=2), x=[0, 1, 2, 3], y=[0, 1, 4, 9])
    _, parabola = figure.layers
    assert parabola.ys == approx([x * x for x in parabola.xs])


def test_one_feature_classifier_plots_boundary_and_cost():
    probability_figure, cost_figure = fit_and_plot(x=LOGISTIC_X, y=LOGISTIC_Y)
    assert probability_figure.layers[-1].xs == approx([0.5, 0.5], abs=0.01)
    costs = cost_figure.layers[0].ys
    assert costs[0] == approx(0.693147) and costs[-1] == approx(0.562335)


def test_two_feature_classifier_plots_boundary_between_regions():
    figure, _ = fit_and_plot(
        a=LOGISTIC_X, b=LOGISTIC_X[:3] + [1, 0] + LOGISTIC_X[5:], y=[1, 0, 0, 0, 0, 1, 1, 0]
    )
    cells, *_, boundary = figure.layers
    assert boundary.xs == approx(boundary.ys[::-1])  # the data are symmetric in a and b
    assert (cells.rows[0][-1], cells.rows[-1][0]) == (1, 0)


def test_two_feature_regression_plots_residuals():
    [figure] = fit_and_plot(a=[0, 0, 1, 1], b=[0, 1, 0, 1], y=[0, 1, 2, 7])
    assert figure.layers[0].ys == approx([1, -1, -1, 1])


@pytest.mark.parametrize("features", ["3", "3,4", "3,4,6"])
@pytest.mark.parametrize("target", ["species", "sex", "5"])
def test_every_model_kind_renders_as_text_and_svg(purelr, features, target):
    arguments = ["fit", "penguins", "--features", features, "--target", target, "--plot"]
    assert "+---" in purelr(*arguments).out
    assert purelr(*arguments, "fit.svg").status == 0
    assert ElementTree.parse("fit.svg").getroot().tag.endswith("svg")


def test_decision_regions_are_labelled_with_predicted_class():
    figure, _ = fit_and_plot(a=[0, 1, 8, 9], b=[3, 1, 4, 2], y=["cat", "cat", "dog", "dog"])
    cells = figure.layers[0]
    left_class, *_, right_class = cells.rows[45]
    assert (cells.labels[left_class], cells.labels[right_class]) == ("predicts cat", "predicts dog")
