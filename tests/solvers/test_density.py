from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.neighbors import KernelDensity

from pencilml.solvers import density

tenths = st.integers(-30, 30).map(lambda value: Fraction(value, 10))
widths = st.integers(1, 40).map(lambda value: Fraction(value, 10))


@settings(max_examples=15)
@given(st.lists(st.tuples(tenths, tenths), min_size=1, max_size=4), tenths, tenths)
def test_gaussian_window_agrees_with_scikit_learn(samples, a, b):
    model = KernelDensity(bandwidth=1.5).fit(np.array(samples, float))
    found = density.parzen(samples, (a, b), Fraction(3, 2), "gaussian")
    assert float(found) == pytest.approx(np.exp(model.score_samples([[float(a), float(b)]]))[0])


@given(tenths, widths, st.sampled_from([0, 10**3, 10**7]), st.sampled_from([-1, 1]))
def test_a_face_is_inside_in_floats_too(x, width, shift, side):
    x += shift
    for beyond, expected in ((0, True), (Fraction(1, 1000), False)):
        sample = x + side * (width / 2 + beyond)
        assert density.in_cube([sample], [x], width) is expected
        assert density.in_cube([float(sample)], [float(x)], float(width)) is expected


@given(st.integers(1, 30), st.integers(0, 20))
def test_the_count_is_binomial(n, twentieths):
    p, counts = Fraction(twentieths, 20), range(n + 1)
    chances = [float(density.binomial(n, k, p)) for k in counts]
    assert chances == pytest.approx(stats.binom.pmf(counts, n, float(p)))
    variance = stats.binom.var(n, float(p)) / (3 * n) ** 2
    assert float(density.estimate_variance(n, p, 3)) == pytest.approx(variance)


def test_an_unknown_window_is_refused():
    with pytest.raises(ValueError, match="window"):
        density.parzen([[0]], [0], 1, "triangle")
