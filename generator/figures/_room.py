"""Keeps track of where a canvas is inked, to find the clearest place for a label."""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise, product

from pencilml.generator.figures._geometry import Box, Run

# Things are filed by the square cells that they touch, so a label meets only its neighbours.
_CELL = 24
# A label on a line keeps further from other lines, so that it is clear which one it belongs to.
_CLEARANCE, _CLEARANCE_ON_A_LINE = 0.3, 3
_SHORT_RUN = 6
Cell = tuple[int, int]


def _cells(box: Box) -> Iterable[Cell]:
    columns = range(int(box.left // _CELL), int(box.right // _CELL) + 1)
    return product(columns, range(int(box.top // _CELL), int(box.bottom // _CELL) + 1))


class Room:
    """Filing waits for a label, and for a long run until one comes near: most ink meets none."""

    def __init__(self) -> None:
        self._new_runs: list[Run] = []
        self._far_runs: list[tuple[Box, Run]] = []
        self._new_texts: list[Box] = []
        self._pieces: dict[Cell, list[tuple[complex, complex]]] = defaultdict(list)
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
            if any(box.overlaps(text) for cell in cells for text in self._texts[cell]):
                continue
            pieces = {piece for cell in cells for piece in self._pieces[cell]} - own
            parts = (wider.crossing(*piece) for piece in pieces)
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
            if len(run) > _SHORT_RUN:
                self._far_runs.append((Box.bounding(run), run))
            else:
                self._file_pieces(run)
        waiting, self._far_runs = self._far_runs, []
        for bounds, run in waiting:
            if near.overlaps(bounds):
                self._file_pieces(run)
            else:
                self._far_runs.append((bounds, run))

    def _file_pieces(self, run: Run) -> None:
        cells = [(int(at.real // _CELL), int(at.imag // _CELL)) for at in run]
        for piece, (first, last) in zip(pairwise(run), pairwise(cells), strict=True):
            for cell in [first] if first == last else _cells(Box.bounding(piece)):
                self._pieces[cell].append(piece)
