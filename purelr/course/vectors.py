"""Exercises on linear regression with d inputs. Linear deck, slides 11–15."""

from purelr.grading import Mistake, by_hand, exercise

from . import draw
from .line import CARET, MISSING_HALF, RESIDUAL, SUM_NOT_MEAN, UPHILL


@exercise(
    slide="Linear deck, slide 11",
    lesson="vectors",
    examples=[([1, 2, 3], [4, 5, 6])],
    cases=lambda rng: (draw.vector(rng, n := rng.randint(1, 5)), draw.vector(rng, n)),
    hints=["Multiply the entries in pairs, and add up the products.", "aᵀb = Σᵢ aᵢbᵢ"],
    mistakes=[
        Mistake(
            "not-summed",
            "You return the list of products. Add them up: aᵀb is one number.",
            {"sum(": "list("},
        ),
        Mistake(
            "skips-first",
            "You leave out the first pair. Python counts from 0.",
            {"range(len(a))": "range(1, len(a))"},
        ),
        Mistake(
            "skips-last",
            "You leave out the last pair. range(n) already stops at n − 1, so do not subtract 1.",
            {"range(len(a))": "range(len(a) - 1)"},
        ),
    ],
)
def dot(a: list[float], b: list[float]) -> float:
    """Return aᵀb, for two vectors of the same length. Then h_θ(x) is dot(theta, x)."""
    return sum(a[i] * b[i] for i in range(len(a)))


@exercise(
    slide="Linear deck, slides 11–12",
    lesson="vectors",
    examples=[([[2, 3], [4, 5]],)],
    cases=lambda rng: (draw.matrix(rng),),
    hints=["With x₀ = 1, the intercept θ₀ is a weight like any other.", "[1] + row is a new list."],
    mistakes=[
        Mistake(
            "ones-last",
            "Your 1 is at the end of each row. It is x₀, so it goes first.",
            {"[1] + row": "row + [1]"},
        ),
    ],
)
def design_matrix(rows: list[list[float]]) -> list[list[float]]:
    """Return X: the rows, each with x₀ = 1 in front. From here on, every X has that column."""
    return [[1] + row for row in rows]


@exercise(
    slide="Linear deck, slide 12",
    lesson="vectors",
    examples=[([1, 2], [[1, 3], [1, 4]])],
    cases=draw.weights_and_inputs,
    hints=["Each row of X is one input, and gives one prediction.", "ŷ = Xθ, so ŷᵢ = θᵀx⁽ⁱ⁾"],
    mistakes=[
        Mistake(
            "intercept-twice",
            "You add θ₀ twice. Each row starts with 1, so θᵀx already includes θ₀.",
            {"dot(theta, x)": "theta[0] + dot(theta, x)"},
        ),
    ],
)
def predictions(theta: list[float], X: list[list[float]]) -> list[float]:
    """Return ŷ = Xθ: a list with the prediction for each row. X has the column of ones."""
    return [dot(theta, x) for x in X]


@exercise(
    points=2,
    slide="Linear deck, slides 11 and 13",
    lesson="vectors",
    examples=[([0, 1], [[1, 1], [1, 2]], [2, 5]), ([0, 1], [[1, 2], [1, 2], [1, 0]], [1, 5, 5])],
    cases=draw.regression,
    hints=[
        "This is the same cost as for a line. The prediction is now θᵀx.",
        "J(θ) = 1/(2N) Σᵢ (θᵀx⁽ⁱ⁾ − y⁽ⁱ⁾)², where N is the number of rows",
    ],
    mistakes=[
        Mistake("missing-half", MISSING_HALF, {"(2 * N)": "N"}),
        Mistake("sum-not-mean", SUM_NOT_MEAN, {"(2 * N)": "2"}, {"(2 * N)": "1"}),
        Mistake(
            "missing-brackets",
            "You compute total / 2 * N, which multiplies by N. Write total / (2 * N).",
            {"(2 * N)": "2 * N"},
        ),
        Mistake("caret-for-power", CARET, {"**": "^"}),
        Mistake(
            "counts-columns",
            "You divide by the number of weights. N is the number of rows, len(X).",
            {"(2 * N)": "(2 * len(theta))"},
        ),
    ],
)
def squared_error_cost(theta: list[float], X: list[list[float]], y: list[float]) -> float:
    """Return J(θ): half the mean of the squared errors. X has the column of ones."""
    N = len(X)
    total = 0.0
    for i in range(N):
        total += (dot(theta, X[i]) - y[i]) ** 2
    return total / (2 * N)


@exercise(
    slide="Linear deck, slide 13",
    lesson="normal-equations",
    examples=[([[1, 2], [3, 4], [5, 6]],)],
    cases=lambda rng: (draw.matrix(rng),),
    hints=["Row j of the result holds entry j of every row of A.", "(Aᵀ)ⱼᵢ = Aᵢⱼ"],
    mistakes=[
        Mistake(
            "assumes-square",
            "Your code works only when A is square. Aᵀ has len(A[0]) rows, each of length len(A).",
            {"len(A[0])": "len(A)"},
        ),
        Mistake(
            "rows-shared",
            "Every row of your result is the last one. [[0] * n] * m holds one list m times: make "
            "a new list for each row.",
            {"row[j]": "row[-1]"},
        ),
    ],
)
def transpose(A: list[list[float]]) -> list[list[float]]:
    """Return Aᵀ: the columns of A, as rows. A may be any shape."""
    return [[row[j] for row in A] for j in range(len(A[0]))]


@exercise(
    points=2,
    slide="Linear deck, slide 14",
    lesson="normal-equations",
    examples=[([0, 1], [[1, 1], [1, 2]], [2, 5]), ([0, 1], [[1, 2], [1, 2], [1, 0]], [1, 5, 5])],
    cases=draw.regression,
    hints=[
        "Compute the N errors once. For weight j, multiply each error by entry j of its row of X.",
        "∂J/∂θⱼ = 1/N Σᵢ (h_θ(x⁽ⁱ⁾) − y⁽ⁱ⁾) xⱼ⁽ⁱ⁾",
    ],
    mistakes=[
        Mistake("sign-flipped", RESIDUAL, {"dot(theta, X[i]) - y[i]": "y[i] - dot(theta, X[i])"}),
        Mistake("sum-not-mean", SUM_NOT_MEAN, {" / N": ""}),
        Mistake(
            "stray-two",
            "Your result is wrong by a factor of 2. Divide by just N: the 2 from the square "
            "cancels the ½ in J.",
            {" / N": " / (2 * N)"},
            {" / N": " * 2 / N"},
        ),
    ],
)
def squared_error_gradient(theta: list[float], X: list[list[float]], y: list[float]) -> list[float]:
    """Return the gradient of J: a list with ∂J/∂θⱼ for each weight. X has the column of ones."""
    N = len(X)
    errors = [dot(theta, X[i]) - y[i] for i in range(N)]
    return [dot(errors, column) / N for column in transpose(X)]


@exercise(
    points=3,
    slide="Linear deck, slide 14",
    lesson="elimination",
    examples=[
        ([[0, 1], [2, 1]], [2, 4]),
        ([[2, 1], [1, 3]], [4, 7]),
        ([[0, 1], [-2, 1]], [2, 4]),
        ([[1, 1, 1], [1, 1, 2], [1, 2, 1]], [6, 9, 8]),
        ([[4]], [2]),
        ([[1, 2], [3, 0]], [5, 3]),
        ([[0, 0, 1], [2, 0, 0], [0, 3, 0]], [3, 2, 6]),
        ([[0, 1, 1], [0, 1, 2], [1, 1, 1]], [5, 8, 6]),
    ],
    cases=draw.system,
    hints=[
        "Copy each row of A, and add its entry of b at the end. Work on these copies.",
        "For each column k, look at rows k and below. Find the one with the largest absolute "
        "value in column k, and swap it with row k. Then subtract a multiple of row k from "
        "each row below, to leave 0 in column k.",
        "Then go from the last row up to the first: xᵢ = (bᵢ − Σⱼ Aᵢⱼxⱼ) / Aᵢᵢ, over the xⱼ "
        "already known.",
    ],
    mistakes=[
        Mistake(
            "no-pivoting",
            "Your code fails when a pivot is 0. Before you clear column k, swap row k with the "
            "row below that has the largest absolute value in that column.",
            {"M[k], M[best] = M[best], M[k]": "pass"},
        ),
        Mistake(
            "pivot-without-abs",
            "Your code fails when the other entries of a column are negative, because it picks 0 "
            "as the pivot. Compare the entries with abs().",
            {"abs(M[i][k])": "M[i][k]"},
        ),
        Mistake(
            "swaps-with-next-row",
            "Your code fails when the next row also has 0 in the pivot's column. Look at all the "
            "rows below, and swap with the one that has the largest absolute value there.",
            {"max(range(k, n),": "max(range(k, min(k + 2, n)),"},
        ),
        Mistake(
            "b-not-swapped",
            "You swap the rows of A, but not the entries of b. Swap both.",
            {"M[k], M[best] = M[best], M[k]": "M[k][:n], M[best][:n] = M[best][:n], M[k][:n]"},
        ),
        Mistake(
            "b-not-eliminated",
            "You subtract rows in A, but not in b. Do the same subtraction in b.",
            {"range(k, n + 1)": "range(k, n)"},
        ),
        Mistake(
            "substitutes-forwards",
            "You find xᵢ before the later unknowns are known. Start from the last row, and go up.",
            {"reversed(range(n))": "range(n)"},
        ),
    ],
)
def solve(A: list[list[float]], b: list[float]) -> list[float]:
    """Return the x for which Ax = b, by Gaussian elimination.

    A is square, and there is one solution. A pivot may be 0, so you will have to swap rows.
    """
    n = len(A)
    M = [A[i] + [b[i]] for i in range(n)]
    for k in range(n):
        best = max(range(k, n), key=lambda i: abs(M[i][k]))
        M[k], M[best] = M[best], M[k]
        for i in range(k + 1, n):
            factor = M[i][k] / M[k][k]
            for j in range(k, n + 1):
                M[i][j] -= factor * M[k][j]
    x = [0.0] * n
    for i in reversed(range(n)):
        known = sum(M[i][j] * x[j] for j in range(i + 1, n))
        x[i] = (M[i][n] - known) / M[i][i]
    return x


@exercise(
    points=2,
    slide="Linear deck, slide 14",
    lesson="normal-equations",
    examples=[([[1, 0], [1, 1], [1, 2]], [1, 3, 5])],
    cases=draw.independent_columns,
    hints=[
        "You do not need an inverse. This is a system of equations, so you can call your solve.",
        "Entry (j, k) of XᵀX is the dot product of column j and column k of X.",
        "XᵀXθ = Xᵀy",
    ],
    mistakes=[
        Mistake(
            "not-solved",
            "You return Xᵀy. That is the right-hand side: now solve XᵀXθ = Xᵀy for θ.",
            {"solve(XtX, Xty)": "Xty"},
        ),
        Mistake(
            "multiplies-not-solves",
            "You multiply XᵀX by Xᵀy, but equation 4 uses the inverse of XᵀX. Solve XᵀXθ = Xᵀy "
            "instead.",
            {"solve(XtX, Xty)": "[dot(row, Xty) for row in XtX]"},
        ),
    ],
)
def normal_equations(X: list[list[float]], y: list[float]) -> list[float]:
    """Return the θ with the lowest cost J. X has the column of ones, and independent columns."""
    columns = transpose(X)
    XtX = [[dot(a, b) for b in columns] for a in columns]
    Xty = [dot(a, y) for a in columns]
    return solve(XtX, Xty)


def make_per_example_edits(divide_by_n: bool) -> dict[str, str]:
    """Return edits that make `gradient_descent` update θ after each example, not once per batch.

    The step size is α/N if `divide_by_n`, and otherwise α.
    """
    return {
        "_ in range(steps)": "i in list(range(len(X))) * steps",
        "(theta, X, y)": "(theta, [X[i]], [y[i]])",
        "alpha *": "alpha / len(X) *" if divide_by_n else "alpha *",
    }


@exercise(
    points=2,
    slide="Linear deck, slides 14–15",
    lesson="trade-off",
    examples=[([[1, 0], [1, 1]], [1, 3], 1, 2)],
    cases=lambda rng: (*draw.regression(rng)[1:], draw.step_size(rng), rng.randint(1, 4)),
    hints=[
        "There is one weight for each column of X.",
        "In each step, first compute the whole gradient at the current θ. Then update θ.",
        "θ = θ − α∇J",
    ],
    mistakes=[
        Mistake("sign-flipped", UPHILL, {"- alpha": "+ alpha"}),
        Mistake(
            "off-by-one",
            "You take one step too many or too few. range(steps) repeats exactly `steps` times.",
            {"range(steps)": "range(steps - 1)"},
            {"range(steps)": "range(steps + 1)"},
        ),
        Mistake(
            "per-example-not-batch",
            "You update θ after each example. In this exercise, one step uses the gradient of all "
            "the examples together.",
            make_per_example_edits(divide_by_n=False),
            make_per_example_edits(divide_by_n=True),
        ),
        Mistake(
            "weights-one-at-a-time",
            "You compute the gradient again after each weight changes. Compute the whole gradient "
            "first, and then update every weight.",
            {
                "theta = [theta[j] - alpha * gradient[j] for j in range(len(theta))]": (
                    "for j in range(len(theta)): "
                    "theta[j] -= alpha * squared_error_gradient(theta, X, y)[j]"
                )
            },
        ),
        Mistake(
            "stale-gradient",
            "You use the first gradient in every step. Compute the gradient again inside the loop.",
            {"gradient(theta, X, y)": "gradient([0] * len(theta), X, y)"},
        ),
    ],
)
def gradient_descent(X: list[list[float]], y: list[float], alpha: float, steps: int) -> list[float]:
    """Start from θ = 0, take exactly `steps` steps of gradient descent on J, and return θ."""
    theta = [0.0] * len(X[0])
    for _ in range(steps):
        gradient = squared_error_gradient(theta, X, y)
        theta = [theta[j] - alpha * gradient[j] for j in range(len(theta))]
    return theta


@by_hand(
    places=3,
    slide="Linear deck, slide 15",
    lesson="step-size",
    examples=[([1, 2, 4],)],
    hints=[
        "Write one step as θ − θ* → (something) × (θ − θ*), where θ* is the best θ.",
        "Each step multiplies θ − θ* by 1 − α Σx²/N. When does that factor reach −1?",
    ],
    mistakes=[
        Mistake(
            "fastest-not-largest",
            "That α reaches the minimum in one step. A larger α jumps past the minimum, but can "
            "still converge.",
            {"2 / ": "1 / "},
        ),
        Mistake("sum-not-mean", SUM_NOT_MEAN, {" / len(xs)": ""}),
    ],
)
def largest_step_by_hand(xs: list[float]) -> float:
    """Above which step size α does gradient descent on J diverge?

    The model is h(x) = θx, with no intercept, and the inputs are x = {xs}.
    """
    return 2 / (dot(xs, xs) / len(xs))
