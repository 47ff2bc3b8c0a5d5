"""A quadratic f(x) = xᵀAx + bᵀx, where A need not be symmetric.

>>> value([[1, 2], [0, 3]], [1, 0], [1, 1]), gradient(hessian([[1, 2], [0, 3]]), [1, 0], [1, 1])
(7, (5, 8))
"""

from pencilml.solvers import linalg
from pencilml.solvers.exact import Matrix, Numbers, Real, Rows, Vector


def value(square: Rows, linear: Numbers, x: Numbers) -> Real:
    return linalg.dot(x, linalg.add(linalg.apply(square, x), linear))


def hessian(square: Rows) -> Matrix:
    """H = A + Aᵀ."""
    return tuple(map(linalg.add, square, linalg.transpose(square)))


def gradient(hessian: Rows, linear: Numbers, x: Numbers) -> Vector:
    """Hx + b."""
    return linalg.add(linalg.apply(hessian, x), linear)


def newton_step(x: Numbers, hessian: Rows, gradient: Numbers) -> Vector:
    """x - H⁻¹∇f, which for a quadratic is the stationary point."""
    return linalg.subtract(x, linalg.apply(linalg.inverse(hessian), gradient))
