"""Go through the class, a few students at a time, passing over those for whom nothing changed."""

from collections.abc import Sequence
from typing import NamedTuple

from pencilml._grading.feedback import SheetDigests, pictures_on_sheet
from pencilml._grading.gradebook import Gradebook
from pencilml._grading.imports import cells_digest
from pencilml._grading.marks import Marked, mark_students
from pencilml._grading.review import (
    OwnReview,
    lateness,
    marking_by_hand,
    scanned_pages,
    whole_class,
)
from pencilml._grading.spreading import spread
from pencilml._grading.stamps import Stamps
from pencilml._grading.summary import Summary, unpacked
from pencilml._quiz.reporter import Reporter
from pencilml._storage.quiz import Sitting

_SECONDS = 0.002
"""A rough cost for one student's problem."""
_READ_AT_ONCE = 200


class Fresh(NamedTuple):
    """A summary that this run has made, as the store can keep it."""

    summary: Summary
    stamp: str
    content: bytes


def summarise(book: Gradebook, report: Reporter | None = None) -> tuple[list[Summary], list[Fresh]]:
    """Everyone who gets a grade, and those of them who had to be marked.

    Without a `report`, it is all done in this process.
    """
    stamps, roll = Stamps(book), book.roll()
    found: dict[int, Summary] = {}
    for at in range(0, len(roll), _READ_AT_ONCE):
        with book.reading():
            for sitting in roll[at : at + _READ_AT_ONCE]:
                if content := book.store.derived.summary(sitting.number, stamps.of(sitting.number)):
                    found[sitting.number] = unpacked(sitting, content)
    due, fresh = [sitting for sitting in roll if sitting.number not in found], []
    seconds = _SECONDS * len(due) * len(book.quiz.problems) if report else 0
    with spread(book, _Summariser, stamps.shared, jobs=due, seconds=seconds) as contents:
        tracked = report.track("Marking", contents, len(due)) if report else contents
        for sitting, content in zip(due, tracked, strict=True):
            found[sitting.number] = summary = unpacked(sitting, content)
            fresh.append(Fresh(summary, stamps.of(sitting.number), content))
    return [found[sitting.number] for sitting in roll], fresh


class _Summariser:
    def __init__(self, book: Gradebook, stamp: str) -> None:
        self._book, self._review, self._digests = book, OwnReview(book, stamp), SheetDigests(book)

    def __call__(self, sittings: Sequence[Sitting]) -> list[bytes]:
        return [self._summary(student).packed() for student in mark_students(self._book, sittings)]

    def _summary(self, student: Marked) -> Summary:
        pictures = pictures_on_sheet(student.work)
        return Summary(
            student.work.sitting,
            student.grade,
            items=list(self._review.items(student)),
            fits=whole_class.fits(student),
            timed=lateness.timed(student.work),
            without_column=whole_class.without_column(student),
            without_steps=sorted(student.without_steps),
            unconfirmed=scanned_pages.unconfirmed(student),
            has_only_marks=marking_by_hand.has_only_marks(student),
            pictures=pictures,
            digest=self._digests.of(student, pictures),
            cells=cells_digest(student.work),
        )
