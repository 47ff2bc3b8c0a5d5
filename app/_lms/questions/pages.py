"""What the platforms' files and the preview share: an item as HTML, its figures, its numbers."""

from collections.abc import Callable, Mapping
from decimal import ROUND_UP, Context, Decimal
from functools import lru_cache
from hashlib import sha256
from typing import Literal
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from pencilml._lms.questions.model import Asked, Box, Item, Window
from pencilml.render import to_html, typesetter
from pencilml.render.figure import Figure, to_svg
from pencilml.render.formula.typst import string

ROUNDING = "Carry four significant figures in your working, and answer with at least three."
_CELL = '<td style="padding:0.2em 0.4em">{}</td>'


class Prose:
    """Turns Markdown into HTML. With a base URL, figures become files to send along."""

    def __init__(self, base: str | None = None) -> None:
        self.base = base
        self.files: dict[str, bytes] = {}

    def block(self, markdown: str, figures: Mapping[str, Figure] | None = None) -> str:
        math: Literal["mathml", "tex"] = "mathml" if self.base is None else "tex"
        return to_html(markdown, figures or {}, math, None if self.base is None else self._link)

    def line(self, markdown: str) -> str:
        html = self.block(markdown)
        return html.removeprefix("<p>").removesuffix("</p>") if html.count("<p>") == 1 else html

    def _link(self, _name: str, figure: Figure) -> str:
        # A figure's own name, or its version's, could tell a student something.
        svg = to_svg(figure)
        ending, content = ("png", _png(svg)) if typesetter.is_installed() else ("svg", svg.encode())
        name = f"{sha256(svg.encode()).hexdigest()[:16]}.{ending}"
        self.files[name] = content
        return f"{self.base}/{name}"


@lru_cache(maxsize=256)
def _png(svg: str) -> bytes:
    """Neither platform can be relied on to show SVG. White stays readable in a dark theme."""
    page = "#set page(width: auto, height: auto, margin: 4pt, fill: white)"
    source = f'{page}\n#image(bytes({string(svg)}), format: "svg")'
    png = typesetter.compiler().compile(source.encode(), format="png", ppi=120)
    assert isinstance(png, bytes)
    return png


def question_html(item: Item, prose: Prose, gap: Callable[[Asked, Box], str] | None = None) -> str:
    """Without `gap`, the platform puts the one box after the text."""
    blocks = [f"<p><small>Version {item.code}</small></p>"]
    blocks.append(prose.block(item.statement, item.figures))
    for part in item.parts:
        label = part.label and f"**({part.label})** "
        blocks.append(prose.block(label + part.prompt, item.figures))
        blocks.append(f"<p><em>{prose.line(part.form.instruction)}</em></p>")
        if gap:
            blocks.append(_boxes(part, [gap(part, box) for box in part.form.boxes]))
    if any(box.right for part in item.parts for box in part.form.boxes):
        blocks.append(f"<p><small>{ROUNDING}</small></p>")
    return "\n".join(blocks)


def _boxes(part: Asked, gaps: list[str]) -> str:
    if width := part.form.columns:
        rows = (
            "".join(map(_CELL.format, gaps[at : at + width])) for at in range(0, len(gaps), width)
        )
        return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"
    names = (box.name and f"{box.name.capitalize()}: " for box in part.form.boxes)
    return "".join(f"<div>{name}{gap}</div>" for name, gap in zip(names, gaps, strict=True))


def decimals(window: Window) -> tuple[Decimal, Decimal]:
    """A short value and tolerance whose window covers this one."""
    if not window.tolerance:
        return Decimal(f"{window.value + 0.0:.16g}"), Decimal(0)
    value = Decimal(f"{window.value + 0.0:.10g}")
    needed = Decimal(f"{window.tolerance:.12g}") + abs(value - Decimal(repr(window.value)))
    return value, Context(prec=6, rounding=ROUND_UP).normalize(needed)


def written(number: Decimal) -> str:
    """Without an exponent, unless the zeros would overrun a platform's field."""
    return f"{number:f}" if abs(number.adjusted()) < 20 else f"{number:e}"


def add(parent: Element, path: str, text: str | None = None, /, **attributes: str) -> Element:
    """Nested new elements, as in "name/text". The last gets the text and the attributes."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = text
    parent.attrib.update(attributes)
    return parent


def xml_bytes(root: Element) -> bytes:
    indent(root)
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, "unicode").encode() + b"\n"
