"""Mutation operators that change how, when or whether a result is stored."""

import ast
from collections.abc import Iterator

from ...instrumentation import replace_fields
from ...submission.statements import is_same_code
from ..ast_utils import (
    Replacement,
    find_name_nodes,
    get_variable_name,
    is_call_to,
)
from ..profiling import UNKNOWN_TYPE
from .operators import OPERATOR_SUBSTITUTES, choose_operator_hint, get_operator_symbol
from .sites import Mutation, MutationContext, Site, get_header_names

# Hints for the student.
OVERWRITES_VALUE = "This line replaces the old value each time. It should use the old value too."
ACCUMULATES_VALUE = "This line uses the old value too. It should only replace it."
TRANSPOSED_OPERATOR = "Swap the two signs in the middle of this line: =+ is not the same as +=."
MUTATES_SHARED_VALUE = (
    "This line changes a list or an array that is also used elsewhere. Make a new one."
)
SWAPPED_SIDES = "Swap the two sides of the = on this line."
PRINTS_RESULT = "This line prints the result. The function must return it."
DISCARDED_RESULT = "This line computes a value, but does not keep the result."
COMPARISON_FOR_ASSIGNMENT = "This line compares two values, but it should store one."
READS_UPDATED_VALUE = "This line uses a value that has just been changed. It needs the old value."
APPEND_OR_ASSIGN = "This line stores the value in the wrong way. Should it add an item, or set one?"


def mutate_augmented_assignment(site: Site[ast.AugAssign]) -> Iterator[Mutation]:
    """Replace the operator of `a += b`, or replace the statement by `a = …` or `a.append(b)`."""
    target, value, symbol = site.node.target, site.node.value, get_operator_symbol(site.node)
    for new_symbol, cost in OPERATOR_SUBSTITUTES.get(symbol, {}).items():
        if new_symbol not in ("and", "or"):
            hint = choose_operator_hint(symbol, new_symbol)
            yield site.make_rewrite(cost, hint, f"_1 {new_symbol}= _2", target, value)
    yield site.make_rewrite(4, ACCUMULATES_VALUE, "_1 = _2", target, value)
    if symbol and site.variable_types.get(get_variable_name(target), UNKNOWN_TYPE).depth:
        yield site.make_rewrite(3, MUTATES_SHARED_VALUE, f"_1 = _1 {symbol} _2", target, value)
        yield site.make_rewrite(4, APPEND_OR_ASSIGN, "_1.append(_2)", target, value)
        yield site.make_rewrite(5, APPEND_OR_ASSIGN, "_1 = _2 + _1", target, value)


def split_chained_assignment(site: Site[ast.Assign]) -> Iterator[Mutation]:
    """Split `a = b = []` into one assignment per target, so that no container is shared."""
    node = site.node
    if len(node.targets) > 1 and site.get_type(node.value).depth:
        assignments = [replace_fields(node, targets=[target]) for target in node.targets]
        yield site.make_rewrite(3, MUTATES_SHARED_VALUE, "_1", assignments)


def mutate_assignment(site: Site[ast.Assign]) -> Iterator[Mutation]:
    """Swap the sides of `a = b`, or replace it by `append`, `insert` or an augmented assignment.

    Chained and tuple assignments are skipped.
    """
    target, value = site.node.targets[0], site.node.value
    if len(site.node.targets) > 1 or isinstance(target, ast.Tuple):
        return
    if isinstance(value, (ast.Name, ast.Subscript)):
        yield site.make_rewrite(5.5, SWAPPED_SIDES, "_2 = _1", target, value)
    match target:
        case ast.Subscript(value=sequence, slice=index):
            cost = 3.5 if site.is_in_traceback else 5.5
            yield site.make_rewrite(cost, APPEND_OR_ASSIGN, "_1.append(_2)", sequence, value)
            if not isinstance(index, (ast.Slice, ast.Tuple)):
                yield site.make_rewrite(
                    5.5, APPEND_OR_ASSIGN, "_1.insert(_2, _3)", sequence, index, value
                )
        case ast.Name(id=name) if name in site.variable_types:
            if site.variable_types[name].depth:
                yield site.make_rewrite(4, OVERWRITES_VALUE, "_1.append(_2)", target, value)
        case _:
            return
    yield from convert_to_augmented_assignment(site)


def convert_to_augmented_assignment(site: Site[ast.Assign]) -> Iterator[Mutation]:
    """Replace `a = b` by `a += b`, `a -= b` or `a *= b`, and the typo `a =+ b` by `a += b`.

    If `a` is undefined before the enclosing loops, one mutation also initializes it to 0 there.
    """
    node, target, value = site.node, site.node.targets[0], site.node.value
    penalty = 0 if site.enclosing_loops else 1.5
    for symbol, cost in (("+", 3), ("-", 4), ("*", 4.5)):
        yield site.make_rewrite(cost + penalty, OVERWRITES_VALUE, f"_1 {symbol}= _2", target, value)
    if site.enclosing_loops and isinstance(target, ast.Name):
        outermost_loop = site.enclosing_loops[-1]
        defined_names = site.context.profile.variable_types.get(outermost_loop)
        if defined_names is not None and target.id not in defined_names:
            update = Replacement(node, "_1 += _2", (target, value))
            initialization = Replacement(outermost_loop, f"{target.id} = 0\n_0")
            yield site.make_mutation(3, OVERWRITES_VALUE, update, initialization)
    leftmost = value
    while isinstance(leftmost, ast.BinOp):
        leftmost = leftmost.left
    if isinstance(leftmost, ast.UnaryOp) and isinstance(leftmost.op, (ast.UAdd, ast.USub)):
        symbol = "+" if isinstance(leftmost.op, ast.UAdd) else "-"
        if f"={symbol}" in site.context.top_level.get_source_segment(node):
            update = Replacement(node, f"_1 {symbol}= _2", (target, value))
            unsigned = Replacement(leftmost, "_1", (leftmost.operand,))
            yield site.make_mutation(1, TRANSPOSED_OPERATOR, update, unsigned)


def replace_print_with_return(site: Site[ast.Expr]) -> Iterator[Mutation]:
    """Replace a `print` call by a `return` of one argument, or of both if it has exactly two."""
    call = site.node.value
    if not is_call_to(call, "print"):
        return
    for argument in call.args:
        yield site.make_rewrite(
            3.5 if site.following_statements else 2, PRINTS_RESULT, "return _1", argument
        )
    if len(call.args) == 2:
        yield site.make_rewrite(3, PRINTS_RESULT, "return _1, _2", *call.args)


def convert_expression_to_assignment(site: Site[ast.Expr]) -> Iterator[Mutation]:
    """Replace the statement `a == b` by `a = b`.

    In a loop `for i in range(…)`, also replace `xs.append(x)` by `xs[i] = x` or `xs[i] += x`.
    """
    match site.node.value:
        case ast.Compare(left=left, ops=[ast.Eq(), *_], comparators=[right, *_]):
            yield site.make_rewrite(1.5, COMPARISON_FOR_ASSIGNMENT, "_1 = _2", left, right)
        case ast.Call(func=ast.Attribute(value=sequence, attr="append"), args=[item]):
            for loop in site.enclosing_loops:
                if isinstance(loop, ast.For) and is_call_to(loop.iter, "range"):
                    arguments = sequence, loop.target, item
                    yield site.make_rewrite(5, APPEND_OR_ASSIGN, "_1[_2] = _3", *arguments)
                    yield site.make_rewrite(5.5, APPEND_OR_ASSIGN, "_1[_2] += _3", *arguments)


def store_discarded_result(site: Site[ast.Expr]) -> Iterator[Mutation]:
    """Return or assign the value of an expression statement: `x + 1` → `x = x + 1`."""
    value = site.node.value
    value_type = site.get_type(value)
    may_be_none = value_type.scalar == "other" and not value_type.depth  # as from `xs.append(x)`
    if may_be_none or is_call_to(value, "print"):
        return
    yield site.make_rewrite(3, DISCARDED_RESULT, "return _1", value)
    read_names = {name.id for name in find_name_nodes(value)}
    for name, variable_type in site.variable_types.items():
        if variable_type.is_compatible_with(value_type):
            cost = 2.5 if name in read_names else 4.5
            yield site.make_rewrite(cost, DISCARDED_RESULT, f"{name} = _1", value)
            yield site.make_rewrite(4.5, DISCARDED_RESULT, f"{name} += _1", value)
    if isinstance(value, ast.BinOp) and isinstance(value.left, ast.Subscript):
        yield site.make_rewrite(2.5, DISCARDED_RESULT, "_1 = _2", value.left, value)


def get_target_and_value(statement: ast.AST) -> tuple[ast.expr, ast.expr] | None:
    """Return (target, value) of a single-target assignment, or None for any other `statement`.

    `a += b` is treated as `a = a + b`.
    """
    match statement:
        case ast.AugAssign(target=target, op=operator, value=value):
            old_value = replace_fields(target, ctx=ast.Load())
            return target, ast.copy_location(ast.BinOp(old_value, operator, value), target)
        case ast.Assign(targets=[only_target], value=value):
            return only_target, value
    return None


def make_assignments_simultaneous(site: Site[ast.Assign | ast.AugAssign]) -> Iterator[Mutation]:
    """Merge an assignment with an earlier one whose target it reads, into a tuple assignment.

    `a = b; b = a + b` → `a, b = b, a + b`.
    """
    assignment = get_target_and_value(site.node)
    if not assignment or site.is_in_traceback:
        return
    _, value = assignment
    for earlier in site.preceding_statements[-3:]:
        earlier_assignment = get_target_and_value(earlier)
        if not earlier_assignment:
            continue
        earlier_target, _ = earlier_assignment
        if any(is_same_code(earlier_target, node) for node in ast.walk(value)):
            merged = Replacement(site.node, "_1, _3 = _2, _4", (*earlier_assignment, *assignment))
            deletion = Replacement(earlier, "")
            yield site.make_mutation(4.8, READS_UPDATED_VALUE, merged, deletion, action="move")


def read_from_snapshot(site: Site[ast.For]) -> Iterator[Mutation]:
    """Copy a variable before a loop that updates it, and read the copy in the loop body."""
    loop = site.node
    targets = [node for node in ast.walk(loop) if isinstance(getattr(node, "ctx", None), ast.Store)]
    updated_names = [get_variable_name(getattr(target, "value", target)) for target in targets]
    for name in dict.fromkeys(updated_names):
        if name not in site.variable_types or name in get_header_names(loop):
            continue
        reads = [
            read
            for read in find_name_nodes(*loop.body, context=ast.Load)
            if read.id == name and not is_exempt_from_snapshot(site.context, read)
        ]
        if reads:
            copy = f"list({name})" if site.variable_types[name].depth else name
            yield site.make_mutation(
                5,
                READS_UPDATED_VALUE,
                Replacement(loop, f"old_{name} = {copy}\n_0"),
                *(Replacement(read, f"old_{name}") for read in reads),
                action="move",
                line_numbers=(min(read.lineno for read in reads),),
            )


def is_exempt_from_snapshot(context: MutationContext, read: ast.Name) -> bool:
    """Whether the name `read` must keep referring to the updated variable, not to its snapshot.

    True for the `w` in `len(w)`, and where an assignment reads its own target, as in
    `w[i] = w[i] + 1`.
    """
    parent = context.parents[read]
    statement = next(node for node in context.iter_ancestors(read) if isinstance(node, ast.stmt))
    target, _ = get_target_and_value(statement) or (None, None)
    return is_same_code(parent, target) or is_same_code(read, target) or is_call_to(parent, "len")


MUTATION_OPERATORS = [
    (ast.AugAssign, mutate_augmented_assignment),
    (ast.Assign, split_chained_assignment),
    (ast.Assign, mutate_assignment),
    (ast.Expr, replace_print_with_return),
    (ast.Expr, convert_expression_to_assignment),
    (ast.Expr, store_discarded_result),
    ((ast.Assign, ast.AugAssign), make_assignments_simultaneous),
    (ast.For, read_from_snapshot),
]
