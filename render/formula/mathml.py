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
    role_of,
)

_TIGHT = ' lspace="0" rspace="0"'
_THIN = '<mspace width="0.17em"></mspace>'
_ALPHABETS = {
    "bold": "BOLD",
    "bold-italic": "BOLD ITALIC",
    "script": "SCRIPT",
    "double": "DOUBLE-STRUCK",
    "sans": "SANS-SERIF",
}
_ACCENTS = {"\u0302": "ˆ", "\u0303": "˜", "\u0307": "˙", "\u20d7": "→"}
_STYLES = {"\\tfrac": ' displaystyle="false"', "\\dfrac": ' displaystyle="true"'}
_TWO_SIDES = "display:inline-grid;grid-template-columns:auto auto;gap:0.4em 0;align-items:baseline"
_NAMED = ("function", "limit")
_SPACED = ("binary", "sign", "relation", "punctuation", "large")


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
    """The row, cut after relations and sums outside brackets whenever it has grown long."""
    clauses, start, depth = [], 0, 0
    for index, node in enumerate(row):
        role = role_of(node)
        depth += {"open": 1, "close": -1}.get(role, 0)
        enough = {"relation": 4, "binary": 12, "punctuation": 12}.get(role, len(row))
        if depth <= 0 and index - start >= enough:
            clauses.append(row[start : index + 1])
            start = index + 1
    return [*clauses, row[start:]] if row[start:] else clauses


def _row(row: Row) -> str:
    parts = [
        _THIN + _node(node) if index and _needs_space(row[index - 1], node) else _node(node)
        for index, node in enumerate(row)
    ]
    return parts[0] if len(parts) == 1 else f"<mrow>{''.join(parts)}</mrow>"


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
        case Group(body):
            return _row(body)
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
    text = escape(text)
    if role == "text":
        weight = ' style="font-weight:bold"' if font else ""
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
        "relation": ' stretchy="false" form="infix"',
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
    for prefix in ("MATHEMATICAL ", ""):
        try:
            return unicodedata.lookup(f"{prefix}{_ALPHABETS[font]} {name}")
        except KeyError:
            continue
    return character


def _scripts(node: Scripts) -> str:
    base, sup = node.base, node.sup
    if node.primes:  # A browser's prime is raised already.
        base = Group((base, Atom("′" * node.primes, "symbol")))
    has_limits = isinstance(base, Atom) and (base.role in ("limit", "large") and base.text != "∫")
    below, above = ("under", "over") if has_limits else ("sub", "sup")
    tag = "m" + below * bool(node.sub) + above * bool(sup)
    scripts = "".join(_row(script) for script in (node.sub, sup) if script)
    scripts = scripts.replace(' form="infix"', _TIGHT)
    return f"<{tag}>{_node(base)}{scripts}</{tag}>" if scripts else _node(base)


def _accent(accent: Accent) -> str:
    if accent.command in ("\\bar", "\\overline"):  # Chromium sinks a macron into a bold letter.
        rule = "border-top:0.05em solid;padding-top:0.1em"
        return f'<mrow style="{rule}">{_row(accent.body)}</mrow>'
    mark = _ACCENTS[symbols.ACCENTS[accent.command]]
    size = ' mathsize="70%"' if accent.command == "\\vec" else ""
    lifted = f'<mo stretchy="false" style="padding-bottom:0.1em"{size}>{mark}</mo>'
    return f'<mover accent="true">{_row(accent.body)}{lifted}</mover>'


def _fenced(left: str, body: str, right: str) -> str:
    def fence(bracket: str, form: str) -> str:
        return bracket and f'<mo form="{form}" stretchy="true"{_TIGHT}>{bracket}</mo>'

    return f"<mrow>{fence(left, 'prefix')}{body}{fence(right, 'postfix')}</mrow>"


def _grid(grid: Grid) -> str:
    rows = "".join(
        f"<mtr>{''.join(_cell(cell, grid.environment, i) for i, cell in enumerate(row))}</mtr>"
        for row in grid.rows
    )
    style = ' displaystyle="true"' if grid.environment == "aligned" else ""
    left, right = symbols.ENVIRONMENTS[grid.environment]
    return _fenced(left, f"<mtable{style}>{rows}</mtable>", right)


def _cell(cell: Row, environment: str, column: int) -> str:
    if environment == "cases":
        side, padding = "left", "0.2em 0.8em 0.2em 0.1em"
    elif environment == "aligned":
        side = "left" if column % 2 else "right"
        padding = "0.25em 0 0.25em 1em" if column and side == "right" else "0.25em 0"
    else:
        return f"<mtd>{_row(cell)}</mtd>"
    # Firefox follows the attribute, and Chromium only its own value of the property.
    style = f"text-align:-webkit-{side};padding:{padding}"
    return f'<mtd columnalign="{side}" style="{style}">{_row(cell)}</mtd>'
