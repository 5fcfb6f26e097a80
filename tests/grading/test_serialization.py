"""Arguments keep their types through JSON, and results are compared leniently."""

import json
import math
import random
from collections import Counter, deque
from decimal import Decimal
from fractions import Fraction

import pytest

from purelr.grading.comparison import is_close
from purelr.grading.serialization import (
    MAX_ITEMS,
    SerializationError,
    are_arguments_unchanged,
    is_packed,
    normalize_result,
    pack_value,
    unpack_value,
)
from purelr.grading.value_formatting import format_call, format_value

ATOMS = [0, -7, 10**30, 2.5, -math.inf, True, None, "", "$", "a'\n", b"\0z", range(1, 9, 2)]
ATOMS += [Fraction(1, 3), Decimal("1.10")]


def draw_value(rng, depth=3, hashable=False):
    if depth == 0 or rng.random() < 0.25:
        return rng.choice(ATOMS)
    kind = rng.choice([tuple, frozenset] if hashable else [tuple, frozenset, list, set, dict])
    count = range(rng.randint(0, 3))
    if kind is dict:
        return {draw_value(rng, depth - 1, True): draw_value(rng, depth - 1) for _ in count}
    return kind(draw_value(rng, depth - 1, hashable or kind in (set, frozenset)) for _ in count)


def attach_types(value):
    """Return a key that is equal only for equal values with the same types throughout."""
    if isinstance(value, dict):
        return dict, tuple((attach_types(key), attach_types(item)) for key, item in value.items())
    if isinstance(value, (set, frozenset)):
        return type(value), frozenset(map(attach_types, value))
    return type(value), tuple(map(attach_types, value)) if isinstance(
        value, (list, tuple)
    ) else value


def round_trip_json(value):
    return json.loads(json.dumps(pack_value(value)))


def test_random_values_round_trip_through_json_and_source():
    rng = random.Random(1)
    for _ in range(300):
        arguments = [draw_value(rng), draw_value(rng)]
        packed = round_trip_json(arguments)
        assert is_packed(packed) and are_arguments_unchanged(unpack_value(packed), packed)
        assert attach_types(unpack_value(packed)) == attach_types(arguments)
        names = {"f": lambda *values: list(values), "Fraction": Fraction, "Decimal": Decimal}
        assert attach_types(eval(format_call("f", packed), names)) == attach_types(arguments)


def test_array_round_trip_keeps_values_dtype_and_shape():
    np = pytest.importorskip("numpy")
    arrays = [np.eye(2), np.arange(3, dtype="int8"), np.zeros((0, 3)), np.array(2.5)]
    arrays += [np.array([True]), np.array(["no", "yes"]), np.array([0.1, np.nan], dtype="float32")]
    for array in arrays:
        packed = round_trip_json([array, [array]])
        assert are_arguments_unchanged(unpack_value(packed), packed)
        for copy in unpack_value(packed)[0], eval(format_value(packed[0], None), {"np": np}):
            assert (copy.dtype, copy.shape) == (array.dtype, array.shape)
            np.testing.assert_array_equal(copy, array)


def test_array_mutation_is_detected():
    np = pytest.importorskip("numpy")
    packed = pack_value([[np.ones(2)]])
    arguments = unpack_value(packed)
    arguments[0][0][1] = 5
    assert not are_arguments_unchanged(arguments, packed)


@pytest.mark.parametrize(
    ("value", "change"),
    [
        ([[1], [2]], lambda rows: rows[1].append(3)),
        (([1], 2), lambda pair: pair[0].clear()),
        ({1, 2}, lambda items: items.pop()),
        ({(0, 1): 2}, lambda items: items.update({(0, 1): 3})),
        ([1], lambda items: items.append(items)),
    ],
)
def test_argument_mutation_is_detected_and_not_shared(value, change):
    packed = pack_value([value])
    arguments = unpack_value(packed)
    change(*arguments)
    assert not are_arguments_unchanged(arguments, packed) and unpack_value(packed) == [value]


@pytest.mark.parametrize(
    ("a", "b", "is_same"),
    [
        ((1, 2), [1.0, 2], True),
        (deque([1, 2]), (x for x in (1, 2)), True),
        ({8, 0, "a", (1, 2)}, frozenset([(1, 2), "a", 0.0, 8]), True),
        ({2: "b", 1: "a"}, {1: "a", 2: "b"}, True),
        (Counter([1, 1]), {1: 2}, True),
        ({1, 2}, [1, 2], False),
        ({1: "a"}, {"1": "a"}, False),
        ({1: 2}, [[1, 2]], False),
        ({1}, {"$": "set", "items": [1]}, False),
    ],
)
def test_normalized_results_compare_by_content(a, b, is_same):
    assert is_close(normalize_result(a), normalize_result(b), 1e-9, 0) == is_same


@pytest.mark.parametrize(
    ("value", "description"),
    [(abs, "a function"), (int, "a class"), (1j, "type complex"), (iter(int, 1), "too large")],
)
def test_unsupported_value_is_described(value, description):
    with pytest.raises(SerializationError, match=description):
        pack_value([value])


def test_format_value_rounds_floats():
    assert (
        format_value(normalize_result({(1, 2): [2 / 3], 3: {0.001234567}}))
        == "{3: {0.001235}, (1, 2): [0.6667]}"
    )


def test_format_value_restores_tuples_in_sets_and_keys():
    assert (
        format_value(normalize_result([{(1, 2)}, {(3, (4,)): [5]}]))
        == "[{(1, 2)}, {(3, (4,)): [5]}]"
    )


@pytest.mark.parametrize("dtype, shape", [("zz", [1]), ("int64", ["a"])])
def test_array_with_invalid_dtype_or_shape_is_rejected(dtype, shape):
    assert not is_packed({"$": "array", "items": [1], "dtype": dtype, "shape": shape})


def test_result_size_limit_counts_every_float():
    assert len(normalize_result([0.5] * (MAX_ITEMS - 1))) == MAX_ITEMS - 1
    for too_large in ([0.5] * MAX_ITEMS, [[0.5] * (MAX_ITEMS // 2)] * 2):
        with pytest.raises(SerializationError):
            normalize_result(too_large)
