"""Uniform and triangular densities, and the Bayes threshold between two that overlap.

>>> triangular_threshold(Triangular(0, 2, 4), Triangular(2, 4, 6), [3, 1])
Fraction(7, 2)
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from pencilml.solvers.exact import Numbers, Real, divide, is_close

Span = tuple[Real, Real]


class Uniform(NamedTuple):
    """Constant from `low` to `high`, both included."""

    low: Real
    high: Real

    @property
    def height(self) -> Real:
        return divide(1, self.high - self.low)

    def density(self, x: Real) -> Real:
        return self.height if self.low <= x <= self.high else 0 * self.height

    def cdf(self, x: Real) -> Real:
        """P(X ≤ x)."""
        return (min(max(x, self.low), self.high) - self.low) * self.height


class Triangular(NamedTuple):
    """Rising in a straight line from 0 at `low` to its `peak`, and falling to 0 at `high`.

    The peak may be at either end, which leaves only one of the slopes.
    """

    low: Real
    peak: Real
    high: Real

    @property
    def height(self) -> Real:
        return divide(2, self.high - self.low)

    @property
    def rise(self) -> Real:
        """The slope of the left side."""
        return divide(self.height, self.peak - self.low)

    @property
    def fall(self) -> Real:
        """The size of the slope of the right side."""
        return divide(self.height, self.high - self.peak)

    def density(self, x: Real) -> Real:
        if not self.low <= x <= self.high:
            return 0 * self.height
        if x == self.peak:
            return self.height
        return self.rise * (x - self.low) if x < self.peak else self.fall * (self.high - x)

    def cdf(self, x: Real) -> Real:
        """P(X ≤ x), from the area of the small triangle that x cuts off."""
        x = min(max(x, self.low), self.high)
        if x <= self.peak:
            return self.density(x) * (x - self.low) / 2
        return 1 - self.density(x) * (self.high - x) / 2


def uniform_threshold(left: Uniform, right: Uniform, priors: Numbers) -> Real:
    """The end of the overlap that gives all of it to the larger p(x | ω) P(ω)."""
    first, second = priors[0] * left.height, priors[1] * right.height
    if is_close(first, second):
        raise ValueError("the classes tie all through the overlap")
    return left.high if first > second else right.low


def triangular_threshold(left: Triangular, right: Triangular, priors: Numbers) -> Real:
    """Where p(x | ω) P(ω) is the same on the falling side of one and the rising side of the other.

    This is the only threshold if the triangles overlap between their peaks and nowhere else.
    """
    falling, rising = priors[0] * left.fall, priors[1] * right.rise
    return divide(falling * left.high + rising * right.low, falling + rising)


def above(triangle: Triangular, share: Real) -> Span | None:
    """Where the triangle is above this share of its height, if anywhere."""
    low, peak, high = triangle
    if share >= 1 or is_close(share, 1):
        return None
    return low + share * (peak - low), high - share * (high - peak)


def mixed_regions(
    flat: Uniform, triangle: Triangular, priors: Numbers
) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
    """Where each of the two has the larger p(x | ω) P(ω), with the priors in the same order."""
    top = above(triangle, divide(priors[0] * flat.height, priors[1] * triangle.height))
    flat_wins = _without(flat, [top] if top else [])
    return flat_wins, _without((triangle.low, triangle.high), flat_wins)


def _without(span: Span, holes: Iterable[Span]) -> tuple[Span, ...]:
    """What is left of a span. The holes are in order."""
    low, high = span
    ends = [low, *(min(max(end, low), high) for hole in holes for end in hole), high]
    return tuple((a, b) for a, b in zip(ends[::2], ends[1::2], strict=True) if not is_close(a, b))


def strips(density: Uniform | Triangular, region: Iterable[Span]) -> list[Span]:
    """The region within the density's range, cut so that the density is straight on each piece."""
    cuts = (sorted({min(max(knot, low), high) for knot in density}) for low, high in region)
    return [strip for ends in cuts for strip in pairwise(ends)]
