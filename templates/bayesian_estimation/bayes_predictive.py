"""The posterior over a few values of θ, and the ML, MAP and Bayesian predictions."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from pencilml.generator import AnyOf, Draws, Family, Level, Real, Vector, ask, fields, largest
from pencilml.generator.figures import Plot
from pencilml.generator.stories import read_stories
from pencilml.solvers import grid_posterior, linalg
from pencilml.templates._steps import declare_story

MOST_VALUES = 12
MOST_TRIALS = 100
SMALLEST_PRODUCT = Fraction(1, 10**200)
"""Keeps every posterior where a typed answer can reach it."""
STORIES = read_stories(__file__)


@dataclass(frozen=True)
class Givens:
    grid: Annotated[
        Vector,
        fields.list_of(fields.probability(), 2, MOST_VALUES),
        "The values that θ, the probability of a success, may take.",
    ]
    prior: Annotated[Vector, fields.distribution(2, MOST_VALUES), "The prior of each value."]
    heads: Annotated[int, fields.whole(0, MOST_TRIALS), "The number of successes seen."]
    tails: Annotated[int, fields.whole(0, MOST_TRIALS), "The number of failures seen."]
    run: Annotated[
        int | None, fields.whole(2, 10), "How many further trials are all to succeed."
    ] = None
    story: Annotated[str | None, fields.one_of(STORIES), "The setting of the text."] = None

    def check(self) -> None:
        fields.require(len(set(self.grid)) == len(self.grid), "grid", "must not repeat a value")
        fields.require_sizes(self, grid="value", prior="value")
        fields.require(self.heads + self.tails > 0, "heads", "and tails must not both be 0")
        fit = grid_posterior.likelihoods(self.grid, self.heads, self.tails)
        products = [product for product in linalg.multiply(self.prior, fit) if product]
        fields.require(bool(products), "prior", "allows no value of θ that could give the data")
        message = "has a value whose likelihood times prior is below 1e-200. Use fewer trials"
        fields.require(min(products) >= SMALLEST_PRODUCT, "grid", message)


def grid_names(given: Givens) -> list[tuple[str]]:
    return [(f"{float(theta):g}",) for theta in given.grid]


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    size, trials = {
        "easy": (2, rng.integer(2, 4)),
        "standard": (3, rng.integer(3, 5)),
        "hard": (4, 4),
    }[level]
    tenths = sorted(rng.sample(range(1, 10), size))
    heads = rng.integer(1, trials - 1)
    prior = list(rng.distribution(size))
    if level != "easy":
        # The prior doubts the best-fitting value, so that MAP and ML mostly disagree.
        fit = [tenth**heads * (10 - tenth) ** (trials - heads) for tenth in tenths]
        prior.insert(fit.index(max(fit)), prior.pop(prior.index(min(prior))))
    return Givens(
        grid=tuple(Fraction(tenth, 10) for tenth in tenths),
        prior=tuple(prior),
        heads=heads,
        tails=trials - heads,
        run=rng.integer(2, 3) if level == "hard" else None,
        story=rng.choice(STORIES),
    )


declare_story(family, STORIES)


@family.step()
def likelihoods(grid: Vector, heads: int, tails: int) -> Vector:
    return grid_posterior.likelihoods(grid, heads, tails)


likelihoods.wrong("failures-ignored", tails=0)


@likelihoods.mistake()
def orders_counted(grid: Vector, heads: int, tails: int) -> Vector:
    orders = math.comb(heads + tails, heads)
    return linalg.scale(orders, grid_posterior.likelihoods(grid, heads, tails))


joints = family.value("joints", lambda prior, likelihoods: linalg.multiply(prior, likelihoods))


@family.part(ask.probability(), marks=3)
def evidence(joints: Vector) -> Real:
    return sum(joints)


@family.part(ask.distribution(entries=grid_names), marks=3)
def posterior(joints: Vector, evidence: Real) -> Vector:
    return tuple(joint / evidence for joint in joints)


posterior.route(lambda joints: linalg.normalise(joints))
posterior.wrong("prior-ignored", lambda likelihoods: linalg.normalise(likelihoods))
posterior.wrong("not-normalised", joints)


@family.part(ask.probability(computed=False), marks=1)
def ml_estimate(grid: Vector, likelihoods: Vector) -> AnyOf[Real]:
    return largest(grid, likelihoods)


@family.part(ask.probability(computed=False), marks=1)
def map_estimate(grid: Vector, posterior: Vector) -> AnyOf[Real]:
    return largest(grid, posterior)


map_estimate.wrong("ml-for-map", posterior=likelihoods)

weights = family.value("weights", posterior)
"""What the predictions average over."""


@weights.mistake()
def map_plugged_in(posterior: Vector) -> Vector:
    mode = posterior.index(max(posterior))
    return tuple(int(index == mode) for index in range(len(posterior)))


weights.wrong("prior-predictive", "prior")


@family.part(ask.probability(), marks=3)
def predictive(grid: Vector, weights: Vector) -> Real:
    return grid_posterior.predictive(grid, weights)


@family.part(ask.probability(), marks=3)
def run_predictive(grid: Vector, weights: Vector, run: int) -> Real:
    return grid_posterior.predictive(grid, weights, run)


run_predictive.wrong("predictions-multiplied", lambda predictive, run: predictive**run)


@family.figure
def update(given: Givens, posterior: Vector) -> Plot | None:
    values = [f"{theta:.3g}" for theta in given.grid]
    if len(set(values)) < len(values):
        return None
    alt = "Bars of the prior and the posterior probability of each value of θ."
    plot = Plot(alt, x_label="θ", y_label="probability", size=(260, 150))
    return plot.bars(values, given.prior, label="prior").bars(values, posterior, label="posterior")
