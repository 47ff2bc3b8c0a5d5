"""Small whole-number points, built around a chosen principal axis."""

from collections import defaultdict
from functools import cache
from itertools import combinations, product

from pencilml.generator import Draws

Point = tuple[int, int]
Sums = tuple[int, int, int]
"""Of x, of y, and of the products of the coordinates along and across the axis."""

GRID = tuple((x, y) for x, y in product(range(-4, 5), range(-4, 5)) if x or y)
"""Without the origin, so that the mean is never one of the points."""


def centred_points(rng: Draws, axis: Point, count: int, divisor: int) -> list[Point]:
    """Four or more points with mean 0 whose first component is `axis`; none if the search fails.

    Both hold when all three `Sums` are 0, so the last two pairs are looked up to make them so.
    """
    free = rng.sample(GRID, count - 4)
    x, y, mixed = _sums(free, axis)
    pairs = _pairs(axis)
    sums = list(pairs)
    start = rng.integer(0, len(sums) - 1)
    for p, q, r in sums[start:] + sums[:start]:
        if others := pairs.get((-x - p, -y - q, -mixed - r)):
            for one, other in product(pairs[p, q, r], others):
                points = [*free, *one, *other]
                if len(set(points)) < count or not _is_pleasant(points, axis, divisor):
                    continue
                if oblique := [point for point in points if _is_oblique(point, axis)]:
                    first = max(oblique, key=lambda point: abs(turned(point, axis)[1]))
                    points.remove(first)
                    return [first, *rng.shuffled(points)]
    return []


def turned(point: Point, axis: Point) -> Point:
    """The coordinates along and across the axis, each times the axis's length."""
    (x, y), (a, b) = point, axis
    return a * x + b * y, a * y - b * x


def _sums(points: tuple[Point, ...], axis: Point) -> Sums:
    x = y = mixed = 0
    for point in points:
        along, across = turned(point, axis)
        x, y, mixed = x + point[0], y + point[1], mixed + along * across
    return x, y, mixed


@cache
def _pairs(axis: Point) -> dict[Sums, list[tuple[Point, Point]]]:
    pairs = defaultdict(list)
    for pair in combinations(GRID, 2):
        pairs[_sums(pair, axis)].append(pair)
    return dict(pairs)


def _is_oblique(point: Point, axis: Point) -> bool:
    """Well away from both axes, so that neither its projection nor its residual is small."""
    along, across = map(abs, turned(point, axis))
    return 2 * along < 3 * across and across < 2 * along and max(map(abs, point)) > 1


def _is_pleasant(points: list[Point], axis: Point, divisor: int) -> bool:
    """The covariance and its eigenvalues have one decimal place at most.

    The eigenvalues are also well apart, yet not so far that the quadratic formula cancels.
    """
    xx = xy = yy = 0
    for x, y in points:
        xx, xy, yy = xx + x * x, xy + x * y, yy + y * y
    along = xx + axis[1] * xy // axis[0]
    across = xx + yy - along
    apart = 2 * across <= along <= 10 * across
    return apart and all(10 * entry % divisor == 0 for entry in (xx, xy, yy, along))
