"""Cut a formula into chains, such as `a = b ≈ c`, and those into their sides."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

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

EQUALITIES = frozenset("=≈")
RELATIONS = EQUALITIES | frozenset("<>≤≥")
_BREAKS = frozenset("⇒⇐⇔⟹⟺≠←∝∈∼")
_CONNECTIVE = re.compile(r"[ ,;]*(and|so|then|hence|thus|where|with|for|if|since|when)\b")
_NESTING = {"open": 1, "close": -1}
_DOUBT = Atom("?", "symbol")
"""Joins two pieces that may or may not be one, so that neither is read."""


class Chain(NamedTuple):
    sides: tuple[Row, ...]
    relations: tuple[str, ...]


def chains(formula: Row) -> Iterator[Chain]:
    for line in _lines(formula):
        for clause in _clauses(line):
            sides, marks = split(clause, RELATIONS)
            if marks:
                yield Chain(tuple(map(trimmed, sides)), tuple(marks))


def sign_of(node: Node | None) -> str:
    """The character of an atom that is not a word."""
    return node.text if isinstance(node, Atom) and node.role != "text" else ""


def nesting(node: Node) -> int:
    return _NESTING.get(role_of(node), 0)


def split(row: Row, marks: frozenset[str]) -> tuple[list[Row], list[str]]:
    """The pieces between those of the marks that are outside all brackets, and the marks."""
    if marks.isdisjoint(map(sign_of, row)):
        return [row], []
    cuts = [i for i in _outside(row) if sign_of(row[i]) in marks]
    pieces = [row[start + 1 : end] for start, end in pairwise([-1, *cuts, len(row)])]
    return pieces, [sign_of(row[i]) for i in cuts]


def _outside(row: Row) -> Iterator[int]:
    depth = 0
    for i, node in enumerate(row):
        depth += nesting(node)
        if depth == 0:
            yield i


def trimmed(row: Row) -> Row:
    """Without the spaces around it, or the punctuation of the sentence after it."""
    while row and (_is_blank(row[-1]) or sign_of(row[-1]) in (".", ",", ";", "✓")):
        row = row[:-1]
    while row and _is_blank(row[0]):
        row = row[1:]
    return row


def _is_blank(node: Node) -> bool:
    return isinstance(node, Space) or (isinstance(node, Group) and not node.body)


def _has_relation(row: Row) -> bool:
    return any(sign_of(row[i]) in RELATIONS for i in _outside(row))


def _joins(node: Node) -> bool:
    return role_of(node) in ("binary", "sign") or sign_of(node) in RELATIONS


def _lines(formula: Row) -> Iterator[Row]:
    match trimmed(formula):
        case (Grid("aligned", rows),):
            for column in _columns(rows):
                yield from _joined(column)
        case line:
            yield line


def _columns(rows: Sequence[Sequence[Row]]) -> list[list[tuple[Row, Row]]]:
    """Each pair of cells is a column of equations, unless it goes on from the pair before."""
    columns: list[list[tuple[Row, Row]]] = []
    for at in range(0, len(rows[0]), 2):
        pairs = [(row[at], row[at + 1] if at + 1 < len(row) else ()) for row in rows]
        first = next(filter(None, (trimmed(left + right) for left, right in pairs)), ())
        if columns and first and _joins(first[0]):
            columns[-1] = [
                (a, b + c + d) for (a, b), (c, d) in zip(columns[-1], pairs, strict=True)
            ]
        else:
            columns.append(pairs)
    return columns


def _joined(column: Sequence[tuple[Row, Row]]) -> list[Row]:
    lines: list[Row] = []
    for left, right in column:
        if not (row := trimmed(left + right)):
            continue
        is_indented = not trimmed(left) and isinstance(right[0], Space)
        stands_alone = _has_relation(row) and not is_indented
        if not lines:
            lines.append(row)
        elif _joins(lines[-1][-1]):
            repeats = sign_of(row[0]) and sign_of(row[0]) == sign_of(lines[-1][-1])
            lines[-1] += (_DOUBT, *row) if repeats else row
        elif sign_of(row[0]) == "−" and trimmed(left) and stands_alone:
            lines.append(row)
        elif _joins(row[0]):
            may_be_new = sign_of(row[0]) == "−" and (stands_alone or bool(trimmed(left)))
            lines[-1] += (_DOUBT, *row) if may_be_new else row
        elif stands_alone or trimmed(left) or role_of(row[0]) == "text":
            lines.append(row)
        else:
            lines[-1] += (_DOUBT, *row)
    return lines


def _clauses(line: Row) -> Iterator[Row]:
    """A comma or a gap ends a clause only if another follows: it may also be within a list."""
    for stretch in split(line, _BREAKS)[0]:
        cuts = [i for i in _outside(stretch) if _may_end_clause(stretch, i)]
        start = 0
        for cut, end in pairwise([*cuts, len(stretch)]):
            following = trimmed(stretch[cut + 1 : end])
            is_remark = role_of(stretch[cut]) == "text" or (
                bool(following) and role_of(following[0]) == "text"
            )
            if is_remark or (_has_relation(stretch[start:cut]) and _has_relation(following)):
                yield stretch[start:cut]
                start = cut + 1
        yield stretch[start:]


def _may_end_clause(row: Row, at: int) -> bool:
    match row[at]:
        case Space(ems) if ems >= 1:
            before, after = trimmed(row[:at]), trimmed(row[at:])
            if not (before and after) or _joins(before[-1]):
                return False
            return not _joins(after[0]) or sign_of(after[0]) == "−"
        case Atom(text, "text"):
            return bool(_CONNECTIVE.match(text))
        case node:
            return sign_of(node) in (",", ";") and not may_be_within_number(row, at)


def may_be_within_number(row: Row, at: int) -> bool:
    """Whether this is a comma as in `1,000`."""
    match row[max(at - 1, 0) : at + 2]:
        case (Atom(_, "number"), Atom(","), Atom(digits, "number")):
            return len(digits.partition(".")[0]) == 3
    return False


def spelling(row: Row) -> str:
    """One line of plain text, the same for the same symbols however they are spaced."""
    return "".join(map(_spelling, row))


def _spelling(node: Node) -> str:
    match node:
        case Atom(text, "number"):
            return text
        case Atom(text, role, font):
            text = f"{font}({text})" if font not in ("", "upright") and role == "letter" else text
            return {"binary": f" {text} ", "function": f"{text} ", "punctuation": f"{text} "}.get(
                role, text
            )
        case Group(body):
            return spelling(body)
        case Fraction(top, bottom, r"\binom"):
            return f"C({spelling(top)}, {spelling(bottom)})"
        case Fraction(top, bottom):
            return f"({_tight(top)}/{_tight(bottom)})"
        case Root(body, degree):
            return f"{spelling(degree)}√{_tight(body)}"
        case Scripts(base, sub, sup, primes):
            marks = (f"{mark}{_tight(row)}" for mark, row in (("_", sub), ("^", sup)) if row)
            return _spelling(base) + "′" * primes + "".join(marks)
        case Fenced(left, body, right):
            return left + spelling(body) + right
        case Accent(command, body):
            return f"{command[1:].removeprefix('wide')}({spelling(body)})"
        case Grid(_, rows):
            return f"[{'; '.join(', '.join(map(spelling, row)) for row in rows)}]"
    return ""


def _tight(row: Row) -> str:
    return spelling(row) if len(row) == 1 else f"({spelling(row)})"
