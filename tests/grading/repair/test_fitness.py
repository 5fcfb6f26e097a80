"""Fitness ranks outcomes, and evidence ranks sets of expected values."""

from purelr.grading.repair.fitness import Tolerance, compute_fitness, estimate_evidence_bits


def test_fitness_increases_from_exception_to_correct_value():
    outcomes = [
        {"raises": "TypeError"},
        {"value": None},
        {"value": 1.37},
        {"value": [0.913, 5.117]},
        {"value": [2.74, 5.117]},  # the first item is doubled
        {"value": [1.37, 5.117]},  # the first item is correct
        {"value": [4.21, 1.37]},
        {"value": [1.37, 4.21], "mutates_arguments": True},
        {"value": [1.37, 4.21]},
    ]
    expected, tolerance = {"value": [1.37, 4.21]}, Tolerance(1e-9, 1e-9)
    fitnesses = [compute_fitness(outcome, expected, tolerance) for outcome in outcomes]
    assert fitnesses == sorted(set(fitnesses))
    assert fitnesses[-1] == 1


def test_evidence_increases_with_precision_of_expected_values():
    def estimate_bits(*values):
        return estimate_evidence_bits([{"value": value} for value in values])

    boolean_bits = estimate_bits(True, False, True)
    assert boolean_bits == 3
    assert boolean_bits < estimate_bits(7, 3, 5) < estimate_bits(0.731, 2.417, 9.023)
    assert estimate_bits(0.73105857863) < boolean_bits  # a single case may be degenerate
