"""Homework 1.

Fill in each function, then run `purelr check`, as README.md explains.
Keep this file beside cases.json, which holds the cases to check it on.
"""

import math

# Write your student id between the quotes. Some questions take numbers from it.
STUDENT_ID = ""


# 1. Write the function (1 point). Linear deck, slide 11
def dot(a: list[float], b: list[float]) -> float:
    """Return aᵀb, for two vectors of one length. The hypothesis h_θ(x) is then dot(theta, x).

    Leave the arguments unchanged.
    dot([1, 2, 3], [4, 5, 6]) returns 32
    """
    raise NotImplementedError


# 2. Write the function (2 points). Logistic deck, "Sigmoid function"
def sigmoid(u: float) -> float:
    """Return σ(u), the smoothed step from 0 to 1. Here u is between −10 and 10.

    sigmoid(2) returns about 0.8808
    """
    raise NotImplementedError


# 3. Write the function (4 points). Linear deck, slide 9
def rms_error(theta, X, y):
    """Return the root of the mean of the squared errors of the predictions θᵀx.

    Leave the arguments unchanged.
    You can build on: dot.
    rms_error([0, 1], [[1, 1], [1, 2]], [4, 1]) returns about 2.2361
    """
    raise NotImplementedError


# 4. Work it by hand (3 points). Logistic deck, "Learning algorithm"
def first_update():
    """Both weights start at 0. Find w₁ after learning from x₁ = …, y = 1, with α = ….

    Fill in STUDENT_ID above. Then, for your numbers: purelr check --only first_update
    Give it to 3 decimal places, in the form: return <number>
    """
    raise NotImplementedError
