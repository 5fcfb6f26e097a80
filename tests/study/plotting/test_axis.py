import math
from decimal import Decimal

import pytest

from purelr.study.plotting.axis import Axis


def get_tick_labels(axis):
    return [tick.label for tick in axis.ticks]


@pytest.mark.parametrize(
    "values, expected_labels",
    [
        ([0.0, 1.0], "0 0.2 0.4 0.6 0.8 1"),
        ([334.0, 5642.0], "1000 2000 3000 4000 5000"),
        ([0, 1, 2], "0 1 2"),
        ([0.0, 3e-12], "0 1e-12 2e-12 3e-12"),
        ([-1e100, 1e100], "-1e100 -5e99 0 5e99 1e100"),
    ],
)
def test_ticks_are_round_numbers(values, expected_labels):
    assert get_tick_labels(Axis("x", values)) == expected_labels.split()


def test_timestamp_ticks_are_relative_to_offset():
    axis = Axis("time", [1700000000.0 + i for i in range(4)])
    assert (get_tick_labels(axis), axis.offset_suffix) == (list("0123"), " − 1.7e9")


def test_logarithmic_axis_ticks_at_powers_of_ten_and_ignores_zero():
    axis = Axis("cost", [0.02, 0.0, 50], is_logarithmic=True)
    assert get_tick_labels(axis) == ["0.01", "0.1", "1", "10", "100"]
    assert axis.to_position(1) == pytest.approx(0.5) and math.isnan(axis.to_position(0))


def test_extreme_values_get_distinct_ticks_at_correct_positions(extreme_values):
    axis = Axis("x", extreme_values)
    assert len(set(get_tick_labels(axis))) == len(axis.ticks) >= 2
    offset = Decimal(axis.offset_suffix.replace(" ", "").replace("−", "-") or 0)
    for position, label in axis.ticks:
        assert 0 <= position <= 1
        assert axis.to_position(float(Decimal(label) - offset)) == pytest.approx(position)
