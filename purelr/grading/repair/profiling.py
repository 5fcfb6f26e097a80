"""Record an execution profile: which statements run, and the run-time types of their values.

Mutation operators use the profile to skip unexecuted code and mutations with incompatible types.
"""

import ast
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import Any, Literal, NamedTuple

from ..instrumentation import replace_fields
from .ast_utils import instantiate_template, is_constant_statement, map_children
from .evaluator import CandidateEvaluator, CaseResult

MAX_SAMPLES = 6  # per node and case
WORK_PER_PROFILED_NODE = 60

# The global names by which instrumented code reports to the profiler.
VALUE_HOOK = "_record_value_"
LOCALS_HOOK = "_record_locals_"

# Python's grammar allows no call in place of the first group, or anywhere inside the second.
UNWRAPPABLE_NODES = (ast.Slice, ast.Starred, ast.Tuple)
OPAQUE_NODES = (ast.JoinedStr, ast.MatchValue, ast.MatchClass, ast.MatchMapping)

ScalarKind = Literal["int", "float", "bool", "str", "function", "other", ""]  # "": not observed
SCALAR_KINDS: dict[type, ScalarKind] = {int: "int", float: "float", bool: "bool", str: "str"}
DTYPE_KINDS: dict[str, ScalarKind] = {"i": "int", "f": "float", "b": "bool"}
CONTAINER_TYPES = (list, tuple, range, set, frozenset, dict)


class RuntimeType(NamedTuple):
    """The approximate type of a value that was observed at run time."""

    depth: int  # 0 for a scalar, 1 for a list, 2 for a list of lists
    scalar: ScalarKind  # the kind of the innermost values
    container: str = ""  # the outermost container: "list", "tuple", "ndarray", "iterator", …

    @property
    def is_number(self) -> bool:
        return self.depth == 0 and self.scalar in ("int", "float")

    @property
    def is_integer(self) -> bool:
        return self.depth == 0 and self.scalar == "int"

    @property
    def is_array(self) -> bool:
        return self.container == "ndarray"

    @property
    def is_iterable(self) -> bool:
        """Whether the value is a string, a container, a NumPy array or an iterator."""
        return self.depth > 0 or self.scalar == "str"

    @property
    def supports_arithmetic(self) -> bool:
        """Whether the value is a number or a NumPy array."""
        return self.is_number or self.is_array

    @property
    def item_type(self) -> "RuntimeType":
        """The type of an item of this container. For a scalar, the scalar's own type."""
        depth = max(self.depth - 1, 0)
        return RuntimeType(depth, self.scalar, self.container if depth else "")

    def is_compatible_with(self, other: "RuntimeType") -> bool:
        """Whether a value of this type could be substituted for a value of type `other`.

        The depths and scalar kinds must match, with int and float interchangeable. UNKNOWN_TYPE
        matches any type. An empty container or an iterator matches any type with a nonzero depth.
        """
        if UNKNOWN_TYPE in (self, other):
            return True
        scalars = {self.scalar, other.scalar}
        if "" in scalars:  # an empty container
            return self.depth > 0 and other.depth > 0
        return self.depth == other.depth and (len(scalars) == 1 or scalars <= {"int", "float"})


UNKNOWN_TYPE = RuntimeType(0, "")
INTEGER_TYPE = RuntimeType(0, "int")
BOOLEAN_TYPE = RuntimeType(0, "bool")


def infer_type(value: Any, max_depth: int = 4) -> RuntimeType:
    """Return the approximate type of `value`.

    A container's item type is inferred from its first three items, up to `max_depth` levels deep.
    """
    value_class = type(value)
    if value_class in SCALAR_KINDS:
        return RuntimeType(0, SCALAR_KINDS[value_class])
    if value_class in CONTAINER_TYPES and max_depth:
        item_type = UNKNOWN_TYPE
        for item in islice(value, 3):
            item_type = choose_more_informative_type(item_type, infer_type(item, max_depth - 1))
        return RuntimeType(item_type.depth + 1, item_type.scalar, value_class.__name__)
    if value_class.__module__ == "numpy" and hasattr(value, "dtype") and not callable(value):
        scalar = DTYPE_KINDS.get(value.dtype.kind, "other")
        return RuntimeType(value.ndim, scalar, "ndarray" if value.ndim else "")
    if hasattr(value_class, "__next__"):
        return RuntimeType(1, "", "iterator")
    if hasattr(value_class, "__float__") and value_class is not complex:
        return RuntimeType(0, "float")
    return RuntimeType(0, "function" if callable(value) else "other")


def choose_more_informative_type(first: RuntimeType, second: RuntimeType) -> RuntimeType:
    """Return the more informative of `first` and `second`.

    Prefer the greater depth, then a float scalar kind, then any known scalar kind.
    """
    return max(
        first, second, key=lambda item: (item.depth, item.scalar == "float", item.scalar != "")
    )


class ExecutionProfile(NamedTuple):
    """The run-time types and the result that were recorded by running a candidate."""

    expression_types: dict[ast.AST, RuntimeType]  # for each expression that was evaluated
    variable_types: dict[ast.AST, dict[str, RuntimeType]]  # before each statement that ran
    result: CaseResult  # of the first profiled case
    passes_majority: bool  # the code passes more than two thirds of all cases


class Profiler:
    """Instruments syntax trees, and collects the types that the instrumented code reports."""

    def __init__(self, roots: Sequence[ast.stmt]) -> None:
        self.roots = roots
        self.nodes: list[ast.AST] = []  # a hook identifies a node by its index here
        self.expression_types: dict[ast.AST, RuntimeType] = {}
        self.variable_types: dict[ast.AST, dict[str, RuntimeType]] = {}
        self.hit_counts: Counter[int] = Counter()  # by node index, for the current case

    def insert_hooks(self, node: ast.AST) -> Any:
        """Return `node` with LOCALS_HOOK calls before statements and VALUE_HOOK around expressions.

        Roots, constant statements, assignment targets, callees, UNWRAPPABLE_NODES and OPAQUE_NODES
        get no hook. Each visited node is appended to `nodes`.
        """
        if isinstance(node, OPAQUE_NODES) or is_constant_statement(node):
            return node
        instrumented = map_children(node, self.insert_hooks)
        index = ast.copy_location(ast.Constant(len(self.nodes)), node)
        self.nodes.append(node)
        if isinstance(node, ast.stmt) and node not in self.roots:
            template = f"{LOCALS_HOOK}(_0, locals())\n_1"
            return instantiate_template(template, node, index, instrumented)
        if isinstance(node, ast.Call):  # the callee itself is not recorded as a value
            callee = map_children(node.func, self.insert_hooks)
            instrumented = replace_fields(instrumented, func=callee)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if isinstance(node, ast.expr) and is_read and not isinstance(node, UNWRAPPABLE_NODES):
            return instantiate_template(f"{VALUE_HOOK}(_0, _1)", node, index, instrumented)
        return instrumented

    def record_value(self, node_index: int, value: Any) -> Any:
        """Record the type of `value` for the expression at `node_index`, and return `value`.

        Only the first MAX_SAMPLES evaluations in each case are sampled.
        """
        self.hit_counts[node_index] += 1
        if self.hit_counts[node_index] <= MAX_SAMPLES:
            node, types = self.nodes[node_index], self.expression_types
            types[node] = choose_more_informative_type(
                types.get(node, UNKNOWN_TYPE), infer_type(value)
            )
        return value

    def record_locals(self, node_index: int, variables: dict[str, Any]) -> None:
        """Record the types of the local `variables` before the statement at `node_index`.

        Only the first MAX_SAMPLES executions in each case are sampled.
        """
        self.hit_counts[node_index] += 1
        if self.hit_counts[node_index] <= MAX_SAMPLES:
            types = self.variable_types.setdefault(self.nodes[node_index], {})
            for name, value in list(variables.items()):
                types[name] = choose_more_informative_type(
                    types.get(name, UNKNOWN_TYPE), infer_type(value)
                )


def profile_execution(
    evaluator: CandidateEvaluator,
    roots: Sequence[ast.stmt],
    case_indexes: list[int],
    step_budget: int,
    passes_majority: bool,
) -> ExecutionProfile:
    """Run `roots` with profiling hooks on the cases at `case_indexes`, and return the profile.

    The overhead of the hooks is added to `evaluator.work`.
    """
    profiler = Profiler(roots)
    evaluator.inject_globals(
        {VALUE_HOOK: profiler.record_value, LOCALS_HOOK: profiler.record_locals}
    )
    evaluator.try_load_roots(
        [
            profiler.insert_hooks(root) if top_level.is_editable else root
            for top_level, root in zip(evaluator.top_levels, roots, strict=True)
        ]
    )
    results = []
    for case_index in case_indexes:
        results.append(evaluator.run_case(case_index, step_budget))
        hit_counts = profiler.hit_counts.values()
        evaluator.work += sum(count + 10 * min(count, MAX_SAMPLES) for count in hit_counts) // 2
        profiler.hit_counts.clear()
    evaluator.work += WORK_PER_PROFILED_NODE * len(profiler.nodes)
    return ExecutionProfile(
        profiler.expression_types, profiler.variable_types, results[0], passes_majority
    )
