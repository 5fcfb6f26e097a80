"""The estimators: their attributes, input validation, and compatibility with scikit-learn."""

import math
import pickle
import re
import warnings

import pytest
from pytest import approx

from purelr import LinearRegression, LogisticRegression
from purelr.data import bundled
from support import LOGISTIC_WEIGHTS, LOGISTIC_X, LOGISTIC_Y

LOGISTIC_ROWS = [[x] for x in LOGISTIC_X]
PENGUIN_X, PENGUIN_SPECIES = bundled.load("penguins", ["bill_length_mm", "body_mass_g"], "species")
PENGUIN_IS_GENTOO = [species == "Gentoo" for species in PENGUIN_SPECIES]


def test_linear_attributes_follow_sklearn_conventions():
    model = LinearRegression().fit([[0], [1], [2]], [0, 2, 1])
    assert (model.intercept_, model.coef_, model.weights_) == (0.5, [0.5], [0.5, 0.5])
    assert model.std_errors_ == approx([math.sqrt(1.25), math.sqrt(0.75)])
    assert model.score([[0], [1], [2]], [0, 2, 1]) == approx(0.25)
    assert "y = 0.5 + 0.5 x1" in model.summary()
    model_without_intercept = LinearRegression(fit_intercept=False).fit([[1], [2]], [3, 6])
    assert (model_without_intercept.intercept_, model_without_intercept.coef_) == (0, [3])


def test_unpickled_classifier_attributes_follow_sklearn_conventions():
    labels = [[10, 9][y] for y in LOGISTIC_Y]
    model = pickle.loads(pickle.dumps(LogisticRegression().fit(LOGISTIC_ROWS, labels)))
    assert model.classes_ == [9, 10]
    assert model.intercept_ == approx([-LOGISTIC_WEIGHTS[0]])
    assert model.coef_ == [approx([-LOGISTIC_WEIGHTS[1]])]
    assert model.predict([[0], [1]]) == [10, 9]
    assert model.score(LOGISTIC_ROWS, [10] * 8) == 0.5


@pytest.mark.parametrize(
    "X, y, message_pattern",
    [
        ([], [], "no rows"),
        ([1, 2, 3], [1, 2, 3], "list of rows"),
        ([[1], [2, 3]], [1, 2], "row 1 of X has 2"),
        ([[1], [2]], [1], "2 rows, and y has 1"),
        ([[1], ["2"]], [1, 2], "row 1, column 0 of X is '2'"),
        ([[1], [None]], [1, 2], "row 1, column 0"),
        ([[1], [10**400]], [1, 2], "row 1, column 0"),
        ([[1.5], [10**400]], [1, 2], "row 1, column 0"),
        ([[1], [2]], [1, math.inf], "row 1"),
        ([[1], [2]], [1, None], "row 1"),
        ([[1], [2]], [[1, 2], [3, 4]], "one value"),
        (None, None, "must be a list"),
    ],
)
@pytest.mark.parametrize("estimator", [LinearRegression, LogisticRegression])
def test_invalid_data_raises_value_error(estimator, X, y, message_pattern):
    with pytest.raises(ValueError, match=message_pattern):
        estimator().fit(X, y)


@pytest.mark.parametrize(
    "name, value",
    [("method", "sgd"), ("degree", 0), ("degree", 1.5), ("l2", -1), ("l2", "a"), ("max_iter", 0)],
)
def test_invalid_parameter_error_uses_python_name(name, value):
    with pytest.raises(ValueError, match=f"^{name} "):
        LinearRegression().set_params(**{name: value}).fit(LOGISTIC_ROWS, LOGISTIC_Y)


def test_predict_before_fit_or_with_wrong_width_raises_value_error():
    with pytest.raises(ValueError, match="not fitted"):
        LinearRegression().predict(LOGISTIC_ROWS)
    with pytest.raises(ValueError, match="2 features"):
        LinearRegression().fit(LOGISTIC_ROWS, LOGISTIC_Y).predict([[1, 2]])


def test_predict_matches_data_frame_columns_by_name():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"a": [0, 1, 2, 3], "b": [True, False, False, True]})
    model = LinearRegression().fit(frame, frame.a * 2 + frame.b)
    assert model.predict(frame[["b", "a"]]).tolist() == [1, 2, 4, 7]
    with pytest.raises(ValueError, match="row 1, column a"):
        model.predict(frame.assign(a=pandas.array([0, None, 2, 3], dtype="Int64")))


@pytest.mark.parametrize("class_count", [2, 3])
def test_penalized_weights_match_sklearn(class_count):
    linear_model = pytest.importorskip("sklearn.linear_model")
    X, y = PENGUIN_X, PENGUIN_SPECIES if class_count == 3 else PENGUIN_IS_GENTOO
    sklearn_model = linear_model.LogisticRegression(
        alpha=0.1 * len(y), solver="newton-cholesky", tol=1e-12
    )
    model, sklearn_model = LogisticRegression(l2=0.1).fit(X, y), sklearn_model.fit(X, y)
    assert sum(model.coef_, []) == approx(sklearn_model.coef_.ravel().tolist(), rel=1e-6)
    assert model.intercept_ == approx(sklearn_model.intercept_.tolist(), rel=1e-6)


@pytest.mark.parametrize("container", ["array", "frame"])
def test_cross_validation_and_grid_search_match_sklearn(container):
    pytest.importorskip("sklearn")
    pandas = pytest.importorskip("pandas")
    from sklearn import linear_model
    from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    X, y = pandas.DataFrame(PENGUIN_X, columns=["bill", "mass"]), pandas.Series(PENGUIN_SPECIES)
    is_heavy, targets = X.mass > 4000, X.mass
    if container == "array":
        X, y, is_heavy, targets = (values.to_numpy() for values in (X, y, is_heavy, targets))
    model = make_pipeline(StandardScaler(), LogisticRegression(l2=1 / 228))
    sklearn_model = make_pipeline(StandardScaler(), linear_model.LogisticRegression(tol=1e-10))
    scorings = [(y, None), (y, "neg_log_loss"), (y, "f1_macro"), (is_heavy, "roc_auc")]
    for target, scoring in [*scorings, (is_heavy, "average_precision")]:
        scores = [
            cross_val_score(estimator, X, target, cv=3, scoring=scoring)
            for estimator in (model, sklearn_model)
        ]
        assert scores[0] == approx(scores[1], rel=1e-5)
    labels = [
        list(cross_val_predict(estimator, X, y, cv=3)) for estimator in (model, sklearn_model)
    ]
    assert labels[0] == labels[1]
    search = GridSearchCV(LinearRegression(), {"l2": [1e6, 0]}, error_score="raise").fit(X, targets)
    assert (search.best_params_, search.score(X, targets)) == ({"l2": 0}, approx(1))


def is_builtin_value(value):
    """Whether `value` is an int, a float, a str, or nested lists of them, and not a subclass."""
    return (
        all(map(is_builtin_value, value))
        if type(value) is list
        else type(value) in (int, float, str)
    )


def test_list_input_gives_builtin_outputs():
    model = LogisticRegression().fit(LOGISTIC_ROWS, ["ny"[y] for y in LOGISTIC_Y])
    results = [
        model.predict(LOGISTIC_ROWS),
        model.predict_proba(LOGISTIC_ROWS),
        model.decision_function(LOGISTIC_ROWS),
    ]
    assert is_builtin_value(
        [*results, model.classes_, model.coef_, model.intercept_, model.weights_]
    )
    assert is_builtin_value(model.status_)
    assert (model.classes_ == "zebra") is False


@pytest.mark.parametrize("container", ["array", "frame"])
def test_array_or_data_frame_input_gives_array_outputs(container):
    numpy, pandas = pytest.importorskip("numpy"), pytest.importorskip("pandas")
    X = numpy.array(LOGISTIC_ROWS) if container == "array" else pandas.DataFrame({"x": LOGISTIC_X})
    model = LogisticRegression().fit(X, numpy.array(LOGISTIC_Y))
    assert numpy.mean(model.predict(X) == 1) == 0.5
    assert not (model.classes_ == 7).any()
    assert model.predict_proba(X)[:, 1] == approx([0.25] * 4 + [0.75] * 4)
    assert (model.coef_.shape, model.intercept_.shape) == ((1, 1), (1,))
    assert model.weights_ / model.std_errors_ == approx([-0.951426, 1.345520])
    assert is_builtin_value(model.predict(LOGISTIC_ROWS))

    regressor = LinearRegression(fit_intercept=False).fit(X, LOGISTIC_Y)
    assert regressor.predict(X) * 4 == approx([0] * 4 + [3] * 4)
    assert regressor.coef_.shape == (1,) and numpy.isnan(regressor.std_errors_[0])


@pytest.mark.parametrize("class_count", [2, 3])
def test_decision_function_equals_linear_score_from_coef(class_count):
    X, y = PENGUIN_X, PENGUIN_SPECIES if class_count == 3 else PENGUIN_IS_GENTOO
    model = LogisticRegression(l2=0.1).fit(X, y)
    expected_scores = [
        b + w[0] * X[0][0] + w[1] * X[0][1]
        for b, w in zip(model.intercept_, model.coef_, strict=True)
    ]
    assert model.decision_function(X)[0] == approx(
        expected_scores if class_count == 3 else expected_scores[0]
    )


def test_standardise_matches_standard_scaler_in_original_units():
    linear_model = pytest.importorskip("sklearn.linear_model")
    from sklearn.preprocessing import StandardScaler

    X, y = PENGUIN_X, PENGUIN_IS_GENTOO
    scaler = StandardScaler().fit(X)
    sklearn_model = linear_model.LogisticRegression(
        alpha=0.1 * len(y), solver="newton-cholesky", tol=1e-12
    )
    sklearn_model.fit(scaler.transform(X), y)
    model = LogisticRegression(l2=0.1, standardise=True).fit(X, y)
    assert model.coef_[0] == approx(sklearn_model.coef_[0] / scaler.scale_, rel=1e-6)


def test_summary_shows_column_names_as_text_and_escaped_html():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"<size>": [0, 1, 2], "price": [0, 2, 1]})
    summary = LinearRegression().fit(frame[["<size>"]], frame.price).summary()
    assert "price = 0.5 + 0.5 <size>" in summary and repr(summary) == str(summary)
    assert "&lt;size&gt;" in summary._repr_html_() and "<size>" not in summary._repr_html_()


@pytest.mark.parametrize(
    "model, X, y",
    [
        (LinearRegression(), [[1, 2, 3], [2, 1, 7]], [1, 2]),
        (LinearRegression(learning_rate=9), [[1], [2], [4]], [1, 2, 5]),
        (LinearRegression(method="gradient-descent", max_iter=1), PENGUIN_X, range(342)),
        (LogisticRegression(), [[1], [2], [3], [4]], [0, 0, 1, 1]),
        (LogisticRegression(method="closed-form"), LOGISTIC_ROWS, LOGISTIC_Y),
    ],
)
def test_suggested_python_expression_converges(model, X, y):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises((ValueError, UserWarning)) as exception_info:
            model.fit(X, y)
        message = str(exception_info.value)
        assert "--" not in message
        suggested_model = eval(re.findall("`(.+?)`", message)[-1], {**globals(), "X": X, "y": y})
    assert suggested_model.status_ == "converged"


EXPECTED_FAILURES = {
    "check_dtype_object": "all bad input is a ValueError here, but the check expects a TypeError",
    "check_supervised_y_2d": "a y with one column is accepted, but the check expects a warning",
}
LINEAR_EXPECTED_FAILURES = {
    "check_non_transformer_estimators_n_iter": "least squares takes no steps: n_iter_ is 0"
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "model, expected_failures",
    [
        (LinearRegression(), EXPECTED_FAILURES | LINEAR_EXPECTED_FAILURES),
        (LogisticRegression(), EXPECTED_FAILURES),
    ],
    ids=["linear", "logistic"],
)
def test_check_estimator_fails_only_expected_checks(model, expected_failures):
    checks = pytest.importorskip("sklearn.utils.estimator_checks")
    results = checks.check_estimator(model, on_fail=None)
    failures = {
        result["check_name"]: result["exception"]
        for result in results
        if result["status"] == "failed"
    }
    assert failures.keys() == expected_failures.keys(), failures


def test_meta_estimator_outputs_match_sklearn():
    numpy = pytest.importorskip("numpy")
    linear_model = pytest.importorskip("sklearn.linear_model")
    from sklearn.calibration import CalibratedClassifierCV
    from sklearn.compose import TransformedTargetRegressor
    from sklearn.ensemble import StackingClassifier, StackingRegressor
    from sklearn.feature_selection import RFE
    from sklearn.model_selection import cross_val_predict

    rng = numpy.random.default_rng(0)
    X = rng.normal(size=(150, 4))
    targets = X @ [2, 0, -1, 0.1] + 2 * rng.normal(size=150)
    three_class_labels = numpy.array(list("abc"))[numpy.digitize(targets, [-1, 1])]

    def iter_meta_estimator_outputs(regressor, classifier):
        """Yield the output of each meta-estimator, built around these two estimators."""
        log_regressor = TransformedTargetRegressor(
            regressor, func=numpy.log, inverse_func=numpy.exp
        )
        yield log_regressor.fit(X, numpy.exp(targets)).predict(X)
        yield RFE(regressor, n_features_to_select=1).fit(X, targets).ranking_
        yield StackingRegressor([("a", regressor)], regressor).fit(X, targets).predict(X)
        yield cross_val_predict(regressor, X, targets)
        for y in (targets > 0, three_class_labels):
            yield RFE(classifier, n_features_to_select=1).fit(X, y).ranking_
            yield CalibratedClassifierCV(classifier, cv=3).fit(X, y).predict_proba(X)
            for method in ("predict_proba", "decision_function"):
                yield cross_val_predict(classifier, X, y, method=method, cv=3)
        stack = StackingClassifier([("a", classifier)], classifier, cv=3)
        yield stack.fit(X, targets > 0).predict_proba(X)

    unpenalized_classifier = linear_model.LogisticRegression(
        alpha=0, solver="newton-cholesky", tol=1e-12
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        expected_outputs = list(
            iter_meta_estimator_outputs(linear_model.LinearRegression(), unpenalized_classifier)
        )
    actual_outputs = iter_meta_estimator_outputs(LinearRegression(), LogisticRegression())
    for actual, expected in zip(actual_outputs, expected_outputs, strict=True):
        assert actual == approx(expected, rel=1e-4, abs=1e-6)


def test_predict_matches_data_frame_columns_by_integer_key():
    pandas = pytest.importorskip("pandas")
    X = pandas.DataFrame([[0, 0], [1, 0], [0, 1], [2, 3]])
    model = LinearRegression().fit(X, [0, 1, 10, 32])
    assert model.predict(X[[1, 0]]).tolist() == pytest.approx([0, 1, 10, 32])


@pytest.mark.parametrize(
    "training_labels, test_labels", [([0, 1], ["0", "1"]), ("ab", [0, 1]), ("ab", [None, "a"])]
)
def test_score_with_mismatched_label_type_raises_value_error(training_labels, test_labels):
    model = LogisticRegression(l2=1).fit([[0], [1]], list(training_labels))
    with pytest.raises(ValueError, match="the model's classes are"):
        model.score([[0], [1]], test_labels)
