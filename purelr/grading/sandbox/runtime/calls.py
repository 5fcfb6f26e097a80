"""Call a function on one case. Reference solutions, mutants and answers are all called this way."""

from __future__ import annotations

from ...serialization import (
    SerializationError,
    are_arguments_unchanged,
    normalize_result,
    unpack_value,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ...outcome import ExceptionInfo, Outcome

    ExceptionInfoBuilder = Callable[[BaseException], ExceptionInfo]


def call_function(
    function: Callable[..., object],
    packed_arguments: list[Any],
    in_place: bool = False,
    compares_arguments: bool = False,
    exception_info_builder: ExceptionInfoBuilder | None = None,
    caught_type: type[BaseException] = Exception,
) -> Outcome:
    """Call `function` on a fresh copy of `packed_arguments`, and return the outcome.

    The outcome flags mutated arguments unless `in_place` or `compares_arguments` is set. With
    `compares_arguments`, its value is the argument list after the call. An exception of
    `caught_type` becomes an outcome too, with details from `exception_info_builder` if provided.
    """
    arguments = unpack_value(packed_arguments)
    try:
        result = function(*arguments)
        outcome: Outcome = {"value": normalize_result(arguments if compares_arguments else result)}
        if hasattr(result, "__next__"):
            outcome["is_iterator"] = True
        may_mutate = in_place or compares_arguments
        if not may_mutate and not are_arguments_unchanged(arguments, packed_arguments):
            outcome["mutates_arguments"] = True
        return outcome
    except SerializationError as error:
        return {"unsupported": str(error)}
    except caught_type as error:
        builtin_type = next(cls for cls in type(error).__mro__ if cls.__module__ == "builtins")
        if exception_info_builder is None:
            return {"raises": builtin_type.__name__}
        return {"raises": builtin_type.__name__, "exception": exception_info_builder(error)}
