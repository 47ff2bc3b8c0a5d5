"""What grading has worked out before, and the stamps that tell whether it still holds."""

from collections import defaultdict
from sqlite3 import Connection

_OWN_TABLES = ("responses", "judgements", "timeline", "requests")
_NOT_FOR_THE_CLASS = "'score', 'unscore', 'reply', 'dismiss', 'undismiss'"


class Derived:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def class_stamp(self) -> tuple[object, ...]:
        """Changes with whatever is stored that can bear on more than one student."""
        query = (
            "SELECT revision, timezone, (SELECT max(number) FROM scans), "
            "(SELECT max(number) FROM issued), "
            "(SELECT count(*) FROM imports) - (SELECT count(*) FROM counted_imports), "
            f"(SELECT max(number) FROM judgements WHERE kind NOT IN ({_NOT_FOR_THE_CLASS})) "
            "FROM quiz"
        )
        return tuple(self._db.execute(query).fetchone())

    def own_stamps(self) -> defaultdict[int, str]:
        """By sitting. Each changes with all else that is stored about that student."""
        stamps = defaultdict[int, str](str)
        for table in _OWN_TABLES:
            query = f"SELECT sitting, max(number) FROM {table} GROUP BY sitting"
            for sitting, number in self._db.execute(query):
                stamps[sitting] += f" {table} {number}"
        return stamps

    def summary(self, sitting: int, stamp: str) -> bytes | None:
        query = "SELECT content FROM summaries WHERE sitting = ? AND stamp = ?"
        return self._content(query, sitting, stamp)

    def keep_summary(self, sitting: int, stamp: str, cells: str, content: bytes) -> None:
        """Only once its scores are the stored ones."""
        query = "REPLACE INTO summaries VALUES (?, ?, ?, ?)"
        self._db.execute(query, [sitting, stamp, cells, content])

    def cells(self) -> list[tuple[int, str, str]]:
        """Each summary's sitting and stamp, with the digest of its answers."""
        return self._db.execute("SELECT sitting, stamp, cells FROM summaries").fetchall()

    def key_index(self, problem: str, stamp: str) -> bytes | None:
        query = "SELECT content FROM key_indexes WHERE problem = ? AND stamp = ?"
        return self._content(query, problem, stamp)

    def keep_key_index(self, problem: str, stamp: str, content: bytes) -> None:
        self._db.execute("REPLACE INTO key_indexes VALUES (?, ?, ?)", [problem, stamp, content])

    def _content(self, query: str, *values: int | str) -> bytes | None:
        rows = self._db.execute(query, values).fetchall()
        return bytes(rows[0][0]) if rows else None
