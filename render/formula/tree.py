"""The tree of a parsed formula."""

from typing import Literal, NamedTuple, TypeAlias

Role: TypeAlias = Literal[
    "letter",
    "number",
    "symbol",
    "sign",  # a binary operator with nothing to its left
    "binary",
    "relation",
    "open",
    "close",
    "punctuation",
    "function",  # ln
    "limit",  # max: a function whose subscript goes underneath in a display
    "large",  # a sum, product or integral sign
    "text",
]
Font: TypeAlias = Literal["", "upright", "bold", "bold-italic", "script", "double", "sans"]


class Atom(NamedTuple):
    text: str
    role: Role
    font: Font = ""
    size: float = 1.0
    """The height of a bracket after `\\big` and its kin, in ems; 0 after `\\middle`."""


class Space(NamedTuple):
    ems: float


class Group(NamedTuple):
    body: "Row"


class Fraction(NamedTuple):
    top: "Row"
    bottom: "Row"
    command: str


class Root(NamedTuple):
    body: "Row"
    degree: "Row"


class Scripts(NamedTuple):
    base: "Node"
    sub: "Row"
    sup: "Row"
    primes: int


class Fenced(NamedTuple):
    """Brackets that grow with their contents. Either may be empty."""

    left: str
    body: "Row"
    right: str


class Accent(NamedTuple):
    command: str
    body: "Row"


class Grid(NamedTuple):
    environment: str
    rows: tuple[tuple["Row", ...], ...]


Node: TypeAlias = Atom | Space | Group | Fraction | Root | Scripts | Fenced | Accent | Grid
Row: TypeAlias = tuple[Node, ...]


def role_of(node: Node) -> str:
    """How a node is spaced: scripts do not change it, and anything compound is a symbol."""
    if isinstance(node, Scripts):
        return role_of(node.base)
    return node.role if isinstance(node, Atom) else "symbol"
