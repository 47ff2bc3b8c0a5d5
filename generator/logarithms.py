"""Numbers of the form a + b ln c, such as a boundary between two Gaussians.

Draws share their c but not their a and b. So SymPy, which is slow to evaluate and print such a
number, needs to see only the logarithm, and only once.
"""

from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

_DIGITS = 40


class Logarithmic(NamedTuple):
    constant: Fraction
    factor: Fraction
    logarithm: Any
    """SymPy's natural logarithm of a rational number."""

    def to_float(self) -> float | None:
        """None if the terms cancel too far, or are too large, for the digits kept here."""
        term = self.factor * _digits_of(self.logarithm)
        try:
            total = float(self.constant + term)
            return total if abs(total) > abs(float(term)) * 1e-15 else None
        except OverflowError:
            return None


def as_logarithmic(expression: Any) -> Logarithmic | None:
    constant, term = expression.as_coeff_Add(rational=True)
    factor, rest = term.as_coeff_Mul(rational=True)
    if type(rest).__name__ != "log" or not rest.args[0].is_Rational:
        return None
    return Logarithmic(Fraction(constant.p, constant.q), Fraction(factor.p, factor.q), rest)


@lru_cache(maxsize=1024)
def _digits_of(logarithm: Any) -> Fraction:
    return Fraction(str(logarithm.evalf(_DIGITS, strict=True)))
