"""What students and staff did with a hosted quiz, apart from answering. Nothing here changes."""

from collections import defaultdict
from sqlite3 import Connection
from typing import Literal, NamedTuple

from pencilml._storage.database import insert

Release = Literal["release", "hold", "schedule"]


class Milestone(NamedTuple):
    """migrations/quiz/2.sql says which kinds have which fields."""

    kind: Literal["start", "hand-in", "seal", "solutions", "extend", "reopen"] | Release
    time: float
    who: str = ""
    opens: float | None = None
    due: float | None = None
    closes: float | None = None
    minutes: int = 0
    tries: int = 0


_FIELDS = ", ".join(Milestone._fields)


class Timeline:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def add(self, sitting: int | None, milestone: Milestone) -> None:
        """None is for the whole class."""
        insert(self._db, "timeline", {"sitting": sitting, **milestone._asdict()})

    def of(self, sitting: int | None) -> list[Milestone]:
        """The oldest first."""
        query = f"SELECT {_FIELDS} FROM timeline WHERE sitting IS ? ORDER BY number"
        return list(map(Milestone._make, self._db.execute(query, [sitting])))

    def by_sitting(self) -> defaultdict[int, list[Milestone]]:
        found = defaultdict(list)
        query = f"SELECT sitting, {_FIELDS} FROM timeline WHERE sitting NOT NULL ORDER BY number"
        for sitting, *fields in self._db.execute(query):
            found[sitting].append(Milestone(*fields))
        return found

    def activity(self) -> dict[int | None, list[int]]:
        """Numbers that change with each sitting's work and judgements. None is for the class."""
        found = defaultdict(list)
        for table in ("responses", "judgements", "timeline"):
            query = f"SELECT sitting, max(number) FROM {table} GROUP BY sitting"
            for sitting, number in self._db.execute(query):
                found[sitting].append(number)
        found[None] += self._db.execute("SELECT count(*) FROM imports").fetchone()
        return found

    def most_extra_minutes(self) -> int:
        query = (
            "SELECT coalesce(max(minutes), 0) FROM timeline WHERE number IN "
            "(SELECT max(number) FROM timeline WHERE kind = 'extend' GROUP BY sitting)"
        )
        return int(self._db.execute(query).fetchone()[0])

    def timezone(self) -> str:
        """Of the course that hosted the quiz last, if that named one."""
        return str(self._db.execute("SELECT timezone FROM quiz").fetchone()[0])

    def set_timezone(self, name: str) -> None:
        self._db.execute("UPDATE quiz SET timezone = ?", [name])
