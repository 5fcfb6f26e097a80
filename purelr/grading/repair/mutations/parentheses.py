"""Mutation operators that add, remove or move parentheses and brackets."""

import ast
from collections.abc import Iterator
from typing import TypeGuard

from ...instrumentation import replace_fields
from ...submission.statements import is_same_code
from ..ast_utils import (
    get_callee_name,
    is_call_to,
    is_named_call,
)
from .operators import get_operator_symbol
from .sites import Mutation, Site

# Hints for the student.
WRONG_GROUPING = "Check the brackets on this line. They decide what Python computes first."
WRONG_SIDE_OF_BRACKET = "Something on this line must move into a pair of brackets, or out of one."

PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "//": 2, "%": 2, "@": 2, "**": 3}
MAX_CHAIN_OPERANDS = 9  # a template has the placeholders _1 to _9


def get_arithmetic_symbol(node: ast.AST | None) -> str:
    """Return the operator's symbol if `node` is a binary arithmetic operation, and otherwise ""."""
    symbol = get_operator_symbol(node) if isinstance(node, ast.BinOp) else ""
    return symbol if symbol in PRECEDENCE else ""


def is_arithmetic_operation(node: ast.AST | None) -> TypeGuard[ast.BinOp]:
    """Whether `node` is a binary operation other than a bitwise one."""
    return bool(get_arithmetic_symbol(node))


def is_additive(node: ast.AST | None) -> TypeGuard[ast.BinOp]:
    """Whether `node` is an addition or a subtraction."""
    return isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.Sub))


def is_power(node: ast.AST | None) -> TypeGuard[ast.BinOp]:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow)


def should_parenthesize(operand: ast.BinOp, parent: ast.BinOp) -> bool:
    """Whether precedence or associativity requires parentheses around `operand` in `parent`."""
    inner, outer = PRECEDENCE[get_operator_symbol(operand)], PRECEDENCE[get_operator_symbol(parent)]
    return inner < outer or (inner == outer and (operand is parent.right) != is_power(parent))


def flatten_operator_chain(
    node: ast.BinOp, unwrapped: ast.AST | None = None
) -> tuple[list[ast.expr], list[str]]:
    """Return (operands, operator symbols) of the arithmetic expression `node`, in source order.

    A subexpression that requires parentheses counts as one operand, unless it is the node
    `unwrapped`.
    """
    operands: list[ast.expr] = []
    symbols: list[str] = []
    for side in (node.left, node.right):
        if is_arithmetic_operation(side) and (
            side is unwrapped or not should_parenthesize(side, node)
        ):
            inner_operands, inner_symbols = flatten_operator_chain(side, unwrapped)
            operands += inner_operands
            symbols += inner_symbols
        else:
            operands.append(side)
        if side is node.left:
            symbols.append(get_operator_symbol(node))
    return operands, symbols


def build_chain_template(
    symbols: list[str], group: tuple[int, int] | None = None, opening: str = "("
) -> str:
    """Return a template that joins placeholders with the operator `symbols`: `_1 + _2 * _3`.

    `group` is (first index, last index) of the operands to enclose between `opening` and ")".
    """
    operands = [f"_{index + 1}" for index in range(len(symbols) + 1)]
    if group:
        first, last = group
        operands[first], operands[last] = opening + operands[first], operands[last] + ")"
    pairs = zip(symbols, operands[1:], strict=True)
    return operands[0] + "".join(f" {symbol} {operand}" for symbol, operand in pairs)


def regroup_operands(site: Site[ast.BinOp]) -> Iterator[Mutation]:
    """Add, remove or move one pair of parentheses in a formula: `a - b / n` → `(a - b) / n`."""
    node, parent = site.node, site.parent
    if not is_arithmetic_operation(node) or (
        is_arithmetic_operation(parent) and not should_parenthesize(node, parent)
    ):
        return
    operands, symbols = flatten_operator_chain(node)
    if len(operands) > MAX_CHAIN_OPERANDS:
        return
    yield from insert_parentheses(site, 3.3, operands, symbols)
    for group in filter(is_arithmetic_operation, operands):
        flat_operands, flat_symbols = flatten_operator_chain(node, unwrapped=group)
        if len(flat_operands) <= MAX_CHAIN_OPERANDS:
            template = build_chain_template(flat_symbols)
            yield site.make_rewrite(4, WRONG_GROUPING, template, *flat_operands)
            yield from insert_parentheses(site, 4.5, flat_operands, flat_symbols)
    for first, operand in enumerate(operands):
        if split := split_unary_prefix(operand):  # its closing parenthesis moves to the right
            opening, inner = split
            new_operands = [*operands[:first], inner, *operands[first + 1 :]]
            for last in range(first + 1, len(operands)):
                template = build_chain_template(symbols, (first, last), opening)
                yield site.make_rewrite(4.3, WRONG_GROUPING, template, *new_operands)


def split_unary_prefix(operand: ast.expr) -> tuple[str, ast.expr] | None:
    """Return ("-(", x) for `-x`, ("f(", x) for `f(x)`, and None for any other `operand`."""
    match operand:
        case ast.UnaryOp(op=ast.USub(), operand=inner):
            return "-(", inner
        case ast.Call(func=ast.Name() | ast.Attribute(), args=[inner], keywords=[]):
            return f"{ast.unparse(operand.func)}(", inner
    return None


def insert_parentheses(
    site: Site[ast.BinOp], cost: float, operands: list[ast.expr], symbols: list[str]
) -> Iterator[Mutation]:
    """Yield one mutation for each range of `operands` where parentheses would alter the grouping.

    `symbols` has the operator between each two consecutive operands.
    """
    for last in range(len(operands)):
        for first in range(last):
            lowest = min(PRECEDENCE[symbol] for symbol in symbols[first:last])
            left_symbol = symbols[first - 1] if first else ""
            right_symbol = symbols[last] if last < len(symbols) else ""
            adjacent = max(PRECEDENCE.get(left_symbol, 0), PRECEDENCE.get(right_symbol, 0))
            changes_association = (
                left_symbol in ("-", "/", "//") and PRECEDENCE[left_symbol] == lowest
            )
            if adjacent > lowest or changes_association:
                template = build_chain_template(symbols, (first, last))
                yield site.make_rewrite(cost, WRONG_GROUPING, template, *operands)


def move_operation_into_call(site: Site[ast.BinOp]) -> Iterator[Mutation]:
    """Apply an operation to the argument of a call instead of to its result.

    `sum(e for …) ** 2` → `sum(e ** 2 for …)`, and `1 - log(h)` → `log(1 - h)`.
    """
    node, hint = site.node, WRONG_SIDE_OF_BRACKET
    for side, call in (("left", node.left), ("right", node.right)):
        if not is_named_call(call) or len(call.args) != 1:
            continue
        (argument,) = call.args
        if isinstance(argument, (ast.GeneratorExp, ast.ListComp)):
            element = replace_fields(node, **{side: argument.elt})
            comprehension = replace_fields(argument, elt=element)
            yield site.make_rewrite(4.5, hint, "_1", replace_fields(call, args=[comprehension]))
        elif side == "right":
            operation = replace_fields(node, right=argument)
            yield site.make_rewrite(4.5, hint, "_1", replace_fields(call, args=[operation]))
        elif site.get_type(argument).depth == 1 and is_arithmetic_operation(node):
            template = f"_1(each {get_operator_symbol(node)} _3 for each in _2)"
            yield site.make_rewrite(5.5, hint, template, call.func, argument, node.right)


def move_operation_out_of_call(site: Site[ast.Call]) -> Iterator[Mutation]:
    """Move an operation from a call's argument to its result: `len(xs - 1)` → `len(xs) - 1`."""
    if len(site.node.args) != 1:
        return
    (argument,) = site.node.args
    comprehension = argument if isinstance(argument, (ast.GeneratorExp, ast.ListComp)) else None
    operation = comprehension.elt if comprehension else argument
    if not is_arithmetic_operation(operation):
        return
    for side, operand in (("left", operation.left), ("right", operation.right)):
        new_argument = replace_fields(comprehension, elt=operand) if comprehension else operand
        call = replace_fields(site.node, args=[new_argument])
        yield site.make_rewrite(
            4.7, WRONG_SIDE_OF_BRACKET, "_1", replace_fields(operation, **{side: call})
        )


def factor_out_common_operation(site: Site[ast.BinOp]) -> Iterator[Mutation]:
    """Factor out a power or a function call that is common to both operands.

    `a**2 - b**2` → `(a - b)**2`, and `f(a) + f(b)` → `f(a + b)`.
    """
    node, left, right = site.node, site.node.left, site.node.right
    if is_power(left) and is_power(right) and is_same_code(left.right, right.right):
        base = replace_fields(node, left=left.left, right=right.left)
        yield site.make_rewrite(4, WRONG_GROUPING, "_1", replace_fields(left, left=base))
    elif (
        is_named_call(left)
        and is_call_to(right, get_callee_name(left))
        and left.args
        and right.args
    ):
        argument = replace_fields(node, left=left.args[0], right=right.args[0])
        call = replace_fields(left, args=[argument, *left.args[1:]])
        yield site.make_rewrite(5, WRONG_SIDE_OF_BRACKET, "_1", call)


def move_negation(site: Site[ast.UnaryOp | ast.Call]) -> Iterator[Mutation]:
    """Move a unary minus across a parenthesis: `-exp(u)` ↔ `exp(-u)`, `-(a + b)` → `-a + b`."""
    match site.node:
        case ast.UnaryOp(op=ast.USub(), operand=ast.Call(func=callee, args=[argument])):
            yield site.make_rewrite(4, WRONG_SIDE_OF_BRACKET, "_1(-_2)", callee, argument)
        case ast.UnaryOp(op=ast.USub(), operand=inner) if is_additive(inner) or is_power(inner):
            template = f"(-_1) {get_operator_symbol(inner)} _2"
            yield site.make_rewrite(4, WRONG_GROUPING, template, inner.left, inner.right)
        case ast.Call(func=ast.Name() | ast.Attribute() as callee, args=[ast.UnaryOp() as signed]):
            yield site.make_rewrite(5, WRONG_SIDE_OF_BRACKET, "-_1(_2)", callee, signed.operand)


def move_index_offset(site: Site[ast.Subscript | ast.BinOp]) -> Iterator[Mutation]:
    """Move an offset into or out of an index: `xs[i] + 1` ↔ `xs[i + 1]`."""
    hint = WRONG_SIDE_OF_BRACKET
    match site.node:
        case ast.Subscript(value=sequence, slice=index) if (
            is_additive(index) and site.is_used_as_value
        ):
            template = f"_1[_2] {get_operator_symbol(index)} _3"
            yield site.make_rewrite(6, hint, template, sequence, index.left, index.right)
        case ast.BinOp(ast.Subscript(sequence, index), ast.Add() | ast.Sub(), offset) as operation:
            if site.get_type(offset).is_integer and not isinstance(index, ast.Slice):
                template = f"_1[_2 {get_operator_symbol(operation)} _3]"
                yield site.make_rewrite(5, hint, template, sequence, index, offset)


MUTATION_OPERATORS = [
    (ast.BinOp, regroup_operands),
    (ast.BinOp, move_operation_into_call),
    (ast.BinOp, factor_out_common_operation),
    (ast.Call, move_operation_out_of_call),
    ((ast.UnaryOp, ast.Call), move_negation),
    ((ast.Subscript, ast.BinOp), move_index_offset),
]
