"""Which scanned pages count for a sitting, and which of their readings are settled.

All of it is derived from the store. `confirming.py` makes the changes.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pencilml._quiz import BuiltQuiz
from pencilml._quiz.folder import SCANS
from pencilml._storage.quiz import Reading, Scan
from pencilml._storage.quiz.worklists import ScannedAnswer

CONTESTED = "another scan of this page reads differently"
NAME_FIELDS = "name"
"""In place of a label, for the crop of the fields that a student writes their name and id in."""


class ScannedPart(NamedTuple):
    """The boxes of one part, on the pages that count."""

    readings: Sequence[Reading]
    scans: Sequence[Scan]
    """One, unless its boxes run on over a page's end."""

    @property
    def is_whole(self) -> bool:
        return len(self.readings) == self.readings[0].entries

    @property
    def is_written(self) -> bool:
        return self.readings[0].kind == "written"

    @property
    def is_doubtful(self) -> bool:
        return any(r.state == "doubtful" and r.confirmed is None for r in self.readings)

    @property
    def basis(self) -> str | None:
        """What a response from it rests on. None while it waits for a person or for a page."""
        if self.is_written:
            return f"reading {self.readings[0].number}"
        if not self.is_whole or any(reading.confirmed is None for reading in self.readings):
            return None
        return "judgements " + " ".join(str(reading.version) for reading in self.readings)

    @property
    def crops(self) -> list[Path]:
        """Within the quiz's folder."""
        return [picture_of(scan, self.readings[0].label) for scan in self.scans]


class ScannedPaper(NamedTuple):
    """What was scanned of one sitting. Discarded pages are left out."""

    pages: Sequence[Scan]
    """Those that count, in printed order."""
    duplicates: Sequence[Scan]
    """Further scans of those pages, until a person chooses."""
    unnamed: Sequence[Scan]
    """Pages with its codes that were not among those attached to its student."""
    parts: Mapping[tuple[int, str], ScannedPart]
    """By a draw's number and a part's id."""

    @property
    def missing(self) -> list[int]:
        """Nothing, if no page was scanned at all."""
        seen = {scan.page for scan in self.pages}
        last = max((scan.pages for scan in self.pages), default=0)
        return [page for page in range(1, last + 1) if page not in seen]


def picture_of(scan: Scan, label: str | None = None) -> Path:
    """Within the quiz's folder: the upright page, or the crop of a printed label's boxes."""
    return SCANS / scan.picture[:2] / f"{scan.picture}{f'-{label}' if label else ''}.jpg"


def scanned_paper(
    built: BuiltQuiz, sitting: int, problem: str | None = None, part: str | None = None
) -> ScannedPaper:
    """With a problem's id, only its parts, or only that one of them."""
    with built.reading():
        scans = built.store.scans.of(sitting)
        numbers = [scan.number for scan in scans]
        readings = built.store.scans.readings(numbers, problem, part) if scans else []
    return _paper(scans, readings)


def scanned_papers(built: BuiltQuiz, problem: str | None = None) -> dict[int, ScannedPaper]:
    """By the number of each sitting that has pages. With a problem's id, only its parts."""
    with built.reading():
        scans = {scan.number: scan for scan in built.store.scans.all() if scan.sitting}
        readings = built.store.scans.readings(scans, problem)
    own: defaultdict[int, tuple[list[Scan], list[Reading]]] = defaultdict(lambda: ([], []))
    for scan in scans.values():
        own[scan.sitting or 0][0].append(scan)
    for reading in readings:
        own[scans[reading.scan].sitting or 0][1].append(reading)
    papers = {sitting: _paper(*found) for sitting, found in own.items()}
    return {sitting: paper for sitting, paper in papers.items() if paper.pages}


def scanned_parts(
    built: BuiltQuiz, part: tuple[str, str], answers: Sequence[ScannedAnswer]
) -> dict[int, ScannedPart]:
    """By sitting, a problem's and a part's boxes. Nothing else of those papers is read."""
    with built.reading():
        scans = built.store.scans.among(number for answer in answers for number in answer.scans)
        readings = built.store.scans.readings([s.number for s in scans], *part)
    return {
        answer.sitting: scanned
        for answer in answers
        for scanned in _parts([s for s in scans if s.number in answer.scans], [], readings).values()
    }


def strays(built: BuiltQuiz) -> list[Scan]:
    """The unidentified and foreign pages that nobody has placed or discarded."""
    with built.reading():
        scans = built.store.scans.all()
    return [s for s in scans if s.kind in ("unidentified", "foreign") and s.decision != "discard"]


def unnamed_copies(built: BuiltQuiz) -> list[list[Scan]]:
    """The pages of versions and spares that have no student yet, a list for each likely copy.

    Photocopies bear the same codes, so a new copy is taken to begin where a page comes again.
    That is a guess from the order of scanning, for a person to check against the names.
    """
    nameless = {sitting.number for sitting in built.sittings if not sitting.person}
    copies: list[list[Scan]] = []
    for sitting, paper in scanned_papers(built, problem="").items():
        scans = [*paper.pages, *paper.duplicates] if sitting in nameless else paper.unnamed
        for at, scan in enumerate(sorted(scans, key=lambda scan: scan.number)):
            if not at or any(scan.page == other.page for other in copies[-1]):
                copies.append([])
            copies[-1].append(scan)
    return copies


def _paper(scans: Sequence[Scan], readings: Iterable[Reading]) -> ScannedPaper:
    live = [scan for scan in scans if scan.decision != "discard"]
    is_attached = any(scan.decision == "attach" for scan in live)
    unnamed = [s for s in live if is_attached and s.is_unnamed and s.decision != "attach"]
    first: dict[tuple[str, int], Scan] = {}
    duplicates = [
        scan
        for scan in live
        if scan not in unnamed and first.setdefault((scan.printing, scan.page), scan) is not scan
    ]
    pages = sorted(first.values(), key=lambda scan: scan.page)
    return ScannedPaper(pages, duplicates, unnamed, _parts(pages, duplicates, readings))


def _parts(
    pages: Sequence[Scan], duplicates: Sequence[Scan], readings: Iterable[Reading]
) -> dict[tuple[int, str], ScannedPart]:
    counting, rivals = {scan.number: scan for scan in pages}, {s.number for s in duplicates}
    boxes: defaultdict[tuple[int, str], dict[int, Reading]] = defaultdict(dict)
    for reading in sorted(readings, key=lambda reading: reading.scan not in counting):
        part = reading.draw, reading.part
        if reading.scan in counting:
            boxes[part].setdefault(reading.entry, reading)
        elif reading.scan not in rivals or reading.entry not in boxes.get(part, ()):
            continue
        if _shown(kept := boxes[part][reading.entry]) != _shown(reading):
            boxes[part][reading.entry] = _contested(kept)
    return {
        part: ScannedPart(
            [entries[entry] for entry in sorted(entries)],
            list(dict.fromkeys(counting[reading.scan] for reading in entries.values())),
        )
        for part, entries in boxes.items()
    }


def _shown(reading: Reading) -> tuple[str, bool]:
    return reading.text, reading.state == "blank"


def _contested(reading: Reading) -> Reading:
    """What a person confirmed stands. What was only accepted waits again."""
    confirmed = reading.confirmed if reading.decision == "confirm" else None
    return reading._replace(state="doubtful", doubt=CONTESTED, confirmed=confirmed)
