"""The conjugate update of a Beta prior by Bernoulli trials."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, NamedTuple

from pencilml.generator import Draws, Family, Level, Real, Vector, ask, fields
from pencilml.solvers import beta
from pencilml.solvers.beta import Beta

if TYPE_CHECKING:
    from pencilml.generator.figures import Plot

MOST_TRIALS = 10**9
MOST_FUTURE = 5
MOST_DRAWN_WEIGHT = 500
"""A posterior with a larger a + b is too narrow to draw."""


class Story(NamedTuple):
    setting: str
    trials: str
    heads: str
    tails: str


COIN = Story("A coin lands heads", "tosses", "heads", "tails")
STORIES = {
    "sales": Story("A sales call ends in an order", "calls", "orders", "refusals"),
    "drug": Story("A patient on a new drug recovers", "patients", "recoveries", "failures"),
    "penalties": Story("A footballer scores from a penalty", "penalties", "goals", "misses"),
    "robot": Story("A robot arm picks up a part", "attempts", "successes", "failures"),
}


@dataclass(frozen=True, kw_only=True)
class Givens:
    prior: Annotated[Vector, fields.list_of(fields.positive(), 2, 2), "The Beta prior's [a, b]."]
    heads: Annotated[Real, fields.count(0, MOST_TRIALS), "The outcomes of probability θ."]
    tails: Annotated[Real, fields.count(0, MOST_TRIALS), "The other outcomes."]
    spread: Annotated[bool | None, fields.flag(), "Whether the posterior variance is asked."] = None
    future: Annotated[
        tuple[int, ...] | None,
        fields.list_of(fields.whole(0, MOST_FUTURE), 2, 2),
        "The [heads, tails] of further trials, in any order, whose probability is asked.",
    ] = None
    story: Annotated[str | None, fields.one_of(STORIES), "The setting of the text."] = None

    def check(self) -> None:
        fields.require(any(self.future or (1,)), "future", "needs at least one trial")

    @property
    def setting(self) -> Story:
        return STORIES[self.story] if self.story else COIN

    def orders(self) -> int:
        """The number of orders in which the future outcomes can come."""
        heads, tails = self.future or (0, 0)
        return math.comb(heads + tails, heads)


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    # Few, lopsided trials keep the mean, the mode and the plain frequency apart.
    heads, tails = rng.shuffled((rng.integer(1, 4), rng.integer(6, 13)))
    return Givens(
        prior=rng.numbers(2, 2, 6),
        heads=heads,
        tails=tails,
        spread=True if level != "easy" else None,
        future=rng.choice(((1, 1), (2, 1), (1, 2))) if level == "hard" else None,
        story=rng.choice(STORIES),
    )


@family.part(
    ask.vector(low=0, entries=(("a", "a'", "alpha", "alpha'"), ("b", "b'", "beta", "beta'")))
)
def posterior(given: Givens) -> Vector:
    return tuple(beta.posterior(Beta(*given.prior), given.heads, given.tails))


@posterior.mistake("You swapped the counts. The outcome of probability θ adds to the first number.")
def counts_swapped(given: Givens) -> Vector:
    return tuple(beta.posterior(Beta(*given.prior), given.tails, given.heads))


@posterior.mistake("These are the exponents of the density. Each parameter is 1 more than that.")
def exponents_given(given: Givens) -> Vector:
    return tuple(beta.posterior(Beta(*given.prior), given.heads - 1, given.tails - 1))


@posterior.mistake("You added all the trials to the second number. Add only the other outcomes.")
def all_trials_added(given: Givens) -> Vector:
    return tuple(beta.posterior(Beta(*given.prior), given.heads, given.heads + given.tails))


@family.part(ask.probability())
def mean(posterior: Vector) -> Real:
    return beta.mean(Beta(*posterior))


@mean.mistake("That is the posterior's mode. Its mean has nothing subtracted.")
def mode_for_mean(posterior: Vector) -> Real | None:
    return beta.mode(Beta(*posterior))


@mean.mistake("That is the maximum-likelihood estimate, which ignores the prior.")
def prior_ignored(given: Givens) -> Real:
    return given.heads / (given.heads + given.tails)


@family.part(ask.probability())
def map(posterior: Vector) -> Real | None:
    return beta.mode(Beta(*posterior))


@map.mistake("That is the posterior's mean. The MAP estimate is where its density peaks.")
def mean_for_mode(posterior: Vector) -> Real:
    return beta.mean(Beta(*posterior))


@family.part(ask.number(low=0, high=0.25))
def variance(given: Givens, posterior: Vector) -> Real | None:
    return beta.variance(Beta(*posterior)) if given.spread else None


@variance.mistake("That is the variance of one more trial. The question is about θ itself.")
def trial_variance(mean: Real) -> Real:
    return mean * (1 - mean)


@variance.mistake("That is the prior's variance. Use the posterior's parameters.")
def prior_variance(given: Givens) -> Real:
    return beta.variance(Beta(*given.prior))


@family.part(ask.probability(), marks=3)
def predictive(given: Givens, posterior: Vector) -> Real | None:
    return beta.predictive(Beta(*posterior), *given.future) if given.future else None


@predictive.mistake("You fixed θ at its mean. Each new outcome changes the odds of the next.")
def mean_plugged_in(given: Givens, mean: Real) -> Real:
    heads, tails = given.future or (0, 0)
    return given.orders() * mean**heads * (1 - mean) ** tails


@predictive.mistake("That is the probability of one order of the outcomes. Count every order.")
def one_order(given: Givens, posterior: Vector) -> Real:
    return beta.predictive(Beta(*posterior), *given.future or (0, 0)) / given.orders()


@family.figure
def densities(given: Givens, posterior: Vector) -> "Plot | None":
    from pencilml.generator.figures import Plot

    if min(given.prior) < 1 or sum(posterior) > MOST_DRAWN_WEIGHT:
        return None

    def density(theta: float, a: Real, b: Real) -> float:
        scale = math.exp(math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b))
        return scale * math.pow(theta, a - 1) * math.pow(1 - theta, b - 1)

    alt = "The prior and posterior densities of θ, from 0 to 1."
    plot = Plot(alt, x_label="θ", y_label="density", x_range=(0, 1), size=(260, 140))
    plot.curve(lambda theta: density(theta, *posterior), label="posterior")
    return plot.curve(lambda theta: density(theta, *given.prior), label="prior")
