"""Ask a part as one number to a box, in the gaps that its kind offers."""

import math
from collections.abc import Sequence
from random import Random
from typing import Any

from pencilml._lms.questions.model import Box, Form, Window
from pencilml._lms.questions.wrong import Wrong
from pencilml.generator.keys import Key
from pencilml.generator.values import shape_of
from pencilml.grader.kinds.boxes import Gaps
from pencilml.grader.kinds.closeness import DUST, EDGE, ZERO_FLOOR, allowance, enough_decimals

_FINEST_INPUT = 1e-4
"""Canvas rounds what a student types to four decimal places."""


def number_form(key: Key, wrong: Sequence[Wrong], rng: Random) -> Form:
    kind = key.grader
    # Always the first entry that is not 0 as the pivot would tell when the first one is.
    gaps = rng.choice(kind.gaps(key.values))
    shape, pivot = gaps.boxes.shape, gaps.pivot
    right = [_windows(key, value, pivot) for value in key.values]
    mistaken = [
        [window._replace(feedback=w.feedback) for window in windows]
        for w in wrong
        if not w.is_carried and shape_of(w.value) == shape
        if (windows := _windows(key, w.value, pivot))
    ]
    boxes = tuple(
        _box(name, [windows[at] for windows in right], [windows[at] for windows in mistaken])
        for at, name in enumerate(_names(gaps))
    )
    cautions = []
    if shape != kind.shape(key.values[0]):
        cautions.append(f"shows how many members the {kind.name} has")
    if sum(len(box.right) > 1 for box in boxes) > 1:
        cautions.append("has several right answers, and a mixture of their entries also passes")
    return Form(
        _scaling(pivot) + kind.how_to_fill,
        boxes,
        gaps.template,
        pivot,
        shape[1] if gaps.boxes.has_rows else 0,
        tuple(cautions),
    )


def _windows(key: Key, value: Any, pivot: int | None) -> list[Window]:
    numbers = key.grader.in_gaps(value, pivot)
    if not all(map(math.isfinite, numbers)):
        return []
    if key.grader.is_exact:
        return [Window(number, 0) for number in numbers]
    largest = max(map(abs, numbers), default=0.0)
    numbers = [number if abs(number) > DUST * largest else 0.0 for number in numbers]
    if pivot is None:
        places = enough_decimals(key.grader) if shape_of(value) else None
        return [
            Window(x, max(allowance(key.grader, x, largest), _rounding_error(x, places)))
            for x in numbers
        ]
    # How far one entry can move, either way, before the direction has turned by the tolerance.
    sine = key.grader.tolerance if key.grader.absolute is None else key.grader.absolute
    squared = 1 + sum(number**2 for number in numbers)
    return [
        Window(x, sine * squared / (math.sqrt(max(1, squared - x**2)) + sine * abs(x)))
        for x in numbers
    ]


def _rounding_error(number: float, places: int | None) -> float:
    """Rounding to more places moves it no further."""
    return 0.0 if places is None else EDGE * abs(round(number, places) - number)


def _box(name: str, right: Sequence[Window], wrong: Sequence[Window]) -> Box:
    """A box sees one entry, so it names a mistake only if nothing else gives that entry."""
    telling = [
        window
        for window in wrong
        if not any(window.meets(other) for other in right)
        and not any(window.meets(other) for other in wrong if other.feedback != window.feedback)
    ]
    return Box(name, tuple(dict.fromkeys(right)), tuple(dict.fromkeys(telling)))


def _names(gaps: Gaps) -> list[str]:
    if gaps.boxes.shape in ((), (1,)):
        return [""]
    return [gaps.boxes.name(at) for at in range(gaps.boxes.size) if at != gaps.pivot]


def _scaling(pivot: int | None) -> str:
    if pivot is None:
        return ""
    return (
        f"Here only one multiple counts: scale your vector so that **entry {pivot + 1} is "
        "exactly 1**. "
    )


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
