import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier

from pencilml.solvers import boosting


@pytest.mark.parametrize("seed", range(3))
def test_rounds_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    x, y = rng.normal(size=(20, 2)), rng.integers(1, 3, 20)
    fit = AdaBoostClassifier(n_estimators=4, random_state=0).fit(x, y)
    weights, alphas = [1 / 20] * 20, []
    for stump, error in zip(fit.estimators_, fit.estimator_errors_, strict=True):
        missed = stump.predict(x) != y
        assert boosting.weighted_error(weights, missed) == pytest.approx(error)
        alphas.append(boosting.importance(error))
        other_way = boosting.rebalanced(weights, missed, error)
        weights = boosting.reweighted(weights, missed, alphas[-1])
        assert weights == pytest.approx(other_way)
    assert alphas == pytest.approx(fit.estimator_weights_ / 2)
    votes = np.transpose([stump.predict(x) for stump in fit.estimators_])
    assert [1 + (boosting.score(alphas, own) < 0) for own in votes] == list(fit.predict(x))
