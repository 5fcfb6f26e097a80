"""Linear and logistic regression.

Fill in each function. README.md explains how to check your answers.
"""

import math


# 1. Work it by hand (1 point). Linear deck, slides 3–4
def quiz_eigenvalues():
    """Find the eigenvalues of this matrix, smallest first.

    Its rows are [[2, 0, 0], [1, 3, 0], [-1, 0, 1]].

    Round to 2 decimal places, and answer in the form: return [<number>, <number>, <number>]
    """
    return [1, 2, 3]


# 2. Write the function (1 point). Linear deck, slides 3–4
def half_space_slack(slack_x: float, slack_y: float, theta: float) -> float:
    """Show that the half-space aᵀx ≤ b is convex.

    A point's slack is b − aᵀx, so the point is inside when its slack is 0 or more. Given only the
    slacks of x and y, return the slack of z = θx + (1 − θ)y. Then see why, for θ from 0 to 1,
    your formula cannot be negative when x and y are inside.

    half_space_slack(4, 8, 0.25) returns 7.0
    """
    return theta * slack_x + (1 - theta) * slack_y


# 3. Write the function (1 point). Linear deck, slide 9
def line_hypothesis(theta0: float, theta1: float, x: float) -> float:
    """Return the prediction at x of the line with intercept θ₀ and slope θ₁.

    line_hypothesis(1, 2, 3) returns 7
    """
    return theta0 + theta1 * x


# 4. Write the function (1 point). Linear deck, slide 9
def line_cost(theta0: float, theta1: float, xs: list[float], ys: list[float]) -> float:
    """Return J(θ₀, θ₁): half the mean of the line's squared errors on the points (xs, ys).

    Do not change the lists that you are given.
    You can call: line_hypothesis.
    line_cost(0, 1, [1, 2], [2, 5]) returns 2.5
    """
    N = len(xs)
    total = 0.0
    for i in range(N):
        error = line_hypothesis(theta0, theta1, xs[i]) - ys[i]
        total += error**2
    return total / (2 * N)


# 5. Write the function (2 points). Linear deck, slide 9
def line_gradient(
    theta0: float, theta1: float, xs: list[float], ys: list[float]
) -> tuple[float, float]:
    """Return the two partial derivatives of the cost J: (∂J/∂θ₀, ∂J/∂θ₁).

    Do not change the lists that you are given.
    You can call: line_hypothesis.
    line_gradient(0, 1, [1, 2], [2, 5]) returns [-2.0, -3.5]
    """
    N = len(xs)
    total0 = total1 = 0.0
    for i in range(N):
        error = line_hypothesis(theta0, theta1, xs[i]) - ys[i]
        total0 += error
        total1 += error * xs[i]
    return total0 / N, total1 / N


# 6. Work it by hand (1 point). Linear deck, slide 9
def line_step_by_hand():
    """Take one step of gradient descent on J from θ₀ = θ₁ = 0, and give the new [θ₀, θ₁].

    The points have x = [1, 3] and y = [2, 8], and α = 0.1.

    Round to 2 decimal places, and answer in the form: return [<number>, <number>]
    """
    return [0.5, 1.3]


# 7. Find the bug (1 point). Linear deck, slide 9
def line_step(
    theta0: float, theta1: float, xs: list[float], ys: list[float], alpha: float
) -> tuple[float, float]:
    """Return (θ₀, θ₁) after one step of gradient descent on J, with step size α.

    This function has one bug. Find it and fix it.
    Do not change the lists that you are given.
    line_step(0, 1, [1, 2], [2, 5], 0.5) returns [1.0, 2.75]
    """
    N = len(xs)
    errors = [theta0 + theta1 * xs[i] - ys[i] for i in range(N)]
    theta0 = theta0 - alpha * sum(errors) / N
    theta1 = theta1 - alpha * sum(errors[i] * xs[i] for i in range(N)) / N
    return theta0, theta1


# 8. Write the function (2 points). Linear deck, slide 10
def closed_form(xs: list[float], ys: list[float]) -> tuple[float, float]:
    """Return the (θ₀, θ₁) with the lowest cost J, without descent. The xs are not all equal.

    Do not change the lists that you are given.
    closed_form([0, 1, 2], [1, 3, 5]) returns [1.0, 2.0]
    """
    N = len(xs)
    sum_x, sum_y = sum(xs), sum(ys)
    sum_xx = sum(x * x for x in xs)
    sum_yx = sum(y * x for x, y in zip(xs, ys))
    theta1 = (N * sum_yx - sum_x * sum_y) / (N * sum_xx - sum_x**2)
    theta0 = (sum_y - theta1 * sum_x) / N
    return theta0, theta1


# 9. Work it by hand (1 point). Linear deck, slide 10
def closed_form_by_hand():
    """Give [θ₀, θ₁] of the best line through the points with x = [1, 2, 3] and y = [2, 3, 7].

    Round to 2 decimal places, and answer in the form: return [<number>, <number>]
    """
    return [-1.0, 2.5]


# 10. Find the bug (2 points). Linear deck, slide 10
def timestamp_slope(xs: list[float], ys: list[float]) -> float:
    """Return the slope θ₁ of the best line, even when the xs are as large as timestamps.

    This function has one bug. Find it and fix it.
    Do not change the lists that you are given.
    timestamp_slope([1700000000.0, 1700000001.0, 1700000002.0, 1700000003.0], [1, 3, 5, 7])
    returns 2.0
    """
    N = len(xs)
    xs = [x - xs[0] for x in xs]
    numerator = N * sum(y * x for x, y in zip(xs, ys)) - sum(xs) * sum(ys)
    denominator = N * sum(x * x for x in xs) - sum(xs) ** 2
    return numerator / denominator


# 11. Write the function (1 point). Linear deck, slide 11
def dot(a: list[float], b: list[float]) -> float:
    """Return aᵀb, for two vectors of the same length. Then h_θ(x) is dot(theta, x).

    Do not change the lists that you are given.
    dot([1, 2, 3], [4, 5, 6]) returns 32
    """
    return sum(a[i] * b[i] for i in range(len(a)))


# 12. Write the function (1 point). Linear deck, slides 11–12
def design_matrix(rows: list[list[float]]) -> list[list[float]]:
    """Return X: the rows, each with x₀ = 1 in front. From here on, every X has that column.

    Do not change the lists that you are given.
    design_matrix([[2, 3], [4, 5]]) returns [[1, 2, 3], [1, 4, 5]]
    """
    return [[1] + row for row in rows]


# 13. Write the function (1 point). Linear deck, slide 12
def predictions(theta: list[float], X: list[list[float]]) -> list[float]:
    """Return ŷ = Xθ: a list with the prediction for each row. X has the column of ones.

    Do not change the lists that you are given.
    You can call: dot.
    predictions([1, 2], [[1, 3], [1, 4]]) returns [7, 9]
    """
    return [dot(theta, x) for x in X]


# 14. Write the function (2 points). Linear deck, slides 11 and 13
def squared_error_cost(theta: list[float], X: list[list[float]], y: list[float]) -> float:
    """Return J(θ): half the mean of the squared errors. X has the column of ones.

    Do not change the lists that you are given.
    You can call: dot.
    squared_error_cost([0, 1], [[1, 1], [1, 2]], [2, 5]) returns 2.5
    """
    N = len(X)
    total = 0.0
    for i in range(N):
        total += (dot(theta, X[i]) - y[i]) ** 2
    return total / (2 * N)


# 15. Write the function (1 point). Linear deck, slide 13
def transpose(A: list[list[float]]) -> list[list[float]]:
    """Return Aᵀ: the columns of A, as rows. A may be any shape.

    Do not change the lists that you are given.
    transpose([[1, 2], [3, 4], [5, 6]]) returns [[1, 3, 5], [2, 4, 6]]
    """
    return [[row[j] for row in A] for j in range(len(A[0]))]


# 16. Write the function (2 points). Linear deck, slide 14
def squared_error_gradient(theta: list[float], X: list[list[float]], y: list[float]) -> list[float]:
    """Return the gradient of J: a list with ∂J/∂θⱼ for each weight. X has the column of ones.

    Do not change the lists that you are given.
    You can call: dot, transpose.
    squared_error_gradient([0, 1], [[1, 1], [1, 2]], [2, 5]) returns [-2.0, -3.5]
    """
    N = len(X)
    errors = [dot(theta, X[i]) - y[i] for i in range(N)]
    return [dot(errors, column) / N for column in transpose(X)]


# 17. Write the function (3 points). Linear deck, slide 14
def solve(A: list[list[float]], b: list[float]) -> list[float]:
    """Return the x for which Ax = b, by Gaussian elimination.

    A is square, and there is one solution. A pivot may be 0, so you will have to swap rows.

    Do not change the lists that you are given.
    solve([[0, 1], [2, 1]], [2, 4]) returns [1.0, 2.0]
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


# 18. Write the function (2 points). Linear deck, slide 14
def normal_equations(X: list[list[float]], y: list[float]) -> list[float]:
    """Return the θ with the lowest cost J. X has the column of ones, and independent columns.

    Do not change the lists that you are given.
    You can call: dot, transpose, solve.
    normal_equations([[1, 0], [1, 1], [1, 2]], [1, 3, 5]) returns [1.0, 2.0]
    """
    columns = transpose(X)
    XtX = [[dot(a, b) for b in columns] for a in columns]
    Xty = [dot(a, y) for a in columns]
    return solve(XtX, Xty)


# 19. Write the function (2 points). Linear deck, slides 14–15
def gradient_descent(X: list[list[float]], y: list[float], alpha: float, steps: int) -> list[float]:
    """Start from θ = 0, take exactly `steps` steps of gradient descent on J, and return θ.

    Do not change the lists that you are given.
    You can call: squared_error_gradient.
    gradient_descent([[1, 0], [1, 1]], [1, 3], 1, 2) returns [1.25, 1.25]
    """
    theta = [0.0] * len(X[0])
    for _ in range(steps):
        gradient = squared_error_gradient(theta, X, y)
        theta = [theta[j] - alpha * gradient[j] for j in range(len(theta))]
    return theta


# 20. Work it by hand (1 point). Linear deck, slide 15
def largest_step_by_hand():
    """Above which step size α does gradient descent on J diverge?

    The model is h(x) = θx, with no intercept, and the inputs are x = [1, 2, 4].

    Round to 3 decimal places, and answer in the form: return <number>
    """
    return 0.286


# 21. Write the function (1 point). Logistic deck, "Sigmoid function"
def sigmoid(u: float) -> float:
    """Return σ(u), the smooth step from 0 to 1. Here u is between −10 and 10.

    sigmoid(2) returns about 0.8808
    """
    return 1 / (1 + math.exp(-u))


# 22. Write the function (1 point). Logistic deck, "Meaning of the sigmoid function"
def logistic_hypothesis(w: list[float], x: list[float]) -> float:
    """Return h(x; w), the probability that y = 1. x[0] is the constant 1.

    Do not change the lists that you are given.
    You can call: dot, sigmoid.
    logistic_hypothesis([0, 1], [1, 2]) returns about 0.8808
    """
    return sigmoid(dot(w, x))


# 23. Write the function (1 point). Logistic deck, "Check your understanding"
def label_probability(w: list[float], x: list[float], y: int) -> float:
    """Return P(y | x; w), for a label y that is 0 or 1. x[0] is the constant 1.

    Do not change the lists that you are given.
    You can call: logistic_hypothesis.
    label_probability([0, 1], [1, 2], 0) returns about 0.1192
    """
    h = logistic_hypothesis(w, x)
    return h**y * (1 - h) ** (1 - y)


# 24. Work it by hand (1 point). Logistic deck, "Worked example"
def worked_example():
    """With w = [-1, 1, 1], what is the probability that y = 1 at x₁ = 2, x₂ = 0.5?

    Round to 3 decimal places, and answer in the form: return <number>
    """
    return 0.818


# 25. Find the bug (1 point). Logistic deck, "Worked example"
def logistic_predict(w: list[float], x: list[float]) -> int:
    """Return the label: 1 if h(x; w) is above 0.5, and otherwise 0. x[0] is the constant 1.

    This function has one bug. Find it and fix it.
    Do not change the lists that you are given.
    logistic_predict([-1, 1, 1], [1, 1, 1]) returns 1
    """
    u = sum(w[i] * x[i] for i in range(len(w)))
    return 1 if u > 0 else 0


# 26. Write the function (1 point). Logistic deck, "Worked example"
def decision_boundary(w: list[float], x1: float) -> float:
    """Return the x₂ that puts (x₁, x₂) on the decision boundary. w is [w₀, w₁, w₂], w₂ ≠ 0.

    Do not change the lists that you are given.
    decision_boundary([-1, 1, 1], 0.25) returns 0.75
    """
    return -(w[0] + w[1] * x1) / w[2]


# 27. Write the function (2 points). Logistic deck, "Writing the cost function in a single line"
def cross_entropy(w: list[float], X: list[list[float]], y: list[int]) -> float:
    """Return g(w): the mean cross-entropy of the examples, in natural logs.

    X has the column of ones, each label is 0 or 1, and wᵀx is between −10 and 10.

    Do not change the lists that you are given.
    You can call: logistic_hypothesis.
    cross_entropy([0, 1], [[1, 1], [1, 2]], [0, 1]) returns about 0.7201
    """
    N = len(X)
    total = 0.0
    for n in range(N):
        h = logistic_hypothesis(w, X[n])
        total += y[n] * math.log(h) + (1 - y[n]) * math.log(1 - h)
    return -total / N


# 28. Write the function (2 points). Logistic deck, "Learning algorithm by gradient descent"
def logistic_gradient(w: list[float], X: list[list[float]], y: list[int]) -> list[float]:
    """Return the gradient of the mean cost g, over all the examples. X has the column of ones.

    Do not change the lists that you are given.
    You can call: logistic_hypothesis.
    logistic_gradient([0, 0], [[1, 4], [1, 2]], [1, 0]) returns [0.0, -0.5]
    """
    N = len(X)
    gradient = [0.0] * len(w)
    for n in range(N):
        h = logistic_hypothesis(w, X[n])
        for i in range(len(w)):
            gradient[i] -= (y[n] - h) * X[n][i] / N
    return gradient


# 29. Work it by hand (1 point). Logistic deck, "Learning algorithm"
def logistic_update_by_hand():
    """Give the weights after the learning rule has seen one example.

    Start from w = [1, -1, 0.5], with x = [1, 2, 2] (x₀ comes first), y = 0 and α = 0.2.

    Round to 3 decimal places, and answer in the form: return [<number>, <number>, <number>]
    """
    return [0.9, -1.2, 0.3]


# 30. Find the bug (1 point). Logistic deck, "Learning algorithm", second slide
def logistic_update(w: list[float], x: list[float], y: int, alpha: float) -> list[float]:
    """Return w + α (y − h(x; w)) x: the weights after one example. x[0] is the constant 1.

    This function has one bug. Find it and fix it.
    Do not change the lists that you are given.
    logistic_update([0, 0, 0], [1, 1, 1], 1, 1) returns [0.5, 0.5, 0.5]
    """
    w = list(w)
    h = 1 / (1 + math.exp(-sum(wj * xj for wj, xj in zip(w, x))))
    for i in range(len(w)):
        w[i] = w[i] + alpha * (y - h) * x[i]
    return w


# 31. Write the function (2 points). Logistic deck, "Learning algorithm"
def logistic_epoch(w: list[float], X: list[list[float]], y: list[int], alpha: float) -> list[float]:
    """Return the weights after one pass of the learning rule over the examples, in order.

    Update the weights after each example. Compute h once for each example, before any weight
    changes, although the slide writes it on every line. X has the column of ones.

    Do not change the lists that you are given.
    You can call: logistic_hypothesis.
    logistic_epoch([0, 0, 0], [[1, 1, 1]], [1], 1) returns [0.5, 0.5, 0.5]
    """
    new = list(w)
    for n in range(len(X)):
        h = logistic_hypothesis(new, X[n])
        for i in range(len(w)):
            new[i] += alpha * (y[n] - h) * X[n][i]
    return new


# 32. Write the function (1 point). Logistic deck, "Learning algorithm"
def logistic_fit(X: list[list[float]], y: list[int], alpha: float, passes: int) -> list[float]:
    """Start from w = 0, make exactly `passes` passes of the learning rule, and return w.

    The slide says "while not converged", but on separable classes, like those of the example, the
    weights grow for ever. Try it with more passes.

    Do not change the lists that you are given.
    You can call: logistic_epoch.
    logistic_fit([[1, -1], [1, 1]], [0, 1], 1, 2) returns about [0.0, 1.5379]
    """
    w = [0.0] * len(X[0])
    for _ in range(passes):
        w = logistic_epoch(w, X, y, alpha)
    return w


# 33. Write the function (2 points). Beyond the logistic deck, "Sigmoid function"
def stable_sigmoid(u: float) -> float:
    """Return σ(u) for any u, however far from 0, without an OverflowError.

    stable_sigmoid(-1000) returns 0.0
    """
    if u >= 0:
        return 1 / (1 + math.exp(-u))
    return math.exp(u) / (math.exp(u) + 1)


# 34. Write the function (2 points). Beyond the logistic deck, "Logistic cost function"
def stable_example_cost(u: float, y: int) -> float:
    """Return one example's cost, −log h if y = 1 and −log(1 − h) if y = 0, where h = σ(u).

    It must be right for any u, even where h rounds to 0 or 1. Clipping h is not enough.

    stable_example_cost(100, 0) returns 100.0
    """
    t = -u if y == 1 else u
    return max(t, 0) + math.log(1 + math.exp(-abs(t)))


# 35. Write the function (2 points). Logistic deck, "Extensions"
def polynomial_features(x1: float, x2: float, degree: int) -> list[float]:
    """Return every product of x₁ and x₂ up to this degree, which may be 0.

    The order is 1, x₁, x₂, x₁², x₁x₂, x₂², x₁³, x₁²x₂, and so on.

    polynomial_features(2, 3, 2) returns [1, 2, 3, 4, 6, 9]
    """
    return [x1 ** (k - j) * x2**j for k in range(degree + 1) for j in range(k + 1)]


# 36. Write the function (2 points). Logistic deck, "Extensions"
def softmax(u: list[float]) -> list[float]:
    """Turn a score for each class into a probability for each. Scores may reach ±1000.

    Do not change the lists that you are given.
    softmax([0, 1, 2]) returns about [0.09, 0.2447, 0.6652]
    """
    top = max(u)
    powers = [math.exp(score - top) for score in u]
    return [power / sum(powers) for power in powers]
