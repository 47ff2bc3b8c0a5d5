from hypothesis import given
from hypothesis import strategies as st

from pencilml.solvers import kmeans

POINTS = st.lists(st.tuples(st.integers(-5, 5), st.integers(-5, 5)), min_size=1, max_size=6)


@given(POINTS, POINTS)
def test_neither_step_raises_the_objective(samples, centroids):
    first = kmeans.assign(kmeans.squared_distances(samples, centroids))
    moved = kmeans.update(samples, first, centroids)
    second = kmeans.assign(kmeans.squared_distances(samples, moved))
    stages = [([0] * len(samples), centroids), (first, centroids), (first, moved), (second, moved)]
    objectives = [sum(kmeans.costs(samples, *stage)) for stage in stages]
    assert objectives == sorted(objectives, reverse=True)
