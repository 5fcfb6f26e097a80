"""The repair tool's entry point, which the sandbox calls once the submission is loaded."""

import ast
import gc
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from ..sandbox.runtime.program import AnswerKey, Program
from .candidates import ExpandedCandidate, make_original_candidate
from .client import Repair, RepairReply, RepairRequest
from .editable_statements import ParsedStatement, collect_dependencies, locate_function_definition
from .evaluator import CandidateEvaluator
from .repair_messages import build_line_edits
from .search import BestFirstSearch
from .syntax_repair import generate_parsable_edits

NO_REPAIR = Repair((), 0)
GC_THRESHOLD = 50_000

# `ast.unparse` imports its implementation on first use, and the sandbox forbids late imports.
ast.unparse(ast.Pass())


def run_tool(program: Program, answer: AnswerKey, request: RepairRequest) -> RepairReply:
    """Search for a repair of `answer`, and return the reply for the grader.

    If no repair is found, the reply has no line edits. The globals of `program` are restored.
    """
    with preserve_globals(program), reduce_garbage_collection(), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # mutated code triggers many warnings
        if definition := locate_function_definition(program, program.get_function(answer)):
            repair = repair_logic_error(program, answer.name, definition, request)
        else:
            repair = repair_syntax_error(program, answer.name, request)
    return {
        "line_edits": [vars(line_edit) for line_edit in repair.line_edits],
        "mutation_count": repair.mutation_count,
    }


def repair_logic_error(
    program: Program, function_name: str, definition: ParsedStatement, request: RepairRequest
) -> Repair:
    """Return the cheapest repair found for `definition` and its dependencies, or NO_REPAIR."""
    evaluator = create_evaluator(program, function_name, definition, request)
    best = BestFirstSearch(evaluator, request["has_all_cases"]).find_best_repair()
    if best is None:
        return NO_REPAIR
    line_edits = build_line_edits(evaluator.top_levels, best.roots, best.mutations)
    return Repair(tuple(line_edits), len(best.mutations))


def repair_syntax_error(program: Program, function_name: str, request: RepairRequest) -> Repair:
    """Return the first one-line repair that makes `function_name` parse and pass, or NO_REPAIR."""
    work = 0  # all edits share one budget
    for definition, line_edit in generate_parsable_edits(program, function_name):
        evaluator = create_evaluator(program, function_name, definition, request)
        evaluator.work = work
        edited = ExpandedCandidate(evaluator, make_original_candidate(evaluator), 0)
        if edited.results and not edited.failing_cases:
            return Repair((line_edit,))
        work = evaluator.work
    return NO_REPAIR


def create_evaluator(
    program: Program, function_name: str, definition: ParsedStatement, request: RepairRequest
) -> CandidateEvaluator:
    """Return an evaluator for `definition` and the top-level statements that it depends on."""
    return CandidateEvaluator(
        collect_dependencies(program, definition, request["trusted_names"]),
        partial(program.files_by_cell[definition.cell].namespace.get, function_name),
        partial(program.call_function, function_name),
        request,
    )


@contextmanager
def preserve_globals(program: Program) -> Iterator[None]:
    """Restore the globals of each file in `program` on exit; loading a candidate modifies them."""
    snapshots = [(file.namespace, dict(file.namespace)) for file in program.files]
    try:
        yield
    finally:
        for namespace, snapshot in snapshots:
            namespace.clear()
            namespace.update(snapshot)


@contextmanager
def reduce_garbage_collection() -> Iterator[None]:
    """Set the garbage collection threshold to GC_THRESHOLD, and restore it on exit.

    With the default threshold, scanning the queued mutations takes a quarter of the search's time.
    """
    thresholds = gc.get_threshold()
    gc.set_threshold(GC_THRESHOLD)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
