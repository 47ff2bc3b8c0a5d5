"""What a student earns by typing the keys of another draw of the same family and level."""

import math
from collections import defaultdict, deque
from dataclasses import dataclass, field
from statistics import fmean, stdev

from pencilml.generator.problem import Problem

MOST_MEMORISED = 0.30
"""The share of the marks that another draw's keys may earn."""
LEAST_DRAWS = 50
_STANDARD_ERRORS = 3


@dataclass
class Memorised:
    """Each problem that is added is answered with the keys of those added just before it."""

    lenders: int = 1
    """How many earlier problems lend their keys to each. More cost no further draws."""
    partial_credit: bool = True
    _keys: deque[dict[str, str]] = field(default_factory=deque)
    _shares: list[float] = field(default_factory=list)
    _by_part: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    def add(self, problem: Problem) -> None:
        shares = []
        for lent in self._keys:
            typed = {key.id: lent.get(key.id) for key in problem.keys}
            marking = problem.mark(typed, partial_credit=self.partial_credit)
            shares.append(marking.score / marking.max)
            for part in (part for part in marking.parts if part.max):
                self._by_part[part.id].append(part.score / part.max)
        if shares:
            self._shares.append(fmean(shares))
        self._keys.append({key.id: key.texts[0] for key in problem.keys})
        if len(self._keys) > self.lenders:
            self._keys.popleft()

    @property
    def share(self) -> float | None:
        """Of a problem's marks, on average. None until there are two problems."""
        return fmean(self._shares) if self._shares else None

    @property
    def by_part(self) -> dict[str, float]:
        """The share of each part's own marks, in the problems that ask it."""
        return {name: fmean(shares) for name, shares in self._by_part.items()}

    @property
    def is_surely_too_high(self) -> bool:
        if len(self._shares) + 1 < LEAST_DRAWS:
            return False
        error = stdev(self._shares) / math.sqrt(len(self._shares))
        return fmean(self._shares) - _STANDARD_ERRORS * error > MOST_MEMORISED

    @property
    def complaint(self) -> str:
        leaks = [f"'{name}'" for name, share in self.by_part.items() if share > MOST_MEMORISED]
        return (
            f"another draw's keys earn over {MOST_MEMORISED:.0%} of the marks. "
            f"Vary the keys of {', '.join(leaks)} more"
        )
