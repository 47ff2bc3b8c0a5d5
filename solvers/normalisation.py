"""Batch and layer normalisation, and dropout. A batch has a row for each example.

>>> variance([1, 3]), normalised([5], [1], [4], [3], [1]), dropout([2, 6], [0, 1], 0.5)
(Fraction(1, 1), (Fraction(7, 1),), (0.0, 12.0))
"""

from pencilml.solvers import linalg
from pencilml.solvers.exact import Numbers, Real, Vector, divide, sqrt


def variance(values: Numbers, about: Real | None = None) -> Real:
    """The mean squared distance from the mean, or from `about`. It divides by n."""
    centre = linalg.mean(values) if about is None else about
    return linalg.mean([(value - centre) ** 2 for value in values])


def normalised(
    x: Numbers,
    means: Numbers,
    variances: Numbers,
    scales: Numbers,
    shifts: Numbers,
    epsilon: Real = 0,
) -> Vector:
    """γ (x - μ) / √(σ² + ε) + β, entry by entry."""
    entries = zip(x, means, variances, scales, shifts, strict=True)
    return tuple(divide(g * (a - m), sqrt(v + epsilon)) + b for a, m, v, g, b in entries)


def running(old: Numbers, new: Numbers, momentum: Real) -> Vector:
    """m old + (1 - m) new."""
    return linalg.add(linalg.scale(momentum, old), linalg.scale(1 - momentum, new))


def dropout(activations: Numbers, mask: Numbers, rate: Real) -> Vector:
    """Inverted dropout: what the mask keeps is divided by the chance of being kept."""
    return tuple(divide(kept, 1 - rate) for kept in linalg.multiply(activations, mask))
