"""A Gaussian mixture's density, moments and likeliest component, and its fit to labelled data."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, NamedTuple

from pencilml.generator import (
    AnyOf,
    Draws,
    Family,
    Level,
    Matrix,
    Real,
    Vector,
    ask,
    fields,
    largest,
    smallest,
)
from pencilml.solvers import linalg, mixture, moments
from pencilml.solvers.exact import divide
from pencilml.templates import _units as units
from pencilml.templates._steps import declare_story
from pencilml.templates.em._picture import densities
from pencilml.templates.em._step import MOST_COMPONENTS as MOST
from pencilml.templates.em._step import check_components

if TYPE_CHECKING:
    from pencilml.generator.figures import Plot

MOST_SAMPLES = 200
FARTHEST = 30
"""In standard deviations. Much further out, a density is too small to be a key."""


class Story(NamedTuple):
    setting: str
    item: str
    unit: units.Unit


STORIES = {
    "fish": Story(
        "A lake holds several species of fish, and $x$ is a length in inches.", "fish", units.INCHES
    ),
    "calls": Story(
        "A help desk takes several kinds of call, and $x$ is a length in minutes.",
        "call",
        units.MINUTES,
    ),
    "parcels": Story(
        "A depot handles several kinds of parcel, and $x$ is a mass in kg.",
        "parcel",
        units.KILOGRAMS,
    ),
}
UNIT, SQUARED = units.of_story(STORIES), units.of_story(STORIES, 2)


@dataclass(frozen=True)
class Givens:
    weights: Annotated[Vector, fields.distribution(2, MOST), "The mixing weights."]
    means: Annotated[Vector, fields.list_of(fields.number(), 2, MOST), "The components' means."]
    variances: Annotated[Vector, fields.list_of(fields.positive(), 2, MOST), "Their variances."]
    x: Annotated[Real, fields.number(), "Where to find the density and the likeliest component."]
    ask_variance: Annotated[
        bool | None, fields.flag(), "Whether to ask for the mixture's variance."
    ] = None
    groups: Annotated[
        Matrix | None,
        fields.list_of(fields.list_of(fields.number(), 1, MOST_SAMPLES), 2, MOST),
        "Labelled data to fit a new mixture to: a list of samples per component.",
    ] = None
    story: Annotated[str | None, fields.one_of(STORIES), "The setting of the text."] = None

    def check(self) -> None:
        check_components(self.weights, means=self.means, variances=self.variances)
        near = min(self.distances()) <= FARTHEST**2
        fields.require(near, "x", f"must be within {FARTHEST} standard deviations of some mean")

    def distances(self) -> Vector:
        pairs = zip(self.means, self.variances, strict=True)
        return tuple((self.x - mean) ** 2 / variance for mean, variance in pairs)

    def components(self) -> tuple[ask.Option, ...]:
        size = len(self.weights)
        return ask.classes(size, [f"component {k + 1}" for k in range(size)])


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    size = 3 if level == "hard" else 2
    means = [rng.integer(8, 14)]
    while len(means) < size:
        means.append(means[-1] + rng.integer(2, 5))
    variances = rng.sample((1, 4, 9), size)
    x = rng.choice([x for x in range(means[0] - 1, means[-1] + 2) if x not in means])
    near = all((x - mean) ** 2 <= 16 * v for mean, v in zip(means, variances, strict=True))
    rng.require(near, "x is within four standard deviations of every mean")
    return Givens(
        weights=rng.distribution(size),
        means=tuple(means),
        variances=variances,
        x=x,
        ask_variance=True if level == "hard" else None,
        groups=None if level == "easy" else _draw_groups(rng, means[0]),
        story=rng.choice(STORIES),
    )


def _draw_groups(rng: Draws, first: int) -> Matrix:
    """Two groups of different sizes, each with a whole mean that is not one of its samples."""
    patterns = (
        ((-2, 2), (-3, 3)),
        ((-3, 1, 2), (-2, -1, 3), (-4, 1, 3), (-3, -1, 4), (-2, -2, 4)),
        ((-3, -1, 1, 3), (-2, -1, 1, 2), (-3, -2, 1, 4), (-4, 1, 1, 2)),
    )
    centres = first + rng.integer(-1, 1), first + rng.integer(4, 7)
    return tuple(
        tuple(centre + deviation for deviation in rng.shuffled(rng.choice(pattern)))
        for centre, pattern in zip(centres, rng.sample(patterns, 2), strict=True)
    )


declare_story(family, STORIES)


@family.step()
def joints(given: Givens) -> Vector:
    # A term below e^-5000 changes no digit, and SymPy is slow to find that out.
    kept = [w * (d < 10_000) for w, d in zip(given.weights, given.distances(), strict=True)]
    return mixture.joints(kept, given.means, given.variances, given.x)


@joints.mistake("You added the densities without multiplying each by its weight.")
def unweighted(given: Givens) -> Vector:
    return mixture.joints([1] * len(given.means), given.means, given.variances, given.x)


@joints.mistake("You took the variances for standard deviations.")
def variance_as_deviation(given: Givens) -> Vector:
    squared = linalg.multiply(given.variances, given.variances)
    return mixture.joints(given.weights, given.means, squared, given.x)


@family.part(ask.number(low=0, unit=units.of_story(STORIES, -1)), marks=3)
def density(joints: Vector) -> Real:
    return sum(joints)


@density.mistake("You left out the factor 1/√(2π) of the normal density.")
def two_pi_left_out(joints: Vector) -> Real:
    return sum(joints) * math.sqrt(math.tau)


@family.part(ask.choice(Givens.components), marks=1)
def component(joints: Vector) -> AnyOf[str]:
    return largest(ask.labels("w", len(joints)), joints)


@component.mistake("You chose the nearest mean. The weights and the variances count too.")
def nearest_mean(given: Givens) -> AnyOf[str]:
    gaps = [math.fabs(given.x - mean) for mean in given.means]
    return smallest(ask.labels("w", len(gaps)), gaps)


@family.part(ask.number(unit=UNIT))
def mean(given: Givens) -> Real:
    return mixture.mean(given.weights, given.means)


@mean.mistake("You averaged the means equally. Weight each by its component's share.")
def means_averaged(given: Givens) -> Real:
    return linalg.mean(given.means)


@family.part(ask.number(low=0, unit=SQUARED), marks=3)
def variance(given: Givens, mean: Real) -> AnyOf[Real] | None:
    if not given.ask_variance:
        return None
    # The two routes part only for a student whose mean is wrong.
    parameters = given.weights, given.means, given.variances
    about_zero = mixture.second_moment(*parameters)
    return AnyOf((mixture.second_moment(*parameters, about=mean), about_zero - mean**2))


@variance.mistake("That is only the spread within components. Their means are spread out too.")
def within_only(given: Givens) -> Real:
    return linalg.dot(given.weights, given.variances)


@family.part(ask.distribution())
def fitted_weights(given: Givens) -> Vector | None:
    return linalg.normalise([len(group) for group in given.groups]) if given.groups else None


@family.part(ask.vector(unit=UNIT))
def fitted_means(given: Givens) -> Vector | None:
    return tuple(map(linalg.mean, given.groups)) if given.groups else None


@family.step()
def scatters(given: Givens, fitted_means: Vector) -> Vector:
    pairs = zip(given.groups or (), fitted_means, strict=True)
    return tuple(moments.scatter([(x,) for x in group], (mean,))[0][0] for group, mean in pairs)


@family.part(ask.vector(low=0, unit=SQUARED))
def fitted_variances(given: Givens, scatters: Vector) -> Vector:
    return tuple(map(divide, scatters, map(len, given.groups or ())))


@fitted_variances.mistake("You divided by one less than each count. That is not the likeliest fit.")
def unbiased(given: Givens, scatters: Vector) -> Vector:
    return tuple(map(divide, scatters, (len(group) - 1 for group in given.groups or ())))


@family.rule("the variance is large enough to survive E[x²] - E[x]² at four figures")
def shortcut_is_fair(variance: Real) -> bool:
    return variance >= 6


@family.figure
def bells(given: Givens) -> "Plot | None":
    curves = {"p(x)": (given.weights, given.means, given.variances)}
    if len(given.weights) > 3:
        return None
    for k, (w, mu, v) in enumerate(zip(*curves["p(x)"], strict=True), start=1):
        curves[f"term {k}"] = (w,), (mu,), (v,)
    alt = "The mixture density and its weighted components, with a line at the observed value."
    plot = densities(alt, curves, (given.x,))
    return plot and plot.vertical(given.x)
