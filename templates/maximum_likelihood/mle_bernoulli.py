"""The likelihood of a sequence of coin tosses or categorical outcomes, and its maximum."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, NamedTuple

from pencilml.generator import Draws, Family, Level, Real, Vector, ask, fields
from pencilml.solvers import linalg
from pencilml.solvers.exact import divide, log
from pencilml.solvers.mle import Counts
from pencilml.templates import _units as units
from pencilml.templates._steps import declare_story
from pencilml.templates.maximum_likelihood._formulas import (
    UNIT,
    Function,
    Worked,
    is_bare,
    root,
    slope,
)

if TYPE_CHECKING:
    from pencilml.generator.figures import Plot

MOST_TRIALS = 10**9
MOST_FACTORS = 100
"""Beyond this the likelihood itself may underflow, and only its logarithm is asked."""


class Story(NamedTuple):
    setting: str
    trials: str
    two: tuple[str, ...]
    three: tuple[str, ...]


STORIES = {
    "seeds": Story(
        "A gardener sows seeds from one packet.",
        "seeds",
        ("sprouted", "failed"),
        ("red", "pink", "white"),
    ),
    "mail": Story(
        "A filter logs the messages that reach an inbox.",
        "messages",
        ("spam", "not spam"),
        ("spam", "work", "personal"),
    ),
    "factory": Story(
        "An inspector tests chips from a production line.",
        "chips",
        ("pass", "fail"),
        ("pass", "rework", "scrap"),
    ),
    "chess": Story(
        "A chess program plays a series of games against one opponent.",
        "games",
        ("win", "no win"),
        ("win", "draw", "loss"),
    ),
}
tally = fields.whole(0, MOST_TRIALS)


@dataclass(frozen=True)
class Givens:
    heads: Annotated[int | None, tally, "How often the outcome of probability θ was seen."] = None
    tails: Annotated[int | None, tally, "How often the other outcome was seen."] = None
    counts: Annotated[
        tuple[int, ...] | None,
        fields.list_of(tally, 3, 5),
        "In place of heads and tails, the counts of three or more outcomes.",
    ] = None
    candidate: Annotated[
        Real | None, fields.probability(), "A value of θ at which to find the log-likelihood."
    ] = None
    story: Annotated[str | None, fields.one_of(STORIES), "The setting of the text."] = None

    def check(self) -> None:
        if self.counts:
            for name in ("heads", "tails", "candidate"):
                fields.require(getattr(self, name) is None, name, "cannot go with 'counts'")
            fits = not self.story or len(self.counts) == 3
            fields.require(fits, "story", "has names for only 3 outcomes. Leave it out.")
        else:
            for name in ("heads", "tails"):
                there = getattr(self, name) is not None
                fields.require(there, name, "is missing. Give 'heads' and 'tails', or 'counts'.")
        name = "counts" if self.counts else "heads"
        fields.require(any(self.seen), name, "leaves no data, since every count is 0")
        fields.require(self.candidate not in (0, 1), "candidate", "must be above 0 and below 1")

    @property
    def seen(self) -> tuple[int, ...]:
        return self.counts or (self.heads or 0, self.tails or 0)

    def outcomes(self) -> tuple[str, ...]:
        if self.story:
            return STORIES[self.story].three if self.counts else STORIES[self.story].two
        return tuple("ABCDE"[: len(self.counts)]) if self.counts else ("heads", "tails")

    def variables(self) -> tuple[str, ...]:
        return ask.labels("theta", len(self.counts) - 1) if self.counts else ("theta",)

    def domain(self) -> dict[str, tuple[float, float]]:
        names = self.variables()
        return dict.fromkeys(names, (0.1, 0.9 / len(names)))


family = Family(Givens)
a_formula = ask.formula(Givens.variables, Givens.domain, trivial=is_bare)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    story = rng.choice(STORIES)
    if level == "hard":
        return Givens(counts=rng.sample(range(2, 13), 3), story=story)
    heads, tails = rng.sample(range(2, 13 if level == "easy" else 19), 2)
    candidate = rng.number("0.1", "0.9", "0.1") if level == "standard" else None
    return Givens(heads=heads, tails=tails, candidate=candidate, story=story)


declare_story(family, STORIES)


class Model(NamedTuple):
    """A likelihood, times a constant that should be 1."""

    seen: tuple[int, ...]
    orderings: int = 1

    def likelihood(self, *thetas: Real) -> Real:
        return self.orderings * Counts(self.seen).likelihood(*thetas)

    def log_likelihood(self, *thetas: Real) -> Real:
        bare = Counts(self.seen).log_likelihood(*thetas)
        # Adding 0 θ gives the constant the arithmetic of θ.
        return bare if self.orderings == 1 else bare + log(self.orderings + 0 * thetas[0])


@family.step()
def model(given: Givens) -> Model:
    return Model(given.seen)


@model.mistake("You swapped the counts. Each probability is raised to its own outcome's count.")
def counts_swapped(given: Givens) -> Model:
    return Model(given.seen[::-1])


@model.mistake("You counted every ordering. The data are one sequence, so there is no coefficient.")
def orderings_counted(given: Givens) -> Model | None:
    if (n := sum(given.seen)) > MOST_FACTORS:
        return None
    return Model(given.seen, math.factorial(n) // math.prod(map(math.factorial, given.seen)))


@family.part(a_formula)
def likelihood(given: Givens, model: Model) -> Function | None:
    asked = not given.counts and sum(given.seen) <= MOST_FACTORS
    return Worked(model.likelihood, model) if asked else None


@family.part(a_formula)
def log_likelihood(model: Model, likelihood: Function | None = None) -> Function:
    if likelihood is None or isinstance(likelihood, Worked):
        return Worked(model.log_likelihood, Counts(model.seen))
    return lambda theta: log(likelihood(theta))


def _differentiated(log_likelihood: Function) -> Function:
    if isinstance(log_likelihood, Worked):
        return Worked(log_likelihood.source.derivative, log_likelihood.source)
    return slope(log_likelihood)


@family.part(a_formula)
def derivative(given: Givens, log_likelihood: Function) -> Function | None:
    return _differentiated(log_likelihood) if given.counts or given.candidate else None


@derivative.mistake("You lost a minus sign: by the chain rule, the last logarithm gives one.")
def chain_rule_missed(model: Model) -> Function:
    flipped = Counts((*model.seen[:-1], -model.seen[-1]))
    return Worked(flipped.derivative, flipped)


@family.part(ask.probability())
def estimate(
    given: Givens, log_likelihood: Function, derivative: Function | None = None
) -> Real | None:
    if given.counts:
        return None
    score = derivative or _differentiated(log_likelihood)
    return score.source.estimates()[0] if isinstance(score, Worked) else root(score, UNIT)


@estimate.mistake("Those are the odds. Divide by the number of all trials, not of the others.")
def odds(model: Model) -> Real:
    return divide(*model.seen)


@estimate.mistake("You added 1 to each count. That is a Bayesian estimate, not the likeliest θ.")
def smoothed(model: Model) -> Real:
    return divide(model.seen[0] + 1, sum(model.seen) + 2)


@family.part(ask.number(high=0, unit=units.NATS))
def candidate_log_likelihood(given: Givens, log_likelihood: Function) -> Real | None:
    return log_likelihood(given.candidate) if given.candidate else None


@candidate_log_likelihood.mistake("You used logarithms to base 10. Use the natural logarithm.")
def base_ten(given: Givens, log_likelihood: Function) -> Real:
    return log_likelihood(given.candidate) / math.log(10)


@family.part(
    ask.distribution(entries=lambda given: [(name,) for name in given.outcomes()]), marks=3
)
def estimates(given: Givens, model: Model) -> Vector | None:
    return Counts(model.seen).estimates() if given.counts else None


@estimates.mistake("You added 1 to each count. Maximum likelihood uses the counts as they are.")
def all_smoothed(model: Model) -> Vector:
    return linalg.normalise([count + 1 for count in model.seen])


@family.part(ask.number(high=0, unit=units.NATS))
def maximum(log_likelihood: Function, estimates: Vector) -> Real:
    return log_likelihood(*estimates[:-1])


@family.figure
def peak(given: Givens, estimate: float) -> "Plot | None":
    from pencilml.generator.figures import Plot

    if sum(given.seen) > MOST_FACTORS:
        return None
    curve = Counts(given.seen).likelihood
    alt = "The likelihood as a share of its largest value, with its peak at the estimate."
    plot = Plot(alt, x_label="θ", y_label="L(θ) / max L", x_range=(0, 1), size=(260, 140))
    return plot.curve(lambda theta: curve(theta) / curve(estimate)).vertical(estimate)
