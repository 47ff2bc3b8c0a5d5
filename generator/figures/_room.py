"""Keeps track of where a canvas is inked, to find the clearest place for a label."""

import math
from collections.abc import Iterable, Iterator
from itertools import compress, pairwise

from pencilml.generator.figures._geometry import Box, Run

# A label on a line keeps further from other lines, so that it is clear which one it belongs to.
_CLEARANCE, _CLEARANCE_ON_A_LINE = 0.3, 3


class Room:
    """A page has room for few labels, so looking through everything beats keeping an index."""

    def __init__(self) -> None:
        self._runs: list[Run] = []
        self._bounds: list[Box] = []
        self._texts: list[Box] = []

    def inked(self, run: Run) -> None:
        self._runs.append(run)

    def lettered(self, box: Box) -> None:
        self._texts.append(box)

    def clearest(self, boxes: Iterable[Box], on: Run) -> Box | None:
        """The first box that covers no text and the least ink other than the run it is `on`."""
        self._bounds += map(Box.bounding, self._runs[len(self._bounds) :])
        clearance = _CLEARANCE_ON_A_LINE if on else _CLEARANCE
        least, best = math.inf, None
        for box in boxes:
            if any(map(box.overlaps, self._texts)):
                continue
            hidden = math.fsum(self._ink_in(box.widened(clearance, clearance), on))
            if hidden < least:
                least, best = hidden, box
            if not hidden:
                break
        return best

    def _ink_in(self, box: Box, own: Run) -> Iterator[float]:
        left, right = box.left, box.right
        for run in compress(self._runs, map(box.overlaps, self._bounds)):
            if run is not own:
                for start, end in pairwise(run):
                    # Most pieces of a curve lie wholly to one side.
                    if start.real < left > end.real or start.real > right < end.real:
                        continue
                    if part := box.crossing(start, end):
                        yield abs(part[1] - part[0])
