"""Givens that miss an exact rule only because a book printed them rounded."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

from pencilml.generator.exact_text import number_text

_FEWEST_DECIMALS = 2
"""A file loses the last zero of 0.50, and to one decimal nearly anything would pass."""
_MOST_DECIMALS = 7
"""Further digits may be those of a float."""


class Taken(tuple[Any, ...]):
    """What a reader made of rounded numbers. `read_own_givens` takes the note off again."""

    written: tuple[Any, ...]
    note: str


class Rounded(NamedTuple):
    """One given as it was written, and how it was taken."""

    written: Any
    notes: list[str]


def taken(values: Sequence[Any], written: Sequence[Any], note: str) -> Taken:
    result = Taken(values)
    result.written, result.note = tuple(written), note
    return result


def notes_in(value: Any, place: str) -> Iterator[str]:
    if isinstance(value, Taken):
        yield f"{place} {value.note}"
    elif type(value) is tuple:
        for position, row in enumerate(value, start=1):
            if isinstance(row, tuple):
                yield from notes_in(row, f"{place} row {position}")


def as_written(value: Any) -> Any:
    if isinstance(value, Taken):
        return value.written
    return tuple(map(as_written, value)) if type(value) is tuple else value


def rounding_errors(numbers: Sequence[Fraction]) -> list[Fraction]:
    """The most that each may be off, if all were printed to the same decimals or figures.

    >>> list(map(str, rounding_errors([Fraction("0.5"), Fraction("0.125"), Fraction(1, 3)])))
    ['1/2000', '1/2000', '0']
    """
    shown = {x: n for x in numbers if (n := _decimals(x)) is not None}
    decimals = max([_FEWEST_DECIMALS, *shown.values()])
    digits = {x: len(str(abs(x * 10**n))) for x, n in shown.items() if x}
    figures = max(digits.values(), default=0)

    def error(x: Fraction) -> Fraction:
        by_figures = shown[x] + figures - digits[x] if x else decimals
        places = max(_FEWEST_DECIMALS, min(decimals, by_figures, _MOST_DECIMALS))
        return Fraction(1, 2 * 10**places)

    return [error(x) if x in shown else Fraction(0) for x in numbers]


def _decimals(number: Fraction) -> int | None:
    return next((n for n in range(61) if 10**n % number.denominator == 0), None)


def may_sum_to(total: int, numbers: Sequence[Fraction]) -> bool:
    """Whether numbers that round to these can have this sum."""
    return abs(sum(numbers, Fraction(-total))) <= sum(rounding_errors(numbers))


def scaled_note(total: Fraction) -> str:
    return f"sums to {_decimal(total)}, so each entry was taken as rounded and divided by that sum"


def _decimal(number: Fraction) -> str:
    return number_text(number) if _decimals(number) is None else f"{float(number):.15g}"


def orthonormal_within(rows: Sequence[Sequence[Fraction]]) -> Fraction | None:
    """How far a product of two rows is from 0 or 1 at most, or None if rounding cannot do that."""
    errors = iter(rounding_errors([entry for row in rows for entry in row]))
    ranges = [[(entry, next(errors)) for entry in row] for row in rows]
    worst = Fraction(0)
    for i, j in combinations_with_replacement(range(len(rows)), 2):
        pairs = list(zip(ranges[i], ranges[j], strict=True))
        miss = abs(sum(a * b for (a, _), (b, _) in pairs) - Fraction(i == j))
        if miss > sum(abs(a) * db + abs(b) * da + da * db for (a, da), (b, db) in pairs):
            return None
        worst = max(worst, miss)
    return worst
