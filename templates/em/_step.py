"""What the EM families share: the checks on a mixture, the E step and the new weights."""

import math
from collections.abc import Callable
from itertools import combinations_with_replacement
from typing import Any

from pencilml.generator import Draws, Family, Matrix, Vector, ask, fields
from pencilml.solvers import linalg, mixture

MOST_RESPONSIBILITIES = 80
"""More would not fit in one typed answer."""
MOST_SAMPLES = MOST_RESPONSIBILITIES // 2
MOST_COMPONENTS = 5
LEAST_SHARE = 0.04
"""Each responsibility is marked to 1% of its own size, so a drawn one is not tiny."""
LEAST_SHARE_OF_MOMENT = 0.25
LEAST_LOG_SHARE = -640
"""Some responsibility of each component must be well above the smallest key, 1e-300."""


def check_components(given: Any, **shapes: str) -> None:
    fields.require(all(given.weights), "weights", "must all be above 0")
    fields.require_sizes(given, weights="component", **shapes)


class Start:
    """The givens of an EM step: a mixture and its data."""

    weights: Vector

    @property
    def points(self) -> Matrix:
        raise NotImplementedError

    def distances(self) -> Matrix:
        """A row per sample, of its squared Mahalanobis distance from each mean."""
        raise NotImplementedError

    def determinants(self) -> Vector:
        raise NotImplementedError

    def rescaling(self) -> str:
        """What a solution must say if `mixture.terms` rescaled a row."""
        if all(min(row) <= mixture.FAR for row in self.distances()):
            return ""
        return (
            f"Where a sample has every $d^2$ above {mixture.FAR}, its least one is taken off "
            "before $a$ is worked out. That rescales the row, and changes no ratio."
        )

    def check_data(self) -> None:
        distances, most = self.distances(), MOST_RESPONSIBILITIES // len(self.weights)
        fields.require(len(distances) <= most, "samples", f"can be {most} at most for this mixture")
        heights = [
            math.log(weight) - math.log(determinant) / 2
            for weight, determinant in zip(self.weights, self.determinants(), strict=True)
        ]
        logs = []
        for row in distances:
            nearest = min(row)
            scores = [h - float(d - nearest) / 2 for h, d in zip(heights, row, strict=True)]
            logs.append([score - max(scores) for score in scores])
        for k, column in enumerate(zip(*logs, strict=True), start=1):
            message = f"puts component {k} so far from every sample that it is responsible for none"
            fields.require(max(column) > LEAST_LOG_SHARE, "means", message)


def draw_three(rng: Draws, start: Start, suits: Callable[[Matrix, Matrix], bool]) -> Matrix:
    """Three points of a start in floats, or none. `suits` gets them and their responsibilities."""
    rows = zip(start.points, start.distances(), strict=True)
    near = {point: row for point, row in rows if max(row) < 10}
    terms = mixture.terms(start.weights, start.determinants(), list(near.values()))
    rows = zip(near, mixture.responsibilities(terms), strict=True)
    shared = {point: row for point, row in rows if min(row) > LEAST_SHARE}
    for _ in range(len(shared) if len(shared) > 3 else 0):
        points = tuple(sorted(rng.sample(shared, 3)))
        responsibilities = tuple(shared[point] for point in points)
        if suits(points, responsibilities) and _is_fair(responsibilities, points):
            return points
    return ()


def _is_fair(responsibilities: Matrix, points: Matrix) -> bool:
    """Whether four figures are enough for the shortcut E[xy] - E[x] E[y] to each covariance."""
    for shares in map(linalg.normalise, linalg.transpose(responsibilities)):
        for one, other in combinations_with_replacement(linalg.transpose(points), 2):
            moment = linalg.dot(shares, linalg.multiply(one, other))
            outer = linalg.dot(shares, one) * linalg.dot(shares, other)
            if math.isclose(moment, outer, rel_tol=LEAST_SHARE_OF_MOMENT):
                return False
    return True


def add_first_steps(family: Family[Any]) -> None:
    """Declare `distances`, `terms`, `responsibilities`, `counts` and `new_weights`."""

    @family.step()
    def distances(given: Start) -> Matrix:
        return given.distances()

    @distances.mistake("You lost the factor ½ in the exponent of the normal density.")
    def half_lost(given: Start) -> Matrix:
        return tuple(linalg.scale(2, row) for row in given.distances())

    @family.step()
    def terms(given: Start, distances: Matrix) -> Matrix:
        return mixture.terms(given.weights, given.determinants(), distances)

    @terms.mistake("You left out the mixing weights. They multiply the densities, like priors.")
    def weights_left_out(given: Start, distances: Matrix) -> Matrix:
        return mixture.terms([1.0] * len(given.weights), given.determinants(), distances)

    @terms.mistake("You left out the densities' normalisers. With unequal spreads they differ.")
    def normaliser_left_out(given: Start, distances: Matrix) -> Matrix:
        return mixture.terms(given.weights, [1.0] * len(given.weights), distances)

    @terms.mistake("Your normaliser is upside down. A wider component has a lower peak.")
    def normaliser_inverted(given: Start, distances: Matrix) -> Matrix:
        return mixture.terms(given.weights, [1 / d for d in given.determinants()], distances)

    @family.part(ask.matrix(low=0, high=1, decimals=3, trivial=_is_flat), marks=4)
    def responsibilities(terms: Matrix) -> Matrix:
        return mixture.responsibilities(terms)

    @responsibilities.mistake("You normalised over the samples. Each sample's row must sum to 1.")
    def normalised_by_column(terms: Matrix) -> Matrix:
        return linalg.transpose(mixture.responsibilities(linalg.transpose(terms)))

    @family.step()
    def counts(responsibilities: Matrix) -> Vector:
        return tuple(map(sum, linalg.transpose(responsibilities)))

    @family.part(ask.distribution())
    def new_weights(counts: Vector, responsibilities: Matrix) -> Vector:
        return tuple(count / len(responsibilities) for count in counts)

    @new_weights.mistake("These are the effective counts. Divide them by the number of samples.")
    def counts_not_divided(counts: Vector) -> Vector:
        return counts


def _is_flat(rows: Matrix) -> bool:
    return len(set(rows)) == 1
