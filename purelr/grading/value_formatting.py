"""Format packed or normalized values as Python source, for feedback and handouts."""

import math
from typing import Any

from ..common.formatting import ValueFormatter
from .serialization import TAG, make_tagged_dict

DEFAULT_DTYPES = ("float64", "int64", "bool", "str")  # NumPy infers these from the items


def format_value(value: Any, decimal_places: int | None = 4) -> str:
    """Format a packed or normalized value. With `decimal_places=None`, nothing is rounded.

    >>> format_value([2 / 3, {"$": "tuple", "items": [1]}])
    '[0.6667, (1,)]'
    """
    return PackedValueFormatter(decimal_places).repr(value)


def format_call(function_name: str, packed_arguments: list[Any]) -> str:
    """Return the Python source of a call to `function_name` with `packed_arguments`."""
    return f"{function_name}({format_value(packed_arguments, None)[1:-1]})"


class PackedValueFormatter(ValueFormatter):
    """Formats a tagged dict as the value that it stands for, without importing that type."""

    def __init__(self, decimal_places: int | None) -> None:
        super().__init__(lambda value: format_float(value, decimal_places))

    def repr_dict(self, value: dict[Any, Any], level: int) -> str:
        if TAG not in value:
            return super().repr_dict(value, level)
        tag, items = value[TAG], value["items"]
        match tag:
            case "dict":
                pairs = (
                    f"{format_value(tag_lists_as_tuples(key), None)}: {self.repr(item)}"
                    for key, item in items
                )
                return "{" + ", ".join(pairs) + "}"
            case "set":
                members = self.repr([tag_lists_as_tuples(item) for item in items])[1:-1]
                return "{" + members + "}" if items else "set()"
            case "tuple":
                return self.repr(tuple(items))
            case "array":
                return self.format_array(items, value["dtype"], tuple(value["shape"]))
            case "frozenset" | "bytes":
                return f"{tag}({self.repr(items)})"
            case _:  # the items are the arguments of a constructor, such as range
                return f"{tag}({self.repr(items)[1:-1]})"

    def format_array(self, items: Any, dtype: str, shape: tuple[int, ...]) -> str:
        """Return the source of a NumPy expression that creates this array."""
        if 0 in shape:
            return f'np.zeros({shape}, dtype="{dtype}")'
        dtype_argument = "" if dtype in DEFAULT_DTYPES else f', dtype="{dtype}"'
        return f"np.array({self.repr(items)}{dtype_argument})"


def format_float(value: float, decimal_places: int | None) -> str:
    """Format `value` rounded to `decimal_places`, or exactly if that is None.

    A magnitude below 0.01 is rounded to that many significant digits instead.
    """
    if decimal_places is None:
        return repr(value) if math.isfinite(value) else f'float("{value}")'
    if 0 < abs(value) < 0.01:
        return f"{value:.{decimal_places}g}"
    return repr(round(value, decimal_places) + 0.0)


def tag_lists_as_tuples(key: Any) -> Any:
    """Return the set member or dict key `key`, with each list in it tagged as a tuple.

    Normalization converts tuples to lists, but a list cannot be a set member or a dict key.
    """
    if isinstance(key, list):
        return make_tagged_dict("tuple", [tag_lists_as_tuples(item) for item in key])
    return key
