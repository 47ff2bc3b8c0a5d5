"""What `scan` reports: all that the quiz's folder holds now, whichever run brought it."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from pencilml._grading.gradebook import Gradebook
from pencilml._grading.model import counted, named_or_counted
from pencilml._grading.review.scanned_pages import pages_text
from pencilml._grading.scanned import scanned_papers
from pencilml._quiz.printed_pages import pages_of
from pencilml._storage.quiz import Scan

_MOST_LINES = 10


class Outcome:
    def __init__(self, book: Gradebook) -> None:
        self._book = book
        with book.reading():
            self._scans, self._papers = book.store.scans.all(), scanned_papers(book)
            sittings = map(book.store.sittings.numbered, {s.sitting or 0 for s in self._scans})
            self._ids = {sitting.number: sitting.id for sitting in sittings if sitting}
            self._missing = dict(self._missing_pages())
        self._first = {s.digest: s for s in self._scans if s.kind != "repeat"}
        self._states = {
            scan.number: state
            for paper in self._papers.values()
            for state, scans in (("duplicate", paper.duplicates), ("unnamed", paper.unnamed))
            for scan in scans
        }
        self._readings = [
            (self._ids[number], reading)
            for number, paper in sorted(self._papers.items())
            if number in self._ids
            for part in sorted(paper.parts.values(), key=lambda part: part.scans[0].page)
            for reading in part.readings
        ]

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema": 1,
            "pages": list(map(self._described, self._scans)),
            "missing": [
                {"student": id, "page": page} for id, own in self._missing.items() for page in own
            ],
            "readings": [
                {
                    "student": student,
                    "label": reading.label,
                    "entry": reading.entry,
                    "text": reading.text,
                    "state": reading.state,
                    "doubt": reading.doubt or None,
                    "confirmed": reading.confirmed,
                }
                for student, reading in self._readings
            ],
        }

    def lines(self) -> Iterator[str]:
        states = Counter(map(self._state, self._scans))
        kinds = ", ".join(f"{count:,} {state}" for state, count in states.most_common())
        papers = counted(len(self._papers), "paper")
        yield f"{counted(len(self._scans), 'page')} of {papers}" + f": {kinds}" * bool(kinds) + "."
        faults = list(self._faults())
        yield from (f"  {fault}" for fault in faults[:_MOST_LINES])
        if len(faults) > _MOST_LINES:
            yield f"  and {len(faults) - _MOST_LINES:,} more, which --json lists"
        boxes = [reading for _, reading in self._readings if reading.kind != "written"]
        read = Counter(reading.state for reading in boxes)
        yield (
            f"Boxes: {read['sure']:,} sure, {read['doubtful']:,} doubtful, {read['blank']:,} blank."
        )
        if waiting := sum(reading.confirmed is None for reading in boxes):
            yield (
                f"Not confirmed yet: {waiting:,}. They earn nothing until they are, "
                f"at 'pencilml desk {self._book.folder}'."
            )

    def _faults(self) -> Iterator[str]:
        begun = {self._ids.get(number) for number in self._papers}
        if absent := [id for id in self._missing if id not in begun]:
            yield f"missing: every page of {named_or_counted(absent)}"
        for id, pages in self._missing.items():
            if id in begun:
                yield f"missing: {pages_text(pages)} of {id}"
        for scan in self._scans:
            if (state := self._state(scan)) not in ("identified", "blank", "discarded"):
                page = self._described(scan)
                what = scan.note or f"page {page['sheet_page']} of {page['student']}"
                yield f"{state}: {scan.place}" + f" ({what})" * bool(scan.note or page["student"])

    def _missing_pages(self) -> Iterator[tuple[str, list[int]]]:
        """Of someone with no page at all, every one, unless their answers came another way."""
        store = self._book.store
        printed, typed = store.printouts.papers(), store.responses.sittings_with_any()
        is_trial = any(source.way == "trial" for source in store.responses.counted_imports())
        for sitting in self._book.roll():
            sheet = printed.get((sitting.number, "pdf"))
            if paper := self._papers.get(sitting.number):
                if paper.missing:
                    yield sitting.id, paper.missing
            elif sheet and sheet.printing and (is_trial or sitting.number not in typed):
                yield sitting.id, [p.page for p in pages_of(self._book, sitting, sheet.printing)]

    def _state(self, scan: Scan) -> str:
        if scan.decision == "discard":
            return "discarded"
        usual = {"page": "identified", "repeat": "duplicate"}.get(scan.kind, scan.kind)
        return self._states.get(scan.number, usual)

    def _described(self, scan: Scan) -> dict[str, Any]:
        same = self._first.get(scan.digest, scan) if scan.kind == "repeat" else scan
        return {
            "file": scan.file,
            "page": scan.file_page,
            "student": self._ids.get(same.sitting or 0),
            "sheet_page": same.page or None,
            "state": self._state(scan),
        }
