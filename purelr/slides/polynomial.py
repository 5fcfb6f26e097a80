"""Beyond the slides: powers and products as extra attributes. Logistic deck, "Extensions"."""

from . import checks


def terms(d: int, degree: int) -> list[list[int]]:
    """Return each product of up to `degree` of the attributes 1 … d, as a list of its factors.

    >>> terms(2, degree=2)  # 1, x₁, x₂, x₁², x₁x₂, x₂²
    [[], [1], [2], [1, 1], [1, 2], [2, 2]]
    """
    checks.require_non_negative("degree", degree)
    all_terms: list[list[int]] = [[]]
    shorter_terms: list[list[int]] = [[]]
    for _ in range(degree):
        longer_terms = []
        for term in shorter_terms:
            # Factors stay in order, so that x₁x₂ does not come again as x₂x₁.
            first = term[-1] if term else 1
            for i in range(first, d + 1):
                longer_terms.append(term + [i])
        all_terms += longer_terms
        shorter_terms = longer_terms
    return all_terms


def features(x: list[float], degree: int) -> list[float]:
    """Return the value at x of each of `terms`: all products of up to `degree` attributes.

    A model that is linear in these features is curved in the attributes.

    >>> features([1, 2, 3], degree=2)
    [1, 2, 3, 4, 6, 9]
    """
    checks.require_leading_one(x)
    values = []
    for term in terms(len(x) - 1, degree):
        product = x[0]
        for i in term:
            product *= x[i]
        values.append(product)
    return values
