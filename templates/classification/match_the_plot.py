"""Match plots to what made them: covariances, training runs, scores, a tree and classifiers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, permutations, product
from typing import Annotated, Any

from pencilml.generator import Draws, Family, Level, Matrix, Real, Vector, ask, fields, read_stories
from pencilml.generator.figures import Panels, Plot
from pencilml.generator.values import to_floats
from pencilml.solvers import boundaries, metrics, moments
from pencilml.templates._steps import declare_story
from pencilml.templates.classification import _plots_to_match as plots
from pencilml.templates.classification._plots_to_match import DIAGNOSES

Letters = tuple[str, ...]
Table = tuple[tuple[int, ...], ...]

SETS = ("covariances", "diagnoses", "positives", "samples")
ORDERS = tuple(permutations("ABCD"))
PLOTS = tuple(ask.Option(letter, letter, (f"plot {letter}",)) for letter in "ABCD")
DEVIATIONS = ((4, 2), (5, 2), (5, 3), (6, 3))
STORIES = read_stories(__file__)
_scores = fields.rows(fields.numbers(2, 6), 4, 4)


@dataclass(frozen=True, kw_only=True)
class Givens:
    covariances: Annotated[
        tuple[Matrix, ...] | None,
        fields.list_of(fields.covariance(2), 4, 4, "matrix"),
        "Four covariance matrices, to match to scatter plots.",
    ] = None
    diagnoses: Annotated[
        tuple[str, ...] | None,
        fields.list_of(fields.one_of(DIAGNOSES), 4, 4),
        "Four outcomes of training, to match to learning curves.",
    ] = None
    positives: Annotated[
        Matrix | None, _scores, "Four classifiers' scores of the positive examples, a row each."
    ] = None
    negatives: Annotated[Matrix | None, _scores, "Their scores of the negative examples."] = None
    splits: Annotated[
        Table | None,
        fields.rows(fields.list_of(fields.whole(1, 9), 3, 3), 2, 5),
        "A tree's splits of the square from 0 to 10, in turn: the region that is cut, the axis and "
        "the threshold. The square is region 1, and each upper part takes the next number.",
    ] = None
    samples: Annotated[
        Matrix | None,
        fields.rows(fields.list_of(fields.number(0, 10), 2, 2), 8, 40),
        "Points to which four classifiers are fitted. Class 2 surrounds class 1.",
    ] = None
    labels: Annotated[
        tuple[int, ...] | None, fields.list_of(fields.whole(1, 2), 8, 40), "The class of each."
    ] = None
    shuffle: Annotated[int, fields.whole(), "Any whole number. It sets the order of the plots."]
    story: Annotated[str | None, fields.one_of(STORIES), "The setting of the text."] = None

    def check(self) -> None:
        anything = any(getattr(self, name) for name in (*SETS, "splits"))
        fields.require(anything, SETS[0], f"is missing. Give it, splits or {', '.join(SETS[1:])}.")
        if self.covariances:
            _check_covariances(self.covariances)
        distinct = not self.diagnoses or len(set(self.diagnoses)) == 4
        fields.require(distinct, "diagnoses", "must all differ")
        if self.positives or self.negatives:
            fields.require_either(self, ["positives", "negatives"])
            _check_scores(self.scores())
        if self.splits:
            _check_splits(self.splits)
        if self.samples or self.labels:
            fields.require_either(self, ["samples", "labels"])
            fields.require_sizes(self, samples="sample, _", labels="sample")
            _check_classes(*self.groups())

    def letters(self, name: str) -> Letters:
        """The plot of each item in one of the `SETS`."""
        return ORDERS[self.shuffle // len(ORDERS) ** SETS.index(name) % len(ORDERS)]

    def panels(self, name: str, kind: str, drawn: Sequence[Plot]) -> Panels:
        lettered = dict(zip(self.letters(name), drawn, strict=True))
        return Panels(f"Four {kind}, A to D, on the same axes.", dict(sorted(lettered.items())))

    def runs(self) -> list[plots.Diagnosis]:
        return [DIAGNOSES[name] for name in self.diagnoses or ()]

    def scores(self) -> list[tuple[Vector, Vector]]:
        return list(zip(self.positives or (), self.negatives or (), strict=True))

    def heights(self, position: int) -> list[int]:
        return _heights(*self.scores()[position])

    def groups(self) -> list[list[Vector]]:
        labelled = list(zip(to_floats(self.samples), self.labels or (), strict=True))
        return [[point for point, own in labelled if own == label] for label in (1, 2)]

    def tests(self) -> list[tuple[int, int]]:
        """The axis and threshold of each option: every threshold on both axes."""
        return sorted({(axis, split[2]) for split in self.splits or () for axis in (1, 2)})

    def test_options(self) -> tuple[ask.Option, ...]:
        options = ask.lettered(f"$x_{axis} < {threshold}$" for axis, threshold in self.tests())
        return tuple(each._replace(names=(*each.names, each.text.strip("$"))) for each in options)

    def branches(self, node: int) -> list[list[int]]:
        """The regions on the left of a node, and those on its right."""
        splits = self.splits or ()
        return [plots.under(splits, region, node) for region in (splits[node - 1][0], node + 1)]


def _check_covariances(covariances: Sequence[Matrix]) -> None:
    fields.require(all(len(each) == 2 for each in covariances), "covariances", "must be 2 by 2")
    floats = to_floats(covariances)
    variances = [each[k][k] for each in floats for k in (0, 1)]
    visible = max(variances) <= 100 * min(variances)
    fields.require(visible, "covariances", "must have variances within a factor of 100")
    for (i, one), (j, other) in combinations(enumerate(floats, start=1), 2):
        tilted = math.fabs(moments.correlation(one) - moments.correlation(other)) >= 0.5
        wider = any(not 0.5 < one[k][k] / other[k][k] < 2 for k in (0, 1))
        advice = "Double a variance, or set the correlations 0.5 apart."
        fields.require(tilted or wider, "covariances", f"{i} and {j} look alike. {advice}")


def _heights(positives: Vector, negatives: Vector) -> list[int]:
    """For each negative example, from the highest down, the positive ones above it."""
    return [sum(p > n for p in positives) for n in sorted(negatives, reverse=True)]


def _check_scores(scores: Sequence[tuple[Vector, Vector]]) -> None:
    untied = not any(set(positives) & set(negatives) for positives, negatives in scores)
    fields.require(untied, "negatives", "must not tie with a positive score of their classifier")
    for (i, one), (j, other) in combinations(enumerate(scores, start=1), 2):
        between = sum(abs(a - b) for a, b in zip(_heights(*one), _heights(*other), strict=True))
        reason = f"gives classifiers {i} and {j} ROC curves under two squares apart"
        fields.require(between >= 2, "positives", reason)


def _check_splits(splits: Table) -> None:
    for done, (region, axis, threshold) in enumerate(splits):
        row = f"row {done + 1}"
        known = region <= done + 1 and axis <= 2
        fields.require(known, "splits", f"{row} needs a region up to {done + 1}, and axis 1 or 2")
        low, high = plots.cells(splits[:done])[region - 1]
        inside = low[axis - 1] < threshold < high[axis - 1]
        fields.require(inside, "splits", f"{row} has a threshold outside its region")


def _check_classes(first: boundaries.Points, second: boundaries.Points) -> None:
    """Each boundary must show its kind."""
    fields.require(min(len(first), len(second)) >= 4, "labels", "needs four points of each class")
    fields.require(not set(first) & set(second), "samples", "has a point in both classes")
    spreads = (moments.covariance(group, len(group)) for group in (first, second))
    spread = all(a * d - b * c > 1e-6 for (a, b), (c, d) in spreads)
    fields.require(spread, "samples", "has a class that lies on a line")
    ellipse = boundaries.quadratic(first, second)
    curved = ellipse is not None and all(
        1 < ellipse.shape[k][k] < 16 and 1 < ellipse.centre[k] < 9 for k in (0, 1)
    )
    fields.require(curved, "samples", "must give a small ellipse: let class 2 surround class 1")
    (a, b), c = boundaries.linear(first, second)
    corners = [a * x + b * y + c for x, y in product((2, 8), repeat=2)]
    slanted = a**2 < 9 * b**2 < 81 * a**2 and min(corners) < 0 < max(corners)
    fields.require(slanted, "samples", "must give a slanted line: move class 1 towards a corner")
    fields.require(bool(boundaries.tree(first, second, 2)), "samples", "gives the tree no boundary")


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    sets: dict[str, Any] = {}
    if level == "hard":
        sets |= _draw_classes(rng) | {"splits": _draw_splits(rng)}
    else:
        kinds = rng.sample(product((1, -1), (1, 0, -1)), 4)
        sets["covariances"] = tuple(_draw_covariance(rng, *kind) for kind in kinds)
    sets |= {"diagnoses": rng.sample(DIAGNOSES, 4)} if level == "easy" else _draw_scores(rng)
    shuffle = rng.integer(0, len(ORDERS) ** len(SETS) - 1)
    return Givens(shuffle=shuffle, story=rng.choice(STORIES), **sets)


def _draw_covariance(rng: Draws, upright: int, tilt: int) -> Matrix:
    across, up = rng.choice(DEVIATIONS)[::upright]
    shared = tilt * rng.integer(math.ceil(0.69 * across * up), math.floor(0.91 * across * up))
    return (across**2, shared), (shared, up**2)


def _draw_scores(rng: Draws) -> dict[str, Matrix]:
    """Two of the rankings are each other's mirror image, which only the axes tell apart."""
    rankings: list[tuple[int, ...]] = []
    for ranks in rng.shuffled(combinations(range(8), 4)):
        both: list[tuple[int, ...]] = [ranks, tuple(sorted({*range(8)} - {*ranks}))]
        for new in both[: 1 if rankings else 2]:
            gaps = (sum(abs(a - b) for a, b in zip(new, old, strict=True)) for old in rankings)
            if len(rankings) < 4 and all(gap >= 3 for gap in gaps):
                rankings.append(new)
    rows = []
    for ranking in rng.shuffled(rankings):
        values = [Fraction(k, 10) for k in sorted(rng.sample(range(1, 10), 8))]
        sides = (
            [v for k, v in enumerate(values) if (k in ranking) == own] for own in (True, False)
        )
        rows.append(tuple(map(rng.shuffled, sides)))
    return dict(zip(("positives", "negatives"), zip(*rows, strict=True), strict=True))


def _draw_splits(rng: Draws) -> Table:
    splits: list[tuple[int, ...]] = []
    for _ in range(4):
        possible = [
            (region, axis + 1, threshold)
            for region, (low, high) in enumerate(plots.cells(splits), start=1)
            for axis, threshold in product((0, 1), range(2, 9))
            if low[axis] + 2 <= threshold <= high[axis] - 2
            and all(threshold != split[2] for split in splits)
        ]
        rng.require(bool(possible), "there is room for another split")
        splits.append(rng.choice(possible))
    rng.require(len({split[1] for split in splits}) == 2, "the tree uses both axes")
    return tuple(splits)


def _draw_classes(rng: Draws) -> dict[str, Any]:
    """A huddle of class 1 with one stray in it, and the rest of class 2 around."""
    centre = rng.choice((3, 7)), rng.choice((3, 7))
    grid = list(product(range(1, 10), repeat=2))
    near = rng.sample((p for p in grid if math.dist(p, centre) < 2.1), 8)
    far = rng.sample((p for p in grid if math.dist(p, centre) > 3.1), 9)
    return {"samples": near + far, "labels": (1,) * 7 + (2,) * 10}


def _exchanged(letters: Letters, own: Sequence[Any], mistaken: Sequence[Any]) -> Letters:
    """Each item takes the plot of the one that it is mistaken for, if there is such a one."""
    pairs = zip(letters, mistaken, strict=True)
    return tuple(letters[own.index(other)] if other in own else letter for letter, other in pairs)


declare_story(family, STORIES)


@family.part(ask.vector(low=-1, high=1), marks=3)
def correlations(covariances: tuple[Matrix, ...]) -> Vector:
    return tuple(map(moments.correlation, covariances))


@correlations.mistake()
def variances_divide(covariances: tuple[Matrix, ...]) -> Vector:
    return tuple(shared / (first * second) for (first, shared), (_, second) in covariances)


correlations.wrong("covariances-given", lambda covariances: [each[0][1] for each in covariances])


@family.part(ask.sequence(PLOTS), marks=3, when="covariances")
def scatter(given: Givens) -> Letters:
    return given.letters("covariances")


def _misread(given: Givens, upright: int, tilt: int) -> Letters | None:
    looks = [((a > d) - (a < d), (b > 0) - (b < 0)) for (a, b), (_, d) in given.covariances or ()]
    mistaken = [(upright * shape, tilt * lean) for shape, lean in looks]
    return _exchanged(given.letters("covariances"), looks, mistaken) if len({*looks}) == 4 else None


scatter.wrong("tilt-reversed", lambda given: _misread(given, 1, -1))
scatter.wrong("variances-exchanged", lambda given: _misread(given, -1, 1))


@family.part(ask.sequence(PLOTS), marks=3, when="diagnoses")
def training(given: Givens) -> Letters:
    return given.letters("diagnoses")


@training.mistake()
def fits_confused(given: Givens, diagnoses: Letters) -> Letters:
    other = {"overfit": "underfit", "underfit": "overfit"}
    return _exchanged(given.letters("diagnoses"), diagnoses, list(map(other.get, diagnoses)))


@family.part(ask.sequence(PLOTS), marks=4, when="positives")
def roc(given: Givens) -> Letters:
    return given.letters("positives")


@roc.mistake()
def rates_exchanged(given: Givens) -> Letters:
    own, mirrored = ([_heights(*pair[::way]) for pair in given.scores()] for way in (1, -1))
    return _exchanged(given.letters("positives"), own, mirrored)


@family.part(ask.probability(), when="positives")
def auc(given: Givens) -> Real:
    return metrics.auc(*given.scores()[given.letters("positives").index("A")])


auc.wrong(
    "area-above", positives=lambda negatives: negatives, negatives=lambda positives: positives
)


@family.part(ask.sequence(Givens.test_options), marks=4)
def nodes(given: Givens, splits: Table) -> Letters:
    options, tests = given.test_options(), given.tests()
    return tuple(options[tests.index((axis, threshold))].label for _, axis, threshold in splits)


nodes.wrong("axes-exchanged", splits=lambda splits: [(r, 3 - axis, t) for r, axis, t in splits])


@family.part(ask.sequence(PLOTS), marks=3, when="samples")
def classifiers(given: Givens) -> Letters:
    return given.letters("samples")


def _in_order(given: Givens, *positions: int) -> Letters:
    return tuple(given.letters("samples")[k] for k in positions)


classifiers.wrong("discriminants-exchanged", lambda given: _in_order(given, 0, 2, 1, 3))
classifiers.wrong("corners-confused", lambda given: _in_order(given, 3, 1, 2, 0))


@family.figure
def clouds(given: Givens, covariances: tuple[Matrix, ...]) -> Panels:
    reach = 3.2 * math.sqrt(max(each[k][k] for each in covariances for k in (0, 1)))
    drawn = [
        plots.scatter(each, reach, given.shuffle % 7 + k) for k, each in enumerate(covariances)
    ]
    return given.panels("covariances", "scatter plots", drawn)


@family.figure
def losses(given: Givens) -> Panels:
    drawn = list(map(plots.learning_curves, given.runs()))
    return given.panels("diagnoses", "plots of loss against epoch", drawn)


@family.figure
def rates(given: Givens) -> Panels:
    return given.panels("positives", "ROC curves", [plots.roc(*pair) for pair in given.scores()])


@family.figure
def tree(splits: Table) -> Panels:
    alt = "A tree with numbered nodes and named leaves, and the plane cut into their regions."
    return Panels(alt, {"Tree": plots.blank_tree(splits), "Regions": plots.partition(splits)})


@family.figure
def regions(given: Givens) -> Panels:
    return given.panels("samples", "decision boundaries", plots.classifiers(*given.groups()))
