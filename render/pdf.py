"""PDF, by way of Typst."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from itertools import zip_longest
from typing import Literal

from pencilml.render import markup
from pencilml.render.figure import to_typst as drawing
from pencilml.render.formula.parser import parse
from pencilml.render.formula.typst import string, to_typst
from pencilml.render.formula.width import ems
from pencilml.render.outline import BLANK_WIDTHS, Box, Figures, Outline, Part, Section
from pencilml.render.source import breakable
from pencilml.render.table_size import has_single_lines
from pencilml.render.typesetter import compiler

_SIZES = {"a4": "a4", "letter": "us-letter"}
_SURELY_FITS = 39
"""Ems. Only wider formulas are worth the cost of measuring."""
_LONG_TABLE_SIZE = 0.9
_PRODUCT = re.compile(r"-?[0-9.]+(?: \\cdot [0-9.]+)*")
_TIMES = "\N{MEDIUM MATHEMATICAL SPACE}\N{DOT OPERATOR}\N{MEDIUM MATHEMATICAL SPACE}"


def document(paper: Outline) -> bytes:
    return _compile(f"{_template()}#typeset({string(_paper(paper))})")


@cache
def can_set(character: str) -> bool:
    if character.isascii() or unicodedata.category(character) in ("Zs", "Cf"):
        return True
    from typst import TypstError

    try:
        # The archival standard forbids the box that stands in for a missing glyph.
        _compile(f"#{string(character)}", "a-2b")
    except TypstError:
        return False
    return True


@cache
def _template() -> str:
    return files(__package__).joinpath("paper.typ").read_text(encoding="utf-8")


def _compile(source: str, *standards: Literal["a-2b"]) -> bytes:
    pdf = compiler().compile(source.encode(), format="pdf", pdf_standards=[*standards], timestamp=0)
    assert isinstance(pdf, bytes)
    return pdf


def _paper(paper: Outline) -> str:
    title, banner = string(paper.title), string(paper.banner.upper())
    student = "#h(1.5em)".join(
        f"{caption}: "
        + (f"#strong({string(value)})" if value else f"#blank({BLANK_WIDTHS[caption]})")
        for caption, value in paper.student
    )
    lines = (string(line) for line in (paper.subtitle, paper.facts) if line)
    return _joined(
        [
            f"#show: paper.with({string(_SIZES[paper.size])},{title},[{student}],{banner})",
            f"#front({title},{banner},{','.join(lines)})",
            *("#linebreak()".join(f"#{string(line)}" for line in p) for p in paper.instructions),
            *map(_section, paper.sections),
        ]
    )


def _section(section: Section) -> str:
    # After a `pagebreak`, the solutions could not reuse the sheet's layout of the statement.
    blocks = ["#colbreak(weak:true)"] if section.starts_page else []
    if section.heading:
        blocks.append(f"#problem({string(section.heading)},{string(f'[{section.marks}]')})")
    blocks.append(_prose(section.statement, section.figures))
    return _joined([*blocks, *(_part(part, section) for part in section.parts)])


def _part(part: Part, section: Section) -> str:
    name = part.id and f"#code({string(part.id)})#h(0.8em)"
    prompt = name + _prose(part.prompt, section.figures)
    figures = section.solution_figures
    below = [
        part.remark and f"#framed[{_prose(part.remark, figures)}]",
        _blocks(markup.parse(part.working), figures, leads_on=bool(part.answer)),
        _prose(part.answer, figures),
    ]
    label, marks = ("", "") if part.is_whole else (part.label, f"[{part.marks}]")
    return _joined(
        [
            f"#prompt({string(label)},{string(marks)})[{prompt}]" if prompt or label else "",
            f"#indented[{_joined(below)}]" if any(below) else "",
            _box(part.box, part.label) if part.box else "#block()" * (not any(below)),
        ]
    )


def _box(box: Box, label: str) -> str:
    if box.is_frame:
        return f"#block(width:100%,height:{box.room}mm,stroke:0.6pt,breakable:false)"
    if box.choices:
        body = "ticks" + "".join(f"[{_prose(choice, {})}]" for choice in box.choices)
    else:
        body = f"cells({box.rows},{box.columns},{box.cell_width})"
    return f"#answer({box.room},{string(f'Answer {label}')},{body})"


def _prose(markdown: str, figures: Figures) -> str:
    return _blocks(markup.parse(markdown), figures)


def _blocks(blocks: markup.Blocks, figures: Figures, leads_on: bool = False) -> str:
    """Words stay on the page of what they introduce, and a last step on that of its answer."""
    written = []
    for block, following in zip_longest(blocks, blocks[1:]):
        if following is None:
            is_lead = leads_on and isinstance(block, markup.Paragraph | markup.Display)
        else:
            is_set_off = isinstance(following, markup.Display | markup.Table)
            is_lead = is_set_off and isinstance(block, markup.Paragraph)
        text = _block(block, figures)
        written.append(f"#lead[{text}]" if is_lead else text)
    return _joined(written)


def _block(block: markup.Block, figures: Figures) -> str:
    match block:
        case markup.Paragraph(body):
            return _line(body)
        case markup.Display(tex):
            return _display(tex)
        case markup.Picture(name):
            return f"#centred({drawing(figures[name], string)})"
        case markup.Items(items, start):
            call = "#list(tight:false)" if start is None else f"#enum(tight:false,start:{start})"
            return call + "".join(f"[{_blocks(item, figures)}]" for item in items)
        case markup.Table():
            return f"#centred({_table(block)})"


def _table(table: markup.Table) -> str:
    size = _LONG_TABLE_SIZE if table.is_long else 1
    # Given a height, Typst need not lay each cell out once more to find it.
    height = "1.7em" if has_single_lines(table, _SURELY_FITS / size) else "auto"
    head = "".join(f"{_cell(cell)}," for cell in table.header)
    cells = "".join(f"{_cell(cell)}," for row in table.rows for cell in row)
    data = f"data(({','.join(table.aligns)},),{height},({head}),{cells})"
    return f"text({size}em,{data})" if table.is_long else f"block(breakable:false,{data})"


def _cell(line: markup.Line) -> str:
    """Numbers look the same as text, which is quicker to lay out."""
    match [inline for inline in line if inline != ""]:
        case [markup.Math(tex)] if _PRODUCT.fullmatch(tex):
            text = tex.replace("-", "\N{MINUS SIGN}").replace(" \\cdot ", _TIMES)
            return f"digits({string(text)})"
    return f"[{_line(line)}]"


@lru_cache(maxsize=1024)
def _display(tex: str) -> str:
    formula = to_typst(tex, display=True)
    if ems(parse(tex)) <= _SURELY_FITS:
        return f"$ {formula} $"
    if "\\begin{aligned}" in tex:
        return f"#centred(fit($ {formula} $))"
    return f"#flowing($display({formula})$)"


def _line(line: markup.Line) -> str:
    return "".join(map(_inline, line))


def _inline(inline: markup.Inline) -> str:
    match inline:
        case markup.Math(tex):
            return f"${to_typst(tex)}$"
        case markup.Code(text):
            return f"#code({string(text)})"
        case markup.Emphasis(body, strong):
            return f"#{'strong' if strong else 'emph'}[{_line(body)}]"
        case _:
            return inline and f"#{string(breakable(inline))}"


def _joined(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks))
