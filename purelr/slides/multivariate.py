"""Linear regression on d inputs. Linear deck, slides 11–15."""

from . import checks, descent
from .elimination import solve
from .vectors import dot, matrix_vector, transpose


def design_matrix(rows: list[list[float]]) -> list[list[float]]:
    """Return the design matrix X: each of `rows`, with x₀ = 1 in front. Slides 11–12.

    >>> design_matrix([[2, 3], [4, 5]])
    [[1, 2, 3], [1, 4, 5]]
    """
    checks.require_matrix(rows)
    return [[1] + list(row) for row in rows]


def hypothesis(theta: list[float], x: list[float]) -> float:
    """Return the prediction for one input x. Slide 11.

    >>> hypothesis([1, 2, 3], x=[1, 10, 100])
    321
    """
    # h_θ(x) = θ₀ + θ₁x₁ + … + θ_d x_d = θᵀx
    return dot(theta, x)


def predictions(theta: list[float], X: list[list[float]]) -> list[float]:
    """Return the prediction for each row of X. Slide 12, equation 2.

    >>> predictions([0, 1], X=[[1, 1], [1, 2]])
    [1, 2]
    """
    # ŷ = Xθ
    return matrix_vector(X, theta)


def cost(theta: list[float], X: list[list[float]], y: list[float]) -> float:
    """Return half the mean squared error. Slide 11, equation 1; the first form of equation 3.

    >>> cost([0, 1], X=[[1, 1], [1, 2]], y=[2, 5])
    2.5
    """
    checks.require_examples(X, y)
    N = len(X)
    # J(θ) = 1/(2N) Σᵢ (θᵀx⁽ⁱ⁾ − y⁽ⁱ⁾)²
    total: float = 0
    for i in range(N):
        error = hypothesis(theta, X[i]) - y[i]
        total += error * error
    return total / (2 * N)


def cost_as_norm(theta: list[float], X: list[list[float]], y: list[float]) -> float:
    """Return the same value as `cost`, computed as a squared norm. Slide 13, equation 3.

    >>> cost_as_norm([0, 1], X=[[1, 1], [1, 2]], y=[2, 5])
    2.5
    """
    checks.require_examples(X, y)
    N = len(X)
    y_hat = predictions(theta, X)
    errors = [y_hat[i] - y[i] for i in range(N)]
    # J(θ) = 1/(2N) ‖ŷ − y‖²
    return dot(errors, errors) / (2 * N)


def normal_sums(X: list[list[float]], y: list[float]) -> tuple[list[list[float]], list[float]]:
    """Return XᵀX and Xᵀy, the two sides of the normal equations. Slides 13–14.

    Their entries are the dot products of the columns of X with each other, and with y.

    >>> normal_sums(X=[[1, 1], [1, 2]], y=[2, 5])
    ([[2, 3], [3, 5]], [7, 12])
    """
    checks.require_examples(X, y)
    Xt = transpose(X)
    XtX = [matrix_vector(Xt, column) for column in Xt]
    Xty = matrix_vector(Xt, y)
    return XtX, Xty


def cost_expanded(theta: list[float], X: list[list[float]], y: list[float]) -> float:
    """Return the same value as `cost`, computed from the expanded square. Slide 13, equation 3.

    >>> cost_expanded([0, 1], X=[[1, 1], [1, 2]], y=[2, 5])
    2.5
    """
    N = len(X)
    XtX, Xty = normal_sums(X, y)
    # J(θ) = 1/(2N) (θᵀ(XᵀX)θ − 2(Xᵀy)ᵀθ + yᵀy)
    total = dot(theta, matrix_vector(XtX, theta)) - 2 * dot(Xty, theta) + dot(y, y)
    checks.require_accurate_cost(total, theta, XtX, y)
    return total / (2 * N)


def gradient(theta: list[float], X: list[list[float]], y: list[float]) -> list[float]:
    """Return the gradient of the cost, computed one component at a time. Slide 14.

    >>> gradient([0, 1], X=[[1, 1], [1, 2]], y=[2, 5])
    [-2.0, -3.5]
    """
    checks.require_examples(X, y)
    N = len(X)
    errors = [hypothesis(theta, X[i]) - y[i] for i in range(N)]
    partials = []
    for j in range(len(theta)):
        # ∂J/∂θⱼ = 1/N Σᵢ (h_θ(x⁽ⁱ⁾) − y⁽ⁱ⁾) xⱼ⁽ⁱ⁾
        total: float = 0
        for i in range(N):
            total += errors[i] * X[i][j]
        partials.append(total / N)
    return partials


def gradient_matrix_form(theta: list[float], X: list[list[float]], y: list[float]) -> list[float]:
    """Return the same vector as `gradient`, computed from XᵀX and Xᵀy. Slide 14.

    >>> gradient_matrix_form([0, 1], X=[[1, 1], [1, 2]], y=[2, 5])
    [-2.0, -3.5]
    """
    N = len(X)
    XtX, Xty = normal_sums(X, y)
    XtX_theta = matrix_vector(XtX, theta)
    # ∇J = 1/(2N) (2XᵀXθ − 2Xᵀy)
    return [(2 * XtX_theta[j] - 2 * Xty[j]) / (2 * N) for j in range(len(theta))]


def normal_equations(X: list[list[float]], y: list[float]) -> list[float]:
    """Return the least-squares θ, at which the gradient is zero. Slide 14, equation 4.

    The slide writes θ = (XᵀX)⁻¹Xᵀy. Solving the system gives that θ with less work and rounding.

    >>> normal_equations(X=[[1, 0], [1, 1], [1, 2]], y=[1, 3, 5])
    [1.0, 2.0]
    """
    XtX, Xty = normal_sums(X, y)
    # XᵀXθ = Xᵀy
    return solve(XtX, Xty)


def gradient_descent(
    X: list[list[float]], y: list[float], alpha: float, max_steps: int = descent.MAX_STEPS
) -> list[float]:
    """Return the θ that steps of size α reach from 0, once the gradient is almost 0. Slides 14–15.

    >>> [round(theta, 6) for theta in gradient_descent([[1, 0], [1, 1]], [1, 3], alpha=1)]
    [1.0, 2.0]
    """
    checks.require_descent_inputs(X, y, alpha)
    tolerance = descent.tolerances(X, y)
    theta: list[float] = [0] * len(X[0])
    slopes = gradient(theta, X, y)
    for _ in range(max_steps):
        # θ = θ − α∇J
        theta = descent.step(theta, slopes, alpha)
        checks.require_no_divergence(cost(theta, X, y), cost([0] * len(theta), X, y))
        slopes = gradient(theta, X, y)
        if descent.is_flat(slopes, tolerance):
            break
    checks.require_convergence(descent.is_flat(slopes, tolerance), max_steps)
    return theta
