"""Draw points on either side of an empty band, whose support vector machine is then known."""

from itertools import product

from pencilml.generator import Draws

Point = tuple[int, int]
Rows = tuple[tuple[Point, int], ...]
"""Points with their labels."""

GRID = tuple(product(range(-3, 9), range(-3, 9)))
GAPS = {(1, 1): (4, 5, 8), (1, 2): (4, 5, 8, 10), (1, 3): (5, 8, 10), (2, 3): (8, 10)}
"""For a normal n, how much nᵀx may change across the band. Then w is 2n over that change."""
EASY_GAPS = {(1, 1): (4, 6, 8), (1, 2): (5, 10), (1, 3): (10,), (3, 4): (25,)}
"""Multiples of ‖n‖², so that two points of the grid can face each other."""


def draw_band(rng: Draws, *, easy: bool) -> tuple[Rows, Rows]:
    """Six training points, and new ones for a hinge loss.

    One support vector faces one other if the draw is `easy`, and else the edge between two.
    `depth` is 0 on its own side of the band and `gap` on the other.
    """
    bands = EASY_GAPS if easy else GAPS
    normal, gap = rng.choice((normal, gap) for normal, gaps in bands.items() for gap in gaps)
    a, b = (entry * rng.choice((-1, 1)) for entry in rng.shuffled(normal))
    p, q = lone = rng.integer(0, 5), rng.integer(0, 5)
    size = abs(1 + 2 * (a * p + b * q) / gap)
    rng.require(size > 8 or size % 1 != 0, "the bias is unlike the coordinates")
    depth = {(x, y): a * (x - p) + b * (y - q) for x, y in GRID}
    edge = sorted((a * (y - q) - b * (x - p), (x, y)) for x, y in GRID if depth[x, y] == gap)
    facing = [point for along, point in edge if along == 0]
    if not easy:
        facing = [point for along, point in edge if along < 0][-1:]
        facing += [point for along, point in edge if along > 0][:1]
    rng.require(len(facing) == (1 if easy else 2), "the support vectors fit the grid")

    def beyond(edge: int, side: int) -> list[Point]:
        """From 1 to 3 away from the band."""
        steps, square = ((point, side * (depth[point] - edge)) for point in GRID), a * a + b * b
        return [point for point, step in steps if step > 0 and square <= step * step <= 9 * square]

    near, far = beyond(0, -1), beyond(gap, 1)
    rng.require(min(len(near), len(far)) >= 4, "each class has room for more points")
    sign = rng.choice((-1, 1))
    *behind, safe = rng.sample(near, 3)
    others = (*facing, *rng.sample(far, 3 - len(facing)))
    training = [(x, sign) for x in (lone, *behind)] + [(x, -sign) for x in others]
    inside = [point for point in GRID if 0 < depth[point] < gap != 2 * depth[point]]
    tests = [(x, rng.choice((-1, 1))) for x in rng.sample(inside, 1 if easy else 2)]
    if not easy:
        tests.append((safe, sign))
    # A hinge term is 1 - y f(x), and f falls from `sign` by 2/gap for each unit of depth.
    terms = [gap - y * sign * (gap - 2 * depth[x]) for x, y in tests]
    rng.require(sum(terms) != 0, "the hinge terms do not cancel if a student fails to clip them")
    rng.require(sum(max(term, 0) for term in terms) % gap != 0, "the hinge loss is not whole")
    return rng.shuffled(training), rng.shuffled(tests)
