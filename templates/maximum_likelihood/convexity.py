"""Derivatives, convexity, minimisers and gradient descent for an objective of one variable."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain
from typing import Annotated

from pencilml.generator import AnyOf, Draws, Family, Level, Real, Region, Vector, ask, fields
from pencilml.generator.figures import Plot
from pencilml.solvers.convexity import Curve, descent_step
from pencilml.templates.maximum_likelihood._formulas import Function, is_bare, slope
from pencilml.templates.maximum_likelihood._objectives import FORMS, draw_objective
from pencilml.templates.maximum_likelihood._signs import cuts, plateaus, positive, recognised

SHAPES = {
    "Strictly convex": (),
    "Convex, but not strictly convex": (
        "convex but not strictly convex",
        "convex but not strictly",
    ),
    "Strictly concave": ("concave",),
    "Neither convex nor concave": ("neither",),
}
OPTIONS = tuple(o._replace(names=(o.text, *SHAPES[o.text])) for o in ask.lettered(SHAPES))
STRICT, WEAK, CONCAVE, NEITHER = "ABCD"
LARGEST_EXPONENT = 50
RATES = tuple(Fraction(percent, 100) for percent in (1, 2, 5, 10, 15, 20, 25))
bounded = fields.number(-1000, 1000)


@dataclass(frozen=True)
class Givens:
    form: Annotated[
        str,
        fields.one_of(FORMS),
        "cubic: aθ³ + bθ² + cθ. quartic: aθ⁴ + bθ³ + cθ². logarithm: aθ² + bθ + c ln θ. "
        "reciprocal: aθ + b ln θ + c/θ. exponential: a exp(bθ) + cθ.",
    ]
    coefficients: Annotated[Vector, fields.list_of(bounded, 3, 3), "The values of a, b and c."]
    start: Annotated[Real | None, bounded, "Where gradient descent starts."] = None
    rate: Annotated[Real | None, fields.positive(), "Its learning rate."] = None
    steps: Annotated[int, fields.whole(1, 2), "How many of its steps are asked."] = 1

    def check(self) -> None:
        if self.form == "exponential":
            fits = 0 < math.fabs(self.coefficients[1]) <= 10
            fields.require(fits, "coefficients", "needs a b from -10 to 10 that is not 0")
        varies = any(self.coefficients[:: 2 if self.form == "exponential" else 1])
        fields.require(varies, "coefficients", "make J constant")
        paired = (self.start is None) == (self.rate is None)
        fields.require(paired, "rate", "and 'start' go together. Give both or neither.")
        if self.start is not None and self.rate:
            self._check_point(self.start, "start", "is")
            after = descent_step(self.start, self.curve.derivative()(float(self.start)), self.rate)
            if self.steps > 1 or self.low == 0:
                self._check_point(after, "rate", "makes the first step land")

    def _check_point(self, theta: Real, field: str, verb: str) -> None:
        fields.require(theta > self.low + 1e-12, field, f"{verb} outside the domain θ > 0")
        fits = (
            self.form != "exponential"
            or math.fabs(self.coefficients[1] * theta) <= LARGEST_EXPONENT
        )
        fields.require(fits, field, f"{verb} where the exponent is over {LARGEST_EXPONENT} in size")

    @property
    def curve(self) -> Curve:
        return FORMS[self.form](*self.coefficients)

    @property
    def low(self) -> Real:
        """The open lower end of the domain."""
        return 0 if self.form in ("logarithm", "reciprocal") else -math.inf

    def cuts(self, curve: Curve) -> Vector:
        return cuts(curve, self.low)

    def plateaus(self, curve: Curve) -> Vector:
        return plateaus(curve, self.low)

    @property
    def is_quadratic(self) -> bool:
        """At most, so that J″ is a constant."""
        curve = self.curve
        low_powers = all(0 <= p <= 2 for c, p in curve.powers if c)
        return low_powers and not curve.logarithm and not curve.exponential[0]

    def domain(self) -> dict[str, tuple[float, float]]:
        return {"theta": (0.2, 3) if self.low == 0 else (-1.5, 1.5)}


family = Family(Givens)
a_formula = ask.formula(["theta"], Givens.domain, trivial=is_bare)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    form, coefficients = draw_objective(rng, level)
    start = rng.choice((1, 2, 4, 5) if form in ("logarithm", "reciprocal") else (-2, -1, 1, 2))
    steepness = math.fabs(FORMS[form](*coefficients).derivative()(float(start)))
    rates = [rate for rate in RATES if 0.155 < rate * steepness < 2.555]
    rng.require(bool(rates), "the first step is neither tiny nor wild")
    return Givens(form, coefficients, start, rng.choice(rates), 2 if level == "hard" else 1)


@family.part(a_formula)
def derivative(curve: Curve) -> Function:
    return curve.derivative()


@derivative.mistake()
def factor_lost(curve: Curve) -> Function:
    scaled = tuple((c / abs(p), p) for c, p in curve.powers)
    return replace(replace(curve, powers=scaled).derivative(), exponential=curve.exponential)


@family.part(a_formula)
def second_derivative(derivative: Function) -> Function:
    return derivative.derivative() if isinstance(derivative, Curve) else slope(derivative)


@second_derivative.mistake()
def sign_lost(curve: Curve) -> Function:
    first = curve.derivative()
    return replace(
        first, powers=tuple((-c if p == -1 else c, p) for c, p in first.powers)
    ).derivative()


@family.step()
def rising(given: Givens, curve: Curve, derivative: Function) -> Region:
    slopes = recognised(derivative, curve.derivative(), given.domain()["theta"])
    return positive(slopes, given.low)


@family.step()
def bends(given: Givens, curve: Curve, second_derivative: Function) -> Function:
    return recognised(second_derivative, curve.derivative().derivative(), given.domain()["theta"])


def _shape(bends: Function, low: Real) -> str:
    if isinstance(bends, Curve) and not bends.powers and not bends.exponential[0]:
        return WEAK
    shapes: dict[Region, str] = {(): CONCAVE, ((low, math.inf),): STRICT}
    return shapes.get(positive(bends, low), NEITHER)


@family.part(ask.choice(OPTIONS), marks=1)
def shape(bends: Function, low: Real) -> str:
    return _shape(bends, low)


@shape.mistake()
def signs_reversed(bends: Function, low: Real) -> str | None:
    return {STRICT: CONCAVE, CONCAVE: STRICT}.get(_shape(bends, low))


@shape.mistake(when=lambda form: form == "quartic")
def single_zero(coefficients: Vector) -> str | None:
    a, b, c = coefficients
    return WEAK if a > 0 and 3 * b * b == 8 * a * c else None


@family.part(ask.interval(), when=lambda is_quadratic: not is_quadratic)
def convex_region(bends: Function, low: Real) -> AnyOf[Region]:
    region = positive(bends, low)
    if low == 0 and region and region[0][0] == 0:
        # The bound θ > 0 may go without saying.
        return AnyOf((region, ((-math.inf, region[0][1]), *region[1:])), restated=True)
    return AnyOf((region,))


convex_region.wrong("where-rising", rising)


def _inside(ends: Iterable[Real], low: Real) -> Vector:
    return tuple(end for end in ends if low < float(end) < math.inf)


@family.part(ask.set_of())
def minimisers(rising: Region, low: Real) -> Vector:
    return _inside((start for start, _ in rising), low)


minimisers.wrong("maximum-included", lambda rising, low: _inside(chain(*rising), low))


@minimisers.mistake()
def plateau_included(curve: Curve, low: Real) -> Vector | None:
    level, pieces = plateaus(curve.derivative(), low), positive(curve.derivative(), low)
    return (*level, *_inside((start for start, _ in pieces), low)) if level else None


family.value("stride", "rate").wrong("ascent", lambda rate: -rate)


@family.part(ask.number(), each=lambda given: given.steps)
def step(start: Real, derivative: Function, stride: Real, step: Vector) -> Real:
    theta = step[-1] if step else start
    return descent_step(theta, derivative(theta), stride)


@family.figure
def graph(curve: Curve, low: Real, minimisers: Vector) -> Plot | None:
    turns = (*cuts(curve.derivative(), low), *cuts(curve.derivative().derivative(), low))
    marked = [float(x) for x in turns] or [1.0 if low == 0 else 0.0]
    left, right = min(marked), max(marked)
    room = (right - left) / 3 if len(marked) > 1 else 1.0
    span = (left / 2, 2 * right + 1) if low == 0 else (left - room, right + room)
    if not 1e-3 < span[1] - span[0] < 1e3:
        return None
    alt = "The graph of J, with a dot at each local minimum that it has."
    plot = Plot(alt, x_label="θ", y_label="J(θ)", x_range=span, size=(260, 150))
    return plot.curve(curve).points([(x, curve(float(x))) for x in minimisers])
