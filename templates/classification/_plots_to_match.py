"""The small plots of `match-the-plot`. Those of one set share their axes, and none has a legend."""

import cmath
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pencilml.generator import Matrix, Real, Vector
from pencilml.generator.figures import Diagram, Plot
from pencilml.solvers import boundaries, metrics
from pencilml.solvers.boundaries import SIDE, SQUARE, Cell, Points

Splits = Sequence[tuple[int, ...]]
"""Each is the region that it cuts, an axis and a threshold. The upper part is a new region."""

_PANEL = (150, 130)
_CLOUD = [
    cmath.rect(math.sqrt(-2 * math.log(1 - (k + 0.5) / 70)), k * math.pi * (3 - math.sqrt(5)))
    for k in range(70)
]
"""Standard normal points on a sunflower spiral, which no unlucky sample can make misleading."""
TARGET = 0.3
"""The loss that a model must get below."""


class Diagnosis(NamedTuple):
    text: str
    sign: str
    training: Callable[[float], float]
    validation: Callable[[float], float]


def _falling(floor: float, epochs: float) -> Callable[[float], float]:
    return lambda t: floor + (1.1 - floor) * math.exp(-t / epochs)


def _swinging(start: float) -> Callable[[float], float]:
    return lambda t: start + 0.007 * t + (0.05 + 0.004 * t) * math.sin(0.8 * t)


DIAGNOSES = {
    "overfit": Diagnosis(
        "The model overfits.",
        "the training loss keeps falling while the validation loss turns and rises",
        _falling(0.03, 7),
        lambda t: _falling(0.3, 6)(t) + 0.0003 * t * t,
    ),
    "underfit": Diagnosis(
        "Training has converged, but the model is too simple.",
        "both losses level off close together, far above the target",
        _falling(0.65, 4),
        _falling(0.73, 4),
    ),
    "good": Diagnosis(
        "The model fits well and generalises.",
        "both losses level off close together, below the target",
        _falling(0.1, 6),
        _falling(0.18, 6),
    ),
    "slow": Diagnosis(
        "The learning rate is so low that training is far from finished.",
        "both losses are still falling steadily at the last epoch",
        lambda t: 1.1 - 0.011 * t,
        lambda t: 1.17 - 0.011 * t,
    ),
    "diverging": Diagnosis(
        "The learning rate is so high that training diverges.",
        "even the training loss swings ever more widely, and grows",
        _swinging(0.75),
        _swinging(0.9),
    ),
}


def _plane(low: Real, high: Real, size: tuple[int, int] = _PANEL) -> Plot:
    span = (low, high)
    return Plot("", x_label="x₁", y_label="x₂", x_range=span, y_range=span, equal=True, size=size)


def scatter(covariance: Matrix, reach: Real, turn: float) -> Plot:
    (xx, xy), (_, yy) = covariance
    spread, lean, rest = math.sqrt(xx), xy / math.sqrt(xx), math.sqrt(yy - xy * xy / xx)
    turned = (at * cmath.rect(1, turn) for at in _CLOUD)
    cloud = [(spread * at.real, lean * at.real + rest * at.imag) for at in turned]
    return _plane(-reach, reach).points(cloud, marker="circle")


def learning_curves(diagnosis: Diagnosis) -> Plot:
    plot = Plot(
        "", x_label="epoch", y_label="loss", x_range=(0, 50), y_range=(0, 1.5), size=(170, 120)
    )
    plot.polyline([(t, diagnosis.training(t)) for t in range(51)], style="solid")
    plot.polyline([(t, diagnosis.validation(t)) for t in range(51)], style="dashed")
    return plot.horizontal(TARGET, style="dotted")


def roc(positives: Vector, negatives: Vector) -> Plot:
    span = (-0.04, 1.04)
    plot = Plot(
        "", x_label="FPR", y_label="TPR", x_range=span, y_range=span, equal=True, size=_PANEL
    )
    for k in range(len(negatives) + 1):
        plot.polyline([(k / len(negatives), y) for y in (0, 1)], style="faint")
    for k in range(len(positives) + 1):
        plot.polyline([(x, k / len(positives)) for x in (0, 1)], style="faint")
    return plot.polyline(metrics.roc(positives, negatives), style="bold")


def classifiers(first: Points, second: Points) -> list[Plot]:
    """Nearest neighbour, linear, quadratic and a tree."""
    plots = [_plane(0, SIDE, (165, 145)) for _ in range(4)]
    nearest, linear, quadratic, tree = plots
    for segment in boundaries.nearest_neighbour(first, second):
        nearest.polyline(segment, style="solid")
    (a, b), c = boundaries.linear(first, second)
    linear.line(a, b, c)
    if ellipse := boundaries.quadratic(first, second):
        quadratic.ellipse(*ellipse, style="solid")
    for segment in boundaries.tree(first, second, 2):
        tree.polyline(segment, style="solid")
    return [plot.points(first, marker="dot").points(second, marker="square") for plot in plots]


def cells(splits: Splits) -> list[Cell]:
    regions = [SQUARE]
    for region, axis, threshold in splits:
        regions[region - 1], upper = regions[region - 1].cut(axis - 1, threshold)
        regions.append(upper)
    return regions


def partition(splits: Splits) -> Plot:
    plot = _plane(0, SIDE, (205, 190))
    for number, (low, high) in enumerate(cells(splits), start=1):
        plot.rectangle(low, high).text(
            ((low[0] + high[0]) / 2, (low[1] + high[1]) / 2), f"R{number}"
        )
    return plot


def under(splits: Splits, region: int, after: int) -> list[int]:
    """The regions, left to right in the tree, into which later splits than `after` cut one."""
    for node, (cut, _, _) in enumerate(splits[after:], start=after + 1):
        if cut == region:
            return under(splits, region, node) + under(splits, node + 1, node)
    return [region]


def blank_tree(splits: Splits) -> Diagram:
    diagram, leaves = Diagram("", spacing=(38, 42)), under(splits, 1, 0)

    def place(region: int, after: int, depth: int) -> str:
        own = under(splits, region, after)
        at = ((leaves.index(own[0]) + leaves.index(own[-1])) / 2, depth)
        if len(own) == 1:
            diagram.node(f"R{region}", at, outline="box")
            return f"R{region}"
        node = next(k for k in range(after + 1, len(splits) + 1) if splits[k - 1][0] == region)
        diagram.node(str(node), at)
        for side in (region, node + 1):
            diagram.edge(str(node), place(side, node, depth + 1))
        return str(node)

    place(1, 0, 0)
    return diagram
