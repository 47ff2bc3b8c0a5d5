from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.stats import multivariate_normal, norm

from pencilml.solvers import gaussian, linalg

QUICK = settings(derandomize=True, max_examples=25, deadline=None)
SMALL = st.integers(-4, 4)
POINT = st.tuples(SMALL, SMALL, SMALL)
COVARIANCE = st.tuples(POINT, POINT, POINT).map(
    lambda root: (np.array(root) @ np.array(root).T + np.eye(3, dtype=int)).tolist()
)


@QUICK
@given(POINT, POINT, COVARIANCE)
def test_multivariate_density_agrees_with_scipy(x, mean, covariance):
    expected = multivariate_normal.pdf(x, mean, covariance)
    distance = gaussian.squared_mahalanobis(x, mean, covariance)
    found = gaussian.density_at_distance(distance, linalg.determinant(covariance), len(x))
    assert float(found) == pytest.approx(expected, rel=1e-9, abs=0)


@QUICK
@given(SMALL, SMALL, SMALL, st.integers(1, 9))
def test_scalar_densities_and_their_ratio_agree_with_scipy(x, first, second, variance):
    assume(first != second)
    expected = norm.pdf(x, [first, second], variance**0.5)
    assert float(gaussian.density(x, first, variance)) == pytest.approx(
        expected[0], abs=0, rel=1e-9
    )
    ratio = expected[0] / expected[1]
    assert gaussian.log_ratio(x, [first, second], variance) == pytest.approx(np.log(ratio))
    assert gaussian.ratio_point(ratio, [first, second], variance) == pytest.approx(x)


@QUICK
@given(POINT, POINT, COVARIANCE, POINT)
def test_the_hyperplane_gives_the_log_odds(first, second, covariance, x):
    assume(first != second)
    normal = np.linalg.solve(covariance, np.subtract(first, second))
    distance = gaussian.squared_mahalanobis(first, second, covariance)
    point = gaussian.boundary_point([first, second], distance, 3 / 7)
    logs = [multivariate_normal.logpdf(x, mean, covariance) for mean in (first, second)]
    found = normal @ (x - np.array(point, float))
    assert found == pytest.approx(logs[0] - logs[1] + np.log(3 / 7))


def test_exact_numbers_stay_exact():
    assert gaussian.density_at_distance(0, determinant=1, dimensions=2) == 1 / (2 * sympy.pi)
    assert gaussian.squared_mahalanobis([1, 0], [0, 0], [[2, 1], [1, 2]]) == Fraction(2, 3)
