"""Plane geometry. A point is a complex number, so that moving and turning it are arithmetic."""

import cmath
import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple, SupportsFloat

Run = Sequence[complex]
"""Points joined by straight pieces."""

UNIT_CIRCLE = [cmath.rect(1, math.tau * step / 60) for step in (*range(60), 0)]


def real(value: SupportsFloat) -> float:
    """The nearest float, or NaN for a complex value or one beyond a float's range."""
    try:
        return float(value)
    except (OverflowError, TypeError):
        return math.nan


def point(pair: Iterable[SupportsFloat]) -> complex:
    x, y = pair
    return complex(real(x), real(y))


def unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, centre: complex, half: complex) -> "Box":
        """The box that reaches `half.real` sideways and `half.imag` up and down."""
        low, high = centre - half, centre + half
        return cls(low.real, low.imag, high.real, high.imag)

    @classmethod
    def bounding(cls, run: Run) -> "Box":
        xs, ys = [at.real for at in run], [at.imag for at in run]
        return cls(min(xs), min(ys), max(xs), max(ys))

    def widened(self, x: float, y: float) -> "Box":
        return Box(self.left - x, self.top - y, self.right + x, self.bottom + y)

    def holds(self, at: complex) -> bool:
        return self.left <= at.real <= self.right and self.top <= at.imag <= self.bottom

    def overlaps(self, other: "Box") -> bool:
        left, top, right, bottom = other
        return self.left < right and left < self.right and self.top < bottom and top < self.bottom

    def outline(self) -> Run:
        left, top, right, bottom = self
        corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
        return [complex(x, y) for x, y in corners]

    def nearest(self, at: complex) -> complex:
        if self.holds(at):
            return at
        x = min(max(at.real, self.left), self.right)
        return complex(x, min(max(at.imag, self.top), self.bottom))

    def crossing(self, start: complex, end: complex) -> tuple[complex, complex] | None:
        """The part of a segment that is inside (Liang and Barsky's method)."""
        left, top, right, bottom = self
        if (start.real < left > end.real or start.real > right < end.real) or (
            start.imag < top > end.imag or start.imag > bottom < end.imag
        ):
            return None
        step, enter, leave = end - start, 0.0, 1.0
        if not cmath.isfinite(step):
            return None
        for at, move, low, high in (
            (start.real, step.real, left, right),
            (start.imag, step.imag, top, bottom),
        ):
            if move:
                near, far = sorted(((low - at) / move, (high - at) / move))
                enter, leave = max(enter, near), min(leave, far)
        if enter >= leave:
            return None
        last = end if leave == 1 else start + leave * step
        return self.nearest(start + enter * step), self.nearest(last)

    def inside(self, run: Run) -> list[Run]:
        """The parts of a run that are in the box. A NaN point is a gap."""
        if all(map(self.holds, run)):
            return [run]
        parts: list[list[complex]] = []
        for start, end in pairwise(run):
            if piece := self.crossing(start, end):
                if parts and parts[-1][-1] == piece[0]:
                    parts[-1].append(piece[1])
                else:
                    parts.append(list(piece))
        return list(parts)

    def outside(self, run: Run) -> list[Run]:
        """The parts of a run that are not in the box."""
        parts = [[run[0]]]
        for start, end in pairwise(run):
            if piece := self.crossing(start, end):
                parts[-1].append(piece[0])
                parts.append([piece[1]])
            parts[-1].append(end)
        return [part for part in parts if abs(part[-1] - part[0]) > 0.1]
