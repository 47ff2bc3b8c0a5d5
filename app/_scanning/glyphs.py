"""Cut a line of writing into characters, by their shapes and places alone.

This is a second opinion beside the model's, which reads through a strike-out and may overlook a
point or a sign.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from pencilml._scanning.ink import PER_MM, Mask, label

DIGIT, POINT, COMMA, MINUS, ODD = "d", ".", ",", "-", "?"


class Glyph(NamedTuple):
    top: int
    bottom: int
    left: int
    right: int
    pieces: tuple[int, ...]
    """Their labels."""
    role: str = ODD

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def where(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def overlap(self, other: "Glyph") -> int:
        """Across. It is negative for a gap."""
        return min(self.right, other.right) - max(self.left, other.left)


def joined(glyphs: Sequence[Glyph]) -> Glyph:
    tops, bottoms, lefts, rights, pieces, _ = zip(*glyphs, strict=True)
    return Glyph(min(tops), max(bottoms), min(lefts), max(rights), sum(pieces, ()))


class Line:
    def __init__(self, ink: Mask) -> None:
        self._labels, _ = label(ink)
        self.pieces = {
            at: Glyph(rows.start, rows.stop, columns.start, columns.stop, (at,))
            for at, (rows, columns) in enumerate(ndimage.find_objects(self._labels), 1)
        }
        pieces = list(self.pieces.values())
        tallest = max(piece.height for piece in pieces)
        self._tall = [piece for piece in pieces if piece.height >= 0.62 * tallest]
        self.height = float(np.median([piece.height for piece in self._tall]))
        pieces = [piece for piece in pieces if not self._is_dust(piece)]
        marks = [p._replace(role=role) for p in pieces if (role := self._as_separator(p))]
        taken = {mark.pieces for mark in marks}
        rest = self._gathered([piece for piece in pieces if piece.pieces not in taken])
        marks += [glyph._replace(role=self._role(glyph)) for glyph in rest]
        self.glyphs = sorted(marks, key=lambda glyph: glyph.left + glyph.right)
        self.digits = [glyph for glyph in self.glyphs if glyph.role == DIGIT]
        self.pattern = "".join(glyph.role for glyph in self.glyphs)
        """Such as "-d.dd"."""

    def ink_of(self, glyph: Glyph) -> Mask:
        is_own = np.zeros(len(self.pieces) + 1, bool)
        is_own[list(glyph.pieces)] = True
        return is_own[self._labels[glyph.where]]

    def _levels(self, glyph: Glyph) -> tuple[float, float]:
        """Of its top and bottom: 0 at the top of the nearest characters, and 1 at their foot."""
        others = [tall for tall in self._tall if tall.pieces[0] not in glyph.pieces] or self._tall
        near = sorted(others, key=glyph.overlap)[-2:]
        top, bottom = np.mean([(tall.top, tall.bottom) for tall in near], axis=0)
        return (glyph.top - top) / (bottom - top), (glyph.bottom - top) / (bottom - top)

    def _is_dust(self, piece: Glyph) -> bool:
        if max(piece.height, piece.width) > min(PER_MM, 0.3 * self.height):
            return False
        top, bottom = self._levels(piece)
        is_far = max(map(piece.overlap, self._tall)) < -1.5 * self.height
        return is_far or bottom < 0.25 or top > 1.35

    def _as_separator(self, piece: Glyph) -> str | None:
        top, bottom = self._levels(piece)
        if top < 0.55 or bottom < 0.72 or piece.width > 0.45 * self.height:
            return None
        if piece.width > 1.5 * piece.height and (bottom < 0.85 or piece.width > 0.3 * self.height):
            return None
        is_long = piece.height > 1.4 * piece.width and piece.height > 0.22 * self.height
        return COMMA if is_long or piece.height > 0.35 * self.height else POINT

    def _gathered(self, pieces: Sequence[Glyph]) -> list[Glyph]:
        """Strokes above one another are one character, as is a 5 with its loose bar."""
        glyphs: list[Glyph] = []
        for piece in sorted(pieces, key=lambda piece: piece.left):
            if glyphs and self._belong_together(glyphs[-1], piece):
                glyphs[-1] = joined([glyphs[-1], piece])
            else:
                glyphs.append(piece)
        return glyphs

    def _belong_together(self, first: Glyph, second: Glyph) -> bool:
        overlap = first.overlap(second)
        is_bar = second.height < 0.45 * self.height and self._levels(second)[1] < 0.4
        return overlap > 0.6 * min(first.width, second.width) or (
            is_bar and overlap > -0.1 * self.height
        )

    def _role(self, glyph: Glyph) -> str:
        top, bottom = self._levels(glyph)
        if glyph.width > 1.6 * glyph.height and glyph.height < 0.4 * self.height:
            return MINUS if 0.15 < (top + bottom) / 2 < 0.85 else ODD
        is_level = top < 0.45 and bottom > 0.68
        return DIGIT if is_level and glyph.height > 0.5 * self.height else ODD
