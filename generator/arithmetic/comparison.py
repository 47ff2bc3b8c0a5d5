"""Compare two sides. They disagree only if no reading of their symbols makes them agree."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, islice, product
from typing import NamedTuple

from pencilml.generator.arithmetic import arrays
from pencilml.generator.arithmetic.arrays import Value, scalar
from pencilml.generator.arithmetic.chains import EQUALITIES
from pencilml.generator.arithmetic.facts import CONSTANTS, Facts, distinct
from pencilml.generator.arithmetic.ranges import Range, UnreadableError
from pencilml.generator.arithmetic.sides import Reading, Side

_MOST_READINGS = 4000
_UNNAMED_AT_ONCE = 2


class Comparison(NamedTuple):
    left: Side
    relation: str
    right: Side
    facts: Facts
    fixed: str = ""
    """A symbol whose meaning is not in doubt."""

    @property
    def symbols(self) -> list[str]:
        return sorted((self.left.symbols | self.right.symbols) - {self.fixed})

    def holds(self) -> bool:
        """Whether it is true of values that the problem prints for its symbols."""
        return any(map(self._holds, self._readings()))

    def may_mean_otherwise(self, shown: Sequence[Range]) -> bool:
        """A symbol may be used again without a word: for another class, or a row of a table.

        `shown` holds the numbers that the working puts in.
        """
        signed = [*shown, *(-number for number in shown)]
        symbols = self.symbols
        unnamed = dict.fromkeys(symbols, self.facts.unnamed)
        others: list[Iterator[Reading]] = []
        for usual in self._readings():
            # A symbol's own value with the other sign is a slip, and not a new meaning.
            in_chain = {s: [n for n in signed if not arrays.meet(-n, usual[s])] for s in symbols}
            others.append(self._changed(usual, in_chain, len(symbols)))
            others.append(self._changed(usual, unnamed, min(_UNNAMED_AT_ONCE, len(symbols))))
        return any(self._may_hold(reading) for group in others for reading in _few(group))

    def values(self) -> str:
        usual = self._readings()[0]
        left, right = (arrays.describe(side.calculate(usual)) for side in (self.left, self.right))
        used = [f"{s} = {arrays.describe(usual[s])}" for s in self.symbols if s not in CONSTANTS]
        taking = f" (with {', '.join(used)})" if used else ""
        return f"the left side is {left} and the right side is {right}{taking}"

    def _readings(self) -> list[Reading]:
        return _few(self.facts.readings(self.left, self.right))

    def _holds(self, reading: Reading) -> bool:
        left, right = self.left.calculate(reading), self.right.calculate(reading)
        if arrays.shape(left) != arrays.shape(right):
            raise UnreadableError
        if self.relation in EQUALITIES:
            return arrays.meet(left, right)
        small, large = (left, right) if self.relation in "<≤" else (right, left)
        return scalar(small).low <= scalar(large).high

    def _may_hold(self, reading: Reading) -> bool:
        try:
            return self._holds(reading)
        except (ArithmeticError, ValueError):
            return False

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


def _few(readings: Iterable[Reading]) -> list[Reading]:
    found = list(islice(readings, _MOST_READINGS))
    if len(found) == _MOST_READINGS:
        raise UnreadableError
    return found
