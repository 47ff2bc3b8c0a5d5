"""What each exported question's boxes mean. It is stored whole, for any release to read."""

import json
from collections.abc import Mapping
from sqlite3 import Connection
from typing import Any, NamedTuple

from pencilml._storage.database import to_json
from pencilml.grader import make_kind


class Source(NamedTuple):
    """The part that a box asks for, and how to get from the box back to its answer."""

    part: str
    template: str
    pivot: int | None
    entry: int
    """The gap of the template that this box fills."""
    power: int
    options: Mapping[str, str]
    """For a choice, each letter's answer."""
    asked: str
    """Markdown that says which entry this is, for a feedback sheet."""


class Layout(NamedTuple):
    version: str
    problem: str
    sources: tuple[Source, ...]
    """One for each box, in order."""
    slots: tuple[tuple[str, float], ...] = ()
    """Where each question of the problem is drawn by itself: their ids and relative marks."""
    slot: int = 0
    """Which of those this is."""


def save_layouts(db: Connection, lms: str, layouts: Mapping[str, Layout]) -> None:
    """Those of an earlier export stay, since it may have been imported."""
    for code, layout in layouts.items():
        data = {**layout._asdict(), "sources": [source._asdict() for source in layout.sources]}
        version, problem = data.pop("version"), data.pop("problem")
        row = [code, lms, version, problem, to_json(data)]
        db.execute("INSERT OR IGNORE INTO exported VALUES (?, ?, ?, ?, ?)", row)


def load_layouts(db: Connection) -> dict[str, Layout]:
    layouts = {}
    rows = db.execute("SELECT code, student, problem, layout FROM exported ORDER BY rowid")
    for code, version, problem, text in rows:
        data = json.loads(text)
        sources = tuple(Source(**source) for source in data["sources"])
        slots = tuple(map(tuple, data["slots"]))
        layouts[code] = Layout(version, problem, sources, slots, data["slot"])
    return layouts


def entries(kind: str, value: Any, pivot: int | None = None) -> list[float]:
    """A value's numbers in the order of its boxes."""
    return make_kind(kind).in_gaps(value, pivot)
