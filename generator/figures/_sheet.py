"""Draws things given in the data's units, once a plot's axes are known."""

import cmath
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pencilml.generator.figures._axes import Axes
from pencilml.generator.figures._canvas import (
    NO_PEN,
    PENS,
    Canvas,
    Marker,
    Pen,
    beside,
    half_size,
)
from pencilml.generator.figures._geometry import Box, Run, unit
from pencilml.generator.figures._tracing import Span
from pencilml.render.figure.lettering import SIZE, text_width


class Key(NamedTuple):
    """A legend's entry."""

    label: str
    pen: Pen = NO_PEN
    marker: Marker | None = None
    fill: float = 0


@dataclass
class Sheet:
    """A canvas with axes. Labels wait until all that they must avoid is drawn."""

    axes: Axes
    canvas: Canvas = field(default_factory=Canvas)
    _labels: list[tuple[str, Iterator[complex]]] = field(default_factory=list)
    _piles: Counter[int] = field(default_factory=Counter)

    def stroke(self, run: Run, pen: Pen) -> None:
        for part in self.axes.box.inside(self.axes.place(run)):
            self.canvas.path(part, pen)

    def fill(self, run: Run, fill: float, pen: Pen = NO_PEN) -> None:
        """Fill an outline. Pressing it into the data area clips boxes and areas under graphs."""
        placed = (at for at in self.axes.place(run) if not cmath.isnan(at))
        self.canvas.path(list(map(self.axes.box.nearest, placed)), pen, fill)

    def line(self, a: float, b: float, c: float, pen: Pen) -> None:
        (left, right), (bottom, top) = self.axes.x_span, self.axes.y_span
        if b and abs(b) * (top - bottom) >= abs(a) * (right - left):
            self.stroke([complex(x, -(a * x + c) / b) for x in (left, right)], pen)
        elif a:
            self.stroke([complex(-(b * y + c) / a, y) for y in (bottom, top)], pen)

    def vertical(self, x: float, label: str, pen: Pen) -> None:
        top = complex(self.axes.across(x), 0)
        if self.axes.box.holds(top):
            self.canvas.path([top, top + self.axes.height * 1j], pen)
            aside = half_size(label).real
            offsets = (-7j, -7j + aside, -7j - aside, 6j + aside + 2, 6j - aside - 2, -18j, -29j)
            self._labels.append((label, (top + offset for offset in offsets)))

    def horizontal(self, y: float, label: str, pen: Pen) -> None:
        start = complex(0, self.axes.down(y))
        if self.axes.box.holds(start):
            end = start + self.axes.width
            self.canvas.path([start, end], pen)
            self._labels.append((label, beside(end, label, 4, towards=1)))

    def points(self, points: Run, marker: Marker, names: Sequence[str]) -> None:
        for at, name in zip(self.axes.place(points), names, strict=True):
            if self.axes.box.holds(at):
                self.canvas.marker(at, marker)
                self._labels.append((name, beside(at, name, 6 if marker == "ring" else 3.5)))

    def rug(self, xs: Sequence[float], marker: Marker, names: Sequence[str]) -> None:
        """Markers just above the x axis, piled up where they coincide."""
        for x, name in zip(xs, names, strict=True):
            at = complex(self.axes.across(x), self.axes.height - 5)
            if self.axes.box.holds(at):
                pile = round(at.real / 2)
                at = self.axes.box.nearest(at - 6.5j * self._piles[pile])
                self._piles[pile] += 1
                self.canvas.marker(at, marker)
                self._labels.append((name, beside(at, name, 5, towards=-1j)))

    def arrow(self, start: complex, end: complex, label: str, pen: Pen) -> None:
        for tail, tip in self.axes.box.inside(self.axes.place([start, end])):
            if abs(tip - tail) > 1:
                self.canvas.path(self.canvas.arrowhead([tail, tip], pen), pen)
            self._labels.append((label, beside(tip, label, 3, towards=unit(tip - tail))))

    def text(self, at: complex, text: str) -> None:
        (centre,) = self.axes.place([at])
        if self.axes.box.holds(centre):
            self._labels.append((text, iter([centre, *beside(centre, text, 0)])))

    def write_labels(self) -> None:
        for text, centres in self._labels:
            self.canvas.label(text, centres)

    def legend(self, keys: Sequence[Key], top: float) -> None:
        """Centred rows under the plot, where they cannot hide data."""
        rows: list[list[Key]] = []
        for key in keys:
            if not rows or sum(map(_key_width, [*rows[-1], key])) > max(self.axes.width + 40, 260):
                rows.append([])
            rows[-1].append(key)
        for index, row in enumerate(rows):
            left = (self.axes.width - sum(map(_key_width, row)) + _KEY_GAP) / 2
            at = complex(left, top + 13 * index)
            for key in row:
                self._key(key, at)
                at += _key_width(key)

    def _key(self, key: Key, at: complex) -> None:
        if key.marker:
            self.canvas.marker(at + 4, key.marker)
        elif key.fill:
            self.canvas.path(Box.around(at + 4, 4 + 4j).outline(), PENS["faint"], key.fill)
        else:
            self.canvas.path([at, at + 18], key.pen)
        self.canvas.text(at + _sample_width(key), key.label, anchor="start")


_KEY_GAP = 10


def _sample_width(key: Key) -> float:
    return 12 if key.marker or key.fill else 22


def _key_width(key: Key) -> float:
    return _sample_width(key) + text_width(key.label, SIZE) + _KEY_GAP


def overlap(one: Span, other: Span) -> Span | None:
    low, high = max(min(one), other[0]), min(max(one), other[1])
    return (low, high) if low < high else None
