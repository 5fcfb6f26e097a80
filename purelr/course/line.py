"""Exercises on linear regression with one input. Linear deck, slides 9–10."""

# Students read these solutions, and their text seeds hidden cases, so zip has no `strict`.
# ruff: noqa: B905

from purelr.grading import Mistake, by_hand, exercise, find_the_bug

from . import draw

MISSING_HALF = "Your result is twice the cost. Divide by 2N, not by N."
SUM_NOT_MEAN = "You compute the sum over the examples, not the mean. Divide by N."
UPHILL = "Your step goes the wrong way, so the cost rises. Subtract α times the gradient."
RESIDUAL = "Your result has the wrong sign. In this deck the error is h − y, not y − h."
CARET = "You use ^ for a power. In Python a power is written with **, as in x**2."
SWAPPED = "Your two numbers are right, but swapped. The one for θ₀ comes first."


@exercise(
    slide="Linear deck, slide 9",
    lesson="line",
    examples=[(1, 2, 3)],
    cases=lambda rng: tuple(draw.vector(rng, 3, 5)),
    hints=["θ₀ is the height at x = 0, and θ₁ is the slope.", "h_θ(x) = θ₀ + θ₁x"],
    mistakes=[
        Mistake(
            "weights-swapped",
            "You compute θ₀x + θ₁, so the weights are swapped. θ₀ is the intercept, and θ₁ "
            "multiplies x.",
            {"theta0 + theta1 * x": "theta0 * x + theta1"},
        ),
        Mistake("no-intercept", "You leave out the intercept. Add θ₀.", {"theta0 + ": ""}),
    ],
)
def line_hypothesis(theta0: float, theta1: float, x: float) -> float:
    """Return the prediction at x of the line with intercept θ₀ and slope θ₁."""
    return theta0 + theta1 * x


@exercise(
    slide="Linear deck, slide 9",
    lesson="line",
    examples=[(0, 1, [1, 2], [2, 5]), (0, 1, [1, 2, 2], [2, 5, 2])],
    cases=draw.line_and_points,
    hints=[
        "An error is the prediction at xs[i] minus ys[i].",
        "Add up the squared errors in a loop. Divide once, after the loop.",
        "J(θ₀, θ₁) = 1/(2N) Σᵢ (h_θ(x⁽ⁱ⁾) − y⁽ⁱ⁾)²",
    ],
    mistakes=[
        Mistake("missing-half", MISSING_HALF, {"(2 * N)": "N"}),
        Mistake("sum-not-mean", SUM_NOT_MEAN, {"(2 * N)": "2"}, {"(2 * N)": "1"}),
        Mistake(
            "missing-brackets",
            "You compute total / 2 * N, which multiplies by N. Write total / (2 * N).",
            {"(2 * N)": "2 * N"},
        ),
        Mistake(
            "not-squared",
            "You add the errors without squaring them. Square each error, and then add.",
            {"error**2": "error"},
            {"error**2": "abs(error)"},
        ),
        Mistake("caret-for-power", CARET, {"**": "^"}),
        Mistake(
            "first-example-skipped",
            "You leave out the first example. The slide counts from 1, but Python counts from 0.",
            {"range(N)": "range(1, N)"},
        ),
        Mistake(
            "last-example-only",
            "Your result uses only the last example. Add each example to the total with +=, "
            "inside the loop.",
            {"total +=": "total ="},
        ),
        Mistake(
            "returns-inside-loop",
            "Your result uses only the first example. Is your return inside the loop? It belongs "
            "after the loop.",
            {"range(N)": "range(1)"},
        ),
    ],
)
def line_cost(theta0: float, theta1: float, xs: list[float], ys: list[float]) -> float:
    """Return J(θ₀, θ₁): half the mean of the line's squared errors on the points (xs, ys)."""
    N = len(xs)
    total = 0.0
    for i in range(N):
        error = line_hypothesis(theta0, theta1, xs[i]) - ys[i]
        total += error**2
    return total / (2 * N)


@exercise(
    points=2,
    slide="Linear deck, slide 9",
    lesson="gradient",
    examples=[(0, 1, [1, 2], [2, 5]), (0, 1, [1, 2, 2], [2, 5, 2])],
    cases=draw.line_and_points,
    hints=[
        "Differentiate one squared error with the chain rule. The 2 from the square cancels the ½.",
        "The two partial derivatives differ by one factor. In h, what is θ₁ multiplied by?",
        "∂J/∂θ₀ = 1/N Σᵢ (h_θ(x⁽ⁱ⁾) − y⁽ⁱ⁾) and ∂J/∂θ₁ = 1/N Σᵢ (h_θ(x⁽ⁱ⁾) − y⁽ⁱ⁾) x⁽ⁱ⁾",
    ],
    mistakes=[
        Mistake("sign-flipped", RESIDUAL, {"+= error": "-= error"}),
        Mistake("sum-not-mean", SUM_NOT_MEAN, {" / N": ""}),
        Mistake("outputs-swapped", SWAPPED, {"total0 / N, total1 / N": "total1 / N, total0 / N"}),
        Mistake(
            "half-kept",
            "Your result is half the gradient. Divide by N, not by 2N: the 2 from the square "
            "cancels the ½ in J.",
            {" / N": " / (2 * N)"},
        ),
        Mistake(
            "missing-x",
            "Your two values are the same. For θ₁, multiply each error by its x.",
            {"error * xs[i]": "error"},
        ),
    ],
)
def line_gradient(
    theta0: float, theta1: float, xs: list[float], ys: list[float]
) -> tuple[float, float]:
    """Return the two partial derivatives of the cost J: (∂J/∂θ₀, ∂J/∂θ₁)."""
    N = len(xs)
    total0 = total1 = 0.0
    for i in range(N):
        error = line_hypothesis(theta0, theta1, xs[i]) - ys[i]
        total0 += error
        total1 += error * xs[i]
    return total0 / N, total1 / N


@by_hand(
    places=2,
    slide="Linear deck, slide 9",
    lesson="gradient",
    examples=[([1, 3], [2, 8], 0.1)],
    hints=[
        "At θ = (0, 0) every prediction is 0, so each error is −y.",
        "Compute both partial derivatives first. Then θⱼ = θⱼ − α ∂J/∂θⱼ.",
    ],
    mistakes=[
        Mistake("sign-flipped", UPHILL, {"-alpha": "alpha"}),
        Mistake("sum-not-mean", SUM_NOT_MEAN, {"-alpha": "-alpha * len(xs)"}),
    ],
)
def line_step_by_hand(xs: list[float], ys: list[float], alpha: float) -> list[float]:
    """Take one step of gradient descent on J from θ₀ = θ₁ = 0, and give the new [θ₀, θ₁].

    The points have x = {xs} and y = {ys}, and α = {alpha}.
    """
    return [-alpha * partial for partial in line_gradient(0, 0, xs, ys)]


@find_the_bug(
    {
        "    theta1 = theta1 -": (
            "    errors = [theta0 + theta1 * xs[i] - ys[i] for i in range(N)]\n"
            "    theta1 = theta1 -"
        )
    },
    slide="Linear deck, slide 9",
    lesson="gradient",
    examples=[(0, 1, [1, 2], [2, 5], 0.5)],
    cases=lambda rng: (*draw.line_and_points(rng), draw.step_size(rng)),
    hints=[
        "θ₀ is right. Which values have already changed when θ₁ is updated?",
        "Both partial derivatives must use the old weights. Compute the errors once, before "
        "any weight changes.",
    ],
    mistakes=[Mistake("sign-flipped", UPHILL, {"- alpha": "+ alpha"})],
)
def line_step(
    theta0: float, theta1: float, xs: list[float], ys: list[float], alpha: float
) -> tuple[float, float]:
    """Return (θ₀, θ₁) after one step of gradient descent on J, with step size α."""
    N = len(xs)
    errors = [theta0 + theta1 * xs[i] - ys[i] for i in range(N)]
    theta0 = theta0 - alpha * sum(errors) / N
    theta1 = theta1 - alpha * sum(errors[i] * xs[i] for i in range(N)) / N
    return theta0, theta1


@exercise(
    points=2,
    slide="Linear deck, slide 10",
    lesson="closed-form",
    examples=[([0, 1, 2], [1, 3, 5]), ([0, 1, 1], [1, 1, 4])],
    cases=draw.points,
    hints=[
        "You need only N and four sums: Σx, Σy, Σx² and Σyx.",
        "Find θ₁ first, because the formula for θ₀ uses it.",
        "θ₁ = (N Σyx − Σx Σy) / (N Σx² − (Σx)²) and θ₀ = (Σy − θ₁ Σx) / N",
    ],
    mistakes=[
        Mistake("outputs-swapped", SWAPPED, {"return theta0, theta1": "return theta1, theta0"}),
        Mistake(
            "missing-n",
            "An N is missing from your formula for θ₁. N multiplies both Σyx and Σx².",
            {"N * ": ""},
            {"N * sum_yx": "sum_yx"},
            {"N * sum_xx": "sum_xx"},
        ),
        Mistake(
            "square-of-sum",
            "You mix up Σx² and (Σx)². For Σx², square each x and then add. For (Σx)², add first "
            "and then square.",
            {"sum_x**2": "sum_xx"},
            {"N * sum_xx": "N * sum_x**2"},
            {"N * sum_xx - sum_x**2": "N * sum_x**2 - sum_xx"},
        ),
        Mistake(
            "intercept-not-mean",
            "Your θ₁ is right, but not θ₀. Divide all of (Σy − θ₁ Σx) by N.",
            {"sum_x) / N": "sum_x)"},
            {"(sum_y - theta1 * sum_x) / N": "sum_y - theta1 * sum_x / N"},
            {"(sum_y - theta1 * sum_x) / N": "sum_y / N - theta1 * sum_x"},
        ),
    ],
)
def closed_form(xs: list[float], ys: list[float]) -> tuple[float, float]:
    """Return the (θ₀, θ₁) with the lowest cost J, without descent. The xs are not all equal."""
    N = len(xs)
    sum_x, sum_y = sum(xs), sum(ys)
    sum_xx = sum(x * x for x in xs)
    sum_yx = sum(y * x for x, y in zip(xs, ys))
    theta1 = (N * sum_yx - sum_x * sum_y) / (N * sum_xx - sum_x**2)
    theta0 = (sum_y - theta1 * sum_x) / N
    return theta0, theta1


@by_hand(
    places=2,
    slide="Linear deck, slide 10",
    lesson="closed-form",
    examples=[([1, 2, 3], [2, 3, 7])],
    hints=[
        "Make a table with the columns x, y, x² and yx, and add up each column.",
        "θ₁ = (N Σyx − Σx Σy) / (N Σx² − (Σx)²) and θ₀ = (Σy − θ₁ Σx) / N",
    ],
    mistakes=[Mistake("outputs-swapped", SWAPPED, {"(xs, ys)": "(xs, ys)[::-1]"})],
)
def closed_form_by_hand(xs: list[float], ys: list[float]) -> tuple[float, float]:
    """Give [θ₀, θ₁] of the best line through the points with x = {xs} and y = {ys}."""
    return closed_form(xs, ys)


@find_the_bug(
    {"    xs = [x - xs[0] for x in xs]\n": ""},
    points=2,
    slide="Linear deck, slide 10",
    lesson="closed-form",
    examples=[([1700000000.0, 1700000001.0, 1700000002.0, 1700000003.0], [1, 3, 5, 7])],
    cases=lambda rng: rng.choice([draw.points, draw.timestamps])(rng),
    relative=1e-5,
    absolute=1e-6,
    hints=[
        "The algebra is right. Print the two terms of the denominator, and their difference.",
        "A float keeps about 16 digits. These two terms are equal in all 16, so their "
        "difference is lost.",
        "Moving all the points sideways does not change the slope. Subtract xs[0] from every x.",
    ],
)
def timestamp_slope(xs: list[float], ys: list[float]) -> float:
    """Return the slope θ₁ of the best line, even when the xs are as large as timestamps."""
    N = len(xs)
    xs = [x - xs[0] for x in xs]
    numerator = N * sum(y * x for x, y in zip(xs, ys)) - sum(xs) * sum(ys)
    denominator = N * sum(x * x for x in xs) - sum(xs) ** 2
    return numerator / denominator
