"""Drawn problems, the papers that they are on, and the questions exported from them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from sqlite3 import Connection
from typing import Literal, NamedTuple

from pencilml._storage.database import Frozen, insert, to_json

_KEYED = Frozen._fields[:5]
_TEXTS = Frozen._fields[5:]


PaperKind = Literal["own", "make-up", "version", "spare"]


class StoredPaper(NamedTuple):
    number: int
    name: str
    """What its draws are seeded with."""
    kind: PaperKind

    @property
    def version(self) -> str | None:
        """Its name, if it was not drawn for one person."""
        return self.name if self.kind in ("version", "spare") else None


class Draw(NamedTuple):
    number: int
    problem: str
    solved_again: int
    codes: str | None
    """If it is made up of exported questions from several draws, their codes between spaces."""


class ExportedQuestion(NamedTuple):
    code: str
    version: str
    layout: str
    draw: Draw


_DRAW = "draws.number, problem, solved_again, codes"


class Papers:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def add(self, name: str, kind: PaperKind) -> StoredPaper:
        """It is empty."""
        return StoredPaper(insert(self._db, "papers", {"name": name, "kind": kind}), name, kind)

    def all(self) -> list[StoredPaper]:
        """Those that hold problems, whether or not anyone works them."""
        query = (
            "SELECT number, name, kind FROM papers WHERE number IN (SELECT paper FROM kept_issued)"
        )
        return list(map(StoredPaper._make, self._db.execute(query)))

    def draws_on(self, paper: int) -> list[Draw]:
        """The oldest first. A later draw of a problem stands over an earlier one."""
        rows = self._db.execute(
            f"SELECT {_DRAW} FROM kept_issued JOIN draws ON draws.number = draw WHERE paper = ? "
            "ORDER BY kept_issued.number",
            [paper],
        )
        return list(map(Draw._make, rows))

    def draws_of(self, problem: str) -> dict[int, Draw]:
        """By each paper's number, the one that stands."""
        rows = self._db.execute(
            f"SELECT paper, {_DRAW} FROM kept_issued JOIN draws ON draws.number = draw "
            "WHERE problem = ? ORDER BY kept_issued.number",
            [problem],
        )
        return {paper: Draw(*draw) for paper, *draw in rows}

    def draws(self) -> list[Draw]:
        """All that are on some paper."""
        query = f"SELECT {_DRAW} FROM draws WHERE number IN (SELECT draw FROM kept_issued)"
        return list(map(Draw._make, self._db.execute(query)))

    def givens(self) -> list[tuple[int, str, str, str]]:
        """Each paper's number, with each of its problems, their family and their givens."""
        query = (
            "SELECT paper, problem, family, givens FROM kept_issued "
            "JOIN draws ON draws.number = draw"
        )
        return self._db.execute(query).fetchall()

    def most_parts(self) -> dict[str, int]:
        """By problem, on any paper."""
        query = (
            "SELECT problem, max(json_array_length(keys)) FROM draws "
            "WHERE number IN (SELECT draw FROM kept_issued) GROUP BY problem"
        )
        return dict(self._db.execute(query))

    def parts_asked(self, problem: str) -> Iterator[list[str]]:
        """Each list of part ids that it was drawn with."""
        query = (
            "SELECT DISTINCT (SELECT json_group_array(json_extract(value, '$.id')) "
            "FROM json_each(keys)) FROM draws "
            "WHERE problem = ? AND codes IS NULL AND number IN (SELECT draw FROM kept_issued)"
        )
        for (parts,) in self._db.execute(query, [problem]).fetchall():
            yield json.loads(parts)

    def keyed(self, draw: int) -> Sequence[str]:
        """The fields of `Frozen` that come before its texts."""
        query = f"SELECT {', '.join(_KEYED)} FROM draws WHERE number = ?"
        return list(self._db.execute(query, [draw]).fetchone())

    def text(self, draw: int, name: str) -> bytes:
        """The "view" or the "solution"."""
        query = f"SELECT {name} FROM texts WHERE draw = ?"
        return bytes(self._db.execute(query, [draw]).fetchone()[0])

    def frozen(self, draw: int) -> Frozen:
        columns = ", ".join(Frozen._fields)
        query = f"SELECT {columns} FROM draws JOIN texts ON draw = number WHERE number = ?"
        return Frozen(*self._db.execute(query, [draw]).fetchone())

    def add_draw(self, problem: str, frozen: Frozen) -> int:
        row = {"problem": problem, **{name: getattr(frozen, name) for name in _KEYED}}
        draw = insert(self._db, "draws", row)
        insert(self._db, "texts", {"draw": draw, **{n: getattr(frozen, n) for n in _TEXTS}})
        return draw

    def mixed_draw(self, problem: str, codes: Sequence[str]) -> int:
        """The one that these exported questions make up. It is added if it is new."""
        row = {"problem": problem, "codes": " ".join(codes)}
        found = self._db.execute("SELECT number FROM draws WHERE codes = :codes", row).fetchone()
        nothing = {"family": "", "level": "", "version": "", "givens": "{}", "keys": "[]"}
        return int(found[0]) if found else insert(self._db, "draws", row | nothing)

    def issue(self, paper: int, draw: int, by_import: int | None = None) -> None:
        insert(self._db, "issued", {"paper": paper, "draw": draw, "import": by_import})

    def withdraw(self, problem: str) -> None:
        """Take it off every paper. Its draws stay, for the responses to them."""
        for table in ("issued", "exported"):
            draws = "SELECT number FROM draws WHERE problem = ?"
            self._db.execute(f"DELETE FROM {table} WHERE draw IN ({draws})", [problem])
        self._db.execute(
            "INSERT INTO reissues (problem, times) VALUES (?, 1) "
            "ON CONFLICT (problem) DO UPDATE SET times = times + 1",
            [problem],
        )

    def withdrawn(self) -> dict[int, str]:
        """The problem of each draw that was taken off the papers."""
        query = (
            "SELECT number, problem FROM draws WHERE problem IN (SELECT problem FROM reissues) "
            "AND number NOT IN (SELECT draw FROM issued)"
        )
        return dict(self._db.execute(query))

    def reissues(self) -> dict[str, int]:
        """How often each problem was withdrawn."""
        return dict(self._db.execute("SELECT problem, times FROM reissues"))

    def correct(self, draw: int, solved: Frozen) -> None:
        """Take new keys and a new solution. What the student was asked stays."""
        row = {**solved._asdict(), "draw": draw}
        self._db.execute(
            "UPDATE draws SET version = :version, keys = :keys WHERE number = :draw", row
        )
        self._db.execute("UPDATE texts SET solution = :solution WHERE draw = :draw", row)

    def reword(self, draw: int, written: Frozen) -> None:
        """Take new texts. The keys stay."""
        query = "UPDATE texts SET view = ?, solution = ? WHERE draw = ?"
        self._db.execute(query, [written.view, written.solution, draw])

    def count_solving(self, draws: Iterable[int]) -> None:
        query = "UPDATE draws SET solved_again = solved_again + 1 WHERE number = ?"
        self._db.executemany(query, zip(draws))

    def add_order(self, problems: Sequence[str]) -> None:
        insert(self._db, "numberings", {"problems": to_json(problems)}, "INSERT OR IGNORE")

    def earlier_orders(self) -> list[list[str]]:
        """Problem ids as sheets numbered them before a build moved them."""
        rows = self._db.execute("SELECT problems FROM numberings")
        return [json.loads(problems) for (problems,) in rows]

    def add_exported(self, lms: str, question: ExportedQuestion) -> None:
        """Those of an earlier export stay, since it may have been imported."""
        row = {**question._asdict(), "lms": lms, "draw": question.draw.number}
        insert(self._db, "exported", row, "INSERT OR IGNORE")

    def exported(self) -> list[ExportedQuestion]:
        rows = self._db.execute(
            f"SELECT code, exported.version, layout, {_DRAW} FROM exported "
            "JOIN draws ON draws.number = draw ORDER BY exported.rowid"
        )
        return [ExportedQuestion(code, name, text, Draw(*draw)) for code, name, text, *draw in rows]
