"""What is known of one problem: which decimals are exact, and the values of its symbols."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, is_dataclass
from functools import cached_property
from itertools import product
from typing import Any

from pencilml.generator.arithmetic import arrays
from pencilml.generator.arithmetic.arrays import Value
from pencilml.generator.arithmetic.chains import Chain, spelling
from pencilml.generator.arithmetic.ranges import Range, around, spanning
from pencilml.generator.arithmetic.sides import CONVENTIONS, Reading, Side

CONSTANTS = {"e": around(math.e), "π": around(math.pi)}
"""Either may also be an ordinary symbol: an error, or a mixing weight."""
_FIGURES = 4
_DECORATION = re.compile(r"[a-z-]{3,}\(")


def last_place(digits: str) -> float:
    return 10.0 ** -len(digits.partition(".")[2])


def as_rounded(digits: str) -> Range:
    """Half a unit either way. Whole numbers are exact, unless `decimal` could have made them."""
    may_be_rounded = "." in digits or len(digits) >= _FIGURES
    return around(float(digits), last_place(digits) / 2 if may_be_rounded else 0)


def as_approximate(digits: str) -> Range:
    """After ≈, a whole unit of the last figure: it may be cut short, or rounded up or twice."""
    zeros = 0 if "." in digits or float(digits) == 0 else len(digits) - len(digits.rstrip("0"))
    return around(float(digits), last_place(digits) * 10.0**zeros)


class Facts:
    def __init__(self, data: Iterable[Any], chains: Iterable[Chain]) -> None:
        """`data` holds the givens and the value of each step."""
        self.data = list(_values(list(data)))
        self._numbers = {abs(value.middle) for value in self.data if isinstance(value, Range)}
        self._approximate = {
            digits
            for chain in chains
            for relation, side in zip(chain.relations, chain.sides[1:], strict=True)
            if relation == "≈" and (digits := spelling(side).removeprefix("−"))
        }
        self._printed: dict[str, Range] = {}
        self.symbols: dict[str, list[Value]] = {}

    def number(self, digits: str) -> Range:
        if digits not in self._printed:
            exact = self.is_exact(digits)
            self._printed[digits] = around(float(digits)) if exact else as_rounded(digits)
        return self._printed[digits]

    def is_exact(self, digits: str) -> bool:
        """Whether this is a value of the problem in full, and not also another one rounded."""
        if "." not in digits and len(digits) < _FIGURES:
            return True
        if digits in self._approximate or ("." in digits and digits.endswith("0")):
            return False
        exact, rounded = around(float(digits)), as_rounded(digits)
        matches = [n in exact for n in self._numbers if rounded.low <= n <= rounded.high]
        return any(matches) and (all(matches) or len(digits.lstrip("0.")) == 1)

    def has(self, digits: str) -> bool:
        """Whether this may be one of the problem's numbers, whole or rounded."""
        return any(map(as_rounded(digits).__contains__, self._numbers))

    def learn(self, name: str, forms: Sequence[Value]) -> None:
        """Later working may go on from any of the forms, the exact one or a rounded one."""
        value = forms[-1]
        for form in forms:
            if arrays.shape(form) == arrays.shape(value):
                value = arrays.paired(_hull, value, form)
        known = self.symbols.setdefault(name, [])
        if not any(_same(value, other) for other in known):
            known.append(value)

    def values_of(self, symbol: str) -> list[Value]:
        constant: list[Value] = [CONSTANTS[symbol]] if symbol in CONSTANTS else []
        return constant + self.symbols.get(symbol, [])

    def kin(self, symbol: str) -> list[Value]:
        """The values of x₂, x′ and the like, for any of which a general formula may write x."""
        letter = _letter(symbol)
        return [v for name, known in self.symbols.items() if _letter(name) == letter for v in known]

    @cached_property
    def unnamed(self) -> list[Value]:
        """The values that no symbol accounts for, as those of a table."""
        left = list(self.data)
        for value in (value for known in self.symbols.values() for value in known):
            parts: list[Value] = [] if isinstance(value, Range) else [*arrays.entries(value)]
            for part in [value, *parts]:
                if found := [i for i, other in enumerate(left) if arrays.meet(part, other)]:
                    del left[found[0]]
        return distinct(left)

    def readings(self, *sides: Side) -> Iterator[Reading]:
        """Every way to take the sides' symbols and conventions, the most usual first."""
        options = {name: self.values_of(name) for side in sides for name in sorted(side.symbols)}
        options |= {name: list(CONVENTIONS[name]) for side in sides for name in side.conventions}
        return (dict(zip(options, values, strict=True)) for values in product(*options.values()))


def distinct(values: Iterable[Value]) -> list[Value]:
    return list({arrays.describe(value): value for value in values}.values())


def _same(left: Value, right: Value) -> bool:
    return arrays.describe(left) == arrays.describe(right)


def _hull(left: Range, right: Range) -> Range:
    return spanning(left.low, left.high, right.low, right.high)


def _letter(symbol: str) -> str:
    return _DECORATION.sub("", symbol)[:1]


def as_value(data: Any) -> Value | None:
    """A number, a vector or a matrix of a family's, or None for anything else."""
    try:
        if not isinstance(data, (tuple, list)):
            return None if isinstance(data, (str, bool)) else around(float(data))
        rows = [item if isinstance(item, (tuple, list)) else [item] for item in data]
        if len(set(map(len, rows))) != 1 or not rows[0]:
            return None
        return arrays.matrix([around(float(entry)) for entry in row] for row in rows)
    except (ArithmeticError, TypeError, ValueError):
        return None


def _values(data: Any) -> Iterator[Value]:
    if is_dataclass(data):
        parts = [getattr(data, field.name) for field in fields(data)]
    elif isinstance(data, dict):
        parts = list(data.values())
    else:
        parts = list(data) if isinstance(data, (tuple, list)) else []
    for part in parts:
        value = as_value(part)
        is_wrapper = isinstance(value, Range) and isinstance(part, (tuple, list))
        if value is not None and not is_wrapper:
            yield value
        yield from _values(part)
