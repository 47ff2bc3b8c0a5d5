"""What a quiz file says, and the rules that hold where it is silent."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, NamedTuple

from pencilml._quiz.by_part import ByPart
from pencilml._quiz.online import Online
from pencilml._quiz.own import OwnQuestion, Working
from pencilml._quiz.points import Worth
from pencilml.generator.marking import Shares
from pencilml.generator.renamed_symbols import Notation
from pencilml.render.view import part_letter

_WORKING_LETTER = "w"
"""The same on every paper, however many parts the families of a pool have."""


class Rules(NamedTuple):
    """Defaults that have changed between releases."""

    partial_credit: bool
    half_points: bool
    codes: bool


EDITIONS = {
    1: Rules(partial_credit=False, half_points=False, codes=False),
    2: Rules(partial_credit=True, half_points=True, codes=True),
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
    title: str | None = None
    """None leaves the family's, and "" hides it."""
    room: float | ByPart | None = None
    """Millimetres."""
    topics: tuple[str, ...] = ()
    question: OwnQuestion | None = None
    """If it is written in the quiz file. It then has no real family."""
    working: Working | None = None
    notation: Notation = ()
    """The quiz's, with the problem's own over it."""
    wording: str = ""
    """A digest of the rewording files that it was issued with."""

    @property
    def written(self) -> OwnQuestion | None:
        """Its part that a person marks."""
        return self.working or (None if self.question and self.question.options else self.question)

    @property
    def written_points(self) -> float:
        return self.working.points if self.working else self.points or 0

    def without_working(self) -> "ProblemSpec":
        if not self.working:
            return self
        rest = None if self.points is None else round(self.points - self.working.points, 2)
        return replace(self, points=rest, working=None)

    def letters(self, generated: int) -> list[str]:
        """Of its parts, on a paper where its family asks this many."""
        if self.question:
            return [""]
        if not self.working:
            return list(map(part_letter, range(generated)))
        others = (
            each for each in map(part_letter, range(generated + 1)) if each != _WORKING_LETTER
        )
        return [*list(others)[:generated], _WORKING_LETTER]

    def following(self, issued: "ProblemSpec") -> "ProblemSpec":
        """As the file has it, with what was settled when it was issued."""
        if self.question and issued.question:
            return replace(self, question=self.question.following(issued.question))
        if self.working and issued.working:
            return replace(self, working=self.working.following(issued.working))
        return self

    def differences(self, other: "ProblemSpec") -> list[str]:
        """The keys of the quiz file that make the two ask different questions."""
        if self.question and other.question:
            return self.question.differences(other.question)
        pairs = {
            "family": (set(self.families), set(other.families)),
            "level": (self.level, other.level),
            "parts": (set(self.parts or ()), set(other.parts or ())),
            "topics": (set(self.topics), set(other.topics)),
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
    subtitle: str = ""
    cover: bool = False
    formula_sheet: str = ""
    titles: bool = True
    room: float = 1
    """A factor on the room for working."""
    codes: bool | None = None
    phrases: tuple[tuple[str, str], ...] = ()
    words: tuple[tuple[str, str], ...] = ()
    online: Online | None = None
    edition: int = max(EDITIONS)

    @property
    def rules(self) -> Rules:
        return EDITIONS[self.edition]

    @property
    def credits_entries(self) -> bool:
        return self.rules.partial_credit if self.partial_credit is None else self.partial_credit

    @property
    def has_codes(self) -> bool:
        return self.rules.codes if self.codes is None else self.codes

    def worth(self, spec: ProblemSpec) -> Worth:
        return Worth(spec.points, spec.part_points, self.rules.half_points)

    def problem(self, id: str) -> ProblemSpec:
        return next(spec for spec in self.problems if spec.id == id)

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Quiz":
        problems: list[dict[str, Any]] = [
            {key: _as_tuples(value) for key, value in problem.items()}
            for problem in data["problems"]
        ]
        for problem in problems:
            for key, sort in (("question", OwnQuestion), ("working", Working)):
                problem[key] = sort.from_data(problem[key]) if problem.get(key) else None
        nested: dict[str, Any] = {
            "problems": tuple(ProblemSpec(**problem) for problem in problems),
            "shares": Shares(**data["shares"]),
            **{name: _as_tuples(data.get(name, ())) for name in ("phrases", "words")},
            "online": Online(**data["online"]) if data.get("online") else None,
        }
        return cls(**{"edition": 1, **data, **nested})


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value
