"""Requests to mark a part again. They never change, and a reply is a judgement."""

from sqlite3 import Connection
from typing import NamedTuple

from pencilml._storage.database import insert, now


class RegradeRequest(NamedTuple):
    number: int
    time: str
    who: str
    """Who filed or recorded it."""
    sitting: int
    problem: str
    part: str
    text: str
    reply: str | None
    """None while it is open."""
    replied_by: str | None


class Requests:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def add(self, sitting: int, problem: str, part: str, text: str, who: str) -> int:
        """Returns its number."""
        row = {"sitting": sitting, "problem": problem, "part": part, "text": text}
        return insert(self._db, "requests", {"time": now(), "who": who, **row})

    def all(self) -> list[RegradeRequest]:
        """The oldest first."""
        return self._where("1")

    def open(self) -> list[RegradeRequest]:
        return self._where("latest.reason IS NULL")

    def of(self, sitting: int) -> list[RegradeRequest]:
        return self._where("own.sitting = ?", sitting)

    def numbered(self, number: int) -> RegradeRequest | None:
        return next(iter(self._where("own.number = ?", number)), None)

    def _where(self, condition: str, *values: int) -> list[RegradeRequest]:
        rows = self._db.execute(
            "SELECT own.number, own.time, own.who, own.sitting, own.problem, own.part, text, "
            "latest.reason, latest.who FROM requests AS own "
            "LEFT JOIN judgements AS latest ON latest.number = (SELECT max(number) FROM judgements "
            "WHERE kind = 'reply' AND sitting = own.sitting AND request = own.number) "
            f"WHERE {condition} ORDER BY own.number",
            values,
        )
        return list(map(RegradeRequest._make, rows))
