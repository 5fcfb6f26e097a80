"""Record each global that a later statement of a student's file rebinds.

A draft below an answer, or `math = [71, 64]` at the end of a notebook, changes what a correct
function does. The earlier values are kept, so that the answer can be run with them too. Arrays
and containers are not kept, because they may be large. For those, the file is loaded again.
"""

from __future__ import annotations

import ast
import builtins
from types import CodeType, ModuleType

from .access_policy import ABSENT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator
    from typing import Any

    from ...submission.statements import Statement
    from .access_policy import Patch

CALL = "__call__"  # the attribute that a call of a name needs
SCALAR_TYPES = frozenset({int, float, str, bool, type(None)})


class Rebinding:
    """One statement's replacement or deletion of the value of a global."""

    def __init__(
        self, name: str, old_value: Any, old_location: str, statement_index: int, location: str
    ) -> None:
        self.name, self.old_value = name, old_value
        self.old_location = old_location  # of the statement that bound it, or "" for a built-in
        self.statement_index, self.location = statement_index, location


class BindingHistory:
    """The rebindings in one module, of the exercises and of the globals that functions read."""

    def __init__(
        self, module: ModuleType, statements: list[Statement], exercise_names: Collection[str]
    ) -> None:
        self.module, self.namespace = module, vars(module)
        self.statements, self.exercise_names = statements, exercise_names
        self.rebindings: list[Rebinding] = []
        self.locations: dict[str, str] = {}  # of the statement that last bound each name
        # The index of the statement that first bound data to each name.
        self.data_indexes: dict[str, int] = {}
        self.readers: dict[str, list[Statement]] | None = None  # computed on first use

    def get_values(self, statement: Statement) -> dict[str, Any]:
        """Return the current value, or ABSENT, of each global that `statement` may bind."""
        names = statement.code.co_names if statement.code else ()
        return {name: self.namespace.get(name, ABSENT) for name in names}

    def record_changes(self, statement_index: int, old_values: dict[str, Any]) -> None:
        """Record how the globals differ from `old_values`, which precede the statement."""
        location = self.statements[statement_index].location
        for name, old_value in old_values.items():
            new_value = self.namespace.get(name, ABSENT)
            if new_value is old_value:
                continue
            if is_data(new_value):
                self.data_indexes.setdefault(name, statement_index)
            if old_value is ABSENT and name in vars(builtins):
                old_value = self.namespace["__builtins__"][name]
            is_kept = old_value is not ABSENT and not is_data(old_value)
            if is_kept and (name in self.exercise_names or self.find_readers(name)):
                old_location = self.locations.get(name, "")
                self.rebindings.append(
                    Rebinding(name, old_value, old_location, statement_index, location)
                )
            self.locations[name] = location

    def find_readers(self, name: str) -> list[Statement]:
        """Return the statements that define a function which may read the global `name`."""
        if self.readers is None:
            self.readers = {}
            for statement in self.statements:
                for read_name in set(iter_nested_globals(statement.code)):
                    self.readers.setdefault(read_name, []).append(statement)
        return self.readers.get(name, [])

    def find_later_uses(self, definition: Statement, names: set[str]) -> list[tuple[int, str]]:
        """Return (index, name) for each statement after `definition` that may change data.

        That is each one that mentions one of `names`, after data was first bound to that name.
        """
        data_names = sorted(names & self.data_indexes.keys())
        if not data_names or definition not in self.statements:
            return []
        start = self.statements.index(definition) + 1
        uses = {
            index: name
            for index, statement in enumerate(self.statements[start:], start)
            for name in data_names
            if statement.code
            and name in statement.code.co_names
            and index > self.data_indexes[name]
        }
        return list(uses.items())

    def restore_unusable_names(self) -> list[Rebinding]:
        """Undo each rebinding that leaves a module or function unusable, and return those undone.

        After `sum = 0` or `math = [71, 64]`, a function that has `sum(xs)` or `math.sqrt` can only
        fail. So the last value that supports all such uses is restored.
        """
        # A function may bind a global too, and no statement then mentions its name.
        unrecorded = [
            Rebinding(name, self.namespace["__builtins__"][name], "", -1, "A function")
            for name in vars(builtins).keys() & self.namespace.keys() - self.locations.keys()
            if not name.startswith("_") and self.find_readers(name)
        ]
        restored = []
        attributes_by_name: dict[str, set[str]] = {}
        for rebinding in [*reversed(self.rebindings), *unrecorded]:
            name, old_value = rebinding.name, rebinding.old_value
            if type(old_value) in SCALAR_TYPES:
                continue
            if name not in attributes_by_name:
                attributes_by_name[name] = find_required_attributes(name, self.find_readers(name))
            attributes = attributes_by_name[name]
            is_usable = has_attributes(self.namespace.get(name), attributes)
            if not is_usable and has_attributes(old_value, attributes):
                self.namespace[name] = old_value
                restored.append(rebinding)
        return restored

    def make_rollback_patches(self, statement_index: int) -> list[Patch]:
        """Return patches that undo every rebinding from the statement `statement_index` onward."""
        old_values = {
            rebinding.name: rebinding.old_value
            for rebinding in reversed(self.rebindings)
            if rebinding.statement_index >= statement_index
        }
        return [(self.module, name, value) for name, value in old_values.items()]


def is_data(value: object) -> bool:
    """Whether `value` is an object that may be large or be mutated, such as a list or an array."""
    is_code = callable(value) or issubclass(type(value), ModuleType)
    return not is_code and value is not ABSENT and type(value) not in SCALAR_TYPES


def iter_nested_globals(code: CodeType | None) -> Iterator[str]:
    """Yield the global and attribute names in the functions that `code` defines, at any depth."""
    for function in code.co_consts if code else ():
        if isinstance(function, CodeType):
            local_names = {*function.co_varnames, *function.co_cellvars, *function.co_freevars}
            yield from set(function.co_names) - local_names
            yield from iter_nested_globals(function)


def find_required_attributes(name: str, statements: list[Statement]) -> set[str]:
    """Return the attributes of `name` that `statements` use. A call of `name` uses CALL.

    Return none if a statement uses `name` only as a plain value, since it may need the new one.
    """
    all_attributes = set()
    for statement in statements:
        attributes, is_read = set(), False
        for node in ast.walk(statement.node) if statement.node else ():
            match node:
                case ast.Call(func=ast.Name(id=used_name)) if used_name == name:
                    attributes.add(CALL)
                case ast.Attribute(ast.Name(id=used_name), attribute) if used_name == name:
                    attributes.add(attribute)
                case ast.Name(id=used_name, ctx=ast.Load()) if used_name == name:
                    is_read = True
        if is_read and not attributes:
            return set()
        all_attributes |= attributes
    return all_attributes


def has_attributes(value: object, attributes: set[str]) -> bool:
    """Whether `value` has all of `attributes`. False if a student's `__getattr__` raises."""
    try:
        return all(hasattr(value, attribute) for attribute in attributes)
    except Exception:
        return False
