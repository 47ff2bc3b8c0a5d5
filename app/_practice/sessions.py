"""Sessions and their problems, as the history stores them."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from pencilml._catalogue import Catalogue
from pencilml._practice.views import Mode, ProblemLine, SessionView
from pencilml._quiz.issued import thaw
from pencilml._quiz.points import Worth
from pencilml._storage.database import Frozen, to_json
from pencilml._storage.practice import Records, Row
from pencilml.generator.errors import PencilMLError
from pencilml.generator.info import FamilyInfo
from pencilml.generator.marking import Shares
from pencilml.render.loose_markdown import tidied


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
    partial_credit: bool = True
    """In a mock exam."""
    points: Sequence[Sequence[float]] = ()
    """In a mock exam, by problem and part. The first release stored only each problem's total."""
    folders: Sequence[str] = ()
    """The user's own families, as they were named at the start."""
    formula_sheet: str = ""

    @classmethod
    def of(cls, session: Row) -> "Plan":
        return cls(**json.loads(session["plan"]))

    def made_from(self, catalogue: Catalogue) -> "Plan":
        return replace(self, folders=list(map(str, catalogue.folders)))

    def resumed_in(self, catalogue: Catalogue) -> Catalogue:
        """Without its family's code a resumed problem would lose its follow-through."""
        for folder in self.folders:
            with suppress(PencilMLError):  # The stored keys still mark it.
                catalogue = catalogue.including(Path(folder))
        return catalogue


@dataclass(frozen=True)
class Drawn:
    info: FamilyInfo
    frozen: Frozen
    reason: str = ""
    traps: Mapping[str, Sequence[str]] = field(default_factory=dict)
    worth: Worth | None = None
    tolerance: float | None = None

    @property
    def points(self) -> tuple[float, ...]:
        return thaw(self.frozen).points(self.worth)


def add_session(
    db: Records, mode: Mode, title: str, plan: Plan, now: float, deadline: float | None = None
) -> int:
    row = {"mode": mode, "title": title, "plan": to_json(vars(plan)), "deadline": deadline}
    return db.add_session(started=now, **row)


def add_problem(db: Records, session: int, number: int, drawn: Drawn) -> int:
    return db.add_problem(
        session=session,
        number=number,
        topic=drawn.info.topic,
        title=drawn.info.title,
        reason=drawn.reason,
        traps=to_json(drawn.traps),
        points=round(sum(drawn.points), 2),
        tolerance=drawn.tolerance,
        **drawn.frozen._asdict(),
    )


def session_view(db: Records, session: int, now: float) -> SessionView:
    row = db.session(session)
    plan, deadline, finished = Plan.of(row), row["deadline"], row["ended"] is not None
    return SessionView(
        id=session,
        mode=row["mode"],
        title=row["title"],
        instructions=tidied(plan.instructions).markdown,
        formula_sheet=tidied(plan.formula_sheet).markdown,
        targets=tuple(plan.targets),
        started=datetime.fromtimestamp(row["started"], UTC),
        deadline=deadline and datetime.fromtimestamp(deadline, UTC),
        seconds_left=None if deadline is None or finished else max(deadline - now, 0),
        finished=finished,
        timed_out=finished and deadline is not None and row["ended"] >= deadline,
        length=None if plan.queue is None else len(plan.queue),
        problems=tuple(map(_line, db.problems_in(session))),
    )


def _line(row: Row) -> ProblemLine:
    heading = row["id"], row["number"], row["title"], row["topic"]
    return ProblemLine(*heading, row["score"] is not None, row["score"] or 0, row["points"])
