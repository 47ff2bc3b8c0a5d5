import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from pencilml.solvers import trees


@pytest.mark.parametrize("seed", range(5))
def test_a_stump_agrees_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    x, y = rng.permutation(20), rng.integers(0, 3, 20)
    stump = DecisionTreeClassifier(max_depth=1).fit(x[:, None], y)
    sides = trees.sides(x, y, stump.tree_.threshold[0])
    branches = [np.bincount(side, minlength=3).tolist() for side in sides]
    gain = stump.tree_.compute_feature_importances(normalize=False)[0]
    assert trees.gain(branches, trees.gini) == pytest.approx(gain)
    assert trees.accuracy(branches) == pytest.approx(stump.score(x[:, None], y))
    assert trees.remainder(branches, trees.error) == 1 - trees.accuracy(branches)

    fitted = DecisionTreeRegressor(max_depth=1).fit(x[:, None], y)
    errors = [sum(map(trees.squared_error, trees.sides(x, 1.0 * y, t))) for t in range(1, 20)]
    assert min(errors) == pytest.approx(((fitted.predict(x[:, None]) - y) ** 2).sum())
