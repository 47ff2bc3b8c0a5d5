"""The normal density, probabilities from a table of Φ, sums and the central limit theorem."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, NamedTuple

from pencilml.generator import AnyOf, Draws, Family, Level, Real, Vector, ask, fields
from pencilml.generator.figures import Plot
from pencilml.solvers import exact, gaussian, normal_table
from pencilml.solvers.normal_table import phi
from pencilml.templates import _units as units
from pencilml.templates._steps import declare_story
from pencilml.templates.probability._phi import (
    QUARTERS,
    calculator_phi,
    either_phi,
    phi_reading,
    phi_table,
    require_tabulated,
)

TABLE_ERROR = 0.005
"""The most by which the table may miss a probability, relative to it: half the tolerance."""
MOMENTS = (("mean", "mu", "E[S]", "E(S)"), ("variance", "var", "sigma^2", "Var[S]", "Var(S)"))


class Story(NamedTuple):
    quantity: str
    items: str
    skewed: str
    means: tuple[int, int, int]
    """The least, the greatest and the step."""
    unit: units.Unit
    skewed_unit: units.Unit


STORIES = {
    "flour": Story(
        "The mass $X$ of a bag of flour, in grams,",
        "bags",
        "The time taken to pack a bag, in seconds,",
        (480, 520, 5),
        units.GRAMS,
        units.SECONDS,
    ),
    "battery": Story(
        "The life $X$ of a battery, in hours,",
        "batteries",
        "The time taken to test a battery, in minutes,",
        (100, 200, 10),
        units.HOURS,
        units.MINUTES,
    ),
    "server": Story(
        "The time $X$ that a server takes to answer a request, in milliseconds,",
        "requests",
        "The size of a request, in kilobytes,",
        (120, 240, 10),
        units.MILLISECONDS,
        units.KILOBYTES,
    ),
    "orchard": Story(
        "The mass $X$ of an apple from an orchard, in grams,",
        "apples",
        "The time taken to pick an apple, in seconds,",
        (130, 190, 5),
        units.GRAMS,
        units.SECONDS,
    ),
}


@dataclass(frozen=True)
class Givens:
    mean: Annotated[Real, fields.number(), "The mean of the normal variable X."]
    variance: Annotated[Real, fields.positive(), "Its variance."]
    x: Annotated[Real, fields.number(), "The value at which to find the z-score and the density."]
    interval: Annotated[
        Vector | None, fields.list_of(fields.number(), 2, 2), "The ends of an interval of X."
    ] = None
    copies: Annotated[
        Real | None, fields.count(2, 10**6), "How many independent copies of X are added."
    ] = None
    terms: Annotated[
        Real | None, fields.count(2, 10**6), "How many terms a sum that is not normal has."
    ] = None
    term_mean: Annotated[Real | None, fields.number(), "The mean of each of those terms."] = None
    term_variance: Annotated[Real | None, fields.positive(), "The variance of each."] = None
    limit: Annotated[Real | None, fields.number(), "A value for their sum to stay below."] = None
    story: Annotated[str | None, fields.one_of(STORIES), "The setting of the text."] = None

    def total_unit(self) -> units.Unit:
        return STORIES[self.story].skewed_unit if self.story else ()

    def check(self) -> None:
        names = ("terms", "term_mean", "term_variance", "limit")
        if any(getattr(self, name) is not None for name in names):
            for name in names:
                message = f"is missing. Give all of {', '.join(names)}, or none"
                fields.require(getattr(self, name) is not None, name, message)
        scores = self.scores()
        for name, values in scores.items():
            require_tabulated(name, values)
        if self.interval:
            ordered = self.interval[0] < self.interval[1]
            fields.require(ordered, "interval", "must have its lower end first")
            low, high = map(float, scores["interval"])
            true = calculator_phi(high) - calculator_phi(low)
            close = abs(phi(high) - phi(low) - true) < TABLE_ERROR * true
            fields.require(close, "interval", "is too narrow for a table of Φ. Widen it")

    def scores(self) -> dict[str, list[Real]]:
        """The z-scores that the table must hold, by the field that they come from."""
        deviation = exact.sqrt(float(self.variance))
        points = {"x": (self.x,), "interval": self.interval or ()}
        scores = {name: [(x - self.mean) / deviation for x in xs] for name, xs in points.items()}
        if self.terms and self.term_variance and not (self.limit is None or self.term_mean is None):
            spread = exact.sqrt(float(self.terms * self.term_variance))
            scores["limit"] = [(self.limit - self.terms * self.term_mean) / spread]
        return scores

    def table(self) -> str:
        return phi_table(z for scores in self.scores().values() for z in scores)

    reading = staticmethod(phi_reading)


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    story = rng.choice(STORIES)
    mean, deviation = rng.number(*STORIES[story].means), rng.choice((4, 8, 12, 16, 20))
    # A z-score of 1/2 or 1 could be guessed.
    z = rng.choice((-1, 1)) * rng.choice(QUARTERS[2:3] + QUARTERS[4:])
    extras: dict[str, Any] = {}
    if level != "easy":
        near, far = sorted(rng.sample((q for q in QUARTERS[:7] if q != abs(z)), 2))
        side, straddles = rng.choice((-1, 1)), far - near < 0.5 or rng.chance(0.7)
        ends = sorted((side * far, side * (-near if straddles else near)))
        extras["interval"] = tuple(mean + end * deviation for end in ends)
    if level == "standard":
        extras["copies"] = rng.number(3, 9)
    if level == "hard":
        root, term_mean, spread = rng.choice((6, 8, 10, 12)), rng.number(7, 15), rng.integer(2, 6)
        margin = rng.choice((-1, 1)) * rng.choice(QUARTERS[1:7]) * root * spread
        extras |= {"terms": root**2, "term_mean": term_mean, "term_variance": spread**2}
        extras["limit"] = root**2 * term_mean + margin
    return Givens(mean, deviation**2, mean + z * deviation, story=story, **extras)


declare_story(family, STORIES)


@family.step()
def deviation(given: Givens) -> Real:
    return exact.sqrt(given.variance)


@deviation.mistake("You divided by the variance. A z-score divides by its square root, σ.")
def variance_for_deviation(given: Givens) -> Real:
    return given.variance


@family.part(ask.number())
def z_score(given: Givens, deviation: Real) -> Real:
    return normal_table.z_score(given.x, given.mean, deviation)


@family.part(ask.number(low=0, unit=units.of_story(STORIES, -1)), marks=3)
def density(z_score: Real, deviation: Real) -> Real:
    return gaussian.density(z_score, 0, 1) / deviation


@density.mistake("That is the standard normal density at z. The density of X is that over σ.")
def not_rescaled(z_score: Real) -> Real:
    return gaussian.density(z_score, 0, 1)


@density.mistake("You left out the half in the exponent, which is minus z squared over 2.")
def half_dropped(z_score: Real, deviation: Real) -> Real:
    return exact.exp(-(z_score**2)) / (deviation * exact.sqrt(2 * exact.pi(z_score)))


@density.mistake("The factor in front has σ times the root of 2π. You used the variance for σ.")
def variance_in_front(given: Givens, z_score: Real) -> Real:
    return gaussian.density(z_score, 0, 1) / given.variance


@family.part(ask.probability())
def above(z_score: Real) -> AnyOf[Real]:
    return either_phi(lambda cdf: cdf(-z_score))


@above.mistake("That is the probability of lying below x. Φ gives the area to the left.")
def wrong_tail(z_score: Real) -> Real:
    return phi(z_score)


@family.step()
def ends(given: Givens, deviation: Real) -> Vector | None:
    return given.interval and tuple(
        normal_table.z_score(x, given.mean, deviation) for x in given.interval
    )


@family.part(ask.probability(), marks=3)
def between(ends: Vector) -> AnyOf[Real]:
    return either_phi(lambda cdf: cdf(ends[1]) - cdf(ends[0]))


@between.mistake("You dropped the sign of a negative z-score. Φ(−z) is 1 − Φ(z), not Φ(z).")
def sign_dropped(ends: Vector) -> Real:
    near, far = sorted(max(z, -z) for z in ends)
    return phi(far) - phi(near)


@between.mistake("That is all the area below the upper end. Subtract the area below the lower end.")
def lower_end_ignored(ends: Vector) -> Real:
    return phi(ends[1])


@family.part(
    ask.vector(entries=MOMENTS, law=("N", "Normal", "Gaussian"), unit=units.of_story(STORIES, 1, 2))
)
def sum_moments(given: Givens) -> Vector | None:
    return (given.copies * given.mean, given.copies * given.variance) if given.copies else None


@sum_moments.mistake("That is the variance of n times one value. Independent variances just add.")
def one_value_scaled(given: Givens) -> Vector | None:
    return (given.copies * given.mean, given.copies**2 * given.variance) if given.copies else None


@sum_moments.mistake("Those are the mean and variance of the average, not of the sum.")
def average_for_sum(given: Givens) -> Vector | None:
    return (given.mean, given.variance / given.copies) if given.copies else None


@family.part(ask.number(low=0, unit=Givens.total_unit))
def total_deviation(given: Givens) -> Real | None:
    if given.terms and given.term_variance:
        return exact.sqrt(given.terms * given.term_variance)
    return None


@total_deviation.mistake("You added standard deviations. Add the variances, then take the root.")
def deviations_added(given: Givens) -> Real | None:
    if given.terms and given.term_variance:
        return given.terms * exact.sqrt(given.term_variance)
    return None


@family.step()
def total_score(given: Givens, total_deviation: Real) -> Real | None:
    if given.limit is None or given.terms is None or given.term_mean is None:
        return None
    return normal_table.z_score(given.limit, given.terms * given.term_mean, total_deviation)


@family.part(ask.probability(), marks=3)
def total_below(total_score: Real) -> AnyOf[Real]:
    return either_phi(lambda cdf: cdf(total_score))


@total_below.mistake("That is the probability that the total exceeds the limit.")
def total_above(total_score: Real) -> Real:
    return phi(-total_score)


@family.figure
def area(given: Givens, deviation: Real) -> Plot:
    curve = partial(gaussian.density, mean=given.mean, variance=given.variance)
    furthest = max(abs(float(x - given.mean)) for x in given.interval or [given.x])
    reach = max(3.5 * deviation, 1.1 * furthest)
    plot = Plot(
        "The density of X, with the area that gives the probability shaded.",
        x_label="x",
        y_label="density",
        x_range=(given.mean - reach, given.mean + reach),
    )
    if given.interval:
        plot.shade(given.interval, under=curve, label="P(a < X < b)")
    else:
        plot.shade((given.x, given.mean + reach), under=curve, label="P(X > x)")
    return plot.curve(curve).vertical(given.mean, label="μ")
