"""Answers that a spreadsheet may have turned into something else. None is ever guessed back."""

import re
from typing import NamedTuple

from pencilml._storage.quiz import Response
from pencilml.generator.keys import Key
from pencilml.generator.mistakes import any_match
from pencilml.grader import UnreadableError


class Conversion(NamedTuple):
    kind: str
    """Of its review item."""
    feedback: str


_LOST = {
    "date": Conversion("date", "A spreadsheet turned this answer into a date."),
    "time": Conversion("date", "A spreadsheet turned this answer into a time."),
    "error": Conversion("unreadable", "A spreadsheet left an error in place of this answer."),
    "formula": Conversion(
        "unreadable", "This is a spreadsheet's formula, saved without its value."
    ),
}
_GROUPED = Conversion(
    "converted", "A spreadsheet may have taken its decimal point for a thousands separator."
)
_SERIAL = Conversion("date", "A spreadsheet may have turned this answer into a date's number.")
_DAYS_OF_THIS_CENTURY = range(36_526, 73_051)
_WHOLE = re.compile(r"(-?[1-9]\d{3,14})(?:\.0)?")
_LARGE = re.compile(r"(?<![\d./])\d{5,}(?![\d/])")


def lost(answer: Response) -> Conversion | None:
    """What the cell's own type shows."""
    return _LOST.get(answer.flag)


def conversion_of(key: Key, answer: Response) -> Conversion | None:
    """What is known or likely of an answer that earned nothing."""
    if known := lost(answer):
        return known
    if answer.flag == "grouped":
        return _GROUPED
    if answer.source.way in ("scan", "online", "homework") or not (
        whole := _WHOLE.fullmatch(answer.text)
    ):
        return None
    digits = whole[1]
    places = range(3, len(digits.lstrip("-")))
    if any(is_right(key, f"{digits[:-n]}.{digits[-n:]}") for n in places):
        return _GROUPED
    is_serial = int(digits) in _DAYS_OF_THIS_CENTURY and not _LARGE.search(key.texts[0])
    return _SERIAL if is_serial else None


def is_right(key: Key, typed: str) -> bool:
    try:
        return bool(typed) and any_match(key.grader, [key.read_answer(typed)], key.values)
    except UnreadableError:
        return False
