"""Classify a point by Parzen-window estimates of the class densities, at one width or two."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from pencilml.generator import Draws, Family, Level, Matrix, Real, Vector, ask, fields
from pencilml.generator.figures import Plot
from pencilml.solvers import exact, linalg
from pencilml.solvers.density import bell, bell_volume, estimate, in_cube
from pencilml.templates.nonparametric import _samples as shared
from pencilml.templates.nonparametric._picture import add_bells, add_square, scatter
from pencilml.templates.nonparametric._samples import Offset, shell

Groups = tuple[Matrix, ...]
Sizes = tuple[int, ...]
Weights = tuple[Matrix, ...]
"""For each width and each class, what each of its samples adds to the window sum."""


@dataclass(frozen=True)
class Givens:
    samples: shared.Samples
    labels: shared.Labels
    width: shared.Width
    window: shared.Window
    x: shared.Query
    second_width: Annotated[Real | None, fields.positive(), "Another width to decide at."] = None
    priors: Annotated[
        Vector | None,
        fields.distribution(2, shared.MOST_CLASSES),
        "The prior of each class. Left out, it is the class's share of the samples.",
    ] = None
    story: shared.StoryName = None

    def check(self) -> None:
        shared.check_labels(self)
        groups = shared.members(self)
        fields.require(all(groups), "labels", f"needs a sample of each class, 1 to {len(groups)}")
        fits = len(self.priors or groups) == len(groups)
        fields.require(fits, "priors", f"needs {len(groups)} entries, one per class")
        if self.is_gaussian:
            for name, width in zip(("width", "second_width"), self.widths, strict=False):
                for group in groups:
                    shared.check_reach(group, self.x, width, name)

    @property
    def widths(self) -> Vector:
        return (self.width, self.second_width) if self.second_width else (self.width,)

    @property
    def is_gaussian(self) -> bool:
        return self.window == "gaussian"

    @property
    def dimensions(self) -> int:
        return len(self.x)


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    widths: tuple[int, ...]
    if level == "hard":
        # One close sample tends to win a narrow window, and several further ones a wide one.
        widths, unit = (2, 4), Fraction(rng.choice(("1", "2", "0.1", "0.2", "0.4", "1.5")))
        groups = [rng.sample(shell(1, 0, 1), 1) + rng.sample(shell(1, 5, 8), 1)]
        groups.append(rng.sample(shell(1, 3, 4), rng.integer(2, 3)))
    elif level == "standard":
        widths, unit = (3, 5), Fraction(rng.choice(("1", "2", "0.1", "0.5")))
        near = [(rng.integer(2, 3), rng.integer(0, 1)), (1, rng.integer(2, 3))]
        groups = in_rings(rng, near, (4, 5, 6), (shell(2, 0, 1), shell(2, 2, 2), shell(2, 3, 4)))
    else:
        widths, unit = (10,), Fraction(rng.choice(("1", "0.5", "0.2", "2")))
        near = [(inner, 1) for inner in rng.sample(range(1, 6), 2)]
        groups = in_rings(rng, near, (6, 7, 8), (shell(1, 0, 4), shell(1, 6, 9), shell(1, 11, 16)))
    first, second = (sorted(group) for group in rng.shuffled(groups))
    samples, x = shared.place(rng, first + second, unit)
    prior = Fraction(rng.choice((6, 7, 8, 9, 11, 12, 13, 14)), 20)
    return Givens(
        samples=samples,
        labels=(1,) * len(first) + (2,) * len(second),
        width=widths[0] * unit,
        window="gaussian" if level == "hard" else "cube",
        x=x,
        second_width=None if level == "easy" else widths[-1] * unit,
        priors=None if level == "easy" else (prior, 1 - prior),
        story=rng.choice(shared.STORIES),
    )


def in_rings(
    rng: Draws, near: list[tuple[int, int]], sizes: Sizes, rings: tuple[tuple[Offset, ...], ...]
) -> list[tuple[Offset, ...]]:
    """Classes of unequal size, with `near` samples in the first two rings and the rest outside."""
    free = [iter(rng.shuffled(ring)) for ring in rings]
    groups = []
    for (inner, middle), size in zip(near, rng.sample(sizes, 2), strict=True):
        counts = (inner, middle, size - inner - middle)
        groups.append(
            tuple(next(ring) for ring, n in zip(free, counts, strict=True) for _ in range(n))
        )
    return groups


family.step(shown=True)(shared.setting)
family.step(shown=True)(shared.options)


@family.step(shown=True)
def groups(given: Givens) -> Groups:
    return shared.members(given)


@family.step()
def weights(groups: Groups, x: Vector, widths: Vector, is_gaussian: bool) -> Weights:
    window = bell if is_gaussian else in_cube
    return tuple(
        tuple(tuple(1 * window(sample, x, h) for sample in group) for group in groups)
        for h in widths
    )


weights.wrong(
    "half-edge", widths=lambda widths: linalg.scale(2, widths), when=lambda window: window == "cube"
)
weights.wrong(
    "width-as-variance", widths=lambda widths: tuple(map(exact.sqrt, widths)), when="is_gaussian"
)

family.value(
    "squares", lambda groups, x: [shared.squares(g, x) for g in groups], when="is_gaussian"
)
family.value("sums", lambda weights: [tuple(map(sum, classes)) for classes in weights])

sizes = family.value("sizes", lambda groups: tuple(map(len, groups)))
sizes.wrong("pooled", lambda samples, groups: (len(samples),) * len(groups))


@family.step()
def volumes(x: Vector, widths: Vector, is_gaussian: bool, dimensions: int) -> Vector:
    return linalg.scale(bell_volume(x) if is_gaussian else 1, [h**dimensions for h in widths])


volumes.wrong("volume-omitted", dimensions=0)
volumes.wrong("edge-for-volume", dimensions=1)


def estimates(sums: Matrix, sizes: Sizes, volumes: Vector, which: int) -> Vector:
    return tuple(estimate(k, n, volumes[which]) for k, n in zip(sums[which], sizes, strict=True))


def by_bayes(joints: Vector, volume: Real, sizes: Sizes, priors: Vector) -> Vector | None:
    """The volume and one class's factor are cancelled first, which keeps the exact key short."""
    size, prior = max((n, p) for n, p in zip(sizes, priors, strict=True) if p)
    return linalg.normalise(linalg.scale(size / prior * volume, joints)) if any(joints) else None


@family.part(ask.vector(low=0, entries=shared.class_names), marks=4)
def densities(sums: Matrix, sizes: Sizes, volumes: Vector) -> Vector:
    return estimates(sums, sizes, volumes, 0)


@family.step()
def priors(given: Givens, groups: Groups) -> Vector:
    return given.priors or linalg.normalise([len(group) for group in groups])


priors.wrong("priors-ignored", lambda groups: linalg.normalise([1] * len(groups)))
joints = family.value("joints", lambda densities, priors: linalg.multiply(densities, priors))


@family.part(ask.distribution(entries=shared.class_names), marks=3)
def posteriors(joints: Vector, volumes: Vector, sizes: Sizes, priors: Vector) -> Vector | None:
    return by_bayes(joints, volumes[0], sizes, priors)


posteriors.wrong("not-normalised", joints)
family.decision("decision", shared.options, largest=posteriors)


@family.step(when="second_width")
def second_densities(sums: Matrix, sizes: Sizes, volumes: Vector) -> Vector:
    return estimates(sums, sizes, volumes, 1)


family.value(
    "second_joints", lambda second_densities, priors: linalg.multiply(second_densities, priors)
)


@family.part(ask.distribution(entries=shared.class_names), marks=4)
def second_posteriors(
    second_joints: Vector, volumes: Vector, sizes: Sizes, priors: Vector
) -> Vector | None:
    return by_bayes(second_joints, volumes[1], sizes, priors)


family.decision("second_decision", shared.options, largest=second_posteriors)


@family.figure
def picture(given: Givens, groups: Groups) -> Plot | None:
    if given.dimensions > (1 if given.is_gaussian else 2):
        return None
    if given.is_gaussian:
        alt = "The estimated density of each class at width h, and x."
        return add_bells(scatter(alt, given, groups), groups, given.width)
    plot = scatter("The samples of each class, and the window round x.", given, groups)
    for width, name in zip(given.widths, ("h", "h′"), strict=False):
        add_square(plot, given.x, width, f"edge {name}")
    return plot
