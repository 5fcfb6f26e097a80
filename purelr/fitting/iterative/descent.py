"""Batch and per-example gradient descent, with one constant learning rate α.

`slides` supplies the gradients, the update rule and the stopping rule. This module adds the choice
of α, the gradient of the penalty, and the detection of divergence and separation.
"""

import math
from decimal import ROUND_FLOOR, Context
from functools import cached_property
from operator import sub
from typing import NamedTuple

from ...slides import logistic, multivariate, softmax
from ...slides.descent import MAX_STEPS, has_settled, is_flat, step, tolerances
from ..linalg import Scalar, Vector, add_scaled, dot, estimate_largest_eigenvalue
from ..options import ProgressCallback
from ..results.result import FitStatus
from ..trace_records import MAX_TRACED_EXAMPLES, ExampleRecord, StepRecord
from . import separation
from .losses import LogisticLoss, SoftmaxLoss, SquaredLoss
from .objective import Iterate, Objective

DETAILED_BATCH_STEPS = 3  # how many batch steps are recorded with their examples and gradient
MAX_COST = 1e300
GRADIENT_ROUNDING_ERROR = 2e-15  # of a partial derivative, relative to max |x| × max |y|


class DescentResult(NamedTuple):
    """The final iterate of a descent, and why it terminated."""

    iterate: Iterate
    status: FitStatus
    costs: list[float]  # initially, and after each step
    step_records: list[StepRecord]  # of the steps that a trace shows


class Descent:
    """A batch or per-example gradient descent on one objective, with a constant learning rate.

    The slides give softmax a block of weights for every class. So here, unlike in `Objective`, w
    includes a block for the first class. A per-example "step" is one epoch (a pass over the data).
    """

    def __init__(self, objective: Objective, is_per_example: bool, alpha: float | None) -> None:
        """Prepare a descent with the learning rate `alpha`, or with a stable one if it is None."""
        self.objective, self.loss, self.is_per_example = objective, objective.loss, is_per_example
        self.X = [list(row) for row in zip(*objective.X.columns, strict=True)]
        self.y: list[Scalar] = self.loss.y
        self.weight_count = objective.weight_count
        if isinstance(self.loss, SoftmaxLoss):
            self.weight_count += objective.column_count
        self.alpha = alpha or self.choose_learning_rate()

    # The learning rate and the step limit

    @cached_property
    def max_curvature(self) -> float:
        """An estimated upper bound on the eigenvalues of the cost's Hessian, at any weights.

        For unpenalized least squares, it is the largest eigenvalue of XᵀX/N.
        """
        objective, N = self.objective, len(self.X)
        H = objective.X.compute_weighted_gram([self.loss.max_curvature / N] * N)

        def multiply_hessian(v: Vector) -> list[float]:
            """Return (H + P)v, where H bounds the loss's Hessian and P is the penalty's Hessian."""
            penalty_product = objective.compute_block_penalty_gradient(v)
            return add_scaled(penalty_product, [dot(row, v) for row in H], 1)

        curvature = estimate_largest_eigenvalue(multiply_hessian, len(H))
        if not math.isfinite(curvature):
            raise OverflowError(f"the largest eigenvalue of the Hessian is {curvature}")
        return curvature or 1.0

    @cached_property
    def stability_limit(self) -> float:
        """The learning rate below which every batch or per-example update is stable."""
        if not self.is_per_example:
            return 2 / self.max_curvature
        max_squared_norm = max(dot(x, x) for x in self.X)
        return float(2 / (max_squared_norm * self.loss.max_curvature + self.max_curvature))

    @property
    def default_max_steps(self) -> int:
        """The default step limit: a second or two of work, clamped to [200, MAX_STEPS]."""
        operation_budget = 3_000_000 if self.is_per_example else 8_000_000
        operations_per_step = len(self.X) * (self.weight_count + 3)
        return min(MAX_STEPS, max(200, operation_budget // operations_per_step))

    def choose_learning_rate(self) -> float:
        """Return at most half of `stability_limit`, rounded down to two significant digits."""
        alpha = self.stability_limit / 2
        if self.is_per_example:  # one pass should not move further than four batch steps
            alpha = min(alpha, 4 / (len(self.X) * self.max_curvature))
        return round_down_to_digits(alpha, 2)

    # One step

    def compute_gradient(self, w: list[float], rows: slice = slice(None)) -> list[float]:
        """Return the slides' gradient at `w` over `rows`, plus the gradient of the penalty."""
        X, y = self.X[rows], self.y[rows]
        if isinstance(self.loss, SoftmaxLoss):
            class_gradients = softmax.gradient(self.split_by_class(w), X, y)
            gradient = [partial for block in class_gradients for partial in block]
        elif isinstance(self.loss, LogisticLoss):
            gradient = logistic.gradient(w, X, y)
        else:
            gradient = multivariate.gradient(w, X, y)
        if not self.objective.penalty_rows:
            return gradient
        penalty_gradient = [
            partial
            for block in self.objective.split_by_class(w)
            for partial in self.objective.compute_block_penalty_gradient(block)
        ]
        return add_scaled(gradient, penalty_gradient, 1)

    def step_on_example(self, w: list[float], row_index: int) -> list[float]:
        """Return `w` after a gradient step on the single example at `row_index`."""
        if isinstance(self.loss, LogisticLoss) and not self.objective.penalty_rows:
            return logistic.update(w, self.X[row_index], self.y[row_index], self.alpha)
        return step(w, self.compute_gradient(w, slice(row_index, row_index + 1)), self.alpha)

    def run_epoch(
        self, w: list[float], record_count: int
    ) -> tuple[list[float], list[ExampleRecord]]:
        """Take one gradient step per example, starting from the weights `w`.

        Return (the final weights, the trace records of the first `record_count` examples).
        """
        records = []
        for n in range(len(self.X)):
            previous_w, w = w, self.step_on_example(w, n)
            if n < record_count:
                records.append(ExampleRecord(self.y[n], self.predict_row(previous_w, n), w))
        return w, records

    def predict_row(self, w: list[float], row_index: int) -> list[float]:
        """Return the prediction of `w` for row `row_index`: one value, or one per softmax class."""
        x = self.X[row_index]
        if isinstance(self.loss, SoftmaxLoss):
            return softmax.hypothesis(self.split_by_class(w), x)
        if isinstance(self.loss, LogisticLoss):
            return [logistic.hypothesis(w, x)]
        return [multivariate.hypothesis(w, x)]

    def split_by_class(self, w: list[float]) -> list[list[float]]:
        """Return `w` as the slides' softmax matrix W, with a row for each class."""
        return [list(block) for block in self.objective.split_by_class(w)]

    def evaluate(self, w: list[float]) -> Iterate:
        """Return the scores, loss and cost at `w`.

        For softmax, the returned iterate's weights are relative to class 0, as in `Objective`.
        """
        if isinstance(self.loss, SoftmaxLoss):
            size = self.objective.column_count
            w = list(map(sub, w[size:], w[:size] * self.loss.output_count))
        return self.objective.evaluate(w)

    # The loop and its termination

    def minimize_cost(
        self, w: list[float], max_steps: int | None, report_progress: ProgressCallback
    ) -> DescentResult:
        """Take gradient steps from `w` until convergence, divergence, a stall or the step limit.

        The limit is `max_steps`. If that is None, the limit is `default_max_steps`, and an
        unpenalized classifier also terminates as soon as its weights separate the classes.
        """
        iterate, tolerance = self.evaluate(w), self.compute_tolerances()
        costs, step_records = [iterate.cost], []
        max_cost = self.compute_divergence_threshold(iterate.cost)
        step_limit = int(max_steps or self.default_max_steps)
        gradient = [] if self.is_per_example else self.compute_gradient(w)
        status = None
        if (
            gradient
            and is_flat(gradient, tolerance)
            and not self.is_unpenalized_and_separating(iterate)
        ):
            status = FitStatus.CONVERGED
        while status is None:
            step_number, previous_w, previous_gradient = len(costs), w, gradient
            report_progress(f"step {step_number:,}: cost {iterate.cost:.6g}")
            record_count = self.count_traced_examples(step_number)
            if self.is_per_example:
                w, examples = self.run_epoch(w, record_count)
            else:
                examples = [
                    ExampleRecord(self.y[n], self.predict_row(w, n), w) for n in range(record_count)
                ]
                w = step(w, gradient, self.alpha)
            iterate = self.evaluate(w)
            costs.append(iterate.cost)
            if not self.is_per_example:
                gradient = self.compute_gradient(w)

            is_last_step = step_number == step_limit or w == previous_w
            if not iterate.cost <= max_cost:  # also true for NaN
                status = FitStatus.DIVERGED
            elif self.is_unpenalized_and_separating(iterate):
                # Further steps change no label, so they are taken only if `max_steps` asks.
                status = FitStatus.SEPARABLE if is_last_step or not max_steps else None
            elif self.is_per_example:
                status = self.determine_epoch_status(previous_w, w, tolerance)
            elif is_flat(gradient, tolerance):
                status = FitStatus.CONVERGED
            if is_last_step and status is None:
                status = self.determine_unconverged_status(costs)

            is_round_number = str(step_number).rstrip("0") in ("1", "2", "5")
            if examples or is_round_number or status:
                traced_gradient = previous_gradient if examples else []
                step_records.append(
                    StepRecord(step_number, w, iterate.cost, examples, traced_gradient)
                )
        return DescentResult(iterate, status, costs, step_records)

    def count_traced_examples(self, step_number: int) -> int:
        """Return how many examples to trace in step `step_number`: 0 after the first few steps."""
        detailed_step_count = DETAILED_BATCH_STEPS
        if self.is_per_example:
            detailed_step_count = math.ceil(MAX_TRACED_EXAMPLES / len(self.X))
        return min(MAX_TRACED_EXAMPLES, len(self.X)) if step_number <= detailed_step_count else 0

    def compute_tolerances(self) -> list[float]:
        """Return the convergence tolerance of each partial derivative, including rounding error.

        The slides' `tolerances` scales by the ranges of y and of the column, which one outlier can
        inflate. So it receives a two-row summary of the data, whose ranges are the columns'
        standard deviations and ten standard deviations of y.
        """
        columns = self.objective.X.columns
        y_deviation, y_magnitude = 0.5, 1.0  # the largest values possible for labels 0 and 1
        if isinstance(self.loss, SquaredLoss):
            y_deviation, y_magnitude = compute_standard_deviation(self.y), max(map(abs, self.y))
        magnitudes = [max(map(abs, column)) for column in columns]
        deviations = [  # a constant column has only its magnitude as a scale
            compute_standard_deviation(column) or magnitude
            for column, magnitude in zip(columns, magnitudes, strict=True)
        ]
        slide_tolerances = tolerances([[0.0] * len(columns), deviations], [0.0, 10 * y_deviation])
        column_tolerances = add_scaled(
            slide_tolerances, magnitudes, GRADIENT_ROUNDING_ERROR * y_magnitude
        )
        return column_tolerances * (self.weight_count // len(columns))

    def compute_divergence_threshold(self, initial_cost: float) -> float:
        """Return the cost above which a descent that started at `initial_cost` counts as diverged.

        For an unpenalized classifier it is MAX_COST: the gradient is bounded, so a large α causes
        only oscillation.
        """
        if separation.is_unpenalized_classifier(self.objective):
            return MAX_COST
        cost_at_zero = self.evaluate([0.0] * self.weight_count).cost
        return min(MAX_COST, 1e6 * (initial_cost + cost_at_zero))

    def is_unpenalized_and_separating(self, iterate: Iterate) -> bool:
        """Whether the fit is an unpenalized classifier, and `iterate` separates its classes."""
        if not separation.is_unpenalized_classifier(self.objective):
            return False
        return separation.is_separating(self.objective, iterate.w, iterate.scores)

    def determine_epoch_status(
        self, previous_w: list[float], w: list[float], gradient_tolerances: list[float]
    ) -> FitStatus | None:
        """Return the status after an epoch moved the weights from `previous_w` to `w`.

        It is None if any weight changed by more than its tolerance. Otherwise it is CONVERGED if
        the gradient at `w` is near 0, and SETTLED if it is not.
        """
        # A pass moves w by about α N × the gradient. Half an ulp is subtracted, so that an update
        # that is lost to rounding does not count as settled.
        pass_scale = self.alpha * len(self.X)
        weight_tolerances = [
            pass_scale * tolerance - math.ulp(weight) / 2
            for tolerance, weight in zip(gradient_tolerances, w, strict=True)
        ]
        if not has_settled(previous_w, w, weight_tolerances):
            return None
        relaxed_tolerances = [100 * tolerance for tolerance in gradient_tolerances]
        is_at_minimum = is_flat(self.compute_gradient(w), relaxed_tolerances)
        return FitStatus.CONVERGED if is_at_minimum else FitStatus.SETTLED

    def determine_unconverged_status(self, costs: list[float]) -> FitStatus:
        """Return DIVERGED or NOT_CONVERGED for a descent that stalled or reached its step limit.

        It is DIVERGED only for batch descent on a squared loss, if the last of `costs` exceeds the
        first by more than rounding error.
        """
        is_quadratic_batch = isinstance(self.loss, SquaredLoss) and not self.is_per_example
        if is_quadratic_batch and costs[-1] > costs[0] * (1 + 1e-6):
            return FitStatus.DIVERGED
        return FitStatus.NOT_CONVERGED


def compute_standard_deviation(values: list[float]) -> float:
    """Return the population standard deviation of `values`, avoiding overflow in the squares."""
    mean = math.fsum(values) / len(values)
    return math.dist(values, [mean] * len(values)) / math.sqrt(len(values))


def round_down_to_digits(value: float, significant_digits: int) -> float:
    """Round `value` down to `significant_digits`, after rounding to nine to remove float error."""
    context = Context(prec=significant_digits, rounding=ROUND_FLOOR)
    return float(context.create_decimal(f"{value:.9g}"))
