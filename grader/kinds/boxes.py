"""The boxes that an answer is given in: the same on paper, on a page and on a learning platform."""

import math
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

GAP = "#"
"""Stands for a box in an answer's template."""


class BoxType(Enum):
    NUMBER = auto()
    """A box for each number."""
    LABEL = auto()
    """A box for each label."""
    TICK = auto()
    """The options are listed, and one is ticked."""
    TICKS = auto()
    """The options are listed, and any number of them are ticked."""
    LIST = auto()
    """One box for all the numbers, so that it does not tell how many there are."""
    LINE = auto()
    """One wide box for a line of mathematics."""
    WRITING = auto()
    """Room to write in, for a person to read."""

    @property
    def is_ticked(self) -> bool:
        return self in (BoxType.TICK, BoxType.TICKS)


class Boxes(NamedTuple):
    type: BoxType
    shape: tuple[int, ...] = ()
    """(), (entries,) or (rows, columns). Boxes are counted row by row."""

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def is_array(self) -> bool:
        """Whether they hold the entries of a vector or a matrix."""
        return self.type is BoxType.NUMBER and bool(self.shape)

    @property
    def has_rows(self) -> bool:
        return len(self.shape) == 2

    def name(self, index: int) -> str:
        """Of one box among several.

        >>> Boxes(BoxType.NUMBER, (2, 3)).name(3)
        'row 2, column 1'
        """
        if self.has_rows:
            row, column = divmod(index, self.shape[1])
            return f"row {row + 1}, column {column + 1}"
        return f"{'step' if self.type is BoxType.LABEL else 'entry'} {index + 1}"

    def join(self, texts: Sequence[str]) -> str:
        """The answer as it would be typed, from the text of each box.

        >>> Boxes(BoxType.NUMBER, (2, 2)).join(["1", "2", "3", "4"])
        '[[1, 2], [3, 4]]'
        """
        if not self.is_array:
            return " ".join(texts)
        width = self.shape[-1]
        rows = [f"[{', '.join(texts[at : at + width])}]" for at in range(0, len(texts), width)]
        return f"[{', '.join(rows)}]" if self.has_rows else rows[0]


class Gaps(NamedTuple):
    """An answer for a platform that can only compare each box with a number."""

    boxes: Boxes
    template: str
    """The answer as it would be typed, with a `GAP` for each box that is asked."""
    pivot: int | None = None
    """The entry that is fixed at 1, and so is not asked."""


def fill(template: str, texts: Iterable[str]) -> str:
    first, *rest = template.split(GAP)
    return first + "".join(text + after for text, after in zip(texts, rest, strict=True))
