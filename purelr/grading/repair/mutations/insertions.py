"""Mutation operators that insert a missing statement, such as a return or an initialization."""

import ast
import math
import sys
from collections.abc import Iterator
from itertools import permutations, product

from ..ast_utils import (
    LOOPS,
    copy_node,
    find_name_nodes,
    get_first_statement,
    get_variable_name,
    is_call_to,
    is_constant_statement,
)
from ..fitness import NO_RESULT, STEP_LIMIT_EXCEEDED
from ..profiling import UNKNOWN_TYPE
from .operators import is_swap_assignment
from .sites import Mutation, Site, get_header_names

# Hints for the student.
MISSING_RETURN = "The function can reach its end without a `return`, and then it returns None."
MISSING_EMPTY_CASE = "Your code does not work for an empty input. Check for that case first."
MISSING_ZERO_CASE = "Your code does not work when an argument is 0. Check for that case first."
UNINITIALIZED_VARIABLE = "A variable on this line has no value yet. Give it a start value first."
MISSING_IMPORT = "This line uses a module that is not imported."
MISSING_INCREMENT = (
    "The variable in this loop's condition never changes. Change it inside the loop."
)
MISSING_PARALLEL_SWAP = "This line swaps two items of one list. Another list needs the same swap."
MISSING_RESET_BEFORE_LOOP = "A variable must get its start value again before this loop."
MISSING_RESET_IN_LOOP = (
    "One of these variables must get its start value again in each turn of the loop."
)
UNSTORED_VALUE = "The value from this line is never used. It must be stored somewhere."

MUTATING_METHODS = ("append", "extend", "insert", "remove", "pop", "sort", "reverse", "clear")


def insert_missing_return(site: Site[ast.stmt]) -> Iterator[Mutation]:
    """Add a value to a bare `return`, or append a `return` to the function.

    Applies only if the fitness of the profiled case is at most NO_RESULT, as when it returned None
    or raised.
    """
    node, function = site.node, site.enclosing_function
    if not function or site.context.fitness > NO_RESULT:
        return
    if isinstance(node, ast.Return):
        if node.value is None:
            for cost, value in generate_return_values(site):
                yield site.make_rewrite(cost, MISSING_RETURN, f"return {value}")
        return
    statements = [statement for statement in function.body if not isinstance(statement, ast.Pass)]
    if statements and node is statements[-1]:
        last_line = max(inner.lineno for inner in ast.walk(node) if isinstance(inner, ast.stmt))
        for cost, value in generate_return_values(site):
            insertion = site.make_insertion(cost, MISSING_RETURN, node, f"_0\nreturn {value}")
            yield insertion._replace(line_numbers=(last_line,))


def generate_return_values(site: Site[ast.stmt]) -> Iterator[tuple[float, str]]:
    """Yield (cost, expression) for each value that a function ending at `site` might return."""
    unused_names = site.context.unused_names
    assigned_names = [name.id for name in find_name_nodes(site.node, context=ast.Store)]
    names = list(dict.fromkeys([*site.variable_types, *assigned_names]))
    for name in names:
        yield (2 if name in unused_names else 3), name
        if site.variable_types.get(name, UNKNOWN_TYPE).is_iterable:
            yield 3, f"len({name})"
        else:
            yield 5, f"{name} + 1"
    for constant in ("False", "True", "0", "-1", "[]"):
        yield 3.2, constant
    for first, second in permutations(names, 2):
        if second in unused_names or second in assigned_names:
            yield 4.5, f"{first}, {second}"


def insert_guard_clause(site: Site[ast.stmt]) -> Iterator[Mutation]:
    """Start the function with an early return for an empty or a zero argument.

    The mutation is reported at the statement that raised, or else at the first statement.
    """
    if not site.enclosing_function:
        return
    first = get_first_statement(site.enclosing_function)
    if not (site.is_in_traceback if site.context.exception else site.node is first):
        return
    types = site.get_local_types(first)
    for name in site.parameter_names:
        parameter_type = types.get(name, UNKNOWN_TYPE)
        if parameter_type.is_iterable:
            cost, hint, condition = 4.5, MISSING_EMPTY_CASE, f"len({name}) == 0"
        elif parameter_type.is_integer:
            cost, hint, condition = 5.5, MISSING_ZERO_CASE, f"{name} == 0"
        else:
            continue
        for value in ("0", "[]", "False", "True", "None", "1", "''"):
            yield site.make_insertion(cost, hint, first, f"if {condition}:\n return {value}\n_0")


def define_missing_name(site: Site[ast.stmt]) -> Iterator[Mutation]:
    """After a NameError, import or initialize the undefined name.

    The new statement starts the function. An initialization may also precede an enclosing loop.
    """
    if not site.enclosing_function or not site.has_raised(NameError):
        return
    message = str(site.context.exception)
    name = next((use.id for use in find_name_nodes(site.node) if repr(use.id) in message), None)
    if name is None:
        return
    first = get_first_statement(site.enclosing_function)
    if name in sys.modules:
        yield site.make_insertion(1.5, MISSING_IMPORT, first, f"import {name}\n_0")
    elif hasattr(math, name):
        yield site.make_insertion(3, MISSING_IMPORT, first, f"from math import {name}\n_0")
    value_costs = {"0": 3.5, "[]": 3.5, "1": 4.5, "False": 4.5, "()": 5}
    for other, other_type in site.variable_types.items():
        if other_type.is_iterable:
            value_costs |= {f"len({other})": 4, f"[0] * len({other})": 5.5, f"{other}[0]": 5.5}
    for anchor in dict.fromkeys([first, *site.enclosing_loops]):
        for value, cost in value_costs.items():
            yield site.make_insertion(cost, UNINITIALIZED_VARIABLE, anchor, f"{name} = {value}\n_0")


def get_modified_variable_name(statement: ast.stmt) -> str:
    """Return the name of a variable that `statement` modifies, or "" if there is none.

    A modification is an item assignment, an augmented assignment, `del`, or a call of one of
    MUTATING_METHODS. Rebinding with `=` does not count.
    """
    targets: list[ast.expr]
    match statement:
        case ast.Assign():
            items = [item for node in statement.targets for item in getattr(node, "elts", [node])]
            targets = [item for item in items if isinstance(item, ast.Subscript)]
        case ast.AugAssign():
            targets = [statement.target]
        case ast.Expr():
            targets = []
        case ast.Delete():
            targets = statement.targets
        case _:
            return ""
    if not isinstance(statement, ast.Delete):
        methods = [node.func for node in ast.walk(statement) if is_call_to(node, *MUTATING_METHODS)]
        targets = methods[::-1] + targets
    for target in targets:
        while isinstance(target, (ast.Subscript, ast.Attribute)):
            target = target.value
        if isinstance(target, ast.Name):
            return target.id
    return ""


def insert_counter_update(site: Site[ast.While]) -> Iterator[Mutation]:
    """Append `i += 1` or `i -= 1` to a `while` body, for each integer `i` in the condition.

    Yield nothing if an augmented assignment after the loop updates a variable of the condition.
    """
    loop = site.node
    names = dict.fromkeys(get_header_names(loop))
    updates = (
        statement for statement in site.following_statements if isinstance(statement, ast.AugAssign)
    )
    if any(get_modified_variable_name(update) in names for update in updates):
        return  # the increment follows the loop, and must be moved instead
    cost = 2.5 if site.context.fitness == STEP_LIMIT_EXCEEDED else 5
    for name in names:
        if site.variable_types.get(name, UNKNOWN_TYPE).is_integer:
            for increment in ("+= 1", "-= 1"):
                template = f"_0\n{name} {increment}"
                yield site.make_insertion(cost, MISSING_INCREMENT, loop.body[-1], template)


def store_loop_value(site: Site[ast.Assign]) -> Iterator[Mutation]:
    """After an assignment to `x` in a loop, insert `ys.append(x)`, `y = x` or `y += x`."""
    name = get_variable_name(site.node.targets[0])
    if not name or not site.enclosing_loops:
        return
    anchors: list[ast.stmt] = [site.node]
    later = [
        statement for statement in site.following_statements if not is_constant_statement(statement)
    ]
    if later and isinstance(later[-1], LOOPS):
        anchors.append(later[-1])
    cost = 4 if name in site.context.unused_names else 6.5
    value_type = site.get_type(site.node.value)
    for other, other_type in site.variable_types.items():
        if other == name:
            continue
        for anchor in anchors:
            if other_type.container == "list":
                yield site.make_insertion(
                    cost, UNSTORED_VALUE, anchor, f"_0\n{other}.append({name})"
                )
            if other_type.is_compatible_with(value_type):
                yield site.make_insertion(cost, UNSTORED_VALUE, anchor, f"_0\n{other} = {name}")
            if other_type.is_number and value_type.is_number:
                yield site.make_insertion(cost, UNSTORED_VALUE, anchor, f"_0\n{other} += {name}")


def repeat_initialization(site: Site[ast.Assign]) -> Iterator[Mutation]:
    """Repeat an assignment of a constant or a list literal before a later loop in its block.

    A loop that directly follows the assignment is skipped. For a chained assignment such as
    `a = b = 0`, also reset one name at the start of any later loop's body.
    """
    node = site.node
    if not isinstance(node.value, (ast.Constant, ast.List)):
        return
    names = [target.id for target in node.targets if isinstance(target, ast.Name)]
    loops = [statement for statement in site.following_statements if isinstance(statement, LOOPS)]
    if len(names) > 1:
        for loop, name in product(loops, names):
            template = f"{name} = _1\n_0"
            yield site.make_insertion(
                4.5, MISSING_RESET_IN_LOOP, loop.body[0], template, node.value
            )
    for loop in loops:
        if loop is not site.following_statements[0]:
            reset = site.make_insertion(
                4.8, MISSING_RESET_BEFORE_LOOP, loop, "_1\n_0", copy_node(node)
            )
            yield reset._replace(line_numbers=(loop.lineno,))


def insert_parallel_swap(site: Site[ast.Assign]) -> Iterator[Mutation]:
    """After a swap of two items of one list, swap the same indexes in another list."""
    node = site.node
    items = getattr(node.value, "elts", [])
    if len(items) != 2 or not is_swap_assignment(node):
        return
    swapped_name = get_modified_variable_name(node)
    indexes = [item.slice if isinstance(item, ast.Subscript) else item for item in items]
    for name, variable_type in site.variable_types.items():
        if swapped_name and name != swapped_name and variable_type.depth:
            template = f"_0\n{name}[_1], {name}[_2] = {name}[_2], {name}[_1]"
            yield site.make_insertion(4.5, MISSING_PARALLEL_SWAP, node, template, *indexes)


MUTATION_OPERATORS = [
    (ast.stmt, insert_missing_return),
    (ast.stmt, insert_guard_clause),
    (ast.stmt, define_missing_name),
    (ast.While, insert_counter_update),
    (ast.Assign, store_loop_value),
    (ast.Assign, repeat_initialization),
    (ast.Assign, insert_parallel_swap),
]
