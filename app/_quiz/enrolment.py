"""Add students to a quiz."""

import shlex
from collections.abc import Mapping, Sequence

from pencilml._quiz.built import BuiltQuiz, person_of, student_of
from pencilml._quiz.file_names import FileNames
from pencilml._quiz.reporter import Reporter
from pencilml._storage.quiz import Sitting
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


class Enrolment:
    """What a roster or a number of versions adds to a quiz. Nobody is ever removed."""

    def __init__(
        self, built: BuiltQuiz, roster: Sequence[Student], versions: int, report: Reporter
    ) -> None:
        self._built, self._report = built, report
        self._newcomers: list[Student] = []
        self._updates: list[tuple[Sitting, Student]] = []
        known = {sitting.id: sitting for sitting in built.sittings}
        names, made = version_names(versions), {s.version for s in built.sittings} | known.keys()
        self._versions = [name for name in names if name not in made]
        listed = {*names, *(student.id for student in roster)}
        absent = self._compare(roster, known, [s for s in built.sittings if s.id not in listed])
        self.new_ids = [*(student.id for student in self._newcomers), *self._versions]
        check_size(len(known) + len(self.new_ids))
        if listed and absent:
            report.note(
                f"Kept from an earlier build, though not listed this time: {some_of(absent)}."
            )
        self._warn_of_new_ids(absent)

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

    def store(self) -> list[Sitting]:
        """Returns the new sittings, whose papers are still empty."""
        store = self._built.store
        for sitting, student in self._updates:
            store.sittings.describe(sitting, person_of(student))
            if student.name != student_of(sitting).name:
                store.printouts.outdate_papers(sitting.number)
        files = FileNames(store.sittings.files().values())
        return [
            *(store.sittings.add(person_of(new), files.take(new.id)) for new in self._newcomers),
            *(store.sittings.add_version(name, files.take(name)) for name in self._versions),
        ]


def _ids_of(student: Student) -> list[str]:
    """An address or a login may have stood in for an id that has since been filled in."""
    logins = (student.lms.get(heading) for heading in ("SIS Login ID", "ID"))
    return list(filter(None, [student.id, student.email, *logins]))


def _likeness(student: Student, identity: str) -> tuple[str, str]:
    """Equal for one student whose id changed case, or lost its zeros or Brightspace's #."""
    return identity.casefold().lstrip("#0"), student.name.casefold()


def described(student: Student) -> str:
    return student.id if student.name in ("", student.id) else f"{student.name} ({student.id})"


def some_of(students: Sequence[Student], between: str = ", ", most: int = 5) -> str:
    more = len(students) - most
    return between.join(map(described, students[:most])) + f" and {more:,} more" * (more > 0)
