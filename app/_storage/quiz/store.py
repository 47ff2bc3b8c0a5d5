"""Open a quiz's store, bring it up to this release's format, and keep the quiz's settings."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from pencilml._storage.database import (
    DAMAGE,
    ForeignError,
    Format,
    NewerError,
    back_up,
    check_whole,
    connect,
    insert,
    transaction,
)
from pencilml._storage.quiz.derived import Derived
from pencilml._storage.quiz.desk import DeskTables
from pencilml._storage.quiz.judgements import Judgements
from pencilml._storage.quiz.papers import Papers
from pencilml._storage.quiz.printings import Printings
from pencilml._storage.quiz.printouts import Printouts
from pencilml._storage.quiz.requests import Requests
from pencilml._storage.quiz.responses import Responses
from pencilml._storage.quiz.results import Results
from pencilml._storage.quiz.scans import Scans
from pencilml._storage.quiz.sittings import Sittings
from pencilml._storage.quiz.timeline import Timeline
from pencilml._storage.quiz.worklists import Worklists
from pencilml.generator.errors import PencilMLError

FORMAT = Format("quiz", int.from_bytes(b"PnML"), version=2)


class About(NamedTuple):
    secret: str
    source: str
    """The quiz file's path."""
    settings: str
    """JSON: what that file said."""


class Store:
    def __init__(self, path: Path, db: sqlite3.Connection, *, is_scratch: bool) -> None:
        self._path, self._db, self.is_scratch = path, db, is_scratch
        self.sittings, self.papers, self.printouts = Sittings(db), Papers(db), Printouts(db)
        self.scans, self.derived = Scans(db), Derived(db)
        self.responses, self.judgements, self.results = Responses(db), Judgements(db), Results(db)
        self.printings, self.timeline = Printings(db), Timeline(db)
        self.requests, self.desk, self.worklists = Requests(db), DeskTables(db), Worklists(db)

    def reading(self) -> AbstractContextManager[None]:
        return transaction(self._db, writes=False)

    def writing(self) -> AbstractContextManager[None]:
        return transaction(self._db, writes=True)

    @property
    def is_in_transaction(self) -> bool:
        return self._db.in_transaction

    @contextmanager
    def step(self) -> Iterator[None]:
        """Inside a transaction: changes that are kept all together, or not at all."""
        self._db.execute("SAVEPOINT step")
        try:
            yield
        except BaseException:
            if self._db.in_transaction:
                self._db.execute("ROLLBACK TO step")
            raise
        finally:
            if self._db.in_transaction:
                self._db.execute("RELEASE step")

    def create(self, about: About) -> None:
        FORMAT.create(self._db)
        insert(self._db, "quiz", {"id": 1, **about._asdict()})

    def about(self) -> About:
        return About(*self._db.execute("SELECT secret, source, settings FROM quiz").fetchone())

    def save_settings(self, source: str, settings: str) -> None:
        self._db.execute("UPDATE quiz SET source = ?, settings = ?", [source, settings])

    def revision(self) -> int:
        """Counts the changes to the settings, the class and the papers. 0 if it is empty."""
        is_current = self._db.execute("PRAGMA user_version").fetchone()[0] == FORMAT.version
        return self._count("revision") if is_current or FORMAT.version_of(self._db) else 0

    def revise(self) -> None:
        self._db.execute("UPDATE quiz SET revision = revision + 1")

    def runs(self) -> int:
        """Counts the runs of grading that have begun."""
        return self._count("runs")

    def begin_run(self) -> None:
        self._db.execute("UPDATE quiz SET runs = runs + 1")

    def back_up(self, name: str) -> Path:
        return back_up(self._path, name)

    def _count(self, column: str) -> int:
        return int(self._db.execute(f"SELECT {column} FROM quiz").fetchone()[0])


@contextmanager
def open_store(
    path: Path, note: Callable[[str], None], *, scratch: bool = False, checks: bool = True
) -> Iterator[Store]:
    """It holds no lock between transactions. With `scratch`, it is a copy that is thrown away.

    Without `checks` the file is not searched for damage, which a server does once and not for
    every request.
    """
    with explaining(path, FORMAT), ExitStack() as connections:
        db = connections.enter_context(closing(connect(path)))
        if FORMAT.version_of(db) and checks:
            check_whole(db)
        if scratch:
            original, db = db, connections.enter_context(closing(connect("")))
            original.backup(db)
        db.execute("PRAGMA foreign_keys = ON")
        if backup := FORMAT.upgrade(db, None if scratch else path):
            note(f"Upgraded {path}. The copy that earlier releases can open is {backup.name}.")
        yield Store(path, db, is_scratch=scratch)


@contextmanager
def explaining(path: Path, format: Format) -> Iterator[None]:
    """Turn what goes wrong with a store into errors for its user."""
    try:
        yield
    except ForeignError:
        raise PencilMLError(f"{path} was not made by PencilML. Choose another folder.") from None
    except NewerError as error:
        raise PencilMLError(
            f"{path} has format version {error}, from a newer PencilML; this one reads version "
            f"{format.version}. Upgrade PencilML."
        ) from None
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise
    except DAMAGE as error:
        raise _explained(error, path) from None


def _explained(error: Exception, path: Path) -> PencilMLError:
    code = getattr(error, "sqlite_errorname", "")
    if code.startswith("SQLITE_BUSY"):
        return PencilMLError(
            f"{path} is kept locked by another program. Nothing is lost: close that, and run the "
            "command again."
        )
    if code.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")):
        return PencilMLError(
            f"cannot write {path}: {error}. Nothing is lost: check the free space and the "
            "folder's permissions, and run the command again."
        )
    return PencilMLError(f"{path} is damaged ({error}). Restore it from a backup.")
