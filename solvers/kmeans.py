"""The two steps of Lloyd's k-means algorithm. Clusters count from 0.

>>> samples, centroids = [[0], [2], [9]], [[1], [3]]
>>> assign(squared_distances(samples, centroids))
(0, 0, 1)
"""

from collections.abc import Sequence

from pencilml.solvers import moments
from pencilml.solvers.exact import Matrix, Rows, Vector, is_close
from pencilml.solvers.linalg import squared_distance


def squared_distances(samples: Rows, centroids: Rows) -> Matrix:
    """‖x_i - μ_k‖², with a row for each sample."""
    return tuple(tuple(squared_distance(x, centroid) for centroid in centroids) for x in samples)


def assign(distances: Rows) -> tuple[int, ...]:
    """The nearest centroid in each row of distances. A tie goes to the first."""
    return tuple(
        next(k for k, distance in enumerate(row) if is_close(distance, least))
        for row, least in zip(distances, map(min, distances), strict=True)
    )


def members(samples: Rows, clusters: Sequence[int], count: int) -> tuple[Matrix, ...]:
    """The samples in each of `count` clusters."""
    return tuple(
        tuple(tuple(x) for x, cluster in zip(samples, clusters, strict=True) if cluster == k)
        for k in range(count)
    )


def update(samples: Rows, clusters: Sequence[int], centroids: Rows) -> Matrix:
    """μ_k is the mean of its samples. The centroid of an empty cluster stays where it is."""
    groups = members(samples, clusters, len(centroids))
    return tuple(
        moments.mean(group) if group else tuple(old)
        for group, old in zip(groups, centroids, strict=True)
    )


def costs(samples: Rows, clusters: Sequence[int], centroids: Rows) -> Vector:
    """Each sample's squared distance from its own centroid. Their sum is the objective J."""
    return tuple(squared_distance(x, centroids[k]) for x, k in zip(samples, clusters, strict=True))
