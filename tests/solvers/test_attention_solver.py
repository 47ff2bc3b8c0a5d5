import numpy as np
import pytest
from scipy.special import softmax

from pencilml.solvers import attention, linalg


def test_every_row_of_masked_attention_agrees_with_scipy():
    queries, keys, values = np.random.default_rng(0).normal(size=(3, 5, 3))
    scores = np.where(np.tri(5), queries @ keys.T / np.sqrt(3), -np.inf)
    for row, expected in enumerate(softmax(scores, axis=1) @ values):
        own = attention.scores(queries[row].tolist(), keys.tolist())
        weights = linalg.normalise(attention.exponentials(own, row + 1))
        assert attention.blend(weights, values.tolist()) == pytest.approx(expected)
    assert attention.unmasked(5) == np.isfinite(scores).sum()


def test_a_layer_of_the_usual_shape_is_four_square_maps():
    assert attention.parameters(512, 8, 64) == 4 * (512 * 512 + 512)
