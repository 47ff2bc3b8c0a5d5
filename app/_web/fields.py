"""Between a part's form fields and the one text that the tutor marks and stores.

A vector or matrix has a box for each entry, and a path a picker for each step. Other kinds have one
field. Boxes are read one by one, since `0,25` and `3 1/2` would mean something else in a list.
"""

import re
from collections.abc import Sequence

from pencilml._practice.views import PartView, Reading
from pencilml.grader import BoxType, UnreadableError, is_blank
from pencilml.grader.kinds.matrix import Matrix
from pencilml.grader.kinds.number import Number
from pencilml.grader.kinds.vector import Vector

_UNFINISHED = "\t?"
"""After fields that make no answer yet. It keeps them as typed, and no grader will read it."""
_DECIMAL_COMMA = re.compile(r"[-−]?\d+,\d+")

Rows = Sequence[Sequence[float]]


def to_answer(part: PartView, fields: Sequence[str]) -> str:
    filled = [field for field in fields if not is_blank(field)]
    if not filled or not part.shape:
        return (", " if part.boxes.type is BoxType.TICKS else " ").join(filled)
    if part.boxes.is_array and len(filled) == 1 and _whole(part, filled[0]):
        return filled[0]
    fields = [" ".join(field.split()) for field in fields]
    if _fault(part, fields):
        return "\t".join(fields) + _UNFINISHED
    return _list(part, fields) if part.boxes.is_array else part.boxes.join(fields)


def to_fields(part: PartView, typed: str, read_as: str | None) -> list[str]:
    """The inverse of `to_answer`. It also places an answer that was typed in the terminal."""
    if part.boxes.type is BoxType.TICKS:
        return [label for label in part.options if label in (read_as or "").split(", ")]
    if part.shape and typed.endswith(_UNFINISHED):
        fields = typed.removesuffix(_UNFINISHED).split("\t")
    elif part.boxes.is_array:
        entries = re.split(r"\], \[|, ", typed.removeprefix("[[").removeprefix("[").rstrip("]"))
        is_ours = len(entries) == part.boxes.size and to_answer(part, entries) == typed
        fields = entries if is_ours else [typed]
    elif part.boxes.type is BoxType.LABEL:
        fields = (read_as or "").replace(",", " ").split()
    else:
        fields = [read_as or "" if part.boxes.type is BoxType.TICK else typed]
    return (fields + [""] * part.boxes.size)[: part.boxes.size]


def spread(part: PartView, pasted: str) -> list[str] | None:
    """The boxes for a whole vector or matrix, if that is what this is and it fits."""
    rows = _whole(part, pasted) if part.boxes.is_array else None
    if rows and (len(rows), len(rows[0]))[-len(part.shape) :] == part.shape:
        return [f"{entry:.10g}" for row in rows for entry in row]
    return None


def explained(part: PartView, typed: str, reading: Reading) -> Reading:
    """The reading, with a fault in the fields put in terms of the fields."""
    if part.shape and typed.endswith(_UNFINISHED):
        return Reading(error=_fault(part, to_fields(part, typed, None)) or reading.error)
    return reading


def place(part: PartView, index: int) -> str:
    """The name of one field among several."""
    return part.boxes.name(index).capitalize()


def _fault(part: PartView, fields: Sequence[str]) -> str | None:
    for index, field in enumerate(fields):
        if part.boxes.is_array and not is_blank(field):
            try:
                Number().read(field)
            except UnreadableError as reason:
                return f"{place(part, index)}: {reason}"
    if len(fields) != part.boxes.size or any(map(is_blank, fields)):
        return "Fill in every box." if part.boxes.is_array else "Choose every step."
    return None


def _whole(part: PartView, text: str) -> Rows | None:
    """What one box holds, if it is a list and not just its own entry."""
    rows = None if _DECIMAL_COMMA.fullmatch(text.strip()) else _rows(part, text)
    if part.boxes.size == 1:
        return rows if _fault(part, [text]) else None
    return rows if rows and len(rows) * len(rows[0]) > 1 else None


def _rows(part: PartView, text: str) -> Rows | None:
    try:
        return Matrix().read(text) if part.boxes.has_rows else [Vector().read(text)]
    except UnreadableError:
        return None


def _list(part: PartView, boxes: Sequence[str]) -> str:
    """In the student's own spelling, unless a list would change its meaning."""
    values = [Number().read(box) for box in boxes]
    as_typed = part.boxes.join([box.strip("[]") for box in boxes])
    if [entry for row in _rows(part, as_typed) or () for entry in row] == values:
        return as_typed
    return part.boxes.join([f"{value:.15g}" for value in values])
