"""Format a check result as text for the student, and as JSON."""

from collections.abc import Callable, Sequence
from typing import TypedDict

from ...common.formatting import escape_unprintable, format_count, format_list, wrap_text
from ..sandbox.runner import LoadDiagnosticKind
from ..scoring.scores import Status
from ..spec import Disclosure, ExerciseKind, sum_points
from .hints import build_hints
from .result import CheckResult, Verdict

MAX_DIAGNOSTICS = 8

CommandFormatter = Callable[[str], str]  # exercise name → a command to type, or "" for none


class VerdictJson(TypedDict):
    name: str
    status: str
    score: float
    max_score: float
    diagnosis: str | None
    message: str
    lines: list[int]


class ResultJson(TypedDict):
    """The output of `purelr check --json`."""

    score: float
    max_score: float
    exercises: list[VerdictJson]
    notes: list[str]


def encode_check_result(result: CheckResult) -> ResultJson:
    """Return `result` as the JSON object that `purelr check --json` prints."""
    exercises = [
        VerdictJson(
            name=verdict.name,
            status=str(verdict.status),
            score=verdict.score,
            max_score=verdict.exercise.points,
            diagnosis=verdict.diagnosis,
            message=verdict.text,
            lines=verdict.line_numbers,
        )
        for verdict in result.verdicts
    ]
    notes = [escape_unprintable(diagnostic.text) for diagnostic in result.diagnostics]
    return ResultJson(
        score=result.score, max_score=result.max_score, exercises=exercises, notes=notes
    )


def format_report(
    result: CheckResult,
    format_hint_command: CommandFormatter = "purelr hint {}".format,
    format_trace_command: CommandFormatter = lambda name: "",
) -> str:
    """Return the output of `purelr check`: the student's progress, and the first thing to fix."""
    verdicts = result.verdicts
    first = next((verdict for verdict in verdicts if verdict.name == result.first_to_fix), None)
    progress = f"{''.join(map(get_status_symbol, verdicts))}  {format_score_summary(result)}"
    paragraphs = [
        "\n".join(filter(None, [format_file_list(result), progress])),
        format_load_diagnostics(result, shown_text=first.message if first else ""),
    ]
    for verdict in verdicts:
        if verdict.status == Status.PASSED and verdict.text:
            paragraphs.append(format_verdict(verdict))
    if first:
        commands = format_command_suggestions(first, format_hint_command, format_trace_command)
        paragraphs += [format_verdict(first, commands), *format_other_failures(verdicts, first)]
    for flag in result.flags:
        if flag.kind == "several-answers":
            paragraphs.append(f"Your files have {flag.text}. For each exercise, the best counts.")
    return join_paragraphs(*paragraphs)


def get_status_symbol(verdict: Verdict) -> str:
    """Return "✓" for passed, "?" for passed but pending, "·" for not attempted, or else "✗"."""
    if verdict.status == Status.PASSED:
        return "?" if verdict.pending_reason else "✓"
    return "·" if verdict.status == Status.NOT_ATTEMPTED else "✗"


def format_score_summary(result: CheckResult) -> str:
    """Return the pass count and score as text. SHAPE_ONLY exercises are counted separately."""
    checked: list[Verdict] = []
    deferred: list[Verdict] = []
    for verdict in result.verdicts:
        is_deferred = verdict.exercise.disclosure == Disclosure.SHAPE_ONLY
        (deferred if is_deferred else checked).append(verdict)
    clauses = []
    if checked or not deferred:
        pass_count = sum(verdict.status == Status.PASSED for verdict in checked)
        points = sum_points(verdict.exercise.points for verdict in checked)
        clauses.append(
            f"{pass_count} of {len(checked)} passed, {result.score:g} of {points:g} points"
        )
    if deferred:
        points = sum_points(verdict.exercise.points for verdict in deferred)
        worth = f"{points:g} {'point' if points == 1 else 'points'}"
        clauses.append(f"{format_count(len(deferred), 'question')} ({worth}) will be marked later")
    return "; ".join(clauses)


def format_verdict(verdict: Verdict, extra_lines: Sequence[str] = ()) -> str:
    """Return the status symbol, name and text of `verdict`, followed by `extra_lines`."""
    headline, *lines = verdict.text.split("\n")
    first_line = f"{get_status_symbol(verdict)} {verdict.name}   {headline}".rstrip()
    return "\n".join([first_line, *(f"    {line}" for line in [*lines, *extra_lines])])


def format_load_diagnostics(result: CheckResult, shown_text: str = "") -> str:
    """Return text that lists the skipped files and statements, except those in `shown_text`.

    It also reports rebound names and a submission with no code. It may be empty.
    """
    lines = [
        f"    {escape_unprintable(diagnostic.text)}"
        for diagnostic in result.diagnostics
        if diagnostic.text not in shown_text and diagnostic.kind != LoadDiagnosticKind.REBOUND
    ]
    warnings = [
        f"Warning: {escape_unprintable(diagnostic.text)}"
        for diagnostic in result.diagnostics
        if diagnostic.kind == LoadDiagnosticKind.REBOUND
    ]
    if len(lines) > MAX_DIAGNOSTICS:
        lines[MAX_DIAGNOSTICS:] = [f"    and {len(lines) - MAX_DIAGNOSTICS} more"]
    heading = "These parts were skipped. That costs nothing, unless an exercise needs them:"
    has_code = all(flag.kind != "no-code" for flag in result.flags)
    return join_paragraphs(
        "" if has_code else "There is no .py or .ipynb file in this submission.",
        "\n".join(warnings[:MAX_DIAGNOSTICS]),
        "\n".join([heading, *lines]) if lines else "",
    )


def format_file_list(result: CheckResult) -> str:
    """Return a line that names the checked files, or "" if no file was read."""
    names = escape_unprintable(format_list(result.file_names, max_items=3))
    return f"Checked {names}" if result.file_names else ""


def format_command_suggestions(
    verdict: Verdict, format_hint_command: CommandFormatter, format_trace_command: CommandFormatter
) -> list[str]:
    """Return lines that suggest the trace command and the hint command for `verdict`.

    A trace is suggested only for a function with case details but no diagnosis, repair or blamed
    dependency. A hint is suggested for the first blamed dependency, or else if `verdict` has hints.
    """
    lines = []
    blamed = verdict.blamed_dependencies
    is_unexplained = not (verdict.diagnosis or verdict.repair or blamed)
    shows_call = verdict.exercise.kind == ExerciseKind.FUNCTION and verdict.details
    if is_unexplained and shows_call and (command := format_trace_command(verdict.name)):
        lines.append(f"To see your variables step by step: {escape_unprintable(command)}")
    command = format_hint_command(blamed[0] if blamed else verdict.name)
    if command and (blamed or build_hints(verdict.exercise, verdict)):
        lines.append(f"For a nudge: {escape_unprintable(command)}")
    return lines


def format_other_failures(verdicts: Sequence[Verdict], first: Verdict) -> list[str]:
    """Return paragraphs that name the other failures: those that blame `first`, and the rest."""
    failing = [v for v in verdicts if v.status not in (Status.PASSED, Status.NOT_ATTEMPTED)]
    callers = [verdict.name for verdict in failing if first.name in verdict.blamed_dependencies]
    others = [verdict.name for verdict in failing if verdict.name not in (first.name, *callers)]
    # Only a reference solution can prove that a caller fails because of `first`.
    callers_heading = "These call it, and may pass once it is fixed"
    if first.exercise.get_reference_source:
        callers_heading = "Not passing because of it"
    return [
        "\n".join(wrap_text(f"{heading}: {', '.join(names)}.", width=100))
        for heading, names in ((callers_heading, callers), ("Also not passing", others))
        if names
    ]


def join_paragraphs(*paragraphs: str) -> str:
    """Join the non-empty paragraphs with blank lines."""
    return "\n\n".join(filter(None, paragraphs))
