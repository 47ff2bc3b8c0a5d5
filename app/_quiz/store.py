"""The SQLite file that holds a built quiz. Its lock is the folder's lock."""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import cached_property, partial
from pathlib import Path

from pencilml._catalogue import INSTALLED
from pencilml._quiz.issued import Issued
from pencilml._quiz.spec import Quiz
from pencilml._storage.database import Format, Frozen, to_json
from pencilml._tables import Student
from pencilml.generator.errors import PencilMLError
from pencilml.render.paper import part_letter

FORMAT_VERSION = 1
STORE = Path("instructor", "quiz.sqlite")
_APPLICATION_ID = int.from_bytes(b"PnML")
_LOCK_WAIT_SECONDS = 2.0

Labels = dict[str, tuple[str, str]]
"""For each printed label, such as "1a", the problem's id and the part's."""


class Store:
    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder = folder
        self.connection = connection
        self.catalogue = INSTALLED

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of the changes are kept, or none."""
        self.connection.execute("BEGIN")
        with self.connection:
            yield self.connection

    @property
    def is_empty(self) -> bool:
        return not self.connection.execute("SELECT 1 FROM sqlite_master").fetchone()

    def create_tables(self) -> None:
        Format("quiz", _APPLICATION_ID, FORMAT_VERSION).create(self.connection)

    @cached_property
    def quiz(self) -> Quiz:
        """As it was last saved."""
        return Quiz.from_data(json.loads(self._about("settings")))

    @property
    def quiz_path(self) -> Path:
        return Path(self._about("source"))

    @property
    def secret(self) -> str:
        return self._about("secret")

    def _about(self, column: str) -> str:
        return str(self.connection.execute(f"SELECT {column} FROM quiz").fetchone()[0])

    def save_quiz(self, quiz: Quiz) -> None:
        """Its problems must be the issued ones, in the order that they are printed in."""
        if quiz != self.quiz:
            self.connection.execute("UPDATE quiz SET settings = ?", [to_json(quiz.to_data())])
            self.connection.execute("UPDATE printed SET current = 0")
            self.quiz = quiz

    @property
    def students(self) -> list[Student]:
        """In the order that they were added. A version is a student without a name."""
        rows = self.connection.execute(
            "SELECT id, name, email, lms FROM students ORDER BY position"
        )
        return [Student(id, name, email, json.loads(lms)) for id, name, email, lms in rows]

    def file_name(self, student: str) -> str:
        """Safe and distinct on every system, and without an ending."""
        found = self.connection.execute("SELECT file FROM students WHERE id = ?", [student])
        return str(found.fetchone()[0])

    def issued(self, student: str) -> dict[str, Issued]:
        """A student's problems by id, in printed order. Texts load while the store is open."""
        rows = self.connection.execute(
            "SELECT problem, family, level, version, givens, keys FROM issued WHERE student = ?",
            [student],
        )
        found = {
            problem: Issued.from_columns(
                *columns, load=partial(self._text, student, problem), catalogue=self.catalogue
            )
            for problem, *columns in rows
        }
        return {spec.id: found[spec.id] for spec in self.quiz.problems}

    def frozen(self, student: str) -> dict[str, Frozen]:
        """The same as plain data, which another process can take."""
        rows = self.connection.execute(
            f"SELECT problem, {', '.join(Frozen._fields)} FROM issued WHERE student = ?", [student]
        )
        return {problem: Frozen(*columns) for problem, *columns in rows}

    def _text(self, student: str, problem: str, column: str) -> bytes:
        found = self.connection.execute(
            f"SELECT {column} FROM issued WHERE student = ? AND problem = ?", [student, problem]
        )
        return bytes(found.fetchone()[0])

    def correct(self, student: str, problem: str, solved: Frozen) -> None:
        """Take new keys and a new solution. What the student was asked stays."""
        self.connection.execute(
            "UPDATE issued SET version = ?, keys = ?, solution = ? "
            "WHERE student = ? AND problem = ?",
            [solved.version, solved.keys, solved.solution, student, problem],
        )
        self.connection.execute("UPDATE printed SET current = 0 WHERE student = ?", [student])

    def copy_issued(self, version: str, student: str, problem: str) -> None:
        """Replacing the row would delete what refers to it, so it is updated."""
        columns = ", ".join(Frozen._fields)
        updates = ", ".join(f"{column} = excluded.{column}" for column in Frozen._fields)
        self.connection.execute(
            f"INSERT INTO issued SELECT ?, problem, {columns} FROM issued "
            f"WHERE student = ? AND problem = ? "
            f"ON CONFLICT (student, problem) DO UPDATE SET {updates}",
            [student, version, problem],
        )

    def check_not_sat(self) -> None:
        if self.connection.execute("SELECT 1 FROM sittings").fetchone():
            raise PencilMLError(
                f"{self.folder} holds responses from Moodle or Canvas, so its questions must stay "
                "as they are. Choose another --out."
            )

    def labels(self) -> list[str]:
        """Every label that is on some student's sheet. For one student's, see `labels_of`."""
        most = dict(
            self.connection.execute(
                "SELECT problem, max(json_array_length(keys)) FROM issued GROUP BY problem"
            )
        )
        return [
            f"{number}{part_letter(index)}"
            for number, spec in enumerate(self.quiz.problems, 1)
            for index in range(most[spec.id])
        ]

    def earlier_orders(self) -> list[list[str]]:
        """Problem ids as sheets numbered them before a build moved them.

        Such sheets may have been handed out, so answers that fit one of these orders better than
        today's must not be marked silently. `labels_of` takes an order.
        """
        rows = self.connection.execute("SELECT problems FROM numberings")
        return [json.loads(problems) for (problems,) in rows]


def labels_of(issued: Mapping[str, Issued], order: Sequence[str] | None = None) -> Labels:
    """The labels on one student's sheet. In a pool they differ from student to student."""
    return {
        f"{number}{part_letter(index)}": (problem, key.id)
        for number, problem in enumerate(order or issued, 1)
        if problem in issued
        for index, key in enumerate(issued[problem].keys)
    }


@contextmanager
def open_store(folder: Path, *, create: bool = False) -> Iterator[Store]:
    """Lock the folder until the block ends, or the process does."""
    path = folder / STORE
    unbuilt = PencilMLError(
        f"{folder} holds no built quiz. Name the folder that you gave to 'pencilml build --out'."
    )
    if not create and not path.is_file():
        raise unbuilt
    try:
        with closing(sqlite3.connect(path, _LOCK_WAIT_SECONDS, isolation_level=None)) as connection:
            connection.execute("PRAGMA foreign_keys = ON")
            # In this order, two runs cannot each hold a read lock that shuts the other out.
            connection.execute("BEGIN EXCLUSIVE")
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            connection.execute("ROLLBACK")
            store = Store(folder, connection)
            if not store.is_empty:
                _check(connection, path)
            elif not create:
                raise unbuilt
            yield store
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise
    except (sqlite3.DatabaseError, zlib.error, json.JSONDecodeError) as error:
        raise _explained(error, path) from None


def _check(connection: sqlite3.Connection, path: Path) -> None:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if connection.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
        raise PencilMLError(f"{path} was not made by PencilML. Choose another folder.")
    if version > FORMAT_VERSION:
        raise PencilMLError(
            f"{path} has format version {version}, from a newer PencilML; this one reads version "
            f"{FORMAT_VERSION}. Upgrade PencilML."
        )
    if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("it fails SQLite's check")


def _explained(error: Exception, path: Path) -> PencilMLError:
    code = getattr(error, "sqlite_errorname", "")
    if code.startswith("SQLITE_BUSY"):
        return PencilMLError(
            f"{path.parents[1]} is in use by another run of PencilML. Try again when it has ended."
        )
    if code.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")):
        return PencilMLError(
            f"cannot write {path}: {error}. Nothing is lost: check the free space and the "
            "folder's permissions, and run the command again."
        )
    return PencilMLError(f"{path} is damaged ({error}). Restore it from a backup.")
