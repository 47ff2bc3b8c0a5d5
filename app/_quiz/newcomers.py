"""Give papers to students who join while a quiz is hosted. Nothing is printed."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import TypeVar

from pencilml._catalogue import Catalogue
from pencilml._quiz.built import BuiltQuiz
from pencilml._quiz.drawing import recipe_for
from pencilml._quiz.enrolment import Enrolment, Entries
from pencilml._quiz.issuing import Batch
from pencilml._quiz.quiz_file import QuizFile
from pencilml._tables import Student

T = TypeVar("T")


class _Silent:
    def note(self, message: str) -> None: ...

    def warn(self, message: str) -> None: ...

    def track(self, task: str, items: Iterable[T], total: int) -> Iterator[T]:
        return iter(items)


def admit(built: BuiltQuiz, catalogue: Catalogue, students: Sequence[Student]) -> list[str]:
    """As a build with this roster would, but from the stored settings. Call it inside `afresh`.

    Returns their ids in the quiz. One differs where the quiz already spells it another way.
    """
    built.check_not_sat()
    file, report = QuizFile(built.source, built.quiz, catalogue), _Silent()
    enrolment = Enrolment(built, Entries(students), report)
    if enrolment.has_changes:
        names = [name for name, _ in enrolment.new_papers]
        with closing(Batch(built, built.quiz, built.secret, (), names)) as batch:
            batch.draw(lambda name: recipe_for(file, file.quiz.problem(name)), report)
            with built.revising():
                batch.store(enrolment.store()[0])
    return [enrolment.known_as.get(student.id, student.id) for student in students]
