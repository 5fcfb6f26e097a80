import math

import pytest

EXTREME_VALUES = {
    "constant": [5.0, 5.0],
    "zero": [0.0],
    "timestamps": [1700000000.0 + i for i in range(4)],
    "negative timestamps": [-1700000000.25 - i for i in range(4)],
    "tiny": [1e-12, 3e-12],
    "huge": [-1e100, 7e100],
    "largest": [-1.7e308, 1.7e308],
    "subnormal": [0.0, 5e-324],
    "adjacent floats": [1.0, 1.0 + 2**-52],
    "non-finite": [1.0, math.inf, math.nan, 2.0],
    "empty": [],
}


@pytest.fixture(params=EXTREME_VALUES)
def extreme_values(request):
    """Each list of values that is an edge case for the range or the ticks of an axis."""
    return EXTREME_VALUES[request.param]
