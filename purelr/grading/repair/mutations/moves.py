"""Mutation operators that move or delete a statement inside a function."""

import ast
from collections import deque
from collections.abc import Iterator

from ..ast_utils import (
    LOOPS,
    Replacement,
    copy_node,
    find_name_nodes,
    get_blocks,
    is_constant_statement,
)
from ..client import MAX_EDITED_LINES
from .sites import Mutation, Site

# Hints for the student.
BELONGS_IN_LOOP = "This line belongs inside the loop."
BELONGS_AFTER_LOOP = "This line belongs after the loop, not inside it."
BELONGS_BEFORE_LOOP = "This line belongs before the loop, not inside it."
BELONGS_IN_BRANCH = "This line belongs inside the `if` or the `else` above it."
BELONGS_OUTSIDE_BRANCH = "This line belongs outside the `if` or the `else` that it is in."
BELONGS_EARLIER = "This line comes too late. It must run before a line above it."
BELONGS_LATER = "This line comes too early. It must run after a line below it."
SWAPPED_STATEMENTS = "This line and its neighbour are in the wrong order."
FAILING_SIDE_EFFECT = "This line cannot run here, and the result does not need it."
EXTRA_STATEMENT = "This line should not be there."

# Templates that put the moved statements (_1) before or after an anchor statement (_0).
BEFORE_ANCHOR = "_1\n_0"
AFTER_ANCHOR = "_0\n_1"


def make_move(
    site: Site[ast.stmt],
    cost: float,
    hint: str,
    anchor: ast.stmt,
    template: str,
    successor_count: int = 0,
) -> Mutation:
    """Return a mutation that moves the statement at `site` before or after `anchor`.

    `template` is BEFORE_ANCHOR or AFTER_ANCHOR. The next `successor_count` statements move too.
    """
    statements = [site.node, *site.following_statements[:successor_count]]
    insertion = Replacement(anchor, template, (list(map(copy_node, statements)),))
    deletions = [Replacement(statement, "") for statement in statements]
    return site.make_mutation(cost, hint, insertion, *deletions, action="move")


def move_out_of_block(site: Site[ast.stmt]) -> Iterator[Mutation]:
    """Move a statement, alone or with the rest of its block, out of an enclosing loop or branch."""
    node, following = site.node, site.following_statements
    ancestors = [item for item in site.context.iter_ancestors(node) if isinstance(item, ast.stmt)]
    for level, ancestor in enumerate(ancestors[:4]):
        if isinstance(ancestor, ast.FunctionDef):
            return
        is_loop = isinstance(ancestor, LOOPS)
        cost = 3.5 + 0.5 * level + (1 if following else 0) + (0 if is_loop else 1)
        if is_loop and isinstance(node, ast.Return):
            cost = 1 if level == 0 else cost - 1
        hint = BELONGS_AFTER_LOOP if is_loop else BELONGS_OUTSIDE_BRANCH
        yield make_move(site, cost, hint, ancestor, AFTER_ANCHOR)
        if following and site.preceding_statements:
            if is_loop and isinstance(following[-1], ast.Return):
                cost = 3
            yield make_move(site, cost, hint, ancestor, AFTER_ANCHOR, len(following))
        if not isinstance(node, (ast.Return, ast.Break, ast.Continue)):
            cost = (
                3.5
                + 0.5 * level
                + (0.5 if site.preceding_statements else 0)
                + (0 if is_loop else 2)
            )
            hint = BELONGS_BEFORE_LOOP if is_loop else BELONGS_OUTSIDE_BRANCH
            yield make_move(site, cost, hint, ancestor, BEFORE_ANCHOR)


def move_into_preceding_block(site: Site[ast.stmt]) -> Iterator[Mutation]:
    """Move a statement to the end of a loop or a branch in one of the three preceding statements.

    If the destination is in the directly preceding statement, up to three successors may move too.
    """
    return_penalty = 2 if isinstance(site.node, ast.Return) else 0
    for distance, sibling in enumerate(site.preceding_statements[::-1][:3]):
        for owner, block, level in iter_nested_blocks(sibling, trailing_only=True):
            is_loop = isinstance(owner, LOOPS)
            hint = BELONGS_IN_LOOP if is_loop else BELONGS_IN_BRANCH
            cost = 3.5 + distance + 0.5 * level + return_penalty + (0 if is_loop else 1)
            yield make_move(site, cost, hint, block[-1], AFTER_ANCHOR)
            if distance == 0:
                for count in range(1, min(len(site.following_statements), 4)):
                    yield make_move(site, cost + 1, hint, block[-1], AFTER_ANCHOR, count)


def move_into_following_loop(site: Site[ast.stmt]) -> Iterator[Mutation]:
    """Move a statement other than `return` to the start of a loop in the next four statements.

    Some or all of the statements between it and the loop may move too.
    """
    if isinstance(site.node, ast.Return):
        return
    for distance, sibling in enumerate(site.following_statements[:4]):
        for owner, block, level in iter_nested_blocks(sibling, trailing_only=False):
            if isinstance(owner, LOOPS):
                cost = 3.5 + 0.2 * distance + 0.5 * level
                yield make_move(site, cost, BELONGS_IN_LOOP, block[0], BEFORE_ANCHOR)
                for count in range(1, distance + 1):
                    yield make_move(site, cost + 1, BELONGS_IN_LOOP, block[0], BEFORE_ANCHOR, count)


def iter_nested_blocks(
    statement: ast.stmt, trailing_only: bool
) -> Iterator[tuple[ast.stmt, list[ast.stmt], int]]:
    """Yield (owning statement, block, nesting level) for each block nested in `statement`.

    Yield nothing if `statement` is a function definition. With `trailing_only`, descend only into
    the last statement of each block.
    """
    if isinstance(statement, ast.FunctionDef):
        return
    queue = deque([(statement, 0)])
    while queue:
        owner, level = queue.popleft()
        for block in get_blocks(owner):
            yield owner, block, level
            queue += [(inner, level + 1) for inner in (block[-1:] if trailing_only else block)]


def move_within_block(site: Site[ast.stmt]) -> Iterator[Mutation]:
    """Move a statement earlier or later in its block, past at most four other statements."""
    node = site.node
    is_return = isinstance(node, ast.Return)
    for distance, sibling in enumerate(site.preceding_statements[::-1][:4]):
        # A `return` that moves up would only bypass the faulty line.
        if distance and not is_constant_statement(sibling) and not is_return:
            yield make_move(site, 4.6 + 0.4 * distance, BELONGS_EARLIER, sibling, BEFORE_ANCHOR)
    for distance, sibling in enumerate(site.following_statements[:4]):
        if isinstance(sibling, ast.Return) and not is_return:
            return
        move = make_move(site, 4.5 + 0.4 * distance, BELONGS_LATER, sibling, AFTER_ANCHOR)
        if distance == 0 and not get_blocks(node) and not get_blocks(sibling):
            move = move._replace(
                hint=SWAPPED_STATEMENTS, line_numbers=(node.lineno, sibling.lineno)
            )
        yield move


def delete_statement(site: Site[ast.stmt]) -> Iterator[Mutation]:
    """Delete a statement that ran during profiling."""
    node = site.node
    if node not in site.context.profile.variable_types:
        return
    cost: float
    match node:
        case ast.Break() | ast.Raise():
            cost = 3
        case ast.Return() if site.following_statements:
            cost = 3
        case ast.For() | ast.While():
            cost = 7.5
        case _:
            cost = 5 if get_blocks(node) else 4.2
    yield site.make_mutation(cost, EXTRA_STATEMENT, Replacement(node, ""), action="delete")


def delete_failing_side_effects(site: Site[ast.stmt]) -> Iterator[Mutation]:
    """Delete an expression statement or an import that raised, together with its dependents.

    A dependent is another expression statement that uses a name that the import binds, or a module
    or function name that the expression uses. Yield nothing if there are no dependents. This
    repairs code that fails only in displaying or plotting its result.
    """
    node = site.node
    if not site.is_in_traceback:
        return
    match node:
        case ast.Expr():
            names = {name.id for name in find_name_nodes(node)} - site.variable_types.keys()
        case ast.Import() | ast.ImportFrom():
            names = {alias.asname or alias.name.partition(".")[0] for alias in node.names}
        case _:
            return
    dependents = [
        other
        for other in site.context.nodes
        if isinstance(other, ast.Expr)
        and other is not node
        and any(name.id in names for name in find_name_nodes(other))
    ]
    if dependents:
        deleted = [node, *dependents]
        yield site.make_mutation(
            4.5,
            FAILING_SIDE_EFFECT,
            *(Replacement(statement, "") for statement in deleted),
            action="delete",
            line_numbers=tuple(sorted(statement.lineno for statement in deleted))[
                :MAX_EDITED_LINES
            ],
        )


def move_or_delete_statement(site: Site[ast.stmt]) -> Iterator[Mutation]:
    """Yield every move and deletion of a statement, provided that it is inside a function."""
    if site.enclosing_function:
        yield from move_out_of_block(site)
        yield from move_into_preceding_block(site)
        yield from move_into_following_loop(site)
        yield from move_within_block(site)
        yield from delete_statement(site)
        yield from delete_failing_side_effects(site)


MUTATION_OPERATORS = [(ast.stmt, move_or_delete_statement)]
