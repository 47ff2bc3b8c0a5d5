"""The standard normal distribution function Φ, as a printed table gives it.

>>> phi(z_score(13, 10, 2)), phi(-3.0)
(Fraction(2333, 2500), 0.00135)
"""

import math
from fractions import Fraction

from pencilml.solvers.exact import Real, divide

_MOST_PLACES = 8


def z_score(x: Real, mean: Real, deviation: Real) -> Real:
    """z = (x - μ) / σ."""
    return divide(x - mean, deviation)


def tabulated(z: Real) -> Fraction:
    """The z under which a table lists Φ(z): rounded to three decimals."""
    # Shedding float dust first makes an exact z and its float round the same way.
    return round(Fraction(f"{float(z):.9f}"), 3)


def phi(z: Real) -> Real:
    """Φ(z) = P(Z ≤ z) to four decimals, or to up to eight where a tail is below 0.02.

    For |z| ≤ 4.5 each tail is within 0.5% of the true one. The result is a float only if z is.
    """
    listed = tabulated(z)
    tail = math.erfc(abs(listed) / math.sqrt(2)) / 2
    places = next((p for p in range(4, _MOST_PLACES) if tail * 10**p >= 200), _MOST_PLACES)
    rounded = Fraction(round(tail * 10**places), 10**places)
    value = rounded if listed < 0 else 1 - rounded
    return float(value) if isinstance(z, float) else value
