"""The filters and functions that the pages call."""

import math
from collections.abc import Callable
from datetime import tzinfo
from functools import lru_cache
from typing import Any

from markupsafe import Markup

from pencilml._grading.model import counted, marks_text
from pencilml._host import wording
from pencilml._host.standing import Standing
from pencilml._quiz.reading import how_read
from pencilml._quiz.schedule import local_time, time_text
from pencilml._serving.look import phrase, prose
from pencilml.render import ROUNDING_RULE, form
from pencilml.render.figure import Figure
from pencilml.render.form import fields

_same_for_many = lru_cache(maxsize=2048)(prose)


def shared_prose(markdown: str, figures: dict[str, Figure] | None = None) -> Markup:
    """Most prompts are the same on every paper."""
    return prose(markdown, figures) if "figure:" in markdown else _same_for_many(markdown)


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
    "ROUNDING_RULE": ROUNDING_RULE,
    "boxes": form.entry,
    "clock_of": clock_of,
    "how_read": how_read,
    "shown": fields.shown,
    "to_fields": fields.to_fields,
    "wording": wording,
}
