"""Add students to a quiz, and name their files."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Container, Sequence

from pencilml._quiz.store import Store
from pencilml._storage.database import to_json
from pencilml._tables import Student
from pencilml.generator.errors import PencilMLError

MOST_STUDENTS = 20_000
_PLAIN = re.compile(r"\w(?:[\w.@+-]*\w)?")
_MOST_NAME_BYTES = 80
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?")
_MOST_NAMED = 5


def versions(count: int) -> list[Student]:
    check_size(count)
    return [Student(f"v{number:03}", "") for number in range(1, count + 1)]


def is_version(student: Student) -> bool:
    return not student.name and bool(re.fullmatch(r"v\d{3,}", student.id))


def check_size(count: int) -> None:
    if count > MOST_STUDENTS:
        raise PencilMLError(
            f"a quiz holds at most {MOST_STUDENTS:,} students or versions, not {count:,}. "
            "Build each section into a folder of its own."
        )


def enrol(store: Store, roster: Sequence[Student], note: Callable[[str], None]) -> list[Student]:
    """Returns the newcomers. Nobody is ever removed."""
    known = {student.id: student for student in store.students}
    listed = {student.id for student in roster}
    absent = {_likeness(old, old.id): old for old in known.values() if old.id not in listed}
    taken = {_folded(file) for (file,) in store.connection.execute("SELECT file FROM students")}
    newcomers = []
    for student in roster:
        likenesses = (_likeness(student, id) for id in _ids_of(student))
        earlier = (absent.pop(likeness) for likeness in likenesses if likeness in absent)
        if old := known.get(student.id) or next(earlier, None):
            listed.add(old.id)
            _update(store, old, student, note)
            continue
        file = file_name(student.id, taken)
        taken.add(_folded(file))
        store.connection.execute(
            "INSERT INTO students (id, name, email, lms, file) VALUES (?, ?, ?, ?, ?)",
            [student.id, student.name, student.email, to_json(student.lms), file],
        )
        newcomers.append(student)
    check_size(len(known) + len(newcomers))
    if roster and (kept := [old for old in known.values() if old.id not in listed]):
        note(f"Kept from an earlier build, though not listed this time: {some_of(kept)}.")
    return newcomers


def _ids_of(student: Student) -> list[str]:
    """An address or a login may have stood in for an id that has since been filled in."""
    return list(filter(None, [student.id, student.email, student.lms.get("SIS Login ID")]))


def _likeness(student: Student, identity: str) -> tuple[str, str]:
    """Equal for one student whose id changed case, or lost its zeros in a spreadsheet."""
    return identity.casefold().lstrip("0"), student.name.casefold()


def _update(store: Store, old: Student, new: Student, note: Callable[[str], None]) -> None:
    if new.id != old.id:
        note(f"The roster's {new.id} is taken to be {described(old)}.")
    store.connection.execute(
        "UPDATE students SET name = ?, email = ?, lms = ? WHERE id = ?",
        [new.name or old.name, new.email or old.email, to_json(new.lms or old.lms), old.id],
    )
    if new.name and new.name != old.name:
        note(f"{described(old)} is now named {new.name}.")
        store.connection.execute("UPDATE printed SET current = 0 WHERE student = ?", [old.id])


def described(student: Student) -> str:
    return student.id if student.name in ("", student.id) else f"{student.name} ({student.id})"


def some_of(students: Sequence[Student]) -> str:
    more = len(students) - _MOST_NAMED
    return ", ".join(map(described, students[:_MOST_NAMED])) + f" and {more:,} more" * (more > 0)


def file_name(identity: str, taken: Container[str]) -> str:
    """The id itself where every system allows that, or else its letters and a short hash."""
    is_plain = _PLAIN.fullmatch(identity) and len(identity.encode()) <= _MOST_NAME_BYTES
    name = identity if is_plain and not _WINDOWS_DEVICE.fullmatch(_folded(identity)) else ""
    letters = "-".join(re.findall(r"\w+", identity))[:30] or "id"
    while not name or _folded(name) in taken:
        name = f"{letters}-{hashlib.sha256((identity + name).encode()).hexdigest()[:6]}"
    return name


def _folded(name: str) -> str:
    """Windows and macOS take names that are equal in this form for one file."""
    return unicodedata.normalize("NFKC", name).upper().casefold()
