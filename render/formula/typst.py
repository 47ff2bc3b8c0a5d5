"""A formula as Typst mathematics."""

from functools import lru_cache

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

_FONTS = {
    "": "{}",
    "upright": "upright({})",
    "bold": "bold(upright({}))",
    "bold-italic": "bold({})",
    "script": "cal({})",
    "double": "bb({})",
    "sans": "sans(upright({}))",
    "mono": "mono({})",
    "fraktur": "frak({})",
    "italic": "italic({})",
}
_WRAPPERS = {
    "\\underbrace": "underbrace({})",
    "\\overbrace": "overbrace({})",
    "\\underline": "underline({})",
    "\\boxed": "#box(stroke:0.4pt,inset:(x:0.3em),outset:(y:0.3em),"
    'text(top-edge:"bounds",bottom-edge:"bounds",$display({})$));',
    "\\phantom": "#hide(${}$);",
    "\\displaystyle": "display({})",
    "\\textstyle": "inline({})",
    "\\scriptstyle": "script({})",
    "\\mathop": "op({},limits:#true)",
    "\\mathrel": 'class("relation",{})',
    "\\mathbin": 'class("binary",{})',
}
_FRACTIONS = {
    "\\frac": "frac({},{})",
    "\\tfrac": "inline(frac({},{}))",
    "\\dfrac": "display(frac({},{}))",
    "\\binom": "binom({},{})",
}
_SPELLINGS = {"·": "dot.op", "′": "prime"}
_CLASSES = {"open": "opening", "close": "closing", "relation": "relation"}
_NOTHING = '""'


def string(text: str) -> str:
    """A Typst string literal, in which no character is markup."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


@lru_cache(maxsize=4096)
def to_typst(tex: str, *, display: bool = False) -> str:
    """What goes between Typst's dollars."""
    row = parse(tex)
    if display and len(row) == 1 and isinstance(row[0], Grid) and row[0].environment == "aligned":
        return " \\ ".join(map(_equation, row[0].rows))
    return _row(row)


def _row(row: Row) -> str:
    parts = []
    for index, node in enumerate(row):
        # Typst prints the spaces next to a quoted text, and a comment is not a space.
        is_text = "text" in (role_of(node), role_of(row[index - 1]))
        parts += ["/**/" if is_text else " ", _node(node)]
    return "".join(parts[1:]) or _NOTHING


def _node(node: Node) -> str:
    match node:
        case Atom():
            return _atom(node)
        case Scripts():
            return _scripts(node)
        case Space(ems):
            return f"#h({ems}em);"
        case Group(body) | Wrapped(_, body):
            return (_WRAPPERS[node.command] if isinstance(node, Wrapped) else "{}").format(
                _row(body)
            )
        case Fraction(top, bottom, command):
            return _FRACTIONS[command].format(_row(top), _row(bottom))
        case Root(body, degree):
            return f"root({_row(degree)},{_row(body)})" if degree else f"sqrt({_row(body)})"
        case Fenced(left, body, right):
            return f"lr({_escaped(left)} {_row(body)} {_escaped(right)})"
        case Accent("\\overline", body):
            return f"overline({_row(body)})"
        case Accent(command, body):
            return f"accent({_row(body)},\\u{{{ord(symbols.ACCENTS[command]):x}}})"
        case Grid():
            return _grid(node)


def _atom(atom: Atom) -> str:
    text, role, font, size = atom
    if role in ("letter", "number"):
        return _FONTS[font].format(text)
    if role == "text":
        return _FONTS[font].format(string(text))
    if role in ("function", "limit"):
        return f"op({string(text)}{',limits:#true' if role == 'limit' else ''})"
    if not text:
        return _NOTHING
    if text[1:] == "\u0338":  # Unicode has no one character for this negation.
        return f'class("relation",cancel({_escaped(text[0])},angle:#25deg))'
    if size == 0:
        return f"mid({_escaped(text)})"
    if size != 1:
        return f'class("{_CLASSES.get(role, "normal")}",stretch({_escaped(text)},size:#{size}em))'
    if role in _CLASSES and text in "|‖":
        return f'class("{_CLASSES[role]}",{_escaped(text)})'
    spelled = _SPELLINGS.get(text) or _escaped(text)
    return f'class("normal",{spelled})' if role in ("sign", "symbol") else spelled


def _escaped(character: str) -> str:
    """Escaping also keeps a bracket from pairing up and growing."""
    is_syntax = character.isascii() or character in "⌈⌉⌊⌋⟨⟩"
    return "\\" + character if character and is_syntax else character


def _scripts(node: Scripts) -> str:
    base = _node(node.base)
    if node.stacked:
        base = f"limits({base})"
    elif role_of(node.base) in ("relation", "binary"):
        base = f"scripts({base})"
    sub = f",b:{_row(node.sub)}" if node.sub else ""
    above = ["prime"] * node.primes + ([_row(node.sup)] if node.sup else [])
    if node.primes and not node.sup:
        return f"attach({base}{sub},tr:primes(#{node.primes}))"
    return f"attach({base}{sub}{',t:' if above else ''}{' '.join(above)})"


def _equation(cells: tuple[Row, ...]) -> str:
    """One line of an aligned environment, whose cells pair up as left and right sides."""
    sides = [_side(cell) for cell in cells]
    pairs = (" & ".join(sides[index : index + 2]) for index in range(0, len(sides), 2))
    return " & quad ".join(pairs)


def _side(cell: Row) -> str:
    """A sum carried over from the line above needs a left operand, or its + becomes a sign."""
    for index, node in enumerate(cell):
        if role_of(node) == "binary":
            return _row((*cell[:index], Group(()), *cell[index:]))
        if not isinstance(node, Space):
            break
    return _row(cell) if cell else ""


def _grid(grid: Grid) -> str:
    if grid.environment == "aligned":
        return f"display(vec(delim:#none,gap:#0.6em,{','.join(map(_equation, grid.rows))}))"
    if grid.environment == "cases":
        return f"display(cases({','.join(' & quad '.join(map(_row, row)) for row in grid.rows)}))"
    if grid.environment == "gathered":
        lines = ",".join(f"display({_row(row[0])})" for row in grid.rows)
        return f"display(vec(delim:#none,gap:#0.6em,{lines}))"
    left, _ = symbols.ENVIRONMENTS[grid.environment]
    rows = " ;".join(",".join(map(_row, row)) for row in grid.rows)
    if grid.environment == "smallmatrix":
        return f"inline(mat(delim:#none,row-gap:#0.2em,column-gap:#0.5em,{rows}))"
    if grid.columns:
        return _array(grid)
    return f"display(mat(delim:{string(left) if left else '#none'},{rows}))"


def _array(grid: Grid) -> str:
    """A table, since a matrix has one alignment for all its columns."""
    cells = [f"${_row(cell)}$" for row in grid.rows for cell in row]
    cells += [f"grid.vline(x:{at},stroke:0.4pt)" for at in grid.bars]
    cells += [f"grid.hline(y:{at},stroke:0.4pt)" for at in grid.rules]
    sides = "".join(f"{side}+horizon," for side in grid.sides)
    table = f"grid(columns:{len(grid.sides)},align:({sides}),inset:0.4em,{','.join(cells)})"
    return f"#box(baseline:50%-0.25em,{table});"
