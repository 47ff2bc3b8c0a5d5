"""Principal components read from a singular value decomposition."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from typing import Annotated

from pencilml.generator import Draws, Family, Level, Matrix, Real, Vector, ask, fields
from pencilml.generator.figures import Plot
from pencilml.generator.stories import read_stories
from pencilml.solvers import exact, linalg, pca
from pencilml.templates import _samples
from pencilml.templates._steps import declare_story
from pencilml.templates._units import OF_THE_VARIANCE

MOST_FEATURES = 8
KEPT = 2
"""The components behind the explained share, the scores and the error."""
TARGET = Fraction(9, 10)
STORIES = read_stories(__file__)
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
    hard = level == "hard"
    size = 4 if hard else MOST_FEATURES
    divisor, unbiased = rng.choice((10, 20, 25, 40)), rng.chance()
    tenths = [rng.choice((-3, -2, -1, 1, 2, 3)) for _ in range(size)]
    values, target = _draw_spectrum(rng, size, needed=rng.integer(2, size if hard else size - 1))
    return Givens(
        count=divisor + unbiased,
        singular_values=values,
        divisor="n-1" if unbiased else "n",
        target=target,
        left_row=None if level == "easy" else linalg.scale(Fraction(1, 10), tenths),
        right_vectors=_draw_rotation(rng) if hard else None,
        centred_point=tuple(rng.integer(-4, 4) for _ in range(size)) if hard else None,
        story=rng.choice(STORIES),
    )


def _draw_spectrum(rng: Draws, size: int, needed: int) -> tuple[Vector, Fraction]:
    """Singular values, and a target that clearly needs this many components."""
    while True:
        values = sorted(rng.sample(range(2, 21), size), reverse=True)
        totals = list(accumulate(value**2 for value in values))
        short, enough = (100 * totals[kept - 1] / totals[-1] for kept in (needed - 1, needed))
        if targets := [
            percent for percent in range(60, 100, 5) if short + 1 < percent < enough - 1
        ]:
            return tuple(values), Fraction(rng.choice(targets), 100)


def _draw_rotation(rng: Draws) -> Matrix:
    """The matrix of multiplication by a unit quaternion, which is orthogonal."""
    tenths = rng.shuffled(rng.choice(UNIT_TENTHS))
    a, b, c, d = (Fraction(entry * rng.choice((-1, 1)), 10) for entry in tenths)
    return rng.shuffled(((a, -b, -c, -d), (b, a, -d, c), (c, d, a, -b), (d, -c, b, a)))


declare_story(family, STORIES)
_samples.declare_divisor(family, lambda given: given.count)

squares = family.value("squares", lambda singular_values: [s**2 for s in singular_values])
squares.wrong("not-squared", "singular_values")


@family.part(ask.vector(low=0), marks=3)
def eigenvalues(squares: Vector, divisor: int) -> Vector:
    return tuple(square / divisor for square in squares)


eigenvalues.wrong("singular-values-copied", "singular_values")
family.value("spreads", eigenvalues).wrong("shares-of-singular-values", "singular_values")


@family.part(ask.probability(unit=OF_THE_VARIANCE))
def explained(spreads: Vector) -> Real:
    return pca.explained(spreads, KEPT)


@family.step()
def shares(spreads: Vector) -> Vector:
    return tuple(pca.explained(spreads, kept) for kept in range(1, len(spreads) + 1))


@family.part(ask.integer(low=1, bound="least"))
def components(target: Real, shares: Vector) -> int:
    return 1 + sum(not exact.is_at_most(target, share) for share in shares)


components.wrong("stopped-early", lambda target, shares: sum(s < target for s in shares) or None)


@family.part(ask.vector())
def scores(left_row: Vector, singular_values: Vector) -> Vector:
    return linalg.multiply(left_row, singular_values)[:KEPT]


scores.wrong("scaled-by-eigenvalues", singular_values=eigenvalues)
scores.wrong("not-scaled", lambda left_row: left_row[:KEPT])


@family.part(ask.vector(), marks=3)
def new_scores(right_vectors: Matrix, centred_point: Vector) -> Vector:
    return linalg.apply(linalg.transpose(right_vectors)[:KEPT], centred_point)


new_scores.wrong(
    "rows-as-components", right_vectors=lambda right_vectors: linalg.transpose(right_vectors)
)


@family.part(ask.number(low=0), when="right_vectors")
def squared_error(squares: Vector) -> Real:
    return sum(squares[KEPT:])


squared_error.wrong("variance-left-out", squares=eigenvalues)


@family.figure
def cumulative(given: Givens, shares: Vector) -> Plot:
    alt = "The share of the variance kept by each number of components, against the target."
    plot = Plot(alt, x_label="components kept", y_label="share of variance")
    plot.bars(map(str, range(1, len(shares) + 1)), shares)
    return plot.horizontal(given.target, label="target", style="dashed")
