"""A displayed formula as lines of Unicode: matrices in rows, equations lined up."""

import unicodedata
from typing import NamedTuple

from pencilml.render.formula import plain, symbols
from pencilml.render.formula.parser import parse
from pencilml.render.formula.tree import Fenced, Grid, Node, Row, Scripts, role_of

Lines = list[str]

# The top, middle and bottom of a bracket that spans several lines.
_TALL = {"[": "⎡⎢⎣", "]": "⎤⎥⎦", "(": "⎛⎜⎝", ")": "⎞⎟⎠", "{": "⎧⎪⎩", "}": "⎫⎪⎭", "|": "│││"}
_HANG = "  "


class _Word(NamedTuple):
    """Blocks that stay side by side, and the gap before them."""

    gap: str
    blocks: list[Lines]
    is_relation: bool


def columns(text: str) -> int:
    """How many cells of a terminal the text fills."""
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1
        for c in text
    )


def pad(text: str, width: int, align: str = "left") -> str:
    spare = width - columns(text)
    before = {"left": 0, "center": spare // 2, "right": spare}[align]
    return " " * before + text + " " * (spare - before)


def to_lines(tex: str, width: int) -> Lines:
    row = parse(tex)
    if row and isinstance(row[0], Grid) and row[0].environment == "aligned":
        *rows, last = row[0].rows
        lines = _aligned([*rows, (*last[:-1], last[-1] + row[1:])], width)
    else:
        lines = _wrapped([], row, width)
    return [line.replace(plain.GLUE, " ").rstrip() for line in lines]


def _aligned(rows: list[tuple[Row, ...]], width: int) -> Lines:
    lefts = [_block(row[0]) for row in rows]
    margin = max(map(_width, lefts))
    equations = []
    for left, row in zip(lefts, rows, strict=True):
        rest: Row = ()
        for index, cell in enumerate(row[1:]):
            rest += parse("\\quad") + cell if index % 2 else cell
        if margin <= width // 2 and rest:
            lead = [pad(line, margin, "right") + " " * bool(margin) for line in left]
            equations.append(_wrapped(lead, rest, width))
        elif row[0]:
            equations.append(_wrapped([], row[0] + rest, width))
        else:
            equations.append(_wrapped([_HANG], rest, width))
    return _stacked(equations, spaced=any(_has_grid(cell) for row in rows for cell in row))


def _wrapped(lead: Lines, row: Row, width: int) -> Lines:
    """The row after `lead`, broken before a relation if that is enough, or else anywhere."""
    indent = " " * _width(lead) or _HANG
    lines: list[list[Lines]] = [[lead] if lead else []]
    words = _words(row)
    for index, word in enumerate(words):
        needed = _length(word)
        if word.is_relation:
            ends = (i for i in range(index + 1, len(words)) if words[i].is_relation)
            clause = sum(map(_length, words[index : next(ends, len(words))]))
            needed = clause if len(indent) + clause <= width or index > 1 else needed
        if index and sum(map(_width, lines[-1])) + needed > width:
            lines.append([[indent if word.is_relation else indent + _HANG]])
        elif word.gap:
            lines[-1].append([word.gap])
        lines[-1].extend(word.blocks)
    return _stacked([_beside(line) for line in lines], spaced=_has_grid(row))


def _words(row: Row) -> list[_Word]:
    words: list[_Word] = []
    for gap, text, node in plain.pieces(row):
        if _has_grid((node,)):
            blocks, gap = [_tall(node)], gap or " " * bool(words and len(words[-1].blocks[-1]) > 1)
        else:
            blocks = [[part] for part in text.split(" ")]
        if gap.endswith(" ") or not words:
            starts_clause = role_of(node) == "relation" or len(gap) > 1
            words.append(_Word(gap, blocks[:1], starts_clause))
        else:
            words[-1].blocks.extend([[gap], blocks[0]])
        words += [_Word(" ", [block], False) for block in blocks[1:]]
    return words


def _has_grid(row: Row) -> bool:
    return any(
        (isinstance(node, Grid) and len(node.rows) > 1)
        or (isinstance(node, Fenced) and _has_grid(node.body))
        or (isinstance(node, Scripts) and _has_grid((node.base,)))
        for node in row
    )


def _block(row: Row) -> Lines:
    return _beside([block for word in _words(row) for block in ([word.gap], *word.blocks)])


def _tall(node: Node) -> Lines:
    if isinstance(node, Scripts):
        base = _tall(node.base)
        return _beside([base, [plain.scripts(node), *[""] * (len(base) - 1)]])
    if isinstance(node, Fenced):
        return _bracketed(node.left, _block(node.body), node.right)
    assert isinstance(node, Grid)
    cells = [[plain.write(cell) for cell in row] for row in node.rows]
    widths = [max(map(columns, column)) for column in zip(*cells, strict=True)]
    align = "right" if node.environment.endswith("matrix") else "left"
    sides = node.sides or [align] * len(widths)
    gaps = [" │ " if at in node.bars else "  " for at in range(1, len(widths))] + [""]
    lines = [
        "".join(
            pad(c, w, side) + gap for c, w, side, gap in zip(row, widths, sides, gaps, strict=True)
        )
        for row in cells
    ]
    for at in reversed(node.rules):
        lines.insert(at, "─" * _width(lines))
    left, right = symbols.ENVIRONMENTS[node.environment]
    return _bracketed(left, [f" {line} " for line in lines] if left else lines, right)


def _bracketed(left: str, body: Lines, right: str) -> Lines:
    def side(bracket: str) -> Lines:
        top, middle, bottom = list(_TALL.get(bracket, [bracket] * 3))
        return [top, *[middle] * (len(body) - 2), bottom]

    return _beside([side(left), body, side(right)])


def _beside(blocks: list[Lines]) -> Lines:
    lines = [""] * max(map(len, blocks), default=1)
    for block in blocks:
        above, width = (len(lines) - len(block)) // 2, _width(block)
        padded = [""] * above + block + [""] * (len(lines) - len(block) - above)
        lines = [line + pad(part, width) for line, part in zip(lines, padded, strict=True)]
    return lines


def _stacked(blocks: list[Lines], *, spaced: bool) -> Lines:
    return [line for block in blocks for line in [""] * spaced + block][spaced:]


def _width(block: Lines) -> int:
    return max(map(columns, block), default=0)


def _length(word: _Word) -> int:
    return len(word.gap) + sum(map(_width, word.blocks))
