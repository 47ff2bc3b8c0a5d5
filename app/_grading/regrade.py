"""One run of grading: mark the stored answers, list what needs review, and write what came of it.

Runs may overlap. One that sees a later run begin goes through the class again, so that whichever
ends last leaves the latest grades.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from pencilml._grading.changes import Change, change_of, record_grade
from pencilml._grading.decisions import dismiss
from pencilml._grading.gradebook import Gradebook
from pencilml._grading.marks import Marked, mark_students
from pencilml._grading.model import Grade, ReviewItem
from pencilml._grading.publishing import Attachment, Publisher
from pencilml._grading.review import review_list
from pencilml._quiz.reporter import Reporter
from pencilml._storage.quiz.results import Scores
from pencilml._workers import Workers

_MOST_PASSES = 10
"""After these, the later runs are left to finish the job."""


class Request(NamedTuple):
    formats: Sequence[str] = ()
    dismissing: Sequence[str] = ()
    attach: Callable[[Gradebook, Sequence[Marked]], Iterable[Attachment]] = lambda *_: ()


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


def regrade(book: Gradebook, request: Request, report: Reporter) -> Outcome:
    """From a scratch copy of the store, no file is written."""
    book.afresh(book.save_settings)
    with book.store.writing():
        book.store.begin_run()
    return book.afresh(_Run(book, request, report).finish)


def present_review(book: Gradebook) -> list[ReviewItem]:
    """With the dismissed items. No grade is recorded, and no file written."""
    roll = book.roll()
    marking = Workers().map_batches(partial(mark_students, book), roll, len(roll))
    return review_list(book, list(marking))


class _Run:
    def __init__(self, book: Gradebook, request: Request, report: Reporter) -> None:
        self._book, self._request, self._report = book, request, report
        self._publisher = Publisher(book, request.formats, report)
        self._dismissing = request.dismissing
        self._at_first: dict[int, Scores] = {}
        self._runs = 0

    def finish(self) -> Outcome:
        for left in reversed(range(_MOST_PASSES)):
            outcome = self._pass(is_last=not left)
            if self._is_latest():
                break
        return outcome

    def _is_latest(self) -> bool:
        with self._book.reading():
            return self._book.store.runs() == self._runs

    def _pass(self, *, is_last: bool) -> Outcome:
        book = self._book
        self._runs, roll = book.store.runs(), book.roll()
        marking = Workers().map_batches(partial(mark_students, book), roll, len(roll))
        marked = list(self._report.track("Marking", marking, len(roll)))
        attachments = list(self._request.attach(book, marked))
        review = self._review(marked, attachments)
        self._record(marked)
        if not book.store.is_scratch and (is_last or self._is_latest()):
            self._publisher.publish(marked, review, attachments)
        changes = (
            change_of(m.grade, self._at_first.setdefault(m.work.sitting.number, m.last_scores))
            for m in marked
        )
        return Outcome([m.grade for m in marked], review, list(filter(None, changes)))

    def _review(self, marked: list[Marked], attachments: list[Attachment]) -> list[ReviewItem]:
        book = self._book
        review = review_list(book, marked, [item for file in attachments for item in file.review])
        if self._dismissing:
            dismiss(book, review, self._dismissing)
            self._dismissing = ()
        dismissed = book.store.judgements.dismissed()
        return [item for item in review if item.id not in dismissed]

    def _record(self, marked: list[Marked]) -> None:
        book, results = self._book, self._book.store.results
        changed = [m for m in marked if change_of(m.grade, m.last_scores)]
        for batch in (changed[at : at + 100] for at in range(0, len(changed), 100)):
            with book.writing():
                for work, grade, _, _ in batch if self._is_latest() else ():
                    record_grade(book.store, work.sitting, grade)
        for gone in results.graded_sittings() - {m.work.sitting.number for m in marked}:
            with book.writing():
                results.set_scores(gone, {})
