"""The API for instructors: decorators that make functions into exercises, and `Assignment`."""

import ast
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from types import FunctionType
from typing import Any, Generic, Self, TypeVar

from ..spec import ExerciseKind

Result = TypeVar("Result")

Function = Callable[..., Any]
Edits = dict[str, str]  # text replacements in a reference solution's body, such as {"2 * N": "N"}
Variant = Edits | Function  # one way to make a mistake: edits, or a replacement function

DEFAULT_IMPORTS = (
    "array", "bisect", "cmath", "collections", "copy", "dataclasses", "decimal", "fractions",
    "functools", "heapq", "itertools", "math", "numbers", "operator", "random", "statistics",
    "typing",
)  # fmt: skip
DEFAULT_WITHHELD = ("math.sumprod", "statistics.linear_regression")


class Mistake:
    """A known mistake in an exercise, with the feedback for an answer that makes it.

    `form` and `other_forms` are its variants: each is a dict of edits to the reference solution, or
    a replacement function. The first sentence of `message` says what is incorrect, and the rest
    says how to fix it.
    """

    def __init__(self, name: str, message: str, form: Variant, *other_forms: Variant) -> None:
        self.name = name
        self.message = message
        self.variants = (form, *other_forms)


@dataclass(frozen=True)
class DecoratedFunction(Generic[Result]):
    """A callable wrapper around a function: the base class of `Exercise` and `GivenFunction`."""

    function: Callable[..., Result]

    def __post_init__(self) -> None:
        require_plain_function(self.function)

    @property
    def name(self) -> str:
        return self.function.__name__

    def __call__(self, *args: Any, **kwargs: Any) -> Result:
        return self.function(*args, **kwargs)


def require_plain_function(value: object) -> None:
    """Raise ValueError if `value` is a class, or any other object that is not a Python function."""
    name = getattr(value, "__name__", repr(value))
    if isinstance(value, type):
        raise ValueError(
            f"{name} is a class, and purelr takes only functions. Write each method as a "
            "function of its own, which takes the values that it needs and returns its result"
        )
    if not isinstance(value, FunctionType):
        raise ValueError(f"{name} is not a plain function. Use def, and only one decorator")


class GivenFunction(DecoratedFunction[Result]):
    """A function whose source students receive."""


@dataclass(frozen=True)
class Exercise(DecoratedFunction[Result]):
    """A reference solution and its options. The function's docstring is the task."""

    examples: Sequence[tuple[Any, ...]] = ()  # visible argument tuples; the stub shows the first
    cases: Callable[[Random], tuple[Any, ...]] | None = None  # draws the arguments of one case
    points: float = 1  # with 0, students get feedback but no score
    parts: Mapping[str, float] | None = None  # the points for each item of the returned tuple
    in_place: bool = False  # whether the function may mutate its arguments
    slide: str = ""
    lesson: str = ""
    hints: Sequence[str] = ()
    mistakes: Sequence[Mistake] = ()
    raises: type[Exception] | None = None  # what the reference solution may raise on purpose
    # A number is correct if it is within either tolerance.
    relative: float = 1e-6
    absolute: float = 1e-8
    # These three default to the assignment's options of the same names.
    visible: int | None = None
    hidden: int | None = None
    seconds: float | None = None
    # The decorators below set the remaining fields.
    kind: ExerciseKind = ExerciseKind.FUNCTION
    places: int | None = None  # the decimal places of a by-hand answer
    bug: Edits | None = None  # produces the starter code of a find-the-bug exercise
    options: Mapping[str, str] | None = None  # the texts of a choice, by key

    @property
    def reference(self) -> Callable[..., Result]:
        """The reference solution."""
        return self.function

    def using(self, **options: Any) -> Self:
        """Return a copy with `options` replaced, as in `sigmoid.using(points=3)`.

        If `options` has `parts`, `points` defaults to their sum. Raise ValueError for an unknown
        option, or for `parts` that are invalid or do not sum to `points`.
        """
        unknown_options = options.keys() - vars(self).keys()
        if unknown_options:
            raise ValueError(
                f'an exercise has no option "{min(unknown_options)}". Check its spelling'
            )
        parts = options.get("parts")
        if parts is not None:
            if not isinstance(parts, Mapping) or not all(
                map(is_nonnegative_number, parts.values())
            ):
                raise ValueError('parts gives each part its points, as in {"cost": 3, "slope": 2}')
            total_points = sum(parts.values())
            if abs(options.setdefault("points", total_points) - total_points) > 1e-9:
                raise ValueError(f"the parts of {self.name} do not add up to its points")
        return replace(self, **options)


def is_nonnegative_number(value: object) -> bool:
    """Whether `value` is a finite int or float of 0 or more."""
    return isinstance(value, int | float) and 0 <= value < math.inf


def exercise(*args: Any, **options: Any) -> Callable[[Callable[..., Result]], Exercise[Result]]:
    """Return a decorator that makes a reference solution into an `Exercise`.

    `options` are fields of `Exercise`. Positional `args` raise ValueError.
    """
    if args:  # the decorator was written without parentheses
        raise ValueError("this decorator needs brackets and named options, as in (points=2)")
    return lambda reference: Exercise(reference).using(**options)


def find_the_bug(bug: Edits, **options: Any) -> Callable[[Callable[..., Result]], Exercise[Result]]:
    """Return a decorator for an exercise in which students fix a faulty function.

    Their starter code is the decorated reference solution with the edits in `bug` applied.
    """
    return exercise(bug=bug, **options)


def by_hand(places: int, **options: Any) -> Callable[[Callable[..., Result]], Exercise[Result]]:
    """Return a decorator for an exercise whose result students calculate by hand.

    Students round their answer to `places` decimal places. In the task, `{x}` is replaced by the
    argument x. With the option `cases`, the arguments depend on the student's id. Otherwise, every
    student gets the first of `examples`.
    """
    tolerance = 0.500001 * 10**-places
    return exercise(
        kind=ExerciseKind.BY_HAND, places=places, relative=0, absolute=tolerance, **options
    )


def choice(
    choices: Mapping[str, str], **options: Any
) -> Callable[[Callable[..., Result]], Exercise[Result]]:
    """Return a decorator for a multiple-choice exercise. `choices` maps each key to its text.

    The decorated function returns the correct key, or a list of keys if students must select all of
    them.
    """
    return exercise(kind=ExerciseKind.CHOICE, options=choices, **options)


def written(*args: Any, **options: Any) -> Callable[[Callable[..., Result]], Exercise[Result]]:
    """Return a decorator for a free-text exercise, which is scored manually.

    The decorated function returns the grading guide.
    """
    return exercise(*args, kind=ExerciseKind.WRITTEN, **options)


def given(function: Callable[..., Result]) -> GivenFunction[Result]:
    """Mark `function` as code that students receive in the workbook.

    The checker always runs the instructor's definition, even if a student edits their copy.
    """
    return GivenFunction(function)


@dataclass(frozen=True)
class Assignment:
    """Exercises and given functions in workbook order, and the options that they share."""

    title: str
    exercises: Sequence[Any]  # validation requires each to be an Exercise or a GivenFunction
    graded: bool = True  # if so, `check` does not say whether a by-hand answer or choice is correct
    seed: str = ""  # determines the hidden cases
    visible: int = 5  # the number of visible cases drawn per exercise, besides its examples
    hidden: int = 30  # the number of hidden cases drawn per exercise
    seconds: float = 2  # the CPU time limit per exercise
    memory_mb: float = 512
    output_mb: float = 10  # the limit on printed output per exercise
    imports: Sequence[str] = DEFAULT_IMPORTS  # the modules that students may import
    withheld: Sequence[str] = DEFAULT_WITHHELD  # built-ins, or functions of those modules
    files: Sequence[str] = ()  # data that answers may read, relative to the assignment file
    lines: bool = True  # whether `check` may point to the faulty line
    follow_through: bool = True  # a faulty function costs no points in the functions that call it

    @property
    def student_exercises(self) -> list[Exercise[Any]]:
        """The items of `exercises` that students answer, without the given functions."""
        return [item for item in self.exercises if isinstance(item, Exercise)]

    @property
    def function_exercises(self) -> list[Exercise[Any]]:
        """The exercises in which students write or fix a function."""
        return [item for item in self.student_exercises if item.kind == ExerciseKind.FUNCTION]

    @property
    def given_functions(self) -> list[GivenFunction[Any]]:
        return [item for item in self.exercises if isinstance(item, GivenFunction)]

    @property
    def listed_names(self) -> list[str]:
        """The names of all exercises and given functions, in order."""
        return [item.name for item in self.exercises]


def execute_assignment_file(tree: ast.Module, path: str) -> Assignment:
    """Execute `tree`, the code of the file at the absolute `path`, and return its ASSIGNMENT."""
    namespace: dict[str, object] = {"__name__": "assignment", "__file__": path}
    exec(compile(tree, path, "exec", dont_inherit=True), namespace)
    assignment = namespace.get("ASSIGNMENT")
    if not isinstance(assignment, Assignment):
        raise ValueError('it must end with ASSIGNMENT = Assignment("Title", [exercises])')
    return assignment
