import numpy as np
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.model_selection import GridSearchCV, cross_val_score

from pencilml.solvers import model_selection as selection


def test_fits_are_as_many_as_scikit_learn_makes():
    fits = []

    class Counted(DummyRegressor):
        def fit(self, x, y):
            fits.append(len(y))
            return super().fit(x, y)

    x, y = np.zeros((24, 1)), np.arange(24.0)
    search = GridSearchCV(Counted(), {"constant": [1, 2, 3, 4]}, cv=2)
    search.fit(x, y)
    assert len(fits) == selection.search_fits(2, 4)
    fits.clear()
    cross_val_score(search, x, y, cv=3)
    assert len(fits) == selection.nested_fits(3, 2, 4)


@pytest.mark.parametrize("seed", range(3))
def test_each_step_is_the_one_that_scikit_learn_takes(seed):
    every = selection.subsets(4)
    noise = np.random.default_rng(seed).random(16)
    errors = {s: 2 * abs(len(s) - 2) + extra for s, extra in zip(every, noise, strict=True)}
    x = np.tile(np.arange(1, 5), (4, 1))
    for direction, start, moves in (
        ("forward", (), selection.additions),
        ("backward", every[-1], selection.removals),
    ):
        search = SequentialFeatureSelector(
            DummyRegressor(),
            n_features_to_select=2,
            direction=direction,
            scoring=lambda model, x, y: -errors[tuple(x[0])],
            cv=2,
        ).fit(x, np.arange(4))
        assert selection.stepwise(errors, start, moves)[-1] == tuple(search.transform(x)[0])
