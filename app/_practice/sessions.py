"""Sessions and their problems, as the history stores them."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from pencilml import _catalogue
from pencilml._practice.history import Database, Row, find, insert
from pencilml._practice.views import Mode, ProblemLine, SessionView
from pencilml._quiz.issued import Frozen, to_json
from pencilml.generator.errors import PencilMLError
from pencilml.generator.marking import Shares


@dataclass(frozen=True)
class Plan:
    """How a session finds its problems, and how it marks them."""

    targets: Sequence[str] = ()
    seed: int | None = None
    level: str | None = None
    queue: Sequence[Sequence[str]] | None = None
    """For a session with an end: each problem's family, and in a retry its mistake."""
    instructions: str = ""
    shares: Sequence[float] = (Shares.diagnosed, Shares.undiagnosed)
    folders: Sequence[str] = field(default_factory=lambda: list(map(str, _catalogue.folders)))
    """The user's own families, as they were named at the start."""

    @classmethod
    def of(cls, session: Row) -> "Plan":
        return cls(**json.loads(session["plan"]))

    def include_families(self) -> None:
        """Without its family's code a resumed problem would lose its follow-through."""
        for folder in self.folders:
            with suppress(PencilMLError):  # The stored keys still mark it.
                _catalogue.include(Path(folder))


@dataclass(frozen=True)
class Drawn:
    frozen: Frozen
    reason: str = ""
    traps: Mapping[str, Sequence[str]] = field(default_factory=dict)
    points: float | None = None
    tolerance: float | None = None


def add_session(
    db: Database, mode: Mode, title: str, plan: Plan, now: float, deadline: float | None = None
) -> int:
    row = {"mode": mode, "title": title, "plan": to_json(vars(plan)), "deadline": deadline}
    return insert(db, "sessions", replace=False, started=now, **row)


def add_problem(db: Database, session: int, number: int, drawn: Drawn) -> int:
    info = _catalogue.find(drawn.frozen.family)
    return insert(
        db,
        "problems",
        session=session,
        number=number,
        topic=info.topic,
        title=info.title,
        reason=drawn.reason,
        traps=to_json(drawn.traps),
        points=sum(drawn.frozen.thaw().points(drawn.points)),
        tolerance=drawn.tolerance,
        **drawn.frozen._asdict(),
    )


def last_problem(db: Database, session: int) -> Row | None:
    query = "SELECT * FROM problems WHERE session = ? ORDER BY number DESC LIMIT 1"
    row: Row | None = db.execute(query, [session]).fetchone()
    return row


def end_session(db: Database, session: int, now: float) -> None:
    db.execute("UPDATE sessions SET ended = ? WHERE id = ? AND ended IS NULL", [now, session])


def session_view(db: Database, session: int, now: float) -> SessionView:
    row = find(db, "session", session)
    plan, deadline, finished = Plan.of(row), row["deadline"], row["ended"] is not None
    lines = db.execute(
        "SELECT id, number, title, topic, score, points FROM problems WHERE session = ? "
        "ORDER BY number",
        [session],
    )
    return SessionView(
        id=session,
        mode=row["mode"],
        title=row["title"],
        instructions=plan.instructions,
        targets=tuple(plan.targets),
        started=datetime.fromtimestamp(row["started"], UTC),
        deadline=deadline and datetime.fromtimestamp(deadline, UTC),
        seconds_left=None if deadline is None or finished else max(deadline - now, 0),
        finished=finished,
        length=None if plan.queue is None else len(plan.queue),
        problems=tuple(
            ProblemLine(problem, number, title, topic, score is not None, score or 0, points)
            for problem, number, title, topic, score, points in lines
        ),
    )
