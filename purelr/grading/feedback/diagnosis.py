"""Name a known mistake by the outcomes that it produces."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from ..comparison import are_outcomes_equal, is_within_tolerance
from ..outcome import Outcomes
from ..scoring.case_runs import CaseRun
from ..serialization import TAG
from ..spec import ExerciseSpec, MistakeSignature
from .result import Explanation, make_explanation

COPY_LIST_ADVICE = (
    "Work on a copy: list(w) copies a list, and [list(row) for row in A] a list of lists."
)
COPY_ARRAY_ADVICE = (
    "Work on a copy: w = w.copy(). Note that w -= ... and w[0] = ... both change w itself."
)
RESHAPE_ADVICE = (
    "np.ravel(a) turns a column or a matrix into a flat array. "
    "a.item() takes the number out of an array that holds only one."
)


def diagnose_function(
    case_run: CaseRun, case_index: int, is_shown: bool, max_mistake_count: int
) -> Explanation | None:
    """Diagnose a mutated argument, a known mistake or an incorrect array shape, or return None.

    `case_index` is the failing case of the verdict, and `is_shown` is whether the reader may see
    it. `max_mistake_count` limits how many known mistakes a diagnosis may combine.
    """
    exercise, outcomes = case_run.exercise, case_run.outcomes
    takes_arrays = any(
        isinstance(argument, dict) and argument.get(TAG) == "array"
        for argument in exercise.cases[0]
    )
    if are_outcomes_equal(exercise, outcomes[case_index], exercise.expected[case_index]):
        headline = "Your result is right, but your code changes its arguments."
        advice = COPY_ARRAY_ADVICE if takes_arrays else COPY_LIST_ADVICE
        explanation = make_explanation("mutates-arguments", headline, [advice])
        return explanation._replace(diagnosis="changes-arguments")
    if len(outcomes) < len(exercise.cases):
        return None
    diagnosis = diagnose_known_mistake(exercise, outcomes, max_mistake_count)
    if not diagnosis and takes_arrays and is_shown:
        return diagnose_incorrect_shape(exercise, outcomes, case_index)
    return diagnosis


def diagnose_known_mistake(
    exercise: ExerciseSpec, outcomes: Outcomes, max_mistake_count: int = 2
) -> Explanation | None:
    """Explain the known mistake, or pair of mistakes, that produces `outcomes`.

    Return None if none matches or the match is ambiguous. Pairs need a `max_mistake_count` of 2.
    """
    for mistakes in iter_mistake_groups(exercise, outcomes, max_mistake_count):
        if matches := filter_matching_mistakes(exercise, outcomes, mistakes):
            is_unique = len({frozenset(name.split(" + ")) for name in matches}) == 1
            return explain_mistake(next(iter(matches.values()))) if is_unique else None
    return None


def matches_mistake_pair(case_run: CaseRun) -> bool:
    """Whether `case_run` has an outcome for every case, and is diagnosed as two known mistakes."""
    if len(case_run.outcomes) < len(case_run.exercise.cases):
        return False
    diagnosis = diagnose_known_mistake(case_run.exercise, case_run.outcomes)
    return diagnosis is not None and diagnosis.headline.kind == "mistake-pair"


def iter_mistake_groups(
    exercise: ExerciseSpec, outcomes: Outcomes, max_mistake_count: int
) -> Iterator[list[MistakeSignature]]:
    """Yield lists of candidate mistakes, most likely first: listed, inherited, and then pairs.

    Only the known mistakes are yielded unless `has_varied_values(outcomes)`. Pairs are yielded
    only if `max_mistake_count` is above 1.
    """
    yield exercise.get_mistakes()
    if not has_varied_values(outcomes):
        return
    derived_mistakes = exercise.get_derived_mistakes()
    yield [mistake for mistake in derived_mistakes if len(mistake.component_messages) == 1]
    if max_mistake_count > 1:
        pairs = [mistake for mistake in derived_mistakes if len(mistake.component_messages) == 2]
        own_messages = {mistake.message for mistake in exercise.get_mistakes()}
        yield [p for p in pairs if not p.origin and own_messages.issuperset(p.component_messages)]
        yield pairs


def find_matching_mistake_messages(exercise: ExerciseSpec, outcomes: Outcomes) -> dict[str, str]:
    """Return the message of each known mistake that produces `outcomes`, by mistake name."""
    matches = filter_matching_mistakes(exercise, outcomes, exercise.get_mistakes())
    return {name: mistake.message for name, mistake in matches.items()}


def filter_matching_mistakes(
    exercise: ExerciseSpec, outcomes: Outcomes, mistakes: Iterable[MistakeSignature]
) -> dict[str, MistakeSignature]:
    """Return the `mistakes` whose signatures match `outcomes`, keyed by mistake name."""
    # A signature's outcomes are computed on demand, and a failing case rules out the most.
    failing_first = dict(
        sorted(
            outcomes.items(),
            key=lambda item: are_outcomes_equal(exercise, item[1], exercise.expected[item[0]]),
        )
    )
    return {
        mistake.name: mistake
        for mistake in mistakes
        if matches_signature(exercise, failing_first, mistake)
    }


def matches_signature(
    exercise: ExerciseSpec, outcomes: Outcomes, mistake: MistakeSignature
) -> bool:
    """Whether `outcomes` equal the recorded outcomes of `mistake` on the same cases.

    If the mistake returns a value in some case, the types of its exceptions need not match.
    """
    has_other_exception = has_value = False
    for case_index, actual in outcomes.items():
        predicted = mistake.outcomes[case_index]
        has_value = has_value or "value" in predicted
        if not are_outcomes_equal(exercise, actual, predicted):
            if "raises" not in actual or "raises" not in predicted:
                return False
            has_other_exception = True
    return has_value or not has_other_exception


def has_varied_values(outcomes: Outcomes) -> bool:
    """Whether `outcomes` have enough distinct values to make a chance match unlikely."""
    values = [repr(outcome["value"]) for outcome in outcomes.values() if "value" in outcome]
    return len(set(values)) >= 3 or (len(set(values)) == 2 and len(values) >= 20)


def explain_mistake(mistake: MistakeSignature) -> Explanation:
    """Return the explanation of `mistake`, with `diagnosis` set to `mistake.name`.

    The wording shows whether it combines two known mistakes, and whether it has an `origin`.
    """
    origin = f"in the part that does the work of {mistake.origin}."
    if len(mistake.component_messages) == 2:
        kind, headline = "mistake-pair", "Your results match two mistakes at once."
        advice = [f"{n}. {text}" for n, text in enumerate(mistake.component_messages, start=1)]
        advice += [f"Both are {origin}"] if mistake.origin else []
    elif mistake.origin:
        kind, headline = "inherited-mistake", f"Your results match a mistake {origin}"
        advice = [f"In that part: {mistake.message}"]
    else:
        # An instructor's message is one sentence on what went wrong, and then what to do.
        headline, *rest = re.split(r"(?<=\.) (?=[^\W\d])|\n", mistake.message, maxsplit=1)
        kind, advice = "known-mistake", "".join(rest).splitlines()
    return make_explanation(kind, headline, advice)._replace(diagnosis=mistake.name)


def diagnose_incorrect_shape(
    exercise: ExerciseSpec, outcomes: Outcomes, case_index: int
) -> Explanation | None:
    """Explain `outcomes` that have the expected numbers in an incorrect shape, or return None.

    The numbers must match in every case. The advice quotes the shapes in the case `case_index`.
    """
    for index, outcome in outcomes.items():
        if "value" not in outcome or "value" not in exercise.expected[index]:
            return None
        values = outcome["value"], exercise.expected[index]["value"]
        if not is_within_tolerance(exercise, *map(flatten_value, values)):
            return None
    actual, expected = outcomes[case_index]["value"], exercise.expected[case_index]["value"]
    results = [("result", actual, expected)]
    if exercise.parts or get_array_shape(expected) is None:  # such as a number and an array
        if not isinstance(actual, list) or len(actual) != len(expected):
            return None
        names = list(exercise.parts) or [f"value at [{index}]" for index in range(len(expected))]
        results = list(zip(names, actual, expected, strict=False))
    advice = [
        f"Your {name} {describe_shape(a)}. The expected one {describe_shape(b)}."
        for name, a, b in results
        if get_array_shape(a) != get_array_shape(b)
    ]
    headline = "Your numbers are right, but their shape is not."
    explanation = make_explanation("wrong-shape", headline, [*advice, RESHAPE_ADVICE])
    return explanation._replace(diagnosis="wrong-shape")


def flatten_value(value: Any) -> list[Any]:
    """Return the leaves of a nested list. Any other value is a single leaf."""
    if not isinstance(value, list):
        return [value]
    return [leaf for item in value for leaf in flatten_value(item)]


def get_array_shape(value: Any) -> tuple[int, ...] | None:
    """Return the shape that NumPy would give `value`, or None if it is ragged."""
    if not isinstance(value, list):
        return ()
    item_shape, *other_shapes = {get_array_shape(item) for item in value} or {()}
    return None if other_shapes or item_shape is None else (len(value), *item_shape)


def describe_shape(value: Any) -> str:
    """Return a verb phrase for the array shape of `value`, such as "has the shape (2, 1)"."""
    shape = get_array_shape(value)
    if shape is None:
        return "has rows of different lengths"
    return f"has the shape {shape}" if shape else "is one number"
