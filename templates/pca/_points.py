"""Small whole-number points, built around a chosen principal axis."""

from collections import defaultdict
from functools import cache
from itertools import combinations, product

from pencilml.generator import Draws

Point = tuple[int, int]

GRID: tuple[Point, ...] = tuple(point for point in product(range(-4, 5), repeat=2) if any(point))
"""Without the origin, so that the mean is never one of the points."""
MOST_TRIES = 300


def centred_points(
    rng: Draws, axis: Point, sizes: tuple[tuple[int, int], ...]
) -> tuple[list[Point], int]:
    """Points that sum to 0 and whose first component is `axis`, with their divisor.

    `sizes` holds pairs of a count and a divisor. The axis is an eigenvector when the products of
    the coordinates along and across it sum to 0, so the last two points are solved for.
    The point that lies furthest from both axes comes first. A failed search gives no points.
    """
    products, pairs = _products(axis), _pairs(axis)
    for _ in range(MOST_TRIES):
        count, divisor = rng.choice(sizes)
        points = rng.sample(GRID, count - 2)
        x, y = map(sum, zip(*points, strict=True))
        for pair in pairs.get((-x, -y, -sum(map(products.__getitem__, points))), ()):
            found = [*points, *pair]
            if len(set(found)) == count and _is_pleasant(found, axis, divisor):
                first = max(found, key=lambda point: abs(products[point]))
                found.remove(first)
                return [first, *rng.shuffled(found)], divisor
    return [], 0


@cache
def _pairs(axis: Point) -> dict[tuple[int, int, int], list[tuple[Point, Point]]]:
    """Pairs of points by what they add to the sums of x, of y and of the products."""
    pairs = defaultdict(list)
    for (p, one), (q, other) in combinations(_products(axis).items(), 2):
        pairs[p[0] + q[0], p[1] + q[1], one + other].append((p, q))
    return pairs


@cache
def _products(axis: Point) -> dict[Point, int]:
    a, b = axis
    return {(x, y): (a * x + b * y) * (a * y - b * x) for x, y in GRID}


def _is_pleasant(points: list[Point], axis: Point, divisor: int) -> bool:
    """The covariance and its eigenvalues have one decimal place at most.

    The eigenvalues are also well apart, yet not so far that the quadratic formula cancels.
    """
    a, b = axis
    xx, yy = sum(x * x for x, _ in points), sum(y * y for _, y in points)
    xy = sum(x * y for x, y in points)
    along = xx + b * xy // a
    across = xx + yy - along
    short = all(10 * entry % divisor == 0 for entry in (xx, xy, yy, along))
    return short and 2 * across <= along <= 10 * across
