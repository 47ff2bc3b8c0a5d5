"""About how tall things are on a PDF page, in millimetres, without typesetting them."""

import math
from functools import lru_cache

from pencilml.render import markup
from pencilml.render.answer_boxes import CELL_GAP, CELL_HEIGHT, Box
from pencilml.render.formula import tree
from pencilml.render.formula.parser import parse
from pencilml.render.formula.width import ems
from pencilml.render.outline import Figures

_LINE, _BETWEEN_BLOCKS, _TABLE_ROW, _LINE_OF_MATH = 4.97, 1.3, 6.6, 4.4
_LETTER, _EM_OF_MATH, _POINT = 1.68, 3.1, 25.4 / 72
_INDENT, _TICK_WIDTH, _CAPTION_WIDTH = 9, 11, 22


def prose_height(markdown: str, figures: Figures, width: float) -> float:
    return _blocks(markup.parse(markdown), figures, width)


def box_height(box: Box, width: float) -> float:
    """Without its room."""
    if box.is_frame:
        return 4
    if box.is_list:
        return sum(prose_height(choice, {}, width - 2 * _INDENT) + 1 for choice in box.choices) + 2
    if box.choices:
        blocks = (block for choice in box.choices for block in markup.parse(choice))
        length = sum(
            _length(b.body) + _TICK_WIDTH for b in blocks if isinstance(b, markup.Paragraph)
        )
        return 2 + 7 * math.ceil(length / (width - _CAPTION_WIDTH))
    return 3 + len(box.rows) * (CELL_HEIGHT + CELL_GAP)


def _blocks(blocks: markup.Blocks, figures: Figures, width: float) -> float:
    return sum(_block(block, figures, width) for block in blocks)


def _block(block: markup.Block, figures: Figures, width: float) -> float:
    match block:
        case markup.Paragraph(body):
            return _line(body, width) + _BETWEEN_BLOCKS
        case markup.Display(tex):
            length, lines = _formula(tex, is_display=True)
            return math.ceil(length / width) * lines * _LINE_OF_MATH + 3
        case markup.Listing(code):
            return len(code) * _LINE + _BETWEEN_BLOCKS
        case markup.Picture(name):
            return figures[name].height * _POINT + 4
        case markup.Items(items):
            return sum(_blocks(item, figures, width - _INDENT) for item in items)
        case markup.Table(_, header, rows):
            lengths = [max(map(_length, column)) + 5 for column in zip(header, *rows, strict=True)]
            rooms = [length * min(1, width / sum(lengths)) for length in lengths]
            tallest = (max(map(_line, row, rooms)) for row in (header, *rows))
            return 4 + sum(height - _LINE + _TABLE_ROW for height in tallest)


def _line(line: markup.Line, width: float) -> float:
    count = max(math.ceil(_length(line) / width), 1)
    formulas = (_formula(each.tex)[1] for each in line if isinstance(each, markup.Math))
    tallest = sorted(formulas, reverse=True)[:count]
    return count * _LINE + sum(lines - 1 for lines in tallest) * _LINE_OF_MATH


def _length(line: markup.Line) -> float:
    length = 0.0
    for inline in line:
        match inline:
            case markup.Math(tex):
                length += _formula(tex)[0]
            case markup.Emphasis(body):
                length += _length(body)
            case markup.Code(text) | str(text):
                length += len(text) * _LETTER
    return length


@lru_cache(maxsize=4096)
def _formula(tex: str, is_display: bool = False) -> tuple[float, float]:
    """Its length, and its height in lines."""
    row = parse(tex)
    return ems(row) * _EM_OF_MATH, _lines(row, is_display)


def _lines(row: tree.Row, is_display: bool) -> float:
    return max((_node_lines(node, is_display) for node in row), default=1)


def _node_lines(node: tree.Node, is_display: bool) -> float:
    match node:
        case tree.Grid(_, rows):
            return sum(max(_lines(cell, is_display) for cell in row) + 0.1 for row in rows)
        case tree.Fraction(top, bottom):
            return (_lines(top, False) + _lines(bottom, False)) * (1 if is_display else 0.6)
        case tree.Atom(_, "large") if is_display:
            return 2.5
        case tree.Scripts(base):
            return _node_lines(base, is_display)
        case tree.Group(body) | tree.Accent(_, body) | tree.Root(body) | tree.Fenced(_, body):
            return _lines(body, is_display)
    return 1
