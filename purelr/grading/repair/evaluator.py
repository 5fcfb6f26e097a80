"""Load a candidate, run it on a case, and account for the work that the search has done."""

import __future__

import ast
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import CodeType
from typing import Any, NamedTuple

from ..outcome import Outcome
from .client import RepairRequest
from .editable_statements import TopLevelStatement
from .fitness import EXCEPTION, STEP_LIMIT_EXCEEDED, Tolerance, compute_fitness
from .step_budget import StepCounter, StepLimitExceeded, add_step_counting

CANDIDATE_FILENAME = "<edited>"
COMPILER_FLAGS = __future__.annotations.compiler_flag
MAX_LOAD_STEPS = 10_000
MAX_TRACEBACK_DEPTH = 5

# Work is counted in steps, not seconds, so that the search is deterministic.
MAX_WORK = 4_000_000  # about two seconds
WORK_PER_COMPILATION = 250  # includes applying the mutation
WORK_PER_COMPILED_NODE = 3
WORK_PER_CASE = 60  # unpacking the arguments and computing the fitness
WORK_PER_GIVEN_CALL = 1000  # a `@given` function may read a file


class CaseResult(NamedTuple):
    """The result of running a candidate on one case."""

    fitness: float
    summary: str  # equal for two runs with the same behaviour
    step_count: int
    exception: BaseException | None = None
    traceback_lines: tuple[int, ...] = ()  # the line number in each frame, outermost first


class CandidateEvaluator:
    """Runs candidates in the student's namespaces, and totals their cost in steps in `work`."""

    def __init__(
        self,
        top_levels: list[TopLevelStatement],
        get_function: Callable[[], Any],
        call_function: Callable[[Callable[..., Any], list[Any]], Outcome],
        request: RepairRequest,
    ) -> None:
        """Prepare the namespaces of `top_levels` for running candidates.

        `get_function` returns the exercise's function as it is currently loaded. `call_function`
        calls a function on the packed arguments of a case.
        """
        self.top_levels = top_levels
        self.get_function, self.call_function = get_function, call_function
        self.cases, self.expected = request["cases"], request["expected"]
        self.case_sizes = [len(repr(case)) for case in self.cases]
        self.tolerance = Tolerance(request["relative_tolerance"], request["absolute_tolerance"])
        self.node_counts_by_line = {
            top_level.node.lineno: len(list(ast.walk(top_level.node))) for top_level in top_levels
        }
        self.work, self.max_work = 0, MAX_WORK
        self.step_counter = StepCounter()
        self.instrumented_nodes: dict[ast.AST, Any] = {}
        self.compiled_roots: dict[ast.AST, CodeType] = {}
        self.inject_globals(self.step_counter.get_hooks())
        for top_level in top_levels:
            namespace = top_level.namespace
            namespace.setdefault("print", lambda *values, **options: None)
            for name in top_level.given_names:
                namespace[name] = self.wrap_given_function(namespace[name])

    @property
    def is_budget_exhausted(self) -> bool:
        """Whether the work budget is used up."""
        return self.work >= self.max_work

    def wrap_given_function(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Return a wrapper of `function` that adds WORK_PER_GIVEN_CALL to `work` on each call.

        A `@given` function is not instrumented, so its steps are not counted.
        """

        def call_charging_work(*args: Any, **kwargs: Any) -> Any:
            self.work += WORK_PER_GIVEN_CALL
            return function(*args, **kwargs)

        return call_charging_work

    def inject_globals(self, values: dict[str, Any]) -> None:
        """Add `values` to the globals of every file that a candidate runs in."""
        for top_level in self.top_levels:
            top_level.namespace.update(values)

    def precompile_roots(self, roots: Sequence[ast.stmt]) -> None:
        """Instrument and compile `roots`, caching the results for reuse by their mutated copies."""

        def instrument_and_cache(node: ast.AST) -> Any:
            """Return `node` with step counting, and cache the result for each of its subtrees."""
            self.instrumented_nodes[node] = add_step_counting(node, instrument_and_cache)
            return self.instrumented_nodes[node]

        for root in roots:
            instrument_and_cache(root)
            with suppress(SyntaxError):  # `try_load_roots` reports it
                self.compiled_roots[root] = self.compile_root(root)

    def instrument_subtree(self, node: ast.AST) -> Any:
        """Return `node` with step counting, reusing cached subtrees."""
        return self.instrumented_nodes.get(node) or add_step_counting(node, self.instrument_subtree)

    def compile_root(self, root: ast.stmt) -> CodeType:
        """Return the cached code of `root`, or compile it with step counting and charge `work`."""
        if root in self.compiled_roots:
            return self.compiled_roots[root]
        node_count = self.node_counts_by_line[root.lineno]
        self.work += WORK_PER_COMPILATION + WORK_PER_COMPILED_NODE * node_count
        module = ast.Module([self.instrument_subtree(root)], [])
        code: CodeType = compile(
            module, CANDIDATE_FILENAME, "exec", COMPILER_FLAGS, dont_inherit=True
        )
        return code

    def try_load_roots(self, roots: Sequence[ast.stmt]) -> bool:
        """Execute `roots` in the student's namespaces, and return whether no exception occurred.

        Each alias of a function is rebound to the new definition.
        """
        self.step_counter.remaining = MAX_LOAD_STEPS
        try:
            for top_level, root in zip(self.top_levels, roots, strict=True):
                exec(self.compile_root(root), top_level.namespace)
                for namespace, alias in top_level.aliases:
                    namespace[alias] = top_level.namespace[getattr(root, "name", "")]
        except (Exception, StepLimitExceeded):
            return False
        return True

    def run_case(self, case_index: int, step_budget: int) -> CaseResult:
        """Call the loaded function on case `case_index`, for at most `step_budget` steps.

        Return the result with its fitness, and add the cost of the call to `work`.
        """
        exception: BaseException | None = None
        traceback_lines: tuple[int, ...] = ()

        def call_recording_exception(*arguments: Any) -> Any:
            """Call the loaded function. Record and re-raise any exception that it raises."""
            nonlocal exception, traceback_lines
            try:
                return self.get_function()(*arguments)
            except BaseException as error:
                exception, traceback_lines = error, get_traceback_line_numbers(error)
                raise

        self.step_counter.remaining = step_budget
        outcome = self.call_function(call_recording_exception, self.cases[case_index])
        step_count = step_budget - max(self.step_counter.remaining, 0)
        self.work += WORK_PER_CASE + self.case_sizes[case_index] // 4 + step_count
        if self.step_counter.remaining < 0:
            return CaseResult(STEP_LIMIT_EXCEEDED, "step limit exceeded", step_count)
        fitness = compute_fitness(outcome, self.expected[case_index], self.tolerance)
        if exception and fitness == EXCEPTION:
            fitness += compute_late_exception_bonus(exception, traceback_lines)
            summary = f"{type(exception)} {traceback_lines}"
            return CaseResult(fitness, summary, step_count, exception, traceback_lines)
        summary = repr([outcome.get("value"), "mutates_arguments" in outcome])
        self.work += len(summary) // 4
        return CaseResult(fitness, summary, step_count)


def get_traceback_line_numbers(exception: BaseException) -> tuple[int, ...]:
    """Return the line numbers of the candidate's frames in the traceback of `exception`.

    The result has at most MAX_TRACEBACK_DEPTH line numbers, outermost first.
    """
    line_numbers: list[int] = []
    traceback = exception.__traceback__
    while traceback and len(line_numbers) < MAX_TRACEBACK_DEPTH:
        if traceback.tb_frame.f_code.co_filename == CANDIDATE_FILENAME:
            line_numbers.append(traceback.tb_lineno)
        traceback = traceback.tb_next
    return tuple(line_numbers)


def compute_late_exception_bonus(
    exception: BaseException, traceback_lines: tuple[int, ...]
) -> float:
    """Return a small fitness bonus that increases with the line number of the outermost frame.

    For equal line numbers, a NameError gets a smaller bonus than any other `exception`.
    """
    line_number = traceback_lines[0] if traceback_lines else 0
    return 1e-5 * min(line_number + (0 if isinstance(exception, NameError) else 0.5), 10_000)
