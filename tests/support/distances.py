"""The distances that a family's givens stand for, by SciPy."""

from scipy.spatial.distance import cdist


def table_of(given):
    if hasattr(given, "distances"):
        return given.distances * 1.0
    return cdist(given.samples, given.samples, given.metric.replace("manhattan", "cityblock"))
