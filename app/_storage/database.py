"""What the databases share: connections, transactions, numbered migrations and backups.

They keep SQLite's rollback journal. Unlike a write-ahead log it works on a network drive, and
leaves one file that is whole when it is copied. The price is that a reader holds up a writer, so
every transaction must be short.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from pencilml._files import drafting

WAIT_SECONDS = 60.0
DAMAGE = (sqlite3.DatabaseError, zlib.error, json.JSONDecodeError)
"""What reading a damaged file may raise."""

_COMPACT = json.JSONEncoder(separators=(",", ":"), check_circular=False)


class ForeignError(Exception):
    """The database is another program's."""


class NewerError(Exception):
    """The database has a later format than this release knows. The argument is its number."""


class Frozen(NamedTuple):
    """A drawn problem as a quiz and a history keep it. `_quiz.issued` makes and reads it."""

    family: str
    level: str
    version: str
    givens: str
    keys: str
    view: bytes
    solution: bytes


class Format(NamedTuple):
    """Version N is what migrations/NAME/1.sql to N.sql make of an empty file."""

    name: str
    application: int
    version: int

    def version_of(self, db: sqlite3.Connection) -> int:
        """0 if the database is empty."""
        application, version, tables = db.execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and application != self.application:
            raise ForeignError
        if version > self.version:
            raise NewerError(version)
        return int(version) if tables else 0

    def create(self, db: sqlite3.Connection) -> None:
        """Inside the caller's transaction, so that no other process sees half a schema."""
        db.execute(f"PRAGMA application_id = {self.application}")
        for version in range(1, self.version + 1):
            self._migrate(db, version)

    def upgrade(self, db: sqlite3.Connection, path: Path | None) -> Path | None:
        """Returns the first backup. A scratch copy has no path, and needs none."""
        first = None
        while 0 < self.version_of(db) < self.version:
            backup = None
            try:
                with transaction(db, writes=True):
                    # Another process may have been quicker.
                    if (version := self.version_of(db)) < self.version:
                        backup = path and back_up(path, f"{path.name}.format-{version}.backup-{{}}")
                        self._migrate(db, version + 1)
            except sqlite3.Error:
                if backup:
                    backup.unlink()  # Nothing changed, and the disk may be full.
                raise
            first = first or backup
        return first

    def _migrate(self, db: sqlite3.Connection, version: int) -> None:
        script = Path(__file__).with_name("migrations") / self.name / f"{version}.sql"
        # `executescript` would commit first.
        statement = ""
        for line in script.read_text("utf-8").splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                db.execute(statement)
                statement = ""
        db.execute(f"PRAGMA user_version = {version}")


def connect(path: Path | str, *, is_shared: bool = False) -> sqlite3.Connection:
    """By its plain path: SQLite refuses the URI of one on a Windows share."""
    return sqlite3.connect(
        path, WAIT_SECONDS, isolation_level=None, check_same_thread=not is_shared
    )


@contextmanager
def transaction(db: sqlite3.Connection, *, writes: bool) -> Iterator[None]:
    """All of the changes are kept, or none. Inside another transaction, it is part of that one."""
    if db.in_transaction:
        yield
        return
    # A transaction that began by reading could not wait for its turn to write.
    db.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
    with db:
        yield


def check_whole(db: sqlite3.Connection) -> None:
    if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise sqlite3.DatabaseError("it fails SQLite's check")


def back_up(path: Path, name: str) -> Path:
    """Copy what is committed to a file beside it. `{}` in the name is the first free number."""
    before, _, after = name.rpartition("{}")
    names = (path.with_name(f"{before}{number}{after}") for number in count(1))
    backup = next(name for name in names if not name.exists())
    copy_database(path, backup)
    return backup


def copy_database(path: Path, backup: Path) -> None:
    """What is committed, whoever is writing to it."""
    with (
        drafting(backup) as draft,
        closing(connect(path)) as source,
        closing(connect(draft)) as copy,
    ):
        copy.execute("PRAGMA journal_mode = OFF")
        source.backup(copy)


def insert(db: sqlite3.Connection, table: str, row: dict[str, Any], verb: str = "INSERT") -> int:
    """Returns the row's number."""
    places = ", ".join("?" * len(row))
    query = f"{verb} INTO {table} ({', '.join(row)}) VALUES ({places})"
    return db.execute(query, [*row.values()]).lastrowid or 0


def to_json(data: Any) -> str:
    return _COMPACT.encode(data)


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
