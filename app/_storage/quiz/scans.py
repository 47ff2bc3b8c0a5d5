"""Scanned pages and what was read on them, each with the latest judgement about it."""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import Literal, NamedTuple

from pencilml._storage.database import insert

ScanKind = Literal["page", "blank", "repeat", "foreign", "unidentified"]
State = Literal["sure", "doubtful", "blank"]


class Scan(NamedTuple):
    """One page of a scanned file."""

    file: str
    file_digest: str
    file_page: int
    digest: str
    """Of its pixels."""
    kind: ScanKind
    note: str = ""
    """Why it is foreign or unidentified."""
    picture: str = ""
    """What its image files are named after. Blank pages and repeats have none."""
    printed_for: int | None = None
    """The sitting that its codes name."""
    printing: str = ""
    page: int = 0
    pages: int = 0
    is_unnamed: bool = False
    """Whether it was printed with a field for the student's id, and so may be a photocopy."""
    replaces: int | None = None
    """An earlier scan of the same pixels, which was unidentified or not read."""
    # The store fills in the rest.
    number: int = 0
    sitting: int | None = None
    """The one that a person attached it to, or else the one that it was printed for."""
    decision: Literal["attach", "place", "discard", "restore"] | None = None
    version: int = 0
    """Changes with each judgement about it."""

    @property
    def place(self) -> str:
        return f"{self.file}, page {self.file_page}"


class Reading(NamedTuple):
    """What one box of a scanned page holds."""

    label: str
    """As it was printed."""
    problem: str
    draw: int
    part: str
    entry: int
    entries: int
    """How many boxes the part has, on all pages."""
    kind: Literal["number", "text", "tick", "written"]
    option: str | None
    text: str
    """As the machine read it. A tick is "x"."""
    state: State
    doubt: str = ""
    """Why it is doubtful, in words."""
    # The store fills in the rest.
    number: int = 0
    scan: int = 0
    decision: Literal["confirm", "accept", "unconfirm"] | None = None
    confirmed: str | None = None
    """The text that counts. None while it waits for a person."""
    who: str | None = None
    time: str | None = None
    version: int = 0
    """Changes with each judgement about it."""

    @property
    def shown(self) -> str:
        return self.text if self.confirmed is None else self.confirmed


_SCAN = Scan._fields[: Scan._fields.index("number")]
_READING = Reading._fields[: Reading._fields.index("number")]
COUNTED = "EXISTS (SELECT 1 FROM counted_imports WHERE counted_imports.number = {}.import)"
"""Row by row, since each screenful at the desk is one more import."""
IS_CURRENT = (
    f"{COUNTED.format('own')} AND NOT EXISTS (SELECT 1 FROM scans AS later "
    f"WHERE later.replaces = own.number AND {COUNTED.format('later')})"
)
_NEAR_SITTING = (
    "SELECT number FROM scans WHERE printed_for = :sitting UNION "
    "SELECT scan FROM judgements WHERE kind IN ('attach', 'place') AND sitting = :sitting"
)


def with_latest_judgement(table: str, column: str) -> str:
    return (
        f"{table} AS own LEFT JOIN judgements AS latest ON latest.number = ("
        f"SELECT max(number) FROM judgements WHERE {column} = own.number "
        f"AND {COUNTED.format('judgements')})"
    )


def _listed(numbers: Iterable[int]) -> str:
    return ", ".join(str(int(number)) for number in numbers)


class Scans:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def add(self, by_import: int, scan: Scan, readings: Iterable[Reading] = ()) -> int:
        """Returns its number."""
        row = dict(zip(_SCAN, scan, strict=False))
        number = insert(self._db, "scans", {"import": by_import, **row})
        self._db.executemany(
            f"INSERT INTO readings (scan, {', '.join(_READING)}) VALUES (?{', ?' * len(_READING)})",
            ((number, *reading[: len(_READING)]) for reading in readings),
        )
        return number

    def all(self) -> list[Scan]:
        """Of the imports that count, in the order they were scanned. Some may be discarded."""
        return self._scans("1")

    def numbered(self, number: int) -> Scan | None:
        return next(iter(self._scans("own.number = :number", number=number)), None)

    def among(self, numbers: Iterable[int]) -> list[Scan]:
        return self._scans(f"own.number IN ({_listed(numbers)})")

    def with_digest(self, digest: str) -> list[Scan]:
        return self._scans("own.digest = :digest", digest=digest)

    def of(self, sitting: int) -> list[Scan]:
        near = self._scans(f"own.number IN ({_NEAR_SITTING})", sitting=sitting)
        return [scan for scan in near if scan.sitting == sitting]

    def sittings_with_any(self) -> set[int]:
        return {s.sitting for s in self.all() if s.sitting and s.decision != "discard"}

    def readings(
        self, scans: Iterable[int], problem: str | None = None, part: str | None = None
    ) -> list[Reading]:
        """In printed order within each scan."""
        return self._readings(
            f"own.scan IN ({_listed(scans)}) AND own.problem = coalesce(:problem, own.problem) "
            "AND own.part = coalesce(:part, own.part)",
            problem=problem,
            part=part,
        )

    def readings_numbered(self, numbers: Iterable[int]) -> list[Reading]:
        return self._readings(f"own.number IN ({_listed(numbers)})")

    def _scans(self, condition: str, **values: int | str) -> list[Scan]:
        rows = self._db.execute(
            f"SELECT {', '.join(f'own.{name}' for name in _SCAN)}, own.number, "
            "coalesce(latest.sitting, printed_for), latest.kind, coalesce(latest.number, 0) "
            f"FROM {with_latest_judgement('scans', 'scan')} WHERE {condition} AND {IS_CURRENT} "
            "ORDER BY own.number",
            values,
        )
        return list(map(Scan._make, rows))

    def _readings(self, condition: str, **values: int | str | None) -> list[Reading]:
        rows = self._db.execute(
            f"SELECT {', '.join(f'own.{name}' for name in _READING)}, own.number, own.scan, "
            "latest.kind, latest.seen, who, time, coalesce(latest.number, 0) "
            f"FROM {with_latest_judgement('readings', 'reading')} WHERE {condition} "
            "ORDER BY own.number",
            values,
        )
        return list(map(Reading._make, rows))
