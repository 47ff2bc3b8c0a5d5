"""What has been mailed, so that nothing is mailed twice. It holds no address, link or password."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pencilml._storage.database import (
    DAMAGE,
    ForeignError,
    Format,
    NewerError,
    connect,
    now,
    transaction,
)
from pencilml.generator.errors import PencilMLError

FORMAT = Format("mail", int.from_bytes(b"PMLm"), version=1)


class MailLog:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def confirmed(self) -> dict[str, bool]:
        """By digest. False where a run ended before the server answered."""
        rows = self._db.execute("SELECT digest, confirmed FROM letters")
        return {digest: bool(confirmed) for digest, confirmed in rows}

    def claim(self, digest: str, student: str, what: str) -> bool:
        """False if another run has got there first."""
        query = (
            "INSERT OR IGNORE INTO letters (digest, student, what, time, confirmed) "
            "VALUES (?, ?, ?, ?, 0)"
        )
        return self._db.execute(query, [digest, student, what, now()]).rowcount == 1

    def confirm(self, digest: str) -> None:
        self._db.execute("UPDATE letters SET confirmed = 1 WHERE digest = ?", [digest])

    def forget(self, digest: str) -> None:
        self._db.execute("DELETE FROM letters WHERE digest = ?", [digest])


@contextmanager
def open_mail_log(path: Path, *, creates: bool) -> Iterator[MailLog]:
    try:
        with closing(connect(path if creates or path.exists() else ":memory:")) as db:
            with transaction(db, writes=True):
                if not FORMAT.version_of(db):
                    FORMAT.create(db)
            yield MailLog(db)
    except NewerError:
        raise PencilMLError(f"{path} is from a newer PencilML. Upgrade PencilML.") from None
    except (ForeignError, *DAMAGE) as error:
        raise PencilMLError(
            f"cannot use {path}, which says who has been mailed: {error or 'it is not ours'}. "
            "Mend that, or move it away to mail everyone again."
        ) from None
