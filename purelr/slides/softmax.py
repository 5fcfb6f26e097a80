"""Beyond the slides: K classes, labelled 0 … K − 1. Logistic deck, "Extensions".

W has one row of weights wₖ for each class.
"""

import math

from . import checks
from .vectors import matrix_vector


def softmax(u: list[float]) -> list[float]:
    """Convert the K scores in u to K probabilities. This generalizes the sigmoid.

    >>> softmax([1000, 1000])
    [0.5, 0.5]
    """
    u_max = max(u)  # subtracting it changes no pₖ, and stops e^uₖ from overflowing
    # pₖ = e^uₖ / Σⱼ e^uⱼ
    powers = [math.exp(uk - u_max) for uk in u]
    total = sum(powers)
    return [power / total for power in powers]


def hypothesis(W: list[list[float]], x: list[float]) -> list[float]:
    """Return the probability P(y = k | x; W) of each class k.

    >>> hypothesis([[0, 1], [2, 0]], x=[1, 2])
    [0.5, 0.5]
    """
    # h(x; W) = softmax(Wx)
    return softmax(matrix_vector(W, x))


def predict(W: list[list[float]], x: list[float]) -> int:
    """Return the class with the highest score for x, or the first of them on a tie.

    >>> predict([[0, 0], [0, 1], [0, -1]], x=[1, -3])
    2
    """
    u = matrix_vector(W, x)
    checks.require_finite(u)
    return u.index(max(u))


def log_softmax(u: list[float]) -> list[float]:
    """Return the log of each probability pₖ, without calling `softmax`, which may round it to 0.

    >>> log_softmax([0, 2000])
    [-2000.0, 0.0]
    """
    u_max = max(u)
    # log pₖ = uₖ − log Σⱼ e^uⱼ
    log_total = math.log(sum(math.exp(uj - u_max) for uj in u))
    return [(uk - u_max) - log_total for uk in u]


def cost(W: list[list[float]], X: list[list[float]], y: list[int]) -> float:
    """Return the cross-entropy: the mean of −log P(y | x; W) over the examples.

    >>> round(cost([[0], [0], [0]], X=[[1]], y=[2]), 3)  # log 3
    1.099
    """
    checks.require_examples(X, y)
    N = len(X)
    # g(W) = −1/N Σₙ log P(y⁽ⁿ⁾ | x⁽ⁿ⁾; W)
    total = 0.0
    for n in range(N):
        checks.require_class_label(y[n], len(W))
        log_p = log_softmax(matrix_vector(W, X[n]))
        total += log_p[int(y[n])]
    return -total / N


def gradient(W: list[list[float]], X: list[list[float]], y: list[int]) -> list[list[float]]:
    """Return the gradient of the cost, with a row for each class.

    >>> gradient([[0, 0], [0, 0]], X=[[1, 4]], y=[1])
    [[0.5, 2.0], [-0.5, -2.0]]
    """
    checks.require_examples(X, y)
    N = len(X)
    G = [[0.0] * len(w) for w in W]
    for n in range(N):
        checks.require_class_label(y[n], len(W))
        h = hypothesis(W, X[n])
        for k in range(len(W)):
            # ∂g/∂wₖᵢ = −1/N Σₙ ([y⁽ⁿ⁾ = k] − hₖ(x⁽ⁿ⁾; W)) xᵢ⁽ⁿ⁾
            error = (1 if y[n] == k else 0) - h[k]
            for i in range(len(X[n])):
                G[k][i] -= error * X[n][i] / N
    return G
