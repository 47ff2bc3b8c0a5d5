"""One or two iterations of k-means: assignments, centroids and the objective."""

import math
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, Annotated

from pencilml.generator import Draws, Family, Level, Matrix, Real, Vector, ask, fields, is_short
from pencilml.solvers import kmeans, linalg, moments
from pencilml.solvers.exact import divide, sqrt
from pencilml.templates.clustering._picture import draw_clusters

if TYPE_CHECKING:
    from pencilml.generator.figures import Plot

Labels = tuple[str, ...]
STORIES = {
    "depots": "A delivery firm groups its customers by position, to site its depots.",
    "sensors": "An engineer groups sensor readings, to find a machine's modes of operation.",
    "shoppers": "A shop groups its customers by what they spend.",
    "cells": "A biologist groups cells by their measurements.",
}


@dataclass(frozen=True, kw_only=True)
class Givens:
    samples: Annotated[Matrix, fields.points(2, 20, 4), "The points to cluster."]
    centroids: Annotated[Matrix, fields.points(2, 5, 4), "The starting centroids."]
    iterations: Annotated[int, fields.whole(1, 2), "How many iterations to work through."] = 1
    story: Annotated[str | None, fields.one_of(STORIES), "A setting."] = None

    def check(self) -> None:
        size = len(self.samples[0])
        fields.require(
            len(self.centroids[0]) == size,
            "centroids",
            f"must each have a length of {size}, like the samples",
        )

    @property
    def setting(self) -> str:
        return STORIES.get(self.story or "", "")

    def clusters(self) -> list[ask.Option]:
        return [
            ask.Option(k, k, (f"c{k}", f"mu{k}", f"cluster {k}"))
            for k in ask.labels("", len(self.centroids))
        ]

    def groups(self, labels: Labels) -> tuple[Matrix, ...]:
        return kmeans.members(self.samples, _indices(labels), len(self.centroids))


def _indices(labels: Labels) -> list[int]:
    return [int(label) - 1 for label in labels]


def _nearest(distances: Matrix) -> Labels:
    return tuple(str(k + 1) for k in kmeans.assign(distances))


family = Family(Givens, short_is_exact=True)
_VERDICTS = (
    ask.Option("yes", "yes", ("converged", "has converged")),
    ask.Option("no", "no", ("not converged", "has not converged", "not yet")),
)
_LINE = tuple((x,) for x in range(1, 21))
_PLANE = tuple(product(range(1, 10), repeat=2))


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    count = 3 if level == "hard" else 2
    moves = level == "hard" or rng.chance()
    while True:
        places = rng.sample(_LINE if level == "easy" else _PLANE, 2 * count + 4)
        samples, centroids = places[count:], places[:count]
        first = _clear_assignments(samples, centroids)
        sizes = sorted(map(first.count, range(count)))
        if sizes[0] < 1 + (count == 2) or sizes[1] < 2:
            continue
        moved = kmeans.update([tuple(map(float, x)) for x in samples], first, centroids)
        if any(new == old for new, old in zip(moved, centroids, strict=True)):
            continue  # Its answer could be copied from the statement.
        second = is_short(moved, 2 + (level == "easy")) and _clear_assignments(samples, moved)
        if second and len(set(second)) == count and (second != first) == moves:
            return Givens(
                samples=samples,
                centroids=centroids,
                iterations=2 if level == "hard" else 1,
                story=rng.choice(STORIES),
            )


def _clear_assignments(samples: Matrix, centroids: Matrix) -> tuple[int, ...]:
    """The nearest centroids, or nothing if any point is close to a tie."""
    found = []
    for x in samples:
        row = [math.dist(x, centroid) for centroid in centroids]
        best, second, *_ = sorted(row)
        if second - best < 0.21:
            return ()
        found.append(row.index(best))
    return tuple(found)


@family.step()
def distances(given: Givens) -> Matrix:
    return kmeans.squared_distances(given.samples, given.centroids)


@family.part(ask.sequence(Givens.clusters))
def assignments(distances: Matrix) -> Labels:
    return _nearest(distances)


@assignments.mistake("You added the coordinates' differences. Euclidean distance squares them.")
def manhattan(given: Givens) -> Labels:
    return _nearest(
        tuple(
            tuple(sum(max(gap, -gap) for gap in linalg.subtract(x, mu)) for mu in given.centroids)
            for x in given.samples
        )
    )


@family.step()
def initial_costs(given: Givens, assignments: Labels) -> Vector:
    return kmeans.costs(given.samples, _indices(assignments), given.centroids)


@family.step()
def total() -> str:
    """How the points' squared distances make the objective. A mistake in it is charged once."""
    return "sum"


@total.mistake("You added the distances. The objective adds their squares.")
def not_squared() -> str:
    return "roots"


@total.mistake("You divided by the number of points. This objective is a sum, not a mean.")
def averaged() -> str:
    return "mean"


def _objective(costs: Vector, total: str) -> Real:
    if total == "mean":
        return linalg.mean(costs)
    return sum(map(sqrt, costs) if total == "roots" else costs)


@family.part(ask.number(low=0))
def initial_objective(initial_costs: Vector, total: str) -> Real:
    return _objective(initial_costs, total)


@family.part(ask.vector(computed=False), each=lambda given: len(given.centroids))
def centroid(given: Givens, assignments: Labels, index: int) -> Vector:
    return kmeans.update(given.samples, _indices(assignments), given.centroids)[index - 1]


@centroid.mistake("You averaged in the old centroid. Only the cluster's points count.")
def old_centroid_included(given: Givens, assignments: Labels, index: int) -> Vector:
    return moments.mean((*given.groups(assignments)[index - 1], given.centroids[index - 1]))


@centroid.mistake("You divided by the number of all the points. Use the cluster's own size.")
def divided_by_all(given: Givens, assignments: Labels, index: int) -> Vector:
    group = given.groups(assignments)[index - 1]
    sums = map(sum, linalg.transpose(group))
    return tuple(divide(total, len(given.samples)) for total in sums) or given.centroids[index - 1]


@family.step()
def costs(given: Givens, assignments: Labels, centroid: Matrix) -> Vector:
    return kmeans.costs(given.samples, _indices(assignments), centroid)


@costs.mistake("You measured to the starting centroids. Use the updated ones.")
def old_centroids_used(initial_costs: Vector) -> Vector:
    return initial_costs


@costs.mistake("You reassigned the points first. Here each stays in the cluster that it had.")
def reassigned_early(given: Givens, centroid: Matrix) -> Vector:
    return tuple(map(min, kmeans.squared_distances(given.samples, centroid)))


@family.part(ask.number(low=0), marks=3)
def objective(costs: Vector, total: str) -> Real:
    return _objective(costs, total)


@family.step()
def next_distances(given: Givens, centroid: Matrix) -> Matrix:
    return kmeans.squared_distances(given.samples, centroid)


@family.step()
def next_assignments(next_distances: Matrix) -> Labels:
    return _nearest(next_distances)


@family.part(ask.choice(_VERDICTS), marks=1)
def converged(given: Givens, assignments: Labels, next_assignments: Labels) -> str | None:
    if given.iterations > 1:
        return None
    return "yes" if next_assignments == assignments else "no"


@family.part(ask.sequence(Givens.clusters), marks=3)
def second_assignments(given: Givens, next_assignments: Labels) -> Labels | None:
    return next_assignments if given.iterations > 1 else None


@second_assignments.mistake("These are the first assignments. Measure to the updated centroids.")
def not_reassigned(assignments: Labels) -> Labels:
    return assignments


@family.step()
def second_centroids(given: Givens, second_assignments: Labels, centroid: Matrix) -> Matrix:
    return kmeans.update(given.samples, _indices(second_assignments), centroid)


@family.step()
def second_costs(given: Givens, second_assignments: Labels, second_centroids: Matrix) -> Vector:
    return kmeans.costs(given.samples, _indices(second_assignments), second_centroids)


@family.part(ask.number(low=0), marks=4)
def second_objective(second_costs: Vector, total: str) -> Real:
    return _objective(second_costs, total)


@family.figure
def start(given: Givens) -> "Plot | None":
    alt = "The points and the starting centroids"
    return draw_clusters(alt, {"point": given.samples}, given.centroids)


@family.figure
def clusters(given: Givens, assignments: Labels, centroid: Matrix) -> "Plot | None":
    alt = "The clusters after one iteration, each with its centroid at its mean"
    groups = {f"cluster {k}": group for k, group in enumerate(given.groups(assignments), start=1)}
    return draw_clusters(alt, groups, centroid, given.centroids)
