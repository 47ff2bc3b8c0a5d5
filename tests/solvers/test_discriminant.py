from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.stats import multivariate_normal

from pencilml.solvers import discriminant, linalg, moments

QUICK = settings(derandomize=True, max_examples=25, deadline=None)
SMALL = st.integers(-4, 4)
POINT = st.tuples(SMALL, SMALL, SMALL)


@QUICK
@given(POINT, POINT, st.tuples(POINT, POINT, POINT))
def test_the_discriminant_is_the_log_of_density_times_prior(x, mean, root):
    covariance = (np.array(root) @ np.array(root).T + np.eye(3, dtype=int)).tolist()
    precision = linalg.inverse(covariance)
    weights = linalg.apply(precision, mean)
    constant = discriminant.bias(mean, weights, Fraction(3, 10), linalg.determinant(covariance))
    terms = discriminant.polynomial(discriminant.quadratic_term(precision), weights, constant)
    expected = multivariate_normal.logpdf(x, mean, covariance) + np.log(0.3 * (2 * np.pi) ** 1.5)
    assert float(discriminant.evaluate(terms, x)) == pytest.approx(expected)


@QUICK
@given(SMALL, SMALL, SMALL)
def test_roots_agree_with_numpy(a, b, c):
    assume(a or b)
    expected = {round(root.real, 5) for root in np.roots([a, b, c]) if abs(root.imag) < 1e-6}
    assert [round(float(root), 5) for root in discriminant.roots(a, b, c)] == sorted(expected)


@pytest.mark.parametrize(
    ("terms", "kind"),
    [
        ({(2, 0): 1, (0, 2): 2, (0, 0): -1}, "ellipse"),
        ({(2, 0): -1, (0, 2): -2, (1, 0): 1}, "ellipse"),
        ({(1, 1): 1, (0, 0): -1}, "hyperbola"),
        ({(2, 0): 1, (1, 1): 2, (0, 2): 1, (1, 0): 1}, "parabola"),
        ({(1, 0): 1, (0, 0): 3}, "line"),
        ({(2, 0): 1, (0, 2): 1, (0, 0): 1}, None),
        ({(2, 0): 1, (0, 2): 1}, None),
        ({(2, 0): 1, (0, 2): -1, (1, 0): 2, (0, 0): 1}, None),
        ({(2, 0): 1, (0, 0): -1}, None),
    ],
)
def test_conics(terms, kind):
    assert discriminant.conic(terms) == kind


@QUICK
@given(st.lists(POINT, min_size=3, max_size=6), POINT)
def test_correlation_and_directional_variance_agree_with_numpy(samples, direction):
    assume(any(direction) and np.var(samples, axis=0).all())
    covariance = moments.covariance(samples, len(samples))
    expected = np.corrcoef(np.transpose(samples))[0, 2]
    assert float(moments.correlation(covariance, 0, 2)) == pytest.approx(expected)
    along = np.array(samples) @ direction / np.linalg.norm(direction)
    assert moments.variance_along(covariance, direction) == pytest.approx(along.var())
