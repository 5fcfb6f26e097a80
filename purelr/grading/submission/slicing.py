"""Find the statements that no answer needs, such as `print(descend(X, y))`, by program slicing.

Normally every statement runs. If loading is slow, the unneeded ones are skipped, so that they cost
no points. The analysis is conservative: in doubt, a statement is needed.
"""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, replace

from .statements import Statement, get_simple_bound_names, iter_referenced_names

DEFINITION_TYPES = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)

NameGraph = dict[str, set[str]]  # from each name to its successors


@dataclass(frozen=True)
class Effects:
    """The global names that a statement reads, binds and mutates."""

    reads: set[str]
    binds: set[str]  # as in `t = 1`
    mutates: set[str]  # as in `t[0] = 1`, `t += u`, `t.append(1)`, or the statement `fill(t)`


def find_unneeded_statements(
    statements_by_file: list[list[Statement]], exercise_names: set[str]
) -> set[Statement]:
    """Return the valid statements that cannot affect any function in `exercise_names`.

    A `def`, a `class` or an import is never included.
    """
    valid_by_file = [
        [statement for statement in statements if statement.node]
        for statements in statements_by_file
    ]
    effects_by_statement = compute_transitive_effects(
        [statement for statements in valid_by_file for statement in statements], exercise_names
    )
    dependencies = build_name_graph(
        (effects.binds | effects.mutates, effects.reads)
        for effects in effects_by_statement.values()
    )
    needed_names = find_reachable_names(exercise_names, dependencies)
    unneeded_statements = set()
    for statements in valid_by_file:
        dead_names: set[str] = set()  # those that are rebound later, before anything reads them
        for statement in reversed(statements):
            effects = effects_by_statement[statement]
            is_needed = needed_names & ((effects.binds - dead_names) | effects.mutates)
            if not is_needed and not isinstance(statement.node, DEFINITION_TYPES):
                unneeded_statements.add(statement)
                continue
            if isinstance(statement.node, ast.Assign):
                dead_names |= set(statement.bound_names) - exercise_names
            if dead_names:
                dead_names -= find_reachable_names(effects.reads, dependencies)
    return unneeded_statements


def compute_transitive_effects(
    statements: list[Statement], exercise_names: set[str]
) -> dict[Statement, Effects]:
    """Return each statement's effects, including those through helper functions and aliases."""
    direct_effects = {
        statement: compute_direct_effects(statement, exercise_names) for statement in statements
    }
    definitions = [
        statement for statement in statements if isinstance(statement.node, DEFINITION_TYPES)
    ]
    defined_names = {name for definition in definitions for name in definition.bound_names}
    helpers = [
        (set(definition.bound_names) - exercise_names, direct_effects[definition])
        for definition in definitions
    ]
    helper_reads = build_name_graph((names, effects.reads) for names, effects in helpers)
    helper_binds = build_name_graph((names, effects.binds) for names, effects in helpers)
    helper_mutates = build_name_graph((names, effects.mutates) for names, effects in helpers)

    effects_by_statement = {}
    for statement, effects in direct_effects.items():
        if isinstance(statement.node, DEFINITION_TYPES):  # its body takes effect only when called
            binds, mutates = set(statement.bound_names), set()
        else:
            callees = find_reachable_names(effects.reads, helper_reads) & helper_reads.keys()
            binds = effects.binds.union(*(helper_binds[name] - {name} for name in callees))
            mutates = effects.mutates.union(*(helper_mutates[name] for name in callees))
        effects_by_statement[statement] = Effects(effects.reads, binds, mutates - defined_names)

    # After `u = t` or `for u in t`, mutating u may mutate t, and the reverse.
    aliases = build_name_graph(
        (effects.binds, effects.reads) for effects in effects_by_statement.values()
    )
    return {
        statement: replace(
            effects,
            reads=effects.reads | effects.mutates,
            mutates=find_reachable_names(effects.mutates, aliases) - defined_names,
        )
        for statement, effects in effects_by_statement.items()
    }


def compute_direct_effects(statement: Statement, exercise_names: set[str]) -> Effects:
    """Return the effects in the source of `statement`, without following calls or aliases.

    A call whose result is discarded is assumed to mutate its receiver and its positional arguments,
    unless it calls `print` or an exercise.
    """
    assert statement.node and statement.code
    reads: set[str] = set()
    binds: set[str] = set()
    mutated_nodes: list[ast.AST] = []
    for node in ast.walk(statement.node):
        match node:
            case ast.Name(id=name, ctx=ast.Load()) | ast.alias(name=name):
                reads.add(name)
            case ast.Name(id=name):
                binds.add(name)
            case ast.Attribute(attr=name, ctx=ast.Load()):  # it may be a global of another file
                reads.add(name)
            case ast.Attribute() | ast.Subscript(ctx=ast.Store() | ast.Del()):
                mutated_nodes.append(node)
            case ast.AugAssign(target=target):
                mutated_nodes.append(target)
            case ast.Expr(value=ast.Call(func=callee, args=arguments)):
                if get_root_name(callee) not in {"print", *exercise_names}:
                    mutated_nodes += [callee, *arguments]
            case _ if isinstance(node, DEFINITION_TYPES):  # it may be inside an `if` or a `try`
                binds.update(get_simple_bound_names(node))
    mutates = set(map(get_root_name, mutated_nodes))
    global_names = set(iter_referenced_names(statement.code))
    return Effects(reads & global_names, binds & global_names, mutates & global_names)


def get_root_name(node: ast.AST) -> str:
    """Return the variable at the root of an expression, such as "t" for `t.rows[0]`, or ""."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def build_name_graph(edges: Iterable[tuple[set[str], set[str]]]) -> NameGraph:
    """Return a graph that links every source to every target in each (sources, targets) pair."""
    graph: NameGraph = {}
    for sources, targets in edges:
        for source in sources:
            graph.setdefault(source, set()).update(targets)
    return graph


def find_reachable_names(start_names: set[str], graph: NameGraph) -> set[str]:
    """Return `start_names`, and all the names that can be reached from them in `graph`."""
    visited, stack = set(start_names), list(start_names)
    while stack:
        successors = graph.get(stack.pop(), set()) - visited
        visited |= successors
        stack += successors
    return visited
