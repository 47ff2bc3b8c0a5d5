"""From a corner code back to the page that it was printed on. Lengths are millimetres."""

import hmac
from collections.abc import Mapping
from typing import Any, NamedTuple

from pencilml._quiz.built import BuiltQuiz, labels_of
from pencilml._quiz.issued import Issued
from pencilml._storage.quiz import Sitting
from pencilml.render.layout import QUIZ_DIGITS, BoxKind, Code, Layout, Rect, Stamp, in_digits


class PrintedBox(NamedTuple):
    label: str
    """As it was printed. The problems may have moved or been reissued since."""
    entry: int
    """From 1: row by row, or the position of a tick's option."""
    kind: BoxKind
    rect: Rect
    problem: str
    draw: int
    part: str
    option: str | None
    """For a tick, the label to answer with."""


class PrintedPage(NamedTuple):
    sitting: Sitting
    """As it is now: it may have been given to a person, replaced or dropped."""
    printing: str
    page: int
    pages: int
    """Of this printing."""
    size: tuple[float, float]
    codes: tuple[Rect, ...]
    """By `Code.corner`."""
    boxes: tuple[PrintedBox, ...]
    fields: Mapping[str, Rect]


class UnknownPageError(LookupError):
    """The message says what the page is instead."""


class ForeignPageError(UnknownPageError):
    """The code is not one of this quiz's."""


def page_for(built: BuiltQuiz, text: str) -> tuple[PrintedPage, int]:
    """The page that carries a QR code with this text, and the corner that the code is in."""
    if not (code := Code.read(text)):
        raise ForeignPageError("the code is not one of PencilML's")
    if code.quiz != _quiz_tag(built.secret):
        raise ForeignPageError("the page is of another quiz")
    with built.reading():
        sitting = built.store.sittings.numbered(code.sitting)
    if not sitting:
        raise UnknownPageError("the page is of a paper that this folder does not have, or withdrew")
    pages = pages_of(built, sitting, code.printing)
    if not 1 <= code.page <= len(pages):
        raise UnknownPageError("the page was printed from another copy of this quiz's folder")
    return pages[code.page - 1], code.corner


def pages_of(built: BuiltQuiz, sitting: Sitting, printing: str) -> list[PrintedPage]:
    """Empty if there is no such printing."""
    with built.reading():
        stored = built.store.printings.layout(sitting.number, printing)
    if not stored:
        return []
    layout, pages = Layout.from_data(stored["layout"]), []
    for number, (boxes, fields) in enumerate(layout.pages, 1):
        printed = []
        for box in boxes:
            problem, draw, part, options = stored["parts"][box.label]
            option = options[box.entry - 1] if box.kind == "tick" else None
            printed.append(PrintedBox(*box, problem, draw, part, option))
        whole = len(layout.pages), layout.size, layout.codes
        pages.append(PrintedPage(sitting, printing, number, *whole, tuple(printed), fields))
    return pages


def stamp_for(secret: str, sitting: Sitting, draws: Mapping[str, int]) -> Stamp:
    return Stamp(_quiz_tag(secret), sitting.number, repr(draws))


def stored_layout(layout: Layout, issued: Mapping[str, Issued], draws: Mapping[str, int]) -> Any:
    """What `pages_of` reads."""
    questions = (question for problem in issued.values() for question in problem.view.questions)
    parts = {
        label: [problem, draws[problem], part, list(question.options)]
        for (label, (problem, part)), question in zip(
            labels_of(issued).items(), questions, strict=True
        )
    }
    return {"layout": layout, "parts": parts}


def _quiz_tag(secret: str) -> str:
    """The secret cannot be found from it."""
    digest = hmac.digest(secret.encode(), b"corner codes", "sha256")
    return in_digits(int.from_bytes(digest), QUIZ_DIGITS)
