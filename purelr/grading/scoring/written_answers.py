"""Collect a written answer for a person to score, even if the student's code does not return it."""

import zlib
from collections.abc import Iterable

from ...common.formatting import format_list
from ..spec import ExerciseSpec
from ..submission import free_text
from ..value_formatting import format_value
from .case_runs import SubmissionRun
from .scores import ExerciseScore, PendingReason, Status

MAX_LINES = 200
MAX_TEXTS = 3  # returned by different files


def score_written_answer(run: SubmissionRun, exercise: ExerciseSpec) -> ExerciseScore:
    """Return a pending score that holds the student's text, or NOT_ATTEMPTED if there is none.

    If no answer returns text, the text is extracted from the source files and the status is ERROR.
    A notebook that purelr did not write is only named, since its text may be the instructor's.
    """
    handout_lines = [*exercise.cases[0].splitlines(), *free_text.WRITTEN_ANSWER_RULES]
    adjacent_lines, other_lines = (
        free_text.remove_boilerplate(lines, handout_lines)
        for lines in free_text.extract_cell_lines(exercise.name, run.spec, run.sources)
    )
    score = ExerciseScore(exercise, Status.PASSED, pending_reason=PendingReason.WRITTEN)

    if returned_texts := collect_returned_texts(run, exercise):
        lines = ["\n\n(Another file has:)\n".join(abbreviate_lines(returned_texts, MAX_TEXTS))]
        if adjacent_lines:  # the function may only say "see below"
            lines += ["", "(The cells beside it have:)", *abbreviate_lines(adjacent_lines)]
        return score._replace(answer_text="\n".join(lines))

    code_lines = list(free_text.extract_exported_lines(exercise.name, run.sources))
    code_lines = code_lines or list(free_text.extract_function_lines(exercise.name, run.sources))
    own_lines = free_text.remove_boilerplate([*code_lines, *adjacent_lines], handout_lines)
    if not own_lines and not other_lines:
        texts = free_text.extract_foreign_texts(run.sources)
        if not texts:
            return ExerciseScore(exercise, Status.NOT_ATTEMPTED)
        checksum = compute_checksum(texts.values())
        pointer = f"Look in {format_list(texts)}. Its text has the checksum {checksum}."
        return score._replace(status=Status.ERROR, answer_text=f"(No text was returned. {pointer})")
    where = (
        "The student typed" if own_lines else "In other parts of the notebook, the student typed"
    )
    lines = [f"(No text was returned. {where}:)", *abbreviate_lines(own_lines or other_lines)]
    return score._replace(status=Status.ERROR, answer_text="\n".join(lines))


def abbreviate_lines(lines: list[str], max_count: int = MAX_LINES) -> list[str]:
    """Return the first `max_count` `lines`, and a line that changes whenever the others do."""
    omitted = lines[max_count:]
    if not omitted:
        return lines
    checksum = compute_checksum(omitted)
    note = f"({len(omitted)} more in the student's files, with the checksum {checksum}.)"
    return [*lines[:max_count], note]


def compute_checksum(texts: Iterable[str]) -> str:
    """Return eight hexadecimal digits by which a regrade notices a change in `texts`."""
    return f"{zlib.crc32(ascii(list(texts)).encode()):08x}"


def collect_returned_texts(run: SubmissionRun, exercise: ExerciseSpec) -> list[str]:
    """Return the distinct, non-empty return values of the answers to `exercise`, as text."""
    texts = [
        value if isinstance(value, str) else format_value(value, None)
        for case_run in run.get_case_runs(exercise.name)
        for outcome in case_run.outcomes.values()
        if (value := outcome.get("value"))
    ]
    return list(dict.fromkeys(filter(None, map(str.strip, texts))))
