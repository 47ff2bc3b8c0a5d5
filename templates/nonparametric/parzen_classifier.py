"""Classify a point by Parzen-window estimates of the class densities, at one width or two."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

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
)
from pencilml.generator.figures import Plot
from pencilml.solvers import exact, linalg
from pencilml.solvers.density import bell, bell_volume, estimate, in_cube, parzen
from pencilml.solvers.linalg import squared_distance
from pencilml.templates._steps import most_probable
from pencilml.templates.nonparametric import _samples as shared
from pencilml.templates.nonparametric._samples import Offset, shell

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
        if self.window == "gaussian":
            for name, width in zip(("width", "second_width"), self.widths, strict=False):
                for group in groups:
                    shared.check_reach(group, self.x, width, name)

    @property
    def widths(self) -> Vector:
        return (self.width, self.second_width) if self.second_width else (self.width,)


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    widths: tuple[int, ...]
    if level == "hard":
        # One close sample tends to win a narrow window, and several further ones a wide one.
        widths, unit = (2, 4), Fraction(rng.choice(("1", "2", "0.2")))
        groups = [rng.sample(shell(1, 0, 1), 1) + rng.sample(shell(1, 6, 8), 1)]
        groups.append(rng.sample(shell(1, 3, 4), rng.integer(2, 3)))
    elif level == "standard":
        widths, unit = (3, 5), Fraction(rng.choice(("1", "2", "0.1")))
        near = [(rng.integer(2, 3), rng.integer(0, 1)), (1, rng.integer(2, 3))]
        groups = in_rings(rng, near, (shell(2, 0, 1), shell(2, 2, 2), shell(2, 3, 4)))
    else:
        widths, unit = (5,), Fraction(rng.choice(("1", "0.5", "0.1")))
        near = [(inner, 1) for inner in rng.sample((1, 2, 3), 2)]
        groups = in_rings(rng, near, (shell(1, 0, 2), shell(1, 3, 4), shell(1, 6, 9)))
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
    rng: Draws, near: list[tuple[int, int]], rings: tuple[tuple[Offset, ...], ...]
) -> list[tuple[Offset, ...]]:
    """Classes of unequal size, with `near` samples in the first two rings and the rest outside."""
    free = [iter(rng.sample(ring, min(len(ring), 8))) for ring in rings]
    groups = []
    for (inner, middle), size in zip(near, rng.sample((4, 5, 6), 2), strict=True):
        counts = (inner, middle, size - inner - middle)
        groups.append(
            tuple(next(ring) for ring, n in zip(free, counts, strict=True) for _ in range(n))
        )
    return groups


family.step(shown=True)(shared.setting)
family.step(shown=True)(shared.options)


@family.step(shown=True)
def groups(given: Givens) -> tuple[Matrix, ...]:
    return shared.members(given)


def weigh(given: Givens, groups: tuple[Matrix, ...], widths: Vector) -> Weights:
    window = in_cube if given.window == "cube" else bell
    return tuple(
        tuple(tuple(1 * window(sample, given.x, h) for sample in group) for group in groups)
        for h in widths
    )


@family.step()
def weights(given: Givens, groups: tuple[Matrix, ...]) -> Weights:
    return weigh(given, groups, given.widths)


@weights.mistake("You went a whole $h$ each way. The window's edge is $h$, so it reaches $h/2$.")
def half_edge(given: Givens, groups: tuple[Matrix, ...]) -> Weights | None:
    return weigh(given, groups, linalg.scale(2, given.widths)) if given.window == "cube" else None


@weights.mistake("You treated $h$ as a variance. The squared distance is divided by $2h^2$.")
def width_as_variance(given: Givens, groups: tuple[Matrix, ...]) -> Weights | None:
    if given.window == "cube":
        return None
    return weigh(given, groups, tuple(map(exact.sqrt, given.widths)))


@family.step()
def squares(given: Givens, groups: tuple[Matrix, ...]) -> Matrix | None:
    if given.window == "cube":
        return None
    return tuple(tuple(squared_distance(sample, given.x) for sample in group) for group in groups)


@family.step()
def sums(weights: Weights) -> Matrix:
    return tuple(tuple(map(sum, classes)) for classes in weights)


@family.step()
def sizes(groups: tuple[Matrix, ...]) -> tuple[int, ...]:
    return tuple(map(len, groups))


@sizes.mistake("You divided by all the samples. A class's density uses only its own number.")
def pooled(given: Givens, groups: tuple[Matrix, ...]) -> tuple[int, ...]:
    return (len(given.samples),) * len(groups)


def unit_volume(given: Givens) -> Real:
    return 1 if given.window == "cube" else bell_volume(given.x)


@family.step()
def volumes(given: Givens) -> Vector:
    return linalg.scale(unit_volume(given), [h ** len(given.x) for h in given.widths])


@volumes.mistake("You did not divide by the window's volume $h^d$, so these are not yet densities.")
def volume_omitted(given: Givens) -> Vector:
    return (unit_volume(given),) * len(given.widths)


@volumes.mistake("You divided by $h$. In $d$ dimensions, divide by $h^d$.")
def edge_for_volume(given: Givens) -> Vector:
    return linalg.scale(unit_volume(given), given.widths)


@family.part(ask.vector(low=0, entries=shared.class_names), marks=4)
def densities(sums: Matrix, sizes: tuple[int, ...], volumes: Vector) -> Vector:
    return tuple(estimate(k, n, volumes[0]) for k, n in zip(sums[0], sizes, strict=True))


@family.step()
def priors(given: Givens, groups: tuple[Matrix, ...]) -> Vector:
    return given.priors or linalg.normalise([len(group) for group in groups])


@priors.mistake("You ignored the priors. Multiply each density by its class's prior first.")
def priors_ignored(groups: tuple[Matrix, ...]) -> Vector:
    return linalg.normalise([1] * len(groups))


@family.step()
def joints(densities: Vector, priors: Vector) -> Vector:
    return linalg.multiply(densities, priors)


def by_bayes(joints: Vector, volume: Real, sizes: tuple[int, ...], priors: Vector) -> Vector | None:
    """The volume and one class's factor are cancelled first, which keeps the exact key short."""
    size, prior = max((n, p) for n, p in zip(sizes, priors, strict=True) if p)
    return linalg.normalise(linalg.scale(size / prior * volume, joints)) if any(joints) else None


@family.part(ask.distribution(entries=shared.class_names), marks=3)
def posteriors(
    joints: Vector, volumes: Vector, sizes: tuple[int, ...], priors: Vector
) -> Vector | None:
    return by_bayes(joints, volumes[0], sizes, priors)


@posteriors.mistake("These are the densities times the priors. Divide each by their sum.")
def not_normalised(joints: Vector) -> Vector:
    return joints


@family.part(ask.choice(shared.options), marks=1)
def decision(posteriors: Vector) -> AnyOf[str]:
    return most_probable(posteriors)


@family.step()
def second_densities(sums: Matrix, sizes: tuple[int, ...], volumes: Vector) -> Vector | None:
    if len(sums) == 1:
        return None
    return tuple(estimate(k, n, volumes[1]) for k, n in zip(sums[1], sizes, strict=True))


@family.step()
def second_joints(second_densities: Vector, priors: Vector) -> Vector:
    return linalg.multiply(second_densities, priors)


@family.part(ask.distribution(entries=shared.class_names), marks=4)
def second_posteriors(
    second_joints: Vector, volumes: Vector, sizes: tuple[int, ...], priors: Vector
) -> Vector | None:
    return by_bayes(second_joints, volumes[1], sizes, priors)


@family.part(ask.choice(shared.options), marks=1)
def second_decision(second_posteriors: Vector) -> AnyOf[str]:
    return most_probable(second_posteriors)


@family.figure
def picture(given: Givens, groups: tuple[Matrix, ...]) -> Plot | None:
    h, cube = given.width, given.window == "cube"
    if len(given.x) > (2 if cube else 1):
        return None
    if cube:
        plot = shared.scatter("The samples of each class, and the window round x.", given, groups)
        for width, name in zip(given.widths, ("h", "h′"), strict=False):
            shared.add_square(plot, given.x, width, f"edge {name}")
        return plot
    plot = shared.scatter("The estimated density of each class at width h, and x.", given, groups)
    span = (min(given.samples)[0] - 3 * h, max(given.samples)[0] + 3 * h)
    for group, digit in zip(groups, "₁₂₃₄₅₆₇₈", strict=False):

        def height(x: float, group: Matrix = group) -> Real:
            return parzen(group, [x], h, "gaussian")

        plot.curve(height, span=span, label=f"p(x | ω{digit})")
    return plot
