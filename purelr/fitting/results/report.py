"""The fit report as plain text, as JSON data and as HTML. `sections.py` defines its content."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from ...common.diagnostics import NO_OPTIONS, Diagnostic, OptionFormatter
from ...common.document import render_html, render_text
from .inference import Estimate, compute_estimates
from .result import FitResult
from .sections import build_choice_diagnostics, build_equations, build_sections

Value = TypeVar("Value")
ByTermName = dict[str, Value] | dict[str, dict[str, Value]]  # softmax nests by class, then by term


def build_json_report(
    fit: FitResult,
    option_formatter: OptionFormatter = NO_OPTIONS,
    data_choices: Sequence[Diagnostic] = (),
    dropped_row_count: int = 0,
) -> dict[str, object]:
    """Return the report as the JSON object that `purelr fit --json` prints."""
    estimates_by_class = compute_estimates(fit)

    def collect_field(get_field: Callable[[Estimate], Value]) -> ByTermName[Value]:
        """Return `get_field(estimate)` for every estimate, indexed by term name."""
        return index_by_term_name(fit, [list(map(get_field, row)) for row in estimates_by_class])

    std_errors = p_values = intervals = odds_ratios = None
    if fit.std_errors:
        std_errors = collect_field(lambda estimate: estimate.std_error)
        p_values = collect_field(lambda estimate: estimate.p_value)
        intervals = collect_field(lambda estimate: estimate.interval and list(estimate.interval))
    if fit.model.classes:
        odds_ratios = collect_field(lambda estimate: estimate.odds_ratio)
    choices = [*data_choices, *build_choice_diagnostics(fit)]
    return {
        "model": fit.model.kind,
        "method": fit.method,
        "status": fit.status,
        "target": fit.model.target,
        "classes": fit.model.classes or None,
        "coefficients": get_coefficients(fit),
        "std_errors": std_errors,
        "p_values": p_values,
        "intervals": intervals,
        "odds_ratios": odds_ratios,
        "rows_used": fit.row_count,
        "rows_dropped": dropped_row_count,
        "cost": fit.costs[-1],
        "iterations": len(fit.costs) - 1,
        "learning_rate": fit.learning_rate,
        "metrics": fit.metrics,
        "notes": [diagnostic.format_inline(option_formatter) for diagnostic in fit.notes],
        "choices": [diagnostic.format_inline(option_formatter) for diagnostic in choices],
    }


def get_coefficients(fit: FitResult) -> ByTermName[float | None]:
    """Return the weights by term name, nested by class for softmax. A dropped term has None."""
    return index_by_term_name(fit, fit.weights)


def index_by_term_name(fit: FitResult, rows: Sequence[Sequence[Value]]) -> ByTermName[Value]:
    """Convert `rows`, shaped like `fit.weights`, to {term name: value}.

    For softmax, return {class: {term name: value}}, for each class after the first.
    """
    mappings = [dict(zip(fit.term_names, row, strict=True)) for row in rows]
    if len(mappings) == 1:
        return mappings[0]
    return dict(zip(fit.model.classes[1:], mappings, strict=True))


def format_equations(fit: FitResult) -> list[str]:
    """Return only the lines of the text report that give the model's equations."""
    return "\n".join(map(render_text, build_equations(fit))).split("\n")


def format_text_report(
    fit: FitResult,
    option_formatter: OptionFormatter = NO_OPTIONS,
    data_choices: Sequence[Diagnostic] = (),
) -> str:
    """Return the report as the plain text that `purelr fit` prints."""
    sections = build_sections(fit, option_formatter, data_choices)
    return "\n\n".join("\n".join(map(render_text, section)) for section in sections)


def format_html_report(fit: FitResult, option_formatter: OptionFormatter = NO_OPTIONS) -> str:
    """Return the report as an HTML fragment, which a notebook displays instead of the text."""
    sections = build_sections(fit, option_formatter)
    blocks = [render_html(block) for section in sections for block in section]
    # These classes stop a notebook from typesetting the text between two $ signs as a formula.
    return "\n".join(['<div class="tex2jax_ignore mathjax_ignore">', *blocks, "</div>"])
