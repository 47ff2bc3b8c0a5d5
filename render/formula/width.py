"""How wide a formula may be, without typesetting it."""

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
)

# Ems for each character, with the space around it.
_EMS = {"number": 0.58, "relation": 1.6, "binary": 1.25, "large": 1.8, "open": 0.5, "close": 0.5}
_SMALL_LETTER, _ANY_OTHER = 0.7, 1.1
_BRACKET, _COLUMN_GAP, _SCRIPT_SCALE = 0.9, 1.0, 0.8


def ems(row: Row) -> float:
    """A generous estimate of the width in a display."""
    return sum(map(_ems, row))


def _ems(node: Node) -> float:
    match node:
        case Atom(text, role):
            return len(text) * _EMS.get(role, _SMALL_LETTER if text.islower() else _ANY_OTHER)
        case Scripts(base, sub, sup, primes):
            return _ems(base) + _SCRIPT_SCALE * max(ems(sub), ems(sup) + primes)
        case Space(width):
            return width
        case Fraction(top, bottom):
            return max(ems(top), ems(bottom)) + _BRACKET
        case Group(body) | Accent(_, body):
            return ems(body)
        case Root(body, degree):
            return ems(body) + ems(degree) + 2 * _BRACKET
        case Fenced(_, body) | Wrapped(_, body):
            return ems(body) + 2 * _BRACKET
        case Grid(_, rows):
            columns = zip(*rows, strict=True)
            return _BRACKET + sum(max(map(ems, column)) + _COLUMN_GAP for column in columns)
