"""Mutation operators that replace an arithmetic operator or a sign, or swap two values."""

import ast
from collections.abc import Iterator, Sequence

from ...submission.statements import is_same_code
from ..ast_utils import (
    Replacement,
    copy_node,
    get_callee_name,
    get_child_expressions,
    get_children,
    is_constant_equal_to,
)
from .sites import Mutation, Site

# Hints for the student.
WRONG_OPERATOR = "One operator on this line (such as +, -, * or /) is not the right one."
WRONG_SIGN = "A sign on this line is wrong. Check each plus and minus."
SWAPPED_VALUES = "Swap two things on this line."
XOR_FOR_POWER = "In Python, ^ does not make a power. Another operator does."
FLOOR_DIVISION = "This line divides with //, which throws away the part after the point."

OPERATOR_SYMBOLS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.MatMult: "@",
    ast.BitXor: "^",
    ast.BitAnd: "&",
    ast.BitOr: "|",
}
# For each operator: the operators that may have been intended, with the cost of each.
OPERATOR_SUBSTITUTES: dict[str, dict[str, float]] = {
    "+": {"-": 3, "*": 4},
    "-": {"+": 3, "*": 6, "/": 6},
    "*": {"+": 4.5, "/": 4, "**": 4.5, "-": 6},
    "/": {"*": 4, "//": 5, "-": 6, "%": 6.5},
    "//": {"/": 1.5, "%": 5},
    "%": {"//": 4, "/": 4},
    "**": {"*": 4.5},
    "@": {"*": 4},
    "^": {"**": 1.5},
    "&": {"and": 2},
    "|": {"or": 2},
}
NONCOMMUTATIVE_SYMBOLS = ("-", "/", "//", "%", "**", "@")
MAX_SWAPPABLE_ITEMS = 4
MAX_SWAPPABLE_VALUES = 24


def get_operator_symbol(node: ast.BinOp | ast.AugAssign) -> str:
    """Return the symbol of the operator of `node`, or "" for a shift."""
    return OPERATOR_SYMBOLS.get(type(node.op), "")


def choose_operator_hint(old_symbol: str, new_symbol: str) -> str:
    """Return the student's hint for replacing the operator `old_symbol` by `new_symbol`."""
    match old_symbol, new_symbol:
        case ("+", "-") | ("-", "+"):
            return WRONG_SIGN
        case "^", "**":
            return XOR_FOR_POWER
        case "//", "/":
            return FLOOR_DIVISION
    return WRONG_OPERATOR


def replace_binary_operator(site: Site[ast.BinOp]) -> Iterator[Mutation]:
    """Replace a binary operator by each of its OPERATOR_SUBSTITUTES: `a + b` → `a - b`.

    Also replace `*` by `@` if the left operand is a NumPy array.
    """
    left, right, symbol = site.node.left, site.node.right, get_operator_symbol(site.node)
    for new_symbol, cost in OPERATOR_SUBSTITUTES.get(symbol, {}).items():
        if new_symbol == "**" and is_constant_equal_to(right, 2):
            cost = min(cost, 3)  # `x * 2` for `x ** 2` is common
        hint = choose_operator_hint(symbol, new_symbol)
        yield site.make_rewrite(cost, hint, f"_1 {new_symbol} _2", left, right)
    if symbol == "*" and site.get_type(left).is_array:
        yield site.make_rewrite(3, WRONG_OPERATOR, "_1 @ _2", left, right)
    if symbol == "^":  # `**` has a higher precedence, so the text must be parsed again
        text = site.context.top_level.get_source_segment(site.node).replace("^", "**")
        yield site.make_rewrite(1, XOR_FOR_POWER, f"({text})")


def swap_operands(site: Site[ast.BinOp]) -> Iterator[Mutation]:
    """Swap the operands of an operator that is not commutative: `a / b` → `b / a`."""
    symbol = get_operator_symbol(site.node)
    if symbol in NONCOMMUTATIVE_SYMBOLS or (symbol == "+" and site.type.is_iterable):
        cost = 3.2 if symbol == "-" else 3.5  # above a change of sign, which is easier to explain
        yield site.make_rewrite(
            cost, SWAPPED_VALUES, f"_2 {symbol} _1", site.node.left, site.node.right
        )


def remove_negation(site: Site[ast.UnaryOp]) -> Iterator[Mutation]:
    """Remove a unary minus: `-x` → `x`."""
    if isinstance(site.node.op, ast.USub):
        yield site.make_rewrite(3, WRONG_SIGN, "_1", site.node.operand)


def swap_literal_items(site: Site[ast.Tuple | ast.List]) -> Iterator[Mutation]:
    """Swap two items of a short tuple or list: `(a, b)` → `(b, a)`."""
    items = site.node.elts
    # Reordering one side of `a, b = b, a` would give a statement with no effect.
    if is_swap_assignment(site.statement) or len(items) > MAX_SWAPPABLE_ITEMS:
        return
    cost = 3.2 if site.is_used_as_value else 3.6
    for index, item in enumerate(items):
        for earlier_item in items[:index]:
            yield site.make_mutation(
                cost, SWAPPED_VALUES, *make_swap_replacements(item, earlier_item)
            )


def swap_subexpressions(site: Site[ast.stmt]) -> Iterator[Mutation]:
    """Swap two compatible values that have different parents: `f(a) - g(b)` → `f(b) - g(a)`."""
    context = site.context
    values = [
        node
        for node in iter_nodes_breadth_first(get_child_expressions(site.node))
        if isinstance(node, (ast.Name, ast.Subscript, ast.BinOp, ast.Call))
        and site.is_evaluated(node)
    ]
    for index, value in enumerate(values[:MAX_SWAPPABLE_VALUES]):
        for other in values[:index]:
            parent, other_parent = context.parents[value], context.parents[other]
            if parent is other_parent or other in context.iter_ancestors(value):
                continue
            is_compatible = site.get_type(value).is_compatible_with(site.get_type(other))
            if is_compatible and not is_same_code(value, other):
                cost = 5.5 if type(value) is type(other) else 6.5
                if get_callee_name(parent) == get_callee_name(other_parent) != "":
                    cost = 4.3
                yield site.make_mutation(
                    cost, SWAPPED_VALUES, *make_swap_replacements(value, other)
                )


def iter_nodes_breadth_first(roots: Sequence[ast.AST]) -> Iterator[ast.AST]:
    """Yield `roots` and their descendants, level by level, without operators and contexts."""
    while roots:
        yield from roots
        roots = [child for node in roots for child in get_children(node)]


def is_swap_assignment(statement: ast.stmt) -> bool:
    """Whether `statement` has the form `a, b = b, a`."""
    match statement:
        case ast.Assign(
            targets=[ast.Tuple(targets) | ast.List(targets), *_], value=ast.Tuple(values)
        ):
            return is_same_code(targets, values[::-1])
    return False


def make_swap_replacements(first: ast.AST, second: ast.AST) -> list[Replacement]:
    """Return the two replacements that exchange `first` and `second`."""
    return [
        Replacement(first, "_1", (copy_node(second),)),
        Replacement(second, "_1", (copy_node(first),)),
    ]


MUTATION_OPERATORS = [
    (ast.BinOp, replace_binary_operator),
    (ast.BinOp, swap_operands),
    (ast.UnaryOp, remove_negation),
    ((ast.Tuple, ast.List), swap_literal_items),
    ((ast.Assign, ast.AugAssign, ast.Return, ast.Expr), swap_subexpressions),
]
