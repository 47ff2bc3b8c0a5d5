"""Maximum-likelihood estimates of a normal mean and variance, beside the unbiased variance."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

from pencilml.generator import AnyOf, Draws, Family, Level, Real, Vector, ask, fields
from pencilml.solvers import linalg, mle, moments
from pencilml.solvers.exact import log, pi, sqrt
from pencilml.templates import _units as units
from pencilml.templates._steps import declare_story

MOST_SAMPLES = 1000


class Story(NamedTuple):
    setting: str
    readings: str
    unit: units.Unit


STORIES = {
    "bus": Story(
        "A commuter times a bus journey on several days.", "times, in minutes,", units.MINUTES
    ),
    "seedlings": Story(
        "A botanist measures seedlings of one age.", "heights, in centimetres,", units.CENTIMETRES
    ),
    "network": Story(
        "An engineer sends test packets to a server.",
        "delays, in milliseconds,",
        units.MILLISECONDS,
    ),
    "battery": Story(
        "A laboratory runs down batteries of one type.", "lifetimes, in hours,", units.HOURS
    ),
}
UNIT, SQUARED = units.of_story(STORIES), units.of_story(STORIES, 2)


@dataclass(frozen=True)
class Givens:
    samples: Annotated[
        Vector, fields.list_of(fields.number(), 1, MOST_SAMPLES), "The observed values."
    ]
    known_mean: Annotated[
        Real | None, fields.number(), "A true mean, with which to estimate the variance again."
    ] = None
    true_variance: Annotated[
        Real | None, fields.positive(), "A true variance, for which to find the estimator's bias."
    ] = None
    ask_maximum: Annotated[
        bool | None, fields.flag(), "Whether to ask for the largest log-likelihood."
    ] = None
    story: Annotated[str | None, fields.one_of(STORIES), "The setting of the text."] = None

    def check(self) -> None:
        bounded = not self.ask_maximum or len(set(self.samples)) > 1
        fields.require(bounded, "ask_maximum", "needs two samples that differ")

    @property
    def n(self) -> int:
        return len(self.samples)

    def scatter(self, about: Real) -> Real:
        return moments.scatter([(x,) for x in self.samples], (about,))[0][0]


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    n = 4 if level == "easy" else rng.integer(5, 6)
    centre = rng.integer(7, 20)
    return Givens(
        samples=tuple(centre + deviation for deviation in _draw_deviations(rng, n)),
        known_mean=centre + rng.choice((-2, -1, 1, 2)) if level != "easy" else None,
        true_variance=rng.integer(7, 15) if level == "hard" else None,
        ask_maximum=True if level == "hard" else None,
        story=rng.choice(STORIES),
    )


def _draw_deviations(rng: Draws, n: int) -> list[int]:
    """They sum to 0 and have a short mean square, so the shortcut formula rounds nothing."""
    while True:
        deviations = [rng.choice((-5, -4, -3, -2, -1, 1, 2, 3, 4, 5)) for _ in range(n - 1)]
        deviations.append(-sum(deviations))
        if 0 < abs(deviations[-1]) <= 5 and 10 * sum(d * d for d in deviations) % n == 0:
            return deviations


declare_story(family, STORIES)


@family.part(ask.number(unit=UNIT))
def mean(given: Givens) -> Real:
    return linalg.mean(given.samples)


@family.part(ask.number(low=0, unit=SQUARED), marks=3)
def variance(given: Givens, mean: Real) -> AnyOf[Real]:
    # The two routes part only for a student whose mean is not the sample mean.
    return AnyOf((given.scatter(mean) / given.n, given.scatter(0) / given.n - mean**2))


@variance.mistake("You divided by n - 1. The maximum-likelihood estimate divides by n.")
def divided_by_one_less(given: Givens, mean: Real) -> Real:
    return given.scatter(mean) / (given.n - 1)


@variance.mistake("That is the standard deviation. The variance is its square.")
def standard_deviation(given: Givens, mean: Real) -> Real:
    return sqrt(given.scatter(mean) / given.n)


@variance.mistake("You squared the samples without first subtracting their mean.")
def not_centred(given: Givens) -> Real:
    return given.scatter(0) / given.n


@family.part(ask.number(low=0, unit=SQUARED))
def unbiased_variance(given: Givens, mean: Real, variance: Real) -> AnyOf[Real] | None:
    if given.n == 1:
        return None
    return AnyOf((variance * given.n / (given.n - 1), given.scatter(mean) / (given.n - 1)))


@unbiased_variance.mistake("You corrected the wrong way. Dividing by n - 1 makes it larger.")
def correction_inverted(given: Givens, variance: Real) -> Real:
    return variance * (given.n - 1) / given.n


@family.part(ask.number(low=0, unit=SQUARED))
def known_mean_variance(given: Givens) -> Real | None:
    return None if given.known_mean is None else given.scatter(given.known_mean) / given.n


@known_mean_variance.mistake("Measure the deviations from the known mean, not the sample mean.")
def sample_mean_kept(given: Givens) -> Real:
    return given.scatter(linalg.mean(given.samples)) / given.n


@family.part(ask.number(unit=units.NATS), marks=3)
def maximum(given: Givens, variance: Real) -> Real | None:
    if not given.ask_maximum:
        return None
    return mle.normal_log_likelihood(variance, given.n, given.n * variance)


@maximum.mistake("You dropped the term in ln 2π, but every constant was asked for.")
def constant_dropped(given: Givens, variance: Real) -> Real:
    return -given.n * (log(variance) + 1) / 2


@maximum.mistake("You left out the exponents, which add up to -n/2 at the maximum.")
def exponents_dropped(given: Givens, variance: Real) -> Real:
    return -given.n * log(2 * pi(variance) * variance) / 2


@family.part(ask.number(unit=SQUARED))
def bias(given: Givens) -> Real | None:
    return mle.variance_bias(given.true_variance, given.n) if given.true_variance else None


@bias.mistake("That is the estimator's expected value. Subtract the true variance from it.")
def expectation(given: Givens) -> Real | None:
    return given.true_variance and given.true_variance * (given.n - 1) / given.n
