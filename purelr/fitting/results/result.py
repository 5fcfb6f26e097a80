"""A solver's solution, the fit result that is built from it, and the error of a failed fit."""

from collections.abc import Sequence
from decimal import Decimal
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple

from ...common.diagnostics import Diagnostic, InputError, Suggestion
from ..basis import LinearCombination
from ..options import FitOptions, Method
from .model import Model, Uncertainty

if TYPE_CHECKING:
    from ..trace_records import FitTrace

# A value for each term, in a row for each class after the first. A linear model has one row.
TermTable = list[list[float | None]]


class FitStatus(StrEnum):
    """Why a solver terminated."""

    CONVERGED = "converged"  # at the minimum
    SETTLED = "settled"  # per-example descent reached a fixed point that is not the minimum
    SEPARABLE = "separable"  # no minimum: the weights can classify every row correctly
    QUASI_SEPARABLE = "quasi-separable"  # no minimum: some rows can be predicted perfectly
    NOT_CONVERGED = "not-converged"  # at the step limit, or the cost is too flat for floats
    DIVERGED = "diverged"  # raised as a FitError, so never the status of a FitResult


class Solution(NamedTuple):
    """The output of any solver, in terms of the design matrix."""

    status: FitStatus
    weights: list[LinearCombination]  # of the centred terms, for each class after the first
    costs: list[float]  # initially and after each step; a direct solver gives only the final cost
    deviance: Decimal  # 2N × the cost without the penalty; for a linear model, Σ (ŷ − y)²
    variances: list[LinearCombination] | None  # of those uncentred weights that have one
    scores: Sequence[list[float]] = ()  # wᵀx for each row, from an iterative solver
    diagnostics: Sequence[Diagnostic] = ()
    learning_rate: float | None = None
    trace: "FitTrace | None" = None


class FitResult(NamedTuple):
    """A completed fit, with weights in the original units of the columns."""

    model: Model
    options: FitOptions
    method: Method
    status: FitStatus
    term_names: list[str]
    weights: TermTable  # None for a dropped term
    std_errors: TermTable | None
    row_count: int
    costs: list[float]
    metrics: dict[str, Any]  # LinearMetrics or LogisticMetrics, and optionally the key "holdout"
    notes: list[Diagnostic]  # unless the fit converged, one of them has `status` as its kind
    learning_rate: float | None  # only for a descent
    uncertainty: Uncertainty | None  # only for a linear model with standard errors
    trace: "FitTrace | None"  # only with `options.record_trace`


class FitError(InputError):
    """A fit that was rejected or diverged. `trace` holds its steps, if they were recorded."""

    def __init__(
        self, message: str, *suggestions: Suggestion, trace: "FitTrace | None" = None
    ) -> None:
        super().__init__(message, *suggestions)
        self.trace = trace
