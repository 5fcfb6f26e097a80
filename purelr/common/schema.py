"""Validate parsed JSON against a schema, and map field names to JSON keys.

A validator is a function that returns its argument, possibly converted, or raises ValueError. The
classes in this module combine validators into a schema for a nested document.

>>> point = Record({"name": STRING, "xs": ListOf(NUMBER)}, optional={"unit": STRING})
>>> point({"name": "a", "xs": [1, 2.5]})
{'name': 'a', 'xs': [1, 2.5]}
>>> point({"name": "a", "xs": [1, "2"]})
Traceback (most recent call last):
purelr.common.schema.SchemaError: xs[1] must be a finite number, not '2'
"""

import math
import reprlib
from collections.abc import Callable, Mapping
from typing import Any

Validator = Callable[[Any], Any]
KeyMap = dict[str, tuple[str, Validator]]  # JSON key → (field name, validator)


class SchemaError(ValueError):
    """A value that violates its schema. `path` holds the keys and indexes that lead to it."""

    def __init__(self, problem: str) -> None:
        super().__init__(problem)
        self.problem = problem
        self.path: list[str | int] = []

    def __str__(self) -> str:
        path = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in self.path)
        return f"{path.removeprefix('.') or 'the value'} {self.problem}"


def make_mismatch_error(expected: str, value: object) -> SchemaError:
    """Return the error for a `value` that does not match the description `expected`."""
    return SchemaError(f"must be {expected}, not {reprlib.repr(value)}")


def validate_item(validator: Validator, key: str | int, value: Any) -> Any:
    """Return `validator(value)`. If it raises SchemaError, prepend `key` to the error's path."""
    try:
        return validator(value)
    except SchemaError as error:
        error.path.insert(0, key)
        raise


class Constraint:
    """A validator for a value that satisfies `predicate`.

    `description`, such as "a string", completes the error message "must be …".
    """

    def __init__(self, description: str, predicate: Callable[[Any], object]) -> None:
        self.description, self.predicate = description, predicate

    def __call__(self, value: Any) -> Any:
        """Return `value` unchanged. Raise SchemaError if it does not satisfy the predicate."""
        if not self.predicate(value):
            raise make_mismatch_error(self.description, value)
        return value


class OneOf(Constraint):
    """A validator for a value that equals one of `choices`."""

    def __init__(self, *choices: str) -> None:
        super().__init__(f"one of {list(map(str, choices))}", choices.__contains__)


class Nullable:
    """A validator for None, or for a value that `validator` accepts."""

    def __init__(self, validator: Validator) -> None:
        self.validator = validator

    def __call__(self, value: Any) -> Any:
        return None if value is None else self.validator(value)


class ListOf:
    """A validator for a list whose items `validator` accepts."""

    def __init__(self, validator: Validator) -> None:
        self.validator = validator

    def __call__(self, value: Any) -> list[Any]:
        if type(value) is not list:
            raise make_mismatch_error("a list", value)
        return [validate_item(self.validator, index, item) for index, item in enumerate(value)]


class DictOf:
    """A validator for a JSON object with any keys, whose values `validator` accepts."""

    def __init__(self, validator: Validator) -> None:
        self.validator = validator

    def __call__(self, value: Any) -> dict[str, Any]:
        if type(value) is not dict:
            raise make_mismatch_error("an object", value)
        return {key: validate_item(self.validator, key, item) for key, item in value.items()}


class Record:
    """A validator for a JSON object with `required` and `optional` keys, each with its validator.

    Any other key is dropped if `ignore_extra`, and is otherwise an error.
    """

    def __init__(
        self,
        required: Mapping[str, Validator],
        optional: Mapping[str, Validator] | None = None,
        ignore_extra: bool = False,
    ) -> None:
        self.required_keys = list(required)
        self.validators = {**required, **(optional or {})}
        self.ignore_extra = ignore_extra

    def __call__(self, value: Any) -> dict[str, Any]:
        """Return a dict of the validated items of `value`. Raise SchemaError if it is invalid."""
        if type(value) is not dict:
            raise make_mismatch_error("an object", value)
        for key in self.required_keys:
            if key not in value:
                raise SchemaError(f"lacks the key {key!r}")
        record = {}
        for key, item in value.items():
            if key in self.validators:
                record[key] = validate_item(self.validators[key], key, item)
            elif not self.ignore_extra:
                raise SchemaError(f"has the unknown key {reprlib.repr(key)}")
        return record


def encode_fields(fields: Mapping[str, Any], key_map: KeyMap) -> dict[str, Any]:
    """Return the `fields` that `key_map` lists, keyed by JSON key instead of field name."""
    return {key: fields[name] for key, (name, _) in key_map.items() if name in fields}


def is_finite_number(value: object) -> bool:
    """Whether `value` is an int or a float, other than a bool, an infinity or NaN."""
    return type(value) is int or (type(value) is float and math.isfinite(value))


STRING = Constraint("a string", lambda value: type(value) is str)
BOOLEAN = Constraint("true or false", lambda value: type(value) is bool)
COUNT = Constraint("an integer of 0 or more", lambda value: type(value) is int and value >= 0)
NUMBER = Constraint("a finite number", is_finite_number)
