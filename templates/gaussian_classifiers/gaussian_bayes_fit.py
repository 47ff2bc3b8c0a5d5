"""Fit a Gaussian Bayes classifier to labelled points, use it, and count a model's parameters."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Annotated, NamedTuple

from pencilml.generator import (
    AnyOf,
    Draws,
    Family,
    Level,
    Matrix,
    Vector,
    ask,
    fields,
    largest,
)
from pencilml.generator.figures import Plot
from pencilml.solvers import discriminant, gaussian, linalg, moments
from pencilml.templates import _samples
from pencilml.templates._names import Names, entry_names
from pencilml.templates.gaussian_classifiers import _classes
from pencilml.templates.gaussian_classifiers._classes import MOST_DIMENSIONS, STORIES

CLASSES = ask.labels("w", 2)
FORMS = ("full", "diagonal", "spherical")
Matrices = tuple[Matrix, ...]


@dataclass(frozen=True)
class Givens:
    samples: Annotated[Matrix, fields.points(4, 50, MOST_DIMENSIONS), "A row per point."]
    labels: Annotated[
        tuple[int, ...], fields.list_of(fields.whole(1, 2), 4, 50), "Each point's class, 1 or 2."
    ]
    x: Annotated[Vector, fields.point(MOST_DIMENSIONS), "The point to classify."]
    pooled: Annotated[bool, fields.flag(), "Whether a shared covariance is fitted too."] = False
    model_classes: Annotated[int, fields.whole(2, 1000), "The classes of a second model."] = 3
    model_features: Annotated[int, fields.whole(2, 1000), "The features of that model."] = 4
    model_form: Annotated[str, fields.one_of(FORMS), "The form of its covariances."] = "full"
    model_shared: Annotated[bool, fields.flag(), "Whether its classes share a covariance."] = False
    story: Annotated[str | None, fields.one_of(STORIES), "The setting of the text."] = None

    def check(self) -> None:
        size = len(self.samples[0])
        fields.require(len(self.labels) == len(self.samples), "labels", "needs one per sample")
        fields.require(len(set(self.labels)) == 2, "labels", "must hold both 1 and 2")
        fields.require(len(self.x) == size, "x", f"must have a length of {size}, like the samples")
        for label, group in enumerate(self.groups(), start=1):
            fields.require(
                linalg.determinant(moments.scatter(group)) > 0,
                "samples",
                f"of class {label} have a singular covariance. They must vary in every direction",
            )

    def groups(self) -> Matrices:
        rows = list(zip(self.samples, self.labels, strict=True))
        return tuple(tuple(point for point, label in rows if label == y) for y in (1, 2))


family = Family(Givens, short_is_exact=True)
family.step(shown=True)(_classes.story)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    size = 1 if level == "easy" else 2
    counts = rng.shuffled(rng.choice(((2, 4), (3, 5), (4, 5), (2, 5))) if size == 1 else (4, 5))
    places = [rng.sample(range(3, 8), 2) for _ in range(size)]
    centres = linalg.transpose(places)
    samples, labels = [], []
    for label, (centre, count) in enumerate(zip(centres, counts, strict=True), start=1):
        samples += _draw_class(rng, centre, count, centres)
        labels += [label] * count
    x: Vector
    if size == 1:
        x = (rng.integer(min(places[0]) - 1, max(places[0])) + Fraction(1, 2),)
    else:
        around = product(*(range(min(ends) - 1, max(ends) + 2) for ends in places))
        x = rng.choice(point for point in around if point not in (*samples, *centres))
    return Givens(
        samples=tuple(samples),
        labels=tuple(labels),
        x=x,
        pooled=level == "hard",
        model_classes=rng.integer(3, 6),
        model_features=rng.integer(3, 10),
        model_form=rng.choice(("full", *FORMS)),
        model_shared=rng.chance(),
        story=rng.choice(STORIES),
    )


def _draw_class(rng: Draws, centre: Vector, count: int, means: Matrix) -> list[Vector]:
    """Points about the centre. None is a class's mean, which could then be copied out."""
    while True:
        if len(centre) == 1:
            moves = linalg.transpose([_samples.offsets(rng, count, 3)])
        else:
            moves = _samples.cloud(rng, count, 2)
        points = sorted(linalg.add(centre, move) for move in moves)
        if set(means).isdisjoint(points):
            return points


@family.step(shown=True)
def groups(given: Givens) -> Matrices:
    return given.groups()


def class_names(given: Givens) -> Names:
    return entry_names(_classes.classes(given))


@family.part(ask.distribution(entries=class_names))
def priors(groups: Matrices) -> Vector:
    return linalg.normalise([len(group) for group in groups])


@priors.mistake("You took the classes as equally likely. Estimate each share from the labels.")
def equal_priors() -> Vector:
    return linalg.normalise((1, 1))


@family.part(ask.vector(), each=lambda given: 2)
def mean(groups: Matrices, index: int) -> Vector:
    return moments.mean(groups[index - 1])


@family.step()
def divisors(groups: Matrices) -> tuple[int, ...]:
    return tuple(map(len, groups))


@divisors.mistake("You divided by one less than the class size. Maximum likelihood does not.")
def unbiased(groups: Matrices) -> tuple[int, ...]:
    return tuple(len(group) - 1 for group in groups)


@divisors.mistake("You divided by the number of all points. Divide by the size of the class.")
def all_points(given: Givens) -> tuple[int, ...]:
    return (len(given.samples),) * 2


@family.step()
def centred(groups: Matrices, mean: Matrix) -> Matrices:
    return tuple(map(moments.centre, groups, mean))


@family.step()
def scatters(centred: Matrices) -> Matrices:
    return tuple(linalg.matmul(linalg.transpose(rows), rows) for rows in centred)


@family.part(ask.matrix(), marks=3, each=lambda given: 2)
def covariance(scatters: Matrices, divisors: tuple[int, ...], index: int) -> Matrix:
    divisor = divisors[index - 1]
    return tuple(tuple(entry / divisor for entry in row) for row in scatters[index - 1])


@family.step()
def offsets(given: Givens, mean: Matrix) -> Matrix:
    return tuple(linalg.subtract(given.x, centre) for centre in mean)


@family.step()
def distances(given: Givens, mean: Matrix, covariance: Matrices) -> Vector:
    return tuple(map(gaussian.squared_mahalanobis, (given.x, given.x), mean, covariance))


@family.step()
def determinants(covariance: Matrices) -> Vector:
    return tuple(map(linalg.determinant, covariance))


@family.part(ask.vector(entries=class_names), marks=4)
def scores(distances: Vector, priors: Vector, determinants: Vector) -> Vector:
    return tuple(map(discriminant.score, distances, priors, determinants))


@scores.mistake("You left out −½ ln det Σ, which differs between the classes.")
def determinant_dropped(distances: Vector, priors: Vector) -> Vector:
    return tuple(map(discriminant.score, distances, priors))


@scores.mistake("You left out the logarithm of the prior.")
def prior_dropped(distances: Vector, determinants: Vector) -> Vector:
    return tuple(map(discriminant.score, distances, (1, 1), determinants))


@family.part(ask.choice(_classes.classes), marks=1)
def decision(scores: Vector) -> AnyOf[str]:
    return largest(CLASSES, scores)


@family.part(ask.matrix())
def pooled_covariance(given: Givens, covariance: Matrices, priors: Vector) -> AnyOf[Matrix] | None:
    if not given.pooled:
        return None
    # A student may weight by the counts, or by their own estimate of the priors.
    shares = linalg.normalise([given.labels.count(label) for label in (1, 2)])
    return AnyOf(tuple(moments.pooled(covariance, weights) for weights in (priors, shares)))


@pooled_covariance.mistake("You averaged the two matrices. Weight each by the size of its class.")
def unweighted(covariance: Matrices) -> Matrix:
    return moments.pooled(covariance, linalg.normalise((1, 1)))


class Tally(NamedTuple):
    priors: int
    means: int
    per_matrix: int
    matrices: int

    def total(self) -> int:
        return self.priors + self.means + self.per_matrix * self.matrices


@family.step()
def tally(given: Givens) -> Tally:
    c, d = given.model_classes, given.model_features
    per_matrix = {"full": d * (d + 1) // 2, "diagonal": d, "spherical": 1}[given.model_form]
    return Tally(c - 1, c * d, per_matrix, 1 if given.model_shared else c)


@family.part(ask.integer(low=1))
def parameters(tally: Tally) -> int:
    return tally.total()


@parameters.mistake("You counted every prior. They sum to 1, so the last one is not free.")
def every_prior(tally: Tally) -> int:
    return tally.total() + 1


@parameters.mistake("You counted every entry of the covariance matrix, but it is symmetric.")
def symmetry_ignored(given: Givens, tally: Tally) -> int | None:
    squares = tally._replace(per_matrix=given.model_features**2)
    return squares.total() if given.model_form == "full" else None


@family.part(ask.choice(ask.words("linear", "quadratic")), marks=1)
def boundary_type(given: Givens) -> str:
    return "linear" if given.model_shared else "quadratic"


@family.rule("x is not far out in a tail, and one class clearly wins")
def clear_winner(distances: Vector, scores: Vector) -> bool:
    return max(distances) < 12 and max(scores) - min(scores) > 0.2 and max(scores) < -1.2


@family.figure
def fitted(
    given: Givens, groups: Matrices, priors: Vector, mean: Matrix, covariance: Matrices
) -> Plot | None:
    if len(given.x) == 1:
        alt = "Each class's fitted density times its prior, with a line at the new point."
        plot = _classes.weighted_densities(alt, mean, covariance, priors, given.x)
        return plot.vertical(given.x[0], label="new point")
    if len(given.x) > 2:
        return None
    plot = _classes.plane("The points of each class, with a contour of its fitted Gaussian.")
    for group, centre, matrix, name in zip(groups, mean, covariance, ("ω₁", "ω₂"), strict=True):
        plot.ellipse(centre, matrix, label="fitted contour").points(group, label=name)
    return plot.points([given.x], marker="cross", label="new point")
