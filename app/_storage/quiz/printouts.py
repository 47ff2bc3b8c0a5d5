"""Which papers and feedback sheets are on disk, and whether they are up to date."""

import json
from collections.abc import Iterable, Mapping, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from pencilml._storage.database import insert, to_json

Printout = tuple[int, str]
"""A sitting's number and a format."""


class Printed(NamedTuple):
    files: Sequence[str]
    """Paths within the quiz's folder."""
    is_current: bool = True
    printing: str | None = None
    """The name of the sheet's, if it has corner codes."""


class Printouts:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def formats(self) -> list[str]:
        """Those that every build keeps up to date."""
        return [format for (format,) in self._db.execute("SELECT format FROM formats")]

    def add_formats(self, formats: Iterable[str]) -> None:
        for format in formats:
            insert(self._db, "formats", {"format": format}, "INSERT OR IGNORE")

    def papers(self) -> dict[Printout, Printed]:
        rows = self._db.execute("SELECT sitting, format, files, current, printing FROM printed")
        return {
            (sitting, format): Printed(json.loads(files), bool(current), printing)
            for sitting, format, files, current, printing in rows
        }

    def record_papers(self, papers: Mapping[Printout, Printed]) -> None:
        self._db.executemany(
            "REPLACE INTO printed (sitting, format, files, current, printing) "
            "VALUES (?, ?, ?, ?, ?)",
            ((*printout, to_json(files), *rest) for printout, (files, *rest) in papers.items()),
        )

    def outdate_papers(self, sitting: int | None = None) -> None:
        """One sitting's, or all."""
        if sitting is None:
            self._db.execute("UPDATE printed SET current = 0")
        else:
            self._db.execute("UPDATE printed SET current = 0 WHERE sitting = ?", [sitting])

    def forget_papers(self, sitting: int) -> None:
        self._db.execute("DELETE FROM printed WHERE sitting = ?", [sitting])

    def feedback(self) -> dict[Printout, str]:
        """A digest of what each sheet says. It is empty if the sheet must be written again."""
        rows = self._db.execute("SELECT sitting, format, digest FROM feedback")
        return {(sitting, format): digest for sitting, format, digest in rows}

    def record_feedback(self, digests: Mapping[Printout, str]) -> None:
        self._db.executemany(
            "REPLACE INTO feedback (sitting, format, digest) VALUES (?, ?, ?)",
            ((*printout, digest) for printout, digest in digests.items()),
        )

    def outdate_feedback(self) -> None:
        self._db.execute("UPDATE feedback SET digest = ''")
