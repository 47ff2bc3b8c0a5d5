"""The pieces of momentum, AdaGrad, RMSProp and Adam. All work entry by entry.

>>> accumulated([4], [2], 0.5, 1), adapted([3], [4]), descended([1], [2], 0.25, decay=1)
((4.0,), (Fraction(3, 2),), (0.25,))
"""

from pencilml.solvers import linalg
from pencilml.solvers.exact import Numbers, Real, Vector, divide, sqrt


def accumulated(old: Numbers, new: Numbers, kept: Real, added: Real) -> Vector:
    """kept · old + added · new. It is a moving average if the two shares sum to 1."""
    return linalg.add(linalg.scale(kept, old), linalg.scale(added, new))


def unbiased(average: Numbers, beta: Real, steps: int) -> Vector:
    """A moving average that began at 0, over the sum 1 - βᵗ of the shares in it."""
    return tuple(divide(entry, 1 - beta**steps) for entry in average)


def adapted(direction: Numbers, squares: Numbers, epsilon: Real = 0) -> Vector:
    """d / (√s + ε)."""
    return tuple(divide(d, sqrt(s) + epsilon) for d, s in zip(direction, squares, strict=True))


def descended(weights: Numbers, direction: Numbers, rate: Real, decay: Real = 0) -> Vector:
    """(1 - ηλ) w - η d, where the weight decay λ is decoupled from the gradient."""
    return accumulated(weights, direction, 1 - rate * decay, -rate)


def on_a_parabola(curvature: Real, rate: Real, steps: int) -> Vector:
    """Plain descent on a w² / 2, from w = 1. Each step multiplies w by 1 - ηa."""
    return tuple((1 - rate * curvature) ** step for step in range(steps + 1))
