"""Beyond the slides: where both costs come from. It is on the agenda of the linear deck, slide 5.

The likelihood L is the probability of all the examples: the product of their probabilities.
A product of many small numbers rounds to 0, so each likelihood is followed by its log.
"""

import math

from . import checks, logistic, multivariate
from .vectors import dot

# Labels that are tosses of a coin


def bernoulli_likelihood(w: list[float], X: list[list[float]], y: list[int]) -> float:
    """Return the probability of all the labels y, if each is 1 with probability h(x; w).

    >>> bernoulli_likelihood([0], X=[[1], [1]], y=[0, 1])
    0.25
    """
    checks.require_examples(X, y)
    N = len(X)
    # L = Πₙ P(y⁽ⁿ⁾ | x⁽ⁿ⁾; w)
    product = 1.0
    for n in range(N):
        product *= logistic.probability(w, X[n], y[n])
    checks.require_no_underflow(product)
    return product


def bernoulli_log_likelihood(w: list[float], X: list[list[float]], y: list[int]) -> float:
    """Return the log of `bernoulli_likelihood`, as a sum of logs, which does not underflow.

    >>> round(bernoulli_log_likelihood([0], X=[[1], [1]], y=[0, 1]), 3)  # log ¼
    -1.386
    """
    checks.require_examples(X, y)
    N = len(X)
    # log L = Σₙ (y⁽ⁿ⁾ log h + (1 − y⁽ⁿ⁾) log(1 − h))
    total = 0.0
    for n in range(N):
        checks.require_binary_label(y[n])
        log_h = logistic.log_sigmoid(dot(w, X[n]))
        log_one_minus_h = logistic.log_sigmoid(-dot(w, X[n]))
        total += y[n] * log_h + (1 - y[n]) * log_one_minus_h
    return total


# Targets that are a line plus normal noise


def gaussian_likelihood(
    theta: list[float], X: list[list[float]], y: list[float], sigma: float
) -> float:
    """Return the probability density of the targets y, if each is θᵀx plus normal noise.

    `sigma` is the standard deviation σ of the noise.

    >>> round(gaussian_likelihood([0], X=[[1]], y=[0], sigma=1), 3)  # 1 / √(2π)
    0.399
    """
    checks.require_examples(X, y)
    checks.require_positive("sigma", sigma)
    N = len(X)
    # L = Πᵢ 1/(σ √(2π)) exp(−(y⁽ⁱ⁾ − θᵀx⁽ⁱ⁾)² / (2σ²))
    product = 1.0
    for i in range(N):
        z = (y[i] - multivariate.hypothesis(theta, X[i])) / sigma
        product *= 1 / (sigma * math.sqrt(2 * math.pi)) * math.exp(-z * z / 2)
    checks.require_no_underflow(product)
    return product


def gaussian_log_likelihood(
    theta: list[float], X: list[list[float]], y: list[float], sigma: float
) -> float:
    """Return the log of `gaussian_likelihood`, as a sum of logs, which does not underflow.

    >>> round(gaussian_log_likelihood([0], X=[[1]], y=[0], sigma=1), 3)  # −log √(2π)
    -0.919
    """
    checks.require_examples(X, y)
    checks.require_positive("sigma", sigma)
    N = len(X)
    # log L = Σᵢ (−log(σ √(2π)) − (y⁽ⁱ⁾ − θᵀx⁽ⁱ⁾)² / (2σ²))
    total = 0.0
    for i in range(N):
        z = (y[i] - multivariate.hypothesis(theta, X[i])) / sigma
        total += -math.log(sigma * math.sqrt(2 * math.pi)) - z * z / 2
    return total
