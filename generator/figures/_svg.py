"""A figure as SVG, for a page, a file or Typst."""

from html import escape

from pencilml.generator.figures._lettering import one_line, runs
from pencilml.generator.figures._scene import Circle, Figure, Path, Shape

# Typst bundles the first; browsers take the first that they have.
_FONTS = "'Libertinus Serif','Times New Roman',Times,serif"


def to_svg(figure: Figure) -> str:
    """A standalone SVG in the surrounding text's colour. It has no ids, so many fit on a page."""
    alt = escape(one_line(figure.alt))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{alt}"'
        f' width="{figure.width:g}pt" height="{figure.height:g}pt"'
        f' viewBox="0 0 {figure.width:g} {figure.height:g}" font-family="{_FONTS}"'
        f' fill="currentColor" stroke-linecap="round" stroke-linejoin="round">'
        f"<title>{alt}</title>{''.join(map(_element, figure.shapes))}</svg>"
    )


def _element(shape: Shape) -> str:
    if isinstance(shape, Path):
        steps = " ".join(map(str, shape.coordinates)) + ("Z" if shape.closed else "")
        paint = _paint(shape.width, shape.fill)
        if shape.dash:
            paint += f' stroke-dasharray="{" ".join(map(str, shape.dash))}"'
        if shape.ink < 1:
            paint += f' stroke-opacity="{shape.ink}"'
        return f'<path d="M{steps}"{paint}/>'
    if isinstance(shape, Circle):
        paint = _paint(shape.width, shape.fill)
        return f'<circle cx="{shape.x}" cy="{shape.y}" r="{shape.radius}"{paint}/>'
    text = "".join(
        f'<tspan font-style="italic">{run}</tspan>' if italic else escape(run)
        for run, italic in runs(shape.text)
    )
    return (
        f'<text x="{shape.x}" y="{shape.y}" font-size="{shape.size}"'
        f' text-anchor="{shape.anchor}">{text}</text>'
    )


def _paint(width: float, fill: float) -> str:
    inside = f' fill-opacity="{fill}"' if fill else ' fill="none"'
    return inside + (f' stroke="currentColor" stroke-width="{width}"' if width else "")
