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
        case Group(body):
            return _row(body)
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
        return f"bold({string(text)})" if font else string(text)
    if role in ("function", "limit"):
        return f"op({string(text)}{',limits:#true' if role == 'limit' else ''})"
    if not text:
        return _NOTHING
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
    if role_of(node.base) in ("relation", "binary"):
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
    left, _ = symbols.ENVIRONMENTS[grid.environment]
    rows = " ;".join(",".join(map(_row, row)) for row in grid.rows)
    return f"display(mat(delim:{string(left) if left else '#none'},{rows}))"
