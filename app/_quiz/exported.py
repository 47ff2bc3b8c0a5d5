"""What each exported question's boxes mean. It is stored whole, for any release to read."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from pencilml._storage.database import to_json
from pencilml._storage.quiz.papers import Draw, ExportedQuestion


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

    @property
    def is_essay(self) -> bool:
        """Its text is taken as it is, and is the same question in every version."""
        return not self.template


class Layout(NamedTuple):
    version: str
    problem: str
    sources: tuple[Source, ...]
    """One for each box, in order."""
    slots: tuple[tuple[str, float], ...] = ()
    """Where each question of the problem is drawn by itself: their ids and relative marks."""
    slot: int = 0
    """Which of those this is."""


def stored_question(code: str, layout: Layout, draw: Draw) -> ExportedQuestion:
    sources = [source._asdict() for source in layout.sources]
    data = {"sources": sources, "slots": layout.slots, "slot": layout.slot}
    return ExportedQuestion(code, layout.version, to_json(data), draw)


def read_layout(question: ExportedQuestion) -> Layout:
    data = json.loads(question.layout)
    sources = tuple(Source(**source) for source in data["sources"])
    slots = tuple(map(tuple, data["slots"]))
    return Layout(question.version, question.draw.problem, sources, slots, data["slot"])
