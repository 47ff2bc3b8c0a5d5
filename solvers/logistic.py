"""The sigmoid, softmax and cross-entropy, with natural logarithms.

>>> sigmoid(0), cross_entropy(Fraction(1, 2), 1)
(Fraction(1, 2), log(2))
"""

from fractions import Fraction

from pencilml.solvers import linalg
from pencilml.solvers.exact import Numbers, Real, Vector, divide, exp, log


def sigmoid(z: Real) -> Real:
    """σ(z) = 1 / (1 + exp(-z))."""
    if isinstance(z, float) and z < 0:
        return exp(z) / (1 + exp(z))  # exp(-z) could overflow.
    if isinstance(z, int | Fraction) and z < 0:
        # In this form σ(z) + σ(-z) is exactly 1, so a gradient that vanishes is exactly 0.
        return 1 - sigmoid(-z)
    return divide(1, 1 + exp(-z))


def logit(probability: Real) -> Real:
    """ln(p / (1 - p)), the inverse of the sigmoid."""
    return log(divide(probability, 1 - probability))


def softmax(scores: Numbers) -> Vector:
    """p_k = exp(z_k) / Σ exp(z_j). Taking the largest score from each changes no p_k."""
    top = max(scores)
    return linalg.normalise([exp(score - top) for score in scores])


def cross_entropy(probability: Real, label: Real) -> Real:
    """-y ln p - (1 - y) ln(1 - p), where y is 0 or 1 and p is the model's P(y = 1)."""
    return -log(probability if label else 1 - probability)
