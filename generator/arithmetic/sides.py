"""Read one side of a relation as a calculation, which takes values for its symbols."""

import math
import operator
from collections.abc import Callable, Container, Mapping, Sequence
from functools import partial, reduce
from typing import NamedTuple, TypeAlias

from pencilml.generator.arithmetic import arrays, ranges
from pencilml.generator.arithmetic.arrays import Value, scalar
from pencilml.generator.arithmetic.chains import sign_of, spelling, split
from pencilml.generator.arithmetic.grouping import grouped, is_name, is_number
from pencilml.generator.arithmetic.ranges import HALF, ONE, Range, UnreadableError, around
from pencilml.render.formula.tree import (
    Atom,
    Fenced,
    Fraction,
    Grid,
    Group,
    Node,
    Root,
    Row,
    Scripts,
    role_of,
)

Reading: TypeAlias = Mapping[str, Value]
"""A value for each symbol, and for each convention."""
Calculation: TypeAlias = Callable[[Reading], Value]

CONVENTIONS: dict[str, tuple[Value, ...]] = {
    "base of log": (around(math.e), around(2), around(10)),
    "per cent": (around(0.01), ONE),  # 0.45 = 45%, but also 0.45 × 100 = 45%
    "sign of ±": (ONE, -ONE),
    "reach of /": (ONE, -ONE),  # 1/2π
    "reach of a function": (ONE, -ONE),  # ln 2 · 3
    "mixed number": (ONE, -ONE),
}
"""Notation that people use in several ways. A claim stands if it is true in any of them."""

_PRODUCTS: dict[str, Callable[[Value, Value], Value]] = {
    "·": arrays.dot,
    "×": arrays.multiply,
    "∗": arrays.multiply,
    "⊙": partial(arrays.paired, operator.mul),
    "/": arrays.divide,
    "÷": arrays.divide,
}
_FUNCTIONS: dict[str, Callable[[Value], Value]] = {
    "ln": lambda x: scalar(x).through(math.log),
    "exp": lambda x: scalar(x).through(math.exp),
    "tanh": lambda x: scalar(x).through(math.tanh),
    "sin": lambda x: ranges.wave(math.sin, scalar(x)),
    "cos": lambda x: ranges.wave(math.cos, scalar(x)),
    "Φ": lambda x: ranges.normal_cdf(scalar(x)),
    "det": arrays.determinant,
    "tr": arrays.trace,
    "max": lambda x: arrays.extreme(max, _list(x)),
    "min": lambda x: arrays.extreme(min, _list(x)),
}
_BRACKETS: dict[str, Callable[[Value], Value]] = {
    "()": lambda x: x,
    "[]": lambda x: x,
    "{}": scalar,
    "||": arrays.magnitude,
    "‖‖": lambda x: arrays.norm(x, "2"),
    "⌊⌋": lambda x: scalar(x).through(math.floor),
    "⌈⌉": lambda x: scalar(x).through(math.ceil),
}
_add = partial(arrays.paired, operator.add)
_negate = partial(arrays.each, operator.neg)


class Side(NamedTuple):
    calculate: Calculation
    symbols: frozenset[str]
    conventions: frozenset[str]
    numbers: tuple[str, ...]


def read(row: Row, number: Callable[[str], Range], known: Container[str] = ()) -> Side | None:
    """None if it cannot be read, or has a symbol that is not `known`.

    `number` says what printed digits may stand for. A known σ² is a symbol, not a square.
    """
    reader = _Reader(number, known)
    try:
        calculate = reader.sum(row)
    except UnreadableError:
        return None
    symbols, conventions = frozenset(reader.symbols), frozenset(reader.conventions)
    return Side(calculate, symbols, conventions, tuple(reader.numbers))


def _list(value: Value) -> list[Range]:
    if len(arrays.shape(value)) != 1:
        raise UnreadableError
    return arrays.entries(value)


def _apply(function: Callable[..., Value], *arguments: Calculation) -> Calculation:
    return lambda reading: function(*[argument(reading) for argument in arguments])


def _on_scalars(function: Callable[..., Range], *arguments: Calculation) -> Calculation:
    return _apply(lambda *values: function(*map(scalar, values)), *arguments)


def _function_of(node: Node) -> str:
    base = node.base if isinstance(node, Scripts) else node
    return sign_of(base) if role_of(node) in ("function", "limit") or sign_of(node) == "Φ" else ""


class _Reader:
    def __init__(self, number: Callable[[str], Range], known: Container[str]) -> None:
        self.number, self.known = number, known
        self.symbols: set[str] = set()
        self.conventions: set[str] = set()
        self.numbers: list[str] = []

    def convention(self, name: str) -> Calculation:
        self.conventions.add(name)
        return operator.itemgetter(name)

    def either(self, name: str, usual: Calculation, other: Calculation) -> Calculation:
        choice = self.convention(name)
        return lambda reading: (usual if choice(reading) is ONE else other)(reading)

    def sum(self, row: Row) -> Calculation:
        nodes = grouped(row)
        if len(nodes) == 1:
            return self.run(nodes)
        starts = [
            i
            for i in range(1, len(nodes))
            if sign_of(nodes[i]) in ("+", "−", "±") and not self.wants_operand(nodes[i - 1])
        ]
        terms = [self.term(nodes[a:b]) for a, b in zip([0, *starts], [*starts, None], strict=True)]
        return terms[0] if len(terms) == 1 else _apply(_total, *terms)

    @staticmethod
    def wants_operand(node: Node) -> bool:
        return role_of(node) in ("binary", "sign", "function") or sign_of(node) == "/"

    def term(self, nodes: Row) -> Calculation:
        if len(nodes) == 1:
            return self.run(nodes)
        runs, marks = split(nodes, frozenset(_PRODUCTS))
        usual = self.product(runs, marks)
        for i, run in enumerate(runs[:-1]):
            if len(run) > 1 and _function_of(run[-2]) and not isinstance(run[-1], Fenced):
                rest = nodes[sum(map(len, runs[: i + 1])) + i - 1 :]
                reaching = self.product([*runs[:i], (*run[:-1], Fenced("(", rest, ")"))], marks[:i])
                return self.either("reach of a function", usual, reaching)
        return usual

    def product(self, runs: Sequence[Row], marks: Sequence[str]) -> Calculation:
        result = self.run(runs[0])
        for mark, run in zip(marks, runs[1:], strict=True):
            whole = _apply(_PRODUCTS[mark], result, self.run(run))
            if mark == "/" and len(run) > 1 and not self.wants_operand(run[0]):
                first = _apply(arrays.divide, result, self.run(run[:1]))
                parted = _apply(arrays.multiply, first, self.run(run[1:]))
                whole = self.either("reach of /", whole, parted)
            result = whole
        return result

    def run(self, nodes: Row) -> Calculation:
        """Factors side by side, after any sign."""
        if not nodes:
            raise UnreadableError
        first, rest = nodes[0], nodes[1:]
        match sign_of(first):
            case "+":
                return self.run(rest)
            case "−":
                return _apply(_negate, self.run(rest))
            case "±":
                return _apply(arrays.multiply, self.convention("sign of ±"), self.run(rest))
        if _function_of(first):
            return self.call(first, rest)
        if is_name(first) and rest and _is_argument(rest[0]):
            factor, rest = self.symbol(nodes[:2]), rest[1:]
        else:
            factor = self.factor(first)
        if not rest:
            return factor
        if is_number(first) and is_number(rest[0]):
            raise UnreadableError
        product = _apply(arrays.multiply, factor, self.run(rest))
        match nodes:
            case (Atom(_, "number"), Fraction((Atom(_, "number"),), (Atom(_, "number"),))):
                return self.either("mixed number", product, _apply(_add, factor, self.run(rest)))
        return product

    def call(self, head: Node, rest: Row) -> Calculation:
        name = _function_of(head)
        match rest:
            case (Fenced("(" | "[" | "{", body), *_):
                argument, rest = self.contents(body), rest[1:]
            case (Scripts(Fenced()), *_):
                raise UnreadableError  # ln(2)² is written for both the square and its logarithm.
            case (_, following, *_) if not _function_of(following):
                whole = self.call(head, (Fenced("(", rest, ")"),))
                parted = _apply(arrays.multiply, self.call(head, rest[:1]), self.run(rest[1:]))
                return self.either("reach of a function", whole, parted)
            case _:
                argument, rest = self.run(rest[:1]), rest[1:]
        match head:
            case Scripts(Atom("log"), base, (), 0):
                result = _on_scalars(_logarithm, argument, self.sum(base))
            case Atom("log"):
                result = _on_scalars(_logarithm, argument, self.convention("base of log"))
            case Atom() if name in _FUNCTIONS:
                result = _apply(_FUNCTIONS[name], argument)
            case _:
                raise UnreadableError
        return _apply(arrays.multiply, result, self.run(rest)) if rest else result

    def symbol(self, nodes: Row) -> Calculation:
        if (name := spelling(nodes)) not in self.known:
            raise UnreadableError
        self.symbols.add(name)
        return operator.itemgetter(name)

    def contents(self, body: Row) -> Calculation:
        items, _ = split(grouped(body), frozenset(","))
        return self.sum(body) if len(items) == 1 else self.grid([[item] for item in items])

    def grid(self, rows: Sequence[Sequence[Row]]) -> Calculation:
        cells = [[self.sum(cell) for cell in row] for row in rows]
        return lambda reading: arrays.matrix([cell(reading) for cell in row] for row in cells)

    def factor(self, node: Node) -> Calculation:
        if is_name(node) and not (isinstance(node, Scripts) and self.is_power(node)):
            return self.symbol((node,))
        match node:
            case Atom(digits, "number"):
                self.numbers.append(digits)
                value = self.number(digits)
                return lambda _: value
            case Atom("%", "symbol"):
                return self.convention("per cent")
            case Group(body):
                return self.sum(body)
            case Fraction(top, bottom, r"\binom"):
                return _on_scalars(ranges.binomial, self.sum(top), self.sum(bottom))
            case Fraction(top, bottom):
                return _apply(arrays.divide, self.sum(top), self.sum(bottom))
            case Root(body, ()):
                return _on_scalars(lambda x: x**HALF, self.sum(body))
            case Root(body, degree):
                return _on_scalars(lambda x, n: x ** (ONE / n), self.sum(body), self.sum(degree))
            case Scripts():
                return self.scripts(node)
        return self.enclosure(node)

    def enclosure(self, node: Node) -> Calculation:
        match node:
            case Fenced("", body, "!"):
                return _on_scalars(ranges.factorial, self.sum(body))
            case Fenced(left, body, right) if left + right in _BRACKETS:
                return _apply(_BRACKETS[left + right], self.contents(body))
            case Grid("matrix" | "bmatrix" | "pmatrix", rows):
                return self.grid(rows)
            case Grid("vmatrix", rows):
                return _apply(arrays.determinant, self.grid(rows))
        raise UnreadableError

    def is_power(self, name: Scripts) -> bool:
        is_label = spelling(name.sup)[:1] in ("", "(", "∗", "⋆", "+")
        return not is_label and spelling((name,)) not in self.known

    def scripts(self, node: Scripts) -> Calculation:
        base, sub, sup, primes, stacked = node
        if stacked:
            raise UnreadableError
        if sup:
            bare = self.factor(Scripts(base, sub, (), primes) if sub or primes else base)
            if spelling(sup) in ("T", "⊤"):
                return _apply(_transpose, bare)
            return _apply(arrays.power, bare, self.sum(sup))
        if isinstance(base, Fenced) and base.left == "‖" and not primes:
            return _apply(partial(arrays.norm, order=spelling(sub)), self.contents(base.body))
        raise UnreadableError


def _is_argument(node: Node) -> bool:
    """Whether a letter before this may be a function, as in f(2), and not a factor."""
    base = node.base if isinstance(node, Scripts) else node
    return isinstance(base, Fenced) and base.left in ("(", "[", "{")


def _total(*terms: Value) -> Value:
    return reduce(_add, terms)


def _logarithm(x: Range, base: Range) -> Range:
    return x.through(math.log) / base.through(math.log)


def _transpose(value: Value) -> Value:
    if isinstance(value, Range):
        raise UnreadableError  # T may be an exponent.
    return arrays.transpose(value)
