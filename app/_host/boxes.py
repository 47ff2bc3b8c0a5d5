"""Each part of a student's paper as a place to answer: what it holds, and whether it takes more."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from pencilml._grading.rounds import CLEARED, Progress
from pencilml._grading.work import Work
from pencilml._quiz import BuiltQuiz, Issued
from pencilml._quiz.reading import Reading, reading_of
from pencilml._storage.quiz import Act, NewResponse, Sitting
from pencilml.generator.keys import Key
from pencilml.render.form import fields
from pencilml.render.view import Question

NO_TRIES = "There are no tries left for this part."
WRITTEN_IN_TIME = (
    "This part was answered by the due time, so that answer is the one that is marked."
)


class Held(NamedTuple):
    """What the server has for a part's boxes."""

    texts: Sequence[str]
    stamp: float
    reading: Reading


class Box:
    def __init__(self, work: Work, label: str) -> None:
        self._work, self.label, self.part = work, label, work.labels[label]
        problem, self.id = self.part
        self._draw, self._online = work.draws[problem].number, work.online.get(problem)
        self._progress = self._online.progress if self._online else Progress((), 0)
        self._saved = self._progress.saved.get(self.id)
        self.slot = f"{work.sitting.number}-{self._draw}-{self.id}"

    @cached_property
    def key(self) -> Key:
        return self._work.key(self.part)

    @cached_property
    def question(self) -> Question:
        issued: Issued = self._work.issued[self.part[0]]
        return next(question for question in issued.view.questions if question.id == self.id)

    @property
    def text(self) -> str:
        return self._saved.text if self._saved else CLEARED

    @property
    def stamp(self) -> float:
        return self._saved.stamp if self._saved else 0

    @property
    def photos(self) -> list[str]:
        return [path.name for path in self._progress.pictures(self.id)]

    @property
    def tries_left(self) -> int:
        return max(self._work.schedule.tries - len(self._progress.tried[self.id]), 0)

    def text_at(self, stamp: float) -> str:
        own = (each for each in self._progress.history if each.part == self.id)
        return next((each.text for each in own if each.stamp == stamp), CLEARED)

    def was_just_checked(self, text: str) -> bool:
        last = self._progress.last_checked.get(self.id)
        return bool(last and last.text == text == self.text)

    def was_refused(self, stamp: float) -> bool:
        refused = self._online.refused if self._online else ()
        return any(each.part == self.id and each.stamp >= stamp for each in refused)

    def why_closed(self, typed: float, now: float) -> str:
        """While the quiz itself takes answers. Empty if the part does too."""
        if not self.key.is_written:
            return "" if self.tries_left else NO_TRIES
        schedule = self._work.schedule
        # A person marks one version, so what a later one gains could not be told.
        has_late_cost = schedule.is_late(typed, now) and schedule.rules.late_share < 1
        is_settled = has_late_cost and self._online and self._online.was_answered_in_time(self.id)
        return WRITTEN_IN_TIME if is_settled else ""

    def reading(self, text: str) -> Reading:
        return reading_of(self.key, self.question, "" if text == CLEARED else text)

    def held(self, text: str | None = None) -> Held:
        """As it was loaded, or else with this other text."""
        text = text or self.text
        typed, reading = "" if text == CLEARED else text, self.reading(text)
        return Held(fields.to_fields(self.question, typed, reading.labels), self.stamp, reading)

    def response(self, text: str, act: Act, stamp: float, now: float) -> NewResponse:
        about = self._work.sitting.number, self._draw, self.id
        return NewResponse(*about, text, place="online", act=act, time=now, stamp=stamp)


def problem_at(book: BuiltQuiz, sitting: Sitting, slot: str) -> str | None:
    """The one of this paper's problems that a slot is in."""
    own = book.draws(sitting).values()
    return next((d.problem for d in own if slot.startswith(f"{sitting.number}-{d.number}-")), None)


def boxes_of(work: Work) -> Iterator[Box]:
    return (Box(work, label) for label in work.labels)
