"""How commands and messages name students."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import filterfalse

from pencilml._quiz.built import student_of
from pencilml._storage.quiz import Sitting
from pencilml._tables import Student
from pencilml.generator.errors import PencilMLError
from pencilml.render.source import one_line


def find_student(sittings: Sequence[Sitting], name: str) -> Sitting:
    """By id or e-mail address."""
    wanted = name.strip().casefold()
    found = [s for s in sittings if s.id == name] or [
        s
        for s in sittings
        if wanted and wanted in (s.id.casefold(), student_of(s).email.casefold())
    ]
    if len(found) == 1:
        return found[0]
    fitting = f"It fits {some_of(list(map(student_of, found)))}."
    raise PencilMLError(
        f"no single student has the id or e-mail '{one_line(name)[:200]}'. "
        + (fitting if found else "The ids are in instructor/keys.csv.")
    )


def search_students(sittings: Sequence[Sitting], text: str) -> list[Sitting]:
    """Whoever has this id or address, or else a name or an id with words that begin so."""
    exact = [s for s in sittings if text.strip().casefold() in _identifiers(s)]
    return exact or [s for s in sittings if _begins_with(f"{s.id} {student_of(s).name}", text)]


def find_by_name(sittings: Sequence[Sitting], text: str) -> Sitting:
    """Like `find_student`, or by enough of a name to tell. Part of an id is never enough."""
    found = [s for s in sittings if s.id == text.strip()] or search_students(sittings, text)
    if len(found) != 1:
        fitting = f"It fits {some_of(list(map(student_of, found)))}." if found else "Nobody has it."
        raise PencilMLError(f"'{one_line(text)[:200]}' is not one student's id or name. {fitting}")
    (sitting,) = found
    student = student_of(sitting)
    if not (text.strip().casefold() in _identifiers(sitting) or _begins_with(student.name, text)):
        raise PencilMLError(f"type the whole id, if you mean {described(student)}.")
    return sitting


def _identifiers(sitting: Sitting) -> set[str]:
    return {sitting.id.casefold(), student_of(sitting).email.casefold()} - {""}


def _begins_with(name: str, text: str) -> bool:
    words, starts = _words(name), _words(text)
    return bool(starts) and all(any(word.startswith(s) for word in words) for s in starts)


def _words(text: str) -> list[str]:
    """Without case or accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"\w+", "".join(filterfalse(unicodedata.combining, letters)))


def described(student: Student) -> str:
    return student.id if student.name in ("", student.id) else f"{student.name} ({student.id})"


def some_of(students: Sequence[Student], between: str = ", ", most: int = 5) -> str:
    more = len(students) - most
    return between.join(map(described, students[:most])) + f" and {more:,} more" * (more > 0)
