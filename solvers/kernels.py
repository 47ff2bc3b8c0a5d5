"""Kernels: inner products in a feature space, worked out without going there.

>>> polynomial([1, 2], [3, -1], offset=2, degree=2), is_gram([[1, 2], [2, 3]])
(9, False)
"""

from collections.abc import Callable

from pencilml.solvers.exact import Matrix, Numbers, Real, Rows, Vector, exp, is_at_most, sqrt
from pencilml.solvers.linalg import dot, multiply, squared_distance

Kernel = Callable[[Numbers, Numbers], Real]


def polynomial(u: Numbers, v: Numbers, offset: Real, degree: int) -> Real:
    """(uᵀv + c)^d."""
    return (dot(u, v) + offset) ** degree


def gaussian(u: Numbers, v: Numbers, gamma: Real) -> Real:
    """exp(-γ ‖u - v‖²)."""
    return exp(-gamma * squared_distance(u, v))


def gram(kernel: Kernel, samples: Rows) -> Matrix:
    return tuple(tuple(kernel(u, v) for v in samples) for u in samples)


def feature_distance(gram: Rows) -> Real:
    """‖φ(x1) - φ(x2)‖² = K11 - 2 K12 + K22."""
    return gram[0][0] - 2 * gram[0][1] + gram[1][1]


def score(weights: Numbers, labels: Numbers, similarities: Numbers, bias: Real) -> Real:
    """f(z) = Σ α_i y_i k(x_i, z) + b."""
    return dot(multiply(weights, labels), similarities) + bias


def monomials(u: Numbers) -> Vector:
    """u1², u1 u2, u2², u1 and u2."""
    first, second = u
    return first**2, first * second, second**2, first, second


def quadratic_features(u: Numbers, offset: Real) -> Vector:
    """φ(u) in the plane with φ(u)ᵀφ(v) = (uᵀv + c)²: multiples of the `monomials`, then c."""
    cross, linear = sqrt(2 + 0 * offset), sqrt(2 * offset)
    return (*multiply((1, cross, 1, linear, linear), monomials(u)), offset)


def is_gram(matrix: Rows) -> bool:
    """Whether a 2 by 2 matrix is symmetric and positive semidefinite."""
    (a, b), (c, d) = matrix
    return b == c and min(a, d) >= 0 and is_at_most(b * c, a * d)
