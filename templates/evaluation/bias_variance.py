"""The bias, variance and risk of a prediction or an estimator, and what averaging does to them."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from pencilml.generator import Draws, Family, Level, Matrix, Real, Vector, ask, fields, read_stories
from pencilml.generator.figures import Plot
from pencilml.generator.notation import linear
from pencilml.solvers import estimators, exact, linalg
from pencilml.templates._steps import declare_story

MOST_VALUES = 12
STORIES = read_stories(__file__)
KINDS = {
    "accurate": (False, False),
    "biased": (True, False),
    "scattered": (False, True),
    "poor": (True, True),
}
"""Whether a pictured method's bias is high, and whether its variance is."""
_SCATTER = (0.5, -1.0, 1.0, -0.2, 0.3, -0.6)
_LETTERS = "ABCD"
_kind = fields.one_of(KINDS)


@dataclass(frozen=True, kw_only=True)
class Givens:
    truth: Annotated[Real, fields.number(), "The true mean, which is predicted or estimated."]
    noise: Annotated[Real, fields.number(0), "The variance of one observation about it."]
    predictions: Annotated[
        Vector | None,
        fields.numbers(2, MOST_VALUES),
        "A model's prediction after each of some equally likely training sets.",
    ] = None
    weights: Annotated[
        Vector | None,
        fields.numbers(1, MOST_VALUES),
        "Instead: an estimator's weights on independent observations.",
    ] = None
    offset: Annotated[Real | None, fields.number(), "The constant that the estimator adds."] = None
    copies: Annotated[int | None, fields.whole(2, 10**6), "How many of them are averaged."] = None
    correlation: Annotated[Real | None, fields.probability(), "Between any two copies."] = None
    target: Annotated[Real | None, fields.positive(), "A variance to reach by averaging."] = None
    rescaled: Annotated[bool | None, fields.flag(), "Whether its best multiple is asked."] = None
    rivals: Annotated[
        Matrix | None,
        fields.rows(fields.numbers(2, MOST_VALUES + 1), 2, 8),
        "Estimators among which to find the unbiased: a row of weights each, then a constant.",
    ] = None
    pictured: Annotated[
        tuple[str, ...] | None, fields.list_of(_kind, 2, 4), "The kinds of method in a plot."
    ] = None
    sought: Annotated[str | None, _kind, "The kind to find in that plot."] = None
    story: Annotated[str | None, fields.one_of(STORIES), "The setting of the text."] = None

    def check(self) -> None:
        fields.require_either(self, ["predictions"], ["weights"])
        for field in ("offset", "rescaled", "rivals"):
            fits = bool(self.weights or not getattr(self, field))
            fields.require(fits, field, "goes with weights, not with predictions")
        if self.rivals and self.weights:
            fits = len(self.rivals[0]) == len(self.weights) + 1
            fields.require(fits, "rivals", "must have a weight per observation, then a constant")
        if self.pictured or self.sought:
            once = (self.pictured or ()).count(self.sought) == 1
            fields.require(once, "sought", "must be just one of the kinds that are pictured")
        spread = self.spread(self.centre())
        reachable = not self.target or self.target > self.shared * spread
        fields.require(reachable, "target", "must be above the correlation times the variance")
        scalable = not self.rescaled or bool(spread or self.centre())
        fields.require(scalable, "rescaled", "needs an estimator that is not always 0")

    @property
    def shared(self) -> Real:
        return self.correlation or 0

    @property
    def floor(self) -> Real:
        """A prediction is compared with a noisy observation, and an estimate with the truth."""
        return self.noise if self.predictions else 0

    def centre(self) -> Real:
        if self.weights:
            return estimators.linear_mean(self.weights, self.offset or 0, self.truth)
        return linalg.mean(self.predictions or ())

    def spread(self, centre: Real) -> Real:
        if self.weights:
            return estimators.linear_variance(self.weights, self.noise)
        return estimators.spread_about(self.predictions or (), centre)

    def written(self, weights: Vector, constant: Real | None) -> str:
        """In TeX."""
        return linear(weights, [f"X_{{{i + 1}}}" for i in range(len(weights))], constant or 0)

    def rival_options(self) -> tuple[ask.Option, ...]:
        return ask.lettered(f"${self.written(row[:-1], row[-1])}$" for row in self.rivals or ())

    def methods(self) -> tuple[ask.Option, ...]:
        letters = _LETTERS[: len(self.pictured or ())]
        return tuple(ask.Option(letter, letter, (f"method {letter}",)) for letter in letters)

    def described(self, place: int) -> str:
        """The pictured method at this place, counted from 0."""
        traits = KINDS[(self.pictured or ())[place]]
        return "{} bias and {} variance".format(*("high" if high else "low" for high in traits))


family = Family(Givens, short_is_exact=True)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    truth, story = rng.number(4, 10 if level == "hard" else 20), rng.choice(STORIES)
    if level == "easy":
        centre = max(truth + rng.choice((-3, -2, -1, 1, 2, 3)), Fraction(5))
        return Givens(
            truth=truth,
            noise=rng.number("0.5", 4, "0.5"),
            predictions=tuple(centre + step for step in rng.sample(range(-4, 5), 5)),
            pictured=rng.shuffled(KINDS),
            sought=rng.choice(("biased", "scattered")),
            story=story,
        )
    weights, noise = rng.numbers(3, "0.1", "0.5", "0.1"), rng.number(8, 40, 2)
    rng.require(7 <= 10 * sum(weights) <= 12 and sum(weights) != 1, "the weights nearly sum to 1")
    hard, correlation = level == "hard", rng.number("0.1", "0.6", "0.1")
    variance = estimators.linear_variance(weights, noise)
    reached = estimators.averaged_variance(variance, rng.integer(5, 20), correlation)
    return Givens(
        truth=truth,
        noise=noise,
        weights=weights,
        offset=rng.number(1, 3) * (1 if sum(weights) < 1 else -1),
        copies=rng.integer(3, 10),
        correlation=correlation if hard else None,
        target=Fraction(math.ceil(10 * reached), 10) if hard else None,
        rescaled=hard or None,
        rivals=None if hard else _draw_rivals(rng),
        story=story,
    )


def _draw_rivals(rng: Draws) -> Matrix:
    """Two or three are unbiased. The others have a constant, or weights that do not sum to 1."""
    flaws = [(0, 0), (0, 0), (0, rng.choice((-1, 1))), (1, 0), (-1, 0), (rng.choice((0, 2)), 0)]
    rivals = []
    for excess, constant in rng.shuffled(flaws):
        whole, first, second = rng.choice((2, 4, 5, 10)), rng.integer(1, 3), rng.integer(-1, 3)
        shares = rng.shuffled((first, second, whole + excess - first - second))
        rivals.append((*(Fraction(share, whole) for share in shares), Fraction(constant)))
    rng.require(len(set(rivals)) == len(rivals), "the estimators differ")
    return tuple(rivals)


declare_story(family, STORIES)


@family.part(ask.number(), marks=1)
def expected(given: Givens) -> Real:
    return given.centre()


expected.wrong("constant-dropped", offset=0)


@family.part(ask.number())
def bias(expected: Real, truth: Real) -> Real:
    return expected - truth


bias.wrong("bias-reversed", lambda expected, truth: truth - expected)


@family.part(ask.number(low=0))
def variance(given: Givens, expected: Real) -> Real:
    return given.spread(expected)


@variance.mistake()
def sample_variance(predictions: Vector, expected: Real) -> Real:
    size = len(predictions)
    return estimators.spread_about(predictions, expected) * size / (size - 1)


variance.wrong("about-the-truth", expected=lambda truth: truth)
variance.wrong("weights-not-squared", lambda weights, noise: noise * sum(weights))
variance.wrong("sum-squared", lambda weights, noise: noise * sum(weights) ** 2)


@family.part(ask.number(low=0))
def risk(bias: Real, variance: Real, floor: Real) -> Real:
    return estimators.risk(bias, variance, floor)


risk.wrong("bias-not-squared", lambda bias, variance, floor: abs(bias) + variance + floor)
risk.wrong("noise-left-out", floor=0)
risk.wrong("noise-added", floor=lambda noise: noise)

averaged = family.value(
    "averaged",
    lambda variance, copies, shared: estimators.averaged_variance(variance, copies, shared),
)
averaged.wrong("correlation-ignored", shared=0)
averaged.wrong("nothing-gained", variance)


@family.part(ask.number(low=0))
def averaged_risk(bias: Real, averaged: Real, floor: Real) -> Real:
    return estimators.risk(bias, averaged, floor)


averaged_risk.wrong(
    "bias-averaged-away", lambda bias, copies, averaged, floor: bias**2 / copies + averaged + floor
)

family.value(
    "break_even", lambda target, variance, shared: estimators.copies_for(target, variance, shared)
)


@family.part(ask.integer(low=1, bound="least", unit=("copies", "estimates", "models", "teams")))
def copies_needed(break_even: Real) -> int:
    return max(1, exact.ceil(break_even))


copies_needed.wrong("rounded-down", lambda break_even: -exact.ceil(-break_even))
family.require(
    "the number of copies is not nearly whole", lambda break_even: 0.1 < break_even % 1 < 0.9
)


@family.part(ask.number(), marks=3, when="rescaled")
def best_scale(truth: Real, expected: Real, variance: Real) -> Real:
    return estimators.best_scale(truth, expected, variance)


best_scale.wrong("bias-removed", variance=0)


@family.part(ask.selection(Givens.rival_options))
def unbiased(given: Givens, rivals: Matrix) -> tuple[str, ...]:
    listed = zip(given.rival_options(), rivals, strict=True)
    return tuple(o.label for o, row in listed if exact.is_close(sum(row[:-1]), 1) and not row[-1])


unbiased.wrong("constant-overlooked", rivals=lambda rivals: tuple((*r[:-1], 0) for r in rivals))


@family.part(ask.choice(Givens.methods), marks=1)
def method(pictured: tuple[str, ...], sought: str) -> str | None:
    return _LETTERS[pictured.index(sought)] if sought in pictured else None


_MIRRORED = {"biased": "scattered", "scattered": "biased"}
method.wrong("terms-swapped", sought=lambda sought: _MIRRORED.get(sought))


@family.figure
def clouds(pictured: tuple[str, ...], truth: Real) -> Plot:
    """The side of the truth on which the biased methods fall varies with the problem."""
    side, errors = (-1) ** (round(truth) % 2), []
    for place, (is_biased, is_scattered) in enumerate(map(KINDS.__getitem__, pictured)):
        steps = _SCATTER[place:] + _SCATTER[:place]
        errors.append([4 * side * is_biased + (3 if is_scattered else 0.5) * s for s in steps])
    listed = " ".join(
        f"{letter}: {', '.join(f'{error:.1f}' for error in own)}."
        for letter, own in zip(_LETTERS, errors, strict=False)
    )
    plot = Plot(
        f"The errors of each method on six training sets. {listed}",
        x_label="method",
        y_label="prediction minus true value",
        categories=_LETTERS[: len(pictured)],
        size=(270, 160),
    ).horizontal(0, style="dashed")
    for place, own in enumerate(errors):
        if place:
            plot.vertical(place - 0.5, style="faint")
        plot.points([(place + (i - 2.5) / 14, error) for i, error in enumerate(own)], marker="dot")
    return plot
