"""Parse an author's Markdown into a small tree that every format can print."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple, TypeAlias
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from pencilml.render import source
from pencilml.render.errors import MarkupError
from pencilml.render.formula.parser import parse as parse_formula


class Math(NamedTuple):
    tex: str


class Code(NamedTuple):
    text: str


class Emphasis(NamedTuple):
    body: "Line"
    strong: bool


Inline: TypeAlias = str | Math | Code | Emphasis
Line: TypeAlias = tuple[Inline, ...]


class Paragraph(NamedTuple):
    body: Line


class Display(NamedTuple):
    tex: str


class Listing(NamedTuple):
    """A block of code."""

    lines: tuple[str, ...]


class Picture(NamedTuple):
    name: str
    alt: str


class Items(NamedTuple):
    items: tuple["Blocks", ...]
    start: int | None
    """The first item's number, or None for bullets."""


class Table(NamedTuple):
    aligns: tuple[str, ...]
    header: tuple[Line, ...]
    rows: tuple[tuple[Line, ...], ...]

    @property
    def is_long(self) -> bool:
        """Whether it should run on over a page's end instead of moving whole to the next."""
        return len(self.rows) > _ROWS_KEPT_TOGETHER


Block: TypeAlias = Paragraph | Display | Listing | Picture | Items | Table
Blocks: TypeAlias = tuple[Block, ...]
_Held: TypeAlias = Iterator[Math | Display | Picture]

_ROWS_KEPT_TOGETHER = 12
_SLOT = "\ue000"
_LINE_BREAK = Display("")
_HTML = ("raw HTML", "Use Markdown, or write \\< for the sign.")
_UNSUPPORTED = {
    "code_block": ("a block indented by four spaces", "Unindent it, or put ``` around code."),
    "hr": ("a horizontal rule", "Remove it."),
    "html_block": _HTML,
    "html_inline": _HTML,
    "image": ("an image other than ![alt](figure:NAME)", "Remove it from the text."),
}


@lru_cache(maxsize=512)
def parse(markdown: str) -> Blocks:
    """Formulas and figures are lifted out first. What remains seldom differs between draws."""
    held: list[Math | Display | Picture] = []

    def lift(piece: re.Match[str]) -> str:
        if source.is_text(piece):
            return piece[0]
        held.append(_lifted(piece))
        return _SLOT

    skeleton = source.PIECE.sub(lift, markdown.replace(_SLOT, "\N{REPLACEMENT CHARACTER}"))
    return _blocks(_syntax(skeleton), iter(held))


def check_markup(markdown: str) -> None:
    parse(markdown)


def _lifted(piece: re.Match[str]) -> Math | Display | Picture:
    if piece["figure"]:
        return Picture(piece["figure"], source.alt_text(piece))
    if tex := source.formula_of(piece):
        parse_formula(tex)  # LaTeX and MathJax get the text itself, so it must be harmless.
        return Math(tex) if source.inline_of(piece) else Display(tex)
    near = " ".join(piece.string[max(0, piece.start() - 30) : piece.end() + 30].split())
    clues = [piece.string[piece.start() : piece.end() + length] for length in (20, 8, 4)]
    if piece[0].startswith("$"):
        raise MarkupError(f"unbalanced dollars, near: {near}. Write \\$ for a dollar sign.", *clues)
    raise MarkupError(
        f"the TeX command {piece[0]} is outside mathematics, near: {near}. "
        "Put it between dollars, or use Markdown.",
        *clues,
        piece[0],
    )


@cache
def _reader() -> MarkdownIt:
    return MarkdownIt("commonmark").enable("table").disable("reference")


@lru_cache(maxsize=1024)
def _syntax(skeleton: str) -> SyntaxTreeNode:
    if re.search("(?i)&#(x0*e000|0*57344);", skeleton):
        raise MarkupError("a character for private use cannot be printed. Remove it.")
    try:
        tree = SyntaxTreeNode(_reader().parse(skeleton))
    except RecursionError:
        raise MarkupError(f"emphasis is nested too deeply, in: {_quote(skeleton)}") from None
    lines = re.split(r"\r\n?|\n", skeleton)  # As the reader counts them.
    for node in tree.walk(include_self=False):
        if node.type in _UNSUPPORTED:
            what, remedy = _UNSUPPORTED[node.type]
            line = lines[node.map[0]] if node.map else node.content
            clue = line.partition(_SLOT)[0].strip()
            raise MarkupError(f"{what} is not supported, in: {_quote(line)}. {remedy}", clue)
        if node.type == "tr" and node.map:
            row = lines[node.map[0]].strip().removeprefix("|").removesuffix("|")
            if len(re.split(r"(?<!\\)\|", row)) != len(node.children):
                raise MarkupError(f"a table row has the wrong number of cells: {_quote(row)}")
    return tree


def _quote(skeleton: str) -> str:
    return " ".join(skeleton.replace(_SLOT, "$…$").split())[:80]


def _blocks(parent: SyntaxTreeNode, held: _Held) -> Blocks:
    blocks: list[Block] = []
    for node in parent.children:
        if node.type == "paragraph":
            blocks += _paragraphs(_inlines(node.children[0], held))
        elif node.type == "heading":
            blocks.append(Paragraph((Emphasis(_line(node.children[0], held), strong=True),)))
        elif node.type == "blockquote":
            blocks += _blocks(node, held)
        elif node.type == "fence":
            lines = _without_slots(node.content).expandtabs(4).splitlines()
            blocks.append(Listing(tuple(map(source.printable, lines))))
        elif node.type == "table":
            blocks.append(_table(node, held))
        else:
            start = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
            blocks.append(Items(tuple(_blocks(item, held) for item in node.children), start))
    return tuple(blocks)


def _inlines(parent: SyntaxTreeNode, held: _Held) -> list[Inline | Display | Picture]:
    found: list[Inline | Display | Picture] = []
    for node in parent.children:
        kind = node.type
        if kind == "text":
            first, *rest = node.content.split(_SLOT)
            found.append(first)
            for text in rest:
                found += (next(held), text)
        elif kind == "softbreak":
            found.append(" ")
        elif kind == "code_inline":
            found.append(Code(_without_slots(node.content)))
        elif kind == "hardbreak":
            found.append(_LINE_BREAK if parent.type == "inline" else " ")
        elif kind == "link":  # Paper needs the address written out.
            words, address = _line(node, held), unquote(str(node.attrs["href"]))
            _without_slots(address + str(node.attrs.get("title", "")))
            found += (
                words if node.markup == "autolink" else (*words, f" ({source.one_line(address)})")
            )
        else:
            found.append(Emphasis(_line(node, held), strong=kind == "strong"))
    return found


def _without_slots(code: str) -> str:
    if _SLOT in code:
        raise MarkupError(
            f"code or a link is not closed on its line, in: {_quote(code)}. Close it."
        )
    return code


def _line(parent: SyntaxTreeNode, held: _Held) -> Line:
    line = []
    for inline in _inlines(parent, held):
        if isinstance(inline, Display | Picture):
            raise MarkupError("a displayed formula or a figure cannot be in a table or in emphasis")
        line.append(inline)
    return tuple(line)


def _paragraphs(inlines: list[Inline | Display | Picture]) -> Iterator[Block]:
    """A paragraph's text, cut at each displayed formula and figure."""
    line: list[Inline] = []
    for inline in (*inlines, None):
        if inline is None or isinstance(inline, Display | Picture):
            if body := _stripped(line):
                yield Paragraph(body)
            if inline is not None and inline is not _LINE_BREAK:
                yield inline
            line = []
        else:
            line.append(inline)


def _stripped(line: list[Inline]) -> Line:
    shown = [i for i, item in enumerate(line) if not isinstance(item, str) or item.strip()]
    line = line[shown[0] : shown[-1] + 1] if shown else []
    for end, strip in ((0, str.lstrip), (-1, str.rstrip)):
        if line and isinstance(text := line[end], str):
            line[end] = strip(text)
    return tuple(line)


def _table(node: SyntaxTreeNode, held: _Held) -> Table:
    rows = [row.children for section in node.children for row in section.children]
    aligns = (str(cell.attrs.get("style", "left")).removeprefix("text-align:") for cell in rows[0])
    header, *body = (tuple(_cell(cell, held) for cell in row) for row in rows)
    return Table(tuple(aligns), header, tuple(body))


def _cell(node: SyntaxTreeNode, held: _Held) -> Line:
    line = _line(node.children[0], held)
    _refuse_bars(line)
    return line


def _refuse_bars(line: Line) -> None:
    for inline in line:
        if isinstance(inline, Emphasis):
            _refuse_bars(inline.body)
        elif isinstance(inline, Math) and re.search(r"(?<!\\)\|", inline.tex):
            raise MarkupError(
                f"a bare | ends a table cell; write \\mid or \\vert in ${inline.tex}$"
            )
