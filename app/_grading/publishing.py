"""The files of a run of grading. Each can be written again from the store."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pencilml._files import write_atomically
from pencilml._grading.feedback import FeedbackWriter
from pencilml._grading.gradebook import Gradebook
from pencilml._grading.model import REVIEW_FIELDS, Grade, ReviewItem
from pencilml._grading.summary import Summary
from pencilml._quiz.folder import FEEDBACK, INSTRUCTOR, remove_drafts
from pencilml._quiz.reporter import Reporter
from pencilml._tables import csv_bytes
from pencilml.generator.errors import PencilMLError


class Attachment(NamedTuple):
    """One more file that is made from the grades, such as a platform's gradebook."""

    path: Path
    content: bytes
    review: Sequence[ReviewItem]
    notes: Sequence[str]
    """To be told once it is written."""


class Publisher:
    def __init__(self, book: Gradebook, formats: Iterable[str], report: Reporter) -> None:
        self._book, self._feedback = book, FeedbackWriter(book, formats, report)

    def publish(
        self, students: Sequence[Summary], review: Sequence[ReviewItem], more: Iterable[Attachment]
    ) -> None:
        from pencilml._grading.report import class_report

        book, grades = self._book, [student.grade for student in students]
        folder, sheets = book.folder / INSTRUCTOR, self._feedback.stale(students)
        try:
            (book.folder / FEEDBACK).mkdir(exist_ok=True)
            remove_drafts(book.folder)
            write_atomically(folder / "grades.csv", csv_bytes(_grade_rows(book, grades)))
            items = (item.to_dict().values() for item in review)
            write_atomically(folder / "review.csv", csv_bytes([REVIEW_FIELDS, *items]))
            for attachment in more:
                write_atomically(attachment.path, attachment.content)
                book.notes += attachment.notes
            report = class_report(book.quiz.title, grades, review, book.quiz.problems)
            write_atomically(folder / "report.html", report.encode())
            self._feedback.write(sheets)
        except (OSError, PencilMLError) as error:
            raise PencilMLError(
                f"{error}. The answers and grades are stored, but the files are out of date. "
                f"Put this right and run 'pencilml grade {book.folder}'."
            ) from None


def _grade_rows(book: Gradebook, grades: Sequence[Grade]) -> Iterator[Sequence[str]]:
    """Only a quiz with written parts or unread scans has the last column, of pending parts."""
    labels, has_written = book.labels, any(spec.written for spec in book.quiz.problems)
    has_pending = has_written or any(grade.pending for grade in grades)
    yield ["id", "name", "score", "max", *labels, *["pending"] * has_pending]
    for grade in grades:
        scores = {part.label: grade.score_of(part) for part in grade.parts}
        numbers = [grade.score, grade.max, *map(scores.get, labels)]
        cells = ("" if n is None else f"{n:.12g}" for n in numbers)
        yield [grade.id, grade.name, *cells, *[" ".join(grade.pending)] * has_pending]
