"""A fitted model, and its predictions: scores, probabilities, classes and intervals."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...data.features import Feature
from ...data.parsing.fixed_point import FixedPointColumn
from ...slides.softmax import softmax
from ..basis import Basis
from ..linalg import dot
from .distributions import compute_t_critical_value

OUT_OF_RANGE_MESSAGE = (
    "the terms or their weights are too large or too small for floats. "
    "Rescale the columns, or use a lower degree."
)
MAX_INTERVAL_TERMS = 100  # an Uncertainty holds terms² numbers, and is saved with the model


class Uncertainty(NamedTuple):
    """The residual noise of a linear fit, and the covariance of its centred weights."""

    residual_sd: float
    degrees_of_freedom: int
    # Vectors f for which the covariance matrix is Σ f fᵀ, so the variance of wᵀx is Σ (fᵀx)².
    covariance_factors: list[list[float]]

    def compute_interval_half_widths(
        self, X: Iterable[Sequence[float]]
    ) -> Iterator[tuple[float, float]]:
        """Yield the half-widths of the 95% (confidence, prediction) intervals for each row of `X`.

        A row holds centred terms x. The confidence interval is for the mean of y at x. The
        prediction interval is for one new observation, so it also includes the residual noise.
        """
        critical_value = compute_t_critical_value(self.degrees_of_freedom)
        for x in X:
            std_error = math.hypot(*(dot(factor, x) for factor in self.covariance_factors))
            prediction_error = math.hypot(std_error, self.residual_sd)
            yield critical_value * std_error, critical_value * prediction_error


class Model(NamedTuple):
    """A fitted model: the features, basis and weights that prediction needs and a file stores."""

    features: list[Feature]
    target: str
    classes: list[str]  # empty for a linear model
    basis: Basis
    weights: list[list[float]]  # of the centred terms: one row, or one per class after the first
    unnamed_column_count: int = 0  # the width of the training table, if it had no header
    uncertainty: Uncertainty | None = None  # for a linear model's prediction intervals

    @property
    def kind(self) -> str:
        """The type of regression: "linear" or "logistic"."""
        return "logistic" if self.classes else "linear"

    def compute_term_rows(
        self, columns: list[FixedPointColumn], row_count: int
    ) -> list[tuple[float, ...]]:
        """Return, for each row of the feature `columns`, the centred terms' values as floats.

        Raise ValueError on overflow.
        """
        try:
            term_columns = self.basis.evaluate_terms(columns, row_count)
            return list(zip(*(column.to_floats() for column in term_columns), strict=True))
        except OverflowError:
            raise ValueError(OUT_OF_RANGE_MESSAGE) from None

    def compute_scores(self, columns: list[FixedPointColumn], row_count: int) -> list[list[float]]:
        """Return the score wᵀx of each row of `columns`, as one list per weight vector w.

        Raise ValueError on overflow.
        """
        X = self.compute_term_rows(columns, row_count)
        scores = [[dot(x, w) for x in X] for w in self.weights]
        if not all(math.isfinite(sum(class_scores)) for class_scores in scores):
            raise ValueError(OUT_OF_RANGE_MESSAGE)
        return scores


def compute_probabilities(scores: Sequence[list[float]]) -> list[list[float]]:
    """Return each row's class probabilities, from the `scores` of each class after the first.

    The first class scores 0, so with two classes this softmax equals the sigmoid.
    """
    return [softmax([0.0, *row]) for row in zip(*scores, strict=True)]


def predict_classes(scores: Sequence[list[float]]) -> list[int]:
    """Return the index of each row's highest-scoring class, or the lowest such index on a tie.

    `scores` has a list for each class after the first. The first class scores 0.
    """
    rows = zip([0.0] * len(scores[0]), *scores, strict=True)
    return [row.index(max(row)) for row in rows]
