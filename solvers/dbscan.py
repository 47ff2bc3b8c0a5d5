"""DBSCAN on the points 1, 2, ..., from a table of their distances.

>>> near = neighbourhoods([[0, 1, 2, 9], [1, 0, 1, 8], [2, 1, 0, 7], [9, 8, 7, 0]], 1)
>>> near[1], reached(near, [2]), components(near, [2])
((1, 2, 3), (1, 2, 3), ((2,),))
"""

from collections.abc import Iterable, Sequence

from pencilml.solvers.exact import Real, Rows, is_at_most

Points = tuple[int, ...]


def neighbourhoods(distances: Rows, radius: Real) -> tuple[Points, ...]:
    """For each point, those within the radius, itself included."""
    return tuple(
        tuple(other for other, gap in enumerate(row, start=1) if is_at_most(gap, radius))
        for row in distances
    )


def reached(near: Sequence[Points], points: Iterable[int]) -> Points:
    """All that are in the neighbourhood of one of these points."""
    return tuple(sorted({other for point in points for other in near[point - 1]}))


def components(near: Sequence[Points], core: Iterable[int]) -> tuple[Points, ...]:
    """The core points of each cluster: those that chains of neighbouring core points join."""
    groups: list[set[int]] = []
    for point in core:
        touching = [group for group in groups if group.intersection(near[point - 1])]
        groups = [group for group in groups if group not in touching] + [{point}.union(*touching)]
    return tuple(sorted(tuple(sorted(group)) for group in groups))
