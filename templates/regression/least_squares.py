"""Least squares by the normal equations, with residuals, ridge and a gradient step."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, NamedTuple

from pencilml.generator import AnyOf, Draws, Family, Level, Matrix, Real, Vector, ask, fields
from pencilml.solvers import linalg, regression
from pencilml.solvers.exact import divide
from pencilml.templates import _units as units
from pencilml.templates._descent import declare_descent

if TYPE_CHECKING:
    from pencilml.generator.figures import Plot


class Story(NamedTuple):
    items: str
    feature: str
    target: str
    rising: bool
    unit: units.Unit
    """Of the target."""


STORIES = {
    "revision": Story("students", "hours of revision", "mark in a test", True, units.MARKS),
    "seedlings": Story(
        "seedlings", "grams of fertiliser", "height in centimetres", True, units.CENTIMETRES
    ),
    "deliveries": Story(
        "deliveries", "number of stops on the way", "time taken in minutes", True, units.MINUTES
    ),
    "bicycles": Story(
        "used bicycles", "age in years", "price in tens of pounds", False, units.TENS_OF_POUNDS
    ),
    "batteries": Story("batteries", "days in use", "hours of charge left", False, units.HOURS),
}
UNIT, SQUARED = units.of_story(STORIES), units.of_story(STORIES, 2)
LOSSES = ("sum", "half-sum", "mean", "half-mean")


@dataclass(frozen=True, kw_only=True)
class Givens:
    samples: Annotated[Matrix, fields.points(2, 20, 3), "The features of each example."]
    targets: Annotated[Vector, fields.list_of(fields.number(), 2, 20), "The y of each example."]
    x: Annotated[Vector | None, fields.point(3), "A point at which to predict."] = None
    penalty: Annotated[Real | None, fields.positive(), "The λ of a ridge fit."] = None
    penalise_intercept: Annotated[bool, fields.flag(), "Whether ridge shrinks w0 too."] = False
    start: Annotated[
        Vector | None, fields.point(4), "The weights, w0 first, at which to find the gradient."
    ] = None
    loss: Annotated[str, fields.one_of(LOSSES), "How that loss combines squared errors."] = "sum"
    rate: Annotated[Real | None, fields.positive(), "The learning rate of a step."] = None
    story: Annotated[str | None, fields.one_of(STORIES), "A setting, for one feature."] = None

    def check(self) -> None:
        size = len(self.samples[0])
        fields.require(
            len(self.targets) == len(self.samples), "targets", "must have one entry per sample"
        )
        fields.require(
            linalg.determinant(regression.gram(self.rows)) != 0,
            "samples",
            "must fix one best fit, but a feature is constant or follows from the others, "
            "or there are fewer samples than weights",
        )
        fields.require(not self.x or len(self.x) == size, "x", f"must have a length of {size}")
        fields.require(
            not self.start or len(self.start) == size + 1,
            "start",
            f"must have a length of {size + 1}: the intercept, then a weight per feature",
        )
        fields.require(bool(self.start) or not self.rate, "start", "is needed with a rate")
        fields.require(not self.story or size == 1, "story", "needs samples with one feature")

    @property
    def rows(self) -> Matrix:
        return regression.design(self.samples)

    @property
    def setting(self) -> Story | None:
        return STORIES.get(self.story or "")

    def weight_names(self) -> list[tuple[str, ...]]:
        size = len(self.samples[0])
        slopes = [(name,) for name in ask.labels("w", size)] if size > 1 else [("w1", "slope")]
        return [("w0", "intercept", "bias"), *slopes]

    def loss_gradient(self, sums: Vector) -> Vector:
        """The gradient of the stated loss, from that of half the sum of squares."""
        top = 1 if "half" in self.loss else 2
        return linalg.scale(divide(top, len(self.samples) if "mean" in self.loss else 1), sums)


family = Family(Givens, short_is_exact=True)
WEIGHTS = ask.vector(entries=Givens.weight_names)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    story = rng.choice(STORIES)
    xs, ys = _pleasant_data(rng, 3 if level == "easy" else rng.integer(4, 5), STORIES[story].rising)
    hard = level == "hard"
    return Givens(
        samples=tuple((x,) for x in xs),
        targets=ys,
        x=(rng.choice(x for x in range(2, 8) if x not in xs),),
        penalty=None if level == "easy" else rng.choice((2, 3, 4, 5)),
        penalise_intercept=level != "easy" and rng.chance(0.3),
        start=(rng.integer(1, 4), rng.choice((-1, 1, 2))) if hard else None,
        loss=rng.choice(LOSSES) if hard else "sum",
        rate=rng.number("0.01", "0.02", "0.01") if hard else None,
        story=story,
    )


def _pleasant_data(rng: Draws, count: int, rising: bool) -> tuple[Vector, Vector]:
    """Whole numbers whose line has weights of one decimal place, and misses every point."""
    while True:
        xs = sorted(rng.sample(range(7), count))
        if 10 * sum(xs) % count:
            continue  # A student who works from the means would have to round them.
        trend, base = rng.integer(1, 2), rng.integer(3, 7)
        ys = [base + trend * (x if rising else xs[-1] - x) + rng.integer(-2, 2) for x in xs]
        spread = count * linalg.dot(xs, xs) - sum(xs) ** 2
        slope, rest = divmod(10 * (count * linalg.dot(xs, ys) - sum(xs) * sum(ys)), spread)
        intercept, more = divmod(10 * sum(ys) - slope * sum(xs), count)
        misses = all(10 * y != intercept + slope * x for x, y in zip(xs, ys, strict=True))
        clear = (slope if rising else -slope) >= 5 and min(intercept, intercept + 7 * slope) > 0
        if not rest and not more and misses and clear:
            return tuple(xs), tuple(ys)


@family.part(ask.matrix())
def gram(given: Givens) -> Matrix:
    return regression.gram(given.rows)


@gram.mistake("The top left entry adds a 1 for every example, so it is their number.")
def ones_not_summed(given: Givens) -> Matrix:
    top, *rest = regression.gram(given.rows)
    return ((1, *top[1:]), *rest)


@family.part(ask.vector())
def moments(given: Givens) -> Vector:
    return regression.weighted_sum(given.rows, given.targets)


@moments.mistake("You multiplied the sums. Multiply each x by its own y first, and then add.")
def product_of_sums(given: Givens) -> Vector:
    return linalg.scale(sum(given.targets), (1, *map(sum, linalg.transpose(given.samples))))


@family.step()
def determinant(gram: Matrix) -> Real:
    return linalg.determinant(gram)


@family.step()
def adjugate(gram: Matrix, determinant: Real) -> Matrix:
    return tuple(linalg.scale(determinant, row) for row in linalg.inverse(gram))


@family.part(WEIGHTS, marks=3)
def weights(gram: Matrix, moments: Vector) -> Vector:
    return regression.solve(gram, moments)


@weights.mistake("These are in the wrong order. The intercept comes first.")
def intercept_last(gram: Matrix, moments: Vector) -> Vector:
    intercept, *slopes = regression.solve(gram, moments)
    return (*slopes, intercept)


@weights.mistake("You divided by the diagonal entries alone. Solve the equations together.")
def diagonal_only(gram: Matrix, moments: Vector) -> Vector:
    return tuple(divide(moment, gram[j][j]) for j, moment in enumerate(moments))


@weights.mistake("When you inverted the matrix, you did not divide by its determinant.")
def determinant_omitted(adjugate: Matrix, moments: Vector) -> Vector:
    return linalg.apply(adjugate, moments)


@family.part(ask.number(unit=UNIT))
def prediction(given: Givens, weights: Vector) -> Real | None:
    return linalg.dot(weights, (1, *given.x)) if given.x else None


@prediction.mistake("You left the intercept out of the prediction.")
def intercept_omitted(given: Givens, weights: Vector) -> Real | None:
    return linalg.dot(weights[1:], given.x) if given.x else None


@family.part(ask.vector(unit=UNIT))
def residuals(given: Givens, weights: Vector) -> Vector:
    return regression.residuals(given.rows, given.targets, weights)


@residuals.mistake("The signs are reversed. A residual is the target minus the fitted value.")
def residuals_reversed(given: Givens, weights: Vector) -> Vector:
    return linalg.scale(-1, regression.residuals(given.rows, given.targets, weights))


@family.part(ask.number(low=0, unit=SQUARED))
def squared_error(residuals: Vector) -> Real:
    return linalg.dot(residuals, residuals)


@squared_error.mistake("That is the mean squared error. The question asks for the sum.")
def error_averaged(residuals: Vector) -> Real:
    return linalg.mean(linalg.multiply(residuals, residuals))


@squared_error.mistake("You added the sizes of the residuals without squaring them.")
def not_squared(residuals: Vector) -> Real:
    return sum(max(residual, -residual) for residual in residuals)


@family.step()
def ridge_gram(given: Givens, gram: Matrix) -> Matrix | None:
    if not given.penalty:
        return None
    return regression.ridge_gram(gram, given.penalty, intercept=given.penalise_intercept)


@ridge_gram.mistake(
    lambda given: (
        "This penalty covers the intercept too, so add λ to every diagonal entry."
        if given.penalise_intercept
        else "You penalised the intercept too. Here the top left entry does not change."
    )
)
def wrong_weights_penalised(given: Givens, gram: Matrix) -> Matrix:
    return regression.ridge_gram(gram, given.penalty or 0, intercept=not given.penalise_intercept)


@ridge_gram.mistake("You added λ to every entry of the matrix. It belongs only on the diagonal.")
def penalty_everywhere(given: Givens, gram: Matrix) -> Matrix:
    return tuple(tuple(entry + (given.penalty or 0) for entry in row) for row in gram)


@family.part(WEIGHTS, marks=3)
def ridge_weights(ridge_gram: Matrix, moments: Vector) -> Vector:
    return regression.solve(ridge_gram, moments)


@family.step()
def errors(given: Givens) -> Vector | None:
    if not given.start:
        return None
    return linalg.subtract(linalg.apply(given.rows, given.start), given.targets)


@family.part(ask.vector(), marks=3)
def gradient(given: Givens, errors: Vector, gram: Matrix, moments: Vector) -> AnyOf[Vector]:
    # The two routes part only for a student whose normal equations are wrong.
    by_matrix = linalg.subtract(linalg.apply(gram, given.start or ()), moments)
    by_errors = regression.weighted_sum(given.rows, errors)
    return AnyOf((given.loss_gradient(by_errors), given.loss_gradient(by_matrix)))


@gradient.mistake("The sign is reversed: differentiating y − ŷ by a weight brings out a minus.")
def gradient_reversed(given: Givens, errors: Vector) -> Vector:
    return linalg.scale(-1, given.loss_gradient(regression.weighted_sum(given.rows, errors)))


@gradient.mistake("Check the factor in front: the square gives a 2, which multiplies that of L.")
def factor_omitted(given: Givens, errors: Vector) -> Vector:
    return regression.weighted_sum(given.rows, errors)


declare_descent(family, WEIGHTS, lambda given: given.start)


@family.figure
def fit(given: Givens, weights: Vector) -> "Plot | None":
    from pencilml.generator.figures import Plot

    if len(weights) > 2:
        return None
    intercept, slope = weights
    points = list(zip(linalg.column(given.samples, 0), given.targets, strict=True))
    alt = "The examples and the least-squares line, with each residual as a vertical segment"
    plot = Plot(alt, x_label="x", y_label="y", size=(300, 160))
    for x, y in points:
        plot.polyline([(x, y), (x, intercept + slope * x)], label="residual", style="dotted")
    return plot.line(slope, -1, intercept, label="least squares").points(points)
