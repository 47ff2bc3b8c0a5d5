"""A k-nearest-neighbour estimate of a density at one point."""

from dataclasses import dataclass
from fractions import Fraction
from math import isqrt
from typing import Annotated

from pencilml.generator import Draws, Family, Level, Matrix, Real, Region, Vector, ask, fields
from pencilml.generator.figures import Plot
from pencilml.solvers import exact
from pencilml.solvers.density import estimate
from pencilml.solvers.neighbours import ball_volume, nearest
from pencilml.templates.nonparametric import _samples as shared
from pencilml.templates.nonparametric._picture import add_ball, scatter

SIZES = {"easy": 10, "standard": 16, "hard": 9}
"""Squares where k is set by √n."""
NEAR_ZERO = 20
"""Further from 0 than this many radii, a tolerance of 1% would pass a wrong cell."""


@dataclass(frozen=True)
class Givens:
    samples: shared.Samples
    x: shared.Query
    k: Annotated[int | None, fields.whole(1), "The number of neighbours. Give this or k1."] = None
    k1: Annotated[Real | None, fields.positive(), "Sets the number of neighbours to k1 √n."] = None
    story: shared.StoryName = None

    def check(self) -> None:
        shared.check_samples(self)
        n = len(self.samples)
        fields.require_either(self, ["k"], ["k1"])
        if self.k1:
            whole = self.size**2 == self.k1**2 * n
            fields.require(whole, "k1", f"must make k1 √n a whole number, with n = {n}")
        fields.require(self.size <= n, "k" if self.k else "k1", f"asks for over {n} neighbours")
        apart = self.samples.count(self.x) < self.size
        fields.require(apart, "x", "equals all its k nearest samples, so the cell has no volume")

    @property
    def size(self) -> int:
        return self.k or round(exact.sqrt(float(len(self.samples))) * (self.k1 or 0))


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    n, unit = SIZES[level], Fraction(rng.choice(("1", "2", "0.1", "0.5")))
    k = rng.integer(2, min(12, n - 1))
    k1 = None if level == "easy" else Fraction(k, isqrt(n))
    offsets = (
        rng.sample(shared.shell(2, 1, 6), n) if level == "hard" else shared.on_line(rng, n, n + 8)
    )
    origin = (0,) * len(offsets[0])
    rng.require(len(nearest(offsets, origin, k).level) == 1, "no tie for the k-th neighbour")
    samples, x = shared.place(rng, offsets, unit, clear=1 if level == "hard" else 2 * k)
    return Givens(samples, x, None if k1 else k, k1, rng.choice(shared.STORIES))


family.step(shown=True)(shared.setting)


@family.part(ask.integer(low=1), when="k1")
def neighbour_count(size: int) -> int:
    return size


neighbour_count.wrong("divided-by-root", lambda size, samples: exact.divide(size, len(samples)))


@family.step()
def k(size: int, samples: Matrix, neighbour_count: Real | None = None) -> int | None:
    wanted = size if neighbour_count is None else neighbour_count
    return int(wanted) if wanted in range(1, len(samples) + 1) else None


family.value("squares", shared.squares)


@family.part(ask.number(low=0), marks=3)
def radius(squares: Vector, k: int) -> Real:
    return exact.sqrt(sorted(squares)[k - 1])


radius.wrong("not-rooted", lambda squares, k: sorted(squares)[k - 1], when=lambda x: len(x) > 1)
radius.wrong("one-too-far", k=lambda k: k + 1, when=lambda k, samples: k < len(samples))


@family.step(shown=True)
def asks_cell(samples: Matrix, x: Vector, size: int) -> bool:
    reach = NEAR_ZERO**2 * sorted(shared.squares(samples, x))[size - 1]
    return len(x) == 1 and exact.is_at_most(x[0] ** 2, reach)


@family.part(ask.interval(), when=asks_cell)
def cell(x: Vector, radius: Real) -> Region:
    return ((x[0] - radius, x[0] + radius),)


@cell.mistake()
def not_centred(samples: Matrix, x: Vector, k: int) -> Region | None:
    found = nearest(samples, x, k)
    values = [samples[i][0] for i in (*found.closer, *found.level)]
    return ((min(values), max(values)),) if min(values) < max(values) else None


@family.part(ask.number(low=0, unit=shared.volume_unit))
def volume(x: Vector, radius: Real) -> Real:
    return ball_volume(radius, len(x))


volume.route(lambda cell: cell[0][1] - cell[0][0])
volume.wrong("radius-for-volume", radius)
volume.wrong("cube-for-ball", lambda x, radius: (2 * radius) ** len(x))


@family.part(ask.number(low=0), marks=3)
def density(k: int, samples: Matrix, volume: Real) -> Real:
    return estimate(k, len(samples), volume)


density.wrong("n-omitted", lambda k, volume: k / volume)
density.wrong("volume-omitted", volume=1)


@family.figure
def picture(given: Givens, radius: Real) -> Plot | None:
    if len(given.x) > 2:
        return None
    alt = "The samples, and the cell round x that just reaches the k-th nearest."
    return add_ball(scatter(alt, given, [given.samples]), given.x, radius)
