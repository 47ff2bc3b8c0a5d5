"""What each part of a problem is worth. Stored quizzes get their points here, so results stay."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from pencilml._quiz.by_part import ByPart, by_id

_STEPS = (100, 50, 25, 10, 5, 1)
"""The units that marks are counted in, tidiest first, in hundredths of a point."""
_MOST_SHIFT = Fraction(19, 100)
"""How far tidiness may take a part from its exact share."""


class Worth(NamedTuple):
    """What a quiz says of one problem's points."""

    total: float | None = None
    """None leaves the family's own marks."""
    by_part: ByPart | None = None
    in_halves: bool = False

    def shared(self, parts: Sequence[tuple[str, float]]) -> tuple[float, ...]:
        """Among parts with these ids and marks."""
        ids, marks = [id for id, _ in parts], tuple(mark for _, mark in parts)
        stated = by_id(self.by_part, ids) if self.by_part else None
        if stated and len(stated) == len(ids):
            return tuple(_plain(round(stated[id] * 100)) for id in ids)
        return (spread_in_halves if self.in_halves else spread)(self.total, marks)


@lru_cache(maxsize=1024)
def spread_in_halves(points: float | None, marks: tuple[float, ...]) -> tuple[float, ...]:
    """In whole or half points, and none with nothing, wherever the total allows that."""
    tidy = spread(points, marks)
    if points is None or points % 0.5 or points < len(marks) / 2 or not any(t % 0.5 for t in tidy):
        return tidy
    halves = [1] * len(marks)
    for _ in range(round(2 * points) - len(marks)):  # Sainte-Laguë's method
        halves[max(range(len(marks)), key=lambda i: marks[i] / (2 * halves[i] + 1))] += 1
    return tuple(_plain(50 * count) for count in halves)


@lru_cache(maxsize=1024)
def spread(points: float | None, marks: tuple[float, ...]) -> tuple[float, ...]:
    """The points in proportion to the marks, in the tidiest unit that stays close to that."""
    if points is None:
        return marks
    total = round(points * 100)
    shares = [total * Fraction(mark) / sum(map(Fraction, marks)) for mark in marks]
    for step in (step for step in _STEPS if total % step == 0):
        tidy = _apportion(shares, step)
        if all(
            abs(t - share) <= share * _MOST_SHIFT for t, share in zip(tidy, shares, strict=True)
        ):
            break
    return tuple(map(_plain, tidy))


def _apportion(shares: Sequence[Fraction], step: int) -> list[int]:
    """Multiples of the step with the same sum, by largest remainder."""
    floors = [share // step * step for share in shares]
    spare = int(sum(shares) - sum(floors)) // step
    ranked = sorted(range(len(shares)), key=lambda i: floors[i] - shares[i])
    return [floor + step * (i in ranked[:spare]) for i, floor in enumerate(floors)]


def _plain(hundredths: int) -> float:
    return hundredths / 100 if hundredths % 100 else hundredths // 100
