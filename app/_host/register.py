"""Where every student of a quiz stands."""

from datetime import tzinfo
from typing import NamedTuple

from pencilml._grading.gradebook import Gradebook
from pencilml._host.standing import Standing, results_at
from pencilml._host.wording import rules_of
from pencilml._quiz.online import Online
from pencilml._quiz.schedule import schedule_of
from pencilml._storage.quiz import Milestone


class Register(NamedTuple):
    title: str
    rules: list[str]
    zone: tzinfo | None
    now: float
    results_at: float
    decision: Milestone | None
    """The staff's latest about the results."""
    requests: int
    """Regrade requests that wait for a reply."""
    standings: list[Standing]


def register_of(book: Gradebook, now: float, is_open_anyway: bool) -> Register:
    milestones, rules = book.store.timeline.by_sitting(), book.quiz.online or Online()
    is_online, results = bool(book.quiz.online or is_open_anyway), results_at(book)
    standings = [
        Standing(
            own, schedule_of(rules, book.zone, milestones[own.number]), now, is_online, results
        )
        for own in book.sittings
        if not own.is_unused_spare
    ]
    return Register(
        book.quiz.title,
        rules_of(book, is_open_anyway),
        book.zone,
        now,
        results,
        next(reversed(book.store.timeline.of(None)), None),
        len(book.store.requests.open()),
        standings,
    )
