"""A proof, an explanation or working: text that is kept as it is, for a person to mark."""

from dataclasses import dataclass

from pencilml.grader.kinds.boxes import BoxType
from pencilml.grader.kinds.kind import Kind, MadeOf


@dataclass(frozen=True, kw_only=True)
class Written(Kind[str]):
    name = "written"
    made_of = MadeOf.WORDS
    is_exact = True
    box = BoxType.WRITING
    how_to_type = "your answer in your own words"

    def read(self, typed: str) -> str:
        return typed.strip()

    def matches(self, answer: str, key: str, slack: float = 1.0) -> bool:
        return False

    def write(self, value: str, figures: int = 6) -> str:
        return value

    def flaw(self, key: str) -> str:
        return "Only a person can mark a written answer."
