import math

import pytest

from purelr.common.schema import (
    BOOLEAN,
    COUNT,
    NUMBER,
    STRING,
    DictOf,
    ListOf,
    Nullable,
    OneOf,
    Record,
    SchemaError,
)

SCHEMA = Record(
    {"rows": ListOf(DictOf(Nullable(NUMBER)))},
    optional={"count": COUNT, "flag": BOOLEAN, "kind": OneOf("a", "b")},
)


def test_valid_document_is_returned_equal():
    document = {"rows": [{"x": 1, "y": None}, {}], "count": 0, "flag": False, "kind": "b"}
    assert SCHEMA(document) == document


@pytest.mark.parametrize(
    "document, path",
    [
        ([], []),
        ({}, []),
        ({"rows": [], "extra": 1}, []),
        ({"rows": {}}, ["rows"]),
        ({"rows": [{}, []]}, ["rows", 1]),
        ({"rows": [{"x": True}]}, ["rows", 0, "x"]),
        ({"rows": [{"x": math.nan}]}, ["rows", 0, "x"]),
        ({"rows": [], "count": -1}, ["count"]),
        ({"rows": [], "count": 1.0}, ["count"]),
        ({"rows": [], "flag": 1}, ["flag"]),
        ({"rows": [], "kind": ["a"]}, ["kind"]),
    ],
)
def test_invalid_document_reports_path(document, path):
    with pytest.raises(SchemaError) as error:
        SCHEMA(document)
    assert error.value.path == path


def test_record_drops_extra_keys_and_applies_conversions():
    schema = Record({"name": lambda value: STRING(value).upper()}, ignore_extra=True)
    assert schema({"name": "a", "extra": 1}) == {"name": "A"}
