"""The class server's own store. migrations/host/ describes its tables."""

import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from sqlite3 import Connection
from threading import RLock
from typing import Literal, NamedTuple

from pencilml._files import writing
from pencilml._storage.database import Format, check_whole, connect, insert, transaction
from pencilml._storage.quiz.store import explaining

FORMAT = Format("host", int.from_bytes(b"PnMH"), version=1)

Role = Literal["student", "staff"]


class Account(NamedTuple):
    number: int
    role: Role
    id: str
    name: str
    revocations: int
    extra_time: int
    """In percent."""


class Announced(NamedTuple):
    basis: str
    grade: str


class HostStore:
    """Threads may share it."""

    def __init__(self, db: Connection) -> None:
        self._db, self._lock = db, RLock()
        with self.reading():
            self.secret: str = db.execute("SELECT secret FROM course").fetchone()[0]

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._lock, transaction(self._db, writes=False):
            yield self._db

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._lock, transaction(self._db, writes=True):
            yield self._db

    def url(self) -> str:
        with self.reading() as db:
            return str(db.execute("SELECT url FROM course").fetchone()[0])

    def set_url(self, url: str) -> None:
        with self.writing() as db:
            db.execute("UPDATE course SET url = ?", [url])

    def account(self, number: int) -> Account | None:
        return next(iter(self._accounts("number = ?", number)), None)

    def find(self, role: Role, id: str) -> Account | None:
        return next(iter(self._accounts("role = ? AND id = ?", role, id)), None)

    def accounts(self, role: Role) -> list[Account]:
        return self._accounts("role = ?", role)

    def put(self, role: Role, names: Mapping[str, str]) -> list[Account]:
        """By their ids. They are added if they are new, and an empty name changes none."""
        with self.writing() as db:
            db.executemany(
                "INSERT INTO accounts (role, id, name) VALUES (?, ?, ?) ON CONFLICT (role, id) "
                "DO UPDATE SET name = excluded.name WHERE excluded.name NOT IN ('', name)",
                ((role, *named) for named in names.items()),
            )
            return [account for id in names if (account := self.find(role, id))]

    def revoke(self, account: Account) -> None:
        with self.writing() as db:
            query = "UPDATE accounts SET revocations = revocations + 1 WHERE number = ?"
            db.execute(query, [account.number])

    def set_extra_time(self, account: Account, percent: int) -> None:
        with self.writing() as db:
            query = "UPDATE accounts SET extra_time = ? WHERE number = ?"
            db.execute(query, [percent, account.number])

    def move(self, ids: Mapping[Account, str]) -> None:
        """Give students new ids. Where an id has an account, that stays and gains the time."""
        with self.writing() as db:
            for account in ids:  # First out of each other's way, since two may swap.
                _rename(db, account.id, _former(account))
            for account, id in ids.items():
                _rename(db, _former(account), id)
                db.execute(
                    "UPDATE accounts SET extra_time = max(extra_time, ?) "
                    "WHERE role = 'student' AND id = ?",
                    [account.extra_time, id],
                )

    def announced(self, quiz: str) -> dict[str, Announced]:
        """By a student's id."""
        with self.reading() as db:
            rows = db.execute("SELECT student, basis, grade FROM announced WHERE quiz = ?", [quiz])
            return {student: Announced(*fields) for student, *fields in rows}

    def set_announced(self, quiz: str, told: Iterable[tuple[str, Announced]]) -> None:
        with self.writing() as db:
            db.executemany(
                "INSERT OR REPLACE INTO announced VALUES (?, ?, ?, ?)",
                ((quiz, student, *announced) for student, announced in told),
            )

    def _accounts(self, condition: str, *values: str | int) -> list[Account]:
        query = f"SELECT {', '.join(Account._fields)} FROM accounts WHERE {condition}"
        with self._lock:
            return list(map(Account._make, self._db.execute(query, values)))


def _former(account: Account) -> str:
    return f"formerly {account.id} ({account.number})"


def _rename(db: Connection, old: str, new: str) -> None:
    db.execute("UPDATE OR IGNORE accounts SET id = ? WHERE role = 'student' AND id = ?", [new, old])
    db.execute("UPDATE OR IGNORE lti_members SET student = ? WHERE student = ?", [new, old])


@contextmanager
def open_host_store(path: Path) -> Iterator[HostStore]:
    """It is made if it is new, for its owner alone to read."""
    with writing(path):
        if not path.exists():
            path.touch(0o600)
    with explaining(path, FORMAT), closing(connect(path, is_shared=True)) as db:
        with transaction(db, writes=True):
            if FORMAT.version_of(db):
                check_whole(db)
            else:
                FORMAT.create(db)
                insert(db, "course", {"id": 1, "secret": secrets.token_hex(32), "url": ""})
        FORMAT.upgrade(db, path)
        yield HostStore(db)
