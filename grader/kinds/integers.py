"""Whole numbers in order, each of which must be exact."""

import re
from dataclasses import dataclass

from pencilml.grader.kinds.closeness import SIGN
from pencilml.grader.kinds.integer import Integer
from pencilml.grader.kinds.kind import Slip
from pencilml.grader.kinds.vector import Entries, Vector

_ENTRY = Integer()
_BY = r" ?(?:[x*]|by) ?"
_SIDES = re.compile(rf"(?:[^=]*= ?)?[(\[]? ?(\d+(?:{_BY}\d+)+) ?[)\]]?", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Integers(Vector):
    name = "integers"
    is_exact = True
    how_to_type = "whole numbers in order, such as 1, 0, -2"
    how_to_fill = "Give a whole number in each box."
    sides: bool = False
    """The entries are the sides of an array, so "14 x 14 x 64" lists them and is no product."""

    def read_plain(self, text: str) -> Entries:
        if self.sides and text.count("=") < 2 and (listed := _SIDES.fullmatch(text)):
            text = re.sub(f"(?i){_BY}", ", ", listed[1])
        return super().read_plain(text)

    def matches(self, answer: Entries, key: Entries, slack: float = 1.0) -> bool:
        answer = super().shaped(answer, key)
        return len(answer) == len(key) and all(map(_ENTRY.matches, answer, key))

    def write(self, value: Entries, figures: int = 6) -> str:
        if not value:
            return super().write(value, figures)
        return f"[{', '.join(_ENTRY.write(entry, figures) for entry in value)}]"

    def slip(self, answer: Entries, key: Entries) -> Slip | None:
        if len(answer) != len(key):
            return super().slip(answer, key)
        return SIGN if self.matches(tuple(-n for n in answer), key) else None

    def shaped(self, answer: Entries, key: Entries) -> Entries:
        entries = super().shaped(answer, key)
        return tuple(_ENTRY.shaped(entry, entry) for entry in entries) or entries

    def flaw(self, key: Entries) -> str | None:
        if any(map(_ENTRY.flaw, key)):
            return "Each entry must be a whole number below 2^53."
        return super().flaw(key)
