"""What every descent shares: the general rule, and the stopping rules that the decks leave out."""

from . import checks
from .precision import DIGITS, measure_spread
from .vectors import transpose

MAX_STEPS = 100_000


def step(w: list[float], gradient: list[float], alpha: float) -> list[float]:
    """Return w after one step of size α against the gradient.

    This is the general rule. Logistic deck, "Learning algorithm by gradient descent".

    >>> step([1, 1], [4, -2], alpha=0.5)
    [-1.0, 2.0]
    """
    checks.require_same_length(w, gradient)
    # w = w − α∇g(w)
    return [w[i] - alpha * gradient[i] for i in range(len(w))]


def tolerances(X: list[list[float]], y: list[float]) -> list[float]:
    """Return, for each weight, the size below which its partial derivative counts as zero.

    A partial is an error times an input, so this depends on the units of y and of its column.
    """
    small_error = measure_spread(y) / 100**DIGITS  # 10⁻¹² of the range of y, with ordinary floats
    return [small_error * measure_spread(column) for column in transpose(X)]


def is_flat(gradient: list[float], tolerance: list[float]) -> bool:
    """Whether every partial derivative is within its tolerance of zero. Batch descent stops then.

    >>> is_flat([0.001, -0.5], tolerance=[0.01, 0.01])
    False
    """
    return all(abs(gradient[i]) <= tolerance[i] for i in range(len(gradient)))


def has_settled(before: list[float], after: list[float], tolerance: list[float]) -> bool:
    """Whether no weight has changed by more than its tolerance. Per-example descent stops then.

    >>> has_settled([1, 2], [1.001, 2], tolerance=[0.01, 0.01])
    True
    """
    return all(abs(after[i] - before[i]) <= tolerance[i] for i in range(len(before)))
