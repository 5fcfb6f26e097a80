"""Infer whether the target is numeric or categorical, and encode its values."""

from contextlib import suppress
from typing import NamedTuple

from ..common.diagnostics import Diagnostic, InputError, InvalidOptionError, Suggestion
from ..common.formatting import format_list
from .features import MAX_CLASSES
from .parsing.columns import Column, ColumnFormat, ColumnValues
from .parsing.fixed_point import FixedPointColumn, parse_decimals
from .parsing.labels import encode_labels, map_labels_to_levels

UNKNOWN_CLASS = -1


class Target(NamedTuple):
    """The table column that a model predicts."""

    name: str
    column_format: ColumnFormat
    classes: list[str]  # empty for a linear model
    is_one_vs_rest: bool = False  # whether class 0 represents every label except class 1

    def encode(self, values: ColumnValues) -> FixedPointColumn:
        """Return each value's index in `classes`, or `values` unchanged for a linear model.

        A label that matches no class is encoded as 0 if `is_one_vs_rest`, or else as UNKNOWN_CLASS.
        """
        if isinstance(values, FixedPointColumn):
            if not self.classes:
                return values
            label_by_numerator = {
                numerator: values.format_value(numerator) for numerator in set(values.numerators)
            }
            values = [label_by_numerator[numerator] for numerator in values.numerators]
        index_by_label = map_labels_to_levels(values, self.classes, self.column_format.is_verbatim)
        default_index = 0 if self.is_one_vs_rest else UNKNOWN_CLASS
        return FixedPointColumn([index_by_label.get(label, default_index) for label in values])


def infer_target(
    column: Column, model_kind: str | None, positive_label: str | None
) -> tuple[Target, list[Diagnostic]]:
    """Return the `Target` for `column`, and diagnostics on the inferred model kind and classes.

    `model_kind` ("linear" or "logistic") and `positive_label` are None unless the user set them.
    Raise InputError if they do not suit `column`, or if the model kind is ambiguous, or if there
    are more than MAX_CLASSES classes.
    """
    name, column_format, y, _ = column
    if positive_label is not None and model_kind == "linear":
        raise InvalidOptionError("positive", "names a class, and a linear model has no classes.")
    choices = []
    if isinstance(y, FixedPointColumn):
        if not model_kind and positive_label is None:
            model_kind = "logistic" if has_binary_class_codes(name, y) else "linear"
            contents = "two classes" if model_kind == "logistic" else "amounts"
            message = f"{name} holds {contents}, so the model is {model_kind}."
            choices.append(Diagnostic("model", message, "model"))
        if model_kind == "linear":
            return Target(name, column_format, []), choices
        numerators, zero_and_one = set(y.numerators), {0, y.denominator}
        if numerators <= zero_and_one:  # both are classes, even if only one occurs
            numerators = zero_and_one
        classes = [y.format_value(numerator) for numerator in sorted(numerators)]
    elif model_kind == "linear":
        raise InputError(f'a linear model needs numbers, but {name} holds text, such as "{y[0]}".')
    else:
        classes, _ = encode_labels(y, column_format.is_verbatim)
        if not model_kind:
            message = f"{name} is text, so the model is logistic."
            choices.append(Diagnostic("model", message, "model"))

    target = Target(name, column_format, classes)
    if positive_label is not None:
        target = binarize_target(target, positive_label)
    if len(target.classes) > MAX_CLASSES:
        suggestions = [Suggestion("If they are amounts", {"model": "linear"})]
        raise InputError(
            f"the target {name} has {len(classes):,} different values, and the limit for classes "
            f"is {MAX_CLASSES}. Choose another target.",
            *(suggestions if isinstance(y, FixedPointColumn) else []),
            option="target",
        )
    if len(target.classes) == 2:
        negative_class, positive_class = target.classes
        message = f"Class 1 is {positive_class}, and class 0 is {negative_class}."
        choices.append(Diagnostic("positive", message, "positive"))
    return target, choices


def has_binary_class_codes(name: str, y: FixedPointColumn) -> bool:
    """Whether the values of `y` are a subset of {0, 1}, or are exactly {−1, 1}.

    Raise InputError if `y` has more than three rows and exactly two distinct values of another
    kind, because those could be either classes or quantities.
    """
    if len(set(y.sample_numerators())) > 2:
        return False
    numerators = set(y.numerators)
    if numerators <= {0, y.denominator} or numerators == {-y.denominator, y.denominator}:
        return True
    if len(numerators) == 2 and len(y.numerators) > 3:  # in fewer rows, two values prove nothing
        raise InputError(
            f"{name} holds only {' and '.join(map(y.format_value, sorted(numerators)))}.",
            Suggestion("If they are classes", {"model": "logistic"}),
            Suggestion("If they are amounts", {"model": "linear"}),
        )
    return False


def binarize_target(target: Target, positive_label: str) -> Target:
    """Return a one-vs-rest copy of `target`, whose class 1 is `positive_label`.

    Raise InputError if `positive_label` matches none of `target.classes`.
    """
    classes, canonical_label = target.classes, positive_label
    with suppress(ValueError):  # +1 and 1.00 also name the class 1
        number = parse_decimals([positive_label])
        canonical_label = number.format_value(number.numerators[0])
    index_by_label = map_labels_to_levels(
        [positive_label, canonical_label], classes, target.column_format.is_verbatim
    )
    index = index_by_label.get(positive_label, index_by_label.get(canonical_label))
    if index is None:
        raise InputError(
            f'{target.name} has no label "{positive_label}". It has: {format_list(classes)}.'
        )
    negative_class = classes[1 - index] if len(classes) == 2 else f"not {classes[index]}"
    return target._replace(classes=[negative_class, classes[index]], is_one_vs_rest=True)
