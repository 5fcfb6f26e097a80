"""An assignment as immutable data, shared by every stage of grading.

The full spec is built from an assignment file or from the course, and goes to Gradescope. The
public spec holds only what students may know, and is the cases.json of a handout.
"""

from __future__ import annotations

__lazy_modules__ = ["difflib"]

import difflib
import re
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

from .outcome import Outcome
from .serialization import get_shape_template

SPEC_FILE = "cases.json"
MAX_STORED_MISTAKES = 30  # derived mistakes per exercise in a file, which bounds its size


class ExerciseKind(StrEnum):
    FUNCTION = "function"
    # Each of the other kinds is answered by a function with no parameters.
    BY_HAND = "by-hand"
    CHOICE = "choice"
    WRITTEN = "written"


class Disclosure(StrEnum):
    """What a spec may reveal about the answer to an exercise that is not a function."""

    OPEN = "open"  # students are told whether they are correct
    SECRET = "secret"  # the spec has the answer, but its public copy does not
    SHAPE_ONLY = "form"  # `expected` holds only the answer's shape, or None


class MistakeSignature(NamedTuple):
    """The outcomes by which one variant of a known mistake is recognized."""

    name: str
    message: str
    outcomes: Sequence[Outcome]  # one per case
    # A derived mistake combines two known mistakes, or inherits one from another exercise.
    component_messages: Sequence[str] = ()
    origin: str | None = None  # the other exercise, if every component belongs to it


@dataclass(frozen=True, eq=False)
class ExerciseSpec:
    """One compiled exercise: its cases, expected outcomes, scoring rules and known mistakes."""

    name: str
    points: float
    timeout_seconds: float
    relative_tolerance: float
    absolute_tolerance: float
    slide: str
    lesson: str
    hints: list[str]
    # For a function, the packed arguments of each case, with the visible cases first. For the
    # other kinds, the variants of the question's text, of which each student gets one.
    cases: list[Any]
    expected: list[Outcome]
    visible_count: int
    disclosure: Disclosure | None  # None for a function
    buggy_source: str | None  # the starter code of a find-the-bug exercise
    # These three are computed on demand, because only an incorrect answer needs them.
    get_mistakes: Callable[[], list[MistakeSignature]]
    get_reference_source: Callable[[], str] | None = None
    get_derived_mistakes: Callable[[], list[MistakeSignature]] = list
    kind: ExerciseKind = ExerciseKind.FUNCTION
    in_place: bool = False  # the function may mutate its arguments
    compares_arguments: bool = False  # an outcome's value is the argument list after the call
    parts: dict[str, float] = field(default_factory=dict)  # the points for each item of the result
    options: dict[str, str] = field(default_factory=dict)  # of a choice, by lower-case key
    select_all: bool = False  # either way, a choice's expected value is a sorted list of keys
    grading_guide: str = ""  # for the person who scores a written answer
    fingerprint: str = ""  # a checksum of the numbers or options that students were given

    @property
    def is_personalized(self) -> bool:
        """Whether the question has several variants, of which the student id selects one."""
        return self.disclosure is not None and len(self.cases) > 1

    @property
    def further_reading(self) -> str:
        """The exercise's lesson command and slide reference, or "" if it has neither."""
        lesson = self.lesson and f"purelr lesson {self.lesson}"
        return "; ".join(filter(None, [lesson, self.slide]))

    def get_case_index(self, student_id: str) -> int:
        """Return the index of the question variant for `student_id`, selected by a stable hash."""
        return zlib.crc32(f"{student_id} {self.name}".encode()) % len(self.cases)

    @cached_property
    def answer_shape(self) -> Any:
        """The shape template that students may see for a by-hand answer, or None.

        A shape can reveal an answer, such as its length or that it is None. So it is disclosed
        only if it holds nothing but numbers and is the same for every student, and never if all
        students share one secret answer.
        """
        if self.disclosure == Disclosure.SHAPE_ONLY:
            return self.expected[0]["value"]
        is_shared_secret = self.disclosure == Disclosure.SECRET and not self.is_personalized
        if self.kind != ExerciseKind.BY_HAND or is_shared_secret:
            return None
        values = [outcome.get("value") for outcome in self.expected]
        shape = get_shape_template(values[0])
        is_uniform = all(
            contains_only_numbers(value) and get_shape_template(value) == shape for value in values
        )
        return shape if is_uniform else None

    def to_public(self) -> ExerciseSpec:
        """Return a copy for students, without hidden cases or secret answers.

        The reference solution, the grading guide and the lesson link are removed too.
        """
        redacted = replace(
            self,
            grading_guide="",
            lesson="",
            get_reference_source=None,
            get_mistakes=list,
            get_derived_mistakes=list,
        )
        if self.disclosure in (Disclosure.SECRET, Disclosure.SHAPE_ONLY):
            expected = [Outcome(value=self.answer_shape)] * len(self.cases)
            return replace(redacted, disclosure=Disclosure.SHAPE_ONLY, expected=expected)

        def drop_hidden_outcomes(mistakes: list[MistakeSignature]) -> list[MistakeSignature]:
            visible_indexes = range(self.visible_count)
            return [
                mistake._replace(outcomes=[mistake.outcomes[index] for index in visible_indexes])
                for mistake in mistakes
            ]

        return replace(
            redacted,
            cases=self.cases[: self.visible_count],
            expected=self.expected[: self.visible_count],
            get_mistakes=lambda: drop_hidden_outcomes(self.get_mistakes()),
            get_derived_mistakes=lambda: drop_hidden_outcomes(
                self.get_derived_mistakes()[:MAX_STORED_MISTAKES]
            ),
        )


def contains_only_numbers(value: Any) -> bool:
    """Whether `value` is a finite number, or a non-empty nested list of them."""
    if isinstance(value, list):
        return bool(value) and all(map(contains_only_numbers, value))
    return type(value) in (int, float) and get_shape_template(value) == 0


@dataclass(frozen=True)
class AssignmentSpec:
    """A compiled assignment: its exercises, sandbox limits, given code and data files."""

    title: str
    is_graded: bool
    timeout_seconds: float
    memory_mb: float
    output_mb: float
    allowed_imports: list[str]
    withheld_names: list[str]  # built-ins and members of allowed modules that students may not call
    exercises: list[ExerciseSpec] = field(repr=False)
    given_sources: dict[str, str] = field(default_factory=dict)  # each with the imports it needs
    files: dict[str, bytes] = field(default_factory=dict, repr=False)  # that answers may read
    packages: dict[str, str] = field(default_factory=dict)  # the instructor's versions, by pip name
    allows_repair: bool = True  # whether `check` may search for the faulty line
    follow_through: bool = True  # a faulty function costs no points in the functions that call it
    is_built_in: bool = False  # the course, in which nothing is secret

    @property
    def points(self) -> float:
        return sum_points(exercise.points for exercise in self.exercises)

    def get_exercise(self, name: str) -> ExerciseSpec:
        """Return the exercise whose name or 1-based number is `name`, or raise ValueError."""
        for number, exercise in enumerate(self.exercises, start=1):
            if name in (exercise.name, str(number)):
                return exercise
        names = [exercise.name for exercise in self.exercises]
        choices = ", ".join(difflib.get_close_matches(name, names) or names)
        raise ValueError(f'there is no exercise "{name}". Choose from: {choices}.')

    def to_public(self) -> AssignmentSpec:
        """Return a copy for students, without hidden cases, secret answers or solutions."""
        return replace(self, exercises=[exercise.to_public() for exercise in self.exercises])


def sum_points(points: Iterable[float]) -> float:
    """Return the sum of `points`, rounded to 6 decimal places to remove floating-point error."""
    return round(sum(points), 6)


def format_fingerprint_comment(exercise: ExerciseSpec) -> str:
    """Return the workbook comment that records the name and fingerprint of `exercise`."""
    return f"# Version of {exercise.name}: {exercise.fingerprint}. Keep this line."


def find_fingerprints(content: bytes) -> dict[str, str]:
    """Return the fingerprints in a workbook's or notebook's `content`, by exercise name."""
    text = content.decode("utf-8", "replace")
    return dict(re.findall(r"# Version of (\w+): ([0-9a-f]{8})\b", text))
