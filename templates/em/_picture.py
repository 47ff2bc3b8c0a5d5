"""A figure of mixture densities in one dimension."""

import math
from collections.abc import Mapping
from functools import partial

from pencilml.generator import Real, Vector
from pencilml.generator.figures import Plot
from pencilml.solvers import mixture


def densities(
    alt: str, curves: Mapping[str, tuple[Vector, Vector, Vector]], points: Vector
) -> Plot | None:
    """A curve for each label's weights, means and variances, unless one is too narrow to see."""
    bells: list[tuple[Real, float]] = [
        (mean, math.sqrt(variance))
        for _, means, variances in curves.values()
        for mean, variance in zip(means, variances, strict=True)
    ]
    ends = [*points, *(mean + side * width for mean, width in bells for side in (-2.5, 2.5))]
    span = min(ends), max(ends)
    if not 0 < span[1] - span[0] < 200 * min(width for _, width in bells):
        return None
    plot = Plot(alt, x_label="x", y_label="density", x_range=span, size=(300, 150))
    for label, parameters in curves.items():
        plot.curve(partial(mixture.density, *parameters), label=label)
    return plot
