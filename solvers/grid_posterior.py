"""Bayesian estimation of a chance of success θ that takes one of a few values.

>>> from fractions import Fraction as F
>>> predictive([F(1, 4), F(3, 4)], [F(1, 3), F(2, 3)])
Fraction(7, 12)
"""

from pencilml.solvers.exact import Numbers, Real, Vector
from pencilml.solvers.linalg import dot


def likelihoods(grid: Numbers, successes: int, failures: int) -> Vector:
    """P(D | θ) = θ^successes (1 - θ)^failures for one sequence D, at each θ of the grid."""
    return tuple(theta**successes * (1 - theta) ** failures for theta in grid)


def predictive(grid: Numbers, posterior: Numbers, run: int = 1) -> Real:
    """P(the next `run` trials all succeed | D) = Σ_θ θ^run P(θ | D)."""
    return dot(likelihoods(grid, run, 0), posterior)
