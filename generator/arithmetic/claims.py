"""Judge each relation that a problem prints: true, false, or not to be decided.

A true statement must never fail, so every doubt goes to the author.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from pencilml.generator.arithmetic import arrays
from pencilml.generator.arithmetic.arrays import Value
from pencilml.generator.arithmetic.chains import EQUALITIES, spelling
from pencilml.generator.arithmetic.comparison import Comparison
from pencilml.generator.arithmetic.facts import (
    CONSTANTS,
    Facts,
    as_approximate,
    as_rounded,
    as_value,
)
from pencilml.generator.arithmetic.grouping import name_of
from pencilml.generator.arithmetic.passages import Passage, Printed, asked_name, printed_in
from pencilml.generator.arithmetic.ranges import Range, UnreadableError, around
from pencilml.generator.arithmetic.sides import Side, read
from pencilml.render.formula.tree import Atom, Row

_NEARLY = around(1, 0.05)
_SET_TO = tuple(map(around, (0, 1, -1, 0.5)))
"""What a formula is often set equal to, to be solved."""
_NUMBER = r" ?−?[\d.]+(?: × 10\^\(?−?\d+\)?)?%?"
_RESULT = re.compile(rf"[(\[]?{_NUMBER}(?:[,;]{_NUMBER})*[)\]]?")
_DIGITS = re.compile(r"\d+(?:\.\d+)?")


class Claim(NamedTuple):
    place: str
    verdict: bool | None
    """None if it was skipped."""
    fault: str = ""


def judge(passages: Sequence[Passage], data: Iterable[Any]) -> Iterator[Claim]:
    """A claim for each relation of the working. `data` holds the givens and the steps' values."""
    printed = [found for passage in passages for found in printed_in(passage)]
    facts = Facts(data, (found.chain for found in printed))
    workings = [_Working(found, facts) for found in printed]
    for working in workings:
        working.teach()
    # A slip in the working can make a sound definition look false, so it is reported first.
    for working in sorted(workings, key=lambda working: not working.passage.is_working):
        yield from working.claims(workings)


class _Working:
    """One chain, with what the rest of the problem says about it."""

    def __init__(self, printed: Printed, facts: Facts) -> None:
        self.printed, self.passage, self.facts = printed, printed.passage, facts
        rows, self.relations = printed.chain
        self.rows = [*rows[:-1], self._without_unit(rows[-1])]
        self.name = name_of(rows[0])
        self.numeric = {
            at: side
            for at, row in enumerate(self.rows)
            if (side := read(row, facts.number, CONSTANTS)) and (side.numbers or at > 0)
        }

    def _without_unit(self, row: Row) -> Row:
        """A word after a number may scale it, unless the number is one of the problem's own."""
        match row:
            case (*number, Atom(word, "text")) if word.strip().isalpha():
                digits = spelling(tuple(number)).removeprefix("−")
                if _DIGITS.fullmatch(digits) and self.facts.has(digits):
                    return tuple(number)
        return row

    def _equal_to(self, start: int) -> list[int]:
        """The later numeric sides that this one is said to equal."""
        end = start
        while end < len(self.relations) and self.relations[end] in EQUALITIES:
            end += 1
        return [at for at in range(start + 1, end + 1) if at in self.numeric]

    def teach(self) -> None:
        """Tell the facts the value of the name that heads this chain."""
        if self.name:
            last = self._equal_to(0)[-2 if "≈" in self.relations else -1 :]
            if forms := [form for at in last if (form := self._value(self.numeric[at]))]:
                self.facts.learn(self.name, forms)

    def _value(self, side: Side) -> Value | None:
        with suppress(ArithmeticError, ValueError):
            if not side.conventions:
                return side.calculate(next(self.facts.readings(side)))
        return None

    def claims(self, problem: Sequence["_Working"]) -> Iterator[Claim]:
        place = self.passage.place
        for at in range(len(self.relations)):
            try:
                fault = self._fault(at, problem)
            except (ArithmeticError, ValueError):
                if self.passage.is_working:
                    yield Claim(place, None)
            else:
                yield Claim(place, not fault, fault)
        if self.printed.ends_passage and (fault := self._conclusion_fault(problem)):
            yield Claim(place, False, fault)

    def _fault(self, at: int, problem: Sequence["_Working"]) -> str:
        """Why the relation after this side is false, or "" if it is true."""
        if self.name and self._is_definition():
            return self._definition_fault(self.name, [w for w in problem if w.name == self.name])
        if not self.passage.is_working:
            raise UnreadableError
        if at in self.numeric and at + 1 in self.numeric:
            return self._arithmetic_fault(at)
        return self._formula_fault(at)

    def _arithmetic_fault(self, at: int) -> str:
        relation = self.relations[at]
        comparison = self._against(self._side(at, "="), relation, at + 1)
        if comparison.holds():
            return ""
        is_worked = len(self.rows) > 2 and relation in EQUALITIES
        return self._refute(comparison, at, at + 1, is_worked or self.printed.is_asserted)

    def _formula_fault(self, at: int) -> str:
        """A formula against the numbers after it, unless it may be an equation to solve."""
        later = self._equal_to(at)
        if not later or at in self.numeric or (at == 0 and self.name) or name_of(self.rows[at]):
            raise UnreadableError
        formula, to = self._formula(at), later[0]
        comparison = self._against(formula, "≈" if "≈" in self.relations[at:to] else "=", to)
        if comparison.holds():
            return ""
        is_asserted = self._gives_key(formula) or self._is_substituted(formula, to)
        return self._refute(comparison, at, to, is_asserted)

    def _is_definition(self) -> bool:
        return self.relations == ("=",) and not self.numeric

    def _definition_fault(self, name: str, namesakes: Sequence["_Working"]) -> str:
        """`L = ½(ŷ − y)²` against the value that the problem gives L elsewhere."""
        if not self.facts.values_of(name) or name in (formula := self._formula(1)).symbols:
            raise UnreadableError
        named = Side(lambda reading: reading[name], frozenset({name}), frozenset(), ())
        comparison = Comparison(named, "=", formula, self.facts, fixed=name)
        if comparison.holds():
            return ""
        rivals = {spelling(other.rows[1]) for other in namesakes if other._is_definition()}
        is_used = self._gives_key() or any(
            other._gives_key() and other._is_substituted(formula, to)
            for other in namesakes
            for to in other.numeric
        )
        is_asserted = is_used and self.printed.is_asserted and len(rivals) == 1
        return self._refute(comparison, 0, 1, is_asserted)

    def _conclusion_fault(self, problem: Sequence["_Working"]) -> str:
        """A solution that ends on the very name that was asked for, and never reaches its key."""
        key, sides = as_value(self.passage.key), self._equal_to(0)
        if not (key and sides and self.name and self.name == asked_name(self.passage.prompt)):
            return ""
        value = self._value(self._side(sides[-1], "≈"))
        if value is None or arrays.shape(value) != arrays.shape(key):
            return ""
        # The key may be in per cent, or be a count that the result is rounded to.
        forms = [arrays.multiply(around(scale, scale / 100), key) for scale in (1, 100, 0.01)]
        forms += [key + around(0, 0.999)] if isinstance(key, Range) and key.is_whole else []
        seen = [value] + [
            found
            for working in problem
            if working.passage is self.passage
            for at in working._equal_to(0)[-1:]
            if (found := working._value(working.numeric[at]))
        ]
        if any(arrays.meet(form, found) for form in forms for found in seen):
            return ""
        printed, wanted = spelling(self.rows[sides[-1]]), arrays.describe(key)
        return f"{self.name} = {printed} as its result, but the key is {wanted}"

    def _refute(self, comparison: Comparison, left: int, right: int, is_asserted: bool) -> str:
        worked = [side for at, side in self.numeric.items() if not self._is_result(at)]
        shown = [self.facts.number(digits) for side in worked for digits in side.numbers]
        if not is_asserted or comparison.may_mean_otherwise(shown):
            raise UnreadableError
        printed = spelling(self.rows[left]), comparison.relation, spelling(self.rows[right])
        return f"{' '.join(printed)}, but {comparison.values()}"

    def _formula(self, at: int) -> Side:
        formula = read(self.rows[at], self.facts.number, {*self.facts.symbols, *CONSTANTS})
        if formula is None:
            raise UnreadableError
        return formula

    def _gives_key(self, formula: Side | None = None) -> bool:
        """Whether the name's only value is this part's key, or else the formula's is."""
        key = as_value(self.passage.key)
        values = self.facts.values_of(self.name) if self.name else []
        if key is None or len(values) != 1:
            return False
        if any(arrays.meet(value, usual) for value in (key, *values) for usual in _SET_TO):
            return False
        candidates = (values[0], formula and self._value(formula))
        return any(value and arrays.meet(value, key) for value in candidates)

    def _is_substituted(self, formula: Side, to: int) -> bool:
        """Whether that side shows a number of its own for each of the formula's symbols."""
        shown = [self.facts.number(digits) for digits in self.numeric[to].numbers]

        def take(value: Value) -> bool:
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
            and all(any(map(take, self.facts.values_of(symbol))) for symbol in symbols)
        )

    def _is_result(self, at: int) -> bool:
        return bool(_RESULT.fullmatch(spelling(self.rows[at])))

    def _side(self, at: int, relation: str) -> Side:
        """A number that stands alone may have been rounded, whatever else it happens to equal."""
        written = spelling(self.rows[at])
        if not _RESULT.fullmatch(written):
            return self.numeric[at]
        is_scaled = "×" in written
        number = as_approximate if relation == "≈" and not is_scaled else as_rounded
        side = read(self.rows[at], number) or self.numeric[at]
        return _loosened(side, _mantissa_error(side, relation)) if is_scaled else side

    def _against(self, left: Side, relation: str, to: int) -> Comparison:
        right = self._side(to, relation)
        if relation == "≈" and not self._is_result(to):
            # Between calculations, ≈ may stand for Stirling's formula as well as for rounding.
            if all(map(self.facts.is_exact, left.numbers + right.numbers)):
                raise UnreadableError
            right = _loosened(right, _NEARLY)
        return Comparison(left, relation, right, self.facts)


def _loosened(side: Side, factor: Value) -> Side:
    return side._replace(calculate=lambda reading: arrays.multiply(factor, side.calculate(reading)))


def _mantissa_error(side: Side, relation: str) -> Value:
    """`3 × 10⁻⁷` may be 3.000 without its zeros, or after ≈ a single figure."""
    mantissa = side.numbers[0]
    error = 0.5 if relation == "≈" and "." not in mantissa else 0.0005
    return around(1, error / max(1, int(float(mantissa))))
