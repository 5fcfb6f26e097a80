"""P-values from the normal, t and F distributions, accurate down to 1e-300."""

import math

NORMAL_CRITICAL_VALUE = 1.959963984540054  # the z for which P(|Z| ≥ z) = 0.05
MAX_FRACTION_TERMS = 10_000
MIN_LENTZ_RATIO = 1e-300  # replaces an exact 0, which would be divided by


def compute_normal_p_value(z: float) -> float:
    """Return the two-sided p-value P(|Z| ≥ |z|) of the standard normal distribution.

    >>> round(compute_normal_p_value(1.96), 4)
    0.05
    """
    return math.erfc(abs(z) / math.sqrt(2))


def compute_t_p_value(t: float, degrees_of_freedom: int) -> float:
    """Return the two-sided p-value P(|T| ≥ |t|) of Student's t distribution.

    >>> round(compute_t_p_value(1, degrees_of_freedom=1), 9)
    0.5
    """
    return compute_f_p_value(t * t, 1, degrees_of_freedom)  # T² has an F distribution


def compute_t_critical_value(degrees_of_freedom: int) -> float:
    """Return the t for which P(|T| ≥ t) = 0.05 under Student's t distribution.

    >>> round(compute_t_critical_value(10), 3)
    2.228
    """
    exponent = (degrees_of_freedom + 1) / 2
    gamma_ratio = math.exp(math.lgamma(exponent) - math.lgamma(degrees_of_freedom / 2))
    peak_density = gamma_ratio / math.sqrt(degrees_of_freedom * math.pi)
    # Newton's method. The derivative of the p-value is −2 × the density.
    t, step = NORMAL_CRITICAL_VALUE, 1.0
    while step > 1e-7:  # convergence is quadratic, so the remaining error is about step²
        density = peak_density * (1 + t * t / degrees_of_freedom) ** -exponent
        step = (compute_t_p_value(t, degrees_of_freedom) - 0.05) / (2 * density)
        t += step
    return t


def compute_f_p_value(f: float, numerator_df: int, denominator_df: int) -> float:
    """Return P(F ≥ f) for the F distribution with these degrees of freedom."""
    ratio = numerator_df * f / denominator_df
    if ratio <= 0:
        return 1.0
    if ratio == math.inf:
        return 0.0
    a, b = denominator_df / 2, numerator_df / 2
    x, complement = 1 / (1 + ratio), ratio / (1 + ratio)  # 1 − x, without cancellation
    if x < (a + 1) / (a + b + 2):
        return compute_incomplete_beta(a, b, x, complement)
    return 1 - compute_incomplete_beta(b, a, complement, x)


def compute_incomplete_beta(a: float, b: float, x: float, complement: float) -> float:
    """Return the regularized incomplete beta function Iₓ(a, b), where `complement` is 1 − x.

    Iₓ(a, b) = xᵃ (1 − x)ᵇ / (a B(a, b)) / (1 + d₁ / (1 + d₂ / (1 + …)))
    This is formula 8.17.22 of NIST's Digital Library of Mathematical Functions. It converges
    quickly only if x is not far above a / (a + b).
    """
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    prefactor = math.exp(a * math.log(x) + b * math.log(complement) - log_beta) / a
    # Lentz's method evaluates the continued fraction forwards, from the ratios of successive
    # numerators and of successive denominators of its convergents.
    fraction, numerator_ratio, denominator_ratio = 1.0, 1.0, math.inf
    for n in range(1, MAX_FRACTION_TERMS):
        m = n // 2
        d = x * (-(a + m) * (a + b + m) if n % 2 else m * (b - m)) / ((a + n - 1) * (a + n))
        numerator_ratio = (1 + d / numerator_ratio) or MIN_LENTZ_RATIO
        denominator_ratio = (1 + d / denominator_ratio) or MIN_LENTZ_RATIO
        fraction *= numerator_ratio / denominator_ratio
        if n % 2 and abs(numerator_ratio / denominator_ratio - 1) < 1e-15:
            break
    return prefactor / fraction
