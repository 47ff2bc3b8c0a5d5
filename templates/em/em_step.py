"""One E step and one M step for a mixture of Gaussians in one dimension."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated

from pencilml.generator import Draws, Family, Level, Matrix, Real, Vector, ask, fields
from pencilml.solvers import linalg, mixture
from pencilml.templates import _units as units
from pencilml.templates.em import _step
from pencilml.templates.em._picture import densities

if TYPE_CHECKING:
    from pencilml.generator.figures import Plot

MOST = _step.MOST_COMPONENTS


@dataclass(frozen=True)
class Givens(_step.Start):
    samples: Annotated[
        Vector, fields.list_of(fields.number(), 1, _step.MOST_SAMPLES), "The observed values."
    ]
    means: Annotated[Vector, fields.list_of(fields.number(), 2, MOST), "The current means."]
    variances: Annotated[
        Vector, fields.list_of(fields.positive(), 2, MOST), "The current variances."
    ]
    weights: Annotated[Vector, fields.distribution(2, MOST), "The current mixing weights."]
    objective: Annotated[
        str | None,
        fields.one_of(("log-likelihood", "Q")),
        "Also ask for the log-likelihood before the step, or for Q after it.",
    ] = None

    def check(self) -> None:
        _step.check_components(self.weights, means=self.means, variances=self.variances)
        self.check_data()
        bounded = self.objective != "Q" or len(set(self.samples)) > 1
        fields.require(bounded, "objective", "cannot be Q unless two samples differ")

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
    first = rng.integer(-2, 2)
    means = (first, first + rng.integer(2, 4))
    variances: tuple[int, ...]
    if level == "easy":
        variances, weight = (rng.choice((2, 4, 5, 8)),) * 2, Fraction(1, 2)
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
    objective = rng.choice(("log-likelihood", "Q")) if level == "hard" else None
    return Givens(samples, means, variances, weights, objective)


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


def _means(given: Givens, responsibilities: Matrix) -> Vector:
    columns = linalg.transpose(responsibilities)
    return tuple(mixture.weighted_mean(column, given.points)[0] for column in columns)


def _variances(given: Givens, responsibilities: Matrix, means: Vector) -> Vector:
    pairs = zip(linalg.transpose(responsibilities), means, strict=True)
    return tuple(mixture.weighted_covariance(r, given.points, (mean,))[0][0] for r, mean in pairs)


@family.part(ask.vector(), marks=3)
def new_means(given: Givens, responsibilities: Matrix) -> Vector:
    return _means(given, responsibilities)


@new_means.mistake("You divided by n. Divide each sum by that component's total responsibility.")
def means_divided_by_n(given: Givens, responsibilities: Matrix, new_weights: Vector) -> Vector:
    return linalg.multiply(_means(given, responsibilities), new_weights)


@new_means.mistake("You gave each sample wholly to one component, as k-means does. EM shares it.")
def hard_assignment(given: Givens, responsibilities: Matrix) -> Vector:
    return _means(given, _step.hardened(responsibilities))


@family.part(ask.vector(low=0), marks=3)
def new_variances(given: Givens, responsibilities: Matrix, new_means: Vector) -> Vector:
    return _variances(given, responsibilities, new_means)


@new_variances.mistake("You measured the deviations from the old means. Use the new ones.")
def old_means(given: Givens, responsibilities: Matrix) -> Vector:
    return _variances(given, responsibilities, given.means)


@new_variances.mistake("You divided by n. Divide by each component's total responsibility.")
def variances_divided_by_n(
    given: Givens, responsibilities: Matrix, new_means: Vector, new_weights: Vector
) -> Vector:
    return linalg.multiply(_variances(given, responsibilities, new_means), new_weights)


@family.part(ask.number(unit=units.NATS), marks=3)
def log_likelihood(given: Givens, terms: Matrix, distances: Matrix) -> Real | None:
    asked = given.objective == "log-likelihood"
    return mixture.log_likelihood(terms, distances, dimensions=1) if asked else None


@log_likelihood.mistake("You left out 1/√(2π). It cancels in a responsibility, but not here.")
def two_pi_left_out(terms: Matrix, distances: Matrix) -> Real:
    return mixture.log_likelihood(terms, distances, dimensions=0)


@family.part(ask.number(unit=units.NATS), marks=3)
def q(given: Givens, counts: Vector, new_weights: Vector, new_variances: Vector) -> Real | None:
    asked = given.objective == "Q"
    return mixture.maximised_q(counts, new_weights, new_variances) if asked else None


@q.mistake("You left out the terms in the logarithm of each weight.")
def log_weights_left_out(counts: Vector, new_variances: Vector) -> Real:
    return mixture.maximised_q(counts, [1.0] * len(counts), new_variances)


@q.mistake("You left out the terms in ln 2π, but every constant was asked for.")
def constant_left_out(counts: Vector, new_weights: Vector, new_variances: Vector) -> Real:
    return mixture.maximised_q(counts, new_weights, linalg.scale(1 / math.tau, new_variances))


@family.figure
def fit(
    given: Givens, new_weights: Vector, new_means: Vector, new_variances: Vector
) -> "Plot | None":
    curves = {
        "after": (new_weights, new_means, new_variances),
        "before": (given.weights, given.means, given.variances),
    }
    alt = "The mixture density before and after the step, with the samples on the axis."
    plot = densities(alt, curves, given.samples)
    return plot and plot.rug(given.samples, label="samples")
