"""Recover source code from the namespace of a running interpreter, such as a notebook's kernel.

The sandbox runs source code in a separate process, so it needs the source of each answer and of
everything that the answer uses. A constant is written with its current value.
"""

import ast
import dis
import inspect
import linecache
import os
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from ..serialization import MAX_DEPTH, SerializationError, pack_value
from ..value_formatting import format_value
from .files import SourceFile
from .ipython_magics import translate_cell
from .statements import compile_node, get_first_line_number, try_parse_source

Namespace = Mapping[str, Any]

IMPORT_AND_FUNCTION_TYPES = (ast.Import, ast.ImportFrom, ast.FunctionDef)


@dataclass(frozen=True)
class NotebookSnapshot(SourceFile):
    """A notebook reconstructed from a running interpreter, with one cell per definition."""

    cells: tuple[tuple[str, str], ...] = ()  # (label, source)

    def get_code_cells(self) -> list[tuple[str, str]]:
        return list(self.cells)


class Definition(NamedTuple):
    """Source code that binds one name."""

    source: str
    dependencies: list[str]  # the global names that `source` reads


def extract_source_files(names: Iterable[str], namespace: Namespace) -> list[SourceFile]:
    """Return source files that recreate `names`, their dependencies and STUDENT_ID.

    The first is a snapshot of the definitions in `namespace`. The rest are the local modules that
    those definitions import.
    """
    labels_by_source: dict[str, str] = {}
    visited_names = set()
    files_by_path = {}

    def add_definition(name: str) -> None:
        """Record the definitions of `name` and its dependencies, and any local module it is from.

        Do nothing if `name` was already visited, or if the student did not define it.
        """
        if name in visited_names or not is_defined_by_student(name, namespace):
            return
        visited_names.add(name)
        definitions = {f"the cell that defines {name}": find_definition(name, namespace)}
        if not callable(namespace[name]) and not isinstance(namespace[name], ModuleType):
            # The value may have replaced a module or a function that an answer still needs.
            earlier = find_definition_in_history(name, namespace, IMPORT_AND_FUNCTION_TYPES)
            if earlier:
                definitions = {f"the cell that first defined {name}": earlier, **definitions}
        for label, definition in definitions.items():
            for dependency in definition.dependencies:  # first, as a default value may need it
                add_definition(dependency)
            labels_by_source.setdefault(definition.source, label)
        if path := find_local_module_path(namespace[name], namespace):
            with open(path, "rb") as file:
                files_by_path[path] = SourceFile(os.path.basename(path), file.read())

    for name in ["STUDENT_ID", *names]:
        add_definition(name)
    cells = tuple((label, source) for source, label in labels_by_source.items())
    snapshot = NotebookSnapshot("notebook.ipynb", "\n".join(labels_by_source).encode(), cells)
    return [snapshot, *files_by_path.values()]


def is_defined_by_student(name: str, namespace: Namespace) -> bool:
    """Whether `name` is in `namespace` with a value that IPython did not predefine."""
    if name not in namespace:
        return False
    predefined = namespace["get_ipython"]().user_ns_hidden if "get_ipython" in namespace else {}
    return name not in predefined or predefined[name] is not namespace[name]


def find_definition(name: str, namespace: Namespace) -> Definition:
    """Return a Definition that recreates the value of `name` in `namespace`.

    It is an import, an assignment of the current value, or the original statement. Raise ValueError
    if the original statement is needed and cannot be found.
    """
    value = namespace[name]
    if isinstance(value, ModuleType):
        return Definition(f"import {value.__name__} as {name}", [])
    if has_literal_repr(value):
        return Definition(f"{name} = {value!r}", [])
    if contains_only_data(value):  # it may have been mutated since the statement that created it
        with suppress(SerializationError):
            expression = format_value(pack_value(value), None)
            numpy_import = "import numpy as np\n" if "np." in expression else ""
            return Definition(f"{numpy_import}{name} = {expression}", [])
    module = sys.modules.get(getattr(value, "__module__", None) or "")
    original_name = getattr(value, "__name__", "")
    if module and module.__name__ != namespace.get("__name__"):
        public_module_name = module.__name__.lstrip("_")  # the module of operator.mul is _operator
        if getattr(module, original_name, None) is value:
            return Definition(f"from {public_module_name} import {original_name} as {name}", [])
    definition = find_function_definition(name, value) or find_definition_in_history(
        name, namespace
    )
    if definition is None:
        raise ValueError(
            f"the code that defines {name} cannot be found. "
            "Define it in a cell of its own, or in a file, and run that again."
        )
    return definition


def has_literal_repr(value: object) -> bool:
    """Whether `repr(value)` is a literal that evaluates to an equal value of the same type."""
    with suppress(Exception):  # repr and == may run the student's methods
        copy = ast.literal_eval(repr(value))
        return type(copy) is type(value) and bool(copy == value)
    return False


def contains_only_data(value: Any, depth: int = 0) -> bool:
    """Whether `value` is built only of scalars, lists, tuples, dicts and NumPy arrays.

    A NumPy scalar is accepted only inside a container, and nesting is limited to MAX_DEPTH.
    """
    cls = type(value)
    if cls in (list, tuple, dict):
        items = value.items() if cls is dict else value
        return depth < MAX_DEPTH and all(contains_only_data(item, depth + 1) for item in items)
    is_numpy = cls.__module__ == "numpy" and cls.__name__ != "matrix"
    if is_numpy and hasattr(cls, "tolist"):
        return depth > 0 or cls.__name__ == "ndarray"  # a NumPy scalar cannot have been mutated
    return cls in (int, float, str, bool, type(None))


def find_function_definition(name: str, value: Any) -> Definition | None:
    """Return the Definition for the top-level statement that binds `name` to the function `value`.

    Return None if `value` is not a Python function or no such statement is in its source file.
    """
    function = inspect.unwrap(value) if callable(value) else None
    if not isinstance(function, FunctionType):
        return None
    code = function.__code__
    source = read_source(code.co_filename)
    for node in parse_statements(source):
        contains_function = (
            get_first_line_number(node) <= code.co_firstlineno <= (node.end_lineno or 0)
        )
        if contains_function and name in collect_bound_names(node):
            return extract_definition(node, source)
    return None


def find_definition_in_history(
    name: str, namespace: Namespace, node_types: tuple[type[ast.stmt], ...] = (ast.stmt,)
) -> Definition | None:
    """Return the Definition for the last statement in IPython's history that binds `name`, or None.

    Only statements of `node_types` count. Without IPython, search the script of `namespace`.
    """
    if "get_ipython" in namespace:
        history = namespace["get_ipython"]().history_manager.input_hist_raw
    else:
        history = [read_source(namespace.get("__file__", ""))]
    for cell in reversed([cell for cell in history if name in cell]):
        lines, _ = translate_cell(cell)
        source = "\n".join(lines)
        for node in reversed(parse_statements(source)):
            if isinstance(node, node_types) and name in collect_bound_names(node):
                return extract_definition(node, source)
    return None


def read_source(filename: str) -> str:
    """Return the text of the file or executed IPython cell `filename`, or "" if unavailable."""
    linecache.checkcache(filename)
    return "".join(linecache.getlines(filename))


def parse_statements(source: str) -> list[ast.stmt]:
    """Return the top-level statements of `source`, or [] if it has a syntax error."""
    tree = try_parse_source(source, "<cell>")
    return tree.body if tree else []


def collect_bound_names(node: ast.stmt) -> list[str]:
    """Return the global names that the statement `node` binds, or [] if it cannot be compiled."""
    with suppress(SyntaxError):  # as for a top-level `await`
        instructions = dis.get_instructions(compile_node(node, "<cell>"))
        return [item.argval for item in instructions if item.opname == "STORE_NAME"]
    return []


def extract_definition(node: ast.stmt, source: str) -> Definition:
    """Return the Definition for the statement `node` in `source`.

    Its source is padded with leading blank lines, to preserve the original line numbers.
    """
    start = get_first_line_number(node) - 1
    statement_source = "\n".join(source.split("\n")[start : node.end_lineno])
    return Definition("\n" * start + statement_source, find_global_reads(statement_source))


def find_global_reads(source: str) -> list[str]:
    """Return the global names that `source` reads, including in its nested functions."""
    names = []
    queue = [compile(source, "<cell>", "exec", dont_inherit=True)]
    for code in queue:  # nested code objects extend the queue
        names += [
            instruction.argval
            for instruction in dis.get_instructions(code)
            if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME")
        ]
        queue += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return names


def find_local_module_path(value: Any, namespace: Namespace) -> str | None:
    """Return the path of the module that is or defines `value`, if it is in the working directory.

    Return None for any other module, and for the module that `namespace` belongs to.
    """
    module = value if isinstance(value, ModuleType) else inspect.getmodule(value)
    path = getattr(module, "__file__", None)
    if module is None or not path or module.__name__ == namespace.get("__name__"):
        return None
    return path if os.path.dirname(os.path.abspath(path)) == os.getcwd() else None
