import copy
import random
from fractions import Fraction as F

import pytest
from pytest import approx

from purelr.slides import multivariate, polynomial, quiz, univariate
from purelr.slides.gradient_check import finite_differences
from support import solve_least_squares_exactly

TIMESTAMPS = [1700000000.0 + k for k in range(4)]


def draw_problem(seed, d=3):
    rng = random.Random(seed)
    draw = lambda n: [F(rng.randint(-40, 40), 8) for _ in range(n)]  # noqa: E731
    return draw(d + 1), [[1, *draw(d)] for _ in range(9)], draw(9)


def test_triangular_eigenvalues_are_roots_of_characteristic_polynomial():
    A = [[2, 0, 0], [1, 3, 0], [-1, 0, 1]]
    values = quiz.triangular_eigenvalues(A)
    assert sorted(values) == [1, 2, 3]  # the roots of λ³ − 6λ² + 11λ − 6
    with pytest.raises(ValueError, match="not triangular"):
        quiz.triangular_eigenvalues([[1, 2], [3, 4]])


@pytest.mark.parametrize("seed", range(5))
def test_half_space_contains_segments_between_its_points(seed):
    a, X, _ = draw_problem(seed)
    heights = [sum(p * q for p, q in zip(a, x, strict=True)) for x in X[:2]]
    for theta in (F(k, 6) for k in range(7)):
        point = quiz.between(X[0], X[1], theta)
        assert quiz.in_half_space(a, max(heights), point)
        assert not quiz.in_half_space(a, min(heights) - F(1, 100), point)


def test_cost_is_half_mean_squared_error():
    assert univariate.cost(0, 0, [1, 2, 3], [F(1), 2, 3]) == F(14, 6)
    assert multivariate.cost([0, 0], [[1, 1], [1, 2], [1, 3]], [F(1), 2, 3]) == F(14, 6)


@pytest.mark.parametrize("seed", range(5))
def test_three_cost_forms_agree(seed):
    theta, X, y = draw_problem(seed)
    expected = (
        sum(
            (sum(t * v for t, v in zip(theta, x, strict=True)) - yi) ** 2
            for x, yi in zip(X, y, strict=False)
        )
        / 18
    )
    for form in (multivariate.cost, multivariate.cost_as_norm, multivariate.cost_expanded):
        assert form(theta, X, y) == expected


@pytest.mark.parametrize("seed", range(5))
def test_gradients_equal_central_differences(seed):
    theta, X, y = draw_problem(seed)
    expected = finite_differences(lambda t: multivariate.cost(t, X, y), theta, F(1, 7))
    assert multivariate.gradient(theta, X, y) == expected
    assert multivariate.gradient_matrix_form(theta, X, y) == expected
    xs = [x[1] for x in X]
    expected = finite_differences(lambda t: univariate.cost(*t, xs, y), theta[:2], F(1, 7))
    assert list(univariate.gradient(*theta[:2], xs, y)) == expected


@pytest.mark.parametrize("seed", range(5))
def test_all_solvers_reach_exact_least_squares_weights(seed):
    _, X, y = draw_problem(seed, d=1)
    before = copy.deepcopy((X, y))
    expected, _ = solve_least_squares_exactly(X, y)
    assert [*map(float, univariate.closed_form([x[1] for x in X], y))] == expected
    assert [*map(float, multivariate.normal_equations(X, y))] == expected
    assert (X, y) == before
    X, y = [[1, float(x[1])] for x in X], [*map(float, y)]
    assert multivariate.gradient_descent(X, y, 0.1) == approx(expected, abs=1e-9)
    assert univariate.gradient_descent([x[1] for x in X], y, 0.1) == approx(expected, abs=1e-9)


def test_constant_x_and_dependent_columns_are_rejected():
    with pytest.raises(ValueError, match="does not vary"):
        univariate.closed_form([0.1, 0.1, 0.1], [1, 2, 3])
    X = [
        [1, a, b, 0.1 * a + 0.3 * b] for a, b in zip([1, 2, 3, 4, 5], [2, 1, 5, 3, 9], strict=True)
    ]
    with pytest.raises(ValueError, match="singular"):
        multivariate.normal_equations(X, [1, 3, 2, 5, 4])


def test_cancelling_sums_are_rejected_in_floats_and_exact_in_fractions():
    N, x, _, xx, _ = univariate.sums(TIMESTAMPS, [1, 3, 5, 7])
    assert N * xx - x * x == -8192
    with pytest.raises(ValueError, match="cancelled"):
        univariate.closed_form(TIMESTAMPS, [1, 3, 5, 7])
    X = multivariate.design_matrix([[x] for x in TIMESTAMPS])
    with pytest.raises(ValueError, match="singular"):
        multivariate.normal_equations(X, [1, 3, 5, 7])
    with pytest.raises(ValueError, match="cancelled"):
        multivariate.cost_expanded([-3399999999.0, 2.0], X, [1, 3, 5, 7])
    assert univariate.closed_form([*map(F, TIMESTAMPS)], [1, 3, 5, 7]) == (-3399999999, 2)


def test_float_solvers_are_accurate_or_raise():
    rng, solved_count = random.Random(0), 0
    for _ in range(300):
        offset, lift = 10 ** rng.uniform(0, 9), 10 ** rng.uniform(0, 12) * rng.randint(0, 1)
        xs = [offset + k + rng.random() for k in range(6)]
        ys = [lift + 3 * k + rng.random() for k in range(6)]
        X = [[1, x] for x in xs]
        expected, _ = solve_least_squares_exactly(X, ys)
        for solve, data in [(univariate.closed_form, xs), (multivariate.normal_equations, X)]:
            try:
                weights = solve(data, ys)
            except ValueError:
                continue
            solved_count += 1
            largest = max(abs(expected[0]), abs(expected[1]) * xs[-1])
            assert [weights[0], weights[1] * xs[-1]] == approx(
                [expected[0], expected[1] * xs[-1]], abs=1e-5 * largest
            )
    assert solved_count > 100


def test_descent_diverges_past_two_over_largest_eigenvalue():
    X, y = [[1, -2], [1, 2]], [0, 4]  # XᵀX/N = diag(1, 4)
    assert multivariate.gradient_descent(X, y, 0.49) == approx([2, 1])
    with pytest.raises(ValueError, match="diverges"):
        multivariate.gradient_descent(X, y, 0.51)
    with pytest.raises(ValueError, match="diverges"):
        univariate.gradient_descent([-2, 2], y, 0.51)


@pytest.mark.parametrize("first, alpha", [(2001, 2e-7), (1.7e12, 3e-25), (1e-15, 0.5)])
def test_slow_descent_does_not_report_convergence(first, alpha):
    xs = [first + k * min(first, 1) for k in range(4)]
    with pytest.raises(ValueError, match="not converged after 500"):
        univariate.gradient_descent(xs, [1, 3, 5, 7], alpha, max_steps=500)


def test_descent_leaves_unused_weight_at_zero():
    assert multivariate.gradient_descent([[1, 0], [1, 0]], [1, 3], 1) == [2, 0]
    assert univariate.gradient_descent([0, 0], [1, 3], 1) == (2, 0)


def test_descent_on_fractions_is_exact():
    theta = univariate.gradient_descent([F(-1), F(1)], [F(0), F(1, 3)], alpha=F(1))
    assert theta == (F(1, 6), F(1, 6))


def test_half_space_includes_its_boundary():
    assert quiz.in_half_space([1, 1], 4, [1, 3])


def test_descent_raises_after_exactly_max_steps():
    X, y = [[1, -1], [1, 1]], [0, 4]  # XᵀX/N is the identity, so α = 1 arrives in one step
    assert multivariate.gradient_descent(X, y, 1, max_steps=1) == [2, 2]
    assert univariate.gradient_descent([-1, 1], y, 1, max_steps=1) == (2, 2)
    for descend, inputs in [
        (multivariate.gradient_descent, X),
        (univariate.gradient_descent, [-1, 1]),
    ]:
        with pytest.raises(ValueError, match="after 1 steps"):  # α = 1 − 10⁻⁷ needs a second
            descend(inputs, y, 1 - 1e-7, max_steps=1)


@pytest.mark.parametrize("unit", [1e-30, 1e30])
def test_descent_accuracy_is_independent_of_y_units(unit):
    weights = multivariate.gradient_descent([[1, -1], [1, 1]], [0, 4 * unit], 0.5)
    assert weights == approx([2 * unit, 2 * unit], rel=1e-10, abs=0)


def test_polynomial_features_include_each_product_once():
    assert sorted(polynomial.features([1, 2, 3, 5], 2)) == [1, 2, 3, 4, 5, 6, 9, 10, 15, 25]
    assert len(polynomial.terms(2, 6)) == 28


@pytest.mark.parametrize(
    "function, arguments, cause",
    [
        (univariate.cost, (0, 0, [1, 2], [1]), "lengths differ"),
        (univariate.closed_form, ([], []), "no rows"),
        (univariate.closed_form, ([1, float("nan")], [1, 2]), "not finite"),
        (univariate.closed_form, ([1e200, -1e200], [1, 2]), "overflowed"),
        (univariate.closed_form, ([1e-200, 2e-200], [1, 2]), "squares round to 0"),
        (univariate.gradient_descent, ([1, 2], [1, float("nan")], 0.1), "not finite"),
        (univariate.gradient_descent, ([1, 2], [1, 2], 0), "alpha must be above 0"),
        (multivariate.gradient_descent, ([[1, 1], [1]], [1, 2], 0.1), "lengths differ"),
        (quiz.in_half_space, ([1], 0, [float("nan")]), "not finite"),
        (quiz.between, ([1], [2], 1.5), "from 0 to 1"),
        (quiz.between, ([1], [2], -0.5), "from 0 to 1"),
        (polynomial.terms, (2, -1), "cannot be negative"),
        (finite_differences, (sum, [1e20]), "too small"),
        (multivariate.hypothesis, ([1, 2], [1]), "lengths differ"),
        (multivariate.design_matrix, ([[1, 2], [3]],), "lengths differ"),
        (multivariate.gradient, ([0], [], []), "no rows"),
        (multivariate.normal_equations, ([[1, 2]], [1, 2]), "lengths differ"),
        (polynomial.features, ([2, 3], 2), "constant 1"),
    ],
)
def test_bad_input_raises_value_error(function, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        function(*arguments)
