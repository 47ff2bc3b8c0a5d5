"""How large a table may be, without typesetting it."""

import math
import re
from functools import lru_cache

from pencilml.render import markup
from pencilml.render.figure import text_width
from pencilml.render.formula.parser import parse
from pencilml.render.formula.width import ems

_CELL_PADDING = 1.2
_TALL = re.compile(r"frac|binom|begin|sqrt|sum|prod|int|[Bb]ig|brace|set|box|stack|limits")


def has_single_lines(table: markup.Table, room: float) -> bool:
    """Whether each row is surely one line of ordinary height, in a room of this many ems."""
    columns = zip(table.header, *table.rows, strict=True)
    return sum(max(map(_width, column)) + _CELL_PADDING for column in columns) <= room


@lru_cache(maxsize=1024)
def _width(line: markup.Line) -> float:
    """A generous estimate. It is infinite for what may be taller than plain text."""
    width = 0.0
    for inline in line:
        match inline:
            case str():
                width += text_width(inline, 1)
            case markup.Math(tex) if not _TALL.search(tex):
                width += ems(parse(tex))
            case _:
                return math.inf
    return width
