"""Gaussian densities, and the boundary between two classes that share a covariance.

>>> boundary_point([[4], [10]], squared_distance=36, odds=2)
(log(2)/6 + 7,)
"""

from fractions import Fraction

from pencilml.solvers.exact import Numbers, Real, Rows, Vector, divide, exp, log, pi, sqrt
from pencilml.solvers.linalg import apply, dot, inverse, mean, subtract


def density(x: Real, mean: Real, variance: Real) -> Real:
    """N(x; μ, σ²) = exp(-(x - μ)² / 2σ²) / √(2πσ²)."""
    exponent = divide(-((x - mean) ** 2), 2 * variance)
    return exp(exponent) / sqrt(2 * pi(exponent) * variance)


def squared_mahalanobis(x: Numbers, mean: Numbers, covariance: Rows) -> Real:
    """r² = (x - μ)ᵀ Σ⁻¹ (x - μ)."""
    offset = subtract(x, mean)
    return dot(offset, apply(inverse(covariance), offset))


def density_at_distance(squared_distance: Real, determinant: Real, dimensions: int) -> Real:
    """N(x; μ, Σ) = exp(-r² / 2) / √((2π)^d det Σ), from the squared Mahalanobis distance r²."""
    exponent = squared_distance * Fraction(-1, 2)
    return exp(exponent) / sqrt((2 * pi(exponent)) ** dimensions * determinant)


def log_ratio(x: Real, means: Numbers, variance: Real) -> Real:
    """ln(N(x; μ1, σ²) / N(x; μ2, σ²)) = (μ1 - μ2)(2x - μ1 - μ2) / 2σ²."""
    first, second = means
    return divide((first - second) * (2 * x - first - second), 2 * variance)


def ratio_point(ratio: Real, means: Numbers, variance: Real) -> Real:
    """The x where N(x; μ1, σ²) / N(x; μ2, σ²) = ratio: ½(μ1 + μ2) + σ² ln(ratio) / (μ1 - μ2)."""
    return mean(means) + divide(variance, means[0] - means[1]) * log(ratio)


def boundary_point(means: Rows, squared_distance: Real, odds: Real) -> Vector:
    """x0 = ½(μ1 + μ2) - ln(odds) (μ1 - μ2) / r², where the boundary meets the line of the means.

    The odds are P(ω1) / P(ω2), and r² is the squared Mahalanobis distance between the means.
    """
    log_odds = log(odds)
    return tuple(
        mean((first, second)) + divide(second - first, squared_distance) * log_odds
        for first, second in zip(*means, strict=True)
    )
