"""A table of distances between observations, as a given: how it is read, checked and drawn."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations

from pencilml.generator import Draws, Matrix, ask, fields

MOST_POINTS = 30
OBSERVATIONS = ask.indices("o", "observation")
read_point = fields.whole(1, MOST_POINTS)
read_distances = fields.rows(fields.list_of(fields.number(0), 2, MOST_POINTS), 2, MOST_POINTS)
_TENTHS = [Fraction(n, 10) for n in range(100)]


def check_distances(distances: Matrix) -> None:
    size = len(distances)
    fields.require(len(distances[0]) == size, "distances", "must have as many columns as rows")
    for i in range(size):
        fields.require(
            not distances[i][i], "distances", f"must have 0 on the diagonal, row {i + 1}"
        )
    for i, j in combinations(range(size), 2):
        if distances[i][j] != distances[j][i]:
            reason = f"must be symmetric, but differs between {i + 1} to {j + 1} and the way back"
            fields.require(False, "distances", reason)


def draw_places(rng: Draws, size: int) -> list[tuple[int, ...]]:
    """Points in a square, in tenths."""
    return [divmod(cell, 70) for cell in rng.sample(range(70 * 70), size)]


def gaps_between(places: Sequence[Sequence[int]]) -> list[list[int]]:
    """In tenths. Rounding up keeps the triangle inequality."""
    return [[math.ceil(math.dist(a, b) - 1e-9) for b in places] for a in places]


def in_units(gaps: Sequence[Sequence[int]]) -> Matrix:
    return tuple(tuple(_TENTHS[gap] for gap in row) for row in gaps)
