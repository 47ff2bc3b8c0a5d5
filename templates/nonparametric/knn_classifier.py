"""Classify a point by a vote of its k nearest neighbours."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, islice
from math import comb
from typing import Annotated

from pencilml.generator import AnyOf, Draws, Family, Level, Real, Vector, ask, fields
from pencilml.generator.figures import Plot
from pencilml.solvers import exact, linalg
from pencilml.solvers import neighbours as knn
from pencilml.templates._steps import most_probable
from pencilml.templates.nonparametric import _samples as shared

Counts = tuple[int, ...]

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
    k: Annotated[int, fields.whole(), "The number of neighbours that vote."]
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
    classes = {"easy": 2, "standard": rng.integer(2, 3), "hard": 3}[level]
    k = 5 if level == "hard" else rng.choice((3, 5))
    if level == "standard":
        offsets = rng.sample(shared.shell(2, 1, 4), k + 3)
    else:
        offsets = shared.on_line(rng, k + 3, 20 if level == "hard" else 12)
    squares = [sum(step * step for step in offset) for offset in offsets]
    ranked = sorted(squares)
    rng.require(ranked[0] < ranked[1] and ranked[k - 1] < ranked[k], "no tie between neighbours")
    winner, *others = rng.shuffled(range(1, classes + 1))
    losers = (others[0], rng.choice(others))[: k // 2]
    voters = (winner,) * (k - len(losers)) + losers
    order = sorted(range(len(offsets)), key=squares.__getitem__)
    if level == "hard":
        # Classes that lie in runs keep the leave-one-out error plausible.
        order[:k] = sorted(order[:k], reverse=rng.chance())
    else:
        voters = rng.shuffled(voters)
    labels = voters + rng.shuffled((others[0], others[-1], rng.integer(1, classes)))
    samples, x = shared.place(rng, offsets, Fraction(1))
    return Givens(
        samples=samples,
        labels=tuple(labels[order.index(i)] for i in range(len(offsets))),
        k=k,
        x=x,
        leave_one_out=True if level == "hard" else None,
        bayes_error=rng.number("0.1", "0.4", "0.02") if level == "hard" else None,
        story=rng.choice(shared.STORIES),
    )


family.step(shown=True)(shared.setting)
family.step(shown=True)(shared.options)


@family.step()
def squares(given: Givens) -> Vector:
    return tuple(linalg.squared_distance(sample, given.x) for sample in given.samples)


@family.step()
def found(given: Givens) -> knn.Neighbours:
    return knn.nearest(given.samples, given.x, given.k)


def numbered(found: knn.Neighbours, most: int = 1) -> AnyOf[Counts] | None:
    """Each list of the neighbours' numbers that a tie allows, unless there are too many."""
    if comb(len(found.level), found.places) > most:
        return None
    choices = combinations(found.level, found.places)
    return AnyOf(tuple(tuple(sorted(i + 1 for i in found.closer + last)) for last in choices))


@family.part(ask.indices("x", points=lambda given: given.samples), marks=3)
def neighbours(given: Givens, found: knn.Neighbours) -> AnyOf[Counts] | None:
    return numbered(found, MOST_LISTS) if len(given.samples) <= MOST_NUMBERED else None


@neighbours.mistake("You added the differences in the coordinates. Use Euclidean distance.")
def city_block(given: Givens) -> AnyOf[Counts] | None:
    offsets = (linalg.subtract(sample, given.x) for sample in given.samples)
    lengths = [[sum(max(step, -step) for step in offset)] for offset in offsets]
    return numbered(knn.nearest(lengths, [0], given.k))


@neighbours.mistake("You compared only the first coordinate. The distance uses all of them.")
def first_coordinate(given: Givens) -> AnyOf[Counts] | None:
    return numbered(knn.nearest([sample[:1] for sample in given.samples], given.x[:1], given.k))


@family.step()
def votes(given: Givens, found: knn.Neighbours, neighbours: Vector = ()) -> AnyOf[Counts] | None:
    if neighbours:
        chosen = tuple(round(number) - 1 for number in neighbours)
        if not all(0 <= i < len(given.samples) for i in chosen):
            return None
        found = knn.Neighbours(chosen, (), 0)
    return AnyOf(tuple(knn.votes(found, given.labels)))


@family.part(ask.distribution(entries=shared.class_names), marks=3)
def posteriors(votes: Counts) -> Vector:
    return linalg.normalise(votes)


@posteriors.mistake("You divided by the number of samples $n$. Divide the votes by $k$.")
def divided_by_n(given: Givens, votes: Counts) -> Vector:
    return tuple(exact.divide(vote, len(given.samples)) for vote in votes)


@posteriors.mistake("These are the numbers of votes. Divide each by $k$.")
def votes_not_divided(votes: Counts) -> Vector:
    return votes


@posteriors.mistake("These are the classes' shares of all the samples. Only the neighbours vote.")
def all_samples_vote(given: Givens) -> Vector:
    return linalg.normalise([len(group) for group in shared.members(given)])


@family.part(ask.choice(shared.options), marks=1)
def decision(posteriors: Vector) -> AnyOf[str]:
    return most_probable(posteriors)


@family.step()
def closest(given: Givens) -> Counts | None:
    return knn.nearest(given.samples, given.x, 1).level if given.k > 1 else None


@family.part(ask.choice(shared.options), marks=1)
def nearest_class(given: Givens, closest: Counts) -> AnyOf[str]:
    return AnyOf(given.classes_of(closest))


@family.step()
def others(given: Givens) -> tuple[Counts, ...] | None:
    return knn.nearest_others(given.samples) if given.leave_one_out else None


@family.step()
def errors(given: Givens, others: tuple[Counts, ...]) -> Counts:
    return tuple(knn.leave_one_out_errors(others, given.labels))


@family.rule("no tie changes the leave-one-out error")
def one_error_count(errors: Counts) -> bool:
    return len(errors) == 1


@family.part(ask.probability(), marks=4)
def leave_one_out_error(given: Givens, errors: Counts) -> AnyOf[Real]:
    return AnyOf(tuple(exact.divide(count, len(given.samples)) for count in errors))


@leave_one_out_error.mistake("You let each sample be its own neighbour. Leave it out first.")
def own_neighbour() -> Real:
    return 0


@leave_one_out_error.mistake("That is the share classified correctly. The error is the rest.")
def accuracy(given: Givens, errors: Counts) -> Real:
    return 1 - exact.divide(errors[0], len(given.samples))


@family.part(ask.probability())
def error_bound(given: Givens) -> Real | None:
    if given.bayes_error is None:
        return None
    return knn.error_bound(given.bayes_error, max(given.labels))


@error_bound.mistake("Twice the Bayes rate is a bound, but there is a tighter one that uses $c$.")
def twice_bayes(given: Givens) -> Real:
    return 2 * (given.bayes_error or 0)


@error_bound.mistake("That is the bound for two classes. Use this problem's number of classes.")
def two_classes(given: Givens) -> Real:
    return knn.error_bound(given.bayes_error or 0, 2)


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
    return shared.add_ball(shared.scatter(alt, given, groups, names), given.x, radius)
