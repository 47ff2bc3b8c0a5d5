"""What a scanner needs of a printed sheet: its corner codes, and where its boxes are.

Lengths are millimetres from the page's top left corner. Printed codes must be read for ever.
"""

import re
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

BoxKind = Literal["number", "text", "tick", "written"]

PAGE_SIZES = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
_DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUV"
_CODE = re.compile(r"PM1([0-9A-V]{4})([0-9A-V]{4})([0-9A-V]{6})([0-9A-V]{2})([0-3])")
QUIZ_DIGITS, PRINTING_DIGITS = 4, 6


class Code(NamedTuple):
    """What one corner says, in the twenty characters that the smallest QR code holds.

    >>> Code("K3F0", 33, "9QA1CC", 2, 3).text
    'PM1K3F000119QA1CC023'
    >>> Code.read("PM1K3F000119QA1CC023").sitting
    33
    """

    quiz: str
    sitting: int
    printing: str
    """A digest of what was printed, since an edit may move the boxes."""
    page: int
    corner: int
    """Clockwise, with 0 at the top left."""

    @property
    def text(self) -> str:
        sitting, page = in_digits(self.sitting, 4), in_digits(self.page, 2)
        return f"PM1{self.quiz}{sitting}{self.printing}{page}{self.corner}"

    @classmethod
    def read(cls, text: str) -> "Code | None":
        if not (found := _CODE.fullmatch(text)):
            return None
        quiz, sitting, printing, page, corner = found.groups()
        return cls(quiz, int(sitting, 32), printing, int(page, 32), int(corner))


def in_digits(number: int, count: int) -> str:
    """Its last digits in base 32."""
    return "".join(_DIGITS[number >> 5 * place & 31] for place in reversed(range(count)))


class Stamp(NamedTuple):
    """Whose codes a sheet is to carry."""

    quiz: str
    sitting: int
    contents: str
    """Tells two printings apart that look the same but are answered apart. It is not printed."""


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class AnswerBox(NamedTuple):
    label: str
    entry: int
    """From 1: row by row, or the position of a tick's option."""
    kind: BoxKind
    rect: Rect
    """Along the middle of its frame."""


class PageLayout(NamedTuple):
    boxes: tuple[AnswerBox, ...]
    fields: Mapping[str, Rect]
    """Where the student writes their "name", "id" or "signature"."""


class Layout(NamedTuple):
    printing: str
    size: tuple[float, float]
    codes: tuple[Rect, ...]
    """By corner, the same on every page, and without the white around them."""
    pages: tuple[PageLayout, ...]

    @classmethod
    def from_data(cls, data: Any) -> "Layout":
        """From the lists that JSON makes of one."""
        printing, (width, height), codes, pages = data
        laid_out = (
            PageLayout(
                tuple(AnswerBox(label, at, kind, Rect(*rect)) for label, at, kind, rect in boxes),
                {name: Rect(*rect) for name, rect in fields.items()},
            )
            for boxes, fields in pages
        )
        return cls(printing, (width, height), tuple(map(Rect._make, codes)), tuple(laid_out))
