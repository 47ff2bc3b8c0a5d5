"""The hard-margin support vector machine of a few points, a hinge loss and a kernel value."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Annotated

from pencilml.generator import AnyOf, Draws, Family, Level, Matrix, Real, Vector, ask, fields
from pencilml.generator.figures import Plot
from pencilml.generator.values import smallest
from pencilml.solvers import exact, linalg, moments, svm
from pencilml.solvers.density import bell
from pencilml.solvers.linalg import squared_distance
from pencilml.templates.linear_classifiers._points import MOST_DIMENSIONS, SIGNS, Labelled

Point = tuple[int, int]
Indices = tuple[int, ...]

GRID = tuple(product(range(-2, 7), range(-2, 7)))
EASY_BANDS = (((1, 1), 4), ((1, 2), 5), ((1, 2), 5), ((1, 3), 10))
BANDS = (((1, 1), 5), ((1, 2), 4), ((1, 2), 5), ((1, 2), 8), ((1, 3), 5), ((1, 3), 8))
"""A normal n, and how much nᵀx changes across the band. Then w is 2n over that change."""
LARGEST_EXPONENT = 600
"""Beyond it, a Gaussian kernel is too small to be typed."""


@dataclass(frozen=True, kw_only=True)
class Givens(Labelled):
    test_samples: Annotated[
        Matrix | None, fields.points(1, 10, MOST_DIMENSIONS), "New points, for a hinge loss."
    ] = None
    test_labels: Annotated[tuple[int, ...] | None, SIGNS, "The label of each new point."] = None
    dual: Annotated[bool | None, fields.flag(), "Whether to ask for the multipliers."] = None
    degree: Annotated[
        int | None, fields.whole(2, 6), "Asks for the polynomial kernel of the first two samples."
    ] = None
    width: Annotated[
        Real | None, fields.positive(), "σ. Asks for the Gaussian kernel of the first two samples."
    ] = None

    def check(self) -> None:
        self.check_sizes(test_samples="_, feature")
        fields.require(len(set(self.labels)) == 2, "labels", "must include both 1 and -1")
        paired = len(self.test_samples or ()) == len(self.test_labels or ())
        fields.require(paired, "test_labels", "must have one label for each of 'test_samples'")
        if self.width:
            wide = squared_distance(*self.samples[:2]) <= 2 * LARGEST_EXPONENT * self.width**2
            fields.require(wide, "width", "is so small that the kernel value is all but 0")
        try:
            weights = svm.hard_margin(self.samples, self.labels).weights
            if self.dual:
                svm.multipliers(*self.at(svm.support_vectors(self.samples, self.labels)), weights)
        except ValueError:
            fields.require(False, "samples", "must be linearly separable for a hard margin")
        except ZeroDivisionError:
            message = "cannot be asked: with so many points on the margin they may not be unique"
            fields.require(False, "dual", message)

    def at(self, indices: Sequence[int]) -> tuple[Matrix, tuple[int, ...]]:
        return tuple(self.samples[i] for i in indices), tuple(self.labels[i] for i in indices)


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    """The empty band comes first. `depth` is 0 on one edge of it and `gap` on the other."""
    normal, gap = rng.choice(EASY_BANDS if level == "easy" else BANDS)
    a, b = (entry * rng.choice((-1, 1)) for entry in rng.shuffled(normal))
    square = a * a + b * b
    p, q = lone = rng.integer(0, 4), rng.integer(0, 4)
    size = abs(1 + 2 * (a * p + b * q) / gap)
    rng.require(size > 6 or size % 1 != 0, "the bias is unlike the coordinates")
    depth = {(x, y): a * (x - p) + b * (y - q) for x, y in GRID}
    edge = sorted((a * (y - q) - b * (x - p), (x, y)) for x, y in GRID if depth[x, y] == gap)
    facing = [point for along, point in edge if along == 0]
    if level != "easy":
        facing = [at for along, at in edge if along < 0][-1:]
        facing += [at for along, at in edge if along > 0][:1]
    rng.require(len(facing) == (1 if level == "easy" else 2), "the support vectors fit the grid")

    def beyond(edge: int, side: int) -> list[Point]:
        steps = ((point, side * (depth[point] - edge)) for point in GRID)
        return [point for point, step in steps if step > 0 and square <= step * step <= 9 * square]

    near, far = beyond(0, -1), beyond(gap, 1)
    inside = [point for point in GRID if 0 < depth[point] < gap != 2 * depth[point]]
    rng.require(min(len(near), len(far)) >= 4, "each class has room for more points")
    sign = rng.choice((-1, 1))
    *behind, safe = rng.sample(near, 3)
    rows = [(x, sign) for x in (lone, *behind)] + [(x, -sign) for x in (*facing, rng.choice(far))]
    samples, labels = zip(*rng.shuffled(rows), strict=True)
    tests = [(x, rng.choice((-1, 1))) for x in rng.sample(inside, 1 if level == "easy" else 2)]
    if level != "easy":
        tests.append((safe, sign))
    # A hinge term is 1 - y f(x), and f falls from `sign` by 2/gap for each unit of depth.
    terms = [gap - y * sign * (gap - 2 * depth[x]) for x, y in tests]
    rng.require(sum(terms) != 0, "the hinge terms do not cancel if a student fails to clip them")
    rng.require(sum(max(term, 0) for term in terms) % gap != 0, "the hinge loss is not whole")
    test_samples, test_labels = zip(*rng.shuffled(tests), strict=True)
    spread = squared_distance(*samples[:2])
    return Givens(
        samples=samples,
        labels=labels,
        test_samples=test_samples,
        test_labels=test_labels,
        dual=level == "hard" or None,
        degree=rng.integer(2, 3) if level == "standard" else None,
        width=(3 if spread < 30 else 5) if level == "hard" else None,
    )


@family.step()
def nearest(given: Givens) -> Matrix:
    """The nearest points of the two convex hulls: each class's mean, weighted by the α."""
    alphas = svm.hard_margin(given.samples, given.labels).multipliers

    def weighted_mean(sign: int) -> Vector:
        held = [i for i, alpha in enumerate(alphas) if alpha and given.labels[i] == sign]
        shares = linalg.normalise([alphas[i] for i in held])
        return linalg.apply(linalg.transpose(given.at(held)[0]), shares)

    return weighted_mean(1), weighted_mean(-1)


@family.part(ask.indices("x", points=lambda given: given.samples))
def support_vectors(given: Givens) -> tuple[int, ...]:
    return tuple(index + 1 for index in svm.support_vectors(given.samples, given.labels))


@support_vectors.mistake()
def closest_pair(samples: Matrix, labels: Vector) -> AnyOf[Indices]:
    pairs = [(i, j) for i, j in combinations(range(len(labels)), 2) if labels[i] != labels[j]]
    gaps = (squared_distance(samples[i], samples[j]) for i, j in pairs)
    return AnyOf(smallest([(i + 1, j + 1) for i, j in pairs], gaps).options)


family.value("support", lambda given, support_vectors: given.indices(support_vectors))


def _weights(given: Givens, support: Indices) -> Vector:
    return svm.hard_margin(*given.at(support)).weights


@family.part(ask.vector(entries=Givens.weight_names), marks=3)
def weights(given: Givens, support: Indices) -> Vector:
    return _weights(given, support)


@weights.mistake()
def unit_length(given: Givens, support: Indices) -> Vector:
    right = _weights(given, support)
    return linalg.scale(svm.margin(right), right)


weights.wrong("halved", lambda given, support: [entry / 2 for entry in _weights(given, support)])


@family.part(ask.number())
def bias(given: Givens, support: Indices, weights: Vector) -> AnyOf[Real]:
    # Halfway between the classes, or from any support vector: these part only for a wrong w.
    rows = list(zip(*given.at(support), strict=True))
    centres = [moments.mean([x for x, y in rows if y == sign]) for sign in (1, -1)]
    halfway = -linalg.dot(weights, moments.mean(centres))
    return AnyOf(tuple(dict.fromkeys([halfway, *(y - linalg.dot(weights, x) for x, y in rows)])))


@family.step()
def training_margins(given: Givens, weights: Vector, bias: Real) -> Vector:
    return svm.functional_margins(weights, bias, given.samples, given.labels)


@family.part(ask.number(low=0))
def margin(weights: Vector) -> Real:
    return svm.margin(weights)


margin.wrong("full-width", lambda weights: 2 * svm.margin(weights))
margin.wrong("root-forgotten", lambda weights: svm.margin(weights) ** 2)


@family.part(ask.vector(low=0), marks=3, when="dual")
def multipliers(given: Givens, support: Indices, weights: Vector) -> Vector:
    alphas = dict(zip(support, svm.multipliers(*given.at(support), weights), strict=True))
    return tuple(alphas.get(index, 0) for index in range(len(given.samples)))


@family.step()
def test_margins(weights: Vector, bias: Real, test_samples: Matrix, test_labels: Vector) -> Vector:
    return svm.functional_margins(weights, bias, test_samples, test_labels)


@family.part(ask.number(low=0), marks=3)
def hinge_loss(test_margins: Vector) -> Real:
    return svm.hinge_loss(test_margins)


hinge_loss.wrong("not-clipped", lambda test_margins: sum(1 - m for m in test_margins))
hinge_loss.wrong("errors-only", lambda test_margins: sum(1 - m for m in test_margins if m < 0))
hinge_loss.wrong(
    "label-ignored",
    test_margins=lambda test_margins, test_labels: linalg.multiply(test_margins, test_labels),
)


@family.part(ask.number())
def polynomial_kernel(samples: Matrix, degree: int) -> Real:
    return svm.polynomial_kernel(samples[0], samples[1], degree)


polynomial_kernel.wrong(
    "constant-dropped", lambda samples, degree: linalg.dot(*samples[:2]) ** degree
)


@family.part(ask.number(low=0, high=1))
def gaussian_kernel(samples: Matrix, width: Real) -> Real:
    return bell(samples[0], samples[1], width)


gaussian_kernel.wrong("width-not-squared", width=lambda width: exact.sqrt(width))


@family.figure
def data(given: Givens) -> Plot | None:
    return given.plot("The numbered training points: dots for label +1 and squares for label −1.")


@family.figure
def band(given: Givens, support: Indices, weights: Vector, bias: Real) -> Plot | None:
    plot = given.plot(
        "The boundary runs down the middle of an empty band between the classes. "
        "The support vectors, which are ringed, lie on the band's two dashed edges."
    )
    if plot is None:
        return None
    plot.line(weights[0], weights[1], bias, label="boundary", style="bold")
    for edge in (1, -1):
        plot.line(weights[0], weights[1], bias - edge, label="margin", style="dashed")
    return plot.points(given.at(support)[0], marker="ring", label="support vector")
