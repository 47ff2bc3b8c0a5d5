"""The derivative of a loss through one unit, as a formula, link by link."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from pencilml.generator import Draws, Family, Level, Real, Vector, ask, fields, read_stories
from pencilml.solvers.differentiable import ACTIVATIONS, LOSSES
from pencilml.templates._steps import declare_story

Formula = Callable[[Real], Real]
STORIES = read_stories(__file__)
POSITIVE = ("exp", "softplus", "sigmoid")
IN_W = ask.formula(["w"], {"w": (-0.6, 0.6)})


@dataclass(frozen=True, kw_only=True)
class Givens:
    x: Annotated[Real, fields.number(-10, 10), "The input."]
    bias: Annotated[Real, fields.number(-5, 5), "b in z = wx + b."]
    activation: Annotated[str, fields.one_of(ACTIVATIONS), "f in p = v f(z)."]
    scale: Annotated[Real | None, fields.positive(), "v, if it is not 1."] = None
    loss: Annotated[str, fields.one_of(LOSSES), "Of the prediction p."]
    target: Annotated[Real, fields.number(), "y."]
    penalty: Annotated[Real | None, fields.positive(), "λ, to add λw² to the loss."] = None
    weight: Annotated[Real, fields.number(-1, 1), "The w at which the derivative is asked."]
    rate: Annotated[Real | None, fields.positive(), "With scale: asks for a step in w and v."] = (
        None
    )
    story: Annotated[str | None, fields.one_of(STORIES), "The setting of the text."] = None

    def check(self) -> None:
        fields.require(self.x != 0, "x", "must not be 0")
        fields.require(bool(self.scale or not self.rate), "rate", "needs scale")
        if self.loss == "cross-entropy":
            fits = self.activation == "sigmoid" and not self.scale and 0 <= self.target <= 1
            fields.require(fits, "loss", "needs a sigmoid, no scale and a target from 0 to 1")
        fits = self.loss != "poisson" or self.activation in POSITIVE
        fields.require(fits, "loss", f"needs one of the activations {', '.join(POSITIVE)}")

    def z(self, w: Real) -> Real:
        return w * self.x + self.bias

    def p(self, w: Real) -> Real:
        return (self.scale or 1) * ACTIVATIONS[self.activation].value(self.z(w))


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    activation = rng.choice(("square", "cube") if level == "easy" else POSITIVE)
    loss = rng.choice(("squared", "half-squared"))
    if level == "standard":
        loss = "cross-entropy" if activation == "sigmoid" else "poisson"
    return Givens(
        x=rng.choice((-3, -2, 2, 3, 4)),
        bias=rng.choice((-2, -1, 1, 2)),
        activation=activation,
        scale=None if loss == "cross-entropy" else rng.integer(2, 6),
        loss=loss,
        target=rng.integer(0, 1) if loss == "cross-entropy" else rng.integer(2, 9),
        penalty=None if level == "easy" else rng.number(1, 5, "0.5"),
        weight=Fraction(
            rng.choice(("-0.5", "0.5") if level == "easy" else ("-0.4", "-0.2", "0.2", "0.4"))
        ),
        rate=Fraction(rng.choice(("0.01", "0.02", "0.05"))) if level == "hard" else None,
        story=rng.choice(STORIES),
    )


declare_story(family, STORIES)


@family.part(ask.formula(["p"], {"p": (0.1, 0.9)}))
def loss_slope(loss: str, target: Real) -> Formula:
    return lambda p: LOSSES[loss].slope(p, target)


loss_slope.wrong("sign-reversed", lambda loss, target: lambda p: -LOSSES[loss].slope(p, target))
loss_slope.wrong("two-dropped", loss="half-squared", when=lambda loss: loss == "squared")


@family.part(ask.formula(["z"], {"z": (-2, 2)}))
def unit_slope(activation: str, scale: Real = 1) -> Formula:
    return lambda z: scale * ACTIVATIONS[activation].slope(z)


unit_slope.wrong("scale-dropped", scale=1)


@family.part(IN_W, marks=1)
def penalty_slope(penalty: Real) -> Formula:
    return lambda w: 2 * penalty * w


@family.step()
def through(given: Givens, loss_slope: Formula, unit_slope: Formula, x: Real) -> Formula:
    return lambda w: loss_slope(given.p(w)) * unit_slope(given.z(w)) * x


@through.mistake()
def input_forgotten(given: Givens, loss_slope: Formula, unit_slope: Formula) -> Formula:
    return lambda w: loss_slope(given.p(w)) * unit_slope(given.z(w))


through.wrong("activation-skipped", unit_slope=lambda given: lambda z: given.scale or 1)


@family.part(IN_W, marks=3)
def derivative(through: Formula, penalty_slope: Formula = lambda w: 0) -> Formula:
    return lambda w: through(w) + penalty_slope(w)


derivative.wrong("penalty-forgotten", through)


@family.part(ask.number())
def gradient(derivative: Formula, weight: Real) -> Real:
    return derivative(weight)


@family.part(ask.number(), marks=3, when="rate")
def scale_gradient(given: Givens, loss_slope: Formula, weight: Real, scale: Real) -> Real:
    return loss_slope(given.p(weight)) * given.p(weight) / scale


scale_gradient.wrong(
    "prediction-for-activation",
    lambda given, loss_slope, weight: loss_slope(given.p(weight)) * given.p(weight),
    when="rate",
)


@family.part(ask.vector(entries=[("w",), ("v",)]))
def step(given: Givens, rate: Real, gradient: Real, scale_gradient: Real) -> Vector:
    return given.weight - rate * gradient, (given.scale or 1) - rate * scale_gradient


step.wrong("ascent", rate=lambda rate: -rate)


@family.rule("the penalty is too large to hide in the tolerance")
def penalty_shows(through: Formula, penalty_slope: Formula) -> bool:
    return all(100 * penalty_slope(w) ** 2 > through(w) ** 2 for w in (-0.5, 0.5))


@family.rule("no factor or term of the derivative cancels")
def steady(given: Givens, through: Formula, gradient: Real, weight: Real) -> bool:
    p = float(given.p(weight))
    return abs(p - given.target) > abs(p) / 4 and gradient**2 > through(weight) ** 2 / 4
