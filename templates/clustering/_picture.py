"""A figure of clusters and their centroids, on a line or in the plane."""

from collections.abc import Mapping
from typing import Literal

from pencilml.generator import Matrix
from pencilml.generator.figures import Plot
from pencilml.solvers import linalg

_MARKERS: tuple[Literal["dot", "circle", "triangle", "square", "diamond"], ...] = (
    "dot",
    "circle",
    "triangle",
    "square",
    "diamond",
)


def draw_clusters(
    alt: str, groups: Mapping[str, Matrix], centroids: Matrix, earlier: Matrix = ()
) -> Plot | None:
    """A marker for each group. In the plane, arrows lead from the `earlier` centroids."""
    if len(centroids[0]) > 2:
        return None
    names = ["μ" + digit for digit in "₁₂₃₄₅"[: len(centroids)]]
    marked = [(*group, marker) for group, marker in zip(groups.items(), _MARKERS, strict=False)]
    if len(centroids[0]) == 1:
        plot = Plot(alt, x_label="x")
        for label, points, marker in marked:
            plot.rug(linalg.column(points, 0), marker=marker, label=label)
        return plot.rug(linalg.column(centroids, 0), marker="cross", label="centroid", names=names)
    plot = Plot(alt, equal=True, size=(260, 180))
    for label, points, marker in marked:
        plot.points(points, marker=marker, label=label)
    for old, new in zip(earlier, centroids, strict=False):
        if old != new:
            plot.arrow(old, new, style="thin")
    return plot.points(centroids, marker="cross", label="centroid", names=names)
