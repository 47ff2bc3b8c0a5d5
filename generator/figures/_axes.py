"""A plot's ranges, ticks and axes, and the map from its data to the canvas."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from pencilml.generator.figures._canvas import PENS, Canvas
from pencilml.generator.figures._geometry import Box, Run
from pencilml.generator.figures._tracing import Span
from pencilml.render.figure.lettering import SMALL, text_width

Tick = tuple[float, str]

_LARGEST, _SMALLEST = 1e300, 1e-290
_TICK_LENGTH = 3


def fit(values: Iterable[float], padding: float = 0, *, from_zero: bool = False) -> Span:
    """A span that holds the values and is wide enough to compute with.

    With `from_zero`, values that are never negative and come near zero stand on the axis.
    """
    usable = [value for value in values if abs(value) <= _LARGEST] or [0, 1]
    low, high = min(usable), max(usable)
    size = max(-low, high)
    if high - low < max(size * 1e-9, _SMALLEST):
        reach = size / 2 if size > _SMALLEST else 1
        low, high = low - reach, high + reach
    margin = padding * (high - low)
    return 0 if from_zero and 0 <= low <= high / 3 else low - margin, high + margin


def ticks(span: Span, most: float, *, whole: bool = False) -> list[Tick]:
    """The multiples in the span of the least step, 1, 2 or 5 times 10ⁿ, that makes `most` gaps."""
    low, high = span
    least = max((high - low) / most, 1 if whole else 0)
    power = math.floor(math.log10(least))
    factor = next(factor for factor in (1, 2, 5, 10) if factor * 10.0**power >= least * 0.999)
    step = factor * 10.0**power
    counts = range(math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6) + 1)
    return [(count * step, _numeral(count * factor, power)) for count in counts]


@lru_cache(maxsize=1024)
def _numeral(multiple: int, power: int) -> str:
    value = float(f"{multiple}e{power}")
    digits, _, exponent = f"{value:.12g}".partition("e")
    if abs(value) >= 1e6 and not exponent:
        digits, _, exponent = f"{value:.11e}".partition("e")
        digits = digits.rstrip("0").rstrip(".")
    return (f"{digits}e{int(exponent)}" if exponent else digits).replace("-", "−")


@dataclass(frozen=True)
class Axes:
    """The data area: `width` by `height` points, with its top left corner at the origin."""

    x_span: Span
    y_span: Span
    width: float
    height: float

    @cached_property
    def box(self) -> Box:
        """The data area, with a hair's slack so that rounding clips nothing on its edge."""
        return Box(0, 0, self.width, self.height).widened(0.01, 0.01)

    def place(self, run: Run) -> list[complex]:
        (left, right), (bottom, top) = self.x_span, self.y_span
        across, down = self.width / (right - left), self.height / (top - bottom)
        return [complex((at.real - left) * across, (top - at.imag) * down) for at in run]

    def across(self, x: float) -> float:
        left, right = self.x_span
        return (x - left) * (self.width / (right - left))

    def down(self, y: float) -> float:
        bottom, top = self.y_span
        return (top - y) * (self.height / (top - bottom))

    def equalised(self, *, x_fixed: bool, y_fixed: bool) -> "Axes":
        """One scale for both axes: a fitted span grows, and the area shrinks to a fixed one."""
        x_extent, y_extent = (high - low for low, high in (self.x_span, self.y_span))
        scale = min(self.width / x_extent, self.height / y_extent)
        width = max(x_extent * scale, 40 if x_fixed else min(self.width, 1.3 * self.height))
        height = max(y_extent * scale, 40 if y_fixed else 0.7 * self.height)
        x_span, y_span = _grown(self.x_span, width / scale), _grown(self.y_span, height / scale)
        return Axes(x_span, y_span, width, height)

    def draw_x(self, canvas: Canvas, label: str, categories: Sequence[str]) -> float:
        """Draw the x axis, and return how far down its last line of text is."""
        corner = complex(0, self.height)
        canvas.path([corner, corner + self.width], PENS["thin"])
        marks: list[Tick] = list(enumerate(categories))
        marks = marks or ticks(self.x_span, max(4, self.width / 26))
        widest = max((text_width(text, SMALL) for _, text in marks), default=0)
        gap = self.across(marks[1][0]) - self.across(marks[0][0]) if marks[1:] else self.width
        # Crowded numbers are thinned out. Every category needs its name, so those take more rows.
        stride = math.ceil((widest + 4) / gap)
        rows = min(stride, 4) if categories else 1
        for index, (x, text) in enumerate(marks[:: math.ceil(stride / rows)]):
            foot, drop = corner + self.across(x), 10 * (index % rows)
            canvas.tick(foot, (_TICK_LENGTH + drop) * 1j, PENS["faint" if drop else "thin"])
            canvas.text(foot + (9.5 + drop) * 1j, text, SMALL)
        below = self.height + 10 * rows + (11 if label else 0)
        canvas.text(complex(self.width / 2, below), label)
        return below

    def draw_y(self, canvas: Canvas, label: str, *, whole: bool) -> None:
        canvas.path([0j, complex(0, self.height)], PENS["thin"])
        for y, text in ticks(self.y_span, max(3, self.height / 19), whole=whole):
            foot = complex(0, self.down(y))
            canvas.tick(foot, -_TICK_LENGTH, PENS["thin"])
            canvas.text(foot - 5.5, text, SMALL, "end")
        canvas.text(complex(-min(text_width(label, SMALL) / 2, 18), -11), label, anchor="start")


def _grown(span: Span, extent: float) -> Span:
    middle = (span[0] + span[1]) / 2
    return middle - extent / 2, middle + extent / 2
