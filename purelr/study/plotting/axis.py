"""Choose the range and the ticks of an axis, and map data values to positions on it."""

import math
import sys
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

MAX_TICK_COUNT = 6  # two more are allowed if the labels are integers of at most two digits
MAX_TICK_LABEL_LENGTH = 8


class Tick(NamedTuple):
    position: float  # from 0 at the low end of the axis to 1 at the high end
    label: str


class Axis:
    """A linear or logarithmic axis that spans `limits`, or else `values` with a margin.

    `low` and `high` are the ends of the range; on a logarithmic axis they are exponents of 10.
    If tick labels would be too long, as for timestamps, they are relative to the first tick, and
    `offset_suffix` is the text that says so after the axis label, such as " − 1.7e9".
    """

    def __init__(
        self,
        label: str,
        values: Sequence[float],
        limits: tuple[float, float] | None = None,
        is_logarithmic: bool = False,
    ) -> None:
        self.label, self.is_logarithmic = label, is_logarithmic
        finite_values = list(filter(math.isfinite, map(self.apply_scale, limits or values)))
        low, high = min(finite_values, default=0.0), max(finite_values, default=0.0)
        if is_logarithmic and not limits:
            low, high = math.floor(low), math.ceil(high)
        margin = 0 if limits else high / 25 - low / 25
        if high - low < 1e-300:  # all the values are equal
            margin = abs(low) / 10 if abs(low) > 1e-290 and not is_logarithmic else 1
        self.low = max(low - margin, -sys.float_info.max)
        self.high = min(high + margin, sys.float_info.max)
        prefers_integers = is_logarithmic or all(isinstance(value, int) for value in values)
        self.ticks, self.offset_suffix = self.compute_ticks(prefers_integers)

    def apply_scale(self, value: float) -> float:
        """Return `value`, or on a logarithmic axis its log₁₀, which is NaN unless `value` > 0."""
        if self.is_logarithmic:
            return math.log10(value) if value > 0 else math.nan
        return float(value)

    def to_position(self, value: float) -> float:
        """Return the position of the data `value` on the axis: 0 at `low`, and 1 at `high`."""
        return self.normalize_scaled_value(self.apply_scale(value))

    def normalize_scaled_value(self, scaled_value: float) -> float:
        """Map `scaled_value`, a result of `apply_scale`, linearly from [low, high] to [0, 1]."""
        # Each value is halved first, so that the difference of two large values cannot overflow.
        return (scaled_value / 2 - self.low / 2) / (self.high / 2 - self.low / 2)

    def compute_ticks(self, prefers_integers: bool) -> tuple[list[Tick], str]:
        """Return the ticks, and the offset suffix for the axis label ("" if there is none)."""
        low, high = Decimal(repr(self.low)), Decimal(repr(self.high))
        values = choose_tick_values(low, high, prefers_integers)
        labels = format_tick_labels([10**v for v in values] if self.is_logarithmic else values)
        offset_suffix = ""
        has_long_label = any(len(label) > MAX_TICK_LABEL_LENGTH for label in labels)
        if has_long_label and low * high > 0 and not self.is_logarithmic:
            [offset_label] = format_tick_labels([abs(values[0])])
            offset_suffix = f" {'−' if low > 0 else '+'} {offset_label}"
            labels = format_tick_labels([value - values[0] for value in values])
        positions = [self.normalize_scaled_value(float(value)) for value in values]
        return [Tick(*pair) for pair in zip(positions, labels, strict=True)], offset_suffix


def choose_tick_values(low: Decimal, high: Decimal, prefers_integers: bool) -> list[Decimal]:
    """Return evenly spaced tick values between `low` and `high`, each a multiple of the step.

    The step is the smallest of the form 1, 2 or 5 times a power of 10 that gives at most
    MAX_TICK_COUNT ticks, or two more if all are integers of at most two digits. With
    `prefers_integers` the step is at least 1, unless the range is shorter than 1.
    """
    exponent = (high - low).adjusted() - 1
    if prefers_integers and high - low >= 1:
        exponent = max(exponent, 0)
    for mantissa in (1, 2, 5, 10, 20, 50):
        step = Decimal(mantissa).scaleb(exponent)
        multipliers = range(math.ceil(low / step), math.floor(high / step) + 1)
        has_short_labels = step >= 1 and max(-low, high) < 100
        if len(multipliers) <= MAX_TICK_COUNT + (2 if has_short_labels else 0):
            break
    return [multiplier * step for multiplier in multipliers]


def format_tick_labels(values: list[Decimal]) -> list[str]:
    """Format all `values` in fixed-point notation, or in scientific notation if that is long."""
    fixed_labels = [f"{value.normalize():f}" for value in values]
    scientific_labels = [
        f"{value.normalize():e}".replace("+", "").removesuffix("e0") for value in values
    ]
    max_length = max([MAX_TICK_LABEL_LENGTH - 1, *map(len, scientific_labels)])
    is_fixed_short = all(len(label) <= max_length for label in fixed_labels)
    return fixed_labels if is_fixed_short else scientific_labels
