"""Logistic regression: model, cost, learning. The logistic deck, cited by heading.

In this deck n counts the examples and i the attributes. Logs are natural.
"""

import math

from . import checks, descent
from .vectors import dot

# The model


def sigmoid(u: float) -> float:
    """Return the logistic function σ(u), which rises smoothly from 0 to 1. "Sigmoid function".

    >>> sigmoid(0), sigmoid(-1000)
    (0.5, 0.0)
    """
    if u > -50:
        # σ(u) = 1 / (1 + e⁻ᵘ)
        return 1 / (1 + math.exp(-u))
    # Far to the left, e⁻ᵘ overflows. There the 1 is too small to matter, so σ(u) = 1 / e⁻ᵘ = eᵘ.
    return math.exp(u)


def hypothesis(w: list[float], x: list[float]) -> float:
    """Return P(y = 1 | x; w), the probability of label 1. "Meaning of the sigmoid function".

    >>> round(hypothesis([-1, 1, 1], x=[1, 1, 1]), 3)
    0.731
    """
    # h(x; w) = σ(w₀ + w₁x₁ + … + w_d x_d) = σ(wᵀx)
    return sigmoid(dot(w, x))


def probability(w: list[float], x: list[float], y: int) -> float:
    """Return P(y | x; w), the probability of the label y, 0 or 1. "Check your understanding".

    >>> round(probability([-1, 1, 1], x=[1, 1, 1], y=0), 3)
    0.269
    """
    checks.require_binary_label(y)
    h = hypothesis(w, x)
    # P(y | x; w) = hʸ (1 − h)¹⁻ʸ
    return h**y * (1 - h) ** (1 - y)


def predict(w: list[float], x: list[float]) -> int:
    """Return the more probable label for x, or 0 on a tie. "Worked example".

    >>> predict([-1, 1, 1], x=[1, 1, 1]), predict([-1, 1, 1], x=[1, 1, 0])
    (1, 0)
    """
    u = dot(w, x)
    checks.require_finite([u])
    # h(x; w) > 0.5 exactly when wᵀx > 0
    return 1 if u > 0 else 0


def decision_boundary(w: list[float], others: list[float]) -> float:
    """Return the last attribute x_d at which h = 0.5. "Worked example".

    `others` holds the attributes x₁ … x_(d−1).

    >>> decision_boundary([-6, 2], []), decision_boundary([-1, 1, 1], [0.25])
    (3.0, 0.75)
    """
    checks.require_boundary(w)
    # w₀ + w₁x₁ + … + w_d x_d = 0, solved for x_d
    return -dot(w[:-1], [1] + list(others)) / w[-1]


# The cost, as the slides write it


def squared_error(w: list[float], X: list[list[float]], y: list[float]) -> float:
    """Return the mean squared error of h. "Cost function".

    The deck rejects this cost, because it is not convex in w.

    >>> squared_error([0, 0], X=[[1, 5], [1, 6]], y=[0, 1])
    0.25
    """
    checks.require_examples(X, y)
    N = len(X)
    # 1/N Σₙ (h(x⁽ⁿ⁾; w) − y⁽ⁿ⁾)²
    total = 0.0
    for n in range(N):
        checks.require_binary_label(y[n])
        total += (hypothesis(w, X[n]) - y[n]) ** 2
    return total / N


def cost_of_prediction(h: float, y: float) -> float:
    """Return the log loss of the probability h for the label y. "Logistic cost function".

    >>> round(cost_of_prediction(0.9, y=1), 3), round(cost_of_prediction(0.9, y=0), 3)
    (0.105, 2.303)
    """
    checks.require_unit_interval("h", h)
    checks.require_accurate_log(h, y)
    if y == 1:
        # Cost(h, y) = −log h
        return -math.log(h)
    # Cost(h, y) = −log(1 − h)
    return -math.log(1 - h)


def cross_entropy(w: list[float], X: list[list[float]], y: list[float]) -> float:
    """Return the mean log loss of the examples. "Writing the cost function in a single line".

    In floats, log(1 − h) loses its digits from about wᵀx = 21, and h is exactly 1 from 37. So the
    guard raises from 21 if y is 0, and from 37 if y is 1. `cost` works for any wᵀx.

    >>> round(cross_entropy([0, 0], X=[[1, 5], [1, 6]], y=[0, 1]), 3)
    0.693
    """
    checks.require_examples(X, y)
    N = len(X)
    # g(w) = −1/N Σₙ (y⁽ⁿ⁾ log h(x⁽ⁿ⁾; w) + (1 − y⁽ⁿ⁾) log(1 − h(x⁽ⁿ⁾; w)))
    total = 0.0
    for n in range(N):
        h = hypothesis(w, X[n])
        checks.require_accurate_logs(h, y[n])
        total += y[n] * math.log(h) + (1 - y[n]) * math.log(1 - h)
    return -total / N


def training_error(w: list[float], X: list[list[float]], y: list[float]) -> float:
    """Return the fraction of the examples that w misclassifies. "Outline".

    >>> training_error([-1, 1], X=[[1, 0], [1, 2]], y=[1, 1])
    0.5
    """
    checks.require_examples(X, y)
    N = len(X)
    error_count = 0
    for n in range(N):
        checks.require_binary_label(y[n])
        if predict(w, X[n]) != y[n]:
            error_count += 1
    return error_count / N


# The same cost, in a form that is safe in floats


def log_sigmoid(u: float) -> float:
    """Return log σ(u), without calling `sigmoid`, whose result may round to 0 or to 1.

    >>> log_sigmoid(-1000)
    -1000.0
    """
    # log σ(u) = min(u, 0) − log(1 + t), where t = e^−|u|
    t = math.exp(-abs(u))
    if t > 1e-5:
        return min(u, 0) - math.log(1 + t)
    # Adding 1 would round away the digits of a small t. For such a t, log(1 + t) ≈ t − t²/2.
    return min(u, 0) - (t - t * t / 2)


def example_cost(w: list[float], x: list[float], y: float) -> float:
    """Return the log loss Cost(h(x; w), y) of one example, from wᵀx, so that h is never rounded.

    >>> round(example_cost([0, 0], x=[1, 5], y=1), 3)
    0.693
    """
    checks.require_binary_label(y)
    u = dot(w, x)
    if y == 1:
        # −log h = −log σ(u)
        return -log_sigmoid(u)
    # −log(1 − h) = −log σ(−u)
    return -log_sigmoid(-u)


def cost(w: list[float], X: list[list[float]], y: list[float]) -> float:
    """Return the mean log loss, as `cross_entropy` does, even where h rounds to 0 or to 1.

    >>> cost([0, 100], X=[[1, 1]], y=[0])
    100.0
    """
    checks.require_examples(X, y)
    N = len(X)
    # g(w) = 1/N Σₙ Cost(h(x⁽ⁿ⁾; w), y⁽ⁿ⁾)
    total = 0.0
    for n in range(N):
        total += example_cost(w, X[n], y[n])
    return total / N


# Learning


def example_gradient(w: list[float], x: list[float], y: float) -> list[float]:
    """Return the gradient of one example's cost. "Learning algorithm by gradient descent".

    The deck calls this ∇g. The gradient of the mean g is `gradient`.

    >>> example_gradient([0, 0], x=[1, 4], y=1)
    [-0.5, -2.0]
    """
    checks.require_binary_label(y)
    h = hypothesis(w, x)
    # −(y − h(x; w)) x
    return [-(y - h) * x[i] for i in range(len(x))]


def gradient(w: list[float], X: list[list[float]], y: list[float]) -> list[float]:
    """Return the gradient of the mean cost g, which is the mean of the examples' gradients.

    >>> gradient([0, 0], X=[[1, 4], [1, 2]], y=[1, 0])
    [0.0, -0.5]
    """
    checks.require_examples(X, y)
    N = len(X)
    # ∇g(w) = −1/N Σₙ (y⁽ⁿ⁾ − h(x⁽ⁿ⁾; w)) x⁽ⁿ⁾
    total = [0.0] * len(w)
    for n in range(N):
        partials = example_gradient(w, X[n], y[n])
        for i in range(len(w)):
            total[i] += partials[i]
    return [total[i] / N for i in range(len(w))]


def update(w: list[float], x: list[float], y: float, alpha: float) -> list[float]:
    """Return w after one gradient step of size α on the example (x, y). "Learning algorithm".

    >>> update([0, 0, 0], [1, 1, 1], y=1, alpha=1)
    [0.5, 0.5, 0.5]
    """
    checks.require_binary_label(y)
    h = hypothesis(w, x)
    # w = w + α (y − h(x; w)) x
    amount = alpha * (y - h)  # how much of x is added to w
    w = list(w)
    for i in range(len(w)):
        w[i] += amount * x[i]
    return w


def update_componentwise(w: list[float], x: list[float], y: float, alpha: float) -> list[float]:
    """Return w after one gradient step of size α on (x, y), computed one weight at a time.

    "Learning algorithm", second slide.

    The slide writes h(x; w) on every line. It means the same h each time. If you compute h again
    after each weight changes, the example below gives about [0.5, 0.378, 0.294].

    >>> update_componentwise([0, 0, 0], [1, 1, 1], y=1, alpha=1)
    [0.5, 0.5, 0.5]
    """
    checks.require_binary_label(y)
    checks.require_leading_one(x)
    h = hypothesis(w, x)  # once, before any weight moves
    w = list(w)
    # w₀ = w₀ + α (y − h)
    w[0] = w[0] + alpha * (y - h)
    # For i = 1, …, d
    for i in range(1, len(w)):
        # wᵢ = wᵢ + α (y − h) xᵢ
        w[i] = w[i] + alpha * (y - h) * x[i]
    return w


def epoch(w: list[float], X: list[list[float]], y: list[float], alpha: float) -> list[float]:
    """Return w after one update on each example, in order. "Learning algorithm".

    >>> [round(wi, 3) for wi in epoch([0, 0], X=[[1, 1], [1, -1]], y=[1, 0], alpha=1)]
    [0.0, 1.0]
    """
    checks.require_examples(X, y)
    N = len(X)
    # For n = 1, …, N
    for n in range(N):
        w = update(w, X[n], y[n], alpha)
    return w


def per_example_descent(
    X: list[list[float]], y: list[float], alpha: float, max_passes: int = descent.MAX_STEPS
) -> list[float]:
    """Return the weights that repeated epochs reach from w = 0. "Learning algorithm".

    It stops when a pass leaves w where it was, or when w separates the classes.

    This is stochastic gradient descent. With a constant α it settles near the minimum of g, but
    not on it. A smaller α settles nearer. Here the minimum is at log 2 = 0.693:

    >>> [round(per_example_descent([[1]] * 3, [1, 1, 0], a)[0], 3) for a in (1, 0.01)]
    [0.32, 0.69]
    """
    checks.require_descent_inputs(X, y, alpha)
    # One pass moves w by about α N times the gradient.
    tolerance = [alpha * len(X) * small for small in descent.tolerances(X, y)]
    w = [0.0] * len(X[0])
    converged = False
    for _ in range(max_passes):
        before = w
        w = epoch(w, X, y, alpha)
        converged = descent.has_settled(before, w, tolerance) or separates(w, X, y)
        if converged:
            break
    checks.require_convergence(converged, max_passes)
    checks.require_no_divergence(cost(w, X, y), initial_cost=math.log(2))
    return w


def gradient_descent(
    X: list[list[float]], y: list[float], alpha: float, max_steps: int = descent.MAX_STEPS
) -> list[float]:
    """Return the weights that minimize g, by batch descent from w = 0. "What we want to do".

    It stops when the gradient is almost zero, or when w separates the classes.

    >>> round(gradient_descent([[1]] * 3, [1, 1, 0], alpha=1)[0], 3)
    0.693
    """
    checks.require_descent_inputs(X, y, alpha)
    tolerance = descent.tolerances(X, y)
    w = [0.0] * len(X[0])
    slopes = gradient(w, X, y)
    converged = False
    for _ in range(max_steps):
        # w = w − α∇g(w)
        w = descent.step(w, slopes, alpha)
        slopes = gradient(w, X, y)
        converged = descent.is_flat(slopes, tolerance) or separates(w, X, y)
        if converged:
            break
    checks.require_convergence(converged, max_steps)
    return w


def separates(w: list[float], X: list[list[float]], y: list[float]) -> bool:
    """Whether w classifies every example correctly, with none on the boundary. "Outline".

    Then the training error is 0. The cost has no minimum, because 2w always costs less than w, so
    a descent that did not stop here would never stop.

    >>> separates([-3, 2, 2], X=[[1, 0, 0], [1, 0, 1], [1, 1, 0], [1, 1, 1]], y=[0, 0, 0, 1])
    True
    """
    checks.require_examples(X, y)
    for n in range(len(X)):
        checks.require_binary_label(y[n])
        u = dot(w, X[n])
        on_its_side = u > 0 if y[n] == 1 else u < 0
        if not on_its_side:
            return False
    return True
