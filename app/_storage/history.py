"""The practice history's file: where it lives, whether it can be used, and its transactions."""

import glob
import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pencilml._storage.database import (
    DAMAGE,
    ForeignError,
    Format,
    NewerError,
    back_up,
    check_whole,
    connect,
    transaction,
)
from pencilml._storage.practice import Records
from pencilml.generator.errors import PencilMLError

VARIABLE = "PENCILML_HISTORY"
FORMAT = Format("history", int.from_bytes(b"PMLh"), version=2)
MOST_BYTES = 200_000_000
"""Of a history that is loaded from a file."""
_REMEDY = "It is left as it is. Move it away to start afresh, or name another with --history FILE."


class HistoryError(PencilMLError):
    """The file is damaged, foreign, too new or out of reach."""


class NewerHistoryError(HistoryError):
    """A later release wrote it."""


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
        with self._connection() as db:
            with transaction(db, writes=True):
                if self.path.stat().st_size == 0:
                    FORMAT.create(db)
                self._check_format(db)
            check_whole(db)
            FORMAT.upgrade(db, self.path)

    def reading(self) -> AbstractContextManager[Records]:
        return self._records(writes=False)

    def writing(self) -> AbstractContextManager[Records]:
        return self._records(writes=True)

    def reset(self) -> Path | None:
        """Empty it, and return the latest backup. An empty history is not backed up."""
        with self.writing() as records:
            if records.is_empty():
                return self.latest_backup()
            backup = self._back_up()
            records.erase()
        return backup

    def as_file(self) -> bytes:
        with self._connection() as db:
            return db.serialize()

    def load(self, content: bytes, name: str) -> None:
        """Take another history, of this or an earlier format. This one is backed up first."""
        with TemporaryDirectory() as folder:
            other = _arrived(Path(folder, "history.sqlite"), content, name)
            with self._connection() as db:
                db.execute("ATTACH ? AS other", [str(other.path)])
                with transaction(db, writes=True):
                    self._check_format(db)
                    if not Records(db).is_empty():
                        self._back_up()
                    _copy_tables(db, name)

    def _back_up(self) -> Path:
        return back_up(self.path, f"{self.path.name}.backup-{{}}")

    def latest_backup(self) -> Path | None:
        with self._explained():
            backups = self.path.parent.glob(f"{glob.escape(self.path.name)}.backup-*[0-9]")
            return max(backups, key=lambda b: (b.stat().st_mtime_ns, b.name), default=None)

    @contextmanager
    def _records(self, *, writes: bool) -> Iterator[Records]:
        with self._connection() as db, transaction(db, writes=writes):
            self._check_format(db)
            yield Records(db)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        with self._explained():
            self.path.stat()  # Connecting would put an empty file in place of one that has gone.
            with closing(connect(self.path)) as db:
                yield db

    def _check_format(self, db: sqlite3.Connection) -> None:
        if not FORMAT.version_of(db):
            raise ForeignError

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except ForeignError:
            raise HistoryError(
                f"{self.path} is not a PencilML practice history. {_REMEDY}"
            ) from None
        except NewerError:
            raise NewerHistoryError(
                f"{self.path} was written by a newer PencilML, and is left as it is. "
                "Upgrade PencilML, or name another history with --history FILE."
            ) from None
        except (OSError, sqlite3.OperationalError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise HistoryError(
                f"cannot use the history {self.path}: {cause}. "
                "Put that right, or name another with --history FILE."
            ) from None
        except DAMAGE as error:
            raise HistoryError(
                f"{self.path} is damaged, or is not a practice history. {_REMEDY}"
            ) from error


def _arrived(path: Path, content: bytes, name: str) -> History:
    """Checked, and in the present format."""
    path.write_bytes(content or b"empty")
    try:
        return History(path)
    except NewerHistoryError:
        raise HistoryError(
            f"'{name}' was written by a newer PencilML than this one, so nothing was changed."
        ) from None
    except HistoryError:
        raise _no_history(name) from None


def _copy_tables(db: sqlite3.Connection, name: str) -> None:
    """Only rows come over, and not the folders of families that they name, which would be run."""
    query = "SELECT name FROM main.sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    try:
        for (table,) in db.execute(query).fetchall():
            db.execute(f'DELETE FROM main."{table}"')
            db.execute(f'INSERT INTO main."{table}" SELECT * FROM other."{table}"')
        db.execute("UPDATE main.sessions SET plan = json_remove(plan, '$.folders')")
    except sqlite3.Error as error:
        if error.sqlite_errorcode in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_BUSY):
            raise
        raise _no_history(name) from None


def _no_history(name: str) -> HistoryError:
    return HistoryError(
        f"'{name}' is damaged or is no practice history, so nothing was changed. "
        'Choose a file from "Download my history", not an export.'
    )
