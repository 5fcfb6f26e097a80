"""The precision of floats, for the guards and the stopping rule. It is not on any slide."""

# How many digits of an answer must be correct. A microcontroller's floats may have only 7 in all.
DIGITS = 6 if 1 + 1e-10 > 1 else 2


def estimate_rounding_error(value: float) -> float:
    """Return the relative error of one operation on this type of number: 0 for int and Fraction.

    >>> estimate_rounding_error(7), estimate_rounding_error(7.0) > 0
    (0, True)
    """
    one = type(value)(1)
    if isinstance(one, int):
        return 0
    return abs((one * 4 / 3 - one) * 3 - one)


def measure_spread(values: list[float]) -> float:
    """Return the range of the values, or their magnitude if they are all equal."""
    return max(values) - min(values) or abs(values[0])
