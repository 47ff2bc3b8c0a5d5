"""Small whole-number points, built around a chosen principal axis."""

from collections import defaultdict
from functools import cache, lru_cache
from itertools import combinations, product

from pencilml.generator import Draws

Point = tuple[int, int]
Sums = int
"""Of x, of y, and of the products of the coordinates along and across the axis.

They are the digits of one number in base 100, so that one addition adds all three.
"""

GRID = tuple((x, y) for x, y in product(range(-5, 6), range(-5, 6)) if x or y)
"""Without the origin, so that the mean is never one of the points."""
_TRIES = 6


def centred_points(rng: Draws, axis: Point, count: int, divisor: int) -> list[Point]:
    """Four or more points with mean 0 whose first component is `axis`; none if the search fails."""
    tries = (_completed(rng, rng.sample(GRID, count - 4), axis, divisor) for _ in range(_TRIES))
    return next(filter(None, tries), [])


def _completed(rng: Draws, free: tuple[Point, ...], axis: Point, divisor: int) -> list[Point]:
    """These points, and two pairs that are looked up to bring all three `Sums` to 0."""
    needed = -sum(_sums(point, axis) for point in free)
    pairs, splits = _pairs(axis), _splits(axis, needed)
    start = rng.integer(0, len(splits))
    for sums in splits[start:] + splits[:start]:
        for one, other in product(pairs[sums], pairs[needed - sums]):
            points = [*free, *one, *other]
            if len(set(points)) < len(points) or not _is_pleasant(points, axis, divisor):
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


def _sums(point: Point, axis: Point) -> Sums:
    along, across = turned(point, axis)
    return point[0] + 100 * point[1] + 100**2 * along * across


@cache
def _pairs(axis: Point) -> dict[Sums, list[tuple[Point, Point]]]:
    sums, pairs = {point: _sums(point, axis) for point in GRID}, defaultdict(list)
    for one, other in combinations(GRID, 2):
        pairs[sums[one] + sums[other]].append((one, other))
    return dict(pairs)


@lru_cache(maxsize=512)
def _splits(axis: Point, needed: Sums) -> list[Sums]:
    """The smaller share, for each way that two pairs can make up these sums."""
    pairs, half = _pairs(axis), needed // 2
    return [sums for sums in pairs if sums <= half and needed - sums in pairs]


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
