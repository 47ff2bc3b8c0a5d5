"""One step of EM for a mixture of Gaussians with mean vectors and covariance matrices."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Annotated

from pencilml.generator import Draws, Family, Level, Matrix, Vector, ask, fields
from pencilml.generator.figures import Plot
from pencilml.generator.values import map_leaves
from pencilml.solvers import linalg, mixture
from pencilml.templates.em import _step

MOST = _step.MOST_COMPONENTS
MOST_DIMENSIONS = 3
GRID = tuple(product(map(float, range(5)), repeat=2))
IDENTITY = ((1, 0), (0, 1))
DIAGONAL = (((2, 0), (0, 2)), ((4, 0), (0, 1)), ((1, 0), (0, 4)), ((4, 0), (0, 4)))
FULL = (((2, 1), (1, 3)), ((3, 1), (1, 2)), ((2, -1), (-1, 3)), ((4, 2), (2, 2)), ((2, 2), (2, 4)))


@dataclass(frozen=True)
class Givens(_step.Start):
    samples: Annotated[
        Matrix, fields.points(1, _step.MOST_SAMPLES, MOST_DIMENSIONS), "The points, a row each."
    ]
    means: Annotated[Matrix, fields.points(2, MOST, MOST_DIMENSIONS), "The current means."]
    covariances: Annotated[
        tuple[Matrix, ...],
        fields.list_of(fields.covariance(MOST_DIMENSIONS), 2, MOST),
        "The current covariance matrices.",
    ]
    weights: Annotated[Vector, fields.distribution(2, MOST), "The current mixing weights."]

    def check(self) -> None:
        shapes = {"means": "component, feature", "covariances": "component, feature"}
        _step.check_components(self, samples="_, feature", **shapes)
        self.check_data()

    @property
    def points(self) -> Matrix:
        return self.samples

    def mean_names(self) -> list[tuple[str, ...]]:
        return [(name,) for name in ask.labels("mu", len(self.weights))]

    def inverses(self) -> tuple[Matrix, ...]:
        return tuple(map(linalg.inverse, self.covariances))

    def distances(self) -> Matrix:
        columns = []
        for mean, inverse in zip(self.means, self.inverses(), strict=True):
            offsets = [linalg.subtract(x, mean) for x in self.samples]
            columns.append([linalg.dot(u, linalg.apply(inverse, u)) for u in offsets])
        return linalg.transpose(columns)

    def determinants(self) -> Vector:
        return tuple(map(linalg.determinant, self.covariances))


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    while True:
        covariances = rng.shuffled((IDENTITY, rng.choice(FULL if level == "hard" else DIAGONAL)))
        tenths = rng.choice((3, 4, 6, 7)) if level == "hard" else 5
        weights = tenths / 10, (10 - tenths) / 10
        start = Givens(GRID, rng.sample(GRID[:19], 2), map_leaves(float, covariances), weights)
        if samples := _step.draw_three(rng, start, _not_in_line):
            return replace(start, samples=samples)


def _not_in_line(points: Matrix, _: Matrix) -> bool:
    return linalg.determinant([(*point, 1) for point in points]) != 0


_step.add_first_steps(family)


@family.part(ask.matrix(entries=Givens.mean_names), marks=3)
def new_means(samples: Matrix, responsibilities: Matrix) -> Matrix:
    return tuple(mixture.weighted_mean(r, samples) for r in linalg.transpose(responsibilities))


@new_means.mistake()
def means_divided_by_n(samples: Matrix, responsibilities: Matrix) -> Matrix:
    sums = linalg.matmul(linalg.transpose(responsibilities), samples)
    return tuple(linalg.scale(1 / len(samples), row) for row in sums)


@family.part(ask.covariance(), marks=3, each=lambda given: len(given.weights))
def new_covariance(
    samples: Matrix, responsibilities: Matrix, new_means: Matrix, index: int
) -> Matrix:
    shares = linalg.column(responsibilities, index - 1)
    return mixture.weighted_covariance(shares, samples, new_means[index - 1])


new_covariance.wrong("old-means", new_means=lambda means: means)


@new_covariance.mistake()
def only_diagonal(
    samples: Matrix, responsibilities: Matrix, new_means: Matrix, index: int
) -> Matrix:
    shares = linalg.column(responsibilities, index - 1)
    full = mixture.weighted_covariance(shares, samples, new_means[index - 1])
    return linalg.diagonal([row[i] for i, row in enumerate(full)])


@family.figure
def fit(given: Givens, new_means: Matrix, new_covariance: tuple[Matrix, ...]) -> Plot | None:
    if len(given.samples[0]) != 2:
        return None
    alt = "The points, and each component's ellipse at one standard deviation before and after."
    plot = Plot(alt, x_label="first coordinate", y_label="second coordinate", equal=True)
    for k, (mean, covariance) in enumerate(zip(given.means, given.covariances, strict=True)):
        plot.ellipse(mean, covariance, label="" if k else "before", style="dashed")
        plot.ellipse(new_means[k], new_covariance[k], label="" if k else "after", style="solid")
    names = [f"μ{'₁₂₃₄₅'[k]}" for k in range(len(new_means))]
    plot.points(new_means, marker="cross", label="new means", names=names)
    return plot.points(given.samples, marker="dot", label="samples")
