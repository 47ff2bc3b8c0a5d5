"""The history file: where it lives, whether it can be used, and its transactions."""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from json import JSONDecodeError
from pathlib import Path

from pencilml._files import write_atomically
from pencilml._sqlite import create_schema
from pencilml.generator.errors import PencilMLError

VARIABLE = "PENCILML_HISTORY"
VERSION = 1
_SCHEMA = Path(__file__).with_name("schema.sql")
_APPLICATION = int.from_bytes(b"PMLh")
_WAIT_SECONDS = 15
_REMEDY = "It is left as it is. Move it away to start afresh, or name another with --history FILE."

Database = sqlite3.Connection
Row = sqlite3.Row


class HistoryError(PencilMLError):
    """The file is damaged, foreign, too new or out of reach."""


class NotFoundError(PencilMLError):
    """No session, problem or part has this id."""


def usual_path() -> Path:
    from platformdirs import user_data_path

    named = os.environ.get(VARIABLE)
    return Path(named) if named else user_data_path("pencilml", False) / "history.sqlite"


class History:
    """Each transaction has a connection of its own, so threads share nothing."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().absolute()
        with self._explained():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.open("ab").close()
        with self._transaction("BEGIN IMMEDIATE") as db:
            if self.path.stat().st_size == 0:
                create_schema(db, _SCHEMA, _APPLICATION, VERSION)
            self._check_format(db)
        with self.reading() as db:
            if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise self._damaged()

    @contextmanager
    def reading(self) -> Iterator[Database]:
        with self._transaction("BEGIN") as db:
            self._check_format(db)
            yield db

    @contextmanager
    def writing(self) -> Iterator[Database]:
        with self._transaction("BEGIN IMMEDIATE") as db:
            self._check_format(db)
            yield db

    def reset(self) -> Path:
        """Empty it, and return the copy that was made first."""
        with self.writing() as db:
            names = (self.path.with_name(f"{self.path.name}.backup-{n}") for n in count(1))
            backup = next(name for name in names if not name.exists())
            write_atomically(backup, db.serialize())
            tables = (
                "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
            )
            for (table,) in db.execute(tables).fetchall():
                db.execute(f'DELETE FROM "{table}"')
        return backup

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Database]:
        address = f"{self.path.as_uri()}?mode=rw"
        with (
            self._explained(),
            closing(sqlite3.connect(address, _WAIT_SECONDS, isolation_level=None, uri=True)) as db,
        ):
            db.row_factory = Row
            db.execute(begin)
            yield db
            db.commit()

    def _check_format(self, db: Database) -> None:
        if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
            raise HistoryError(f"{self.path} is not a PencilML practice history. {_REMEDY}")
        if db.execute("PRAGMA user_version").fetchone()[0] > VERSION:
            raise HistoryError(
                f"{self.path} was written by a newer PencilML, and is left as it is. "
                "Upgrade PencilML, or name another history with --history FILE."
            )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.OperationalError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise HistoryError(
                f"cannot use the history {self.path}: {cause}. "
                "Put that right, or name another with --history FILE."
            ) from None
        except (sqlite3.DatabaseError, zlib.error, JSONDecodeError) as error:
            raise self._damaged() from error

    def _damaged(self) -> HistoryError:
        return HistoryError(f"{self.path} is damaged, or is not a practice history. {_REMEDY}")


def insert(db: Database, table: str, *, replace: bool = False, **row: object) -> int:
    verb, places = "REPLACE" if replace else "INSERT", ", ".join("?" * len(row))
    cursor = db.execute(
        f"{verb} INTO {table} ({', '.join(row)}) VALUES ({places})", [*row.values()]
    )
    return cursor.lastrowid or 0


def find(db: Database, noun: str, number: int) -> Row:
    """A "session" or a "problem" by its id."""
    query = f"SELECT * FROM {noun}s WHERE id = ?"
    row: Row | None = db.execute(query, [number]).fetchone() if 0 < number < 2**63 else None
    if row is None:
        raise NotFoundError(f"the history has no {noun} {number}. It may have been reset.")
    return row
