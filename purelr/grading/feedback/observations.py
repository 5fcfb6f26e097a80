"""Find a relation between an answer's results and the expected ones that holds in every case."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from ...common.formatting import format_count, format_number
from ..comparison import is_close, is_within_tolerance
from ..scoring.case_runs import CaseRun
from ..serialization import get_sequence_items, get_shape_template, sort_values
from ..value_formatting import format_value
from .diagnosis import flatten_value
from .probes import MIN_CASE_COUNT, ProbeResult, group_parallel_lists
from .result import Observation

MAX_MAGNITUDE = 1e150  # a product of larger numbers may not fit in a float
ITEM_NAMES = ("first value", "second", "third", "fourth")
LENGTH_FACTORS: dict[str, Callable[[int], float]] = {
    "multiplied by N": lambda n: n,
    "divided by N": lambda n: 1 / n,
    "multiplied by 2N": lambda n: 2 * n,
    "divided by 2N": lambda n: 1 / (2 * n),
    "multiplied by N / 2": lambda n: n / 2,
    "multiplied by N twice": lambda n: n * n,
    "multiplied by -N": lambda n: -n,
}
STATEFUL = Observation(
    "stateful",
    "Your function gives different results when it is called twice with the same arguments.",
    "Does it change a variable that is made outside the function, or a default such as items=[]?",
)
ARGUMENT_UNCHANGED = Observation(
    "argument-unchanged",
    "Your function should change its argument, but leaves it as it was.",
    "Change the list itself. xs = ... only gives the name xs to a new list.",
)
# The text of these completes a sentence whose subject is the result, or one of its items.
CORRECT_ITEM = Observation("correct", "is right")
INCORRECT_ITEM = Observation("incorrect", "is not right")
IMPRECISE = Observation(
    "imprecise",
    "is near the expected one, but not near enough",
    "Do not round the result or a constant such as e. Do not add a small number such as 1e-5.",
)
TRUNCATED = Observation(
    "truncated",
    "is cut to a whole number",
    "// and int() both throw away what comes after the decimal point.",
)


class Sample(NamedTuple):
    """The actual and the expected value for one case, or one pair of items of those values."""

    arguments: list[Any]
    actual: Any
    expected: Any


def map_samples(samples: Iterable[Sample], function: Callable[[Any], Any]) -> list[Sample]:
    """Apply `function` to the actual and the expected value of each sample."""
    return [
        Sample(case, function(actual), function(expected)) for case, actual, expected in samples
    ]


def subscript_samples(samples: Iterable[Sample], index: int | slice) -> list[Sample]:
    """Return `samples`, with each actual and expected value replaced by `value[index]`."""
    return map_samples(samples, lambda value: value[index])


class PatternDetector:
    """Compares one answer's results with the expected ones, over all its cases."""

    def __init__(self, case_run: CaseRun, probe_result: ProbeResult) -> None:
        self.exercise, self.outcomes = case_run.exercise, case_run.outcomes
        self.parameters = case_run.answer.parameters
        self.probe_result = probe_result

    def detect_pattern(self) -> Observation | None:
        """Return the most specific error pattern that holds in every case, or None."""
        if self.probe_result.is_stateful:
            return STATEFUL
        exercise = self.exercise
        samples = self.collect_samples()
        if len(samples) < 2 or self.are_all_within_tolerance(samples):
            return None
        if exercise.compares_arguments and all(
            sample.actual == get_sequence_items(sample.arguments[0]) for sample in samples
        ):
            return ARGUMENT_UNCHANGED
        relation = self.detect_relation(samples, result_index=None)
        if relation and not exercise.parts:
            return relation._replace(text=f"Your result {relation.text}.")
        if all(isinstance(value, list) for _, *values in samples for value in values):
            return self.detect_list_pattern(samples)
        return None

    def collect_samples(self) -> list[Sample]:
        """Return a sample for each case that expects a value, or [] if any such case returned none.

        If the exercise compares arguments and has only one, the samples hold that argument's
        values.
        """
        exercise, outcomes = self.exercise, self.outcomes
        indexes = [index for index in outcomes if "value" in exercise.expected[index]]
        if not all("value" in outcomes[index] for index in indexes):
            return []
        samples = [
            Sample(
                exercise.cases[index], outcomes[index]["value"], exercise.expected[index]["value"]
            )
            for index in indexes
        ]
        if exercise.compares_arguments and all(len(sample.arguments) == 1 for sample in samples):
            return subscript_samples(samples, 0)
        return samples

    def are_all_within_tolerance(self, samples: Iterable[Sample]) -> bool:
        """Whether every actual value is within the exercise's tolerance of the expected one."""
        return all(is_within_tolerance(self.exercise, *values) for _, *values in samples)

    def detect_list_pattern(self, samples: list[Sample]) -> Observation | None:
        """Return a pattern in the length, order or items of list-valued `samples`, or None."""
        differences = {len(sample.actual) - len(sample.expected) for sample in samples}
        if differences != {0}:
            is_constant = len(differences) == 1
            return self.make_length_observation(samples, differences.pop()) if is_constant else None
        if self.are_all_within_tolerance(
            sample._replace(actual=sample.actual[::-1]) for sample in samples
        ):
            text = "Your values are right, but they are in the opposite order."
            return Observation("reversed", text)
        if self.are_all_within_tolerance(map_samples(samples, sort_values)):
            text = "Your list has the right values, but not in the right order."
            return Observation("permuted", text)
        lengths = {len(sample.expected) for sample in samples}
        if len(lengths) == 1 and (self.exercise.parts or 1 < min(lengths) <= len(ITEM_NAMES)):
            return self.detect_item_relations(samples, lengths.pop())
        return self.detect_first_or_last_item_pattern(samples) if max(lengths) > 1 else None

    def make_length_observation(self, samples: list[Sample], surplus: int) -> Observation:
        """Return the observation that each list has `surplus` items too many (too few, if < 0).

        The observation names the start or end of the list if trimming there makes all `samples`
        match.
        """
        count = format_count(abs(surplus), "value")
        for end, kept in (("end", slice(-abs(surplus))), ("start", slice(abs(surplus), None))):
            if surplus > 0:
                trimmed = [sample._replace(actual=sample.actual[kept]) for sample in samples]
                text = f"Your list has {count} too many, at the {end}."
            else:
                trimmed = [sample._replace(expected=sample.expected[kept]) for sample in samples]
                text = f"Your list is missing {count} at the {end}."
            if self.are_all_within_tolerance(trimmed):
                return Observation(f"length-error-at-{end}", text, value=surplus)
        text = f"Your list always has {count} too {'many' if surplus > 0 else 'few'}."
        return Observation("length-error", text, value=surplus)

    def detect_item_relations(self, samples: list[Sample], length: int) -> Observation | None:
        """Return an observation that relates each of the `length` result items to the expected one.

        Return None if every item is incorrect with no recognized relation.
        """
        names = list(self.exercise.parts) or ITEM_NAMES
        relations = []
        for index in range(length):
            items = subscript_samples(samples, index)
            relation = (
                CORRECT_ITEM
                if self.are_all_within_tolerance(items)
                else self.detect_relation(items, index)
            )
            relations.append(relation or INCORRECT_ITEM)
        if all(relation is INCORRECT_ITEM for relation in relations):
            return None
        return Observation(
            "item-relations",
            " ".join(f"The {names[index]} {item.text}." for index, item in enumerate(relations)),
            next((relation.advice for relation in relations if relation.advice), ""),
            item_kinds=tuple(relation.kind for relation in relations),
        )

    def detect_first_or_last_item_pattern(self, samples: list[Sample]) -> Observation | None:
        """Return an observation about the first or last item of the lists in `samples`, or None.

        That item is either the only incorrect one, or is correct in every sample.
        """
        for end, other_items in (("first", slice(1, None)), ("last", slice(-1))):
            if self.are_all_within_tolerance(subscript_samples(samples, other_items)):
                return Observation(f"only-{end}-wrong", f"Only the {end} value is wrong.")
        for end, end_item in (("first", slice(1)), ("last", slice(-1, None))):
            if self.are_all_within_tolerance(subscript_samples(samples, end_item)):
                text = f"The {end} value is right. The mistake is in the others."
                return Observation(f"{end}-correct", text)
        return None

    def detect_relation(
        self, samples: list[Sample], result_index: int | None
    ) -> Observation | None:
        """Return how the actual values in `samples` relate to the expected ones, or None.

        The observation's text is a verb phrase, such as "has the wrong sign". `result_index` is the
        index of the result item that `samples` hold, or None for the whole result.
        """
        distinct_count = len({repr(sample.expected) for sample in samples})
        if distinct_count > 1 and len({repr(sample.actual) for sample in samples}) == 1:
            constant = samples[0].actual
            if constant is None or len(text := format_value(constant)) >= 30:
                return None
            return Observation("constant", f"is {text} in every case", value=constant)
        for use in self.probe_result.single_item_uses:
            if use.result_index == result_index:
                names = [self.get_parameter_name(index) for index in use.argument_indexes]
                text = f"uses only the {use.end} item of {' and '.join(names)}"
                return Observation(f"uses-only-{use.end}-item", text, value=names)
        if all(
            actual == expected for _, actual, expected in map_samples(samples, get_shape_template)
        ):
            return self.detect_arithmetic_relation(samples, distinct_count >= MIN_CASE_COUNT)
        if self.are_all_within_tolerance(map_samples(samples, flatten_value)):
            return Observation("wrong-shape", "has the right numbers, but not the right shape")
        return None

    def detect_arithmetic_relation(
        self, samples: list[Sample], is_varied: bool
    ) -> Observation | None:
        """Return an observation of how each actual number derives from the expected one, or None.

        Truncation, offsets and factors could match by chance, so they are tried only if
        `is_varied`.
        """
        number_samples = [number for sample in samples for number in iter_number_samples(sample)]

        def matches_formula(formula: Callable[[float], float]) -> bool:
            """Whether every actual number is within tolerance of `formula(expected)`."""
            return all(
                is_within_tolerance(self.exercise, actual, formula(expected))
                for _, actual, expected in number_samples
            )

        may_overflow = any(abs(n) > MAX_MAGNITUDE for _, *pair in number_samples for n in pair)
        if not number_samples or may_overflow or matches_formula(lambda x: x):
            return None
        if matches_formula(lambda x: -x):
            return Observation("wrong-sign", "has the wrong sign")
        if matches_formula(lambda x: 1 - x):
            return Observation("complement", "is 1 minus the expected one")
        if all(
            is_close(actual, float(expected), 0.001, 0.005)
            for _, actual, expected in number_samples
        ):
            return IMPRECISE
        if not is_varied:
            return None
        if matches_formula(math.floor) or matches_formula(int):
            return TRUNCATED
        largest = max(number_samples, key=lambda sample: abs(sample.expected))
        offset = largest.actual - largest.expected
        if matches_formula(lambda x: x + offset):
            amount = f"{format_number(abs(offset))} {'more' if offset > 0 else 'less'}"
            return Observation(
                "constant-offset", f"is {amount} than the expected one", value=offset
            )
        factor = largest.actual / largest.expected if largest.expected else 0
        if factor and matches_formula(lambda x: x * factor):
            digits = format_number(factor)
            multiple = {"2": "twice", "0.5": "half"}.get(digits, f"{digits} times")
            return Observation("constant-factor", f"is {multiple} the expected one", value=factor)
        return self.detect_length_factor(number_samples)

    def detect_length_factor(self, number_samples: list[Sample]) -> Observation | None:
        """Return an observation that actual = expected * f(N) in all `number_samples`, or None.

        f is one of LENGTH_FACTORS, and N is the length of a list argument.
        """
        for index, *_ in group_parallel_lists(self.exercise):
            lengths = [
                len(get_sequence_items(sample.arguments[index]) or []) for sample in number_samples
            ]
            for phrase, compute_factor in LENGTH_FACTORS.items() if all(lengths) else []:
                if self.are_all_within_tolerance(
                    sample._replace(expected=sample.expected * float(compute_factor(length)))
                    for sample, length in zip(number_samples, lengths, strict=True)
                ):
                    name = self.get_parameter_name(index)
                    text = f"is the expected one {phrase}, where N is the length of {name}"
                    return Observation("length-factor", text, value=phrase)
        return None

    def get_parameter_name(self, index: int) -> str:
        """Return the name of the answer's parameter at `index`, or a label such as "argument 2"."""
        return self.parameters[index] if index < len(self.parameters) else f"argument {index + 1}"


def iter_number_samples(sample: Sample) -> Iterator[Sample]:
    """Yield a sample for each finite number in `sample.actual`, paired with the expected number.

    Both values must have the same shape. Nested lists are traversed, but dicts are not.
    """
    arguments, actual, expected = sample
    if isinstance(actual, list):
        for pair in zip(actual, expected, strict=True):
            yield from iter_number_samples(Sample(arguments, *pair))
    elif {type(actual), type(expected)} <= {int, float} and abs(actual) < math.inf:
        yield sample
