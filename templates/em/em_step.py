"""One E step and one M step for a mixture of Gaussians in one dimension."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from pencilml.generator import Draws, Family, Level, Matrix, Real, Vector, ask, fields
from pencilml.generator.figures import Plot
from pencilml.solvers import linalg, mixture
from pencilml.templates._units import NATS
from pencilml.templates.em import _step
from pencilml.templates.em._picture import densities

MOST = _step.MOST_COMPONENTS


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
    variances: tuple[int, ...]
    if level == "easy":
        variances, weight = (rng.choice((2, 4, 5, 8, 10)),) * 2, Fraction(1, 2)
    else:
        variances = rng.shuffled(rng.choice(((1, 4), (4, 9), (2, 8), (4, 16))))
        weight = Fraction(rng.choice((2, 3, 4, 6, 7, 8)), 10)
    weights = (weight, 1 - weight)
    distances = {
        x: [(x - mean) ** 2 / v for mean, v in zip(means, variances, strict=True)]
        for x in range(first - 3, means[1] + 4)
    }
    shares = _step.fair_shares(tuple(map(float, weights)), list(map(float, variances)), distances)
    rng.require(len(shares) >= 4, "enough values give both components a fair share")
    samples = _draw_samples(rng, shares)
    rng.require(bool(samples), "no new mean or variance is a small difference of large numbers")
    return Givens(samples, means, variances, weights, "both" if level == "hard" else None)


def _draw_samples(rng: Draws, shares: dict[int, Vector]) -> Vector:
    for _ in shares:
        samples = tuple(sorted(rng.sample(shares, 3)))
        rows, sizes = tuple(shares[x] for x in samples), [abs(x) for x in samples]
        clear_of_zero = all(
            3 * math.fabs(linalg.dot(column, samples)) > linalg.dot(column, sizes)
            for column in linalg.transpose(rows)
        )
        if clear_of_zero and _step.is_fair(rows, tuple((x,) for x in samples)):
            return samples
    return ()


_step.add_first_steps(family)


@family.part(ask.vector(), marks=3)
def new_means(points: Matrix, responsibilities: Matrix) -> Vector:
    return tuple(mixture.weighted_mean(r, points)[0] for r in linalg.transpose(responsibilities))


@new_means.mistake()
def means_divided_by_n(samples: Vector, responsibilities: Matrix) -> Vector:
    return tuple(linalg.dot(r, samples) / len(r) for r in linalg.transpose(responsibilities))


def _hardened(responsibilities: Matrix) -> Matrix:
    return tuple(tuple(float(r == max(row)) for r in row) for row in responsibilities)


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
