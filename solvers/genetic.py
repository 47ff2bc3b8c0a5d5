"""The operators of a genetic algorithm, on chromosomes of bits.

>>> decode([1, 0, 1, 1]), spin([0.25, 0.5, 0.25], 0.8), cross([1, 1, 1], [0, 0, 0], [1, 0, 0])
(11, 3, (1, 0, 0))
"""

from collections.abc import Collection, Sequence
from itertools import accumulate

from pencilml.solvers.exact import Numbers, Real, divide, is_at_most

Bits = Sequence[int]


def decode(bits: Bits) -> int:
    """The unsigned number, with the most significant bit first."""
    return sum(bit << place for place, bit in enumerate(reversed(bits)))


def onto(span: Numbers, number: Real, largest: int) -> Real:
    """The point of the span for this number, where 0 and the largest give its ends."""
    return span[0] + divide(number * (span[1] - span[0]), largest)


def polynomial(coefficients: Numbers, x: Real) -> Real:
    """With the highest power first."""
    return sum(c * x**power for power, c in enumerate(reversed(coefficients)))


def spin(probabilities: Numbers, draw: Real) -> int:
    """The roulette wheel: the first position, from 1, whose cumulative probability is over draw."""
    ends = list(accumulate(probabilities))[:-1]
    return 1 + sum(is_at_most(end, draw) for end in ends)


def cross(first: Bits, second: Bits, mask: Bits) -> tuple[int, ...]:
    """The child with the first parent's bits where the mask has 1, and the second's elsewhere."""
    return tuple(a if keep else b for a, b, keep in zip(first, second, mask, strict=True))


def mutate(bits: Bits, flips: Collection[int]) -> tuple[int, ...]:
    """With the bits at these positions, counted from 1, flipped."""
    return tuple(bit ^ (place in flips) for place, bit in enumerate(bits, start=1))
