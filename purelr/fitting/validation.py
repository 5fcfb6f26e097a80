"""Reject a fit that is too large, that its method cannot solve, or that has too little data.

The size limits reject, before any work, a fit that would take minutes in pure Python.
"""

import math

from ..common.diagnostics import Diagnostic, InputError, InvalidOptionError
from ..common.formatting import format_count, format_list
from ..data.features import MAX_CELLS, MAX_CLASSES, Dataset
from ..data.parsing.decoding import MAX_ROWS, SIZE_LIMIT_ADVICE
from .least_squares.design_matrix import DesignMatrix
from .options import FORMULA_METHODS, MAX_TERMS, FitOptions, Method

MAX_HIGH_DEGREE_TERMS = 600  # from degree 3, terms are nearly collinear and need high precision
MAX_PENALIZED_WEIGHTS = 3_000
MAX_GRAM_OPERATIONS = 4_000_000_000  # rows × weights²


def count_terms(dataset: Dataset, options: FitOptions) -> int:
    """Return the number of terms in the model, without building them."""
    numeric_count = sum(feature.levels is None for feature in dataset.features)
    monomial_count = math.comb(numeric_count + options.degree, numeric_count) - 1
    indicator_count = len(dataset.columns) - numeric_count
    return options.fit_intercept + monomial_count + indicator_count


def count_weights(dataset: Dataset, options: FitOptions) -> int:
    """Return the number of weights: one per term, times (class count − 1) for softmax."""
    return count_terms(dataset, options) * max(1, len(dataset.classes) - 1)


def validate_fit_size(dataset: Dataset, options: FitOptions, needs_gram_matrix: bool) -> None:
    """Raise InputError if the fit exceeds a size limit."""
    row_count = len(dataset.y.numerators)
    term_count, weight_count = count_terms(dataset, options), count_weights(dataset, options)
    high_degree_term_count = term_count if options.degree >= 3 else 0
    gram_operation_count = row_count * weight_count**2 if needs_gram_matrix else 0
    for size, limit, unit in [
        (row_count, MAX_ROWS, "rows"),
        (len(dataset.classes), MAX_CLASSES, "classes"),
        (term_count, MAX_TERMS, "terms"),
        (high_degree_term_count, MAX_HIGH_DEGREE_TERMS, "terms at degree 3 or more"),
        (weight_count, MAX_PENALIZED_WEIGHTS if options.l2 else MAX_TERMS, "weights"),
        (row_count * weight_count, MAX_CELLS, "rows × weights"),
        (gram_operation_count, MAX_GRAM_OPERATIONS, "rows × weights²"),
    ]:
        if size > limit:
            raise InputError(f"{size:,} {unit} is over the limit of {limit:,}. {SIZE_LIMIT_ADVICE}")


def validate_method(dataset: Dataset, options: FitOptions, method: Method) -> None:
    """Raise InputError if `method` cannot fit this model, or cannot use these `options`."""
    term_count = count_terms(dataset, options)
    if method in FORMULA_METHODS and dataset.classes:
        raise InputError(
            f"logistic regression has no {method} solution: its weights are found in steps.",
            options.suggest_changes("To use a method that takes steps", method=None),
        )
    if method is Method.CLOSED_FORM and (term_count != 2 or not options.fit_intercept):
        raise InputError(
            "the closed form is only for one feature and an intercept.",
            options.suggest_changes(
                "To use the normal equations",
                method=Method.NORMAL_EQUATIONS.value,
                learning_rate=None,
                start=None,
            ),
        )
    if method in FORMULA_METHODS and options.has_descent_options:
        raise InputError(
            f"{method} takes no steps, so it has no learning rate and no start.",
            options.suggest_changes("To fit without them", learning_rate=None, start=None),
        )
    is_softmax = len(dataset.classes) > 2
    expected_count = term_count * len(dataset.classes) if is_softmax else term_count
    if options.start is not None and len(options.start) != expected_count:
        term_order = ", with the intercept first" if options.fit_intercept else ""
        class_order = ", for each class in turn" if is_softmax else ""
        raise InvalidOptionError(
            "start",
            f"needs {format_count(expected_count, 'number')}: "
            f"one for each term{term_order}{class_order}.",
        )


def diagnose_insufficient_data(design: DesignMatrix, options: FitOptions) -> Diagnostic | None:
    """Return a diagnostic if the data cannot determine the model, or else None.

    The causes are a single class, a different class in each of five or more rows, and fewer rows
    than terms in an unpenalized fit.
    """
    dataset, term_count = design.dataset, len(design.names)
    if dataset.classes and len(set(dataset.y.numerators)) < 2:
        only_class = dataset.classes[dataset.y.numerators[0]]
        return Diagnostic(
            "one-class",
            f"there is only one class: {dataset.target} is {only_class} in every row that is used. "
            "A classifier needs examples of two classes.",
        )
    if len(dataset.classes) == design.row_count > 4:
        return Diagnostic(
            "not-classes",
            f'{dataset.target} is different in every row, as in "{dataset.classes[0]}", so it does '
            "not hold classes. If it holds amounts, give plain numbers to a linear model.",
        )
    if design.row_count < term_count and not options.l2:
        breakdown = f" ({term_count - 1} from the features, and the intercept)"
        return Diagnostic(
            "too-few-rows",
            f"{format_count(design.row_count, 'row')} cannot decide the weights of {term_count} "
            f"terms{breakdown if options.fit_intercept else ''}. "
            "Use more rows, fewer terms, or a penalty.",
            suggestions=(options.suggest_penalty("To use a small penalty"),),
        )
    return None


def diagnose_constant_features(design: DesignMatrix, kept_indices: list[int]) -> Diagnostic | None:
    """Return a diagnostic if `kept_indices` has no term except the intercept, or else None."""
    if any(design.basis.terms[t] for t in kept_indices):
        return None
    names = [feature.name for feature in design.dataset.features]
    reason = "does not vary, so it" if len(names) == 1 else "do not vary, so they"
    return Diagnostic(
        "no-features", f"{format_list(names)} {reason} cannot predict {design.dataset.target}."
    )
