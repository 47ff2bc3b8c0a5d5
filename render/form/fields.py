"""Between a part's form fields and the one text that is marked and stored.

A vector or matrix has a box for each entry, and a path a picker for each step. Other kinds have one
field. Boxes are read one by one, since `0,25` and `3 1/2` would mean something else in a list.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Protocol

from pencilml.grader import Boxes, BoxType, UnreadableError, is_blank
from pencilml.grader.kinds.matrix import Matrix
from pencilml.grader.kinds.number import Number
from pencilml.grader.kinds.vector import Vector

MOST_WRITTEN = 20_000
_UNFINISHED = "\t?"
"""After fields that make no answer yet. It keeps them as typed, and no grader will read it."""
_DECIMAL = r"[-−+]?(?:\d+\.?\d*|\.\d+)"
_SPACED_DECIMALS = re.compile(rf"(?![-−+]?\d{{1,3}}(?: \d{{3}})+$){_DECIMAL}(?:\s+{_DECIMAL})+")
"""A list, although "1 -2" is also a difference. Digits in groups of three are one number."""

Rows = Sequence[Sequence[float]]


class Asked(Protocol):
    """A `Question`, or any other view of a part."""

    @property
    def kind(self) -> str: ...
    @property
    def boxes(self) -> Boxes: ...
    @property
    def options(self) -> Mapping[str, str]: ...


def to_answer(part: Asked, fields: Sequence[str]) -> str:
    boxes, filled = part.boxes, [field for field in fields if not is_blank(field)]
    if not filled or not boxes.shape:
        return (", " if boxes.type is BoxType.TICKS else " ").join(filled)
    if boxes.is_array and len(filled) == 1 and _whole(boxes, filled[0]):
        return filled[0]
    fields = [" ".join(field.split()) for field in fields]
    if _fault(boxes, fields):
        return "\t".join(fields) + _UNFINISHED
    return _list(boxes, fields) if boxes.is_array else boxes.join(fields)


def to_fields(part: Asked, typed: str, labels: str | None) -> list[str]:
    """The inverse of `to_answer`. It also places an answer that was typed on one line.

    `labels` is how the answer was read, in the ids of the part's options.
    """
    boxes = part.boxes
    if boxes.type is BoxType.TICKS:
        return [label for label in part.options if label in (labels or "").split(", ")]
    if unfinished := _unfinished(boxes, typed):
        fields = unfinished
    elif boxes.is_array:
        entries = re.split(r"\], \[|, ", typed.removeprefix("[[").removeprefix("[").rstrip("]"))
        is_ours = len(entries) == boxes.size and to_answer(part, entries) == typed
        fields = entries if is_ours else [_on_one_line(typed)]
    elif boxes.type is BoxType.LABEL:
        fields = (labels or "").replace(",", " ").split()
    elif boxes.type is BoxType.TICK:
        fields = [labels or ""]
    else:
        fields = [typed if boxes.type is BoxType.WRITING else _on_one_line(typed)]
    return (fields + [""] * boxes.size)[: boxes.size]


def shown(part: Asked, typed: str) -> str:
    """An answer of `to_answer`, for a person to read."""
    fields = _unfinished(part.boxes, typed)
    return part.boxes.join([field or "blank" for field in fields]) if fields else typed


def fault(part: Asked, typed: str) -> str | None:
    """Why the fields make no answer, in terms of the fields. It replaces the grader's reason."""
    fields = _unfinished(part.boxes, typed)
    return _fault(part.boxes, fields) if fields else None


def spread(part: Asked, pasted: str) -> list[str] | None:
    """The boxes for a whole vector or matrix, if that is what this is and it fits."""
    boxes = part.boxes
    rows = _whole(boxes, pasted) if boxes.is_array else None
    if rows and (len(rows), len(rows[0]))[-len(boxes.shape) :] == boxes.shape:
        return [f"{entry:.10g}" for row in rows for entry in row]
    return None


def is_unfinished(typed: str) -> bool:
    return typed.endswith(_UNFINISHED)


def _unfinished(boxes: Boxes, typed: str) -> list[str] | None:
    is_ours = boxes.shape and is_unfinished(typed)
    return typed.removesuffix(_UNFINISHED).split("\t") if is_ours else None


def _on_one_line(typed: str) -> str:
    """A box would drop the line breaks, and so run two numbers together."""
    return re.sub(r"[;,]?\s*[\r\n]\s*", "; ", typed.strip("\r\n"))


def _fault(boxes: Boxes, fields: Sequence[str]) -> str | None:
    for index, field in enumerate(fields):
        if boxes.is_array and not is_blank(field) and (reason := _why_no_number(field)):
            return f"{boxes.name(index).capitalize()}: {reason}"
    if len(fields) != boxes.size or any(map(is_blank, fields)):
        return "Fill in every box." if boxes.is_array else "Choose every step."
    return None


def _why_no_number(text: str) -> str | None:
    try:
        Number().read(text)
    except UnreadableError as reason:
        return str(reason)
    return None


def _whole(boxes: Boxes, text: str) -> Rows | None:
    """What one box holds, if it is a list and not just its own entry."""
    text = text.strip()
    is_plain_list = boxes.size > 1 and (_SPACED_DECIMALS.fullmatch(text) or "\n" in text)
    if not (is_plain_list or _why_no_number(text)):
        return None
    rows = _rows(boxes, text)
    return rows if rows and (boxes.size == 1 or len(rows) * len(rows[0]) > 1) else None


def _rows(boxes: Boxes, text: str) -> Rows | None:
    try:
        return Matrix().read(text) if boxes.has_rows else [Vector().read(text)]
    except UnreadableError:
        return None


def _list(boxes: Boxes, fields: Sequence[str]) -> str:
    """In the student's own spelling, unless a list would change its meaning."""
    values = [Number().read(field) for field in fields]
    as_typed = boxes.join([field.strip("[]") for field in fields])
    if [entry for row in _rows(boxes, as_typed) or () for entry in row] == values:
        return as_typed
    return boxes.join([f"{value:.15g}" for value in values])
