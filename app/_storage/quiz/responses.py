"""What came in from students, and the imports that brought it. Nothing here is ever changed."""

from collections.abc import Iterable, Set
from sqlite3 import Connection
from typing import Literal, NamedTuple

from pencilml._storage.database import insert, now

Way = Literal["table", "report", "trial", "marks", "scan", "online", "homework"]
Act = Literal["", "save", "try", "photos", "refused"]


class Import(NamedTuple):
    number: int
    time: str | None
    """None, like the path, for all that a store held when it was upgraded from format 1."""
    path: str | None
    way: Way


class Response(NamedTuple):
    draw: int
    part: str
    text: str
    """As it was typed. Empty text records that the part was left blank."""
    flag: str
    """What a spreadsheet made of the cell, such as "date"."""
    file: str
    place: str
    basis: str
    """If it was scanned, what it rests on. It counts only while that stands."""
    timestamp: str
    """Of its row, as the file has it."""
    act: Act
    """What the student did online, or empty."""
    time: float
    """Online, when it came."""
    stamp: float
    """Online, when the browser says that it was typed."""
    source: Import


class Notice(NamedTuple):
    """A review item that came of reading a file, and cannot be found again in the responses."""

    file: str
    kind: str
    student: str
    label: str
    place: str
    message: str
    action: str
    about: str


class NewResponse(NamedTuple):
    """A sitting's number, and then the fields of `Response` before its source."""

    sitting: int
    draw: int
    part: str
    text: str
    flag: str = ""
    file: str = ""
    place: str = ""
    basis: str = ""
    timestamp: str = ""
    act: Act = ""
    time: float = 0
    stamp: float = 0


_IMPORT = ", ".join(Import._fields)
_RESPONSE = ", ".join(Response._fields[:-1])
_NOTICE = ", ".join(Notice._fields)
_COUNTED = "import IN (SELECT number FROM counted_imports)"


class Responses:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def add_import(self, path: str, way: Way, *, replaces: bool) -> Import:
        time = now()
        row = {"time": time, "path": path, "way": way, "replaces": replaces}
        return Import(insert(self._db, "imports", row), time, path, way)

    def online_import(self) -> Import:
        """The one that holds all online answers. It is added if it is new."""
        found = (source for source in self.kept_imports() if source.way == "online")
        return next(found, None) or self.add_import("online", "online", replaces=False)

    def kept_imports(self) -> list[Import]:
        """Those that were not taken back, the oldest first."""
        return self._imports("kept_imports")

    def counted_imports(self) -> list[Import]:
        """Those of them whose responses count: not replaced, and not a trial that has ended."""
        return self._imports("counted_imports")

    def add(self, source: Import, rows: Iterable[NewResponse]) -> None:
        places = ", ?" * len(NewResponse._fields)
        self._db.executemany(
            f"INSERT INTO responses (import, sitting, {_RESPONSE}) VALUES (?{places})",
            ((source.number, *row) for row in rows),
        )

    def of(self, sitting: int, sources: Iterable[Import]) -> list[Response]:
        """Those that these imports brought, the oldest first."""
        by_number = {source.number: source for source in sources}
        query = f"SELECT {_RESPONSE}, import FROM responses WHERE sitting = ? ORDER BY number"
        return [
            Response._make((*fields, by_number[number]))
            for *fields, number in self._db.execute(query, [sitting])
            if number in by_number
        ]

    def answered_online_but_withdrawn(self, sitting: int) -> set[str]:
        """The problems whose draw has since left this sitting's paper."""
        rows = self._db.execute(
            "SELECT DISTINCT problem FROM responses JOIN draws ON draws.number = draw "
            "WHERE sitting = :own AND act != '' AND draw NOT IN "
            "(SELECT draw FROM issued JOIN sittings USING (paper) WHERE sittings.number = :own)",
            {"own": sitting},
        )
        return {problem for (problem,) in rows}

    def sittings_with_any(self) -> set[int]:
        """Scanned responses are left out, since their pages may have gone to another sitting."""
        query = f"SELECT DISTINCT sitting FROM responses WHERE basis = '' AND {_COUNTED}"
        return {sitting for (sitting,) in self._db.execute(query)}

    def sittings_with_any_from(self, files: Set[str]) -> set[int]:
        rows = self._db.execute("SELECT DISTINCT sitting, file FROM responses")
        return {sitting for sitting, file in rows if file in files}

    def problems_with_any(self) -> set[str]:
        query = (
            "SELECT DISTINCT problem FROM draws WHERE number IN (SELECT draw FROM kept_issued) "
            f"AND number IN (SELECT draw FROM responses WHERE {_COUNTED})"
        )
        return {problem for (problem,) in self._db.execute(query)}

    def has_real_answers(self) -> bool:
        """Whether anyone began online or was scanned, or any answer is not part of a trial."""
        query = (
            "SELECT 1 FROM responses WHERE text != '' AND draw IN (SELECT draw FROM kept_issued) "
            "AND import IN (SELECT number FROM counted_imports WHERE way != 'trial') "
            "UNION ALL SELECT 1 FROM imports WHERE way = 'online' "
            f"UNION ALL SELECT 1 FROM scans WHERE kind = 'page' AND {_COUNTED} LIMIT 1"
        )
        return bool(self._db.execute(query).fetchall())

    def add_notices(self, source: Import, notices: Iterable[Notice]) -> None:
        for notice in notices:
            insert(self._db, "notices", {"import": source.number, **notice._asdict()})

    def notices(self) -> list[tuple[int, Notice]]:
        """Of the imports that count, each with its import's number."""
        query = f"SELECT import, {_NOTICE} FROM notices WHERE {_COUNTED} ORDER BY rowid"
        return [(number, Notice(*fields)) for number, *fields in self._db.execute(query)]

    def _imports(self, view: str) -> list[Import]:
        query = f"SELECT {_IMPORT} FROM {view} ORDER BY number"
        return list(map(Import._make, self._db.execute(query)))
