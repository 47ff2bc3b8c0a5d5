"""What non-parametric estimates rest on: counts in a region, convergence, and valid windows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import comb
from typing import Annotated

from pencilml.generator import AnyOf, Draws, Family, Level, Real, Vector, ask, fields
from pencilml.generator.figures import Plot
from pencilml.solvers import density, exact
from pencilml.templates.nonparametric._rates import COUNTS, GOOD_COUNTS, GOOD_VOLUMES, VOLUMES

Names = tuple[str, ...]

VERDICTS = (
    "It is valid.",
    "It is not valid, only because it is negative somewhere.",
    "It is not valid, only because its integral is not 1.",
    "It is not valid, for both of these reasons.",
)
EDGE_HEIGHTS: dict[int, dict[bool, Names]] = {
    1: {True: ("-1/2", "-1/3", "-1/5"), False: ("0", "1/4", "1/3")},
    2: {True: ("-1/2", "-1"), False: ("0", "1/2")},
}
"""By power and by whether the window dips below 0, values of φ(w)/φ(0) that keep a and b short."""


@dataclass(frozen=True)
class Givens:
    n: Annotated[int, fields.whole(1, 200), "The number of samples."]
    k: Annotated[int, fields.whole(0), "How many of them fall in the region."]
    probability: Annotated[Real, fields.probability(), "The chance that a sample falls in it."]
    edge: Annotated[Real, fields.positive(), "The edge of the region, which is a cube."]
    dimensions: Annotated[int, fields.whole(1, 6), "The number of dimensions."] = 1
    variance: Annotated[bool | None, fields.flag(), "Whether to ask for Var[k/(nV)]."] = None
    volume_rules: Annotated[
        Names | None, fields.list_of(fields.one_of(VOLUMES), 2, 6), "Sequences V_n to choose from."
    ] = None
    count_rules: Annotated[
        Names | None, fields.list_of(fields.one_of(COUNTS), 2, 6), "Sequences k_n to choose from."
    ] = None
    window: Annotated[
        Vector | None,
        fields.list_of(fields.number(), 3, 3),
        "[a, b, w], for a window that is a - b|u|^m where |u| ≤ w, and 0 elsewhere.",
    ] = None
    window_power: Annotated[int, fields.whole(1, 2), "The window's power m."] = 1

    def check(self) -> None:
        fields.require(self.k <= self.n, "k", f"must be at most n, which is {self.n}")
        chance = density.binomial(self.n, self.k, self.probability)
        fields.require(not 0 < chance * 10**300 < 1, "k", "has a probability below 1e-300")
        fields.require(not self.window or self.window[2] > 0, "window", "needs w above 0")
        for field, rules, good in (
            ("volume_rules", self.volume_rules, GOOD_VOLUMES),
            ("count_rules", self.count_rules, GOOD_COUNTS),
        ):
            offered = not rules or any(rule in good for rule in rules)
            fields.require(offered, field, f"needs one that converges: {', '.join(good)}")


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    n = rng.integer(5, 10)
    probability = Fraction(rng.choice((10, 15, 20, 25, 30, 40, 60)), 100)
    k = max(1, round(n * probability) + rng.integer(-1, 1))
    edge = Fraction(rng.choice(("0.2", "0.4", "0.5", "2", "4", "5")))
    if level == "easy":
        return Givens(n, k, probability, edge)
    power = 2 if level == "hard" else 1
    return Givens(
        n=n,
        k=k,
        probability=probability,
        edge=edge,
        dimensions=rng.integer(2, 3),
        variance=True if level == "hard" else None,
        volume_rules=draw_rules(rng, VOLUMES, GOOD_VOLUMES, level),
        count_rules=draw_rules(rng, COUNTS, GOOD_COUNTS, level),
        window=draw_window(rng, power),
        window_power=power,
    )


def draw_rules(rng: Draws, names: Iterable[str], good: Names, level: Level) -> Names:
    """One sequence that converges, among three that do not. Logarithms are for the hard level."""
    allowed = [name for name in names if level == "hard" or "ln" not in name]
    right = rng.choice([name for name in allowed if name in good])
    return rng.shuffled((right, *rng.sample([name for name in allowed if name not in good], 3)))


def draw_window(rng: Draws, power: int) -> Vector:
    area = Fraction(1 if rng.chance(0.4) else rng.choice(("0.8", "1.2", "1.6", "2", "4")))
    ratio = Fraction(rng.choice(EDGE_HEIGHTS[power][rng.chance(0.4)]))
    reach = Fraction(rng.choice(("0.5", "1", "2")))
    peak = area * (power + 1) / (2 * reach * (power + ratio))
    return peak, peak * (1 - ratio) / reach**power, reach


@family.part(ask.number(low=0))
def expected(given: Givens) -> Real:
    return given.n * given.probability


@expected.mistake("That is the number of samples expected outside the region.")
def outside(given: Givens) -> Real:
    return given.n * (1 - given.probability)


@family.step()
def ways(given: Givens) -> int:
    return comb(given.n, given.k)


@family.part(ask.probability(), marks=3)
def chance(given: Givens) -> Real:
    return density.binomial(given.n, given.k, given.probability)


@chance.mistake("You left out the binomial coefficient: any $k$ of the samples may be inside.")
def no_coefficient(given: Givens, ways: int) -> Real:
    return density.binomial(given.n, given.k, given.probability) / ways


@chance.mistake("You swapped the powers. $P$ goes with the $k$ samples that are inside.")
def powers_swapped(given: Givens) -> Real:
    return density.binomial(given.n, given.k, 1 - given.probability)


@family.step()
def volume(given: Givens) -> Real:
    return given.edge**given.dimensions


@volume.mistake("You used the edge $h$ for the volume, which is $h^d$.")
def edge_for_volume(given: Givens) -> Real:
    return given.edge


@volume.mistake("That is the share of the samples in the region. Divide it by the volume.")
def volume_omitted() -> Real:
    return 1


@family.part(ask.number(low=0), marks=3)
def estimate(given: Givens, volume: Real) -> Real:
    return density.estimate(given.k, given.n, volume)


@estimate.mistake("You did not divide by the number of samples $n$.")
def n_omitted(given: Givens, volume: Real) -> Real:
    return given.k / volume


@family.part(ask.number(low=0), marks=3)
def estimate_variance(given: Givens, volume: Real) -> Real | None:
    return density.estimate_variance(given.n, given.probability, volume) if given.variance else None


@estimate_variance.mistake("Dividing $k$ by $nV$ divides its variance by the square of $nV$.")
def scale_not_squared(given: Givens, volume: Real) -> Real:
    return given.probability * (1 - given.probability) / volume


def volume_options(given: Givens) -> tuple[ask.Option, ...]:
    return ask.lettered(f"$V_n = {VOLUMES[name].tex}$" for name in given.volume_rules or ())


def count_options(given: Givens) -> tuple[ask.Option, ...]:
    return ask.lettered(f"$k_n = {COUNTS[name].tex}$" for name in given.count_rules or ())


def letters(rules: Names | None, wanted: Callable[[str], bool]) -> AnyOf[str] | None:
    chosen = tuple("ABCDEF"[i] for i, name in enumerate(rules or ()) if wanted(name))
    return AnyOf(chosen) if chosen else None


@family.step()
def volume_limits(given: Givens) -> tuple[Names, ...] | None:
    rates = [VOLUMES[name] for name in given.volume_rules or ()]
    return tuple((rate.tex, rate.limit(), rate.limit(1)) for rate in rates) or None


@family.part(ask.choice(volume_options), marks=1)
def volume_rule(given: Givens) -> AnyOf[str] | None:
    return letters(given.volume_rules, lambda name: name in GOOD_VOLUMES)


@volume_rule.mistake("This volume shrinks too fast: $nV_n$ must grow, so that it holds samples.")
def shrinks_too_fast(given: Givens) -> AnyOf[str] | None:
    return letters(given.volume_rules, lambda name: VOLUMES[name].limit(1) != "infinity")


@family.step()
def count_limits(given: Givens) -> tuple[Names, ...] | None:
    rates = [COUNTS[name] for name in given.count_rules or ()]
    return tuple((rate.tex, rate.limit(), rate.limit(-1)) for rate in rates) or None


@family.part(ask.choice(count_options), marks=1)
def count_rule(given: Givens) -> AnyOf[str] | None:
    return letters(given.count_rules, lambda name: name in GOOD_COUNTS)


@count_rule.mistake("This number grows too fast: $k_n/n$ must tend to 0, so that the cell shrinks.")
def grows_too_fast(given: Givens) -> AnyOf[str] | None:
    return letters(given.count_rules, lambda name: COUNTS[name].limit(-1) != "zero")


def area_of(given: Givens) -> Real:
    (a, b, w), m = given.window or (0, 0, 0), given.window_power
    return 2 * (a * w - b * w ** (m + 1) / (m + 1))


@family.part(ask.number(computed=False))
def window_area(given: Givens) -> Real | None:
    return area_of(given) if given.window else None


@window_area.mistake("You integrated over positive $u$ only. The window has two halves.")
def one_half(given: Givens) -> Real:
    return area_of(given) / 2


@family.step(shown=True)
def edge_height(given: Givens) -> Real | None:
    if not given.window:
        return None
    a, b, w = given.window
    drop = b * w**given.window_power
    return 0 * a if exact.is_close(a, drop) else a - drop


@family.part(ask.choice(ask.lettered(VERDICTS)), marks=1)
def window_valid(given: Givens, edge_height: Real, window_area: Real) -> str:
    # An area that is right but for rounding stands for the true one.
    area = area_of(given)
    if (100 * (window_area - area)) ** 2 > area**2:
        area = window_area
    negative = min(edge_height, (given.window or (0,))[0]) < 0
    return "ABCD"[negative + 2 * (not exact.is_close(area, 1))]


@family.figure
def picture(given: Givens) -> Plot | None:
    if given.n > 15:
        return None
    counts = range(given.n + 1)
    plot = Plot("Bars of the probability of each count in the region.", x_label="k", y_label="P(k)")
    heights = (density.binomial(given.n, k, given.probability) for k in counts)
    return plot.bars(map(str, counts), heights)
