"""Mutation operators that change a comparison, a condition or a branch."""

import ast
from collections.abc import Iterator

from ...instrumentation import replace_fields
from ..ast_utils import (
    Replacement,
    copy_node,
    find_name_nodes,
)
from ..profiling import BOOLEAN_TYPE
from .sites import Mutation, Site

# Hints for the student.
WRONG_COMPARISON = "A comparison on this line (such as <, <= or ==) is not the right one."
WRONG_BOUNDARY = "Check what this line does when the two sides of the comparison are equal."
NEGATED_CONDITION = "The condition on this line is the opposite of the one that you need."
WRONG_BOOLEAN_OPERATOR = "Check the `and` or the `or` on this line."
EXTRA_CONDITION = "This line checks something that it should not check."
MISSING_CONDITION = "The condition on this line must check one more thing."
WRONG_EMPTINESS_TEST = (
    "This test for an empty value does not always work. An empty list is not equal to ()."
)
INCOMPLETE_COMPARISON = "Each side of `and` or `or` must be a whole comparison."
COMPARES_WHOLE_ITEMS = "This line compares whole items, but it should compare one part of each."
PREMATURE_RETURN = "This line decides at the first item. Sometimes the loop must go on to the next."
MISSING_THRESHOLD = "This line returns a number as it is. You must first compare it with something."
WRONG_KEYWORD = (
    "This line starts with the wrong word. Think about `if`, `elif`, `else` and `while`."
)

COMPARISON_SYMBOLS: dict[type, str] = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Is: "is",
    ast.IsNot: "is not",
    ast.In: "in",
    ast.NotIn: "not in",
}
COMPARISON_CLASSES = {symbol: node_class for node_class, symbol in COMPARISON_SYMBOLS.items()}
# For each comparison: the comparisons that may have been intended, with the cost of each.
COMPARISON_SUBSTITUTES: dict[str, dict[str, float]] = {
    "<": {"<=": 2.5, ">": 3.3, ">=": 4, "==": 5, "!=": 5},
    "<=": {"<": 2.5, ">=": 3.3, ">": 4, "==": 4, "!=": 5.5},
    ">": {">=": 2.5, "<": 3.3, "<=": 4, "==": 5, "!=": 4.5},
    ">=": {">": 2.5, "<=": 3.3, "<": 4, "==": 4, "!=": 5.5},
    "==": {"!=": 3.5, "<=": 4.5, ">=": 4.5, "<": 5, ">": 5, "in": 5.5},
    "!=": {"==": 3.5, "<": 5, ">": 5, "not in": 5.5},
    "is": {"==": 2},
    "is not": {"!=": 2},
    "in": {"not in": 3.3, "==": 5},
    "not in": {"in": 3.3, "!=": 5},
}


def replace_comparison_operator(site: Site[ast.Compare]) -> Iterator[Mutation]:
    """Replace one operator of a comparison: `a < b` → `a <= b`."""
    node = site.node
    for index, operator in enumerate(node.ops):
        symbol = COMPARISON_SYMBOLS[type(operator)]
        for new_symbol, cost in COMPARISON_SUBSTITUTES[symbol].items():
            changes_strictness = f"{symbol}=" == new_symbol or f"{new_symbol}=" == symbol
            hint = WRONG_BOUNDARY if changes_strictness else WRONG_COMPARISON
            if len(node.ops) == 1:
                yield site.make_rewrite(
                    cost, hint, f"_1 {new_symbol} _2", node.left, *node.comparators
                )
            else:
                operators = list(node.ops)
                operators[index] = COMPARISON_CLASSES[new_symbol]()
                yield site.make_rewrite(cost, hint, "_1", replace_fields(node, ops=operators))


def replace_compared_values(site: Site[ast.Compare]) -> Iterator[Mutation]:
    """Compare one item of each operand, or their absolute values: `a < b` → `a[0] < b[0]`.

    Also replace a comparison with an empty value by a length test: `xs == ()` → `len(xs) == 0`.
    """
    node = site.node
    if len(node.ops) > 1:
        return
    left, right, symbol = node.left, node.comparators[0], COMPARISON_SYMBOLS[type(node.ops[0])]
    left_type, right_type = site.get_type(left), site.get_type(right)
    if left_type.depth and right_type.depth:
        for index in (1, 0):
            template = f"_1[{index}] {symbol} _2[{index}]"
            yield site.make_rewrite(4.5, COMPARES_WHOLE_ITEMS, template, left, right)
    if left_type.is_number and right_type.is_number and symbol[0] in "<>":
        yield site.make_rewrite(6, WRONG_COMPARISON, f"abs(_1) {symbol} abs(_2)", left, right)
    match right:
        case ast.List([]) | ast.Tuple([]) | ast.Constant(None | 0 | "") if left_type.is_iterable:
            template = "len(_1) > 0" if symbol in ("!=", "is not", "not in") else "len(_1) == 0"
            yield site.make_rewrite(2.5, WRONG_EMPTINESS_TEST, template, left)


def mutate_boolean_operation(site: Site[ast.BoolOp]) -> Iterator[Mutation]:
    """Swap `and` with `or`, remove an operand, or reverse the operands if the statement raised.

    Also complete a partial comparison: `x == 1 or 2` → `x == 1 or x == 2`.
    """
    node, operands = site.node, site.node.values
    other_operator = ast.Or() if isinstance(node.op, ast.And) else ast.And()
    yield site.make_rewrite(
        3.3, WRONG_BOOLEAN_OPERATOR, "_1", replace_fields(node, op=other_operator)
    )
    for removed in operands:
        kept = [operand for operand in operands if operand is not removed]
        reduced = replace_fields(node, values=kept) if len(kept) > 1 else kept[0]
        yield site.make_rewrite(4.3, EXTRA_CONDITION, "_1", reduced)
    if site.is_in_traceback:
        yield site.make_rewrite(
            4, WRONG_BOOLEAN_OPERATOR, "_1", replace_fields(node, values=operands[::-1])
        )
    first, last = operands[0], operands[-1]
    if isinstance(first, ast.Compare) and not isinstance(last, ast.Compare):
        comparison = replace_fields(first, comparators=[last], ops=first.ops[:1])
        completed = replace_fields(node, values=[*operands[:-1], comparison])
        yield site.make_rewrite(2.5, INCOMPLETE_COMPARISON, "_1", completed)


def is_condition(site: Site[ast.expr]) -> bool:
    """Whether `site` is the entire test of a statement, an `if` expression or a comprehension."""
    node, parent = site.node, site.parent
    return getattr(parent, "test", None) is node or node in getattr(parent, "ifs", [])


def negate_condition(site: Site[ast.expr]) -> Iterator[Mutation]:
    """Add or remove `not` on a condition or a boolean value, except a comparison or a constant."""
    node = site.node
    if site.type != BOOLEAN_TYPE and not is_condition(site):
        return
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        yield site.make_rewrite(3.3, NEGATED_CONDITION, "_1", node.operand)
    elif not isinstance(node, (ast.Compare, ast.Constant)):
        yield site.make_rewrite(4, NEGATED_CONDITION, "not _0")


def prepend_guard_to_condition(site: Site[ast.expr]) -> Iterator[Mutation]:
    """Prepend a check on a length or a loop index: `test` → `i < len(xs) and test`."""
    if not is_condition(site):
        return
    sequences = [name for name, type_ in site.variable_types.items() if type_.is_iterable]
    integers = [name.id for name in find_name_nodes(site.node) if site.get_type(name).is_integer]
    for sequence in sequences:
        yield site.make_rewrite(5, MISSING_CONDITION, f"len({sequence}) == 0 or _0")
        yield site.make_rewrite(5.5, MISSING_CONDITION, f"len({sequence}) > 0 and _0")
        for index in dict.fromkeys(integers):
            yield site.make_rewrite(6, MISSING_CONDITION, f"{index} < len({sequence}) and _0")
    for index in site.loop_index_names:
        yield site.make_rewrite(7, MISSING_CONDITION, f"{index} > 0 and _0")
        for other_index in site.loop_index_names:
            if index < other_index:  # each pair of names once
                yield site.make_rewrite(6, MISSING_CONDITION, f"{index} != {other_index} and _0")


def replace_while_with_if(site: Site[ast.While]) -> Iterator[Mutation]:
    yield site.make_rewrite(6, WRONG_KEYWORD, "if _1:\n _2", site.node.test, site.node.body)


def restructure_if_statement(site: Site[ast.If]) -> Iterator[Mutation]:
    """Replace an `if` by one of its branches or by `while`, or convert between `if` and `elif`."""
    node, parent = site.node, site.parent
    if node.orelse:
        yield site.make_rewrite(6.5, EXTRA_CONDITION, "_1", node.body)
        yield site.make_rewrite(6, EXTRA_CONDITION, "_1", node.orelse)
    else:
        yield site.make_rewrite(5.5, WRONG_KEYWORD, "while _1:\n _2", node.test, node.body)
        yield site.make_rewrite(5.5, EXTRA_CONDITION, "_1", node.body)
    if isinstance(parent, ast.If) and parent.orelse == [node]:  # `elif` → `if`
        separated = Replacement(parent, "_1\n_2", (replace_fields(parent, orelse=[]), node))
        yield site.make_mutation(5, WRONG_KEYWORD, separated)
    match site.preceding_statements:
        case [*_, ast.If(orelse=[]) as previous]:  # `if` → `elif`
            chain = replace_fields(previous, orelse=[copy_node(node)])
            yield site.make_mutation(
                4.5, WRONG_KEYWORD, Replacement(previous, "_1", (chain,)), Replacement(node, "")
            )


def remove_comprehension_filter(site: Site[ast.ListComp | ast.GeneratorExp]) -> Iterator[Mutation]:
    """Remove the `if` clauses that follow one `for` clause of a comprehension."""
    for generator in site.node.generators:
        if generator.ifs:
            unfiltered = Replacement(generator, "_1", (replace_fields(generator, ifs=[]),))
            yield site.make_mutation(4.5, EXTRA_CONDITION, unfiltered)


def mutate_conditional_expression(site: Site[ast.IfExp]) -> Iterator[Mutation]:
    """Swap the branches of `a if test else b`, or keep only one of them."""
    node = site.node
    yield site.make_rewrite(
        3.5, NEGATED_CONDITION, "_2 if _1 else _3", node.test, node.orelse, node.body
    )
    yield site.make_rewrite(5.5, EXTRA_CONDITION, "_1", node.body)
    yield site.make_rewrite(5.5, EXTRA_CONDITION, "_1", node.orelse)


def make_return_conditional(site: Site[ast.Return]) -> Iterator[Mutation]:
    """In a loop, replace `return test` by `if test: return True` or `if not test: return False`."""
    value = site.node.value
    if value is None or isinstance(value, ast.Constant):
        return
    if site.enclosing_loops and site.get_type(value).scalar == "bool":
        yield site.make_rewrite(4, PREMATURE_RETURN, "if _1:\n return True", value)
        yield site.make_rewrite(4.5, PREMATURE_RETURN, "if not _1:\n return False", value)


def apply_threshold_to_result(site: Site[ast.Return]) -> Iterator[Mutation]:
    """Compare a returned number with a constant, such as `return h` → `return int(h >= 0.5)`."""
    value = site.node.value
    if value and site.get_type(value).is_number:
        for comparison in ("> 0", ">= 0", "== 1", "> 0.5", ">= 0.5"):
            yield site.make_rewrite(5.5, MISSING_THRESHOLD, f"return int(_1 {comparison})", value)


MUTATION_OPERATORS = [
    (ast.Compare, replace_comparison_operator),
    (ast.Compare, replace_compared_values),
    (ast.BoolOp, mutate_boolean_operation),
    (ast.expr, negate_condition),
    (ast.expr, prepend_guard_to_condition),
    (ast.While, replace_while_with_if),
    (ast.If, restructure_if_statement),
    ((ast.ListComp, ast.GeneratorExp), remove_comprehension_filter),
    (ast.IfExp, mutate_conditional_expression),
    (ast.Return, make_return_conditional),
    (ast.Return, apply_threshold_to_result),
]
