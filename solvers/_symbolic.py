"""The way back from SymPy."""

from fractions import Fraction
from typing import Any


def plain(expression: Any) -> Fraction | float:
    """A rational number as a `Fraction`, and any other expression as it is."""
    return Fraction(expression.p, expression.q) if expression.is_Rational else expression
