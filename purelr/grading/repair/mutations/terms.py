"""Mutation operators that add or remove a term, a factor or a function in a formula."""

import ast
from collections.abc import Iterator

from ...instrumentation import replace_fields
from ...submission.statements import is_same_code
from ..ast_utils import (
    Replacement,
    copy_node,
    find_name_nodes,
    get_callee_name,
    get_variable_name,
    is_call_to,
    is_constant_equal_to,
)
from .operators import WRONG_SIGN
from .parentheses import get_arithmetic_symbol, is_additive
from .sites import Mutation, Site

# Hints for the student.
EXTRA_PART = "A part of this line should not be there. Remove that part."
OFF_BY_ONE = "A value on this line is too large or too small by 1."
MISSING_FACTOR = "The formula on this line must also be multiplied by something."
MISSING_DIVISOR = "The formula on this line must also be divided by something."
MISSING_TERM = "Something must also be added or subtracted on this line."
APPLIED_TO_TOTAL = "A step is done once to the total. It must be done to each term, before adding."
MISSING_POWER = "A power is missing on this line."
MISSING_FUNCTION = "A value on this line must first go through a function."

DEFAULT_CALL_REMOVAL_COST = 5
# Conversions are often redundant, and cheap to remove. A redundant copy rarely changes the result.
CALL_REMOVAL_COSTS = {
    "round": 2,
    "int": 2.5,
    "abs": 3,
    "sqrt": 3.5,
    "sorted": 3.5,
    "set": 3.5,
    "str": 3,
    "copy": 9,
    "deepcopy": 9,
    "list": 7,
}


def remove_operand(site: Site[ast.BinOp]) -> Iterator[Mutation]:
    """Keep only one operand: `a + b` → `a` or `b`, and also `a - b` → `-b`."""
    node, symbol = site.node, get_arithmetic_symbol(site.node)
    for kept, removed in ((node.left, node.right), (node.right, node.left)):
        cost = 3.5 if isinstance(removed, ast.Constant) else 4.2
        if kept is node.right and symbol not in ("+", "*"):
            cost += 1.5
        is_off_by_one = (
            is_constant_equal_to(removed, 1) and is_additive(node) and site.type.is_integer
        )
        yield site.make_rewrite(cost, OFF_BY_ONE if is_off_by_one else EXTRA_PART, "_1", kept)
    if symbol == "-":
        yield site.make_rewrite(4.5, EXTRA_PART, "-_1", node.right)


def remove_call(site: Site[ast.Call]) -> Iterator[Mutation]:
    """Replace a call by an argument, the squared argument or the receiver: `round(x, 2)` → `x`."""
    call = site.node
    removal_cost = CALL_REMOVAL_COSTS.get(get_callee_name(call), DEFAULT_CALL_REMOVAL_COST)
    arguments = [argument for argument in call.args[:2] if not isinstance(argument, ast.Starred)]
    for argument, cost in zip(arguments, (removal_cost, 5.5), strict=False):
        yield site.make_rewrite(cost, EXTRA_PART, "_1", argument)
    if is_call_to(call, "abs", "fabs", "sqrt", "exp") and call.args:
        yield site.make_rewrite(4.5, MISSING_POWER, "_1 ** 2", call.args[0])
    if isinstance(call.func, ast.Attribute) and site.get_type(call.func.value).is_iterable:
        yield site.make_rewrite(removal_cost, EXTRA_PART, "_1", call.func.value)


def add_or_subtract_one(site: Site[ast.expr]) -> Iterator[Mutation]:
    """Add 1 to an integer expression, or subtract 1 from it."""
    if not site.type.is_integer or not site.is_used_as_value or isinstance(site.node, ast.Constant):
        return
    if not is_additive(site.parent):  # otherwise the whole sum gets these mutations
        cost = 4 if site.is_index_or_bound else 5
        yield site.make_rewrite(cost, OFF_BY_ONE, "_0 + 1")
        yield site.make_rewrite(cost, OFF_BY_ONE, "_0 - 1")


def is_formula_operand(site: Site[ast.expr]) -> bool:
    """Whether `site` reads a number or a NumPy array to which a factor or a term may be added.

    False for an index, a slice bound, an argument of `range` and the operand of a unary operator.
    """
    is_numeric = site.is_used_as_value and site.type.supports_arithmetic
    return is_numeric and not site.is_index_or_bound and not isinstance(site.parent, ast.UnaryOp)


def compute_location_penalty(site: Site[ast.expr]) -> float:
    """Return the extra cost of inserting a factor, a term or a function call at `site`.

    Many sites give equivalent results, so the penalty is lowest for a whole formula in a `return`.
    """
    node, parent = site.node, site.parent
    penalty = 0.0 if isinstance(site.statement, ast.Return) else 0.3
    if isinstance(node, ast.Constant):
        penalty += 1.5
    if isinstance(parent, ast.Compare) or is_call_to(parent, "len", "range"):
        penalty += 2
    elif isinstance(parent, (ast.BinOp, ast.Call)):
        penalty += 0.4
    if isinstance(parent, ast.Assign) and not isinstance(node, ast.BinOp):
        penalty += 0.5
    results = parent.elts if isinstance(parent, ast.Tuple) else [node]
    if isinstance(parent, (ast.Return, ast.Tuple)) and all(map(get_variable_name, results)):
        targets = find_name_nodes(site.context.root, context=ast.Store)
        if sum(is_same_code(target, node) for target in targets) == 1:
            penalty += 1  # the variable's only assignment is the better site
    return penalty + (1 if site.type.is_integer else 0)


def insert_factor_or_divisor(site: Site[ast.expr]) -> Iterator[Mutation]:
    """Negate a value, take its reciprocal, or multiply or divide it by 2 or a simple expression.

    Also divide it by twice a count: `x` → `x / (2 * n)`. Within a product or a quotient, the only
    mutation is to double the divisor.
    """
    if not is_formula_operand(site):
        return
    parent = site.parent
    if isinstance(parent, ast.BinOp) and isinstance(parent.op, (ast.Mult, ast.Div)):
        if isinstance(parent.op, ast.Div) and parent.right is site.node:
            yield site.make_rewrite(4.4, MISSING_DIVISOR, "2 * _0")
        return  # the whole product gets the other mutations
    penalty = compute_location_penalty(site)
    is_result = isinstance(parent, ast.Return) and not is_additive(site.node)
    yield site.make_rewrite((2.9 if is_result else 4.2) + penalty, WRONG_SIGN, "-_0")
    yield site.make_rewrite(5 + penalty, MISSING_DIVISOR, "_0 / 2")
    yield site.make_rewrite(5.5 + penalty, MISSING_FACTOR, "2 * _0")
    yield site.make_rewrite(7 + penalty, MISSING_DIVISOR, "1 / _0")
    for factor in site.simple_expressions:
        if factor.type.supports_arithmetic:
            # A count rarely varies within a comprehension, so it usually belongs outside.
            cost = factor.cost + penalty + (0.6 if factor.is_count and site.scopes else 0)
            multiply_cost, divide_cost = (6.5, 4.3) if factor.is_count else (5.5, 6.5)
            yield site.make_rewrite(cost + multiply_cost, MISSING_FACTOR, f"_0 * {factor.text}")
            yield site.make_rewrite(cost + divide_cost, MISSING_DIVISOR, f"_0 / {factor.text}")
        if factor.is_count:
            cost = factor.cost + penalty + 6.5
            yield site.make_rewrite(cost, MISSING_DIVISOR, f"_0 / (2 * {factor.text})")


def insert_term_or_square(site: Site[ast.expr]) -> Iterator[Mutation]:
    """Add or subtract a term, such as `x` → `x - mean`, `1 - x` or `x + a * b`, or square `x`."""
    if not is_formula_operand(site):
        return
    penalty = compute_location_penalty(site)
    if not isinstance(site.node, ast.Constant):
        yield site.make_rewrite(5 + penalty, MISSING_POWER, "_0 ** 2")
        yield site.make_rewrite(5.3 + penalty, MISSING_TERM, "1 - _0")
    if is_additive(site.parent):
        return  # the whole sum gets the other mutations
    if not site.type.is_integer:
        yield site.make_rewrite(6 + penalty, MISSING_TERM, "1 + _0")
        yield site.make_rewrite(7 + penalty, MISSING_TERM, "_0 - 1")
    terms = [term for term in site.simple_expressions if term.type.supports_arithmetic]
    for term in terms:
        cost = 5.8 + term.cost + penalty + (2 if term.is_count and not site.type.is_integer else 0)
        yield site.make_rewrite(cost, MISSING_TERM, f"_0 + {term.text}")
        yield site.make_rewrite(cost, MISSING_TERM, f"_0 - {term.text}")
        yield site.make_rewrite(cost + 2, MISSING_TERM, f"{term.text} - _0")
        if term.cost < 0:  # an unused variable may also lack its coefficient
            for coefficient in terms:
                text = f"{coefficient.text} * {term.text}"
                yield site.make_rewrite(cost + coefficient.cost + 2.5, MISSING_TERM, f"_0 + {text}")
                yield site.make_rewrite(cost + coefficient.cost + 3, MISSING_TERM, f"_0 - {text}")


def wrap_in_function(site: Site[ast.expr]) -> Iterator[Mutation]:
    """Pass a numeric value to `abs`, `exp`, `log`, `sqrt` or one of the student's functions."""
    if not (site.is_used_as_value and site.type.supports_arithmetic) or isinstance(
        site.node, ast.Constant
    ):
        return
    penalty = compute_location_penalty(site)
    yield site.make_rewrite(6 + penalty, MISSING_FUNCTION, "abs(_0)")
    for name, cost in (("exp", 6), ("log", 6), ("sqrt", 7)):
        if function := site.context.qualify_math_name(name):
            yield site.make_rewrite(cost + penalty, MISSING_FUNCTION, f"{function}(_0)")
    for helper, arity in site.context.helper_arities.items():
        if arity == 1:
            yield site.make_rewrite(5.5 + penalty, MISSING_FUNCTION, f"{helper}(_0)")


def move_operation_into_accumulation(site: Site[ast.BinOp | ast.Call]) -> Iterator[Mutation]:
    """Move a power or a call from a total to its terms: `abs(total)` → `total += abs(term)`."""
    node = site.node
    if isinstance(node, ast.Call) and node.args:
        total = node.args[0]
    elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow):
        total = node.left
    else:
        return
    if not isinstance(total, ast.Name):
        return
    for update in site.context.nodes:
        if not isinstance(update, ast.AugAssign) or update is site.statement:
            continue
        if is_same_code(update.target, total):
            term = copy_node(update.value)
            fields = (
                {"args": [term, *node.args[1:]]} if isinstance(node, ast.Call) else {"left": term}
            )
            yield site.make_mutation(
                5,
                APPLIED_TO_TOTAL,
                Replacement(node, total.id),
                Replacement(update.value, "_1", (replace_fields(node, **fields),)),
                line_numbers=(update.lineno, node.lineno),
            )


MUTATION_OPERATORS = [
    (ast.BinOp, remove_operand),
    (ast.Call, remove_call),
    (ast.expr, add_or_subtract_one),
    (ast.expr, insert_factor_or_divisor),
    (ast.expr, insert_term_or_square),
    (ast.expr, wrap_in_function),
    ((ast.BinOp, ast.Call), move_operation_into_accumulation),
]
