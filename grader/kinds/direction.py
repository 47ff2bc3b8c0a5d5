"""A vector of any length and either sign, such as an eigenvector."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from pencilml.grader.kinds.boxes import GAP, Boxes, Gaps
from pencilml.grader.kinds.closeness import DUST, EDGE, TOO_FEW_DIGITS
from pencilml.grader.kinds.kind import Slip
from pencilml.grader.kinds.vector import Entries, Vector
from pencilml.grader.parsing.chains import rounds

_ANY_MULTIPLE = re.compile(r"(^|^[^=]*= *)(?:±(?=[^,]*[(\[<])|(?:span|[ctk] ?\*?) ?(?=[(\[{<]))")
_ONE_SIGN = Slip("sign", "Check the sign of each entry against the others.")
_SMALLEST_PIVOT = 0.2
"""Relative to the largest entry. Dividing by less would magnify rounding."""


@dataclass(frozen=True, kw_only=True)
class Direction(Vector):
    """The tolerance, relative or absolute, bounds the sine of the angle to the key."""

    name = "direction"
    any_multiple = True
    how_to_type = "the entries in order, such as 1, -2"
    how_to_choose = "choose the option that is a multiple of your answer."

    def read_plain(self, text: str) -> Entries:
        # "(1, 1) or (-1, -1)" is no hedge, so it is held to the rule for a chain.
        text = re.sub(r"(?<=[)\]]) or (?=-?[(\[])", " = ", text)
        return super().read_plain(_ANY_MULTIPLE.sub(r"\1", text).strip())

    def matches(self, answer: Entries, key: Entries, slack: float = 1.0) -> bool:
        length, key_length = math.hypot(*answer), math.hypot(*key)
        if len(answer) != len(key) or not length or not key_length:
            return False
        pairs = [(a / length, k / key_length) for a, k in zip(answer, key, strict=True)]
        cosine = sum([a * k for a, k in pairs])
        sine = math.hypot(*[a - cosine * k for a, k in pairs])
        return (
            sine
            <= slack * (self.tolerance if self.absolute is None else self.absolute) * EDGE + DUST
        )

    def slip(self, answer: Entries, key: Entries) -> Slip | None:
        if len(answer) != len(key):
            return super().slip(answer, key)
        length = math.hypot(*key)
        if length and any(rounds(answer, [k / s for k in key]) for s in (1, -1, length, -length)):
            return TOO_FEW_DIGITS
        return _ONE_SIGN if self.matches(tuple(map(abs, answer)), tuple(map(abs, key))) else None

    def flaw(self, key: Entries) -> str | None:
        return None if any(key) else "It must be a vector other than zero."

    def standard(self, value: Entries) -> Entries:
        largest = max(value, key=abs)
        return tuple(entry / largest for entry in value)

    def gaps(self, keys: Sequence[Entries]) -> list[Gaps]:
        """One for each entry that can be fixed at 1, whichever key is meant."""
        boxes = Boxes(self.box, self.shape(keys[0]))
        places = range(boxes.size)
        return [
            Gaps(boxes, boxes.join(["1" if at == pivot else GAP for at in places]), pivot)
            for pivot in places
            if all(abs(key[pivot]) >= _SMALLEST_PIVOT * max(map(abs, key)) for key in keys)
        ]

    def in_gaps(self, value: Entries, pivot: int | None = None) -> list[float]:
        numbers = super().in_gaps(value)
        if pivot is None:
            return numbers
        if pivot >= len(numbers) or not numbers[pivot]:
            return []
        return [number / numbers[pivot] for at, number in enumerate(numbers) if at != pivot]
