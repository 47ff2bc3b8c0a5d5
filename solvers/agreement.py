"""How far two groupings, or two binary vectors, agree.

`counts` has a row for each class and a column for each cluster. Positions count from 0.

>>> together([[2, 1], [0, 2]]), apart([[2, 1], [0, 2]]), rand([[2, 1], [0, 2]])
(2, 4, Fraction(3, 5))
"""

from collections.abc import Iterable, Sequence
from math import comb
from typing import NamedTuple

from pencilml.solvers.exact import Numbers, Real, divide, sqrt
from pencilml.solvers.linalg import dot

Counts = Sequence[Sequence[int]]


class Links(NamedTuple):
    """Pairs that a change brings into one cluster, or takes out of one."""

    alike: int
    unlike: int

    @property
    def net(self) -> int:
        """What joining them adds to the number of pairs on which the groupings agree."""
        return self.alike - self.unlike


class Matches(NamedTuple):
    """The numbers of places at which two binary vectors are 11, 10, 01 and 00."""

    both: Real
    first: Real
    second: Real
    neither: Real


def class_sizes(counts: Counts) -> list[int]:
    return list(map(sum, counts))


def cluster_sizes(counts: Counts) -> list[int]:
    return list(map(sum, zip(*counts, strict=True)))


def pairs_within(sizes: Iterable[int]) -> int:
    """Σ m(m - 1)/2 over groups of these sizes."""
    return sum(comb(size, 2) for size in sizes)


def all_pairs(counts: Counts) -> int:
    return comb(sum(class_sizes(counts)), 2)


def together(counts: Counts) -> int:
    """S, the pairs that share both a class and a cluster."""
    return sum(map(pairs_within, counts))


def apart(counts: Counts) -> int:
    """D, the pairs that share neither, by inclusion and exclusion."""
    sharing = pairs_within(class_sizes(counts)) + pairs_within(cluster_sizes(counts))
    return all_pairs(counts) - sharing + together(counts)


def rand(counts: Counts) -> Real:
    """(S + D) / (n(n - 1)/2)."""
    return divide(together(counts) + apart(counts), all_pairs(counts))


def across(counts: Counts, one: int, other: int) -> Links:
    """The pairs with a member in each of two clusters."""
    alike, sizes = sum(row[one] * row[other] for row in counts), cluster_sizes(counts)
    return Links(alike, sizes[one] * sizes[other] - alike)


def move(counts: Counts, own: int, source: int, target: int) -> tuple[Links, Links]:
    """The pairs that one member of class `own` breaks as it leaves, and makes as it arrives."""
    row, sizes = counts[own], cluster_sizes(counts)
    return (
        Links(row[source] - 1, sizes[source] - row[source]),
        Links(row[target], sizes[target] - row[target]),
    )


def matches(u: Numbers, v: Numbers) -> Matches:
    both = dot(u, v)
    return Matches(both, sum(u) - both, sum(v) - both, len(u) - sum(u) - sum(v) + both)


def simple_matching(f: Matches) -> Real:
    """(f11 + f00) / M."""
    return divide(f.both + f.neither, sum(f))


def jaccard(f: Matches) -> Real:
    """f11 / (M - f00)."""
    return divide(f.both, f.both + f.first + f.second)


def cosine(f: Matches) -> Real:
    """f11 / (‖u‖ ‖v‖)."""
    return divide(f.both, sqrt((f.both + f.first) * (f.both + f.second)))
