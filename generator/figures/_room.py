"""Keeps track of where a canvas is inked, to find the clearest place for a label."""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise, product

from pencilml.generator.figures._geometry import Box, Run

# Things are filed by the square cells that they touch, so a label meets only its neighbours.
_CELL = 64
# A label on a line keeps further from other lines, so that it is clear which one it belongs to.
_CLEARANCE, _CLEARANCE_ON_A_LINE = 0.3, 3
_STRETCH = 16
"""The pieces of a run that are filed as one."""
Cell = tuple[int, int]


def _cells(box: Box) -> Iterable[Cell]:
    left, top, right, bottom = box
    columns = range(int(left // _CELL), int(right // _CELL) + 1)
    return product(columns, range(int(top // _CELL), int(bottom // _CELL) + 1))


class Room:
    """Filing waits for a label, and for a long run until one comes near: most ink meets none."""

    def __init__(self) -> None:
        self._new_runs: list[Run] = []
        self._far_runs: list[tuple[Box, Run]] = []
        self._new_texts: list[Box] = []
        self._stretches: dict[Cell, list[tuple[Box, Run]]] = defaultdict(list)
        self._texts: dict[Cell, list[Box]] = defaultdict(list)

    def inked(self, run: Run) -> None:
        self._new_runs.append(run)

    def lettered(self, box: Box) -> None:
        self._new_texts.append(box)

    def clearest(self, boxes: Iterable[Box], on: Run) -> Box | None:
        """The first box that covers no text and the least ink other than the run it is `on`."""
        own = set(pairwise(on))
        clearance = _CLEARANCE_ON_A_LINE if on else _CLEARANCE
        least, best = math.inf, None
        for box in boxes:
            wider = box.widened(clearance, clearance)
            self._file(wider)
            cells = list(_cells(wider))
            if any(any(map(box.overlaps, self._texts[cell])) for cell in cells):
                continue
            pieces = {
                piece
                for cell in cells
                for bounds, stretch in self._stretches[cell]
                if wider.overlaps(bounds)
                for piece in pairwise(stretch)
            }
            parts = (wider.crossing(*piece) for piece in pieces - own)
            hidden = math.fsum(abs(part[1] - part[0]) for part in parts if part)
            if hidden < least:
                least, best = hidden, box
            if not hidden:
                break
        return best

    def _file(self, near: Box) -> None:
        while self._new_texts:
            text = self._new_texts.pop()
            for cell in _cells(text):
                self._texts[cell].append(text)
        while self._new_runs:
            run = self._new_runs.pop()
            if len(run) > _STRETCH:
                self._far_runs.append((Box.bounding(run), run))
            else:
                self._file_stretch(run)
        waiting, self._far_runs = self._far_runs, []
        for bounds, run in waiting:
            if near.overlaps(bounds):
                for start in range(0, len(run) - 1, _STRETCH):
                    self._file_stretch(run[start : start + _STRETCH + 1])
            else:
                self._far_runs.append((bounds, run))

    def _file_stretch(self, stretch: Run) -> None:
        bounds = Box.bounding(stretch)
        for cell in _cells(bounds):
            self._stretches[cell].append((bounds, stretch))
