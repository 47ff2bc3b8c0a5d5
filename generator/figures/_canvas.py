"""A sheet without edges: it takes strokes, finds room for labels, and is cropped to a figure."""

import math
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from pencilml.generator.figures._geometry import Box, Run, unit
from pencilml.generator.figures._lettering import SIZE, one_line, text_width
from pencilml.generator.figures._room import Room
from pencilml.generator.figures._scene import Anchor, Circle, Figure, Path, Shape, Text

Style = Literal["solid", "dashed", "dotted", "dash-dot", "bold", "thin", "faint"]
Marker = Literal["dot", "circle", "triangle", "square", "cross", "diamond", "plus", "ring"]


class Pen(NamedTuple):
    width: float
    dash: tuple[float, ...] = ()
    ink: float = 1


PENS: dict[Style, Pen] = {
    "solid": Pen(1.1),
    "dashed": Pen(1.1, (4, 3)),
    "dotted": Pen(1.2, (0.1, 2.6)),
    "dash-dot": Pen(1.1, (6, 2.6, 0.1, 2.6)),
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
_MARGIN = 3
# What fits between the margins of an A4 or letter page.
_MAX_WIDTH, _MAX_HEIGHT = 430, 520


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
        self._paths: list[tuple[Run, Pen, float]] = []
        self._circles: list[Circle] = []
        self._texts: list[Text] = []
        self._corners: list[complex] = []
        self._room = Room()

    def path(self, run: Run, pen: Pen, fill: float = 0) -> None:
        if len(run) > 1:
            self._paths.append((run, pen, fill))
            if pen.width:
                self.avoid(run)

    def circle(self, centre: complex, radius: float, width: float, fill: float = 0) -> None:
        self._circles.append(Circle(centre.real, centre.imag, radius, width, fill))
        self._corners += [centre - radius * (1 + 1j), centre + radius * (1 + 1j)]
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
        centre = at + {"start": 1, "middle": 0, "end": -1}[anchor] * (half.real - 1)
        self._texts.append(Text(at.real, at.imag + 0.3 * size, one_line(text), size, anchor))
        self._corners += [centre - half, centre + half]
        self._room.lettered(Box.around(centre, half))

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
        points = self._corners + [at for run, _, _ in self._paths for at in run] or [0j]
        left, top, right, bottom = Box.bounding(points)
        width, height = right - left + 2 * _MARGIN, bottom - top + 2 * _MARGIN
        scale = min(1.0, _MAX_WIDTH / width, _MAX_HEIGHT / height)
        origin, tenths = complex(left - _MARGIN, top - _MARGIN), 10 * scale

        def place(run: Run) -> tuple[float, ...]:
            moved = [(at - origin) * tenths + (0.5 + 0.5j) for at in run]
            return tuple([tenth // 1 / 10 for at in moved for tenth in (at.real, at.imag)])

        def shrink(length: float) -> float:
            return length if scale == 1 else round(length * scale, 2)

        # Greys go underneath, because in LaTeX they are opaque.
        paths = sorted(self._paths, key=lambda path: path[1].ink if path[1].width else path[2])
        shapes: list[Shape] = [
            Path(place(run), shrink(pen.width), pen.dash, pen.ink, fill) for run, pen, fill in paths
        ]
        for circle in self._circles:
            x, y = place([complex(circle.x, circle.y)])
            radius = shrink(round(circle.radius, 1))
            shapes.append(Circle(x, y, radius, shrink(circle.width), circle.fill))
        for text in self._texts:
            x, y = place([complex(text.x, text.y)])
            shapes.append(Text(x, y, text.text, max(shrink(text.size), 1), text.anchor))
        return Figure(alt, math.ceil(width * scale), math.ceil(height * scale), tuple(shapes))
