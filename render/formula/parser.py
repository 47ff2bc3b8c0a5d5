"""Read TeX mathematics into a tree, refusing whatever is outside the subset."""

import re
import unicodedata
from difflib import get_close_matches
from functools import lru_cache

from pencilml.render.errors import MarkupError
from pencilml.render.formula import symbols
from pencilml.render.formula.portable import MOST_LENGTH, portable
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
    Wrapped,
    role_of,
)

MOST_DEPTH = 30
_TOKEN = re.compile(
    r"\\(?:text(?:bf|it|sf|tt)?|operatorname\*?|begin|end|hspace) *\{[^{}]*\}"
    rf"|{re.escape(symbols.INDEPENDENT)}(?![A-Za-z])"
    r"|\\[A-Za-z]+|\\\\(?:\[-?\d{0,2}\.?\d{1,2}(?:pt|ex|em|mm|cm)\]|\*| *\[)?"
    r"|\\.|[0-9]+(?:\.[0-9]+)?|\S"
)
_END = ""
_STOPS = frozenset({_END, "}", "&", "\\\\", "\\right", "\\end"})
_BEFORE_A_SIGN = frozenset(
    {"binary", "sign", "relation", "open", "punctuation", "function", "limit", "large"}
)
_NOT_TEXT = re.compile(r"\\[A-Za-z]+|\\[^%&#_$ ,]|\\$|(?<!\\)[%&#_^$]")
_LENGTH = re.compile(r" *(-?\d{0,2}\.?\d{1,2}) *(em|ex|pt|mm|cm|in) *")
_EMS = {"em": 1.0, "ex": 0.43, "pt": 0.09, "mm": 0.26, "cm": 2.6, "in": 6.6}
_WIDEST_SPACE = 40
_RELATIONS = {atom.text for atom in symbols.ATOMS.values() if atom.role == "relation"}
_NEGATABLE = ("relation", "symbol")
_REMEDIES = {
    "color": "papers are printed in black",
    "kern|skip|space": "write \\quad or \\hspace{1em}",
    "def|command|Declare": "spell the macro out",
}
_NEEDS = {
    "\\middle": "\\left and \\right around it",
    "\\hline": "the start of a row in an array",
    "\\not": "a relation after it",
    "\\substack": "its lines in braces",
    "\\limits": "an operator before it",
}
_MAX_COLUMNS = {"cases": 2, "aligned": 12, "gathered": 1}
_MAX_MATRIX_COLUMNS = 10  # amsmath's own limit


@lru_cache(maxsize=4096)
def parse(tex: str) -> Row:
    """The tree of a formula, or a MarkupError that names the fault and quotes the formula."""
    try:
        if len(tex) > MOST_LENGTH:
            raise MarkupError(f"a formula is past the limit of {MOST_LENGTH:,} characters")
        if hidden := [c for c in tex if not (c.isprintable() or c in " \t\r\n\xa0")]:
            raise MarkupError(f"the hidden character U+{ord(hidden[0]):04X} must be removed")
        if re.search(r"'\s+['^]", text := portable(tex)):  # TeX joins these only when they touch.
            raise MarkupError("double superscript")
        parser = _Parser(text)
        row = parser.row()
        parser.expect(_END)
    except MarkupError as error:
        clues = [tex, *re.findall(r"\\[A-Za-z]+", str(error))[:1], tex[:12], tex[-12:]]
        raise MarkupError(f"{error}, in ${_excerpt(tex, clues[1])}$", *clues) from None
    return row


def _excerpt(tex: str, around: str) -> str:
    tex = "".join(filter(str.isprintable, " ".join(tex.split())))
    start = max(0, tex.find(around) - 100)
    return "…" * (start > 0) + tex[start : start + 200] + "…" * (len(tex) > start + 200)


class _Parser:
    def __init__(self, tex: str) -> None:
        self.tokens = [_END, *map(_split, reversed(_TOKEN.findall(tex.replace("\n", " "))))]
        self.font: Font | None = None
        self.depth = 0

    def peek(self) -> str:
        return self.tokens[-1].partition("\0")[0]

    def expect(self, wanted: str) -> str:
        """Take the next token, which must be `wanted`, and return its argument."""
        found, _, argument = self.tokens.pop().partition("\0")
        if found == wanted:
            return argument
        if "}" in (found, wanted) and found not in ("&", "\\\\"):
            raise MarkupError("unbalanced braces")
        if found in ("&", "\\\\") and wanted == _END:
            raise MarkupError(f"misplaced {found}; put \\begin{{aligned}} around several lines")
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
            stacked = self.limits(node)
            if self.tokens[-1] in ("^", "_", "'"):
                node = self.scripts(node, stacked)
            if not isinstance(node, Space):
                wants_operand = role_of(node) in _BEFORE_A_SIGN
            nodes.append(node)
        return tuple(nodes)

    def limits(self, base: Node) -> bool:
        if self.peek() not in ("\\limits", "\\nolimits"):
            return isinstance(base, Wrapped) and base.command in symbols.BRACES
        if isinstance(base, Scripts) or role_of(base) not in ("function", "limit", "large"):
            raise MarkupError(f"{self.peek()} must follow an operator such as \\sum")
        return self.tokens.pop() == "\\limits"

    def scripts(self, base: Node, stacked: bool) -> Scripts:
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
        return Scripts(base, found.get("_", ()), found.get("^", ()), primes, stacked)

    def argument(self, command: str) -> Row:
        token = self.peek()
        if token[:1].isdigit() and len(token) > 1:
            if command not in symbols.FRACTIONS:
                raise MarkupError(f"{command}{token} takes one digit; write {command}{{{token}}}")
            self.tokens[-1:] = reversed(_TOKEN.findall(f"{token[0]} {token[1:]}"))
        elif token in _STOPS or token in ("^", "_", "'"):
            raise MarkupError(f"{command} lacks an argument")
        elif token[0] in "\\~" and not _stands_alone(token, command):
            raise MarkupError(f"put braces around the {token} after {command}")
        node = self.node()
        return node.body if isinstance(node, Group) else (node,)

    def node(self) -> Node:
        self.depth += 1
        if self.depth > MOST_DEPTH:
            raise MarkupError(f"a formula is nested past the limit of {MOST_DEPTH} levels")
        node = self.bare_node()
        self.depth -= 1
        return node

    def bare_node(self) -> Node:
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
        if token == "\\hspace" and has_argument:
            return _space(argument)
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
        return self.arrangement(token)

    def arrangement(self, token: str) -> Node:
        if token in symbols.WRAPPERS:
            return Wrapped(token, self.argument(token))
        if token in symbols.STYLES:
            return Wrapped(token, self.row())
        if token in ("\\overset", "\\underset"):
            label, body = self.argument(token), self.argument(token)
            base = body[0] if len(body) == 1 else Group(body)
            if isinstance(base, Group) and len(base.body) == 1:
                base = base.body[0]
            if isinstance(base, Atom) and base.role == "symbol" and base.text in _RELATIONS:
                base = Atom(base.text, "relation")  # The braces had taken its spacing away.
            below, above = ((), label) if token == "\\overset" else (label, ())
            return Scripts(base, below, above, 0, stacked=True)
        if token == "\\substack" and self.peek() == "{":
            return self.substack()
        if (
            token == "\\not"
            and (atom := symbols.ATOMS.get(self.peek()))
            and atom.role in _NEGATABLE
        ):
            self.tokens.pop()
            return Atom(unicodedata.normalize("NFC", atom.text + "\u0338"), "relation")
        raise MarkupError(_why_refused(token))

    def substack(self) -> Grid:
        rows: list[tuple[Row, ...]] = []
        while not rows or self.peek() == "\\\\":
            self.tokens.pop()
            rows.append((self.row(),))
        self.expect("}")
        return Grid("smallmatrix", tuple(rows))

    def in_font(self, atom: Atom) -> Atom:
        if self.font is None or atom.role not in ("letter", "number"):
            return atom
        if self.font in ("script", "double") and not "A" <= atom.text <= "Z":
            command = "\\mathcal" if self.font == "script" else "\\mathbb"
            other = ", or 1 alone" if self.font == "double" else "; for a small l write \\ell"
            raise MarkupError(f"{command} takes only capital letters{other}")
        if self.font != "bold-italic" and not atom.text.isascii() and not atom.font:
            return atom  # As in LaTeX, these fonts have no small Greek letters.
        upright = atom.font == "upright" or atom.role == "number"
        font = "bold" if self.font == "bold-italic" and upright else self.font
        return Atom(atom.text, atom.role, font)

    def styled(self, command: str) -> Node:
        if command == "\\mathbb" and self.tokens[-3:] == ["}", "1", "{"]:
            del self.tokens[-3:]
            return Atom("1", "letter", "double")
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
            known = ", ".join(symbols.ENVIRONMENTS)
            raise MarkupError(f"the environment {environment} is not supported; use one of {known}")
        if environment in ("aligned", "gathered") and self.peek() == "[":
            raise MarkupError(
                f"LaTeX misreads [ straight after \\begin{{{environment}}}; write {{}}["
            )
        spec = self.columns() if environment == "array" else ""
        rows: list[list[Row]] = []
        rules = []
        while not rows or self.peek() in ("&", "\\\\"):
            if not rows or self.tokens.pop() == "\\\\":
                while spec and self.peek() == "\\hline":
                    self.tokens.pop()
                    rules.append(len(rows))
                rows.append([])
            rows[-1].append(self.row(continues=environment == "aligned" and len(rows[-1]) % 2 == 1))
        if self.expect("\\end") != environment:
            raise MarkupError(f"\\begin{{{environment}}} is closed by another \\end")
        if len(rows) > 1 and rows[-1] == [()]:
            rows.pop()
        declared, found = len(spec.replace("|", "")), max(map(len, rows))
        if found > (declared or _MAX_COLUMNS.get(environment, _MAX_MATRIX_COLUMNS)):
            raise MarkupError(f"this {environment} cannot have {found} columns")
        cells = tuple((*row, *[()] * ((declared or found) - len(row))) for row in rows)
        return Grid(environment, cells, spec, tuple(dict.fromkeys(rules)))

    def columns(self) -> str:
        spec = ""
        while self.peek() in ("{", "l", "c", "r", "|"):
            spec += self.tokens.pop()
        if self.peek() != "}" or not re.fullmatch(r"\{\|*([lcr]\|*){1,30}", spec):
            raise MarkupError("\\begin{array} needs up to 30 columns of l, c and r, as in {lc|r}")
        self.tokens.pop()
        return spec[1:]


def _split(token: str) -> str:
    """A token with a literal argument becomes `command NUL argument`."""
    if len(token) <= 2 or token[0] != "\\":
        return token
    if token[1] == "\\":
        if token[-1] in "[*":
            raise MarkupError(
                f"LaTeX misreads {token[-1]} straight after \\\\; write {{}}{token[-1]}"
            )
        return "\\\\"
    command, brace, argument = token.partition("{")
    return f"{command.rstrip()}\0{argument[:-1]}" if brace else token


def _stands_alone(token: str, command: str) -> bool:
    """Whether TeX takes this command as an argument without braces."""
    if atom := symbols.ATOMS.get(token):
        return atom.role in ("letter", "binary") or atom.text in "⊤∞′⟂⊥∅"
    return command in ("^", "_") and token in (*symbols.FONTS, *symbols.TEXT_FONTS, "\\frac")


def _word(command: str, argument: str) -> Atom:
    if fault := _NOT_TEXT.search(argument):
        raise MarkupError(f"{fault[0]} is not supported inside {command}; move it outside")
    text = argument.replace("\\,", " ").replace("~", " ").replace("\\", "")
    if command.startswith("\\operatorname"):
        return Atom(text, "limit" if command.endswith("*") else "function")
    return Atom(text, "text", symbols.TEXT_FONTS[command])


def _space(length: str) -> Space:
    found = _LENGTH.fullmatch(length)
    if not found or abs(ems := float(found[1]) * _EMS[found[2]]) > _WIDEST_SPACE:
        raise MarkupError("\\hspace needs a length that fits on the page, such as 2em or 1cm")
    return Space(round(ems, 2))


def _why_refused(token: str) -> str:
    if token in (*symbols.TEXT_FONTS, "\\operatorname", "\\begin", "\\hspace"):
        return f"{token} needs plain text in one pair of braces"
    if token in _NEEDS:
        return f"{token} needs {_NEEDS[token]}"
    if token in ("%", "#", "$"):
        return f"the character {token} must be written \\{token} in mathematics"
    if token[0] != "\\":
        return f"the character {token} is not supported in mathematics; put it in \\text{{}}"
    known = (
        *symbols.ATOMS,
        *symbols.FONTS,
        *symbols.FRACTIONS,
        *symbols.ACCENTS,
        *symbols.WRAPPERS,
    )
    close = get_close_matches(token[:40], (*known, "\\sqrt", "\\text"), n=1, cutoff=0.8)
    remedies = [remedy for sign, remedy in _REMEDIES.items() if re.search(sign, token)]
    remedies += [*(f"did you mean {name}?" for name in close), "write it with standard commands"]
    return f"the TeX command {token[:40]} is not supported ({remedies[0]})"
