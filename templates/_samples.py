"""What the families that estimate a covariance from a few points share."""

from collections.abc import Callable
from typing import Any

from pencilml.generator import Draws, Family, Matrix, ask, fields
from pencilml.solvers import linalg

DIVISOR = fields.one_of(("n", "n-1"))
SHORT_DIVISIONS = ((4, "n"), (5, "n"), (5, "n-1"))
"""Numbers of points, with a divisor that leaves short decimals."""


def offsets(rng: Draws, count: int, reach: int) -> tuple[int, ...]:
    """Whole numbers of at most this size that sum to 0, not all of them 0."""
    while True:
        free = [rng.integer(-reach, reach) for _ in range(count - 1)]
        if any(free) and abs(sum(free)) <= reach:
            return (*free, -sum(free))


def cloud(rng: Draws, count: int, reach: int, divisor: int = 1) -> Matrix:
    """Distinct points in the plane with mean 0, whose correlation is clear but not extreme.

    Their sums of squares and products leave two decimals at most when divided by `divisor`.
    """

    def axis(*others: tuple[int, ...]) -> tuple[int, ...]:
        while True:
            own = offsets(rng, count, reach)
            if not any(100 * linalg.dot(own, other) % divisor for other in (own, *others)):
                return own

    while True:
        xs = axis()
        ys = axis(xs)
        xx, xy, yy = linalg.dot(xs, xs), linalg.dot(xs, ys), linalg.dot(ys, ys)
        points = tuple(zip(xs, ys, strict=True))
        if len(set(points)) == count and xx * yy < 12 * xy**2 < 8 * xx * yy:
            return points


def declare_divisor(family: Family[Any], count: Callable[[Any], int]) -> None:
    """Add the step `divisor`, which is n or n - 1 as `given.divisor` says, and its mistakes."""

    @family.step()
    def divisor(given: Any) -> int:
        return count(given) - int(given.divisor == "n-1")

    @divisor.mistake(lambda given: f"You used the other divisor. Here it is {given.divisor}.")
    def wrong_divisor(given: Any) -> int:
        return count(given) - int(given.divisor == "n")

    @divisor.mistake(lambda given: f"You did not divide the sums of squares by {given.divisor}.")
    def not_divided() -> int:
        return 1


def declare_covariance(family: Family[Any]) -> None:
    """Add the steps `scatter` and `divisor` and the part `covariance`, from the step `centred`."""

    @family.step()
    def scatter(centred: Matrix) -> Matrix:
        return linalg.matmul(linalg.transpose(centred), centred)

    declare_divisor(family, lambda given: len(given.samples))

    @family.part(ask.covariance(), marks=3)
    def covariance(scatter: Matrix, divisor: int) -> Matrix:
        return tuple(tuple(entry / divisor for entry in row) for row in scatter)
