"""A course, opened to be served."""

import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from pencilml._catalogue import Catalogue
from pencilml._course import Course
from pencilml._grading.gradebook import Gradebook, open_gradebook, reopen_gradebook
from pencilml._host.accounts import Accounts, open_accounts
from pencilml._host.clerk import Clerk
from pencilml._host.renames import follow_renames, roll_of
from pencilml._host.standing import ReleasedGrade
from pencilml._quiz.newcomers import admit
from pencilml._storage.host import Account
from pencilml._tables import Student


class HostedQuiz(NamedTuple):
    name: str
    """In addresses. It is made from the folder's name in the course file."""
    folder: Path
    catalogue: Catalogue
    clerk: Clerk
    is_open_anyway: bool
    """Whether it takes answers without an [online] table, because it is hosted by itself."""

    @property
    def title(self) -> str:
        return self.clerk.do(lambda book: str(book.quiz.title))


class GradeChange(NamedTuple):
    quiz: HostedQuiz
    student: str
    """Their id."""
    grade: ReleasedGrade | None
    """None if they have none to see any more."""


@dataclass
class Host:
    title: str
    url: str
    """Where students reach it, without a final slash."""
    accounts: Accounts
    quizzes: Mapping[str, HostedQuiz]
    clock: Callable[[], float] = time.time
    listeners: list[Callable[[GradeChange], None]] = field(default_factory=list)
    """See `announcing`. One that raises is told again later."""
    _admitting: Lock = field(default_factory=Lock)
    _renames: int = 0
    """How many it has followed."""

    def follow_renames(self) -> None:
        clerks = [quiz.clerk for quiz in self.quizzes.values()]
        count = sum(len(clerk.do(lambda book: book.store.results.renames())) for clerk in clerks)
        if count != self._renames:
            rolls = [clerk.do(lambda book: roll_of(book.store)) for clerk in clerks]
            follow_renames(self.accounts.store, rolls)
            self._renames = count

    def admit(self, quiz: HostedQuiz, students: Sequence[Student]) -> list[Account]:
        """Give a paper to each who has none, as a build would. Whoever was dropped stays so."""
        with self._admitting, reopen_gradebook(quiz.folder, quiz.catalogue) as book:
            ids = book.afresh(partial(admit, book, quiz.catalogue, students))
        names = {id: student.name for id, student in zip(ids, students, strict=True)}
        accounts = {account.id: account for account in self.accounts.store.put("student", names)}
        return [accounts[id] for id in ids]


@contextmanager
def open_host(
    course: Course, catalogue: Catalogue, url: str, note: Callable[[str], None]
) -> Iterator[Host]:
    """It takes each quiz file's present settings, as `grade` does."""
    with ExitStack() as opened:
        quizzes: dict[str, HostedQuiz] = {}
        for written, folder in course.folders.items():
            with open_gradebook(folder, catalogue) as book:
                book.afresh(book.save_settings)
                book.afresh(partial(course.give_timezone, book))
                is_open_anyway = course.path.is_dir() and not _was_sat_otherwise(book)
            for text in book.notes:
                note(text)
            name = _free_name(written, quizzes)
            clerk = opened.enter_context(closing(Clerk(folder, book.catalogue)))
            quizzes[name] = HostedQuiz(name, folder, book.catalogue, clerk, is_open_anyway)
        accounts = opened.enter_context(open_accounts(course, note))
        accounts.store.set_url(url)
        yield Host(course.title or book.quiz.title, url, accounts, quizzes)


def _was_sat_otherwise(book: Gradebook) -> bool:
    with book.reading():
        ways = {source.way for source in book.store.responses.counted_imports()}
    return "online" not in ways and bool(ways - {"trial"})


def _free_name(written: str, taken: Mapping[str, object]) -> str:
    name = re.sub(r"[^a-z0-9]+", "-", written.lower()).strip("-") or "quiz"
    names = [name, *(f"{name}-{number}" for number in range(2, len(taken) + 2))]
    return next(name for name in names if name not in taken)
