"""What the student knows: running totals by topic, by family and by mistake."""

import json
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from functools import cached_property

from fsrs import Card, Rating, Scheduler

from pencilml._practice.views import Standing
from pencilml._storage.practice import Records, Row
from pencilml.generator.draws import LEVELS

SUCCESS = 0.8
WEAK = 0.6
_FAILURE = 0.5
_FADE = 0.92
"""What each part does to the weight of those before it, so that recent work counts most."""
_EVIDENCE = 7
"""The weight, about ten parts, below which even perfect answers are not full mastery."""
_SCHEDULER = Scheduler(
    learning_steps=(), relearning_steps=(), maximum_interval=30, enable_fuzzing=False
)


@dataclass(frozen=True)
class Skill:
    """In one topic."""

    topic: str
    credit: float = 0
    weight: float = 0
    level: str = "easy"
    card: str | None = None

    @property
    def accuracy(self) -> float:
        return self.credit / self.weight if self.weight else 0

    @property
    def mastery(self) -> float:
        return self.credit / max(self.weight, _EVIDENCE)

    @property
    def standing(self) -> Standing:
        if not self.weight:
            return "new"
        if self.accuracy < WEAK:
            return "weak"
        return "strong" if self.mastery >= SUCCESS else "learning"

    @cached_property
    def due(self) -> datetime | None:
        return Card.from_dict(json.loads(self.card)).due if self.card else None

    def is_due(self, now: float) -> bool:
        return self.due is not None and self.due.timestamp() <= now


def skill_in(db: Records, topic: str) -> Skill:
    row = db.topic(topic)
    return Skill(**dict(row)) if row else Skill(topic)


def level_after(level: str, share: float) -> str:
    """Up after a success, and down after a failure."""
    rank = LEVELS.index(level) + (share >= SUCCESS) - (share < _FAILURE)
    return LEVELS[min(max(rank, 0), len(LEVELS) - 1)]


def note_part(db: Records, problem: Row, part: str, share: float, now: float) -> None:
    old = skill_in(db, problem["topic"])
    skill = replace(old, credit=old.credit * _FADE + share, weight=old.weight * _FADE + 1)
    _save(db, skill, now, parts=1, credit=share)
    _mend(db, problem, part, share)


def amend_part(db: Records, problem: Row, part: str, was: float, share: float, now: float) -> None:
    """A part that was noted with one share turns out to have earned another."""
    old = skill_in(db, problem["topic"])
    skill = replace(old, credit=min(max(old.credit + share - was, 0), old.weight))
    _save(db, skill, now, parts=0, credit=share - was)
    _mend(db, problem, part, share)


def _save(db: Records, skill: Skill, now: float, parts: int, credit: float) -> None:
    db.save_topic(**vars(skill))
    db.count_parts(date.fromtimestamp(now).isoformat(), skill.topic, parts, credit, skill.mastery)


def _mend(db: Records, problem: Row, part: str, share: float) -> None:
    if share == 1:
        for mistake in json.loads(problem["traps"]).get(part, ()):
            db.mend(problem["family"], mistake)


def note_problem(
    db: Records, problem: Row, share: float, now: float, *, is_whole: bool = True
) -> None:
    """`share` is of the parts that were tried, and `is_whole` says that they all were."""
    skill = skill_in(db, problem["topic"])
    card = Card.from_dict(json.loads(skill.card)) if skill.card else Card(card_id=0)
    rating = Rating.Good if share >= SUCCESS else Rating.Hard if share >= _FAILURE else Rating.Again
    card, _ = _SCHEDULER.review_card(card, rating, datetime.fromtimestamp(now, UTC))
    # A success below the topic's level says nothing about that level, nor does a failure above it.
    above = LEVELS.index(problem["level"]) - LEVELS.index(skill.level)
    is_telling = (above >= 0 and is_whole) if share >= SUCCESS else above <= 0
    level = level_after(skill.level, share) if is_telling else skill.level
    skill = replace(skill, level=level, card=json.dumps(card.to_dict()))
    db.save_topic(**vars(skill))
    db.count_problem(problem["family"], share)
