"""Mutation operators for lists: indexes, slices, container types and element-wise arithmetic."""

import ast
from collections.abc import Iterator
from itertools import product

from ...instrumentation import replace_fields
from ..ast_utils import (
    Replacement,
    get_variable_name,
    is_call_to,
    make_name_node,
)
from ..profiling import UNKNOWN_TYPE
from .operators import get_operator_symbol
from .parentheses import PRECEDENCE, get_arithmetic_symbol
from .sites import Mutation, Site
from .values import WRONG_AXIS, WRONG_INDEX, WRONG_VALUE

# Hints for the student.
MISSING_INDEX = "This line uses a whole list where it needs one item of the list."
EXTRA_INDEX = "This line picks one item where it needs the value as a whole."
MISSING_AGGREGATE = "This line uses a whole list where it needs one number made from the list."
WRONG_SLICE = "This line takes the wrong part of a list."
WRONG_DEPTH = "A value on this line has one pair of list brackets too many or too few."
WRONG_TYPE = "A value on this line has the wrong type, such as a tuple where a list is needed."
WRONG_ORDER = "A list on this line is in the wrong order."
WRONG_INITIAL_ITEMS = (
    "A list on this line starts with the wrong items, or the wrong number of them."
)
MISSING_TUPLE = "To return several values, write them after one `return`, with commas between them."
WRONG_RESULT_COUNT = "This line does not return all that the task asks for, or returns more."
LIST_ARITHMETIC = (
    "Python's lists do not do arithmetic. This line must work on the items one by one."
)
CALL_ON_WHOLE_LIST = (
    "This line calls a function once for a whole list. It must call it for each item."
)
PRODUCT_OF_SUMS = "This line adds first and multiplies afterwards. It must multiply first."
UNSCALED_RESULT = "Each item of the result needs one more step before it is returned."
NOT_AN_ARRAY = "This line treats a list as a NumPy array. A list does not have that attribute."
SHARED_ROW = "This line repeats one and the same row, so a change to one row changes them all."

MAX_LITERAL_ITEMS = 4  # of a list or tuple literal
DOT_PRODUCT_TEMPLATE = "sum(p * q for p, q in zip(_1, _2))"


def insert_index_or_aggregate(site: Site[ast.expr]) -> Iterator[Mutation]:
    """Index or aggregate a container, such as `xs` → `xs[i]`, `xs[0]`, `len(xs)` or `sum(xs)`."""
    if site.is_used_as_value:
        value_type = site.type
    else:
        value_type = site.variable_types.get(get_variable_name(site.node), UNKNOWN_TYPE)
    if not value_type.depth or isinstance(site.parent, (ast.For, ast.Attribute)):
        return
    is_operand = isinstance(site.parent, (ast.BinOp, ast.Compare, ast.AugAssign, ast.UnaryOp))
    penalty = 0 if is_operand and not value_type.is_array else 1.5
    for index in site.loop_index_names:
        yield site.make_rewrite(3.2 + penalty, MISSING_INDEX, f"_0[{index}]")
    if site.is_used_as_value:
        for index, cost in (("0", 4.2), ("1", 4.5), ("-1", 5)):
            yield site.make_rewrite(cost + penalty, MISSING_INDEX, f"_0[{index}]")
        for function, cost in (("len", 4), ("sum", 4), ("max", 6)):
            yield site.make_rewrite(cost + penalty, MISSING_AGGREGATE, f"{function}(_0)")


def mutate_slice(site: Site[ast.Subscript]) -> Iterator[Mutation]:
    """Remove a slice, one of its bounds or its step, or swap its bounds: `xs[1:]` → `xs[:1]`."""
    node, bounds = site.node, site.node.slice
    if not isinstance(bounds, ast.Slice):
        return
    yield site.make_rewrite(3.7, WRONG_SLICE, "_1", node.value)
    for field in ("lower", "upper", "step"):
        if getattr(bounds, field):
            reduced = replace_fields(bounds, **{field: None})
            yield site.make_rewrite(4.3, WRONG_SLICE, "_1", replace_fields(node, slice=reduced))
    swapped = replace_fields(bounds, lower=bounds.upper, upper=bounds.lower)
    yield site.make_rewrite(4.5, WRONG_SLICE, "_1", replace_fields(node, slice=swapped))


def mutate_index(site: Site[ast.Subscript]) -> Iterator[Mutation]:
    """Remove or restructure an index, such as `xs[i]` → `xs`, `i` or `xs[:i]`.

    Two indexes are also swapped or separated: `xs[i][j]` → `xs[j][i]`, `xs[i, j]` → `xs[i][j]`.
    """
    sequence, index = site.node.value, site.node.slice
    if isinstance(index, ast.Slice):
        return
    yield site.make_rewrite(4.8, EXTRA_INDEX, "_1", sequence)
    if site.is_used_as_value:
        yield site.make_rewrite(5.5, EXTRA_INDEX, "_1", index)
    if isinstance(index, ast.Tuple) and len(index.elts) == 2:
        yield site.make_rewrite(3.5, WRONG_INDEX, "_1[_2][_3]", sequence, *index.elts)
    elif site.is_used_as_value:
        yield site.make_rewrite(5.5, WRONG_SLICE, "_1[:_2]", sequence, index)
        yield site.make_rewrite(6, WRONG_SLICE, "_1[_2:]", sequence, index)
    if isinstance(sequence, ast.Subscript):
        yield site.make_rewrite(
            3.3, WRONG_INDEX, "_1[_3][_2]", sequence.value, sequence.slice, index
        )
        yield site.make_rewrite(5, WRONG_INDEX, "_1[_2]", sequence.value, index)


def convert_between_index_and_item(site: Site[ast.Name]) -> Iterator[Mutation]:
    """Replace an index by its item, or an item by its index: `i` → `xs[i]`, `x` → `xs.index(x)`."""
    name = site.node.id
    if not site.is_used_as_value:
        return
    for sequence, sequence_type in site.variable_types.items():
        if not sequence_type.depth:
            continue
        if name in site.loop_index_names:
            yield site.make_rewrite(5, MISSING_INDEX, f"{sequence}[_0]")
        if sequence != name and sequence_type.item_type.is_compatible_with(site.type):
            yield site.make_rewrite(7, WRONG_VALUE, f"{sequence}.index(_0)")


def slice_or_reorder_sequence(site: Site[ast.expr]) -> Iterator[Mutation]:
    """Reverse, sort or slice a sequence: `xs` → `xs[::-1]`, `sorted(xs)` or `xs[:k]`."""
    if not site.is_used_as_value or not site.type.is_iterable or site.type.container == "iterator":
        return
    if isinstance(site.parent, ast.Attribute) or is_call_to(site.node, "range"):
        return
    penalty = 0 if isinstance(site.parent, ast.Return) else 0.7
    yield site.make_rewrite(4.5 + penalty + site.reversal_penalty, WRONG_ORDER, "_0[::-1]")
    yield site.make_rewrite(5.5 + penalty, WRONG_SLICE, "_0[1:]")
    yield site.make_rewrite(5.5 + penalty, WRONG_SLICE, "_0[:-1]")
    yield site.make_rewrite(6 + penalty, WRONG_ORDER, "sorted(_0)")
    yield site.make_rewrite(7 + penalty, WRONG_ORDER, "sorted(_0, reverse=True)")
    for bound in site.simple_expressions:
        if bound.type.is_integer and bound.text in site.variable_types:
            yield site.make_rewrite(5.8 + penalty + bound.cost, WRONG_SLICE, f"_0[:{bound.text}]")
            yield site.make_rewrite(7 + penalty + bound.cost, WRONG_SLICE, f"_0[{bound.text}:]")
            yield site.make_rewrite(
                7.5 + penalty + bound.cost, WRONG_SLICE, f"_0[{bound.text} + 1:]"
            )


def convert_value_type(site: Site[ast.expr]) -> Iterator[Mutation]:
    """Change the type or nesting depth of a value, such as `x` → `[x]`, `list(x)` or `int(x)`.

    Applies mainly to returned or appended values, and to statements that raised a TypeError or an
    AttributeError.
    """
    node, value_type, parent = site.node, site.type, site.parent
    if not site.is_used_as_value:
        return
    is_addend = get_arithmetic_symbol(parent) == "+" or isinstance(parent, ast.AugAssign)
    is_result = isinstance(parent, (ast.Return, ast.ListComp)) or is_call_to(parent, "append")
    has_type_error = site.has_raised(TypeError, AttributeError)
    if (is_addend and (has_type_error or value_type.depth)) or is_result:
        yield site.make_rewrite(5.5 if is_result else 4, WRONG_DEPTH, "[_0]")
        if is_addend:
            yield site.make_rewrite(4.2, WRONG_DEPTH, "(_0,)")
    is_unusual_result = is_result and value_type.container not in ("list", "tuple")
    if value_type.depth and (has_type_error or is_unusual_result):
        template = "tuple(_0)" if value_type.container == "list" else "list(_0)"
        yield site.make_rewrite(4.3, WRONG_TYPE, template)
    if value_type.depth == 2 and isinstance(parent, ast.Return):
        yield site.make_rewrite(6, WRONG_DEPTH, "[item for row in _0 for item in row]")
    is_string_result = is_result and value_type.scalar == "str"
    if (has_type_error and value_type.scalar in ("str", "float")) or is_string_result:
        yield site.make_rewrite(5.5, WRONG_TYPE, "int(_0)")
    if has_type_error and value_type.is_number:
        yield site.make_rewrite(6, WRONG_TYPE, "str(_0)")
    if isinstance(node, (ast.SetComp, ast.GeneratorExp)) and not isinstance(parent, ast.Call):
        comprehension = ast.copy_location(ast.ListComp(node.elt, node.generators), node)
        yield site.make_rewrite(3, WRONG_TYPE, "_1", comprehension)


def mutate_literal_items(site: Site[ast.List | ast.Tuple]) -> Iterator[Mutation]:
    """Remove, extract, unpack or repeat an item of a list or tuple literal.

    If the profiled case raised, also convert the literal between list and tuple.
    """
    node, items = site.node, site.node.elts
    if not site.is_used_as_value:
        return
    if site.context.exception:
        other_class = ast.Tuple if isinstance(node, ast.List) else ast.List
        converted = ast.copy_location(other_class(items, ast.Load()), node)
        yield site.make_rewrite(4, WRONG_TYPE, "_1", converted)
    if len(items) == 1:
        yield site.make_rewrite(4, WRONG_DEPTH, "_1", items[0])
    if len(items) <= MAX_LITERAL_ITEMS:
        is_result = isinstance(site.parent, ast.Return)
        hint = WRONG_RESULT_COUNT if is_result else WRONG_INITIAL_ITEMS
        for index in range(len(items)):
            reduced = replace_fields(node, elts=items[:index] + items[index + 1 :])
            yield site.make_rewrite(5, hint, "_1", reduced)
        if is_result and len(items) > 1:
            yield from (site.make_rewrite(3.5, hint, "_1", item) for item in items)
    for item in items[:MAX_LITERAL_ITEMS]:
        sequence = item.value if isinstance(item, ast.Subscript) else item
        if site.get_type(sequence).depth:
            starred = ast.copy_location(ast.Starred(sequence, ast.Load()), item)
            new_items = [starred if other is item else other for other in items]
            hint = WRONG_DEPTH if sequence is item else EXTRA_INDEX
            yield site.make_rewrite(4.5, hint, "_1", replace_fields(node, elts=new_items))
    if items and all(isinstance(item, ast.Constant) for item in items):
        for count in site.count_expressions:
            yield site.make_rewrite(
                4 + count.cost, WRONG_INITIAL_ITEMS, f"[_1] * {count.text}", items[0]
            )


def replace_empty_literal(site: Site[ast.List | ast.Tuple]) -> Iterator[Mutation]:
    """Replace `[]` or `()` by 0 or by a list with initial items: `[]` → `[0] * n`."""
    if site.node.elts or not site.is_used_as_value:
        return
    hint = WRONG_INITIAL_ITEMS
    if isinstance(site.context.exception, IndexError):
        for row_count, column_count in product(site.count_expressions, repeat=2):
            matrix = f"[[0] * {column_count.text} for _ in range({row_count.text})]"
            yield site.make_rewrite(4 + row_count.cost + column_count.cost, hint, matrix)
    yield site.make_rewrite(5, WRONG_TYPE, "0")
    yield site.make_rewrite(5.5, hint, "[1]")
    for expression in site.simple_expressions:
        if expression.is_count:
            yield site.make_rewrite(4.5 + expression.cost, hint, f"[0] * {expression.text}")
        elif expression.type.depth:
            yield site.make_rewrite(6 + expression.cost, hint, f"list({expression.text})")


def replace_initial_constant_with_list(site: Site[ast.Constant]) -> Iterator[Mutation]:
    """After a TypeError or AttributeError, assign a list instead of a constant: `0` → `[0] * n`."""
    has_type_error = isinstance(site.context.exception, (TypeError, AttributeError))
    if has_type_error and isinstance(site.parent, ast.Assign):
        yield site.make_rewrite(4.5, WRONG_TYPE, "[]")
        for count in site.count_expressions:
            yield site.make_rewrite(4.5 + count.cost, WRONG_TYPE, f"[_0] * {count.text}")


def add_item_to_result(site: Site[ast.expr]) -> Iterator[Mutation]:
    """Add an item to a result: `return a` → `return a, b`, or `xs` → `[1] + list(xs)`."""
    if isinstance(site.parent, ast.Return) and site.type.is_number:
        for name in site.variable_types:
            cost = 4 if name in site.context.unused_names else 7
            yield site.make_rewrite(cost, WRONG_RESULT_COUNT, f"(_0, {name})")
            yield site.make_rewrite(cost, WRONG_RESULT_COUNT, f"({name}, _0)")
    if isinstance(site.parent, (ast.Return, ast.ListComp)) and site.type.depth == 1:
        yield site.make_rewrite(6.5, WRONG_INITIAL_ITEMS, "[1] + list(_0)")


def combine_results_into_tuple(site: Site[ast.Return]) -> Iterator[Mutation]:
    """Return a tuple instead of `a and b`, a set, a dictionary or two `return` statements."""
    value = site.node.value
    match value:
        case None:
            return
        case ast.Dict(values=items) | ast.BoolOp(values=items) | ast.Set(elts=items):
            results = ast.copy_location(ast.Tuple(items, ast.Load()), value)
            yield site.make_rewrite(3, MISSING_TUPLE, "return _1", results)
    for later in site.following_statements[:3]:
        if isinstance(later, ast.Return) and later.value:
            merged = Replacement(later, "return _1, _2", (value, later.value))
            deletion = Replacement(site.node, "")
            yield site.make_mutation(2.5, MISSING_TUPLE, merged, deletion, action="move")


def replace_append_on_tuple(site: Site[ast.Expr]) -> Iterator[Mutation]:
    """If `items.append(x)` raised, replace it by `items += (x,)`."""
    match site.node.value:
        case ast.Call(ast.Attribute(receiver, "append"), [item]) if site.is_in_traceback:
            yield site.make_rewrite(4.5, WRONG_TYPE, "_1 += (_2,)", receiver, item)


def make_arithmetic_elementwise(site: Site[ast.BinOp | ast.AugAssign]) -> Iterator[Mutation]:
    """Replace arithmetic on lists by a comprehension: `a - b` → `[p - q for p, q in zip(a, b)]`.

    For `*`, also try a dot product, and independent rows instead of `[row] * n`.
    """
    node, symbol = site.node, get_operator_symbol(site.node)
    left = node.left if isinstance(node, ast.BinOp) else node.target
    right = node.right if isinstance(node, ast.BinOp) else node.value
    left_type = site.variable_types.get(get_variable_name(left), site.get_type(left))
    right_type = site.get_type(right)
    if symbol not in PRECEDENCE or left_type.is_array or right_type.is_array:
        return
    if left_type.depth and right_type.depth:
        template = f"[p {symbol} q for p, q in zip(_1, _2)]"
    elif left_type.depth:
        template = f"[item {symbol} _2 for item in _1]"
    elif right_type.depth:
        template = f"[_1 {symbol} item for item in _2]"
    else:
        return
    if isinstance(node, ast.AugAssign):
        template = f"_1 = {template}"
    yield site.make_rewrite(
        2.5 if site.is_in_traceback else 4, LIST_ARITHMETIC, template, left, right
    )
    if isinstance(node, ast.BinOp) and symbol == "*":
        if left_type.depth and right_type.depth:
            yield site.make_rewrite(3, LIST_ARITHMETIC, DOT_PRODUCT_TEMPLATE, left, right)
        if isinstance(left, ast.List) and left_type.depth == 2:
            yield site.make_rewrite(2, SHARED_ROW, "[_1 for _ in range(_2)]", left.elts[0], right)


def map_call_over_list(site: Site[ast.Call]) -> Iterator[Mutation]:
    """If the statement raised, map a call over a list: `f(xs)` → `[f(item) for item in xs]`."""
    call = site.node
    if not site.is_in_traceback:
        return
    item = make_name_node("item", call)
    for sequence in call.args:
        if site.get_type(sequence).depth:
            arguments = [item if argument is sequence else argument for argument in call.args]
            item_call = replace_fields(call, args=arguments)
            yield site.make_rewrite(
                4, CALL_ON_WHOLE_LIST, "[_1 for item in _2]", item_call, sequence
            )


def replace_product_of_sums(site: Site[ast.BinOp]) -> Iterator[Mutation]:
    """Replace `sum(a) * sum(b)` by the dot product of `a` and `b`."""
    left, right = site.node.left, site.node.right
    if not isinstance(site.node.op, ast.Mult):
        return
    if is_call_to(left, "sum") and is_call_to(right, "sum") and left.args and right.args:
        yield site.make_rewrite(
            4.5, PRODUCT_OF_SUMS, DOT_PRODUCT_TEMPLATE, left.args[0], right.args[0]
        )


def scale_returned_list(site: Site[ast.Name]) -> Iterator[Mutation]:
    """Negate the items of a returned float list, or divide them by their sum or another number."""
    is_float_list = site.type.depth == 1 and site.type.scalar == "float" and not site.type.is_array
    if not is_float_list or not isinstance(site.parent, ast.Return):
        return
    yield site.make_rewrite(6, UNSCALED_RESULT, "[-item for item in _0]")
    yield site.make_rewrite(6, UNSCALED_RESULT, "[item / sum(_0) for item in _0]")
    for divisor in site.simple_expressions:
        if divisor.type.is_number:
            cost = divisor.cost + (4.2 if divisor.is_count else 6)
            yield site.make_rewrite(
                cost, UNSCALED_RESULT, f"[item / {divisor.text} for item in _0]"
            )


def replace_array_attribute(site: Site[ast.Attribute]) -> Iterator[Mutation]:
    """After an AttributeError, replace `.shape` or `.T` on a list with pure Python code."""
    sequence, attribute = site.node.value, site.node.attr
    if isinstance(site.context.exception, AttributeError) and site.get_type(sequence).depth:
        if attribute == "shape":
            yield site.make_rewrite(3, NOT_AN_ARRAY, "(len(_1),)", sequence)
            yield site.make_rewrite(3, NOT_AN_ARRAY, "(len(_1), len(_1[0]))", sequence)
        elif attribute == "T":
            yield site.make_rewrite(3, NOT_AN_ARRAY, "list(zip(*_1))", sequence)


def transpose_matrix(site: Site[ast.expr]) -> Iterator[Mutation]:
    """Remove `.T`, or transpose a two-dimensional array or list."""
    node = site.node
    if isinstance(node, ast.Attribute) and node.attr == "T":
        yield site.make_rewrite(3.5, WRONG_AXIS, "_1", node.value)
    elif site.type.depth == 2 and site.is_used_as_value:
        if site.type.is_array:
            yield site.make_rewrite(4, WRONG_AXIS, "_0.T")
        elif not isinstance(site.parent, ast.Return):
            yield site.make_rewrite(6, WRONG_AXIS, "list(zip(*_0))")


MUTATION_OPERATORS = [
    ((ast.Name, ast.Subscript, ast.Call, ast.ListComp), insert_index_or_aggregate),
    (ast.Subscript, mutate_slice),
    (ast.Subscript, mutate_index),
    (ast.Name, convert_between_index_and_item),
    (ast.expr, slice_or_reorder_sequence),
    (ast.expr, convert_value_type),
    ((ast.List, ast.Tuple), mutate_literal_items),
    ((ast.List, ast.Tuple), replace_empty_literal),
    (ast.Constant, replace_initial_constant_with_list),
    (ast.expr, add_item_to_result),
    (ast.Return, combine_results_into_tuple),
    (ast.Expr, replace_append_on_tuple),
    ((ast.BinOp, ast.AugAssign), make_arithmetic_elementwise),
    (ast.Call, map_call_over_list),
    (ast.BinOp, replace_product_of_sums),
    (ast.Name, scale_returned_list),
    (ast.Attribute, replace_array_attribute),
    (ast.expr, transpose_matrix),
]
