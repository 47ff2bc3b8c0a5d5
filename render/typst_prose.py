"""Markdown as Typst, for the functions of paper.typ."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import zip_longest

from pencilml.render import markup
from pencilml.render.figure import to_typst as drawing
from pencilml.render.formula.parser import parse
from pencilml.render.formula.typst import string, to_typst
from pencilml.render.formula.width import ems
from pencilml.render.outline import Figures
from pencilml.render.source import breakable
from pencilml.render.table_size import has_single_lines

_SURELY_FITS = 39
"""Ems. Only wider formulas are worth the cost of measuring."""
_LONG_TABLE_SIZE = 0.9
_PRODUCT = re.compile(r"-?[0-9.]+(?: \\cdot [0-9.]+)*")
_TIMES = "\N{MEDIUM MATHEMATICAL SPACE}\N{DOT OPERATOR}\N{MEDIUM MATHEMATICAL SPACE}"


def prose(markdown: str, figures: Figures) -> str:
    return set_blocks(markup.parse(markdown), figures)


def set_blocks(blocks: markup.Blocks, figures: Figures, leads_on: bool = False) -> str:
    """Words stay on the page of what they introduce, and a last step on that of its answer."""
    written = []
    for block, following in zip_longest(blocks, blocks[1:]):
        if following is None:
            is_lead = leads_on and isinstance(block, markup.Paragraph | markup.Display)
        else:
            is_set_off = isinstance(following, markup.Display | markup.Table | markup.Picture)
            is_lead = is_set_off and isinstance(block, markup.Paragraph)
        text = _block(block, figures)
        written.append(f"#lead[{text}]" if is_lead else text)
    return joined(written)


def _block(block: markup.Block, figures: Figures) -> str:
    match block:
        case markup.Paragraph(body):
            return _line(body)
        case markup.Display(tex):
            return _display(tex)
        case markup.Listing(code):
            return f"#pad(left:1em,raw(block:true,{string(chr(10).join(code))}))"
        case markup.Picture(name):
            return f"#centred({drawing(figures[name], string)})"
        case markup.Items(items, start):
            call = "#list(tight:false)" if start is None else f"#enum(tight:false,start:{start})"
            return call + "".join(f"[{set_blocks(item, figures)}]" for item in items)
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


def joined(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks))
