"""Save a model as JSON, and load it. purelr/README.md documents the format.

Version 2 is written, and versions 1 and 2 are read. Version 2 adds each column's format.
"""

import json
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from ...common.diagnostics import InputError
from ...common.schema import (
    BOOLEAN,
    COUNT,
    STRING,
    Constraint,
    KeyMap,
    ListOf,
    Nullable,
    OneOf,
    Record,
    SchemaError,
    encode_fields,
    is_finite_number,
    make_mismatch_error,
)
from ...data.features import Feature
from ...data.parsing.columns import COLUMN_KINDS, ColumnFormat
from ...data.parsing.decoding import MAX_ROWS
from ...data.parsing.fixed_point import parse_decimals
from ...data.parsing.labels import normalize_label
from ..basis import Basis
from ..options import MAX_DEGREE, MAX_TERMS
from .model import Model, Uncertainty

FORMAT_NAME, FORMAT_VERSION = "purelr-model", 2
VERSION_1_NA_VALUES = ("", "na", "nan", "?", "n/a", "#n/a")

BOUNDED_NUMBER = Constraint(
    "a number between -1e305 and 1e305",
    lambda value: is_finite_number(value) and abs(value) < 1e305,
)
STANDARD_DEVIATION = Constraint("0 or more", lambda value: BOUNDED_NUMBER(value) >= 0)
DEGREES_OF_FREEDOM = Constraint(f"from 1 to {MAX_ROWS}", lambda value: 0 < COUNT(value) <= MAX_ROWS)
VERSION_NUMBER = Constraint("1 or more", lambda value: COUNT(value) >= 1)


def decode_float(value: object) -> float:
    """Validate a JSON number, and convert it to a float."""
    return float(BOUNDED_NUMBER(value))


def decode_string_tuple(value: object) -> tuple[str, ...]:
    """Validate a JSON list of strings, and convert it to a tuple."""
    return tuple(ListOf(STRING)(value))


def decode_centre(pair: object) -> Decimal:
    """Validate a pair [column name, decimal string], and return the string as an exact Decimal."""
    try:
        _, text = ListOf(STRING)(pair)
        column = parse_decimals([text])
    except (ValueError, ArithmeticError):
        raise make_mismatch_error("a column's name and a decimal string", pair) from None
    return column.to_decimal(column.numerators[0])


def decode_column_format(document: object) -> ColumnFormat:
    """Validate and decode the "reading" object of a feature."""
    return ColumnFormat(**decode_fields(document, COLUMN_FORMAT_KEYS))


def decode_uncertainty(document: object) -> Uncertainty:
    """Validate and decode the "uncertainty" object of a model."""
    return Uncertainty(**decode_fields(document, UNCERTAINTY_KEYS))


def decode_feature(document: object) -> Feature:
    """Validate and decode a feature of format version 2."""
    feature = Feature(**decode_fields(document, FEATURE_KEYS))
    validate_levels(feature)
    return feature


def decode_version_1_feature(document: object) -> Feature:
    """Validate and decode a feature of format version 1, whose column format is implicit."""
    fields = decode_fields(document, VERSION_1_FEATURE_KEYS)
    is_numeric = fields["levels"] is None
    column_format = ColumnFormat("number" if is_numeric else "label", VERSION_1_NA_VALUES)
    feature = Feature(**fields, column_format=column_format)
    validate_levels(feature)
    return feature


def validate_levels(feature: Feature) -> None:
    """Raise SchemaError if the levels of `feature` do not match its kind.

    A "label" feature needs one or more distinct levels. For any other kind, `levels` must be None.
    """
    levels, column_format = feature.levels, feature.column_format
    if (levels is not None) != (column_format.kind == "label"):
        raise SchemaError("must have levels if and only if its kind is 'label'")
    if levels is not None:
        keys = levels if column_format.is_verbatim else map(normalize_label, levels)
        if not 0 < len(levels) == len(set(keys)):
            raise SchemaError("must have one or more levels, all different")


# These maps define the file format, so renaming a field does not change a stored file.
COLUMN_FORMAT_KEYS: KeyMap = {
    "kind": ("kind", OneOf(*COLUMN_KINDS)),
    "missing": ("na_values", decode_string_tuple),
    "decimal": ("decimal_separator", OneOf("", ".", ",")),
    "thousands": ("has_thousands_separator", BOOLEAN),
    "unit": ("unit", STRING),
    "exact": ("is_verbatim", BOOLEAN),
}
VERSION_1_FEATURE_KEYS: KeyMap = {
    "name": ("name", STRING),
    "levels": ("levels", Nullable(ListOf(STRING))),
}
FEATURE_KEYS: KeyMap = {
    **VERSION_1_FEATURE_KEYS,
    "reading": ("column_format", decode_column_format),
    "has_baseline": ("has_baseline", BOOLEAN),
}
UNCERTAINTY_KEYS: KeyMap = {
    "residual_sd": ("residual_sd", STANDARD_DEVIATION),
    "degrees_of_freedom": ("degrees_of_freedom", DEGREES_OF_FREEDOM),
    "errors": ("covariance_factors", ListOf(ListOf(decode_float))),
}
HEADER_SCHEMA = Record({"version": VERSION_NUMBER}, ignore_extra=True)
TERM_SCHEMA = Record({"factors": ListOf(COUNT), "weights": ListOf(decode_float)}, ignore_extra=True)


def decode_fields(document: object, key_map: KeyMap) -> dict[str, Any]:
    """Validate a JSON object against `key_map`, and return its values by field name."""
    schema = Record({key: validator for key, (_, validator) in key_map.items()}, ignore_extra=True)
    values = schema(document)
    return {field_name: values[key] for key, (field_name, _) in key_map.items()}


def encode_column_format(column_format: ColumnFormat) -> dict[str, Any]:
    """Return `column_format` as the JSON object that is stored for a feature or the target."""
    return encode_fields(column_format._asdict(), COLUMN_FORMAT_KEYS)


def encode_feature(feature: Feature) -> dict[str, Any]:
    """Return `feature` as a JSON object of the current format version."""
    column_format = encode_column_format(feature.column_format)
    return encode_fields(feature._asdict(), FEATURE_KEYS) | {"reading": column_format}


def serialize_model(model: Model, metadata: Mapping[str, object]) -> str:
    """Return the text of a model file. `metadata` adds informational keys that loading ignores."""
    document: dict[str, object] = {
        "format": FORMAT_NAME,
        "version": FORMAT_VERSION,
        "model": model.kind,
        "target": model.target,
        "classes": model.classes or None,
        **metadata,
    }
    if model.unnamed_column_count:
        document["width"] = model.unnamed_column_count
    document["features"] = [encode_feature(feature) for feature in model.features]
    column_names = [name for feature in model.features for name in feature.get_column_names()]
    document["centres"] = [
        [name, f"{centre:f}"]
        for name, centre in zip(column_names, model.basis.centres, strict=True)
    ]
    document["centred_terms"] = [
        {"factors": term, "weights": weights}
        for term, *weights in zip(model.basis.terms, *model.weights, strict=True)
    ]
    if model.uncertainty:
        document["uncertainty"] = encode_fields(model.uncertainty._asdict(), UNCERTAINTY_KEYS)
    members = ",\n".join(
        f'"{key}": {format_multiline_json(value)}' for key, value in document.items()
    )
    return "{\n  " + members.replace("\n", "\n  ") + "\n}\n"


def format_multiline_json(value: object) -> str:
    """Return `value` as JSON, with one line for each top-level item of a list or a dict."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    if isinstance(value, list):
        return "[\n  " + ",\n  ".join(map(encode, value)) + "\n]"
    if isinstance(value, dict):
        members = [f"{encode(key)}: {encode(item)}" for key, item in value.items()]
        return "{\n  " + ",\n  ".join(members) + "\n}"
    return encode(value)


def deserialize_model(content: bytes, file_name: str) -> Model:
    """Return the model stored in `content`.

    Raise InputError, naming `file_name`, if it is not a model file, is damaged, or is too new.
    """
    wrong_format_message = f"{file_name} is not a model that `purelr fit` has saved"
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{wrong_format_message}: {error}.") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT_NAME:
        raise InputError(f"{wrong_format_message}.")
    try:
        version = HEADER_SCHEMA(document)["version"]
        if version <= FORMAT_VERSION:
            return decode_model(document, version)
    except ValueError as error:
        raise InputError(
            f"{file_name} is damaged: {error}. Fit and save the model again."
        ) from None
    raise InputError(
        f"{file_name} has format version {version}, and this purelr reads up to version "
        f"{FORMAT_VERSION}. Upgrade purelr."
    )


def decode_model(document: object, version: int) -> Model:
    """Validate and decode a model of format `version`. Raise ValueError if it is invalid."""
    schema = Record(
        required={
            "target": STRING,
            "classes": Nullable(ListOf(STRING)),
            "features": ListOf(decode_version_1_feature if version == 1 else decode_feature),
            "centres": ListOf(decode_centre),
            "centred_terms": ListOf(TERM_SCHEMA),
        },
        optional={"width": COUNT, "uncertainty": decode_uncertainty},
        ignore_extra=True,
    )
    fields = schema(document)
    classes, entries = fields["classes"] or [], fields["centred_terms"]
    if len(classes) == 1:
        raise ValueError("classes must have 2 or more items, not 1")
    weight_count = len(classes) - 1 if classes else 1
    if any(len(entry["weights"]) != weight_count for entry in entries):
        raise ValueError(f"every weights list in centred_terms must have length {weight_count}")
    model = Model(
        features=fields["features"],
        target=fields["target"],
        classes=classes,
        basis=Basis([tuple(entry["factors"]) for entry in entries], fields["centres"]),
        weights=[[entry["weights"][k] for entry in entries] for k in range(weight_count)],
        unnamed_column_count=fields.get("width", 0),
        uncertainty=None if classes else fields.get("uncertainty"),
    )
    validate_model_structure(model)
    return model


def validate_model_structure(model: Model) -> None:
    """Raise ValueError if the sizes of the parts of `model` disagree, or its terms are invalid.

    Terms are invalid if there are none or too many, if one has too many factors or refers to a
    nonexistent column, or if the intercept is not first.
    """
    terms, centres = model.basis
    column_count = sum(len(feature.get_column_names()) for feature in model.features)
    if not column_count:
        raise ValueError("features must have at least one column")
    if len(centres) != column_count:
        raise ValueError(f"centres must have length {column_count}, not {len(centres)}")
    if not 0 < len(terms) <= MAX_TERMS:
        raise ValueError(f"centred_terms must have 1 to {MAX_TERMS} items, not {len(terms)}")
    if () in terms[1:]:
        raise ValueError("only the first of centred_terms may have no factors")
    if any(len(term) > MAX_DEGREE or max(term, default=0) >= column_count for term in terms):
        raise ValueError(f"a term must have at most {MAX_DEGREE} factors, all below {column_count}")
    covariance_factors = model.uncertainty.covariance_factors if model.uncertainty else []
    if any(len(factor) != len(terms) for factor in covariance_factors):
        raise ValueError(f"every row of uncertainty.errors must have length {len(terms)}")
