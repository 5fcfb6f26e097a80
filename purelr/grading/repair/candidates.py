"""Candidates, and how a further mutation changes a candidate's results on the cases."""

import ast
from typing import NamedTuple

from .ast_utils import apply_replacements, build_parent_map, copy_tree
from .evaluator import CandidateEvaluator, CaseResult
from .fitness import CORRECT, NO_RESULT, STEP_LIMIT_EXCEEDED
from .mutations import Mutation

CaseResults = dict[int, CaseResult]  # by case index

MAX_STEPS_PER_CASE = 200_000
# Evaluation ends early once a candidate exceeds either count.
MAX_REGRESSIONS = 2  # cases that passed before the mutation
MAX_FAILURES = 6
MIN_FAILURES_FOR_CHANCE_GAIN = 4  # with so many failing cases, one often improves by chance


class Candidate(NamedTuple):
    """The student's code with some mutations applied."""

    roots: list[ast.stmt]  # the syntax tree of each top-level statement
    mutations: tuple[Mutation, ...]  # all that were applied to the original code
    cost: float


def make_original_candidate(evaluator: CandidateEvaluator) -> Candidate:
    """Return the candidate with no mutations."""
    return Candidate([top_level.node for top_level in evaluator.top_levels], (), 0)


class ExpandedCandidate:
    """A candidate that has run on every case, as the baseline for further mutations."""

    def __init__(
        self, evaluator: CandidateEvaluator, candidate: Candidate, priority_offset: float
    ) -> None:
        """Load a copy of `candidate`, run it on every case, and select the screening cases.

        `results` is empty if the code fails to load or the work budget is exhausted.
        """
        self.evaluator, self.candidate = evaluator, candidate
        self.priority_offset = priority_offset  # plus a mutation's cost is its queue priority
        self.roots = [copy_tree(root) for root in candidate.roots]
        self.parents = build_parent_map(self.roots)
        evaluator.precompile_roots(self.roots)
        self.results = self.run_all_cases() if evaluator.try_load_roots(self.roots) else {}
        self.failing_cases = [
            index for index, result in self.results.items() if result.fitness < CORRECT
        ]
        # Each mutation first runs on the shortest failing case and on the median one.
        by_steps = sorted(self.failing_cases, key=lambda index: self.results[index].step_count)
        median = by_steps[len(by_steps) // 2 :][:1]
        self.screening_cases = list(dict.fromkeys(by_steps[:1] + median))
        self.pairable_mutations: list[Mutation] = []
        self.best_single_progress = 0.0  # the maximum over `pairable_mutations`
        self.has_while_loop = any(isinstance(node, ast.While) for node in self.parents)
        self.step_budgets = {index: self.estimate_step_budget(index) for index in self.results}

    def run_all_cases(self) -> CaseResults:
        """Run the loaded code on every case. Return {} if the work budget is exhausted first.

        Each case that exceeds its step budget reduces the budget of the following cases.
        """
        results = {}
        step_budget = MAX_STEPS_PER_CASE // 10 if self.candidate.mutations else MAX_STEPS_PER_CASE
        for index in range(len(self.evaluator.cases)):
            results[index] = self.evaluator.run_case(index, step_budget)
            if results[index].fitness == STEP_LIMIT_EXCEEDED:
                step_budget = max(step_budget // 10, 1000)
            if self.evaluator.is_budget_exhausted:
                return {}
        return results

    def estimate_step_budget(self, case_index: int) -> int:
        """Return the step budget for running a mutation of this candidate on case `case_index`.

        The estimate also uses the size of the arguments, because this candidate may have returned
        or raised too early.
        """
        result, arguments = self.results[case_index], self.evaluator.cases[case_index]
        steps_used = 0 if result.fitness == STEP_LIMIT_EXCEEDED else result.step_count
        repeat_count = max([abs(value) for value in arguments if type(value) is int], default=1)
        estimate = self.evaluator.case_sizes[case_index] * (4 + min(repeat_count, 1000))
        if result.exception:  # the loops after the statement that raised may be long
            estimate += 2000 if self.has_while_loop else 40_000
        return min(500 + max(5 * steps_used, estimate), MAX_STEPS_PER_CASE)

    def load_mutated_roots(self, mutations: tuple[Mutation, ...]) -> list[ast.stmt] | None:
        """Apply `mutations` to this candidate, load the result, and return the mutated roots.

        Return None if the mutations cannot be applied or the code fails to load.
        """
        replacements = [item for mutation in mutations for item in mutation.replacements]
        try:
            roots = apply_replacements(self.roots, self.parents, replacements)
        except (RecursionError, SyntaxError):  # for example, two mutations conflict
            return None
        return roots if self.evaluator.try_load_roots(roots) else None

    def run_screening_cases(self) -> CaseResults:
        """Run the loaded code on `screening_cases`, and return the results.

        Return {} as soon as a case raises or exceeds its step budget, if its fitness is then lower
        than in `self.results`.
        """
        results = {}
        for index in self.screening_cases:
            results[index] = self.evaluator.run_case(index, self.step_budgets[index])
            if results[index].fitness < min(NO_RESULT, self.results[index].fitness):
                return {}
        return results

    def run_remaining_cases(self, screening_results: CaseResults) -> CaseResults:
        """Run the loaded code on the cases not in `screening_results`; return the merged results.

        Once MAX_REGRESSIONS or MAX_FAILURES is exceeded, the later cases are skipped and have no
        result.
        """
        results = dict(screening_results)
        regression_count = failure_count = 0
        for index in self.results:
            if index not in results:
                step_budget = min(4 * self.step_budgets[index], MAX_STEPS_PER_CASE)
                results[index] = self.evaluator.run_case(index, step_budget)
                if results[index].fitness < CORRECT:
                    failure_count += 1
                    regression_count += index not in self.failing_cases
            if regression_count > MAX_REGRESSIONS or failure_count > MAX_FAILURES:
                break
        return results

    def compute_fitness_gains(self, results: CaseResults) -> list[float]:
        """Return each fitness in `results` minus this candidate's fitness on the same case."""
        return [result.fitness - self.results[index].fitness for index, result in results.items()]

    def is_improvement(self, results: CaseResults) -> bool:
        """Whether `results` are better than this candidate's on some case, and worse on none."""
        gains = self.compute_fitness_gains(results)
        return min(gains) >= 0 and sum(gains) > 0

    def measure_progress(self, results: CaseResults) -> float:
        """Return the total fitness gain of `results`, as a fraction of the gain needed to pass.

        Both gains are relative to this candidate, over the cases in `results`. If this candidate
        fails at least MIN_FAILURES_FOR_CHANCE_GAIN cases, the largest positive gain is excluded as
        a likely coincidence.
        """
        gains = self.compute_fitness_gains(results)
        may_be_chance = len(self.failing_cases) >= MIN_FAILURES_FOR_CHANCE_GAIN
        chance_gain = max(*gains, 0) if may_be_chance else 0
        missing_fitness = sum(CORRECT - self.results[index].fitness for index in results)
        return (sum(gains) - chance_gain) / missing_fitness
