"""A family to start from. Each function is a step, and its parameters name what it needs."""

from dataclasses import dataclass
from typing import Annotated

from pencilml.generator import Draws, Family, Level, Real, ask, fields


@dataclass(frozen=True)
class Givens:
    x: Annotated[Real, fields.number(), "The input."]
    y: Annotated[Real, fields.number(), "The target."]
    w: Annotated[Real, fields.number(), "The weight."]
    b: Annotated[Real, fields.number(), "The bias."]


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    return Givens(
        x=rng.number(2, 6), y=rng.number(-5, 5), w=rng.number("1.5", 4, "0.5"), b=rng.number(-3, 3)
    )


@family.part(ask.number())
def prediction(given: Givens) -> Real:
    return given.w * given.x + given.b


@prediction.mistake("You left out the bias.")
def no_bias(given: Givens) -> Real:
    return given.w * given.x


# This part asks for `prediction`, so it follows through from a wrong one.
@family.part(ask.number(low=0), marks=3)
def loss(given: Givens, prediction: Real) -> Real:
    return (prediction - given.y) ** 2 / 2


@loss.mistake("You left out the factor of one half.")
def not_halved(given: Givens, prediction: Real) -> Real:
    return (prediction - given.y) ** 2
