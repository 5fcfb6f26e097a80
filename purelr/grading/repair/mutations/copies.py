"""Mutation operators that copy or recreate a value that must not be shared."""

import ast
from collections.abc import Iterator

from ..ast_utils import (
    Replacement,
    copy_node,
    get_first_statement,
    get_variable_name,
    is_call_to,
)
from ..fitness import MUTATES_ARGUMENTS
from ..profiling import UNKNOWN_TYPE, RuntimeType
from .insertions import get_modified_variable_name
from .sites import Mutation, Site

# Hints for the student.
MISSING_COPY = "This line needs a copy of the list. Without one, two names mean the same list."
SHALLOW_COPY = "This line must copy each row too. A copy of the outer list still shares its rows."
EXHAUSTED_ITERATOR = "This line makes an iterator, which can be read only once. You need a list."
MUTATED_ARGUMENT = "This line changes a list that the caller gave you. Work on a copy."
SHARED_GLOBAL = "This line belongs inside the function. Here it runs only once, not at each call."
SHARED_DEFAULT = "This default value is made only once, so every call shares it."


def insert_copy(site: Site[ast.expr]) -> Iterator[Mutation]:
    """Copy a container that is stored or passed on, or convert an iterator: `xs` → `list(xs)`."""
    node, value_type, parent = site.node, site.type, site.parent
    if not value_type.depth or not site.is_used_as_value:
        return
    is_retained = isinstance(parent, (ast.Assign, ast.Tuple, ast.For, ast.ListComp))
    is_retained |= is_call_to(parent, "append", *site.context.helper_arities)
    cost = 2.5 if site.context.fitness == MUTATES_ARGUMENTS else 3.3
    if value_type.container == "iterator":
        yield site.make_rewrite(3.5, EXHAUSTED_ITERATOR, "list(_0)")
    elif is_retained and isinstance(node, (ast.Name, ast.Subscript)):
        yield site.make_rewrite(cost, MISSING_COPY, format_copy_expressions("_0", value_type)[0])
    if is_retained and value_type.depth == 2 and not value_type.is_array:
        original = copy_node(unwrap_shallow_copy(node))
        yield site.make_rewrite(cost + 0.3, SHALLOW_COPY, "[list(row) for row in _1]", original)


def unwrap_shallow_copy(node: ast.expr) -> ast.expr:
    """Return the `xs` of `xs[:]`, `list(xs)`, `copy(xs)` or `xs.copy()`, or else `node` itself."""
    match node:
        case ast.Subscript(value=original, slice=ast.Slice()):
            return original
        case ast.Call(args=[original, *_]) | ast.Call(func=ast.Attribute(value=original)):
            return original if is_call_to(node, "list", "copy") else node
    return node


def format_copy_expressions(source: str, container_type: RuntimeType) -> list[str]:
    """Return the source text of expressions that copy the container `source`, shallowest first."""
    if container_type.container not in ("list", "tuple"):
        return [f"{source}.copy()"]
    return [f"list({source})", f"[list(row) for row in {source}]"][: container_type.depth]


def copy_arguments_on_entry(site: Site[ast.stmt]) -> Iterator[Mutation]:
    """If the statement modifies a container, copy container arguments on entry to the function.

    Each mutation copies one argument. If there are several, a further mutation copies them all.
    """
    modified_name = get_modified_variable_name(site.node)
    if (
        not site.enclosing_function
        or not site.variable_types.get(modified_name, UNKNOWN_TYPE).depth
    ):
        return
    first = get_first_statement(site.enclosing_function)
    types = site.get_local_types(first)
    copies_by_parameter = {
        name: format_copy_expressions(name, types[name])
        for name in site.parameter_names
        if types.get(name, UNKNOWN_TYPE).depth
    }
    cost = 3.2 if site.context.fitness == MUTATES_ARGUMENTS else 4.2
    if len(copies_by_parameter) > 1:
        lines = "".join(f"{name} = {copies[-1]}\n" for name, copies in copies_by_parameter.items())
        yield site.make_insertion(cost + 2, MUTATED_ARGUMENT, first, f"{lines}_0")
    for name, copies in copies_by_parameter.items():
        for depth, copy in enumerate(copies):
            penalty = 0.3 * depth + (0 if name == modified_name else 1)
            yield site.make_insertion(
                cost + penalty, MUTATED_ARGUMENT, first, f"{name} = {copy}\n_0"
            )


def move_global_into_function(site: Site[ast.stmt]) -> Iterator[Mutation]:
    """If the statement modifies a global, move that global's assignment into the function."""
    name, context = get_modified_variable_name(site.node), site.context
    if (
        not site.enclosing_function
        or name not in context.global_types
        or name in site.parameter_names
    ):
        return
    first = get_first_statement(site.enclosing_function)
    declarations = [node for node in site.enclosing_function.body if isinstance(node, ast.Global)]
    for root_index, root in enumerate(context.roots):
        if isinstance(root, ast.Assign) and get_variable_name(root.targets[0]) == name:
            template = "_1" if first in declarations else "_1\n_0"
            insertion = Replacement(first, template, (copy_node(root),))
            deletions = [
                Replacement(node, "") for node in [root, *declarations] if node is not first
            ]
            replacements = insertion, *deletions
            yield Mutation(2.5, SHARED_GLOBAL, replacements, root_index, (root.lineno,), "move")


def replace_mutable_default(site: Site[ast.FunctionDef]) -> Iterator[Mutation]:
    """Replace a list or dictionary default by None, and create the value in the function body."""
    signature = site.node.args
    for parameter, default in zip(signature.args[::-1], signature.defaults[::-1], strict=False):
        if isinstance(default, (ast.List, ast.Dict)):
            template = f"if {parameter.arg} is None:\n {parameter.arg} = _1\n_0"
            creation = Replacement(get_first_statement(site.node), template, (copy_node(default),))
            yield site.make_mutation(
                2, SHARED_DEFAULT, creation, Replacement(default, "None"), action="move"
            )


MUTATION_OPERATORS = [
    (ast.expr, insert_copy),
    (ast.stmt, copy_arguments_on_entry),
    (ast.stmt, move_global_into_function),
    (ast.FunctionDef, replace_mutable_default),
]
