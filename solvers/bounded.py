"""Uniform and triangular densities, and the Bayes threshold between two that overlap.

>>> triangular_threshold(Triangular(0, 2, 4), Triangular(2, 4, 6), [3, 1])
Fraction(7, 2)
"""

from typing import NamedTuple

from pencilml.solvers.exact import Numbers, Real, divide, is_close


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
    """Rising in a straight line from 0 at `low` to its `peak`, and falling to 0 at `high`."""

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
        return max(0 * self.height, min(self.rise * (x - self.low), self.fall * (self.high - x)))

    def cdf(self, x: Real) -> Real:
        """P(X ≤ x), from the area of the small triangle that x cuts off."""
        x = min(max(x, self.low), self.high)
        if x <= self.peak:
            return self.rise * (x - self.low) ** 2 / 2
        return 1 - self.fall * (self.high - x) ** 2 / 2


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
