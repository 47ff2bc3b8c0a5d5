"""How a run's grades differ from the last run's."""

from typing import Any, NamedTuple

from pencilml._grading.model import Grade, out_of, tidy
from pencilml._storage.quiz import Score, Store
from pencilml._storage.quiz.results import Scores


class Change(NamedTuple):
    """A grade that differs from the last run's. None is no grade."""

    grade: Grade
    before: Score | None
    parts: list[tuple[str, Score, Score]]
    """Labels with their old and new scores."""

    @property
    def old(self) -> str:
        return out_of(*self.before) if self.before else "no grade"

    @property
    def new(self) -> str:
        return out_of(self.grade.score, self.grade.max, len(self.grade.pending))

    @property
    def details(self) -> str:
        return ", ".join(f"{label} {_part(a)} → {_part(b)}" for label, a, b in self.parts)

    def to_dict(self) -> dict[str, Any]:
        score, most = self.grade.score, self.grade.max
        return {
            "id": self.grade.id,
            "before": self.before and {"score": self.before.score, "max": self.before.max},
            "after": None if score is None else {"score": score, "max": most},
            "labels": [label for label, _, _ in self.parts],
        }


def _part(score: Score) -> str:
    return "pending" if score.pending else out_of(*score)


def change_of(grade: Grade, old: Scores) -> Change | None:
    if (new := _scores(grade)) == old:
        return None
    labels = {(part.problem, part.part): part.label for part in grade.parts}
    moved = [
        (labels[part], old[part], now) for part, now in new.items() if old.get(part, now) != now
    ]
    sums = [sum(column) for column in zip(*old.values(), strict=True)]
    total = Score(tidy(sums[0]), tidy(sums[1]), sums[2]) if old else None
    return Change(grade, total, moved)


def record_grade(store: Store, sitting: int, grade: Grade, last: Scores) -> None:
    """Make it the last grade, with an event if it is another."""
    if change := change_of(grade, last):
        store.results.set_scores(sitting, _scores(grade))
        store.results.record("grade", grade.id, "", change.old, change.new, change.details)


def _scores(grade: Grade) -> Scores:
    parts = () if grade.is_missing else grade.parts
    return {
        (part.problem, part.part): Score(part.score, part.max, part.is_pending) for part in parts
    }
