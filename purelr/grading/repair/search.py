"""Best-first search for the cheapest set of mutations that passes every case.

A mutation's cost is lower the more common the mistake that it fixes, and mutations are tried in
order of cost. A mutation that does not pass may still be part of a repair, in two ways:

- If it improves the fitness, the candidate is expanded: its own mutations are queued. The larger
  the improvement, the sooner they are tried.
- If it is merely harmless, it is tried in a pair with every other harmless mutation.

The search ends when the queue is empty or the evaluator's work budget is exhausted.
"""

import heapq
import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count

from .ast_utils import find_unused_names
from .candidates import Candidate, CaseResults, ExpandedCandidate, make_original_candidate
from .client import MAX_EDITED_LINES
from .evaluator import CandidateEvaluator
from .fitness import CORRECT, NO_RESULT, estimate_evidence_bits
from .mutations import Mutation, generate_mutations
from .profiling import profile_execution

MAX_MUTATIONS_PER_REPAIR = 4

# Work, in the evaluator's steps.
WORK_AFTER_REPAIR = 400_000  # the remaining budget for finding a cheaper repair
WORK_PER_GENERATED_MUTATION = 25
WORK_PER_ATTEMPT = 5
WORK_PER_UNUSED_NAME_SCAN = 1000

# Costs, in bits like `Mutation.cost`.
EXTRA_MUTATION_COST = 1.0  # added for each mutation after the first
UNUSED_NAME_COST = 2.0  # added for each variable that the mutations leave unread
CERTAIN_FIX_COST = 1.0  # a mutation up to this cost fixes code that is certainly incorrect
COMMON_MISTAKE_COST = 3.0  # an expansion waits until mutations of this cost would be tried
MAX_NEUTRAL_COST = 5.0  # a mutation with no effect is paired only below this cost
MAX_PRIORITY = 12.0  # the work budget is always exhausted before a task with a higher value

# Thresholds on the evidence of the cases, in bits.
COST_ALLOWANCE = 2.0  # a repair's cost may exceed the evidence by this much
ALL_CASES_BONUS = 10.0  # added to the evidence if no other case counts for the score
CERTAINTY_SURPLUS = 8.0  # with this much more evidence than cost, a repair is no coincidence
AMBIGUITY_MARGIN = 3.0  # with less, it must be this much cheaper than any repair of other lines

Behaviour = tuple[tuple[int, str], ...]  # (case index, `CaseResult.summary`) for each case run
Task = tuple[float, Callable[[], None]]  # (priority, function); the lowest value runs first


class BestFirstSearch:
    """The priority queue of one search, and the repairs that it has found."""

    def __init__(self, evaluator: CandidateEvaluator, has_all_cases: bool) -> None:
        """Prepare a search. `has_all_cases` is True if `evaluator` has every scored case."""
        self.evaluator = evaluator
        self.original = make_original_candidate(evaluator)
        self.original_unused_names = find_unused_names(self.original.roots)
        bonus = ALL_CASES_BONUS if has_all_cases else 0
        self.evidence_bits = estimate_evidence_bits(evaluator.expected) + bonus
        self.max_cost = self.evidence_bits + COST_ALLOWANCE
        # A heap of (priority, insertion order, the task's function, the tasks that follow it).
        self.queue: list[tuple[float, int, Callable[[], None], Iterator[Task]]] = []
        self.insertion_order = count()
        self.seen_behaviours: set[Behaviour] = set()
        self.repairs: list[Candidate] = []

    def find_best_repair(self) -> Candidate | None:
        """Run the search, and return the cheapest repair found.

        Return None if none is found, or if a repair of other lines costs almost as little.
        """
        self.expand_candidate(self.original, 0)
        while self.queue and not self.evaluator.is_budget_exhausted:
            _, _, run_task, later_tasks = heapq.heappop(self.queue)
            self.enqueue_tasks(later_tasks)
            run_task()
        if not self.repairs:
            return None
        best, *others = sorted(self.repairs, key=lambda repair: repair.cost)
        best_locations = get_edited_locations(best.mutations)
        is_ambiguous = any(
            other.cost < best.cost + self.get_ambiguity_margin(best)
            for other in others
            if best_locations.isdisjoint(get_edited_locations(other.mutations))
        )
        return None if is_ambiguous else best

    def get_ambiguity_margin(self, repair: Candidate) -> float:
        """Return how many bits cheaper `repair` must be than any repair of other lines.

        The margin is 0 if the evidence exceeds the repair's cost by at least CERTAINTY_SURPLUS.
        """
        return AMBIGUITY_MARGIN if self.evidence_bits < repair.cost + CERTAINTY_SURPLUS else 0

    def enqueue_tasks(self, tasks: Iterator[Task]) -> None:
        """Push the first of `tasks` onto the heap.

        Each later task is pushed when its predecessor is popped.
        """
        if first := next(tasks, None):
            priority, run_task = first
            heapq.heappush(self.queue, (priority, next(self.insertion_order), run_task, tasks))

    def expand_candidate(self, candidate: Candidate, priority_offset: float) -> None:
        """Profile `candidate`, and queue its mutations with priority `priority_offset` + cost.

        Do nothing if the cost limit allows no further mutation, or if `candidate` fails no case.
        """
        evaluator = self.evaluator
        max_cost = min(self.max_cost - candidate.cost, MAX_PRIORITY - priority_offset)
        if max_cost <= EXTRA_MUTATION_COST:
            return
        base = ExpandedCandidate(evaluator, candidate, priority_offset)
        if not base.failing_cases:
            return
        self.record_behaviour({index: base.results[index] for index in base.screening_cases})
        profile = profile_execution(
            evaluator,
            base.roots,
            base.screening_cases[::-1],
            step_budget=max(base.step_budgets.values()),
            passes_majority=len(base.failing_cases) < len(base.results) / 3,
        )
        mutations = generate_mutations(
            evaluator.top_levels, base.roots, base.parents, profile, max_cost
        )
        evaluator.work += WORK_PER_GENERATED_MUTATION * len(mutations)
        self.enqueue_tasks(
            (priority_offset + mutation.cost, partial(self.try_mutations, base, mutation))
            for mutation in mutations
        )

    def try_mutations(self, base: ExpandedCandidate, *new_mutations: Mutation) -> None:
        """Apply `new_mutations` to `base`, and evaluate the resulting candidate.

        Skip a candidate that reaches `max_cost`, edits too many lines or fails to load.
        """
        self.evaluator.work += WORK_PER_ATTEMPT
        mutations = base.candidate.mutations + new_mutations
        cost = sum(mutation.cost for mutation in mutations)
        cost += EXTRA_MUTATION_COST * (len(mutations) - 1)
        if cost >= self.max_cost or len(get_edited_locations(mutations)) > MAX_EDITED_LINES:
            return
        if roots := base.load_mutated_roots(new_mutations):
            self.evaluate_candidate(base, new_mutations, Candidate(roots, mutations, cost))

    def evaluate_candidate(
        self, base: ExpandedCandidate, new_mutations: tuple[Mutation, ...], candidate: Candidate
    ) -> None:
        """Run the loaded `candidate`, which is `base` with `new_mutations`, and act on its results.

        If it passes every case, record it as a repair. Otherwise, if it is promising, queue its
        expansion, or pairs of its new mutation with other mutations. The cases other than the
        screening cases run only if a screening case passes or improves.
        """
        results = base.run_screening_cases()
        if not results:
            return
        is_new, progress = self.record_behaviour(results), 0.0
        passes_any = any(result.fitness == CORRECT for result in results.values())
        if passes_any or (is_new and base.is_improvement(results)):
            all_results = base.run_remaining_cases(results)
            if all(result.fitness == CORRECT for result in all_results.values()):
                self.record_repair(candidate)
                return
            if all_results != results:
                is_new = self.record_behaviour(all_results)
            progress = base.measure_progress(all_results)
        if len(candidate.mutations) >= MAX_MUTATIONS_PER_REPAIR:
            return
        mutation, is_pair = new_mutations[0], len(new_mutations) > 1
        if is_new and progress > 1e-9 + (base.best_single_progress if is_pair else 0):
            self.enqueue_expansion(base, candidate, progress)
        elif not is_pair and mutation.cost <= CERTAIN_FIX_COST and progress >= 0:
            self.enqueue_expansion(base, candidate, 0)  # another mistake may mask its effect
        if not is_pair and should_pair_mutation(base, mutation, results, is_new):
            self.enqueue_tasks(
                self.generate_pair_tasks(base, mutation, list(base.pairable_mutations))
            )
            base.pairable_mutations.append(mutation)
            base.best_single_progress = max(base.best_single_progress, progress)

    def record_behaviour(self, results: CaseResults) -> bool:
        """Add the behaviour in `results` to `seen_behaviours`, and return whether it is new.

        The search uses this to continue from only the first of several equivalent mutations.
        """
        behaviour = tuple((index, result.summary) for index, result in results.items())
        is_new = behaviour not in self.seen_behaviours
        self.seen_behaviours.add(behaviour)
        return is_new

    def enqueue_expansion(
        self, base: ExpandedCandidate, candidate: Candidate, progress: float
    ) -> None:
        """Queue a task that expands `candidate`, which was made by mutating `base`.

        The task runs earlier the higher `progress` (0 to 1) is, and the less cost `candidate` adds.
        """
        added_cost = max(candidate.cost - base.candidate.cost, 1)
        added_cost += self.compute_unused_name_penalty(candidate)
        offset = base.priority_offset + added_cost * (1 - 0.85 * math.sqrt(progress))
        task = offset + COMMON_MISTAKE_COST, partial(self.expand_candidate, candidate, offset)
        self.enqueue_tasks(iter([task]))

    def generate_pair_tasks(
        self, base: ExpandedCandidate, mutation: Mutation, others: list[Mutation]
    ) -> Iterator[Task]:
        """Yield tasks that apply `mutation` to `base` together with one of `others`.

        Pairs in which both mutations replace the same node are skipped.
        """
        replaced_nodes = {replacement.node for replacement in mutation.replacements}
        for other in others:
            if not any(replacement.node in replaced_nodes for replacement in other.replacements):
                priority = base.priority_offset + mutation.cost + other.cost
                priority += EXTRA_MUTATION_COST / 2
                yield priority, partial(self.try_mutations, base, other, mutation)

    def compute_unused_name_penalty(self, candidate: Candidate) -> float:
        """Return UNUSED_NAME_COST for each variable that is unused only after the mutations.

        The scan of `candidate` is charged to the evaluator's work.
        """
        self.evaluator.work += WORK_PER_UNUSED_NAME_SCAN
        newly_unused = find_unused_names(candidate.roots) - self.original_unused_names
        return UNUSED_NAME_COST * len(newly_unused)

    def record_repair(self, repair: Candidate) -> None:
        """Add `repair` to `repairs` if its cost, with the unused-name penalty, is below `max_cost`.

        Adding a repair also lowers `max_cost` and the evaluator's work budget.
        """
        repair = repair._replace(cost=repair.cost + self.compute_unused_name_penalty(repair))
        if repair.cost < self.max_cost:
            self.repairs.append(repair)
            self.max_cost = min(
                kept.cost + self.get_ambiguity_margin(kept) for kept in self.repairs
            )
            evaluator = self.evaluator
            evaluator.max_work = min(evaluator.max_work, evaluator.work + WORK_AFTER_REPAIR)


def should_pair_mutation(
    base: ExpandedCandidate, mutation: Mutation, results: CaseResults, has_new_behaviour: bool
) -> bool:
    """Whether to try `mutation`, which gave `results` on `base`, together with a second mutation.

    If a case raised unexpectedly or exceeded its step budget, True if the cost is below
    COMMON_MISTAKE_COST. Otherwise, True if `has_new_behaviour`, or if `mutation` changes no result
    and its cost is below MAX_NEUTRAL_COST.
    """
    if any(result.fitness < NO_RESULT for result in results.values()):
        # Two mistakes on one line may both raise, so a very common fix need not end the exception.
        return mutation.cost < COMMON_MISTAKE_COST
    if has_new_behaviour:
        return True
    return mutation.cost < MAX_NEUTRAL_COST and all(
        result.summary == base.results[index].summary for index, result in results.items()
    )


def get_edited_locations(mutations: tuple[Mutation, ...]) -> set[tuple[int, int]]:
    """Return (root index, line number) for each line in the `line_numbers` of `mutations`."""
    return {(mutation.root_index, line) for mutation in mutations for line in mutation.line_numbers}
