r"""Blocks of a template that join their pieces, so that no text needs to ask for `loop.last`.

    <% sum x in samples %>...<% endsum %>    <% product ... %>    <% list ... %>    <% commas ... %>
    <% aligned %> a line of TeX for each line of the display <% endaligned %>

Each is rewritten to a Jinja filter block, on the same lines, before the template is compiled.
"""

import re
from collections.abc import Callable

from pencilml.generator import notation

_END_OF_PIECE = "\x1f"
_JOINERS: dict[str, Callable[[list[str]], str]] = {
    "sum": notation.plus,
    "product": lambda factors: notation.times(factors) or "1",
    "list": lambda items: notation.listing(items or ["none"]),
    "commas": ", ".join,
}
_NAMES = "|".join(_JOINERS)
_LOOP = re.compile(rf"<% *({_NAMES}) (.+?)%>")
_LOOP_END = re.compile(rf"<% *end(?:{_NAMES}) *%>")


def with_blocks_expanded(text: str) -> str:
    text = _LOOP.sub(r'<% filter joined("\1") %><% for \2%>', text)
    text = _LOOP_END.sub(f"{_END_OF_PIECE}<% endfor %><% endfilter +%>", text)
    text = re.sub(r"<% *aligned *%>", "<% filter aligned %>", text)
    return re.sub(r"<% *endaligned *%>", "<% endfilter +%>", text)


def joined(pieces: str, name: str) -> str:
    return _JOINERS[name]([piece.strip() for piece in pieces.split(_END_OF_PIECE) if piece.strip()])


def aligned(lines: str) -> str:
    rows = " \\\\\n".join(filter(None, map(str.strip, lines.splitlines())))
    return f"$$\n\\begin{{aligned}}\n{rows}\n\\end{{aligned}}\n$$"
