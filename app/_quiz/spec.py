"""What a quiz file says, and how a problem's points are spread over its parts."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal

from pencilml.generator.marking import Shares

_STEPS = (100, 50, 25, 10, 5, 1)
"""The units that marks are counted in, tidiest first, in hundredths of a point."""
_MOST_SHIFT = Fraction(19, 100)
"""How far tidiness may take a part from its exact share."""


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
    partial_credit_by_default: bool = True
    """False for a quiz that was built before there was any, so that it keeps its grades."""

    @property
    def credits_entries(self) -> bool:
        return (
            self.partial_credit_by_default if self.partial_credit is None else self.partial_credit
        )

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
        return cls(**{"partial_credit_by_default": False, **data, **nested})


@lru_cache(maxsize=1024)
def spread(points: float | None, marks: tuple[float, ...]) -> tuple[float, ...]:
    """The points in proportion to the marks, in the tidiest unit that stays close to that."""
    if points is None:
        return marks
    total = round(points * 100)
    shares = [total * Fraction(mark) / sum(map(Fraction, marks)) for mark in marks]
    for step in (step for step in _STEPS if total % step == 0):
        tidy = _apportion(shares, step)
        if all(
            abs(t - share) <= share * _MOST_SHIFT for t, share in zip(tidy, shares, strict=True)
        ):
            break
    return tuple(t / 100 if t % 100 else t // 100 for t in tidy)


def _apportion(shares: Sequence[Fraction], step: int) -> list[int]:
    """Multiples of the step with the same sum, by largest remainder."""
    floors = [share // step * step for share in shares]
    spare = int(sum(shares) - sum(floors)) // step
    ranked = sorted(range(len(shares)), key=lambda i: floors[i] - shares[i])
    return [floor + step * (i in ranked[:spare]) for i, floor in enumerate(floors)]
