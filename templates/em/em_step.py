"""One E step and one M step for a mixture of Gaussians in one dimension."""

import math
from dataclasses import dataclass, replace
from typing import Annotated

from pencilml.generator import Draws, Family, Level, Matrix, Real, Vector, ask, fields
from pencilml.generator.figures import Plot
from pencilml.solvers import linalg, mixture
from pencilml.solvers.exact import is_close
from pencilml.templates._units import NATS
from pencilml.templates.em import _step
from pencilml.templates.em._picture import densities

MOST = _step.MOST_COMPONENTS
EQUAL = (2.0, 4.0, 5.0, 8.0, 10.0)
UNEQUAL = ((1.0, 4.0), (4.0, 9.0), (2.0, 8.0), (4.0, 16.0))


@dataclass(frozen=True)
class Givens(_step.Start):
    samples: Annotated[Vector, fields.numbers(1, _step.MOST_SAMPLES), "The observed values."]
    means: Annotated[Vector, fields.numbers(2, MOST), "The current means."]
    variances: Annotated[Vector, fields.list_of(fields.positive(), 2, MOST), "Their variances."]
    weights: Annotated[Vector, fields.distribution(2, MOST), "The current mixing weights."]
    objective: Annotated[
        str | None,
        fields.one_of(("log-likelihood", "Q", "both")),
        "Also ask for the log-likelihood before the step, for Q after it, or for both.",
    ] = None

    def check(self) -> None:
        _step.check_components(self, means="component", variances="component")
        self.check_data()
        bounded = self.objective not in ("Q", "both") or len(set(self.samples)) > 1
        fields.require(bounded, "objective", "cannot include Q unless two samples differ")

    @property
    def points(self) -> Matrix:
        return tuple((x,) for x in self.samples)

    def distances(self) -> Matrix:
        pairs = list(zip(self.means, self.variances, strict=True))
        return tuple(tuple((x - mean) ** 2 / v for mean, v in pairs) for x in self.samples)

    def determinants(self) -> Vector:
        return self.variances


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    first = rng.integer(-3, 2)
    means = (first, first + rng.integer(2, 5))
    easy = level == "easy"
    variances = (rng.choice(EQUAL),) * 2 if easy else rng.shuffled(rng.choice(UNEQUAL))
    tenths = 5 if easy else rng.choice((2, 3, 4, 6, 7, 8))
    line = tuple(map(float, range(first - 3, means[1] + 4)))
    start = Givens(line, means, variances, (tenths / 10, (10 - tenths) / 10))
    samples = linalg.column(_step.draw_three(rng, start, _clear_of_zero), 0)
    rng.require(bool(samples), "three samples are shared, and nothing cancels in the M step")
    return replace(start, samples=samples, objective="both" if level == "hard" else None)


def _clear_of_zero(points: Matrix, responsibilities: Matrix) -> bool:
    """Whether no new mean is a small difference of large numbers."""
    sums = (
        linalg.multiply(r, linalg.column(points, 0)) for r in linalg.transpose(responsibilities)
    )
    return all(3 * math.fabs(sum(terms)) > sum(map(math.fabs, terms)) for terms in sums)


_step.add_first_steps(family)


@family.part(ask.vector(), marks=3)
def new_means(points: Matrix, responsibilities: Matrix) -> Vector:
    return tuple(mixture.weighted_mean(r, points)[0] for r in linalg.transpose(responsibilities))


@new_means.mistake()
def means_divided_by_n(samples: Vector, responsibilities: Matrix) -> Vector:
    return tuple(linalg.dot(r, samples) / len(r) for r in linalg.transpose(responsibilities))


def _hardened(responsibilities: Matrix) -> Matrix:
    return tuple(tuple(float(is_close(r, max(row))) for r in row) for row in responsibilities)


new_means.wrong("hard-assignment", responsibilities=_hardened)


@family.part(ask.vector(low=0), marks=3)
def new_variances(points: Matrix, responsibilities: Matrix, new_means: Vector) -> Vector:
    pairs = zip(linalg.transpose(responsibilities), new_means, strict=True)
    return tuple(mixture.weighted_covariance(r, points, (mean,))[0][0] for r, mean in pairs)


new_variances.wrong("old-means", new_means=lambda means: means)


@new_variances.mistake()
def variances_divided_by_n(points: Matrix, responsibilities: Matrix, new_means: Vector) -> Vector:
    pairs = zip(linalg.transpose(responsibilities), new_means, strict=True)
    return tuple(linalg.dot(r, [(x - mean) ** 2 for (x,) in points]) / len(r) for r, mean in pairs)


@family.part(ask.number(unit=NATS), marks=3, when=lambda objective: objective != "Q")
def log_likelihood(terms: Matrix, distances: Matrix) -> Real:
    return mixture.log_likelihood(terms, distances, dimensions=1)


log_likelihood.wrong(
    "two-pi-left-out", lambda terms, distances: mixture.log_likelihood(terms, distances, 0)
)


@family.part(ask.number(unit=NATS), marks=3, when=lambda objective: objective != "log-likelihood")
def q(counts: Vector, new_weights: Vector, new_variances: Vector) -> Real:
    return mixture.maximised_q(counts, new_weights, new_variances)


q.wrong("log-weights-left-out", new_weights=lambda counts: [1.0] * len(counts))
q.wrong(
    "constant-left-out", new_variances=lambda new_variances: [v / math.tau for v in new_variances]
)


@family.figure
def fit(
    given: Givens, new_weights: Vector, new_means: Vector, new_variances: Vector
) -> Plot | None:
    after = new_weights, new_means, new_variances
    before = given.weights, given.means, given.variances
    alt = "The mixture density before and after the step, with the samples on the axis."
    plot = densities(alt, {"after": after, "before": before}, given.samples)
    return plot and plot.rug(given.samples, label="samples")
