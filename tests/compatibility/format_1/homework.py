"""An example assignment. It holds the solutions, so keep your own where students cannot see it."""

import math

from purelr.course import draw
from purelr.course.logistic import sigmoid
from purelr.course.vectors import dot
from purelr.grading import Assignment, Mistake, by_hand, exercise


@exercise(
    points=4,
    slide="Linear deck, slide 9",
    examples=[([0, 1], [[1, 1], [1, 2]], [4, 1])],
    cases=draw.regression,
    hints=["An error is dot(theta, x) less its y.", "Square, then average, then take the root."],
    mistakes=[
        Mistake("no-root", "This is the mean squared error. Take its root.", {"math.sqrt": ""}),
        Mistake("sum-not-mean", "Your numbers grow with N. Divide by it.", {" / len(y)": ""}),
    ],
)
def rms_error(theta, X, y):
    """Return the root of the mean of the squared errors of the predictions θᵀx."""
    total = sum((dot(theta, x) - target) ** 2 for x, target in zip(X, y))
    return math.sqrt(total / len(y))


@by_hand(
    places=3,
    points=3,
    slide='Logistic deck, "Learning algorithm"',
    cases=lambda rng: (rng.randint(2, 40) / 10, rng.randint(1, 9) / 10),
    mistakes=[
        Mistake("sign-flipped", "That step goes uphill. The error is y − h.", {"1 - h": "h - 1"}),
    ],
)
def first_update(x, alpha):
    """Both weights start at 0. Find w₁ after learning from x₁ = {x}, y = 1, with α = {alpha}."""
    h = sigmoid(0)
    return alpha * (1 - h) * x


ASSIGNMENT = Assignment(
    "Homework 1",
    [dot, sigmoid.using(points=2), rms_error, first_update],
    seed="choose your own",
    visible=3,
    hidden=30,
    seconds=2,
    memory_mb=256,
    imports=["math", "copy"],
)
