"""Mutation operators that replace a callee, or change the arguments or the syntax of a call."""

import ast
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import combinations

from ...instrumentation import replace_fields
from ..ast_utils import (
    Replacement,
    get_callee_name,
    get_variable_name,
    make_name_node,
)
from .copies import MUTATED_ARGUMENT
from .sites import Mutation, Site
from .values import WRONG_AXIS

# Hints for the student.
WRONG_CALLEE = "This line calls the wrong function or method."
WRONG_ARGUMENT_ORDER = "The arguments of a call on this line are in the wrong order."
EXTRA_ARGUMENT = "A call on this line has an argument that it should not have."
MISSING_ARGUMENT = "A call on this line needs one more argument."
WRONG_SORT_ORDER = (
    "This line puts things in the wrong order. Check what it compares, and in which direction."
)
WRONG_BRACKET_KIND = (
    "Check the kind of brackets on this line: ( ) calls a function, [ ] picks an item."
)
MISSING_MULTIPLICATION = (
    "A * is missing on this line. Python does not multiply things that stand side by side."
)
MISSING_CALL = "This line names a function, but does not call it."
METHOD_RETURNS_NONE = (
    "A method on this line changes the list and returns None. Do not use its result."
)
UNORDERED_SET = "This line makes a set, and a set does not keep the order of its items."

# Groups of functions and methods that are confused with each other.
CONFUSABLE_CALLEES = [
    ["min", "max"],
    ["sum", "len", "max"],
    ["any", "all"],
    ["sorted", "reversed", "list"],
    ["list", "tuple", "set"],
    ["int", "float", "round"],
    ["range", "enumerate"],
    ["map", "filter"],
    ["log", "log10", "log2", "log1p", "exp"],
    ["exp", "expm1", "sqrt"],
    ["floor", "ceil"],
    ["sin", "cos"],
    ["append", "extend", "add"],
    ["remove", "pop"],
    ["index", "count", "find"],
    ["sort", "reverse"],
    ["keys", "values", "items"],
    ["lower", "upper"],
    ["sum", "mean"],
    ["mean", "median"],
    ["std", "var"],
    ["dot", "multiply", "outer"],
    ["zeros", "ones"],
    ["argmax", "argmin", "max"],
    ["hstack", "vstack", "column_stack"],
]
# Python's equivalents of names from mathematics and from other languages.
PYTHON_EQUIVALENTS = {"ln": "log", "push": "append", "add": "append", "delete": "remove"}
IN_PLACE_METHODS = ("append", "extend", "sort", "reverse", "insert", "remove")  # they return None
MAX_ARGUMENT_COUNT = 6


def get_confusable_callees(name: str) -> dict[str, float]:
    """Return the names of the callees that are confused with `name`, each with its mutation cost.

    If the result is not empty, it includes `name` itself.
    """
    costs = {other: 4.0 for group in CONFUSABLE_CALLEES if name in group for other in group}
    if name in ("log10", "log2"):
        costs["log"] = 2
    return costs


def replace_called_function(site: Site[ast.Call]) -> Iterator[Mutation]:
    """Replace the callee by a commonly confused one (`min` → `max`) or a student function.

    Student functions are tried only if the callee is a global or a NameError was raised, and only
    if their parameter count equals the call's positional argument count.
    """
    call, context = site.node, site.context
    if not isinstance(call.func, ast.Name):
        return
    name = call.func.id
    costs = get_confusable_callees(name)
    if name in context.namespace or isinstance(context.exception, NameError):
        arities = context.helper_arities
        costs |= {helper: 4.5 for helper, arity in arities.items() if arity == len(call.args)}
    for other, cost in costs.items():
        if other != name:
            yield site.make_mutation(cost, WRONG_CALLEE, Replacement(call.func, other))


def replace_called_method(site: Site[ast.Call]) -> Iterator[Mutation]:
    """Replace the called method by a commonly confused one: `xs.append(y)` → `xs.extend(y)`.

    After an AttributeError, also try similarly spelled methods and a function: `xs.sum()` →
    `sum(xs)`.
    """
    call = site.node
    if not isinstance(call.func, ast.Attribute):
        return
    name, receiver = call.func.attr, call.func.value
    costs = get_confusable_callees(name)
    if site.has_raised(AttributeError):
        # A receiver that is not a global is assumed to be a list.
        attributes = dir(site.context.namespace.get(get_variable_name(receiver), []))
        costs |= dict.fromkeys(get_close_matches(name, attributes), 3)
        costs[PYTHON_EQUIVALENTS.get(name, name)] = 2
        function = make_name_node("len" if name in ("length", "size") else name, call)
        function_call = replace_fields(call, func=function, args=[receiver, *call.args])
        yield site.make_rewrite(3, WRONG_CALLEE, "_1", function_call)
    for other, cost in costs.items():
        if other != name:
            replacement = Replacement(call.func, f"_1.{other}", (receiver,))
            yield site.make_mutation(cost, WRONG_CALLEE, replacement)
    match name, call.args:
        case "append", [item]:
            yield site.make_rewrite(4.5, WRONG_CALLEE, "_1.insert(0, _2)", receiver, item)
        case "insert", [_, item]:
            yield site.make_rewrite(4.5, WRONG_CALLEE, "_1.append(_2)", receiver, item)


def mutate_argument_list(site: Site[ast.Call]) -> Iterator[Mutation]:
    """Swap, move, remove or insert arguments of a call, or pack them into a tuple or list.

    Also replace `set(xs)` by `dict.fromkeys(xs)`, and `zip(xs)` by `zip(*xs)`.
    """
    call, name = site.node, get_callee_name(site.node)
    arguments = call.args if len(call.args) <= MAX_ARGUMENT_COUNT else []

    def make_argument_rewrite(cost: float, hint: str, new_arguments: list[ast.expr]) -> Mutation:
        """Return a mutation that replaces the call's positional arguments by `new_arguments`."""
        return site.make_rewrite(cost, hint, "_1", replace_fields(call, args=new_arguments))

    for i, j in combinations(range(len(arguments)), 2):
        swapped = list(arguments)
        swapped[i], swapped[j] = swapped[j], swapped[i]
        yield make_argument_rewrite(3.5, WRONG_ARGUMENT_ORDER, swapped)
    for i, argument in enumerate(arguments):
        others = arguments[:i] + arguments[i + 1 :]
        if name != "range" and (others or name == "pop"):
            yield make_argument_rewrite(4.5, EXTRA_ARGUMENT, others)
        for j in range(len(arguments)):
            if abs(i - j) > 1:
                yield make_argument_rewrite(
                    4, WRONG_ARGUMENT_ORDER, [*others[:j], argument, *others[j:]]
                )
    for removed in call.keywords:
        keywords = [keyword for keyword in call.keywords if keyword is not removed]
        yield site.make_rewrite(4, EXTRA_ARGUMENT, "_1", replace_fields(call, keywords=keywords))
    if name == "pop" and not arguments:
        yield site.make_rewrite(4, MISSING_ARGUMENT, "_1(0)", call.func)
    if site.has_raised(TypeError) and not site.is_evaluated(call):
        for variable in site.variable_types:
            cost = 3.5 if variable in site.context.unused_names else 5
            for i in range(len(arguments) + 1):
                extended = [*arguments[:i], make_name_node(variable, call), *arguments[i:]]
                yield make_argument_rewrite(cost, MISSING_ARGUMENT, extended)
        if len(arguments) > 1:
            for packed in (ast.Tuple(arguments, ast.Load()), ast.List(arguments, ast.Load())):
                yield make_argument_rewrite(4.5, EXTRA_ARGUMENT, [ast.copy_location(packed, call)])
    match name, arguments:
        case "set", [iterable]:
            yield site.make_rewrite(3.5, UNORDERED_SET, "dict.fromkeys(_1)", iterable)
        case "zip", [iterable]:
            yield site.make_rewrite(3, MISSING_ARGUMENT, "zip(*_1)", iterable)


def insert_keyword_argument(site: Site[ast.Call]) -> Iterator[Mutation]:
    """Add `reverse`, `key`, `axis` or `keepdims` to a call that may accept it."""
    call, name = site.node, get_callee_name(site.node)
    keywords = {keyword.arg for keyword in call.keywords}
    operand_type = site.get_type(call.args[0] if call.args else getattr(call.func, "value", call))

    def make_keyword_rewrite(cost: float, hint: str, argument: str) -> Mutation:
        """Return a mutation that appends the source text `argument` to the call's arguments."""
        unclosed_call = ast.unparse(call)[:-1]
        separator = "" if unclosed_call.endswith("(") else ", "
        return site.make_rewrite(cost, hint, f"{unclosed_call}{separator}{argument})")

    if name in ("sorted", "sort") and "reverse" not in keywords:
        yield make_keyword_rewrite(3.5, WRONG_SORT_ORDER, "reverse=True")
    if name in ("sorted", "sort", "max", "min") and "key" not in keywords:
        if operand_type.depth > 1:
            yield make_keyword_rewrite(4, WRONG_SORT_ORDER, "key=lambda item: item[1]")
            yield make_keyword_rewrite(4.5, WRONG_SORT_ORDER, "key=lambda item: item[0]")
        else:
            key = "len" if operand_type.scalar == "str" else "abs"
            yield make_keyword_rewrite(5.5, WRONG_SORT_ORDER, f"key={key}")
    if operand_type.is_array and operand_type.depth > 1 and "axis" not in keywords:
        yield make_keyword_rewrite(4, WRONG_AXIS, "axis=0")
        yield make_keyword_rewrite(4, WRONG_AXIS, "axis=1")
    if "axis" in keywords and "keepdims" not in keywords:
        yield make_keyword_rewrite(4, WRONG_AXIS, "keepdims=True")


def replace_call_syntax(site: Site[ast.Call | ast.Subscript | ast.BinOp]) -> Iterator[Mutation]:
    """After a TypeError, replace `a(b)` by `a[b]` or `a * b`, and `a[b]` by `a(b)`.

    In a right operand, also insert `*` without grouping: `a / m(b)` → `a / m * b`.
    """
    if not site.has_raised(TypeError):
        return
    match site.node:
        case ast.Call(func=callee, args=[argument]):
            yield site.make_rewrite(3, WRONG_BRACKET_KIND, "_1[_2]", callee, argument)
            yield site.make_rewrite(3, MISSING_MULTIPLICATION, "_1 * _2", callee, argument)
        case ast.Subscript(value=value, slice=index) if site.is_used_as_value:
            yield site.make_rewrite(3.5, WRONG_BRACKET_KIND, "_1(_2)", value, index)
        case ast.BinOp(right=ast.Call(func=callee, args=[argument, *_])):
            first_factor = replace_fields(site.node, right=callee)  # `a / m(b)` → `a / m * b`
            yield site.make_rewrite(3.5, MISSING_MULTIPLICATION, "_1 * _2", first_factor, argument)


def insert_missing_call(site: Site[ast.Name | ast.Attribute]) -> Iterator[Mutation]:
    """Call a function that is used as a value: `f` → `f(x)`. Also `xs.length` → `len(xs)`."""
    if site.is_used_as_value and site.type.scalar == "function" and not site.type.depth:
        yield site.make_rewrite(2.5, MISSING_CALL, "_0()")
        texts = [expression.text for expression in site.simple_expressions if expression.cost <= 1]
        for arity in (1, 2):
            for arguments in combinations(texts[:8], arity):
                yield site.make_rewrite(4 + arity, MISSING_CALL, f"_0({', '.join(arguments)})")
    match site.node:
        case ast.Attribute(value=value, attr="length" | "size" | "len") if site.is_in_traceback:
            yield site.make_rewrite(2, WRONG_CALLEE, "len(_1)", value)


def rewrite_in_place_call(site: Site[ast.Call]) -> Iterator[Mutation]:
    """Remove a use of the None that an in-place method returns: `xs = xs.sort()` → `xs.sort()`.

    Also replace such a call by an expression that builds a new list, such as `xs + [x]`, and the
    statement `xs.sort()` on a parameter by `xs = sorted(xs)`.
    """
    call, parent, hint = site.node, site.parent, METHOD_RETURNS_NONE
    if not isinstance(call.func, ast.Attribute) or call.func.attr not in IN_PLACE_METHODS:
        return
    method, receiver = call.func.attr, call.func.value
    sorted_call = replace_fields(call, func=make_name_node("sorted", call), args=[receiver])
    match parent:
        case ast.Assign():
            yield site.make_mutation(1.5, hint, Replacement(parent, "_1", (call,)))
        case ast.Return():
            yield site.make_mutation(
                2.5, hint, Replacement(parent, "_1\nreturn _2", (call, receiver))
            )
        case ast.Expr():
            if method == "sort" and (name := get_variable_name(receiver)) in site.parameter_names:
                assignment = Replacement(parent, f"{name} = _1", (sorted_call,))
                yield site.make_mutation(3, MUTATED_ARGUMENT, assignment)
            return
    if method == "sort":
        yield site.make_rewrite(1.5, hint, "_1", sorted_call)
    elif method == "reverse":
        yield site.make_rewrite(1.5, hint, "_1[::-1]", receiver)
    elif call.args:
        template = {"append": "_1 + [_2]", "extend": "_1 + _2"}.get(method, "[_2] + _1")
        yield site.make_rewrite(2, hint, template, receiver, call.args[-1])


MUTATION_OPERATORS = [
    (ast.Call, replace_called_function),
    (ast.Call, replace_called_method),
    (ast.Call, mutate_argument_list),
    (ast.Call, insert_keyword_argument),
    ((ast.Call, ast.Subscript, ast.BinOp), replace_call_syntax),
    ((ast.Name, ast.Attribute), insert_missing_call),
    (ast.Call, rewrite_in_place_call),
]
