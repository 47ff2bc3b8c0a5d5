"""Principal components read from a singular value decomposition."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from pencilml.generator import Draws, Family, Level, Matrix, Real, Vector, ask, fields
from pencilml.generator.figures import Plot
from pencilml.solvers import exact, linalg, pca
from pencilml.templates import _samples
from pencilml.templates._steps import declare_story

MOST_FEATURES = 8
KEPT = 2
"""The components behind the explained share, the scores and the error."""
TARGET = Fraction(9, 10)
STORIES = {
    "wine": ("A laboratory makes chemical measurements of wines.", "wines"),
    "athletes": ("A coach records the results of athletes in several events.", "athletes"),
    "rivers": ("An agency measures the water quality of rivers.", "rivers"),
    "engines": ("A factory records sensor readings from engines.", "engines"),
}
UNIT_TENTHS = ((8, 4, 4, 2), (7, 5, 5, 1), (7, 7, 1, 1), (9, 3, 3, 1))
"""In tenths, vectors of length 1."""
VECTOR = fields.list_of(fields.number(), 3, MOST_FEATURES)


@dataclass(frozen=True)
class Givens:
    count: Annotated[int, fields.whole(4, 10**6), "The number n of samples."]
    singular_values: Annotated[
        Vector,
        fields.list_of(fields.number(0), 3, MOST_FEATURES),
        "Of the centred data, one per feature, largest first.",
    ]
    divisor: Annotated[str, _samples.DIVISOR, "What the covariance is divided by."] = "n-1"
    target: Annotated[Real, fields.probability(), "The share of the variance to keep."] = TARGET
    left_row: Annotated[Vector | None, VECTOR, "The first row of U."] = None
    right_vectors: Annotated[
        Matrix | None,
        fields.orthonormal(fields.rows(VECTOR, 3, MOST_FEATURES)),
        "V, with a column per component.",
    ] = None
    centred_point: Annotated[Vector | None, VECTOR, "A new point, less the mean."] = None
    story: Annotated[str | None, fields.one_of(STORIES), "The setting of the text."] = None

    def check(self) -> None:
        values, size = self.singular_values, len(self.singular_values)
        ordered = values[0] > 0 and list(values) == sorted(values, reverse=True)
        fields.require(ordered, "singular_values", "must start above 0, and never increase")
        fields.require(self.count > size, "count", f"must be more than the {size} features")
        fields.require(self.target > 0, "target", "must be above 0")
        for name in ("left_row", "right_vectors", "centred_point"):
            fits = len(getattr(self, name) or values) == size
            fields.require(fits, name, f"must have a length of {size}, like the singular values")
        if row := self.left_row:
            fields.require(linalg.dot(row, row) <= 1, "left_row", "cannot be longer than 1")
        paired = (self.right_vectors is None) == (self.centred_point is None)
        fields.require(paired, "centred_point", "and 'right_vectors' must be given together")


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    size, hard = 5 if level == "standard" else 4, level == "hard"
    divisor, unbiased = rng.choice((8, 10, 20, 25)), rng.chance()
    tenths = [rng.choice((-4, -3, -2, -1, 1, 2, 3, 4)) for _ in range(size)]
    return Givens(
        count=divisor + unbiased,
        singular_values=tuple(sorted(rng.sample(range(2, 21), size), reverse=True)),
        divisor="n-1" if unbiased else "n",
        target=rng.number("0.7", "0.95", "0.05"),
        left_row=None if level == "easy" else linalg.scale(Fraction(1, 10), tenths),
        right_vectors=_draw_rotation(rng) if hard else None,
        centred_point=tuple(rng.integer(-4, 4) for _ in range(size)) if hard else None,
        story=rng.choice(STORIES),
    )


def _draw_rotation(rng: Draws) -> Matrix:
    """The matrix of multiplication by a unit quaternion, which is orthogonal."""
    tenths = rng.shuffled(rng.choice(UNIT_TENTHS))
    a, b, c, d = (Fraction(entry * rng.choice((-1, 1)), 10) for entry in tenths)
    return rng.shuffled(((a, -b, -c, -d), (b, a, -d, c), (c, d, a, -b), (d, -c, b, a)))


declare_story(family, STORIES, plain=("", "samples"))


_samples.declare_divisor(family, lambda given: given.count)


@family.step()
def squares(given: Givens) -> Vector:
    return linalg.multiply(given.singular_values, given.singular_values)


@squares.mistake("You did not square the singular values.")
def not_squared(given: Givens) -> Vector:
    return given.singular_values


@family.part(ask.vector(low=0), marks=3)
def eigenvalues(squares: Vector, divisor: int) -> Vector:
    return tuple(square / divisor for square in squares)


@eigenvalues.mistake("These are the singular values. The eigenvalues are variances.")
def singular_values_copied(given: Givens) -> Vector:
    return given.singular_values


@family.step()
def spreads(eigenvalues: Vector) -> Vector:
    return eigenvalues


@spreads.mistake("You took shares of the singular values. Variance goes with their squares.")
def shares_of_singular_values(given: Givens) -> Vector:
    return given.singular_values


@family.part(ask.probability())
def explained(spreads: Vector) -> Real:
    return pca.explained(spreads, KEPT)


@family.step()
def shares(spreads: Vector) -> Vector:
    return tuple(pca.explained(spreads, kept) for kept in range(1, len(spreads) + 1))


@family.part(ask.integer(low=1, bound="least"))
def components(given: Givens, shares: Vector) -> int:
    short = [share < given.target and not exact.is_close(share, given.target) for share in shares]
    return 1 + sum(short)


@components.mistake("You stopped one component early, before the target is reached.")
def stopped_early(given: Givens, shares: Vector) -> int | None:
    return sum(share < given.target for share in shares) or None


@family.part(ask.vector())
def scores(given: Givens) -> Vector | None:
    return linalg.multiply(given.left_row, given.singular_values)[:KEPT] if given.left_row else None


@scores.mistake("You multiplied the row of U by the eigenvalues. The scores are US.")
def scaled_by_eigenvalues(given: Givens, eigenvalues: Vector) -> Vector | None:
    return linalg.multiply(given.left_row, eigenvalues)[:KEPT] if given.left_row else None


@scores.mistake("These are entries of U, whose columns have length 1. The scores are US.")
def not_scaled(given: Givens) -> Vector | None:
    return given.left_row[:KEPT] if given.left_row else None


@family.part(ask.vector(), marks=3)
def new_scores(given: Givens) -> Vector | None:
    if not (given.right_vectors and given.centred_point):
        return None
    return linalg.apply(linalg.transpose(given.right_vectors)[:KEPT], given.centred_point)


@new_scores.mistake("You projected on the rows of V. The components are its columns.")
def rows_as_components(given: Givens) -> Vector | None:
    if not (given.right_vectors and given.centred_point):
        return None
    return linalg.apply(given.right_vectors[:KEPT], given.centred_point)


@family.part(ask.number(low=0))
def squared_error(given: Givens, squares: Vector) -> Real | None:
    return sum(squares[KEPT:]) if given.right_vectors else None


@squared_error.mistake("That is the variance left out. The total error is not divided by anything.")
def variance_left_out(eigenvalues: Vector) -> Real:
    return sum(eigenvalues[KEPT:])


@family.rule("the target is not nearly met, and needs more than one component but not all")
def clear_target(given: Givens, shares: Vector, components: int) -> bool:
    clear = all(math.fabs(share - given.target) > 0.01 for share in shares)
    return clear and 1 < components < len(shares)


@family.figure
def cumulative(given: Givens, shares: Vector) -> Plot:
    alt = "The share of the variance kept by each number of components, against the target."
    plot = Plot(alt, x_label="components kept", y_label="share of variance")
    plot.bars(map(str, range(1, len(shares) + 1)), shares)
    return plot.horizontal(given.target, label="target", style="dashed")
