"""One import, whichever way its answers came: stored whole or not at all, and taken back whole."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache, cached_property, lru_cache
from pathlib import Path

from pencilml._grading.gradebook import Gradebook
from pencilml._grading.model import ReviewItem, counted
from pencilml._grading.stamps import Stamps, digest_of
from pencilml._grading.work import Work, load_work
from pencilml._quiz.built import OvertakenError
from pencilml._storage.quiz import Import, Notice, Sitting, Store, Way
from pencilml._storage.quiz.responses import NewResponse
from pencilml._tables import Cell, Place
from pencilml.generator.errors import PencilMLError
from pencilml.render.source import one_line


class Intake:
    """It is gathered first, and then stored in one transaction. If nothing is new, none is."""

    def __init__(
        self, book: Gradebook, path: Path, way: Way, *, replaces: bool, source: Import | None = None
    ) -> None:
        """With a `source`, it goes on with an import that is stored in several transactions."""
        if source:
            self.source = source
        self._book, self._path, self._way, self._replaces = book, path, way, replaces
        self.absolute = absolute = cache(lambda file: one_line(str(file.resolve())))
        self._named = lru_cache(1)(lambda place: (absolute(place.file), one_line(str(place))))
        with book.reading():
            self._kept = book.store.responses.kept_imports()
            counted = book.store.responses.counted_imports()
        self._counted = [source for source in counted if source.way not in ("marks", "online")]
        if replaces and any(source.way == "online" for source in counted):
            book.notes.append("Online answers still count where the file has no other.")
        self._sources = [] if replaces else [s for s in self._counted if s.way != "trial"]
        self._responses: list[NewResponse] = []
        self._notices: dict[str, Notice] = {}
        self._events: list[tuple[str, str, str, str, str]] = []
        self._tally: Counter[str] = Counter()
        self._has_news = self._sources != self._counted

    def work(self, sitting: Sitting, problem: str | None = None, part: str | None = None) -> Work:
        """With the answers that this import adds to."""
        return load_work(self._book, sitting, self._sources, problem, part)

    def holds(
        self, sitting: Sitting, cells: Mapping[str, Cell], place: Place, timestamp: str
    ) -> bool:
        """Whether their answers are known to be just these, as read from this very place."""
        named = self._named(place)
        row = ((label, _text(c), c.flag or "", *named, timestamp) for label, c in cells.items())
        return sitting.number in self._cells and self._cells[sitting.number] == _digest(row)

    @cached_property
    def _cells(self) -> dict[int, str]:
        """From the last run of grading, which saves loading the students of a file read again."""
        if self._sources != self._counted:
            return {}
        with self._book.reading():
            stamps, kept = Stamps(self._book), self._book.store.derived.cells()
        return {sitting: cells for sitting, stamp, cells in kept if stamp == stamps.of(sitting)}

    def add(
        self, work: Work, label: str, cell: Cell, place: Place, basis: str = "", timestamp: str = ""
    ) -> None:
        """A blank cell is stored only where nothing is."""
        part, text = work.labels[label], _text(cell)
        new = text, cell.flag or "", *self._named(place)
        old = work.answers.get(part)
        # What an earlier release stored has no timestamps, and is not stored again for that.
        is_restamped = bool(old and old.source.time and old.timestamp != timestamp)
        is_same = old and (old.text, old.flag, old.file, old.place) == new and not is_restamped
        if is_same or (old and not text):
            return
        about = work.sitting.number, work.draws[part[0]].number, part[1]
        self._responses.append(NewResponse(*about, *new, basis, timestamp))
        self._has_news |= not old or (old.text, old.flag, old.file) != new[:3] or is_restamped
        if old and old.text and old.text != text:
            self._tally["replaced"] += 1
            self._events.append((work.sitting.id, label, old.text, text, new[-1]))
        elif text and not (old and old.text):
            self._tally["new"] += 1

    def notice(self, file: Path, item: ReviewItem) -> None:
        self._notices[item.id] = Notice(self.absolute(file), *item)

    @cached_property
    def source(self) -> Import:
        """The import is stored when this is first asked for, inside the caller's transaction."""
        responses = self._book.store.responses
        if responses.kept_imports() != self._kept:
            raise OvertakenError
        self._has_news = True
        return responses.add_import(self.absolute(self._path), self._way, replaces=self._replaces)

    def store(self, students: int) -> None:
        outcome = (
            f"{one_line(str(self._path))}: {counted(students, 'student')}, "
            f"{counted(self._tally['new'], 'new answer')}, {self._tally['replaced']:,} replaced"
        )
        with self._book.writing():
            self.save()
            self._book.store.results.record("read", note=outcome)
        self._book.notes.append(f"Read {outcome}.")

    def save(self) -> None:
        """Store it without a word of how much it held."""
        book, store = self._book, self._book.store
        ends_trial = self._way != "trial" and any(s.way == "trial" for s in self._counted)
        events = [*self._forgotten(), *self._events]
        with book.writing():
            earlier = [] if self._way == "scan" else notices_about(store, self.absolute(self._path))
            if self._has_news or set(earlier) != set(self._notices.values()):
                store.responses.add(self.source, self._responses)
                store.responses.add_notices(self.source, self._notices.values())
            if ends_trial:
                store.results.record("read", note="The trial with keys.csv is forgotten.")
            for event in events:
                store.results.record("answer", *event)
        if ends_trial:
            book.notes.append("The answers from keys.csv were a trial, and no longer count.")

    def _forgotten(self) -> Iterable[tuple[str, str, str, str, str]]:
        for sitting in self._book.sittings if self._replaces else ():
            work = load_work(self._book, sitting, self._counted)
            for label, part in work.labels.items():
                if typed := work.typed(part):
                    yield sitting.id, label, typed, "", "--replace"


def cells_digest(work: Work) -> str:
    return _digest(
        (label, answer.text, answer.flag, answer.file, answer.place, answer.timestamp)
        for label, part in work.labels.items()
        if (answer := work.answers.get(part))
    )


def _digest(cells: Iterable[tuple[str, ...]]) -> str:
    """Of each label with its text and then its origin, which does not matter for a blank."""
    return digest_of(sorted(cell if cell[1] else cell[:1] for cell in cells))


def _text(cell: Cell) -> str:
    return cell.text or (f"({cell.flag})" if cell.flag else "")


def standing_notices(store: Store) -> list[Notice]:
    """What was found in a file stands until that file is read again."""
    sources = [source for source in store.responses.counted_imports() if source.way != "scan"]
    return [
        notice
        for number, notice in store.responses.notices()
        if not any(s.number > number and s.path and _covers(s.path, notice) for s in sources)
    ]


def notices_about(store: Store, path: str) -> list[Notice]:
    return [notice for notice in standing_notices(store) if _covers(path, notice)]


def _covers(path: str, notice: Notice) -> bool:
    return Path(notice.file).is_relative_to(path)


def take_back(book: Gradebook) -> None:
    """The last import no longer counts. Its responses or marks stay in the store."""
    store = book.store
    with book.revising():
        kept = store.responses.kept_imports()
        last = next((source for source in reversed(kept) if source.way != "online"), None)
        if last is None:
            online = " Online answers are never taken back." * bool(kept)
            raise PencilMLError(f"{book.folder} has no import to take back.{online}")
        if last.time is None:
            raise PencilMLError(
                "the remaining answers were stored by an earlier release, which kept no imports "
                "apart. To be rid of them, grade the right file with --replace."
            )
        store.judgements.take_back(last.number)
        store.results.record("undo", note=f"{last.path}, read at {last.time}")
    book.notes.append(f"Took back {last.path}, which was read at {last.time}.")
