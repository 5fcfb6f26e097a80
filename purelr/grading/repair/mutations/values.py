"""Mutation operators that replace a variable or a constant, or rename a variable."""

import ast
import builtins
import math
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import combinations

from ...instrumentation import replace_fields
from ...submission.statements import is_same_code
from ..ast_utils import (
    Replacement,
    find_name_nodes,
    get_child_expressions,
    is_call_to,
)
from ..profiling import UNKNOWN_TYPE, RuntimeType
from .operators import SWAPPED_VALUES
from .parentheses import is_power
from .sites import Loop, Mutation, Scope, Site, get_header_names
from .terms import OFF_BY_ONE

# Hints for the student.
WRONG_VARIABLE = "This line uses the wrong variable in one place."
WRONG_VARIABLES = "This line uses the wrong variables in more than one place."
WRONG_VALUE = "One value on this line is not the one that you need."
WRONG_INDEX = "An index on this line (the part in square brackets) picks the wrong item."
UNDEFINED_NAME = "Python does not know a name on this line. Check how it is written."
SHADOWED_FUNCTION = (
    "This variable has the name of a function that you need. Give it another name everywhere."
)
SHADOWED_VARIABLE = (
    "This loop uses a variable name that is already in use. Give it a name of its own."
)
WRONG_NUMBER = "A number on this line is not the right one."
ROUNDED_CONSTANT = "A number on this line is rounded. Python has the exact value."
STRING_FOR_NUMBER = "A value on this line is text, but it should be a number."
WRONG_BOOLEAN = "Check the True or the False on this line."
CONSTANT_RESULT = "This line always returns the same. What it returns must depend on a count."
WRONG_AXIS = "This line works along the wrong direction of an array (rows or columns)."

MAX_SWAPPABLE_VARIABLES = 8
MAX_RENAMED_USES = 6  # every subset of the uses is tried
MAX_STRING_LENGTH = 29


def is_name_error_cause(site: Site[ast.Name]) -> bool:
    """Whether the name at `site` is undefined, and its statement raised a NameError."""
    name = site.node.id
    is_defined = (
        name in site.variable_types or name in site.context.namespace or hasattr(builtins, name)
    )
    return site.has_raised(NameError) and not is_defined


def can_substitute_type(new_type: RuntimeType, old_type: RuntimeType) -> bool:
    """Whether `new_type` is compatible with `old_type`, and is an integer if `old_type` is one."""
    return new_type.is_compatible_with(old_type) and (
        new_type.is_integer or not old_type.is_integer
    )


def replace_variable(site: Site[ast.Name]) -> Iterator[Mutation]:
    """Replace a read of a variable with another variable, a simple expression or a constant."""
    name = site.node.id
    if not site.is_used_as_value or (
        name not in site.variable_types and not is_name_error_cause(site)
    ):
        return
    if name not in site.variable_types:
        hint = UNDEFINED_NAME
    elif isinstance(site.parent, ast.Subscript) and site.is_index_or_bound:
        hint = WRONG_INDEX
    else:
        hint = WRONG_VARIABLE
    old_type = (
        site.variable_types.get(name, UNKNOWN_TYPE) if site.type == UNKNOWN_TYPE else site.type
    )
    for expression in site.simple_expressions:
        if expression.text == name:
            continue
        changes_scalar = expression.type.scalar != old_type.scalar
        if expression.text not in site.variable_types:
            if can_substitute_type(expression.type, old_type):
                cost = 5 + expression.cost + (2 if changes_scalar else 0)
                yield site.make_rewrite(cost, WRONG_VALUE, expression.text)
        elif expression.type.is_compatible_with(old_type):
            penalty = 1 if changes_scalar and old_type != UNKNOWN_TYPE else 0
            yield site.make_rewrite(4.2 + expression.cost + penalty, hint, expression.text)
        elif site.context.exception or expression.cost < 0:
            yield site.make_rewrite(5.5 + expression.cost, hint, expression.text)
    if old_type.is_number:
        cost = 6 if site.is_index_or_bound else 7
        is_initializer = isinstance(site.parent, (ast.Assign, ast.Tuple))
        yield site.make_rewrite(5 if is_initializer else cost, WRONG_VALUE, "0")
        for constant in ("1", "2", "-1"):
            yield site.make_rewrite(cost, WRONG_VALUE, constant)


def replace_undefined_name(site: Site[ast.Name]) -> Iterator[Mutation]:
    """Replace an undefined name by a similar defined one, or qualify it: `ln` → `math.log`."""
    if not is_name_error_cause(site):
        return
    name, context = site.node.id, site.context
    defined_names = [*site.variable_types, *context.helper_arities, *dir(builtins)]
    case_variants = [other for other in defined_names if other.lower() == name.lower()]
    for similar_name in case_variants + get_close_matches(name, defined_names):
        yield site.make_rewrite(2.5, UNDEFINED_NAME, similar_name)
    math_name = "log" if name == "ln" else name
    if hasattr(math, math_name) and (qualified_name := context.qualify_math_name(math_name)):
        yield site.make_rewrite(1.5, UNDEFINED_NAME, qualified_name)
    if name in ("np", "numpy", "Math", "m") and "math" in context.namespace:
        yield site.make_rewrite(2, UNDEFINED_NAME, "math")


def replace_assignment_target(site: Site[ast.Name]) -> Iterator[Mutation]:
    """Replace an assignment's target with another variable of a compatible type.

    After a NameError, also replace it with a similarly spelled name that the code reads.
    """
    if site.is_used_as_value or not isinstance(site.parent, (ast.Assign, ast.AugAssign)):
        return
    name, value_type = site.node.id, site.get_type(site.parent.value)
    is_unused = name in site.context.unused_names
    for other, other_type in site.variable_types.items():
        if other != name and other_type.is_compatible_with(value_type):
            yield site.make_rewrite(3.5 if is_unused else 5.2, WRONG_VARIABLE, other)
    if isinstance(site.context.exception, NameError):
        reads = find_name_nodes(site.context.root, context=ast.Load)
        read_names = dict.fromkeys(read.id for read in reads if read.id != name)
        for other in get_close_matches(name, list(read_names)):
            yield site.make_rewrite(3 if is_unused else 5, UNDEFINED_NAME, other)


def replace_compound_expression(site: Site[ast.expr]) -> Iterator[Mutation]:
    """Replace a subscript, a call or a binary operation by 0, 1 or a simple expression."""
    if not site.is_used_as_value or site.type == UNKNOWN_TYPE:
        return
    if site.type.is_number:
        is_random = is_call_to(site.node, "random", "uniform", "gauss", "randint")
        yield site.make_rewrite(3 if is_random else 7.5, WRONG_VALUE, "0")
        yield site.make_rewrite(7.5, WRONG_VALUE, "1")
    is_length = is_call_to(site.node, "len")
    for expression in site.simple_expressions:
        if can_substitute_type(expression.type, site.type):
            cost = (4.7 if is_length and expression.is_count else 6.3) + expression.cost
            yield site.make_rewrite(cost, WRONG_VALUE, expression.text)


def swap_variables(site: Site[ast.stmt]) -> Iterator[Mutation]:
    """Swap the evaluated reads of two variables that have compatible types.

    In a `for` or function body, the reads must span several lines. In any other statement, there
    must be more than two reads.
    """
    node = site.node
    body = node.body if isinstance(node, (ast.For, ast.FunctionDef)) else []
    all_reads = find_name_nodes(*(body or get_child_expressions(node)), context=ast.Load)
    reads = list(filter(site.is_evaluated, all_reads))
    types = {read.id: site.get_type(read) for read in reads}
    for first, second in combinations(list(types)[:MAX_SWAPPABLE_VARIABLES], 2):
        new_names = {first: second, second: first}
        swapped = [read for read in reads if read.id in new_names]
        line_numbers = tuple(sorted({read.lineno for read in swapped}))
        # The operators for a single statement, and for two values, cover the smaller swaps.
        is_large = len(line_numbers) > 1 if body else len(swapped) > 2
        if is_large and types[first].is_compatible_with(types[second]):
            replacements = [Replacement(read, new_names[read.id]) for read in swapped]
            cost = 6.5 if body else 5.3
            yield site.make_mutation(cost, SWAPPED_VALUES, *replacements, line_numbers=line_numbers)


def replace_letter_in_names(site: Site[ast.stmt]) -> Iterator[Mutation]:
    """Change the same letter in several variables of a statement: `xs, mean_x` → `ys, mean_y`."""
    replacements_by_change: dict[tuple[str, str], list[Replacement]] = {}
    for read in find_name_nodes(*get_child_expressions(site.node), context=ast.Load):
        if read.id not in site.variable_types:
            continue
        for other in site.variable_types:
            if len(other) == len(read.id):
                changes = [
                    (old, new) for old, new in zip(read.id, other, strict=True) if old != new
                ]
                if len(changes) == 1:
                    replacement = Replacement(read, other)
                    replacements_by_change.setdefault(changes[0], []).append(replacement)
    for replacements in replacements_by_change.values():
        if len({replacement.template for replacement in replacements}) > 1:
            yield site.make_mutation(5, WRONG_VARIABLES, *replacements)


def rename_variable_shadowing_function(site: Site[ast.Name]) -> Iterator[Mutation]:
    """After an exception, rename a variable that shadows a called function: `sum` → `my_sum`."""
    name, context = site.node.id, site.context
    if not isinstance(site.node.ctx, ast.Store) or not context.exception:
        return
    uses = [use for use in find_name_nodes(context.root) if use.id == name]
    variable_uses = [use for use in uses if getattr(context.parents[use], "func", None) is not use]
    targets = [use for use in variable_uses if isinstance(use.ctx, ast.Store)]
    is_first_target = min(targets, key=lambda target: target.lineno) is site.node
    if is_first_target and len(variable_uses) < len(uses):
        replacements = [Replacement(use, f"my_{name}") for use in variable_uses]
        yield site.make_mutation(1.5, SHADOWED_FUNCTION, *replacements)


def rename_loop_variable(
    site: Site[ast.For | ast.ListComp | ast.GeneratorExp],
) -> Iterator[Mutation]:
    """Rename a loop variable that shadows an outer loop variable or a parameter.

    Yield one mutation for each subset of the variable's uses in the loop body, or none if there are
    more than MAX_RENAMED_USES uses.
    """
    node = site.node
    target = node.target if isinstance(node, ast.For) else node.generators[-1].target
    if not isinstance(target, ast.Name):
        return
    name = target.id
    body: Sequence[ast.AST] = node.body if isinstance(node, ast.For) else [node.elt]
    uses = [use for use in find_name_nodes(*body) if use.id == name]
    outer_scopes: list[Loop | Scope] = [*site.enclosing_loops, *site.scopes]
    shadows_loop = any(name in get_header_names(scope) for scope in outer_scopes)
    if not (shadows_loop or name in site.parameter_names) or len(uses) > MAX_RENAMED_USES:
        return
    existing_names = {use.id for use in find_name_nodes(site.context.root)}
    free_indexes = [index for index in ("j", "k") if index not in existing_names]
    new_name = free_indexes[0] if shadows_loop and free_indexes else f"each_{name}"
    for size in range(len(uses), -1, -1):
        for subset in combinations(uses, size):
            renamed = [
                Replacement(use, "_1", (replace_fields(use, id=new_name),)) for use in subset
            ]
            yield site.make_mutation(
                4.5, SHADOWED_VARIABLE, Replacement(target, new_name), *renamed
            )


def replace_constant(site: Site[ast.Constant]) -> Iterator[Mutation]:
    """Replace a boolean, number or string literal by another value.

    If a literal other than a number is returned, assigned or in a conditional expression, also
    replace it by 0, 1, False, True or [].
    """
    value = site.node.value
    match value:
        case bool():
            yield from replace_boolean(site, value)
        case int() | float():
            yield from replace_number(site, value)
            return
        case str():
            yield from replace_string(site, value)
    if isinstance(site.parent, (ast.Return, ast.Assign, ast.IfExp)):
        for default in ("0", "1", "False", "True", "[]"):
            yield site.make_rewrite(4 if value is None else 5.5, WRONG_VALUE, default)


def replace_boolean(site: Site[ast.Constant], value: bool) -> Iterator[Mutation]:
    """Negate the boolean literal `value`.

    If it is returned, also replace it by `n == 1` or `n > 0`, for each count expression `n`.
    """
    yield site.make_rewrite(4, WRONG_BOOLEAN, str(not value))
    if isinstance(site.parent, ast.Return):
        for count in site.count_expressions:
            yield site.make_rewrite(5.5 + count.cost, CONSTANT_RESULT, f"{count.text} == 1")
            yield site.make_rewrite(5.5 + count.cost, CONSTANT_RESULT, f"{count.text} > 0")


def replace_string(site: Site[ast.Constant], value: str) -> Iterator[Mutation]:
    """Replace the string literal `value` with another string, or with `int(value)` if all digits.

    The other strings are its lowercase and uppercase forms, "", " " and the literals in the same
    top-level statement, if they have at most MAX_STRING_LENGTH characters.
    """
    constants = [node.value for node in site.context.nodes if isinstance(node, ast.Constant)]
    strings = [constant for constant in constants if isinstance(constant, str)]
    for string in dict.fromkeys([value.lower(), value.upper(), "", " ", *strings]):
        if string != value and len(string) <= MAX_STRING_LENGTH:
            yield site.make_rewrite(5, WRONG_VALUE, repr(string))
    if value.isascii() and value.isdigit():
        yield site.make_rewrite(2.5, STRING_FOR_NUMBER, str(int(value)))


def replace_number(site: Site[ast.Constant], value: float) -> Iterator[Mutation]:
    """Replace a number by a nearby or common one, e, π, infinity or a simple expression."""
    parent, context = site.parent, site.context
    hint = WRONG_INDEX if isinstance(parent, ast.Subscript) else WRONG_NUMBER
    if isinstance(parent, ast.keyword) and parent.arg == "axis":
        yield site.make_rewrite(3, WRONG_AXIS, "0" if value else "1")
    for number, cost in get_alternative_numbers(value).items():
        if number != value and not (site.is_index_or_bound and type(number) is float):
            is_off_by_one = (
                abs(number - value) == 1 and hint == WRONG_NUMBER and site.is_index_or_bound
            )
            yield site.make_rewrite(cost, OFF_BY_ONE if is_off_by_one else hint, repr(number))
    for name, exact in (("e", math.e), ("pi", math.pi)):
        if 0 < abs(value - exact) < 0.05:
            yield site.make_rewrite(
                1, ROUNDED_CONSTANT, context.qualify_math_name(name) or repr(exact)
            )
    if is_power(parent) and parent.left is site.node:
        yield site.make_rewrite(4, WRONG_NUMBER, context.qualify_math_name("e") or repr(math.e))
    for expression in site.simple_expressions:
        if expression.type.is_integer or (expression.type.is_number and not site.is_index_or_bound):
            is_loop_index = hint == WRONG_INDEX and expression.text in site.loop_index_names
            cost = 4.5 if value not in (0, 1) or is_loop_index else 5.8
            yield site.make_rewrite(cost + expression.cost, hint, expression.text)
    if isinstance(parent, ast.Assign) and value == 0:
        # A running maximum or minimum must not be initialized to 0.
        comparisons = [node for node in context.nodes if isinstance(node, ast.Compare)]
        is_compared = any(
            is_same_code(use, parent.targets[0]) for use in find_name_nodes(*comparisons)
        )
        for infinity in ("float('-inf')", "float('inf')"):
            yield site.make_rewrite(3.5 if is_compared else 6.5, WRONG_NUMBER, infinity)


def get_alternative_numbers(value: float) -> dict[float, float]:
    """Return the mutation cost of each number that may replace `value`, keyed by that number.

    The keys may include `value` itself.
    """
    costs: dict[float, float] = {-1: 6, 2: 5.5, 0.5: 6, 1: 4.5, 0: 4.5}
    if math.isfinite(value) and value == int(value):
        return costs | {value + 1: 4, value - 1: 4, -value: 5.5}
    return costs | {0: 3.5, value * 10: 6, value / 10: 6}


MUTATION_OPERATORS = [
    (ast.Name, replace_variable),
    (ast.Name, replace_undefined_name),
    (ast.Name, replace_assignment_target),
    ((ast.Subscript, ast.Call, ast.BinOp), replace_compound_expression),
    ((ast.Assign, ast.AugAssign, ast.Return, ast.Expr, ast.If), swap_variables),
    ((ast.For, ast.FunctionDef), swap_variables),
    ((ast.Assign, ast.AugAssign, ast.Return), replace_letter_in_names),
    (ast.Name, rename_variable_shadowing_function),
    ((ast.For, ast.ListComp, ast.GeneratorExp), rename_loop_variable),
    (ast.Constant, replace_constant),
]
