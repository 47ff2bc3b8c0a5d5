"""The forward and backward pass through a layer. A weight matrix has a row for each unit.

>>> layer([[1, 2], [-1, 0]], [0, 1], [3, 1]), weight_gradient([2, 0], [3, 1])
((5, -2), ((6, 2), (0, 0)))
"""

from pencilml.solvers import linalg
from pencilml.solvers.exact import Matrix, Numbers, Real, Rows, Vector


def layer(weights: Rows, biases: Numbers, inputs: Numbers) -> Vector:
    """The pre-activations a = Wx + b."""
    return linalg.add(linalg.apply(weights, inputs), biases)


def relu(a: Real) -> Real:
    """max(0, a)."""
    return a if a > 0 else a - a  # A zero of the same kind of number.


def relu_slope(a: Real) -> int:
    """1 above 0, and 0 elsewhere: at 0 itself the slope is taken to be 0."""
    return int(a > 0)


def sigmoid_slope(h: Real) -> Real:
    """σ′(a) = h (1 - h), from the unit's output h = σ(a)."""
    return h * (1 - h)


def backward(weights: Rows, deltas: Numbers, slopes: Numbers) -> Vector:
    """δ_j = f′(a_j) Σ_k w_kj δ_k, from the weights and the δ of the layer above."""
    return linalg.multiply(slopes, linalg.apply(linalg.transpose(weights), deltas))


def weight_gradient(deltas: Numbers, inputs: Numbers) -> Matrix:
    """∂L/∂w_ji = δ_j x_i."""
    return tuple(linalg.scale(delta, inputs) for delta in deltas)
