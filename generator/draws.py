"""Seeded random choices of pleasant exact numbers."""

import random
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Literal, TypeVar

from pencilml.generator.errors import RejectedError

T = TypeVar("T")
Level = Literal["easy", "standard", "hard"]
LEVELS: tuple[Level, ...] = ("easy", "standard", "hard")
Written = int | float | str | Fraction
"""An exact number as an author writes it: 3, 0.25 or "1/3"."""
_fraction = lru_cache(maxsize=1024)(Fraction)


@lru_cache(maxsize=1024, typed=True)
def _exact(number: Written) -> Fraction:
    return Fraction(str(number))


class Draws:
    """The only source of chance that a family may use."""

    def __init__(self, seed: str, topics: Sequence[str] = ()) -> None:
        self._random = random.Random(seed)
        self.topics = topics
        """Those of the family's `topics` that a quiz keeps to, if it names any."""

    def integer(self, low: int, high: int) -> int:
        """Both ends included."""
        return self._random.randint(low, high)

    def number(self, low: Written, high: Written, step: Written = 1) -> Fraction:
        """One of low, low + step, ... up to high."""
        start, stride = _exact(low), _exact(step)
        steps, spare = divmod(_exact(high) - start, stride)
        if spare and not steps:
            raise ValueError(f"from {low} to {high} needs a step smaller than {step}")
        return start + stride * self.integer(0, steps)

    def numbers(
        self, size: int, low: Written, high: Written, step: Written = 1
    ) -> tuple[Fraction, ...]:
        return tuple(self.number(low, high, step) for _ in range(size))

    def matrix(
        self, height: int, width: int, low: Written, high: Written, step: Written = 1
    ) -> tuple[tuple[Fraction, ...], ...]:
        return tuple(self.numbers(width, low, high, step) for _ in range(height))

    def distribution(self, size: int, out_of: int = 10, zeros: int = 0) -> tuple[Fraction, ...]:
        """Multiples of 1/out_of that sum to 1, of which exactly `zeros` are 0."""
        cuts = sorted(self.sample(range(1, out_of), size - zeros - 1))
        shares = [high - low for low, high in pairwise([0, *cuts, out_of])] + [0] * zeros
        return tuple(_fraction(share, out_of) for share in self.shuffled(shares))

    def chance(self, probability: float = 0.5) -> bool:
        return self._random.random() < probability

    def choice(self, items: Iterable[T]) -> T:
        return self._random.choice(_in_order(items))

    def sample(self, items: Iterable[T], size: int) -> tuple[T, ...]:
        """Without replacement, in random order."""
        return tuple(self._random.sample(_in_order(items), size))

    def shuffled(self, items: Iterable[T]) -> tuple[T, ...]:
        ordered = _in_order(items)
        return self.sample(ordered, len(ordered))

    def require(self, condition: bool, rule: str) -> None:
        """Discard this draw unless the condition holds."""
        if not condition:
            raise RejectedError(rule)


def _in_order(items: Iterable[T]) -> Sequence[T]:
    if isinstance(items, set | frozenset):
        raise TypeError("a set's order differs between runs: draw from sorted(...) instead")
    return items if isinstance(items, Sequence) else tuple(items)
