"""What people decided. Nothing here is ever changed: a later judgement supersedes an earlier."""

import getpass
from contextlib import suppress
from sqlite3 import Connection
from typing import NamedTuple

from pencilml._storage.database import insert, now


class Override(NamedTuple):
    score: float
    max: float
    """What the part was worth then. If its points change, the score keeps its proportion."""
    reason: str
    seen: str
    """The answer at the time."""


class Judgements:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def set_score(self, sitting: int, draw: int, part: str, override: Override | None) -> None:
        """None leaves the score to the marker again."""
        kind, said = ("score", override._asdict()) if override else ("unscore", {})
        self._add(kind, {"sitting": sitting, "draw": draw, "part": part, **said})

    def scores(self, sitting: int) -> dict[tuple[int, str], Override]:
        """By draw and part."""
        rows = self._db.execute(
            f"SELECT draw, part, kind, {', '.join(Override._fields)} FROM judgements "
            "WHERE kind IN ('score', 'unscore') AND sitting = ? ORDER BY number",
            [sitting],
        )
        latest = {(draw, part): (kind, said) for draw, part, kind, *said in rows}
        return {about: Override(*said) for about, (kind, said) in latest.items() if kind == "score"}

    def sittings_with_scores(self) -> set[int]:
        rows = self._db.execute("SELECT DISTINCT sitting FROM judgements WHERE kind = 'score'")
        return {sitting for (sitting,) in rows.fetchall() if self.scores(sitting)}

    def set_voided(self, problem: str, part: str, *, voided: bool) -> None:
        self._add("void" if voided else "unvoid", {"problem": problem, "part": part})

    def voided(self) -> set[tuple[str, str]]:
        """Each problem's id with a part's."""
        rows = self._db.execute(
            "SELECT problem, part, kind FROM judgements WHERE kind IN ('void', 'unvoid') "
            "ORDER BY number"
        )
        latest = {(problem, part): kind for problem, part, kind in rows}
        return {about for about, kind in latest.items() if kind == "void"}

    def dismiss(self, item: str) -> None:
        self._add("dismiss", {"item": item})

    def dismissed(self) -> set[str]:
        """The ids of review items."""
        rows = self._db.execute("SELECT item FROM judgements WHERE kind = 'dismiss'")
        return {item for (item,) in rows}

    def take_back(self, number_of_import: int) -> None:
        self._add("undo", {"import": number_of_import})

    def _add(self, kind: str, about: dict[str, object]) -> None:
        insert(self._db, "judgements", {"time": now(), "who": _login(), "kind": kind, **about})


def _login() -> str:
    with suppress(KeyError, ImportError, OSError):  # A container's user may have no name.
        return getpass.getuser()
    return ""
