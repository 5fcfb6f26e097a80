"""The model file: round trips, and the rejection of damaged files."""

import json
import math
from functools import reduce
from operator import getitem

import pytest

from purelr.common.diagnostics import InputError
from purelr.fitting.results import serialization
from support import ROOT

MODEL_DIRECTORY = ROOT / "tests/compatibility/models"
STORED_MODEL = (MODEL_DIRECTORY / "2-prices-intervals.json").read_bytes()


def test_reserialized_model_is_byte_identical():
    document = json.loads(STORED_MODEL)
    metadata_keys = ("status", "coefficients", "choices", "target_reading")
    model = serialization.deserialize_model(STORED_MODEL, "m.json")
    text = serialization.serialize_model(model, {key: document[key] for key in metadata_keys})
    assert text.encode() == STORED_MODEL


@pytest.mark.parametrize("path", sorted(MODEL_DIRECTORY.glob("*.json")), ids=lambda path: path.stem)
def test_stored_model_survives_round_trip_through_current_version(path):
    model = serialization.deserialize_model(path.read_bytes(), path.name)
    assert (
        serialization.deserialize_model(
            serialization.serialize_model(model, {}).encode(), path.name
        )
        == model
    )


@pytest.mark.parametrize(
    "key_path, value, expected_detail",
    [
        (["version"], 0, "version"),
        (["target"], 3, "target"),
        (["classes"], ["a"], "classes"),
        (["classes"], ["a", "b", "c"], "weights"),
        (["features"], [], "features"),
        (["features", 0], {}, "features[0]"),
        (["features", 0, "levels"], ["a"], "features[0]"),
        (["features", 2, "levels"], ["a", "b", "a"], "features[2]"),
        (["features", 1, "reading", "kind"], "text", "features[1].reading.kind"),
        (["centres"], [["sold", "1"]], "centres"),
        (["centres", 0], ["sold"], "centres[0]"),
        (["centres", 0, 1], "nan", "centres[0]"),
        (["centred_terms"], [], "centred_terms"),
        (["centred_terms", 1, "factors"], [], "factors"),
        (["centred_terms", 1, "factors"], [4], "factors"),
        (["centred_terms", 1, "factors"], [-1], "centred_terms[1].factors[0]"),
        (["centred_terms", 1, "weights"], [math.inf], "centred_terms[1].weights[0]"),
        (["centred_terms", 1, "weights"], [10**400], "centred_terms[1].weights[0]"),
        (["uncertainty", "residual_sd"], -1, "uncertainty.residual_sd"),
        (["uncertainty", "degrees_of_freedom"], 0, "uncertainty.degrees_of_freedom"),
        (["uncertainty", "errors", 0], [1.0], "uncertainty.errors"),
    ],
)
def test_invalid_value_raises_input_error_naming_its_key(key_path, value, expected_detail):
    document = json.loads(STORED_MODEL)
    reduce(getitem, key_path[:-1], document)[key_path[-1]] = value
    with pytest.raises(InputError, match="^m.json is damaged: ") as exception_info:
        serialization.deserialize_model(json.dumps(document).encode(), "m.json")
    assert expected_detail in str(exception_info.value)
