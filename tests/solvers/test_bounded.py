import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from pencilml.solvers.bounded import Triangular, Uniform, triangular_threshold

WIDTH = st.integers(1, 6)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(-3, 3), st.integers(0, 6), WIDTH, st.integers(-5, 15))
def test_agrees_with_scipy(low, rise, fall, x):
    width = rise + fall
    for ours, theirs, arguments in (
        (Uniform(low, low + width), stats.uniform, (low, width)),
        (Triangular(low, low + rise, low + width), stats.triang, (rise / width, low, width)),
    ):
        assert float(ours.density(x)) == pytest.approx(theirs.pdf(x, *arguments))
        assert float(ours.cdf(x)) == pytest.approx(theirs.cdf(x, *arguments))


@settings(derandomize=True, max_examples=40)
@given(WIDTH, WIDTH, WIDTH)
def test_the_weighted_triangles_meet_at_the_threshold(first, second, odds):
    left, right = Triangular(-9, -first, 1), Triangular(0, second, 9)
    x0 = triangular_threshold(left, right, (odds, 1))
    assert odds * left.density(x0) == right.density(x0) > 0
