"""One generation of a genetic algorithm: decoding, fitness, selection, crossover and mutation."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from typing import Annotated

from pencilml.generator import Draws, Family, Level, Real, Vector, ask, fields, read_stories
from pencilml.solvers import events, genetic, linalg
from pencilml.templates._steps import declare_story

Whole = tuple[int, ...]
Labels = tuple[str, ...]

MOST_BITS = 12
MOST_MEMBERS = 10
STORIES = read_stories(__file__)
BITS = ask.sequence(ask.words("0", "1"))
_bits = fields.list_of(fields.whole(0, 1), 2, MOST_BITS)


@dataclass(frozen=True, kw_only=True)
class Givens:
    population: Annotated[
        tuple[Whole, ...], fields.rows(_bits, 2, MOST_MEMBERS), "A row of bits per chromosome."
    ]
    coefficients: Annotated[
        Vector, fields.numbers(2, 4), "Of the fitness, a polynomial in x, highest power first."
    ]
    span: Annotated[
        Vector | None, fields.numbers(2), "The least and greatest x, if x is not the binary number."
    ] = None
    parents: Annotated[
        Whole | None, fields.list_of(fields.whole(1), 2, 2), "The two chromosomes that are crossed."
    ] = None
    spins: Annotated[
        Vector | None,
        fields.list_of(fields.probability(), 2, 2),
        "Instead of parents: the random numbers with which a roulette wheel picks them.",
    ] = None
    cuts: Annotated[
        Whole | None, fields.list_of(fields.whole(1), 1, 2), "The bits after which they are cut."
    ] = None
    mask: Annotated[
        Whole | None, _bits, "Instead of cuts: 1 where the first child follows the first parent."
    ] = None
    flips: Annotated[
        Whole | None, fields.list_of(fields.whole(1), 1, 4), "The first child's bits that mutate."
    ] = None
    rate: Annotated[
        Real | None, fields.probability(), "Asks how often this rate of mutation changes a child."
    ] = None
    story: Annotated[str | None, fields.one_of(STORIES), "The setting of the text."] = None

    def check(self) -> None:
        size, length = len(self.population), self.length
        fields.require(not self.span or self.span[0] < self.span[1], "span", "must rise")
        if self.parents or self.spins or self.cuts or self.mask or self.flips:
            fields.require_either(self, ["parents"], ["spins"])
            fields.require_either(self, ["cuts"], ["mask"])
        for field, most in (("parents", size), ("cuts", length - 1), ("flips", length)):
            places = getattr(self, field) or ()
            fits = len(set(places)) == len(places) and max(places, default=1) <= most
            fields.require(fits, field, f"must hold different numbers from 1 to {most}")
        fields.require(not self.mask or len(self.mask) == length, "mask", f"needs {length} bits")
        if self.spins:
            fields.require(max(self.spins) < 1, "spins", "must be below 1")
            fitness = [self.fitness_at(self.x_of(genetic.decode(c))) for c in self.population]
            message = "needs fitnesses that are at least 0, and not all 0"
            fields.require(_fills_a_wheel(fitness), "spins", message)

    @property
    def length(self) -> int:
        return len(self.population[0])

    def members(self) -> list[ask.Option]:
        numbers = ask.labels("", len(self.population))
        return [ask.Option(n, n, (f"chromosome {n}", f"c{n}")) for n in numbers]

    def x_of(self, number: int) -> Real:
        return genetic.onto(self.span, number, 2**self.length - 1) if self.span else number

    def fitness_at(self, x: Real) -> Real:
        return genetic.polynomial(self.coefficients, x)


def _fills_a_wheel(fitness: Sequence[Real]) -> bool:
    return min(fitness) >= 0 and max(fitness) > 0


def _labels(bits: Whole) -> Labels:
    return tuple(map(str, bits))


def _whole(labels: Labels) -> Whole:
    return tuple(map(int, labels))


family = Family(Givens, short_is_exact=True)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    length = 6 if level == "hard" else 5
    numbers = rng.sample(range(2, 2**length - 1), 4)
    population = tuple(tuple(map(int, f"{number:0{length}b}")) for number in numbers)
    story = rng.choice(STORIES)
    if level == "easy":
        return Givens(
            population=population,
            coefficients=(rng.integer(2, 5), rng.integer(1, 20)),
            parents=rng.sample(range(1, 5), 2),
            cuts=(rng.integer(2, 3),),
            story=story,
        )
    is_hard, low = level == "hard", rng.integer(1, 3)
    cuts = sorted(rng.sample(range(1, length), 1 + is_hard))
    # The parabola peaks inside the range of x, and stays above 0 on it.
    slope = 2 * low + rng.integer(7, 9) if is_hard else rng.integer(31, 42)
    return Givens(
        population=population,
        coefficients=(-1, slope, rng.integer(1, 9)),
        span=(low, low + Fraction(63, 10)) if is_hard else None,
        spins=rng.numbers(2, "0.02", "0.98", "0.01"),
        cuts=tuple(cuts),
        flips=tuple(sorted(rng.sample(range(1, length + 1), 1 + is_hard))),
        rate=rng.number("0.02", "0.15", "0.01") if is_hard else None,
        story=story,
    )


declare_story(family, STORIES)


@family.part(ask.integers(low=0))
def decoded(population: tuple[Whole, ...]) -> Whole:
    return tuple(map(genetic.decode, population))


decoded.wrong("read-backwards", population=lambda population: [c[::-1] for c in population])
decoded.wrong("ones-counted", lambda population: tuple(map(sum, population)))


@family.part(ask.vector(), when="span")
def points(given: Givens, decoded: Whole) -> Vector:
    return tuple(map(given.x_of, decoded))


points.wrong("lower-end-dropped", span=lambda span: (0, span[1] - span[0]))


@family.part(ask.vector())
def fitness(given: Givens, decoded: Whole, points: Vector = ()) -> Vector:
    return tuple(map(given.fitness_at, points or decoded))


@family.part(ask.distribution())
def probabilities(fitness: Vector) -> Vector | None:
    return linalg.normalise(fitness) if _fills_a_wheel(fitness) else None


probabilities.wrong("expected-copies", lambda fitness: [f / linalg.mean(fitness) for f in fitness])
probabilities.wrong("values-for-fitness", fitness=decoded)

family.value("cumulative", lambda probabilities: tuple(accumulate(probabilities)), when="spins")


@family.part(ask.sequence(Givens.members))
def selected(probabilities: Vector, spins: Vector) -> Labels:
    return tuple(str(genetic.spin(probabilities, each)) for each in spins)


family.require("the wheel picks two chromosomes", lambda selected: len(set(selected)) == 2)
family.require(
    "no spin is near the end of a slice",
    lambda cumulative, spins: all(abs(end - r) > 0.015 for end in cumulative for r in spins),
)


@family.step()
def pair(given: Givens, selected: Labels = ()) -> tuple[Whole, ...] | None:
    places = given.parents or _whole(selected)
    return tuple(given.population[place - 1] for place in places) if len(places) == 2 else None


@family.step()
def kept(length: int, cuts: Whole = (), mask: Whole = ()) -> Whole:
    """1 where a child follows its own parent."""
    return mask or tuple(1 - sum(cut <= i for cut in cuts) % 2 for i in range(length))


kept.wrong("cut-early", cuts=lambda cuts: [cut - 1 for cut in cuts])
kept.wrong("second-cut-ignored", cuts=lambda cuts: (min(cuts),))


@family.part(BITS, each=lambda given: 2 * bool(given.cuts or given.mask))
def child(pair: tuple[Whole, ...], kept: Whole, index: int) -> Labels:
    return _labels(genetic.cross(pair[index - 1], pair[2 - index], kept))


family.require("the children are new", lambda child, pair: _whole(child[0]) not in pair)


@family.part(BITS, marks=1)
def mutated(child: tuple[Labels, ...], flips: Whole) -> Labels:
    return _labels(genetic.mutate(_whole(child[0]), flips))


mutated.wrong("counted-from-right", flips=lambda flips, length: [length + 1 - f for f in flips])


@family.step(when="pair")
def new_numbers(child: tuple[Labels, ...], mutated: Labels = ()) -> Whole:
    return tuple(genetic.decode(_whole(bits)) for bits in (mutated or child[0], child[1]))


@family.part(ask.vector(entries=[("first",), ("second",)]), marks=3)
def new_fitness(given: Givens, new_numbers: Whole) -> Vector:
    return tuple(given.fitness_at(given.x_of(number)) for number in new_numbers)


@family.part(ask.probability())
def changed(rate: Real, length: int) -> Real:
    return events.at_least_once(rate, length)


changed.wrong("rates-added", lambda rate, length: rate * length)
changed.wrong("unchanged", lambda rate, length: (1 - rate) ** length)
