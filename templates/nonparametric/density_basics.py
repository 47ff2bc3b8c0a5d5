"""What non-parametric estimates rest on: counts in a region, convergence, and valid windows."""

from dataclasses import dataclass
from fractions import Fraction
from math import comb
from typing import Annotated

from pencilml.generator import AnyOf, Draws, Family, Level, Real, Vector, ask, fields
from pencilml.generator.figures import Plot
from pencilml.solvers import density, exact
from pencilml.templates.nonparametric._rates import COUNTS, VOLUMES, Names

VERDICTS = (
    "It is valid.",
    "It is not valid, only because it is negative somewhere.",
    "It is not valid, only because its integral is not one.",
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
        Names | None,
        fields.list_of(fields.one_of(VOLUMES.rates), 2, 6),
        "Sequences V_n to choose from.",
    ] = None
    count_rules: Annotated[
        Names | None,
        fields.list_of(fields.one_of(COUNTS.rates), 2, 6),
        "Sequences k_n to choose from.",
    ] = None
    window: Annotated[
        Vector | None,
        fields.numbers(3),
        "[a, b, w], for a window that is a - b|u|^m where |u| ≤ w, and 0 elsewhere.",
    ] = None
    window_power: Annotated[int, fields.whole(1, 2), "The window's power m."] = 1

    def check(self) -> None:
        fields.require(self.k <= self.n, "k", f"must be at most n, which is {self.n}")
        chance = density.binomial(self.n, self.k, self.probability)
        fields.require(not 0 < chance * 10**300 < 1, "k", "has a probability below 1e-300")
        fields.require(not self.window or self.window[2] > 0, "window", "needs w above 0")
        VOLUMES.check("volume_rules", self.volume_rules)
        COUNTS.check("count_rules", self.count_rules)


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    n, probability = rng.integer(6, 12), rng.number("0.1", "0.7", "0.05")
    k = max(1, round(n * probability) + rng.integer(-1, 1))
    edge = Fraction(rng.choice(("0.1", "0.2", "0.4", "0.5", "2", "4", "5")))
    if level == "easy":
        return Givens(n, k, probability, edge)
    power = 2 if level == "hard" else 1
    return Givens(
        n=n,
        k=k,
        probability=probability,
        edge=edge,
        dimensions=3 if level == "hard" else 2,
        variance=True if level == "hard" else None,
        volume_rules=VOLUMES.draw(rng, logarithms=level == "hard"),
        count_rules=COUNTS.draw(rng, logarithms=level == "hard"),
        window=draw_window(rng, power),
        window_power=power,
    )


def draw_window(rng: Draws, power: int) -> Vector:
    area = Fraction(1) if rng.chance(0.35) else rng.number("0.4", 4, "0.4")
    ratio = Fraction(rng.choice(EDGE_HEIGHTS[power][rng.chance()]))
    reach = Fraction(rng.choice(("0.5", "1", "2")))
    peak = area * (power + 1) / (2 * reach * (power + ratio))
    return peak, peak * (1 - ratio) / reach**power, reach


@family.part(ask.number(low=0))
def expected(n: int, probability: Real) -> Real:
    return n * probability


expected.wrong("outside", probability=lambda probability: 1 - probability)
family.value("ways", lambda n, k: comb(n, k))


@family.part(ask.probability(), marks=3)
def chance(n: int, k: int, probability: Real) -> Real:
    return density.binomial(n, k, probability)


@chance.mistake()
def no_coefficient(n: int, k: int, probability: Real) -> Real:
    return probability**k * (1 - probability) ** (n - k)


chance.wrong("powers-swapped", probability=lambda probability: 1 - probability)

volume = family.value("volume", lambda edge, dimensions: edge**dimensions)
volume.wrong("edge-for-volume", "edge")
volume.wrong("volume-omitted", lambda: 1)


@family.part(ask.number(low=0), marks=3)
def estimate(k: int, n: int, volume: Real) -> Real:
    return density.estimate(k, n, volume)


estimate.wrong("n-omitted", n=1)


@family.part(ask.number(low=0), marks=3, when="variance")
def estimate_variance(n: int, probability: Real, volume: Real) -> Real:
    return density.estimate_variance(n, probability, volume)


@estimate_variance.mistake()
def scale_not_squared(probability: Real, volume: Real) -> Real:
    return probability * (1 - probability) / volume


family.value("volume_limits", lambda volume_rules: VOLUMES.limits(volume_rules))


@family.part(ask.choice(lambda given: VOLUMES.options(given.volume_rules)), marks=1)
def volume_rule(volume_rules: Names) -> AnyOf[str] | None:
    return VOLUMES.converging(volume_rules)


volume_rule.wrong("shrinks-too-fast", lambda volume_rules: VOLUMES.too_fast(volume_rules))
family.value("count_limits", lambda count_rules: COUNTS.limits(count_rules))


@family.part(ask.choice(lambda given: COUNTS.options(given.count_rules)), marks=1)
def count_rule(count_rules: Names) -> AnyOf[str] | None:
    return COUNTS.converging(count_rules)


count_rule.wrong("grows-too-fast", lambda count_rules: COUNTS.too_fast(count_rules))


def area_of(window: Vector, power: int) -> Real:
    a, b, w = window
    return 2 * (a * w - b * w ** (power + 1) / (power + 1))


@family.part(ask.number(computed=False))
def window_area(window: Vector, window_power: int) -> Real:
    return area_of(window, window_power)


window_area.wrong("one-half", lambda window, window_power: area_of(window, window_power) / 2)


@family.step(shown=True)
def edge_height(window: Vector, window_power: int) -> Real:
    a, b, w = window
    drop = b * w**window_power
    return 0 * a if exact.is_close(a, drop) else a - drop


@family.part(ask.choice(ask.lettered(VERDICTS)), marks=1)
def window_valid(window: Vector, window_power: int, edge_height: Real, window_area: Real) -> str:
    # An area that is right but for rounding stands for the true one.
    area = area_of(window, window_power)
    if (100 * (window_area - area)) ** 2 > area**2:
        area = window_area
    negative = min(edge_height, window[0]) < 0
    return "ABCD"[negative + 2 * (not exact.is_close(area, 1))]


@family.figure
def picture(n: int, probability: Real) -> Plot | None:
    if n > 15:
        return None
    plot = Plot("Bars of the probability of each count in the region.", x_label="k", y_label="P(k)")
    heights = (density.binomial(n, k, probability) for k in range(n + 1))
    return plot.bars(map(str, range(n + 1)), heights)
