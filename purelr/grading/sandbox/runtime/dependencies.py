"""Find the exercises that a student's function calls, and substitute references for them."""

from __future__ import annotations

from contextlib import suppress
from itertools import islice
from types import CodeType, FunctionType, MethodType, ModuleType

from .access_policy import STUDENT_MODULE_PREFIX
from .bindings import SCALAR_TYPES
from .program import get_parameter_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from .program import Program

MAX_OBJECTS = 2000  # per function, so that a large table of data is not traversed
MAX_ITEMS = 100  # per container
WRAPPER_ATTRIBUTES = ("__wrapped__", "func", "args", "pyfunc", "__func__")


def find_referenced_names(program: Program, function: Any) -> set[str]:
    """Return the global names that `function` refers to, directly or through other objects.

    An exercise is also recognized under another name, as after `g = np.vectorize(f)`, or as an
    item of a container.
    """
    reached_by_id = {id(function): function}  # the references keep the ids unique
    names = set()
    queue = [function]
    for current in islice(queue, MAX_OBJECTS):  # referenced objects extend the queue
        referents = []
        with suppress(Exception):  # it may run a method of the student's
            referents = get_referenced_objects(current)
        if type(current) is FunctionType and program.is_student_or_trusted_code(current.__code__):
            code_names = list(iter_names_and_strings(current.__code__))
            names.update(code_names)
            referents += map(current.__globals__.get, code_names)
        for referent in referents:
            if type(referent) not in SCALAR_TYPES and id(referent) not in reached_by_id:
                reached_by_id[id(referent)] = referent
                queue.append(referent)
    del reached_by_id[id(function)]
    return names | {
        name
        for file in program.files
        for name in program.exercises
        if id(file.namespace.get(name)) in reached_by_id
    }


def iter_names_and_strings(code: CodeType) -> Iterator[str]:
    """Yield the names in `code` and its nested functions, and strings as in `globals()["f"]`."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from iter_names_and_strings(constant)
        elif isinstance(constant, str) and "globals" in code.co_names:
            yield constant


def get_referenced_objects(value: Any) -> list[Any]:
    """Return the objects through which `value` may call other functions.

    These are the items of a container, the members of a student's class or instance, or a
    callable's wrapped functions, default arguments and closure.
    """
    if isinstance(value, ModuleType):
        return []
    if isinstance(value, list | tuple | set | frozenset | dict):
        return list(islice(dict.values(value) if isinstance(value, dict) else value, MAX_ITEMS))
    if isinstance(value, type):
        return [*vars(value).values(), *value.__bases__] if is_student_class(value) else []
    if is_student_class(type(value)) or type(value).__name__ == "SimpleNamespace":
        return [type(value), *getattr(value, "__dict__", {}).values()]
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    objects = [getattr(value, name, None) for name in WRAPPER_ATTRIBUTES if callable(value)]
    if isinstance(value, FunctionType):
        objects += [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
        objects += map(get_cell_contents, value.__closure__ or ())
    return objects


def is_student_class(cls: type) -> bool:
    return str(cls.__module__).startswith((STUDENT_MODULE_PREFIX, "__main__"))


def get_cell_contents(cell: Any) -> Any:
    """Return the value in a closure's `cell`, or None if it is empty."""
    try:
        return cell.cell_contents
    except ValueError:
        return None


def adapt_signature(reference: Any, answer: Any) -> Any:
    """Return a function that calls `reference`, and accepts the calls that `answer` accepts.

    A student may rename the parameters of `answer`, give them defaults, or add optional ones.
    """
    answer = getattr(answer, "__wrapped__", answer)
    if not isinstance(answer, FunctionType):
        return reference
    names, reference_names = get_parameter_names(answer), get_parameter_names(reference)
    if set(names) == set(reference_names):  # a keyword then means the same in both
        names = reference_names
    # The answer's fault may be a default value, so those of the reference take precedence.
    defaults = get_defaults(answer, get_parameter_names(answer))
    defaults |= get_defaults(reference, [*names, *reference_names][: len(reference_names)])

    def call_reference(*args: Any, **kwargs: Any) -> Any:
        values = defaults | dict(zip(names, args, strict=False)) | kwargs
        is_accepted = len(args) <= len(names) and kwargs.keys() <= set(names[len(args) :])
        if not is_accepted or len(names) < len(reference_names) or set(names) - values.keys():
            return reference(*args, **kwargs)
        extra_names = names[len(reference_names) :]
        if any(name not in defaults or values[name] != defaults[name] for name in extra_names):
            return reference(*args, **kwargs)  # what such an argument means is unknown
        return reference(*[values[name] for name in names[: len(reference_names)]])

    vars(call_reference)["__wrapped__"] = answer  # for another file that imports this function
    return call_reference


def get_defaults(function: FunctionType, parameter_names: list[str]) -> dict[str, Any]:
    """Return the default values of `function`, keyed by the last of `parameter_names`."""
    return dict(zip(parameter_names[::-1], (function.__defaults__ or ())[::-1], strict=False))
