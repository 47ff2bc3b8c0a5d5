"""Add students to a quiz."""

import shlex
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pencilml._quiz import seating
from pencilml._quiz.built import BuiltQuiz, person_of, student_of
from pencilml._quiz.file_names import FileNames
from pencilml._quiz.naming import described, some_of
from pencilml._quiz.reporter import Reporter
from pencilml._storage.quiz import Sitting
from pencilml._storage.quiz.papers import PaperKind, StoredPaper
from pencilml._tables import Student
from pencilml.generator.errors import PencilMLError

MOST_STUDENTS = 20_000


def version_names(count: int) -> list[str]:
    return [f"v{number:03}" for number in range(1, count + 1)]


def check_size(count: int) -> None:
    if count > MOST_STUDENTS:
        raise PencilMLError(
            f"a quiz holds at most {MOST_STUDENTS:,} students or versions, not {count:,}. "
            "Build each section into a folder of its own."
        )


class Entries(NamedTuple):
    """Who and what a build is asked to have papers for."""

    roster: Sequence[Student] = ()
    versions: int = 0
    """With a roster, its students share them."""
    spares: int = 0
    make_ups: Sequence[str] = ()


class Enrolment:
    """What a build adds to the class and its papers. Nobody is ever removed by one."""

    def __init__(self, built: BuiltQuiz, entries: Entries, report: Reporter) -> None:
        self._built, self._roster, self._report = built, entries.roster, report
        self._newcomers: list[Student] = []
        self._updates: list[tuple[Sitting, Student]] = []
        self.known_as: dict[str, str] = {}
        """By their id on the roster, the quiz's id of each student whom it has already."""
        self._is_shared = bool(entries.roster and entries.versions) or built.shares_versions
        if self._is_shared and not built.is_empty and built.exported:
            raise PencilMLError(
                f"{built.folder} was exported, so students cannot share its versions. "
                "Choose another --out."
            )
        known = {sitting.id: sitting for sitting in (*built.sittings, *built.ended("dropped"))}
        names: dict[str, PaperKind] = dict.fromkeys(version_names(entries.versions), "version")
        listed = {*names, *(student.id for student in entries.roster)}
        names |= dict.fromkeys((f"spare-{n}" for n in range(1, entries.spares + 1)), "spare")
        unlisted = [s for s in built.sittings if s.id not in listed and not s.is_unused_spare]
        absent = self._compare(entries.roster, known, unlisted)
        self._make_ups = seating.make_ups(built, entries.make_ups, report)
        made = {paper.version for paper in built.papers} | known.keys() | listed - names.keys()
        self.new_papers: list[tuple[str, PaperKind]] = [
            *((new.id, "own") for new in self._newcomers if not self._is_shared),
            *((name, kind) for name, kind in names.items() if name not in made),
            *((name, "make-up") for name in self._make_ups),
        ]
        check_size(len(known) + max(len(self._newcomers), len(self.new_papers)))
        if listed and absent:
            report.note(
                f"Kept from an earlier build, though not listed this time: {some_of(absent)}."
            )
        if dropped := [student_of(s) for s in known.values() if s.ended and s.id in listed]:
            report.note(f"Listed, but dropped until 'pencilml drop --undo': {some_of(dropped)}.")
        self._warn_of_new_ids(absent)

    @property
    def has_changes(self) -> bool:
        return bool(self._newcomers or self._updates or self.new_papers)

    def _compare(
        self, roster: Sequence[Student], known: Mapping[str, Sitting], unlisted: Sequence[Sitting]
    ) -> list[Student]:
        """Tell newcomers from those who are known. Returns those whom the roster lacks."""
        alike = {_likeness(student_of(old), old.id): old for old in unlisted}
        absent = {old.id: student_of(old) for old in unlisted}
        for student in roster:
            likenesses = (_likeness(student, id) for id in _ids_of(student))
            earlier = (alike.pop(likeness) for likeness in likenesses if likeness in alike)
            if old := known.get(student.id) or next(earlier, None):
                absent.pop(old.id, None)
                self.known_as[student.id] = old.id
                self._update(old, student)
            else:
                self._newcomers.append(student)
        return list(absent.values())

    def _update(self, sitting: Sitting, listed: Student) -> None:
        old = student_of(sitting)
        if listed.id != old.id:
            self._report.note(f"The roster's {listed.id} is taken to be {described(old)}.")
        if listed.name and listed.name != old.name:
            self._report.note(f"{described(old)} is now named {listed.name}.")
        new = Student(
            old.id, listed.name or old.name, listed.email or old.email, listed.lms or old.lms
        )
        if new != old:
            self._updates.append((sitting, new))

    def _warn_of_new_ids(self, absent: Sequence[Student]) -> None:
        by_address = {old.email.casefold(): old for old in absent if "@" in old.email}
        for new in self._newcomers:
            if old := by_address.get(new.email.casefold()):
                command = shlex.join(
                    ["pencilml", "rename", str(self._built.folder), old.id, new.id]
                )
                self._report.warn(
                    f"{described(new)} is added as a second student with the address {new.email} "
                    f"of {described(old)}. If only the id has changed, run: {command}"
                )

    def store(self) -> tuple[list[StoredPaper], int]:
        """Returns the `new_papers`, which are still empty, and how many sittings are new."""
        built, store = self._built, self._built.store
        for sitting, student in self._updates:
            store.sittings.describe(sitting, person_of(student))
            if student.name != student_of(sitting).name:
                store.printouts.outdate_papers(sitting.number)
        papers = [store.papers.add(*paper) for paper in self.new_papers]
        own = [paper for paper in papers if paper.kind == "own"]
        if self._is_shared:
            versions = [paper for paper in (*built.papers, *papers) if paper.kind == "version"]
            own = seating.deal(versions, self._newcomers, self._roster, built.sittings)
        unnamed = ["spare"] if self._is_shared else ["spare", "version"]
        seats = [
            *zip(own, map(person_of, self._newcomers), strict=True),
            *((paper, None) for paper in papers if paper.kind in unnamed),
        ]
        files = FileNames(store.sittings.files().values())
        for paper, person in seats:
            store.sittings.add(paper, person, files.take(person.id if person else paper.name))
        for paper in (paper for paper in papers if paper.kind == "make-up"):
            seating.move(built, self._make_ups[paper.name], paper)
        return papers, len(seats) + len(self._make_ups)


def _ids_of(student: Student) -> list[str]:
    """An address or a login may have stood in for an id that has since been filled in."""
    logins = (student.lms.get(heading) for heading in ("SIS Login ID", "ID"))
    return list(filter(None, [student.id, student.email, *logins]))


def _likeness(student: Student, identity: str) -> tuple[str, str]:
    """Equal for one student whose id changed case, or lost its zeros or Brightspace's #."""
    return identity.casefold().lstrip("#0"), student.name.casefold()
