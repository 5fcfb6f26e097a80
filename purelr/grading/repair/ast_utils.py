"""Query syntax trees, and make modified copies that share every unchanged subtree.

New code is written as a template: Python source in which `_0` stands for the replaced node, and
`_1`, `_2`, … for other nodes. For example, `_0 / len(xs)` divides an expression by a length.
"""

import ast
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeGuard, TypeVar

from ..instrumentation import replace_fields

Node = TypeVar("Node", bound=ast.AST)
ParentMap = dict[ast.AST, ast.AST]
TemplateArgument = ast.AST | Sequence[ast.stmt] | None

PLACEHOLDERS = {f"_{index}": index for index in range(10)}
LOCATION_FIELDS = ("lineno", "col_offset", "end_lineno", "end_col_offset")
# Operators and contexts have no children, and the parser shares one instance of each class.
SINGLETON_NODES = (ast.expr_context, ast.operator, ast.boolop, ast.unaryop, ast.cmpop)
COMPREHENSIONS = (ast.ListComp, ast.GeneratorExp, ast.SetComp, ast.DictComp)
LOOPS = (ast.For, ast.While)


class Replacement(NamedTuple):
    """Replaces `node` by `template`, with `arguments` for the placeholders `_1`, `_2`, …."""

    node: ast.AST
    template: str  # empty to delete a statement
    arguments: tuple[TemplateArgument, ...] = ()


def map_children(node: Node, transform: Callable[[Any], Any]) -> Node:
    """Return `node` with `transform` applied to each child, copying `node` only if one changes.

    For a child in a list field, `transform` may return a list of any length, which is spliced in. A
    body that becomes empty is replaced by `pass`.
    """
    changed_fields: dict[str, Any] = {}
    for field in node._fields:
        old = getattr(node, field, None)
        if not old or type(old) is str:
            continue
        if type(old) is list:
            new: Any = []
            for item in old:
                result = transform(item) if is_subtree(item) else item
                new += result if type(result) is list else [result]
            if not new and field == "body":
                new = [ast.copy_location(ast.Pass(), old[0])]
        else:
            new = transform(old) if is_subtree(old) else old
        if new is not old and new != old:
            changed_fields[field] = new
    return replace_fields(node, **changed_fields) if changed_fields else node


def is_subtree(value: object) -> bool:
    """Whether `value` is a syntax tree node other than an operator or an expression context."""
    return isinstance(value, ast.AST) and not isinstance(value, SINGLETON_NODES)


def get_children(node: ast.AST) -> list[ast.AST]:
    """Return the direct children of `node`, without operators and contexts."""
    return [child for child in ast.iter_child_nodes(node) if not isinstance(child, SINGLETON_NODES)]


def get_child_expressions(node: ast.AST) -> list[ast.expr]:
    return [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]


def copy_node(node: Node) -> Node:
    """Return a shallow copy of `node`, to which a Replacement of the original does not apply."""
    return replace_fields(node)


def copy_tree(node: Node) -> Node:
    """Return a deep copy of `node` that shares no subtree, except operators and contexts."""
    with_copied_children: Node = map_children(node, copy_tree)
    return copy_node(with_copied_children)


def build_parent_map(roots: Iterable[ast.AST]) -> ParentMap:
    """Return the parent of each descendant of `roots`, excluding operators and contexts."""
    parents: ParentMap = {}
    stack = list(roots)
    while stack:
        node = stack.pop()
        for child in get_children(node):
            parents[child] = node
            stack.append(child)
    return parents


def apply_replacements(
    roots: Sequence[ast.stmt], parents: ParentMap, replacements: Iterable[Replacement]
) -> list[ast.stmt]:
    """Return `roots` with `replacements` applied, without modifying the original trees.

    Replacements may be nested. Unchanged subtrees are shared, and a deleted root becomes `pass`.
    """
    replacements_by_node = {replacement.node: replacement for replacement in replacements}
    ancestors: set[ast.AST] = set()
    for node in replacements_by_node:
        while node in parents:
            node = parents[node]
            ancestors.add(node)

    def rebuild_subtree(node: Any) -> Any:
        """Return `node`, a node or a statement list, with all replacements in it applied."""
        if type(node) is list:
            return map_children(ast.Module(node, []), rebuild_subtree).body
        is_new = node not in parents and node not in roots
        rebuilt = map_children(node, rebuild_subtree) if is_new or node in ancestors else node
        if node not in replacements_by_node:
            return rebuilt
        _, template, arguments = replacements_by_node[node]
        return instantiate_template(template, node, rebuilt, *map(rebuild_subtree, arguments))

    results = [rebuild_subtree(root) or ast.copy_location(ast.Pass(), root) for root in roots]
    return [result[0] if type(result) is list else result for result in results]


@lru_cache(maxsize=4096)
def parse_template(template: str, is_statement: bool) -> Any:
    """Parse `template` as statements if `is_statement` is True, and otherwise as an expression."""
    return ast.parse(template) if is_statement else ast.parse(template, mode="eval")


def instantiate_template(template: str, original: ast.AST, *arguments: TemplateArgument) -> Any:
    """Return the syntax tree of `template`, with `arguments` substituted for `_0`, `_1`, ….

    New nodes get the source location of `original`. The result is a list of statements if
    `original` is a statement, and otherwise an expression.
    """
    location = {
        name: getattr(original, name) for name in LOCATION_FIELDS if hasattr(original, name)
    }

    def substitute_placeholders(node: Any) -> Any:
        """Return a copy of the template `node` with each placeholder replaced by its argument."""
        if type(node) is ast.Name and node.id in PLACEHOLDERS:
            return convert_context(arguments[PLACEHOLDERS[node.id]], node.ctx)
        if type(node) is ast.Expr and (name := get_variable_name(node.value)) in PLACEHOLDERS:
            argument = arguments[PLACEHOLDERS[name]]
            if not isinstance(argument, ast.expr):
                return argument
        return replace_fields(map_children(node, substitute_placeholders), **location)

    tree = parse_template(template, isinstance(original, ast.stmt))
    body = map_children(tree, substitute_placeholders).body
    return convert_context(body, original.ctx) if hasattr(original, "ctx") else body


def convert_context(node: Any, context: ast.expr_context) -> Any:
    """Return the expression `node` with its `ctx` set to `context`, copying it if necessary.

    The items of a tuple or list are converted too. A node without a `ctx` is returned unchanged.
    """
    if not hasattr(node, "ctx") or type(node.ctx) is type(context):
        return node
    if isinstance(node, (ast.Tuple, ast.List)):
        items = [convert_context(item, context) for item in node.elts]
        return replace_fields(node, ctx=context, elts=items)
    return replace_fields(node, ctx=context)


def make_name_node(identifier: str, neighbour: ast.AST) -> ast.Name:
    """Return a node that reads `identifier`, at the source location of `neighbour`."""
    return ast.copy_location(ast.Name(identifier, ast.Load()), neighbour)


def find_name_nodes(*roots: ast.AST, context: type = ast.expr_context) -> list[ast.Name]:
    """Return the Name nodes in `roots` whose `ctx` is an instance of `context` (default: all)."""
    nodes = (node for root in roots for node in ast.walk(root))
    return [node for node in nodes if type(node) is ast.Name and isinstance(node.ctx, context)]


def find_unused_names(roots: Sequence[ast.stmt]) -> set[str]:
    """Return the parameters and assigned variables that a function in `roots` never reads.

    `_` is excluded. The target of an augmented assignment does not count as a read.
    """
    unused_names: set[str] = set()
    for root in roots:
        if isinstance(root, ast.FunctionDef):
            bound_names = {node.arg for node in ast.walk(root) if isinstance(node, ast.arg)}
            bound_names |= {name.id for name in find_name_nodes(root, context=ast.Store)}
            unused_names |= bound_names - {
                name.id for name in find_name_nodes(root, context=ast.Load)
            }
    return unused_names - {"_"}


def get_variable_name(node: ast.AST | None) -> str:
    """Return the identifier of `node` if it is a Name, and otherwise ""."""
    return node.id if type(node) is ast.Name else ""


def get_callee_name(node: ast.AST | None) -> str:
    """Return the name of the function or method that `node` calls, or "" if there is none."""
    if type(node) is not ast.Call:
        return ""
    return node.func.attr if type(node.func) is ast.Attribute else get_variable_name(node.func)


def is_named_call(node: ast.AST | None) -> TypeGuard[ast.Call]:
    """Whether `node` calls a function or a method by its name."""
    return bool(get_callee_name(node))


def is_call_to(node: ast.AST | None, *names: str) -> TypeGuard[ast.Call]:
    """Whether `node` calls a function or a method with one of `names`."""
    return get_callee_name(node) in names


def is_constant_equal_to(node: ast.AST, value: object) -> bool:
    return isinstance(node, ast.Constant) and node.value == value


def is_constant_statement(statement: ast.AST) -> bool:
    """Whether `statement` consists of only a constant, such as a docstring or `...`."""
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def get_blocks(statement: ast.AST) -> list[list[ast.stmt]]:
    """Return the non-empty statement lists directly inside `statement`, in source order.

    The `case` bodies of a `match` statement are excluded.
    """
    blocks = [getattr(statement, "body", [])]
    blocks += [handler.body for handler in getattr(statement, "handlers", [])]
    blocks += [getattr(statement, field, []) for field in ("orelse", "finalbody")]
    return [block for block in blocks if block and isinstance(block, list)]


def get_first_statement(function: ast.FunctionDef) -> ast.stmt:
    """Return the first statement of `function` after its docstring, or the docstring if alone."""
    has_docstring = ast.get_docstring(function, clean=False) is not None
    return function.body[1 if has_docstring and len(function.body) > 1 else 0]
