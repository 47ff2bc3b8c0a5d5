"""Logistic and softmax regression: probabilities, cross-entropy and a gradient step."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations
from typing import Annotated, Any, NamedTuple

from pencilml.generator import (
    AnyOf,
    Draws,
    Family,
    Level,
    Matrix,
    Polynomial,
    Real,
    Vector,
    ask,
    fields,
    largest,
)
from pencilml.solvers import linalg, logistic, regression
from pencilml.solvers.exact import divide, exp, log
from pencilml.templates import _units as units
from pencilml.templates._descent import declare_descent

LARGEST_SCORE = 10
"""Beyond this, four figures cannot tell a probability from 1."""


class Story(NamedTuple):
    item: str
    event: str
    kinds: str
    no: tuple[str, ...]
    yes: tuple[str, ...]


STORIES = {
    "email": Story("an email", "is spam", "folders", ("not spam", "ham"), ("spam",)),
    "patient": Story(
        "a patient",
        "needs treatment",
        "diagnoses",
        ("no treatment", "does not need treatment"),
        ("treatment", "needs treatment"),
    ),
    "customer": Story(
        "a customer",
        "will renew",
        "price plans",
        ("not renew", "will not renew"),
        ("renew", "will renew"),
    ),
    "part": Story("a machine part", "is faulty", "grades", ("not faulty",), ("faulty",)),
}
_ROWS = fields.rows(fields.list_of(fields.number(), 2, 5), 1, 6)


def _weights(raw: Any) -> Any:
    """[2 to 5 numbers], or up to 6 such rows"""
    raw = raw.tolist() if hasattr(raw, "tolist") else raw
    nested = isinstance(raw, list | tuple) and any(isinstance(row, list | tuple) for row in raw)
    return _ROWS(raw if nested else [raw])


@dataclass(frozen=True, kw_only=True)
class Givens:
    samples: Annotated[Matrix, fields.points(1, 8, 4), "The features of each example."]
    labels: Annotated[
        tuple[int, ...],
        fields.list_of(fields.whole(0), 1, 8),
        "The true class of each example: 0 or 1, or for softmax 1, 2, ….",
    ]
    weights: Annotated[
        Matrix, _weights, "The bias, then a weight per feature. A row per class means softmax."
    ]
    loss: Annotated[str, fields.one_of(("mean", "sum")), "How examples' losses combine."] = "mean"
    penalty: Annotated[Real | None, fields.positive(), "The λ of an L2 penalty."] = None
    rate: Annotated[Real | None, fields.positive(), "The learning rate of a step."] = None
    threshold: Annotated[
        Real | None, fields.probability(), "Asks where P(y = 1) has this value."
    ] = None
    story: Annotated[str | None, fields.one_of(STORIES), "A setting."] = None

    def check(self) -> None:
        size = len(self.samples[0]) + 1
        fields.require(
            len(self.weights[0]) == size,
            "weights",
            f"must have a length of {size}: the bias, then a weight per feature",
        )
        fields.require(
            len(self.labels) == len(self.samples), "labels", "must have one entry per sample"
        )
        fields.require(
            all(str(label) in self.classes for label in self.labels),
            "labels",
            f"must each be one of {', '.join(self.classes)}",
        )
        if self.is_softmax:
            fields.require(len(self.samples) == 1, "samples", "must be one example for softmax")
            fields.require(self.threshold is None, "threshold", "does not apply to softmax")
        fields.require(self.threshold not in (0, 1), "threshold", "must lie between 0 and 1")
        fields.require(
            all(-LARGEST_SCORE <= score <= LARGEST_SCORE for score in self.scores(self.rows)),
            "weights",
            f"must give scores from -{LARGEST_SCORE} to {LARGEST_SCORE}",
        )

    @property
    def is_softmax(self) -> bool:
        return len(self.weights) > 1

    @property
    def classes(self) -> tuple[str, ...]:
        return ask.labels("", len(self.weights)) if self.is_softmax else ("0", "1")

    def options(self) -> tuple[ask.Option, ...]:
        if self.is_softmax or not self.setting:
            return ask.words(*self.classes)
        return ask.Option("0", "0", self.setting.no), ask.Option("1", "1", self.setting.yes)

    @property
    def rows(self) -> Matrix:
        return regression.design(self.samples)

    @property
    def trained(self) -> Vector:
        """The weights whose gradient is asked for. In softmax, those of the true class."""
        return self.weights[self.labels[0] - 1 if self.is_softmax else 0]

    def with_targets(self, probabilities: Vector) -> list[tuple[Real, int]]:
        """For each example, the probability that `trained` governs, and what it should be."""
        if self.is_softmax:
            return [(probabilities[self.labels[0] - 1], 1)]
        return list(zip(probabilities, self.labels, strict=True))

    @property
    def setting(self) -> Story | None:
        return STORIES.get(self.story or "")

    def scores(self, rows: Matrix) -> Vector:
        """One for each example, or in softmax one for each class."""
        return tuple(linalg.dot(weights, row) for weights in self.weights for row in rows)


family = Family(Givens, short_is_exact=True)
_POINTS = tuple(permutations((-2, -1, 1, 2, 3), 2))
_THRESHOLDS = tuple(map(Fraction, ("0.1", "0.2", "0.25", "0.75", "0.8", "0.9")))


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    count, classes = {"easy": (1, 1), "standard": (3, 1), "hard": (1, 3)}[level]
    while True:
        samples = rng.sample(_POINTS, count)
        doubled = [[rng.choice((-3, -2, -1, 1, 2, 3)) for _ in range(3)] for _ in range(classes)]
        twice = [linalg.dot(row, (1, *x)) for row in doubled for x in samples]
        if all(z and -4 <= z <= 4 for z in twice) and len(set(twice)) == len(twice):
            break
    first = rng.integer(0, 1)
    binary = rng.shuffled((first, 1 - first, first)[:count])
    return Givens(
        samples=samples,
        labels=(rng.integer(1, 3),) if level == "hard" else binary,
        weights=tuple(linalg.scale(Fraction(1, 2), row) for row in doubled),
        loss=rng.choice(("mean", "sum")) if count > 1 else "mean",
        penalty=rng.number("0.1", "0.3", "0.1") if level == "hard" else None,
        rate=rng.choice((Fraction(1, 5), Fraction(2, 5), Fraction(1, 2))),
        threshold=rng.choice(_THRESHOLDS) if level == "standard" else None,
        story=rng.choice(STORIES),
    )


@family.part(ask.vector(computed=False))
def scores(given: Givens) -> Vector:
    return given.scores(given.rows)


@scores.mistake("You left the bias out of the score.")
def bias_omitted(given: Givens) -> Vector:
    return given.scores(tuple((0, *x) for x in given.samples))


@family.step()
def exponentials(given: Givens, scores: Vector) -> Vector | None:
    return tuple(map(exp, scores)) if given.is_softmax else None


@family.part(ask.vector(low=0, high=1))
def probabilities(given: Givens, scores: Vector) -> Vector:
    return logistic.softmax(scores) if given.is_softmax else tuple(map(logistic.sigmoid, scores))


@probabilities.mistake("The exponent has the wrong sign. A higher score means a higher chance.")
def exponent_reversed(given: Givens, scores: Vector) -> Vector:
    flipped = linalg.scale(-1, scores)
    return logistic.softmax(flipped) if given.is_softmax else tuple(map(logistic.sigmoid, flipped))


@probabilities.mistake("You took the sigmoid of each score. Softmax probabilities sum to 1.")
def separate_sigmoids(given: Givens, scores: Vector) -> Vector | None:
    return tuple(map(logistic.sigmoid, scores)) if given.is_softmax else None


@family.part(ask.choice(Givens.options), marks=1)
def decision(given: Givens, probabilities: Vector) -> AnyOf[str]:
    if given.is_softmax:
        return largest(given.classes, probabilities)
    return largest(given.classes, (1 - probabilities[0], probabilities[0]))


@family.step()
def losses(given: Givens, probabilities: Vector) -> Vector:
    return tuple(logistic.cross_entropy(p, y) for p, y in given.with_targets(probabilities))


@losses.mistake("You took −ln p whatever the label. Where y = 0, the loss is −ln(1 − p).")
def label_ignored(given: Givens, probabilities: Vector) -> Vector | None:
    return None if given.is_softmax else tuple(-log(p) for p in probabilities)


@losses.mistake("You used the most probable class. The loss looks at the true class.")
def predicted_class_used(given: Givens, probabilities: Vector) -> Vector | None:
    return (-log(max(probabilities, key=float)),) if given.is_softmax else None


@family.step()
def divisor(given: Givens) -> int:
    return len(given.samples) if given.loss == "mean" else 1


@divisor.mistake(lambda given: f"Here the loss is the {given.loss} over the examples.")
def mean_and_sum_confused(given: Givens) -> int:
    return 1 if given.loss == "mean" else len(given.samples)


@family.part(ask.number(low=0, unit=units.NATS), marks=3)
def cross_entropy(losses: Vector, divisor: int) -> Real:
    return divide(sum(losses), divisor)


@cross_entropy.mistake("You used logarithms to base 10. Use the natural logarithm, ln.")
def base_ten(losses: Vector, divisor: int) -> Real:
    # The 10 takes the losses' own kind of number, so that a run in floats stays in floats.
    return divide(sum(losses), divisor) / log(losses[0] * 0 + 10)


@family.step()
def errors(given: Givens, probabilities: Vector) -> Vector:
    """The derivative of each example's loss by its score, for the weights that are trained."""
    return tuple(p - y for p, y in given.with_targets(probabilities))


@errors.mistake("You used y − p. That is the gradient of the log-likelihood, not of the loss.")
def errors_reversed(given: Givens, probabilities: Vector) -> Vector:
    return tuple(y - p for p, y in given.with_targets(probabilities))


@errors.mistake("You kept a factor p(1 − p). With cross-entropy it cancels, and leaves p − y.")
def slope_kept(given: Givens, probabilities: Vector) -> Vector:
    return tuple((p - y) * p * (1 - p) for p, y in given.with_targets(probabilities))


@family.step()
def decay(given: Givens) -> Vector:
    return linalg.scale(given.penalty or 0, (0, *given.trained[1:]))


@decay.mistake("You penalised the bias too. Here the penalty leaves it out.")
def bias_penalised(given: Givens) -> Vector:
    return linalg.scale(given.penalty or 0, given.trained)


@decay.mistake("You left out the gradient of the penalty.")
def penalty_omitted(given: Givens) -> Vector:
    return linalg.scale(0, given.trained)


@family.part(ask.vector(), marks=3)
def gradient(given: Givens, errors: Vector, divisor: int, decay: Vector) -> Vector:
    sums = regression.weighted_sum(given.rows, errors)
    return linalg.add([divide(total, divisor) for total in sums], decay)


declare_descent(family, ask.vector(), lambda given: given.trained)


@family.part(ask.boundary(lambda given: ask.labels("x", len(given.samples[0]))))
def boundary(given: Givens) -> Polynomial | None:
    if given.threshold is None or not any(given.trained[1:]):
        return None
    return _where_score_is(given.trained, logistic.logit(given.threshold))


@boundary.mistake("You set the score to the probability. Set it to the log-odds, ln(p/(1 − p)).")
def score_for_probability(given: Givens) -> Polynomial:
    return _where_score_is(given.trained, given.threshold or 0)


@boundary.mistake("That is where the score is 0, and so where the probability is one half.")
def threshold_ignored(given: Givens) -> Polynomial:
    return _where_score_is(given.trained, 0)


def _where_score_is(weights: Vector, score: Real) -> Polynomial:
    bias, *slopes = weights
    places = range(len(slopes))
    terms = {tuple(int(i == j) for j in places): slopes[i] for i in places}
    return terms | {(0,) * len(slopes): bias - score}
