"""The mean, scatter and covariance of samples, which are the rows of a table."""

from pencilml.solvers import linalg
from pencilml.solvers.exact import Matrix, Numbers, Real, Rows, Vector, divide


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
