"""Beyond the slides: test a gradient formula by using only its cost."""

from . import checks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def finite_differences(
    cost: "Callable[[list[float]], float]", w: list[float], epsilon: float = 1e-5
) -> list[float]:
    """Estimate each partial derivative of `cost` at w by a central difference with the step ε.

    >>> [round(slope, 6) for slope in finite_differences(lambda w: w[0] * w[1] ** 2, [2, 3])]
    [9.0, 12.0]
    """
    partials = []
    for i in range(len(w)):
        checks.require_effective_step(w[i], epsilon)
        up, down = list(w), list(w)
        up[i] += epsilon
        down[i] -= epsilon
        # ∂g/∂wᵢ ≈ (g(w + ε eᵢ) − g(w − ε eᵢ)) / 2ε
        partials.append((cost(up) - cost(down)) / (up[i] - down[i]))
    return partials
