"""What a person decides about scanned pages, and the responses that come of it.

Each call is one import, stored whole or not at all, so `grade --undo` takes it back. A caller names
the `version` of each reading or scan that the person saw, and a stale one is refused.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from pencilml._grading.gradebook import Gradebook
from pencilml._grading.imports import Intake
from pencilml._grading.model import quoted
from pencilml._grading.scanned import ScannedPart, scanned_paper
from pencilml._grading.work import DASHES, Part, Work
from pencilml._quiz.folder import SCANS
from pencilml._quiz.seating import move, papers_of, seat
from pencilml._storage.quiz import Import, Person, Reading, Scan, Sitting
from pencilml._tables import Cell, Place
from pencilml.generator.errors import PencilMLError
from pencilml.generator.keys import Key
from pencilml.grader import MAX_LENGTH, UnreadableError, make_kind
from pencilml.grader.kinds.boxes import Boxes
from pencilml.render.source import one_line

TICKED = "x"
_DECIMAL = re.compile(r"-?\d+(\.\d+)?")

Seen = Mapping[int, int]
"""By a scan's number, the `version` of it that the person saw."""


class StaleError(PencilMLError):
    """Somebody else was quicker. Nothing was stored."""


class Confirmation(NamedTuple):
    reading: int
    version: int
    text: str | None
    """Empty for a blank box, and `TICKED` for a tick. None leaves it unconfirmed again."""


class Sorting:
    """One import of pages, or of judgements about them. Use it through `sorting`."""

    def __init__(self, book: Gradebook, intake: Intake, who: str) -> None:
        self._book, self._intake, self._who = book, intake, who
        self.touched: set[int | None] = set()
        """The sittings whose responses may change."""
        self.part: Part | tuple[()] = ()
        """The only one whose responses may, if that is known."""

    @property
    def source(self) -> Import:
        return self._intake.source

    def add(self, scan: Scan, readings: Iterable[Reading] = ()) -> int:
        self.touched.add(scan.printed_for)
        return self._book.store.scans.add(self.source.number, scan, readings)

    def current(self, seen: Seen) -> list[Scan]:
        scans = [self._book.store.scans.numbered(number) for number in seen]
        if not all(scan and scan.version == seen[scan.number] for scan in scans):
            raise StaleError("somebody has just dealt with this page. Look at it again.")
        return list(filter(None, scans))

    def judge_scan(
        self,
        scan: Scan,
        kind: Literal["attach", "place", "discard", "restore"],
        to: Sitting | None = None,
    ) -> None:
        store, sitting = self._book.store, to.number if to else scan.sitting
        about = {"scan": scan.number, "sitting": None if kind == "restore" else sitting}
        store.judgements.judge_scanned(kind, about, self.source.number, self._who)
        store.results.record(kind, to.id if to else "", note=scan.place)
        self.touched |= {scan.sitting, scan.printed_for, sitting}

    def judge_reading(
        self, reading: Reading, kind: Literal["confirm", "accept", "unconfirm"], text: str | None
    ) -> None:
        about = {"reading": reading.number, "seen": text}
        self._book.store.judgements.judge_scanned(kind, about, self.source.number, self._who)

    def accept_sure(self, sitting: int) -> int:
        """The parts without a doubtful box that no person has looked at. Returns how many."""
        parts = [
            part
            for part in scanned_paper(self._book, sitting).parts.values()
            if part.is_whole and not (part.basis or part.is_doubtful)
            if all(reading.decision != "unconfirm" for reading in part.readings)
        ]
        for reading in (r for part in parts for r in part.readings if r.confirmed is None):
            self.judge_reading(reading, "accept", reading.text)
        self.touched.add(sitting)
        return len(parts)

    def respond(self) -> None:
        """Give each settled part of the touched sittings its response."""
        for number in sorted(filter(None, self.touched)):
            if sitting := self._book.store.sittings.numbered(number):
                self._respond(self._intake.work(sitting, *self.part))
        self._intake.save()

    def _respond(self, work: Work) -> None:
        for label, part in work.labels.items():
            scanned = work.scanned_part(part)
            if scanned and scanned.basis and scanned.basis not in work.bases:
                place = Place(Path(scanned.scans[0].file), page=scanned.scans[0].file_page)
                answer = Cell(answer_in(scanned, work.key(part)))
                self._intake.add(work, label, answer, place, scanned.basis)


@contextmanager
def sorting(
    book: Gradebook, who: str = "", path: Path | None = None, source: Import | None = None
) -> Iterator[Sorting]:
    """One transaction. With a `source`, it goes on with that import."""
    with book.writing():
        intake = Intake(book, path or book.folder / SCANS, "scan", replaces=False, source=source)
        changes = Sorting(book, intake, who)
        yield changes
        changes.respond()


def confirm(book: Gradebook, confirmations: Sequence[Confirmation], who: str = "") -> None:
    """Confirm or retype boxes. A part has its response once all of its boxes are confirmed."""
    scans = book.store.scans
    with sorting(book, who) as changes:
        readings = {r.number: r for r in scans.readings_numbered(c.reading for c in confirmations)}
        pages = {scan.number: scan for scan in scans.among(r.scan for r in readings.values())}
        parts = {(reading.problem, reading.part) for reading in readings.values()}
        changes.part = parts.pop() if len(parts) == 1 else ()
        for number, version, typed in confirmations:
            reading = readings.pop(number, None)
            scan = reading and pages.get(reading.scan)
            if not (reading and scan) or scan.decision == "discard":
                raise StaleError("this page no longer counts. Look at the paper again.")
            if reading.version != version:
                whom = reading.who or "somebody"
                raise StaleError(f"{whom} has just dealt with {reading.label}. Look at it again.")
            text = None if typed is None else _checked(reading, typed)
            changes.judge_reading(reading, "unconfirm" if text is None else "confirm", text)
            changes.touched.add(scan.sitting)


def _checked(reading: Reading, typed: str) -> str:
    if reading.kind == "written":
        raise PencilMLError(f"{reading.label} is a written part, which is marked, not confirmed.")
    if len(typed) > MAX_LENGTH:
        raise PencilMLError(f"a box holds at most {MAX_LENGTH:,} characters.")
    text = one_line(typed).strip()
    if reading.kind == "tick" and text not in ("", TICKED):
        raise PencilMLError(f"a tick box holds '{TICKED}' or nothing, not {quoted(text)}.")
    return "" if text in DASHES else text


def discard(book: Gradebook, seen: Seen, who: str = "") -> None:
    """These pages, and the responses from them, no longer count.

    To choose among duplicates, discard the others.
    """
    with sorting(book, who) as changes:
        for scan in changes.current(seen):
            changes.judge_scan(scan, "discard")


def restore(book: Gradebook, seen: Seen, who: str = "") -> None:
    """Undo `discard` or `attach`: the pages go by their codes again."""
    with sorting(book, who) as changes:
        for scan in changes.current(seen):
            changes.judge_scan(scan, "restore")


def attach(book: Gradebook, seen: Seen, student: str | Person, who: str = "") -> Sitting:
    """Say who wrote these pages of a version or a spare, which then is their paper.

    The student is an id or an e-mail address on the roster, or a `Person` who may be new.
    """
    try:
        with book.revising(), sorting(book, who) as changes:
            scans = changes.current(seen)
            printed = [book.store.sittings.numbered(scan.printed_for or 0) for scan in scans]
            papers = {sitting and sitting.paper for sitting in printed}
            if len(papers) != 1 or not (paper := papers.pop()):
                raise PencilMLError("the pages must all be identified, and of one paper.")
            sitting = seat(book, student, paper)
            for scan in scans:
                changes.judge_scan(scan, "attach", sitting)
    finally:
        book.refresh()
    return sitting


def detach(book: Gradebook, seen: Seen, paper: int, who: str = "") -> None:
    """Undo `attach` in full: the student has the paper with this number again."""
    try:
        with book.revising(), sorting(book, who) as changes:
            scans = changes.current(seen)
            sitting = book.store.sittings.numbered(scans[0].sitting or 0)
            for scan in scans:
                changes.judge_scan(scan, "restore")
            had = papers_of(book, sitting).values() if sitting else ()
            before = next((own for own in had if own.number == paper), None)
            if sitting and before and before != sitting.paper:
                move(book, sitting, before)
    finally:
        book.refresh()


def unplace(book: Gradebook, seen: Seen, who: str = "") -> None:
    """A page that was placed by hand is unidentified again."""
    judgements = book.store.judgements
    with sorting(book, who) as changes:
        for scan in changes.current(seen):
            if scan.decision != "place":
                raise PencilMLError("this page was not placed by hand. Discard it instead.")
            judgements.take_back(judgements.import_of(scan.version), who)
            book.store.results.record("undo", note=scan.place)


def answer_in(part: ScannedPart, key: Key) -> str:
    """As it would be typed. An empty box among filled ones shows as ?, for the review list."""
    if part.is_written:
        # It changes with the page's pixels, so that a score given to another page is noticed.
        return f"(handwritten, scan {part.scans[0].digest[:6]})"
    texts = [reading.confirmed or "" for reading in part.readings]
    if not any(texts):
        return DASHES[0]
    if part.readings[0].kind == "tick":
        return ", ".join(r.option or "" for r in part.readings if r.confirmed)
    boxes = Boxes(key.grader.box, key.grader.shape(key.values[0]))
    if boxes.is_array:
        texts = [_as_entry(text, key) for text in texts]
    return boxes.join([text or "?" for text in texts])


def _as_entry(text: str, key: Key) -> str:
    """Boxes are read one by one, since `0,25` and `3 1/2` would mean something else in a list."""
    if not text or _DECIMAL.fullmatch(text):
        return text
    with suppress(UnreadableError):
        return f"{make_kind('number', unit=key.options.get('unit', ())).read(text):.15g}"
    return f"? {text}"
