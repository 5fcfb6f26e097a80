"""Mutation operators that change what a loop iterates over, or how loops are combined."""

import ast
from collections.abc import Iterator, Sequence
from typing import TypeVar

from ...instrumentation import replace_fields
from ...submission.statements import is_same_code
from ..ast_utils import (
    Replacement,
    copy_node,
    find_name_nodes,
    get_variable_name,
    is_call_to,
    is_constant_equal_to,
    make_name_node,
)
from ..profiling import UNKNOWN_TYPE
from .operators import make_swap_replacements
from .sites import Mutation, Site, get_header_names

# Hints for the student.
WRONG_START = "This loop starts at the wrong place."
WRONG_STOP = "This loop stops at the wrong place."
WRONG_DIRECTION = "This loop goes in the wrong direction."
WRONG_ITERABLE = "This loop goes over the wrong thing. Do you need the items, or their positions?"
MISSING_ZIP = (
    "This goes over every pair of items. You need to go through the two lists side by side."
)
WRONG_NESTING = "Swap these two loops: the inner one should be the outer one."
EXTRA_LOOP = "This loop should not be there. What is inside it should run only once."
NEEDS_SEPARATE_LOOP = (
    "This line needs a loop of its own, which starts after the first loop has finished."
)
NEEDS_SINGLE_LOOP = "This loop and the one before it should be one loop."
MISSING_LOOP = "This part runs only once, but it must be repeated."
WRONG_LOOP_EXIT = "This line leaves the loop, or skips a turn of it, at the wrong moment."
ASSIGNS_LOOP_VARIABLE = "This line changes only the loop's variable. The list stays as it was."
AMBIGUOUS_INDEX = (
    "index() finds the first equal item, so this line goes wrong if an item is repeated."
)
MISSING_CONTINUE = "This loop must skip one of its turns."
MISSING_BREAK = "The loop should stop after this line, but it goes on."
NEEDS_ROWS = "This line makes one flat list, but you need rows."
NEEDS_FLAT_LIST = "This line makes a list of lists, but you need one flat list."

MAX_WRAPPED_STATEMENTS = 6

ForClause = TypeVar("ForClause", ast.For, ast.comprehension)


def mutate_range_arguments(site: Site[ast.Call]) -> Iterator[Mutation]:
    """Change the start, the stop or the step of a range: `range(1, n)` → `range(n)`."""
    if not is_call_to(site.node, "range"):
        return
    match site.node.args:
        case [stop]:
            yield site.make_rewrite(4, WRONG_START, "range(1, _1)", stop)
            yield site.make_rewrite(5, WRONG_START, "range(1, _1 + 1)", stop)
            for variable in site.simple_expressions:
                if variable.type.is_integer and variable.text in site.variable_types:
                    yield site.make_rewrite(5.2, WRONG_START, f"range({variable.text}, _1)", stop)
                    yield site.make_rewrite(
                        5.2, WRONG_START, f"range({variable.text} + 1, _1)", stop
                    )
        case [start, stop, *step]:
            yield site.make_rewrite(3.3, WRONG_START, "range(_1)", stop)
            if is_constant_equal_to(start, 1) and isinstance(stop, ast.BinOp):
                yield site.make_rewrite(3.3, WRONG_START, "range(_1)", stop.left)
            if step:
                yield site.make_rewrite(4.5, WRONG_STOP, "range(_1, _2)", start, stop)
                yield site.make_rewrite(5, WRONG_DIRECTION, "range(_1 + 1)", start)
            else:
                yield site.make_rewrite(4.5, WRONG_DIRECTION, "range(_1, _2, -1)", start, stop)
                yield site.make_rewrite(5.5, WRONG_DIRECTION, "range(_1, _2 - 1, -1)", start, stop)


def replace_iterable(site: Site[ast.expr]) -> Iterator[Mutation]:
    """Change the iterable of a loop or a comprehension, such as `xs` ↔ `range(len(xs))`."""
    loop = site.parent
    if not isinstance(loop, (ast.For, ast.comprehension)) or loop.iter is not site.node:
        return
    match site.node:
        case _ if site.type.is_integer:
            yield site.make_rewrite(1.5, WRONG_ITERABLE, "range(_0)")
        case ast.Tuple(items) | ast.List(items) if items and site.get_type(items[0]).is_integer:
            yield site.make_rewrite(2.5, WRONG_ITERABLE, "range(_1, _2)", items[0], items[-1])
            yield site.make_rewrite(3, WRONG_ITERABLE, "range(_1, _2 + 1)", items[0], items[-1])
        case ast.Tuple(items) if items:
            template = "zip(*_0)" if len(items) > 2 else "zip(_1, _2)"
            yield site.make_rewrite(2, MISSING_ZIP, template, items[0], items[-1])
        case ast.Call(args=[*_, stop]) if is_call_to(site.node, "range"):
            yield site.make_rewrite(4.3 + site.reversal_penalty, WRONG_DIRECTION, "reversed(_0)")
            if is_call_to(stop, "len") and stop.args:
                yield site.make_rewrite(4, WRONG_ITERABLE, "_1", stop.args[0])
        case _:
            yield site.make_rewrite(4, WRONG_ITERABLE, "range(len(_0))")
            if isinstance(loop.target, ast.Tuple):
                yield site.make_rewrite(3.5, WRONG_ITERABLE, "enumerate(_0)")
            if site.type.container == "dict":
                yield site.make_rewrite(3.5, WRONG_ITERABLE, "_0.items()")
                yield site.make_rewrite(3.5, WRONG_ITERABLE, "_0.values()")


def zip_loops(
    outer: ForClause, inner: ForClause, body: Sequence[ast.AST]
) -> tuple[ForClause, list[Replacement]] | None:
    """Return (merged loop, replacements for `body`) to iterate `outer` and `inner` in parallel.

    The merged loop iterates over a `zip` call. If both loops are over ranges, it is `outer` itself,
    and the replacements rename the inner index; return None if the outer target is then not a name.
    """
    if is_call_to(outer.iter, "range") and is_call_to(inner.iter, "range"):
        if not isinstance(outer.target, ast.Name):
            return None
        uses = [use for use in find_name_nodes(*body) if use.id in get_header_names(inner)]
        return outer, [Replacement(use, outer.target.id) for use in uses]
    target = ast.copy_location(ast.Tuple([outer.target, inner.target], ast.Store()), outer.iter)
    call = ast.Call(make_name_node("zip", outer.iter), [outer.iter, inner.iter], [])
    return replace_fields(outer, target=target, iter=ast.copy_location(call, outer.iter)), []


def restructure_nested_loops(site: Site[ast.For]) -> Iterator[Mutation]:
    """Merge a `for` loop and its parent into one parallel loop, or swap headers or iterables."""
    inner, outer = site.node, site.parent
    if not isinstance(outer, ast.For) or inner not in outer.body:
        return
    if zipped := zip_loops(outer, inner, inner.body):
        loop, renamed_indexes = zipped
        loop = replace_fields(
            loop, body=[*site.preceding_statements, *inner.body, *site.following_statements]
        )
        yield site.make_mutation(
            4, MISSING_ZIP, Replacement(outer, "_1", (loop,)), *renamed_indexes
        )
    target_swap = make_swap_replacements(inner.target, outer.target)
    iterable_swap = make_swap_replacements(inner.iter, outer.iter)
    lines = outer.lineno, inner.lineno
    yield site.make_mutation(4.3, WRONG_NESTING, *target_swap, *iterable_swap, line_numbers=lines)
    yield site.make_mutation(5, WRONG_ITERABLE, *iterable_swap, line_numbers=lines)


def restructure_comprehension(site: Site[ast.ListComp | ast.GeneratorExp]) -> Iterator[Mutation]:
    """Swap, zip or nest the two `for` clauses of a comprehension.

    If the element is itself a list comprehension, transpose or flatten the result instead.
    """
    node = site.node
    if len(node.generators) == 2:
        first, second = node.generators
        yield site.make_rewrite(
            4.3, WRONG_NESTING, "_1", replace_fields(node, generators=[second, first])
        )
        if zipped := zip_loops(first, second, [node.elt]):
            generator, renamed_indexes = zipped
            merged = Replacement(node, "_1", (replace_fields(node, generators=[generator]),))
            yield site.make_mutation(4, MISSING_ZIP, merged, *renamed_indexes)
        for outer, inner in ((first, second), (second, first)):
            row = replace_fields(node, generators=[inner])
            yield site.make_rewrite(
                5, NEEDS_ROWS, "_1", replace_fields(node, elt=row, generators=[outer])
            )
    elif isinstance(node.elt, ast.ListComp):
        column = replace_fields(node.elt, generators=node.generators)
        transposed = replace_fields(node, elt=column, generators=node.elt.generators)
        yield site.make_rewrite(4, WRONG_NESTING, "_1", transposed)
        flattened = replace_fields(node.elt, generators=node.generators + node.elt.generators)
        yield site.make_rewrite(5, NEEDS_FLAT_LIST, "_1", flattened)


def remove_loop(site: Site[ast.For]) -> Iterator[Mutation]:
    """Replace a loop by its body."""
    yield site.make_rewrite(5.5, EXTRA_LOOP, "_1", site.node.body)


def split_loop(site: Site[ast.For]) -> Iterator[Mutation]:
    """Split a loop into two consecutive loops with the same header."""
    loop, body = site.node, site.node.body

    def make_split_mutation(cost: float, index: int, repeated: list[ast.stmt]) -> Mutation:
        """Return a mutation that splits the loop before `body[index]`.

        The second loop's body starts with the `repeated` statements.
        """
        first = replace_fields(loop, body=body[:index])
        second = replace_fields(loop, body=repeated + body[index:])
        replacement = Replacement(loop, "_1\n_2", (first, second))
        return site.make_mutation(
            cost,
            NEEDS_SEPARATE_LOOP,
            replacement,
            action="move",
            line_numbers=(body[index].lineno,),
        )

    for index in range(1, len(body)):
        yield make_split_mutation(5, index, [])
        # The second loop may depend on assignments at the start of the first.
        for count in range(1, index):
            if all(isinstance(statement, ast.Assign) for statement in body[:count]):
                yield make_split_mutation(6, index, body[:count])


def merge_with_previous_loop(site: Site[ast.For]) -> Iterator[Mutation]:
    """Merge a `for` loop into the immediately preceding `for` loop, by appending its body."""
    match site.preceding_statements:
        case [*_, ast.For() as previous]:
            merged = replace_fields(previous, body=previous.body + site.node.body)
            replacements = Replacement(previous, "_1", (merged,)), Replacement(site.node, "")
            yield site.make_mutation(5.5, NEEDS_SINGLE_LOOP, *replacements, action="move")


def wrap_in_loop(site: Site[ast.stmt]) -> Iterator[Mutation]:
    """Wrap consecutive statements in `for _ in range(n)`, where `n` is an unused int parameter."""
    if site.enclosing_loops:
        return
    for name in site.parameter_names:
        if (
            name in site.context.unused_names
            and site.variable_types.get(name, UNKNOWN_TYPE).is_integer
        ):
            for count in range(min(len(site.following_statements), MAX_WRAPPED_STATEMENTS)):
                successors = site.following_statements[:count]
                body = [copy_node(statement) for statement in [site.node, *successors]]
                loop = Replacement(site.node, f"for _ in range({name}):\n _1", (body,))
                deletions = [Replacement(statement, "") for statement in successors]
                yield site.make_mutation(5, MISSING_LOOP, loop, *deletions, action="add")


def make_enumerate_replacements(loop: ast.For | ast.comprehension) -> list[Replacement]:
    """Return the replacements that turn `for x in xs` into `for position, x in enumerate(xs)`."""
    return [Replacement(loop.target, "position, _0"), Replacement(loop.iter, "enumerate(_0)")]


def assign_to_list_item(site: Site[ast.Assign | ast.AugAssign]) -> Iterator[Mutation]:
    """In `for x in xs: x = …`, assign to the list's item instead of to the loop variable."""
    node = site.node
    target = node.target if isinstance(node, ast.AugAssign) else node.targets[0]
    match site.enclosing_loops:
        case [ast.For() as loop, *_] if get_variable_name(target) in get_header_names(loop):
            sequences = loop.iter.args if is_call_to(loop.iter, "zip") else [loop.iter]
            for sequence in sequences:
                item = Replacement(target, "_1[position]", (copy_node(sequence),))
                yield site.make_mutation(
                    3.5, ASSIGNS_LOOP_VARIABLE, item, *make_enumerate_replacements(loop)
                )


def replace_index_call_with_enumerate(site: Site[ast.Call]) -> Iterator[Mutation]:
    """Replace `xs.index(x)`, which finds the first equal item, by the loop's current index."""
    call = site.node
    if not is_call_to(call, "index") or len(call.args) != 1:
        return
    for loop in [*site.scopes, *site.enclosing_loops]:
        if isinstance(loop, (ast.For, ast.comprehension)) and is_same_code(
            loop.target, call.args[0]
        ):
            index = Replacement(call, "position")
            yield site.make_mutation(
                3.5, AMBIGUOUS_INDEX, index, *make_enumerate_replacements(loop)
            )


def skip_equal_indexes(site: Site[ast.For]) -> Iterator[Mutation]:
    """Insert `if j == i: continue` in a loop `for j in range(…)`, for each outer loop index `i`."""
    loop = site.node
    if is_call_to(loop.iter, "range"):
        for outer_index in site.loop_index_names:
            template = f"if _1 == {outer_index}:\n continue\n_0"
            yield site.make_insertion(4.8, MISSING_CONTINUE, loop.body[0], template, loop.target)


def mutate_loop_exit(site: Site[ast.stmt]) -> Iterator[Mutation]:
    """In a loop, replace `break`, `continue`, `pass` or `return` by `break` or `continue`.

    After any other statement that ends an `if` branch in the loop, insert `break`.
    """
    node = site.node
    if not site.enclosing_loops:
        return
    if isinstance(node, (ast.Break, ast.Continue, ast.Pass, ast.Return)):
        cost = 5.5 if isinstance(node, ast.Return) else 3.8
        for keyword, node_class in (("break", ast.Break), ("continue", ast.Continue)):
            if not isinstance(node, node_class):
                yield site.make_rewrite(cost, WRONG_LOOP_EXIT, keyword)
    elif not site.following_statements and isinstance(site.parent, ast.If):
        yield site.make_insertion(4.8, MISSING_BREAK, node, "_0\nbreak")


MUTATION_OPERATORS = [
    (ast.Call, mutate_range_arguments),
    (ast.expr, replace_iterable),
    (ast.For, restructure_nested_loops),
    ((ast.ListComp, ast.GeneratorExp), restructure_comprehension),
    (ast.For, remove_loop),
    (ast.For, split_loop),
    (ast.For, merge_with_previous_loop),
    (ast.stmt, wrap_in_loop),
    ((ast.Assign, ast.AugAssign), assign_to_list_item),
    (ast.Call, replace_index_call_with_enumerate),
    (ast.For, skip_equal_indexes),
    (ast.stmt, mutate_loop_exit),
]
