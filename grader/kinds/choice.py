"""One of the question's labels."""

import re
from dataclasses import dataclass

from pencilml.grader.errors import UnreadableError
from pencilml.grader.kinds.boxes import BoxType
from pencilml.grader.kinds.kind import Spell
from pencilml.grader.kinds.labels import Labelled
from pencilml.grader.parsing.chains import members
from pencilml.grader.parsing.text import plain

_NEGATED = re.compile(r"~.*|[^'‘’]*\d['′’]")
"""Ways to write the complement of a label."""


@dataclass(frozen=True, kw_only=True)
class Choice(Labelled[str]):
    name = "choice"
    box = BoxType.TICK
    how_to_type = "one label"

    def read(self, typed: str) -> str:
        if typed.strip() in self.labels:
            return typed.strip()
        text = plain(typed).rstrip("!")
        if _NEGATED.fullmatch(typed.strip()):
            raise self.unknown(typed)
        try:
            found = self.find_labels(text)
        except UnreadableError:
            if "=" not in text:
                raise
            found = self.find_labels(" ".join(members(text)))
        if len(set(found)) > 1:
            raise UnreadableError("This gives more than one answer. Please choose one.")
        return found[0]

    def matches(self, answer: str, key: str, slack: float = 1.0) -> bool:
        return answer == key

    def write(self, value: str, figures: int = 6) -> str:
        return value

    def write_exactly(self, value: str, spell: Spell) -> str:
        return str(value)
