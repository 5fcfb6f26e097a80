import math
import random
from decimal import Decimal
from statistics import NormalDist

import pytest
from pytest import approx

from purelr.slides import descent, likelihood, logistic, polynomial, softmax
from purelr.slides.gradient_check import finite_differences
from support import LOGISTIC_WEIGHTS, LOGISTIC_X, LOGISTIC_Y

DESIGN_MATRIX = [[1, x] for x in LOGISTIC_X]


def draw_problem(seed, classes=2):
    rng = random.Random(seed)
    X = [[1, rng.gauss(0, 1), rng.gauss(0, 1)] for _ in range(8)]
    return [rng.gauss(0, 1) for _ in range(3)], X, [rng.randrange(classes) for _ in X]


@pytest.mark.parametrize("u", [-700, -51, -49, -40, -12, -1, 0, 0.5, 11, 12, 37, 40])
def test_sigmoid_and_log_sigmoid_match_decimal_arithmetic(u):
    small = Decimal(-u).exp()
    assert logistic.sigmoid(u) == approx(float(1 / (1 + small)), rel=1e-14, abs=0)
    assert logistic.log_sigmoid(u) == approx(float(-(1 + small).ln()), rel=1e-9, abs=0)


def test_cross_entropy_rejects_extreme_scores_that_cost_accepts():
    assert (logistic.sigmoid(37), logistic.sigmoid(-1000), logistic.sigmoid(1e308)) == (1, 0, 1)
    assert logistic.cost([0, 100], [[1, 1]], [0]) == 100
    assert logistic.cross_entropy([0, 20], [[1, 1]], [0]) == approx(20, rel=1e-8)
    assert logistic.cross_entropy([0, 36], [[1, 1]], [1]) == approx(0)
    for w1 in (21, 36, 37, -800):
        with pytest.raises(ValueError, match="Use cost"):
            logistic.cross_entropy([0, w1], [[1, 1]], [0])


def test_worked_example_predicts_zero_on_tie():
    w = [-1, 1, 1]
    assert [logistic.predict(w, [1, a, b]) for a, b in [(0, 0), (1, 0), (1, 1)]] == [0, 0, 1]
    assert logistic.hypothesis(w, [1, 3, logistic.decision_boundary(w, [3])]) == 0.5
    assert logistic.predict([1e-20], [1]) == 1
    assert logistic.cost([0], [[1]], [1]) == math.log(2)
    assert [logistic.probability(LOGISTIC_WEIGHTS, [1, 1], y) for y in (0, 1)] == approx(
        [0.25, 0.75]
    )


def test_boundary_is_curved_in_raw_attributes_and_absent_at_zero_weights():
    circle = [-1, 0, 0, 1, 0, 1]
    line = [polynomial.features([1, x, 0], 2) for x in (-2, 0, 2)]
    assert [logistic.predict(circle, x) for x in line] == [1, 0, 1]
    with pytest.raises(ValueError, match="boundary"):
        logistic.decision_boundary([0, 0, 0], [1])


@pytest.mark.parametrize("seed", range(5))
def test_costs_and_likelihoods_agree(seed):
    w, X, y = draw_problem(seed)
    hs = [1 / (1 + math.exp(-sum(a * b for a, b in zip(w, x, strict=True)))) for x in X]
    log_likelihood = math.log(
        math.prod(h if label else 1 - h for h, label in zip(hs, y, strict=True))
    )
    assert likelihood.bernoulli_log_likelihood(w, X, y) == approx(log_likelihood)
    assert likelihood.bernoulli_likelihood(w, X, y) == approx(math.exp(log_likelihood))
    assert sum(map(logistic.cost_of_prediction, hs, y)) == approx(-log_likelihood)
    assert logistic.cost(w, X, y) == approx(-log_likelihood / 8)
    assert logistic.cross_entropy(w, X, y) == approx(-log_likelihood / 8)
    densities = [
        NormalDist(sum(a * b for a, b in zip(w, x, strict=True)), 2).pdf(t)
        for x, t in zip(X, y, strict=False)
    ]
    assert likelihood.gaussian_likelihood(w, X, y, 2) == approx(math.prod(densities), rel=1e-9)
    assert likelihood.gaussian_log_likelihood(w, X, y, 2) == approx(math.log(math.prod(densities)))


@pytest.mark.parametrize("seed", range(5))
def test_example_gradient_differs_from_mean_gradient(seed):
    w, X, y = draw_problem(seed)
    one = finite_differences(lambda v: logistic.example_cost(v, X[0], y[0]), w)
    mean = finite_differences(lambda v: logistic.cost(v, X, y), w)
    assert logistic.example_gradient(w, X[0], y[0]) == approx(one)
    assert logistic.gradient(w, X, y) == approx(mean) != approx(one)
    for update in (logistic.update, logistic.update_componentwise):
        assert update(w, X[0], y[0], 0.3) == approx(descent.step(w, one, 0.3))


def test_componentwise_update_computes_h_once():
    w = [0, 0, 0]
    assert logistic.update_componentwise(w, [1, 1, 1], 1, 1) == [0.5, 0.5, 0.5]
    assert logistic.epoch(w, [[1, 1, 1]], [1], 1) == [0.5, 0.5, 0.5]
    assert w == [0, 0, 0]


def test_epoch_visits_examples_in_order():
    second = 1 / (1 + math.exp(-1.5))  # h at x = (1, 2), once w = (0.5, 0.5)
    expected = [0.5 - second, 0.5 - 2 * second]
    assert logistic.epoch([0, 0], [[1, 1], [1, 2]], [1, 0], 1) == approx(expected)


def test_per_example_descent_settles_near_minimum_that_batch_reaches():
    assert logistic.gradient_descent(DESIGN_MATRIX, LOGISTIC_Y, 2) == approx(
        LOGISTIC_WEIGHTS, abs=1e-9
    )
    far, near = (
        logistic.per_example_descent(DESIGN_MATRIX, LOGISTIC_Y, alpha) for alpha in (0.5, 0.05)
    )
    assert logistic.epoch(far, DESIGN_MATRIX, LOGISTIC_Y, 0.5) == approx(far, abs=1e-10)
    assert 1e-3 < math.dist(near, LOGISTIC_WEIGHTS) < math.dist(far, LOGISTIC_WEIGHTS) / 5


@pytest.mark.parametrize("descend", [logistic.gradient_descent, logistic.per_example_descent])
@pytest.mark.parametrize("y", [[0, 0, 0, 1], [0, 1, 1, 1], [1, 1, 1, 0]], ids=["AND", "OR", "NAND"])
def test_descent_on_separable_classes_returns_separating_weights(descend, y):
    inputs = [(0, 0), (0, 1), (1, 0), (1, 1)]
    w0, w1, w2 = descend([[1, *x] for x in inputs], y, 0.5)
    assert [w0 + w1 * a + w2 * b > 0 for a, b in inputs] == y


@pytest.mark.parametrize("descend", [logistic.gradient_descent, logistic.per_example_descent])
def test_descent_on_quasi_separable_classes_exhausts_steps(descend):
    with pytest.raises(ValueError, match="not converged after 300"):
        descend([[1, 0], [1, 0], [1, 1]], [0, 1, 1], 0.5, 300)


def test_descent_starts_at_zero_and_respects_step_limit():
    X, y = [[1, 1], [1, -1]], [1, 0]  # one step, or one pass, separates these
    assert logistic.gradient_descent(X, y, 1, 1) == [0, 0.5]
    assert logistic.per_example_descent(X, y, 1, 1) == [0, 1]
    for descend in (logistic.gradient_descent, logistic.per_example_descent):
        with pytest.raises(ValueError, match="after 3 steps"):
            descend(DESIGN_MATRIX, LOGISTIC_Y, 0.1, 3)


def test_decreasing_weight_has_not_settled():
    assert not descent.has_settled([1, 1], [1, 0], tolerance=[0.1, 0.1])


def test_softmax_is_shift_invariant():
    assert softmax.softmax([1000, 1000 + math.log(3)]) == approx([0.25, 0.75])


def test_example_on_boundary_is_not_separated():
    assert logistic.separates([0, 1], [[1, -0.5], [1, 0.5]], [0, 1])
    assert not logistic.separates([0, 1], [[1, 0], [1, 1]], [0, 1])
    assert not logistic.separates([0, 1], [[1, -1], [1, 0]], [0, 1])


def test_training_error_is_fraction_misclassified():
    X = [[1, x] for x in (-2, -1, 1, 2, 3)]
    assert logistic.training_error([0, 1], X, [0, 0, 1, 1, 1]) == 0
    assert logistic.training_error([0, 1], X, [0, 1, 1, 1, 1]) == 0.2


def test_squared_error_matches_hand_calculation():
    # With LOGISTIC_WEIGHTS, h is ¼ at x = 0 and ¾ at x = 1. So six errors are ¼ and two are ¾.
    assert logistic.squared_error(LOGISTIC_WEIGHTS, DESIGN_MATRIX, LOGISTIC_Y) == approx(
        (6 / 16 + 2 * 9 / 16) / 8
    )


def test_softmax_predicts_highest_score_and_first_on_tie():
    assert softmax.predict([[0, 0], [0, 1], [0, -1]], [1, 3]) == 1
    assert softmax.predict([[-1], [2], [2]], [1]) == 1


def test_decision_boundary_solves_for_last_attribute():
    assert logistic.decision_boundary([-6, 1, 2], [2]) == 2
    assert logistic.decision_boundary([-6, 0.5], []) == 12


def test_squared_error_is_not_convex():
    left, middle, right = (logistic.squared_error([w], [[1]], [1]) for w in (-8, -4, 0))
    assert middle > (left + right) / 2


@pytest.mark.parametrize("seed", range(3))
def test_softmax_generalizes_sigmoid_and_matches_finite_differences(seed):
    w, X, y = draw_problem(seed)
    assert softmax.cost([[0, 0, 0], w], X, y) == approx(logistic.cost(w, X, y))
    _, _, y = draw_problem(seed, classes=3)
    W = [draw_problem(seed + k)[0] for k in range(3)]
    slopes = finite_differences(lambda v: softmax.cost([v[:3], v[3:6], v[6:]], X, y), sum(W, []))
    assert sum(softmax.gradient(W, X, y), []) == approx(slopes)
    assert softmax.cost([[0], [2000]], [[1]], [0]) == 2000


@pytest.mark.parametrize(
    "function, arguments, cause",
    [
        (logistic.cost, ([0], [[1]], [-1]), "0 or 1"),
        (logistic.gradient, ([0], [[1]], [2]), "0 or 1"),
        (logistic.update, ([0], [1], "yes", 1), "0 or 1"),
        (logistic.update, ([0, 0], [1], 1, 1), "lengths differ"),
        (logistic.update_componentwise, ([0, 0], [2, 3], 1, 1), "constant 1"),
        (logistic.epoch, ([0], [], [], 1), "no rows"),
        (logistic.predict, ([math.nan], [1]), "not finite"),
        (softmax.predict, ([[0], [math.nan]], [1]), "not finite"),
        (logistic.cost_of_prediction, (1.5, 1), "from 0 to 1"),
        (logistic.cost_of_prediction, (0, 1), "close to 0"),
        (logistic.cost_of_prediction, (1, 0), "close to 1"),
        (logistic.separates, ([1], [[1]], [2]), "0 or 1"),
        (likelihood.bernoulli_likelihood, ([0], [[1]] * 2000, [1] * 2000), "Use its log"),
        (likelihood.gaussian_likelihood, ([0], [[1]], [100], 1), "Use its log"),
        (likelihood.gaussian_log_likelihood, ([0], [[1]], [0], 0), "sigma must be above 0"),
        (softmax.cost, ([[0], [0]], [[1]], [-1]), "from 0 to 1"),
    ],
)
def test_bad_input_raises_value_error(function, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        function(*arguments)


def test_per_example_descent_above_initial_cost_raises():
    with pytest.raises(ValueError, match="smaller alpha"):
        logistic.per_example_descent([[1, x] for x in LOGISTIC_X], LOGISTIC_Y, alpha=5)
