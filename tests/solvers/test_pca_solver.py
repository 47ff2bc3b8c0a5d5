import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pencilml.solvers import moments, pca

tables = st.integers(2, 4).flatmap(
    lambda d: st.lists(st.tuples(*[st.integers(-5, 5)] * d), min_size=2, max_size=6)
)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(tables)
def test_moments_and_eigenpairs_agree_with_numpy(samples):
    covariance = moments.covariance(samples, len(samples) - 1)
    expected = np.cov(np.transpose(samples))
    assert np.allclose(np.array(covariance, float), expected)
    values = pca.eigenvalues(covariance)
    assert np.allclose(np.array(values, float), np.linalg.eigvalsh(expected)[::-1])
    if not pca.is_repeated(values, 0):
        u = np.array(pca.unit(pca.eigenvector(covariance, values[0])), float)
        assert np.allclose(expected @ u, float(values[0]) * u)
        assert u @ u == pytest.approx(1)


def test_a_repeated_eigenvalue_has_no_single_eigenvector():
    with pytest.raises(ValueError, match="repeated"):
        pca.eigenvector([[2, 0], [0, 2]], 2)


@pytest.mark.parametrize(
    "matrix",
    [
        [[2.5, 1.0, 0.25], [1.0, 3.0, -1.0], [0.25, -1.001, 4.0]],
        [[2.0, 1.0, 1.0], [1.0, 2.0, 1.0], [1.0, 1.0, 2.0]],
        [[1.0, 1.0, 1.0]] * 3,
    ],
)
def test_float_eigenvalues_are_the_same_without_numpy(matrix, monkeypatch):
    expected = pca.eigenvalues(matrix)
    monkeypatch.setitem(sys.modules, "numpy", None)
    assert pca.eigenvalues(matrix) == pytest.approx(expected, rel=1e-13, abs=0)
