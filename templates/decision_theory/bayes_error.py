"""The probability of error: from the priors alone, at one x, and over all x."""

import math
from fractions import Fraction
from functools import partial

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
    largest,
)
from pencilml.generator.figures import Plot
from pencilml.generator.values import to_float
from pencilml.solvers import bayes, exact, linalg
from pencilml.templates._names import Names, entry_names
from pencilml.templates.decision_theory._stories import STORIES
from pencilml.templates.decision_theory._two_densities import Givens, Normal
from pencilml.templates.probability._phi import or_calculated

family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    shape = {"easy": "uniform", "standard": "triangular", "hard": "gaussian"}[level]
    parameters, x = (_draw_gaussians if level == "hard" else partial(_draw_bounded, shape))(rng)
    prior = rng.choice((4, 5, 6, 8, 12, 14, 15, 16))
    return Givens(
        priors=linalg.normalise((prior, 20 - prior)),
        shape=shape,
        parameters=rng.shuffled(parameters),
        x=x,
        story=rng.choice(STORIES),
    )


def _draw_bounded(shape: str, rng: Draws) -> tuple[Matrix, Real]:
    """Built outwards from the overlap, which holds x."""
    # Near 0, the tolerance on the threshold is small beside the overlap.
    low = rng.integer(1, 4)
    if shape == "uniform":
        first, second = rng.sample((3, 4, 5, 6, 8, 10), 2)
        high = low + rng.integer(2, min(first, second) - 1)
        parameters: Matrix = ((high - first, high), (low, low + second))
    else:
        first, second = (rng.integer(2, 5) for _ in range(2))
        high = low + rng.integer(2, min(first, second))
        parameters = ((high - 2 * first, high - first, high), (low, low + second, low + 2 * second))
    return parameters, low + Fraction(rng.integer(1, 2 * (high - low) - 1), 2)


def _draw_gaussians(rng: Draws) -> tuple[Matrix, Real]:
    deviation = rng.integer(2, 4)
    low, gap = rng.integer(1, 8), rng.integer(deviation + 1, 2 * deviation + 1)
    return ((low, deviation**2), (low + gap, deviation**2)), low + rng.integer(1, gap - 1)


@family.part(ask.choice(Givens.classes), marks=1)
def prior_decision(given: Givens) -> AnyOf[str]:
    return largest(ask.labels("w", 2), given.priors)


@family.part(ask.probability(computed=False), marks=1)
def prior_error(given: Givens) -> Real:
    return bayes.conditional_error(given.priors)


@family.step()
def likelihoods(given: Givens) -> Vector:
    """For Gaussians, only in proportion: their ratio and 1."""
    if given.shape == "gaussian":
        return exact.exp(given.log_ratio()), 1
    return tuple(each.density(given.x) for each in given.densities)


@likelihoods.mistake("You gave both densities the same height. Each must enclose an area of 1.")
def equal_heights(given: Givens) -> Vector | None:
    if given.shape == "gaussian":
        return None
    return tuple(each.density(given.x) * (each.high - each.low) for each in given.densities)


def posterior_names(given: Givens) -> Names:
    return entry_names(given.classes(), "P({}|x)")


@family.part(ask.distribution(entries=posterior_names), marks=3)
def posteriors(given: Givens, likelihoods: Vector) -> Vector:
    return bayes.posteriors(given.priors, likelihoods)


@posteriors.mistake("You ignored the priors: these are only the densities, scaled to sum to 1.")
def prior_ignored(likelihoods: Vector) -> Vector:
    return linalg.normalise(likelihoods)


@family.part(ask.probability())
def conditional_error(posteriors: Vector) -> Real:
    return min(posteriors, key=to_float)


@conditional_error.mistake("That is the probability that the decision is right.")
def chance_of_success(posteriors: Vector) -> Real:
    return max(posteriors, key=to_float)


@family.step()
def x0(given: Givens) -> Real:
    return given.threshold(given.priors)


@x0.mistake("You compared the densities alone. Weight each by its prior first.")
def densities_compared(given: Givens) -> Real:
    return given.threshold((given.priors[0],) * 2)


@x0.mistake("Your threshold moved the wrong way. The likelier class gains ground.")
def priors_swapped(given: Givens) -> Real | None:
    # Between uniform densities the threshold has only one wrong place to go.
    return None if given.shape == "uniform" else given.threshold(given.priors[::-1])


@family.part(ask.interval(absolute=Givens.tolerance), marks=3)
def region(given: Givens, x0: Real) -> AnyOf[Region]:
    return _side(given, 0, x0)


@region.mistake("That is where the second class is decided.")
def wrong_side(given: Givens, x0: Real) -> AnyOf[Region]:
    return _side(given, 1, x0)


def _side(given: Givens, index: int, x0: Real) -> AnyOf[Region]:
    """A class's side of the threshold, without and with the values that never occur."""
    own = given.densities[index]
    if given.sides[0] == index:
        spans: Region = ((own.low, x0), (-math.inf, x0))
    else:
        spans = ((x0, own.high), (x0, math.inf))
    return AnyOf(tuple((span,) for span in dict.fromkeys(spans)))


@family.step()
def misses(given: Givens, region: Region) -> Vector:
    """P(error | class) for each class."""
    first, second = (
        sum(each.cdf(high) - each.cdf(low) for low, high in region) for each in given.densities
    )
    return 1 - first, second


@family.part(ask.probability(), marks=4)
def error(given: Givens, region: Region, misses: Vector) -> Real | AnyOf[Real]:
    weighted = linalg.dot(given.priors, misses)
    if given.shape != "gaussian":
        return weighted
    first, second = (
        sum(each.calculated_cdf(high) - each.calculated_cdf(low) for low, high in region)
        for each in (Normal(*row) for row in given.parameters)
    )
    return or_calculated(weighted, linalg.dot(given.priors, (1 - first, second)))


@error.mistake("You did not weight each class's chance of an error by its prior.")
def unweighted(misses: Vector) -> Real:
    return sum(misses)


@error.mistake("That counts only the errors on the first class. Add those on the second.")
def one_class_only(given: Givens, misses: Vector) -> Real | None:
    return given.priors[0] * misses[0] if min(misses) > 1e-9 else None


@family.rule("neither class is all but certain at x")
def uncertain(conditional_error: float) -> bool:
    return conditional_error > 0.07


@family.rule("a Gaussian threshold lies well between the means")
def between_the_means(given: Givens, misses: Vector) -> bool:
    return given.shape != "gaussian" or 0.025 < min(misses) <= max(misses) < 0.48


@family.rule("1% tells the threshold from the midpoint")
def separable(given: Givens) -> bool:
    return given.tolerance() is None


@family.figure
def errors(given: Givens, x0: Real) -> Plot:
    def weighted(index: int, x: float) -> Real:
        return given.priors[index] * densities[index].density(x)

    densities, (left, right) = given.densities, given.sides
    low, high = given.parameters[left][0], given.parameters[right][-1]
    margin = (high - low) / 12
    if given.shape == "gaussian":
        high, margin = given.parameters[right][0], 3 * exact.sqrt(high)
    low, high = min(low, x0) - margin, max(high, x0) + margin
    plot = Plot(
        "Each class's density times its prior, and the threshold x₀. The shaded area, under "
        "the lower of the two curves, is the probability of error.",
        x_label="x",
        x_range=(low, high),
    )
    for index, span in ((right, (low, x0)), (left, (x0, high))):
        plot.shade(span, under=partial(weighted, index), label="error")
    for index, label in enumerate(("p(x | ω₁) P(ω₁)", "p(x | ω₂) P(ω₂)")):
        plot.curve(partial(weighted, index), label=label)
    return plot.vertical(x0, label="x₀")
