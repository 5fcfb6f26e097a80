"""The data that a fit records for `--trace`. study/trace.py formats it."""

from decimal import Decimal
from typing import NamedTuple

from ..data.parsing.fixed_point import FixedPointColumn

MAX_TRACED_EXAMPLES = 12  # rows in one table of a trace


class LeastSquaresTrace(NamedTuple):
    """The inputs of the closed form or the normal equations, from which a trace is computed."""

    is_closed_form: bool  # False for the normal equations
    has_intercept: bool
    names: list[str]  # of the terms
    columns: list[FixedPointColumn]  # of the uncentred terms
    penalties: list[Decimal]  # the penalty coefficient of each term's weight
    target: str
    y: FixedPointColumn


class ExampleRecord(NamedTuple):
    """The target, prediction and resulting weights for one example in one step of a descent."""

    y: float
    h: list[float]  # the prediction; for softmax, the probability of each class
    w: list[float]  # after this example; within a batch step, the weights before the step


class StepRecord(NamedTuple):
    """One batch step or per-example pass. Only the first few have `examples` and `gradient`."""

    step_number: int  # counted from 1
    w: list[float]  # after the step
    cost: float  # after the step
    examples: list[ExampleRecord]
    gradient: list[float]  # before a batch step; empty for a per-example pass


class DescentTrace(NamedTuple):
    """The recorded steps of a descent. Weights refer to the scaled columns that it ran on."""

    is_per_example: bool  # False for batch descent
    alpha: float
    has_intercept: bool
    names: list[str]  # of the terms
    scales: list[tuple[float, float]]  # each column's mean and standard deviation, if standardised
    classes: list[str]
    row_count: int
    l2: float
    start: list[float]  # the initial weights
    steps: list[StepRecord]  # the first few, then steps 5, 10, 20, 50 and so on, and the last
    is_illustration: bool = False  # whether the fit itself used Newton's method instead


FitTrace = LeastSquaresTrace | DescentTrace
