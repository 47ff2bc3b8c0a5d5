"""A whole number, which must be exact."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pencilml.grader.kinds.closeness import SIGN, ZERO_FLOOR
from pencilml.grader.kinds.kind import Slip
from pencilml.grader.kinds.number import Number
from pencilml.grader.parsing.digits import write_number

_LARGEST = 2**53
"""Beyond this, floats skip whole numbers."""
_LARGEST_COUNT = 10_000
"""Later steps get a larger answer as a float, whose powers overflow at once instead of growing."""
_THOUSANDS = re.compile(r"((?:[A-Za-z ]+= ?)?[1-9]\d{0,2}),(?!000)(\d{3}(?: [A-Za-z ]+)?)")
"""As a decimal comma, this one would not give a whole number."""


@dataclass(frozen=True, kw_only=True)
class Integer(Number):
    name = "integer"
    is_exact = True
    how_to_type = "a whole number"
    how_to_fill = "Give a whole number."

    def read(self, typed: str) -> float:
        grouped = _THOUSANDS.fullmatch(typed.strip())
        return super().read(grouped[1] + grouped[2] if grouped else typed)

    def matches(self, answer: float, key: float, slack: float = 1.0) -> bool:
        try:
            return abs(answer - key) <= min(0.25, ZERO_FLOOR + 1e-15 * abs(key))
        except OverflowError:  # An `int` past the range of floats, made from a wrong answer.
            return False

    def write(self, value: float, figures: int = 6) -> str:
        if self._is_whole(value):
            return str(round(value))
        # Enough digits that 27.000001 is not shown as 27.
        text = write_number(value, max(figures, 12))
        return write_number(value, 17) if self._is_whole(float(text)) else text

    def _is_whole(self, value: float) -> bool:
        return abs(value) < _LARGEST and self.matches(value, round(value))

    def slip(self, answer: float, key: float) -> Slip | None:
        return SIGN if self.matches(-answer, key) else None

    def shaped(self, answer: float, key: float) -> float:
        is_count = float(answer).is_integer() and abs(answer) <= _LARGEST_COUNT
        return int(answer) if is_count else answer

    def flaw(self, key: float) -> str | None:
        return None if self._is_whole(key) else "It must be a whole number below 2^53."

    def with_one_sign(self, typed: str, keys: Sequence[float]) -> str:
        return typed  # A count or an index has no sign to choose.
