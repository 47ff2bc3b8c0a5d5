"""The filters and functions that the pages call."""

import math
from collections.abc import Callable
from typing import Any

from markupsafe import Markup

from pencilml._practice import wording
from pencilml._practice.choosing import topic_title
from pencilml._practice.views import PartView, ProblemView
from pencilml._quiz.reading import how_read
from pencilml._serving.look import phrase, prose, sentence
from pencilml.grader import BoxType
from pencilml.render import ROUNDING_RULE, form
from pencilml.render.figure import to_svg
from pencilml.render.form import fields


def clock(seconds: float) -> str:
    minutes, seconds = divmod(math.ceil(seconds), 60)
    return f"{minutes}:{seconds:02}"


def latest_part(problem: ProblemView) -> PartView | None:
    """The one that the student did something to last, which the page should bring into view."""
    touched = [
        part
        for part in problem.parts
        if part.state in ("solved", "revealed", "skipped")
        or (part.state == "open" and (part.attempts or part.hint is not None))
    ]
    return touched[-1] if touched else None


FILTERS: dict[str, Callable[..., Any]] = {
    "prose": prose,
    "phrase": phrase,
    "svg": lambda figure: Markup(to_svg(figure)),
    "clock": clock,
    "counted": wording.counted,
    "percent": "{:.0%}".format,
    "sentence": sentence,
    "topic_title": topic_title,
}
GLOBALS: dict[str, Any] = {
    "BoxType": BoxType,
    "ROUNDING_RULE": ROUNDING_RULE,
    "boxes": form.entry,
    "fields": fields,
    "how_read": how_read,
    "latest_part": latest_part,
    "marks": wording.marks,
    "wording": wording,
}
