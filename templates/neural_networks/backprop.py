"""The forward and backward pass of a network with one hidden layer and one output."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Annotated

from pencilml.generator import Draws, Family, Level, Matrix, Real, Vector, ask, fields, is_short
from pencilml.generator.figures import Diagram, layered_diagram
from pencilml.solvers import linalg, logistic, network
from pencilml.templates._descent import declare_descent
from pencilml.templates._units import NATS

MOST_UNITS = 4
WHOLE = (-4, -3, -2, -1, 1, 2, 3, 4)
LARGEST_SCORE = 10
"""Beyond this, four figures cannot tell a sigmoid from 1."""


@dataclass(frozen=True, kw_only=True)
class Givens:
    x: Annotated[Vector, fields.point(MOST_UNITS), "The input."]
    target: Annotated[Real, fields.number(), "The target y: 0 or 1 for cross-entropy."]
    hidden_weights: Annotated[
        Matrix, fields.points(1, MOST_UNITS, MOST_UNITS), "A row of weights per hidden unit."
    ]
    hidden_biases: Annotated[Vector, fields.point(MOST_UNITS), "The bias of each hidden unit."]
    output_weights: Annotated[Vector, fields.point(MOST_UNITS), "A weight per hidden unit."]
    output_bias: Annotated[Real, fields.number(), "The bias of the output."]
    activation: Annotated[str, fields.one_of(("relu", "sigmoid")), "Of the hidden units."] = "relu"
    loss: Annotated[
        str,
        fields.one_of(("squared", "cross-entropy")),
        "Half the squared error of a linear output, or the cross-entropy of a sigmoid output.",
    ] = "squared"
    rate: Annotated[Real | None, fields.positive(), "The learning rate of a step."] = None

    def check(self) -> None:
        units = {"hidden_biases": "hidden unit", "output_weights": "hidden unit"}
        fields.require_sizes(self, x="input", hidden_weights="hidden unit, input", **units)
        limit = f"must keep the input of a sigmoid from -{LARGEST_SCORE} to {LARGEST_SCORE}"
        if self.activation == "sigmoid":
            fields.require(
                max(map(math.fabs, self.inputs())) <= LARGEST_SCORE, "hidden_weights", limit
            )
        if not self.squared:
            fields.require(self.target in (0, 1), "target", "must be 0 or 1 for cross-entropy")
            fields.require(abs(self.rough_score()) <= LARGEST_SCORE, "output_weights", limit)

    @property
    def squared(self) -> bool:
        return self.loss == "squared"

    def inputs(self) -> Vector:
        return network.layer(self.hidden_weights, self.hidden_biases, self.x)

    def rough_score(self) -> float:
        hidden = self.activate(tuple(map(float, self.inputs())))
        return float(linalg.dot(self.output_weights, hidden) + self.output_bias)

    def activate(self, inputs: Vector) -> Vector:
        return tuple(map(network.relu if self.activation == "relu" else logistic.sigmoid, inputs))


family = Family(Givens, short_is_exact=True)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    hard, units = level == "hard", 3 if level == "standard" else 2
    unit = Fraction(1, {"easy": 1, "standard": 2, "hard": 5}[level])
    x = rng.sample(WHOLE, 2)
    # One ReLU is off, so that every problem with them shows a gradient being blocked.
    signs = rng.shuffled((-1, 1, 1)[:units])
    rows = [_hidden_unit(rng, x, sign, 12 if hard else 9) for sign in signs]
    given = Givens(
        x=x,
        target=rng.integer(0, 1),
        hidden_weights=tuple(linalg.scale(unit, row[1:]) for row in rows),
        hidden_biases=linalg.scale(unit, linalg.column(rows, 0)),
        output_weights=linalg.scale(1 if hard else unit, rng.sample(WHOLE, units)),
        output_bias=unit * rng.choice(WHOLE),
        activation="sigmoid" if hard else "relu",
        loss="cross-entropy" if hard else "squared",
        rate=None if level == "easy" else rng.choice((0.4, 0.5) if hard else (0.1, 0.2)),
    )
    z = given.rough_score()
    if hard:
        rng.require(0.1 < abs(z) <= 2, "the output is neither certain nor one half")
        return given
    return replace(given, target=round(z) + rng.choice((-1, 1)) * rng.integer(2, 8))


def _hidden_unit(rng: Draws, x: Vector, sign: int, reach: int) -> Vector:
    """A bias and weights, in whole numbers, whose pre-activation is small and has this sign."""
    while True:
        row = tuple(rng.choice(WHOLE) for _ in range(len(x) + 1))
        if 0 < sign * linalg.dot(row, (1, *x)) <= reach:
            return row


@family.part(ask.vector())
def preactivations(given: Givens) -> Vector:
    return given.inputs()


preactivations.wrong("biases-omitted", lambda hidden_weights, x: linalg.apply(hidden_weights, x))
preactivations.wrong(
    "weights-transposed",
    hidden_weights=lambda hidden_weights: linalg.transpose(hidden_weights),
    when=lambda x, hidden_weights: len(x) == len(hidden_weights),
)


@family.part(ask.vector(), marks=1)
def hidden(given: Givens, preactivations: Vector) -> Vector:
    return given.activate(preactivations)


hidden.wrong("activation-omitted", preactivations)


@family.step()
def score(output_weights: Vector, output_bias: Real, hidden: Vector) -> Real:
    return linalg.dot(output_weights, hidden) + output_bias


score.wrong("output-bias-omitted", output_bias=0)


@family.part(ask.number())
def output(score: Real, squared: bool) -> Real:
    return score if squared else logistic.sigmoid(score)


@family.part(ask.number(low=0, unit=lambda given: () if given.squared else NATS))
def loss(output: Real, target: Real, squared: bool) -> Real:
    return (output - target) ** 2 / 2 if squared else logistic.cross_entropy(output, target)


loss.wrong("half-omitted", lambda output, target: (output - target) ** 2, when="squared")
loss.wrong("wrong-class", target=lambda target: 1 - target, when=lambda squared: not squared)

# ∂L/∂z has this one form for both losses.
delta = family.value("delta", lambda output, target: output - target)
delta.wrong("error-reversed", lambda output, target: target - output)
delta.wrong("two-kept", lambda output, target: 2 * (output - target), when="squared")


@delta.mistake(when=lambda squared: not squared)
def output_slope_kept(output: Real, target: Real) -> Real:
    return (output - target) * network.sigmoid_slope(output)


@family.part(ask.vector())
def output_gradient(delta: Real, hidden: Vector) -> Vector:
    return linalg.scale(delta, hidden)


output_gradient.wrong("preactivations-used", hidden=preactivations)


@family.step()
def slopes(activation: str, preactivations: Vector, hidden: Vector) -> Vector:
    if activation == "relu":
        return tuple(map(network.relu_slope, preactivations))
    return tuple(map(network.sigmoid_slope, hidden))


slopes.wrong("slope-omitted", lambda hidden: (1,) * len(hidden))
slopes.wrong("activation-for-slope", hidden)


@family.part(ask.vector(), marks=3)
def hidden_deltas(output_weights: Vector, delta: Real, slopes: Vector) -> Vector:
    return network.backward([output_weights], [delta], slopes)


hidden_deltas.wrong("output-weights-omitted", lambda delta, slopes: linalg.scale(delta, slopes))


@family.part(ask.matrix())
def gradient(x: Vector, hidden_deltas: Vector) -> Matrix:
    return network.weight_gradient(hidden_deltas, x)


@gradient.mistake()
def weights_for_inputs(hidden_weights: Matrix, hidden_deltas: Vector) -> Matrix:
    return tuple(map(linalg.scale, hidden_deltas, hidden_weights))


declare_descent(family, ask.matrix(), lambda given: given.hidden_weights)


@family.figure
def layers(given: Givens) -> Diagram:
    def names(letter: str, count: int) -> list[str]:
        return [letter + digit for digit in "₁₂₃₄"[:count]]

    inputs, units = len(given.x), len(given.hidden_weights)
    labels = None
    tables = linalg.transpose(given.hidden_weights), linalg.transpose([given.output_weights])
    # Labels must be exact, and have room.
    if inputs * units <= 6 and all(is_short(table) for table in tables):
        labels = [[[f"{w:g}".replace("-", "−") for w in row] for row in table] for table in tables]
    return layered_diagram(
        f"A fully connected {inputs}-{units}-1 network, without its biases",
        [names("x", inputs), names("h", units), ["ŷ"]],
        labels,
        headings=("input", "ReLU" if given.activation == "relu" else "sigmoid", "output"),
    )
