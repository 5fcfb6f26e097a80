"""An example assignment: logistic regression on a data file, with NumPy.

It holds the solutions, so keep your own where students cannot see it. The data is synthetic: 80
made-up applicants, each with two exam scores, and whether they were admitted.
"""

import numpy as np

from purelr.grading import Assignment, Mistake, choice, exercise, given, written


@given
def load(path):
    """Return X and y. Each row of X is [1, maths, essay], with the scores scaled to about ±1."""
    data = np.loadtxt(path, delimiter=",", skiprows=1)
    scores = (data[:, :2] - 60) / 20
    return np.column_stack([np.ones(len(data)), scores]), data[:, 2]


@given
def train(X, y, alpha, steps):
    """Return the weights after gradient descent from 0. This calls your cost_and_gradient."""
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        _, gradient = cost_and_gradient(w, X, y)
        w = w - alpha * np.asarray(gradient)
    return w


def numbers(rng, count):
    return [rng.randint(-15, 15) / 10 for _ in range(count)]


def weights_and_data(rng):
    N = rng.randint(2, 5)
    X = np.array([[1, *numbers(rng, 2)] for _ in range(N)])
    return np.array(numbers(rng, 3)), X, np.array([rng.randint(0, 1) for _ in range(N)])


@exercise(
    points=2,
    examples=[(np.array([0.0, 1.0, 1.0]), np.array([[1, 0.5, 1.5], [1, 0, 0]]))],
    cases=lambda rng: weights_and_data(rng)[:2],
    hints=["First find wᵀx for all rows at once.", "A large wᵀx must give a probability near 1."],
    mistakes=[Mistake("sign-flipped", "This is P(y = 0). Check the signs.", {"(-z)": "(z)"})],
)
def probability(w, X):
    """Return an array with the probability h = σ(wᵀx) that each row x of X is admitted."""
    z = X @ w
    return 1 / (1 + np.exp(-z))


@exercise(
    parts={"cost": 3, "gradient": 3},
    examples=[(np.zeros(3), np.array([[1.0, 1, 0], [1, -1, 2]]), np.array([1, 0]))],
    cases=weights_and_data,
    hints=["With all weights 0, every h is 0.5, and the cost is log 2."],
    mistakes=[
        Mistake("cost-sum", "The cost is a sum. Make it a mean.", {"np.mean": "np.sum"}),
        Mistake("uphill", "The gradient has the wrong sign.", {"(h - y)": "(y - h)"}),
    ],
)
def cost_and_gradient(w, X, y):
    """Return the mean cross-entropy cost of the weights w, and its gradient, as a pair."""
    h = probability(w, X)
    cost = -np.mean(y * np.log(h) + (1 - y) * np.log(1 - h))
    return cost, X.T @ (h - y) / len(y)


@exercise(
    points=3,
    examples=[(0.5, 20, 0.5)],
    cases=lambda rng: (rng.randint(1, 10) / 10, rng.randint(5, 20), rng.randint(15, 85) / 100),
    hidden=10,
    hints=["load and train are given. Call them, then count."],
)
def training_accuracy(alpha, steps, cut):
    """Train on admissions.csv, and return the fraction of its applicants that you classify right.

    Predict "admitted" if the probability is at least `cut`.
    """
    X, y = load("admissions.csv")
    w = train(X, y, alpha, steps)
    return np.mean((probability(w, X) >= cut) == y)


@choice(
    {
        "a": "The cost rises, or jumps up and down.",
        "b": "The cost falls at every step, but very slowly.",
        "c": "The weights stay at 0.",
    },
    points=1,
)
def large_step():
    """You train with a learning rate α that is far too large. What do you see?"""
    return "a"


@written(points=3)
def threshold():
    """The college decides that rejecting a good applicant is worse than admitting a weak one.

    Should it move the threshold of 0.5 up or down? What does that cost? Use two or three sentences.
    """
    return """1 point for "down". 1 point for saying that fewer good applicants are then rejected.
    1 point for saying that more weak applicants are admitted."""


ASSIGNMENT = Assignment(
    "Homework 2: Admissions",
    [load, train, probability, cost_and_gradient, training_accuracy, large_step, threshold],
    files=["admissions.csv"],
    imports=["math", "numpy"],
    seed="choose your own",
    visible=3,
)
