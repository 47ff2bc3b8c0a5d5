"""The quadratic boundary between two Gaussian classes, each with its own covariance."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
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
from pencilml.solvers import discriminant, exact, linalg
from pencilml.templates.gaussian_classifiers import _classes
from pencilml.templates.gaussian_classifiers._classes import MOST_DIMENSIONS, STORIES

CLASSES = ask.labels("w", 2)
VARIANCES = (Fraction(1, 2), 1, 2, 4, 5, 10)
WIDEST_ELLIPSE = 15
Matrices = tuple[Matrix, ...]


@dataclass(frozen=True)
class Givens:
    means: Annotated[Matrix, fields.points(2, 2, MOST_DIMENSIONS), "The mean of each class."]
    covariances: Annotated[
        tuple[Real | Matrix, ...],
        fields.list_of(_classes.variance_or_matrix, 2, 2),
        "The covariance matrix of each class. A variance σ² stands for σ²I.",
    ]
    priors: Annotated[Vector, fields.distribution(2, 2), "The prior of each class."]
    x: Annotated[Vector, fields.point(MOST_DIMENSIONS), "The point to classify."]
    story: Annotated[str | None, fields.one_of(STORIES), "The setting of the text."] = None

    def check(self) -> None:
        _classes.check_sizes(self, "covariances", self.covariances)
        first, second = zip(self.means, self.matrices(), strict=True)
        fields.require(first != second, "means", "must differ when the covariances are equal")

    def matrices(self) -> Matrices:
        return tuple(_classes.as_matrix(each, len(self.x)) for each in self.covariances)


family = Family(Givens, short_is_exact=True)
family.step(shown=True)(_classes.story)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    size = 1 if level == "easy" else 2
    means = linalg.transpose([rng.sample((-3, -2, -1, 1, 2, 3, 4), 2) for _ in range(size)])
    covariances = _draw_covariances(rng, level)
    fair = _fair_priors(means, covariances)
    rng.require(bool(fair), "no coefficient nearly cancels")
    prior = rng.choice(fair)
    priors = linalg.normalise((prior, 10 - prior))
    x = linalg.add(rng.choice(means), [rng.choice((-2, -1, 1, 2)) for _ in range(size)])
    rng.require(x not in means, "x is not a mean")
    return Givens(means, covariances, priors, x, rng.choice(STORIES))


def _draw_covariances(rng: Draws, level: Level) -> Matrices:
    if level == "easy":
        return tuple(((variance,),) for variance in rng.sample((2, 4, 5, 8, 10, 20), 2))
    # Left to chance, nearly every boundary is a hyperbola.
    wanted = rng.choice((-1, -1, 0, 1, 1, 1))
    while True:
        first, second = (linalg.diagonal(rng.sample(VARIANCES, 2)) for _ in CLASSES)
        if level == "hard":
            first = rng.choice(_classes.SHORT_INVERSES)
        curvature = linalg.determinant(tuple(map(linalg.subtract, first, second)))
        if first != second and (curvature > 0) - (curvature < 0) == wanted:
            return rng.shuffled((first, second))


def _fair_priors(means: Matrix, covariances: Matrices) -> list[int]:
    """The first priors, in tenths, under which g1 - g2 loses few figures."""
    first, second = map(_terms_without_prior, means, covariances)
    if not all(map(_subtracts_well, first[:-1], second[:-1])):
        return []
    constants = {
        k: (first[-1] + math.log(k / 10), second[-1] + math.log(1 - k / 10)) for k in range(2, 9)
    }
    small = {k: pair for k, pair in constants.items() if all(1 < -each < 10 for each in pair)}
    return [k for k, pair in small.items() if _subtracts_well(*pair)]


@cache
def _terms_without_prior(mean: Vector, covariance: Matrix) -> Vector:
    matrix = [list(map(float, row)) for row in covariance]
    precision = linalg.inverse(matrix)
    weights = linalg.apply(precision, mean)
    constant = discriminant.bias(mean, weights, 1.0, linalg.determinant(matrix))
    return tuple(discriminant.polynomial(precision, weights, constant).values())


def _subtracts_well(a: Real, b: Real) -> bool:
    """The difference keeps a third of the larger term's size, or is exactly 0."""
    return a == b or 3 * math.fabs(a - b) > max(math.fabs(a), math.fabs(b))


@family.step(shown=True)
def matrices(given: Givens) -> Matrices:
    return given.matrices()


@family.step(shown=True)
def determinants(matrices: Matrices) -> Vector:
    return tuple(map(linalg.determinant, matrices))


@family.step(shown=True)
def precisions(matrices: Matrices) -> Matrices:
    return tuple(map(linalg.inverse, matrices))


@precisions.mistake("You used the covariance where the formula has its inverse.")
def not_inverted(matrices: Matrices) -> Matrices:
    return matrices


@family.part(ask.matrix(), each=lambda given: 2)
def quadratic_term(precisions: Matrices, index: int) -> Matrix:
    return discriminant.quadratic_term(precisions[index - 1])


@quadratic_term.mistake("You left out the half in the factor −½ before the inverse covariance.")
def half_dropped(precisions: Matrices, index: int) -> Matrix:
    return tuple(linalg.scale(-1, row) for row in precisions[index - 1])


@family.part(ask.vector(), each=lambda given: 2)
def linear_term(given: Givens, precisions: Matrices, index: int) -> Vector:
    return linalg.apply(precisions[index - 1], given.means[index - 1])


@family.step()
def origin_distances(given: Givens, linear_term: Matrix) -> Vector:
    return tuple(map(linalg.dot, given.means, linear_term))


@family.part(ask.number(), each=lambda given: 2)
def bias(given: Givens, determinants: Vector, linear_term: Matrix, index: int) -> Real:
    i = index - 1
    return discriminant.bias(given.means[i], linear_term[i], given.priors[i], determinants[i])


@bias.mistake("You left out −½ ln det Σ. It cancels only when the classes share a covariance.")
def determinant_dropped(given: Givens, linear_term: Matrix, index: int) -> Real:
    i = index - 1
    return discriminant.bias(given.means[i], linear_term[i], given.priors[i])


@bias.mistake("You left out the logarithm of the prior.")
def prior_dropped(given: Givens, determinants: Vector, linear_term: Matrix, index: int) -> Real:
    i = index - 1
    return discriminant.bias(given.means[i], linear_term[i], 1, determinants[i])


@family.step()
def expanded(quadratic_term: Matrices, linear_term: Matrix, bias: Vector) -> tuple[Polynomial, ...]:
    return tuple(map(discriminant.polynomial, quadratic_term, linear_term, bias))


def _difference(quadratic: Matrices, linear: Matrix, constants: Vector) -> Polynomial:
    return discriminant.polynomial(
        tuple(map(linalg.subtract, *quadratic)),
        linalg.subtract(*linear),
        constants[0] - constants[1],
    )


@family.part(ask.boundary(_classes.variables), marks=3)
def boundary(quadratic_term: Matrices, linear_term: Matrix, bias: Vector) -> Polynomial:
    return _difference(quadratic_term, linear_term, bias)


@boundary.mistake("You counted the product of two features once. It occurs twice in xᵀWx.")
def cross_term_once(quadratic_term: Matrices, linear_term: Matrix, bias: Vector) -> Polynomial:
    terms = _difference(quadratic_term, linear_term, bias)
    return {powers: c / 2 if powers.count(1) == 2 else c for powers, c in terms.items()}


def _roots(boundary: Polynomial) -> Vector:
    return discriminant.roots(*(boundary.get((power,), 0) for power in (2, 1, 0)))


@family.part(ask.set_of(), marks=3)
def roots(given: Givens, boundary: Polynomial) -> Vector | None:
    return _roots(boundary) if len(given.x) == 1 else None


@roots.mistake("That is the crossing between the means. The densities also cross a second time.")
def outer_root_missed(given: Givens, boundary: Polynomial) -> Vector | None:
    found = _roots(boundary)
    low, high = sorted(map(float, linalg.column(given.means, 0)))
    return tuple(root for root in found if low < float(root) < high) or None


@family.part(ask.choice(ask.words("line", "ellipse", "parabola", "hyperbola")), marks=1)
def curve(matrices: Matrices, boundary: Polynomial) -> AnyOf[str] | None:
    found = discriminant.conic(boundary) if len(matrices[0]) == 2 else None
    if found is None:
        return None
    # The least rounding turns a parabola into an ellipse or a hyperbola, so ask the givens too.
    (a, b), (_, c) = map(linalg.subtract, *matrices)
    is_parabola = found != "line" and exact.is_close(a * c, b * b)
    return AnyOf(("parabola", found) if is_parabola else (found,))


@family.step()
def contributions(given: Givens, boundary: Polynomial) -> Vector:
    """The boundary's terms at x."""
    terms = ({powers: c} for powers, c in boundary.items() if c != 0)
    return tuple(discriminant.evaluate(term, given.x) for term in terms)


@family.step()
def side(contributions: Vector, boundary: Polynomial, expanded: tuple[Polynomial, ...]) -> Real:
    """Their sum, signed to be positive for ω1 however the boundary was scaled."""
    first, second = expanded
    lean = sum(boundary.get(term, 0) * (first[term] - second[term]) for term in first if any(term))
    return sum(contributions) if lean >= 0 else -sum(contributions)


@family.part(ask.choice(_classes.classes), marks=1)
def decision(side: Real) -> AnyOf[str]:
    return largest(CLASSES, (side, 0))


@decision.mistake("That class has the nearer mean, but the spreads and the priors count too.")
def nearest_mean(given: Givens) -> AnyOf[str] | None:
    offsets = [linalg.subtract(given.x, mean) for mean in given.means]
    nearest = smallest(CLASSES, (linalg.dot(offset, offset) for offset in offsets))
    return nearest if len(nearest.options) == 1 else None


@family.rule("x is clearly on one side of the boundary")
def clear_side(side: float) -> bool:
    return abs(side) > 0.25


@family.rule("there are two roots, which the quadratic formula finds without much cancelling")
def two_roots(roots: Vector) -> bool:
    sizes = sorted(map(math.fabs, roots))
    return len(roots) == 2 and sizes[1] < min(8 * sizes[0], 2 * (roots[1] - roots[0]))


@family.rule("a boundary in the plane is a proper curve")
def proper_curve(given: Givens, curve: str | None = None) -> bool:
    return len(given.x) == 1 or curve is not None


@family.figure
def crossings(given: Givens, matrices: Matrices, roots: Vector) -> Plot:
    alt = "Each class's density times its prior, with a line wherever the two curves cross."
    plot = _classes.weighted_densities(alt, given.means, matrices, given.priors, roots)
    for root in roots:
        plot.vertical(root)
    return plot


def _modest_ellipse(boundary: Polynomial) -> tuple[Vector, Matrix] | None:
    """The centre and matrix of an ellipse that can be shown whole. Cut off, it looks open."""
    if discriminant.conic(boundary) != "ellipse":
        return None
    shared = boundary[1, 1] / 2
    inverse = linalg.inverse(((boundary[2, 0], shared), (shared, boundary[0, 2])))
    centre = linalg.apply(inverse, (-boundary[1, 0] / 2, -boundary[0, 1] / 2))
    matrix = tuple(linalg.scale(-discriminant.evaluate(boundary, centre), row) for row in inverse)
    return (centre, matrix) if max(matrix[0][0], matrix[1][1]) < WIDEST_ELLIPSE**2 else None


@family.figure
def contours(given: Givens, matrices: Matrices, boundary: Polynomial) -> Plot | None:
    if len(given.x) != 2:
        return None
    plot = _classes.plane("The two means, each inside a contour of its density, and the boundary.")
    for mean, matrix in zip(given.means, matrices, strict=True):
        plot.ellipse(mean, matrix, label="density contour")
    if whole := _modest_ellipse(boundary):
        plot.ellipse(*whole, label="boundary", style="bold")
    else:
        plot.contour(lambda *x: discriminant.evaluate(boundary, x), label="boundary", style="bold")
    plot.points(given.means, names=["μ₁", "μ₂"])
    return plot.points([given.x], marker="cross", label="observed x")
