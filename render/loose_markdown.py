"""Markdown as people type it in a quiz file, where the text may as well be plain.

Line breaks count, and a sign that cannot be markup stands for itself.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from pencilml.render.errors import MarkupError
from pencilml.render.source import escape_markdown, one_line

_WRAPPED_LINE = 60
"""A line this long that breaks off in a sentence was only wrapped."""
_PLAIN = re.compile(r"(?:[^\W\d_](?:[^\W_]|[ .,;:!?()'\"/%-])*(?:\n|$)|\n)*+")
_DISPLAY = re.compile(r"\$\$(?=[^$]*[^$\s])[^$]+\$\$")
_LISTING = re.compile(r"^ {0,3}```[\w+-]* *\n([^`]*?)^ {0,3}``` *$", re.MULTILINE)
_HEADING = re.compile(r"(#{1,6}) +(.+?)[ #]*")
_ITEM = re.compile(r" *(?:[-*+]|\d{1,2}[.)]) +\S")
_RULE_OF_TABLE = re.compile(r"(?=.*\|)[ |:]*-[ |:-]*")
# As in pandoc, a formula has no space inside its dollars, and no digit after them.
_KEPT_OR_LITERAL = re.compile(
    rf"(?P<kept>{_DISPLAY.pattern}|\$(?![\s$])(?:[^$\\]|\\.)+(?<!\s)\$(?!\d)|`[^`]+`|\\[$*_`#|])"
    r"|[$<>&\[\\#~@^`]|(?<=[^\W_])\*+(?=[^\W_]|\()|(?<=\))\*(?=[\w(])|_{3,}"
)


class Tidied(NamedTuple):
    markdown: str
    faults: tuple[str, ...]
    """Why some of it had to be printed as it was typed."""


@lru_cache(maxsize=16)
def tidied(text: str) -> Tidied:
    r"""As Markdown that every format can print.

    >>> print(tidied("# Rules\nPens cost $2 or $3.\nFind $x_1$, *not* 2*3*4.").markdown)
    **Rules**
    <BLANKLINE>
    Pens cost \$2 or \$3.
    <BLANKLINE>
    Find $x_1$, *not* 2\*3\*4.
    """
    prose, *rest = _LISTING.split("\n".join(text.splitlines()))
    pieces = [*_prose(prose)]
    for code, prose in zip(rest[::2], rest[1::2], strict=True):
        pieces += [Tidied(f"```\n{code}```", ()), *_prose(prose)]
    faults = tuple(fault for piece in pieces for fault in piece.faults)
    return Tidied("\n\n".join(piece.markdown for piece in pieces), faults)


def _prose(text: str) -> Iterator[Tidied]:
    """Each block closes all that it opens, so that they can be checked one by one."""
    for typed in _blocks(_DISPLAY.sub(lambda formula: one_line(formula[0]), text)):
        block = _marked_up(typed)
        try:
            if not _PLAIN.fullmatch(block):  # Which saves loading the parser.
                from pencilml.render.markup import check_markup

                check_markup(block)
        except MarkupError as error:
            as_typed = "\n\n".join(map(escape_markdown, typed.split("\n")))
            yield Tidied(as_typed, (str(error),) if re.search(r"[$|]", typed) else ())
        else:
            yield Tidied(block, ())


def _blocks(text: str) -> Iterator[str]:
    """Each list and table, and each other line."""
    for paragraph in re.split(r"\n\s*\n", text):
        raw = [line.expandtabs(4) for line in paragraph.split("\n") if line.strip()]
        lines = [" " * (len(line) - len(line.lstrip())) + one_line(line) for line in raw]
        block: list[str] = []
        for line, following in zip(lines, [*lines[1:], ""], strict=False):
            if block and _continues(block, line):
                block.append(line)
                continue
            if block:
                yield _joined(block)
            block = [line]
            if "|" in line and _RULE_OF_TABLE.fullmatch(following):
                block.insert(0, "")  # Marks a table.
        if block:
            yield _joined(block)


def _continues(block: list[str], line: str) -> bool:
    if not block[0]:
        return "|" in line
    if _ITEM.match(line):
        return bool(_ITEM.match(block[0]))
    is_indented_in_item = _ITEM.match(block[0]) and _indent(line) > _indent(block[0])
    last = block[-1]
    is_wrapped = (
        len(last) >= _WRAPPED_LINE and last[-1] not in ".:!?" and line.lstrip()[0].islower()
    )
    return bool(is_indented_in_item or is_wrapped)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _joined(block: list[str]) -> str:
    if not _ITEM.match(block[0]):
        return "\n".join(line.strip() for line in block if line)
    return "\n".join(line[min(_indent(line), _indent(block[0])) :] for line in block)


def _marked_up(block: str) -> str:
    heading = _HEADING.fullmatch(block)
    # "# of pages" and "# 2 pencils" are no headings.
    if heading and (heading[1] != "#" or not (heading[2][0].islower() or heading[2][0].isdigit())):
        return f"**{_marked_up(heading[2])}**"
    return _KEPT_OR_LITERAL.sub(
        lambda found: found["kept"] or re.sub(".", r"\\\g<0>", found[0]), block
    )
