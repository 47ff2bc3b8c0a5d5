"""Text for a terminal."""

import re

from pencilml.render import markup
from pencilml.render.formula.display import Lines, columns, pad, to_lines
from pencilml.render.formula.plain import GLUE, to_plain
from pencilml.render.markdown import cover_markdown
from pencilml.render.outline import Outline, Part

_INDENT = "    "
_BETWEEN_CELLS = "  "
_KEPT_WHOLE = 24  # A formula no longer than this moves to the next line instead of breaking.


def to_text(markdown: str, width: int) -> str:
    return "\n".join(_markdown(markdown, width))


def document(paper: Outline, width: int) -> str:
    student = " · ".join(f"{field.caption} {field.value or '_' * 24}" for field in paper.student)
    front = _underlined(paper.full_title, "=", width)
    for line in (*paper.lines, student):
        front += _wrap(line, width)
    blocks = [front, _markdown(paper.instructions, width)]
    if paper.cover:
        blocks.append(_markdown(cover_markdown(paper.cover), width))
    for section in paper.sections:
        if section.heading:
            heading = section.heading + (section.marks and f" [{section.marks}]")
            blocks.append(_underlined(heading, "-", width))
        blocks.append(_markdown(section.statement, width))
        blocks += [_part(part, paper.phrases.markdown("answer"), width) for part in section.parts]
    return "\n".join(_spaced(blocks)) + "\n"


def _part(part: Part, caption: str, width: int) -> Lines:
    label = ("" if part.is_whole else f"{part.label} ").ljust(len(_INDENT))
    width -= len(label)
    prompt = _markdown(part.prompt, width) or [""]
    marks = f"[{part.marks}]"
    if part.is_whole:
        prompt = prompt if part.prompt else []
    elif part.id:
        prompt.insert(0, f"{part.id} {marks}")
    elif columns(prompt[-1]) + len(marks) < width and len(markup.parse(part.prompt)) == 1:
        prompt[-1] += f" {marks}"
    else:
        prompt.append(marks)
    texts = [part.remark, part.working, part.answer]
    if part.box:
        texts.append("  ".join(f"☐ {c}" for c in part.box.choices) or f"{caption} " + "\\_" * 24)
    return _hanging(label, _spaced([prompt, *(_markdown(text, width) for text in texts)]))


def _underlined(text: str, rule: str, width: int) -> Lines:
    lines = _wrap(text, width)
    return [*lines, rule * max(map(columns, lines), default=0)]


def _markdown(markdown: str, width: int) -> Lines:
    return _blocks(markup.parse(markdown), width)


def _blocks(blocks: markup.Blocks, width: int) -> Lines:
    return _spaced([_block(block, width) for block in blocks])


def _block(block: markup.Block, width: int) -> Lines:
    match block:
        case markup.Paragraph(body):
            return _wrap(_line(body), width)
        case markup.Display(tex):
            return _hanging(_INDENT, to_lines(tex, width - len(_INDENT)))
        case markup.Listing(code):
            return _hanging(_INDENT, list(code))
        case markup.Picture(_, alt):
            return _wrap(f"[Figure: {alt}]", width)
        case markup.Items(items, start):
            lines = []
            for index, item in enumerate(items):
                marker = "• " if start is None else f"{start + index}. "
                lines += _hanging(marker, _blocks(item, width - len(marker)))
            return lines
        case markup.Table():
            return _table(block, width)


def _line(line: markup.Line, kept_whole: int = _KEPT_WHOLE) -> str:
    return "".join(_inline(inline, kept_whole) for inline in line)


def _inline(inline: markup.Inline, kept_whole: int) -> str:
    match inline:
        case markup.Math(tex):
            text = to_plain(tex)
            return text.replace(" ", GLUE) if len(text) <= kept_whole else text
        case markup.Code(text):
            return text
        case markup.Emphasis(body):
            return _line(body, kept_whole)
        case _:
            return inline


def _table(table: markup.Table, width: int) -> Lines:
    cells = [[_line(cell, 0).strip() for cell in row] for row in (table.header, *table.rows)]
    widths = _fitted(cells, width - len(_BETWEEN_CELLS) * (len(table.aligns) - 1))
    rows = []
    for row in cells:
        wrapped = [_wrap(cell, room) for cell, room in zip(row, widths, strict=True)]
        rows.append(
            [
                _BETWEEN_CELLS.join(
                    pad(lines[index] if index < len(lines) else "", room, align)
                    for lines, room, align in zip(wrapped, widths, table.aligns, strict=True)
                ).rstrip()
                for index in range(max(map(len, wrapped)))
            ]
        )
    rule = _BETWEEN_CELLS.join("─" * room for room in widths)
    return [*rows[0], rule, *(line for row in rows[1:] for line in row)]


def _fitted(cells: list[list[str]], width: int) -> list[int]:
    """Column widths, taken from the widest column until they fit or only long words are left."""
    widths = [max(1, *map(columns, column)) for column in zip(*cells, strict=True)]
    least = [
        max((columns(word) for cell in column for word in cell.split(" ")), default=1)
        for column in zip(*cells, strict=True)
    ]
    while sum(widths) > width:
        loose = [index for index, room in enumerate(widths) if room > least[index]]
        widths[max(loose or range(len(widths)), key=widths.__getitem__)] -= 1
    return [max(1, room) for room in widths]


def _wrap(text: str, width: int) -> Lines:
    """Break at spaces; at glued spaces only in a word that is too long; inside it at worst."""
    width = max(width, 1)
    lines: Lines = []
    for word in filter(None, text.split(" ")):
        for piece in word.split(GLUE) if columns(word) > width else [word]:
            if lines and columns(lines[-1]) + 1 + columns(piece) <= width:
                lines[-1] += " " + piece
            else:
                lines += re.findall(f".{{1,{width}}}", piece.lstrip(GLUE))
    return [line.replace(GLUE, " ").rstrip() for line in lines]


def _hanging(marker: str, lines: Lines) -> Lines:
    rest = " " * len(marker)
    return [((rest if index else marker) + line).rstrip() for index, line in enumerate(lines)]


def _spaced(blocks: list[Lines]) -> Lines:
    return [line for block in blocks if block for line in ("", *block)][1:]
