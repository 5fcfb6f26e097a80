"""Collect the top-level statements that an answer depends on: functions and global values."""

import ast
import builtins
from collections import deque
from collections.abc import Collection
from typing import Any, NamedTuple

from ..sandbox.runtime.access_policy import TRUSTED_FILENAME
from ..sandbox.runtime.program import Program
from ..submission.statements import get_first_line_number
from .ast_utils import find_name_nodes, get_callee_name, get_variable_name

Namespace = dict[str, Any]


class ParsedStatement(NamedTuple):
    """A top-level statement's syntax tree, and the file or notebook cell that contains it."""

    cell: str
    node: ast.stmt


class TopLevelStatement(NamedTuple):
    """A statement that is executed again for every candidate."""

    node: ast.stmt
    cell: str
    namespace: Namespace  # the globals of its file
    source_lines: dict[int, str]  # by line number
    is_editable: bool
    given_names: list[str]  # the `@given` functions that it refers to
    aliases: list[tuple[Namespace, str]]  # each global name bound to the function it defines

    def get_source_segment(self, node: Any) -> str:
        """Return the original source text between the start and end locations of `node`."""
        line_numbers = range(node.lineno, node.end_lineno + 1)
        # Column offsets count UTF-8 bytes.
        lines = [self.source_lines[line_number].encode() for line_number in line_numbers]
        lines[-1] = lines[-1][: node.end_col_offset]
        return b"\n".join(lines)[node.col_offset :].decode()


def collect_dependencies(
    program: Program, definition: ParsedStatement, trusted_names: Collection[str]
) -> list[TopLevelStatement]:
    """Return `definition` and the statements that it transitively depends on, in source order.

    Dependencies that are unsafe to execute again are excluded. A statement that is first reached
    through one of `trusted_names`, directly or indirectly, is not editable.
    """
    is_editable = {definition: True}
    queue = deque([definition])
    while queue:
        statement = queue.popleft()
        for name in find_name_nodes(statement.node, context=ast.Load):
            dependency = locate_global_binding(program, statement.cell, name.id)
            if dependency and dependency not in is_editable:
                is_editable[dependency] = is_editable[statement] and name.id not in trusted_names
                queue.append(dependency)
    nodes = [statement.node for file in program.files for statement in file.statements]
    indexes = {node: index for index, node in enumerate(nodes)}
    # A function whose syntax error was corrected is not among `nodes`, and is executed last.
    statements = sorted(is_editable, key=lambda statement: indexes.get(statement.node, len(nodes)))
    return [
        build_top_level_statement(program, statement, is_editable[statement])
        for statement in statements
    ]


def build_top_level_statement(
    program: Program, statement: ParsedStatement, is_editable: bool
) -> TopLevelStatement:
    """Return `statement` with the source text and the bindings needed to execute it again."""
    cell, node = statement
    file = program.files_by_cell[cell]
    lines = file.cells[cell].split("\n")
    line_numbers = range(get_first_line_number(node), (node.end_lineno or node.lineno) + 1)
    names = dict.fromkeys(name.id for name in find_name_nodes(node))
    return TopLevelStatement(
        node=node,
        cell=cell,
        namespace=file.namespace,
        source_lines={line_number: lines[line_number - 1] for line_number in line_numbers},
        is_editable=is_editable,
        given_names=[name for name in names if is_given_function(file.namespace.get(name))],
        aliases=find_aliases(program, file.namespace.get(getattr(node, "name", ""))),
    )


def is_given_function(value: object) -> bool:
    """Whether `value` is a `@given` function, judged by the file name of its code object."""
    code = getattr(value, "__code__", None)
    return code is not None and code.co_filename == TRUSTED_FILENAME


def find_aliases(program: Program, function: object) -> list[tuple[Namespace, str]]:
    """Return (namespace, name) for each global bound to `function`; [] if `function` is None."""
    return [
        (file.namespace, name)
        for file in program.files
        for name, value in file.namespace.items()
        if function is not None and value is function
    ]


def locate_function_definition(program: Program, function: object) -> ParsedStatement | None:
    """Return the statement that defines `function`, or None if it is not in the submission."""
    statement = program.find_definition(function)
    return ParsedStatement(statement.cell, statement.node) if statement and statement.node else None


def locate_global_binding(program: Program, cell: str, name: str) -> ParsedStatement | None:
    """Return the top-level statement that defines the value of `name` in the file of `cell`.

    Return None if there is no such statement, or if executing it again is unsafe. A function or
    class definition is safe. An assignment is safe if it is the only binding of `name`,
    `is_reexecutable_assignment` accepts it, and no other statement appears to mutate the value.
    """
    file = program.files_by_cell[cell]
    value = file.namespace.get(name)
    if callable(value) and (definition := locate_function_definition(program, value)):
        return definition
    bindings = [
        ParsedStatement(statement.cell, statement.node)
        for statement in file.statements
        if statement.node and name in statement.bound_names
    ]
    if not bindings or name not in file.namespace:
        return None
    binding = bindings[-1]
    if isinstance(binding.node, ast.FunctionDef | ast.ClassDef):
        return binding
    if len(bindings) > 1 or not is_reexecutable_assignment(binding.node):
        return None
    # Another statement may mutate the value, and that statement would not be executed again.
    may_be_mutated = any(
        isinstance(node, ast.Attribute | ast.Subscript) and get_variable_name(node.value) == name
        for statement in file.statements
        if statement.node and not statement.bound_names
        for node in ast.walk(statement.node)
    )
    return None if may_be_mutated else binding


def is_reexecutable_assignment(statement: ast.stmt) -> bool:
    """Whether `statement` is a plain assignment that is assumed safe to execute again.

    Each function or method that it calls by name must have the name of a built-in other than
    `open`.
    """
    callee_names = filter(None, map(get_callee_name, ast.walk(statement)))
    return isinstance(statement, ast.Assign) and all(
        hasattr(builtins, name) and name != "open" for name in callee_names
    )
