"""The practice history's file: where it lives, whether it can be used, and its transactions."""

import glob
import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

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
_REMEDY = "It is left as it is. Move it away to start afresh, or name another with --history FILE."


class HistoryError(PencilMLError):
    """The file is damaged, foreign, too new or out of reach."""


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
            backup = back_up(self.path, f"{self.path.name}.backup-{{}}")
            records.erase()
        return backup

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
            raise HistoryError(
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
