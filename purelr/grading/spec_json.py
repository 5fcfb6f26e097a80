"""A spec as JSON: the cases.json of a handout, and the full spec that goes to Gradescope.

Format 2 is written, and formats 1 and 2 are read. The tables below define format 2. They map each
JSON key to its field, so renaming a field does not change a stored file.
"""

import binascii
import json
import zlib
from functools import partial
from typing import Any

from ..common.schema import (
    BOOLEAN,
    COUNT,
    STRING,
    Constraint,
    DictOf,
    KeyMap,
    ListOf,
    Nullable,
    OneOf,
    Record,
    encode_fields,
    is_finite_number,
)
from .outcome import Outcome
from .serialization import SerializationError, is_packed, normalize_result, pack_value
from .spec import (
    MAX_STORED_MISTAKES,
    AssignmentSpec,
    Disclosure,
    ExerciseKind,
    ExerciseSpec,
    MistakeSignature,
)

FORMAT_VERSION = 2

AMOUNT = Constraint("a number of 0 or more", lambda value: is_finite_number(value) and value >= 0)
PACKED_VALUE = Constraint("a packed value", is_packed)


class FieldReader:
    """A validator that returns a JSON object's values by field name. Every key is optional."""

    def __init__(self, key_map: KeyMap) -> None:
        self.field_names = {key: field_name for key, (field_name, _) in key_map.items()}
        self.record = Record({}, {key: validator for key, (_, validator) in key_map.items()})

    def __call__(self, document: Any) -> dict[str, Any]:
        return {self.field_names[key]: value for key, value in self.record(document).items()}


OUTCOME_KEYS: KeyMap = {
    "value": ("value", PACKED_VALUE),
    "raises": ("raises", STRING),
    "odd": ("unsupported", STRING),
    "lazy": ("is_iterator", BOOLEAN),
    "changes": ("mutates_arguments", BOOLEAN),
}
OUTCOMES = ListOf(FieldReader(OUTCOME_KEYS))
MISTAKE_KEYS: KeyMap = {
    "name": ("name", STRING),
    "message": ("message", STRING),
    "messages": ("component_messages", ListOf(STRING)),
    "size": ("component_count", COUNT),
    "from": ("origin", STRING),
    "outcomes": ("outcomes", OUTCOMES),
}
MISTAKES = ListOf(FieldReader(MISTAKE_KEYS))
EXERCISE_KEYS: KeyMap = {
    "name": ("name", STRING),
    "points": ("points", AMOUNT),
    "seconds": ("timeout_seconds", AMOUNT),
    "relative": ("relative_tolerance", AMOUNT),
    "absolute": ("absolute_tolerance", AMOUNT),
    "slide": ("slide", STRING),
    "lesson": ("lesson", STRING),
    "hints": ("hints", ListOf(STRING)),
    "cases": ("cases", PACKED_VALUE),
    "expected": ("expected", OUTCOMES),
    "visible": ("visible_count", COUNT),
    "by_hand": ("disclosure", Nullable(OneOf(*Disclosure))),
    "buggy": ("buggy_source", Nullable(STRING)),
    "mistakes": ("get_mistakes", MISTAKES),
    "model": ("get_reference_source", Nullable(STRING)),
    "further_mistakes": ("get_derived_mistakes", MISTAKES),
    "kind": ("kind", OneOf(*ExerciseKind)),
    "in_place": ("in_place", BOOLEAN),
    "marks_arguments": ("compares_arguments", BOOLEAN),
    "parts": ("parts", DictOf(AMOUNT)),
    "options": ("options", DictOf(STRING)),
    "select_all": ("select_all", BOOLEAN),
    "guide": ("grading_guide", STRING),
    "fingerprint": ("fingerprint", STRING),
}
ASSIGNMENT_KEYS: KeyMap = {
    "title": ("title", STRING),
    "graded": ("is_graded", BOOLEAN),
    "seconds": ("timeout_seconds", AMOUNT),
    "memory_mb": ("memory_mb", AMOUNT),
    "output_mb": ("output_mb", AMOUNT),
    "imports": ("allowed_imports", ListOf(STRING)),
    "withheld": ("withheld_names", ListOf(STRING)),
    "questions": ("exercises", ListOf(FieldReader(EXERCISE_KEYS))),
    "given": ("given_sources", DictOf(STRING)),
    "files": ("files", DictOf(STRING)),  # compressed with zlib, in base 64
    "packages": ("packages", DictOf(STRING)),
    "lines": ("allows_repair", BOOLEAN),
    "follow_through": ("follow_through", BOOLEAN),
    "built_in": ("is_built_in", BOOLEAN),
}
# What reading a damaged file can raise. A missing key is a KeyError, or a constructor's TypeError.
DECODING_ERRORS = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    RecursionError,
    SerializationError,
    zlib.error,
)


def serialize_spec(spec: AssignmentSpec) -> str:
    """Return `spec` as JSON text, secrets included. For a handout, pass `spec.to_public()`."""
    files = {
        name: binascii.b2a_base64(zlib.compress(content), newline=False).decode()
        for name, content in spec.files.items()
    }
    exercises = [encode_exercise(exercise) for exercise in spec.exercises]
    fields = vars(spec) | {"files": files, "exercises": exercises}
    return json.dumps({"format": FORMAT_VERSION, **encode_fields(fields, ASSIGNMENT_KEYS)}) + "\n"


def encode_exercise(exercise: ExerciseSpec) -> dict[str, Any]:
    """Return `exercise` as a JSON object, with its lazily computed fields evaluated.

    Only the first MAX_STORED_MISTAKES derived mistakes are included.
    """
    derived_mistakes = exercise.get_derived_mistakes()[:MAX_STORED_MISTAKES]
    get_source = exercise.get_reference_source
    fields = vars(exercise) | {
        "expected": [encode_fields(outcome, OUTCOME_KEYS) for outcome in exercise.expected],
        "get_mistakes": [encode_mistake(mistake) for mistake in exercise.get_mistakes()],
        "get_derived_mistakes": [encode_mistake(mistake) for mistake in derived_mistakes],
        "get_reference_source": get_source() if get_source else None,
    }
    return encode_fields(fields, EXERCISE_KEYS)


def encode_mistake(mistake: MistakeSignature) -> dict[str, Any]:
    outcomes = [encode_fields(outcome, OUTCOME_KEYS) for outcome in mistake.outcomes]
    fields: dict[str, Any] = {"name": mistake.name, "message": mistake.message}
    if messages := mistake.component_messages:
        fields |= {"component_messages": messages, "component_count": len(messages)}
    if mistake.origin:
        fields["origin"] = mistake.origin
    return encode_fields(fields | {"outcomes": outcomes}, MISTAKE_KEYS)


def deserialize_spec(content: bytes, path: str) -> AssignmentSpec:
    """Parse the JSON `content` of the file at `path`, and return its spec.

    Raise ValueError, naming `path`, if the content is invalid or has a newer format version.
    """
    try:
        document = json.loads(content)
        version = document.pop("format")
        require_valid_spec(type(version) is int and version >= 1)
        if version <= FORMAT_VERSION:
            return decode_assignment(migrate_format_1(document) if version == 1 else document)
    except DECODING_ERRORS:
        raise ValueError(f"{path} is damaged. Copy it from the handout again.") from None
    raise ValueError(f"{path} was written by a newer purelr. Update yours.")


def migrate_format_1(document: dict[str, Any]) -> dict[str, Any]:
    """Convert `document` from format 1 to format 2 in place, and return it.

    Format 1 has untagged values, no "kind" key, and the key "given" instead of "buggy".
    """
    for exercise in document["questions"]:
        exercise["buggy"] = exercise.pop("given")
        exercise["kind"] = "function" if exercise["by_hand"] is None else "by-hand"
        exercise["cases"] = ListOf(pack_value)(exercise["cases"])
        outcomes = [outcome for mistake in exercise["mistakes"] for outcome in mistake["outcomes"]]
        for outcome in exercise["expected"] + outcomes:
            if "value" in outcome:
                outcome["value"] = normalize_result(outcome["value"])
    return document


def decode_assignment(document: dict[str, Any]) -> AssignmentSpec:
    """Validate the format 2 JSON `document`, and return its AssignmentSpec."""
    fields = FieldReader(ASSIGNMENT_KEYS)(document)
    exercises = [decode_exercise(exercise_fields) for exercise_fields in fields["exercises"]]
    require_valid_spec(0 < len(exercises) == len({exercise.name for exercise in exercises}))
    files = {
        name: zlib.decompress(binascii.a2b_base64(text))
        for name, text in fields.get("files", {}).items()
    }
    require_valid_spec(all(map(is_safe_relative_path, files)))
    fields.update(exercises=exercises, files=files)
    return AssignmentSpec(**fields)


def decode_exercise(fields: dict[str, Any]) -> ExerciseSpec:
    """Return an ExerciseSpec from `fields`. Raise ValueError if they are inconsistent."""
    cases, expected, kind = fields["cases"], fields["expected"], ExerciseKind(fields["kind"])
    disclosure = fields["disclosure"] and Disclosure(fields["disclosure"])
    case_type = list if kind == ExerciseKind.FUNCTION else str
    require_valid_spec(fields["name"].isidentifier())
    require_valid_spec((disclosure is None) == (kind == ExerciseKind.FUNCTION))
    require_valid_spec(type(cases) is list and all(type(case) is case_type for case in cases))
    require_valid_spec(bool(cases) and fields["visible_count"] <= len(cases))
    require_outcome_per_case(expected, len(cases))
    if disclosure == Disclosure.SHAPE_ONLY:
        require_valid_spec(all("value" in outcome for outcome in expected))
    mistakes, derived_mistakes = (
        [decode_mistake(mistake_fields, len(cases)) for mistake_fields in mistake_list]
        for mistake_list in (fields["get_mistakes"], fields.get("get_derived_mistakes", []))
    )
    require_valid_spec(all(mistake.component_messages for mistake in derived_mistakes))
    source = fields.get("get_reference_source")
    decoded_fields: dict[str, Any] = {
        "kind": kind,
        "disclosure": disclosure,
        "get_mistakes": partial(list, mistakes),
        "get_derived_mistakes": partial(list, derived_mistakes),
        "get_reference_source": None if source is None else partial(str, source),
    }
    return ExerciseSpec(**fields | decoded_fields)


def decode_mistake(fields: dict[str, Any], case_count: int) -> MistakeSignature:
    """Return a MistakeSignature from `fields`. Raise ValueError if they are inconsistent."""
    component_count = fields.pop("component_count", 0)
    mistake = MistakeSignature(**fields)
    require_valid_spec(component_count == len(mistake.component_messages))
    require_outcome_per_case(fields["outcomes"], case_count)
    return mistake


def require_outcome_per_case(outcomes: list[Outcome], case_count: int) -> None:
    """Raise ValueError unless there are `case_count` well-formed `outcomes`.

    A well-formed outcome has exactly one of the keys "value", "raises" and "unsupported".
    """
    require_valid_spec(len(outcomes) == case_count)
    for outcome in outcomes:
        require_valid_spec(len(outcome.keys() & {"value", "raises", "unsupported"}) == 1)


def is_safe_relative_path(name: str) -> bool:
    """Whether `name` is a normalized relative path, inside its base directory on any platform."""
    return not ({"", ".", ".."} & set(name.split("/")) or set(name) & set("\\:\0"))


def require_valid_spec(condition: bool) -> None:
    """Unless `condition` holds, raise the ValueError that means a damaged spec file."""
    if not condition:
        raise ValueError
