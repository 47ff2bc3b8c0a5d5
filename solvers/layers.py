"""Shapes and costs of a stack of layers. A shape is (height, width, channels), or (units,).

>>> stack = [Layer("conv", kernel=5, size=6), Layer("pool", kernel=2, stride=2)]
>>> shapes((32, 32, 3), stack)[-1], parameters((32, 32, 3), stack), reaches(stack)[-1]
((14, 14, 6), 456, (6, 2))
"""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from pencilml.solvers.exact import Real

Shape = tuple[int, ...]


class Layer(NamedTuple):
    type: str
    """One of conv, pool and dense."""
    kernel: int = 1
    stride: int = 1
    padding: Real = 0
    size: int = 0
    """The number of filters or units, each of which has one bias."""


def side_after(side: int, layer: Layer) -> int:
    """⌊(n + 2p - k) / s⌋ + 1, the number of places that the window takes along one side."""
    room = side + 2 * layer.padding - layer.kernel
    if room < 0:
        raise ValueError("the window is larger than its padded input")
    return int(room // layer.stride) + 1


def shape_after(shape: Shape, layer: Layer) -> Shape:
    if layer.type == "dense":
        return (layer.size,)
    height, width, channels = shape
    depth = layer.size if layer.type == "conv" else channels
    return side_after(height, layer), side_after(width, layer), depth


def shapes(shape: Shape, stack: Sequence[Layer]) -> tuple[Shape, ...]:
    """The input's shape, and that after each layer."""
    return tuple(accumulate(stack, shape_after, initial=shape))


def weights(shape: Shape, layer: Layer) -> int:
    """Of a layer with an input of this shape. A filter spans all channels, and a unit all."""
    inputs = math.prod(shape) if layer.type == "dense" else layer.kernel**2 * shape[-1]
    return inputs * layer.size


def parameters(shape: Shape, stack: Sequence[Layer]) -> int:
    """The weights and biases of all the layers."""
    return sum(map(weights, shapes(shape, stack), stack)) + sum(layer.size for layer in stack)


def reaches(stack: Sequence[Layer]) -> tuple[tuple[int, int], ...]:
    """For the input and each layer: the receptive field r, and the jump j between neighbours.

    Both are in input pixels. A layer makes them r + (k - 1) j and j s.
    """
    found = [(1, 1)]
    for layer in stack:
        field, jump = found[-1]
        found.append((field + (layer.kernel - 1) * jump, jump * layer.stride))
    return tuple(found)
