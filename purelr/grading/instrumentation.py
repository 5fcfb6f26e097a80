"""Rewrite a syntax tree to call a hook in each iteration of a loop, and each call of a `def`.

A hook that raises once a budget is used up ends code that would not terminate. A trace function
cannot do this: Python removes it when it raises, so a loop with a bare `except` would continue.
"""

import ast
from typing import Any, TypeVar

Node = TypeVar("Node", bound=ast.AST)


def instrument_tree(node: Node, hook_name: str) -> Node:
    """Return a copy of the tree under `node`, with `instrument_node` applied to every node."""

    def instrument_field(value: Any) -> Any:
        """Return a node's field `value`, with each subtree in it instrumented."""
        if isinstance(value, list):
            return [instrument_field(item) for item in value]
        return instrument_tree(value, hook_name) if isinstance(value, ast.AST) else value

    fields = {name: instrument_field(value) for name, value in ast.iter_fields(node)}
    return instrument_node(replace_fields(node, **fields), hook_name)


def instrument_node(node: Node, hook_name: str) -> Node:
    """Return a copy of `node` that calls `hook_name()` at the start of each iteration or call.

    Only `for`, `while`, `def` and comprehension nodes are instrumented. Any other node is returned
    unchanged. The hook must return True, because in a comprehension it is a condition.
    """
    if isinstance(node, ast.comprehension):
        return replace_fields(node, ifs=[make_hook_call(hook_name, node.iter), *node.ifs])
    if isinstance(node, ast.For | ast.While | ast.FunctionDef):
        body = node.body
        has_docstring = isinstance(node, ast.FunctionDef) and ast.get_docstring(node, False)
        index = 1 if has_docstring else 0
        neighbour = body[min(index, len(body) - 1)]
        call = ast.copy_location(ast.Expr(make_hook_call(hook_name, neighbour)), neighbour)
        return replace_fields(node, body=[*body[:index], call, *body[index:]])
    return node


def make_hook_call(hook_name: str, neighbour: ast.AST) -> ast.expr:
    """Return the expression `hook_name()`, at the source location of `neighbour`."""
    name = ast.copy_location(ast.Name(hook_name, ast.Load()), neighbour)
    return ast.copy_location(ast.Call(name, [], []), neighbour)


def replace_fields(node: Node, **fields: Any) -> Node:
    """Return a shallow copy of `node` with new values for `fields`."""
    copy = type(node).__new__(type(node))
    vars(copy).update(vars(node), **fields)
    return copy
