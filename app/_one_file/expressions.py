"""An author's expression as a tree.

Sums, products and powers go through the grammar that reads students' answers, with its rules on
implicit products. This adds whole names, exact numbers, lists, indices and conditions around it.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

from pencilml._one_file.operations import COMPARISONS, CONSTANTS, FUNCTIONS
from pencilml.generator import fields
from pencilml.generator.errors import suggest
from pencilml.grader import UnreadableError
from pencilml.grader.parsing.arithmetic import Operand, Value
from pencilml.grader.parsing.grammar import calculate
from pencilml.grader.parsing.layout import arrange
from pencilml.grader.parsing.tokens import NUMBER, Lexeme

MOST_LENGTH = 500
MOST_DEPTH = 20
MOST_HEIGHT = 60
_TOKEN = re.compile(rf"(\s*)({NUMBER}|[^\W\d]\w*|\*\*|[<>=!]=|\S)")
_SPELLINGS = {"**": "^", "−": "-", "×": "*", "·": "*", "≤": "<=", "≥": ">=", "≠": "!=", "π": "pi"}
_ALIASES = {"log": "ln", "ceiling": "ceil", "binom": "binomial", "inverse": "inv", "length": "len"}
_OPERATORS = {"+": "-", "-": "-", "*": "*", "@": "*", "/": "/", "^": "^"}
_POSTFIX = {"!": "factorial", "'": "transpose", "%": "%"}
_CLOSERS = {"(": ")", "[": "]"}
_ADVICE = {
    "=": "Write only what stands to the right of =, or == to compare.",
    "\\$": "An expression is not TeX: write a/b, sqrt(x) and x^2.",
    "{}": "Use round brackets, as in x^(n+1).",
    "|&": "Write abs(x) for a size, and the words 'and' and 'or' in a condition.",
    ".": "Write a given as x, not given.x, and a function as sum(x).",
}


class ExpressionError(Exception):
    """A fault that no other draw would cure. The message has the remedy."""


@dataclass(frozen=True, slots=True)
class Tree(Operand):
    """An operation on trees. A "number" or a "name" has its `leaf` instead."""

    operation: str
    operands: tuple["Tree", ...] = ()
    leaf: Any = None
    height: int = 0

    @classmethod
    def combine(cls, operation: str, operands: Sequence[Value]) -> "Tree":
        trees = tuple(
            x if isinstance(x, Tree) else Tree("number", leaf=Fraction(str(x))) for x in operands
        )
        height = 1 + max(tree.height for tree in trees)
        if height > MOST_HEIGHT:
            raise ExpressionError(f"it chains over {MOST_HEIGHT} operations. Split it into steps.")
        return cls(operation, trees, height=height)

    def names(self) -> Iterator[str]:
        if self.operation == "name":
            yield self.leaf
        for operand in self.operands:
            yield from operand.names()


@dataclass(frozen=True)
class _Token:
    """A word, number or sign, or else an opening bracket with all that it holds."""

    text: str
    spaced: bool
    inside: list["_Token"]


def parse(text: str, names: Collection[str]) -> Tree:
    if len(text) > MOST_LENGTH:
        raise ExpressionError(f"it is over {MOST_LENGTH} characters long. Split it into steps.")
    try:
        return _Reader(names).either(_nested(text))
    except UnreadableError as error:
        raise ExpressionError(str(error).replace("Give one answer, or put", "Put")) from None


def _nested(text: str) -> list[_Token]:
    opened = [_Token("", False, [])]
    for space, written in _TOKEN.findall(text):
        token = _Token(_SPELLINGS.get(written, written), bool(space), [])
        if written in _CLOSERS.values():
            if _CLOSERS.get(opened.pop().text) != written:
                raise ExpressionError(f"the {written} closes no bracket of its kind. Pair them up.")
            continue
        opened[-1].inside.append(token)
        if written in _CLOSERS:
            opened.append(token)
        if len(opened) > MOST_DEPTH + 1:
            raise ExpressionError(f"brackets are over {MOST_DEPTH} deep. Split it into steps.")
    if opener := opened[-1].text:
        raise ExpressionError(f"a {opener} is never closed. Add {_CLOSERS[opener]}.")
    return opened[0].inside


def _split(tokens: list[_Token], marks: Collection[str]) -> list[list[_Token]]:
    cuts = [at for at, token in enumerate(tokens) if token.text in marks]
    return [tokens[start + 1 : end] for start, end in pairwise([-1, *cuts, len(tokens)])]


def _joined(operation: str, trees: list[Tree]) -> Tree:
    return trees[0] if len(trees) == 1 else Tree.combine(operation, trees)


@dataclass(frozen=True)
class _Reader:
    names: Collection[str]

    def either(self, tokens: list[_Token]) -> Tree:
        return _joined("or", [self.both(piece) for piece in _split(tokens, ["or"])])

    def both(self, tokens: list[_Token]) -> Tree:
        return _joined("and", [self.comparison(piece) for piece in _split(tokens, ["and"])])

    def comparison(self, tokens: list[_Token]) -> Tree:
        if tokens and tokens[0].text == "not":
            return Tree.combine("not", [self.comparison(tokens[1:])])
        sides = [self.arithmetic(piece) for piece in _split(tokens, COMPARISONS)]
        signs = [token.text for token in tokens if token.text in COMPARISONS]
        pairs = zip(signs, pairwise(sides), strict=True)
        return _joined("and", [Tree.combine(sign, pair) for sign, pair in pairs] or sides)

    def listed(self, bracket: _Token) -> list[Tree]:
        return [self.either(piece) for piece in _split(bracket.inside, [","])]

    def arithmetic(self, tokens: list[_Token]) -> Tree:
        if not tokens:
            raise ExpressionError("a value is missing beside a sign, comma or bracket. Add it.")
        for token in tokens:
            if advice := next((a for signs, a in _ADVICE.items() if token.text in signs), None):
                raise ExpressionError(f"'{token.text}' has no meaning here. {advice}")
        lexemes: list[Lexeme] = []
        ahead = tokens[::-1]
        while ahead:
            token = ahead.pop()
            if token.text in _OPERATORS:
                lexemes.append(Lexeme(_OPERATORS[token.text], token.text, token.spaced))
            elif token.text in _POSTFIX:
                lexemes.append(Lexeme("!", _POSTFIX[token.text], token.spaced))
            else:
                lexemes += self.value(token, ahead)
        tree = calculate(arrange(lexemes))
        assert isinstance(tree, Tree)
        return tree

    def value(self, token: _Token, ahead: list[_Token]) -> list[Lexeme]:
        tree = self.atom(token, ahead)
        while (
            ahead and ahead[-1].text == "[" and not ahead[-1].spaced and tree.operation != "number"
        ):
            for index in self.listed(ahead.pop()):
                tree = Tree.combine("entry", [tree, index])
        if token.text == "(":
            return [Lexeme("(", "(", token.spaced), Lexeme("v", tree), Lexeme(")", ")")]
        return [Lexeme({"number": "n", "e": "e"}.get(tree.operation, "v"), tree, token.spaced)]

    def atom(self, token: _Token, ahead: list[_Token]) -> Tree:
        text = token.text
        if text in _CLOSERS:
            entries = self.listed(token)
            return Tree.combine("list", entries) if text == "[" else _joined("list", entries)
        if re.fullmatch(NUMBER, text):
            try:
                return Tree("number", leaf=fields.number()(text))
            except ValueError as error:
                raise ExpressionError(f"a number {error}") from None
        is_call = bool(ahead) and ahead[-1].text == "("
        if is_call and (function := _ALIASES.get(text, text)) in FUNCTIONS:
            arguments, counts = self.listed(ahead.pop()), FUNCTIONS[function].counts
            if len(arguments) not in counts:
                raise ExpressionError(f"give {text} {counts[0]} value{'s' * (counts[0] > 1)}.")
            return Tree.combine(function, arguments)
        if text in self.names:
            return Tree("name", leaf=text)
        if text in CONSTANTS:
            return Tree(text)
        raise ExpressionError(self.unknown(text, is_call))

    def unknown(self, text: str, is_call: bool) -> str:
        if not text.isidentifier():
            return f"'{text}' has no meaning here. Remove it, and write decimals with a point."
        if _ALIASES.get(text, text) in FUNCTIONS:
            return f"{text} needs brackets. Write {text}(...)."
        for cut in range(1, len(text)):
            if text[:cut] in self.names and text[cut:] in self.names:
                return f"'{text}' is unknown. For a product, write {text[:cut]}*{text[cut:]}."
        stem, index = text.rstrip("0123456789").rstrip("_"), re.search(r"\d+$", text)
        if index and stem in self.names:
            return f"'{text}' is unknown. Write {stem}[{index[0]}] for an entry, or use ^ or *."
        if is_call:
            return f"there is no function '{text}'. {suggest(text, FUNCTIONS)}"
        return f"'{text}' is not a given, a step or a part. {suggest(text, self.names)}"
