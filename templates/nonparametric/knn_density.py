"""A k-nearest-neighbour estimate of a density at one point."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from pencilml.generator import AnyOf, Draws, Family, Level, Real, Region, Vector, ask, fields
from pencilml.generator.figures import Plot
from pencilml.solvers import exact
from pencilml.solvers.density import estimate
from pencilml.solvers.linalg import squared_distance
from pencilml.solvers.neighbours import ball_volume, nearest
from pencilml.templates.nonparametric import _samples as shared

RATES = {9: ("1", "2", "4/3", "5/3"), 16: ("0.75", "1", "1.25", "1.5")}
"""By n, the values of k₁ that make k₁√n whole."""
NEAR_ZERO = 20
"""Further from 0 than this many radii, a tolerance of 1% would pass a wrong cell."""


@dataclass(frozen=True)
class Givens:
    samples: shared.Samples
    x: shared.Query
    k: Annotated[int | None, fields.whole(), "The number of neighbours. Give this or k1."] = None
    k1: Annotated[Real | None, fields.positive(), "Sets the number of neighbours to k1 √n."] = None
    story: shared.StoryName = None

    def check(self) -> None:
        shared.check_samples(self)
        n = len(self.samples)
        fields.require(bool(self.k or self.k1), "k", "is missing. Give either k or k1.")
        fields.require(not (self.k and self.k1), "k1", "cannot be given together with k")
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
    n = {"easy": rng.choice((8, 10)), "standard": rng.choice(RATES), "hard": 9}[level]
    k1 = None if level == "easy" else Fraction(rng.choice(RATES[n]))
    k = round(k1 * exact.sqrt(n)) if k1 else rng.integer(2, 5)
    if level == "hard":
        offsets, unit, clear = rng.sample(shared.shell(2, 1, 4), n), "1", 1
    else:
        offsets = shared.on_line(rng, n, n + 8)
        unit, clear = rng.choice(("1", "1", "0.1", "0.5")), 5
    origin = (0,) * len(offsets[0])
    rng.require(len(nearest(offsets, origin, k).level) == 1, "no tie for the k-th neighbour")
    samples, x = shared.place(rng, offsets, Fraction(unit), clear)
    return Givens(samples, x, None if k1 else k, k1, rng.choice(shared.STORIES))


family.step(shown=True)(shared.setting)


@family.part(ask.integer(low=1))
def neighbour_count(given: Givens) -> int | None:
    return given.size if given.k1 else None


@neighbour_count.mistake(r"You divided by $\sqrt{n}$. The number of neighbours grows with $n$.")
def divided_by_root(given: Givens) -> Real:
    return exact.divide(given.size, len(given.samples))


@family.step()
def k(given: Givens, neighbour_count: Real | None = None) -> int | None:
    wanted = given.size if neighbour_count is None else neighbour_count
    return int(wanted) if wanted in range(1, len(given.samples) + 1) else None


@family.step()
def squares(given: Givens) -> Vector:
    return tuple(squared_distance(sample, given.x) for sample in given.samples)


@family.part(ask.number(low=0), marks=3)
def radius(squares: Vector, k: int) -> Real:
    return exact.sqrt(sorted(squares)[k - 1])


@radius.mistake("That is the squared distance. Take its square root.")
def not_rooted(given: Givens, squares: Vector, k: int) -> Real | None:
    return sorted(squares)[k - 1] if len(given.x) > 1 else None


@radius.mistake("You went one sample too far. The cell stops at the $k$-th nearest.")
def one_too_far(squares: Vector, k: int) -> Real | None:
    return exact.sqrt(sorted(squares)[k]) if k < len(squares) else None


@family.step(shown=True)
def asks_cell(given: Givens) -> bool:
    squares = sorted(squared_distance(sample, given.x) for sample in given.samples)
    place, reach = given.x[0] ** 2, NEAR_ZERO**2 * squares[given.size - 1]
    return len(given.x) == 1 and (place < reach or exact.is_close(place, reach))


@family.part(ask.interval())
def cell(given: Givens, asks_cell: bool, radius: Real) -> Region | None:
    return ((given.x[0] - radius, given.x[0] + radius),) if asks_cell else None


@cell.mistake("That interval runs between the neighbours. The cell is centred on $x$.")
def not_centred(given: Givens, k: int) -> Region | None:
    found = nearest(given.samples, given.x, k)
    values = [given.samples[i][0] for i in (*found.closer, *found.level)]
    return ((min(values), max(values)),) if min(values) < max(values) else None


@family.part(ask.number(low=0))
def volume(given: Givens, radius: Real, cell: Region = ()) -> AnyOf[Real]:
    ball = ball_volume(radius, len(given.x))
    # The two routes part only for a student whose cell does not match their radius.
    lengths = (high - low for low, high in cell[:1])
    return AnyOf((ball, *(length for length in lengths if not exact.is_close(length, ball))))


@volume.mistake("That is only the radius. Find the size of the whole cell, all round the point.")
def radius_for_volume(radius: Real) -> Real:
    return radius


@volume.mistake("You used a cube of edge $2r$. With Euclidean distance the cell is round.")
def cube_for_ball(given: Givens, radius: Real) -> Real:
    return (2 * radius) ** len(given.x)


@family.part(ask.number(low=0), marks=3)
def density(given: Givens, k: int, volume: Real) -> Real:
    return estimate(k, len(given.samples), volume)


@density.mistake("You did not divide by the number of samples $n$.")
def n_omitted(k: int, volume: Real) -> Real:
    return k / volume


@density.mistake("That is the share of the samples in the cell. Divide it by the cell's volume.")
def volume_omitted(given: Givens, k: int) -> Real:
    return exact.divide(k, len(given.samples))


@family.figure
def picture(given: Givens, radius: Real) -> Plot | None:
    if len(given.x) > 2:
        return None
    alt = "The samples, and the cell round x that just reaches the k-th nearest."
    return shared.add_ball(shared.scatter(alt, given, [given.samples]), given.x, radius)
