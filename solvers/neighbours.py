"""Nearest neighbours by Euclidean distance, with every way of breaking a tie.

>>> nearest([[0], [3], [5], [9]], [4], 3)
Neighbours(closer=(1, 2), level=(0,), places=1)
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pencilml.solvers.exact import Numbers, Real, Rows, divide, pi
from pencilml.solvers.linalg import squared_distance


class Neighbours(NamedTuple):
    """The k nearest samples, by index: all of `closer`, and any `places` of `level`."""

    closer: tuple[int, ...]
    level: tuple[int, ...]
    """The samples that are exactly as far away as the k-th nearest."""
    places: int


def nearest(samples: Rows, x: Numbers, k: int) -> Neighbours:
    """The k samples nearest to x."""
    if not 1 <= k <= len(samples):
        raise ValueError("k must be from 1 to the number of samples")
    squares = [squared_distance(sample, x) for sample in samples]
    low = high = edge = sorted(squares)[k - 1]
    if isinstance(edge, float):
        # Equal distances differ by the rounding of the coordinates that were subtracted.
        slack = 1e-14 * (edge + math.sqrt(edge) * math.hypot(*x))
        low, high = edge - slack, edge + slack
    closer = tuple(i for i, square in enumerate(squares) if square < low)
    level = tuple(i for i, square in enumerate(squares) if low <= square <= high)
    return Neighbours(closer, level, k - len(closer))


def ball_volume(radius: Real, dimensions: int) -> Real:
    """2r, πr², 4πr³/3, and so on by V_d = 2πr² V_(d-2) / d."""
    if dimensions < 2:
        return 2 * radius if dimensions else 1
    return divide(2 * radius**2, dimensions) * ball_volume(radius, dimensions - 2) * pi(radius)


def votes(neighbours: Neighbours, labels: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Each (k_1, ..., k_c) that some way of breaking a tie gives, once. Labels count from 1."""
    classes = range(1, max(labels) + 1)
    certain = [sum(labels[i] == label for i in neighbours.closer) for label in classes]
    tied = [sum(labels[i] == label for i in neighbours.level) for label in classes]
    for extra in _shares(neighbours.places, tied):
        yield tuple(a + b for a, b in zip(certain, extra, strict=True))


def _shares(total: int, limits: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """The ways to share out a total within limits. No branch is a dead end."""
    if not limits:
        yield ()
        return
    first, *rest = limits
    for taken in range(min(first, total), max(0, total - sum(rest)) - 1, -1):
        for others in _shares(total - taken, rest):
            yield (taken, *others)


def nearest_others(samples: Rows) -> tuple[tuple[int, ...], ...]:
    """For each sample, the index of the nearest other sample, or of all that tie."""
    return tuple(
        tuple(j + (j >= i) for j in nearest([*samples[:i], *samples[i + 1 :]], sample, 1).level)
        for i, sample in enumerate(samples)
    )


def leave_one_out_errors(others: Sequence[Sequence[int]], labels: Sequence[int]) -> range:
    """How many samples the 1-NN rule can get wrong, given their `nearest_others`."""
    wrong = [[labels[j] != own for j in tied] for own, tied in zip(labels, others, strict=True)]
    return range(sum(map(all, wrong)), sum(map(any, wrong)) + 1)


def error_bound(bayes_error: Real, classes: int) -> Real:
    """P*(2 - cP*/(c - 1)), Cover and Hart's bound on the 1-NN error rate as n → ∞."""
    return bayes_error * (2 - divide(classes * bayes_error, classes - 1))
