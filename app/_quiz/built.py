"""A built quiz, as it stood at one revision of its store.

No lock is held while a command works. Instead each transaction first checks that no other process
has changed the settings, the class or the papers. If one has, the step is done afresh.
"""

import json
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar
from zoneinfo import ZoneInfo

from pencilml._catalogue import Catalogue
from pencilml._quiz.exported import Layout, read_layout
from pencilml._quiz.issued import Issued
from pencilml._quiz.mixed_versions import mix_versions
from pencilml._quiz.notation import keys_in
from pencilml._quiz.online import Online
from pencilml._quiz.own_issued import with_question, with_working
from pencilml._quiz.schedule import Schedule, schedule_of
from pencilml._quiz.spec import Quiz
from pencilml._storage.database import to_json
from pencilml._storage.quiz import Draw, Person, Sitting, Store, StoredPaper, open_store
from pencilml._storage.quiz.sittings import Ending
from pencilml._tables import Student
from pencilml.generator.errors import PencilMLError

T = TypeVar("T")

STORE = Path("instructor", "quiz.sqlite")

Labels = dict[str, tuple[str, str]]
"""For each printed label, such as "1a", the problem's id and the part's."""


class OvertakenError(Exception):
    """Another process has changed the quiz since this one looked."""


class BuiltQuiz:
    def __init__(self, folder: Path, store: Store, catalogue: Catalogue | None = None) -> None:
        self.folder, self.store, self.catalogue = folder, store, catalogue
        self._is_held = False
        """Whether a transaction is open, in which the revision has been checked."""
        self.refresh()

    def refresh(self) -> None:
        """Look at the store again."""
        for name in ("sittings", "papers", "exported", "labels"):
            vars(self).pop(name, None)
        self._kept: dict[int, Issued] = {}
        with self.store.reading():
            self._revision = self.store.revision()
            if not self.is_empty:
                about = self.store.about()
                self.secret, self.source = about.secret, Path(about.source)
                self.quiz = Quiz.from_data(json.loads(about.settings))
                self.zone = ZoneInfo(zone) if (zone := self.store.timeline.timezone()) else None

    @property
    def is_empty(self) -> bool:
        """Until the first build has stored its draws, there is no quiz, secret or source."""
        return self._revision == 0

    def reading(self) -> AbstractContextManager[None]:
        return nullcontext() if self._is_held else self._checked(self.store.reading())

    def writing(self) -> AbstractContextManager[None]:
        """For what others can work on beside: responses, judgements and results."""
        return nullcontext() if self._is_held else self._checked(self.store.writing())

    @contextmanager
    def revising(self) -> Iterator[None]:
        """For changes to the settings, the class or the papers."""
        with self.writing():
            yield
            self.store.revise()
            self.refresh()

    @contextmanager
    def holding(self) -> Iterator[None]:
        """One write transaction on the quiz as it is now, in which nobody can overtake it."""
        with self.store.writing():
            if self.store.revision() != self._revision:
                self.refresh()
            with self.writing():
                yield

    def afresh(self, step: Callable[[], T]) -> T:
        """Do a step, and do it again for as long as another process overtakes it."""
        while True:
            try:
                return step()
            except OvertakenError:
                self.refresh()

    @contextmanager
    def _checked(self, transaction: AbstractContextManager[None]) -> Iterator[None]:
        with transaction:
            if self.store.revision() != self._revision:
                raise OvertakenError
            self._is_held = True
            try:
                yield
            finally:
                self._is_held = False

    def save_quiz(self, quiz: Quiz, source: Path) -> None:
        """Its problems must be the issued ones, in the order that they are printed in."""
        stored = Quiz.from_data(json.loads(self.store.about().settings))
        quiz = replace(quiz, edition=stored.edition)
        if replace(quiz, online=stored.online) != stored:
            self.store.printouts.outdate_papers()
        self.store.save_settings(str(source), to_json(quiz.to_data()))

    @cached_property
    def sittings(self) -> list[Sitting]:
        with self.reading():
            return [] if self.is_empty else self.store.sittings.all()

    def ended(self, ending: Ending) -> list[Sitting]:
        with self.reading():
            return [] if self.is_empty else self.store.sittings.ended(ending)

    @cached_property
    def papers(self) -> list[StoredPaper]:
        with self.reading():
            return [] if self.is_empty else self.store.papers.all()

    @property
    def shares_versions(self) -> bool:
        return any(sitting.person and sitting.paper.kind == "version" for sitting in self.sittings)

    @cached_property
    def labels(self) -> list[str]:
        """Every label that is on some sheet. For those of one sheet, see `labels_of`."""
        with self.reading():
            most = self.store.papers.most_parts()
        return [
            f"{number}{letter}"
            for number, spec in enumerate(self.quiz.problems, 1)
            for letter in spec.letters(most[spec.id])
        ]

    @cached_property
    def exported(self) -> dict[str, tuple[Layout, Draw]]:
        """By its code, each question that was exported to a learning platform."""
        with self.reading():
            return {q.code: (read_layout(q), q.draw) for q in self.store.papers.exported()}

    @property
    def was_sat_online(self) -> bool:
        return any(source.way == "report" for source in self.store.responses.kept_imports())

    def check_not_sat(self) -> None:
        if self.was_sat_online:
            raise PencilMLError(
                f"{self.folder} holds responses from Moodle or Canvas, so its questions must stay "
                "as they are. Choose another --out."
            )

    def schedule(self, sitting: Sitting) -> Schedule:
        with self.reading():
            milestones = self.store.timeline.of(sitting.number)
        return schedule_of(self.quiz.online or Online(), self.zone, milestones)

    def can_still_answer(self, sitting: Sitting) -> bool:
        """Online, now or once it opens."""
        schedule = self.schedule(sitting)
        return bool(self.quiz.online or schedule.started) and not schedule.is_final(time.time())

    def draws(self, sitting: Sitting) -> dict[str, Draw]:
        """By problem, in printed order."""
        with self.reading():
            return self.in_order(self.store.papers.draws_on(sitting.paper.number))

    def in_order(self, draws: Sequence[Draw]) -> dict[str, Draw]:
        """The latest of each problem."""
        latest = {draw.problem: draw for draw in draws}
        return {spec.id: latest[spec.id] for spec in self.quiz.problems if spec.id in latest}

    def issued(self, sitting: Sitting) -> dict[str, Issued]:
        """Its problems by id, in printed order. Their texts load while the store is open."""
        with self.reading():
            return {name: self.problem(draw) for name, draw in self.draws(sitting).items()}

    def problem(self, draw: Draw) -> Issued:
        if draw.codes:
            return self.asked(draw.codes.split())
        return with_working(self.drawn(draw), self.quiz.problem(draw.problem))

    def drawn(self, draw: Draw) -> Issued:
        """Without any part for its working."""
        papers = self.store.papers
        load = partial(papers.text, draw.number)
        *columns, keys = papers.keyed(draw.number)
        spec = self.quiz.problem(draw.problem)
        keys = keys_in(keys, spec.notation)
        drawn = Issued.from_columns(*columns, keys, load=load, catalogue=self.catalogue)
        return with_question(drawn, spec)

    def kept(self, draw: Draw) -> Issued:
        """The same, read only once. Use a copy for its texts or graph, which would stay too."""
        if draw.number not in self._kept:
            self._kept[draw.number] = self.drawn(draw)
        return self._kept[draw.number]

    def asked(self, codes: Sequence[str]) -> Issued:
        """The problem that these exported questions make up."""
        questions = [
            (layout, self.kept(draw)) for layout, draw in map(self.exported.__getitem__, codes)
        ]
        layout, whole = questions[0]
        spec = self.quiz.problem(layout.problem)
        return with_working(mix_versions(spec, questions) if layout.slots else whole, spec)


def labels_of(issued: Mapping[str, Issued], order: Sequence[str] | None = None) -> Labels:
    """The labels on one sheet. In a pool they differ from sheet to sheet."""
    return {
        f"{number}{letter}": (problem, key.id)
        for number, problem in enumerate(order or issued, 1)
        if problem in issued
        for letter, key in zip(issued[problem].letters, issued[problem].keys, strict=True)
    }


def student_of(sitting: Sitting) -> Student:
    """As tables and papers name it. An unnamed version has only its id."""
    return Student(*sitting.person) if sitting.person else Student(sitting.id, "")


def person_of(student: Student) -> Person:
    return Person(student.id, student.name, student.email, student.lms)


@contextmanager
def open_built(
    folder: Path, note: Callable[[str], None], *, scratch: bool = False, checks: bool = True
) -> Iterator[Store]:
    """The store of a folder that holds a built quiz."""
    if (folder / STORE).is_file():
        with open_store(folder / STORE, note, scratch=scratch, checks=checks) as store:
            if store.revision():
                yield store
                return
    raise PencilMLError(
        f"{folder} holds no built quiz. Name the folder that you gave to 'pencilml build --out'."
    )
