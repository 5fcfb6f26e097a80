"""A line through points: one input, two weights. Linear deck, slides 9–10."""

from . import checks, descent


def hypothesis(theta0: float, theta1: float, x: float) -> float:
    """Return the line's prediction at x. Slide 9.

    >>> hypothesis(1, 2, x=3)
    7
    """
    # h_θ(x) = θ₀ + θ₁x
    return theta0 + theta1 * x


def cost(theta0: float, theta1: float, xs: list[float], ys: list[float]) -> float:
    """Return half the mean squared error of the line on the points. Slide 9.

    >>> cost(0, 1, xs=[1, 2], ys=[2, 5])
    2.5
    """
    checks.require_points(xs, ys)
    N = len(xs)
    # J(θ₀, θ₁) = 1/(2N) Σᵢ (h_θ(x⁽ⁱ⁾) − y⁽ⁱ⁾)²
    total: float = 0
    for i in range(N):
        error = hypothesis(theta0, theta1, xs[i]) - ys[i]
        total += error * error
    return total / (2 * N)


def partial_theta0(theta0: float, theta1: float, xs: list[float], ys: list[float]) -> float:
    """Return the partial derivative of the cost J with respect to θ₀. Slide 9.

    >>> partial_theta0(0, 1, xs=[1, 2], ys=[2, 5])
    -2.0
    """
    checks.require_points(xs, ys)
    N = len(xs)
    # ∂J/∂θ₀ = 1/N Σᵢ (h_θ(x⁽ⁱ⁾) − y⁽ⁱ⁾)
    total: float = 0
    for i in range(N):
        total += hypothesis(theta0, theta1, xs[i]) - ys[i]
    return total / N


def partial_theta1(theta0: float, theta1: float, xs: list[float], ys: list[float]) -> float:
    """Return the partial derivative of the cost J with respect to θ₁. Slide 9.

    >>> partial_theta1(0, 1, xs=[1, 2], ys=[2, 5])
    -3.5
    """
    checks.require_points(xs, ys)
    N = len(xs)
    # ∂J/∂θ₁ = 1/N Σᵢ (h_θ(x⁽ⁱ⁾) − y⁽ⁱ⁾) x⁽ⁱ⁾
    total: float = 0
    for i in range(N):
        total += (hypothesis(theta0, theta1, xs[i]) - ys[i]) * xs[i]
    return total / N


def gradient(theta0: float, theta1: float, xs: list[float], ys: list[float]) -> tuple[float, float]:
    """Return both partial derivatives of the cost, at the same θ. Slide 9.

    >>> gradient(0, 1, xs=[1, 2], ys=[2, 5])
    (-2.0, -3.5)
    """
    return partial_theta0(theta0, theta1, xs, ys), partial_theta1(theta0, theta1, xs, ys)


def update(
    theta0: float, theta1: float, xs: list[float], ys: list[float], alpha: float
) -> tuple[float, float]:
    """Return (θ₀, θ₁) after one gradient descent step of size α. Slide 9.

    >>> update(0, 1, xs=[1, 2], ys=[2, 5], alpha=0.5)
    (1.0, 2.75)
    """
    slope0, slope1 = gradient(theta0, theta1, xs, ys)  # both, before either weight moves
    # θ₀ = θ₀ − α ∂J/∂θ₀
    theta0 = theta0 - alpha * slope0
    # θ₁ = θ₁ − α ∂J/∂θ₁
    theta1 = theta1 - alpha * slope1
    return theta0, theta1


def gradient_descent(
    xs: list[float], ys: list[float], alpha: float, max_steps: int = descent.MAX_STEPS
) -> tuple[float, float]:
    """Return the (θ₀, θ₁) that updates reach from 0, once the gradient is almost zero. Slide 9.

    >>> [round(theta, 6) for theta in gradient_descent([0, 1, 2], [1, 3, 5], alpha=0.5)]
    [1.0, 2.0]
    """
    checks.require_line_descent_inputs(xs, ys, alpha)
    theta0: float = 0
    theta1: float = 0
    for _ in range(max_steps):
        theta0, theta1 = update(theta0, theta1, xs, ys, alpha)
        checks.require_no_divergence(cost(theta0, theta1, xs, ys), cost(0, 0, xs, ys))
        if has_converged(theta0, theta1, xs, ys):
            break
    checks.require_convergence(has_converged(theta0, theta1, xs, ys), max_steps)
    return theta0, theta1


def has_converged(theta0: float, theta1: float, xs: list[float], ys: list[float]) -> bool:
    """Whether both partial derivatives are almost zero. The deck gives no stopping rule.

    >>> has_converged(1, 2, xs=[0, 1], ys=[1, 3]), has_converged(1, 1, xs=[0, 1], ys=[1, 3])
    (True, False)
    """
    slope0, slope1 = gradient(theta0, theta1, xs, ys)
    X = [[1, x] for x in xs]
    return descent.is_flat([slope0, slope1], descent.tolerances(X, ys))


def sums(xs: list[float], ys: list[float]) -> tuple[int, float, float, float, float]:
    """Return N, Σx, Σy, Σx² and Σyx, which the closed form uses. Slide 10.

    >>> sums([0, 1, 2], [1, 3, 5])
    (3, 3, 9, 5, 13)
    """
    checks.require_points(xs, ys)
    N = len(xs)
    sum_x: float = 0
    sum_y: float = 0
    sum_xx: float = 0
    sum_yx: float = 0
    for i in range(N):
        sum_x += xs[i]
        sum_y += ys[i]
        sum_xx += xs[i] * xs[i]
        sum_yx += ys[i] * xs[i]
    return N, sum_x, sum_y, sum_xx, sum_yx


def closed_form(xs: list[float], ys: list[float]) -> tuple[float, float]:
    """Return the least-squares (θ₀, θ₁), at which both partial derivatives are zero. Slide 10.

    >>> closed_form([0, 1, 2], [1, 3, 5])
    (1.0, 2.0)
    """
    N, sum_x, sum_y, sum_xx, sum_yx = sums(xs, ys)
    # θ₁ = (N Σ y⁽ⁱ⁾x⁽ⁱ⁾ − Σ x⁽ⁱ⁾ Σ y⁽ⁱ⁾) / (N Σ (x⁽ⁱ⁾)² − (Σ x⁽ⁱ⁾)²)
    numerator = N * sum_yx - sum_x * sum_y
    denominator = N * sum_xx - sum_x * sum_x
    checks.require_accurate_slope(xs, ys, denominator)
    theta1 = numerator / denominator
    # θ₀ = 1/N (Σ y⁽ⁱ⁾ − θ₁ Σ x⁽ⁱ⁾)
    theta0 = (sum_y - theta1 * sum_x) / N
    return theta0, theta1
