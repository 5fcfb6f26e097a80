"""Generators of random arguments, for the `cases` of an exercise.

Each function is named for the value that it returns, and is read with the module's name as its
verb: `draw.vector(...)`, `draw.points(...)`. Each takes the random number generator `rng` first.

The values are short to read, and small enough for a slide's formula to be accurate as written.
Assignment files call these functions, so a change to what one draws changes their cases.
"""

from random import Random


def number(rng: Random, limit: float = 3) -> float:
    """Return a uniform random float in [−limit, limit], rounded to one decimal place."""
    return round((2 * rng.random() - 1) * limit, 1) + 0.0  # adding 0.0 turns -0.0 into 0.0


def vector(rng: Random, length: int, limit: float = 3) -> list[float]:
    """Return a list of `length` random floats in [−limit, limit], rounded to one decimal place."""
    return [number(rng, limit) for _ in range(length)]


def matrix(rng: Random) -> list[list[float]]:
    """Return a random matrix as a list of 1 to 4 rows, each with 1 to 4 entries in [−3, 3]."""
    column_count = rng.randint(1, 4)
    return [vector(rng, column_count) for _ in range(rng.randint(1, 4))]


def step_size(rng: Random) -> float:
    """Return a random step size α for gradient descent: 0.05, 0.1, 0.2 or 0.25."""
    return rng.choice([0.05, 0.1, 0.2, 0.25])


def points(rng: Random) -> tuple[list[float], list[float]]:
    """Return the coordinate lists (xs, ys) of 2 to 6 random points.

    The xs are distinct multiples of 0.5 in [−3, 4], and the ys are in [−5, 5].
    """
    xs = [k / 2 for k in rng.sample(range(-6, 9), rng.randint(2, 6))]
    return xs, vector(rng, len(xs), 5)


def line_and_points(rng: Random) -> tuple[float, float, list[float], list[float]]:
    """Return (θ₀, θ₁, xs, ys): a random intercept and slope in [−3, 3], and 2 to 6 random points.

    The coordinate lists xs and ys are drawn by `points`.
    """
    return (number(rng), number(rng), *points(rng))


def weights_and_input(rng: Random) -> tuple[list[float], list[float]]:
    """Return (w, x): a random weight vector and a random input vector of the same length.

    The weights are in [−1.2, 1.2]. The input is x₀ = 1 followed by 1 to 3 features in [−2, 2].
    """
    feature_count = rng.randint(1, 3)
    return vector(rng, feature_count + 1, 1.2), [1, *vector(rng, feature_count, 2)]


def weights_and_inputs(rng: Random) -> tuple[list[float], list[list[float]]]:
    """Return (w, X): a random weight vector, and a random design matrix with 2 to 5 rows.

    The weights are in [−1.2, 1.2]. Each row is x₀ = 1 followed by 1 to 3 features in [−2, 2].
    """
    feature_count = rng.randint(1, 3)
    w = vector(rng, feature_count + 1, 1.2)
    return w, [[1, *vector(rng, feature_count, 2)] for _ in range(rng.randint(2, 5))]


def regression(rng: Random) -> tuple[list[float], list[list[float]], list[float]]:
    """Return (θ, X, y): random weights, a design matrix and targets for linear regression.

    θ and X are drawn by `weights_and_inputs`. y has one target in [−5, 5] for each row of X.
    """
    theta, X = weights_and_inputs(rng)
    return theta, X, vector(rng, len(X), 5)


def classification(rng: Random) -> tuple[list[float], list[list[float]], list[int]]:
    """Return (w, X, y): random weights, a design matrix and labels for binary classification.

    w and X are drawn by `weights_and_inputs`. y has one label, 0 or 1, for each row of X.
    """
    w, X = weights_and_inputs(rng)
    return w, X, [rng.randint(0, 1) for _ in X]


def independent_columns(rng: Random) -> tuple[list[list[float]], list[float]]:
    """Return (X, y): a random design matrix with independent columns, and targets in [−5, 5].

    X has a column of ones and 1 to 3 features. Each feature is at least 7 in a row of its own, and
    in [−1, 1] elsewhere, so X has full column rank and the least-squares fit is unique.
    """
    feature_count = rng.randint(1, 3)
    X = [[1, *vector(rng, feature_count, 1)] for _ in range(feature_count + rng.randint(1, 3))]
    for j in range(1, feature_count + 1):
        X[j][j] = rng.randint(7, 9)
    rng.shuffle(X)
    return X, vector(rng, len(X), 5)


def system(rng: Random) -> tuple[list[list[float]], list[float]]:
    """Return (A, b): a random system Ax = b of 2 to 4 linear equations with a unique solution.

    A is diagonally dominant, except that in half of the draws two rows are swapped to give a zero
    pivot. In elimination without row swaps, each pivot is either large or exactly 0.
    """
    n = rng.randint(2, 4)
    A = [[float(rng.randint(-2, 2)) for _ in range(n)] for _ in range(n)]
    for k in range(n):
        A[k][k] = rng.choice([-9.0, -8.0, 7.0, 8.0])
    if rng.random() < 0.5:
        pivot_row = rng.randrange(n - 1)
        lower_row = rng.randrange(pivot_row + 1, n)
        A[lower_row][: pivot_row + 1] = [0.0] * (pivot_row + 1)
        A[pivot_row], A[lower_row] = A[lower_row], A[pivot_row]
    return A, vector(rng, n, 9)


def timestamps(rng: Random) -> tuple[list[float], list[float]]:
    """Return the coordinate lists (xs, ys) of 3 to 5 random points whose xs are Unix timestamps.

    The xs increase, and span less than 20 seconds. The ys are in [−5, 5].
    """
    offsets = sorted(rng.sample(range(20), rng.randint(3, 5)))
    return [1700000000.0 + offset for offset in offsets], vector(rng, len(offsets), 5)
