"""Exercises beyond the slides: numerically stable formulas, polynomial features and softmax."""

import math

from purelr.grading import Mistake, exercise

from . import draw
from .line import CARET
from .logistic import sigmoid


@exercise(
    points=2,
    slide='Beyond the logistic deck, "Sigmoid function"',
    lesson="sigmoid",
    examples=[(-1000,), (1000,), (2,), (-2,), (12,), (-12,)],
    cases=lambda rng: (draw.number(rng, rng.choice([5, 15, 5000])),),
    hints=[
        "math.exp overflows for numbers above 709. For very negative numbers it just gives 0.",
        "Use one formula for u ≥ 0 and another for u < 0, so that no exponent is positive.",
        "1 / (1 + e⁻ᵘ) = eᵘ / (eᵘ + 1)",
    ],
    mistakes=[
        Mistake(
            "overflows",
            "Your code fails when the exponent is large. Arrange the formula so that exp never "
            "gets a positive number.",
            {"u >= 0": "True"},
            {"u >= 0": "False"},
            {"u >= 0": "u < 0"},
        ),
        Mistake(
            "sign-lost",
            "You compute σ(|u|), so the sign of u is lost. For u below 0, σ(u) is 1 − σ(|u|).",
            {"u >= 0": "True", "(-u)": "(-abs(u))"},
        ),
    ],
)
def stable_sigmoid(u: float) -> float:
    """Return σ(u) for any u, however far from 0, without an OverflowError."""
    if u >= 0:
        return 1 / (1 + math.exp(-u))
    return math.exp(u) / (math.exp(u) + 1)


@exercise(
    points=2,
    slide='Beyond the logistic deck, "Logistic cost function"',
    lesson="cross-entropy",
    examples=[(100, 0), (-1000, 1), (1000, 0), (2, 1), (2, 0)],
    cases=lambda rng: (
        draw.number(rng, 5) + rng.choice([0, 0, -1000, -50, 50, 1000]),
        rng.randint(0, 1),
    ),
    hints=[
        "In floats σ(37) is exactly 1. Simplify on paper, so that you never compute h.",
        "−log σ(u) = log(1 + e⁻ᵘ), and 1 − σ(u) = σ(−u).",
        "log(1 + eᵗ) = max(t, 0) + log(1 + e^−|t|)",
    ],
    mistakes=[
        Mistake(
            "overflows",
            "Your code fails when the cost is large. Rearrange the formula on paper, so that exp "
            "never gets a positive number, and log never gets 0.",
            {"max(t, 0) + ": "", "-abs(t)": "t"},
        ),
        Mistake(
            "computes-h",
            "Your code fails when h rounds to 0 or 1. Simplify −log h on paper first.",
            lambda u, y: -math.log(sigmoid(u) if y else 1 - sigmoid(u)),
            lambda u, y: -math.log(stable_sigmoid(u) if y else 1 - stable_sigmoid(u)),
            lambda u, y: -y * math.log(sigmoid(u)) - (1 - y) * math.log(1 - sigmoid(u)),
        ),
        Mistake(
            "labels-swapped",
            "You compute the cost of the other label. When y = 1, a large u has a small cost.",
            {"y == 1": "y == 0"},
        ),
    ],
)
def stable_example_cost(u: float, y: int) -> float:
    """Return one example's cost, −log h if y = 1 and −log(1 − h) if y = 0, where h = σ(u).

    It must be right for any u, even where h rounds to 0 or 1. Clipping h is not enough.
    """
    t = -u if y == 1 else u
    return max(t, 0) + math.log(1 + math.exp(-abs(t)))


@exercise(
    points=2,
    slide='Logistic deck, "Extensions"',
    lesson="polynomials",
    examples=[(2, 3, 2), (2, 3, 1)],
    cases=lambda rng: (draw.number(rng), draw.number(rng), rng.randint(0, 4)),
    hints=[
        "Use two loops. The outer one goes over the degree of a term, and the inner one over "
        "the power of x₂.",
        "The terms of degree k are x₁ᵏ⁻ʲ x₂ʲ, for j = 0, …, k.",
    ],
    mistakes=[
        Mistake(
            "no-products",
            "You have the powers, but no products such as x₁x₂. Add those too.",
            {"range(k + 1)": "sorted({0, k})"},
        ),
        Mistake("caret-for-power", CARET, {" ** ": "^", "**": "^"}),
        Mistake(
            "no-constant",
            "The 1 at the front of your list is missing. It is the term of degree 0.",
            {"range(degree + 1)": "range(1, degree + 1)"},
        ),
        Mistake(
            "degree-short",
            "Your list stops one degree early. range(n) stops at n − 1.",
            {"range(degree + 1)": "range(degree)"},
        ),
    ],
)
def polynomial_features(x1: float, x2: float, degree: int) -> list[float]:
    """Return every product of x₁ and x₂ up to this degree, which may be 0.

    The order is 1, x₁, x₂, x₁², x₁x₂, x₂², x₁³, x₁²x₂, and so on.
    """
    return [x1 ** (k - j) * x2**j for k in range(degree + 1) for j in range(k + 1)]


@exercise(
    points=2,
    slide='Logistic deck, "Extensions"',
    lesson="softmax",
    examples=[([0, 1, 2],), ([1000, 1000],), ([-1000, -1001],), ([1000, 0],), ([-1000, 1000],)],
    cases=lambda rng: (draw.vector(rng, rng.randint(2, 5), 4),),
    hints=[
        "Raise e to each score, and scale the results so that they add up to 1.",
        "Subtracting the same number from every score changes nothing. Subtract the largest.",
        "pₖ = e^uₖ / Σⱼ e^uⱼ",
    ],
    mistakes=[
        Mistake(
            "overflows",
            "Your code fails when the scores are far from 0. First subtract the largest score "
            "from every score.",
            {" - top": ""},
            {"max(u)": "min(u)"},
            {"max(u)": "u[0]"},
            {"max(u)": "sum(u) / len(u)"},
        ),
        Mistake(
            "not-normalised",
            "Your numbers do not add up to 1. Divide each by their sum.",
            {" / sum(powers)": ""},
            {" / sum(powers)": "", " - top": ""},
        ),
    ],
)
def softmax(u: list[float]) -> list[float]:
    """Turn a score for each class into a probability for each. Scores may reach ±1000."""
    top = max(u)
    powers = [math.exp(score - top) for score in u]
    return [power / sum(powers) for power in powers]
