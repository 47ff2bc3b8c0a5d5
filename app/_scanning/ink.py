"""Tell ink from paper, and what was written in a box from its printed frame."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from pencilml._storage.quiz.scans import State
from pencilml.render.layout import Rect

PER_MM = 8
"""Pixels of an upright page."""

Darkness = NDArray[np.floating[Any]]
"""0 for paper and 1 for print."""
Mask = NDArray[np.bool_]

_FAINTEST = 0.1
"""Anything fainter may be the other side showing through."""
_SEARCH = 3 * PER_MM
"""A staple or a curl moves a box by up to 2 mm from where the codes put it."""
_TILT = 4
_AROUND = 7 * PER_MM
_DUST = PER_MM
_TOUCHING = np.ones((3, 3))


class Read(NamedTuple):
    text: str
    state: State
    doubt: str = ""


BLANK = Read("", "blank")


def doubtful(text: str, why: str) -> Read:
    return Read(text, "doubtful", why)


def scale_of(page: Image.Image) -> float:
    """Roughly, its pixels to a millimetre."""
    return max(page.size) / 297


def evenly_lit(image: Image.Image, per_mm: float) -> Image.Image:
    """With white paper, whatever its shade and the shadows on it. No ink is 15 mm thick."""
    coarse = np.asarray(image.reduce(max(round(per_mm), 1)))
    lit = Image.fromarray(ndimage.grey_closing(coarse, 15).clip(1))
    paper = np.asarray(lit.resize(image.size, Image.Resampling.BILINEAR))
    even = np.minimum(np.asarray(image), paper) * np.float32(255.5)
    even /= paper
    return Image.fromarray(even.astype(np.uint8))


def is_blank_page(image: Image.Image) -> bool:
    """But for dust, what shows through, and the holes and shadows near its edges."""
    small = image.reduce(max(round(max(image.size) / 800), 1))
    small = evenly_lit(small, scale_of(small))
    edge = round(0.08 * min(small.size))
    inner = np.asarray(small, np.float32)[edge : -edge or None, edge : -edge or None]
    marks = ndimage.find_objects(label(inner < 0.88 * np.median(inner))[0])
    sizes = [extent(mark) / scale_of(small) for mark in marks]
    return sum(size for size in sizes if size > 2) < 6


def label(mask: Mask) -> tuple[NDArray[np.int32], int]:
    labels, count = ndimage.label(mask, _TOUCHING)
    return labels, count


def extent(where: Sequence[slice]) -> int:
    return int(max(side.stop - side.start for side in where))


def strokes_in(mask: Mask) -> Mask:
    """Without dust."""
    if not mask.any():
        return mask
    labels, _ = label(mask)
    is_stroke = [False, *(extent(where) > _DUST for where in ndimage.find_objects(labels))]
    return np.array(is_stroke)[labels]


def window(rect: Rect, across: float = 0, down: float = 0) -> tuple[slice, slice]:
    """The pixels of a rectangle, with so many millimetres more on each side."""
    x, y, width, height = rect
    top, bottom, left, right = (
        max(round(length * PER_MM), 0)
        for length in (y - down, y + height + down, x - across, x + width + across)
    )
    return slice(top, bottom), slice(left, right)


class BoxInk(NamedTuple):
    """One box and a little around it."""

    darkness: Darkness
    depth: Darkness
    """Pixels from the frame's ink: positive inside, negative outside, and 0 on it."""
    faintest: float
    """The least darkness that counts as ink."""
    has_frame: bool
    inside: Mask
    """Anything darker than the paper, without what clings to the frame."""
    is_free: Mask
    """Outside, and clear of other boxes."""

    def outside(self, millimetres: float) -> Mask:
        near = self.is_free & (self.depth < -1) & (self.depth > -millimetres * PER_MM)
        return strokes_in(near & (self.darkness > 1.5 * self.faintest))

    @property
    def is_empty(self) -> bool:
        """A few specks are dust. Many are what a black-and-white scan leaves of pencil."""
        marks = ndimage.find_objects(label(self.inside)[0])
        patches = max(np.count_nonzero(self.depth > 0) / (25 * PER_MM) ** 2, 1)
        return len(marks) <= 4 * patches and all(extent(mark) <= _DUST for mark in marks)


class Sheet:
    """An upright page."""

    def __init__(self, page: Image.Image, codes: Iterable[Rect]) -> None:
        pixels = np.asarray(evenly_lit(page, PER_MM))
        paper = float(np.median(pixels[::7, ::7]))
        black = min((np.percentile(pixels[window(code)], 15) for code in codes), default=0)
        levels = (paper - np.arange(256, dtype=np.float32)) / max(paper - black, 30)
        self._pixels, self._levels = pixels, levels.astype(np.float32)
        self.picture = Image.fromarray(pixels).point(
            (255 - 255 * levels.clip(0, 1)).astype(int).tolist()
        )
        # Grain and dithering are smoothed for as long as they could pass for ink.
        for self._blur in (0.6, 1.0, 1.5):
            self.faintest = max(_FAINTEST, 5 * self._grain())
            if self.faintest < 1.5 * _FAINTEST:
                break

    def smooth(self, where: tuple[slice, slice]) -> Darkness:
        return self._smoothed(self._pixels[where])

    def _smoothed(self, pixels: NDArray[np.uint8]) -> Darkness:
        darkness = self._levels[pixels]
        return np.asarray(
            ndimage.gaussian_filter(darkness, self._blur, truncate=2.5, axes=(-2, -1))
        )

    def _grain(self) -> float:
        """The spread of the paper's shade, in patches of which many are bare."""
        height, width = self._pixels.shape
        spots = [(height * row // 9, width * at // 7) for row in range(1, 9) for at in range(1, 7)]
        patches = np.array([self._pixels[y - 16 : y + 16, x - 16 : x + 16] for y, x in spots])
        return float(np.percentile(self._smoothed(patches).std(axis=(1, 2)), 30))

    def box(self, rect: Rect, others: Iterable[Rect]) -> BoxInk:
        where = window(rect, _AROUND / PER_MM, _AROUND / PER_MM)
        darkness, origin = self.smooth(where), np.array([side.start for side in where])
        lines = np.minimum(darkness / (4 * self.faintest), 1) + 0.2 * darkness
        corner = np.array([rect.y, rect.x]) * PER_MM - origin - 0.5
        size = np.array([rect.height, rect.width]) * PER_MM
        shift = _shift(lines, corner.round().astype(int), size.round().astype(int))
        (top, left), (bottom, right) = corner + shift, corner + shift + size
        ink = darkness > self.faintest
        edges = [
            _edge(lines, ink, top, left, right, 1),
            _edge(lines, ink, bottom, left, right, -1),
            *(_edge(lines.T, ink.T, x, top, bottom, way) for x, way in ((left, 1), (right, -1))),
        ]
        (a, b, c, d), shares, widths = zip(*edges, strict=True)
        middle = np.minimum(np.minimum(a, b), np.minimum(c, d).T)
        depth = np.sign(middle) * np.maximum(np.abs(middle) - np.median(widths), 0)
        is_free = depth < 0
        dy, dx = (shift - origin) / PER_MM
        for other in others:
            is_free[window(other._replace(x=other.x + dx, y=other.y + dy), 0.9, 0.9)] = False
        has_frame = bool(np.mean(shares) > 0.6 and min(shares) > 0.3)
        labels, count = label(ink & (depth > 0))
        is_loose = np.bincount(labels[ink & (depth > 1.5)], minlength=count + 1) > 0
        return BoxInk(darkness, depth, self.faintest, has_frame, is_loose[labels], is_free)


def _shift(lines: Darkness, corner: NDArray[Any], size: NDArray[Any]) -> NDArray[Any]:
    """Down and across, to where all four sides lie on ink."""
    (height, width), steps = size, np.arange(-_SEARCH, _SEARCH + 1)
    y = (corner[0] + steps).clip(0, lines.shape[0] - height - 1)[:, None]
    x = (corner[1] + steps).clip(0, lines.shape[1] - width - 1)[None, :]
    across = ndimage.maximum_filter1d(lines, 3, axis=0).cumsum(axis=1)
    down = ndimage.maximum_filter1d(lines, 3, axis=1).cumsum(axis=0)
    sides = np.array(
        [(across[at, x + width] - across[at, x]) / width for at in (y, y + height)]
        + [(down[y + height, at] - down[y, at]) / height for at in (x, x + width)]
    )
    score = sides.mean(axis=0) + sides.min(axis=0) - 0.004 * np.hypot(steps[:, None], steps)
    return steps[list(np.unravel_index(score.argmax(), score.shape))]


def _edge(
    lines: Darkness, ink: Mask, row: float, start: float, end: float, inwards: int
) -> tuple[Darkness, float, float]:
    """Each pixel's distance from a side that may be tilted, the share there, and its half width."""
    reach = _TILT if end - start > 20 * PER_MM else 2
    along, ends = np.linspace(0, 1, 32), np.linspace(-reach, reach, 3 * reach + 1)
    first, last = (grid.reshape(-1, 1) for grid in np.meshgrid(ends, ends))
    rows, columns = row + first + (last - first) * along, start + (end - start) * along
    samples = ndimage.map_coordinates(lines, np.broadcast_arrays(rows, columns), order=1)
    best = (samples.mean(axis=1) - 0.005 * (abs(first) + abs(last)).ravel()).argmax()
    beside = (rows[best] - inwards * np.arange(6)[:, None]).round().astype(int)
    inked = ink[beside.clip(0, len(ink) - 1), columns.astype(int).clip(0, ink.shape[1] - 1)]
    width = 1 + np.count_nonzero(inked.mean(axis=1)[1:].round().cumprod())
    slope = (last[best] - first[best]) / (end - start)
    line = row + first[best] + slope * (np.arange(ink.shape[1]) - start)
    distance = inwards * (np.arange(len(ink), dtype="f4")[:, None] - line.astype("f4"))
    return distance, float(inked[:2].any(axis=0).mean()), width + 0.5
