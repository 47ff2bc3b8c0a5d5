"""The filters and functions that the pages call."""

import math
from collections.abc import Callable
from datetime import tzinfo
from functools import lru_cache
from typing import Any

from markupsafe import Markup, escape

from pencilml._grading.model import counted, marks_text
from pencilml._host import wording
from pencilml._host.boxes import Held
from pencilml._host.photos import MOST_PHOTO_BYTES
from pencilml._host.standing import Standing
from pencilml._host.views import PartView
from pencilml._quiz.reading import Reading, how_read
from pencilml._quiz.schedule import local_time, time_text
from pencilml._serving.look import phrase, prose
from pencilml.render import form
from pencilml.render.figure import Figure
from pencilml.render.form import fields
from pencilml.render.view import Question

_ANY_SLOT = "\0"
_same_for_many = lru_cache(maxsize=2048)(prose)


def shared_prose(markdown: str, figures: dict[str, Figure] | None = None) -> Markup:
    """Most prompts are the same on every paper."""
    return prose(markdown, figures) if "figure:" in markdown else _same_for_many(markdown)


def boxes_holding(question: Question, part: PartView, held: Held) -> Markup:
    """Empty boxes differ only in their slot, and a whole class asks for them at once."""
    if held.stamp:
        return _boxes(question, part.slot, part.label, held)
    empty = _empty_boxes(question.kind, question.shape, tuple(question.options.items()), part.label)
    return Markup(empty.replace(_ANY_SLOT, escape(part.slot)))


@lru_cache(maxsize=1024)
def _empty_boxes(
    kind: str, shape: tuple[int, ...], options: tuple[tuple[str, str], ...], label: str
) -> str:
    question = Question("", "", "", kind, 0, shape, dict(options))
    held = Held(fields.to_fields(question, "", None), 0, Reading())
    return str(_boxes(question, _ANY_SLOT, label, held))


def _boxes(question: Question, slot: str, label: str, held: Held) -> Markup:
    note = how_read(held.reading)
    html = form.entry(
        question,
        f"answer-{slot}",
        held.texts,
        label=label,
        prompt=f"prompt-{slot}",
        note=note and f"Saved. {note}",
        is_fault=held.reading.error is not None,
        data={"slot": slot, "at": held.stamp},
    )
    return Markup(html)


def clock_of(standing: Standing, now: float) -> dict[str, Any]:
    """For static/clock.js. `until` is when the phase ends by itself."""
    schedule = standing.schedule
    until = schedule.opens if standing.phase == "waiting" else schedule.ends
    return {
        "now": now,
        "phase": standing.phase,
        "until": until if math.isfinite(until) else None,
        "due": schedule.due if math.isfinite(schedule.due) else None,
    }


def _for_a_field(seconds: float | None, zone: tzinfo | None) -> str:
    return f"{local_time(seconds, zone):%Y-%m-%dT%H:%M}" if seconds else ""


FILTERS: dict[str, Callable[..., Any]] = {
    "prose": shared_prose,
    "phrase": phrase,
    "counted": counted,
    "marks": marks_text,
    "when": time_text,
    "for_a_field": _for_a_field,
    "is_finite": math.isfinite,
}
GLOBALS: dict[str, Any] = {
    "MOST_PHOTO_BYTES": MOST_PHOTO_BYTES,
    "boxes": form.entry,
    "clock_of": clock_of,
    "boxes_holding": boxes_holding,
    "to_fields": fields.to_fields,
    "wording": wording,
}
