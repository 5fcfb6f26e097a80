"""Validate and convert the estimators' X and y, which may be lists, arrays or data frames.

purelr never imports NumPy; it uses the module only if the caller has imported it. Some error
messages contain phrases that scikit-learn's checks search for, such as "Reshape your data".
"""

import math
import sys
from collections.abc import Sequence
from typing import Any

from ..common.formatting import format_list
from ..data.features import MAX_CLASSES
from ..data.parsing.fixed_point import MAX_MAGNITUDE, FixedPointColumn, convert_to_fixed_point

ArrayLike = Any  # a list or other iterable, a NumPy array, or a pandas or Polars object
Label = Any  # a string, bytes or a number


def match_input_type(
    inputs: Sequence[ArrayLike], values: ArrayLike, dtype: type | None = float
) -> ArrayLike:
    """Return `values` as a NumPy array if any of `inputs` is an array or a data frame.

    Return `values` unchanged otherwise, or if it is None or NumPy has not been imported. In a float
    array, an element that is None becomes NaN.
    """
    numpy = sys.modules.get("numpy")
    if numpy is None or values is None or not any(hasattr(data, "__array__") for data in inputs):
        return values
    return numpy.array(values, dtype=dtype)


def get_column_names(X: ArrayLike) -> list[str] | None:
    """Return the column names of `X`, or None unless it is a data frame with only string names.

    Raise ValueError if two columns have the same name.
    """
    names = list(getattr(X, "columns", []))
    if len(set(names)) < len(names):
        raise ValueError("X has two columns with the same name. Rename one.")
    return names if names and all(isinstance(name, str) for name in names) else None


def align_columns(X: ArrayLike, fitted_keys: list[object]) -> ArrayLike:
    """Return the data frame `X` with the columns `fitted_keys`, in that order.

    If `fitted_keys` and the column names of `X` are all strings, drop extra columns, and raise
    ValueError for a missing one. Otherwise return `X` unchanged, unless its set of column keys
    equals `fitted_keys`.
    """
    keys = set(getattr(X, "columns", []))
    if fitted_keys and get_column_names(X) and all(isinstance(key, str) for key in fitted_keys):
        if missing_names := [str(key) for key in fitted_keys if key not in keys]:
            raise ValueError(
                f"X lacks columns that the model was fitted on: {format_list(missing_names)}."
            )
        return X[fitted_keys]
    return X[fitted_keys] if fitted_keys and keys == set(fitted_keys) else X


def get_target_name(y: ArrayLike) -> str:
    """Return the name of the series `y`, or of the first column of the data frame `y`.

    Return "y" if that name is absent, empty or not a string.
    """
    name = next(iter(getattr(y, "columns", [])), getattr(y, "name", None))
    return name if isinstance(name, str) and name else "y"


def convert_features(X: ArrayLike) -> list[FixedPointColumn]:
    """Convert `X` to a FixedPointColumn for each feature.

    Raise ValueError unless `X` is a non-empty matrix of valid numbers with no duplicate column
    name.
    """
    names, rows = get_column_names(X), to_list(X, "X")
    if not rows:
        raise ValueError("X has no rows.")
    row_by_type = dict(zip(map(type, rows), rows, strict=True))  # test each type once, for speed
    if not all(map(is_array_like, row_by_type.values())):
        raise ValueError(
            "X must be a list of rows. Reshape your data: for one feature, use [[x] for x in xs], "
            "or xs.reshape(-1, 1) for an array. For one row, use [row]."
        )
    for i, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise ValueError(f"row {i} of X has {len(row)} values, and row 0 has {len(rows[0])}.")
    if not len(rows[0]):
        raise ValueError(
            f"X has no columns: 0 feature(s) (shape=({len(rows)}, 0)) "
            "while a minimum of 1 is required."
        )
    return [
        convert_numeric_column(column, f"column {names[j] if names else j} of X")
        for j, column in enumerate(zip(*rows, strict=True))
    ]


def convert_targets(y: ArrayLike, row_count: int) -> list[Label]:
    """Return `y` as a flat list of Python scalars.

    Raise ValueError unless it has `row_count` rows of one value each.
    """
    if y is None:
        raise ValueError("y should be a 1d array or a list, with a value for each row of X.")
    values = to_list(y, "y")
    if len(values) != row_count:
        raise ValueError(f"X has {row_count} rows, and y has {len(values)}.")
    if set(map(type, values)) <= {int, float, bool, str}:
        return values
    if any(is_array_like(value) and len(value) != 1 for value in values):
        raise ValueError("y must have one value for each row.")
    return [to_python_scalar(value[0] if is_array_like(value) else value) for value in values]


def find_classes(labels: list[Label]) -> list[Label]:
    """Return the distinct `labels`, sorted.

    Raise ValueError if a label is neither text nor a valid number, if text and numbers are mixed,
    or if there are so many distinct numbers, some of them fractional, that they look continuous.
    """
    for i, label in enumerate(labels):
        if not isinstance(label, (str, bytes)) and not is_valid_number(label):
            raise ValueError(f"row {i} of y is {label!r}, which is not a label.")
    try:
        classes = sorted(set(labels))
    except TypeError:
        raise ValueError("y mixes text with numbers.") from None
    has_many_classes = len(classes) > max(2, min(MAX_CLASSES, len(labels) / 2))
    if has_many_classes and any(isinstance(label, float) and label % 1 for label in classes):
        raise ValueError("y holds continuous amounts, and not classes. Use LinearRegression.")
    return classes


def validate_label_types(labels: list[Label], classes: list[Label]) -> None:
    """Raise ValueError unless all `labels` are of the same kind as `classes`: numbers or text.

    The string "1" never equals the number 1, so a mismatch would silently give an accuracy of 0.
    """
    expects_numbers = is_valid_number(classes[0])
    for i, label in enumerate(labels):
        if not (is_valid_number(label) if expects_numbers else isinstance(label, (str, bytes))):
            class_list = format_list(map(repr, classes))
            raise ValueError(
                f"row {i} of y is {label!r}, but the model's classes are {class_list}."
            )


def convert_numeric_column(values: Sequence[Any], column_description: str) -> FixedPointColumn:
    """Return `values` as a FixedPointColumn.

    Raise ValueError, naming `column_description`, for a value that fails `is_valid_number`.
    """
    is_homogeneous = set(map(type, values)) in ({int}, {float})
    # The sum tests a whole column at once. Any NaN, infinity or huge value makes it fail.
    if not (is_homogeneous and sum(map(abs, values)) <= MAX_MAGNITUDE):
        values = list(map(to_python_scalar, values))
        for i, value in enumerate(values):
            if not is_valid_number(value):
                raise make_invalid_number_error(value, f"row {i}, {column_description}")
        values = [value if isinstance(value, int) else float(value) for value in values]
    return convert_to_fixed_point(values)


def make_invalid_number_error(value: object, location: str) -> ValueError:
    """Return the error for an invalid `value` at `location`, with a remedy for NaN or text."""
    explanation = f"Every value must be a finite number, up to {MAX_MAGNITUDE:g} in size."
    if isinstance(value, float) and math.isnan(value):
        return ValueError(
            f"{location} is NaN. {explanation} Remove or fill in the missing values first."
        )
    if isinstance(value, complex):
        explanation = "Complex data not supported."
    elif isinstance(value, str):
        explanation += (
            " Turn a column of labels into 0/1 columns first, as pandas.get_dummies does."
        )
    return ValueError(f"{location} is {value!r}. {explanation}")


def to_list(values: ArrayLike, argument_name: str) -> list[Any]:
    """Return the rows or elements of `values` as a list.

    Raise ValueError, naming `argument_name`, if `values` is a sparse matrix or is not list-like.
    """
    if hasattr(values, "toarray"):
        raise ValueError(f"{argument_name} is sparse. Pass {argument_name}.toarray().")
    if hasattr(values, "columns"):  # read a data frame by column, to preserve each column's type
        return list(zip(*(list(values[key]) for key in values.columns), strict=False))
    if hasattr(values, "__array__") and not hasattr(values, "tolist"):
        values = values.__array__()
    values = values.tolist() if hasattr(values, "tolist") else values
    if isinstance(values, (str, bytes, dict, set)) or not hasattr(values, "__iter__"):
        raise ValueError(f"{argument_name} must be a list, an array or a data frame.")
    return list(values)


def to_python_scalar(value: Any) -> Any:
    """Convert a NumPy scalar to its Python equivalent, and return any other value unchanged."""
    return value.item() if hasattr(value, "item") and not is_array_like(value) else value


def is_array_like(value: object) -> bool:
    """Whether `value` has a length, and is not text, a dict or a set."""
    return hasattr(value, "__len__") and not isinstance(value, (str, bytes, dict, set))


def is_valid_number(value: Any) -> bool:
    """Whether `value` is not text, and converts to a float of magnitude at most MAX_MAGNITUDE."""
    try:
        return not isinstance(value, (str, bytes)) and abs(float(value)) <= MAX_MAGNITUDE
    except (TypeError, ValueError, OverflowError):
        return False
