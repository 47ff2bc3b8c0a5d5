"""Figures of samples round a point x, with a window, a cell or an estimated density."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import pairwise

from pencilml.generator import Matrix, Real, Vector
from pencilml.generator.figures import Plot
from pencilml.solvers.density import parzen
from pencilml.templates.nonparametric._samples import STORIES, Sampled

_DIGITS = "₁₂₃₄₅₆₇₈"


def scatter(
    alt: str, given: Sampled, groups: Sequence[Matrix], names: Iterable[Sequence[str]] = ()
) -> Plot:
    """Samples in one or two dimensions, with a marker for each group, and x."""
    flat = len(given.x) == 1
    axes = STORIES[given.story].features if given.story else ("feature 1", "feature 2")
    plot = Plot(alt, x_label=axes[0], y_label="" if flat else axes[1], equal=not flat)
    named = iter(names)
    for index, group in enumerate(groups):
        label = f"ω{_DIGITS[index]}" if len(groups) > 1 else "samples"
        if flat:
            plot.rug([sample[0] for sample in group], label=label, names=next(named, ()))
        else:
            plot.points(group, label=label, names=next(named, ()))
    if flat:
        return plot.vertical(given.x[0], label="x")
    return plot.points([given.x], marker="plus", label="x")


def add_square(plot: Plot, x: Vector, width: Real, label: str) -> Plot:
    """The window of this edge round x."""
    low, high = ([entry + side * width / 2 for entry in x] for side in (-1, 1))
    if len(x) == 1:
        return plot.shade((*low, *high), label=label)
    return plot.rectangle(low, high, label=label, style="dashed" if "′" in label else "solid")


def add_ball(plot: Plot, x: Vector, radius: Real) -> Plot:
    """The cell of this radius round x."""
    if len(x) == 1:
        return add_square(plot, x, 2 * radius, "cell")
    return plot.circle(x, radius, label="cell")


def add_bells(plot: Plot, groups: Sequence[Matrix], width: Real) -> Plot:
    """Each group's estimate with a Gaussian window, on a line."""

    def height(group: Matrix, x: float) -> Real:
        return parzen(group, [x], width, "gaussian")

    places = [x for group in groups for (x,) in group]
    span = (min(places) - 3 * width, max(places) + 3 * width)
    for group, digit in zip(groups, _DIGITS, strict=False):
        label = f"p(x | ω{digit})" if len(groups) > 1 else "p(x)"
        plot.curve(partial(height, group), span=span, label=label)
    return plot


def add_stairs(plot: Plot, samples: Matrix, width: Real) -> Plot:
    """The estimate with a cubic window, on a line."""
    edges = sorted({sample[0] + side * width / 2 for sample in samples for side in (-1, 1)})
    steps: list[Vector] = [(edges[0], 0)]
    for low, high in pairwise(edges):
        height = parzen(samples, [(low + high) / 2], width, "cube")
        steps += [(low, height), (high, height)]
    return plot.polyline([*steps, (edges[-1], 0)], label="p(x)").horizontal(0)
