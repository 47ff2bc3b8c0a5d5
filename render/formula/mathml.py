"""A formula as MathML Core, which every current browser draws without a script."""

import unicodedata
from functools import cache, lru_cache
from html import escape

from pencilml.render.formula import symbols
from pencilml.render.formula.parser import parse
from pencilml.render.formula.tree import (
    Accent,
    Atom,
    Fenced,
    Fraction,
    Grid,
    Group,
    Node,
    Root,
    Row,
    Scripts,
    Space,
    Wrapped,
    role_of,
)

_TIGHT = ' lspace="0" rspace="0"'
_RELATION = ' stretchy="false" form="infix"'
_THIN = '<mspace width="0.17em"></mspace>'
_ALPHABETS = {
    "bold": "BOLD",
    "bold-italic": "BOLD ITALIC",
    "script": "SCRIPT",
    "double": "DOUBLE-STRUCK",
    "sans": "SANS-SERIF",
    "mono": "MONOSPACE",
    "fraktur": "FRAKTUR",
}
_ACCENTS = {"\u0302": "ˆ", "\u0303": "˜", "\u0307": "˙", "\u20d7": "→"}
_ACCENTS |= {"\u0308": "¨", "\u030c": "ˇ", "\u0306": "˘"}
_TEXT_STYLES = {
    "bold": "font-weight:bold",
    "italic": "font-style:italic",
    "sans": "font-family:sans-serif",
    "mono": "font-family:monospace",
}
_WRAPPERS = {
    "\\underbrace": '<munder accentunder="true">{}<mo stretchy="true">⏟</mo></munder>',
    "\\overbrace": '<mover accent="true">{}<mo stretchy="true">⏞</mo></mover>',
    "\\underline": '<mrow style="border-bottom:0.05em solid;padding-bottom:0.1em">{}</mrow>',
    "\\boxed": '<mrow style="border:0.05em solid;padding:0.25em">{}</mrow>',
    "\\phantom": "<mphantom>{}</mphantom>",
    "\\displaystyle": '<mrow displaystyle="true" scriptlevel="0">{}</mrow>',
    "\\textstyle": '<mrow displaystyle="false" scriptlevel="0">{}</mrow>',
    "\\scriptstyle": '<mrow displaystyle="false" scriptlevel="1">{}</mrow>',
    "\\mathop": "{}",
    "\\mathrel": '<mrow style="padding:0 0.28em">{}</mrow>',
    "\\mathbin": '<mrow style="padding:0 0.22em">{}</mrow>',
}
_STYLES = {"\\tfrac": ' displaystyle="false"', "\\dfrac": ' displaystyle="true"'}
_TWO_SIDES = "display:inline-grid;grid-template-columns:auto auto;gap:0.4em 0;align-items:baseline"
_NAMED = ("function", "limit")
_SPACED = ("binary", "sign", "relation", "punctuation", "large")
_CUTS = {"relation": 4, "binary": 12, "punctuation": 12}
"""How many nodes a stretch needs before it may end in each of these."""


@lru_cache(maxsize=4096)
def to_mathml(tex: str, *, display: bool = False) -> str:
    """One `math` element for each stretch between relations, since a browser cannot break one."""
    row = parse(tex)
    match row:
        case (Grid("aligned", rows),) if display and len(rows[0]) == 2:
            # Unlike the cells of a MathML table, these can wrap.
            sides = "".join(
                f'<span style="text-align:{side}">{_breakable(cell, display)}</span>'
                for cells in rows
                for side, cell in zip(("right", "left"), cells, strict=True)
            )
            return f'<span style="{_TWO_SIDES}">{sides}</span>'
    return _breakable(row, display)


def _breakable(row: Row, display: bool) -> str:
    style = ' displaystyle="true"' if display else ""
    return "<wbr>".join(f"<math{style}>{_row(clause)}</math>" for clause in _clauses(row))


def _clauses(row: Row) -> list[Row]:
    """The row, cut when it has grown long: after commas, and relations or sums outside brackets."""
    clauses, start, depth, length = [], 0, 0, 0
    for index, node in enumerate(row):
        role = role_of(node)
        depth += {"open": 1, "close": -1}.get(role, 0)
        if role in _CUTS and (depth <= 0 or role == "punctuation") and length >= _CUTS[role]:
            clauses.append(row[start : index + 1])
            start, length = index + 1, 0
        else:
            length += _length(node)
    return [*clauses, row[start:]] if row[start:] else clauses


def _length(node: Node) -> int:
    if isinstance(node, Grid):
        return sum(max(map(len, column)) + 1 for column in zip(*node.rows, strict=False))
    return 2 + sum(map(_length, node.body)) if isinstance(node, Fenced) else 1


def _row(row: Row) -> str:
    parts = [
        _THIN + _node(node) if index and _needs_space(row[index - 1], node) else _node(node)
        for index, node in enumerate(row)
    ]
    written = "".join(parts).replace(f":</mo><mo{_RELATION}>=", ":=")
    return written if len(parts) == 1 else f"<mrow>{written}</mrow>"


def _needs_space(left: Node, right: Node) -> bool:
    before, after = role_of(left), role_of(right)
    if before in _NAMED:
        return after not in ("open", "close", "binary", "relation", "punctuation")
    return after in _NAMED and before not in (*_SPACED, "open")


def _node(node: Node) -> str:
    match node:
        case Atom():
            return _atom(node)
        case Scripts():
            return _scripts(node)
        case Space(ems):
            return f'<mspace width="{max(ems, 0)}em"></mspace>'
        case Group(body) | Wrapped(_, body):
            return (_WRAPPERS[node.command] if isinstance(node, Wrapped) else "{}").format(
                _row(body)
            )
        case Fraction(top, bottom, "\\binom"):
            return _fenced("(", f'<mfrac linethickness="0">{_row(top)}{_row(bottom)}</mfrac>', ")")
        case Fraction(top, bottom, command):
            return f"<mfrac{_STYLES.get(command, '')}>{_row(top)}{_row(bottom)}</mfrac>"
        case Root(body, degree):
            tag = "mroot" if degree else "msqrt"
            return f"<{tag}>{_row(body)}{_row(degree) if degree else ''}</{tag}>"
        case Fenced(left, body, right):
            return _fenced(left, "".join(_inside_fence(body)), right)
        case Accent():
            return _accent(node)
        case Grid():
            return _grid(node)


def _inside_fence(body: Row) -> list[str]:
    """A `\\middle` bracket grows only if it is a sibling of the outer ones."""
    if any(isinstance(node, Atom) and node.size == 0 for node in body):
        return list(map(_node, body))
    return [_row(body)]


@lru_cache(maxsize=4096)
def _atom(atom: Atom) -> str:
    text, role, font, size = atom
    if role in ("letter", "number"):
        if font in _ALPHABETS:
            text = "".join(_styled(character, font) for character in text)
        tag = "mi" if role == "letter" else "mn"
        return f"""<{tag}{' mathvariant="normal"' if font == "upright" else ""}>{text}</{tag}>"""
    if role == "relation" and text.startswith("⫫"):  # The usual fonts lack it.
        second = f'<mo lspace="0" style="margin-left:-0.5em">⟂{text[1:]}</mo>'
        return f'<mrow><mo rspace="0">⟂</mo>{second}</mrow>'
    text = escape(text)
    if role == "text":
        weight = f' style="{_TEXT_STYLES[font]}"' if font else ""
        return f"<mtext{weight}>{text.replace(' ', '&#160;')}</mtext>"
    if role == "function" or (role == "symbol" and size == 1):
        return f'<mi mathvariant="normal">{text}</mi>'
    if size not in (0, 1):
        grown = f'stretchy="true" symmetric="true" minsize="{size}em" maxsize="{size}em"'
        return f"<mrow><mo {grown}{_TIGHT}>{text}</mo></mrow>"
    attributes = {
        "limit": f' movablelimits="true"{_TIGHT}',
        "sign": f' form="prefix"{_TIGHT}',
        "binary": ' form="infix"',
        "relation": _RELATION,
        "open": f' stretchy="false"{_TIGHT}',
        "close": f' stretchy="false"{_TIGHT}',
        "symbol": ' stretchy="true" symmetric="true"',
    }
    return f"<mo{attributes.get(role, '')}>{text}</mo>"


@cache
def _styled(character: str, font: str) -> str:
    """MathML Core has no fonts; Unicode has a letter for each, a few of them under older names."""
    name = unicodedata.name(character)
    for word in ("LATIN ", "GREEK ", "LETTER ", "LUNATE "):
        name = name.replace(word, "")
    alphabet = _ALPHABETS[font]
    for prefix in (f"MATHEMATICAL {alphabet}", alphabet.replace("FRAKTUR", "BLACK-LETTER")):
        try:
            return unicodedata.lookup(f"{prefix} {name}")
        except KeyError:
            continue
    return character


def _scripts(node: Scripts) -> str:
    base, sup = node.base, node.sup
    if node.primes:  # A browser's prime is raised already.
        base = Group((base, Atom("′" * node.primes, "symbol")))
    has_limits = node.stacked or (
        isinstance(base, Atom)
        and base.role in ("limit", "large")
        and base.text not in symbols.INTEGRALS
    )
    below, above = ("under", "over") if has_limits else ("sub", "sup")
    tag = "m" + below * bool(node.sub) + above * bool(sup)
    scripts = "".join(_row(script) for script in (node.sub, sup) if script)
    scripts = scripts.replace(' form="infix"', _TIGHT)
    written = _node(base)
    if node.stacked and isinstance(base, Atom):
        written = written.replace(' movablelimits="true"', "")
        written = written.replace("<mo", '<mo movablelimits="false"')
    return f"<{tag}>{written}{scripts}</{tag}>" if scripts else written


def _accent(accent: Accent) -> str:
    if accent.command in ("\\bar", "\\overline"):  # Chromium sinks a macron into a bold letter.
        rule = "border-top:0.05em solid;padding-top:0.1em"
        return f'<mrow style="{rule}">{_row(accent.body)}</mrow>'
    mark = _ACCENTS[symbols.ACCENTS[accent.command]]
    size = ' mathsize="70%"' if mark == "→" else ""
    lifted = f'<mo stretchy="false" style="padding-bottom:0.1em"{size}>{mark}</mo>'
    return f'<mover accent="true">{_row(accent.body)}{lifted}</mover>'


def _fenced(left: str, body: str, right: str) -> str:
    def fence(bracket: str, form: str) -> str:
        return bracket and f'<mo form="{form}" stretchy="true"{_TIGHT}>{bracket}</mo>'

    return f"<mrow>{fence(left, 'prefix')}{body}{fence(right, 'postfix')}</mrow>"


def _grid(grid: Grid) -> str:
    rows = "".join(
        f"<mtr>{''.join(_cell(grid, at, column) for column in range(len(row)))}</mtr>"
        for at, row in enumerate(grid.rows)
    )
    style = ' displaystyle="true"' if grid.environment in ("aligned", "gathered") else ""
    if grid.environment == "smallmatrix":
        style = ' scriptlevel="1"'
    if grid.columns:
        style = ' style="border-collapse:collapse"'
    left, right = symbols.ENVIRONMENTS[grid.environment]
    return _fenced(left, f"<mtable{style}>{rows}</mtable>", right)


def _cell(grid: Grid, row: int, column: int) -> str:
    cell, environment = grid.rows[row][column], grid.environment
    if grid.columns:
        lines = {"top": row in grid.rules, "bottom": row + 1 in grid.rules}
        lines |= {"left": column in grid.bars, "right": column + 1 in grid.bars}
        borders = "".join(f";border-{edge}:0.05em solid" for edge, has in lines.items() if has)
        side, padding = grid.sides[column], "0.25em 0.5em" + borders
    elif environment == "smallmatrix":
        side, padding = "center", "0.1em 0.2em"
    elif environment == "cases":
        side, padding = "left", "0.2em 0.8em 0.2em 0.1em"
    elif environment == "aligned":
        side = "left" if column % 2 else "right"
        padding = "0.25em 0 0.25em 1em" if column and side == "right" else "0.25em 0"
    else:
        return f"<mtd>{_row(cell)}</mtd>"
    # Firefox follows the attribute, and Chromium only its own value of the property.
    style = f"text-align:-webkit-{side};padding:{padding}"
    return f'<mtd columnalign="{side}" style="{style}">{_row(cell)}</mtd>'
