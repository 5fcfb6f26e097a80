"""Build and format the hints for one exercise, from the least revealing to the most."""

from __future__ import annotations

__lazy_modules__ = ["purelr.grading.repair"]

from collections.abc import Sequence
from itertools import groupby

from ...common.formatting import escape_unprintable
from ..repair import LineEdit
from ..spec import AssignmentSpec, ExerciseKind, ExerciseSpec
from .result import Verdict


def can_personalize_hints(spec: AssignmentSpec, exercise: ExerciseSpec) -> bool:
    """Whether the hints for `exercise` may include a repair of the student's answer."""
    return not spec.is_graded and spec.allows_repair and exercise.kind == ExerciseKind.FUNCTION


def build_hints(exercise: ExerciseSpec, verdict: Verdict | None = None) -> list[str]:
    """Return the instructor's hints for `exercise`, extended with any repair in `verdict`.

    A repair adds a first hint with the location and kind of each edit, and a last hint with the
    edited code. A redacted repair adds no hints.
    """
    edits = verdict.repair.line_edits if verdict and verdict.repair else ()
    if not any(edit.hint for edit in edits):  # a redacted repair has only locations
        return list(exercise.hints)
    first_lines = [line for edit in edits for line in [*format_edit_location(edit), edit.hint]]
    last_lines = []
    # Several lines may share one change, which is shown once.
    for (instruction, text), group in groupby(
        edits, lambda edit: (edit.instruction, edit.new_text)
    ):
        last_lines += [line for edit in group for line in format_edit_location(edit)]
        last_lines += [instruction, *quote_source(text)]
    first, last = ("\n".join(map(escape_unprintable, lines)) for lines in (first_lines, last_lines))
    return [first, *exercise.hints, last]


def format_edit_location(edit: LineEdit) -> list[str]:
    """Return lines that give the file and line number of `edit`, and quote the original source."""
    return [f"Look at line {edit.line_number} of {edit.file}:", *quote_source(edit.original_text)]


def quote_source(source: str) -> list[str]:
    """Return the lines of `source`, each prefixed with a vertical bar."""
    return [f"  | {line.expandtabs(4)}" for line in source.splitlines()]


def format_hints(exercise: ExerciseSpec, hints: Sequence[str], level: int, footer: str) -> str:
    """Return the first `level` `hints`, `footer` if more remain, and any further reading."""
    lines = [
        f"Hint {number} of {len(hints)}: {hint}".replace("\n", "\n    ")
        for number, hint in enumerate(hints[:level], start=1)
    ]
    if not hints:
        lines.append(f"{exercise.name} has no hints.")
    if level < len(hints):
        lines.append(footer)
    if exercise.further_reading:
        lines.append(f"See: {exercise.further_reading}")
    return "\n".join(lines)
