"""A Parzen-window estimate of a density at one point."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from pencilml.generator import Draws, Family, Level, Matrix, Real, Vector, ask, fields
from pencilml.generator.figures import Plot
from pencilml.solvers import exact, linalg
from pencilml.solvers.density import bell, bell_volume, estimate, in_cube
from pencilml.templates.nonparametric import _samples as shared
from pencilml.templates.nonparametric._picture import add_bells, add_square, add_stairs, scatter
from pencilml.templates.nonparametric._samples import Offset, shell

EDGES = {"easy": (12, 16, 20), "standard": (4, 5, 6, 8), "hard": (2, 4, 5)}
"""In steps of the grid."""
UNITS = ("0.1", "0.2", "0.5", "1", "2")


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
        fields.require_sizes(self, x="coordinate", new_sample="coordinate")
        if self.is_gaussian:
            shared.check_reach(self.samples, self.x, self.width, "width")

    @property
    def is_gaussian(self) -> bool:
        return self.window == "gaussian"

    def of_all(self) -> list[str]:
        """What may follow a count, as in "3 out of 8"."""
        return [f"{of} {len(self.samples)}" for of in ("of", "of the", "out of", "out of the")]


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    edge = rng.choice(EDGES[level])
    # With h = 1, a student who never divides by the volume would pass.
    unit = rng.choice(unit for unit in map(Fraction, UNITS) if edge * unit != 1)
    if level == "hard":
        offsets = rng.sample(shell(2, 1, edge), 3) + rng.sample(shell(2, edge + 1, edge + 1), 1)
        offsets = (*rng.shuffled(offsets[1:]), offsets[0])
    elif level == "standard":
        offsets = rng.shuffled(round_cube(rng, 2, edge))
    else:
        offsets = tuple(sorted(round_cube(rng, 1, edge)))
    samples, x = shared.place(rng, offsets, unit)
    return Givens(
        samples=samples[:-1] if level == "hard" else samples,
        width=edge * unit,
        window="gaussian" if level == "hard" else "cube",
        x=x,
        new_sample=samples[-1] if level == "hard" else None,
        story=rng.choice(shared.STORIES),
    )


def round_cube(rng: Draws, dimensions: int, edge: int) -> tuple[Offset, ...]:
    """Some samples inside the cube and some outside, but none on a face."""
    n, inside = rng.integer(10, 12), rng.integer(2, 9)
    within = shell(dimensions, 0, (edge - 1) // 2)
    beyond = shell(dimensions, edge // 2 + 1, edge)
    beyond = tuple(offset for offset in beyond if all(2 * abs(step) != edge for step in offset))
    return rng.sample(within, inside) + rng.sample(beyond, n - inside)


family.step(shown=True)(shared.setting)


@family.step(shown=True)
def points(given: Givens) -> Matrix:
    """The samples, and then the new one."""
    return (*given.samples, given.new_sample) if given.new_sample else given.samples


@family.step(when=lambda window: window == "cube")
def inside(points: Matrix, x: Vector, width: Real) -> tuple[int, ...]:
    return tuple(int(in_cube(point, x, width)) for point in points)


inside.wrong("half-edge", width=lambda width: 2 * width)


@inside.mistake()
def round_window(points: Matrix, x: Vector, width: Real) -> tuple[int, ...]:
    distances = (linalg.norm(linalg.subtract(point, x)) for point in points)
    return tuple(int(in_cube([distance], [0], width)) for distance in distances)


@family.part(ask.integer(low=0, unit=Givens.of_all))
def count(samples: Matrix, inside: tuple[int, ...]) -> int:
    return sum(inside[: len(samples)])


@family.step(when="is_gaussian")
def squares(points: Matrix, x: Vector, width: Real) -> Vector:
    return tuple(square / width**2 for square in shared.squares(points, x))


@family.step(when="is_gaussian")
def bells(points: Matrix, x: Vector, width: Real) -> Vector:
    return tuple(bell(point, x, width) for point in points)


bells.wrong("not-scaled", width=1)
bells.wrong("width-as-variance", width=lambda width: exact.sqrt(width))

normaliser = family.value("normaliser", lambda x: bell_volume(x), when="is_gaussian")
normaliser.wrong("not-normalised", lambda: 1)
normaliser.wrong("one-dimensional-constant", x=lambda x: x[:1])

family.value("bell_sum", lambda samples, bells: sum(bells[: len(samples)]))


@family.part(ask.number(low=0), marks=4)
def window_sum(bell_sum: Real, normaliser: Real) -> Real:
    return bell_sum / normaliser


@family.part(
    ask.number(low=0, unit=shared.volume_unit),
    when=lambda window, x: window == "cube" and len(x) > 1,
)
def volume(width: Real, x: Vector) -> Real:
    return width ** len(x)


volume.wrong("edge-for-volume", "width")


@family.step()
def divisor(given: Givens, volume: Real | None = None) -> Real:
    return given.width ** len(given.x) if volume is None else volume


divisor.wrong("power-dropped", "width", when="is_gaussian")
divisor.wrong("volume-omitted", lambda: 1)


@family.part(ask.number(low=0), marks=3)
def density(samples: Matrix, divisor: Real, count: int = 0, window_sum: Real = 0) -> Real:
    return estimate(count + window_sum, len(samples), divisor)


density.wrong("n-omitted", samples=lambda samples: samples[:1])


@family.step(when="new_sample")
def new_term(divisor: Real, inside: Vector = (), bells: Vector = (), normaliser: Real = 1) -> Real:
    return (inside or bells)[-1] / (normaliser * divisor)


@family.part(ask.number(low=0), marks=3)
def updated_density(given: Givens, density: Real, new_term: Real) -> Real:
    n = len(given.samples)
    return (n * density + new_term) / (n + 1)


updated_density.wrong("old-n", lambda samples, density, new_term: density + new_term / len(samples))


@family.figure
def picture(given: Givens) -> Plot | None:
    samples, h = given.samples, given.width
    if len(given.x) == 2 and given.window == "cube":
        plot = scatter("The samples, and the square window round x.", given, [samples])
        return add_square(plot, given.x, h, "window")
    if len(given.x) > 1:
        return None
    plot = scatter("The estimated density above the samples, and x.", given, [samples])
    return add_bells(plot, [samples], h) if given.is_gaussian else add_stairs(plot, samples, h)
