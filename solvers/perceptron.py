"""The perceptron rule. Labels are +1 and -1, and the parameters are the weights, then the bias.

>>> sweep((0, 0, 0), [(1, 2), (2, -1)], [1, -1], [(1, 2, 1), (-2, 1, -1)])[-1].parameters
(-1, 3, 0)
"""

from typing import NamedTuple

from pencilml.solvers import linalg
from pencilml.solvers.exact import Numbers, Real, Rows, Vector, is_close


class Visit(NamedTuple):
    score: Real
    updated: bool
    parameters: Vector
    """After the visit."""


def score(parameters: Numbers, x: Numbers) -> Real:
    """wᵀx + b. Floats that cancel but for rounding give 0."""
    product, bias = linalg.dot(parameters[:-1], x), parameters[-1]
    return bias - bias if is_close(product, -bias) else product + bias


def correction(x: Numbers, label: int, rate: Real = 1) -> Vector:
    """η y (x, 1), which an error at this sample adds to the parameters."""
    return linalg.scale(rate * label, (*x, 1))


def sweep(start: Numbers, samples: Rows, labels: Numbers, corrections: Rows) -> tuple[Visit, ...]:
    """One pass in order, adding a sample's correction at once wherever y(wᵀx + b) ≤ 0."""
    parameters, visits = tuple(start), []
    for x, label, step in zip(samples, labels, corrections, strict=True):
        value = score(parameters, x)
        if updated := label * value <= 0:
            parameters = linalg.add(parameters, step)
        visits.append(Visit(value, updated, parameters))
    return tuple(visits)
