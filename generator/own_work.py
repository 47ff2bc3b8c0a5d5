"""Signs that an answer was worked out from the student's own givens, and not recalled."""

import math
from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import Any

from pencilml.generator.values import leaves

_GUESSES = (-1, 0, 0.5, 1)
_MOST_COMMON_TERM = 12
_NEAR = 1.5
"""The factor within which a wrong number looks like a slip."""


def numbers_in(value: Any) -> list[float]:
    return [leaf for leaf in leaves(value) if isinstance(leaf, int | float)]


def is_past_guessing(numbers: Collection[float], givens: Sequence[Any] = ()) -> bool:
    """Whether right numbers show work: one that is no guess and no given, or two that differ."""
    guesses = [*_GUESSES, *numbers_in(givens)]
    if any(not any(is_same(number, guess) for guess in guesses) for number in numbers):
        return True
    sizes = [abs(number) for number in numbers if number]
    return any(not is_same(size, sizes[0]) for size in sizes)


def weight(numbers: Collection[float]) -> int:
    """Of right numbers, as evidence: 0 for a guess, 1 for one common number, and else 2."""
    if not is_past_guessing(numbers):
        return 0
    return 1 if len(numbers) == 1 and all(map(_is_common, numbers)) else 2


def entries_weight(entries: Collection[float]) -> int:
    """Of right entries among wrong ones. Each had its chance, so a lone one counts for less."""
    return max(weight(entries) - (len(entries) == 1), 0)


def _is_common(number: float) -> bool:
    if not math.isfinite(number):
        return True
    simple = Fraction(number).limit_denominator(_MOST_COMMON_TERM)
    return is_same(number, float(simple)) and abs(simple.numerator) <= _MOST_COMMON_TERM


def is_near_miss(answer: Any, key: Any) -> bool:
    """Whether one slip could do it: in most entries, in none by much, or in a common factor.

    A list may also have one member too many or too few.
    """
    typed, right = numbers_in(answer), numbers_in(key)
    if abs(len(typed) - len(right)) == 1:
        shorter, longer = sorted((typed, right), key=len)
        return all(any(math.isclose(x, y, rel_tol=0.01) for y in longer) for x in shorter)
    if not typed or len(typed) != len(right):
        return False
    pairs = list(zip(typed, right, strict=True))
    ratios = [one / other if other else math.inf for one, other in pairs]
    unchanged = sum(math.isclose(one, other, rel_tol=0.01) for one, other in pairs)
    return (
        2 * unchanged >= len(pairs)
        or all(abs(one - other) == 1 for one, other in pairs)
        or all(1 / _NEAR <= ratio <= _NEAR for ratio in ratios)
        or (len(pairs) > 1 and all(math.isclose(r, ratios[0], rel_tol=0.01) for r in ratios))
    )


def is_same(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=1e-9)
