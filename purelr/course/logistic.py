"""Exercises on the logistic model, its cost and its learning rule. Logistic deck, by heading."""

# Students read these solutions, and their text seeds hidden cases, so zip has no `strict`.
# ruff: noqa: B905

import math
from random import Random

from purelr.grading import Mistake, by_hand, exercise, find_the_bug

from . import draw
from .line import SUM_NOT_MEAN
from .vectors import dot

UPHILL = "Your step goes the wrong way, so the cost rises. The rule adds α (y − h) x."
NO_SIGMOID = "You use wᵀx as h. Apply the sigmoid to it: h = σ(wᵀx)."
H_RECOMPUTED = "You compute h again after each weight changes. Compute h once for each example."


@exercise(
    slide='Logistic deck, "Sigmoid function"',
    lesson="sigmoid",
    examples=[(2,), (0,)],
    cases=lambda rng: (round(rng.uniform(-8, 8), 2),),
    hints=["math.exp(u) is eᵘ.", "σ(u) = 1 / (1 + e⁻ᵘ)"],
    mistakes=[
        Mistake(
            "sign-flipped",
            "You compute σ(−u), which falls as u grows. The exponent needs a minus sign: e⁻ᵘ.",
            {"-u": "u"},
        ),
        Mistake(
            "missing-brackets",
            "You compute 1 / 1 + e⁻ᵘ. Put brackets around the whole denominator.",
            {"(1 + math.exp(-u))": "1 + math.exp(-u)"},
        ),
        Mistake(
            "minus-in-denominator",
            "You compute 1 / (1 − e⁻ᵘ). The denominator has a plus sign, not a minus.",
            {"1 + ": "1 - "},
        ),
    ],
)
def sigmoid(u: float) -> float:
    """Return σ(u), the smooth step from 0 to 1. Here u is between −10 and 10."""
    return 1 / (1 + math.exp(-u))


@exercise(
    slide='Logistic deck, "Meaning of the sigmoid function"',
    lesson="sigmoid",
    examples=[([0, 1], [1, 2])],
    cases=draw.weights_and_input,
    hints=["Compute the dot product of w and x. Then apply the sigmoid to it.", "h(x; w) = σ(wᵀx)"],
    mistakes=[
        Mistake("no-sigmoid", NO_SIGMOID, {"sigmoid(": "("}),
        Mistake(
            "intercept-twice",
            "You add w₀ twice. x[0] is 1, so wᵀx already includes it.",
            {"dot(w, x)": "w[0] + dot(w, x)"},
        ),
        Mistake(
            "label-not-probability",
            "You return the label, 0 or 1. Return the probability σ(wᵀx) itself.",
            {"sigmoid(dot(w, x))": "int(dot(w, x) > 0)"},
        ),
    ],
)
def logistic_hypothesis(w: list[float], x: list[float]) -> float:
    """Return h(x; w), the probability that y = 1. x[0] is the constant 1."""
    return sigmoid(dot(w, x))


@exercise(
    slide='Logistic deck, "Check your understanding"',
    lesson="likelihood",
    examples=[([0, 1], [1, 2], 0)],
    cases=lambda rng: (*draw.weights_and_input(rng), rng.randint(0, 1)),
    hints=["The probabilities of the two labels add up to 1.", "P(y | x; w) = hʸ (1 − h)¹⁻ʸ"],
    mistakes=[
        Mistake(
            "labels-swapped",
            "You return the probability of the other label. h is the probability that y = 1.",
            {"return ": "return 1 - "},
        ),
        Mistake(
            "label-ignored",
            "You return h for both labels. For y = 0 the probability is 1 − h.",
            {"h**y * (1 - h) ** (1 - y)": "h"},
        ),
    ],
)
def label_probability(w: list[float], x: list[float], y: int) -> float:
    """Return P(y | x; w), for a label y that is 0 or 1. x[0] is the constant 1."""
    h = logistic_hypothesis(w, x)
    return h**y * (1 - h) ** (1 - y)


@by_hand(
    places=3,
    slide='Logistic deck, "Worked example"',
    lesson="boundary",
    examples=[([-1, 1, 1], 2, 0.5)],
    hints=["First find u = w₀ + w₁x₁ + w₂x₂.", "P(y = 1 | x; w) = 1 / (1 + e⁻ᵘ)"],
    mistakes=[
        Mistake("no-sigmoid", NO_SIGMOID, {"logistic_hypothesis": "dot"}),
        Mistake("no-intercept", "That leaves out w₀. It is multiplied by x₀ = 1.", {"[1,": "[0,"}),
        Mistake(
            "sign-flipped",
            "That is the probability that y = 0. The exponent in the sigmoid is −u.",
            {"return ": "return 1 - "},
        ),
    ],
)
def worked_example(w: list[float], x1: float, x2: float) -> float:
    """With w = {w}, what is the probability that y = 1 at x₁ = {x1}, x₂ = {x2}?"""
    return logistic_hypothesis(w, [1, x1, x2])


def draw_integer_weights_and_input(rng: Random) -> tuple[list[int], list[int]]:
    """Draw (w, x) as small integers, so that wᵀx has no rounding error and is often 0."""
    d = rng.randint(1, 3)
    w = [rng.randint(-2, 2) for _ in range(d + 1)]
    return w, [1] + [rng.randint(-2, 2) for _ in range(d)]


@find_the_bug(
    {"u > 0": "u >= 0"},
    slide='Logistic deck, "Worked example"',
    lesson="boundary",
    examples=[
        ([-1, 1, 1], [1, 1, 1]),
        ([-1, 1, 1], [1, 1, 0]),
        ([0, 1], [1, 0.25]),
        ([0, 1], [1, 1e-6]),
    ],
    cases=draw_integer_weights_and_input,
    hints=["Try a point that lies on the boundary.", "Predict 1 exactly when wᵀx > 0."],
    mistakes=[
        Mistake(
            "threshold-on-score",
            "You compare wᵀx with 0.5. Compare it with 0, because h is 0.5 when wᵀx is 0.",
            {"u > 0": "u > 0.5"},
        ),
    ],
)
def logistic_predict(w: list[float], x: list[float]) -> int:
    """Return the label: 1 if h(x; w) is above 0.5, and otherwise 0. x[0] is the constant 1."""
    u = sum(w[i] * x[i] for i in range(len(w)))
    return 1 if u > 0 else 0


@exercise(
    slide='Logistic deck, "Worked example"',
    lesson="boundary",
    examples=[([-1, 1, 1], 0.25), ([-1, 1, 2], 3)],
    cases=lambda rng: ([*draw.vector(rng, 2), rng.choice([-2, -0.5, 1.5, 4])], draw.number(rng)),
    hints=[
        "On the boundary h is 0.5. For which u is σ(u) = 0.5?",
        "Solve w₀ + w₁x₁ + w₂x₂ = 0 for x₂.",
    ],
    mistakes=[
        Mistake(
            "sign-flipped",
            "Your result has the wrong sign. A term changes its sign when you move it to the "
            "other side of an equation.",
            {"-(": "("},
        ),
        Mistake(
            "threshold-on-score",
            "Your line is where wᵀx = 0.5. The boundary is where h = 0.5, and there wᵀx = 0.",
            {"(w[0]": "(w[0] - 0.5"},
        ),
        Mistake("not-divided", "You return w₂x₂, not x₂. Divide by w₂.", {" / w[2]": ""}),
        Mistake(
            "missing-brackets",
            "You divide only w₁x₁ by w₂. Compute w₀ + w₁x₁ first, and divide all of it.",
            {"-(w[0] + w[1] * x1)": "-w[0] - w[1] * x1"},
        ),
    ],
)
def decision_boundary(w: list[float], x1: float) -> float:
    """Return the x₂ that puts (x₁, x₂) on the decision boundary. w is [w₀, w₁, w₂], w₂ ≠ 0."""
    return -(w[0] + w[1] * x1) / w[2]


@exercise(
    points=2,
    slide='Logistic deck, "Writing the cost function in a single line"',
    lesson="cross-entropy",
    examples=[([0, 1], [[1, 1], [1, 2]], [0, 1]), ([0, 1], [[1, 2], [1, 2], [1, 1]], [0, 1, 1])],
    cases=draw.classification,
    hints=[
        "An example costs −log h if its label is 1, and −log(1 − h) if it is 0.",
        "g(w) = −1/N Σₙ (y⁽ⁿ⁾ log h(x⁽ⁿ⁾; w) + (1 − y⁽ⁿ⁾) log(1 − h(x⁽ⁿ⁾; w)))",
    ],
    mistakes=[
        Mistake(
            "sign-flipped",
            "Your result has the wrong sign. The log of a probability is negative, so g has a "
            "minus sign in front.",
            {"-total": "total"},
        ),
        Mistake("sum-not-mean", SUM_NOT_MEAN, {" / N": ""}),
        Mistake(
            "wrong-log-base",
            "You use logs to base 2 or 10. Use the natural log, math.log.",
            {"math.log": "math.log2"},
            {"math.log": "math.log10"},
        ),
        Mistake(
            "labels-swapped",
            "You compute the cost of the opposite labels. y multiplies log h, and 1 − y "
            "multiplies log(1 − h).",
            {"y[n]": "(1 - y[n])"},
        ),
        Mistake(
            "zeros-cost-nothing",
            "In your result, examples with y = 0 cost nothing. Add the term (1 − y) log(1 − h).",
            {" + (1 - y[n]) * math.log(1 - h)": ""},
        ),
        Mistake(
            "stray-half",
            "Your result is half the cost. Divide by N. Only the squared error divides by 2N.",
            {" / N": " / (2 * N)"},
        ),
    ],
)
def cross_entropy(w: list[float], X: list[list[float]], y: list[int]) -> float:
    """Return g(w): the mean cross-entropy of the examples, in natural logs.

    X has the column of ones, each label is 0 or 1, and wᵀx is between −10 and 10.
    """
    N = len(X)
    total = 0.0
    for n in range(N):
        h = logistic_hypothesis(w, X[n])
        total += y[n] * math.log(h) + (1 - y[n]) * math.log(1 - h)
    return -total / N


@exercise(
    points=2,
    slide='Logistic deck, "Learning algorithm by gradient descent"',
    lesson="logistic-gradient",
    examples=[([0, 0], [[1, 4], [1, 2]], [1, 0]), ([0, 0], [[1, 2], [1, 2], [1, 1]], [0, 1, 1])],
    cases=draw.classification,
    hints=[
        "The slide's ∇g is the gradient of one example's cost, and g is the mean of N costs.",
        "∇g(w) = −1/N Σₙ (y⁽ⁿ⁾ − h(x⁽ⁿ⁾; w)) x⁽ⁿ⁾",
    ],
    mistakes=[
        Mistake(
            "sign-flipped",
            "Your result has the wrong sign. The gradient has a minus sign before (y − h).",
            {"-=": "+="},
        ),
        Mistake("sum-not-mean", SUM_NOT_MEAN, {" / N": ""}),
        Mistake("no-sigmoid", NO_SIGMOID, {"logistic_hypothesis": "dot"}),
        Mistake(
            "one-example-only",
            "Your result uses only one example, as the slide does. Take the mean over all N "
            "examples.",
            {"-= (": "= -("},
            {"-= (": "= -(", " / N": ""},
            {"range(N)": "range(1)", " / N": ""},
        ),
        Mistake(
            "sigmoid-slope-kept",
            "You have an extra factor h (1 − h). Remove it: the derivative of the log cancels it.",
            {"(y[n] - h)": "(y[n] - h) * h * (1 - h)"},
        ),
    ],
)
def logistic_gradient(w: list[float], X: list[list[float]], y: list[int]) -> list[float]:
    """Return the gradient of the mean cost g, over all the examples. X has the column of ones."""
    N = len(X)
    gradient = [0.0] * len(w)
    for n in range(N):
        h = logistic_hypothesis(w, X[n])
        for i in range(len(w)):
            gradient[i] -= (y[n] - h) * X[n][i] / N
    return gradient


@by_hand(
    places=3,
    slide='Logistic deck, "Learning algorithm"',
    lesson="learning",
    examples=[([1, -1, 0.5], [1, 2, 2], 0, 0.2)],
    hints=[
        "Find wᵀx, then h, then y − h.",
        "w = w + α (y − h) x. Use the same h for all three weights.",
    ],
    mistakes=[
        Mistake("sign-flipped", UPHILL, {"+ alpha": "- alpha"}),
        Mistake("no-sigmoid", NO_SIGMOID, {"logistic_hypothesis": "dot"}),
    ],
)
def logistic_update_by_hand(w: list[float], x: list[float], y: int, alpha: float) -> list[float]:
    """Give the weights after the learning rule has seen one example.

    Start from w = {w}, with x = {x} (x₀ comes first), y = {y} and α = {alpha}.
    """
    h = logistic_hypothesis(w, x)
    return [w[i] + alpha * (y - h) * x[i] for i in range(len(w))]


@find_the_bug(
    {
        "    h = 1 /": "    for i in range(len(w)):\n        h = 1 /",
        "x))))\n    for i in range(len(w)):": "x))))",
    },
    slide='Logistic deck, "Learning algorithm", second slide',
    lesson="learning",
    examples=[([0, 0, 0], [1, 1, 1], 1, 1)],
    cases=lambda rng: (*draw.weights_and_input(rng), rng.randint(0, 1), draw.step_size(rng)),
    hints=[
        "In the example every xᵢ is 1, so all three weights should change by the same amount. "
        "Print h inside the loop.",
        "The slide writes h(x; w) on each line, but it means the same h each time: the one "
        "from the old w.",
    ],
    mistakes=[Mistake("sign-flipped", UPHILL, {"+ alpha": "- alpha"})],
)
def logistic_update(w: list[float], x: list[float], y: int, alpha: float) -> list[float]:
    """Return w + α (y − h(x; w)) x: the weights after one example. x[0] is the constant 1."""
    w = list(w)
    h = 1 / (1 + math.exp(-sum(wj * xj for wj, xj in zip(w, x))))
    for i in range(len(w)):
        w[i] = w[i] + alpha * (y - h) * x[i]
    return w


@exercise(
    points=2,
    slide='Logistic deck, "Learning algorithm"',
    lesson="learning",
    examples=[
        ([0, 0, 0], [[1, 1, 1]], [1], 1),
        ([0, 0], [[1, 1], [1, 2]], [1, 0], 1),
        ([0, 0], [[1, 2], [1, 2], [1, 1]], [0, 1, 1], 1),
    ],
    cases=lambda rng: (*draw.classification(rng), draw.step_size(rng)),
    hints=[
        "Copy w first. The second example uses the weights that the first example produced.",
        "For each example, compute h. Then update every weight, including w₀, with that same h.",
        "For n = 1, …, N: w = w + α (y⁽ⁿ⁾ − h(x⁽ⁿ⁾; w)) x⁽ⁿ⁾",
    ],
    mistakes=[
        Mistake(
            "h-recomputed",
            H_RECOMPUTED,
            {"- h)": "- logistic_hypothesis(new, X[n]))"},
            {"* X[n][i]": "* X[n][i]; h = h if i else logistic_hypothesis(new, X[n])"},
        ),
        Mistake("sign-flipped", UPHILL, {"+=": "-="}),
        Mistake(
            "intercept-not-updated",
            "You never update w₀. Update it like the other weights, with x₀ = 1.",
            {"range(len(w))": "range(1, len(w))"},
        ),
        Mistake(
            "batch-not-per-example",
            "You compute h from the starting weights for every example. Update w after each "
            "example, and use the new w for the next one.",
            {"(new, X[n])": "(w, X[n])"},
            {"(new, X[n])": "(w, X[n])", "alpha *": "alpha / len(X) *"},
        ),
        Mistake(
            "result-dropped",
            "The weights that you return have not changed. Store the new weights after each "
            "update, and return them.",
            {"return new": "return w"},
        ),
        Mistake(
            "divided-by-n",
            "Your steps are N times too small. Do not divide the step for one example by N.",
            {"alpha *": "alpha / len(X) *"},
        ),
        Mistake("no-sigmoid", NO_SIGMOID, {"logistic_hypothesis": "dot"}),
        Mistake(
            "label-not-probability",
            "You use the predicted label, 0 or 1, as h. Use the probability σ(wᵀx).",
            {"- h)": "- (h > 0.5))"},
            {"- h)": "- (h >= 0.5))"},
        ),
        Mistake(
            "returns-inside-loop",
            "Your result uses only the first example. Is your return inside the loop? It belongs "
            "after the loop.",
            {"range(len(X))": "range(1)"},
        ),
    ],
)
def logistic_epoch(w: list[float], X: list[list[float]], y: list[int], alpha: float) -> list[float]:
    """Return the weights after one pass of the learning rule over the examples, in order.

    Update the weights after each example. Compute h once for each example, before any weight
    changes, although the slide writes it on every line. X has the column of ones.
    """
    new = list(w)
    for n in range(len(X)):
        h = logistic_hypothesis(new, X[n])
        for i in range(len(w)):
            new[i] += alpha * (y[n] - h) * X[n][i]
    return new


@exercise(
    slide='Logistic deck, "Learning algorithm"',
    lesson="separable",
    examples=[([[1, -1], [1, 1]], [0, 1], 1, 2)],
    cases=lambda rng: (*draw.classification(rng)[1:], draw.step_size(rng), rng.randint(1, 3)),
    hints=[
        "There is one weight for each column of X.",
        "Each pass starts from the weights that the pass before returned.",
    ],
    mistakes=[
        Mistake(
            "one-pass-only",
            "Your result comes from a single pass. Start each pass from the weights that the pass "
            "before returned.",
            {"range(passes)": "range(1)"},
        ),
        Mistake(
            "result-dropped",
            "Your weights stay at 0. A pass returns new weights, so store them in w.",
            {"w = logistic_epoch": "logistic_epoch"},
        ),
        Mistake(
            "starts-at-one",
            "You start with every weight at 1. Start with every weight at 0.",
            {"[0.0]": "[1.0]"},
        ),
    ],
)
def logistic_fit(X: list[list[float]], y: list[int], alpha: float, passes: int) -> list[float]:
    """Start from w = 0, make exactly `passes` passes of the learning rule, and return w.

    The slide says "while not converged", but on separable classes, like those of the example, the
    weights grow for ever. Try it with more passes.
    """
    w = [0.0] * len(X[0])
    for _ in range(passes):
        w = logistic_epoch(w, X, y, alpha)
    return w
