"""The review list: every way that marks may have been lost or won without good reason."""

from collections.abc import Iterable, Iterator, Sequence

from pencilml._grading.imports import standing_notices
from pencilml._grading.marks import Marked
from pencilml._grading.model import ReviewItem
from pencilml._grading.requests import open_requests
from pencilml._grading.review import (
    lateness,
    marking_by_hand,
    one_student,
    other_sheets,
    scanned_pages,
    whole_class,
)
from pencilml._grading.review.copied_answers import CopyFinder
from pencilml._grading.summary import Summary
from pencilml._quiz import BuiltQuiz

KINDS = (
    "unread",
    "wrong-file",
    "other-quiz",
    "no-column",
    "no-family",
    "renumbered",
    "left-over",
    "unknown-student",
    "spare",
    "unidentified-page",
    "missing-page",
    "unnamed-page",
    "duplicate-page",
    "old-page",
    "foreign-page",
    "unconfirmed",
    "marks-only",
    "pending",
    "regrade-request",
    "too-late",
    "late",
    "no-gradebook-row",
    "unknown-question",
    "unfinished",
    "attempts",
    "same-as-key",
    "duplicate",
    "other-version",
    "replaced",
    "no-such-part",
    "kept-answer",
    "overridden",
    "date",
    "converted",
    "unreadable",
    "layout",
    "missing-student",
    "half-marks",
)
"""In the list's order: first what can cost the most marks."""


class OwnReview:
    """Finds the items that need no other student's answers."""

    def __init__(self, built: BuiltQuiz, stamp: str) -> None:
        """`stamp` changes when any key does."""
        self._built = built
        with built.reading():
            self._orders = built.store.papers.earlier_orders()
        # Where each part has a version of its own, there is no sheet to mistake.
        is_mixed = any(layout.slots for layout, _ in built.exported.values())
        self._copies = None if is_mixed else CopyFinder(built, stamp)

    def items(self, student: Marked) -> Iterator[ReviewItem]:
        yield from one_student.items(student)
        if not student.grade.is_missing:
            yield from other_sheets.other_versions(self._copies, student) if self._copies else ()
            yield from other_sheets.renumbered(self._orders, student)
        yield from scanned_pages.own_items(student.work)
        yield from lateness.own_items(self._built, student)


def review_list(
    built: BuiltQuiz, students: Sequence[Summary], more: Iterable[ReviewItem] = ()
) -> list[ReviewItem]:
    """Dismissed items are still in it."""
    with built.reading():
        notices = standing_notices(built.store)
    items = [
        *(ReviewItem(*notice[1:]) for notice in notices),
        *whole_class.items(students),
        *marking_by_hand.items(students),
        *scanned_pages.items(built, students),
        *open_requests(built, [student.sitting for student in students]),
        *lateness.items(built, students),
        *(item for student in students for item in student.items),
        *more,
    ]
    distinct = {item.id: item for item in items}
    return sorted(distinct.values(), key=lambda item: KINDS.index(item.kind))
