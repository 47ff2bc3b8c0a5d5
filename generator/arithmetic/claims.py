"""Judge each relation that a problem prints: true, false, or not to be decided.

A true statement must never fail, so every doubt goes to the author.
"""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, islice, product
from typing import Any, NamedTuple

from pencilml.generator.arithmetic import arrays
from pencilml.generator.arithmetic.arrays import Value, scalar
from pencilml.generator.arithmetic.chains import EQUALITIES, Chain, chains, spelling
from pencilml.generator.arithmetic.facts import (
    CONSTANTS,
    Facts,
    as_approximate,
    as_rounded,
    as_value,
    distinct,
)
from pencilml.generator.arithmetic.grouping import name_of
from pencilml.generator.arithmetic.ranges import UnreadableError, around
from pencilml.generator.arithmetic.sides import Reading, Side, read
from pencilml.render import MarkupError, source
from pencilml.render.formula.parser import parse
from pencilml.render.formula.tree import Atom, Row

_MOST_READINGS = 4000
_NEARLY = around(1, 0.05)
_RELATION = re.compile(r"[=<>]|\\(?:approx|[lg]eq?)(?![a-z])")
_NUMBER = r" ?−?[\d.]+(?: × 10\^\(?−?\d+\)?)?%?"
_RESULT = re.compile(rf"[(\[]?{_NUMBER}(?:[,;]{_NUMBER})*[)\]]?")
_SENTENCE_END = re.compile(r"(?<=[.!])\s+(?=[A-Z])|\n\n(?=[A-Z])")
_NOT_ASSERTED = re.compile(
    r"\?|n't|\b(?:not?|never|cannot|fail|false|untrue|wrong|incorrect|mistake|impossible|absurd"
    r"|contradict|violat|whether|if|unless|would|need|requir|claim|test|check)(?:s|e?d|es|ing|ion)?\b",
    re.IGNORECASE,
)


class Passage(NamedTuple):
    place: str
    text: str
    is_working: bool = True
    """A question may print a false equation on purpose, so only its definitions are used."""
    key: Any = None
    """Of the part that it belongs to. None for the statement."""


class Claim(NamedTuple):
    place: str
    verdict: bool | None
    """None if it was skipped."""
    fault: str = ""


class _Printed(NamedTuple):
    passage: Passage
    chain: Chain
    sentence: str


def judge(passages: Sequence[Passage], data: Iterable[Any]) -> Iterator[Claim]:
    """A claim for each relation of the working. `data` holds the givens and the steps' values."""
    printed = [found for passage in passages for found in _printed(passage)]
    facts = Facts(data, (found.chain for found in printed))
    workings = [_Working(found, facts) for found in printed]
    for working in workings:
        working.teach()
    # A slip in the working can make a sound definition look false, so it is reported first.
    for working in sorted(workings, key=lambda working: not working.passage.is_working):
        yield from working.claims(workings)


def _printed(passage: Passage) -> Iterator[_Printed]:
    formulas: list[str] = []

    def lift(piece: re.Match[str]) -> str:
        formulas.append(source.formula_of(piece))
        return "\0"

    prose = source.PIECE.sub(lift, passage.text.replace("\0", ""))
    remaining = iter(formulas)
    for sentence in _SENTENCE_END.split(prose):
        for tex in islice(remaining, sentence.count("\0")):
            yield from (_Printed(passage, chain, sentence) for chain in _chains(tex))


@lru_cache(maxsize=1024)
def _chains(tex: str) -> tuple[Chain, ...]:
    try:
        return tuple(chains(parse(tex))) if _RELATION.search(tex) else ()
    except MarkupError:
        return ()  # The check of the markup reports it.


class _Working:
    """One chain, with what the rest of the problem says about it."""

    def __init__(self, printed: _Printed, facts: Facts) -> None:
        self.passage, (rows, self.relations), self.sentence = printed
        self.facts = facts
        self.rows = [*rows[:-1], self._without_unit(rows[-1])]
        self.name = name_of(rows[0])
        sides = (read(row, facts.number) for row in self.rows)
        self.numeric = {
            i: side
            for i, side in enumerate(sides)
            if side and side.symbols <= CONSTANTS.keys() and (side.numbers or i > 0)
        }

    def _without_unit(self, row: Row) -> Row:
        """A word after a number may scale it, unless the number is one of the problem's own."""
        match row:
            case (*number, Atom(word, "text")) if word.strip().isalpha():
                digits = spelling(tuple(number)).removeprefix("−")
                if digits.replace(".", "", 1).isdigit() and any(
                    arrays.meet(as_rounded(digits), value) for value in self.facts.data
                ):
                    return tuple(number)
        return row

    def _reach(self, start: int) -> range:
        """The later sides that this one is said to equal."""
        end = start
        while end < len(self.relations) and self.relations[end] in EQUALITIES:
            end += 1
        return range(start + 1, end + 1)

    def teach(self) -> None:
        """Tell the facts the value of the name that heads this chain."""
        if self.name is None:
            return
        sides = [self.numeric[i] for i in self._reach(0) if i in self.numeric]
        if forms := [form for side in sides if (form := self._value(side)) is not None]:
            self.facts.learn(self.name, forms[-2:] if "≈" in self.relations else forms[-1:])

    def _value(self, side: Side) -> Value | None:
        try:
            return None if side.conventions else side.calculate(next(self.facts.readings(side)))
        except (ArithmeticError, ValueError):
            return None

    def claims(self, problem: Sequence["_Working"]) -> Iterator[Claim]:
        for at in range(len(self.relations)):
            try:
                fault = self._fault(at, problem)
            except (ArithmeticError, ValueError):
                if self.passage.is_working:
                    yield Claim(self.passage.place, None)
            else:
                yield Claim(self.passage.place, not fault, fault)

    def _fault(self, at: int, problem: Sequence["_Working"]) -> str:
        """Why the relation after this side is false, or "" if it is true."""
        if self.name and self._is_definition():
            namesakes = [working for working in problem if working.name == self.name]
            return self._definition_fault(self.name, namesakes)
        if not self.passage.is_working:
            raise UnreadableError
        if at in self.numeric and at + 1 in self.numeric:
            return self._arithmetic_fault(at)
        return self._formula_fault(at)

    def _arithmetic_fault(self, at: int) -> str:
        relation = self.relations[at]
        left, right = self._as_result(at, "="), self._as_result(at + 1, relation)
        test = self._test(left, relation, at + 1, right)
        if fault := self._refute(test, spelling(self.rows[at]), spelling(self.rows[at + 1])):
            stands_alone = len(self.rows) == 2 or relation not in EQUALITIES
            if stands_alone and _NOT_ASSERTED.search(self.sentence):
                raise UnreadableError
        return fault

    def _formula_fault(self, at: int) -> str:
        """A formula against the numbers after it, unless it may be an equation to solve."""
        later = [i for i in self._reach(at) if i in self.numeric]
        if not later or at in self.numeric or name_of(self.rows[at]):
            raise UnreadableError
        formula, to = self._formula(at), later[0]
        relation = "≈" if "≈" in self.relations[at:to] else "="
        test = self._test(formula, relation, to, self._as_result(to, relation))
        is_calculation = self._gives_key() or self._is_substituted(formula, to)
        return self._refute(test, spelling(self.rows[at]), spelling(self.rows[to]), is_calculation)

    def _is_definition(self) -> bool:
        return self.relations == ("=",) and not self.numeric

    def _definition_fault(self, name: str, namesakes: Sequence["_Working"]) -> str:
        """`L = ½(ŷ − y)²` against the value that the problem gives L elsewhere."""
        formula = self._formula(1)
        if name in formula.symbols or not self.facts.values_of(name):
            raise UnreadableError
        named = Side(lambda reading: reading[name], frozenset({name}), frozenset(), ())
        test = _Test(named, "=", formula, fixed=name)
        rivals = {spelling(other.rows[1]) for other in namesakes if other._is_definition()}
        is_used = self._gives_key() or any(
            other._gives_key() and other._is_substituted(formula, to)
            for other in namesakes
            for to in other.numeric
        )
        is_asserted = is_used and not _NOT_ASSERTED.search(self.sentence) and len(rivals) == 1
        return self._refute(test, name, spelling(self.rows[1]), is_asserted)

    def _formula(self, at: int) -> Side:
        formula = read(self.rows[at], self.facts.number, self.facts.symbols)
        if formula is None or not all(map(self.facts.values_of, formula.symbols)):
            raise UnreadableError
        return formula

    def _gives_key(self) -> bool:
        values = self.facts.values_of(self.name) if self.name else []
        if len(values) != 1 or any(arrays.meet(values[0], around(x)) for x in (0, 1, -1, 0.5)):
            return False
        key = as_value(self.passage.key)
        return key is not None and arrays.meet(values[0], key)

    def _is_substituted(self, formula: Side, to: int) -> bool:
        """Whether the values of all of the formula's symbols are seen in that side."""
        shown = [self.facts.number(digits) for digits in self.numeric[to].numbers]

        def is_shown(value: Value) -> bool:
            """Each printed number serves once."""
            left = list(shown)
            for entry in arrays.entries(value):
                if (found := next(filter(abs(entry).meets, left), None)) is None:
                    return False
                left.remove(found)
            shown[:] = left
            return True

        symbols = sorted(formula.symbols - CONSTANTS.keys())
        return (
            len(symbols) > 1
            and not self._is_result(to)
            and all(any(map(is_shown, self.facts.values_of(symbol))) for symbol in symbols)
        )

    def _is_result(self, at: int) -> bool:
        return bool(_RESULT.fullmatch(spelling(self.rows[at])))

    def _as_result(self, at: int, relation: str) -> Side:
        """A number that stands alone may have been rounded, whatever else it happens to equal."""
        if not self._is_result(at):
            return self.numeric[at]
        is_scaled = "×" in spelling(self.rows[at])
        number = as_approximate if relation == "≈" and not is_scaled else as_rounded
        side = read(self.rows[at], number) or self.numeric[at]
        return _loosened(side, _mantissa_error(side, relation)) if is_scaled else side

    def _test(self, left: Side, relation: str, to: int, right: Side) -> "_Test":
        if relation == "≈" and not self._is_result(to):
            # Between calculations, ≈ may stand for Stirling's formula as well as for rounding.
            if all(map(self.facts.is_exact, left.numbers + right.numbers)):
                raise UnreadableError
            right = _loosened(right, _NEARLY)
        return _Test(left, relation, right)

    def _refute(self, test: "_Test", left: str, right: str, may_fail: bool = True) -> str:
        readings = _few(self.facts.readings(test.left, test.right))
        if any(map(test.holds, readings)):
            return ""
        values = [arrays.describe(side.calculate(readings[0])) for side in (test.left, test.right)]
        if not may_fail or any(map(test.may_hold, self._other_meanings(test, readings))):
            raise UnreadableError
        symbols = sorted(test.symbols - CONSTANTS.keys())
        used = ", ".join(f"{name} = {arrays.describe(readings[0][name])}" for name in symbols)
        return (
            f"{left} {test.relation} {right}, but the left side is {values[0]} "
            f"and the right side is {values[1]}{f' (with {used})' if used else ''}"
        )

    def _other_meanings(self, test: "_Test", readings: Sequence[Reading]) -> Iterator[Reading]:
        """A symbol may be used again without a word: for another class, or a row of a table."""
        symbols = sorted(test.symbols)
        numbers = [self.facts.number(n) for side in self.numeric.values() for n in side.numbers]
        if self._ends_in_result():
            numbers = numbers[: -len(self.numeric[len(self.rows) - 1].numbers)]
        shown = [*numbers, *(-number for number in numbers)]
        for usual in readings:
            # A symbol's own value with the other sign is a slip, and not a new meaning.
            in_chain = {s: [n for n in shown if not arrays.meet(-n, usual[s])] for s in symbols}
            unnamed = dict.fromkeys(symbols, self.facts.unnamed)
            yield from _few(self._changed(usual, in_chain, len(symbols)))
            yield from _few(self._changed(usual, unnamed, min(2, len(symbols))))

    def _changed(
        self, usual: Reading, others: Mapping[str, Sequence[Value]], at_once: int
    ) -> Iterator[Reading]:
        options = {
            symbol: [
                value
                for value in distinct([*values, *self.facts.kin(symbol), usual[symbol]])
                if arrays.shape(value) == arrays.shape(usual[symbol])
            ]
            for symbol, values in others.items()
        }
        for symbols in combinations(options, at_once):
            for values in product(*(options[symbol] for symbol in symbols)):
                yield {**usual, **dict(zip(symbols, values, strict=True))}

    def _ends_in_result(self) -> bool:
        last = len(self.rows) - 1
        return last in self.numeric and self._is_result(last)


class _Test(NamedTuple):
    left: Side
    relation: str
    right: Side
    fixed: str = ""
    """A symbol whose meaning is not in doubt."""

    @property
    def symbols(self) -> frozenset[str]:
        return (self.left.symbols | self.right.symbols) - {self.fixed}

    def holds(self, reading: Reading) -> bool:
        left, right = self.left.calculate(reading), self.right.calculate(reading)
        if arrays.shape(left) != arrays.shape(right):
            raise UnreadableError
        if self.relation in EQUALITIES:
            return arrays.meet(left, right)
        small, large = (left, right) if self.relation in "<≤" else (right, left)
        return scalar(small).low <= scalar(large).high

    def may_hold(self, reading: Reading) -> bool:
        try:
            return self.holds(reading)
        except (ArithmeticError, ValueError):
            return False


def _few(readings: Iterable[Reading]) -> list[Reading]:
    found = list(islice(readings, _MOST_READINGS))
    if len(found) == _MOST_READINGS:
        raise UnreadableError
    return found


def _loosened(side: Side, factor: Value) -> Side:
    return side._replace(calculate=lambda reading: arrays.multiply(factor, side.calculate(reading)))


def _mantissa_error(side: Side, relation: str) -> Value:
    """`3 × 10⁻⁷` may be 3.000 without its zeros, or after ≈ a single figure."""
    mantissa = side.numbers[0]
    error = 0.5 if relation == "≈" and "." not in mantissa else 0.0005
    return around(1, error / max(1, math.floor(float(mantissa))))
