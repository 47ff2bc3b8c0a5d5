"""All that grading keeps in a quiz's store.

It is loaded whole, changed in memory and saved in one transaction. So a dry run is a run that is
not saved, and a run that is killed leaves no trace.
"""

from collections.abc import Callable
from datetime import UTC, datetime
from sqlite3 import Connection
from typing import Any, Generic, NamedTuple, TypeVar

from pencilml.generator.marking import Status

K = TypeVar("K", bound=tuple[str, ...])
V = TypeVar("V", bound=tuple[Any, ...])
Slot = tuple[str, str, str]
"""A student's id, a problem's id and a part's id."""
PROVISIONAL = "provisional"
"""The basis of verdicts reached without their family's steps. Every run marks them again."""


class Answer(NamedTuple):
    """A cell as it was typed. An empty one records that the part was left blank."""

    text: str
    flag: str
    """What a spreadsheet made of the cell, such as "date", if it is no longer what was typed."""
    file: str
    place: str


class Verdict(NamedTuple):
    basis: str
    """A digest of the answers and settings that the problem was marked with."""
    status: Status
    share: float
    read_as: str | None
    mistake: str | None
    feedback: str
    undiagnosed: bool


class Score(NamedTuple):
    score: float
    max: float


class Override(NamedTuple):
    score: float
    max: float
    """What the part was worth then. If its points change, the score keeps its proportion."""
    reason: str


class Notice(NamedTuple):
    """A review item that came of reading a file, and cannot be found again in the answers."""

    file: str
    kind: str
    student: str
    label: str
    place: str
    message: str
    action: str
    about: str


class Event(NamedTuple):
    time: str
    event: str
    student: str
    label: str
    before: str
    after: str
    note: str


class Table(dict[K, V], Generic[K, V]):
    """A table's rows by its primary key, which is its first `width` columns."""

    def __init__(self, db: Connection, name: str, width: int, make: Callable[[Any], V]) -> None:
        rows = db.execute(f"SELECT * FROM {name} ORDER BY rowid")
        super().__init__((row[:width], make(row[width:])) for row in rows)
        self._name, self._width, self._saved = name, width, dict(self)
        self._columns = [column[0] for column in rows.description]

    def stored(self, key: K) -> V | None:
        """The row as this run found it."""
        return self._saved.get(key)

    def save(self, db: Connection) -> None:
        matching = " AND ".join(f"{column} = ?" for column in self._columns[: self._width])
        db.executemany(f"DELETE FROM {self._name} WHERE {matching}", self._saved.keys() - self)
        db.executemany(
            f"REPLACE INTO {self._name} VALUES ({', '.join('?' * len(self._columns))})",
            (key + row for key, row in self.items() if self._saved.get(key) != row),
        )
        self._saved = dict(self)


class Ledger:
    def __init__(self, db: Connection) -> None:
        self.answers: Table[Slot, Answer] = Table(db, "answers", 3, Answer._make)
        self.verdicts: Table[Slot, Verdict] = Table(db, "verdicts", 3, Verdict._make)
        self.scores: Table[Slot, Score] = Table(db, "scores", 3, Score._make)
        """As last graded, to tell what a regrade changes."""
        self.overrides: Table[Slot, Override] = Table(db, "overrides", 3, Override._make)
        self.voids: Table[tuple[str, str], tuple[()]] = Table(db, "voids", 2, _nothing)
        self.notices: Table[tuple[str], Notice] = Table(db, "notices", 1, Notice._make)
        self.dismissed: Table[tuple[str], tuple[()]] = Table(db, "dismissed", 1, _nothing)
        self.sheets: Table[tuple[str, str], tuple[str]] = Table(db, "feedback", 2, tuple)
        """By student and format, a digest of what the feedback sheet on disk says."""
        self.sittings: Table[tuple[str, str], tuple[str]] = Table(db, "sittings", 2, tuple)
        """By student and problem, the codes of the questions that a learning platform drew."""
        self.events: list[Event] = []
        self._now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def record(
        self,
        event: str,
        student: str = "",
        label: str = "",
        before: str = "",
        after: str = "",
        note: str = "",
    ) -> None:
        self.events.append(Event(self._now, event, student, label, before, after, note))

    def save(self, db: Connection) -> None:
        for table in vars(self).values():
            if isinstance(table, Table):
                table.save(db)
        db.executemany("INSERT INTO history VALUES (?, ?, ?, ?, ?, ?, ?)", self.events)
        self.events = []


def read_history(db: Connection) -> list[Event]:
    return list(map(Event._make, db.execute("SELECT * FROM history ORDER BY rowid")))


def _nothing(_: object) -> tuple[()]:
    return ()
