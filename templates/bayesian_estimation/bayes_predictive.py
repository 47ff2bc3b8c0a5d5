"""The posterior over a few values of θ, and the ML, MAP and Bayesian predictions."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, NamedTuple

from pencilml.generator import AnyOf, Draws, Family, Level, Real, Vector, ask, fields, largest
from pencilml.generator.figures import Plot
from pencilml.solvers import grid_posterior, linalg
from pencilml.templates._steps import declare_story

MOST_VALUES = 12
MOST_TRIALS = 100
SMALLEST_PRODUCT = Fraction(1, 10**200)
"""Keeps every posterior where a typed answer can reach it."""


class Story(NamedTuple):
    setting: str
    trials: str
    success: str
    failure: str


STORIES = {
    "coin": Story(
        "A coin from a magician's box lands heads with unknown probability $\\theta$.",
        "tosses",
        "heads",
        "tails",
    ),
    "advert": Story(
        "A visitor who is shown a new advert clicks on it with unknown probability $\\theta$.",
        "showings",
        "click",
        "no click",
    ),
    "seeds": Story(
        "A seed from an unlabelled packet sprouts with unknown probability $\\theta$.",
        "sowings",
        "sprout",
        "no sprout",
    ),
    "robot": Story(
        "A robot arm grasps a new kind of object with unknown probability $\\theta$.",
        "attempts",
        "grasp",
        "miss",
    ),
}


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
        size = len(self.grid)
        fields.require(len(set(self.grid)) == size, "grid", "must not repeat a value")
        fields.require(len(self.prior) == size, "prior", f"needs {size} entries, one per value")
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


PLAIN = Story(
    "A trial succeeds with unknown probability $\\theta$.", "trials", "success", "failure"
)
declare_story(family, STORIES, PLAIN)


@family.step()
def likelihoods(given: Givens) -> Vector:
    return grid_posterior.likelihoods(given.grid, given.heads, given.tails)


@likelihoods.mistake("You left out the failures. Each one multiplies the likelihood by 1 − θ.")
def failures_ignored(given: Givens) -> Vector:
    return grid_posterior.likelihoods(given.grid, given.heads, 0)


@likelihoods.mistake("You counted every order of the outcomes. D is one sequence, in one order.")
def orders_counted(given: Givens) -> Vector:
    orders = math.comb(given.heads + given.tails, given.heads)
    return linalg.scale(orders, grid_posterior.likelihoods(given.grid, given.heads, given.tails))


@family.step()
def joints(given: Givens, likelihoods: Vector) -> Vector:
    return linalg.multiply(given.prior, likelihoods)


@family.part(ask.probability(), marks=3)
def evidence(joints: Vector) -> Real:
    return sum(joints)


@family.part(ask.distribution(entries=grid_names), marks=3)
def posterior(joints: Vector, evidence: Real) -> AnyOf[Vector]:
    # The routes part only for a student whose evidence is not the sum of the products.
    return AnyOf((tuple(joint / evidence for joint in joints), linalg.normalise(joints)))


@posterior.mistake("You ignored the prior: these are only the likelihoods, scaled to sum to 1.")
def prior_ignored(likelihoods: Vector) -> Vector:
    return linalg.normalise(likelihoods)


@posterior.mistake("These are likelihood times prior. Divide each by their sum, P(D).")
def not_normalised(joints: Vector) -> Vector:
    return joints


@family.part(ask.probability(computed=False), marks=1)
def ml_estimate(given: Givens, likelihoods: Vector) -> AnyOf[Real]:
    return largest(given.grid, likelihoods)


@family.part(ask.probability(computed=False), marks=1)
def map_estimate(given: Givens, posterior: Vector) -> AnyOf[Real]:
    return largest(given.grid, posterior)


@map_estimate.mistake("That value has the largest likelihood. MAP maximises the posterior.")
def ml_for_map(given: Givens, likelihoods: Vector) -> AnyOf[Real]:
    return largest(given.grid, likelihoods)


@family.step()
def weights(posterior: Vector) -> Vector:
    """What the predictions average over."""
    return posterior


@weights.mistake("You used only the most probable θ. Average over all of the posterior.")
def map_plugged_in(posterior: Vector) -> Vector:
    mode = posterior.index(max(posterior))
    return tuple(int(index == mode) for index in range(len(posterior)))


@weights.mistake("You averaged θ over the prior, which ignores the data. Use the posterior.")
def prior_predictive(given: Givens) -> Vector:
    return given.prior


@family.part(ask.probability(), marks=3)
def predictive(given: Givens, weights: Vector) -> Real:
    return grid_posterior.predictive(given.grid, weights)


@family.part(ask.probability(), marks=3)
def run_predictive(given: Givens, weights: Vector) -> Real | None:
    return grid_posterior.predictive(given.grid, weights, given.run) if given.run else None


@run_predictive.mistake(
    "You multiplied single predictions. The trials are independent only given θ, "
    "so raise θ to the power first, and then average."
)
def predictions_multiplied(given: Givens, predictive: Real) -> Real | None:
    return predictive**given.run if given.run else None


@family.figure
def update(given: Givens, posterior: Vector) -> Plot | None:
    values = [f"{theta:.3g}" for theta in given.grid]
    if len(set(values)) < len(values):
        return None
    alt = "Bars of the prior and the posterior probability of each value of θ."
    plot = Plot(alt, x_label="θ", y_label="probability", size=(260, 150))
    return plot.bars(values, given.prior, label="prior").bars(values, posterior, label="posterior")
