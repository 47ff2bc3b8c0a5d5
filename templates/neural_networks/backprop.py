"""The forward and backward pass of a network with one hidden layer and one output."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated

from pencilml.generator import Draws, Family, Level, Matrix, Real, Vector, ask, fields, is_short
from pencilml.solvers import linalg, logistic, network
from pencilml.solvers.exact import divide
from pencilml.templates._descent import declare_descent

if TYPE_CHECKING:
    from pencilml.generator.figures import Diagram

MOST_UNITS = 4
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
        fields.require(
            len(self.hidden_weights[0]) == len(self.x),
            "hidden_weights",
            f"must have a row per hidden unit, each of length {len(self.x)} like x",
        )
        for name in ("hidden_biases", "output_weights"):
            fits = len(getattr(self, name)) == len(self.hidden_weights)
            fields.require(fits, name, "must have one entry per row of hidden_weights")
        limit = f"must keep the input of a sigmoid from -{LARGEST_SCORE} to {LARGEST_SCORE}"
        if self.activation == "sigmoid":
            fields.require(
                all(-LARGEST_SCORE <= a <= LARGEST_SCORE for a in self.inputs()),
                "hidden_weights",
                limit,
            )
        if self.loss == "cross-entropy":
            fields.require(self.target in (0, 1), "target", "must be 0 or 1 for cross-entropy")
            hidden = self.activate(tuple(map(float, self.inputs())))
            score = linalg.dot(self.output_weights, hidden) + self.output_bias
            fields.require(-LARGEST_SCORE <= score <= LARGEST_SCORE, "output_weights", limit)

    def inputs(self) -> Vector:
        return network.layer(self.hidden_weights, self.hidden_biases, self.x)

    def activate(self, inputs: Vector) -> Vector:
        return tuple(map(network.relu if self.activation == "relu" else logistic.sigmoid, inputs))


family = Family(Givens, short_is_exact=True)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    smooth = level == "hard" and rng.chance()
    classifies = level == "hard" and not smooth
    units = 2 if level == "easy" or smooth else 3
    unit = Fraction(1, 1 if level == "easy" else 2)
    x = rng.sample((-2, -1, 1, 2, 3), 2)
    # One ReLU is off, so that every problem shows a gradient being blocked.
    signs = rng.shuffled((-1, 1, 1)[:units])
    rows = [_hidden_unit(rng, x, sign, 3 if smooth else 5) for sign in signs]
    weights = linalg.scale(unit, rng.sample((-3, -2, -1, 1, 2, 3), units))
    given = Givens(
        x=x,
        target=rng.integer(0, 1),
        hidden_weights=tuple(linalg.scale(unit, row[1:]) for row in rows),
        hidden_biases=linalg.scale(unit, linalg.column(rows, 0)),
        output_weights=weights,
        output_bias=unit * rng.choice((-2, -1, 1, 2)),
        activation="sigmoid" if smooth else "relu",
        loss="cross-entropy" if classifies else "squared",
        rate=None if level == "easy" else rng.number("0.1", "0.2", "0.1"),
    )
    z = linalg.dot(weights, given.activate(tuple(map(float, given.inputs())))) + given.output_bias
    if classifies:
        rng.require(z != 0 and -2 <= z <= 2, "the output is neither certain nor one half")
        return given
    return replace(given, target=round(z) + rng.choice((-3, -2, 2, 3)))


def _hidden_unit(rng: Draws, x: Vector, sign: int, reach: int) -> Vector:
    """A bias and weights, in whole numbers, whose pre-activation is small and has this sign."""
    while True:
        row = tuple(rng.choice((-3, -2, -1, 1, 2, 3)) for _ in range(len(x) + 1))
        if 0 < sign * linalg.dot(row, (1, *x)) <= reach:
            return row


@family.part(ask.vector())
def preactivations(given: Givens) -> Vector:
    return given.inputs()


@preactivations.mistake("You left out the biases of the hidden units.")
def biases_omitted(given: Givens) -> Vector:
    return linalg.apply(given.hidden_weights, given.x)


@preactivations.mistake("You read W by columns. Each row holds the weights into one hidden unit.")
def weights_transposed(given: Givens) -> Vector | None:
    if len(given.x) != len(given.hidden_weights):
        return None
    return network.layer(linalg.transpose(given.hidden_weights), given.hidden_biases, given.x)


@family.part(ask.vector(), marks=1)
def hidden(given: Givens, preactivations: Vector) -> Vector:
    return given.activate(preactivations)


@hidden.mistake("You did not apply the activation function.")
def activation_omitted(preactivations: Vector) -> Vector:
    return preactivations


@family.step()
def score(given: Givens, hidden: Vector) -> Real:
    return linalg.dot(given.output_weights, hidden) + given.output_bias


@score.mistake("You left out the bias of the output unit.")
def output_bias_omitted(given: Givens, hidden: Vector) -> Real:
    return linalg.dot(given.output_weights, hidden)


@family.part(ask.number())
def output(given: Givens, score: Real) -> Real:
    return score if given.loss == "squared" else logistic.sigmoid(score)


@family.part(ask.number(low=0))
def loss(given: Givens, output: Real) -> Real:
    if given.loss == "squared":
        return divide((output - given.target) ** 2, 2)
    return logistic.cross_entropy(output, given.target)


@loss.mistake("You left out the half in front of the squared error.")
def half_omitted(given: Givens, output: Real) -> Real | None:
    return (output - given.target) ** 2 if given.loss == "squared" else None


@loss.mistake("You used the probability of the wrong class. Take that of the true one.")
def wrong_class(given: Givens, output: Real) -> Real | None:
    return None if given.loss == "squared" else logistic.cross_entropy(output, 1 - given.target)


@family.step()
def delta(given: Givens, output: Real) -> Real:
    """∂L/∂z, which has this one form for both losses."""
    return output - given.target


@delta.mistake("The sign is reversed: the derivative of the loss by z is ŷ − y, not y − ŷ.")
def error_reversed(given: Givens, output: Real) -> Real:
    return given.target - output


@delta.mistake("Your gradient is doubled. The 2 from the square cancels the half in the loss.")
def two_kept(given: Givens, output: Real) -> Real | None:
    return 2 * (output - given.target) if given.loss == "squared" else None


@delta.mistake("You kept a factor ŷ(1 − ŷ). With cross-entropy it cancels, and leaves ŷ − y.")
def output_slope_kept(given: Givens, output: Real) -> Real | None:
    if given.loss == "squared":
        return None
    return (output - given.target) * network.sigmoid_slope(output)


@family.part(ask.vector())
def output_gradient(delta: Real, hidden: Vector) -> Vector:
    return linalg.scale(delta, hidden)


@output_gradient.mistake("You multiplied by the pre-activations. Each v multiplies an h.")
def preactivations_used(delta: Real, preactivations: Vector) -> Vector:
    return linalg.scale(delta, preactivations)


@family.step()
def slopes(given: Givens, preactivations: Vector, hidden: Vector) -> Vector:
    if given.activation == "relu":
        return tuple(map(network.relu_slope, preactivations))
    return tuple(map(network.sigmoid_slope, hidden))


@slopes.mistake("You left out the slope of the activation function on the way back.")
def slope_omitted(hidden: Vector) -> Vector:
    return (1,) * len(hidden)


@slopes.mistake("You multiplied by the activation itself, rather than by its slope.")
def activation_for_slope(hidden: Vector) -> Vector:
    return hidden


@family.part(ask.vector(), marks=3)
def hidden_deltas(given: Givens, delta: Real, slopes: Vector) -> Vector:
    return network.backward([given.output_weights], [delta], slopes)


@hidden_deltas.mistake("The error reaches a hidden unit through its output weight. Include that.")
def output_weights_omitted(delta: Real, slopes: Vector) -> Vector:
    return linalg.scale(delta, slopes)


@family.part(ask.matrix())
def gradient(given: Givens, hidden_deltas: Vector) -> Matrix:
    return network.weight_gradient(hidden_deltas, given.x)


@gradient.mistake("You multiplied by the weights. A weight's gradient uses the input it carries.")
def weights_for_inputs(given: Givens, hidden_deltas: Vector) -> Matrix:
    return tuple(map(linalg.scale, hidden_deltas, given.hidden_weights))


declare_descent(family, ask.matrix(), lambda given: given.hidden_weights)


@family.figure
def layers(given: Givens) -> "Diagram":
    from pencilml.generator.figures import layered_diagram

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
