"""PDF, by way of Typst."""

import json
import unicodedata
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pencilml.render.formula.typst import string
from pencilml.render.layout import (
    PAGE_SIZES,
    PRINTING_DIGITS,
    AnswerBox,
    Code,
    Layout,
    PageLayout,
    Rect,
    Stamp,
    in_digits,
)
from pencilml.render.outline import Outline
from pencilml.render.paging import paged
from pencilml.render.paper import Rendered
from pencilml.render.typesetter import compiler, compiler_of
from pencilml.render.typst_paper import source

_PAGES_AND_SPOTS = """(query(<page>).len(), query(<spot>).map(
  spot => { let at = spot.location().position(); (at.page, at.x.mm(), at.y.mm(), ..spot.value) }
))"""


def document(paper: Outline, stamp: Stamp | None = None) -> Rendered:
    paper = paged(paper)
    if stamp:
        return _with_codes(paper, stamp)
    return Rendered(_compile(source(paper))[0])


def _with_codes(paper: Outline, stamp: Stamp) -> Rendered:
    from pencilml.render.corner_codes import code_places, page_svg

    text = source(paper)
    digest = sha256(repr((_typst_version(), _template(), text, stamp)).encode()).digest()
    printing = in_digits(int.from_bytes(digest), PRINTING_DIGITS)
    breaks = sum(s.starts_page + sum(p.starts_page for p in s.parts) for s in paper.sections)
    drawn, count = 0, 1 + bool(paper.cover) + breaks
    while drawn < count:  # A long table may run over more pages than were planned.
        drawn = count
        codes = (Code(stamp.quiz, stamp.sitting, printing, at + 1, 0) for at in range(count))
        pictures = "".join(f"{string(page_svg(code, paper.size))}," for code in codes)
        pdf, (count, spots) = _compile(text, pictures, _PAGES_AND_SPOTS)
    pages = tuple(_page([s[1:] for s in spots if s[0] == at + 1]) for at in range(count))
    layout = Layout(printing, PAGE_SIZES[paper.size], code_places(paper.size), pages)
    return Rendered(pdf, layout=layout)


def _page(spots: list[Any]) -> PageLayout:
    boxes, fields = [], {}
    for x, y, label, entry, kind, width, height in spots:
        rect = Rect(round(x, 2), round(y, 2), width, height)
        if kind == "field":
            fields[label] = rect
        else:
            boxes.append(AnswerBox(label, entry, kind, rect))
    return PageLayout(tuple(boxes), fields)


def _compile(text: str, pictures: str = "", question: str = "") -> tuple[bytes, Any]:
    """The PDF, and what Typst answers to a question about it without laying it out again."""
    whole = f"{_template()}#typeset({string(text)},({pictures}))"
    # Typst answers only about a file. Other papers go the same way, to share its cache.
    with TemporaryDirectory() as folder:
        path = Path(folder, "paper.typ")
        path.write_bytes(whole.encode())
        typesetter = compiler_of(path)
        pdf = typesetter.compile(format="pdf", timestamp=0)
        assert isinstance(pdf, bytes)
        return pdf, question and json.loads(typesetter.eval(question))


@cache
def can_set(character: str) -> bool:
    if character.isascii() or unicodedata.category(character) in ("Zs", "Cf"):
        return True
    from typst import TypstError

    try:
        # The archival standard forbids the box that stands in for a missing glyph.
        text = f"#{string(character)}".encode()
        compiler().compile(text, format="pdf", pdf_standards=["a-2b"], timestamp=0)
    except TypstError:
        return False
    return True


@cache
def _typst_version() -> str:
    """Another may set the same source differently."""
    from importlib.metadata import version

    return version("typst")


@cache
def _template() -> str:
    return files(__package__).joinpath("paper.typ").read_text(encoding="utf-8")
