"""What marking gives: a status, a score and feedback for each part."""

import re
from dataclasses import dataclass
from typing import Any, Literal

Status = Literal["correct", "follow-through", "incorrect", "invalid", "blank", "pending", "marked"]
"""A written part is "pending" until a person has "marked" it."""


def is_option_letter(mistake: str) -> bool:
    """An id such as "option-b" only says which letter was chosen, for whatever question was drawn.

    Two such mistakes are the same if their feedback is.
    """
    return re.fullmatch("option-[a-z]", mistake) is not None


@dataclass(frozen=True)
class Shares:
    """The share of a part's marks that each kind of follow-through earns."""

    diagnosed: float = 1.0
    undiagnosed: float = 0.5


@dataclass(frozen=True)
class PartMark:
    id: str
    status: Status
    score: float
    max: float
    read_as: str | None = None
    mistake: str | None = None
    feedback: str = ""
    undiagnosed: bool = False
    """Follow-through from a wrong answer that no mistake explains: a person should look."""
    where: str = ""
    """The end of the feedback, which names the entries that a named mistake made wrong."""

    @property
    def diagnosis(self) -> str:
        """The feedback without what holds for this answer alone."""
        return self.feedback.removesuffix(self.where)

    def to_dict(self) -> dict[str, Any]:
        internal = "undiagnosed", "where"
        return {name: value for name, value in vars(self).items() if name not in internal}


@dataclass(frozen=True)
class Marking:
    parts: tuple[PartMark, ...]

    @property
    def score(self) -> float:
        return sum(part.score for part in self.parts)

    @property
    def max(self) -> float:
        return sum(part.max for part in self.parts)

    def to_dict(self) -> dict[str, Any]:
        parts = [part.to_dict() for part in self.parts]
        return {"schema": 1, "score": self.score, "max": self.max, "parts": parts}
