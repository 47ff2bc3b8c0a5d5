"""Read a stack of scanned pages into the store, some at a time, so that a killed run resumes."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from pencilml._grading.confirming import sorting
from pencilml._grading.gradebook import Gradebook
from pencilml._grading.model import counted
from pencilml._quiz import BuiltQuiz, open_built
from pencilml._quiz.reporter import Reporter
from pencilml._scanning.boxes import UNREAD
from pencilml._scanning.files import BadFileError, ScannedFile
from pencilml._scanning.model import load_model
from pencilml._scanning.pages import Page, read_page
from pencilml._storage.quiz import Import, Scan
from pencilml._workers import BATCH, SECONDS_PER_WORKER, workers_for

T = TypeVar("T")

_SECONDS_A_PAGE = 0.4
_PAGES_AT_A_TIME = 8
_MOST_WORKERS = 2
"""Each holds the model and a page, and more could pass 1 GB."""


class Due(NamedTuple):
    file: ScannedFile
    page: int
    replaces: int | None


class Stack:
    """One run of `scan`, which is one import."""

    def __init__(self, book: Gradebook, files: Sequence[ScannedFile], report: Reporter) -> None:
        self._book, self._files, self._report = book, files, report
        self._source: Import | None = None
        self.new = self.accepted = 0
        self.faults: list[str] = []
        """Of pages that could not be opened. They are not stored, so the next run tries again."""

    def read(self, model: Path | None) -> None:
        book = self._book
        due = book.afresh(partial(self._due, can_read=model is not None))
        seconds = min(len(due) * _SECONDS_A_PAGE, _MOST_WORKERS * SECONDS_PER_WORKER)
        with workers_for(seconds) as workers:
            jobs = ((book.folder, some, model) for some in _batches(iter(due), _PAGES_AT_A_TIME))
            results = chain.from_iterable(workers.map(_read_some, jobs))
            tracked = self._report.track("Scanning", results, len(due))
            for batch in _batches(tracked, _PAGES_AT_A_TIME):
                self.faults += [result for result in batch if isinstance(result, str)]
                book.afresh(partial(self._store, [r for r in batch if isinstance(r, Page)]))
        if self.new:
            note = f"{self._path}: {counted(self.new, 'scanned page')}"
            with book.store.writing():
                book.store.results.record("read", note=note)

    def accept_sure(self) -> None:
        """On every page that counts, whenever it was scanned."""
        with self._book.store.reading():
            sittings = sorted(self._book.store.scans.sittings_with_any())
        for some in _batches(iter(sittings), BATCH):
            self.accepted += self._book.afresh(partial(self._accept, some))

    @property
    def _path(self) -> Path | None:
        paths = [file.path.resolve() for file in self._files]
        return paths[0] if len(paths) == 1 else paths[0].parent if paths else None

    def _due(self, *, can_read: bool) -> list[Due]:
        with self._book.reading():
            known = {(s.file_digest, s.file_page): s for s in self._book.store.scans.all()}
            every = ((file, page) for file in self._files for page in range(1, file.pages + 1))
            return [
                Due(file, page, scan and scan.number)
                for file, page in every
                if not (scan := known.get((file.digest, page))) or (can_read and self._waits(scan))
            ]

    def _waits(self, scan: Scan) -> bool:
        """Whether it was sorted without a model, and nobody has worked on it since."""
        readings = self._book.store.scans.readings([scan.number])
        is_touched = scan.decision or any(r.decision in ("confirm", "unconfirm") for r in readings)
        return not is_touched and any(reading.doubt == UNREAD for reading in readings)

    def _store(self, pages: Sequence[Page]) -> None:
        scans = self._book.store.scans
        with sorting(self._book, path=self._path, source=self._source) as changes:
            for scan, readings in pages:
                same = scans.with_digest(scan.digest)
                # Another run, or somebody at the desk, may have been quicker.
                if scan.replaces:
                    if not any(old.number == scan.replaces and self._waits(old) for old in same):
                        continue
                elif any(old[1:3] == scan[1:3] for old in same):
                    continue
                elif same and scan.kind != "blank":
                    scan, readings = Scan(*scan[:4], "repeat"), ()
                changes.add(scan, readings)
                self._source = changes.source
                self.new += 1

    def _accept(self, sittings: Sequence[int]) -> int:
        with sorting(self._book, path=self._path, source=self._source) as changes:
            if accepted := sum(map(changes.accept_sure, sittings)):
                self._source = changes.source
        return accepted


def _batches(items: Iterator[T], size: int) -> Iterator[list[T]]:
    return iter(lambda: list(islice(items, size)), [])


def _read_some(folder: Path, due: Sequence[Due], model: Path | None) -> list[Page | str]:
    results: list[Page | str] = []
    with open_built(folder, lambda note: None, checks=False) as store:
        built = BuiltQuiz(folder, store)
        for file, number, replaces in due:
            try:
                scan, readings = read_page(
                    built, file, number, load_model(model) if model else None
                )
                results.append(Page(scan._replace(replaces=replaces), readings))
            except BadFileError as fault:
                results.append(str(fault))
    return results
