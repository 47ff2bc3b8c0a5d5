"""Fisher's linear discriminant for two classes: scatter matrices, direction and projection."""

from dataclasses import dataclass
from itertools import product
from typing import Annotated

from pencilml.generator import (
    AnyOf,
    Draws,
    Family,
    Level,
    Matrix,
    Real,
    Vector,
    ask,
    fields,
    largest,
    smallest,
)
from pencilml.generator.figures import Plot
from pencilml.solvers import fisher, linalg, moments
from pencilml.templates._samples import cloud
from pencilml.templates.gaussian_classifiers import _classes
from pencilml.templates.gaussian_classifiers._classes import STORIES
from pencilml.templates.linear_classifiers._points import MOST_POINTS, POINT, Labelled

CLASSES = ask.labels("w", 2)


@dataclass(frozen=True, kw_only=True)
class Givens(Labelled):
    labels: Annotated[
        tuple[int, ...],
        fields.list_of(fields.whole(1, 2), 2, MOST_POINTS),
        "The class of each point.",
    ]
    x: Annotated[Vector | None, POINT, "A new point to project and classify."] = None
    criterion: Annotated[
        bool | None, fields.flag(), "Whether to ask for the between-class scatter and J."
    ] = None
    story: Annotated[str | None, fields.one_of(STORIES), "The setting of the text."] = None

    def check(self) -> None:
        super().check()
        fields.require(len(set(self.labels)) == 2, "labels", "must include both 1 and 2")
        fields.require(len(self.samples[0]) > 1, "samples", "must have 2 or more coordinates")
        self.check_point("x", self.x)
        first, second = self.of_class(1), self.of_class(2)
        apart = moments.mean(first) != moments.mean(second)
        fields.require(apart, "samples", "must have different class means to give a direction")
        within = fisher.within_scatter(moments.scatter(first), moments.scatter(second))
        message = "must vary in every direction within the classes, or S_W has no inverse"
        fields.require(linalg.determinant(within) != 0, "samples", message)


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    counts = {"easy": (3, 3), "standard": rng.shuffled((3, 4)), "hard": (4, 4)}[level]
    clouds = [_hollow_cloud(rng, count) for count in counts]
    (a, b), (_, c) = fisher.within_scatter(*(moments.scatter(one, (0, 0)) for one in clouds))
    rng.require(0 < 2 * b * b < a * c, "S_W is tilted, but far from singular")
    # S_B squares the gap, so at hard the means are small beside it and rounding cannot matter.
    steps, lows = ((2, 3, 4, 5), (0, 1, 2)) if level == "hard" else ((1, 2, 3, 4), (2, 3, 4))
    gap = tuple(step * rng.choice((-1, 1)) for step in rng.sample(steps, 2))
    low = [rng.choice(lows) for _ in gap]
    means = tuple(
        tuple(at + max(side * step, 0) for at, step in zip(low, gap, strict=True))
        for side in (1, -1)
    )
    samples = tuple(linalg.add(m, at) for m, one in zip(means, clouds, strict=True) for at in one)
    rng.require(len(set(samples)) == len(samples), "the points differ")
    around = product(*(range(min(ends) - 1, max(ends) + 2) for ends in zip(*means, strict=True)))
    x = rng.choice(point for point in around if point not in samples + means)
    return Givens(
        samples=samples,
        labels=(1,) * counts[0] + (2,) * counts[1],
        x=None if level == "easy" else x,
        criterion=level == "hard" or None,
        story=rng.choice(STORIES),
    )


def _hollow_cloud(rng: Draws, count: int) -> Matrix:
    """Without its mean among its points, where it could be copied out."""
    while not all(map(any, points := cloud(rng, count, 2))):
        pass
    return points


family.step(shown=True)(_classes.story)


@family.part(ask.vector(), marks=2, each=lambda _: 2)
def mean(given: Givens, index: int) -> Vector:
    return moments.mean(given.of_class(index))


@family.part(ask.covariance(), each=lambda _: 2)
def scatter(given: Givens, mean: Matrix, index: int) -> Matrix:
    return moments.scatter(given.of_class(index), mean[index - 1])


@scatter.mistake("That is a covariance. A scatter matrix is the sum, not divided by n.")
def divided_by_n(given: Givens, mean: Matrix, index: int) -> Matrix:
    points = given.of_class(index)
    return moments.covariance(points, len(points), mean[index - 1])


@scatter.mistake("That is a covariance. A scatter matrix is the sum, not divided by n − 1.")
def divided_by_n_less_1(given: Givens, mean: Matrix, index: int) -> Matrix:
    points = given.of_class(index)
    return moments.covariance(points, len(points) - 1, mean[index - 1])


@scatter.mistake("You did not subtract the class mean from the points before multiplying.")
def not_centred(given: Givens, index: int) -> Matrix:
    return moments.scatter(given.of_class(index), linalg.scale(0, given.samples[0]))


@family.part(ask.covariance())
def within(scatter: tuple[Matrix, Matrix]) -> Matrix:
    return fisher.within_scatter(*scatter)


@within.mistake("That is the total scatter, about the overall mean. Add S₁ and S₂ instead.")
def total_scatter(given: Givens) -> Matrix:
    return moments.scatter(given.samples)


@family.step()
def difference(mean: Matrix) -> Vector:
    return linalg.subtract(*mean)


@family.step()
def weights(within: Matrix, difference: Vector) -> Vector:
    return fisher.direction(within, difference)


@weights.mistake("That is the line through the means. Multiply m₁ − m₂ by the inverse of S_W.")
def scatter_ignored(difference: Vector) -> Vector:
    return difference


@weights.mistake("You multiplied by S_W, where the formula has its inverse.")
def not_inverted(within: Matrix, difference: Vector) -> Vector:
    return linalg.apply(within, difference)


@family.part(ask.direction(), marks=3)
def direction(weights: Vector) -> Vector:
    return linalg.in_whole_numbers(weights)


@family.step()
def oriented(direction: Vector, difference: Vector) -> Vector:
    """The direction, signed so that the first mean has the larger projection."""
    return direction if linalg.dot(direction, difference) > 0 else linalg.scale(-1, direction)


@family.step()
def length(given: Givens, oriented: Vector) -> Real | None:
    return linalg.norm(oriented) if given.x else None


@family.part(ask.number())
def projection(given: Givens, oriented: Vector, length: Real) -> Real:
    return linalg.dot(oriented, given.x or ()) / length


@projection.mistake("You projected on S_W⁻¹(m₁ − m₂) itself. Scale it to length 1 first.")
def not_unit(given: Givens, weights: Vector) -> Real:
    return linalg.dot(weights, given.x or ())


@family.step()
def threshold(mean: Matrix, oriented: Vector, length: Real) -> Real:
    return linalg.dot(oriented, moments.mean(mean)) / length


@family.part(ask.choice(_classes.classes), marks=1)
def decision(projection: Real, threshold: Real) -> AnyOf[str]:
    return largest(CLASSES, (projection, threshold))


@decision.mistake("That mean is nearer before projecting. Compare the projections instead.")
def nearest_mean(given: Givens, mean: Matrix) -> AnyOf[str]:
    offsets = moments.centre(mean, given.x)
    return smallest(CLASSES, (linalg.dot(offset, offset) for offset in offsets))


@family.part(ask.covariance())
def between(given: Givens, difference: Vector) -> Matrix | None:
    return fisher.between_scatter(difference) if given.criterion else None


@family.part(ask.number(low=0), marks=3)
def criterion(direction: Vector, between: Matrix, within: Matrix) -> Real:
    return fisher.criterion(direction, between, within)


@criterion.mistake("You inverted the ratio. The between-class scatter goes on top.")
def upside_down(direction: Vector, between: Matrix, within: Matrix) -> Real:
    return 1 / fisher.criterion(direction, between, within)


@family.figure
def picture(given: Givens, mean: Matrix, oriented: Vector) -> Plot | None:
    if len(oriented) != 2:
        return None
    plot = _classes.plane(
        "The points of both classes, each joined by a faint line to its projection on a line "
        "in Fisher's direction through the midpoint of the means."
    )
    centre, unit = moments.mean(mean), linalg.scale(1 / linalg.norm(oriented), oriented)
    plot.line(unit[1], -unit[0], unit[0] * centre[1] - unit[1] * centre[0], label="direction w")
    for point, offset in zip(given.samples, moments.centre(given.samples, centre), strict=True):
        foot = linalg.add(centre, linalg.scale(linalg.dot(offset, unit), unit))
        plot.polyline([point, foot], style="faint")
    plot.points(given.of_class(1), marker="dot", label="ω₁")
    plot.points(given.of_class(2), marker="square", label="ω₂")
    plot.points(mean, marker="plus", names=["m₁", "m₂"])
    return plot.points([given.x], marker="cross", label="new point") if given.x else plot
