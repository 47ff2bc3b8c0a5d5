"""Linear regression by least squares. Weights start with the intercept w0.

>>> rows = design([[0], [1], [2]])
>>> solve(gram(rows), weighted_sum(rows, [1, 2, 6]))
(Fraction(1, 2), Fraction(5, 2))
"""

from pencilml.solvers import linalg
from pencilml.solvers.exact import Matrix, Numbers, Real, Rows, Vector


def design(samples: Rows) -> Matrix:
    """The design matrix X: a 1 before each sample's features."""
    return tuple((1, *sample) for sample in samples)


def gram(rows: Rows) -> Matrix:
    """XᵀX."""
    return linalg.matmul(linalg.transpose(rows), rows)


def weighted_sum(rows: Rows, values: Numbers) -> Vector:
    """Xᵀv = Σ v_i x_i. With v = ŷ - y, it is the gradient of ½ Σ (ŷ - y)²."""
    return linalg.apply(linalg.transpose(rows), values)


def solve(gram: Rows, moments: Numbers) -> Vector:
    """w = (XᵀX)⁻¹ Xᵀy, the solution of the normal equations."""
    return linalg.apply(linalg.inverse(gram), moments)


def residuals(rows: Rows, targets: Numbers, weights: Numbers) -> Vector:
    """y - Xw."""
    return linalg.subtract(targets, linalg.apply(rows, weights))


def ridge_gram(gram: Rows, penalty: Real, *, intercept: bool) -> Matrix:
    """XᵀX + λI, for Σ (y - ŷ)² + λ Σ w_j². The sum has w0 only if `intercept` is true."""
    added = [penalty if intercept else 0, *[penalty] * (len(gram) - 1)]
    return tuple(map(linalg.add, gram, linalg.diagonal(added)))
