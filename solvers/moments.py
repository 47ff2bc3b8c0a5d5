"""The mean, scatter and covariance of samples, which are the rows of a table.

>>> mean([[0, 1], [2, 5]]), scatter([[0, 1], [2, 5]])[0]
((Fraction(1, 1), Fraction(3, 1)), (Fraction(2, 1), Fraction(4, 1)))
"""

from collections.abc import Sequence

from pencilml.solvers import linalg
from pencilml.solvers.exact import Matrix, Numbers, Real, Rows, Vector, divide, sqrt


def mean(samples: Rows) -> Vector:
    """m = (1/n) Σ x."""
    return tuple(map(linalg.mean, linalg.transpose(samples)))


def centre(samples: Rows, about: Numbers | None = None) -> Matrix:
    """x - m for each sample, where m is their mean unless `about` gives another point."""
    origin = mean(samples) if about is None else about
    return tuple(linalg.subtract(sample, origin) for sample in samples)


def scatter(samples: Rows, about: Numbers | None = None) -> Matrix:
    """S = Σ (x - m)(x - m)ᵀ."""
    columns = linalg.transpose(centre(samples, about))
    return tuple(linalg.apply(columns, column) for column in columns)


def covariance(samples: Rows, divisor: Real, about: Numbers | None = None) -> Matrix:
    """S / divisor: n gives the maximum-likelihood estimate, and n - 1 the unbiased one."""
    return tuple(tuple(divide(entry, divisor) for entry in row) for row in scatter(samples, about))


def correlation(covariance: Rows, i: int = 0, j: int = 1) -> Real:
    """ρ = σ_ij / √(σ_ii σ_jj)."""
    return divide(covariance[i][j], sqrt(covariance[i][i] * covariance[j][j]))


def variance_along(covariance: Rows, direction: Numbers) -> Real:
    """vᵀΣv / vᵀv, the variance of the coordinate along a vector of any length."""
    spread = linalg.dot(direction, linalg.apply(covariance, direction))
    return divide(spread, linalg.dot(direction, direction))


def pooled(covariances: Sequence[Rows], shares: Numbers) -> Matrix:
    """Σ = Σ_y θ_y Σ_y, the maximum-likelihood estimate of a covariance that classes share."""
    return tuple(
        linalg.apply(linalg.transpose(rows), shares) for rows in zip(*covariances, strict=True)
    )
