"""Convert arguments and return values to data that JSON can hold.

Arguments keep their types: `unpack_value(pack_value(x))` is a fresh copy of x. Return values are
compared leniently, so `normalize_result` turns a tuple or an array into a list.

Numbers, strings, lists and dicts with string keys represent themselves. Any other value becomes a
tagged dict, such as {"$": "set", "items": [1, 2]}.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set, ValuesView

TYPE_CHECKING = False  # the child process imports this module, and importing typing is slow
if TYPE_CHECKING:
    from typing import Any

TAG = "$"
MAX_ITEMS = 20_000
MAX_STRING_LENGTH = 10_000
MAX_DEPTH = 20
MAX_INT_BITS = 14_000  # Python converts at most 4,300 digits between an int and text
MAX_EXACT_FLOAT = 2**53  # a float cannot hold every integer above this
INT_BITS_PER_ITEM = 256  # a long int counts as several items
COLLECTION_TYPES = {"tuple": tuple, "set": set, "frozenset": frozenset, "dict": dict}
OTHER_TAGS = ("range", "bytes", "Fraction", "Decimal")
DTYPE_PREFIXES = ("bool", "int", "uint", "float", "str")


class SerializationError(Exception):
    """A value cannot be serialized. The message is a noun phrase that describes the value."""


def pack_value(value: object, keep_arrays: bool = True) -> Any:
    """Return a JSON-compatible copy of `value`, with type tags that `unpack_value` reads.

    Iterators become lists, as do NumPy arrays unless `keep_arrays` is set. Pass a call's arguments
    as one list. Raise SerializationError if `value` is too large or has an unsupported type.
    """
    remaining_items = 2 * MAX_ITEMS  # an item may count twice: with its list, and on its own

    def pack_item(item: Any, depth: int) -> Any:
        """Pack `item` recursively, and subtract its size from `remaining_items`."""
        nonlocal remaining_items
        cls = type(item)
        is_array = keep_arrays and cls.__name__ == "ndarray"
        remaining_items -= item.size if is_array else len(item) if cls is list else 1
        if remaining_items < 0 or depth > MAX_DEPTH or is_oversized_scalar(item):
            raise SerializationError("a value that is far too large")
        if cls is float or cls is int or cls is bool or cls is str or item is None:
            return item
        if cls is list:
            return [
                child if type(child) is float else pack_item(child, depth + 1) for child in item
            ]
        if is_array and item.dtype.kind in "biufU":
            dtype = item.dtype.name if item.dtype.kind != "U" else "str"
            return {TAG: "array", "items": item.tolist(), "dtype": dtype, "shape": [*item.shape]}
        if hasattr(cls, "tolist") and not is_array:  # a NumPy scalar, or an array that is not kept
            return pack_item(item.tolist(), depth + 1)
        if cls is range:
            return make_tagged_dict("range", [item.start, item.stop, item.step])
        if cls is bytes:
            return make_tagged_dict("bytes", [pack_item(byte, depth) for byte in item])
        if cls.__name__ in ("Fraction", "Decimal"):
            return make_tagged_dict(cls.__name__, [str(item)])
        if isinstance(item, Mapping):
            pairs = [[pack_item(child, depth + 1) for child in pair] for pair in item.items()]
            return make_serialized_dict(pairs)
        if isinstance(item, Sequence | Set | Iterator | ValuesView) and not isinstance(item, str):
            items = [pack_item(child, depth + 1) for child in item]
            if isinstance(item, set | frozenset):
                tag = "set" if isinstance(item, set) else "frozenset"
                return make_tagged_dict(tag, sort_values(items))
            return make_tagged_dict("tuple", items) if isinstance(item, tuple) else items
        raise SerializationError(describe_unsupported_value(item))

    return pack_item(value, 0)


def unpack_value(packed: Any) -> Any:
    """Return a new copy of the value that `packed` represents. This inverts `pack_value`."""
    if type(packed) is list:
        return [unpack_value(item) if type(item) in (list, dict) else item for item in packed]
    if type(packed) is not dict:
        return packed
    if TAG not in packed:
        return {key: unpack_value(item) for key, item in packed.items()}
    tag, items = packed[TAG], packed["items"]
    if tag in COLLECTION_TYPES:
        return COLLECTION_TYPES[tag](unpack_value(items))
    if tag == "range":
        return range(*items)
    if tag == "bytes":
        return bytes(items)
    if tag == "array":
        return __import__("numpy").array(items, packed["dtype"]).reshape(packed["shape"])
    from decimal import Decimal
    from fractions import Fraction

    return {"Fraction": Fraction, "Decimal": Decimal}[tag](*items)


def is_packed(value: Any, depth: int = 0) -> bool:
    """Whether parsed JSON has a form that `pack_value` or `normalize_result` can return."""
    if type(value) is list:
        is_shallow = depth <= 3 * MAX_DEPTH  # a tagged dict takes three levels of JSON
        return is_shallow and all(
            type(item) is float or is_packed(item, depth + 1) for item in value
        )
    if type(value) is not dict:
        return True
    return (TAG not in value or is_valid_tagged_dict(value)) and is_packed(
        list(value.values()), depth
    )


def is_valid_tagged_dict(value: dict[str, Any]) -> bool:
    """Whether a tagged dict has a known tag, and the keys that go with that tag."""
    match value[TAG], value:
        case "array", {"items": items, "dtype": str(dtype), "shape": list(shape)}:
            has_shape = all(type(length) is int for length in shape)
            return items is not None and dtype.startswith(DTYPE_PREFIXES) and has_shape
        case "dict", {"items": list(pairs)}:
            return all(type(pair) is list and len(pair) == 2 for pair in pairs)
        case tag, {"items": list()}:
            return tag in (*COLLECTION_TYPES, *OTHER_TAGS)
    return False


def are_arguments_unchanged(arguments: list[Any], packed: list[Any]) -> bool:
    """Whether `arguments` are still equal to `packed`, from which they were unpacked."""
    try:
        if dict not in map(type, packed) and arguments == packed:
            return True  # the common case, and much faster than packing again
    except ValueError:  # an array inside a list cannot be compared with ==
        pass
    try:
        repacked = pack_value(arguments)
    except SerializationError:
        return False
    return bool(repacked == packed) or repr(repacked) == repr(packed)  # NaN is not equal to itself


def normalize_result(value: object) -> Any:
    """Return a JSON-compatible copy of the return value `value`, for lenient comparison.

    Sequences, arrays and iterators become lists, and numeric types such as Fraction become floats.
    An integer is never rounded.
    Raise SerializationError if `value` is too large or has an unsupported type.
    """
    if type(value) is float:  # the most common result
        return value
    remaining_items = MAX_ITEMS

    def normalize_item(item: Any, depth: int) -> Any:
        """Normalize `item` recursively, and decrement `remaining_items` for each value."""
        nonlocal remaining_items
        cls = type(item)
        remaining_items -= 1 + item.bit_length() // INT_BITS_PER_ITEM if cls is int else 1
        if remaining_items < 0 or depth > MAX_DEPTH or is_oversized_scalar(item):
            raise SerializationError("a result that is far too large")
        if cls is float or cls is int or cls is bool or cls is str or item is None:
            return item
        if item is ... or item is NotImplemented:  # a placeholder for an unfinished part
            return None
        if cls is list or cls is tuple:
            if depth < MAX_DEPTH and len(item) <= remaining_items and {*map(type, item)} == {float}:
                remaining_items -= len(item)  # a vector needs no call for each item
                return list(item)
            return [normalize_item(child, depth + 1) for child in item]
        if hasattr(cls, "tolist"):
            return normalize_item(item.tolist(), depth + 1)
        if isinstance(item, Mapping):
            pairs = [[normalize_item(child, depth + 1) for child in pair] for pair in item.items()]
            return make_serialized_dict(
                pairs if can_use_untagged_dict(pairs) else sort_values(pairs)
            )
        if isinstance(item, Set):
            members = [normalize_item(child, depth + 1) for child in item]
            return make_tagged_dict("set", sort_values(members))
        if hasattr(cls, "__index__"):  # an integer of another type
            return normalize_item(item.__index__(), depth + 1)
        if hasattr(cls, "__float__") and not isinstance(item, complex):
            return normalize_item(int(item), depth + 1) if is_long_integer(item) else float(item)
        if isinstance(item, Iterable) and not isinstance(item, str | bytes):
            return [normalize_item(child, depth + 1) for child in item]
        raise SerializationError(describe_unsupported_value(item))

    return normalize_item(value, 0)


def is_oversized_scalar(value: Any) -> bool:
    """Whether `value` is a string or an int that is too long to serialize."""
    if type(value) is int:
        return value.bit_length() > MAX_INT_BITS
    return type(value) is str and len(value) > MAX_STRING_LENGTH


def is_long_integer(number: Any) -> bool:
    """Whether `number` is a whole int or Fraction that a float may not hold exactly."""
    return getattr(number, "denominator", None) == 1 and abs(number) > MAX_EXACT_FLOAT


def get_sequence_items(packed: Any) -> list[Any] | None:
    """Return the items of a packed list, tuple or array, or None for any other value."""
    if isinstance(packed, dict) and packed.get(TAG) in ("tuple", "array"):
        packed = packed["items"]
    return packed if isinstance(packed, list) else None


def get_shape_template(value: Any) -> Any:
    """Return the structure of the normalized `value`, with a placeholder for each scalar.

    A finite number or a bool becomes 0, a string becomes "", and any other scalar becomes None.
    """
    if isinstance(value, list):
        return [get_shape_template(item) for item in value]
    if isinstance(value, dict):
        return {
            key: item if key == TAG else get_shape_template(item) for key, item in value.items()
        }
    if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return 0
    return "" if isinstance(value, str) else None


def make_tagged_dict(tag: str, items: list[Any]) -> dict[str, Any]:
    return {TAG: tag, "items": items}


def can_use_untagged_dict(pairs: list[list[Any]]) -> bool:
    """Whether the [key, value] `pairs` need no tag: every key is a string other than TAG."""
    return all(type(key) is str and key != TAG for key, _ in pairs)


def make_serialized_dict(pairs: list[list[Any]]) -> dict[str, Any]:
    """Return the [key, value] `pairs` as a dict, tagged if a key is TAG or not a string."""
    return dict(pairs) if can_use_untagged_dict(pairs) else make_tagged_dict("dict", pairs)


def sort_values(items: list[Any]) -> list[Any]:
    """Return the serialized `items` in a canonical order, even if their types differ."""

    def get_sort_key(item: Any) -> tuple[int, Any]:
        if isinstance(item, int | float):
            return 0, item
        if isinstance(item, list):
            return 1, [get_sort_key(child) for child in item]
        if isinstance(item, dict):
            return 2, [get_sort_key(child) for child in item.values()]
        return 3, repr(item)

    return sorted(items, key=get_sort_key)


def describe_unsupported_value(value: object) -> str:
    """Return a noun phrase for a value that cannot be serialized."""
    if isinstance(value, type):
        return "a class"
    return "a function" if callable(value) else f"a value of type {type(value).__name__[:40]}"
