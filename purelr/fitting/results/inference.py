"""Inference on each weight: its test statistic, p-value, confidence interval and odds ratio."""

import math
from typing import NamedTuple

from .distributions import (
    NORMAL_CRITICAL_VALUE,
    compute_normal_p_value,
    compute_t_critical_value,
    compute_t_p_value,
)
from .result import FitResult, FitStatus

MAX_LOG_ODDS = 700  # e⁷¹⁰ overflows a float


class Estimate(NamedTuple):
    """One weight and the statistics derived from it. An undefined value is None."""

    weight: float | None  # None for a dropped term
    std_error: float | None = None
    statistic: float | None = None  # weight / std_error: t for a linear model, z for a logistic one
    p_value: float | None = None  # two-sided, for the null hypothesis that the weight is 0
    interval: tuple[float, float] | None = None  # the 95% confidence interval
    odds_ratio: float | None = None  # the factor on the odds, per unit increase of the term


def compute_estimates(result: FitResult) -> list[list[Estimate]]:
    """Return an Estimate for each weight in `result.weights`, in nested lists of the same shape."""
    # A linear model also estimates its noise variance, so it uses Student's t distribution.
    degrees_of_freedom = None if result.model.classes else result.metrics["degrees_of_freedom"]
    critical_value = NORMAL_CRITICAL_VALUE
    if degrees_of_freedom and result.std_errors:
        critical_value = compute_t_critical_value(degrees_of_freedom)
    is_separated = result.status in (FitStatus.SEPARABLE, FitStatus.QUASI_SEPARABLE)

    def build_estimate(weight: float | None, std_error: float | None) -> Estimate:
        """Return every statistic that is defined for this `weight` and `std_error`."""
        if weight is None:
            return Estimate(None)
        is_unbounded = is_separated and std_error is None
        has_odds_ratio = result.model.classes and not is_unbounded and abs(weight) < MAX_LOG_ODDS
        odds_ratio = math.exp(weight) if has_odds_ratio else None
        if std_error is None:
            return Estimate(weight, odds_ratio=odds_ratio)
        interval = (weight - critical_value * std_error, weight + critical_value * std_error)
        if std_error == 0:  # a perfect fit
            return Estimate(weight, std_error, None, 0.0 if weight else None, interval)
        statistic = weight / std_error
        if degrees_of_freedom:
            p_value = compute_t_p_value(statistic, degrees_of_freedom)
        else:
            p_value = compute_normal_p_value(statistic)
        return Estimate(weight, std_error, statistic, p_value, interval, odds_ratio)

    std_errors = result.std_errors or [[None] * len(result.term_names)] * len(result.weights)
    return [
        list(map(build_estimate, weight_row, error_row))
        for weight_row, error_row in zip(result.weights, std_errors, strict=True)
    ]
