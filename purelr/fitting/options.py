"""The options of a fit, their validation, and suggestions to change them."""

import math
from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import NamedTuple

from ..common.diagnostics import InvalidOptionError, Suggestion

MAX_DEGREE = 20
MAX_TERMS = 1_200
SUGGESTED_L2 = 0.01  # on standardised columns, this penalty changes a good fit only slightly

ProgressCallback = Callable[[str], None]


class Method(StrEnum):
    """A solver. Those in `METHODS` can be requested by name; only "auto" selects the others."""

    EXACT = "exact"
    CLOSED_FORM = "closed-form"
    NORMAL_EQUATIONS = "normal-equations"
    NEWTON = "newton"
    NEWTON_CG = "newton-cg"
    GRADIENT_DESCENT = "gradient-descent"
    PER_EXAMPLE = "per-example"


FORMULA_METHODS = (Method.CLOSED_FORM, Method.NORMAL_EQUATIONS)
DESCENT_METHODS = (Method.GRADIENT_DESCENT, Method.PER_EXAMPLE)
METHODS = ("auto", *map(str, FORMULA_METHODS + DESCENT_METHODS))


def discard_progress(message: str) -> None:
    """Ignore a progress message. This is the default `ProgressCallback`."""


class FitOptions(NamedTuple):
    """The model to fit and the method to use. purelr/README.md documents each option."""

    method: str = "auto"  # one of METHODS
    degree: int = 1
    fit_intercept: bool = True
    l2: float = 0.0
    standardise: bool = False  # apply l2 and learning_rate to columns of mean 0 and deviation 1
    learning_rate: float | None = None
    max_iter: int | None = None
    start: Sequence[float] | None = None  # a descent's initial weights, in the original units
    record_trace: bool = False
    report_progress: ProgressCallback = discard_progress

    @property
    def has_descent_options(self) -> bool:
        """Whether `learning_rate` or `start` is set. Only a descent can use them."""
        return self.learning_rate is not None or self.start is not None

    def validate(self) -> None:
        """Raise InvalidOptionError for the first option whose value is out of range."""
        if self.method not in METHODS:
            raise InvalidOptionError("method", f"must be one of: {', '.join(METHODS)}.")
        if self.degree not in range(1, MAX_DEGREE + 1):
            raise InvalidOptionError(
                "degree",
                f"must be a whole number from 1 to {MAX_DEGREE}. "
                "For a more flexible curve, see the splines in scikit-learn.",
            )
        if not 0 <= self.l2 <= 1e100:
            raise InvalidOptionError("l2", "must be a finite number, 0 or more.")
        if self.learning_rate is not None and not 0 < self.learning_rate < math.inf:
            raise InvalidOptionError("learning_rate", "must be a finite number above 0.")
        if self.max_iter is not None and not (self.max_iter >= 1 and self.max_iter % 1 == 0):
            raise InvalidOptionError("max_iter", "must be a whole number, 1 or more.")
        if self.start is not None and not all(abs(weight) <= 1e100 for weight in self.start):
            raise InvalidOptionError("start", "must be finite numbers.")

    def suggest_changes(self, purpose: str, **changes: object) -> Suggestion:
        """Return a suggestion to refit with `changes`, omitting those already in effect.

        A value of None resets the option to its default.
        """
        defaults = self._field_defaults
        effective_changes = {
            name: value
            for name, value in changes.items()
            if getattr(self, name) != (defaults[name] if value is None else value)
        }
        return Suggestion(purpose, effective_changes)

    def suggest_default_method(self, purpose: str, **changes: object) -> Suggestion:
        """Return a suggestion to refit by the default method, with `changes`.

        It resets `method`, `learning_rate`, `start` and `max_iter`.
        """
        return self.suggest_changes(
            purpose, method=None, learning_rate=None, start=None, max_iter=None, **changes
        )

    def suggest_penalty(self, purpose: str) -> Suggestion:
        """Return a suggestion to refit by the default method with a small L2 penalty.

        The columns are standardised, so that the penalty's effect is independent of their units.
        """
        return self.suggest_default_method(purpose, l2=SUGGESTED_L2, standardise=True)
