"""Bayes' rule over a finite set of classes.

>>> from fractions import Fraction as F
>>> posteriors([F(2, 5), F(3, 5)], [F(3, 4), F(1, 4)])
(Fraction(2, 3), Fraction(1, 3))
"""

from pencilml.solvers.exact import Numbers, Real, Vector
from pencilml.solvers.linalg import dot, multiply, normalise


def evidence(priors: Numbers, likelihoods: Numbers) -> Real:
    """p(x) = Σ_j p(x | ω_j) P(ω_j)."""
    return dot(priors, likelihoods)


def posteriors(priors: Numbers, likelihoods: Numbers) -> Vector:
    """P(ω_j | x) = p(x | ω_j) P(ω_j) / p(x)."""
    return normalise(multiply(priors, likelihoods))


def conditional_error(posteriors: Numbers) -> Real:
    """P(error | x) = 1 - max_j P(ω_j | x), when the likeliest class is chosen."""
    return 1 - max(posteriors)
