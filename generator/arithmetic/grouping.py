"""Gather what TeX leaves in pieces: a bracket with its contents, and a number with its digits."""

from pencilml.generator.arithmetic.chains import may_be_within_number, nesting, sign_of, spelling
from pencilml.generator.arithmetic.ranges import UnreadableError
from pencilml.render.formula.tree import (
    Accent,
    Atom,
    Fenced,
    Fraction,
    Group,
    Node,
    Row,
    Scripts,
    Space,
    role_of,
)

_WIDE_GAP = 0.5
_POSTFIX = ("!", "%")


def grouped(row: Row) -> Row:
    """Without spaces, and with each pair of brackets as one node. `3!` is fenced by its mark."""
    if len(row) == 1 and not isinstance(row[0], Space):
        return row
    outer: list[tuple[str, list[Node]]] = []
    nodes: list[Node] = []
    for node in _with_whole_numbers(row):
        base = node.base if isinstance(node, Scripts) else node
        mark, step = sign_of(base), nesting(node)
        if mark in ("|", "‖") and not step:
            is_open = outer and outer[-1][0] == mark
            step = -1 if is_open and nodes and role_of(nodes[-1]) not in ("binary", "sign") else 1
        if step > 0 and node is base:
            outer.append((mark, nodes))
            nodes = []
        elif step < 0 and outer:
            body, (left, nodes) = tuple(nodes), outer.pop()
            fenced = Fenced(left, body, mark)
            nodes.append(node._replace(base=fenced) if isinstance(node, Scripts) else fenced)
        elif step:
            raise UnreadableError
        elif sign_of(node) in _POSTFIX and nodes:
            nodes.append(_with_postfix(nodes.pop(), node))
        else:
            nodes.append(node)
    if outer:
        raise UnreadableError
    return tuple(nodes)


def _with_postfix(operand: Node, mark: Node) -> Node:
    if sign_of(mark) == "%":
        return Group((Group((operand,)), Group((mark,))))
    if isinstance(operand, Fenced) and operand.right == "!":
        raise UnreadableError  # A double factorial.
    return Fenced("", (operand,), "!")


def _with_whole_numbers(row: Row) -> list[Node]:
    """`1{,}000` and `1\\,000` as one number each."""
    nodes: list[Node] = []
    for at, node in enumerate(row):
        if may_be_within_number(row, at):
            raise UnreadableError
        match nodes[-2:], node:
            case [Atom(high, "number"), Space() | Group((Atom(","),))], Atom(low, "number") if (
                high.isdigit() and high[0] != "0" and len(low.partition(".")[0]) == 3
            ):
                nodes[-2:] = [Atom(high + low, "number")]
            case [before, Space(ems)], _ if ems > _WIDE_GAP and _are_operands(before, node):
                raise UnreadableError
            case _:
                nodes.append(node)
    return [n for n in nodes if not (isinstance(n, Space) or (isinstance(n, Group) and not n.body))]


def _are_operands(before: Node, after: Node) -> bool:
    if role_of(before) in ("binary", "sign", "punctuation"):
        return False
    return role_of(after) not in ("binary", "sign") or sign_of(after) == "−"


def is_number(node: Node) -> bool:
    return isinstance(node, Atom) and node.role == "number"


def is_name(node: Node) -> bool:
    """A letter or a word with its accents and scripts, or a derivative."""
    match node:
        case Atom(_, role):
            return role in ("letter", "text")
        case Scripts(base):
            return is_name(base)
        case Accent(_, body):
            return all(map(is_name, body))
        case Group(body):
            return bool(body) and all(isinstance(n, Atom) and n.font and is_name(n) for n in body)
        case Fraction(top, bottom):
            return len(bottom) > 1 and spelling(top)[:1] == spelling(bottom)[:1] in ("d", "∂")
    return False


def name_of(side: Row) -> str | None:
    """The spelling of a side that only names a quantity, as `σ²` and `P(A)` do."""
    try:
        match grouped(side):
            case (name,) | (name, Fenced("(" | "[")) as nodes if is_name(name):
                return spelling(nodes)
    except UnreadableError:
        pass
    return None
