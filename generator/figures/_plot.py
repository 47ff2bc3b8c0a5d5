"""The builder for anything with axes."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Self, SupportsFloat, TypeVar

from pencilml.generator.figures._axes import Axes, fit
from pencilml.generator.figures._canvas import NO_PEN, PENS, Marker, Pen, Style
from pencilml.generator.figures._geometry import UNIT_CIRCLE, Box, Run, point, real
from pencilml.generator.figures._sheet import Key, Sheet, overlap
from pencilml.generator.figures._tracing import Field, Function, Graph, Span, graph, zero_contour
from pencilml.render.figure.scene import Figure

Numbers = Iterable[SupportsFloat]
Pair = Iterable[SupportsFloat]
"""Two numbers: a point's x and y, or the ends of a span."""
T = TypeVar("T")

_STYLES: tuple[Style, ...] = ("solid", "dashed", "dotted", "dash-dot")
_MARKERS: tuple[Marker, ...] = ("dot", "circle", "triangle", "square", "cross", "diamond", "plus")
_SHADES = (0.14, 0.34, 0.24, 0.48)
_BAR_SHADES = (0.2, 0.6, 0.05, 0.85)
_WHOLE_LINE = (-math.inf, math.inf)


class Plot:
    """Curves, points and shapes on a pair of axes. Every method returns the plot, so calls chain.

    A range that is not given is fitted to the content, and what lies outside it is clipped.
    `categories` are names for the places 0, 1, ... of the x axis, instead of numbers.
    `equal` gives both axes one scale, so that right angles look right. `size` is roughly the
    figure's width and height in points. Text is plain Unicode, such as "p(x | ω₁)".

    A `label` goes in the legend, except that of an arrow or a marker line, which goes beside it.
    A `style` is "solid", "dashed", "dotted", "dash-dot", "bold", "thin" or "faint". A `marker` is
    "dot", "circle", "triangle", "square", "cross", "diamond", "plus" or "ring" (to go round
    another marker). Where the default is None, each call takes the next one.
    """

    def __init__(
        self,
        alt: str,
        *,
        x_label: str = "",
        y_label: str = "",
        x_range: Pair | None = None,
        y_range: Pair | None = None,
        categories: Sequence[str] = (),
        equal: bool = False,
        size: tuple[float, float] = (300, 180),
    ) -> None:
        self._alt, self._x_label, self._y_label = alt, x_label, y_label
        self._x_range = None if x_range is None else fit(_span(x_range))
        self._y_range = None if y_range is None else fit(_span(y_range))
        self._categories, self._equal, self._size = list(categories), equal, size
        # What the ranges must hold: with room around it, and (`_edges`) right up to the end.
        self._xs: list[float] = []
        self._ys: list[float] = []
        self._edges: list[float] = []
        self._has_y_axis = y_range is not None
        self._marks: list[Callable[[Sheet], None]] = []
        self._curves: list[tuple[Function, Span, Pen]] = []
        self._bars: list[tuple[dict[str, float], float]] = []
        self._counts: list[float] = []
        self._keys: list[Key] = []
        self._used: Counter[object] = Counter()

    def curve(
        self,
        function: Function,
        *,
        span: Pair | None = None,
        label: str = "",
        style: Style | None = None,
    ) -> Self:
        """The graph of a function, over `span` or the x range, broken where it is undefined."""
        ends = _WHOLE_LINE if span is None else _span(span)
        self._edges += ends
        self._has_y_axis = True
        self._curves.append((function, ends, self._pen(style, label)))
        return self

    def polyline(
        self, points: Iterable[Pair], *, label: str = "", style: Style | None = None
    ) -> Self:
        """Straight pieces through the points: a segment, steps, an ROC curve."""
        return self._stroke(list(map(point, points)), self._pen(style, label))

    def line(
        self,
        a: SupportsFloat,
        b: SupportsFloat,
        c: SupportsFloat,
        *,
        label: str = "",
        style: Style = "solid",
    ) -> Self:
        """The whole line a·x + b·y + c = 0. It does not widen the ranges."""
        pen = self._pen(style, label)
        self._has_y_axis = True
        return self._add(lambda sheet: sheet.line(real(a), real(b), real(c), pen))

    def contour(self, function: Field, *, label: str = "", style: Style = "solid") -> Self:
        """Where `function(x, y)` changes sign. It does not widen the ranges."""
        pen = self._pen(style, label)

        def draw(sheet: Sheet) -> None:
            for run in zero_contour(function, sheet.axes.x_span, sheet.axes.y_span):
                sheet.stroke(run, pen)

        self._has_y_axis = True
        return self._add(draw)

    def vertical(self, x: SupportsFloat, *, label: str = "", style: Style = "thin") -> Self:
        """A marker line at x, such as a threshold."""
        self._xs.append(real(x))
        return self._add(lambda sheet: sheet.vertical(real(x), label, PENS[style]))

    def horizontal(self, y: SupportsFloat, *, label: str = "", style: Style = "thin") -> Self:
        """A marker line at y."""
        run = [complex(math.nan, real(y))]
        return self._add(lambda sheet: sheet.horizontal(real(y), label, PENS[style]), run)

    def points(
        self,
        points: Iterable[Pair],
        *,
        marker: Marker | None = None,
        label: str = "",
        names: Sequence[str] = (),
    ) -> Self:
        """Markers, with a name beside each if `names` are given and there is room."""
        run, shape = list(map(point, points)), self._marker(marker, label)
        return self._add(lambda sheet: sheet.points(run, shape, names or [""] * len(run)), run)

    def rug(
        self,
        values: Numbers,
        *,
        marker: Marker | None = None,
        label: str = "",
        names: Sequence[str] = (),
    ) -> Self:
        """One-dimensional samples on the x axis. If nothing has a y, the plot is a number line."""
        xs, shape = list(map(real, values)), self._marker(marker, label)
        self._xs += xs
        return self._add(lambda sheet: sheet.rug(xs, shape, names or [""] * len(xs)))

    def arrow(self, start: Pair, end: Pair, *, label: str = "", style: Style = "solid") -> Self:
        """An arrow, labelled at its tip."""
        tail, tip = point(start), point(end)
        return self._add(lambda sheet: sheet.arrow(tail, tip, label, PENS[style]), [tail, tip])

    def ellipse(
        self,
        mean: Pair,
        covariance: Iterable[Pair],
        *,
        radius: SupportsFloat = 1,
        label: str = "",
        style: Style = "thin",
    ) -> Self:
        """The points at Mahalanobis distance `radius` from the mean."""
        (xx, xy), (_, yy) = map(_span, covariance)
        # The Cholesky factor carries the unit circle onto the ellipse.
        spread = math.sqrt(max(xx, 0))
        lean = xy / spread if spread else 0
        first, second = complex(spread, lean), 1j * math.sqrt(max(yy - lean * lean, 0))
        centre, reach = point(mean), real(radius)
        run = [centre + reach * (at.real * first + at.imag * second) for at in UNIT_CIRCLE]
        return self._stroke(run, self._pen(style, label))

    def circle(
        self, centre: Pair, radius: SupportsFloat, *, label: str = "", style: Style = "thin"
    ) -> Self:
        """A circle, which looks like one in an `equal` plot."""
        return self.ellipse(centre, [(1, 0), (0, 1)], radius=radius, label=label, style=style)

    def rectangle(
        self, corner: Pair, opposite: Pair, *, label: str = "", style: Style = "thin"
    ) -> Self:
        """An upright rectangle, such as a Parzen window."""
        return self._stroke(
            Box(*_span(corner), *_span(opposite)).outline(), self._pen(style, label)
        )

    def shade(self, span: Pair, *, under: Function | None = None, label: str = "") -> Self:
        """Grey over a span of x, whose ends may be infinite: under a graph, or at full height."""
        ends = _span(span)
        # Areas with one label are one thing, such as a decision region in two pieces.
        same = (key.fill for key in self._keys if key.label == label and key.fill)
        fill = next(same, 0) or self._next(_SHADES)

        def draw(sheet: Sheet) -> None:
            if not (seen := overlap(ends, sheet.axes.x_span)):
                return
            if under is None:
                bottom, top = sheet.axes.y_span
                sheet.fill(Box(seen[0], top, seen[1], bottom).outline(), fill)
            else:
                sheet.fill([seen[0], *graph(under, seen, self._xs).run, seen[1]], fill)

        self._xs += ends
        self._key(Key(label, fill=fill))
        return self._add(draw)

    def bars(self, categories: Iterable[str], heights: Numbers, *, label: str = "") -> Self:
        """A bar for each category. Another call puts a second series beside the first."""
        series = dict(zip(categories, map(real, heights), strict=True))
        self._bars.append((series, self._bar_shade(series.values(), label)))
        return self

    def histogram(self, edges: Numbers, heights: Numbers, *, label: str = "") -> Self:
        """Touching bars between successive edges, of which there is one more than of heights."""
        xs, ys = list(map(real, edges)), list(map(real, heights))
        bins = zip(pairwise(xs), ys, strict=True)
        boxes, fill = [Box(a, y, b, 0) for (a, b), y in bins if y], self._bar_shade(ys, label)

        def draw(sheet: Sheet) -> None:
            for box in boxes:
                sheet.fill(box.outline(), fill, PENS["thin"])

        self._edges += xs
        return self._add(draw)

    def text(self, at: Pair, text: str) -> Self:
        """Words centred on a point, or next to it if something is drawn there."""
        centre = point(at)
        return self._add(lambda sheet: sheet.text(centre, text), [centre])

    def figure(self) -> Figure:
        """Lay the plot out."""
        barred = dict.fromkeys(name for series, _ in self._bars for name in series)
        categories = self._categories + [name for name in barred if name not in self._categories]
        x_span = self._x_span(len(categories))
        graphs = self._graphs(x_span)
        axes = self._axes(x_span, [y for traced, _ in graphs for y in traced.heights])
        if axes.x_span != x_span:
            graphs = self._graphs(axes.x_span)
        sheet = Sheet(axes)
        self._draw_bars(sheet, categories)
        for mark in self._marks:
            mark(sheet)
        for traced, pen in graphs:
            sheet.stroke(traced.run, pen)
        below = axes.draw_x(sheet.canvas, self._x_label, categories)
        if self._has_y_axis:
            counted = bool(self._counts) and not graphs and all(y % 1 == 0 for y in self._counts)
            axes.draw_y(sheet.canvas, self._y_label, whole=counted)
        sheet.legend(self._keys, below + 14)
        sheet.write_labels()
        return sheet.canvas.figure(self._alt)

    def _x_span(self, categories: int) -> Span:
        if self._x_range:
            return self._x_range
        if categories:
            return -0.6, categories - 0.4
        edges, xs = ([x for x in xs if math.isfinite(x)] for xs in (self._edges, self._xs))
        if edges and all(min(edges) <= x <= max(edges) for x in xs):
            return fit(edges)
        return fit(xs + edges, 0.08)

    def _graphs(self, x_span: Span) -> list[tuple[Graph, Pen]]:
        return [
            (graph(function, seen, self._xs), pen)
            for function, span, pen in self._curves
            if (seen := overlap(span, x_span))
        ]

    def _axes(self, x_span: Span, heights: list[float]) -> Axes:
        width, height = self._size[0] - 35, self._size[1] - 40
        if not self._has_y_axis:
            return Axes(x_span, (0, 1), width, 30)
        standing = bool(heights or self._counts)
        y_span = self._y_range or fit(self._ys + heights, 0.08, from_zero=standing)
        if not self._equal:
            return Axes(x_span, y_span, width, height)
        axes = Axes(x_span, y_span, width, height + 25)
        return axes.equalised(x_fixed=bool(self._x_range), y_fixed=bool(self._y_range))

    def _draw_bars(self, sheet: Sheet, categories: list[str]) -> None:
        slots = {name: slot for slot, name in enumerate(categories)}
        for index, (series, fill) in enumerate(self._bars):
            width = 0.7 / len(self._bars)
            for name, height in series.items():
                left = slots[name] - 0.35 + index * width
                sheet.fill(Box(left, height, left + width, 0).outline(), fill, PENS["thin"])

    def _add(self, mark: Callable[[Sheet], None], extent: Run = ()) -> Self:
        self._marks.append(mark)
        self._xs += [at.real for at in extent]
        self._ys += [at.imag for at in extent]
        self._has_y_axis |= bool(extent)
        return self

    def _stroke(self, run: Run, pen: Pen) -> Self:
        return self._add(lambda sheet: sheet.stroke(run, pen), run)

    def _next(self, choices: tuple[T, ...]) -> T:
        self._used[choices] += 1
        return choices[(self._used[choices] - 1) % len(choices)]

    def _key(self, key: Key) -> None:
        if key.label and key not in self._keys:
            self._keys.append(key)

    def _pen(self, style: Style | None, label: str) -> Pen:
        pen = PENS[style or self._next(_STYLES)]
        self._key(Key(label, pen))
        return pen

    def _marker(self, marker: Marker | None, label: str) -> Marker:
        marker = marker or self._next(_MARKERS)
        self._key(Key(label, NO_PEN, marker))
        return marker

    def _bar_shade(self, heights: Iterable[float], label: str) -> float:
        self._counts += heights
        self._ys += [0, *self._counts]
        self._has_y_axis = True
        fill = self._next(_BAR_SHADES)
        self._key(Key(label, fill=fill))
        return fill


def _span(ends: Pair) -> Span:
    low, high = ends
    return real(low), real(high)
