"""Tell whether a report's student is one that the quiz knows, perhaps by other columns."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import count

from pencilml._quiz import BuiltQuiz, student_of
from pencilml._quiz.built import person_of
from pencilml._quiz.enrolment import check_size
from pencilml._quiz.file_names import FileNames
from pencilml._quiz.identities import EMAIL, identity, is_identity
from pencilml._storage.quiz import Sitting
from pencilml._tables import Student
from pencilml._tables.matching import words_of

_NUMBERS = ("ID", "SIS User ID", "ID number", "Username")


class People:
    def __init__(self, built: BuiltQuiz) -> None:
        self._store = built.store
        self._sittings = {sitting.id: sitting for sitting in built.sittings}
        self._students: dict[str, Student] = {}
        self._known: defaultdict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        for sitting in built.sittings:
            if sitting.person:
                self._remember(student_of(sitting))

    def enrol(self, student: Student) -> str:
        """Returns their id here."""
        alike = (self._students[id] for mark in _marks_of(student) for id in self._known[mark])
        if old := next((old for old in alike if not _are_two(old, student)), None):
            lms = {**old.lms, **{name: text for name, text in student.lms.items() if text}}
            student = Student(old.id, student.name or old.name, student.email or old.email, lms)
        else:
            ids = (student.id + f"-{n}" * (n > 1) for n in count(1))
            free = (id for id in ids if id not in self._students and id not in self._sittings)
            student = replace(student, id=next(free))
        self._remember(student)
        return student.id

    def sharing_address(self, id: str) -> Student | None:
        """An earlier student who has their address."""
        first = next(iter(self._known[EMAIL, self._students[id].email.casefold()]), id)
        return None if first == id else self._students[first]

    def store(self) -> dict[str, Sitting]:
        """Returns everyone's sitting by id. A newcomer's paper is empty."""
        check_size(len(self._students.keys() | self._sittings))
        stored, files = self._store.sittings, FileNames(self._store.sittings.files().values())
        sittings = dict(self._sittings)
        for id, student in self._students.items():
            person = person_of(student)
            # One whose report was taken back is still stored.
            if old := sittings.get(id) or stored.find(id):
                stored.describe(old, person)
                sittings[id] = old._replace(person=person)
            else:
                sittings[id] = stored.add(self._store.papers.add(id, "own"), person, files.take(id))
        return sittings

    def _remember(self, student: Student) -> None:
        self._students[student.id] = student
        for mark in _marks_of(student):
            self._known[mark][student.id] = None


def _identities(student: Student) -> dict[str, str]:
    texts = {heading: identity(student, heading) for heading in (*_NUMBERS, EMAIL)}
    return {
        heading: text.casefold() for heading, text in texts.items() if is_identity(heading, text)
    }


def _marks_of(student: Student) -> list[tuple[str, str]]:
    """What may show that two rows are one student."""
    id, name = student.id.casefold(), student.name.casefold()
    # A spreadsheet drops an id's zeros, and an id that was taken has been given a number.
    named = [("named", f"{stem.lstrip('0')} {name}") for stem in (id, re.sub(r"-\d+$", "", id))]
    return [*_identities(student).items(), *named, ("id", id)]


def _are_two(one: Student, other: Student) -> bool:
    """Two students may share a careless number or address, but then something tells them apart."""
    first, second = _identities(one), _identities(other)
    agree = {h: first[h].lstrip("0") == second[h].lstrip("0") for h in first.keys() & second.keys()}
    if not all(agree.values()):
        return True
    is_certain = "ID" in agree or "Username" in agree or len(agree) > 1
    names = [sorted(words_of(student.name)) for student in (one, other)]
    return not is_certain and all(names) and names[0] != names[1]
