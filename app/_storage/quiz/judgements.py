"""What people decided. Nothing here is ever changed: a later judgement supersedes an earlier."""

import getpass
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from sqlite3 import Connection

from pencilml._storage.database import insert, now, to_json


@dataclass(frozen=True)
class Judgement:
    """Of one student's part. With neither a score nor a rubric, it is only a comment."""

    score: float | None
    max: float
    """What the part was worth then. If its points change, the score keeps its proportion."""
    reason: str
    """Or comment. The student sees it."""
    seen: str
    """The answer at the time."""
    rubric: tuple[str, ...] | None = None
    """The ids of the items that apply. Their points make the score, unless one is given."""
    who: str = field(default="", compare=False)
    time: str = field(default="", compare=False)
    file: str = field(default="", compare=False)
    """The table of marks that it came from, if any. The store fills in these three."""

    @property
    def is_scored(self) -> bool:
        return self.score is not None or self.rubric is not None


class Judgements:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def set_score(
        self,
        sitting: int,
        draw: int,
        part: str,
        judgement: Judgement | None,
        by_import: int | None = None,
        who: str = "",
    ) -> None:
        """None leaves the score to the marker again. `who` is by default the user's login."""
        row: dict[str, object] = {"sitting": sitting, "draw": draw, "part": part}
        if judgement:
            row |= {name: getattr(judgement, name) for name in ("score", "max", "reason", "seen")}
            row["rubric"] = None if judgement.rubric is None else to_json(judgement.rubric)
        row |= {"import": by_import, "who": who or login()}
        self._add("score" if judgement else "unscore", row)

    def scores(self, sitting: int) -> dict[tuple[int, str], Judgement]:
        """By draw and part, the latest that was not taken back."""
        rows = self._db.execute(
            "SELECT draw, part, kind, score, max, reason, seen, rubric, coalesce(who, ''), "
            "coalesce(judgements.time, ''), coalesce(path, '') FROM judgements "
            "LEFT JOIN kept_imports ON kept_imports.number = import "
            "WHERE kind IN ('score', 'unscore') AND sitting = ? "
            "AND (import IS NULL OR kept_imports.number) ORDER BY judgements.number",
            [sitting],
        )
        latest = {}
        for draw, part, kind, score, most, reason, seen, rubric, *origin in rows:
            items = rubric and tuple(json.loads(rubric))
            judgement = Judgement(score, most, reason, seen, items, *origin)
            latest[draw, part] = judgement if kind == "score" else None
        return {about: judgement for about, judgement in latest.items() if judgement}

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

    def set_dismissed(self, item: str, *, dismissed: bool, who: str = "") -> None:
        self._add("dismiss" if dismissed else "undismiss", {"item": item, "who": who or login()})

    def dismissed(self) -> set[str]:
        """The ids of review items."""
        rows = self._db.execute(
            "SELECT item, kind FROM judgements WHERE kind IN ('dismiss', 'undismiss') "
            "ORDER BY number"
        )
        return {item for item, kind in dict(rows).items() if kind == "dismiss"}

    def reply(self, sitting: int, request: int, text: str | None, who: str) -> None:
        self._add("reply", {"sitting": sitting, "request": request, "reason": text, "who": who})

    def judge_scanned(
        self, kind: str, about: Mapping[str, object], by_import: int, who: str
    ) -> None:
        """Of a scan or a reading. `Scans` gives each with the latest."""
        self._add(kind, {**about, "import": by_import, "who": who or login()})

    def take_back(self, number_of_import: int, who: str = "") -> None:
        self._add("undo", {"import": number_of_import, "who": who or login()})

    def import_of(self, judgement: int) -> int:
        query = "SELECT import FROM judgements WHERE number = ?"
        return int(self._db.execute(query, [judgement]).fetchone()[0])

    def _add(self, kind: str, about: dict[str, object]) -> None:
        insert(self._db, "judgements", {"time": now(), "who": login(), "kind": kind, **about})


def login() -> str:
    with suppress(KeyError, ImportError, OSError):  # A container's user may have no name.
        return getpass.getuser()
    return ""
