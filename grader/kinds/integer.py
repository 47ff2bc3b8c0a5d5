"""A whole number, which must be exact."""

from dataclasses import dataclass

from pencilml.grader.closeness import SIGN, ZERO_FLOOR, write_number
from pencilml.grader.kind import Slip
from pencilml.grader.kinds.number import Number

_LARGEST = 2**53
"""Beyond this, floats skip whole numbers."""


@dataclass(frozen=True, kw_only=True)
class Integer(Number):
    name = "integer"

    def matches(self, answer: float, key: float, slack: float = 1.0) -> bool:
        return abs(answer - key) <= min(0.25, ZERO_FLOOR + 1e-15 * abs(key))

    def write(self, value: float, figures: int = 6) -> str:
        if abs(value) < _LARGEST and self.matches(value, round(value)):
            return str(round(value))
        # Enough digits that 27.000001 is not shown as 27.
        return write_number(value, max(figures, 12))

    def slip(self, answer: float, key: float) -> Slip | None:
        return SIGN if self.matches(-answer, key) else None

    def shaped(self, answer: float, key: float) -> float:
        return int(answer) if float(answer).is_integer() else answer

    def flaw(self, key: float) -> str | None:
        whole = abs(key) < _LARGEST and self.matches(key, round(key))
        return None if whole else "It must be a whole number below 2^53."
