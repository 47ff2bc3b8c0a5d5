"""A sheet without edges: it takes strokes, finds room for labels, and is cropped to a figure."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import Literal, NamedTuple

from pencilml.generator.figures._geometry import Box, Run, unit
from pencilml.generator.figures._room import Room
from pencilml.render.figure.lettering import SIZE, one_line, text_width
from pencilml.render.figure.scene import TENTHS, Anchor, Circle, Figure, Path, Text

Style = Literal["solid", "dashed", "dotted", "dash-dot", "bold", "thin", "faint"]
Marker = Literal["dot", "circle", "triangle", "square", "cross", "diamond", "plus", "ring"]


class Pen(NamedTuple):
    width: float
    dash: str = ""
    """As in a finished `Path`."""
    ink: float = 1


PENS: dict[Style, Pen] = {
    "solid": Pen(1.1),
    "dashed": Pen(1.1, "40 30"),
    "dotted": Pen(1.2, "1 26"),
    "dash-dot": Pen(1.1, "60 26 1 26"),
    "bold": Pen(2),
    "thin": Pen(0.6),
    "faint": Pen(0.6, ink=0.4),
}
NO_PEN = Pen(0)

# Radius and fill; then strokes and fill.
_ROUND_MARKERS = {"dot": (2.2, 1), "circle": (2.6, 0), "ring": (5.5, 0)}
_ANGULAR_MARKERS: dict[str, tuple[list[Run], float]] = {
    "triangle": ([[-3.4j, 3 + 1.9j, -3 + 1.9j, -3.4j]], 0.45),
    "square": ([Box(-2.4, -2.4, 2.4, 2.4).outline()], 0),
    "diamond": ([[-3.2j, 2.6, 3.2j, -2.6, -3.2j]], 1),
    "cross": ([[-2.8 - 2.8j, 2.8 + 2.8j], [-2.8 + 2.8j, 2.8 - 2.8j]], 0),
    "plus": ([[-3.6, 3.6], [-3.6j, 3.6j]], 0),
}
_TO_CENTRE = {"start": 1, "middle": 0, "end": -1}
_MARGIN = 3
# What fits between the margins of an A4 or letter page.
MAX_WIDTH, _MAX_HEIGHT = 430, 520


@lru_cache(maxsize=1024)
def half_size(text: str, size: float = SIZE) -> complex:
    """Half the width and half the height of the room that a label needs."""
    return complex(text_width(text, size) / 2 + 1, size / 2 + 0.5)


def beside(at: complex, text: str, gap: float, towards: complex = 1 - 1j) -> Iterator[complex]:
    """Centres for a label near a point: first in the direction `towards`, then all round it."""
    half = half_size(text)
    for distance in (gap, gap + 6):
        for turn in (1, 1j, -1j, -1, 1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j):
            way = unit(towards * turn)
            corner = Box(-1, -1, 1, 1).nearest(1.5 * way)
            yield at + distance * way + complex(corner.real * half.real, corner.imag * half.imag)


class Canvas:
    """Lengths are in points, with y downwards."""

    def __init__(self) -> None:
        self._runs: dict[tuple[Pen, float], list[Run]] = defaultdict(list)
        self._circles: list[tuple[float, float, float, float, float]] = []
        self._texts: list[tuple[float, float, str, float, Anchor]] = []
        self._boxes: list[Box] = []
        self._room = Room()

    def path(self, run: Run, pen: Pen, fill: float = 0) -> None:
        if len(run) > 1:
            self._runs[pen, fill].append(run)
            if pen.width:
                self._room.inked(run)

    def tick(self, foot: complex, way: complex, pen: Pen) -> None:
        """A stroke between an axis and its text, where labels have no room anyway."""
        self._runs[pen, 0].append((foot, foot + way))

    def circle(self, centre: complex, radius: float, width: float, fill: float = 0) -> None:
        self._circles.append((centre.real, centre.imag, radius, width, fill))
        self._boxes.append(Box.around(centre, radius * (1 + 1j)))
        self.avoid([centre + radius * way for way in (1, 1j, -1, -1j, 1, -1)])

    def marker(self, at: complex, marker: Marker) -> None:
        if marker in _ROUND_MARKERS:
            radius, fill = _ROUND_MARKERS[marker]
            self.circle(at, radius, 0.8, fill)
        else:
            strokes, shade = _ANGULAR_MARKERS[marker]
            pen = Pen(0.8 if len(strokes) == 1 else 1.3)
            for stroke in strokes:
                self.path([at + corner for corner in stroke], pen, shade)

    def arrowhead(self, run: Run, pen: Pen) -> Run:
        """Draw the head at the run's end, and return the shaft that is left to draw."""
        tip, length = run[-1], 4.2 + 1.6 * pen.width
        shaft = list(run[:-1])
        while len(shaft) > 1 and abs(tip - shaft[-1]) < length:
            shaft.pop()
        back = unit(shaft[-1] - tip) * length
        head = [tip, tip + back * (1 + 0.36j), tip + back * 0.8, tip + back * (1 - 0.36j), tip]
        self.path(head, NO_PEN, pen.ink)
        self.avoid(head)
        return [*shaft, tip + back * 0.8]

    def text(self, at: complex, text: str, size: float = SIZE, anchor: Anchor = "middle") -> None:
        """Write text whose `anchor` is at this point, halfway up its letters."""
        if not text:
            return
        half = half_size(text, size)
        box = Box.around(at + _TO_CENTRE[anchor] * (half.real - 1), half)
        self._texts.append((at.real, at.imag + 0.3 * size, one_line(text), size, anchor))
        self._boxes.append(box)
        self._room.lettered(box)

    def avoid(self, run: Run) -> None:
        """Keep labels off this run where there is a choice."""
        self._room.inked(run)

    def label(
        self, text: str, centres: Iterable[complex], size: float = SIZE, on: Run = ()
    ) -> Box | None:
        """Write text at the first centre that hides least, not counting the run that it is `on`.

        Text never covers text: a label with no free place is left out.
        """
        if not text:
            return None
        half = half_size(text, size)
        box = self._room.clearest((Box.around(centre, half) for centre in centres), on)
        if box:
            self.text(complex(box.left, box.top) + half, text, size)
        return box

    def figure(self, alt: str) -> Figure:
        """Crop to the content, shrink to fit a page, and round to a tenth of a point."""
        # Greys go underneath, because in LaTeX they are opaque.
        paints = sorted(self._runs, key=lambda paint: paint[1] or paint[0].ink)
        points = [at for paint in paints for run in self._runs[paint] for at in run]
        xs, ys = [at.real for at in points], [at.imag for at in points]
        lefts, tops, rights, bottoms = zip(*self._boxes, strict=True) if self._boxes else [()] * 4
        left, top = min(chain(xs, lefts), default=0), min(chain(ys, tops), default=0)
        width = max(chain(xs, rights), default=0) - left + 2 * _MARGIN
        height = max(chain(ys, bottoms), default=0) - top + 2 * _MARGIN
        scale = min(1.0, MAX_WIDTH / width, _MAX_HEIGHT / height)
        zoom = TENTHS * scale
        # With the extra half, dropping the fraction is rounding.
        across, down = (_MARGIN - left) * zoom + 0.5, (_MARGIN - top) * zoom + 0.5

        def size(length: float) -> int:
            return max(round(length * zoom), 1) if length else 0

        placed = xs + ys
        placed[::2], placed[1::2] = [x * zoom + across for x in xs], [y * zoom + down for y in ys]
        # Writing numbers costs much, and least when it is done for all of them at once.
        blanks = "".join("".join(map(_blank_line, self._runs[paint])) + "\n" for paint in paints)
        paths = [
            Path(outline, size(pen.width), pen.dash, pen.ink, fill)
            for outline, (pen, fill) in zip((blanks % (*placed,)).splitlines(), paints, strict=True)
        ]
        circles = [
            Circle(int(x * zoom + across), int(y * zoom + down), size(radius), size(rim), fill)
            for x, y, radius, rim, fill in self._circles
        ]
        texts = [
            Text(int(x * zoom + across), int(y * zoom + down), text, max(size(em), TENTHS), anchor)
            for x, y, text, em, anchor in self._texts
        ]
        width, height = math.ceil(width * scale), math.ceil(height * scale)
        return Figure(alt, width, height, tuple(paths), tuple(circles), tuple(texts))


def _blank_line(run: Run) -> str:
    return "M%d %d" + " %d %d" * (len(run) - 1) + "Z" * (run[0] == run[-1])
