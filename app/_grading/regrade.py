"""One run of grading: mark the stored answers, then save and write what came of it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from pencilml._files import write_atomically
from pencilml._grading import feedback
from pencilml._grading.decisions import dismiss
from pencilml._grading.gradebook import Gradebook
from pencilml._grading.marks import Change, grade_students, record_changes
from pencilml._grading.model import REVIEW_FIELDS, Grade, ReviewItem
from pencilml._grading.review import review_list
from pencilml._lms.gradebooks import PLATFORMS, gradebook_csv
from pencilml._quiz.folder import remove_drafts
from pencilml._tables import csv_bytes
from pencilml._workers import Workers
from pencilml.generator.errors import PencilMLError

Progress = Callable[[str, Iterable[Any], int], Iterable[Any]]
"""Goes through the items while it shows a caption and how far it has come."""


class Outcome(NamedTuple):
    grades: list[Grade]
    review: list[ReviewItem]
    changes: list[Change]

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema": 1,
            "students": [grade.to_dict() for grade in self.grades],
            "review": [item.to_dict() for item in self.review],
            "changes": [change.to_dict() for change in self.changes],
        }


def regrade(book: Gradebook, dismissing: Iterable[str], progress: Progress) -> Outcome:
    """Nothing is written."""
    students = book.students
    graded = Workers().map_batches(partial(grade_students, book), students, len(students))
    grades = list(progress("Marking", graded, len(students)))
    review = review_list(book, grades)
    dismiss(book, review, dismissing)
    review = [item for item in review if (item.id,) not in book.ledger.dismissed]
    return Outcome(grades, review, record_changes(book, grades))


def publish(
    book: Gradebook,
    outcome: Outcome,
    formats: Iterable[str],
    progress: Progress,
    gradebooks: Collection[str] = (),
) -> None:
    """The store is saved first, and every file can be written again from it."""
    from pencilml._grading.report import class_report

    grades, review, _ = outcome
    if book.has_newcomers:
        book.save()  # The store names their files.
    sheets = feedback.stale_sheets(book, grades, formats)
    book.save()
    folder, sheets_folder = book.store.folder / "instructor", book.store.folder / feedback.FOLDER
    try:
        sheets_folder.mkdir(exist_ok=True)
        remove_drafts(book.store.folder)
        write_atomically(folder / "grades.csv", csv_bytes(_grade_rows(book, grades)))
        items = (item.to_dict().values() for item in review)
        write_atomically(folder / "review.csv", csv_bytes([REVIEW_FIELDS, *items]))
        for lms in PLATFORMS:
            path = folder / f"gradebook-{lms}.csv"
            if lms in gradebooks or path.exists():  # One that is left out of date would mislead.
                table = gradebook_csv(
                    lms, book.quiz.title, book.students, grades, book.notes.append
                ).content
                write_atomically(path, table)
                book.notes.append(f"Wrote {path} for {lms.capitalize()} to import.")
        report = class_report(book.quiz.title, grades, review)
        write_atomically(folder / "report.html", report.encode())
        files = Workers().map_batches(partial(feedback.render_all, book), sheets, len(sheets))
        tracked = progress("Writing feedback", files, len(sheets))
        for sheet, content in zip(sheets, tracked, strict=True):
            feedback.write_sheet(book, sheet, content)
    except (OSError, PencilMLError) as error:
        raise PencilMLError(
            f"{error}. The answers and grades are stored, but the files are out of date. "
            f"Put this right and run 'pencilml grade {book.store.folder}'."
        ) from None
    book.save()


def _grade_rows(book: Gradebook, grades: Sequence[Grade]) -> Iterator[Sequence[str]]:
    labels = book.store.labels()
    yield ["id", "name", "score", "max", *labels]
    for grade in grades:
        scores = {part.label: grade.score_of(part) for part in grade.parts}
        numbers = [grade.score, grade.max, *map(scores.get, labels)]
        yield [grade.id, grade.name, *("" if n is None else f"{n:.12g}" for n in numbers)]
