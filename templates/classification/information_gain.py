"""Choose the root of a decision tree by information gain, or by the gain ratio."""

from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Annotated, NamedTuple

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
from pencilml.generator.values import to_floats
from pencilml.solvers import exact, information, linalg
from pencilml.templates import _units as units

if TYPE_CHECKING:
    from pencilml.generator.figures import Diagram

MOST_ATTRIBUTES = 10
MOST_BRANCHES = 16
MOST_CLASSES = 6
MOST_EXAMPLES = 100_000
MOST_COUNTS = 300
"""In all. Each count adds logarithms to the exact keys."""
MOST_DRAWN_BRANCHES = 5
BRANCHES = {"easy": (2, 2), "standard": (2, 2, 3), "hard": (2, 4)}
LEAST_GAIN = 0.115
"""A gain is a difference of entropies near 1, so a smaller one magnifies their rounding."""


class Attribute(NamedTuple):
    name: str
    values: tuple[str, ...]


class Story(NamedTuple):
    setting: str
    classes: tuple[str, ...]
    attributes: tuple[Attribute, ...]


STORIES = {
    "loans": Story(
        "A bank wants to predict whether a loan will be repaid.",
        ("repaid", "unpaid"),
        (
            Attribute("home", ("owned", "rented")),
            Attribute("term", ("short", "long")),
            Attribute("income", ("low", "middle", "high")),
            Attribute("region", ("north", "east", "south", "west")),
        ),
    ),
    "trains": Story(
        "A railway wants to predict whether a train will be late.",
        ("late", "punctual"),
        (
            Attribute("hour", ("peak", "quiet")),
            Attribute("service", ("local", "express")),
            Attribute("weather", ("dry", "rain", "snow")),
            Attribute("season", ("spring", "summer", "autumn", "winter")),
        ),
    ),
    "plants": Story(
        "A nursery wants to predict whether a cutting will take root.",
        ("rooted", "failed"),
        (
            Attribute("light", ("sun", "shade")),
            Attribute("cover", ("glass", "open")),
            Attribute("watering", ("daily", "weekly", "rare")),
            Attribute("soil", ("clay", "loam", "peat", "sand")),
        ),
    ),
}
_split = fields.rows(
    fields.list_of(fields.count(0, MOST_EXAMPLES), 2, MOST_CLASSES), 1, MOST_BRANCHES
)


@dataclass(frozen=True, kw_only=True)
class Givens:
    splits: Annotated[
        tuple[Matrix, ...],
        fields.list_of(_split, 1, MOST_ATTRIBUTES, "attribute"),
        "For each attribute, a row per branch, holding the count of each class.",
    ]
    ratio: Annotated[bool | None, fields.flag(), "Whether the gain ratios are asked too."] = None
    story: Annotated[str | None, fields.one_of(STORIES), "The setting of the text."] = None

    def check(self) -> None:
        totals = self.totals()
        few = sum(map(len, self.splits)) * len(totals) <= MOST_COUNTS
        fields.require(few, "splits", f"may hold at most {MOST_COUNTS} counts in all")
        fields.require(any(totals), "splits", "holds no examples, since every count is 0")
        for position, split in enumerate(self.splits, start=1):
            if (own := self.totals(position)) != totals:
                found, first = (", ".join(map(str, each)) for each in (own, totals))
                reason = (
                    f"attribute {position} has class totals {found}, but attribute 1 has {first}"
                )
                fields.require(False, "splits", reason)
            defined = not self.ratio or sum(map(any, split)) > 1
            fields.require(defined, "ratio", f"is undefined: attribute {position} splits nothing")
        if self.story:
            named = len(totals) == 2 and len(self.attributes()) == len(self.splits)
            fields.require(named, "story", "has no names for splits of these sizes. Leave it out.")

    @property
    def setting(self) -> Story | None:
        return STORIES[self.story] if self.story else None

    def totals(self, position: int = 1) -> Vector:
        """The count of each class."""
        return tuple(map(sum, linalg.transpose(self.splits[position - 1])))

    def attributes(self) -> list[Attribute]:
        """Each split takes the story's next attribute with as many values as it has branches."""
        if not self.setting:
            return [Attribute("", ask.labels("", len(split))) for split in self.splits]
        chosen: list[Attribute] = []
        for split in self.splits:
            unused = (each for each in self.setting.attributes if each not in chosen)
            chosen += [each for each in unused if len(each.values) == len(split)][:1]
        return chosen

    def options(self) -> list[ask.Option]:
        options = []
        for k, (name, _) in enumerate(self.attributes(), start=1):
            names = [*filter(None, [name]), f"attribute {k}"]
            names += [f"split on {each}" for each in (f"a{k}", *names)]
            caption = f"$a_{{{k}}}$" + f" ({name})" * bool(name)
            options.append(ask.Option(f"a{k}", caption, tuple(names)))
        return options

    def entry_names(self, measures: tuple[str, ...]) -> list[list[str]]:
        """Each attribute's names, alone and as in IG(hour)."""
        forms = ["{}", *(measure + "({})" for measure in measures)]
        return [
            [form.format(each) for form in forms for each in (f"a{k}", name) if each]
            for k, (name, _) in enumerate(self.attributes(), start=1)
        ]

    def gain_names(self) -> list[list[str]]:
        return self.entry_names(("G", "IG", "gain"))

    def ratio_names(self) -> list[list[str]]:
        return self.entry_names(("GR", "ratio", "gain ratio"))

    def bits(self, counts: Vector) -> Real:
        """An entropy in floats, for the text."""
        return float(information.entropy(to_floats(tuple(counts)))) if any(counts) else 0.0

    def bits_left(self, split: Matrix) -> Real:
        return float(information.conditional_entropy(to_floats(split)))


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    fewer = rng.integer(3, 5) if level == "easy" else rng.integer(4, 7)
    # Classes that are nearly balanced would have an entropy that passes for 1.
    totals = rng.shuffled((fewer, fewer + rng.integer(fewer // 2 + 1, 6)))
    return Givens(
        splits=tuple(_draw_split(rng, totals, size) for size in rng.shuffled(BRANCHES[level])),
        ratio=True if level == "hard" else None,
        story=rng.choice(STORIES),
    )


def _draw_split(rng: Draws, totals: tuple[int, ...], branches: int) -> Matrix:
    def share_out(total: int) -> list[int]:
        cuts = sorted(rng.integer(0, total) for _ in range(branches - 1))
        return [high - low for low, high in pairwise([0, *cuts, total])]

    for _ in range(30):
        split = linalg.transpose([share_out(total) for total in totals])
        floats = [[float(count) for count in row] for row in split]
        if fair := min(map(sum, split)) > 1 and LEAST_GAIN < information.gain(floats) < 0.65:
            break
    rng.require(fair, "every split helps, but leaves some doubt")
    return split


@family.step(shown=True)
def bit(given: Givens) -> Real:
    """The size of one bit in the student's unit. It has the arithmetic of the counts."""
    return 1 + 0 * given.splits[0][0][0]


@bit.mistake("You used natural logarithms. For bits, divide by ln 2.")
def natural_logarithms(given: Givens) -> Real:
    return exact.log(2 + 0 * given.splits[0][0][0])


@bit.mistake("You used logarithms to base 10. For bits, divide by the logarithm of 2.")
def common_logarithms(given: Givens) -> Real:
    return 1 / exact.log2(10 + 0 * given.splits[0][0][0])


@family.part(ask.number(low=0, unit=units.BITS))
def entropy(given: Givens, bit: Real) -> Real:
    return bit * information.entropy(given.totals())


@family.part(ask.vector(low=0, entries=Givens.gain_names, unit=units.BITS), marks=4)
def gains(given: Givens, bit: Real, entropy: Real) -> Vector:
    return tuple(entropy - bit * information.conditional_entropy(split) for split in given.splits)


@gains.mistake(
    "You took a plain average of the branches. Weight each by its share of the examples."
)
def unweighted(given: Givens, bit: Real, entropy: Real) -> Vector:
    branches = ([information.entropy(row) for row in split if any(row)] for split in given.splits)
    return tuple(entropy - bit * linalg.mean(entropies) for entropies in branches)


@gains.mistake("These are the entropies left after each split. Subtract each from the one before.")
def remainders_given(given: Givens, bit: Real) -> Vector:
    return tuple(bit * information.conditional_entropy(split) for split in given.splits)


@family.part(ask.choice(Givens.options), marks=1)
def best(gains: Vector) -> AnyOf[str]:
    return largest(ask.labels("a", len(gains)), gains)


@best.mistake("You chose the smallest gain. The best split removes the most entropy.")
def smallest_gain(gains: Vector) -> AnyOf[str]:
    return smallest(ask.labels("a", len(gains)), gains)


@family.part(ask.vector(low=0, high=1, entries=Givens.ratio_names), marks=3)
def gain_ratios(given: Givens, bit: Real, gains: Vector) -> Vector | None:
    if not given.ratio:
        return None
    pairs = zip(gains, given.splits, strict=True)
    return tuple(gain / (bit * information.split_information(split)) for gain, split in pairs)


@gain_ratios.mistake("You divided by the entropy of the classes. Use that of the branch sizes.")
def class_entropy_divides(entropy: Real, gains: Vector) -> Vector:
    return tuple(exact.divide(gain, entropy) for gain in gains)


@family.part(ask.choice(Givens.options), marks=1)
def best_ratio(gain_ratios: Vector) -> AnyOf[str]:
    return largest(ask.labels("a", len(gain_ratios)), gain_ratios)


@family.figure
def best_split(given: Givens, gains: Vector) -> "Diagram | None":
    from pencilml.generator.figures import tree_diagram

    index = largest(range(len(gains)), [round(float(g), 12) for g in gains]).options[0]
    split, (name, values) = given.splits[index], given.attributes()[index]
    if len(split) > MOST_DRAWN_BRANCHES or len(split[0]) > 3:
        return None
    root = name or f"attribute {index + 1}"
    leaves = [" : ".join(f"{count:.0f}" for count in row) for row in split]
    alt = f"The split on {root}. The class counts in its branches are {', then '.join(leaves)}."
    return tree_diagram(alt, root, values, leaves)
