"""Read a tick box. A tick or a cross chooses it, and filling it in takes that back."""

import numpy as np

from pencilml._grading.confirming import TICKED
from pencilml._scanning.ink import BLANK, PER_MM, BoxInk, Read, doubtful, strokes_in
from pencilml._scanning.shapes import crossings

_CLEAR_OF_PRINT = 1.2
"""Millimetres around the box."""
_FILLED, _HEAVY, _SLIGHT = 0.7, 0.55, 0.06
"""Shares of the box under ink."""


def read_tick(box: BoxInk) -> Read:
    inside, room = strokes_in(box.inside), box.depth > 0
    around = np.count_nonzero(box.outside(_CLEAR_OF_PRINT)) / PER_MM**2
    if not inside.any():
        is_clean = box.is_empty and around < 0.8 and box.inside.sum() < 0.03 * room.sum()
        return BLANK if is_clean else doubtful("", "there is a slight mark at the box")
    peak = np.percentile(box.darkness[inside], 90)
    ink = inside & (box.darkness > peak / 2)
    share = ink.sum() / room.sum()
    if share > _FILLED or inside.sum() > 0.95 * room.sum():
        return doubtful("", "the box is filled in, which takes a tick back")
    if share > _HEAVY or max(crossings(ink), crossings(ink.T)) > 2:
        return doubtful(TICKED, "the mark may be scribbled out")
    if share < _SLIGHT or peak < 2 * box.faintest:
        return doubtful(TICKED, "the mark is slight, or was rubbed out")
    if box.depth[ink].max() < 0.5 * box.depth.max():
        return doubtful(TICKED, "the mark only grazes the box")
    if min(ink.any(axis=way).sum() for way in (0, 1)) < PER_MM:
        return doubtful(TICKED, "the mark is a dash, which may rule the option out")
    if around > 7:
        return doubtful(TICKED, "there are further marks around the box")
    return Read(TICKED, "sure")
