"""Find the imports, constants and helpers that a function uses, so that it can run elsewhere."""

import ast
import dis
import re
import sys
from collections import deque
from collections.abc import Container, Iterable
from functools import cache
from importlib.util import find_spec
from types import CodeType, FunctionType, ModuleType
from typing import Any

from ..serialization import SerializationError, pack_value
from ..value_formatting import format_value
from .assignment import DecoratedFunction, Function
from .source_inspection import get_source, parse_function_definitions

FUTURE_IMPORT = "from __future__ import annotations"  # so that a type hint needs no import
NUMPY_IMPORT = "import numpy as np"


def build_standalone_source(function: Function, defined_names: Iterable[str] = ()) -> str:
    """Return source code that defines `function` and the imports, constants and helpers it uses.

    Dependencies whose names are in `defined_names` are excluded.
    """
    statements = build_dependency_statements([function], [function.__name__, *defined_names])
    return "\n".join([FUTURE_IMPORT, *statements.values(), get_source(function).code])


def build_dependency_statements(
    functions: Iterable[Function], defined_names: Iterable[str] = ()
) -> dict[str, str]:
    """Map each global name that `functions` use, transitively, to a statement that defines it.

    Each statement follows those that it depends on. Names in `defined_names` are excluded.
    """
    visited_names = set(defined_names)
    statements: dict[str, str] = {}

    def add_dependencies(caller: Function) -> None:
        """Add the statements for the globals of `caller` to `statements`, depth first."""
        for name, value in find_used_globals(caller).items():
            if name in visited_names:
                continue
            visited_names.add(name)
            if callee := resolve_callee(value, caller):
                add_dependencies(callee)
                statements[name] = get_source(callee).code
            else:
                statements.update(build_binding_statements(name, value, caller))

    for function in functions:
        add_dependencies(function)
    return statements


def build_binding_statements(name: str, value: Any, caller: Function) -> dict[str, str]:
    """Return the import or assignment that binds `name` to `value`, a global of `caller`.

    The statements are keyed by the name that they bind, and include an import of NumPy if `value`
    contains an array. Raise ValueError if `value` is a callable from the module of `caller`.
    """
    if isinstance(value, ModuleType):
        return {name: f"import {format_import_alias(value.__name__, name)}"}
    if callable(value):
        module_name = getattr(value, "__module__", None) or type(value).__module__
        if module_name == caller.__module__:
            raise ValueError(
                f"{caller.__name__} uses {name}, which is a class or an object of this file. "
                "Use functions, lists and dicts instead"
            )
        module_name = module_name.lstrip("_")  # operator.mul.__module__ is "_operator"
        return {name: f"from {module_name} import {format_import_alias(value.__name__, name)}"}
    try:
        expression = format_value(pack_value(value), None)
    except SerializationError:
        expression = repr(value)
    imports = {"np": NUMPY_IMPORT} if re.search(r"\bnp\.(array|zeros)\(", expression) else {}
    return {**imports, name: f"{name} = {expression}"}


def format_import_alias(original_name: str, alias: str) -> str:
    """Return "original_name as alias", or only the name if the two are equal."""
    return alias if original_name == alias else f"{original_name} as {alias}"


def is_import_statement(statement: str) -> bool:
    return statement.startswith(("import ", "from "))


def find_callees(function: Function, leaf_names: Container[str] = ()) -> dict[str, Function]:
    """Return the other decorated functions and helpers that `function` uses, by name.

    The search is transitive, except through a function whose name is in `leaf_names`. Any reference
    to a function counts as a use, even without a call.
    """
    callees: dict[str, Function] = {}
    pending_callers = deque([function])
    while pending_callers:
        caller = pending_callers.popleft()
        for name, value in find_used_globals(caller).items():
            callee = resolve_callee(value, caller)
            if callee and callee is not function and name not in callees:
                callees[name] = callee
                if name not in leaf_names:
                    pending_callers.append(callee)
    return callees


def resolve_callee(value: object, caller: Function) -> Function | None:
    """Return the instructor's function that `value`, a global of `caller`, refers to, or None.

    A DecoratedFunction is unwrapped. A plain function counts only if it is defined in the same
    module as `caller`.
    """
    if isinstance(value, DecoratedFunction):
        return value.function
    if isinstance(value, FunctionType) and value.__globals__ is caller.__globals__:
        return value
    return None


def find_used_globals(function: Function) -> dict[str, object]:
    """Return the globals that the body and the default values of `function` use, by name."""
    names = find_global_names(function.__code__)
    if function.__defaults__ or function.__kwdefaults__:
        names = names + find_signature_globals(function, only_defaults=True)
    return {name: function.__globals__[name] for name in names if name in function.__globals__}


@cache
def find_global_names(code: CodeType) -> list[str]:
    """Return the global names that `code` and its nested code objects load, store or delete."""
    names = [
        instruction.argval
        for instruction in dis.get_instructions(code)
        if "GLOBAL" in instruction.opname
    ]
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names += find_global_names(constant)
    return names


def find_signature_globals(function: Function, only_defaults: bool = False) -> list[str]:
    """Return the sorted names of the globals in the default values and type hints of `function`.

    With `only_defaults`, the type hints are ignored.
    """
    [definition] = parse_function_definitions(get_source(function).signature + "    pass").values()
    defaults = [*definition.args.defaults, *filter(None, definition.args.kw_defaults)]
    roots = defaults if only_defaults else [definition]
    names = {node.id for root in roots for node in ast.walk(root) if isinstance(node, ast.Name)}
    return sorted(names & function.__globals__.keys())


def find_imported_modules(function: Function) -> list[str]:
    """Return the sorted top-level modules that `function` and its helpers depend on.

    This covers imports in their bodies, and the module-level imports that they use.
    """
    module_names = []
    for node in ast.walk(ast.parse(build_standalone_source(function).removeprefix(FUTURE_IMPORT))):
        match node:
            case ast.Import(names=aliases):
                module_names += [alias.name for alias in aliases]
            case ast.ImportFrom(module=str(module_name)):
                module_names.append(module_name)
    return sorted({name.partition(".")[0] for name in module_names})


def find_module_origin(module_name: str) -> str | None:
    """Return the path of a top-level module, or None if it is not installed.

    For a module that has no file, the result is "", "built-in" or "frozen".
    """
    if module_name in sys.modules:  # find_spec raises for a loaded module without a __spec__
        return getattr(sys.modules[module_name], "__file__", None) or ""
    module_spec = find_spec(module_name)
    return (module_spec.origin or "") if module_spec else None
