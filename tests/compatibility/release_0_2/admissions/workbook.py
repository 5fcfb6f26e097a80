"""Homework 2: Admissions.

Fill in each function. README.md explains how to check your answers.
Keep this file beside cases.json, which holds the cases to check it on.
"""

import math


# Given. You can call this function. The checker always uses its own copy of it.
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


# Given. You can call this function. The checker always uses its own copy of it.
def train(X, y, alpha, steps):
    """Return the weights after gradient descent from 0. This calls your cost_and_gradient."""
    w = [0.0] * len(X[0])
    for _ in range(steps):
        _, gradient = cost_and_gradient(w, X, y)
        w = [w[j] - alpha * gradient[j] for j in range(len(w))]
    return w


# 1. Write the function (2 points).
def probability(w, x):
    """Return the probability that the applicant x is admitted: h = σ(wᵀx).

    Do not change the lists that you are given.
    probability([0, 1, 1], [1, 0.5, 1.5]) returns about 0.8808
    """
    z = sum(w[j] * x[j] for j in range(len(w)))
    return 1 / (1 + math.exp(-z))


# 2. Write the function (6 points).
def cost_and_gradient(w, X, y):
    """Return the mean cross-entropy cost of the weights w, and its gradient, as a pair.

    Each part of the result is marked on its own: cost (3 points), gradient (3 points).
    Do not change the lists that you are given.
    You can call: probability.
    cost_and_gradient([0, 0, 0], [[1, 1, 0], [1, -1, 2]], [1, 0])
    returns about (0.6931, [0.0, -0.5, 0.5])
    """
    N, cost, gradient = len(y), 0, [0] * len(w)
    for x, label in zip(X, y):
        h = probability(w, x)
        cost -= label * math.log(h) + (1 - label) * math.log(1 - h)
        for j in range(len(w)):
            gradient[j] += (h - label) * x[j] / N
    return cost / N, gradient


# 3. Write the function (3 points).
def training_accuracy(alpha, steps, cut):
    """Train on admissions.csv, and return the fraction of its applicants that you classify right.

    Predict "admitted" if the probability is at least `cut`.

    You can call: load, train, probability.
    training_accuracy(0.5, 20, 0.5) returns 0.7125
    """
    X, y = load("admissions.csv")
    w = train(X, y, alpha, steps)
    right = [(probability(w, x) >= cut) == label for x, label in zip(X, y)]
    return sum(right) / len(y)


# 4. Multiple choice (1 point).
# Version of large_step: 94f19eb2. Keep this line.
def large_step():
    """You train with a learning rate α that is far too large. What do you see?

    a) The cost rises, or jumps up and down.
    b) The cost falls at every step, but very slowly.
    c) The weights stay at 0.

    Choose one, in the form: return "<key>"
    """
    return 'a'


# 5. Answer in words (3 points).
def threshold():
    """The college decides that rejecting a good applicant is worse than admitting a weak one.

    Should it move the threshold of 0.5 up or down? What does that cost? Use two or three sentences.

    Write your answer as text, in the form: return "<your answer>"
    For several lines, put three quotes at each end. A person will mark it.
    """
    return '1 point for "down". 1 point for saying that fewer good applicants are then rejected.\n1 point for saying that more weak applicants are admitted.'
