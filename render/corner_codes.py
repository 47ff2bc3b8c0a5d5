"""Draw the four QR codes of a page."""

import re
from functools import lru_cache

import segno

from pencilml.render.layout import PAGE_SIZES, Code, Rect

_MODULE, _SIDE = 0.5, 10.5
# Clear of what printers leave blank, which at the foot can be half an inch, and of a staple.
_FROM_SIDE, _FROM_TOP, _FROM_FOOT = 20, 11, 13
_DARK_RUN = re.compile(b"\x01+")


def code_places(size: str) -> tuple[Rect, ...]:
    width, height = PAGE_SIZES[size]
    right, low = round(width - _FROM_SIDE - _SIDE, 2), round(height - _FROM_FOOT - _SIDE, 2)
    corners = (_FROM_SIDE, _FROM_TOP), (right, _FROM_TOP), (right, low), (_FROM_SIDE, low)
    return tuple(Rect(x, y, _SIDE, _SIDE) for x, y in corners)


def page_svg(code: Code, size: str) -> str:
    """As large as the page."""
    width, height = PAGE_SIZES[size]
    paths = "".join(
        f"<path transform='translate({x} {y}) scale({_MODULE})' "
        f"d='{_outline(code._replace(corner=corner).text)}'/>"
        for corner, (x, y, _, _) in enumerate(code_places(size))
    )
    return f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}'>{paths}</svg>"


def _outline(text: str) -> str:
    # Trying all eight masks for the best would take most of the time.
    matrix = segno.make_qr(text, error="M", version=1, mask=2, boost_error=False).matrix
    return "".join(_row(y, bytes(modules)) for y, modules in enumerate(matrix))


@lru_cache(maxsize=1024)
def _row(y: int, modules: bytes) -> str:
    """A sheet's codes differ only in their last characters, so they share most rows."""
    runs = _DARK_RUN.finditer(modules)
    return "".join(f"M{run.start()} {y}H{run.end()}v1H{run.start()}z" for run in runs)
