"""What a front end is given to show. Times are in UTC, and shares run from 0 to 1."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import TYPE_CHECKING, Literal, NamedTuple

from pencilml.generator.marking import Status
from pencilml.grader import Boxes, BoxType, kind_named

if TYPE_CHECKING:
    from pencilml.render.figure import Figure

Mode = Literal["adaptive", "chosen", "diagnostic", "retry", "mock"]
State = Literal["waiting", "open", "solved", "revealed", "skipped", "marked"]
"""A part is "waiting" behind an open one, and "marked" once its mock exam is over."""
Standing = Literal["new", "weak", "learning", "strong"]


@dataclass(frozen=True)
class Attempt:
    typed: str
    status: Status
    read_as: str | None
    mistake: str | None
    """The id of the named mistake or general slip that `feedback` explains."""
    feedback: str
    free: bool
    """Unreadable, right but for its digits, or a repeat, and so it cost no try."""
    score: float = 0
    """What the answer is worth by itself, before the cost of hints and earlier tries."""
    is_repeat: bool = False
    """The same wrong answer as an earlier try."""

    @property
    def is_partly_right(self) -> bool:
        return self.status == "incorrect" and self.score > 0


@dataclass(frozen=True)
class Stakes:
    """The marks that an open part would end with, if it were answered rightly."""

    now: float
    after_hint: float | None
    """None once the hint is shown."""
    after_wrong_try: float


class Draft(NamedTuple):
    """A mock exam's saved answer."""

    typed: str = ""
    at: float = 0
    """When it was typed, in seconds since 1970."""


@dataclass(frozen=True)
class Working:
    """The model answer to one part."""

    working: str
    answer: str
    figures: Mapping[str, "Figure"]


@dataclass(frozen=True)
class PartView:
    id: str
    letter: str
    prompt: str
    kind: str
    shape: tuple[int, ...]
    """Of its boxes."""
    options: Mapping[str, str]
    """For an answer made of labels, each one's caption."""
    marks: float
    score: float | None
    """None until the part is closed. Outside a mock exam, hints and further tries lower it."""
    state: State
    attempts: tuple[Attempt, ...]
    tries_left: int
    hint: str | None
    solution: Working | None
    """Once the part is solved or revealed, or the whole problem is finished."""
    draft: str
    """In a mock exam, the saved answer."""
    draft_at: float
    slot: str
    """Its name in a browser, which no part of another history shares."""
    stakes: Stakes | None
    """While it is open, except in a mock exam."""
    why_score: str
    """A sentence, if the verdict alone does not explain the score."""

    @property
    def step(self) -> int:
        return len(self.attempts)

    @property
    def boxes(self) -> Boxes:
        return Boxes(kind_named(self.kind).box, self.shape)

    @property
    def is_written(self) -> bool:
        """Then it is not scored: the student compares their draft with the model answer."""
        return self.boxes.type is BoxType.WRITING


@dataclass(frozen=True)
class ProblemView:
    id: int
    session: int
    mode: Mode
    number: int
    family: str
    topic: str
    level: str
    title: str
    reason: str
    """Why this problem was chosen, as a sentence, or ""."""
    statement: str
    figures: Mapping[str, "Figure"]
    parts: tuple[PartView, ...]
    finished: bool

    @property
    def current(self) -> PartView | None:
        return next((part for part in self.parts if part.state == "open"), None)

    @property
    def score(self) -> float:
        return sum(part.score or 0 for part in self.parts)

    @property
    def max(self) -> float:
        return sum(part.marks for part in self.parts)

    def part(self, name: str) -> PartView:
        return next(part for part in self.parts if part.id == name)


@dataclass(frozen=True)
class ProblemLine:
    id: int
    number: int
    title: str
    topic: str
    finished: bool
    score: float
    """0 until it is finished."""
    max: float


@dataclass(frozen=True)
class OpenProblem:
    """One that was left unfinished, in any session but a mock exam."""

    id: int
    title: str
    is_begun: bool


@dataclass(frozen=True)
class SessionView:
    id: int
    mode: Mode
    title: str
    instructions: str
    formula_sheet: str
    targets: tuple[str, ...]
    """What was asked for: families and topics, or a quiz."""
    started: datetime
    deadline: datetime | None
    seconds_left: float | None
    """While a mock exam runs."""
    finished: bool
    timed_out: bool
    """A mock exam that was not handed in before its deadline."""
    length: int | None
    """How many problems it will have. None is without end."""
    problems: tuple[ProblemLine, ...]

    @property
    def score(self) -> float:
        return sum(problem.score for problem in self.problems)

    @property
    def max(self) -> float:
        return sum(problem.max for problem in self.problems)


@dataclass(frozen=True)
class FamilyProgress:
    id: str
    title: str
    problems: int


@dataclass(frozen=True)
class TopicProgress:
    id: str
    title: str
    target: str
    """For `Tutor.start`."""
    standing: Standing
    mastery: float
    level: str
    due: datetime | None
    is_due: bool
    families: tuple[FamilyProgress, ...]


@dataclass(frozen=True)
class PastMistake:
    family: str
    title: str
    """The family's."""
    feedback: str
    times: int
    mended: bool
    """Avoided since, on a problem that invited it."""


@dataclass(frozen=True)
class Advice:
    text: str
    mode: Mode
    targets: tuple[str, ...] = ()
    """For `Tutor.start`, or the name of the quiz for `Tutor.start_mock`."""


@dataclass(frozen=True)
class Day:
    """A day with some practice, by the local calendar."""

    date: date
    parts: int
    """Those first worked on this day."""
    accuracy: float
    """The mean share of the parts that counted towards mastery."""
    mastery: Mapping[str, float]
    """At the day's end, by the id of each topic practised up to then."""


@dataclass(frozen=True)
class Progress:
    parts: int
    """Those worked: given an answer that could be read, or given up for the solution."""
    problems: int
    """Those with no part left open, and at least one worked."""
    topics: tuple[TopicProgress, ...]
    """Every topic that has families today, in the order of a course."""
    mistakes: tuple[PastMistake, ...]
    """Those not mended first, and then the most frequent."""
    to_retry: int
    advice: tuple[Advice, ...]
    """What to do next, the best first. Never empty."""
    days: tuple[Day, ...]
    mocks: tuple[SessionView, ...]
    """The latest finished mock exams, the oldest first."""

    @property
    def days_worked(self) -> int:
        return sum(day.parts > 0 for day in self.days)
