"""Tell the host's listeners whose released grade has changed.

A change may come from an answer, the desk, another process or the clock, so the stores are asked.
What was told is stored, so that nothing is missed over a restart. A change may be told twice.
"""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from threading import Event, Thread

from pencilml._grading.gradebook import Gradebook
from pencilml._host.host import GradeChange, Host, HostedQuiz
from pencilml._host.register import register_of
from pencilml._host.standing import NoPaperError, ReleasedGrade, Visit, standing_of
from pencilml._storage.host import Announced

EVERY_SECONDS = 10
_AT_ONCE = 10


def announce(host: Host) -> None:
    for quiz in host.quizzes.values():
        told, now = host.accounts.store.announced(quiz.name), host.clock()
        bases = quiz.clerk.do(_bases, now, quiz.is_open_anyway)
        bases |= dict.fromkeys(told.keys() - bases.keys(), "")
        stale = [
            id for id, basis in bases.items() if basis != (told[id].basis if id in told else "")
        ]
        for ids in (stale[at : at + _AT_ONCE] for at in range(0, len(stale), _AT_ONCE)):
            news = [(id, Announced(bases[id], _tell(host, quiz, id, told.get(id)))) for id in ids]
            host.accounts.store.set_announced(quiz.name, news)


def _bases(book: Gradebook, now: float, is_open_anyway: bool) -> dict[str, str]:
    """For each student who may have a grade to see, a digest of all that it depends on."""
    latest, bases = book.store.timeline.activity(), {}
    shared = book.store.revision(), latest.get(None)
    for own in register_of(book, now, is_open_anyway).standings:
        if own.shows_results or (own.shows_verdicts and own.schedule.started):
            facts = shared, latest.get(own.sitting.number), own.shows_results, own.is_final
            bases[own.sitting.id] = sha256(repr(facts).encode()).hexdigest()[:16]
    return bases


def _tell(host: Host, quiz: HostedQuiz, student: str, told: Announced | None) -> str:
    grade = released_grade(host, quiz, student)
    if (written := json.dumps(grade)) != (told.grade if told else "null"):
        for listener in host.listeners:
            listener(GradeChange(quiz, student, grade))
    return written


def released_grade(host: Host, quiz: HostedQuiz, student: str) -> ReleasedGrade | None:
    visit = Visit(student, host.clock(), quiz.is_open_anyway)
    try:
        return quiz.clerk.do(lambda book: standing_of(book, visit).released(book))
    except NoPaperError:
        return None


@contextmanager
def announcing(host: Host) -> Iterator[None]:
    """In a thread of its own, while the server runs."""
    is_over = Event()

    def watch() -> None:
        while not is_over.wait(EVERY_SECONDS):
            try:
                host.follow_renames()  # First, so that a grade goes to the right person.
                if host.listeners:
                    announce(host)
            except Exception:
                logging.getLogger(__name__).exception("Grades were not passed on. Trying again.")

    Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        is_over.set()
