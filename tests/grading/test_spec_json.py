"""A spec round-trips through JSON, and a damaged file is rejected by name."""

import json
from dataclasses import fields

import pytest

from grading.classroom_fixtures import CORRECT_ANSWERS, write_files
from purelr.grading import spec_json
from purelr.grading.authoring import loading
from support import ROOT, get_error_message

STORED = {
    1: ROOT / "tests/compatibility/format_1/small.json",
    2: ROOT / "tests/compatibility/format_2/handout/cases.json",
}
VALUES_OF_EACH_TYPE = [None, True, -1, 0.5, "text", [None], {"key": None}]


def test_full_spec_round_trips():
    directory = ROOT / "exercises/instructors"
    _, spec = loading.load_assignment_file(str(directory / "admissions.py"))
    restored = spec_json.deserialize_spec(spec_json.serialize_spec(spec).encode(), "spec.json")
    assert restored.files == {"admissions.csv": (directory / "admissions.csv").read_bytes()}
    assert {**vars(restored), "exercises": 0} == {**vars(spec), "exercises": 0}
    for before, after in zip(spec.exercises, restored.exercises, strict=True):
        for name in (field.name for field in fields(before)):
            value, restored_value = getattr(before, name), getattr(after, name)
            assert (
                (restored_value() == value()) if callable(value) else (restored_value == value)
            ), name


def iter_records(data):
    """Yield each record in the file whose fields have fixed types."""
    yield data
    for exercise in data["questions"]:
        yield exercise
        yield from exercise["mistakes"][:1] + exercise.get("further_mistakes", [])[:1]


@pytest.mark.parametrize("version", STORED)
def test_field_of_wrong_type_is_rejected(version):
    data = json.loads(STORED[version].read_bytes())
    for exercise in data["questions"]:  # fewer cases, for speed
        exercise["visible"] = 1
        del exercise["cases"][1:], exercise["expected"][1:]
        for mistake in exercise["mistakes"] + exercise.get("further_mistakes", []):
            del mistake["outcomes"][1:]
    assert (
        spec_json.deserialize_spec(json.dumps(data).encode(), "cases.json").title == data["title"]
    )
    text_or_none = ("given", "buggy", "model")
    for record in iter_records(data):
        for name, valid in list(record.items()):
            allowed = {bool: [True], str: ["text"], int: [0.5], float: [0.5]}.get(type(valid), [])
            if name in text_or_none and record is not data:
                allowed = [None, "text"]
            for invalid in VALUES_OF_EACH_TYPE:
                if (
                    invalid is valid
                    or invalid in allowed
                    and name not in ("visible", "size", "format")
                ):
                    continue
                record[name] = invalid
                with pytest.raises(ValueError, match="cases.json is damaged"):
                    spec_json.deserialize_spec(json.dumps(data).encode(), "cases.json")
                    pytest.fail(f"{name} = {invalid!r} was accepted")
            record[name] = valid


DAMAGE = {
    "format 0": ('"format": 2', '"format": 0'),
    "a negative format": ('"format": 2', '"format": -1'),
    "cut short": ("}\n", ""),
    "not a number": ('"seconds": 2', '"seconds": NaN'),
    "too deep for json": ('"cases": [', '"cases": [' + "[" * 10**5 + "]" * 10**5 + ","),
    "a deep case": ('"cases": [[', '"cases": [[' + "[" * 200 + "]" * 200 + ","),
    "a deep result": ('"expected": [{"value": ', '"expected": [{"value": ' + "[" * 200),
    "a case too many": ('"cases": [[', '"cases": [[], ['),
    "an unknown tag": ('"$": "tuple"', '"$": "triple"'),
    "an outcome of nothing": ('{"value": null}', "{}"),
    "a file outside the folder": ('"prices.csv": ', '"../prices.csv": '),
    "a file cut short": ('"prices.csv": "', '"prices.csv": "AAAA'),
    "an unknown field": ('"title"', '"titles"'),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_check_reports_damaged_file(purelr, damage):
    valid_text, (old, new) = STORED[2].read_text(encoding="utf-8"), DAMAGE[damage]
    assert old in valid_text
    write_files(
        "work", {"workbook.py": CORRECT_ANSWERS, "cases.json": valid_text.replace(old, new, 1)}
    )
    assert "cases.json is damaged" in get_error_message(purelr("check", "work"))


@pytest.mark.parametrize(
    "content", ["", "null", "[1]", '"format"', "{}", '{"format": 1}', "\udc80"]
)
def test_non_spec_content_is_rejected(content):
    with pytest.raises(ValueError, match="x.json is damaged"):
        spec_json.deserialize_spec(content.encode(errors="surrogateescape"), "x.json")


def test_newer_format_requests_upgrade():
    with pytest.raises(ValueError, match="x.json was written by a newer purelr"):
        spec_json.deserialize_spec(b'{"format": 3}', "x.json")
