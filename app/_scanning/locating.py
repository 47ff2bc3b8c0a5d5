"""Find a page's corner codes, and by them set it upright and at its printed size."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import zxingcpp
from numpy.typing import NDArray
from PIL import Image, ImageFilter, ImageOps

from pencilml._scanning.ink import PER_MM, evenly_lit
from pencilml.render.layout import Code, Rect

Points = NDArray[np.float64]

_REACH = 30
"""Millimetres around the place where a code should be."""


def find_codes(image: Image.Image, per_mm: float | None = None) -> dict[str, Points]:
    """By each QR code's text, its corners, clockwise from its own top left.

    Told the image's scale, it looks thoroughly.
    """
    found: dict[str, Points] = {}
    for version in _versions(image, per_mm) if per_mm else [image]:
        for code in zxingcpp.read_barcodes(
            version, zxingcpp.BarcodeFormat.QRCode, try_invert=False
        ):
            at = code.position
            corners = at.top_left, at.top_right, at.bottom_right, at.bottom_left
            points = np.array([(corner.x, corner.y) for corner in corners], float)
            found.setdefault(code.text, points * image.width / version.width)
        if any(map(Code.read, found)):
            break
    return found


def code_near(image: Image.Image, lacking: Rect, codes: Mapping[Rect, Points]) -> dict[str, Points]:
    """A thorough look at where the other codes say that one more should be."""
    printed, seen = np.concatenate(list(map(_corners, codes))), np.concatenate(list(codes.values()))
    matrix = _similarity(printed, seen)
    middle, reach = (
        matrix[:2] @ [*_corners(lacking).mean(axis=0), 1],
        _REACH * np.hypot(*matrix[0, :2]),
    )
    (left, top), (right, bottom) = np.clip([middle - reach, middle + reach], 0, image.size).astype(
        int
    )
    if min(right - left, bottom - top) < 40:
        return {}
    found = find_codes(image.crop((left, top, right, bottom)), reach / _REACH)
    return {text: points + np.array([left, top]) for text, points in found.items()}


def _versions(image: Image.Image, per_mm: float) -> Iterator[Image.Image]:
    """Against faintness and shadows, dithering and noise, and too few pixels."""
    even = ImageOps.autocontrast(
        evenly_lit(image.filter(ImageFilter.BoxBlur(0.5)), per_mm), (0.2, 20)
    )
    yield even
    yield even.filter(ImageFilter.GaussianBlur(1.2))
    larger = even.resize((image.width * 3 // 2, image.height * 3 // 2), Image.Resampling.BICUBIC)
    yield larger.filter(ImageFilter.UnsharpMask(3, 120, 0))


def upright(
    image: Image.Image, size: tuple[float, float], codes: Mapping[Rect, Points]
) -> tuple[Image.Image, float]:
    """From where each code was printed and is seen. Also by how many millimetres they disagree."""
    printed = np.concatenate([_corners(rect) for rect in codes]) * PER_MM
    seen = np.concatenate(list(codes.values()))
    matrix = _perspective(printed, seen) if len(codes) > 2 else _similarity(printed, seen)
    back = np.c_[seen, np.ones(len(seen))] @ np.linalg.pinv(matrix).T
    misfit = np.abs(back[:, :2] / back[:, 2:] - printed).max() / PER_MM
    page = image.transform(
        in_pixels(size),
        Image.Transform.PERSPECTIVE,
        tuple(matrix.flat[:8]),
        Image.Resampling.BILINEAR,
        fillcolor=255,
    )
    return page, float(misfit)


def in_pixels(size: tuple[float, float]) -> tuple[int, int]:
    return round(size[0] * PER_MM), round(size[1] * PER_MM)


def _corners(rect: Rect) -> Points:
    x, y, width, height = rect
    return np.array([(x, y), (x + width, y), (x + width, y + height), (x, y + height)])


def _perspective(source: Points, target: Points) -> NDArray[Any]:
    """The homography of least squares, by the direct linear transformation."""
    rows = []
    for (x, y), (u, v) in zip(source, target, strict=True):
        rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    return np.append(np.linalg.lstsq(rows, target.ravel(), rcond=None)[0], 1).reshape(3, 3)


def _similarity(source: Points, target: Points) -> NDArray[Any]:
    """Two codes are too nearly in a line to tell more than a turn, a scale and a shift."""
    a, b = np.polyfit(source @ [1, 1j], target @ [1, 1j], 1)
    return np.array([[a.real, -a.imag, b.real], [a.imag, a.real, b.imag], [0, 0, 1]])
