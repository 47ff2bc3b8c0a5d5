"""Activations and losses, each beside its derivative.

>>> ACTIVATIONS["square"].slope(3), LOSSES["squared"].slope(5, 2)
(6, 6)
"""

from collections.abc import Callable
from typing import NamedTuple

from pencilml.solvers.exact import Real, divide, exp, log
from pencilml.solvers.logistic import sigmoid


class Function(NamedTuple):
    value: Callable[..., Real]
    slope: Callable[..., Real]
    """With respect to the first argument."""


ACTIVATIONS = {
    "square": Function(lambda z: z * z, lambda z: 2 * z),
    "cube": Function(lambda z: z**3, lambda z: 3 * z * z),
    "exp": Function(exp, exp),
    "softplus": Function(lambda z: log(1 + exp(z)), sigmoid),
    "sigmoid": Function(sigmoid, lambda z: divide(exp(-z), (1 + exp(-z)) ** 2)),
}

LOSSES = {
    "squared": Function(lambda p, y: (p - y) ** 2, lambda p, y: 2 * (p - y)),
    "half-squared": Function(lambda p, y: divide((p - y) ** 2, 2), lambda p, y: p - y),
    "poisson": Function(lambda p, y: p - y * log(p), lambda p, y: 1 - divide(y, p)),
    "cross-entropy": Function(
        lambda p, y: -y * log(p) - (1 - y) * log(1 - p),
        lambda p, y: divide(1 - y, 1 - p) - divide(y, p),
    ),
}
"""Of a prediction p and a target y."""
