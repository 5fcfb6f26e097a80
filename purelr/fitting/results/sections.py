"""The content of the fit report, as sections of document blocks. `report.py` renders them."""

import math
from collections.abc import Sequence

from ...common.diagnostics import Diagnostic, OptionFormatter
from ...common.document import Block, DiagnosticList, Formula, Heading, Paragraph, Table
from ...common.formatting import format_count, format_number
from .inference import Estimate, compute_estimates
from .metrics import Metrics
from .result import FitResult

METHOD_DESCRIPTIONS = {
    "exact": "the normal equations, from exact sums",
    "closed-form": "the closed form of slide 10",
    "normal-equations": "the normal equations of slide 14",
    "newton": "Newton's method",
    "newton-cg": "Newton's method with conjugate gradients, because there are many weights",
    "gradient-descent": "batch gradient descent",
    "per-example": "per-example descent",
}
MAX_EQUATION_TERMS = 12
ABBREVIATED_TERM_COUNT = 10  # shown of an equation that has more than MAX_EQUATION_TERMS
MIN_DIGITS, MAX_DIGITS = 4, 9  # significant digits of an interval or an odds ratio

Section = list[Block]  # in plain text, a blank line separates two sections


def build_sections(
    fit: FitResult, option_formatter: OptionFormatter, data_choices: Sequence[Diagnostic] = ()
) -> list[Section]:
    """Return the non-empty sections of the report, in order.

    `data_choices` are the diagnostics from reading and selecting the data, listed under "Choices".
    """

    def build_list_section(title: str, diagnostics: list[Diagnostic]) -> Section:
        """Return a section that lists `diagnostics` under `title`, or [] if there are none."""
        return [DiagnosticList(title, diagnostics, option_formatter)] if diagnostics else []

    model, rows = fit.model, format_count(fit.row_count, "row")
    # If the fit reached no minimum, the weights can mislead, so that diagnostic precedes them.
    status_diagnostics = [diagnostic for diagnostic in fit.notes if diagnostic.kind == fit.status]
    other_diagnostics = [diagnostic for diagnostic in fit.notes if diagnostic.kind != fit.status]
    sections: list[Section] = [
        [Heading(f"{model.kind.capitalize()} regression of {model.target}, on {rows}")],
        build_list_section("", status_diagnostics),
        list(build_equations(fit)),
        *build_weight_sections(fit),
        build_logistic_metrics_section(fit) if model.classes else build_linear_metrics_section(fit),
        build_holdout_section(fit),
        build_list_section("Notes", other_diagnostics),
        build_list_section("Choices", [*data_choices, *build_choice_diagnostics(fit)]),
    ]
    return [section for section in sections if section]


def build_equations(fit: FitResult) -> list[Formula]:
    """Return the model's equation, plus for softmax the score of each class after the first."""
    target, classes = fit.model.target, fit.model.classes
    weighted_sums = [
        format_weighted_terms(fit.term_names, weights, fit.options.fit_intercept)
        for weights in fit.weights
    ]
    if not classes:
        return [Formula([f"{target} =", *weighted_sums[0]])]
    if len(classes) == 2:
        [terms] = weighted_sums
        terms[0] = f"σ({terms[0]}"
        terms[-1] += ")"
        return [Formula([f"P({target} = {classes[1]}) =", *terms])]
    return [
        Formula([f"P({target}) =", "softmax of these scores,", f"with 0 for {classes[0]}:"]),
        *(
            Formula([f"{label} =", *terms])
            for label, terms in zip(classes[1:], weighted_sums, strict=True)
        ),
    ]


def format_weighted_terms(
    term_names: list[str], weights: list[float | None], has_intercept: bool
) -> list[str]:
    """Return the signed terms of a weighted sum, omitting those whose weight is None.

    With `has_intercept`, the first term is a constant.
    More than MAX_EQUATION_TERMS terms are truncated, and end with the count of omitted terms.

    >>> format_weighted_terms(["intercept", "x", "y", "z"], [-1.5, 2, None, -0.3], True)
    ['-1.5', '+ 2 x', '- 0.3 z']
    """
    terms: list[str] = []
    for index, (name, weight) in enumerate(zip(term_names, weights, strict=True)):
        if weight is not None:
            sign = "-" if weight < 0 else "+"
            coefficient = f"{sign} {format_number(abs(weight))}" if terms else format_number(weight)
            is_intercept = has_intercept and index == 0
            terms.append(coefficient if is_intercept else f"{coefficient} {name}")
    if len(terms) > MAX_EQUATION_TERMS:
        omitted_count = len(terms) - ABBREVIATED_TERM_COUNT
        return [*terms[:ABBREVIATED_TERM_COUNT], f"+ … ({omitted_count} more)"]
    return terms


def build_weight_sections(fit: FitResult) -> list[Section]:
    """Return a section with the table of weights, or for softmax one per class after the first."""
    classes = fit.model.classes
    tables = [
        build_weight_table(fit, class_estimates) for class_estimates in compute_estimates(fit)
    ]
    if len(tables) == 1:
        return [[tables[0]]]
    return [
        [Paragraph(f"{label} against {classes[0]}"), table]
        for label, table in zip(classes[1:], tables, strict=True)
    ]


def build_weight_table(fit: FitResult, term_estimates: list[Estimate]) -> Table:
    """Return a table with a row for each term: its weight and the statistics of that weight.

    To save space, the tables of a softmax model omit z and the odds ratio.
    """
    is_softmax = len(fit.model.classes) > 2
    has_odds_ratios = any(estimate.odds_ratio is not None for estimate in term_estimates)
    rows = []
    for name, estimate in zip(fit.term_names, term_estimates, strict=True):
        weight = "left out" if estimate.weight is None else format_number(estimate.weight, 6)
        row = {"term": name, "weight": weight}
        if fit.std_errors:
            row["std. error"] = format_number(estimate.std_error)
            if not is_softmax:
                row["z" if fit.model.classes else "t"] = format_test_statistic(estimate.statistic)
            row["p-value"] = format_p_value(estimate.p_value)
            row["95% interval"] = format_interval(estimate.interval)
        if has_odds_ratios and not is_softmax:
            row["odds ratio"] = format_odds_ratio(estimate.odds_ratio)
        rows.append(row)
    header = list(rows[0])
    return Table(
        header,
        [list(row.values()) for row in rows],
        has_row_headers=True,
        split_index=header.index("95% interval") if fit.std_errors else None,
    )


def build_linear_metrics_section(fit: FitResult) -> Section:
    """Return a section with a linear model's training metrics, such as R², RMSE, F and VIF."""
    metrics = fit.metrics
    degrees_of_freedom = metrics["degrees_of_freedom"]
    r_squared = f"R² {format_bounded_metric(metrics['r_squared'])}"
    if metrics["adjusted_r_squared"] is not None:
        r_squared += f"; adjusted R² {format_bounded_metric(metrics['adjusted_r_squared'])}"
    cost, rmse = format_number(fit.costs[-1]), format_number(metrics["rmse"])
    lines = [
        r_squared,
        f"Cost {cost}; root mean squared error {rmse}",
        f"Residual sum of squares {format_number(metrics['residual_sum_of_squares'], 6)}",
    ]
    if degrees_of_freedom:
        lines.append(
            f"Residual standard error {format_number(metrics['residual_sd'])}, "
            f"on {format_count(degrees_of_freedom, 'degree')} of freedom"
        )
    if metrics["f_statistic"] is not None:
        feature_count = fit.row_count - degrees_of_freedom - fit.options.fit_intercept
        lines.append(
            f"F statistic {format_number(metrics['f_statistic'])}, "
            f"on {feature_count:,} and {degrees_of_freedom:,} degrees of freedom; "
            f"p-value {format_p_value(metrics['f_p_value'])}"
        )
    inflation_factors = metrics["vif"] or {}
    if len(inflation_factors) > 1:
        term_name = max(inflation_factors, key=lambda name: inflation_factors[name])
        factor = format_number(inflation_factors[term_name], 3)
        lines.append(f"Largest variance inflation factor (VIF) {factor}, for {term_name}")
    return [Paragraph(line) for line in lines]


def build_logistic_metrics_section(fit: FitResult) -> Section:
    """Return a section with a classifier's training metrics, such as deviance, AIC and accuracy."""
    metrics = fit.metrics
    line = (
        f"Cost {format_number(fit.costs[-1])}; deviance {format_number(metrics['deviance'], 5)} "
        f"({format_number(metrics['null_deviance'], 5)} with no features)"
    )
    if metrics["aic"] is not None:
        line += f"; AIC {format_number(metrics['aic'], 5)}"
    return [Paragraph(line), *build_classification_blocks(metrics, fit.model.classes)]


def build_classification_blocks(metrics: Metrics, classes: list[str]) -> list[Block]:
    """Return the accuracy and confusion matrix, and for two classes precision, recall and AUC."""
    lines = [
        f"Accuracy {format_percentage(metrics['accuracy'])} "
        f"(always predicting the commonest class gives {format_percentage(metrics['baseline'])})"
    ]
    if len(classes) == 2:
        lines.append(
            f"For {classes[1]}: precision {format_percentage(metrics['precision'])}; "
            f"recall {format_percentage(metrics['recall'])}; "
            f"AUC {format_bounded_metric(metrics['auc'])}"
        )
    header = ["", *(f"predicted {label}" for label in classes)]
    rows = [
        [f"actual {label}", *(f"{count:,}" for count in counts)]
        for label, counts in zip(classes, metrics["confusion"], strict=True)
    ]
    return [*map(Paragraph, lines), Table(header, rows, has_row_headers=True)]


def build_holdout_section(fit: FitResult) -> Section:
    """Return a section with the holdout metrics of `fit`, or [] if it has none."""
    metrics = fit.metrics.get("holdout")
    if not metrics:
        return []
    title = f"On {format_count(metrics['rows'], 'held-out row')}:"
    if fit.model.classes:
        return [Paragraph(title), *build_classification_blocks(metrics, fit.model.classes)]
    r_squared, rmse = format_bounded_metric(metrics["r_squared"]), format_number(metrics["rmse"])
    return [Paragraph(f"{title} R² {r_squared}; root mean squared error {rmse}")]


def build_choice_diagnostics(fit: FitResult) -> list[Diagnostic]:
    """Return the diagnostics that `fit` adds to the report's "Choices" section.

    They state the method and, where applicable, the penalty and the meaning of R² with no
    intercept.
    """
    options = fit.options
    choices = [Diagnostic("method", describe_method(fit))]
    if options.l2:
        scale = (
            "of the standardised columns" if options.standardise else "in the columns' own units"
        )
        text = (
            f"The cost includes an l2 penalty of {options.l2:g} on the weights {scale}. "
            "A fit with a penalty has no standard errors or p-values."
        )
        choices.append(Diagnostic("penalty", text))
    if not options.fit_intercept and not fit.model.classes:
        text = "With no intercept, R² and F compare the fit with always predicting 0."
        choices.append(Diagnostic("no-intercept", text))
    return choices


def describe_method(fit: FitResult) -> str:
    """Return a sentence with the method and status of `fit`, and any learning rate and steps."""
    sentence = f"Fitted by {METHOD_DESCRIPTIONS[fit.method]}"
    if fit.learning_rate is not None:
        is_rate_automatic = fit.options.learning_rate is None
        is_standardised = is_rate_automatic or fit.options.standardise
        sentence += " on standardised columns" if is_standardised else " on the columns as given"
        sentence += f", with the learning rate α = {fit.learning_rate:g}"
        if is_rate_automatic:
            sentence += " (picked for you)"
    sentence += f": {fit.status.replace('not-', 'not ')}"
    if iteration_count := len(fit.costs) - 1:
        singular, plural = ("pass", "passes") if fit.method == "per-example" else ("step", "steps")
        sentence += f" after {format_count(iteration_count, singular, plural)}"
    return f"{sentence}."


def format_test_statistic(value: float | None) -> str:
    """Format a t or z statistic, with two decimals unless it is 10,000 or more in magnitude."""
    return f"{value:.2f}" if value is not None and abs(value) < 1e4 else format_number(value)


def format_p_value(p_value: float | None) -> str:
    """Format `p_value` with three digits, or as an upper bound if it is close to underflow."""
    return "<1e-300" if p_value is not None and p_value < 1e-300 else format_number(p_value, 3)


def format_interval(interval: tuple[float, float] | None) -> str:
    """Format `interval` as "low to high", or as "-" if it is None.

    Closer bounds get more significant digits, from MIN_DIGITS to MAX_DIGITS.
    """
    if interval is None:
        return "-"
    low, high = interval
    common_digits = math.log10(max(-low, high) / (high - low)) if high > low else 0
    digits = min(MAX_DIGITS, max(MIN_DIGITS, 3 + math.floor(common_digits)))
    return f"{format_number(low, digits)} to {format_number(high, digits)}"


def format_odds_ratio(ratio: float | None) -> str:
    """Format `ratio` with MIN_DIGITS to MAX_DIGITS significant digits: more if it is near 1."""
    common_digits = -math.log10(abs(ratio - 1)) if ratio is not None and ratio != 1 else 0
    return format_number(ratio, min(MAX_DIGITS, max(MIN_DIGITS, 1 + math.ceil(common_digits))))


def format_percentage(fraction: float | None) -> str:
    return "undefined" if fraction is None else f"{fraction:.1%}"


def format_bounded_metric(value: float | None) -> str:
    """Format a metric whose maximum is 1, such as R², or return "undefined" if `value` is None.

    It has four decimals if it is above −1000, and otherwise uses `format_number`.
    """
    if value is None:
        return "undefined"
    return f"{value:.4f}" if value > -1000 else format_number(value)
