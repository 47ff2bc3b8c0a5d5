"""Read TeX mathematics into a tree, refusing whatever is outside the subset."""

import re
from functools import lru_cache

from pencilml.render.errors import MarkupError
from pencilml.render.formula import symbols
from pencilml.render.formula.tree import (
    Accent,
    Atom,
    Fenced,
    Font,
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

_TOKEN = re.compile(
    r"\\(?:text|textbf|operatorname\*?|begin|end) *\{[^{}]*\}"
    r"|\\[A-Za-z]+|\\\\(?:\[[\d.]+(?:pt|ex|em|mm)\]| *\[)?|\\.|[0-9]+(?:\.[0-9]+)?|\S"
)
_END = ""
_STOPS = frozenset({_END, "}", "&", "\\\\", "\\right", "\\end"})
_BEFORE_A_SIGN = frozenset(
    {"binary", "sign", "relation", "open", "punctuation", "function", "limit", "large"}
)
_NOT_TEXT = re.compile(r"\\[A-Za-z]+|\\[^%&#_ ,]|(?<!\\)[%&#_^$]|[^ -~]")
_MAX_COLUMNS = {"cases": 2, "aligned": 12}
_MAX_MATRIX_COLUMNS = 10  # amsmath's own limit


@lru_cache(maxsize=4096)
def parse(tex: str) -> Row:
    """The tree of a formula, or a MarkupError that names the fault and quotes the formula."""
    try:
        if re.search(r"'\s+['^]", tex):  # TeX joins these only when they touch.
            raise MarkupError("double superscript")
        parser = _Parser(tex)
        row = parser.row()
        parser.expect(_END)
    except MarkupError as error:
        clues = [tex, *re.findall(r"\\[A-Za-z]+", str(error))[:1], tex[:12], tex[-12:]]
        raise MarkupError(f"{error}, in ${' '.join(tex.split())}$", *clues) from None
    return row


class _Parser:
    def __init__(self, tex: str) -> None:
        self.tokens = [_END, *map(_split, reversed(_TOKEN.findall(tex.replace("\n", " "))))]
        self.font: Font | None = None

    def peek(self) -> str:
        return self.tokens[-1].partition("\0")[0]

    def expect(self, wanted: str) -> str:
        """Take the next token, which must be `wanted`, and return its argument."""
        found, _, argument = self.tokens.pop().partition("\0")
        if found == wanted:
            return argument
        if "}" in (found, wanted) and found not in ("&", "\\\\"):
            raise MarkupError("unbalanced braces")
        raise MarkupError(f"misplaced {found}" if found else f"missing {wanted}")

    def row(self, also_stop: str = _END, *, continues: bool = False, fenced: bool = False) -> Row:
        nodes: list[Node] = []
        wants_operand = not continues
        while (token := self.peek()) not in _STOPS and token != also_stop:
            if fenced and token == "\\middle":
                nodes.append(Atom(self.delimiter(self.tokens.pop()), "symbol", size=0))
                continue
            node = Group(()) if token in ("^", "_", "'") else self.node()
            if wants_operand and isinstance(node, Atom) and node.role == "binary":
                node = Atom(node.text, "sign")
            if self.tokens[-1] in ("^", "_", "'"):
                node = self.scripts(node)
            if not isinstance(node, Space):
                wants_operand = role_of(node) in _BEFORE_A_SIGN
            nodes.append(node)
        return tuple(nodes)

    def scripts(self, base: Node) -> Scripts:
        found: dict[str, Row] = {}
        primes = 0
        previous = ""
        while (mark := self.peek()) in ("^", "_", "'"):
            self.tokens.pop()
            after_superscript = "^" in found or (primes > 0 and previous != "'")
            if "_" in found if mark == "_" else after_superscript:
                raise MarkupError("double subscript" if mark == "_" else "double superscript")
            if mark == "'":
                primes += 1
            else:
                found[mark] = self.argument(mark)
            previous = mark
        return Scripts(base, found.get("_", ()), found.get("^", ()), primes)

    def argument(self, command: str) -> Row:
        token = self.peek()
        if token[:1].isdigit() and len(token) > 1:
            if command not in symbols.FRACTIONS:
                raise MarkupError(f"{command}{token} takes one digit; write {command}{{{token}}}")
            self.tokens[-1:] = reversed(_TOKEN.findall(f"{token[0]} {token[1:]}"))
        elif token in _STOPS or token in ("^", "_", "'"):
            raise MarkupError(f"{command} lacks an argument")
        elif token[0] == "\\" and not _stands_alone(token, command):
            raise MarkupError(f"put braces around the {token} after {command}")
        node = self.node()
        return node.body if isinstance(node, Group) else (node,)

    def node(self) -> Node:
        token, has_argument, argument = self.tokens.pop().partition("\0")
        if atom := symbols.ATOMS.get(token):
            return self.in_font(atom)
        if token[0] in "0123456789":
            return self.in_font(Atom(token, "number"))
        if token == "{":
            return self.group()
        if token in symbols.SPACES:
            return Space(symbols.SPACES[token])
        if token in symbols.FRACTIONS:
            return Fraction(self.argument(token), self.argument(token), token)
        if token == "\\begin" and has_argument:
            return self.grid(argument)
        return _word(token, argument) if has_argument else self.command(token)

    def group(self) -> Node:
        body = self.row()
        self.expect("}")
        match body:
            case (Atom(text, "punctuation" | "relation" | "sign"),):
                return Group((Atom(text, "symbol"),))  # Braces take its spacing away: 1{,}000.
        return Group(body)

    def command(self, token: str) -> Node:
        if token in symbols.FONTS:
            return self.styled(token)
        if token in symbols.ACCENTS:
            return Accent(token, self.argument(token))
        if token in symbols.SIZES:
            size, role = symbols.SIZES[token]
            plain = symbols.ATOMS.get(self.peek())
            if role == "symbol" and plain:
                role = plain.role
            return Atom(self.delimiter(token), role, size=size)
        if token == "\\left":
            return self.fenced()
        if token == "\\sqrt":
            return self.root()
        raise MarkupError(_why_refused(token))

    def in_font(self, atom: Atom) -> Atom:
        if self.font is None or atom.role not in ("letter", "number"):
            return atom
        if self.font in ("script", "double") and not "A" <= atom.text <= "Z":
            raise MarkupError("\\mathcal and \\mathbb take only capital letters")
        if self.font == "bold" and not atom.text.isascii() and not atom.font:
            raise MarkupError("\\mathbf leaves small Greek letters unchanged; write \\boldsymbol")
        upright = atom.font == "upright" or atom.role == "number"
        font = "bold" if self.font == "bold-italic" and upright else self.font
        return Atom(atom.text, atom.role, font)

    def styled(self, command: str) -> Node:
        outer, self.font = self.font, symbols.FONTS[command]
        body = self.argument(command)
        self.font = outer
        return body[0] if len(body) == 1 and isinstance(body[0], Atom) else Group(body)

    def delimiter(self, command: str) -> str:
        if self.peek() not in symbols.DELIMITERS:
            raise MarkupError(f"{command} needs a bracket after it")
        return symbols.DELIMITERS[self.tokens.pop()]

    def fenced(self) -> Fenced:
        left = self.delimiter("\\left")
        body = self.row(fenced=True)
        self.expect("\\right")
        return Fenced(left, body, self.delimiter("\\right"))

    def root(self) -> Root:
        degree: Row = ()
        if self.peek() == "[":
            self.tokens.pop()
            degree = self.row("]")
            self.expect("]")
        return Root(self.argument("\\sqrt"), degree)

    def grid(self, environment: str) -> Grid:
        if environment not in symbols.ENVIRONMENTS:
            raise MarkupError(f"the environment {environment} is not supported")
        if environment == "aligned" and self.peek() == "[":
            raise MarkupError("LaTeX misreads [ straight after \\begin{aligned}; write {}[")
        rows = [[self.row()]]
        while (separator := self.peek()) in ("&", "\\\\"):
            self.tokens.pop()
            if separator == "\\\\":
                rows.append([])
            rows[-1].append(self.row(continues=environment == "aligned" and len(rows[-1]) % 2 == 1))
        if self.expect("\\end") != environment:
            raise MarkupError(f"\\begin{{{environment}}} is closed by another \\end")
        if len(rows) > 1 and rows[-1] == [()]:
            rows.pop()
        columns = max(map(len, rows))
        if columns > _MAX_COLUMNS.get(environment, _MAX_MATRIX_COLUMNS):
            raise MarkupError(f"{environment} cannot have {columns} columns")
        return Grid(environment, tuple((*row, *[()] * (columns - len(row))) for row in rows))


def _split(token: str) -> str:
    """A token with a literal argument becomes `command NUL argument`."""
    if len(token) <= 2 or token[0] != "\\":
        return token
    if token[1] == "\\":
        if token[-1] == "[":
            raise MarkupError("LaTeX misreads [ straight after \\\\; write {}[")
        return "\\\\"
    command, brace, argument = token.partition("{")
    return f"{command.rstrip()}\0{argument[:-1]}" if brace else token


def _stands_alone(token: str, command: str) -> bool:
    """Whether TeX takes this command as an argument without braces."""
    if atom := symbols.ATOMS.get(token):
        return atom.role in ("letter", "binary") or atom.text in "⊤∞′⟂"
    return command in ("^", "_") and (token in symbols.FONTS or token in ("\\text", "\\frac"))


def _word(command: str, argument: str) -> Atom:
    if fault := _NOT_TEXT.search(argument):
        raise MarkupError(f"{fault[0]} is not supported inside {command}")
    text = argument.replace("\\,", " ").replace("~", " ").replace("\\", "")
    if command.startswith("\\operatorname"):
        return Atom(text, "limit" if command.endswith("*") else "function")
    return Atom(text, "text", "bold" if command == "\\textbf" else "")


def _why_refused(token: str) -> str:
    if token in ("\\text", "\\textbf", "\\operatorname", "\\begin"):
        return f"{token} needs plain text in one pair of braces"
    if token == "\\middle":
        return "\\middle needs \\left and \\right around it"
    if token[0] == "\\":
        return f"the TeX command {token} is not supported"
    return f"the character {token} is not supported in mathematics; use a TeX command"
