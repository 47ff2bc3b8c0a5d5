"""Review items about scanned pages. They last until the pages are dealt with."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from pencilml._grading.marks import Marked
from pencilml._grading.model import ReviewItem, counted, named_or_counted
from pencilml._grading.summary import Summary
from pencilml._grading.work import Work
from pencilml._quiz import BuiltQuiz
from pencilml._storage.quiz import Scan

_MOST_LISTED = 12
_STRAYS = {
    "unidentified": (
        "unidentified-page",
        "could not be identified",
        "Scan again, or place or discard each at 'pencilml desk'.",
    ),
    "foreign": (
        "foreign-page",
        "cannot be of this quiz",
        "Scan into the right folder, and discard each here at 'pencilml desk'.",
    ),
    "repeat": (
        "duplicate-page",
        "had been scanned already, to the pixel",
        "Nothing is doubled. Check that this was the file you meant.",
    ),
}


def items(built: BuiltQuiz, students: Sequence[Summary]) -> Iterator[ReviewItem]:
    with built.reading():
        scans = [scan for scan in built.store.scans.all() if scan.decision != "discard"]
    if not scans:
        return
    yield from _strays(scans)
    yield from _set_aside(built, scans, {student.sitting.number for student in students})
    yield from _unconfirmed(students)


def pages_text(numbers: Sequence[int]) -> str:
    """Such as "pages 2, 5"."""
    more = len(numbers) - _MOST_LISTED
    listed = ", ".join(map(str, numbers[:_MOST_LISTED])) + f" and {more:,} more" * (more > 0)
    return f"page{'s' * (len(numbers) > 1)} {listed}"


def _item(kind: str, student: str, scans: Sequence[Scan], message: str, action: str) -> ReviewItem:
    place = "; ".join(scan.place for scan in scans[:3]) + "; …" * (len(scans) > 3)
    return ReviewItem(kind, student, "", place, message, action, repr([s.digest for s in scans]))


def _strays(scans: Sequence[Scan]) -> Iterator[ReviewItem]:
    by_file = defaultdict(list)
    for scan in (scan for scan in scans if scan.kind in _STRAYS):
        by_file[scan.kind, scan.file, scan.note].append(scan)
    for (scan_kind, file, note), some in by_file.items():
        kind, fault, action = _STRAYS[scan_kind]
        message = f"{counted(len(some), 'page')} {fault}{f': {note}' * bool(note)}."
        place = f"{file}, {pages_text([scan.file_page for scan in some])}"
        yield _item(kind, "", some, message, action)._replace(place=place)


def _set_aside(built: BuiltQuiz, scans: Sequence[Scan], graded: set[int]) -> Iterator[ReviewItem]:
    by_sitting = defaultdict(list)
    for scan in scans:
        if scan.sitting and scan.sitting not in graded:
            by_sitting[scan.sitting].append(scan)
    for number, some in by_sitting.items():
        with built.reading():
            sitting = built.store.sittings.numbered(number)
        why = sitting.ended if sitting else "withdrawn"
        message = f"A paper that was {why} has {counted(len(some), 'scanned page')}, not graded."
        action = "If it should count, use 'pencilml assign' or 'pencilml drop --undo'."
        yield _item("old-page", sitting.id if sitting else "", some, message, action)


def own_items(work: Work) -> Iterator[ReviewItem]:
    paper, student = work.scanned, work.sitting.id
    if missing := paper.missing:
        message = f"The scans lack {pages_text(missing)}. Any parts there are pending."
        action = "Scan what is missing. If it is lost, type those answers or override them."
        yield ReviewItem("missing-page", student, "", "", message, action, repr(missing))
    if paper.duplicates:
        again = pages_text(sorted({scan.page for scan in paper.duplicates}))
        message = f"There is more than one scan of {again}. Where they differ, nothing is sure."
        action = "At 'pencilml desk', choose one, or say whose each photocopy is."
        yield _item("duplicate-page", student, paper.duplicates, message, action)
    if paper.unnamed:
        message = f"{counted(len(paper.unnamed), 'page')} with this paper's codes may be another's."
        action = "At 'pencilml desk', say whose each is."
        yield _item("unnamed-page", student, paper.unnamed, message, action)
    draws = {draw.number for draw in work.draws.values()}
    old = [
        scan for (draw, _), part in paper.parts.items() if draw not in draws for scan in part.scans
    ]
    if old:
        message = "These pages hold a problem that was withdrawn or reissued after printing."
        action = "Its answers do not count. Mark them with 'pencilml override', or void the parts."
        yield _item("old-page", student, list(dict.fromkeys(old)), message, action)


def unconfirmed(student: Marked) -> list[str]:
    return [
        part.label
        for part in student.grade.parts
        if part.is_unread and part.is_pending
        if (scanned := student.work.scanned_part(part.ids)) and scanned.is_whole
    ]


def _unconfirmed(students: Sequence[Summary]) -> Iterator[ReviewItem]:
    waiting = [(student.grade.id, label) for student in students for label in student.unconfirmed]
    if waiting:
        whom = named_or_counted(list(dict.fromkeys(id for id, _ in waiting)))
        message = (
            f"Not confirmed yet, and so 0: {counted(len(waiting), 'scanned answer')} of {whom}."
        )
        action = "Confirm the readings at 'pencilml desk'."
        yield ReviewItem("unconfirmed", "", "", "", message, action, repr(waiting))
