"""Mutation operators: the small edits that may fix a mistake, each with a cost and a hint.

The input of `generate_mutations` is code with its execution profile. The output is every
applicable `Mutation`, cheapest first.

A mutation operator is a function that receives a `Site` (an expression or a statement) and yields
the mutations that apply there. Each module lists its operators, with the node types that they
accept, in `MUTATION_OPERATORS`. Their order breaks ties in cost. Read `sites.py` first, and then
`operators.py`.

    sites.py        `Mutation`, and `Site`: what an operator can query about a node and its scope
    operators.py    replace an arithmetic operator or a sign, or swap operands
    parentheses.py  add, remove or move parentheses
    terms.py        add or remove a term, a factor or a function in a formula
    values.py       replace a variable or a constant
    calls.py        replace a callee, or change the arguments of a call
    conditions.py   change a comparison, a condition or a branch
    lists.py        change indexes, slices and container types; make arithmetic element-wise
    copies.py       copy a value that must not be shared
    loops.py        change what a loop iterates over, or how loops are combined
    assignments.py  change how and when a result is stored
    moves.py        move or delete a statement
    insertions.py   insert a missing statement
"""

import ast
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, islice
from typing import Any

from ..ast_utils import (
    ParentMap,
    get_callee_name,
    get_children,
    get_variable_name,
    is_constant_statement,
)
from ..editable_statements import TopLevelStatement
from ..profiling import ExecutionProfile
from . import (
    assignments,
    calls,
    conditions,
    copies,
    insertions,
    lists,
    loops,
    moves,
    operators,
    parentheses,
    terms,
    values,
)
from .sites import Mutation, MutationContext, MutationOperator, Site

__all__ = ["Mutation", "generate_mutations"]

OPERATOR_MODULES = [operators, parentheses, terms, values, calls, conditions]
OPERATOR_MODULES += [lists, copies, loops, assignments, moves, insertions]

MAX_SITES = 1500  # per top-level statement
TRACEBACK_DISCOUNT = 1.0  # subtracted from the cost of a mutation in a statement that raised
MULTI_SITE_COST = 1.5  # added for applying a mutation at several sites
MAX_REPEATABLE_COST = 7.0  # a more costly mutation is not applied at several sites


def generate_mutations(
    top_levels: Sequence[TopLevelStatement],
    roots: Sequence[ast.stmt],
    parents: ParentMap,
    profile: ExecutionProfile,
    max_cost: float,
) -> list[Mutation]:
    """Return the mutations of the editable `roots`, cheapest first.

    Operators may omit mutations that would cost more than `max_cost`.
    """
    mutations: list[Mutation] = []
    for root_index, top_level in enumerate(top_levels):
        if top_level.is_editable:
            context = MutationContext(root_index, top_level, roots, parents, profile, max_cost)
            single_site: list[Mutation] = []
            for site in islice(iter_sites(context), MAX_SITES):
                single_site += collect_site_mutations(site)
            mutations += [*single_site, *generate_multi_site_mutations(single_site, parents)]
    return sorted(mutations, key=lambda mutation: mutation.cost)


def iter_sites(context: MutationContext) -> Iterator[Site[ast.stmt | ast.expr]]:
    """Yield a site for each statement and each expression in `context.root`.

    Docstrings, f-strings, annotations and the expressions of nested statements that did not run
    during profiling are skipped.
    """
    stack: list[tuple[ast.AST, ast.stmt]] = [(context.root, context.root)]
    while stack:
        node, statement = stack.pop()
        if is_constant_statement(node) or isinstance(node, (ast.JoinedStr, ast.arg)):
            continue
        if isinstance(node, ast.stmt):
            statement = node
            yield Site(context, node, statement)
        elif isinstance(node, ast.expr):
            if statement is not context.root and statement not in context.profile.variable_types:
                continue
            yield Site(context, node, statement)
        annotations = [getattr(node, "returns", None), getattr(node, "annotation", None)]
        children = reversed(get_children(node))
        stack += [(child, statement) for child in children if child not in annotations]


@cache
def select_operators(node_type: type) -> list[MutationOperator]:
    """Return the mutation operators that accept nodes of `node_type`, in their listed order."""
    return [
        operator
        for module in OPERATOR_MODULES
        for accepted_types, operator in module.MUTATION_OPERATORS
        if issubclass(node_type, accepted_types)
    ]


def collect_site_mutations(site: Site[Any]) -> list[Mutation]:
    """Return the mutations that all applicable mutation operators yield at `site`.

    If the site's statement is in the profiled traceback, each cost is reduced by
    TRACEBACK_DISCOUNT.
    """
    site_operators = select_operators(site.node.__class__)
    mutations = [mutation for operator in site_operators for mutation in operator(site)]
    if mutations and site.is_in_traceback:
        return [
            mutation._replace(cost=mutation.cost - TRACEBACK_DISCOUNT) for mutation in mutations
        ]
    return mutations


def generate_multi_site_mutations(
    mutations: list[Mutation], parents: ParentMap
) -> Iterator[Mutation]:
    """Yield mutations that fix a repeated mistake, by combining similar `mutations`.

    Only "change" mutations with one replacement and a cost up to MAX_REPEATABLE_COST are used. They
    are grouped by hint, template and similarity key. Each group of two or more is combined into one
    mutation, and a group of three or four is also combined in pairs.
    """
    groups: dict[tuple[str, str, object], dict[ast.AST, Mutation]] = {}
    for mutation in mutations:
        is_simple_change = len(mutation.replacements) == 1 and mutation.action == "change"
        if is_simple_change and mutation.cost <= MAX_REPEATABLE_COST:
            node, template, _ = mutation.replacements[0]
            node_key = type(node) if template == "0" else make_similarity_key(node, parents)
            groups.setdefault((mutation.hint, template, node_key), {}).setdefault(node, mutation)
    for group in groups.values():
        similar = list(group.values())
        if len(similar) > 1:
            yield combine_mutations(similar, MULTI_SITE_COST)
        if 2 < len(similar) < 5:
            for pair in combinations(similar, 2):
                yield combine_mutations(pair, MULTI_SITE_COST + 1)


def make_similarity_key(node: ast.AST, parents: ParentMap) -> object:
    """Return a grouping key for `node`. Nodes with equal keys may contain the same mistake."""
    match node:
        case ast.Name():
            return node.id
        case ast.Constant():
            return repr(node.value), type(parents.get(node))
        case ast.Subscript():
            return get_variable_name(node.value), type(node.slice)
    operator_nodes = getattr(node, "ops", [getattr(node, "op", None)])
    return type(node), get_callee_name(node), *map(type, operator_nodes)


def combine_mutations(mutations: Sequence[Mutation], extra_cost: float) -> Mutation:
    """Return one mutation that applies all `mutations`, each of which has a single replacement.

    Its cost is their mean cost plus `extra_cost`. It has the hint of the first.
    """
    line_numbers = {line for mutation in mutations for line in mutation.line_numbers}
    return mutations[0]._replace(
        cost=sum(mutation.cost for mutation in mutations) / len(mutations) + extra_cost,
        replacements=tuple(mutation.replacements[0] for mutation in mutations),
        line_numbers=tuple(sorted(line_numbers)),
    )
