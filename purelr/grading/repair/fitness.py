"""Compare outcomes with the expected ones: the fitness of one, and the evidence of them all.

Fitness ranges from 0 to 1. If no single mutation passes, the search continues from the candidates
with the highest fitness.

Evidence is measured in bits. Among a thousand mutations, some return 7 or True by chance, but none
returns 0.731058… by chance. So the less information the expected values hold, the cheaper a repair
must be.
"""

import math
import sys
from typing import Any, NamedTuple

from ..comparison import is_close
from ..outcome import Outcome

# Fitness levels.
STEP_LIMIT_EXCEEDED = 0.0
EXCEPTION = 0.05
NO_RESULT = 0.2
WRONG_SHAPE = 0.27
CORRECT_SHAPE = 0.35
WRONG_ORDER = 0.7
MUTATES_ARGUMENTS = 0.9
CORRECT = 1.0

MAX_SCALARS = 100  # only the first scalars of a value are compared

# A single case may be degenerate, such as all zeros, however precise its expected value is. These
# are the most bits of evidence that the first case and each further one can contribute.
MAX_FIRST_CASE_BITS = 2.0
MAX_FURTHER_CASE_BITS = 14.0


class Tolerance(NamedTuple):
    relative: float
    absolute: float


def compute_fitness(outcome: Outcome, expected: Outcome, tolerance: Tolerance) -> float:
    """Return how close `outcome` is to `expected`, from EXCEPTION to CORRECT."""
    if "raises" in outcome:
        return CORRECT if outcome["raises"] == expected.get("raises") else EXCEPTION
    if "value" not in outcome or "value" not in expected:
        return NO_RESULT
    if is_close(outcome["value"], expected["value"], *tolerance):
        return MUTATES_ARGUMENTS if "mutates_arguments" in outcome else CORRECT
    if outcome["value"] is None:
        return NO_RESULT
    penalty = 0.02 if "mutates_arguments" in outcome else 0.0
    return compute_incorrect_value_fitness(outcome["value"], expected["value"], tolerance) - penalty


def compute_incorrect_value_fitness(actual: Any, expected: Any, tolerance: Tolerance) -> float:
    """Return the fitness of the incorrect value `actual`, by its similarity to `expected`.

    The comparison covers the nesting depth, and the count, order and values of the scalars.
    """
    actual_scalars, expected_scalars = collect_scalars(actual), collect_scalars(expected)
    has_same_depth = measure_depth(actual) == measure_depth(expected)
    if len(actual_scalars) != len(expected_scalars) or not expected_scalars:
        if not has_same_depth:
            return WRONG_SHAPE
        return WRONG_SHAPE + 0.03 + 0.3 * measure_overlap(actual_scalars, expected_scalars)
    if not has_same_depth:
        has_same_scalars = is_close(actual_scalars, expected_scalars, *tolerance)
        return WRONG_ORDER if has_same_scalars else WRONG_SHAPE
    pairs = zip(actual_scalars, expected_scalars, strict=True)
    similarity = sum(measure_similarity(*pair, tolerance) for pair in pairs) / len(expected_scalars)
    if len(expected_scalars) > 1:
        if measure_overlap(actual_scalars, expected_scalars) == 1:
            return WRONG_ORDER + 0.15 * similarity
        if is_proportional(actual_scalars, expected_scalars):
            similarity = max(similarity, 0.5)
    return CORRECT_SHAPE + 0.5 * similarity


def measure_similarity(actual: Any, expected: Any, tolerance: Tolerance) -> float:
    """Return the similarity of the scalars `actual` and `expected`, from 0 to 1.

    It is 1 if they are within `tolerance`. Only a float `expected` gives partial similarity: 0.7 if
    just the sign differs, and 0.5 if `is_simple_ratio` accepts the ratio of the magnitudes.
    """
    if is_close(actual, expected, *tolerance):
        return 1.0
    if not (is_safe_to_divide(actual) and is_safe_to_divide(expected)) or type(expected) is int:
        return 0.0
    ratio = abs(actual / expected)
    if abs(ratio - 1) < 1e-9:
        return 0.7
    return 0.5 if is_simple_ratio(ratio) else 0.0


def is_safe_to_divide(value: Any) -> bool:
    """Whether `value` is an int or a float with a magnitude strictly between 1e-100 and 1e100."""
    return type(value) in (int, float) and 1e-100 < abs(value) < 1e100


def is_simple_ratio(ratio: float) -> bool:
    """Whether `ratio` or its reciprocal is a fraction in [1, 101) with a denominator up to 6."""
    larger = max(ratio, 1 / ratio)
    multiples = (larger * denominator for denominator in range(1, 7))
    return larger < 101 and any(abs(multiple - round(multiple)) < 1e-8 for multiple in multiples)


def is_proportional(actual: list[Any], expected: list[Any]) -> bool:
    """Whether `actual` is a constant multiple of `expected`, which has the same length.

    False if any item is zero, extreme in magnitude or not a number.
    """
    if not all(map(is_safe_to_divide, actual + expected)):
        return False
    ratio = actual[0] / expected[0]
    return all(math.isclose(a / b, ratio) for a, b in zip(actual, expected, strict=True))


def measure_overlap(actual: list[Any], expected: list[Any]) -> float:
    """Return the size of the multiset intersection of two lists, divided by the larger length.

    Floats are rounded before comparison. Only the first `4 * len(expected)` items of `actual` are
    matched.
    """
    unmatched = list(map(round_if_float, expected))
    for scalar in map(round_if_float, actual[: 4 * len(expected)]):
        if scalar in unmatched:
            unmatched.remove(scalar)
    return (len(expected) - len(unmatched)) / max(len(actual), len(expected), 1)


def round_if_float(scalar: Any) -> Any:
    """Return `scalar` rounded to 7 decimal places if it is a float, and otherwise unchanged."""
    return round(scalar, 7) if type(scalar) is float else scalar


def collect_scalars(value: Any) -> list[Any]:
    """Return the first MAX_SCALARS scalars in `value`, traversing lists and dictionary values."""
    if type(value) is dict:
        value = list(value.values())
    if type(value) is not list:
        return [value]
    scalars = [scalar for item in value[:MAX_SCALARS] for scalar in collect_scalars(item)]
    return scalars[:MAX_SCALARS]


def measure_depth(value: Any) -> int:
    """Return the nesting depth of lists in `value` (0 for a non-list), following first items."""
    if type(value) is not list:
        return 0
    return 1 + measure_depth(value[0]) if value else 1


def estimate_evidence_bits(expected_outcomes: list[Outcome]) -> float:
    """Estimate the information in the values of `expected_outcomes`, in bits.

    A repeated scalar counts as 1 bit. The total has a limit that depends on the outcome count.
    """
    bits = 0.0
    seen_scalars: set[Any] = set()
    for outcome in expected_outcomes:
        for scalar in collect_scalars(outcome.get("value")):
            bits += 1 if scalar in seen_scalars else estimate_information_bits(scalar)
            seen_scalars.add(scalar)
    return min(bits, MAX_FIRST_CASE_BITS + MAX_FURTHER_CASE_BITS * (len(expected_outcomes) - 1))


def estimate_information_bits(scalar: Any) -> float:
    """Estimate the bits in `scalar` from a string's length or a number's significant digits.

    0, 1, a non-finite number and a value of any other type count as 1 bit.
    """
    if type(scalar) is str:
        return min(2 + len(scalar), 8)
    if type(scalar) not in (int, float) or scalar in (0, 1) or not abs(scalar) < math.inf:
        return 1
    digits = (
        f"{min(abs(scalar), sys.float_info.max):.8e}".partition("e")[0].replace(".", "").rstrip("0")
    )
    return 1 + math.log2(10) * len(digits)
