"""Check that the fixed text of each lesson agrees with the values that its examples compute."""

import json
import math
import re
from fractions import Fraction
from itertools import pairwise
from types import SimpleNamespace

import pytest
from pytest import approx

from caching import load_cached_lesson
from purelr.common.document import Paragraph, Table
from purelr.study.applications import synthetic
from purelr.study.blocks import Animation, ReplTranscript
from purelr.study.lessons.figures import linear as linear_figures
from purelr.study.lessons.figures import logistic as logistic_figures
from purelr.study.plotting.figure import Figure


def load_lesson_values(name):
    """Return an object whose attributes are the variables and the content of the lesson `name`.

    The content is `text` (the joined paragraphs), `tables` (the rows of each), `figures`, `frames`,
    and `outputs` (of the statements that printed something).
    """
    lesson = load_cached_lesson(name)

    def filter_blocks(block_type):
        return [block for block in lesson.blocks if isinstance(block, block_type)]

    values = SimpleNamespace(**lesson.namespace)
    values.text = " ".join(paragraph.text for paragraph in filter_blocks(Paragraph))
    values.tables = [table.rows for table in filter_blocks(Table)]
    values.figures = filter_blocks(Figure)
    values.frames = [frame for animation in filter_blocks(Animation) for frame in animation.frames]
    steps = [step for example in filter_blocks(ReplTranscript) for step in example.steps]
    values.outputs = [output for _, output in steps if output]
    return values


def compute_sigmoid(u):
    return 1 / (1 + math.exp(-u))


def compute_dot_product(a, b):
    return sum(a_i * b_i for a_i, b_i in zip(a, b, strict=True))


def is_strictly_decreasing(values):
    return all(a > b for a, b in pairwise(values))


def iter_triples(values):
    """Return an iterator over every three consecutive items of `values`."""
    return zip(values, values[1:], values[2:], strict=False)


def count_local_minima(values):
    return sum(a > b < c for a, b, c in iter_triples(values))


def test_quiz_matrix_scales_eigenvector_and_segment_stays_in_half_space():
    outputs = load_lesson_values("quiz").outputs
    assert outputs[:3] == ["[2, 3, 1]", "[2, -2, -2]", "[True, True, True, True, True]"]


def test_house_price_slope_is_positive_and_no_size_is_near_zero():
    lesson = load_lesson_values("regression")
    assert "2930 houses" in lesson.text and "about $112" in lesson.text  # De Cock's table
    assert min(lesson.sizes) > 300


def test_line_lesson_distinguishes_sum_mean_and_cost():
    text = load_lesson_values("line").text
    assert "the sum is 2, the mean is 0.5, and J is 0.25" in text
    assert "lowest possible cost is 0.025" in text  # errors of 0.1, 0.3, 0.3 and 0.1


def test_descent_lowers_cost_with_shrinking_steps():
    lesson = load_lesson_values("gradient")
    first_step = lesson.theta0, lesson.theta1, lesson.wrong_theta1
    assert first_step == approx((16 / 40, 47 / 40, 43 / 40))
    path_points = lesson.frames[-1].figures[1].layers[1]
    path = list(zip(path_points.xs, path_points.ys, strict=True))
    examples = list(zip(lesson.xs, lesson.ys, strict=True))
    assert is_strictly_decreasing([sum((a + b * x - y) ** 2 for x, y in examples) for a, b in path])
    assert is_strictly_decreasing([math.dist(a, b) for a, b in pairwise(path)])
    assert path[-1] == approx((0.5, 1.4), abs=0.03)


def test_closed_form_is_exact_with_fractions_and_cancels_on_timestamps():
    lesson = load_lesson_values("closed-form")
    assert lesson.exact == (Fraction(1, 2), Fraction(7, 5))
    assert "It should be 20. Floats make it −8192" in lesson.text
    assert eval(lesson.outputs[-1]) == approx((1.9, 1.4))


def test_three_cost_formulas_agree():
    assert load_lesson_values("vectors").outputs[1:5] == ["[2, 3, 5, 7]", "0.125", "0.125", "0.125"]


def test_residuals_are_orthogonal_to_every_column():
    lesson = load_lesson_values("normal-equations")
    residuals = [
        compute_dot_product(lesson.theta, x) - y for x, y in zip(lesson.X, lesson.y, strict=True)
    ]
    assert any(residuals)
    columns = zip(*lesson.X, strict=True)
    assert [compute_dot_product(residuals, column) for column in columns] == [0, 0, 0]
    assert lesson.outputs[0] == lesson.outputs[1] and lesson.outputs[-3] == lesson.outputs[-2]


def test_elimination_without_pivoting_gives_wrong_solution():
    lesson = load_lesson_values("elimination")
    assert "[1.0, 2.0, 3.0]" in lesson.outputs
    assert (lesson.without_swap, lesson.with_swap) == ([0, 1], [1, 1])


def test_three_step_sizes_are_slow_convergent_and_divergent():
    lines = load_lesson_values("step-size").figures[0].layers
    slow_costs, convergent_costs, divergent_costs = (line.ys for line in lines)
    assert is_strictly_decreasing(slow_costs) and slow_costs[-1] > 100 * 0.025
    assert convergent_costs[-1] == approx(0.025, rel=0.01)
    assert is_strictly_decreasing(divergent_costs[::-1])


def test_step_size_limit_is_between_two_example_values():
    largest, smallest = linear_figures.compute_hessian_eigenvalues(
        load_lesson_values("step-size").X
    )
    # XᵀX/N has trace 8.5 and determinant 1.25.
    assert (largest + smallest, largest * smallest) == approx((8.5, 1.25))
    assert 0.23 < 2 / largest < 0.25


def test_scaling_reduces_step_count_from_thousands_to_one():
    original_row, times_100_row, scaled_row = load_lesson_values("step-size").tables[0]
    assert original_row[3] > 100
    assert times_100_row[3] == "over 2000"
    assert scaled_row[1:] == approx([2, 1, 1])


def test_measured_multiplication_counts_match_formulas():
    for d, solver_count, descent_count, _ in load_lesson_values("trade-off").tables[0]:
        N, n = 100, Fraction(d + 1)
        assert solver_count == N * n**2 + N * n + n**3 / 3 + n**2 / 2 - 5 * n / 6
        assert solver_count == linear_figures.count_normal_equation_multiplications(d, N)
        assert descent_count == 2 * N * n + n
        assert descent_count == linear_figures.count_descent_multiplications(d, N, step_count=1)
    assert linear_figures.find_crossover_dimension() == approx(2 * 200, rel=0.05)


def test_both_notations_agree_and_mixing_them_reverses_update():
    assert load_lesson_values("notation").outputs == ["1.75", "1.75", "0.25"]


def test_outlier_moves_linear_boundary_but_not_logistic_boundary():
    lesson = load_lesson_values("classification")
    *error_rates, linear_boundaries, logistic_boundaries = map(eval, lesson.outputs)
    assert linear_boundaries[0] < 6 and linear_boundaries[1] > max(lesson.xs)
    assert logistic_boundaries[0] == logistic_boundaries[1]
    assert error_rates == [0, 2 / 6]


def test_sigmoid_is_probability_until_it_rounds_to_one():
    values = list(map(eval, load_lesson_values("sigmoid").outputs[1:4]))
    assert values == [approx(compute_sigmoid(1)), approx(compute_sigmoid(-1)), (False, True)]


def test_swapping_classes_negates_weights_and_sliders_include_optimum():
    hours, labels = logistic_figures.EXAM_HOURS, logistic_figures.EXAM_LABELS
    w0, w1 = logistic_figures.fit_sigmoid(hours, labels)
    assert logistic_figures.fit_sigmoid(hours, [1 - y for y in labels]) == approx([-w0, -w1])
    assert -10 < w0 < 10 and -4 < w1 < 4


def test_boundary_example_predicts_zero_on_tie():
    [rows] = load_lesson_values("boundary").tables
    assert [1, 0, 0, 0.5, 0] in rows
    assert all(prediction == (-1 + x1 + x2 > 0) for x1, x2, _, _, prediction in rows)


def test_squared_error_is_not_convex_and_cross_entropy_is():
    lesson = load_lesson_values("cross-entropy")
    # Each output is the cost at the midpoint of two weights, and the mean of their costs.
    (midpoint_error, mean_error), (midpoint_entropy, mean_entropy) = map(eval, lesson.outputs[1:3])
    assert midpoint_error > mean_error and midpoint_entropy < mean_entropy
    squared_errors, entropies = (figure.layers[0].ys for figure in lesson.figures[1:])
    assert count_local_minima(squared_errors) == 1
    assert count_local_minima([-error for error in squared_errors]) == 1
    assert is_strictly_decreasing(squared_errors[-50:])
    assert all(b < (a + c) / 2 for a, b, c in iter_triples(entropies))


def test_misclassified_example_costs_more_than_others_combined():
    first, second, last = (row[-1] for row in load_lesson_values("cross-entropy").tables[0])
    assert last == approx(math.log(1 + math.e**2)) and last > first + second


def test_analytic_gradient_matches_numerical_and_one_example_opposes_it():
    lesson = load_lesson_values("logistic-gradient")
    errors = [compute_sigmoid(-1), compute_sigmoid(1) - 1, compute_sigmoid(2)]
    analytic, numerical = map(eval, lesson.outputs)
    assert numerical == approx([sum(errors) / 3, compute_dot_product(errors, [1, 3, 4]) / 3])
    assert analytic == numerical
    _, second_row, _, mean_row = lesson.tables[0]
    assert second_row[1] * mean_row[1] < 0 and second_row[2] * mean_row[2] < 0


def test_learning_animation_follows_update_rule_and_cost_sometimes_rises():
    X, labels = logistic_figures.ANIMATION_X, logistic_figures.ANIMATION_LABELS
    for step, (before, after) in enumerate(pairwise(logistic_figures.compute_animation_weights())):
        x, y = X[step % 10], labels[step % 10]
        error = y - compute_sigmoid(compute_dot_product(before, x))
        assert after == approx([w + 0.3 * error * xi for w, xi in zip(before, x, strict=True)])
    costs = load_lesson_values("learning").frames[0].figures[1].layers[0].ys
    assert not is_strictly_decreasing(costs) and costs[-1] < costs[0]


def test_boundary_after_first_update_is_vertical():
    figure, _ = load_lesson_values("learning").frames[1].figures  # w = (0.15, 0.3, 0)
    [line] = [layer for layer in figure.layers if layer.label == "boundary"]
    assert (list(line.xs), tuple(line.ys)) == ([-0.5, -0.5], figure.y_range)


def test_naive_cross_entropy_fails_at_stated_scores():
    lesson = load_lesson_values("cross-entropy")
    assert "about wᵀx = 21" in lesson.text and "wᵀx = 37, h rounds to exactly 1" in lesson.text
    output_at_20, output_at_21, output_at_37, stable_output = lesson.outputs[-4:]
    assert (output_at_20, stable_output) == ("20.0", "37.0")
    assert "loses its digits" in output_at_21 and "h rounds to 1" in output_at_37


def test_stochastic_descent_starts_faster_and_stalls_near_minimum():
    lesson = load_lesson_values("learning")
    assert is_strictly_decreasing([row[2] for row in lesson.tables[1]] + [0.001])
    batch_costs, stochastic_costs = (line.ys for line in lesson.figures[0].layers)
    assert stochastic_costs[2] < batch_costs[2] / 10
    assert batch_costs[-1] < 1e-9 < 1e-4 < stochastic_costs[-1]
    assert stochastic_costs[-1] == approx(stochastic_costs[-20])


def test_recomputing_h_within_update_changes_weights():
    assert load_lesson_values("learning").wrong == approx([0.5, 0.378, 0.294], abs=5e-4)


def test_separable_weights_grow_logarithmically_unless_penalized():
    lesson = load_lesson_values("separable")
    _, weights, costs, errors = zip(*lesson.tables[0], strict=True)
    assert is_strictly_decreasing(costs) and set(errors) == {0}
    assert [b - a for a, b in pairwise(weights[1:])] == approx([math.log(10)] * 3, rel=0.1)
    penalized_weights = [float(line.split()[1]) for line in lesson.outputs[-1].split("\n")]
    assert is_strictly_decreasing(penalized_weights[::-1])
    assert lesson.outputs[-2] == "0.0"  # the training error of the AND gate


def test_maximum_likelihood_weights_minimize_cost():
    lesson = load_lesson_values("likelihood")
    assert lesson.outputs[1] == lesson.outputs[2] == lesson.outputs[3]
    assert lesson.outputs[4] == lesson.outputs[5] == "1.4"
    assert lesson.log_L(1.4) == approx(-4 * math.log(math.sqrt(2 * math.pi)) - 4 * 0.025)
    assert lesson.outputs[-2:] == ["0.0", "-1386"]  # 2000 log 2


def test_quadratic_boundary_separates_classes_that_line_cannot():
    lesson = load_lesson_values("polynomials")
    assert "[1, 0, 1]" in lesson.outputs
    assert lesson.line_error > 0.3 and lesson.curve_error < 0.1
    term_counts = [[d, *(math.comb(d + k, k) for k in (1, 2, 3, 4))] for d in (2, 5, 10)]
    assert lesson.tables[0] == term_counts


def test_softmax_classifies_three_species_and_is_shift_invariant():
    lesson = load_lesson_values("softmax")
    assert len(lesson.names) == 3 and lesson.right > 0.9 * len(lesson.y)
    assert lesson.outputs[0] == lesson.outputs[-1] and lesson.outputs[1] == "(0.881, 0.881)"


@pytest.mark.parametrize("name", ["diagnosis", "sentiment", "faces"])
def test_application_beats_baseline_on_held_out_examples(name):
    lesson = load_lesson_values(name)
    labels = lesson.test.labels
    accuracy = sum(p == y for p, y in zip(lesson.predicted, labels, strict=True)) / len(labels)
    baseline = max(labels.count(0), labels.count(1)) / len(labels)
    assert accuracy > baseline + 0.2
    summary = f"**{accuracy:.1%}**. Always predicting the more common class: **{baseline:.1%}**"
    assert summary in lesson.text
    assert not any(test_input in lesson.training.inputs for test_input in lesson.test.inputs)


def test_lower_threshold_trades_false_negatives_for_false_positives():
    rows = load_lesson_values("diagnosis").tables[-1]
    _, false_negatives, false_positives = zip(*rows, strict=True)
    assert is_strictly_decreasing(false_negatives)
    assert false_positives[0] <= false_positives[1] < false_positives[2]


def test_report_lesson_matches_fit_output(purelr):
    linear_report, logistic_report, precision_and_recall = load_lesson_values("report").outputs
    assert linear_report == purelr("fit", "energy").out.rstrip()
    energy_fit = json.loads(purelr("fit", "energy", "--json").out)
    assert round(energy_fit["coefficients"]["outside"], 1) == -1.2
    assert [term for term, p in energy_fit["p_values"].items() if p > 0.05] == ["intercept"]
    assert 2.8 < float(re.findall(r"mean_radius .* (\S+)", logistic_report)[-1]) < 3
    assert "precision {:.1%}; recall {:.1%}".format(*eval(precision_and_recall)) in logistic_report
    weights_without_size, weights_with_size = (
        json.loads(purelr("fit", "houses", "--features", features, "--json").out)["coefficients"]
        for features in ("bedrooms", "size,bedrooms")
    )
    assert weights_with_size["bedrooms"] < 0 < weights_without_size["bedrooms"]


def test_largest_word_weights_are_adjectives_and_word_order_is_ignored():
    lesson = load_lesson_values("sentiment")
    negative_words, _, positive_words, _ = zip(*lesson.tables[1], strict=True)
    expected_words = list(map(set, synthetic.ADJECTIVES_BY_LABEL))
    assert [set(negative_words), set(positive_words)] == expected_words
    assert lesson.outputs[-2] == "True" and lesson.outputs[-1] in ("(0, 0)", "(1, 1)")


def test_face_weights_form_template_that_misses_shifted_faces():
    lesson = load_lesson_values("faces")
    rows = lesson.figures[-1].layers[0].rows
    eyes, nose, mouth = (rows[5][5], rows[5][10]), rows[6][8], rows[11][8]
    assert max(*eyes, mouth) < 0 < nose
    assert sum(lesson.found) < len(lesson.found) / 4
