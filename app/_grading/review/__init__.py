"""The review list: every way that marks may have been lost or won without good reason."""

from collections.abc import Iterable, Sequence

from pencilml._grading.imports import standing_notices
from pencilml._grading.marks import Marked
from pencilml._grading.model import ReviewItem
from pencilml._grading.requests import open_requests
from pencilml._grading.review import (
    lateness,
    marking_by_hand,
    one_student,
    scanned_pages,
    whole_class,
)
from pencilml._quiz import BuiltQuiz

KINDS = (
    "unread",
    "wrong-file",
    "other-quiz",
    "no-column",
    "no-family",
    "renumbered",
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


def review_list(
    built: BuiltQuiz, marked: Sequence[Marked], more: Iterable[ReviewItem] = ()
) -> list[ReviewItem]:
    """Dismissed items are still in it."""
    with built.reading():
        notices = standing_notices(built.store)
    items = [
        *(ReviewItem(*notice[1:]) for notice in notices),
        *(item for student in marked for item in one_student.items(student)),
        *whole_class.items(built, marked),
        *marking_by_hand.items(marked),
        *scanned_pages.items(built, marked),
        *open_requests(built, marked),
        *lateness.items(built, marked),
        *more,
    ]
    distinct = {item.id: item for item in items}
    return sorted(distinct.values(), key=lambda item: KINDS.index(item.kind))
