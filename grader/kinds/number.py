"""A single real number."""

from dataclasses import dataclass

from pencilml.grader.chains import read_chain
from pencilml.grader.closeness import allowance, general_slip, write_number
from pencilml.grader.kind import Kind, Slip
from pencilml.grader.reading import read_number
from pencilml.grader.text import plain


@dataclass(frozen=True, kw_only=True)
class Number(Kind[float]):
    name = "number"

    def read(self, typed: str) -> float:
        return read_chain(plain(typed), read_number, self.matches, lambda value: [value])

    def matches(self, answer: float, key: float, slack: float = 1.0) -> bool:
        return abs(answer - key) <= slack * allowance(self, key, 0.0)

    def write(self, value: float, figures: int = 6) -> str:
        return write_number(value, figures)

    def slip(self, answer: float, key: float) -> Slip | None:
        return general_slip([answer], [key], lambda undone: self.matches(undone[0], key))
