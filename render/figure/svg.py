"""A figure as SVG, for a page or a file."""

from functools import lru_cache
from html import escape

from pencilml.render.figure.lettering import one_line, runs
from pencilml.render.figure.scene import TENTHS, Figure, Path

# The first is the font of the PDFs. Browsers take the first that they have.
_FONTS = "'Libertinus Serif','Times New Roman',Times,serif"


def to_svg(figure: Figure) -> str:
    """A standalone SVG in the surrounding text's colour. It has no ids, so many fit on a page."""
    alt = escape(one_line(figure.alt))
    elements = []
    if image := figure.image:
        elements.append(
            f'<image width="{figure.width * TENTHS}" height="{figure.height * TENTHS}"'
            f' href="data:image/{image.format};base64,{image.base64}"/>'
        )
    elements += map(_path, figure.paths)
    elements += [
        f'<circle cx="{x}" cy="{y}" r="{radius}"{_paint(width, fill)}/>'
        for x, y, radius, width, fill in figure.circles
    ]
    elements += [
        f'<text x="{x}" y="{y}" font-size="{size}" text-anchor="{anchor}">{_spans(text)}</text>'
        for x, y, text, size, anchor in figure.texts
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{alt}"'
        f' width="{figure.width}pt" height="{figure.height}pt"'
        f' viewBox="0 0 {figure.width * TENTHS} {figure.height * TENTHS}" font-family="{_FONTS}"'
        f' fill="currentColor" stroke-linecap="round" stroke-linejoin="round">'
        f"<title>{alt}</title>{''.join(elements)}</svg>"
    )


def _path(path: Path) -> str:
    paint = _paint(path.width, path.fill)
    if path.dash:
        paint += f' stroke-dasharray="{path.dash}"'
    if path.ink < 1:
        paint += f' stroke-opacity="{path.ink}"'
    return f'<path d="{path.outline}"{paint}/>'


def _paint(width: int, fill: float) -> str:
    inside = f' fill-opacity="{fill}"' if fill else ' fill="none"'
    return inside + (f' stroke="currentColor" stroke-width="{width}"' if width else "")


@lru_cache(maxsize=1024)
def _spans(text: str) -> str:
    return "".join(
        f'<tspan font-style="italic">{run}</tspan>' if italic else escape(run)
        for run, italic in runs(text)
    )
