"""Instrument code to count its steps, and to raise when its step budget is exceeded.

A candidate may loop forever, or double a list until memory is exhausted. A step count interrupts
it at the same point on every machine, and the process survives to run the next candidate.
`instrumentation` counts iterations and calls. This module also bounds the size of values.
"""

import ast
from collections.abc import Callable
from typing import Any

from ..instrumentation import instrument_node, replace_fields
from .ast_utils import get_callee_name, instantiate_template, is_call_to, map_children

MAX_INTEGER_BITS = 10_000
MAX_REPEAT_COUNT = 100_000  # the n of `[item] * n`

# The global names by which instrumented code calls the methods of StepCounter.
STEP_HOOK = "_step_"
SIZE_HOOK = "_charge_for_size_"
POWER_HOOK = "_power_"
REPEAT_HOOK = "_repeat_"


class StepLimitExceeded(BaseException):
    """Raised when instrumented code exceeds its step budget.

    It derives from BaseException, so that a student's `except Exception` does not catch it.
    """


class StepCounter:
    """The remaining step budget, and the hooks through which instrumented code consumes it."""

    def __init__(self) -> None:
        self.remaining = 0

    def get_hooks(self) -> dict[str, Callable[..., Any]]:
        """Return the hook functions that instrumented code calls, keyed by their global names."""
        return {
            STEP_HOOK: self.consume_steps,
            SIZE_HOOK: self.charge_for_size,
            POWER_HOOK: self.compute_bounded_power,
            REPEAT_HOOK: self.compute_bounded_repetition,
        }

    def consume_steps(self, count: int = 1) -> bool:
        """Subtract `count` from the budget, raising StepLimitExceeded if it becomes negative.

        Return True, so that the call can be a condition in a comprehension.
        """
        self.remaining -= count
        if self.remaining < 0:
            raise StepLimitExceeded
        return True

    def exhaust_budget(self) -> None:
        """Consume more steps than remain, which raises StepLimitExceeded."""
        self.consume_steps(self.remaining + 1)

    def charge_for_size(self, value: Any) -> Any:
        """Consume steps in proportion to the size of `value`, and return `value`.

        A float or an int consumes none, except that an int of MAX_INTEGER_BITS or more exhausts the
        budget.
        """
        value_type = type(value)
        if value_type is float:
            return value
        if value_type is int:
            if value.bit_length() >= MAX_INTEGER_BITS:
                self.exhaust_budget()
        elif value_type is range:
            self.consume_steps(len(value) // 200)
        elif value_type is list or value_type is tuple or value_type is str:
            self.consume_steps(len(value) // 20)
        elif value_type.__name__ == "Fraction":
            bit_count = value.numerator.bit_length() + value.denominator.bit_length()
            self.consume_steps(5 + bit_count // 100)
        else:  # for example, a NumPy array
            self.consume_steps(5 + getattr(value, "size", 0) // 200)
        return value

    def compute_bounded_power(self, base: Any, exponent: Any) -> Any:
        """Return `base ** exponent`, or raise StepLimitExceeded if the result would be too large.

        An integer or rational result is too large if a lower bound on its bit length reaches
        MAX_INTEGER_BITS.
        """
        if type(base) is not float and getattr(exponent, "denominator", 0) == 1:
            numerator, denominator = getattr(base, "numerator", 1), getattr(base, "denominator", 1)
            base_bits = int(max(abs(numerator), denominator)).bit_length() - 1
            if base_bits * abs(exponent) >= MAX_INTEGER_BITS:
                self.exhaust_budget()
        return base**exponent

    def compute_bounded_repetition(self, items: Any, count: Any) -> Any:
        """Return `items * count`. Raise StepLimitExceeded if `count` reaches MAX_REPEAT_COUNT."""
        if type(count) is int and count >= MAX_REPEAT_COUNT:
            self.exhaust_budget()
        return items * count


def add_step_counting(node: ast.AST, instrument_child: Callable[[Any], Any]) -> Any:
    """Return `node` with calls to the StepCounter hooks inserted.

    `instrument_child` is first applied to each child, and is responsible for the recursion.
    """
    node = map_children(node, instrument_child)
    match node:
        case ast.BinOp():
            return add_result_size_check(node)
        case ast.AugAssign(op=ast.Pow()):
            return instantiate_template(f"_0 = {POWER_HOOK}(_0, _1)", node, node.target, node.value)
        case ast.AugAssign():
            return replace_fields(node, value=wrap_in_size_hook(node.value))
        case ast.Call() if get_callee_name(node) == "range":
            return wrap_in_size_hook(node)
        case ast.Call() if get_callee_name(node) == "extend":
            return replace_fields(node, args=list(map(wrap_in_size_hook, node.args)))
        case ast.For() | ast.While() | ast.comprehension() | ast.FunctionDef():
            return instrument_node(node, STEP_HOOK)
    return node


def add_result_size_check(node: ast.BinOp) -> Any:
    """Return the operation `node` rewritten to call a hook that limits the size of its result.

    Size hooks around its operands are removed as redundant.
    """
    left, right = unwrap_size_hook(node.left), unwrap_size_hook(node.right)
    if type(node.op) is ast.Pow:
        return instantiate_template(f"{POWER_HOOK}(_0, _1)", node, left, right)
    if type(node.op) is ast.Mult and type(left) is ast.List:
        return wrap_in_size_hook(instantiate_template(f"{REPEAT_HOOK}(_0, _1)", node, left, right))
    return wrap_in_size_hook(replace_fields(node, left=left, right=right))


def wrap_in_size_hook(node: ast.expr) -> ast.expr:
    """Return an expression that passes the value of `node` through the size hook exactly once."""
    hook = ast.copy_location(ast.Name(SIZE_HOOK, ast.Load()), node)
    return ast.copy_location(ast.Call(hook, [unwrap_size_hook(node)], []), node)


def unwrap_size_hook(node: ast.expr) -> ast.expr:
    """Return the argument of `node` if `node` is a size hook call, and otherwise `node` itself."""
    return node.args[0] if is_call_to(node, SIZE_HOOK) else node
