"""What the reader of a result may see, and how much work is done to explain it."""

from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple, Self

from .spec import AssignmentSpec


class SearchScope(StrEnum):
    """The incorrect answers for which a repair is searched."""

    NONE = "none"
    FIRST = "first"  # the one that the student should fix first
    ALL = "all"


class Policy(NamedTuple):
    """The options of one check: what it reveals, how it scores, and what feedback it computes."""

    show_hidden: bool = False  # a failing hidden case may be shown, and used in the repair search
    follow_through: bool = False  # an answer loses no points for a faulty dependency
    search: SearchScope = SearchScope.NONE
    only: str | None = None  # the name or number of the only exercise to check
    trace: bool = False  # show the variables of that exercise, step by step

    @classmethod
    def from_grade_options(cls, spec: AssignmentSpec, search_repairs: bool = False) -> Self:
        """Return the policy for `purelr grade`.

        With `search_repairs`, the repair search is enabled for all incorrect answers.
        """
        search = SearchScope.ALL if search_repairs else SearchScope.NONE
        return cls(follow_through=spec.follow_through, search=search)

    @classmethod
    def from_check_options(
        cls,
        spec: AssignmentSpec,
        only: str | None = None,
        trace: bool = False,
        instructor: bool = False,
    ) -> Self:
        """Return the policy for `purelr check` with these options.

        `instructor` shows hidden cases, and applies `spec.follow_through` as final grading does.
        """
        return cls(
            show_hidden=instructor or spec.is_built_in,
            follow_through=instructor and spec.follow_through,
            search=SearchScope.FIRST if spec.allows_repair else SearchScope.NONE,
            only=only,
            trace=trace,
        )


STRICT_POLICY = Policy()


def remove_lesson_links_if_graded(spec: AssignmentSpec) -> AssignmentSpec:
    """Return `spec` without links to lessons if it is graded, because lessons show the answers."""
    if not spec.is_graded or not any(exercise.lesson for exercise in spec.exercises):
        return spec
    return replace(spec, exercises=[replace(exercise, lesson="") for exercise in spec.exercises])
