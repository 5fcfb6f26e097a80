"""An example assignment. It holds the solutions, so keep your own where students cannot see it."""

import math

from purelr.course import draw
from purelr.course.vectors import dot
from purelr.grading import Assignment, Mistake, by_hand, exercise


@exercise(
    points=3,
    examples=[([0, 1], [[1, 1], [1, 2]], [4, 1])],
    cases=draw.regression,
    hints=["An error is dot(theta, x) minus y.", "An error of −3 is worse than an error of 1."],
    mistakes=[
        Mistake("sign-kept", "You miss a large negative error. Ignore the signs.", {"abs": ""}),
    ],
)
def worst_error(theta, X, y):
    """Return the largest distance between a prediction θᵀx and its target y."""
    return max(abs(dot(theta, x) - target) for x, target in zip(X, y))


@exercise(
    points=4,
    slide="Linear deck, slide 9",
    examples=[([0, 1], [[1, 1], [1, 2]], [4, 1])],
    cases=draw.regression,
    hints=["An error is dot(theta, x) minus y.", "Do the steps from the end of the task."],
    mistakes=[
        Mistake("no-root", "This is the mean squared error. Take its root.", {"math.sqrt": ""}),
        Mistake("sum-not-mean", "You use the sum, not the mean. Divide by N.", {" / len(y)": ""}),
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
        Mistake("sign-flipped", "The sign is wrong. The error is y − h.", {"1 - h": "h - 1"}),
    ],
)
def first_update(x, alpha):
    """Both weights start at 0. Find w₁ after learning from x₁ = {x}, y = 1, with α = {alpha}."""
    h = 0.5
    return alpha * (1 - h) * x


ASSIGNMENT = Assignment(
    "Homework 1",
    # dot comes from purelr's course. Anyone can read its answer, so it is only practice.
    [dot.using(points=0), worst_error, rms_error, first_update],
    seed="choose your own",
    visible=3,
    hidden=30,
    seconds=2,
    memory_mb=256,
    imports=["math", "copy"],
)
