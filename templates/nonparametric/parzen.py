"""A Parzen-window estimate of a density at one point."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Annotated

from pencilml.generator import Draws, Family, Level, Matrix, Real, Vector, ask, fields
from pencilml.generator.figures import Plot
from pencilml.solvers import exact, linalg
from pencilml.solvers.density import bell, bell_volume, estimate, in_cube, parzen
from pencilml.solvers.linalg import squared_distance
from pencilml.templates.nonparametric import _samples as shared
from pencilml.templates.nonparametric._samples import Offset, shell

CUBES = ((3, "1"), (5, "1"), (4, "1"), (4, "0.5"), (4, "0.1"), (3, "0.2"), (4, "0.2"))
"""Pairs of an edge, in steps of the grid, and the size of a step."""


@dataclass(frozen=True)
class Givens:
    samples: shared.Samples
    width: shared.Width
    window: shared.Window
    x: shared.Query
    new_sample: Annotated[
        Vector | None, fields.point(shared.MOST_DIMENSIONS), "A sample that arrives later."
    ] = None
    story: shared.StoryName = None

    def check(self) -> None:
        shared.check_samples(self)
        size = len(self.x)
        fits = len(self.new_sample or self.x) == size
        fields.require(fits, "new_sample", f"must have a length of {size}, like each sample")
        if self.window == "gaussian":
            shared.check_reach(self.samples, self.x, self.width, "width")


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    if level == "hard":
        window, edge, unit = "gaussian", 2, rng.choice(("1", "2", "0.2", "0.25"))
        offsets = rng.sample(shell(2, 1, 2), 3) + rng.sample(shell(2, 3, 3), 1)
        offsets = (*rng.shuffled(offsets[1:]), offsets[0])
    elif level == "standard" and rng.chance(0.4):
        window, edge, unit = "gaussian", 2, rng.choice(("1", "2", "0.2", "0.25"))
        offsets = tuple(sorted(rng.sample(shell(1, 0, 5), rng.integer(3, 4))))
    elif level == "standard":
        window, (edge, unit) = "cube", rng.choice(CUBES)
        offsets = rng.shuffled(round_cube(rng, rng.integer(2, 3), edge))
    else:
        window, edge, unit = "cube", rng.choice((5, 8)), rng.choice(("1", "0.5", "0.1"))
        offsets = tuple(sorted(round_cube(rng, 1, edge)))
    samples, x = shared.place(rng, offsets, Fraction(unit))
    return Givens(
        samples=samples[:-1] if level == "hard" else samples,
        width=edge * Fraction(unit),
        window=window,
        x=x,
        new_sample=samples[-1] if level == "hard" else None,
        story=rng.choice(shared.STORIES),
    )


def round_cube(rng: Draws, dimensions: int, edge: int) -> tuple[Offset, ...]:
    """Some samples inside the cube and some outside, but none on a face."""
    n, inside = rng.choice((6, 8) if dimensions == 3 else (8, 10)), rng.integer(2, 4)
    within = shell(dimensions, 0, (edge - 1) // 2)
    beyond = shell(dimensions, edge // 2 + 1, edge + 2 if dimensions == 1 else edge - 1)
    beyond = tuple(offset for offset in beyond if all(2 * abs(step) != edge for step in offset))
    return rng.sample(within, inside) + rng.sample(beyond, n - inside)


family.step(shown=True)(shared.setting)


@family.step(shown=True)
def points(given: Givens) -> Matrix:
    """The samples, and then the new one."""
    return (*given.samples, given.new_sample) if given.new_sample else given.samples


@family.step()
def inside(given: Givens, points: Matrix) -> tuple[int, ...] | None:
    if given.window != "cube":
        return None
    return tuple(int(in_cube(point, given.x, given.width)) for point in points)


@inside.mistake("You went a whole $h$ each way. The window's edge is $h$, so it reaches $h/2$.")
def half_edge(given: Givens, points: Matrix) -> tuple[int, ...]:
    return tuple(int(in_cube(point, given.x, 2 * given.width)) for point in points)


@inside.mistake("You used a round window. A cube tests each coordinate separately.")
def round_window(given: Givens, points: Matrix) -> tuple[int, ...]:
    distances = (linalg.norm(linalg.subtract(point, given.x)) for point in points)
    return tuple(int(in_cube([distance], [0], given.width)) for distance in distances)


@family.part(ask.integer(low=0))
def count(given: Givens, inside: tuple[int, ...]) -> int:
    return sum(inside[: len(given.samples)])


@family.step()
def squares(given: Givens, points: Matrix) -> Vector | None:
    if given.window != "gaussian":
        return None
    return tuple(squared_distance(point, given.x) / given.width**2 for point in points)


@family.step()
def bells(given: Givens, points: Matrix) -> Vector | None:
    if given.window != "gaussian":
        return None
    return tuple(bell(point, given.x, given.width) for point in points)


@bells.mistake("You did not divide the distances by $h$ before putting them into the window.")
def not_scaled(given: Givens, points: Matrix) -> Vector:
    return tuple(bell(point, given.x, 1) for point in points)


@bells.mistake("You treated $h$ as a variance. The squared distance is divided by $2h^2$.")
def width_as_variance(given: Givens, points: Matrix) -> Vector:
    return tuple(bell(point, given.x, exact.sqrt(given.width)) for point in points)


@family.step()
def normaliser(given: Givens) -> Real | None:
    return bell_volume(given.x) if given.window == "gaussian" else None


@normaliser.mistake("You left out the constant in front of the exponential.")
def not_normalised() -> Real:
    return 1


@normaliser.mistake(r"You used the constant for one dimension. In $d$ it is $(2\pi)^{-d/2}$.")
def one_dimensional_constant(given: Givens) -> Real:
    return bell_volume(given.x[:1])


@family.step()
def bell_sum(given: Givens, bells: Vector) -> Real:
    return sum(bells[: len(given.samples)])


@family.part(ask.number(low=0), marks=4)
def window_sum(bell_sum: Real, normaliser: Real) -> Real:
    return bell_sum / normaliser


@family.part(ask.number(low=0))
def volume(given: Givens) -> Real | None:
    return given.width ** len(given.x) if given.window == "cube" and len(given.x) > 1 else None


@volume.mistake("That is the edge $h$. The volume is $h^d$.")
def edge_for_volume(given: Givens) -> Real:
    return given.width


@family.step()
def divisor(given: Givens, volume: Real | None = None) -> Real:
    return given.width ** len(given.x) if volume is None else volume


@divisor.mistake("You divided by $h$. In $d$ dimensions, divide by $h^d$.")
def power_dropped(given: Givens) -> Real | None:
    return given.width if given.window == "gaussian" else None


@divisor.mistake("You did not divide by the window's volume $h^d$, so this is not yet a density.")
def volume_omitted() -> Real:
    return 1


@family.part(ask.number(low=0), marks=3)
def density(given: Givens, divisor: Real, count: int = 0, window_sum: Real = 0) -> Real:
    return estimate(count + window_sum, len(given.samples), divisor)


@density.mistake("You did not divide by the number of samples $n$.")
def n_omitted(divisor: Real, count: int = 0, window_sum: Real = 0) -> Real:
    return (count + window_sum) / divisor


@family.step()
def new_term(
    given: Givens,
    divisor: Real,
    inside: tuple[int, ...] = (),
    bells: Vector = (),
    normaliser: Real = 1,
) -> Real | None:
    return (inside or bells)[-1] / (normaliser * divisor) if given.new_sample else None


@family.part(ask.number(low=0), marks=3)
def updated_density(given: Givens, density: Real, new_term: Real) -> Real:
    n = len(given.samples)
    return (n * density + new_term) / (n + 1)


@updated_density.mistake("You still divided by $n$, but there are now $n + 1$ samples.")
def old_n(given: Givens, density: Real, new_term: Real) -> Real:
    return density + new_term / len(given.samples)


@family.figure
def picture(given: Givens) -> Plot | None:
    samples, h = given.samples, given.width
    if len(given.x) == 2 and given.window == "cube":
        plot = shared.scatter("The samples, and the square window round x.", given, [samples])
        return shared.add_square(plot, given.x, h, "window")
    if len(given.x) > 1:
        return None
    plot = shared.scatter("The estimated density above the samples, and x.", given, [samples])
    if given.window == "gaussian":
        span = (min(samples)[0] - 3 * h, max(samples)[0] + 3 * h)
        return plot.curve(lambda x: parzen(samples, [x], h, "gaussian"), span=span, label="p(x)")
    edges = sorted({sample[0] + side * h / 2 for sample in samples for side in (-1, 1)})
    steps: list[Vector] = [(edges[0], 0)]
    for low, high in pairwise(edges):
        height = parzen(samples, [(low + high) / 2], h, "cube")
        steps += [(low, height), (high, height)]
    return plot.polyline([*steps, (edges[-1], 0)], label="p(x)").horizontal(0)
