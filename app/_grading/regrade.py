"""One run of grading: mark the stored answers, list what needs review, and write what came of it.

Runs may overlap. One that sees a later run begin goes through the class again, so that whichever
ends last leaves the latest grades.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from pencilml._grading.changes import Change, change_of, record_grade
from pencilml._grading.decisions import dismiss
from pencilml._grading.gradebook import Gradebook
from pencilml._grading.model import Grade, ReviewItem
from pencilml._grading.publishing import Attachment, Publisher
from pencilml._grading.review import review_list
from pencilml._grading.summarising import Fresh, summarise
from pencilml._grading.summary import Summary
from pencilml._quiz.reporter import Reporter
from pencilml._storage.quiz.results import Scores

_MOST_PASSES = 10
"""After these, the later runs are left to finish the job."""
_STORED_AT_ONCE = 100


class Request(NamedTuple):
    formats: Sequence[str] = ()
    dismissing: Sequence[str] = ()
    attach: Callable[[Gradebook, Sequence[Summary]], Iterable[Attachment]] = lambda *_: ()


class Outcome(NamedTuple):
    grades: list[Grade]
    review: list[ReviewItem]
    changes: list[Change]

    def to_dict(self) -> dict[str, Any]:
        """The grades are left for the encoder to expand, so that it holds one at a time."""
        return {
            "schema": 1,
            "students": self.grades,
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
    return review_list(book, summarise(book)[0])


class _Run:
    def __init__(self, book: Gradebook, request: Request, report: Reporter) -> None:
        self._book, self._request, self._report = book, request, report
        self._publisher = Publisher(book, request.formats, report)
        self._dismissing = request.dismissing
        self._at_first: dict[int, Scores] = {}
        """The last scores of those whom this run has marked."""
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
        self._runs = book.store.runs()
        students, fresh = summarise(book, self._report)
        attachments = list(self._request.attach(book, students))
        review = self._review(students, attachments)
        for at in range(0, len(fresh), _STORED_AT_ONCE):
            self._record(fresh[at : at + _STORED_AT_ONCE])
        self._forget_all_but(students)
        if not book.store.is_scratch and (is_last or self._is_latest()):
            self._publisher.publish(students, review, attachments)
        changes = (
            change_of(student.grade, self._at_first[student.sitting.number])
            for student in students
            if student.sitting.number in self._at_first
        )
        return Outcome([s.grade for s in students], review, list(filter(None, changes)))

    def _review(self, students: list[Summary], attachments: list[Attachment]) -> list[ReviewItem]:
        book = self._book
        review = review_list(book, students, [item for file in attachments for item in file.review])
        if self._dismissing:
            dismiss(book, review, self._dismissing)
            self._dismissing = ()
        dismissed = book.store.judgements.dismissed()
        return [item for item in review if item.id not in dismissed]

    def _record(self, batch: Sequence[Fresh]) -> None:
        store = self._book.store
        with self._book.writing():
            is_latest = self._is_latest()
            for summary, stamp, content in batch:
                number = summary.sitting.number
                last = store.results.scores(number)
                self._at_first.setdefault(number, last)
                if is_latest:
                    record_grade(store, number, summary.grade, last)
                    # Where a family was lacking, every run marks again.
                    if not summary.without_steps:
                        store.derived.keep_summary(number, stamp, summary.cells, content)

    def _forget_all_but(self, students: Sequence[Summary]) -> None:
        results = self._book.store.results
        for gone in results.graded_sittings() - {student.sitting.number for student in students}:
            with self._book.writing():
                results.set_scores(gone, {})
