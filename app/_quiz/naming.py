"""How commands and messages name students."""

from collections.abc import Sequence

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


def described(student: Student) -> str:
    return student.id if student.name in ("", student.id) else f"{student.name} ({student.id})"


def some_of(students: Sequence[Student], between: str = ", ", most: int = 5) -> str:
    more = len(students) - most
    return between.join(map(described, students[:most])) + f" and {more:,} more" * (more > 0)
