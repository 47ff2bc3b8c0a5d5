"""What a quiz file says, and the rules that hold where it is silent."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

from pencilml._quiz.by_part import ByPart
from pencilml._quiz.points import Worth
from pencilml.generator.marking import Shares


class Rules(NamedTuple):
    """Defaults that have changed between releases."""

    partial_credit: bool
    half_points: bool


EDITIONS = {
    1: Rules(partial_credit=False, half_points=False),
    2: Rules(partial_credit=True, half_points=True),
}
"""A folder keeps the rules that it was first built with, so an edition never changes."""


@dataclass(frozen=True)
class ProblemSpec:
    id: str
    families: tuple[str, ...]
    """More than one is a pool."""
    level: str = "standard"
    points: float | None = None
    """None leaves the family's own marks."""
    parts: tuple[str, ...] | None = None
    tolerance: float | None = None
    """The problem's own, or else the quiz's. None leaves the family's."""
    givens: Mapping[str, Any] | None = None
    part_points: ByPart | None = None
    """Then `points` is their sum."""

    def differences(self, other: "ProblemSpec") -> list[str]:
        """The keys of the quiz file that make the two ask different questions."""
        pairs = {
            "family": (set(self.families), set(other.families)),
            "level": (self.level, other.level),
            "parts": (set(self.parts or ()), set(other.parts or ())),
            "givens": (self.givens, other.givens),
        }
        return [key for key, (mine, theirs) in pairs.items() if mine != theirs]


@dataclass(frozen=True)
class Quiz:
    title: str
    problems: tuple[ProblemSpec, ...]
    date: str = ""
    duration: str = ""
    instructions: str = ""
    paper: Literal["a4", "letter"] = "a4"
    shares: Shares = Shares()  # noqa: RUF009 (frozen)
    secret: str | None = None
    partial_credit: bool | None = None
    """None if the quiz file does not say."""
    edition: int = max(EDITIONS)

    @property
    def rules(self) -> Rules:
        return EDITIONS[self.edition]

    @property
    def credits_entries(self) -> bool:
        return self.rules.partial_credit if self.partial_credit is None else self.partial_credit

    def worth(self, spec: ProblemSpec) -> Worth:
        return Worth(spec.points, spec.part_points, self.rules.half_points)

    def problem(self, id: str) -> ProblemSpec:
        return next(spec for spec in self.problems if spec.id == id)

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Quiz":
        problems: list[dict[str, Any]] = [
            {key: tuple(v) if isinstance(v, list) else v for key, v in problem.items()}
            for problem in data["problems"]
        ]
        nested: dict[str, Any] = {
            "problems": tuple(ProblemSpec(**problem) for problem in problems),
            "shares": Shares(**data["shares"]),
        }
        return cls(**{"edition": 1, **data, **nested})
