"""The linear boundary between two Gaussian classes that share a covariance."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

from pencilml.generator import (
    AnyOf,
    Draws,
    Family,
    Level,
    Matrix,
    Polynomial,
    Real,
    Vector,
    ask,
    fields,
    largest,
    smallest,
)
from pencilml.generator.figures import Plot
from pencilml.generator.values import to_floats
from pencilml.solvers import exact, gaussian, linalg
from pencilml.templates._tolerance import between_means
from pencilml.templates.gaussian_classifiers import _classes
from pencilml.templates.gaussian_classifiers._classes import (
    MOST_DIMENSIONS,
    SHORT_INVERSES,
    STORIES,
    classes,
    variables,
    variance_or_matrix,
)

CLASSES = ask.labels("w", 2)


@dataclass(frozen=True)
class Givens:
    means: Annotated[Matrix, fields.points(2, 2, MOST_DIMENSIONS), "The mean of each class."]
    covariance: Annotated[
        Real | Matrix, variance_or_matrix, "A variance σ², for σ²I, or one shared matrix."
    ]
    priors: Annotated[Vector, fields.distribution(2, 2), "The prior of each class."]
    x: Annotated[Vector, fields.point(MOST_DIMENSIONS), "The point to classify."]
    story: Annotated[str | None, fields.one_of(STORIES), "The setting of the text."] = None

    def check(self) -> None:
        fields.require(self.means[0] != self.means[1], "means", "must differ to have a boundary")
        _classes.check_sizes(self, "covariance", [self.covariance])

    def matrix(self) -> Matrix:
        return _classes.as_matrix(self.covariance, len(self.x))

    def tolerance(self) -> float | None:
        return _tolerance(self)

    def boundary_tolerance(self) -> float | None:
        """Only a single point has one: a plane's coefficients may be scaled at will."""
        return self.tolerance() if len(self.x) == 1 else None


@lru_cache(maxsize=4)  # One draw asks several times.
def _tolerance(given: Givens) -> float | None:
    gap = linalg.subtract(*given.means)
    distance = linalg.dot(gap, linalg.apply(linalg.inverse(given.matrix()), gap))
    odds = float(given.priors[0] / given.priors[1])
    means = to_floats(given.means)
    return between_means(gaussian.boundary_point(means, float(distance), odds), means)


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    size = 1 if level == "easy" else 2
    # Different sizes, since a diagonal normal can be guessed.
    half = tuple(step * rng.choice((-1, 1)) for step in rng.sample((1, 2, 3), size))
    centre = tuple(rng.choice((-2, -1, 1, 2, 3, 4)) for _ in range(size))
    prior = rng.choice((2, 4, 5, 6, 8, 12, 14, 15, 16, 18))
    return Givens(
        means=(linalg.add(centre, half), linalg.subtract(centre, half)),
        covariance=_draw_matrix(rng, half) if level == "hard" else rng.choice((2, 3, 4, 5, 9)),
        priors=linalg.normalise((prior, 20 - prior)),
        x=linalg.add(centre, rng.numbers(size, -2, 2, "0.5" if level == "easy" else 1)),
        story=rng.choice(STORIES),
    )


def _draw_matrix(rng: Draws, half: Vector) -> Matrix:
    (a, b), (_, c) = matrix = rng.choice(SHORT_INVERSES)
    first, second = linalg.apply(((c, -b), (-b, a)), half)
    tilted = first * half[1] != second * half[0]
    rng.require(tilted and first * second != 0, "Σ tilts the boundary, and both features matter")
    return matrix


family.step(shown=True)(_classes.story)


@family.step(shown=True)
def variance(given: Givens) -> Real | None:
    """σ², unless the covariance is a matrix in two or more dimensions."""
    is_matrix = isinstance(given.covariance, tuple) and len(given.x) > 1
    return None if is_matrix else given.matrix()[0][0]


@family.step(shown=True)
def difference(given: Givens) -> Vector:
    return linalg.subtract(*given.means)


@family.step()
def precision(given: Givens) -> Matrix:
    return linalg.inverse(given.matrix())


@precision.mistake("You used the covariance matrix where the formula has its inverse.")
def not_inverted(given: Givens, variance: Real | None = None) -> Matrix | None:
    return None if variance else given.matrix()


@precision.mistake("You left out the covariance, as if it were the identity matrix.")
def covariance_ignored(given: Givens, variance: Real | None = None) -> Matrix | None:
    return None if variance else linalg.diagonal([1] * len(given.x))


@precision.mistake("You used the standard deviation where the formula has the variance.")
def deviation_for_variance(given: Givens, variance: Real) -> Matrix:
    return linalg.diagonal([1 / exact.sqrt(variance)] * len(given.x))


@family.step()
def weights(precision: Matrix, difference: Vector) -> Vector:
    return linalg.apply(precision, difference)


@family.part(ask.direction())
def normal(difference: Vector, weights: Vector, variance: Real | None = None) -> Vector | None:
    if len(difference) == 1:
        return None
    return difference if variance else weights


@family.step()
def squared_distance(difference: Vector, weights: Vector) -> Real:
    return linalg.dot(difference, weights)


@squared_distance.mistake("You divided by the distance between the means, and not by its square.")
def not_squared(difference: Vector, weights: Vector, variance: Real | None = None) -> Real:
    if variance:
        return linalg.norm(difference) / variance
    return exact.sqrt(linalg.dot(difference, weights))


@family.step(shown=True)
def odds(given: Givens) -> Real:
    return given.priors[0] / given.priors[1]


@odds.mistake("That is the midpoint of the means. Unequal priors move the boundary from it.")
def midpoint(given: Givens) -> Real:
    return sum(given.priors)  # Odds of 1, in the arithmetic of the givens.


@odds.mistake("You moved the boundary towards the likelier class. It moves away from it.")
def shift_reversed(given: Givens) -> Real:
    return given.priors[1] / given.priors[0]


@family.part(ask.vector(absolute=Givens.tolerance), marks=3)
def x0(given: Givens, squared_distance: Real, odds: Real) -> Vector:
    return gaussian.boundary_point(given.means, squared_distance, odds)


@family.part(ask.boundary(variables, absolute=Givens.boundary_tolerance))
def boundary(x0: Vector, normal: Vector = (1,)) -> Polynomial:
    return _plane(normal, -linalg.dot(normal, x0))


@boundary.mistake("Your constant has the wrong sign. The equation must hold at the point x₀.")
def constant_flipped(x0: Vector, normal: Vector = (1,)) -> Polynomial:
    return _plane(normal, linalg.dot(normal, x0))


def _powers(size: int) -> list[tuple[int, ...]]:
    """The exponents of x1, x2, ... and, last, of the constant term."""
    return [tuple(int(i == j) for j in range(size)) for i in range(size + 1)]


def _plane(normal: Vector, constant: Real) -> Polynomial:
    return dict(zip(_powers(len(normal)), (*normal, constant), strict=True))


@family.step()
def side(given: Givens, boundary: Polynomial, difference: Vector) -> Real | None:
    """The boundary's left-hand side at x, signed to be positive for ω1 however it was scaled."""
    *slopes, constant = (boundary.get(powers, 0) for powers in _powers(len(given.x)))
    lean = linalg.dot(slopes, difference)
    value = linalg.dot(slopes, given.x) + constant
    return None if lean == 0 else value if lean > 0 else -value


@family.part(ask.choice(classes), marks=1)
def decision(side: Real) -> AnyOf[str]:
    return largest(CLASSES, (side, 0))


@decision.mistake("That class has the nearer mean, but the side of the boundary is what decides.")
def nearest_mean(given: Givens) -> AnyOf[str]:
    offsets = [linalg.subtract(given.x, mean) for mean in given.means]
    return smallest(CLASSES, (linalg.dot(offset, offset) for offset in offsets))


@family.rule("x is at least a quarter of a unit from the boundary, and is not a mean")
def clear_side(given: Givens, side: float, normal: Vector = (1,)) -> bool:
    return 4 * abs(side) > linalg.norm(normal) and given.x not in given.means


@family.rule("the boundary is nearer to the midpoint than the means are to each other")
def boundary_nearby(odds: float, squared_distance: float) -> bool:
    return abs(math.log(odds)) < squared_distance


@family.rule("four figures are also enough for a student who subtracts the two discriminants")
def fair_by_discriminants(
    given: Givens, precision: Matrix, difference: Vector, weights: Vector, x0: Vector
) -> bool:
    """Their constants may cancel to a tenth of their size, and no further."""
    tenth = sum(
        (linalg.dot(mean, linalg.apply(precision, mean)) / 2 - math.log(prior)) / 10
        for mean, prior in zip(given.means, given.priors, strict=True)
    )
    drift = linalg.scale(tenth / linalg.dot(difference, weights), difference)
    steady = all(at**2 > error**2 for at, error in zip(x0, drift, strict=True))
    return steady and math.fabs(linalg.dot(weights, x0)) > tenth


@family.rule("1% tells x0 from the midpoint of the means")
def separable(given: Givens) -> bool:
    return given.tolerance() is None


@family.figure
def picture(given: Givens, x0: Vector, weights: Vector) -> Plot | None:
    if len(x0) == 1:
        return _weighted_densities(given, x0[0])
    return _contours(given, x0, weights) if len(x0) == 2 else None


def _weighted_densities(given: Givens, x0: Real) -> Plot:
    alt = "Each class's density times its prior. The two curves cross at x₀."
    shared = [given.matrix()] * 2
    plot = _classes.weighted_densities(alt, given.means, shared, given.priors, (*given.x, x0))
    return plot.vertical(x0, label="x₀").rug(given.x, label="observed")


def _contours(given: Givens, x0: Vector, weights: Vector) -> Plot:
    plot = _classes.plane(
        "The two means, each inside a contour of its density, and the straight boundary, "
        "which crosses the line through the means at x₀."
    )
    for mean in given.means:
        plot.ellipse(mean, given.matrix(), label="density contour")
    plot.polyline(sorted([*given.means, x0]), style="dotted")
    plot.line(weights[0], weights[1], -linalg.dot(weights, x0), label="boundary", style="bold")
    plot.points(given.means, names=["μ₁", "μ₂"]).points([x0], names=["x₀"])
    return plot.points([given.x], marker="cross", label="observed x")
