"""Sum up the history: mastery, recurring mistakes, what to do next, and all of it as a file."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime
from typing import Any

from pencilml._catalogue import Catalogue
from pencilml._practice import skills
from pencilml._practice.choosing import by_topic, target_of, topic_title
from pencilml._practice.sessions import session_view
from pencilml._practice.views import (
    Advice,
    Day,
    FamilyProgress,
    PastMistake,
    Progress,
    TopicProgress,
)
from pencilml._storage.practice import Records, Row

_MOST_MOCKS = 20
_MOST_NAMED = 3
_COLUMNS = (
    *("time", "session", "mode", "problem", "topic", "family", "level"),
    *("part", "action", "typed", "status", "mistake"),
)


def to_retry(db: Records, catalogue: Catalogue) -> list[Row]:
    index = catalogue.index()
    return [row for row in db.mistakes() if not row["mended"] and row["family"] in index]


def progress(db: Records, now: float, catalogue: Catalogue) -> Progress:
    records, worked, retries = db.families(), db.worked_parts(), len(to_retry(db, catalogue))
    topics = []
    for topic, infos in by_topic(catalogue.index().values()).items():
        skill = skills.skill_in(db, topic)
        families = tuple(
            FamilyProgress(i.id, i.title, records[i.id]["problems"] if i.id in records else 0)
            for i in infos
        )
        known = skill.standing, skill.mastery, skill.level, skill.due, skill.is_due(now)
        target = target_of(catalogue, topic)
        topics.append(TopicProgress(topic, topic_title(topic), target, *known, families))
    mocks = db.finished_mocks(_MOST_MOCKS)
    return Progress(
        parts=len(worked),
        problems=len({part["problem"] for part in worked if part["is_finished"]}),
        topics=tuple(topics),
        mistakes=tuple(
            PastMistake(m["family"], m["title"], m["feedback"], m["times"], bool(m["mended"]))
            for m in db.mistakes()
        ),
        to_retry=retries,
        advice=tuple(_advice(topics, retries)),
        days=tuple(_days(db, worked)),
        mocks=tuple(session_view(db, session, now) for session in reversed(mocks)),
    )


def _days(db: Records, worked: Sequence[Row]) -> Iterator[Day]:
    parts = Counter(date.fromtimestamp(part["at"]) for part in worked)
    topics: defaultdict[date, list[Row]] = defaultdict(list)
    for row in db.days():
        topics[date.fromisoformat(row["day"])].append(row)
    mastery: dict[str, float] = {}
    for day in sorted({*parts, *topics}):
        rows = topics[day]
        mastery = mastery | {row["topic"]: row["mastery"] for row in rows}
        accuracy = sum(row["credit"] for row in rows) / (sum(row["parts"] for row in rows) or 1)
        yield Day(day, parts[day], accuracy, mastery)


def _advice(topics: Sequence[TopicProgress], retries: int) -> Iterator[Advice]:
    ranked = sorted(topics, key=lambda topic: topic.mastery)
    new = [topic for topic in topics if topic.standing == "new"]
    weak = [topic for topic in ranked if topic.standing == "weak"]
    due = [topic for topic in ranked if topic.is_due and topic not in weak]
    if weak:
        yield _about("Work on your weakest", weak)
    if retries:
        yield Advice(f"Retry your mistakes on new numbers ({retries} to mend).", "retry")
    if due:
        yield _about("Review what is due", due)
    if len(new) > len(topics) / 2:
        yield Advice("Take the short diagnostic, to find your weak topics.", "diagnostic")
    elif new:
        yield _about("Start on something new", new)
    if not weak and not new:
        yield Advice("Sit a timed mock exam.", "mock", ("midterm",))
    yield Advice("Let PencilML choose your next problems.", "adaptive")


def _about(verb: str, topics: Sequence[TopicProgress]) -> Advice:
    named = topics[:_MOST_NAMED]
    text = f"{verb}: {', '.join(topic.title for topic in named)}."
    return Advice(text, "chosen", tuple(topic.target for topic in named))


def export(db: Records, format: str) -> bytes:
    """Every answer, hint, solution and skip, the oldest first."""
    events = [
        [_timestamp(row["at"]), *(row[name] for name in _COLUMNS[1:])] for row in db.every_event()
    ]
    if format == "csv":
        from pencilml._tables.writing import csv_bytes

        return csv_bytes([_COLUMNS, *events])
    problems = db.every_problem()
    data: dict[str, Any] = {
        "schema": 1,
        "problems": [{**row, "givens": json.loads(row["givens"])} for row in map(dict, problems)],
        "events": [dict(zip(_COLUMNS, event, strict=True)) for event in events],
    }
    return json.dumps(data, indent=2).encode() + b"\n"


def _timestamp(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="seconds")
