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
Font: TypeAlias = Literal[
    "", "upright", "bold", "bold-italic", "script", "double", "sans", "italic", "mono", "fraktur"
]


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
    stacked: bool = False
    """Whether they stand above and below, even in a line of text."""


class Fenced(NamedTuple):
    """Brackets that grow with their contents. Either may be empty."""

    left: str
    body: "Row"
    right: str


class Accent(NamedTuple):
    command: str
    body: "Row"


class Wrapped(NamedTuple):
    """Under a brace, in a box, in another style or spaced as an operator."""

    command: str
    body: "Row"


class Grid(NamedTuple):
    environment: str
    rows: tuple[tuple["Row", ...], ...]
    columns: str = ""
    """An array's, such as "lc|r"."""
    rules: tuple[int, ...] = ()
    """The number of rows above each horizontal line."""

    @property
    def sides(self) -> list[str]:
        names = {"l": "left", "c": "center", "r": "right"}
        return [names[letter] for letter in self.columns.replace("|", "")]

    @property
    def bars(self) -> list[int]:
        """The number of columns before each vertical line."""
        before = (self.columns[:at] for at, mark in enumerate(self.columns) if mark == "|")
        return sorted({len(letters.replace("|", "")) for letters in before})


Node: TypeAlias = (
    Atom | Space | Group | Fraction | Root | Scripts | Fenced | Accent | Wrapped | Grid
)
Row: TypeAlias = tuple[Node, ...]
_SPACED_AS = {"\\mathop": "limit", "\\mathrel": "relation", "\\mathbin": "binary"}


def role_of(node: Node) -> str:
    """How a node is spaced: scripts do not change it, and anything compound is a symbol."""
    if isinstance(node, Scripts):
        return role_of(node.base)
    if isinstance(node, Wrapped):
        return _SPACED_AS.get(node.command, "symbol")
    return node.role if isinstance(node, Atom) else "symbol"
