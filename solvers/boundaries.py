"""Where classifiers of two classes divide the square from 0 to 10, in floats, for drawing.

Each takes the points of the first class and those of the second.

>>> nearest_neighbour([(2.0, 5.0)], [(6.0, 5.0)])
[((4.0, 0.0), (4.0, 10.0))]
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from pencilml.solvers import linalg, moments, trees
from pencilml.solvers.exact import Matrix, Real, Vector

Points = Sequence[Vector]
Segment = tuple[Vector, Vector]

SIDE = 10.0


class Cell(NamedTuple):
    """An upright rectangle, by two corners."""

    low: Vector
    high: Vector

    def cut(self, axis: int, at: Real) -> tuple["Cell", "Cell"]:
        """The part below a threshold on one axis, and the part above."""
        low, high = ((*p[:axis], at, *p[axis + 1 :]) for p in self)
        return Cell(self.low, high), Cell(low, self.high)


SQUARE = Cell((0.0, 0.0), (SIDE, SIDE))


class Ellipse(NamedTuple):
    """The points at Mahalanobis distance 1 from the centre."""

    centre: Vector
    shape: Matrix


def linear(first: Points, second: Points) -> tuple[Vector, Real]:
    """w and w0 of linear discriminant analysis, which decides the first class if wᵀx + w0 > 0."""
    spreads = [moments.covariance(group, len(group)) for group in (first, second)]
    shared = moments.pooled(spreads, linalg.normalise([len(first), len(second)]))
    one, other = moments.mean(first), moments.mean(second)
    normal = linalg.apply(linalg.inverse(shared), linalg.subtract(one, other))
    offset = math.log(len(first) / len(second)) - linalg.dot(normal, linalg.add(one, other)) / 2
    return normal, offset


def quadratic(first: Points, second: Points) -> Ellipse | None:
    """Quadratic discriminant analysis, if it decides the first class inside an ellipse."""
    (p, u, c), (q, v, d) = map(_gaussian_terms, (first, second))
    curvature = [linalg.subtract(*rows) for rows in zip(p, q, strict=True)]
    if min(curvature[0][0], linalg.determinant(curvature)) <= 0:
        return None
    shape, pull = linalg.inverse(curvature), linalg.subtract(u, v)
    centre = linalg.apply(shape, pull)
    reach = linalg.dot(centre, pull) + c - d
    return Ellipse(centre, tuple(linalg.scale(reach, row) for row in shape)) if reach > 0 else None


def _gaussian_terms(group: Points) -> tuple[Matrix, Vector, Real]:
    """P, u and c, for which twice the class's discriminant is -xᵀPx + 2uᵀx + c."""
    mean, precision = moments.mean(group), linalg.inverse(moments.covariance(group, len(group)))
    pull = linalg.apply(precision, mean)
    weight = math.log(linalg.determinant(precision) * len(group) ** 2)
    return precision, pull, weight - linalg.dot(mean, pull)


def nearest_neighbour(first: Points, second: Points) -> list[Segment]:
    """For two points of different classes, the piece of their bisector that is nearest them."""
    every = [*first, *second]
    segments: list[Segment] = []
    for (ax, ay), (bx, by) in product(first, second):
        x, y, dx, dy = (ax + bx) / 2, (ay + by) / 2, ay - by, bx - ax
        # Each limit (g, h) keeps the points (x, y) + t (dx, dy) with g t <= h.
        limits = [(-dx, x), (dx, SIDE - x), (-dy, y), (dy, SIDE - y)]
        own = (x - ax) ** 2 + (y - ay) ** 2
        limits += [
            (2 * (dx * (cx - ax) + dy * (cy - ay)), (x - cx) ** 2 + (y - cy) ** 2 - own)
            for cx, cy in every
        ]
        start = max(h / g for g, h in limits if g < -1e-9)
        end = min(h / g for g, h in limits if g > 1e-9)
        if end - start > 1e-9 and all(h > -1e-9 for g, h in limits if -1e-9 <= g <= 1e-9):
            segments.append(((x + start * dx, y + start * dy), (x + end * dx, y + end * dy)))
    return segments


def tree(first: Points, second: Points, depth: int) -> list[Segment]:
    """The edges between leaves of different classes, in a tree grown by the Gini index."""
    leaves = list(_leaves(SQUARE, (first, second), depth))
    ours, theirs = ([cell for cell, won in leaves if won == side] for side in (True, False))
    shared = (
        (tuple(map(max, one.low, other.low)), tuple(map(min, one.high, other.high)))
        for one, other in product(ours, theirs)
    )
    return [(a, b) for a, b in shared if a != b and a[0] <= b[0] and a[1] <= b[1]]


def _leaves(cell: Cell, groups: Sequence[Points], depth: int) -> Iterator[tuple[Cell, bool]]:
    """Each leaf, and whether the first class has a majority in it."""

    def impurity(cut: tuple[int, Real]) -> Real:
        axis, at = cut
        below = [sum((p[axis] < at for p in group), 0.0) for group in groups]
        above = [len(group) - count for group, count in zip(groups, below, strict=True)]
        return sum(below) * trees.gini(below) + sum(above) * trees.gini(above)

    values = (sorted({p[axis] for group in groups for p in group}) for axis in (0, 1))
    cuts = [(axis, (a + b) / 2) for axis, own in enumerate(values) for a, b in pairwise(own)]
    if not (depth and cuts and all(groups)):
        yield cell, len(groups[0]) > len(groups[1])
        return
    axis, at = min(cuts, key=impurity)
    for part, is_below in zip(cell.cut(axis, at), (True, False), strict=True):
        held = [[p for p in group if (p[axis] < at) == is_below] for group in groups]
        yield from _leaves(part, held, depth - 1)
