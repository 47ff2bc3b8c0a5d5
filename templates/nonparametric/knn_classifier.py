"""Classify a point by a vote of its k nearest neighbours."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, islice
from math import comb
from typing import Annotated

from pencilml.generator import AnyOf, Draws, Family, Level, Matrix, Real, Vector, ask, fields
from pencilml.generator.figures import Plot
from pencilml.solvers import exact, linalg
from pencilml.solvers import neighbours as knn
from pencilml.solvers.distances import manhattan
from pencilml.templates.nonparametric import _samples as shared
from pencilml.templates.nonparametric._picture import add_ball, scatter

Counts = tuple[int, ...]

CLASSES = (1, 2, 3)
MOST_VOTES = 500
"""The different counts of votes that a tie may allow."""
MOST_LISTS = 20
"""The neighbours are not asked for by number if a tie allows more lists of them than this."""
MOST_NUMBERED = 50
"""Nor among more samples than this, whose numbers a tolerance of 1% would start to confuse."""


@dataclass(frozen=True)
class Givens:
    samples: shared.Samples
    labels: shared.Labels
    k: Annotated[int, fields.whole(1), "The number of neighbours that vote."]
    x: shared.Query
    leave_one_out: Annotated[
        bool | None, fields.flag(), "Whether to ask for the leave-one-out error of the 1-NN rule."
    ] = None
    bayes_error: Annotated[
        Real | None, fields.probability(), "The Bayes error rate, to bound that of the 1-NN rule."
    ] = None
    story: shared.StoryName = None

    def check(self) -> None:
        shared.check_labels(self)
        n, c = len(self.samples), max(self.labels)
        fields.require(self.k <= n, "k", f"must be at most {n}, the number of samples")
        outcomes = knn.votes(knn.nearest(self.samples, self.x, self.k), self.labels)
        few = not any(islice(outcomes, MOST_VOTES, None))
        fields.require(few, "k", f"ends in a tie with over {MOST_VOTES} outcomes. Change k or x.")
        possible = c * (self.bayes_error or 0) <= c - 1
        fields.require(possible, "bayes_error", f"cannot exceed {c - 1}/{c} with {c} classes")

    def classes_of(self, indices: Counts) -> tuple[str, ...]:
        return tuple(sorted({f"w{self.labels[i]}" for i in indices}))


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    k = rng.integer(5, 7)
    if level == "standard":
        offsets = rng.sample(shared.shell(2, 1, 5), 10)
    elif level == "easy":
        offsets = rng.shuffled(shared.on_line(rng, 10, 20))
    else:
        offsets = shared.on_line(rng, rng.integer(11, 12), 40)
    squares = [linalg.dot(offset, offset) for offset in offsets]
    ranked = sorted(squares)
    rng.require(ranked[0] < ranked[1] and ranked[k - 1] < ranked[k], "no tie between neighbours")
    voters, others = _draw_voters(rng, k), (rng.shuffled(CLASSES) * 3)[: len(offsets) - k]
    if level == "hard":
        # Classes that lie in runs keep the leave-one-out error plausible.
        along = rng.shuffled(CLASSES).index
        voters, others = (tuple(sorted(labels, key=along)) for labels in (voters, others))
    near, far = iter(voters), iter(others)
    samples, x = shared.place(rng, offsets, Fraction(1))
    return Givens(
        samples=samples,
        labels=tuple(next(near if square < ranked[k] else far) for square in squares),
        k=k,
        x=x,
        leave_one_out=True if level == "hard" else None,
        bayes_error=rng.number("0.1", "0.4", "0.01") if level == "hard" else None,
        story=rng.choice(shared.STORIES),
    )


def _draw_voters(rng: Draws, k: int) -> Counts:
    """Classes among which one wins, though not every vote."""
    tallies = ((a, b, k - a - b) for a in range(k) for b in range(k - a + 1))
    votes = rng.choice(votes for votes in tallies if 0 < sorted(votes)[1] < max(votes))
    return rng.shuffled(label for label in CLASSES for _ in range(votes[label - 1]))


family.step(shown=True)(shared.setting)
family.step(shown=True)(shared.options)
family.value("squares", shared.squares)
family.value("found", lambda samples, x, k: knn.nearest(samples, x, k))


def numbered(found: knn.Neighbours, most: int = 1) -> AnyOf[Counts] | None:
    """Each list of the neighbours' numbers that a tie allows, unless there are too many."""
    if comb(len(found.level), found.places) > most:
        return None
    choices = combinations(found.level, found.places)
    return AnyOf(tuple(tuple(sorted(i + 1 for i in found.closer + last)) for last in choices))


@family.part(ask.indices("x", points=lambda given: given.samples), marks=3)
def neighbours(samples: Matrix, found: knn.Neighbours) -> AnyOf[Counts] | None:
    return numbered(found, MOST_LISTS) if len(samples) <= MOST_NUMBERED else None


@neighbours.mistake()
def city_block(samples: Matrix, x: Vector, k: int) -> AnyOf[Counts] | None:
    lengths = [[manhattan(sample, x)] for sample in samples]
    return numbered(knn.nearest(lengths, [0], k))


@neighbours.mistake()
def first_coordinate(samples: Matrix, x: Vector, k: int) -> AnyOf[Counts] | None:
    return numbered(knn.nearest([sample[:1] for sample in samples], x[:1], k))


@family.step()
def votes(labels: Counts, found: knn.Neighbours, neighbours: Vector = ()) -> AnyOf[Counts] | None:
    if neighbours:
        found = knn.Neighbours(tuple(round(number) - 1 for number in neighbours), (), 0)
    exist = all(0 <= i < len(labels) for i in found.closer)
    return AnyOf(tuple(knn.votes(found, labels))) if exist else None


@family.part(ask.distribution(entries=shared.class_names), marks=3)
def posteriors(votes: Counts) -> Vector:
    return linalg.normalise(votes)


posteriors.wrong(
    "divided-by-n", lambda votes, labels: linalg.scale(Fraction(1, len(labels)), votes)
)
posteriors.wrong("votes-not-divided", votes)
posteriors.wrong("all-samples-vote", votes=lambda given: tuple(map(len, shared.members(given))))

family.decision("decision", shared.options, largest=posteriors)
family.value("closest", lambda samples, x: knn.nearest(samples, x, 1).level, when=lambda k: k > 1)


@family.part(ask.choice(shared.options), marks=1)
def nearest_class(given: Givens, closest: Counts) -> AnyOf[str]:
    return AnyOf(given.classes_of(closest))


family.value("others", lambda samples: knn.nearest_others(samples), when="leave_one_out")
family.value("errors", lambda others, labels: tuple(knn.leave_one_out_errors(others, labels)))
family.require("no tie changes the leave-one-out error", lambda errors: len(errors) == 1)


@family.part(ask.probability(), marks=4)
def leave_one_out_error(samples: Matrix, errors: Counts) -> AnyOf[Real]:
    return AnyOf(tuple(exact.divide(count, len(samples)) for count in errors))


leave_one_out_error.wrong("own-neighbour", lambda: 0)
leave_one_out_error.wrong("accuracy", errors=lambda samples, errors: (len(samples) - errors[0],))


@family.part(ask.probability(bound="most"))
def error_bound(bayes_error: Real, labels: Counts) -> Real:
    return knn.error_bound(bayes_error, max(labels))


error_bound.wrong("twice-bayes", lambda bayes_error: 2 * bayes_error)
error_bound.wrong("two-classes", lambda bayes_error: knn.error_bound(bayes_error, 2))


@family.figure
def picture(given: Givens, squares: Vector) -> Plot | None:
    if len(given.x) > 2:
        return None
    groups = shared.members(given)
    names = (
        [str(number) for number, label in enumerate(given.labels, 1) if label == wanted]
        for wanted in range(1, len(groups) + 1)
    )
    alt = "The numbered samples of each class, and the cell round x that holds the k nearest."
    radius = exact.sqrt(sorted(squares)[given.k - 1])
    return add_ball(scatter(alt, given, groups, names), given.x, radius)
