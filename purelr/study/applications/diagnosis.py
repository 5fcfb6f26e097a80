"""Diagnosis: predict one of two classes from a table of measurements."""

import math
from typing import NamedTuple

from ...common.document import Table
from ...fitting.estimators import LogisticRegression
from ...slides import logistic
from ..blocks import LessonBlock
from .examples import Examples

MAX_LISTED_WEIGHTS = 8
Patient = dict[str, float]  # each measurement, by name


class Model(NamedTuple):
    """A logistic regression on standardised measurements."""

    scales: dict[str, tuple[float, float]]  # each measurement's mean and standard deviation
    w: list[float]  # the intercept, then a weight for each key of `scales`


def standardise_measurements(
    patient: Patient, scales: dict[str, tuple[float, float]]
) -> list[float]:
    """Return the z-score of each measurement of `patient` that is in `scales`, in that order."""
    return [(patient[name] - mean) / deviation for name, (mean, deviation) in scales.items()]


def learn(training: Examples[Patient], l2: float = 0.01) -> Model:
    """Fit a logistic regression with the penalty `l2` to the standardised `training` inputs.

    Constant measurements are excluded. Raise ValueError if all of them are constant.
    """
    scales = {}
    for name in training.inputs[0]:
        column = [patient[name] for patient in training.inputs]
        mean = math.fsum(column) / len(column)
        deviation = math.dist(column, [mean] * len(column)) / math.sqrt(len(column))
        if min(column) < max(column):  # a constant tells us nothing
            scales[name] = mean, deviation
    if not scales:
        raise ValueError("no measurement varies, so there is nothing to learn from.")
    rows = [standardise_measurements(patient, scales) for patient in training.inputs]
    return Model(scales, LogisticRegression(l2=l2).fit(rows, training.labels).weights_)


def compute_risk(model: Model, patient: Patient) -> float:
    """Return the probability that `patient` is in class 1."""
    return logistic.hypothesis(model.w, [1, *standardise_measurements(patient, model.scales)])


def predict(model: Model, patient: Patient) -> int:
    """Return the more probable class of `patient`, or 0 on a tie."""
    return int(compute_risk(model, patient) > 0.5)


def build_weight_blocks(model: Model, training: Examples[Patient]) -> list[LessonBlock]:
    """Return a table of the MAX_LISTED_WEIGHTS weights of largest magnitude, as a list of blocks.

    Each row has a measurement, its weight, and the class of `training` that a high value suggests.
    """
    weights = dict(zip(model.scales, model.w[1:], strict=True))
    names = sorted(weights, key=lambda name: -abs(weights[name]))[:MAX_LISTED_WEIGHTS]
    rows = [[name, weights[name], training.classes[weights[name] > 0]] for name in names]
    return [Table(["measurement", "weight", "a high value suggests"], rows)]
