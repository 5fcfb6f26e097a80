"""An example assignment: logistic regression on a data file.

It holds the solutions, so keep your own where students cannot see it. The data is synthetic: 80
made-up applicants, each with two exam scores, and whether they were admitted.
"""

import math

from purelr.grading import Assignment, Mistake, choice, exercise, given, written


@given
def load(path):
    """Return X and y. Each row of X is [1, maths, essay], with the scores scaled to about ±1."""
    X, y = [], []
    with open(path) as file:
        next(file)  # the names of the columns
        for line in file:
            maths, essay, admitted = line.split(",")
            X.append([1, (float(maths) - 60) / 20, (float(essay) - 60) / 20])
            y.append(int(admitted))
    return X, y


@given
def train(X, y, alpha, steps):
    """Return the weights after gradient descent from 0. This calls your cost_and_gradient."""
    w = [0.0] * len(X[0])
    for _ in range(steps):
        _, gradient = cost_and_gradient(w, X, y)
        w = [w[j] - alpha * gradient[j] for j in range(len(w))]
    return w


def numbers(rng, count):
    return [rng.randint(-15, 15) / 10 for _ in range(count)]


def weights_and_data(rng):
    N = rng.randint(3, 5)
    X = [[1, *numbers(rng, 2)] for _ in range(N)]
    return numbers(rng, 3), X, [rng.randint(0, 1) for _ in range(N)]


@exercise(
    points=2,
    examples=[([0, 1, 1], [1, 0.5, 1.5])],
    cases=lambda rng: (numbers(rng, 3), [1, *numbers(rng, 2)]),
    hints=["First find the number wᵀx.", "A large wᵀx must give a probability near 1."],
    mistakes=[Mistake("sign-flipped", "This is P(y = 0). Check the signs.", {"(-z)": "(z)"})],
)
def probability(w, x):
    """Return the probability that the applicant x is admitted: h = σ(wᵀx)."""
    z = sum(w[j] * x[j] for j in range(len(w)))
    return 1 / (1 + math.exp(-z))


@exercise(
    parts={"cost": 3, "gradient": 3},
    examples=[([0, 0, 0], [[1, 1, 0], [1, -1, 2]], [1, 0])],
    cases=weights_and_data,
    hints=["With all weights 0, every h is 0.5, and the cost is log 2."],
    mistakes=[
        Mistake("cost-sum", "The cost is a sum. Make it a mean.", {"cost / N": "cost"}),
        Mistake("uphill", "The gradient has the wrong sign.", {"(h - label)": "(label - h)"}),
    ],
)
def cost_and_gradient(w, X, y):
    """Return the mean cross-entropy cost of the weights w, and its gradient, as a pair."""
    N, cost, gradient = len(y), 0, [0] * len(w)
    for x, label in zip(X, y):
        h = probability(w, x)
        cost -= label * math.log(h) + (1 - label) * math.log(1 - h)
        for j in range(len(w)):
            gradient[j] += (h - label) * x[j] / N
    return cost / N, gradient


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
    right = [(probability(w, x) >= cut) == label for x, label in zip(X, y)]
    return sum(right) / len(y)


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
    imports=["math"],
    seed="choose your own",
    visible=3,
)
