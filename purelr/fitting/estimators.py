"""LinearRegression and LogisticRegression, which follow scikit-learn's estimator protocol.

They return NumPy arrays if the input is an array or a data frame, and otherwise lists.
"""

import sys
import warnings
from collections.abc import Sequence
from typing import Any, Self

from ..common.diagnostics import InputError, OptionFormatter, Suggestion
from ..common.formatting import format_list
from ..data.features import Dataset, Feature
from ..data.parsing.fixed_point import FixedPointColumn
from . import inputs
from .fit import fit_model
from .inputs import ArrayLike, Label, match_input_type
from .options import FitOptions
from .results import metrics, report
from .results.model import compute_probabilities, predict_classes
from .results.result import FitResult, TermTable

PARAMETER_TYPES: dict[str, tuple[type, ...]] = {
    "method": (str,),
    "degree": (int,),
    "fit_intercept": (int,),
    "l2": (int, float),
    "standardise": (int,),
    "learning_rate": (int, float, type(None)),
    "max_iter": (int, type(None)),
}
DEFAULT_OPTIONS = FitOptions()._asdict()


class NotFittedError(ValueError, AttributeError):
    """A method was called before `fit`. The base classes are those of scikit-learn's error."""


class Summary(str):
    """The text of a report. A REPL displays it without quotes, and a notebook displays `html`."""

    html = ""

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return self.html


class Estimator:
    """The base class of both estimators. purelr/README.md documents the parameters."""

    _estimator_type = ""

    def __init__(
        self,
        *,
        method: str = "auto",
        degree: int = 1,
        fit_intercept: bool = True,
        l2: float = 0.0,
        standardise: bool = False,
        learning_rate: float | None = None,
        max_iter: int | None = None,
    ) -> None:
        self.method = method
        self.degree = degree
        self.fit_intercept = fit_intercept
        self.l2 = l2
        self.standardise = standardise
        self.learning_rate = learning_rate
        self.max_iter = max_iter

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the constructor's parameters by name. `deep` is accepted but ignored."""
        return {name: getattr(self, name) for name in PARAMETER_TYPES}

    def set_params(self, **params: object) -> Self:
        """Set constructor parameters by name. Their values are validated by `fit`."""
        if unknown_names := sorted(params.keys() - PARAMETER_TYPES):
            raise ValueError(
                f"there is no option {unknown_names[0]}. "
                f"Choose from: {format_list(PARAMETER_TYPES)}."
            )
        vars(self).update(params)
        return self

    def summary(self) -> Summary:
        """Return the report that `purelr fit` would print for the fitted model."""
        result, option_formatter = self._get_result(), self._make_option_formatter()
        summary = Summary(report.format_text_report(result, option_formatter))
        summary.html = report.format_html_report(result, option_formatter)
        return summary

    def __repr__(self) -> str:
        return self._format_constructor_call(self.get_params())

    def __sklearn_tags__(self) -> Any:
        """Return the tags that tell scikit-learn whether this is a classifier or a regressor.

        Only scikit-learn calls this method, so the import cannot fail.
        """
        from sklearn.utils import ClassifierTags, RegressorTags, Tags, TargetTags

        is_classifier = self._estimator_type == "classifier"
        return Tags(
            estimator_type=self._estimator_type,
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags() if is_classifier else None,
            regressor_tags=None if is_classifier else RegressorTags(),
        )

    def _format_constructor_call(self, params: dict[str, Any]) -> str:
        """Return the expression that constructs an estimator with `params`, omitting defaults."""
        literals = {name: repr(inputs.to_python_scalar(value)) for name, value in params.items()}
        arguments = [
            f"{name}={literal}"
            for name, literal in literals.items()
            if literal != repr(DEFAULT_OPTIONS[name])
        ]
        return f"{type(self).__name__}({', '.join(arguments)})"

    def _make_option_formatter(self) -> OptionFormatter:
        """Return a formatter that writes options and suggestions as Python code."""

        def format_option(name: str) -> str:
            """Return `name` if it is a constructor parameter, and otherwise ""."""
            return name if name in PARAMETER_TYPES else ""

        def format_command(suggestion: Suggestion) -> str:
            """Return the source of a constructor and `fit` call that applies `suggestion`.

            Return "" if it changes an option that is not a constructor parameter.
            """
            if not all(map(format_option, suggestion.changes)):
                return ""
            changes = {
                name: DEFAULT_OPTIONS[name] if value is None else value
                for name, value in suggestion.changes.items()
            }
            return self._format_constructor_call(self.get_params() | changes) + ".fit(X, y)"

        return OptionFormatter(format_option, format_command)

    def _build_options(self) -> FitOptions:
        """Return the parameters as FitOptions. Raise ValueError if one has an invalid type."""
        params = {name: inputs.to_python_scalar(value) for name, value in self.get_params().items()}
        for name, allowed_types in PARAMETER_TYPES.items():
            if not isinstance(params[name], allowed_types):
                raise ValueError(f"{name} cannot be {params[name]!r}.")
        for name in ("fit_intercept", "standardise"):
            params[name] = bool(params[name])
        return FitOptions(**params)

    def _fit_columns(
        self,
        X: ArrayLike,
        y: ArrayLike,
        columns: list[FixedPointColumn],
        targets: FixedPointColumn,
        classes: list[str],
    ) -> None:
        """Fit a model to `columns` and `targets`, and store the result and fitted attributes.

        Issue a warning for each of the result's `notes`, and raise ValueError if the fit fails. `X`
        and `y` supply only the names and the container type. `classes` is empty for a linear model.
        """
        names = inputs.get_column_names(X)
        features = [Feature(name) for name in names or [f"x{j + 1}" for j in range(len(columns))]]
        dataset = Dataset(features, columns, inputs.get_target_name(y), targets, classes)
        option_formatter = self._make_option_formatter()
        try:
            result = fit_model(dataset, self._build_options())
        except InputError as error:
            # scikit-learn's checks search for the phrase "1 sample".
            suffix = " X has only 1 sample." if len(targets.numerators) == 1 else ""
            raise ValueError(error.format_inline(option_formatter) + suffix) from None
        self._result = result
        self._column_keys = list(getattr(X, "columns", []))  # a data frame's names or integers
        self.status_ = result.status.value
        self.n_iter_ = len(result.costs) - 1
        self.n_features_in_ = len(columns)
        vars(self).pop("feature_names_in_", None)
        if names:
            self.feature_names_in_ = match_input_type([X], names, object)
        for diagnostic in result.notes:
            warnings.warn(diagnostic.format_inline(option_formatter), stacklevel=3)

    def _get_weights_and_std_errors(self) -> tuple[list[list[float]], TermTable | None]:
        """Return (weights, standard errors), as rows that each start with the intercept.

        A dropped term or an absent intercept has the weight 0 and the standard error None. The
        second item is None if the fit has no standard errors.
        """
        result = self._get_result()
        padding = [] if result.options.fit_intercept else [None]
        weights = [[weight or 0.0 for weight in [*padding, *row]] for row in result.weights]
        return weights, result.std_errors and [[*padding, *row] for row in result.std_errors]

    def _get_result(self) -> FitResult:
        """Return the result of the last fit. Raise NotFittedError if there has been none."""
        if not hasattr(self, "_result"):
            # A program that has imported scikit-learn expects its exception class.
            sklearn_exceptions = sys.modules.get("sklearn.exceptions")
            error_type = getattr(sklearn_exceptions, "NotFittedError", NotFittedError)
            raise error_type(f"this {type(self).__name__} is not fitted yet. Call fit(X, y) first.")
        return self._result

    def _compute_scores(self, X: ArrayLike) -> list[list[float]]:
        """Return the score wᵀx of each row of `X`, as one list per weight vector w.

        Raise ValueError if `X` is invalid, or its columns do not match the fitted features.
        """
        model = self._get_result().model
        columns = inputs.convert_features(inputs.align_columns(X, self._column_keys))
        if len(columns) != self.n_features_in_:
            raise ValueError(
                f"X has {len(columns)} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return model.compute_scores(columns, len(columns[0].numerators))


class LinearRegression(Estimator):
    """Linear regression by least squares, with optional polynomial terms and L2 penalty.

    >>> model = LinearRegression().fit([[0], [1], [2]], [1, 3, 5])
    >>> model.weights_, model.predict([[10]])
    ([1.0, 2.0], [21.0])
    """

    _estimator_type = "regressor"

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit the model to the rows of `X` and the numeric targets `y`."""
        columns = inputs.convert_features(X)
        targets = inputs.convert_targets(y, len(columns[0].numerators))
        self._fit_columns(X, y, columns, inputs.convert_numeric_column(targets, "y"), classes=[])
        (weights,), std_errors = self._get_weights_and_std_errors()
        self.weights_ = match_input_type([X, y], weights)
        self.std_errors_ = match_input_type([X, y], std_errors and std_errors[0])
        self.intercept_ = self.weights_[0]
        self.coef_ = match_input_type([X, y], weights[1:])
        return self

    def predict(self, X: ArrayLike) -> ArrayLike:
        """Return the predicted target for each row of `X`."""
        return match_input_type([X], self._compute_scores(X)[0])

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return the R² of the predictions for `X`, against the targets `y`.

        If `y` is constant, return 1 for exact predictions and otherwise 0.
        """
        (predictions,) = self._compute_scores(X)
        targets = inputs.convert_numeric_column(inputs.convert_targets(y, len(predictions)), "y")
        regression_metrics = metrics.compute_regression_metrics(predictions, targets)
        r_squared = regression_metrics["r_squared"]
        return float(regression_metrics["rmse"] == 0) if r_squared is None else r_squared


class LogisticRegression(Estimator):
    """Logistic regression, or softmax for three or more classes. By default there is no penalty.

    >>> model = LogisticRegression().fit([[0]] * 4 + [[1]] * 4, list("ynnnyyyn"))
    >>> model.classes_, [round(p, 6) for p in model.predict_proba([[1]])[0]]
    (['n', 'y'], [0.25, 0.75])
    """

    _estimator_type = "classifier"

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit the model to the rows of `X` and the class labels `y`."""
        columns = inputs.convert_features(X)
        labels = inputs.convert_targets(y, len(columns[0].numerators))
        classes = inputs.find_classes(labels)
        class_indices = {label: k for k, label in enumerate(classes)}
        targets = FixedPointColumn([class_indices[label] for label in labels])
        self._fit_columns(X, y, columns, targets, list(map(str, classes)))
        self._classes = classes
        self.classes_ = match_input_type([X, y], list(classes), dtype=None)
        W, std_errors = self._get_weights_and_std_errors()
        if len(classes) == 2:
            self.weights_ = match_input_type([X, y], W[0])
            self.std_errors_ = match_input_type([X, y], std_errors and std_errors[0])
        else:  # weights_ is relative to the first class, and coef_ to the mean over the classes
            W = [[0.0] * len(W[0]), *W]
            std_errors = std_errors and [[None] * len(W[0]), *std_errors]
            self.weights_ = match_input_type([X, y], W)
            self.std_errors_ = match_input_type([X, y], std_errors)
            centred_columns = map(subtract_mean, zip(*W, strict=True))
            W = list(map(list, zip(*centred_columns, strict=True)))
        self.intercept_ = match_input_type([X, y], [row[0] for row in W])
        self.coef_ = match_input_type([X, y], [row[1:] for row in W])
        return self

    def predict(self, X: ArrayLike) -> ArrayLike:
        """Return the most probable class label for each row of `X`."""
        return match_input_type([X], self._predict_labels(X), dtype=None)

    def predict_proba(self, X: ArrayLike) -> ArrayLike:
        """Return the probability of each of `classes_`, for each row of `X`."""
        return match_input_type([X], compute_probabilities(self._compute_scores(X)))

    def decision_function(self, X: ArrayLike) -> ArrayLike:
        """Return the log odds of `classes_[1]` for each row of `X`.

        With three or more classes, return a score per class for each row, centred on 0.
        """
        scores = self._compute_scores(X)
        if len(scores) == 1:
            return match_input_type([X], scores[0])
        rows = [subtract_mean((0.0, *row)) for row in zip(*scores, strict=True)]
        return match_input_type([X], rows)

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return the accuracy of the predictions for `X`, against the labels `y`."""
        predictions = self._predict_labels(X)
        labels = inputs.convert_targets(y, len(predictions))
        inputs.validate_label_types(labels, self._classes)
        pairs = zip(predictions, labels, strict=True)
        return sum(prediction == label for prediction, label in pairs) / len(labels)

    def _predict_labels(self, X: ArrayLike) -> list[Label]:
        """Return the most probable class label for each row of `X`, always as a list."""
        return [self._classes[k] for k in predict_classes(self._compute_scores(X))]


def subtract_mean(values: Sequence[float]) -> list[float]:
    mean = sum(values) / len(values)
    return [value - mean for value in values]
