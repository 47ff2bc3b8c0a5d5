"""Phrases that both front ends use."""

from pencilml._practice.views import PartView
from pencilml.grader import kind_named


def marks(score: float, most: float) -> str:
    if not most:
        return "not scored"
    return f"{round(score, 2):g}/{round(most, 2):g}"


def counted(number: float, noun: str, plural: str = "") -> str:
    return f"{number:g} {noun if number == 1 else plural or noun + 's'}"


def worth(part: PartView) -> str:
    return "not scored" if part.is_written else counted(part.marks, "mark")


def form_of(part: PartView) -> str:
    return f"Type {kind_named(part.kind).how_to_type}."
