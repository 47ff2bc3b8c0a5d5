"""Ask a number, vector, matrix, direction or set as one number to a box."""

import math
from collections.abc import Sequence
from random import Random
from typing import Any

from pencilml._lms.questions.model import Box, Form, Window
from pencilml._lms.questions.wrong import Wrong
from pencilml._quiz.exported import entries
from pencilml.generator.keys import Key
from pencilml.generator.values import shape_of
from pencilml.grader.kinds.boxes import GAP
from pencilml.grader.kinds.closeness import DUST, ZERO_FLOOR, allowance

_SMALLEST_PIVOT = 0.2
"""Relative to a direction's largest entry. Dividing by less would magnify rounding."""
_FINEST_INPUT = 1e-4
"""Canvas rounds what a student types to four decimal places."""
_DECIMALS = "Give a decimal in each box, not a fraction or a formula."
_INSTRUCTIONS = {
    "number": "Give a decimal, not a fraction or a formula.",
    "integer": "Give a whole number.",
    "set": "Here the order matters: count the entries from the smallest to the largest.",
}


def pivots(key: Key) -> list[int]:
    """The entries of a direction that can be fixed at 1, whichever right answer is meant."""
    return [
        at
        for at in range(len(key.values[0]))
        if all(abs(value[at]) >= _SMALLEST_PIVOT * max(map(abs, value)) for value in key.values)
    ]


def number_form(key: Key, wrong: Sequence[Wrong], rng: Random) -> Form:
    shape = shape_of(key.values[0])
    # Always the first entry that is not 0 would tell when the first one is.
    pivot = rng.choice(pivots(key)) if key.kind == "direction" else None
    right = [_windows(key, value, pivot) for value in key.values]
    mistaken = [
        [window._replace(feedback=w.feedback) for window in windows]
        for w in wrong
        if not w.is_carried and shape_of(w.value) == shape
        if (windows := _windows(key, w.value, pivot))
    ]
    boxes = tuple(
        _box(name, [windows[at] for windows in right], [windows[at] for windows in mistaken])
        for at, name in enumerate(_names(shape, pivot))
    )
    cautions = []
    if key.kind == "set":
        cautions.append("shows how many members the set has")
    if sum(len(box.right) > 1 for box in boxes) > 1:
        cautions.append("has several right answers, and a mixture of their entries also passes")
    return Form(
        _instruction(key.kind, pivot),
        boxes,
        _template(key.kind, shape, pivot),
        pivot,
        shape[1] if key.kind == "matrix" else 0,
        tuple(cautions),
    )


def _windows(key: Key, value: Any, pivot: int | None) -> list[Window]:
    numbers = entries(key.kind, value, pivot)
    if not all(map(math.isfinite, numbers)):
        return []
    if key.kind == "integer":
        return [Window(number, 0) for number in numbers]
    largest = max(map(abs, numbers), default=0.0)
    numbers = [number if abs(number) > DUST * largest else 0.0 for number in numbers]
    if pivot is None:
        return [Window(number, allowance(key.grader, number, largest)) for number in numbers]
    # How far one entry can move, either way, before the direction has turned by the tolerance.
    sine = key.grader.tolerance if key.grader.absolute is None else key.grader.absolute
    squared = 1 + sum(number**2 for number in numbers)
    return [
        Window(x, sine * squared / (math.sqrt(max(1, squared - x**2)) + sine * abs(x)))
        for x in numbers
    ]


def _box(name: str, right: Sequence[Window], wrong: Sequence[Window]) -> Box:
    """A box sees one entry, so it names a mistake only if nothing else gives that entry."""
    telling = [
        window
        for window in wrong
        if not any(window.meets(other) for other in right)
        and not any(window.meets(other) for other in wrong if other.feedback != window.feedback)
    ]
    return Box(name, tuple(dict.fromkeys(right)), tuple(dict.fromkeys(telling)))


def _names(shape: tuple[int, ...], pivot: int | None) -> list[str]:
    match shape:
        case (rows, columns):
            return [f"row {i + 1}, column {j + 1}" for i in range(rows) for j in range(columns)]
        case (size,) if size > 1:
            return [f"entry {at + 1}" for at in range(size) if at != pivot]
    return [""]


def _template(kind: str, shape: tuple[int, ...], pivot: int | None) -> str:
    if not shape:
        return GAP
    row = ", ".join("1" if at == pivot else GAP for at in range(shape[-1]))
    if kind == "matrix":
        return "[" + ", ".join([f"[{row}]"] * shape[0]) + "]"
    return "{" + row + "}" if kind == "set" else f"[{row}]"


def _instruction(kind: str, pivot: int | None) -> str:
    if pivot is not None:
        return (
            f"Here only one multiple counts: scale your vector so that **entry {pivot + 1} is "
            f"exactly 1**. {_DECIMALS}"
        )
    return _INSTRUCTIONS.get(kind, _DECIMALS) + f" {_DECIMALS}" * (kind == "set")


def magnified(box: Box) -> Box:
    """Scaled by thousands until rounding to four decimal places cannot spoil a right answer."""
    fine = [w.tolerance for w in box.right if w.tolerance and (w.value or w.tolerance > ZERO_FLOOR)]
    sizes = [*fine, *(abs(window.value) for window in box.right if window.value)]
    thousands = math.ceil(math.log10(_FINEST_INPUT / min(sizes, default=1)) / 3)
    if thousands <= 0:
        return box
    factor = 1000.0**thousands
    right = tuple(Window(w.value * factor, w.tolerance * factor) for w in box.right)
    return Box(box.name, right, power=3 * thousands)
