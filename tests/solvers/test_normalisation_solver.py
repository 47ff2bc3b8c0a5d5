from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler

from pencilml.solvers import normalisation


def test_agrees_with_scikit_learn():
    batch = np.random.default_rng(0).normal(size=(6, 3))
    scaler, scales, shifts = StandardScaler().fit(batch), [2, 3, 4], [1, 0, -1]
    variances = [normalisation.variance(column) for column in batch.T.tolist()]
    assert variances == pytest.approx(scaler.var_)
    found = normalisation.normalised(batch[0], scaler.mean_, variances, scales, shifts)
    assert found == pytest.approx(scaler.transform(batch)[0] * scales + shifts)


def test_a_running_value_is_a_weighted_average():
    expected = np.average([[1, 5], [3, -2]], axis=0, weights=[9, 1])
    assert normalisation.running([1, 5], [3, -2], 0.9) == pytest.approx(expected)


def test_dropout_keeps_the_expected_value_over_all_masks():
    rate, mean = Fraction(1, 5), 0
    for mask in product((0, 1), repeat=3):
        chance = (1 - rate) ** sum(mask) * rate ** (3 - sum(mask))
        mean = mean + chance * np.array(normalisation.dropout([2, -3, 7], mask, rate))
    assert list(mean) == [2, -3, 7]
