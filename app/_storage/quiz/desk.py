"""Who may mark at the desk, and the desk's own settings."""

from hashlib import sha256
from sqlite3 import Connection
from typing import Literal, NamedTuple

from pencilml._storage.database import insert, now

Setting = Literal["session key", "hidden names", "published", "published changes"]


class Staff(NamedTuple):
    number: int
    name: str
    is_instructor: bool
    added: str


class DeskTables:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def staff(self) -> list[Staff]:
        """Like the next two, it leaves out those who were revoked."""
        return self._where("1")

    def member(self, number: int) -> Staff | None:
        return next(iter(self._where("number = ?", number)), None)

    def holder_of(self, token: str) -> Staff | None:
        return next(iter(self._where("token = ?", _digest(token))), None)

    def add_staff(self, name: str, token: str, *, is_instructor: bool) -> None:
        row = {"name": name, "token": _digest(token), "is_instructor": is_instructor}
        insert(self._db, "staff", {**row, "added": now()})

    def replace_token(self, number: int, token: str) -> None:
        self._db.execute("UPDATE staff SET token = ? WHERE number = ?", [_digest(token), number])

    def revoke(self, number: int) -> None:
        self._db.execute("UPDATE staff SET revoked = ? WHERE number = ?", [now(), number])

    def setting(self, name: Setting) -> str:
        row = self._db.execute("SELECT value FROM desk WHERE name = ?", [name]).fetchone()
        return str(row[0]) if row else ""

    def set(self, name: Setting, value: str) -> None:
        insert(self._db, "desk", {"name": name, "value": value}, "REPLACE")

    def _where(self, condition: str, *values: int | str) -> list[Staff]:
        query = (
            f"SELECT {', '.join(Staff._fields)} FROM staff "
            f"WHERE revoked IS NULL AND {condition} ORDER BY number"
        )
        return list(map(Staff._make, self._db.execute(query, values)))


def _digest(token: str) -> str:
    """Tokens are long and random, so they need neither salt nor a slow hash."""
    return sha256(token.encode(errors="replace")).hexdigest()
