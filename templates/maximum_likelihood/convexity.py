"""Derivatives, convexity, minimisers and gradient descent for an objective of one variable."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Annotated

from pencilml.generator import AnyOf, Draws, Family, Level, Real, Region, Vector, ask, fields
from pencilml.solvers.convexity import Curve, descent_step
from pencilml.templates.maximum_likelihood._formulas import (
    Function,
    crossings,
    is_bare,
    slope,
)
from pencilml.templates.maximum_likelihood._objectives import FORMS, draw_objective

if TYPE_CHECKING:
    from pencilml.generator.figures import Plot

SHAPES = (
    "Strictly convex",
    "Convex, but not strictly convex",
    "Strictly concave",
    "Neither convex nor concave",
)
SHORT_NAMES = (
    (),
    ("convex but not strictly convex", "convex but not strictly"),
    ("concave",),
    ("neither",),
)
OPTIONS = tuple(
    option._replace(names=(option.text, *names))
    for option, names in zip(ask.lettered(SHAPES), SHORT_NAMES, strict=True)
)
STRICT, WEAK, CONCAVE, NEITHER = "ABCD"
HALF_LINE = tuple(1.007 * 10 ** (k / 24) for k in range(-48, 43))
LINE = (*(-x for x in reversed(HALF_LINE)), *HALF_LINE)
"""Where a student's wrong derivative is searched for changes of sign."""
LARGEST_EXPONENT = 50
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

    @property
    def high(self) -> Real:
        return math.inf

    def cuts(self, curve: Curve) -> Vector:
        return tuple(cut for cut in curve.sign_changes() if float(cut) > self.low)

    def plateaus(self) -> Vector:
        """Where J′ touches 0 and keeps its sign."""
        slopes = self.curve.derivative()
        bends = self.cuts(slopes.derivative())
        sizes = {at: [math.fabs(slopes(float(at) + away)) for away in range(3)] for at in bends}
        return tuple(at for at, (here, *beyond) in sizes.items() if here <= 1e-12 * max(beyond))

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
    start = rng.choice((1, 2, 4) if form in ("logarithm", "reciprocal") else (-2, -1, 1, 2))
    rate = rng.number("0.05", "0.25", "0.05")
    first = rate * FORMS[form](*coefficients).derivative()(float(start))
    rng.require(0.15 < math.fabs(first) < 2.55, "the first step is neither tiny nor wild")
    return Givens(form, coefficients, start, rate, 2 if level == "hard" else 1)


def _differentiated(function: Function) -> Function:
    return function.derivative() if isinstance(function, Curve) else slope(function)


def _recognised(given: Givens, function: Function, right: Curve) -> Function:
    """The right curve if a student typed it, since a search could miss some of its roots."""
    if isinstance(function, Curve):
        return function
    low, high = given.domain()["theta"]
    points = [low + (high - low) * share for share in (0.07, 0.23, 0.41, 0.59, 0.77, 0.97)]
    size = max(math.fabs(right(theta)) for theta in points)
    near = all(math.fabs(function(theta) - right(theta)) <= 0.02 * size + 1e-9 for theta in points)
    return right if near else function


def _slopes(given: Givens, derivative: Function) -> Function:
    return _recognised(given, derivative, given.curve.derivative())


def _bends(given: Givens, second_derivative: Function) -> Function:
    return _recognised(given, second_derivative, given.curve.derivative().derivative())


def _positive(given: Givens, function: Function) -> Region:
    """The pieces of the domain on which the function is above 0, but for single points."""
    if isinstance(function, Curve):
        cuts, last = given.cuts(function), function.ends_positive()
    else:
        grid = HALF_LINE if given.low == 0 else LINE
        cuts, last = crossings(function, grid), function(grid[-1]) > 0
    pieces = list(pairwise((given.low, *cuts, math.inf)))
    return tuple(pieces[(len(pieces) - bool(last)) % 2 :: 2])


@family.part(a_formula)
def derivative(given: Givens) -> Function:
    return given.curve.derivative()


@derivative.mistake("You lost a factor: θⁿ gives nθⁿ⁻¹, and exp(kθ) gives k exp(kθ).")
def factor_lost(given: Givens) -> Function:
    curve = given.curve
    scaled = tuple((c / abs(p), p) for c, p in curve.powers)
    return replace(replace(curve, powers=scaled).derivative(), exponential=curve.exponential)


@family.part(a_formula)
def second_derivative(derivative: Function) -> Function:
    return _differentiated(derivative)


@second_derivative.mistake("You lost a minus sign: the derivative of 1/θ is -1/θ².")
def sign_lost(given: Givens) -> Function:
    first = given.curve.derivative()
    powers = tuple((-c if p == -1 else c, p) for c, p in first.powers)
    return replace(first, powers=powers).derivative()


def _shape(given: Givens, second_derivative: Function) -> str:
    second = _bends(given, second_derivative)
    if isinstance(second, Curve) and not second.powers and not second.exponential[0]:
        return WEAK
    if not (convex := _positive(given, second)):
        return CONCAVE
    return STRICT if convex == ((given.low, math.inf),) else NEITHER


@family.part(ask.choice(OPTIONS), marks=1)
def shape(given: Givens, second_derivative: Function) -> str:
    return _shape(given, second_derivative)


@shape.mistake("You have the signs the wrong way round. A convex function has J″ ≥ 0.")
def signs_reversed(given: Givens, second_derivative: Function) -> str | None:
    return {STRICT: CONCAVE, CONCAVE: STRICT}.get(_shape(given, second_derivative))


@shape.mistake("J″ is 0 only at a single point. That leaves no straight piece, so J is strict.")
def single_zero(given: Givens) -> str | None:
    a, b, c = given.coefficients
    return WEAK if given.form == "quartic" and a > 0 and 3 * b * b == 8 * a * c else None


@family.part(ask.interval())
def convex_region(given: Givens, second_derivative: Function) -> AnyOf[Region] | None:
    if given.is_quadratic:
        return None
    region = _positive(given, _bends(given, second_derivative))
    if given.low == 0 and region and region[0][0] == 0:
        # The bound θ > 0 may go without saying.
        return AnyOf((region, ((-math.inf, region[0][1]), *region[1:])))
    return AnyOf((region,))


@convex_region.mistake("That is where J rises. Convexity depends on the sign of J″, not of J′.")
def where_rising(given: Givens, derivative: Function) -> Region:
    return _positive(given, _slopes(given, derivative))


def _minimisers(given: Givens, derivative: Function) -> Vector:
    return tuple(low for low, _ in _positive(given, derivative) if float(low) > given.low)


@family.part(ask.set_of())
def minimisers(given: Givens, derivative: Function) -> Vector:
    return _minimisers(given, _slopes(given, derivative))


@minimisers.mistake("You included a maximum. At a minimum, J′ goes from negative to positive.")
def maximum_included(given: Givens, derivative: Function) -> Vector:
    ends = (end for piece in _positive(given, _slopes(given, derivative)) for end in piece)
    return tuple(end for end in ends if given.low < float(end) < math.inf)


@minimisers.mistake("You included a point where J′ is 0 but keeps its sign. That is no minimum.")
def plateau_included(given: Givens) -> Vector | None:
    plateaus = given.plateaus()
    return (*plateaus, *_minimisers(given, given.curve.derivative())) if plateaus else None


@family.step()
def stride(given: Givens) -> Real | None:
    return given.rate


@stride.mistake("You stepped uphill. Descent subtracts the rate times the derivative.")
def ascent(given: Givens) -> Real | None:
    return given.rate and -given.rate


@family.part(ask.number(), each=lambda given: given.steps)
def step(given: Givens, derivative: Function, stride: Real, step: Vector) -> Real:
    theta = step[-1] if step else given.start or 0
    return descent_step(theta, derivative(theta), stride)


@family.figure
def graph(given: Givens, minimisers: Vector) -> "Plot | None":
    from pencilml.generator.figures import Plot

    curve = given.curve
    slopes = curve.derivative()
    turns = (*given.cuts(slopes), *given.cuts(slopes.derivative()))
    marked = [float(x) for x in turns] or [1.0 if given.low == 0 else 0.0]
    left, right = min(marked), max(marked)
    room = max(1.0, (right - left) / 3) if len(marked) == 1 else (right - left) / 3
    span = (left / 2, 2 * right + 1) if given.low == 0 else (left - room, right + room)
    if not 1e-3 < span[1] - span[0] < 1e3:
        return None
    alt = "The graph of J, with a dot at each local minimum that it has."
    plot = Plot(alt, x_label="θ", y_label="J(θ)", x_range=span, size=(260, 150))
    return plot.curve(curve).points([(x, curve(float(x))) for x in minimisers])
