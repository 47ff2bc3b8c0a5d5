"""What came of marking: verdicts, the scores as last graded, and the history of changes."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from sqlite3 import Connection
from typing import NamedTuple

from pencilml._storage.database import insert, now
from pencilml.generator.marking import Status


class Verdict(NamedTuple):
    status: Status
    share: float
    read_as: str | None
    mistake: str | None
    feedback: str
    undiagnosed: bool
    entries: str = ""


class Score(NamedTuple):
    score: float
    max: float
    pending: int = 0
    """How many parts of it wait for a person."""


class Event(NamedTuple):
    time: str
    event: str
    student: str
    label: str
    before: str
    after: str
    note: str


Verdicts = dict[tuple[int, str], dict[str, Verdict]]
"""By a draw's number and the basis that it was marked on, each part's verdict."""
Scores = dict[tuple[str, str], Score]
"""By a problem's id and a part's."""

_VERDICT = ", ".join(Verdict._fields)
# A class shares one copy of each.
_part = lru_cache(1024)(lambda problem, part: (problem, part))
_score = lru_cache(1024)(Score)
_EVENT = ("time", "event", "student", "label", "old", "new", "note")


class Results:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def verdicts(self, sitting: int) -> Verdicts:
        found: Verdicts = defaultdict(dict)
        query = f"SELECT draw, basis, part, {_VERDICT} FROM verdicts WHERE sitting = ?"
        for draw, basis, part, *told, undiagnosed, entries in self._db.execute(query, [sitting]):
            found[draw, basis][part] = Verdict._make((*told, bool(undiagnosed), entries))
        return dict(found)

    def add_verdicts(self, sitting: int, verdicts: Verdicts) -> None:
        """Another process may have reached the same ones."""
        self._db.executemany(
            f"INSERT OR IGNORE INTO verdicts (sitting, draw, basis, part, {_VERDICT}) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (sitting, *marked, part, *verdict)
                for marked, parts in verdicts.items()
                for part, verdict in parts.items()
            ),
        )

    def scores(self, sitting: int) -> Scores:
        query = "SELECT problem, part, score, max, pending FROM scores WHERE sitting = ?"
        rows = self._db.execute(query, [sitting])
        return {_part(problem, part): _score(*score) for problem, part, *score in rows}

    def total(self, sitting: int) -> Score | None:
        """None if they have no grade."""
        query = "SELECT sum(score), sum(max), sum(pending) FROM scores WHERE sitting = ?"
        total = Score(*self._db.execute(query, [sitting]).fetchone())
        return None if total.max is None else total

    def set_scores(self, sitting: int, scores: Mapping[tuple[str, str], Score]) -> None:
        for table in ("scores", "summaries"):
            self._db.execute(f"DELETE FROM {table} WHERE sitting = ?", [sitting])
        self._db.executemany(
            "INSERT INTO scores (sitting, problem, part, score, max, pending) "
            "VALUES (?, ?, ?, ?, ?, ?)",
            ((sitting, *part, *score) for part, score in scores.items()),
        )

    def graded_sittings(self) -> set[int]:
        return {sitting for (sitting,) in self._db.execute("SELECT DISTINCT sitting FROM scores")}

    def record(
        self,
        event: str,
        student: str = "",
        label: str = "",
        before: str = "",
        after: str = "",
        note: str = "",
    ) -> None:
        told = Event(now(), event, student, label, before, after, note)
        insert(self._db, "history", dict(zip(_EVENT, told, strict=True)))

    def renames(self) -> list[tuple[str, str]]:
        """Each old and new id, in order."""
        query = "SELECT old, new FROM history WHERE event = 'rename' ORDER BY rowid"
        return list(self._db.execute(query))

    def history(self) -> list[Event]:
        query = f"SELECT {', '.join(_EVENT)} FROM history ORDER BY rowid"
        return list(map(Event._make, self._db.execute(query)))
