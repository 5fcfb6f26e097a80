"""Call an incorrect answer on extra inputs, to learn what its result depends on."""

from typing import Any, Literal, NamedTuple

from ..comparison import are_outcomes_equal, is_within_tolerance
from ..sandbox.runner import ExecutionAborted, GraderError, Runner
from ..scoring.case_runs import CaseRun
from ..serialization import get_sequence_items
from ..spec import ExerciseSpec

MIN_CASE_COUNT = 3  # a pattern in fewer cases may be chance
TIMEOUT_FRACTION = 1 / 4  # of the exercise's timeout, for each probe


class SingleItemUse(NamedTuple):
    """A result that depends on only the first or the last item of some list arguments."""

    end: Literal["first", "last"]
    argument_indexes: tuple[int, ...]
    result_index: int | None  # of an item of the result, or None for the whole result


class ProbeResult(NamedTuple):
    """What the probes of one answer revealed. The defaults mean that nothing was detected."""

    is_stateful: bool = False  # the same arguments gave two different results
    single_item_uses: tuple[SingleItemUse, ...] = ()


def probe_answer(runner: Runner, case_run: CaseRun) -> ProbeResult:
    """Test whether the answer is stateful, or uses only the first or last item of its lists.

    Return an empty ProbeResult if any case returned no value, or if a probe cannot finish.
    """
    if not all("value" in outcome for outcome in case_run.outcomes.values()):
        return ProbeResult()
    try:
        if is_stateful(runner, case_run):
            return ProbeResult(is_stateful=True)
        uses = [
            use
            for argument_indexes in group_parallel_lists(case_run.exercise)
            for use in find_single_item_uses(runner, case_run, argument_indexes)
        ]
    except (ExecutionAborted, GraderError):
        return ProbeResult()
    return ProbeResult(single_item_uses=tuple(uses))


def is_stateful(runner: Runner, case_run: CaseRun) -> bool:
    """Rerun the first MIN_CASE_COUNT cases, and return whether any non-NaN result changes."""
    exercise = case_run.exercise
    timeout_seconds = exercise.timeout_seconds * TIMEOUT_FRACTION
    outcomes = runner.call_answer(case_run.answer, exercise.cases[:MIN_CASE_COUNT], timeout_seconds)
    return any(
        not are_outcomes_equal(exercise, repeated, original)
        and "nan" not in repr(original["value"])
        for repeated, original in zip(outcomes, case_run.outcomes.values(), strict=False)
    )


def group_parallel_lists(exercise: ExerciseSpec) -> list[tuple[int, ...]]:
    """Return the indexes of the list arguments, in groups whose lengths are equal in every case."""
    groups: dict[tuple[int, ...], list[int]] = {}
    # Cases may omit optional arguments.
    for argument_index, values in enumerate(zip(*exercise.cases, strict=False)):
        lengths = tuple(
            len(items) for items in map(get_sequence_items, values) if items is not None
        )
        if len(lengths) == len(values):
            groups.setdefault(lengths, []).append(argument_index)
    return [tuple(indexes) for indexes in groups.values()]


def find_single_item_uses(
    runner: Runner, case_run: CaseRun, argument_indexes: tuple[int, ...]
) -> list[SingleItemUse]:
    """Return a SingleItemUse for each result or result item that uses only one end of some lists.

    `argument_indexes` selects those list arguments. The answer is rerun to test each end.
    """
    first = find_unchanged_result_indexes(runner, case_run, argument_indexes, item_index=0)
    last = find_unchanged_result_indexes(runner, case_run, argument_indexes, item_index=-1)
    # A part that is in both lists does not depend on these arguments at all.
    return [
        *(SingleItemUse("first", argument_indexes, index) for index in first if index not in last),
        *(SingleItemUse("last", argument_indexes, index) for index in last if index not in first),
    ]


def find_unchanged_result_indexes(
    runner: Runner, case_run: CaseRun, argument_indexes: tuple[int, ...], item_index: int
) -> list[int | None]:
    """Rerun the cases with `fill_list_arguments` applied, and return the unchanged result indexes.

    None stands for the whole result. A result that varies too little across cases is excluded.
    Return [] if too few cases can be probed, or if a probe returns no value.
    """
    exercise = case_run.exercise
    probe_cases = {
        case_index: probe_case
        for case_index, case in enumerate(exercise.cases)
        if (probe_case := fill_list_arguments(case, argument_indexes, item_index)) != case
    }
    if len(probe_cases) < MIN_CASE_COUNT:
        return []
    timeout_seconds = exercise.timeout_seconds * TIMEOUT_FRACTION
    outcomes = runner.call_answer(case_run.answer, list(probe_cases.values()), timeout_seconds)
    if not all("value" in outcome for outcome in outcomes):
        return []
    old_values = [case_run.outcomes[case_index]["value"] for case_index in probe_cases]
    new_values = [outcome["value"] for outcome in outcomes]

    def is_varied_and_unchanged(result_index: int | None) -> bool:
        """Whether the result at `result_index` varies across cases but is equal after probing."""
        old, new = (
            [value if result_index is None else value[result_index] for value in values]
            for values in (old_values, new_values)
        )
        is_varied = len(set(map(repr, old))) >= MIN_CASE_COUNT
        return is_varied and is_within_tolerance(exercise, old, new)

    lengths = {len(value) if isinstance(value, list) else 0 for value in old_values + new_values}
    item_count = lengths.pop() if len(lengths) == 1 else 0
    return [index for index in [None, *range(item_count)] if is_varied_and_unchanged(index)]


def fill_list_arguments(
    case: list[Any], argument_indexes: tuple[int, ...], item_index: int
) -> list[Any]:
    """Return a copy of `case` in which each list at `argument_indexes` repeats a single item.

    That item is the list's own at `item_index`. For example, 0 turns [1, 2, 3] into [1, 1, 1].
    """
    arguments = list(case)
    for index in argument_indexes:
        items = get_sequence_items(case[index]) or []
        copies = [items[item_index] for _ in items]
        is_tagged = isinstance(case[index], dict)
        arguments[index] = {**case[index], "items": copies} if is_tagged else copies
    return arguments
