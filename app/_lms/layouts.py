"""What each exported question's boxes mean. It is stored whole, for any release to read."""

import hmac
import json
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from sqlite3 import Connection
from typing import NamedTuple

from pencilml._lms.questions.entries import fill
from pencilml._lms.questions.model import Form
from pencilml._quiz.issued import to_json
from pencilml.grader import UnreadableError, make_kind

_LETTERS = "BCDFGHJKMNPQRSTVWXZ23456789"
"""No vowels, so that no code spells a word."""
_CODE_LENGTH = 10
CODE = re.compile(rf"PML-[{_LETTERS}]{{{_CODE_LENGTH}}}")
_CHOSEN = re.compile(r"\W*([A-Z]+)\)")
UNANSWERED = "-"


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

    def text(self, response: str) -> str | None:
        """What goes in the gap. None if the response cannot be what this box took."""
        if self.options:
            chosen = _CHOSEN.match(response)
            return self.options.get(chosen[1]) if chosen else None
        try:
            number = make_kind("number").read(response)
        except UnreadableError:
            return None
        return f"{float(Decimal(repr(number)).scaleb(-self.power)):.15g}"


class Layout(NamedTuple):
    version: str
    problem: str
    sources: tuple[Source, ...]
    """One for each box, in order."""
    slots: tuple[tuple[str, float], ...] = ()
    """Where each question of the problem is drawn by itself: their ids and relative marks."""
    slot: int = 0
    """Which of those this is."""

    def code(self, secret: str, givens: object) -> str:
        """It changes with whatever changes the boxes' meaning, and tells nothing."""
        number = int.from_bytes(
            hmac.digest(secret.encode(), to_json([self, givens]).encode(), "sha256")
        )
        base = len(_LETTERS)
        return "PML-" + "".join(_LETTERS[number // base**at % base] for at in range(_CODE_LENGTH))


def sources_of(part: str, form: Form) -> list[Source]:
    scaled = "" if form.pivot is None else f", scaled so that entry {form.pivot + 1} is 1"
    order = ", counted from the smallest" * form.template.startswith("{")
    return [
        Source(
            part,
            form.template,
            form.pivot,
            entry,
            box.power,
            {option.letter: option.answer for option in box.options},
            box.name and f"Only **{box.name}** was asked{scaled}{order}.",
        )
        for entry, box in enumerate(form.boxes)
    ]


def answer_from(template: str, boxes: Sequence[tuple[Source, str] | None]) -> str:
    """A box that is empty or unreadable shows as ?, so that the answer is listed for review."""
    if not any(box and box[1] for box in boxes):
        return UNANSWERED
    texts = ((box[0].text(box[1]) or f"? {box[1]}".strip()) if box else "?" for box in boxes)
    return fill(template, texts)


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
