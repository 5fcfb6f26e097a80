"""Mutations, and mutation sites: what an operator can query about a node and its scope."""

import ast
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from types import FunctionType
from typing import Any, Generic, NamedTuple, TypeVar

from ..ast_utils import (
    COMPREHENSIONS,
    LOOPS,
    ParentMap,
    Replacement,
    TemplateArgument,
    find_name_nodes,
    find_unused_names,
    get_blocks,
    get_variable_name,
)
from ..client import Action
from ..editable_statements import TopLevelStatement
from ..profiling import INTEGER_TYPE, UNKNOWN_TYPE, ExecutionProfile, RuntimeType, infer_type

SiteNode = TypeVar("SiteNode", bound=ast.stmt | ast.expr, covariant=True)
Loop = ast.For | ast.While
Scope = ast.comprehension | ast.Lambda  # binds variables within an expression

UNUSED_VARIABLE_COST = -2.0  # a variable that is never read is probably the intended one
MAX_SIMPLE_EXPRESSIONS = 40
TYPICAL_BASE_COST = 5.5  # of a mutation that inserts a simple expression, without that expression
PROHIBITIVE_COST = 20


class Mutation(NamedTuple):
    """One edit that may fix one mistake.

    Its cost is in bits: about 1 if the original code is certainly incorrect, 4 for a common
    mistake, and 8 for a rare one. Each additional bit means that the mistake is half as likely.
    """

    cost: float
    hint: str  # a sentence for the student
    replacements: tuple[Replacement, ...]
    root_index: int  # the top-level statement that contains `line_numbers`
    line_numbers: tuple[int, ...]  # the lines that are reported to the student
    action: Action = "change"


class SimpleExpression(NamedTuple):
    """An expression that an operator may insert, such as `n`, `xs[i]` or `len(xs)`."""

    cost: float  # added to the cost of the mutation
    text: str
    type: RuntimeType
    is_count: bool = False  # a length, or an integer variable other than a loop index


class MutationContext:
    """The syntax trees, profile and cost limit shared by all sites in one top-level statement."""

    def __init__(
        self,
        root_index: int,
        top_level: TopLevelStatement,
        roots: Sequence[ast.stmt],
        parents: ParentMap,
        profile: ExecutionProfile,
        max_cost: float,
    ) -> None:
        self.root_index, self.roots, self.root = root_index, roots, roots[root_index]
        self.top_level, self.namespace = top_level, top_level.namespace
        self.parents, self.profile = parents, profile
        self.max_cost = max_cost  # a more costly mutation would never be tried
        self.exception, self.fitness = profile.result.exception, profile.result.fitness
        self.unused_names = find_unused_names([self.root])
        self.expression_cache: dict[tuple[ast.stmt, tuple[Scope, ...]], list[SimpleExpression]] = {}

    def iter_ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yield the nodes that contain `node`, innermost first."""
        while node in self.parents:
            node = self.parents[node]
            yield node

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """Every node of the top-level statement."""
        return list(ast.walk(self.root))

    @cached_property
    def global_types(self) -> dict[str, RuntimeType]:
        """The type of each global number or container that `root` refers to, by name."""
        names = [name.id for name in find_name_nodes(self.root) if name.id in self.namespace]
        types = {name: infer_type(self.namespace[name]) for name in names}
        return {name: type_ for name, type_ in types.items() if type_.is_number or type_.depth}

    @cached_property
    def helper_arities(self) -> dict[str, int]:
        """The positional parameter count of each student function defined above `root`, by name."""
        return {
            name: value.__code__.co_argcount
            for name, value in self.namespace.items()
            if isinstance(value, FunctionType)
            and value.__globals__ is self.namespace
            and value.__code__.co_firstlineno < self.root.lineno
        }

    def qualify_math_name(self, name: str) -> str:
        """Return the expression for the math function or constant `name`, such as "np.exp".

        Return `name` itself if it is a global, and "" if neither `math` nor NumPy is imported.
        """
        if name in self.namespace:
            return name
        modules = [module for module in ("math", "np", "numpy") if module in self.namespace]
        return f"{modules[0]}.{name}" if modules else ""


class Site(Generic[SiteNode]):
    """An expression or a statement at which mutations can be made."""

    def __init__(self, context: MutationContext, node: SiteNode, statement: ast.stmt) -> None:
        self.context, self.node = context, node
        self.statement = statement  # the innermost one that contains or is `node`
        self.parent = context.parents.get(node)
        self.type = self.get_type(node)

    def make_rewrite(
        self, cost: float, hint: str, template: str, *args: TemplateArgument
    ) -> Mutation:
        """Return a mutation that replaces this node by `template`, instantiated with `args`."""
        replacement = Replacement(self.node, template, args)
        return Mutation(cost, hint, (replacement,), self.context.root_index, (self.node.lineno,))

    def make_mutation(
        self,
        cost: float,
        hint: str,
        *replacements: Replacement,
        action: Action = "change",
        line_numbers: tuple[int, ...] = (),
    ) -> Mutation:
        """Return a mutation of `replacements`, reported at `line_numbers` or this node's line."""
        line_numbers = line_numbers or (self.node.lineno,)
        return Mutation(cost, hint, replacements, self.context.root_index, line_numbers, action)

    def make_insertion(
        self, cost: float, hint: str, anchor: ast.stmt, template: str, *args: TemplateArgument
    ) -> Mutation:
        """Return a mutation that inserts code by replacing `anchor` with `template`.

        In `template`, `_0` is `anchor`, and `_1`, `_2`, … are `args`. The mutation is reported at
        this site's line, which may differ from the line of `anchor`.
        """
        return self.make_mutation(cost, hint, Replacement(anchor, template, args), action="add")

    def get_type(self, expression: ast.AST) -> RuntimeType:
        """Return the profiled type of `expression`, or UNKNOWN_TYPE if it was never evaluated."""
        return self.context.profile.expression_types.get(expression, UNKNOWN_TYPE)

    def is_evaluated(self, expression: ast.AST) -> bool:
        """Whether `expression` produced a value during profiling."""
        return expression in self.context.profile.expression_types

    def get_local_types(self, statement: ast.stmt) -> dict[str, RuntimeType]:
        """Return the type of each local variable before `statement`, or {} if it never ran."""
        return self.context.profile.variable_types.get(statement, {})

    def has_raised(self, *exception_types: type[BaseException]) -> bool:
        """Whether profiling raised one of `exception_types` in or through this statement."""
        return isinstance(self.context.exception, exception_types) and self.is_in_traceback

    @cached_property
    def is_in_traceback(self) -> bool:
        """Whether the profiled exception passed through this statement, excluding its blocks."""
        first, blocks = self.statement.lineno, get_blocks(self.statement)
        last = max(blocks[0][0].lineno - 1, first) if blocks else self.statement.end_lineno or first
        return any(first <= line <= last for line in self.context.profile.result.traceback_lines)

    @property
    def reversal_penalty(self) -> float:
        """The extra cost of a mutation that reverses a sequence or a loop.

        It is PROHIBITIVE_COST if the code passes more than two thirds of the cases, because a
        reversal then helps only by chance, and otherwise 0.
        """
        return PROHIBITIVE_COST if self.context.profile.passes_majority else 0

    @property
    def is_used_as_value(self) -> bool:
        """Whether the node is used as a value, and is neither a target nor a callee."""
        is_callee = isinstance(self.parent, ast.Call) and self.parent.func is self.node
        is_target = isinstance(getattr(self.node, "ctx", None), (ast.Store, ast.Del))
        return not is_callee and not is_target

    @property
    def is_index_or_bound(self) -> bool:
        """Whether the node is an entire index, a bound of a slice, or an argument of `range`."""
        parent = self.parent
        if isinstance(parent, ast.Subscript):
            return parent.slice is self.node
        if isinstance(parent, ast.Call):
            return get_variable_name(parent.func) == "range"
        return isinstance(parent, ast.Slice)

    @cached_property
    def scopes(self) -> tuple[Scope, ...]:
        """The comprehension clauses and lambdas whose variables are visible at the node."""
        scopes: list[Scope] = []
        path = [self.node, *self.context.iter_ancestors(self.node)]
        for ancestor in path[1:]:
            if isinstance(ancestor, ast.Lambda):
                scopes.append(ancestor)
            elif isinstance(ancestor, COMPREHENSIONS):
                for generator in ancestor.generators:
                    if generator.iter in path:
                        break
                    scopes.append(generator)
        return tuple(scopes)

    @cached_property
    def variable_types(self) -> dict[str, RuntimeType]:
        """The type of each variable that is visible at the node, excluding functions."""
        types = dict(self.context.global_types)
        for ancestor in reversed(list(self.context.iter_ancestors(self.statement))):
            if isinstance(ancestor, ast.FunctionDef):
                types.update(self.get_local_types(ancestor))
        types.update(self.get_local_types(self.statement))
        for scope in self.scopes:
            for name in get_header_names(scope):
                uses = (
                    use for use in find_name_nodes(self.context.parents[scope]) if use.id == name
                )
                if evaluated_use := next(filter(self.is_evaluated, uses), None):
                    types[name] = self.get_type(evaluated_use)
                else:
                    types[name] = self.get_type(getattr(scope, "iter", scope)).item_type
        return {name: type_ for name, type_ in types.items() if type_.scalar != "function"}

    @cached_property
    def enclosing_loops(self) -> list[Loop]:
        """The loops of the same function whose bodies contain the statement, innermost first."""
        loops: list[Loop] = []
        child: ast.AST = self.statement
        for ancestor in self.context.iter_ancestors(self.statement):
            if isinstance(ancestor, ast.FunctionDef):
                break
            if isinstance(ancestor, LOOPS) and child in ancestor.body:
                loops.append(ancestor)
            child = ancestor
        return loops

    @cached_property
    def loop_index_names(self) -> list[str]:
        """The names of the integer variables in the headers of enclosing loops and scopes."""
        scopes: list[Scope | Loop] = [*self.scopes, *self.enclosing_loops]
        names = dict.fromkeys(name for scope in scopes for name in get_header_names(scope))
        return [name for name in names if self.variable_types.get(name, UNKNOWN_TYPE).is_integer]

    @cached_property
    def block(self) -> list[ast.stmt]:
        """The statement list that contains `statement`, or `[statement]` at the top level."""
        blocks = get_blocks(self.context.parents.get(self.statement, self.statement))
        return next((block for block in blocks if self.statement in block), [self.statement])

    @property
    def preceding_statements(self) -> list[ast.stmt]:
        """The statements before this site's statement in its block."""
        return self.block[: self.block.index(self.statement)]

    @property
    def following_statements(self) -> list[ast.stmt]:
        """The statements after this site's statement in its block."""
        return self.block[self.block.index(self.statement) + 1 :]

    @cached_property
    def enclosing_function(self) -> ast.FunctionDef | None:
        """The innermost function that contains the statement, or None at the top level."""
        ancestors = self.context.iter_ancestors(self.statement)
        return next((node for node in ancestors if isinstance(node, ast.FunctionDef)), None)

    @property
    def parameter_names(self) -> list[str]:
        """The names of the positional-or-keyword parameters of the enclosing function, if any."""
        return (
            [parameter.arg for parameter in self.enclosing_function.args.args]
            if self.enclosing_function
            else []
        )

    @property
    def simple_expressions(self) -> list[SimpleExpression]:
        """The expressions that an operator may insert at this site, cheapest first.

        They are built from the visible variables, and limited by `context.max_cost` and
        MAX_SIMPLE_EXPRESSIONS.
        """
        cache, key = self.context.expression_cache, (self.statement, self.scopes)
        if key not in cache:
            max_cost = self.context.max_cost - TYPICAL_BASE_COST
            cheapest = sorted(generate_simple_expressions(self))[:MAX_SIMPLE_EXPRESSIONS]
            cache[key] = [expression for expression in cheapest if expression.cost < max_cost]
        return cache[key]

    @property
    def count_expressions(self) -> list[SimpleExpression]:
        """The simple expressions that are counts, such as `n` and `len(xs)`."""
        return [expression for expression in self.simple_expressions if expression.is_count]


MutationOperator = Callable[[Site[Any]], Iterator[Mutation]]


def get_header_names(scope: Scope | Loop) -> list[str]:
    """Return the names in the `for` target, `while` condition or lambda parameters of `scope`."""
    if isinstance(scope, ast.Lambda):
        return [parameter.arg for parameter in scope.args.args]
    header = scope.test if isinstance(scope, ast.While) else scope.target
    return [name.id for name in find_name_nodes(header)]


def generate_simple_expressions(site: Site[Any]) -> Iterator[SimpleExpression]:
    """Yield each variable visible at `site`, and each sequence's length, items and aggregates."""
    indexes = site.loop_index_names[:3]
    for name, variable_type in site.variable_types.items():
        if name == "_":
            continue
        cost = UNUSED_VARIABLE_COST if name in site.context.unused_names else 0.0
        is_count = variable_type.is_integer and name not in indexes
        yield SimpleExpression(cost, name, variable_type, is_count)
        if variable_type.is_iterable:
            length_cost = 0.7 if name in site.parameter_names else 1
            yield SimpleExpression(length_cost, f"len({name})", INTEGER_TYPE, is_count=True)
            yield from generate_sequence_expressions(name, variable_type, indexes, cost)


def generate_sequence_expressions(
    name: str, sequence_type: RuntimeType, indexes: list[str], variable_cost: float
) -> Iterator[SimpleExpression]:
    """Yield expressions that index or aggregate the sequence `name`, such as `xs[i]` or `sum(xs)`.

    `indexes` has the names of the loop indexes. `variable_cost` is added to the cost of each
    expression that contains a loop index.
    """
    item_type, is_nested = sequence_type.item_type, sequence_type.depth > 1
    for i in indexes:
        yield SimpleExpression(1 + variable_cost, f"{name}[{i}]", item_type)
        if is_nested:
            for j in indexes:
                cost = (2 if i == j else 1.5) + variable_cost
                yield SimpleExpression(cost, f"{name}[{i}][{j}]", item_type.item_type)
    yield SimpleExpression(2.3, f"{name}[0]", item_type)
    yield SimpleExpression(3.3, f"{name}[1]", item_type)
    yield SimpleExpression(3.5, f"{name}[-1]", item_type)
    if is_nested:
        yield SimpleExpression(2, f"len({name}[0])", INTEGER_TYPE, is_count=True)
    elif item_type.is_number:
        yield SimpleExpression(3, f"max({name})", item_type)
        yield SimpleExpression(3, f"sum({name})", item_type)
