from itertools import product

import numpy as np
import pytest
from sklearn.svm import SVC

from pencilml.solvers import kernels

POINTS = np.random.default_rng(0).normal(size=(8, 2))


@pytest.mark.parametrize(
    ("model", "kernel"),
    [
        (SVC(kernel="poly", gamma=1, coef0=2), lambda u, v: kernels.polynomial(u, v, 2, 3)),
        (SVC(gamma=0.3), lambda u, v: kernels.gaussian(u, v, 0.3)),
    ],
)
def test_the_score_is_that_of_a_fitted_machine(model, kernel):
    fit, z = model.fit(POINTS, [1, -1] * 4), [0.5, -1]
    (signed,), values = fit.dual_coef_, [kernel(u, z) for u in fit.support_vectors_]
    score = kernels.score(abs(signed), np.sign(signed), values, fit.intercept_[0])
    assert score == pytest.approx(fit.decision_function([z])[0])


def test_the_features_give_the_kernel():
    features = np.array([kernels.quadratic_features(u, 3.0) for u in POINTS])
    gram = kernels.gram(lambda u, v: kernels.polynomial(u, v, 3, 2), POINTS)
    np.testing.assert_allclose(features @ features.T, gram)
    assert kernels.feature_distance(gram) == pytest.approx(((features[0] - features[1]) ** 2).sum())


def test_a_gram_matrix_has_no_negative_eigenvalue():
    for a, b, c, d in product(range(-2, 3), repeat=4):
        matrix = [[a, b], [c, d]]
        assert kernels.is_gram(matrix) == (b == c and np.linalg.eigvalsh(matrix)[0] > -1e-9)
