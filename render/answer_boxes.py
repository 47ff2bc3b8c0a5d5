"""The room and the boxes that a part gets on paper. Lengths are in millimetres."""

import re
from typing import NamedTuple

from pencilml.grader import BoxType
from pencilml.render.layout import BoxKind
from pencilml.render.view import Question

CELL_HEIGHT, CELL_GAP, TICK_SIDE = 11, 1.5, 4.5
_ROOM_PER_MARK, _LEAST_ROOM, _MOST_ROOM = 12, 16, 70
_WRITING_PER_MARK, _LEAST_WRITING, _MOST_WRITING = 18, 35, 180
_WIDE_BOX, _NARROW_BOX, _CELL, _LABEL_CELL, _ROW_OF_CELLS = 115, 55, 30, 16, 140
_LEAST_CELL = 21
_ROWS_KEPT_TOGETHER = 12
_LISTED_OPTION = re.compile(r"- (\*\*(.+?)\.\*\* .+)")


class Box(NamedTuple):
    """Room for working, then cells to write in or captions to tick. Written parts get a frame."""

    type: BoxType
    room: float
    is_elastic: bool
    """Whether the room may change to fill its page."""
    rows: tuple[int, ...] = (1,)
    """How many cells each has."""
    cell_width: float = _NARROW_BOX
    choices: tuple[str, ...] = ()
    is_list: bool = False
    """Whether each choice has a line of its own, and the room comes after them."""

    @property
    def kind(self) -> BoxKind:
        """What a scanner finds in it."""
        if self.choices:
            return "tick"
        return "written" if self.is_frame else "number" if self.type is BoxType.NUMBER else "text"

    @property
    def columns(self) -> int:
        return self.rows[0]

    @property
    def is_frame(self) -> bool:
        return self.type is BoxType.WRITING

    @property
    def is_long(self) -> bool:
        """Whether it may run on over a page's end."""
        return len(self.rows) > _ROWS_KEPT_TOGETHER


def box_for(question: Question, effort: float, factor: float, room: float | None) -> Box | None:
    """`room` is exact. Without it, room for working is the question's own times the `factor`."""
    type, shape = question.boxes
    is_elastic = room is None
    if type is BoxType.WRITING:
        room = question.room if room is None else room
        if room is None:
            room = min(max(question.marks * _WRITING_PER_MARK, _LEAST_WRITING), _MOST_WRITING)
            return Box(type, room, is_elastic=True)
        return Box(type, room, is_elastic=False) if room else None
    if room is None:
        by_marks = min(max(effort * _ROOM_PER_MARK, _LEAST_ROOM), _MOST_ROOM)
        room = factor * (by_marks if question.room is None else question.room)
    if type.is_ticked and question.options:
        listed = split_options(question)[1]
        return Box(
            type, room, is_elastic, choices=listed or captions(question), is_list=bool(listed)
        )
    if not shape:
        width = _NARROW_BOX if type is BoxType.NUMBER else _WIDE_BOX
        return Box(type, room, is_elastic, cell_width=width)
    widest = _LABEL_CELL if type is BoxType.LABEL else _CELL
    rows = (
        (shape[1],) * shape[0] if len(shape) == 2 else _wrapped(shape[0], min(widest, _LEAST_CELL))
    )
    return Box(type, room, is_elastic, rows, min(widest, _ROW_OF_CELLS // rows[0] - CELL_GAP))


def _wrapped(count: int, least_width: float) -> tuple[int, ...]:
    """A long list goes in rows of nearly one length."""
    lines = -(-count // int(_ROW_OF_CELLS // (least_width + CELL_GAP)))
    length = -(-count // lines)
    return tuple(min(length, count - start) for start in range(0, count, length))


def captions(question: Question) -> tuple[str, ...]:
    return tuple(caption or f"`{label}`" for label, caption in question.options.items())


def split_options(question: Question) -> tuple[str, tuple[str, ...]]:
    """The prompt, and apart from it the options' texts if it ends with a list of them all."""
    rest, _, last = question.prompt.strip().rpartition("\n\n")
    lines = [_LISTED_OPTION.fullmatch(line) for line in last.split("\n")]
    if [line and line[2] for line in lines] != list(question.options):
        return question.prompt.strip(), ()
    return rest, tuple(line[1] for line in lines if line)
