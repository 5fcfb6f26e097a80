"""Compute the signature of each known mistake: its mutant's outcomes on an exercise's cases."""

import ast
import itertools
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from types import CodeType
from typing import Any, NamedTuple

from ..instrumentation import instrument_node
from ..outcome import Outcome
from ..spec import ExerciseKind, MistakeSignature
from .assignment import Exercise, Function, Mistake, Variant
from .cases import Case, run_case
from .dependency_analysis import (
    FUTURE_IMPORT,
    build_standalone_source,
    find_callees,
    find_used_globals,
)
from .source_inspection import apply_edits, build_mutant, get_source

UNFIXED_BUG_MESSAGE = (
    "The bug is still there. Your function gives the same results as the one you got."
)
MAX_LOOP_ITERATIONS = 20_000  # of all loops together, in one call of a derived mistake's mutant
LOOP_HOOK_NAME = "_count_iteration"


class MistakeComponent(NamedTuple):
    """One variant of a mistake of `exercise`. A derived mistake has one or two components."""

    exercise: Exercise[Any]
    mistake: Mistake
    variant: Variant


class LazyOutcomes(Sequence[Outcome]):
    """The outcomes by case index, each computed on first access. Slices are not supported."""

    def __init__(self, compute_outcome: Callable[[int], Outcome], case_count: int) -> None:
        self.compute_outcome = compute_outcome
        self.case_indexes = range(case_count)
        self.cached_outcomes: dict[int, Outcome] = {}

    def __len__(self) -> int:
        return len(self.case_indexes)

    def __getitem__(self, index: Any) -> Any:
        case_index = self.case_indexes[index]  # resolves a negative index, or raises IndexError
        if case_index not in self.cached_outcomes:
            self.cached_outcomes[case_index] = self.compute_outcome(case_index)
        return self.cached_outcomes[case_index]


def build_mistake_signatures(
    exercise: Exercise[Any], cases: list[Case], compares_arguments: bool
) -> list[MistakeSignature]:
    """Return a signature for each variant of each known mistake, and for an unfixed bug."""
    mistakes = list(exercise.mistakes)
    if exercise.bug:
        mistakes.insert(0, Mistake("bug-still-there", UNFIXED_BUG_MESSAGE, exercise.bug))
    signatures = []
    for mistake in mistakes:
        for variant in mistake.variants:
            mutant = build_mutant(exercise.reference, variant)
            outcomes = [run_mutant(exercise, mutant, case, compares_arguments) for case in cases]
            signatures.append(MistakeSignature(mistake.name, mistake.message, outcomes))
    return signatures


def run_mutant(
    exercise: Exercise[Any], mutant: Function, case: Case, compares_arguments: bool
) -> Outcome:
    """Return the outcome of `mutant` on `case`. If it raises, keep only the exception's type."""
    outcome = run_case(exercise, mutant, case, compares_arguments)
    return {"raises": outcome["raises"]} if "raises" in outcome else outcome


def build_derived_signatures(
    exercise: Exercise[Any], cases: list[Case], compares_arguments: bool
) -> list[MistakeSignature]:
    """Return the signatures of the derived mistakes of a function exercise, or [] for other kinds.

    Derived mistakes are those inherited from the exercises that `exercise` calls, followed by the
    compatible pairs of mistakes. Variants that fail `has_bounded_loops` are excluded. There can be
    hundreds of mutants, so each runs only when one of its outcomes is accessed.
    """
    if exercise.kind != ExerciseKind.FUNCTION:  # one value cannot distinguish so many mistakes
        return []
    components = [
        MistakeComponent(origin, mistake, variant)
        for origin in [exercise, *find_called_exercises(exercise)]
        for mistake in origin.mistakes
        for variant in mistake.variants
        if has_bounded_loops(variant)
    ]
    inherited = [[component] for component in components if component.exercise is not exercise]
    pairs = [
        pair for pair in itertools.combinations(components, 2) if can_combine_components(*pair)
    ]
    get_program = cache(partial(build_standalone_source, exercise.reference))

    def run_derived_mutant(combination: Sequence[MistakeComponent], case_index: int) -> Outcome:
        """Return the outcome on `cases[case_index]` of the mutant for all of `combination`.

        The outcome is "unsupported" if the combined edits are a syntax error.
        """
        try:
            mutant = execute_mutated_program(get_program(), combination)[exercise.name]
        except SyntaxError:  # two edits to one line may not be valid together
            return {"unsupported": "no result"}
        return run_mutant(exercise, mutant, cases[case_index], compares_arguments)

    signatures = []
    for combination in itertools.chain(inherited, pairs):
        outcomes = LazyOutcomes(partial(run_derived_mutant, combination), len(cases))
        signatures.append(make_derived_signature(exercise, combination, outcomes))
    return signatures


def find_called_exercises(exercise: Exercise[Any]) -> list[Exercise[Any]]:
    """Return the other exercises that the reference solution calls, directly or indirectly."""
    callers = [exercise.reference, *find_callees(exercise.reference).values()]
    exercises_by_name = {
        value.name: value
        for caller in callers
        for value in find_used_globals(caller).values()
        if isinstance(value, Exercise) and value.name != exercise.name
    }
    return list(exercises_by_name.values())


def has_bounded_loops(variant: Variant) -> bool:
    """Whether the loops of `variant` are assumed to terminate when it runs in a derived mistake.

    True for edits, whose loops get an iteration limit, for a lambda, and for a function whose
    source is available and has no "while " in its body.
    """
    if isinstance(variant, dict) or getattr(variant, "__name__", "") == "<lambda>":
        return True
    try:
        return "while " not in get_source(variant).body
    except (ValueError, AttributeError):  # its source is unavailable
        return False


def can_combine_components(first: MistakeComponent, second: MistakeComponent) -> bool:
    """Whether `first` and `second` can be applied together in one mutant.

    True if they belong to different exercises. Within one exercise, they have to belong to
    different mistakes, and be edits that can be applied one after the other.
    """
    if first.exercise is not second.exercise:
        return True
    if first.mistake.name == second.mistake.name:
        return False
    return apply_variants(first.exercise, [first.variant, second.variant]) is not None


def apply_variants(exercise: Exercise[Any], variants: list[Variant]) -> str | None:
    """Return the reference solution's code with all `variants` applied.

    One edit may remove the text that another replaces, so every order is tried. Return None if no
    order works, or if a variant is a function.
    """
    edit_sets = [variant for variant in variants if isinstance(variant, dict)]
    if len(edit_sets) == len(variants):
        for permutation in itertools.permutations(edit_sets):
            with suppress(ValueError):
                return apply_edits(exercise.reference, *permutation)
    return None


def make_derived_signature(
    exercise: Exercise[Any], components: Sequence[MistakeComponent], outcomes: Sequence[Outcome]
) -> MistakeSignature:
    """Return a signature with `outcomes`, and the joined names and messages of `components`.

    If all components come from one other exercise, it becomes the signature's `origin`. Otherwise,
    the message of each inherited component is prefixed with the name of its exercise.
    """
    exercise_names = {component.exercise.name for component in components}
    has_one_origin = len(exercise_names) == 1 and exercise.name not in exercise_names
    origin = exercise_names.pop() if has_one_origin else None
    messages = []
    for component in components:
        message = component.mistake.message
        if not origin and component.exercise is not exercise:
            message = f"In the part that does the work of {component.exercise.name}: {message}"
        messages.append(message)
    name = " + ".join(component.mistake.name for component in components)
    return MistakeSignature(name, " ".join(messages), outcomes, messages, origin)


def execute_mutated_program(program: str, components: Sequence[MistakeComponent]) -> dict[str, Any]:
    """Execute `program`, replace the functions that `components` affect, and return its globals.

    In those globals, `print` does nothing, and loops raise TimeoutError after MAX_LOOP_ITERATIONS
    iterations in total.
    """
    iteration_counter = itertools.count()

    def count_iteration() -> None:
        """Count one loop iteration, and raise TimeoutError beyond MAX_LOOP_ITERATIONS."""
        if next(iteration_counter) > MAX_LOOP_ITERATIONS:
            raise TimeoutError

    namespace: dict[str, Any] = {
        LOOP_HOOK_NAME: count_iteration,
        "print": lambda *args, **kwargs: None,
    }
    exec(compile_with_loop_hook(program), namespace)
    for exercise, _, variant in components:
        variants = [other.variant for other in components if other.exercise is exercise]
        if code := apply_variants(exercise, variants):
            exec(compile_with_loop_hook(f"{FUTURE_IMPORT}\n{code}"), namespace)
        else:
            namespace[exercise.name] = variant
    return namespace


@cache
def compile_with_loop_hook(program: str) -> CodeType:
    """Compile `program` so that each iteration of a for or while loop calls LOOP_HOOK_NAME.

    The hook aborts a mutant that does not terminate. Function calls and comprehensions are not
    instrumented: over a data file, even a mutant that terminates would exceed the limit.
    """
    tree = ast.parse(program)
    for node in ast.walk(tree):
        if isinstance(node, ast.For | ast.While):
            node.body = instrument_node(node, LOOP_HOOK_NAME).body
    return compile(tree, "<mistake>", "exec")
