"""The likelihood-ratio test of least risk, for two Gaussians with one variance."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from pencilml.generator import (
    AnyOf,
    Draws,
    Family,
    Level,
    Matrix,
    Real,
    Region,
    Vector,
    ask,
    fields,
    largest,
)
from pencilml.generator.figures import Plot
from pencilml.solvers import decision as risk
from pencilml.solvers import exact, gaussian, linalg
from pencilml.templates._steps import declare_story
from pencilml.templates._tolerance import between_means
from pencilml.templates.decision_theory._stories import STORIES

LARGEST_LOG_RATIO = 690
"""Keeps the ratio between 1e-300 and 1e300, where a typed answer can reach it."""
CLASSES = ask.labels("w", 2)


@dataclass(frozen=True)
class Givens:
    priors: Annotated[Vector, fields.distribution(2, 2), "The prior of each class."]
    loss: Annotated[
        Matrix,
        fields.rows(fields.list_of(fields.number(), 2, 2), 2, 2),
        "The losses: a row per decision, a column per true class.",
    ]
    means: Annotated[Vector, fields.list_of(fields.number(), 2, 2), "The mean of each class."]
    variance: Annotated[Real, fields.positive(), "The variance that the classes share."]
    x: Annotated[Real, fields.number(), "The observed value."]
    story: Annotated[str | None, fields.one_of(STORIES), "The setting of the text."] = None

    def check(self) -> None:
        fields.require(all(self.priors), "priors", "must both be above 0, or x decides nothing")
        fields.require(
            min(risk.error_costs(self.loss)) > 0,
            "loss",
            "must make each error cost more than being right. Rows are decisions and columns "
            "are true classes, so in each column the diagonal entry must be the smaller",
        )
        fields.require(self.means[0] != self.means[1], "means", "must differ, or x decides nothing")
        exponent = gaussian.log_ratio(self.x, self.means, self.variance)
        fields.require(
            -LARGEST_LOG_RATIO <= exponent <= LARGEST_LOG_RATIO,
            "x",
            "gives a likelihood ratio outside 1e-300 to 1e300. Move it towards the midpoint of "
            "the means, or raise the variance",
        )

    def tolerance(self) -> float | None:
        threshold = risk.ratio_threshold(self.priors, risk.error_costs(self.loss))
        first, second = map(float, self.means)
        x0 = gaussian.ratio_point(float(threshold), (first, second), float(self.variance))
        return between_means([x0], [[first], [second]])


def classes(given: Givens) -> tuple[ask.Option, ...]:
    return ask.classes(2, STORIES[given.story].classes if given.story else ())


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    # Unequal losses favour the first class, so it is made the rarer one more often.
    prior = rng.choice((2, 4, 5, 6, 8, 12, 14, *((15, 16, 18) if level == "easy" else ())))
    low, gap = rng.number(-2, 4), rng.number(2, 5)
    return Givens(
        priors=linalg.normalise((prior, 20 - prior)),
        loss=_draw_loss(rng, level),
        means=rng.shuffled((low, low + gap)),
        variance=rng.choice((2, 3, 5, 6, 8, 9)),
        x=low + rng.number(-1, gap + 1, 1 if level == "easy" else "0.5"),
        story=rng.choice(STORIES),
    )


def _draw_loss(rng: Draws, level: Level) -> Matrix:
    if level == "easy":
        return (0, 1), (1, 0)
    right = rng.sample(range(1, 4), 2) if level == "hard" else (0, 0)
    # In every story, missing the first class is the graver error.
    false_alarm, miss = sorted(rng.sample(range(max(right) + 1, 11), 2))
    return (right[0], false_alarm), (miss, right[1])


declare_story(family, STORIES)


@family.step()
def costs(given: Givens) -> Vector:
    return risk.error_costs(given.loss)


@costs.mistake("You read the losses transposed. A row is a decision, and a column a true class.")
def loss_transposed(given: Givens) -> Vector:
    return risk.error_costs(linalg.transpose(given.loss))


@costs.mistake("You left out the losses of right decisions. Subtract them from those of errors.")
def diagonal_dropped(given: Givens) -> Vector:
    return given.loss[1][0], given.loss[0][1]


@family.part(ask.number(low=0))
def threshold(given: Givens, costs: Vector) -> Real:
    return risk.ratio_threshold(given.priors, costs)


@threshold.mistake("Your priors are upside down. A likelier first class lowers the threshold.")
def priors_inverted(given: Givens, costs: Vector) -> Real:
    return risk.ratio_threshold(given.priors[::-1], costs)


@threshold.mistake("You left out the priors. The threshold depends on them as well as the losses.")
def priors_ignored(costs: Vector) -> Real:
    return risk.ratio_threshold((1, 1), costs)


@family.step(shown=True)
def variance(given: Givens) -> Real:
    return given.variance


@variance.mistake("You used the standard deviation where the formula has the variance.")
def deviation_for_variance(given: Givens) -> Real:
    return exact.sqrt(given.variance)


@variance.mistake("You squared the variance. The number given is already the square of σ.")
def variance_squared(given: Givens) -> Real:
    return given.variance**2


@family.step()
def log_ratio(given: Givens, variance: Real) -> Real:
    return gaussian.log_ratio(given.x, given.means, variance)


@family.part(ask.number(low=0), marks=3)
def ratio(log_ratio: Real) -> Real:
    return exact.exp(log_ratio)


@ratio.mistake("Your ratio is upside down. The density of the first class goes on top.")
def ratio_inverted(log_ratio: Real) -> Real:
    return exact.exp(-log_ratio)


@family.part(ask.choice(classes), marks=1)
def decision(ratio: Real, threshold: Real) -> AnyOf[str]:
    return largest(CLASSES, (ratio, threshold))


@decision.mistake("That class has the larger density, but compare the ratio with the threshold.")
def compared_with_one(ratio: Real) -> AnyOf[str]:
    return largest(CLASSES, (ratio, 1))


@family.part(ask.number(absolute=Givens.tolerance), marks=3)
def x0(given: Givens, threshold: Real, variance: Real) -> Real:
    return gaussian.ratio_point(threshold, given.means, variance)


@x0.mistake("That is where the densities cross. The priors and losses move the decision from it.")
def midpoint(given: Givens) -> Real:
    return linalg.mean(given.means)


@x0.mistake("You moved from the midpoint the wrong way. Check the sign of the logarithm's term.")
def shift_reversed(given: Givens, threshold: Real, variance: Real) -> Real:
    return gaussian.ratio_point(threshold, given.means[::-1], variance)


@family.part(ask.interval(absolute=Givens.tolerance))
def region(given: Givens, x0: Real) -> Region:
    return _half_line(x0, above=given.means[0] > given.means[1])


@region.mistake("That is the second class's region. Check which way the ratio grows with x.")
def wrong_side(given: Givens, x0: Real) -> Region:
    return _half_line(x0, above=given.means[0] < given.means[1])


def _half_line(end: Real, *, above: bool) -> Region:
    return ((end, math.inf) if above else (-math.inf, end),)


@family.rule("the decision flips within two standard deviations of a mean")
def flips_nearby(given: Givens, x0: Real) -> bool:
    return min((x0 - mean) ** 2 for mean in given.means) < 4 * given.variance


@family.rule("x0 is not so near 0 that rounding on the way to it matters")
def away_from_zero(x0: float) -> bool:
    return abs(x0) > 0.5


@family.rule("1% tells x0 from the midpoint of the means")
def separable(given: Givens) -> bool:
    return given.tolerance() is None


@family.figure
def densities(given: Givens, x0: Real, region: Region) -> Plot:
    reach = 3 * exact.sqrt(given.variance)
    marked = (*given.means, x0, given.x)
    plot = Plot(
        "The two class densities, the point x₀ where their ratio meets the threshold, "
        "and the shaded side of it where ω₁ is decided.",
        x_label="x",
        y_label="density",
        x_range=(min(marked) - reach, max(marked) + reach),
    ).shade(region[0], label="decide ω₁")
    for mean, label in zip(given.means, ("p(x | ω₁)", "p(x | ω₂)"), strict=True):
        plot.curve(partial(gaussian.density, mean=mean, variance=given.variance), label=label)
    return plot.vertical(x0, label="x₀").rug([given.x], label="observed x")
