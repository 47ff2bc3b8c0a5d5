"""Losses of predictions, one for each example. Their mean is the empirical risk.

>>> zero_one([1, 2, 3], [1, 2, 1]), squared([1, 2, 3], [1, 2, 1])
((0, 0, 1), (0, 0, 4))
"""

from pencilml.solvers.exact import Numbers, Vector
from pencilml.solvers.linalg import subtract


def zero_one(targets: Numbers, predictions: Numbers) -> Vector:
    """1 where the prediction is wrong, and 0 where it is right."""
    return tuple(int(error != 0) for error in subtract(targets, predictions))


def squared(targets: Numbers, predictions: Numbers) -> Vector:
    """(y - ŷ)², with no factor of a half."""
    return tuple(error * error for error in subtract(targets, predictions))
