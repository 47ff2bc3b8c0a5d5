"""Interval arithmetic on floats: all the values that rounded numbers could have given."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist

_NOISE = 1e-13
"""Relative room for the error of floats, both ours and those of the family."""
_TINY = 1e-300
_TABLE_ERROR = 0.00005


class UnreadableError(ArithmeticError):
    """Notation whose value is unknown or in doubt. No claim that holds it is judged."""


@dataclass(slots=True)
class Range:
    low: float
    high: float

    def __add__(self, other: "Range") -> "Range":
        return spanning(self.low + other.low, self.high + other.high)

    def __neg__(self) -> "Range":
        return Range(-self.high, -self.low)

    def __sub__(self, other: "Range") -> "Range":
        return self + -other

    def __mul__(self, other: "Range") -> "Range":
        a, b, c, d = self.low, self.high, other.low, other.high
        return spanning(a * c, a * d, b * c, b * d)

    def __truediv__(self, other: "Range") -> "Range":
        if 0 in other:
            raise UnreadableError
        return self * spanning(1 / other.low, 1 / other.high)

    def __abs__(self) -> "Range":
        ends = abs(self.low), abs(self.high)
        return Range(0 if 0 in self else min(ends), max(ends))

    def __pow__(self, exponent: "Range") -> "Range":
        if not exponent.is_whole:
            corners = (
                math.pow(x, y) for x in self._upper_part() for y in (exponent.low, exponent.high)
            )
            return spanning(*corners)
        n = exponent.whole()
        if n < 0:
            return ONE / self**-exponent
        return (self if n % 2 else abs(self)).through(lambda x: math.pow(x, n))

    def __contains__(self, number: float) -> bool:
        return self.low <= number <= self.high

    def _upper_part(self) -> tuple[float, float]:
        if self.high < 0:
            raise UnreadableError
        return max(self.low, 0), self.high

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2

    @property
    def is_whole(self) -> bool:
        return self.high - self.low < 1e-8 and round(self.middle) in self

    def whole(self) -> int:
        if not self.is_whole:
            raise UnreadableError
        return round(self.middle)

    def through(self, monotone: Callable[[float], float]) -> "Range":
        return spanning(monotone(self.low), monotone(self.high))

    def meets(self, other: "Range") -> bool:
        return self.low <= other.high and other.low <= self.high


def spanning(*numbers: float) -> Range:
    low, high = min(numbers), max(numbers)
    if not math.isfinite(high - low):
        raise UnreadableError
    return Range(low - abs(low) * _NOISE - _TINY, high + abs(high) * _NOISE + _TINY)


def around(number: float, error: float = 0) -> Range:
    return spanning(number - error, number + error)


ZERO, ONE, TWO, HALF = map(around, (0, 1, 2, 0.5))


def normal_cdf(z: Range) -> Range:
    """Φ, either exact or from a table of four decimals that is entered with two."""
    entered = spanning(z.low, z.high, round(z.low, 2), round(z.high, 2))
    return entered.through(NormalDist().cdf) + around(0, _TABLE_ERROR)


def factorial(n: Range) -> Range:
    return around(math.gamma(n.whole() + 1))


def binomial(n: Range, k: Range) -> Range:
    if not 0 <= k.whole() <= n.whole() <= 10_000:
        raise UnreadableError
    return around(float(math.comb(n.whole(), k.whole())))


def wave(function: Callable[[float], float], angle: Range) -> Range:
    """Sine or cosine, whose slope is at most 1."""
    return around(function(angle.middle), angle.high - angle.low + _NOISE)
