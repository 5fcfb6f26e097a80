"""Seeded random problems, against exact arithmetic and against the slides."""

import math
import random
from fractions import Fraction

import pytest
from pytest import approx

from purelr import LinearRegression, LogisticRegression
from purelr.data import bundled
from purelr.slides import logistic, polynomial, softmax, vectors
from support import fit_json, format_csv_columns, invert_exactly, solve_least_squares_exactly

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def to_approx(expected, rel=1e-12):
    """Wrap `expected` to compare with the relative tolerance `rel`, and no absolute one."""
    return approx(expected, rel=rel, abs=0)


def generate_classification_data(seed, row_count, feature_count, class_count=2):
    """Return random X and labels y, in which the classes overlap."""
    rng = random.Random(seed)
    X = [[rng.gauss(j, j % 3 + 1) for j in range(feature_count)] for _ in range(row_count)]
    scores = [
        [x[k % feature_count] - k % feature_count + rng.gauss(0, 2) for k in range(class_count)]
        for x in X
    ]
    return X, [row.index(max(row)) for row in scores]


def compute_penalized_gradient(model, X, y):
    """Return the slides' gradient at the weights of `model`, plus scikit-learn's L2 term."""
    X = [polynomial.features([1, *x], model.degree) for x in X]
    W = [[b, *w] for b, w in zip(model.intercept_, model.coef_, strict=True)]
    G = softmax.gradient(W, X, y) if len(W) > 1 else [logistic.gradient(W[0], X, y)]
    return [G[k][j] + model.l2 * W[k][j] * (j > 0) for k in range(len(W)) for j in range(len(W[k]))]


@pytest.mark.parametrize("seed", range(12))
def test_nearly_collinear_columns_at_any_scale_match_exact_fit(purelr, seed):
    rng = random.Random(seed)
    shared_component, y = ([rng.gauss(0, 1) for _ in range(12)] for _ in range(2))
    columns = {}
    for name in "abc":
        scale, offset = 10.0 ** rng.randint(-20, 20), rng.choice([0, 1000])
        columns[name] = [(offset + x + 1e-8 * rng.gauss(0, 1)) * scale for x in shared_component]
    X = [list(row) for row in zip(*columns.values(), strict=True)]
    weights, std_errors = solve_least_squares_exactly([[1, *x] for x in X], y)
    model = LinearRegression().fit(X, y)
    assert (model.weights_, model.std_errors_) == (to_approx(weights), to_approx(std_errors))
    # The command reads the decimal strings, which differ slightly from the floats.
    weights, _ = solve_least_squares_exactly([[1, *map(str, x)] for x in X], map(str, y))
    report = fit_json(purelr, format_csv_columns(**columns, y=y))
    assert list(report["coefficients"].values()) == to_approx(weights)


@pytest.mark.parametrize("method", ["auto", "normal-equations"])
@pytest.mark.parametrize("l2", [0, 0.25])
@pytest.mark.parametrize("intercept", [True, False])
def test_polynomial_of_offset_columns_matches_exact_weights(method, l2, intercept):
    rng = random.Random(3)
    X = [
        [(1.7e9 if intercept else 2e4) + rng.randrange(999), rng.randrange(-50, 99) / 4]
        for _ in range(16)
    ]
    y = [rng.gauss(0, 1) for _ in X]
    terms = [polynomial.features([1, *map(Fraction, x)], 3)[not intercept :] for x in X]
    weights, _ = solve_least_squares_exactly(terms, y, l2, intercept)
    model = LinearRegression(method=method, degree=3, l2=l2, fit_intercept=intercept).fit(X, y)
    assert model.weights_[not intercept :] == to_approx(weights)


@pytest.mark.parametrize(
    "method, rate, tolerance, expected_status",
    [
        ("closed-form", None, {"rel": 1e-9, "abs": 0}, "converged"),
        ("gradient-descent", None, {"rel": 1e-9, "abs": 0}, "converged"),
        ("gradient-descent", 0.1, {"rel": 1e-9, "abs": 0}, "converged"),
        ("per-example", 0.002, {"abs": 0.02}, "settled"),
    ],
)
def test_penalty_uses_original_units_with_every_method(method, rate, tolerance, expected_status):
    X, y = [[0], [1], [3], [4]], [1, 2, 2, 7]
    expected, _ = solve_least_squares_exactly([[1, *x] for x in X], y, l2=0.5)
    model = LinearRegression(method=method, l2=0.5, learning_rate=rate).fit(X, y)
    assert (model.weights_, model.status_) == (approx(expected, **tolerance), expected_status)


@pytest.mark.parametrize("class_count", [2, 3])
@pytest.mark.parametrize("l2", [0, 0.1])
@pytest.mark.parametrize("method, degree", [("auto", 2), ("gradient-descent", 1)])
def test_converged_classifier_has_zero_slide_gradient(class_count, l2, method, degree):
    X, y = generate_classification_data(1, 60, 2, class_count)
    model = LogisticRegression(method=method, l2=l2, degree=degree).fit(X, y)
    assert model.status_ == "converged"
    assert max(map(abs, compute_penalized_gradient(model, X, y))) < 1e-9


@pytest.mark.parametrize("class_count, l2", [(2, 0.1), (2, 1e-7), (3, 0.1)])
def test_wide_penalized_classifier_reaches_zero_gradient(class_count, l2):
    X, y = generate_classification_data(2, 40, 130, class_count)
    model = LogisticRegression(l2=l2).fit(X, y)
    assert model.status_ == "converged" and "conjugate gradients" in model.summary()
    assert max(map(abs, compute_penalized_gradient(model, X, y))) < 1e-9 * l2**0.5


def test_wide_ridge_fit_reaches_zero_gradient():
    X, y = generate_classification_data(2, 150, 130)
    model = LinearRegression(l2=0.01).fit(X, y)
    errors = [h - target for h, target in zip(model.predict(X), y, strict=True)]
    gradient = [vectors.dot(column, errors) / 150 for column in zip(*X, strict=True)]
    assert gradient == approx([-0.01 * w for w in model.coef_], abs=1e-11)


def test_logistic_std_errors_match_exact_inverse_hessian():
    X, y = generate_classification_data(4, 50, 2)
    X = [[a, a + 1e-5 * b] for a, b in X]  # the Hessian is too ill-conditioned for floats
    model = LogisticRegression().fit(X, y)
    rows = [
        ([1, *map(Fraction, x)], Fraction(p * q))
        for x, (p, q) in zip(X, model.predict_proba(X), strict=True)
    ]
    V = invert_exactly(
        [[sum(x[i] * x[j] * c for x, c in rows) for j in range(3)] for i in range(3)]
    )
    assert model.std_errors_ == to_approx([math.sqrt(V[j][j]) for j in range(3)], 1e-7)


def test_cancer_dataset_is_separable():
    X, y = bundled.load("cancer")
    model = LogisticRegression().fit(X, y)
    assert (model.status_, model.std_errors_) == ("separable", None)
    labels = [int(label == "malignant") for label in y]
    assert logistic.training_error(model.weights_, [[1, *x] for x in X], labels) == 0


@pytest.mark.parametrize(
    "y, status", [("aabbcc", "separable"), ("aabcbc", "quasi-separable"), ("abcabc", "converged")]
)
def test_softmax_status_distinguishes_kinds_of_separation(y, status):
    assert LogisticRegression().fit([[x] for x in range(6)], list(y)).status_ == status


def test_separation_status_matches_linear_program():
    optimize, np = pytest.importorskip("scipy.optimize"), pytest.importorskip("numpy")
    seen_statuses = set()
    for seed in range(150):
        rng = random.Random(seed)
        K = rng.choice([2, 3])
        X = [[rng.random() < 0.2, rng.randrange(4), rng.lognormvariate(0, 2)] for _ in range(30)]
        W = [[rng.gauss(0, 1) for _ in range(3)] for _ in range(K)]
        y = [max(range(K), key=lambda k: vectors.dot(W[k], x) + rng.gauss(0, 0.5)) for x in X]
        if len(set(y)) < K:
            continue
        A = np.array(
            [
                np.kron(np.eye(K)[a] - np.eye(K)[b], [1, *x])
                for x, a in zip(X, y, strict=True)
                for b in {*y} - {a}
            ]
        )
        m, n = A.shape  # maximize the number of margins that reach 1, with none negative
        bounds = [(None, None)] * n + [(0, 1)] * m
        linear_program = optimize.linprog(
            [0] * n + [-1] * m, np.c_[-A, np.eye(m)], [0] * m, bounds=bounds
        )
        expected = {0: "converged", m: "separable"}.get(
            round(-linear_program.fun), "quasi-separable"
        )
        assert LogisticRegression().fit(X, y).status_ == expected, seed
        seen_statuses.add(expected)
    assert len(seen_statuses) == 3


def test_quasi_separation_below_gradient_rounding_error_is_detected():
    # The first four rows overlap, on the line b = 0. The rest lie above it, and all are positive.
    X = [[-1, 0], [-1, 0], [1, 0], [1, 0], [-1, 0], [1, 0], [900, 1], [-0.5, 1e-3], [0, 5]]
    model = LogisticRegression().fit(X, [0, 1, 0, 1, 0, 1, 1, 1, 1])
    assert model.status_ == "quasi-separable"
    assert [p for _, p in model.predict_proba(X[1:3])] == approx([1 / 3, 2 / 3], abs=1e-5)
