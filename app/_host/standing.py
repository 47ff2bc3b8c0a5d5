"""Where one student stands with one quiz, and so what they may do and see.

Whatever a student is shown of their marks comes from `Standing.marked`.
"""

import math
from typing import Literal, NamedTuple

from pencilml._grading.gradebook import Gradebook
from pencilml._grading.marks import Marked, mark_students
from pencilml._grading.work import Work
from pencilml._quiz.online import Online
from pencilml._quiz.schedule import Schedule
from pencilml._quiz.seating import is_answered
from pencilml._storage.quiz import Sitting
from pencilml.generator.errors import PencilMLError

Phase = Literal["offline", "waiting", "ready", "working", "over"]


class NoPaperError(PencilMLError):
    pass


class Visit(NamedTuple):
    """One request about one student's paper."""

    student: str
    now: float
    """When it came."""
    is_open_anyway: bool


class ReleasedGrade(NamedTuple):
    """What a student can see of their grade."""

    score: float
    max: float
    is_pending: bool
    """Whether some part waits for a person, or its mark for the results."""
    is_finished: bool
    answered: float | None
    """When their last online answer came."""


class Standing(NamedTuple):
    sitting: Sitting
    schedule: Schedule
    now: float
    is_online: bool
    results_at: float

    @property
    def phase(self) -> Phase:
        if not self.is_online:
            return "offline"
        if self.now < self.schedule.opens:
            return "waiting"
        if self.now >= self.schedule.ends:
            return "over"
        return "ready" if self.schedule.started is None else "working"

    @property
    def is_final(self) -> bool:
        return self.phase == "offline" or (
            self.phase == "over" and self.schedule.is_final(self.now)
        )

    @property
    def shows_results(self) -> bool:
        """Solutions too, so only once no answer of theirs can come any more."""
        return self.now >= self.results_at and self.is_final

    @property
    def shows_verdicts(self) -> bool:
        return self.is_online and self.schedule.rules.is_instant and self.phase != "waiting"

    @property
    def can_seal(self) -> bool:
        """Whether only the grace keeps them from seeing more."""
        has_more = self.shows_verdicts or self.now >= self.results_at
        return self.phase == "over" and not self.is_final and has_more

    def marked(self, book: Gradebook, problem: str | None = None) -> Marked | None:
        if self.shows_results:
            return mark_students(book, [self.sitting], problem=problem)[0]
        if self.shows_verdicts:
            return mark_students(book, [self.sitting], self._own_doing, problem)[0]
        return None

    def _own_doing(self, work: Work) -> Work:
        """Without what staff decided or read in, or any answer that could still be changed free."""
        rounds = {
            problem: [moment for moment in moments if moment.is_checked or self.is_final]
            for problem, moments in work.rounds.items()
        }
        answers = {part: answer for part, answer in work.answers.items() if answer.act}
        return work._replace(answers=answers, rounds=rounds, overrides={})

    def released(self, book: Gradebook) -> ReleasedGrade | None:
        marked = self.marked(book) if self.schedule.started or self.shows_results else None
        if not marked or marked.grade.score is None:
            return None
        grade = marked.grade
        times = (marked.work.answers.get(part.ids) for part in grade.parts if part.typed)
        answered = max((answer.time for answer in times if answer), default=0)
        return ReleasedGrade(
            marked.grade.score, grade.max, bool(grade.pending), self.is_final, answered or None
        )


def standing_of(book: Gradebook, visit: Visit) -> Standing:
    sitting = book.store.sittings.find(visit.student)
    if not sitting or sitting.ended or sitting.is_unused_spare:
        raise NoPaperError(
            "you have no paper in this quiz. If you should, tell the course's staff."
        )
    is_online = bool(book.quiz.online or visit.is_open_anyway)
    schedule = book.schedule(sitting)
    # Whoever missed a printed paper, or has a make-up, may have yet to sit it.
    is_unusual = not (schedule.started or (is_online and sitting.paper.kind != "make-up"))
    results = math.inf if is_unusual and not is_answered(book, sitting) else results_at(book)
    return Standing(sitting, schedule, visit.now, is_online, results)


def results_at(book: Gradebook) -> float:
    """Unless staff decide, they wait for the close, and for anyone who has extra minutes."""
    match [decision.kind for decision in book.store.timeline.of(None)][-1:]:
        case ["release"]:
            return -math.inf
        case ["hold"]:
            return math.inf
    closes = (book.quiz.online or Online()).times(book.zone)[2]
    return closes + 60 * book.store.timeline.most_extra_minutes()
